//! CMake's commands, variables and targets, each of which has names of its own.

mod lower;
#[cfg(test)]
mod tests;

use super::{Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::model::uses::{Binding, BindingKind, UNKNOWN, Usage};
use crate::model::{RelPath, SymbolKind, Text, Words};
use crate::resolve::layout::file_by_path;
use crate::resolve::library::Library;
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{
    Constructor, Extensions, Family, Files, Locals, Lookup, Meaning, Module, Modules, NameKinds, Overloading,
    Overriding, Packages, Semantics, SourceFile, SpecialRules, Unit,
};
use crate::syntax::parse::BoundedParser;
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "cmake",
    files: FileKinds {
        aliases: &[],
        extensions: &["cmake"],
        names: &[],
        claims: Some(claims),
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "cmake",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "#",
        quotes: "\"",
        visibility: Visibility::Unless(&[]),
        parts: Parts { kinds: &[SymbolKind::Variable, SymbolKind::Constant], words: &[], has_prototypes: false },
        constructor_names: &[],
        test_attributes: &[],
        quirks: Quirks {
            own_header: |header, _| (!header.ends_with(')')).then(|| format!("{header} …)")),
            ..Quirks::NONE
        },
    },
    semantics: &SEMANTICS,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing::NONE,
    changes: Changes::OF_GLOBAL_NAMES,
    naming: Naming::DECLARATIVE,
    running: Running { is_configuration: |_| true, ..Running::PLAIN },
}];

static GRAMMAR: Grammar = Grammar::new(
    || tree_sitter_cmake::LANGUAGE.into(),
    BoundedParser::parse,
    include_str!("symbols.scm"),
    lower::lower,
);

static SEMANTICS: Semantics = Semantics {
    family: Family::without_case("cmake"),
    implicit_receiver: false,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::MethodsApart,
    overloading: Overloading::Signatures,
    overriding: Overriding::ByName,
    constructor: Constructor::None,
    extensions: Extensions::None,
    packages: Packages::Declared,
    has_closed_types: false,
    has_closed_namespaces: false,
    predeclared: &[],
    unbound: |_, _, _| Meaning::unknown(),
    modules: Modules { locate, folder_stems: &["CMakeLists"], ..Modules::NONE },
    library: &Library::EMPTY,
    special: &Rules,
};

/// What `configure_file` turns into another kind of file is often named as `config.h.cmake` is.
const TEMPLATE_ENDINGS: Words = &[".h", ".hpp", ".c", ".cpp", ".rc", ".pc", ".plist", ".xml", ".desktop", ".py", ".sh"];

fn claims(path: &RelPath, _: &Text) -> Option<bool> {
    let is_template = TEMPLATE_ENDINGS.iter().any(|ending| path.stem().ends_with(ending));
    if path.file_name() == "CMakeLists.txt" { Some(true) } else { is_template.then_some(false) }
}

/// `include(Warnings)` means `Warnings.cmake`, and `add_subdirectory(app)` the list in that folder.
fn locate(files: &dyn Files, importer: &SourceFile, specifier: &str, at: u32) -> Module {
    let list = importer.path.parent().and_then(|folder| folder.join(&format!("{specifier}/CMakeLists.txt")).ok());
    match list.and_then(|list| files.file(list.as_str())) {
        Some(list) => Module::File(list),
        None if specifier.ends_with(".cmake") => file_by_path(files, importer, specifier, at),
        None => file_by_path(files, importer, &format!("{specifier}.cmake"), at),
    }
}

struct Rules;

impl SpecialRules for Rules {
    fn shares_names_with_other_languages(&self) -> bool {
        true
    }

    /// The variables of a `CMakeLists.txt` are those of its folder and the folders below, unless it shares them.
    fn offer(&self, lookup: Lookup, unit: &Unit, _: Option<&str>, offered: &mut Vec<Binding>) {
        let path = &unit.file.path;
        let is_above = || path.parent().is_some_and(|folder| lookup.from.file.path.is_under(&folder));
        let is_own = |it: &Binding| it.kind == BindingKind::Variable && it.value == UNKNOWN;
        offered.retain(|it| !is_own(it) || path.file_name() != "CMakeLists.txt" || is_above());
    }

    /// A file that sets a variable may also read what others have put there.
    fn is_incomplete(&self, unit: &Unit, own: &Meaning) -> bool {
        own.symbols().any(|(home, index)| home == unit.id && unit.facts.symbol(index).kind.is_value())
    }

    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        let kind = candidate.symbol.kind;
        Some(match form.position {
            Position::Bare(Usage::Call | Usage::Callable) => kind.is_callable(),
            Position::Bare(Usage::Type) => kind == SymbolKind::Module,
            _ => kind.is_value(),
        })
    }
}
