//! R.

mod lower;
mod packages;
#[cfg(test)]
mod tests;

use super::{Cases, Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::model::{Span, Symbol, SymbolKind, Text};
use crate::resolve::library::Library;
use crate::resolve::{
    Constructor, Extensions, Family, Locals, Meaning, Modules, NameKinds, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::parse::BoundedParser;
use crate::syntax::query::DefinitionMatch;
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "r",
    files: FileKinds {
        aliases: &[],
        extensions: &["r"],
        names: &["Rscript", ".Rprofile"],
        claims: None,
        generated_endings: &["rcppexports.r"],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "r",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "#",
        quotes: "\"'`",
        visibility: Visibility::Unless(&[]),
        parts: Parts { kinds: &[SymbolKind::Variable, SymbolKind::Constant], words: &[], has_prototypes: false },
        constructor_names: &["initialize"],
        test_attributes: &[],
        quirks: Quirks {
            unwrap_declarator: member_of_class,
            correct_symbol: unquote,
            own_header: |header, _| header.strip_suffix("<-").map(|name| name.trim_end().into()),
            ..Quirks::NONE
        },
    },
    semantics: &SEMANTICS,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing {
        files: &["test-*", "test_*"],
        folders: &["testthat", "tinytest"],
        cases: Cases::Callbacks(&["test_that", "describe", "expect_equal", "expect_true"]),
        runner: None,
    },
    changes: Changes {
        is_implicit_method: |name| matches!(name, "print" | "format" | "finalize" | "show"),
        inert_bases: &[],
        is_required: |_| Some(false),
        has_unnamed_self: false,
        folder_shares_names: true,
        has_global_names: true,
        imports_have_extensions: true,
    },
    naming: Naming::PLAIN,
    running: Running { starts_programs: |name| matches!(name, "system" | "system2"), ..Running::PLAIN },
}];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_r::LANGUAGE.into(), BoundedParser::parse, include_str!("symbols.scm"), lower::lower);

static SEMANTICS: Semantics = Semantics {
    family: Family::new("r"),
    implicit_receiver: false,
    binds_late: true,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::Shared,
    overloading: Overloading::Signatures,
    overriding: Overriding::ByName,
    constructor: Constructor::Named("initialize"),
    extensions: Extensions::None,
    packages: Packages::Declared,
    has_closed_types: false,
    has_closed_namespaces: false,
    predeclared: &[],
    unbound: |_, _, _| Meaning::unknown(),
    modules: Modules { locate: packages::locate, ..Modules::NONE },
    library: &Library::EMPTY,
    special: &packages::Rules,
};

/// Keeps a function in a call only if it is a member of a class: `R6Class(public = list(total = function() 0))`.
fn member_of_class(method: DefinitionMatch) -> Option<DefinitionMatch> {
    let around = std::iter::successors(method.node.parent(), |node| node.parent()).take(6);
    let kinds = ["arguments", "call", "argument", "arguments", "call", "binary_operator"];
    around.map(|node| node.kind()).eq(kinds).then_some(method)
}

/// Quotes are no part of a name.
fn unquote(symbol: &mut Symbol, text: &Text) {
    let (name, at) = lower::unquoted(text.slice(symbol.name_span), symbol.name_span.start);
    if at != symbol.name_span.start {
        (symbol.name, symbol.name_span) = (name.into(), Span { start: at, end: at + name.len() as u32 });
    }
}
