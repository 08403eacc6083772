//! Python.

mod arguments;
mod fixtures;
mod library;
mod lower;
mod managers;
mod models;
mod modules;
mod naming;
mod packaging;
mod projects;
mod relations;
mod runner;
mod running;
mod special;
#[cfg(test)]
mod tests;

use super::{Cases, Changes, FileKinds, Fragments, Joining, Language, Member, Testing};
use crate::model::SymbolKind::{Constant, Field, Variable};
use crate::model::{SymbolKind, Words};
use crate::resolve::{
    Constructor, Exports, Extensions, Family, Locals, Modules, NameKinds, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::parse::BoundedParser;
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "python",
    files: FileKinds {
        aliases: &["py"],
        extensions: &["py", "pyi", "pyw"],
        names: &["python", "SConstruct", "SConscript"],
        claims: None,
        generated_endings: &["_pb2.py", "_pb2.pyi", "_pb2_grpc.py"],
        stub_endings: &[".pyi"],
        stub_build_manifest: None,
        lsp_id: |_| "python",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "#",
        quotes: "\"'",
        visibility: Visibility::UnlessUnderscore,
        parts: Parts { kinds: &[Variable, Constant, Field], words: &["setter", "deleter"], has_prototypes: true },
        constructor_names: &["__init__"],
        test_attributes: &[],
        quirks: Quirks { file_directives: &["# -*-"], indented_blocks: &["module", "block"], ..Quirks::NONE },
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
        files: &["test_*", "*_test", "*_tests", "conftest"],
        folders: &[],
        cases: Cases::MarkedOrNamed,
        runner: Some(runner::invocation),
    },
    changes: Changes {
        is_implicit_method: |name| name.starts_with("__"),
        inert_bases: &["Generic", "Protocol", "ABC", "object", "dict", "list", "set", "tuple", "str", "int"],
        is_required,
        has_unnamed_self: false,
        folder_shares_names: false,
        has_global_names: false,
        imports_have_extensions: false,
    },
    naming: naming::NAMING,
    running: running::RUNNING,
}];

static GRAMMAR: Grammar = Grammar::new(
    || tree_sitter_python::LANGUAGE.into(),
    BoundedParser::parse,
    include_str!("symbols.scm"),
    lower::lower,
);

static SEMANTICS: Semantics = Semantics {
    family: Family::new("python"),
    implicit_receiver: false,
    binds_late: true,
    locals: Locals::ByAssignment,
    name_kinds: NameKinds::Shared,
    overloading: Overloading::Signatures,
    overriding: Overriding::ByName,
    constructor: Constructor::Named("__init__"),
    extensions: Extensions::None,
    packages: Packages::None,
    has_closed_types: true,
    has_closed_namespaces: false,
    predeclared: &[],
    unbound: special::unbound,
    modules: Modules {
        locate: modules::locate,
        exports: Exports::Bindings,
        folder_stems: &["__init__"],
        other_names: |_, _| Vec::new(),
        inner_folder: |path| path.parent().filter(|_| path.stem() == "__init__"),
        manifest_check: projects::manifest_check,
        packaging: Some(&packaging::PACKAGING),
    },
    library: &library::LIBRARY,
    special: &special::Rules,
};

/// In the header of a class, these say that its fields are its constructor's parameters, in order.
const RECORDS: Words = &["dataclass", "NamedTuple", "define", "frozen", "attr", "attrs"];

fn is_required(member: &Member) -> Option<bool> {
    match member.symbol.kind {
        SymbolKind::Method => Some(member.owner_header.contains(&"Protocol")),
        SymbolKind::Field => {
            let is_record = member.owner_header.iter().any(|word| RECORDS.contains(word));
            Some(member.rest.starts_with(':') && (is_record || !member.rest.contains('=')))
        }
        _ => None,
    }
}
