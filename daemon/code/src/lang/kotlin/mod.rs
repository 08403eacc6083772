//! Kotlin. Its files and those of Java can refer to each other.

pub(super) mod holders;
mod inference;
pub(super) mod library;
mod lookup;
mod lower;
pub(super) mod overloads;
mod parse;
mod prelude;
mod special;
#[cfg(test)]
mod tests;
pub(super) mod typing;

pub(super) use lower::{THIS, supply};

use super::{Cases, Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::resolve::{
    Constructor, Extensions, Locals, Modules, NameKinds, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "kotlin",
    files: FileKinds {
        aliases: &["kt"],
        extensions: &["kt", "kts"],
        names: &[],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "kotlin",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "//",
        quotes: "\"",
        visibility: Visibility::Unless(&["private"]),
        parts: Parts::NAMESPACES,
        constructor_names: &[],
        test_attributes: &["Test", "ParameterizedTest"],
        quirks: Quirks::NONE,
    },
    semantics: &SEMANTICS,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing {
        files: &["*Test", "*Tests"],
        folders: &[],
        cases: Cases::MarkedOrNamed,
        runner: Some(super::java::runner::invocation),
    },
    changes: Changes {
        is_implicit_method: |name| matches!(name, "toString" | "equals" | "hashCode"),
        inert_bases: &["Serializable"],
        is_required: |_| None,
        has_unnamed_self: false,
        folder_shares_names: true,
        has_global_names: false,
        imports_have_extensions: false,
    },
    naming: Naming::PLAIN,
    running: Running {
        protocol_methods: &[
            "invoke",
            "get",
            "set",
            "plus",
            "minus",
            "times",
            "div",
            "contains",
            "compareTo",
            "iterator",
            "next",
            "hasNext",
            "getValue",
            "setValue",
        ],
        member_getters: &["getMethod", "getDeclaredMethod", "getMethods", "getDeclaredMethods"],
        module_loaders: &["forName", "loadClass", "ServiceLoader"],
        inert_attributes: &["Override", "Deprecated", "SuppressWarnings", "Nullable"],
        starts_programs: |name| matches!(name, "ProcessBuilder"),
        is_configuration: |name| name.ends_with(".gradle.kts"),
        application_starters: super::java::APPLICATION_STARTERS,
        ..Running::PLAIN
    },
}];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_kotlin_ng::LANGUAGE.into(), parse::parse, include_str!("symbols.scm"), lower::lower);

pub(super) static SEMANTICS: Semantics = Semantics {
    family: super::java::FAMILY,
    implicit_receiver: true,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::TypesApart,
    overloading: Overloading::Functions,
    overriding: Overriding::ByName,
    constructor: Constructor::LikeClass,
    extensions: Extensions::None,
    packages: Packages::Declared,
    has_closed_types: true,
    has_closed_namespaces: true,
    predeclared: library::PREDECLARED,
    unbound: special::unbound,
    modules: Modules::QUALIFIED_NAMES,
    library: &library::LIBRARY,
    special: &special::Rules,
};
