//! Lowers the imports and exports of ECMAScript and CommonJS modules.
//!
//! An export is a binding of the file's scope. `module.exports` is treated as the default export, and `require` as a
//! default import, which gives the module itself if it has no such export.

use super::wrappers::under_own_name;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

pub fn default_of(w: &mut Walker, module: ExprId, at: u32) -> ExprId {
    w.member_at(module, DEFAULT_EXPORT, at, Usage::Import)
}

/// The string in a call such as `import("a")`, if its function is `loader`.
pub fn source_of<'t>(call: Node<'t>, loader: &str) -> Option<Node<'t>> {
    call.field("function").filter(|function| function.text() == loader)?;
    let is_literal = |it: &Node| matches!(it.kind(), "string" | "template_string") && !it.has("template_substitution");
    call.inside("arguments").next().filter(is_literal)
}

/// The value of `require("a")` or `import("a")`, if `call` is one of them.
pub fn loaded_by(w: &mut Walker, call: Node) -> Option<ExprId> {
    if let Some(source) = source_of(call, "require") {
        let module = w.quoted_module(source);
        return Some(default_of(w, module, call.start()));
    }
    let module = w.quoted_module(source_of(call, "import")?);
    Some(if w.usage == Usage::Type { module } else { w.builtin("Promise", &[module]) })
}

/// The module of an `import("a")` in a type, which the grammar was shown as a name.
pub fn hidden_import(w: &mut Walker, node: Node) -> ExprId {
    let Some((before, rest)) = node.text().split_once(['"', '\'']) else { return UNKNOWN };
    w.module(rest.trim_end_matches([')', '"', '\'']), node.start() + before.len() as u32 + 1, Usage::Import)
}

/// Whether a value is `require("a")` or a member of it.
pub fn is_import(w: &Walker, value: ExprId) -> bool {
    let mut expr = w.expr(value);
    while let Expr::Member { of, usage, .. } = expr {
        expr = w.expr(of);
        if let Expr::Module { .. } = expr {
            return usage == Usage::Import;
        }
    }
    false
}

pub fn import(w: &mut Walker, node: Node) -> ExprId {
    let clause = node.first().filter(|clause| clause.role() != "source");
    let Some(source) = node.field("source").or(clause.and_then(Node::last)) else { return UNKNOWN };
    let module = w.quoted_module(source);
    for part in clause.into_iter().flat_map(Node::children) {
        match part.kind() {
            "identifier" => {
                let value = default_of(w, module, part.start());
                w.define(part, BindingKind::Alias, value);
            }
            "namespace_import" => _ = w.define(part.first(), BindingKind::Alias, module),
            "named_imports" => part.children().for_each(|specifier| renamed(w, w.scope, specifier, Some(module))),
            _ => {}
        }
    }
    UNKNOWN
}

/// Binds `a as b` in `scope`, where `a` is a member of `module` or else a name of this file.
fn renamed(w: &mut Walker, scope: ScopeId, specifier: Node, module: Option<ExprId>) {
    let Some(name) = specifier.field("name") else { return };
    let value = match module {
        Some(module) => w.member_at(module, name.text(), name.start(), Usage::Import),
        None => w.name_at(name.text(), name.start(), Usage::Import),
    };
    let alias = specifier.field("alias").unwrap_or(name);
    w.bind_at(scope, (alias.text(), alias.start()), BindingKind::Alias, value, 0);
}

pub fn export(w: &mut Walker, node: Node) -> ExprId {
    // All members of a TypeScript namespace are taken to be exported.
    if w.kind_of(w.scope) == ScopeKind::Module {
        return w.descend(node);
    }
    let module = node.field("source").map(|source| w.quoted_module(source));
    if let Some(module) = module.filter(|_| node.has("*")) {
        w.glob(FILE_SCOPE, module, node.start());
    }
    for child in node.children() {
        match (child.role(), child.kind()) {
            ("source", _) => {}
            ("decorator", _) => _ = w.visit(child),
            ("declaration", _) => declaration(w, child, node.has("default")),
            (_, "export_clause") => child.children().for_each(|specifier| renamed(w, FILE_SCOPE, specifier, module)),
            (_, "namespace_export") => {
                w.enter(FILE_SCOPE, |w| w.define(child.first(), BindingKind::Alias, module.unwrap_or(UNKNOWN)));
            }
            _ => _ = exported_value(w, (DEFAULT_EXPORT, node.child("default").unwrap_or(node).start()), Some(child)),
        }
    }
    UNKNOWN
}

fn declaration(w: &mut Walker, node: Node, is_default: bool) {
    w.visit(node);
    let node = if node.kind() == "ambient_declaration" { node.first().unwrap_or(node) } else { node };
    let declarators = node.children().filter(|child| child.kind() == "variable_declarator");
    let mut names: Vec<Node> = declarators.chain([node]).filter_map(|declarator| declarator.field("name")).collect();
    while let Some(name) = names.pop() {
        if name.first().is_some() {
            names.extend(name.children().filter(|part| !matches!(part.role(), "key" | "right")));
            continue;
        }
        let (exported, usage) =
            if is_default { (DEFAULT_EXPORT, Usage::Import) } else { (name.text(), Usage::Implied) };
        let value = w.name_at(name.text(), name.start(), usage);
        w.bind_at(FILE_SCOPE, (exported, name.start()), BindingKind::Alias, value, 0);
    }
}

fn exported_value(w: &mut Walker, name: (&str, u32), node: Option<Node>) -> ExprId {
    let mut value = w.visit(node);
    let mut kind = BindingKind::Variable;
    if node.is_some_and(|node| node.kind() == "identifier") || is_import(w, value) {
        (kind, value) = (BindingKind::Alias, w.mark(value, Usage::Import));
    } else if let Some(own) = node.and_then(|node| under_own_name(w, node, value)) {
        // `module.exports = function total() {}`: the symbol is the function, under its own name.
        (kind, value) = (BindingKind::Alias, own);
    }
    w.bind_at(FILE_SCOPE, name, kind, value, 0);
    value
}

/// Reads an assignment if it is to `module.exports` or one of its properties.
pub fn assigned_export(w: &mut Walker, left: Node, right: Option<Node>) -> Option<ExprId> {
    let is_exports = |node: Node| matches!(node.text(), "exports" | "module.exports");
    if left.text() == "module.exports" {
        let at = left.last().unwrap_or(left).start();
        return Some(exported_value(w, (DEFAULT_EXPORT, at), right));
    }
    let property = left.field("property").filter(|_| left.field("object").is_some_and(is_exports))?;
    if w.scope_binding("exports").is_none() {
        let exports = w.add(Expr::Scope(FILE_SCOPE));
        w.bind_at(w.scope, ("exports", left.start()), BindingKind::Alias, exports, 0);
    }
    Some(exported_value(w, (property.text(), property.start()), right))
}
