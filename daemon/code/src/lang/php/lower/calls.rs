//! Calls, and the strings that name something to call.

use super::classes;
use super::names::{self, Piece, is_name};
use crate::model::Words;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker, narrowing};

/// A longer string is prose or data.
const MAX_NAMING_STRING_BYTES: usize = 200;

/// The method that a call of an object runs.
const INVOKE: &str = "__invoke";

/// Functions of PHP that take a callback.
struct Caller {
    names: Words,
    callback: usize,
    /// The argument whose elements the callback gets, and the parameters in which it gets them.
    elements: Option<(usize, &'static [usize])>,
}

#[rustfmt::skip]
const CALLERS: &[Caller] = &[
    Caller { names: &["array_map"], callback: 0, elements: Some((1, &[0])) },
    Caller { names: &["array_filter", "array_walk", "array_find", "array_any", "array_all"], callback: 1,
        elements: Some((0, &[0])) },
    Caller { names: &["usort", "uasort"], callback: 1, elements: Some((0, &[0, 1])) },
    Caller { names: &["array_reduce"], callback: 1, elements: Some((0, &[1])) },
    Caller { names: &["uksort", "array_walk_recursive", "preg_replace_callback"], callback: 1, elements: None },
    Caller { names: &["call_user_func", "call_user_func_array", "spl_autoload_register", "register_shutdown_function",
        "set_error_handler", "set_exception_handler", "ob_start"], callback: 0, elements: None },
];

/// The expressions that a call is given.
fn arguments(call: Node) -> Vec<Node> {
    call.child("arguments").into_iter().flat_map(Node::children).map(|it| it.last().unwrap_or(it)).collect()
}

/// `total(...)` makes a closure, and calls nothing.
fn is_first_class(call: Node) -> bool {
    call.child("arguments").is_some_and(|list| list.has("variadic_placeholder"))
}

fn call(w: &mut Walker, callee: ExprId, node: Node) -> ExprId {
    if is_first_class(node) {
        return w.mark(callee, Usage::Callable);
    }
    for label in node.child("arguments").into_iter().flat_map(Node::children).filter_map(|it| it.field("name")) {
        w.member_at(callee, label.text(), label.start(), Usage::Keyword);
    }
    w.call(callee, arguments(node))
}

/// What follows `->` or `::`. A name that is computed gives nothing.
pub(super) fn member(w: &mut Walker, node: Node) -> ExprId {
    let of = match node.field("scope") {
        None => w.visit(node.field("object")),
        class => names::class_before_colons(w, class),
    };
    match node.field("name") {
        Some(name) if name.kind() == "name" => w.member(of, name),
        computed => {
            w.visit(computed);
            UNKNOWN
        }
    }
}

pub(super) fn method(w: &mut Walker, node: Node) -> ExprId {
    let callee = member(w, node);
    let result = call(w, callee, node);
    if node.field("name").is_some_and(|name| name.text() == "assertInstanceOf")
        && let (Expr::Call { arguments: values, .. }, [_, subject, ..]) = (w.expr(result), &arguments(node)[..])
    {
        let object = w.wrap(Expr::Instance, w.items(values)[0]);
        narrowing::record(w, node, Some(*subject), object);
        narrowing::assume(w, Some(node), true, node.end()..w.block_end);
    }
    result
}

pub(super) fn function(w: &mut Walker, node: Node) -> ExprId {
    let Some(name) = node.field("function").filter(|&name| names::is_class_name(name)) else {
        // A variable or a property that is called stays a value.
        let value = w.visit(node.field("function"));
        if let Some(list) = node.child("arguments") {
            w.member_at(value, INVOKE, list.start(), Usage::Unspelled);
        }
        let alone = w.list(&[value]);
        let callee = w.add(Expr::Union(alone));
        return call(w, callee, node);
    };
    let callee = names::path(w, Piece::of(name), Usage::Call);
    let (name, given) = (name.text().trim_start_matches('\\'), arguments(node));
    if let Some(caller) = CALLERS.iter().find(|caller| caller.names.contains(&name) && !is_first_class(node)) {
        return with_callback(w, callee, name, caller, &given);
    }
    if let ("define", [constant, value, ..]) = (name, &given[..])
        && let Some(constant) = plain_string(*constant).filter(|it| is_name(it.text))
    {
        let value = w.visit(*value);
        w.bind_at(FILE_SCOPE, (constant.text, constant.at), BindingKind::Variable, value, 0);
        return NOTHING;
    }
    let result = call(w, callee, node);
    match (name, w.expr(result)) {
        ("assert", _) => narrowing::assume(w, given.first().copied(), true, node.end()..w.block_end),
        ("array_merge", Expr::Call { arguments, .. }) => return w.add(Expr::Union(arguments)),
        ("get_class", Expr::Call { arguments, .. }) if arguments.len == 1 => {
            return w.wrap(Expr::TypeOf, w.items(arguments)[0]);
        }
        _ => {}
    }
    result
}

/// The callback is visited last, once it is known what it gets.
fn with_callback(w: &mut Walker, callee: ExprId, name: &str, caller: &Caller, given: &[Node]) -> ExprId {
    let visit = |(position, node): (usize, &Node)| if position == caller.callback { UNKNOWN } else { w.visit(*node) };
    let mut values = Vec::from_iter(given.iter().enumerate().map(visit));
    let Some(&node) = given.get(caller.callback) else { return UNKNOWN };
    if let Some((&array, parameters)) = caller.elements.and_then(|(array, into)| Some((values.get(array)?, into))) {
        let element = w.wrap(Expr::Element, array);
        let expected = w.builtin("Closure", &[0, 1].map(|it| if parameters.contains(&it) { element } else { UNKNOWN }));
        w.expect(node, expected);
    }
    let callback = match plain_string(node).filter(|it| is_path(it.text)) {
        Some(function) => names::absolute_path(w, function, Usage::Callable),
        None => w.visit(node),
    };
    values[caller.callback] = callback;
    if name == "array_map" {
        let item = w.call_with(callback, &[]);
        return w.builtin("list", &[item]);
    }
    w.call_with(callee, &values)
}

/// A `new` or an attribute. The name of a class is called, and its [`Expr::Instance`] tells it from a function.
pub(super) fn creation(w: &mut Walker, node: Node) -> ExprId {
    let anonymous = node.child("anonymous_class");
    let class = match anonymous {
        Some(anonymous) => w.enter(names::outside_functions(w), |w| classes::class(w, anonymous)),
        None => names::class(w, node.first(), Usage::Call),
    };
    let object = w.wrap(Expr::Instance, class);
    let is_named =
        matches!(w.expr(class), Expr::Name { usage: Usage::Call, .. } | Expr::Member { usage: Usage::Call, .. });
    let word = node.first().filter(|&word| names::is_class_name(word)).or(node.child("new"));
    let callee = if is_named { class } else { w.constructor(class, word) };
    call(w, callee, anonymous.unwrap_or(node));
    object
}

/// What stands between the quotes of a string without variables.
pub(super) fn plain_string(node: Node) -> Option<Piece> {
    let is_literal = |part: Node| matches!(part.kind(), "string_content" | "escape_sequence");
    let is_plain = matches!(node.kind(), "string" | "encapsed_string") && node.children().all(is_literal);
    let content = node.text().strip_prefix(['\'', '"'])?.strip_suffix(['\'', '"'])?;
    (is_plain && content.len() <= MAX_NAMING_STRING_BYTES).then(|| Piece::of(node).part(content))
}

fn is_path(text: &str) -> bool {
    !text.is_empty() && !text.ends_with('\\') && text.split('\\').all(|part| part.is_empty() || is_name(part))
}

pub(super) fn is_class_in_string(text: &str) -> bool {
    is_path(text) && text.rsplit('\\').next().is_some_and(|last| last.starts_with(char::is_uppercase))
}

/// `'Shop\Cart::total'` is a use. The names in `'Shop\Cart'` and `'Cart@total'` are leads, as any other name is.
/// What has a dot names a view, a route or a setting.
pub(super) fn string(w: &mut Walker, node: Node) -> ExprId {
    let content = plain_string(node).unwrap_or(Piece { text: "", at: 0 });
    let split = |mark| content.text.split_once(mark).filter(|(class, name)| is_class_in_string(class) && is_name(name));
    if let Some((class, name)) = split("::") {
        let class = names::absolute_path(w, content.part(class), Usage::Type);
        let usage = if name.contains(char::is_lowercase) { Usage::Callable } else { Usage::Value };
        w.member_at(class, name, content.part(name).at, usage);
    } else if split("@").is_some() || is_class_in_string(content.text) {
        let last = content.text.rsplit('\\').next().unwrap_or(content.text);
        last.split('@').for_each(|name| w.text_at(name, content.part(name).at));
    } else if !content.text.contains('.') {
        for part in node.children() {
            _ = if part.kind() == "string_content" { w.string(Some(part)) } else { w.visit(part) };
        }
    }
    NOTHING
}
