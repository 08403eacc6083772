//! Rust.

mod crates;
mod library;
mod lower;
mod modules;
mod naming;
mod packaging;
mod parse;
mod runner;
mod special;
#[cfg(test)]
mod tests;

use super::{Cases, Changes, FileKinds, Fragments, Joining, Language, Running, Testing};
use crate::model::SymbolKind::{Enum, Impl, Struct, Trait, Type};
use crate::model::{Symbol, Words};
use crate::resolve::{
    Constructor, Exports, Extensions, Family, Locals, Modules, NameKinds, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::signature::{Signature, attribute_name};
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "rust",
    files: FileKinds {
        aliases: &["rs"],
        extensions: &["rs"],
        names: &[],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "rust",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "//",
        quotes: "\"",
        visibility: Visibility::With(&["pub", "macro_export"]),
        parts: Parts { kinds: &[Impl], words: &[], has_prototypes: false },
        constructor_names: &[],
        test_attributes: &["test", "rstest", "test_case", "quickcheck", "wasm_bindgen_test"],
        quirks: Quirks::NONE,
    },
    semantics: &SEMANTICS,
    fragments: Fragments {
        joining: Joining::Blocks,
        across_files: &[Struct, Enum, Trait, Type, Impl],
        manifest: Some("Cargo.toml"),
        type_arguments: None,
        has_conditional_twins: true,
    },
    testing: Testing {
        files: &["*_test", "*_tests"],
        folders: &[],
        cases: Cases::Functions(is_case),
        runner: Some(runner::invocation),
    },
    changes: Changes {
        is_implicit_method: |_| false,
        inert_bases: &[],
        is_required: |_| None,
        has_unnamed_self: true,
        folder_shares_names: false,
        has_global_names: false,
        imports_have_extensions: false,
    },
    naming: naming::NAMING,
    running: Running {
        inert_attributes: &[
            "inline",
            "must_use",
            "allow",
            "expect",
            "cfg",
            "cfg_attr",
            "derive",
            "doc",
            "deprecated",
            "track_caller",
            "cold",
        ],
        fixture_attributes: &["fixture"],
        starts_programs: |name| matches!(name, "Command" | "cargo_bin"),
        is_configuration: |name| name == "build.rs",
        ..Running::PLAIN
    },
}];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_rust::LANGUAGE.into(), parse::parse, include_str!("symbols.scm"), lower::lower);

static SEMANTICS: Semantics = Semantics {
    family: Family::new("rust"),
    implicit_receiver: false,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::TypesApart,
    overloading: Overloading::Implementations { conversions: &["from", "try_from"] },
    overriding: Overriding::ByBlock,
    constructor: Constructor::None,
    extensions: Extensions::Blocks,
    packages: Packages::None,
    has_closed_types: false,
    has_closed_namespaces: false,
    predeclared: PRELUDE,
    unbound: special::unbound,
    modules: Modules {
        locate: modules::locate,
        exports: Exports::Bindings,
        folder_stems: &["mod"],
        other_names: crates::names_of_crate,
        inner_folder: modules::inner_folder,
        manifest_check: crates::manifest_check,
        packaging: Some(&packaging::PACKAGING),
    },
    library: &library::LIBRARY,
    special: &special::Rules,
};

const PRELUDE: Words = &[
    "Box", "Clone", "Copy", "Default", "Drop", "Err", "From", "Into", "Iterator", "Ok", "Option", "Result", "Send",
    "Some", "String", "Sync", "Vec", "alloc", "core", "drop", "std",
];

/// All of a `#[cfg(test)]` module is marked as test code, helpers too, so this reads the attributes themselves.
fn is_case(_: &Symbol, signature: &Signature) -> bool {
    signature.attributes().map(attribute_name).any(|name| name.contains("test") || name == "quickcheck")
}
