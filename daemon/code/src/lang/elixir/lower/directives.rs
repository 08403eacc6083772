//! `alias`, `import`, `require` and `use`.

use super::calls::with_arity;
use super::{arguments, atom, holder, key, mark, module, option, pairs, path};
use crate::lang::elixir::marks::{IMPORT_EXCEPT, IMPORT_ONLY, USE};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// Lowers a call if it is one of these.
pub(super) fn directive(w: &mut Walker, call: Node, word: &str) -> Option<ExprId> {
    let first = arguments(call).next().filter(|_| matches!(word, "alias" | "import" | "require" | "use"))?;
    let new_name = option(call, "as").and_then(|pair| pair.field("value"));
    for (module, written) in modules(w, first, if word == "use" { Usage::Inherit } else { Usage::Import }) {
        match word {
            "import" => import(w, call, module),
            "use" => using(w, call, module),
            "require" if new_name.is_none() => {}
            _ => alias(w, call, module, new_name.unwrap_or(written)),
        }
    }
    if word == "use" {
        w.visit_all(arguments(call).skip(1));
    }
    Some(UNKNOWN)
}

/// The modules of `Shop.Cart` or `Shop.{Cart, Order}`, each with the node that ends its name.
fn modules<'t>(w: &mut Walker, node: Node<'t>, usage: Usage) -> Vec<(ExprId, Node<'t>)> {
    let (Some(left), Some(list)) = (node.field("left"), node.field("right").filter(|it| it.kind() == "tuple")) else {
        return vec![(module(w, node, usage), node)];
    };
    let of = module(w, left, Usage::Implied);
    let names = list.children().filter(|name| name.kind() == "alias");
    names.map(|name| (path(w, Some(of), (name.text(), name.start()), usage), name)).collect()
}

fn alias(w: &mut Walker, call: Node, module: ExprId, name: Node) {
    let path = match w.expr(module) {
        Expr::This(own) if let ("__MODULE__", ScopeKind::Type { name, .. }) = (name.text(), w.kind_of(own)) => {
            w.spelling(name)
        }
        _ => name.text(),
    };
    let last = path.rsplit('.').next().unwrap_or(path).trim().to_owned();
    w.bind_at(w.scope, (&last, call.end()), BindingKind::Alias, module, call.end());
}

fn import(w: &mut Walker, call: Node, module: ExprId) {
    let listed = |name| option(call, name)?.field("value").filter(|list| list.kind() == "list");
    let (kind, list) = listed("only").map_or((IMPORT_EXCEPT, listed("except")), |only| (IMPORT_ONLY, Some(only)));
    let mut functions = Vec::new();
    for pair in list.into_iter().flat_map(pairs) {
        if let (Some((name, at)), Some(Ok(arity))) = (key(pair), pair.field("value").map(|it| it.text().parse())) {
            let function = w.member_at(module, name, at, Usage::Import);
            functions.push(with_arity(w, function, arity));
        }
    }
    let arguments = w.list(&functions);
    let value = w.add(Expr::Call { callee: module, arguments });
    mark(w, w.scope, kind, call, value);
}

fn using(w: &mut Walker, call: Node, module: ExprId) {
    let choice = arguments(call).nth(1).and_then(atom).map_or("", |(name, _)| name);
    let label = w.labelled(UNKNOWN, choice, Passing::Plain);
    let arguments = w.list(&[label]);
    let value = w.add(Expr::Call { callee: module, arguments });
    mark(w, holder(w), USE, call, value);
    let callback = w.member_at(module, "__using__", call.start(), Usage::Unspelled);
    with_arity(w, callback, 1);
    // This makes it an import of the module's file too.
    w.glob(w.scope, module, call.start());
}
