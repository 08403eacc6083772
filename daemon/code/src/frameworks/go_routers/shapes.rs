//! The calls that register a route or make a group, whatever they are called on.

use super::graph::Referral;
use crate::frameworks::common::*;
use crate::model::Name;
use crate::model::uses::{BindingKind, UNKNOWN};
use crate::model::wiring::{Holder, Piece, Spelling};
use crate::syntax::lower::Node;

/// The methods by which gorilla/mux builds one route.
const MATCHERS: &[&str] =
    &["Path", "PathPrefix", "Methods", "Host", "Queries", "Headers", "Schemes", "Name", "NewRoute"];
/// The methods that give a part of the router that they are called on.
const GROUPS: &[&str] = &["Group", "Route", "With", "Use", "Subrouter", "StrictSlash"];

#[derive(Clone)]
pub struct Registration<'t> {
    pub call: CallSite<'t>,
    pub on: Node<'t>,
    pub path: Node<'t>,
    /// The method that the name of the call says. If it is empty, the path may say one, as in `GET /notes`.
    pub verb: Name,
    /// The arguments that give the methods instead.
    pub methods: Vec<Node<'t>>,
    pub runs: Vec<Node<'t>>,
    /// The row of a table that this is the registration of.
    pub row: Option<Node<'t>>,
    /// It takes all that lies below the path.
    pub is_prefix: bool,
}

impl<'t> Registration<'t> {
    pub fn of(code: Code<'t>, call: CallSite<'t>) -> Option<Registration<'t>> {
        let (mut on, name, arguments) = (call.receiver?, call.name.text(), Vec::from_iter(call.unlabelled()));
        let is_verb = METHODS.iter().chain(&["connect", "trace"]).any(|verb| verb.eq_ignore_ascii_case(name));
        let only = |method: &str| (Name::from(method.to_ascii_uppercase()), Vec::new());
        let mut is_prefix = matches!(name, "Mount" | "Static" | "StaticFS");
        let ((verb, methods), path, runs) = match (name, &arguments[..]) {
            ("Handle" | "HandleFunc", [_, _]) | ("Handler" | "HandlerFunc", [_]) => {
                let before = matchers_before(call);
                on = before.last().map_or(Some(on), |first| first.receiver)?;
                let written = before.iter().find(|it| it.name.text().starts_with("Path"));
                is_prefix = written.is_some_and(|it| it.is("PathPrefix"));
                let (run, own) = arguments.split_last()?;
                let path = own.first().copied().or_else(|| written?.argument(0))?;
                (
                    (Name::default(), matched_methods(code, call, on).unwrap_or_default()),
                    path,
                    std::slice::from_ref(run),
                )
            }
            (
                "Handle" | "Handler" | "HandlerFunc" | "Method" | "MethodFunc" | "Add" | "Match",
                [methods, path, runs @ ..],
            ) if !runs.is_empty() => ((Name::default(), vec![*methods]), *path, runs),
            ("Any" | "All" | "Mount", [path, runs @ ..]) if !runs.is_empty() => (only(ANY), *path, runs),
            ("Static" | "StaticFS" | "StaticFile" | "File", [path, _]) => (only("GET"), *path, &[][..]),
            (_, [path, runs @ ..]) if is_verb && (!runs.is_empty() || !name.contains(char::is_lowercase)) => {
                (only(name), *path, runs)
            }
            _ => return None,
        };
        // `http.Post` and its like are functions of a package.
        let is_package = code.binding(on).is_some_and(|it| it.kind == BindingKind::Alias);
        let may_be_path = is_string(path) || path_spelling(code, path) != Spelling::unknown() && path.text() != "ctx";
        let registration = Registration { call, on, path, verb, methods, runs: runs.to_vec(), row: None, is_prefix };
        (may_be_path && (!is_package || name.starts_with("Handle"))).then_some(registration)
    }

    pub fn all_methods(&self, code: Code<'t>) -> Vec<Name> {
        let written = self.methods.iter().flat_map(|&it| it.field("body").map_or_else(|| vec![it], one_or_many));
        written.map(|it| method(code, it)).chain(self.methods.is_empty().then(|| self.verb.clone())).collect()
    }

    pub fn spelling(&self, code: Code<'t>) -> Spelling {
        let mut path = Spelling::default();
        for piece in path_spelling(code, self.path).0 {
            let name = if let Piece::Value(expr) = piece { code.imported(expr) } else { None };
            match name.as_deref().and_then(|name| name.strip_prefix("net/http.Method")) {
                Some(method) => path.push(&method.to_ascii_uppercase()),
                None => path.append(&Spelling(vec![piece])),
            }
        }
        if self.is_prefix {
            path.push(if matches!(path.0.last(), Some(Piece::Text(last)) if last.ends_with('/')) { "*" } else { "/*" });
        }
        path
    }

    /// Whether what it runs is an `http.Handler`, and not a function.
    pub fn takes_object(&self) -> bool {
        matches!(self.call.name.text(), "Handle" | "Handler" | "Mount" | "Method")
    }
}

/// The router that a call gives a part of, and the prefix of that part.
pub fn group<'t>(code: Code<'t>, call: CallSite<'t>) -> Option<(Node<'t>, Spelling)> {
    let of = call.receiver.filter(|_| GROUPS.contains(&call.name.text()))?;
    let (of, prefix) = match call.name.text() {
        "Group" | "Route" => (of, call.argument(0).filter(|it| it.kind() != "func_literal")),
        "Subrouter" => {
            let before = matchers_before(call);
            let path = before.iter().find(|it| it.name.text().starts_with("Path"));
            (before.last()?.receiver?, path.and_then(|it| it.argument(0)))
        }
        _ => (of, None),
    };
    let spell = if call.is("Route") { prefix_spelling } else { path_spelling };
    Some((of, prefix.map(|it| spell(code, it)).unwrap_or_default()))
}

/// A string, or the parts of `path.Join`.
fn path_spelling<'t>(code: Code<'t>, node: Node<'t>) -> Spelling {
    let is_join = |call: &CallSite| code.imported(code.callee(*call)).as_deref() == Some("path.Join");
    let Some(join) = CallSite::of(code.assigned(node).unwrap_or(node)).filter(is_join) else {
        return code.spelling(node);
    };
    let mut whole = Spelling::default();
    for part in join.unlabelled() {
        let part = code.spelling(part);
        // What is computed is taken to begin with its own slash.
        whole.push(if matches!(part.0.first(), Some(Piece::Text(text)) if !text.starts_with('/')) { "/" } else { "" });
        whole.append(&without_last_slash(part));
    }
    whole
}

/// For chi and Fiber, whose prefixes mean the same with a slash at their end.
pub fn prefix_spelling<'t>(code: Code<'t>, node: Node<'t>) -> Spelling {
    without_last_slash(path_spelling(code, node))
}

fn without_last_slash(mut spelling: Spelling) -> Spelling {
    if let Some(Piece::Text(last)) = spelling.0.pop_if(|last| matches!(last, Piece::Text(_))) {
        spelling.push(last.trim_end_matches('/'));
    }
    spelling
}

/// What stands for the router that an expression gives.
pub fn source(code: Code, node: Node) -> Holder {
    let node = operand(node);
    if let Some(call) = CallSite::of(node) {
        return Holder::At(call.name.start());
    }
    let named = node.field("type").filter(|_| node.kind() == "composite_literal").unwrap_or(node);
    let (expr, local) = (code.expr(named), code.binding(named).filter(|it| it.kind == BindingKind::Variable));
    match code.imported(expr).as_deref() {
        Some("net/http" | "net/http.DefaultServeMux") => Holder::Top,
        Some(path) if super::libraries::is_router(path) => Holder::At(parts_of_name(named).1.start()),
        _ if expr == UNKNOWN => Holder::Expr(UNKNOWN),
        _ => Referral::Value { expr, local: local.map_or(0, |it| it.at) }.holder(),
    }
}

/// Without `&`, `*` and parentheses.
pub fn operand(node: Node) -> Node {
    let node = unwrapped(node);
    node.field("operand").filter(|_| node.kind() == "unary_expression").map_or(node, unwrapped)
}

/// Nearest first.
fn matchers_before(call: CallSite) -> Vec<CallSite> {
    std::iter::successors(call.before(), |it| it.before()).take_while(|it| MATCHERS.contains(&it.name.text())).collect()
}

/// What `Methods` says before or after a call, or of the subrouter that it is called on.
fn matched_methods<'t>(code: Code<'t>, call: CallSite<'t>, on: Node<'t>) -> Option<Vec<Node<'t>>> {
    let next = |inner: &CallSite<'t>| {
        CallSite::of(inner.node.ancestors().nth(1)?)
            .filter(|it| it.receiver.map(Node::index) == Some(inner.node.index()))
    };
    let subrouter = CallSite::of(code.assigned(on).unwrap_or(on)).filter(|it| it.is("Subrouter"));
    let before = [call].into_iter().chain(subrouter).flat_map(matchers_before);
    let mut all = std::iter::successors(next(&call), next).take(MATCHERS.len()).chain(before);
    Some(all.find(|it| it.is("Methods"))?.unlabelled().collect())
}

/// From `"GET"` or `http.MethodGet`. One that is computed may be any.
pub fn method<'t>(code: Code<'t>, node: Node<'t>) -> Name {
    let constant = || parts_of_name(node).1.text().strip_prefix("Method").filter(|it| !it.is_empty()).map(Name::from);
    code.string(node).or_else(constant).map_or(ANY.into(), |it| it.to_ascii_uppercase())
}
