//! What the names of a template may mean, and where the templates and libraries are that it loads.

use super::Dialect;
use crate::lang::Language;
use crate::model::SymbolKind;
use crate::model::uses::Usage;
use crate::resolve::layout::files_named;
use crate::resolve::paths::last_part;
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{Files, Meaning, Module, Modules, Semantics, SourceFile, SpecialRules};

pub(super) const fn semantics(host: &Language, special: &'static Rules) -> Semantics {
    Semantics {
        family: host.semantics.family,
        modules: Modules { locate, ..Modules::NONE },
        special,
        unbound: |_, _, _| Meaning::unknown(),
        ..Semantics::NONE
    }
}

pub(super) struct Rules(pub Dialect);

impl SpecialRules for Rules {
    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        let kind = candidate.symbol.kind;
        match form.position {
            // An extension of Twig registers its methods as functions and filters.
            Position::Bare(_) if self.0 == Dialect::Twig => Some(kind.is_callable()),
            Position::Bare(_) => Some(!candidate.is_member && kind != SymbolKind::Module),
            // A method is called without parentheses too. A function may be a member of a module that a view passes.
            Position::Member { usage, .. } => Some(candidate.is_member || usage == Usage::Call && kind.is_callable()),
            _ => None,
        }
    }
}

/// Finds a template by the end of its path, and a library of Django's tags by its name.
fn locate(files: &dyn Files, importer: &SourceFile, specifier: &str, _: u32) -> Module {
    let path = match specifier.strip_prefix('@').and_then(|in_bundle| in_bundle.split_once('/')) {
        Some((_, path)) => format!("/{path}"),
        None if specifier.contains('.') => format!("/{}", specifier.trim_start_matches(['.', '/'])),
        None => format!("/templatetags/{specifier}.py"),
    };
    let mut found = files_named(files, last_part(&path));
    // A template may extend the one that it overrides, which has the same name.
    found.retain(|file| file != importer && importer.may_see(file) && format!("/{}", file.path).ends_with(&path));
    let is_at_root = |file: &SourceFile| {
        let root = file.path.as_str().strip_suffix(&path).unwrap_or_default();
        matches!(last_part(root), "templates" | "jinja2" | "views" | "")
            || importer.path.as_str().strip_prefix(root).is_some_and(|rest| rest.starts_with('/'))
    };
    found.retain(|file| !specifier.contains('.') || specifier.starts_with('@') || is_at_root(file));
    if found.len() == 1 { Module::File(found.remove(0)) } else { Module::Unknown }
}
