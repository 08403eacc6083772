//! What stands around a name. An expression refers to its parts and not the other way, so each file gets a table.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::lower::ATTRIBUTE;
use crate::model::uses::{Expr, ExprId, FILE_SCOPE, NameId, ScopeId, ScopeKind, Usage};
use crate::resolve::{Resolver, ScopeRef, Unit, UnitId, Values};

#[derive(Clone, Copy, Default)]
pub(super) struct Site {
    /// The name with its type arguments.
    pub applied: Option<ExprId>,
    /// How many those are.
    pub arity: u16,
    /// The member that is asked of it.
    pub member: Option<NameId>,
    /// It follows `new`, or is an attribute.
    pub is_created: bool,
    pub is_attribute: bool,
}

#[derive(Default)]
struct Sites(FxHashMap<UnitId, Rc<FxHashMap<ExprId, Site>>>);

pub(super) fn site(resolver: &mut Resolver, unit: &Unit, name: ExprId) -> Site {
    let all = resolver.table::<Sites>().0.entry(unit.id).or_insert_with(|| sites_of(unit).into());
    all.get(&name).copied().unwrap_or_default()
}

fn sites_of(unit: &Unit) -> FxHashMap<ExprId, Site> {
    let (uses, mut sites) = (unit.uses(), FxHashMap::<ExprId, Site>::default());
    for (id, &expr) in (0..).zip(&uses.exprs) {
        match expr {
            Expr::Apply { of, arguments } => {
                let site = sites.entry(of).or_default();
                (site.applied, site.arity) = (Some(id), arguments.len);
            }
            Expr::Member { of, name, usage, .. } if usage != Usage::Implied => {
                sites.entry(uses.head(of)).or_default().member = Some(name);
            }
            Expr::New(call) if let Expr::Call { callee, .. } = uses.expr(call) => {
                sites.entry(uses.head(callee)).or_default().is_created = true;
            }
            Expr::Labelled { of, label, .. } if uses.names.get(label) == ATTRIBUTE => {
                sites.entry(uses.head(of)).or_default().is_attribute = true;
            }
            _ => {}
        }
    }
    sites
}

/// Values of the types that are written after a name.
pub(super) fn type_arguments(resolver: &mut Resolver, unit: &Unit, name: ExprId) -> Values {
    match site(resolver, unit, name).applied.map(|applied| unit.uses().expr(applied)) {
        Some(Expr::Apply { arguments, .. }) => resolver.instances(unit, arguments),
        _ => Values::default(),
    }
}

/// The scope of the innermost definition around an offset.
pub(super) fn scope_at(unit: &Unit, offset: u32) -> ScopeId {
    let mut around = unit.facts.symbol_at(offset).into_iter().flat_map(|inner| unit.facts.chain(inner));
    let is_placed = |scope: &ScopeId| unit.uses().scope(*scope).parent.is_some();
    around.find_map(|symbol| Some(unit.binding_of(symbol)?.scope).filter(is_placed)).unwrap_or(FILE_SCOPE)
}

/// The types around a scope, innermost first.
pub(super) fn classes_around(unit: &Unit, scope: ScopeId) -> impl Iterator<Item = ScopeRef> {
    let is_class = |scope: &ScopeId| matches!(unit.uses().scope(*scope).kind, ScopeKind::Type { .. });
    unit.uses().scopes_from(scope).filter(is_class).map(|scope| unit.scope(scope))
}
