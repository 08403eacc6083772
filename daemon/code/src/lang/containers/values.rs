//! Adds to finished uses what only the compiler of a component knows, such as that `$state(cart)` is `cart`.

use crate::model::uses::{Binding, BindingKind, Expr, ExprId, List, Scope, ScopeId, ScopeKind, UNKNOWN, Uses};
use crate::syntax::regions::add_names;

/// A call of a function that the file does not define.
pub(super) struct LibraryCall {
    pub expr: ExprId,
    pub function: &'static str,
    pub type_argument: Option<ExprId>,
    pub argument: Option<ExprId>,
}

impl LibraryCall {
    /// All those of some functions.
    pub fn all(uses: &Uses, functions: &[&'static str]) -> Vec<LibraryCall> {
        let is_foreign = |name: &&str| uses.bindings_of(name).iter().all(|it| it.kind == BindingKind::Alias);
        let functions = Vec::from_iter(functions.iter().copied().filter(is_foreign));
        let read = |(expr, call): (ExprId, &Expr)| {
            let Expr::Call { callee, arguments } = *call else { return None };
            let Expr::Name { name, .. } = uses.expr(uses.head(callee)) else { return None };
            let function = *functions.iter().find(|&&it| it == uses.names.get(name))?;
            let types = if let Expr::Apply { arguments, .. } = uses.expr(callee) { arguments } else { List::default() };
            let [type_argument, argument] = [types, arguments].map(|list| uses.list(list).first().copied());
            Some(LibraryCall { expr, function, type_argument, argument })
        };
        (0..).zip(&uses.exprs).filter_map(read).collect()
    }

    /// What a call such as `ref<Cart>()` or `ref(cart)` starts a variable with.
    pub fn held(&self, uses: &mut Uses) -> Expr {
        match (self.type_argument, self.argument) {
            (Some(declared), _) => Expr::Instance(declared),
            // Without a type, anything may be put there later.
            (None, Some(first)) => Expr::Union(list(uses, &[first, UNKNOWN])),
            (None, None) => Expr::Unknown,
        }
    }
}

pub(super) fn add(uses: &mut Uses, expr: Expr) -> ExprId {
    uses.exprs.push(expr);
    uses.exprs.len() as ExprId - 1
}

pub(super) fn list(uses: &mut Uses, items: &[ExprId]) -> List {
    uses.items.extend(items);
    List { start: (uses.items.len() - items.len()) as u32, len: items.len() as u16 }
}

pub(super) fn result_of(function: ExprId) -> Expr {
    Expr::Call { callee: function, arguments: List::default() }
}

/// A new object that has the members of some others, and the scope for its own.
pub(super) fn object(uses: &mut Uses, parts: &[ExprId]) -> (Expr, ScopeId) {
    add_names(uses, [""]);
    let (name, supertypes) = (uses.names.find("").unwrap_or_default(), list(uses, parts));
    let kind = ScopeKind::Type { name, generics: List::default(), supertypes, is_interface: false };
    uses.scopes.push(Scope { parent: None, kind });
    let scope = uses.scopes.len() as ScopeId - 1;
    (Expr::Instance(add(uses, Expr::Scope(scope))), scope)
}

pub(super) fn bind(uses: &mut Uses, bindings: impl IntoIterator<Item = Binding>) {
    uses.bindings.extend(bindings);
    uses.bindings.sort_by_key(|binding| (binding.name, binding.scope, binding.at));
}
