//! What one name in the text means, may mean, or has for its type.

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::leads::Form;
use crate::model::uses::{Expr, NameId, Reference};
use crate::model::{EdgeKind, Evidence};
use crate::resolve::paths::shared_folders;
use crate::resolve::{Resolver, SymbolId, Unit, UnitId, Value};

#[derive(Default)]
struct NearestFirst(FxHashMap<(UnitId, NameId, Form), Rc<[SymbolId]>>);

impl Resolver<'_> {
    /// What a name is known to mean, and whether it may mean something else.
    pub fn targets(&mut self, unit: &Unit, reference: Reference) -> (Vec<SymbolId>, bool) {
        let meaning = self.resolve(unit, reference.expr);
        let is_text = matches!(unit.uses().expr(reference.expr), Expr::Text { .. });
        (meaning.symbols().collect(), meaning.is_open || !meaning.suspects.is_empty() || is_text)
    }

    /// All that a name may mean which could not be resolved, nearest first, and the evidence for each.
    pub fn candidates(&mut self, unit: &Unit, reference: Reference) -> (Rc<[SymbolId]>, Evidence) {
        let meaning = self.resolve(unit, reference.expr);
        let key = (unit.id, reference.name, Form::of(unit, reference));
        let candidates = if !meaning.is_open && !meaning.suspects.is_empty() {
            self.nearest_first(unit, reference.kind, self.without_parts(&meaning.suspects))
        } else if let Some(known) = self.table::<NearestFirst>().0.get(&key) {
            known.clone()
        } else {
            let possible = self.possible(unit, unit.uses().names.get(reference.name), key.2);
            let sorted = self.nearest_first(unit, reference.kind, possible.to_vec());
            self.table::<NearestFirst>().0.entry(key).or_insert(sorted).clone()
        };
        let evidence = match unit.uses().expr(reference.expr) {
            Expr::Text { .. } => Evidence::Text,
            _ => Evidence::Name { candidates: candidates.len() as u32 },
        };
        (candidates, evidence)
    }

    fn nearest_first(&self, from: &Unit, kind: EdgeKind, mut candidates: Vec<SymbolId>) -> Rc<[SymbolId]> {
        candidates.sort_by_cached_key(|&candidate| {
            let is_apt = kind != EdgeKind::Call || !self.symbol(candidate).kind.is_value();
            Reverse((
                is_apt,
                candidate.0 == from.id,
                shared_folders(&self.unit(candidate.0).file.path, &from.file.path),
            ))
        });
        candidates.into()
    }

    /// The types of ours that the name at `offset` has, holds or returns.
    pub fn types_at(&mut self, unit: &Unit, offset: u32) -> Vec<SymbolId> {
        let uses = unit.uses();
        let declared = uses.binding_at(offset);
        let expr = uses.reference_at(offset).map(|reference| reference.expr).or(declared.map(|binding| binding.value));
        let mut value = expr.map_or(Value::Unknown, |expr| self.resolve(unit, expr).value());
        if let Value::Function(function, context) = &value {
            let returns = self.signature(*function).returns;
            value = self.value(&self.unit(function.unit), returns).within(context);
        }
        let (mut pending, mut types) = (vec![value], Vec::new());
        while let Some(value) = pending.pop() {
            match value.plain() {
                Value::Object(class, _) => types.extend(self.symbol_of(*class)),
                Value::Library(_, parts) | Value::Union(parts) | Value::Tuple(parts) => {
                    pending.extend(parts.iter().rev().cloned())
                }
                _ => {}
            }
        }
        types.dedup();
        types
    }
}
