//! The leads to a function through what an unknown call makes of it: after `guarded = guard(pay)`, a call of `guarded`
//! may run `pay`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Use;
use crate::model::uses::{Expr, ExprId};
use crate::model::{EdgeKind, Evidence, Symbol, SymbolIndex};
use crate::resolve::{Resolver, SymbolId, Unit, UnitId};

/// How many wrappers of one function are searched for. A function with more is data to those who take it.
const MAX_WRAPPERS: usize = 16;

/// For each file, its top-level variables by the arguments of the calls that they are set to.
#[derive(Default)]
struct ByArgument(FxHashMap<UnitId, FxHashMap<ExprId, SymbolIndex>>);

impl Resolver<'_> {
    /// The variable that may stand for what an expression names.
    pub(super) fn wrapper_of(&mut self, unit: &Unit, argument: ExprId) -> Option<SymbolId> {
        if !unit.rules.special.wraps_functions() {
            return None;
        }
        let variables = self.table::<ByArgument>().0.entry(unit.id).or_insert_with(|| by_argument(unit));
        variables.get(&argument).map(|&variable| (unit.id, variable))
    }

    /// The calls of some wrappers of `function` and of their own wrappers, and their uses under the name of the function.
    pub(super) fn leads_through(&mut self, mut wrappers: Vec<SymbolId>, function: SymbolId) -> Vec<Use> {
        let (mut leads, mut seen) = (Vec::new(), FxHashSet::default());
        let name = self.symbol(function).name.clone();
        while let Some(wrapper) = wrappers.pop().filter(|_| seen.len() < MAX_WRAPPERS) {
            if !seen.insert(wrapper) {
                continue;
            }
            for found in self.uses_of(&[wrapper], None).into_iter().filter(|it| !it.evidence.is_lead()) {
                wrappers.extend(self.wrapper_of(&found.unit, found.reference.expr));
                let is_namesake = found.unit.uses().names.get(found.reference.name) == name;
                if found.reference.kind == EdgeKind::Call || found.reference.kind == EdgeKind::Reference && is_namesake
                {
                    // It is the wrapper, and may be the function too.
                    leads.push(Use { evidence: Evidence::Name { candidates: 2 }, ..found });
                }
            }
        }
        leads
    }
}

fn by_argument(unit: &Unit) -> FxHashMap<ExprId, SymbolIndex> {
    let (uses, mut variables) = (unit.uses(), FxHashMap::default());
    for binding in &uses.bindings {
        let is_top_variable = |it: &Symbol| it.parent.is_none() && it.kind.is_value();
        let Some(variable) = binding.symbol.filter(|&it| is_top_variable(unit.facts.symbol(it))) else { continue };
        let mut pending = vec![binding.value];
        while let Some(expr) = pending.pop() {
            if let Expr::Call { arguments, .. } = uses.expr(expr) {
                pending.extend(uses.list(arguments).iter().filter(|&&it| variables.insert(it, variable).is_none()));
            }
        }
    }
    variables
}
