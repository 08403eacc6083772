//! C and C++, which share their headers, their library and most of their syntax.

mod definers;
pub(in crate::lang) mod library;
pub(in crate::lang) mod linking;
pub(in crate::lang) mod lower;
pub(in crate::lang) mod modules;
pub(in crate::lang) mod parse;
mod runner;
mod shadowing;
pub(in crate::lang) mod special;
mod templates;
#[cfg(test)]
mod tests;

use super::{Cases, Changes, FileKinds, Fragments, Joining, Language, Member, Naming, Running, Testing};
use crate::model::SymbolKind::{Constant, Function, Method, Module, Variable};
use crate::model::{RelPath, SymbolKind, Text};
use crate::resolve::{
    Constructor, Exports, Extensions, Family, Locals, Modules, NameKinds, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[C, CPP];

pub(in crate::lang) const C: Language = Language {
    name: "c",
    files: FileKinds {
        aliases: &[],
        extensions: &["c", "h"],
        names: &[],
        claims: None,
        generated_endings: &[".pb.h"],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "c",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&C_GRAMMAR),
        line_comment: "//",
        quotes: "\"",
        visibility: Visibility::UnlessStatic,
        parts: Parts { kinds: &[Module], words: &[], has_prototypes: true },
        constructor_names: &[],
        test_attributes: &[],
        quirks: Quirks {
            names_constructor_after_class: true,
            is_function: Some(parse::is_function),
            unwrap_declarator: parse::unwrap_declarator,
            correct_symbol: definers::name_symbol,
            ..Quirks::NONE
        },
    },
    semantics: &C_SEMANTICS,
    fragments: Fragments {
        joining: Joining::Linked,
        across_files: &[Function, Method, SymbolKind::Constructor, Variable, Constant],
        manifest: None,
        type_arguments: Some(templates::specialisations),
        has_conditional_twins: true,
    },
    testing: Testing {
        files: &["test_*", "*_test", "*_tests", "*-test", "*_unittest"],
        folders: &[],
        cases: Cases::MarkedOrNamed,
        runner: Some(runner::invocation),
    },
    changes: Changes {
        is_implicit_method: |_| false,
        inert_bases: &[],
        is_required,
        has_unnamed_self: false,
        folder_shares_names: false,
        has_global_names: true,
        imports_have_extensions: true,
    },
    naming: Naming { label_marks: &[], ..Naming::PLAIN },
    running: Running {
        starts_programs: |name| matches!(name, "system" | "popen" | "execv" | "execvp"),
        ..Running::PLAIN
    },
};

pub(in crate::lang) const CPP: Language = Language {
    name: "cpp",
    files: FileKinds {
        aliases: &["c++", "cxx"],
        extensions: &["cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "ipp", "tpp", "tcc", "inl", "cppm"],
        names: &[],
        claims: Some(claim_for_cpp),
        generated_endings: &[".pb.cc", ".pb.h"],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "cpp",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&CPP_GRAMMAR),
        quirks: Quirks { type_variant: |arguments| arguments.join(" "), ..C.syntax.quirks },
        ..C.syntax
    },
    semantics: &CPP_SEMANTICS,
    fragments: Fragments { has_conditional_twins: false, ..C.fragments },
    ..C
};

static C_GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_c::LANGUAGE.into(), parse::parse, include_str!("c.scm"), lower::lower);
static CPP_GRAMMAR: Grammar = Grammar::new(
    || tree_sitter_cpp::LANGUAGE.into(),
    parse::parse,
    concat!(include_str!("cpp.scm"), include_str!("c.scm")),
    lower::lower,
);

pub(in crate::lang) static C_SEMANTICS: Semantics = Semantics {
    family: Family::new("c"),
    implicit_receiver: true,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::TypesApart,
    overloading: Overloading::Prototypes,
    overriding: Overriding::ByName,
    constructor: Constructor::LikeClass,
    extensions: Extensions::None,
    packages: Packages::Nested,
    has_closed_types: false,
    has_closed_namespaces: false,
    predeclared: &[],
    unbound: special::unbound,
    modules: Modules {
        locate: modules::locate,
        exports: Exports::Definitions,
        folder_stems: &[],
        other_names: |_, _| Vec::new(),
        inner_folder: |_| None,
        manifest_check: |_, _| None,
        packaging: None,
    },
    library: &library::LIBRARY,
    special: &special::Rules,
};

static CPP_SEMANTICS: Semantics = Semantics { overloading: Overloading::Functions, ..C_SEMANTICS };

fn claim_for_cpp(path: &RelPath, text: &Text) -> Option<bool> {
    match path.extension()? {
        "C" | "H" => Some(true),
        "h" => (parse::is_cpp(text.as_str()) && !is_claimed_by_another(path, text)).then_some(true),
        _ => None,
    }
}

/// A language that builds on C may have C++ in its headers too.
fn is_claimed_by_another(path: &RelPath, text: &Text) -> bool {
    let others = Language::all().iter().filter(|language| language.name != "cpp");
    others.filter_map(|language| language.files.claims).any(|claims| claims(path, text) == Some(true))
}

/// Only a pure virtual method has to be overridden.
fn is_required(member: &Member) -> Option<bool> {
    let is_pure = || member.rest.split_whitespace().collect::<String>().ends_with("=0;");
    (member.symbol.kind == SymbolKind::Method).then(|| member.header.contains(&"virtual") && is_pure())
}
