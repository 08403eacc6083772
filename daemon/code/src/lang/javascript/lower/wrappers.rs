//! Sees through the calls that stand for what they are given: `memo(Meter)`, `lazy(() => import("./Meter"))`.
//!
//! Such a call has the value of the name that it wraps, so the variable that holds it is another name for that.

use super::imports::{default_of, is_import, source_of};
use crate::lang::javascript::modules::COMPONENT_EXTENSIONS;
use crate::model::Words;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// A longer callee is a chain of calls, and not the path of an import.
const MAX_PATH_BYTES: usize = 48;
const REACT: Words = &["react", "React", "preact/compat"];
/// By their packages, the functions whose result runs their first argument.
const WRAPPERS: &[(Words, Words)] = &[
    (REACT, &["memo", "forwardRef", "useCallback", "cache"]),
    (&["mobx-react", "mobx-react-lite"], &["observer"]),
    (&["react-router", "react-router-dom", "next/router"], &["withRouter"]),
    (&["react-intl"], &["injectIntl"]),
    (&["lodash", "lodash-es", "underscore"], &["debounce", "throttle", "memoize", "once"]),
];
/// Those that make such a function, as in `connect(mapState)(Meter)`.
const WRAPPER_MAKERS: &[(Words, Words)] = &[
    (&["react-redux"], &["connect"]),
    (&["react-i18next"], &["withTranslation"]),
    (&["@material-ui/core", "@material-ui/core/styles", "@mui/styles"], &["withStyles"]),
];
/// Those that load a component when it is first shown. Nuxt supplies Vue's without an import.
const LOADERS: &[(Words, Words)] = &[
    (REACT, &["lazy"]),
    (&["solid-js", "preact-iso", "@loadable/component"], &["lazy"]),
    (&["next"], &["dynamic"]),
    (&["@loadable"], &["component"]),
    (&["vue", ""], &["defineAsyncComponent"]),
];
/// Where routers take a function that loads a component.
const LOADER_KEYS: Words = &["component", "loadComponent", "loadChildren"];

/// Whether a callee is one of the functions of a table, under whatever name the file imports it.
fn is_among(w: &Walker, callee: Node, table: &[(Words, Words)]) -> bool {
    let is_path = matches!(callee.kind(), "identifier" | "member_expression") && callee.text().len() <= MAX_PATH_BYTES;
    let Some(path) = is_path.then(|| w.import_path_of(callee.text())).flatten() else { return false };
    // A function may also be the default export of a module of its name, as `lodash/debounce` is.
    let path = path.replace(".default", "");
    let (package, name) = path.rsplit_once(['.', '/']).unwrap_or(("", &path));
    table.iter().any(|(packages, names)| packages.contains(&package) && names.contains(&name))
}

/// What a call stands for, if it only wraps that. `call` is its value.
pub fn wrapped_by(w: &mut Walker, node: Node, call: ExprId) -> Option<ExprId> {
    let (Expr::Call { callee: function, arguments }, callee) = (w.expr(call), node.field("function")?) else {
        return None;
    };
    let (inner, value) = (node.inside("arguments").next()?, *w.items(arguments).first()?);
    if let Some(export) = loaded_export(w, inner, value) {
        if is_among(w, callee, LOADERS) {
            return Some(w.mark(export, Usage::Value));
        }
        if !is_among(w, callee, WRAPPERS) {
            // Any other function is as good as given the export, whose uses its result may have.
            let arguments = [w.items(arguments), &[export]].concat();
            return Some(w.call_with(function, &arguments));
        }
    }
    let is_made = callee.field("function").is_some_and(|maker| is_among(w, maker, WRAPPER_MAKERS));
    if !is_made && !is_among(w, callee, WRAPPERS) {
        return None;
    }
    Some(under_own_name(w, inner, value).unwrap_or(value))
}

/// Whether a node is a call that wraps a name, which is its `value`. No type that it is given changes what it runs.
pub fn wraps_name(w: &Walker, node: Option<Node>, value: ExprId) -> bool {
    let inside = std::iter::successors(node, |outer| {
        outer.first().filter(|_| matches!(outer.kind(), "as_expression" | "satisfies_expression"))
    });
    matches!(w.expr(value), Expr::Name { .. } | Expr::Member { .. })
        && inside.last().is_some_and(|inner| inner.kind() == "call_expression")
        && !is_import(w, value)
}

/// A name for a function or a class that is written as a value and is a symbol, as in `memo(function Meter() {})`.
pub fn under_own_name(w: &mut Walker, node: Node, value: ExprId) -> Option<ExprId> {
    let own = node.field("name").filter(|&own| w.symbol_named_by(own).is_some())?;
    w.within(ScopeKind::Block, |w| {
        w.define(own, BindingKind::Class, value);
        Some(w.name_at(own.text(), own.start(), Usage::Import))
    })
}

/// The expression that a function consists of.
fn result_of(function: Node) -> Option<Node> {
    let unwrapped = std::iter::successors(function.field("body"), |outer| match outer.kind() {
        "parenthesized_expression" | "await_expression" | "return_statement" => outer.first(),
        "statement_block" if outer.children().nth(1).is_none() => outer.first(),
        _ => None,
    });
    unwrapped.last()
}

/// Records that `() => import("./Meter")` imports the default export, which is what takers of such a function want.
pub fn note_loader(w: &mut Walker, function: Node) {
    let Some((import, source)) = result_of(function).and_then(|it| Some((it, source_of(it, "import")?))) else {
        return;
    };
    let specifier = source.text().trim_matches(['"', '\'', '`']);
    let module = w.module(specifier, source.start() + 1, Usage::Implied);
    let export = default_of(w, module, import.start());
    if specifier.rsplit_once('.').is_some_and(|(_, extension)| COMPONENT_EXTENSIONS.contains(&extension)) {
        w.mark(export, Usage::Value);
    }
}

/// Makes that a use, if the function is the `component` of a route. `value` is that of the function.
pub fn note_route(w: &mut Walker, key: Node, function: Node, value: ExprId) {
    if LOADER_KEYS.contains(&key.text()) {
        loaded_export(w, function, value).inspect(|&export| _ = w.mark(export, Usage::Value));
    }
}

/// The export that a loader gives. `value` is that of the loader, which has been visited.
fn loaded_export(w: &mut Walker, loader: Node, value: ExprId) -> Option<ExprId> {
    let result = result_of(loader).filter(|_| loader.has("formal_parameters"))?;
    let at = match result.field("function").filter(|then| then.field("property").is_some_and(|it| it.text() == "then"))
    {
        // `import("./a").then((a) => ({ default: a.Meter }))`
        Some(then) => {
            source_of(then.field("object")?, "import")?;
            let picked = result_of(result.inside("arguments").next()?)?;
            let is_default = |pair: &Node| pair.field("key").is_some_and(|key| key.text() == DEFAULT_EXPORT);
            picked.children().find(is_default).and_then(Node::last).unwrap_or(picked).field("property")?.start()
        }
        None => source_of(result, "import").map(|_| result.start())?,
    };
    let mut inside = (0..value).rev().take((loader.end() - loader.start()) as usize);
    inside.find(|&expr| matches!(w.expr(expr), Expr::Member { at: own, .. } if own == at))
}
