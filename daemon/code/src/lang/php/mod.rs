//! PHP, followed by scope and name.

mod runner;
#[cfg(test)]
mod tests;

use super::{Cases, Changes, FileKinds, Fragments, Language, Running, Testing};
use crate::resolve::library::{Known, Library, Shape};
use crate::resolve::{
    Constructor, Extensions, Family, Locals, Modules, NameKinds, Ordinary, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::lower::NodeKinds;
use crate::syntax::parse::BoundedParser;
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "php",
    files: FileKinds {
        aliases: &[],
        extensions: &["php", "phtml"],
        names: &["php"],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "php",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "//",
        quotes: "\"'",
        visibility: Visibility::Unless(&["private"]),
        parts: Parts::NAMESPACES,
        constructor_names: &["__construct"],
        test_attributes: &["Test"],
        quirks: Quirks { file_directives: &["<?php"], ..Quirks::NONE },
    },
    semantics: &SEMANTICS,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing { files: &["*Test"], folders: &[], cases: Cases::MarkedOrNamed, runner: Some(runner::invocation) },
    changes: Changes {
        is_implicit_method: |name| name.starts_with("__"),
        inert_bases: &[],
        is_required: |_| None,
        has_unnamed_self: false,
        folder_shares_names: false,
        has_global_names: true,
        imports_have_extensions: true,
    },
    running: Running {
        member_getters: &["call_user_func", "call_user_func_array", "method_exists"],
        suite_setup: &["bootstrap"],
        starts_programs: |name| matches!(name, "exec" | "shell_exec" | "proc_open"),
        application_starters: &["Illuminate", "WebTestCase", "KernelTestCase", "WP_UnitTestCase"],
        ..Running::PLAIN
    },
}];

static GRAMMAR: Grammar = Grammar::new(
    || tree_sitter_php::LANGUAGE_PHP.into(),
    BoundedParser::parse,
    include_str!("symbols.scm"),
    |walker, node| NODE_KINDS.lower(walker, node),
);

const NODE_KINDS: NodeKinds = NodeKinds {
    names: &["name", "variable_name"],
    members: &[
        "member_call_expression",
        "nullsafe_member_call_expression",
        "scoped_call_expression",
        "member_access_expression",
        "class_constant_access_expression",
    ],
    calls: &[
        "function_call_expression",
        "object_creation_expression",
        "member_call_expression",
        "nullsafe_member_call_expression",
        "scoped_call_expression",
    ],
    variables: &["simple_parameter", "assignment_expression"],
    bases: &["base_clause", "class_interface_clause"],
    namespaces: &["namespace_definition"],
    imports: &["namespace_use_clause"],
    imports_namespaces: false,
    bare_calls: &[],
    factory: None,
    strings: &["string_content"],
    this: &["$this", "self", "static"],
    base: &["parent"],
};

static SEMANTICS: Semantics = Semantics {
    family: Family::new("php"),
    implicit_receiver: false,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::TypesApart,
    overloading: Overloading::Signatures,
    overriding: Overriding::ByName,
    constructor: Constructor::Named("__construct"),
    extensions: Extensions::None,
    packages: Packages::Declared,
    has_closed_types: false,
    has_closed_namespaces: false,
    predeclared: &[],
    unbound: |resolver, unit, name| resolver.unbound_global(unit, name),
    modules: Modules::QUALIFIED_NAMES,
    library: &LIBRARY,
    special: &Ordinary,
};

static LIBRARY: Library =
    Library { known: &[Known::types(&[""], &["mixed", "object"], Shape::Anything)], ..Library::EMPTY };
