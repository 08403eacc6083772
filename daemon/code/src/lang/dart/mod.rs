//! Dart.

mod libraries;
mod library;
mod lower;
mod parse;
mod runner;
mod special;
#[cfg(test)]
mod tests;

use super::{Cases, Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::resolve::{
    Constructor, Extensions, Family, Locals, Modules, NameKinds, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "dart",
    files: FileKinds {
        aliases: &[],
        extensions: &["dart"],
        names: &[],
        claims: None,
        generated_endings: &[".g.dart", ".freezed.dart", ".mapper.dart", ".mocks.dart", ".gr.dart", ".pb.dart"],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "dart",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "//",
        quotes: "\"'",
        visibility: Visibility::UnlessUnderscore,
        parts: Parts { kinds: &[], words: &["set"], has_prototypes: false },
        constructor_names: &[],
        test_attributes: &[],
        quirks: Quirks { constant_words: &["const"], ..Quirks::NONE },
    },
    semantics: &SEMANTICS,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing {
        files: &["*_test"],
        folders: &["integration_test", "test_driver"],
        cases: Cases::Callbacks(&["test", "testWidgets", "group", "blocTest"]),
        runner: Some(runner::invocation),
    },
    changes: Changes {
        is_implicit_method: |name| matches!(name, "toString" | "hashCode" | "noSuchMethod" | "call" | "toJson"),
        inert_bases: &["Exception"],
        is_required: |_| None,
        has_unnamed_self: false,
        folder_shares_names: false,
        // An import brings in all names of a library, and of those that it exports.
        has_global_names: true,
        imports_have_extensions: true,
    },
    naming: Naming::PLAIN,
    running: Running {
        protocol_methods: &["iterator", "moveNext", "current", "then", "compareTo"],
        inert_attributes: &["override", "immutable", "protected", "visibleForTesting", "deprecated", "Deprecated"],
        folder_setup: &["flutter_test_config"],
        starts_programs: |name| matches!(name, "Process" | "spawnUri"),
        ..Running::PLAIN
    },
}];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_dart_orchard::LANGUAGE.into(), parse::parse, include_str!("symbols.scm"), lower::lower);

/// What a constructor without a name is called, as in `Cart.new`.
const UNNAMED_CONSTRUCTOR: &str = "new";
/// The method that runs when an object is called like a function.
const CALL_METHOD: &str = "call";

static SEMANTICS: Semantics = Semantics {
    family: Family::new("dart"),
    implicit_receiver: true,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::Shared,
    overloading: Overloading::Signatures,
    overriding: Overriding::ByName,
    constructor: Constructor::Named(UNNAMED_CONSTRUCTOR),
    // An extension counts only where it is imported, so the special rules look for it.
    extensions: Extensions::None,
    packages: Packages::None,
    has_closed_types: true,
    has_closed_namespaces: false,
    predeclared: &[],
    unbound: special::unbound,
    modules: Modules { locate: libraries::locate, ..Modules::NONE },
    library: &library::LIBRARY,
    special: &special::Rules,
};
