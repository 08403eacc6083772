//! Zig.

mod library;
mod lower;
mod modules;
mod parse;
mod special;
#[cfg(test)]
mod tests;

use super::testing::{Case, Invocation, RunnerFiles, path_argument};
use super::{Cases, Changes, FileKinds, Fragments, Language, Member, Naming, Running, Testing};
use crate::model::{RelPath, SymbolKind};
use crate::resolve::{
    Constructor, Extensions, Family, Locals, Meaning, Modules, NameKinds, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

/// The name under which a file binds the struct that it is. As a builtin's, it is the name of nothing else.
const OWN_TYPE: &str = "@This";
const BUILD_SCRIPT: &str = "build.zig";

pub const LANGUAGES: &[Language] = &[Language {
    name: "zig",
    files: FileKinds {
        aliases: &[],
        extensions: &["zig"],
        names: &[],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "zig",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "//",
        quotes: "\"'",
        visibility: Visibility::With(&["pub", "export"]),
        parts: Parts { kinds: &[], words: &[], has_prototypes: false },
        constructor_names: &[],
        test_attributes: &[],
        quirks: Quirks { name_openers: &["@"], correct_symbol: parse::correct_kind, ..Quirks::NONE },
    },
    semantics: &SEMANTICS,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing {
        files: &["*_test", "*_tests", "test_*"],
        folders: &[],
        cases: Cases::Functions(|symbol, signature| {
            symbol.is_test && signature.header().first().is_some_and(|word| word.text == "test")
        }),
        runner: Some(invocation),
    },
    changes: Changes {
        is_implicit_method: |name| matches!(name, "format" | "jsonStringify" | "jsonParse"),
        inert_bases: &[],
        is_required,
        has_unnamed_self: true,
        folder_shares_names: false,
        has_global_names: false,
        imports_have_extensions: true,
    },
    naming: Naming::PLAIN,
    running: Running {
        // The standard library calls these on the contexts of its maps and sorts.
        protocol_methods: &["hash", "eql", "lessThan", "swap"],
        is_configuration: |name| name == BUILD_SCRIPT,
        starts_programs: |name| matches!(name, "Child" | "execv" | "execve"),
        ..Running::PLAIN
    },
}];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_zig::LANGUAGE.into(), parse::parse, include_str!("symbols.scm"), lower::lower);

static SEMANTICS: Semantics = Semantics {
    family: Family::new("zig"),
    // Code sees the declarations of the types around it. The special rules keep it from seeing their fields.
    implicit_receiver: true,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::Shared,
    overloading: Overloading::Signatures,
    overriding: Overriding::ByName,
    constructor: Constructor::None,
    extensions: Extensions::None,
    packages: Packages::None,
    has_closed_types: true,
    has_closed_namespaces: false,
    predeclared: &[],
    unbound: |_, _, _| Meaning::unknown(),
    modules: Modules { locate: modules::locate, other_names: modules::names_of, ..Modules::NONE },
    library: &library::LIBRARY,
    special: &special::Rules,
};

/// Every literal has to give a field that has no default, and every `switch` has to handle one of a union.
fn is_required(member: &Member) -> Option<bool> {
    Some(member.symbol.kind == SymbolKind::Field && !member.rest.contains(" = "))
}

/// Only the build knows the modules that a file imports, and it takes no file or filter unless the project adds one.
fn invocation(checkout: &RunnerFiles, path: &RelPath, _: Option<&Case>) -> Option<Invocation> {
    let mut projects = checkout.folders_with(path, &[BUILD_SCRIPT]);
    Some(match projects.find(|project| checkout.mentions(project, BUILD_SCRIPT, "\"test\"")) {
        Some(project) => Invocation::new(project, &["zig", "build", "test"], None),
        None => {
            Invocation::new(RelPath::root(), &["zig", "test", &path_argument(&RelPath::root(), path.as_str())], None)
        }
    })
}
