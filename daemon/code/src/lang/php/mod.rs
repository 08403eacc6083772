//! PHP.

mod eloquent;
mod library;
mod lower;
mod members;
mod modules;
mod names;
mod packaging;
mod parse;
mod runner;
mod special;
#[cfg(test)]
mod tests;

use super::{Cases, Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::resolve::{
    Constructor, Extensions, Family, Locals, Meaning, Modules, NameKinds, Overloading, Overriding, Packages, Semantics,
    Value,
};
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
    naming: Naming { fixed_names: &[], keeps_fields_apart: true, type_names_file: true, ..Naming::PLAIN },
    running: Running {
        member_getters: &["call_user_func", "call_user_func_array", "method_exists"],
        suite_setup: &["bootstrap"],
        starts_programs: |name| matches!(name, "exec" | "shell_exec" | "proc_open"),
        application_starters: &["Illuminate", "WebTestCase", "KernelTestCase", "WP_UnitTestCase"],
        ..Running::PLAIN
    },
}];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_php::LANGUAGE_PHP.into(), parse::parse, include_str!("symbols.scm"), lower::lower);

static SEMANTICS: Semantics = Semantics {
    family: Family::without_case("php"),
    implicit_receiver: false,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::MethodsApart,
    overloading: Overloading::Signatures,
    overriding: Overriding::ByName,
    constructor: Constructor::Named("__construct"),
    extensions: Extensions::None,
    packages: Packages::Declared,
    has_closed_types: true,
    has_closed_namespaces: true,
    predeclared: &[],
    // Only variables come here, and none is a symbol.
    unbound: |_, _, _| Meaning::of(Value::Unknown),
    modules: Modules {
        locate: modules::locate,
        manifest_check: modules::manifest_check,
        packaging: Some(&packaging::PACKAGING),
        ..Modules::QUALIFIED_NAMES
    },
    library: &library::LIBRARY,
    special: &special::Rules,
};
