//! Swift.

mod arguments;
mod calls;
mod library;
mod lower;
mod members;
mod modules;
mod overloads;
mod parse;
mod runner;
mod special;
#[cfg(test)]
mod tests;

use super::{Cases, Changes, FileKinds, Fragments, Joining, Language, Naming, Running, Testing};
use crate::model::SymbolKind::{Class, Enum, Impl, Interface, Struct};
use crate::resolve::{
    Constructor, Extensions, Family, Locals, Modules, NameKinds, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "swift",
    files: FileKinds {
        aliases: &[],
        extensions: &["swift"],
        names: &[],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "swift",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "//",
        quotes: "\"",
        visibility: Visibility::Unless(&["private", "fileprivate"]),
        parts: Parts { kinds: &[Impl], words: &[], has_prototypes: false },
        constructor_names: &[],
        test_attributes: &["Test", "Suite"],
        quirks: Quirks { has_flat_directives: true, ..Quirks::NONE },
    },
    semantics: &SEMANTICS,
    fragments: Fragments {
        joining: Joining::Extensions,
        across_files: &[Class, Struct, Enum, Interface, Impl],
        manifest: Some("Package.swift"),
        type_arguments: None,
        has_conditional_twins: false,
    },
    testing: Testing {
        files: &["*Test", "*Tests"],
        folders: &[],
        cases: Cases::MarkedOrNamed,
        runner: Some(runner::invocation),
    },
    changes: Changes {
        is_implicit_method: |_| false,
        inert_bases: &[],
        is_required: |_| None,
        has_unnamed_self: false,
        folder_shares_names: true,
        has_global_names: true,
        imports_have_extensions: false,
    },
    naming: Naming::PLAIN,
    running: Running {
        protocol_methods: &["deinit", "subscript", "callAsFunction"],
        starts_programs: |name| matches!(name, "Process"),
        is_configuration: |name| name == "Package.swift",
        ..Running::PLAIN
    },
}];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_swift::LANGUAGE.into(), parse::parse, include_str!("symbols.scm"), lower::lower);

static SEMANTICS: Semantics = Semantics {
    family: Family::new("swift"),
    implicit_receiver: true,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::TypesApart,
    overloading: Overloading::Functions,
    overriding: Overriding::ByName,
    constructor: Constructor::Named("init"),
    extensions: Extensions::Blocks,
    // No file declares its module, so the names that files share are left to `unbound`.
    packages: Packages::None,
    has_closed_types: false,
    has_closed_namespaces: false,
    predeclared: &[],
    unbound: members::unbound,
    modules: Modules { locate: modules::locate, ..Modules::NONE },
    library: &library::LIBRARY,
    special: &special::Rules,
};
