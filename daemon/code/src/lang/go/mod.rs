//! Go.

mod library;
mod lower;
mod modules;
mod naming;
mod packaging;
mod runner;
mod running;
mod special;
#[cfg(test)]
mod tests;

use super::{Cases, Changes, FileKinds, Fragments, Joining, Language, Testing};
use crate::model::{Symbol, SymbolKind, Words};
use crate::resolve::{
    Constructor, Exports, Extensions, Family, Locals, Modules, NameKinds, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::parse::BoundedParser;
use crate::syntax::signature::Signature;
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "go",
    files: FileKinds {
        aliases: &["golang"],
        extensions: &["go"],
        names: &[],
        claims: None,
        generated_endings: &[".pb.go", ".gen.go"],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "go",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "//",
        quotes: "\"`",
        visibility: Visibility::Capitalised,
        parts: Parts::NAMESPACES,
        constructor_names: &[],
        test_attributes: &[],
        quirks: Quirks {
            file_directives: &["//go:build", "// +build"],
            comment_directives: &["//go:", "//export "],
            ..Quirks::NONE
        },
    },
    semantics: &SEMANTICS,
    fragments: Fragments {
        joining: Joining::SameScope,
        across_files: &[],
        manifest: None,
        type_arguments: None,
        has_conditional_twins: true,
    },
    testing: Testing {
        files: &["*_test"],
        folders: &[],
        cases: Cases::Functions(is_case),
        runner: Some(runner::invocation),
    },
    changes: Changes {
        is_implicit_method: |_| false,
        inert_bases: &[],
        is_required: |_| None,
        has_unnamed_self: false,
        folder_shares_names: true,
        has_global_names: false,
        imports_have_extensions: false,
    },
    naming: naming::NAMING,
    running: running::RUNNING,
}];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_go::LANGUAGE.into(), BoundedParser::parse, include_str!("symbols.scm"), lower::lower);

static SEMANTICS: Semantics = Semantics {
    family: Family::new("go"),
    implicit_receiver: false,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::TypesApart,
    overloading: Overloading::Signatures,
    overriding: Overriding::ByShape,
    constructor: Constructor::None,
    extensions: Extensions::Methods,
    packages: Packages::Folders,
    has_closed_types: true,
    has_closed_namespaces: false,
    predeclared: UNIVERSE,
    unbound: special::unbound,
    modules: Modules {
        locate: modules::locate,
        exports: Exports::Definitions,
        folder_stems: &[],
        other_names: modules::import_path,
        inner_folder: |_| None,
        manifest_check: modules::manifest_check,
        packaging: Some(&packaging::PACKAGING),
    },
    library: &library::LIBRARY,
    special: &special::Rules,
};

const UNIVERSE: Words = &[
    "append", "bool", "byte", "cap", "clear", "close", "copy", "delete", "error", "float32", "float64", "int", "int16",
    "int32", "int64", "int8", "len", "make", "max", "min", "new", "panic", "print", "println", "recover", "rune",
    "string", "uint", "uint16", "uint32", "uint64", "uint8", "uintptr",
];

fn is_case(symbol: &Symbol, _: &Signature) -> bool {
    let is_named = ["Test", "Example", "Fuzz"].iter().any(|prefix| symbol.name.starts_with(prefix));
    symbol.kind == SymbolKind::Function && is_named && symbol.name != "TestMain"
}
