//! Go's packages, and its unexported names.

use crate::model::uses::{BindingKind, ScopeKind};
use crate::model::{RelPath, Role};
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{Meaning, Resolver, SourceFile, SpecialRules, UnboundName, Unit, Value};

pub struct Rules;

impl SpecialRules for Rules {
    fn is_importable(&self, path: &RelPath) -> bool {
        !path.stem().ends_with("_test")
    }

    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        let Position::Member { is_on_name, .. } = form.position else { return None };
        // What is no member can only follow the name of its package.
        Some(candidate.is_member || !candidate.is_here && is_on_name)
    }
}

/// It may be an imported package that calls itself otherwise than its folder.
pub fn unbound(resolver: &mut Resolver, from: &Unit, unbound: UnboundName) -> Meaning {
    let mut imports = from.uses().bindings.iter().filter(|binding| binding.kind == BindingKind::Alias);
    let package = imports.find_map(|import| {
        let Value::Folder(folder) = resolver.value(from, import.value) else { return None };
        let is_part = |file: &SourceFile| {
            file.path.folder() == folder.as_str() && file.rules.family == from.rules.family && file.role != Role::Test
        };
        let part = resolver.files.under(&folder).find(is_part)?;
        let part = resolver.load(&part);
        let ScopeKind::Namespace { path } = part.uses().scopes.first()?.kind else { return None };
        (part.uses().names.get(path) == unbound.name).then_some(Value::Folder(folder))
    });
    package.map_or_else(Meaning::unknown, Meaning::of)
}
