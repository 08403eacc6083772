//! PowerShell. A script sees what it dot-sources or imports by path; any other name is a lead.

mod lower;
mod parse;
#[cfg(test)]
mod tests;

use super::{Cases, Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::model::uses::Usage;
use crate::model::{Span, Symbol, SymbolKind, Text};
use crate::resolve::layout::file_by_path;
use crate::resolve::library::Library;
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{
    Constructor, Extensions, Family, Locals, Meaning, Modules, NameKinds, Overloading, Overriding, Packages, Semantics,
    SpecialRules,
};
use crate::syntax::query::DefinitionMatch;
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "powershell",
    files: FileKinds {
        aliases: &["pwsh", "ps1"],
        extensions: &["ps1", "psm1", "psd1"],
        names: &["pwsh"],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "powershell",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "#",
        quotes: "\"'",
        visibility: Visibility::Unless(&[]),
        parts: Parts { kinds: &[SymbolKind::Variable, SymbolKind::Constant], words: &[], has_prototypes: false },
        constructor_names: &[],
        test_attributes: &[],
        quirks: Quirks {
            names_constructor_after_class: true,
            file_directives: &["#Requires", "#requires"],
            unwrap_declarator: assigned_variable,
            correct_symbol: drop_sigil_and_scope,
            ..Quirks::NONE
        },
    },
    semantics: &SEMANTICS,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing {
        files: &["*.Tests", "*.tests"],
        folders: &[],
        cases: Cases::Callbacks(&["Describe", "It"]),
        runner: None,
    },
    changes: Changes {
        is_implicit_method: |name| matches!(name, "ToString" | "Equals" | "GetHashCode" | "CompareTo"),
        inert_bases: &[],
        is_required: |_| Some(false),
        has_unnamed_self: false,
        folder_shares_names: false,
        has_global_names: true,
        imports_have_extensions: true,
    },
    naming: Naming::PLAIN,
    running: Running { starts_programs: |_| true, ..Running::PLAIN },
}];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_powershell::LANGUAGE.into(), parse::parse, include_str!("symbols.scm"), lower::lower);

static SEMANTICS: Semantics = Semantics {
    family: Family::without_case("powershell"),
    implicit_receiver: false,
    binds_late: true,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::MethodsApart,
    overloading: Overloading::Functions,
    overriding: Overriding::ByName,
    constructor: Constructor::LikeClass,
    extensions: Extensions::None,
    packages: Packages::None,
    has_closed_types: false,
    has_closed_namespaces: false,
    predeclared: &[],
    unbound: |_, _, _| Meaning::unknown(),
    modules: Modules { locate: file_by_path, ..Modules::NONE },
    library: &Library::EMPTY,
    special: &Rules,
};

/// The variable that is all of an assignment's left side, but for a type.
fn assigned_variable(mut definition: DefinitionMatch) -> Option<DefinitionMatch> {
    while definition.name.kind() != "variable" {
        let (node, count) = (definition.name, definition.name.named_child_count());
        let is_wrapper = count == 1 && node.kind().contains("expression") || node.kind() == "cast_expression";
        definition.name = node.named_children(&mut node.walk()).last().filter(|_| is_wrapper)?;
    }
    Some(definition)
}

fn drop_sigil_and_scope(symbol: &mut Symbol, text: &Text) {
    let lower::Scoped { name, at, .. } = lower::Scoped::read(text.slice(symbol.name_span), symbol.name_span.start);
    (symbol.name, symbol.name_span) = (name.into(), Span { start: at, end: at + name.len() as u32 });
}

struct Rules;

impl SpecialRules for Rules {
    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        let kind = candidate.symbol.kind;
        match form.position {
            Position::Bare(Usage::Call) => Some(kind == SymbolKind::Function),
            Position::Bare(Usage::Value) => Some(kind.is_value() && !candidate.is_member),
            Position::Bare(_) => Some(kind.is_type()),
            _ if !candidate.is_member => Some(false),
            _ => form.by_call_or_not(candidate),
        }
    }

    fn has_unseen_callers(&self) -> bool {
        true
    }
}
