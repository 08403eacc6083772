//! Swift, followed by scope and name.

mod runner;
#[cfg(test)]
mod tests;

use super::{Cases, Changes, FileKinds, Fragments, Joining, Language, Running, Testing};
use crate::model::SymbolKind::{Class, Enum, Impl, Interface, Struct};
use crate::resolve::library::{Known, Library, Shape};
use crate::resolve::{
    Constructor, Extensions, Family, Locals, Modules, NameKinds, Ordinary, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::lower::NodeKinds;
use crate::syntax::parse::BoundedParser;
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
    running: Running {
        protocol_methods: &["deinit", "subscript", "callAsFunction"],
        starts_programs: |name| matches!(name, "Process"),
        is_configuration: |name| name == "Package.swift",
        ..Running::PLAIN
    },
}];

static GRAMMAR: Grammar = Grammar::new(
    || tree_sitter_swift::LANGUAGE.into(),
    BoundedParser::parse,
    include_str!("symbols.scm"),
    |walker, node| NODE_KINDS.lower(walker, node),
);

const NODE_KINDS: NodeKinds = NodeKinds {
    names: &["simple_identifier", "type_identifier"],
    members: &["navigation_expression"],
    calls: &["call_expression"],
    variables: &["parameter", "property_declaration"],
    bases: &["inheritance_specifier"],
    namespaces: &[],
    imports: &[],
    imports_namespaces: false,
    bare_calls: &[],
    factory: None,
    strings: &["line_str_text"],
    this: &["self", "Self"],
    base: &["super"],
};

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
    packages: Packages::Declared,
    has_closed_types: false,
    has_closed_namespaces: false,
    predeclared: &[],
    unbound: |resolver, unit, name| resolver.unbound_global(unit, name),
    modules: Modules::NONE,
    library: &LIBRARY,
    special: &Ordinary,
};

static LIBRARY: Library =
    Library { known: &[Known::types(&[""], &["Any", "AnyObject"], Shape::Anything)], ..Library::EMPTY };
