//! Elixir.

mod environment;
mod functions;
mod lower;
mod marks;
mod modules;
mod runner;
mod special;
mod symbols;
#[cfg(test)]
mod tests;

use super::{Cases, Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::model::SymbolKind::{Function, Macro, Method};
use crate::resolve::{Family, Modules, Semantics};
use crate::syntax::parse::BoundedParser;
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "elixir",
    files: FileKinds {
        aliases: &["ex"],
        extensions: &["ex", "exs"],
        names: &["elixir"],
        claims: None,
        generated_endings: &[".pb.ex"],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "elixir",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "#",
        quotes: "\"'",
        visibility: Visibility::Unless(&["defp", "defmacrop", "defguardp", "defnp", "typep"]),
        // Each clause is a part of its function.
        parts: Parts { kinds: &[Function, Method, Macro], words: &[], has_prototypes: false },
        constructor_names: &[],
        test_attributes: &[],
        quirks: Quirks {
            name_openers: &["@"],
            name_marks: &[':'],
            has_optional_parentheses: true,
            correct_symbol: symbols::correct,
            own_header: symbols::own_header,
            ..Quirks::NONE
        },
    },
    semantics: &SEMANTICS,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing {
        files: &["*_test", "test_helper"],
        folders: &[],
        cases: Cases::MarkedOrNamed,
        runner: Some(runner::invocation),
    },
    changes: Changes {
        is_implicit_method: |name| name.starts_with("__") || name.starts_with("handle_"),
        inert_bases: &[],
        is_required: |_| None,
        has_unnamed_self: false,
        folder_shares_names: false,
        has_global_names: true,
        imports_have_extensions: false,
    },
    naming: Naming::PLAIN,
    running: Running {
        member_getters: &["apply"],
        // A behaviour calls the functions of whatever module it is given.
        runs_on_load: |_| true,
        suite_setup: &["test_helper"],
        is_configuration: |name| matches!(name, "mix.exs" | "config.exs" | "test.exs" | "runtime.exs"),
        ..Running::PLAIN
    },
}];

static GRAMMAR: Grammar = Grammar::new(
    || tree_sitter_elixir::LANGUAGE.into(),
    BoundedParser::parse,
    include_str!("symbols.scm"),
    lower::lower,
);

static SEMANTICS: Semantics = Semantics {
    family: Family::new("elixir"),
    modules: Modules { other_names: modules::names_in, ..Modules::NONE },
    special: &special::Rules,
    ..Semantics::NONE
};
