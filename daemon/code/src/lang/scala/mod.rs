//! Scala 2 and 3. It sees the classes of Java, and chooses among overloads as Kotlin does.

mod additions;
mod calls;
mod library;
mod lookup;
mod lower;
mod runner;
mod special;
#[cfg(test)]
mod tests;

use super::{Cases, Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::resolve::{
    Constructor, Extensions, Locals, Modules, NameKinds, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::parse::BoundedParser;
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "scala",
    files: FileKinds {
        aliases: &[],
        extensions: &["scala", "sc", "sbt"],
        names: &["scala"],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "scala",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "//",
        quotes: "\"",
        visibility: Visibility::Unless(&["private"]),
        parts: Parts { kinds: &[], words: &[], has_prototypes: false },
        constructor_names: &["this"],
        test_attributes: &["Test"],
        quirks: Quirks::NONE,
    },
    semantics: &SEMANTICS,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing {
        files: &["*Test", "*Tests", "*Spec", "*Suite"],
        folders: &[],
        cases: Cases::Callbacks(&["test", "it", "in", "should", "property", "Scenario", ">>", "Test"]),
        runner: Some(runner::invocation),
    },
    changes: Changes {
        is_implicit_method: |name| matches!(name, "toString" | "equals" | "hashCode"),
        inert_bases: &["Serializable", "Product", "AnyVal"],
        is_required: |_| None,
        has_unnamed_self: false,
        folder_shares_names: true,
        has_global_names: false,
        imports_have_extensions: false,
    },
    naming: Naming::PLAIN,
    running: Running {
        protocol_methods: &["apply", "unapply", "unapplySeq", "update", "map", "flatMap", "foreach", "withFilter"],
        module_loaders: &["forName", "loadClass", "ServiceLoader"],
        is_configuration: |name| name.ends_with(".sbt") || name == "build.sc",
        starts_programs: |name| matches!(name, "Process" | "ProcessBuilder"),
        ..Running::PLAIN
    },
}];

static GRAMMAR: Grammar = Grammar::new(
    || tree_sitter_scala::LANGUAGE.into(),
    BoundedParser::parse,
    include_str!("symbols.scm"),
    lower::lower,
);

static SEMANTICS: Semantics = Semantics {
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
    predeclared: &[],
    unbound: |resolver, unit, name| resolver.unbound_path(unit, name),
    modules: Modules::QUALIFIED_NAMES,
    library: &library::LIBRARY,
    special: &special::Rules,
};
