//! Objective-C, which is C with classes and messages. What the two share is left to C's rules.

mod classes;
mod library;
mod lower;
mod members;
mod parse;
mod special;
mod symbols;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use regex::Regex;

use super::c::{self, C, C_SEMANTICS};
use super::{Cases, Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::model::SymbolKind::{Class, Constant, Field, Function, Method, Variable};
use crate::model::{RelPath, Text};
use crate::resolve::{Constructor, Files, Module, Modules, Semantics, SourceFile};
use crate::syntax::{Grammar, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "objc",
    files: FileKinds {
        aliases: &["objective-c", "objectivec"],
        extensions: &["m", "mm"],
        names: &[],
        claims: Some(claim),
        generated_endings: &[".pbobjc.h", ".pbobjc.m"],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |extension| if extension == "mm" { "objective-cpp" } else { "objective-c" },
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        visibility: Visibility::Unless(&["static"]),
        quirks: Quirks {
            has_flat_directives: true,
            name_openers: &["@"],
            is_function: Some(c::parse::is_function),
            unwrap_declarator: symbols::unwrap_declarator,
            correct_symbol: symbols::correct,
            ..Quirks::NONE
        },
        ..C.syntax
    },
    semantics: &SEMANTICS,
    fragments: Fragments { across_files: &[Class, Method, Field, Function, Variable, Constant], ..C.fragments },
    testing: Testing { files: &["*Test", "*Tests", "*Spec"], folders: &[], cases: Cases::MarkedOrNamed, runner: None },
    changes: Changes {
        is_implicit_method: |name| {
            matches!(name, "dealloc" | "load" | "initialize" | "description" | "hash" | "isEqual:" | "copyWithZone:")
        },
        inert_bases: &["NSObject"],
        is_required: |_| None,
        ..C.changes
    },
    naming: Naming::PLAIN,
    running: Running { runs_on_load: |name| name == "load", ..C.running },
}];

static GRAMMAR: Grammar = Grammar::new(
    || tree_sitter_objc::LANGUAGE.into(),
    parse::parse,
    concat!(include_str!("symbols.scm"), include_str!("../c/c.scm")),
    lower::lower,
);

static SEMANTICS: Semantics = Semantics {
    // A bare name may be an instance variable, but no property or method. The special rules look for that.
    implicit_receiver: false,
    constructor: Constructor::None,
    unbound: special::unbound,
    modules: Modules { locate, ..C_SEMANTICS.modules },
    library: &library::LIBRARY,
    special: &special::Rules,
    ..C_SEMANTICS
};

/// Takes the headers that have Objective-C in them, and leaves the `.m` files of MATLAB, Octave, Wolfram and Mercury.
fn claim(path: &RelPath, text: &Text) -> Option<bool> {
    static LINES: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let own = r#"@end\s*$ | @(class|protocol|import) \s+ [\w.,\ ]+ ; | \#\s*import \s* [<"][\w/+.\ -]*\.h[>"]
            | typedef \s+ NS_(ENUM|OPTIONS) | \w[\w\ *(,]* \(\^\w*\) \s* \("#;
        let of_c = r#"@(interface|implementation)\s | // | /\* | \#\s*(import|include) \s* [<"] | \#(define|pragma|ifdef)\s
            | \w[\w\ *]*[\ *]\w+\([\w\ *,\[\]]*\)\s*\{"#;
        [own, of_c].map(|line| Regex::new(&format!(r"(?m-u)^[\ \t]*(?x:{line})")).expect("a valid pattern"))
    });
    let ([own, of_c], source) = (&*LINES, text.as_str());
    match path.extension()? {
        "h" | "pch" => own.is_match(source).then_some(true),
        "m" | "M" | "mm" => (!source.is_empty() && !own.is_match(source) && !of_c.is_match(source)).then_some(false),
        _ => None,
    }
}

/// `<Shop/Cart.h>` names a framework, whose headers may lie in any folder below its own.
fn locate(files: &dyn Files, importer: &SourceFile, specifier: &str, at: u32) -> Module {
    match (c::modules::locate(files, importer, specifier, at), specifier.split_once('/')) {
        (Module::Library, Some((framework, header))) => match c::modules::locate(files, importer, header, at) {
            Module::File(file) if file.path.folder().split('/').any(|it| it == framework) => Module::File(file),
            _ => Module::Library,
        },
        (module, _) => module,
    }
}

/// The method that sets a property: `setTotal:` for `total`.
fn setter_of(property: &str) -> String {
    let (first, rest) = property.split_at(property.ceil_char_boundary(1));
    format!("set{}{rest}:", first.to_uppercase())
}
