//! Kotlin, followed by scope and name. Its files and those of Java can refer to each other.

mod parse;
#[cfg(test)]
mod tests;

use super::{Cases, Changes, FileKinds, Fragments, Language, Running, Testing};
use crate::resolve::{
    Constructor, Extensions, Locals, Modules, NameKinds, Ordinary, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::lower::NodeKinds;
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
        module_loaders: &["forName", "loadClass", "ServiceLoader", "SpringBootTest"],
        inert_attributes: &["Override", "Deprecated", "SuppressWarnings", "Nullable"],
        starts_programs: |name| matches!(name, "ProcessBuilder"),
        is_configuration: |name| name.ends_with(".gradle.kts"),
        application_starters: &["SpringBootTest", "QuarkusTest", "MicronautTest"],
        ..Running::PLAIN
    },
}];

static GRAMMAR: Grammar = Grammar::new(
    || tree_sitter_kotlin_ng::LANGUAGE.into(),
    parse::parse,
    include_str!("symbols.scm"),
    |walker, node| NODE_KINDS.lower(walker, node),
);

const NODE_KINDS: NodeKinds = NodeKinds {
    names: &["identifier"],
    members: &["navigation_expression"],
    calls: &["call_expression"],
    variables: &["parameter", "class_parameter", "variable_declaration", "property_declaration"],
    bases: &["delegation_specifiers"],
    namespaces: &["package_header"],
    imports: &["import"],
    imports_namespaces: false,
    bare_calls: &[],
    factory: None,
    strings: &["string_content"],
    this: &["this"],
    base: &["super"],
};

static SEMANTICS: Semantics = Semantics {
    family: super::java::FAMILY,
    implicit_receiver: true,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::TypesApart,
    overloading: Overloading::Functions,
    overriding: Overriding::ByName,
    constructor: Constructor::LikeClass,
    extensions: Extensions::NotFollowed,
    packages: Packages::Declared,
    has_closed_types: false,
    has_closed_namespaces: true,
    predeclared: &[],
    unbound: |resolver, unit, name| resolver.unbound_type_or_path(unit, name, super::java::PACKAGE_ROOTS),
    modules: Modules::QUALIFIED_NAMES,
    library: &super::java::library::LIBRARY,
    special: &Ordinary,
};
