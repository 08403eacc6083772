//! The addresses that an HCL file uses, and the inputs that it gives to modules.

use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// What Terraform itself provides.
const BUILT_IN: [&str; 5] = ["count", "each", "path", "self", "terraform"];
/// The arguments of a `module` block that are no inputs of the module.
const META_ARGUMENTS: [&str; 6] = ["count", "depends_on", "for_each", "providers", "source", "version"];

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "block" => block(w, node),
        "attribute" => {
            let name = node.first().filter(|&name| w.symbol_named_by(name).is_some());
            // Outside any block, as in a `.tfvars` file, it sets a variable.
            name.filter(|&name| w.symbol_named_by(name).is_some_and(|it| it.parent.is_none()))
                .map(|name| address(w, "var", None, name));
            name.into_iter().for_each(|name| define(w, name, UNKNOWN));
            w.descend(node)
        }
        "for_tuple_expr" | "for_object_expr" | "template_for" => {
            let head = node.child("for_intro").or(node.child("template_for_start"));
            w.descend(head);
            w.within(ScopeKind::Block, |w| {
                let names = head.into_iter().flat_map(Node::children).filter(|it| it.kind() == "identifier");
                names.for_each(|name| w.declare(name, UNKNOWN, 0));
                w.visit_all(node.children().filter(|part| Some(part.index()) != head.map(Node::index)));
            });
            UNKNOWN
        }
        _ => {
            // The grammar puts the steps of `a.b[0].c` side by side, and not inside each other.
            let parts = operands(node);
            for (at, &part) in parts.iter().enumerate() {
                match part.kind() {
                    "variable_expr" => traversal(w, part.text(), &parts[at + 1..]),
                    _ => _ = w.visit(part),
                }
            }
            UNKNOWN
        }
    }
}

/// The children of a node, with each operation replaced by its own. The `.c` of `a + b.c` may stand outside the sum.
fn operands(node: Node<'_>) -> Vec<Node<'_>> {
    let (mut parts, mut pending) = (Vec::new(), vec![node]);
    while let Some(part) = pending.pop() {
        match part.index() == node.index() || part.kind().ends_with("operation") {
            true => pending.extend(Vec::from_iter(part.children()).into_iter().rev()),
            false => parts.push(part),
        }
    }
    parts
}

/// Binds a symbol where no name is looked up, as only addresses lead to it.
fn define(w: &mut Walker, name: Node, value: ExprId) {
    w.bind_at(FILE_SCOPE, (name.text(), name.start()), BindingKind::Variable, value, MEMBER_ONLY);
}

fn block(w: &mut Walker, node: Node) -> ExprId {
    let (kind, body) = (node.first().map_or("", Node::text), node.child("body"));
    let label = node.children().take_while(|part| part.kind() != "block_start").last();
    let label = label.map(|label| label.child("template_literal").unwrap_or(label));
    let attributes = || body.into_iter().flat_map(Node::children).filter(|part| part.kind() == "attribute");
    let argument = |name: &str| attributes().find(|it| it.first().is_some_and(|key| key.text() == name))?.last();
    let mut module = UNKNOWN;
    if kind == "module" {
        module = argument("source").filter(|it| it.text().starts_with('"')).map_or(NOTHING, |it| w.quoted_module(it));
        for input in attributes().filter_map(Node::first).filter(|name| !META_ARGUMENTS.contains(&name.text())) {
            address(w, "var", Some(module), input);
        }
    }
    if let Some(label) = label.filter(|&label| w.symbol_named_by(label).is_some()) {
        define(w, label, module);
    }
    w.within(ScopeKind::Block, |w| {
        w.declare(argument("iterator").or(label).filter(|_| kind == "dynamic"), UNKNOWN, 0);
        w.visit(body)
    })
}

fn traversal(w: &mut Walker, root: &str, rest: &[Node]) {
    if BUILT_IN.contains(&root) || w.scope_binding(root).is_some_and(|scope| scope != FILE_SCOPE) {
        return;
    }
    let steps = rest.iter().copied().take_while(|step| matches!(step.kind(), "get_attr" | "index" | "splat"));
    let attribute = |step: Node<'_>| step.kind() == "get_attr";
    let steps = steps.filter_map(|step| if step.kind() == "splat" { step.first()?.first() } else { Some(step) });
    let mut names = steps.filter(|&step| attribute(step)).filter_map(Node::first);
    match (root, names.next(), names.next()) {
        ("data" | "ephemeral", Some(kind), Some(name)) => {
            address(w, &format!("{root}.{}", kind.text()), None, name);
        }
        ("module", Some(name), Some(output)) => {
            let module = address(w, root, None, name);
            address(w, "output", Some(module), output);
        }
        (_, Some(name), _) => _ = address(w, root, None, name),
        _ => {}
    }
}

fn address(w: &mut Walker, start: &str, module: Option<ExprId>, name: Node) -> ExprId {
    let start = w.builtin(start, module.as_slice());
    w.member(start, name)
}
