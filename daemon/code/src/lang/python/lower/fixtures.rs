//! Records which fixtures of pytest a file offers and asks for, under names that begin with [`FIXTURE`].

use super::{home, last_name};
use crate::lang::python::fixtures::PLUGINS;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// How many decorators of a function or a class are read.
const MAX_DECORATORS: usize = 32;

/// A decorator, with or without a call.
#[derive(Clone, Copy)]
struct Decorator<'t> {
    callee: Node<'t>,
    whole: Node<'t>,
}

impl<'t> Decorator<'t> {
    fn all_on(definition: Node<'t>) -> impl Iterator<Item = Decorator<'t>> {
        let around = definition.ancestors().next().filter(|it| it.kind() == "decorated_definition");
        let all = around.into_iter().flat_map(Node::children).take(MAX_DECORATORS);
        let all = all.filter(|it| it.kind() == "decorator").filter_map(Node::first);
        all.map(|whole| Decorator { callee: whole.field("function").unwrap_or(whole), whole })
    }

    fn positional(self) -> impl Iterator<Item = Node<'t>> {
        self.whole.inside("arguments").filter(|it| it.kind() != "keyword_argument")
    }

    fn keyword(self, name: &str) -> Option<Node<'t>> {
        let is_named = |it: &Node| it.kind() == "keyword_argument" && it.first().is_some_and(|key| key.text() == name);
        self.whole.inside("arguments").find(is_named)?.field("value")
    }

    /// The parameters that `parametrize` fills itself.
    fn parametrized(self) -> Vec<&'t str> {
        let names = self.positional().next().or_else(|| self.keyword("argnames"));
        let indirect = self.keyword("indirect");
        if last_name(self.callee) != "parametrize" || indirect.is_some_and(|it| it.kind() == "true") {
            return Vec::new();
        }
        let words = |node: Option<Node<'t>>| {
            Vec::from_iter(node.into_iter().flat_map(strings).flat_map(|it| it.text().split(',')).map(str::trim))
        };
        let (mut names, indirect) = (words(names), words(indirect));
        names.retain(|name| !indirect.contains(name));
        names
    }

    /// Whether `mock.patch` passes a mock as an argument, which it does unless it is given the replacement.
    fn passes_mock(self) -> bool {
        let replacement = match self.callee.text() {
            name if name.ends_with("patch.object") => 2,
            name if name.ends_with("patch") => 1,
            _ => return false,
        };
        self.positional().nth(replacement).is_none() && self.keyword("new").is_none()
    }
}

/// The contents of a string, or of the strings in a list.
fn strings(node: Node) -> impl Iterator<Item = Node> {
    let plain = std::iter::once(node).chain(node.children()).filter(|it| !it.has("interpolation"));
    plain.filter_map(|string| string.child("string_content"))
}

fn fixture_decorator<'t>(w: &Walker, function: Node<'t>) -> Option<Decorator<'t>> {
    let is_pytests = |path: String| path.starts_with("pytest") || path.starts_with("_pytest");
    Decorator::all_on(function).find(|it| {
        matches!(last_name(it.callee), "fixture" | "yield_fixture")
            && w.import_path_of(it.callee.text()).is_some_and(is_pytests)
    })
}

/// The names of the parameters that pytest would fill with fixtures, in order. A test also asks for the unasked ones.
pub fn requested<'t>(w: &mut Walker, function: Node<'t>) -> Vec<Node<'t>> {
    let Some(name) = function.field("name") else { return Vec::new() };
    let is_fixture = fixture_decorator(w, function).is_some();
    let is_test = name.text().starts_with("test") && !matches!(w.kind_of(home(w)), ScopeKind::Function(_));
    if !is_fixture && !is_test {
        return Vec::new();
    }
    if !is_fixture {
        w.member_at(UNKNOWN, FIXTURE, name.start(), Usage::Implied);
    }
    let classes = function.ancestors().filter(|it| it.kind() == "class_definition");
    let decorators = Vec::from_iter(std::iter::once(function).chain(classes).flat_map(Decorator::all_on));
    let filled = Vec::from_iter(decorators.iter().flat_map(|it| it.parametrized()));
    let plain =
        function.inside("parameters").map(|it| if it.kind() == "typed_parameter" { it.first() } else { Some(it) });
    let names = plain.flatten().filter(|it| it.kind() == "identifier" && !matches!(it.text(), "self" | "cls"));
    let mocks = decorators.iter().filter(|it| it.passes_mock()).count();
    names.skip(mocks).filter(|it| !filled.contains(&it.text())).collect()
}

/// Asks for the fixture that a parameter or a string names. `function` is the one whose callers may pass it instead.
pub fn request(w: &mut Walker, function: ExprId, name: Node) -> ExprId {
    w.member_at(function, &format!("{FIXTURE}{}", name.text()), name.start(), Usage::Implied)
}

/// For the arguments of `usefixtures` and `getfixturevalue`.
pub fn requested_by_name(w: &mut Walker, arguments: Node) -> ExprId {
    strings(arguments).fold(UNKNOWN, |_, name| request(w, UNKNOWN, name))
}

/// Offers a function as a fixture of a scope, if it is one.
pub fn bind(w: &mut Walker, definition: Node, scope: ScopeId, function: ExprId) {
    let Some((decorator, own)) = fixture_decorator(w, definition).zip(definition.field("name")) else { return };
    let name = decorator.keyword("name").and_then(|it| strings(it).next()).unwrap_or(own);
    let declared = definition.field("return_type").and_then(|it| it.text().split('[').next()).unwrap_or_default();
    let mut given = w.call_with(function, &[]);
    if ["Generator", "Iterator", "Iterable"].iter().any(|it| declared.ends_with(it)) {
        given = w.wrap(Expr::Element, given);
    }
    w.bind_at(scope, (&format!("{FIXTURE}{}", name.text()), own.start()), BindingKind::Function, given, 0);
    if decorator.keyword("autouse").is_some_and(|it| it.kind() == "true") {
        w.bind_at(scope, (FIXTURE, own.start()), BindingKind::Function, UNKNOWN, 0);
    }
}

/// What a fixture yields is its value.
pub fn yielded(w: &mut Walker, node: Node) -> ExprId {
    let value = w.last_value(node);
    let function = node.ancestors().find(|it| it.kind() == "function_definition");
    if function.is_some_and(|function| fixture_decorator(w, function).is_some()) {
        w.returned(if node.has("from") { UNKNOWN } else { value });
    }
    UNKNOWN
}

/// Binds the modules that an assignment to `pytest_plugins` names.
pub fn bind_plugins(w: &mut Walker, assignment: Node) {
    let is_list = assignment.field("left").is_some_and(|it| it.text() == "pytest_plugins");
    for name in assignment.field("right").filter(|_| is_list).into_iter().flat_map(strings) {
        let module = w.module(name.text(), name.start(), Usage::Implied);
        w.bind_at(FILE_SCOPE, (PLUGINS, name.start()), BindingKind::Function, module, 0);
    }
}
