//! Lowers what Objective-C adds to C: messages, blocks, literals and types. Pointers are taken for what they point to.

mod classes;

use super::setter_of;
use crate::lang::c::lower as c;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};
use crate::syntax::signature::is_word;

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "class_interface" | "class_implementation" | "protocol_declaration" => classes::part(w, node),
        "class_declaration" | "protocol_forward_declaration" => {
            node.children().for_each(|name| _ = w.visit_as(name, Usage::Import));
            UNKNOWN
        }
        "module_import" | "available_expression" => UNKNOWN,
        "identifier" => word(w, node),
        "message_expression" => message(w, node),
        "selector_expression" => selector(w, node, UNKNOWN),
        "assignment_expression" => assignment(w, node),
        "block_literal" => {
            let header = node.child("type_name").and_then(|class| class.child("abstract_function_declarator"));
            w.visit(node.child("type_name").and_then(Node::first));
            w.function(|w, _| {
                w.descend(header.unwrap_or(node).child("parameter_list"));
                w.visit(node.child("compound_statement"));
            })
        }
        "for_statement" if node.has("in") => w.within(ScopeKind::Block, |w| enumeration(w, node)),
        "string_literal" if node.has("@") => {
            let content = node.first().filter(|it| it.text().chars().all(|letter| is_word(letter) || letter == ':'));
            match content.filter(|it| it.text().ends_with(':') && it.text().starts_with(char::is_alphabetic)) {
                Some(selector) => w.text_at(selector.text(), selector.start()),
                None => _ = w.string(node.first()),
            }
            w.builtin("NSString", &[])
        }
        "array_literal" | "dictionary_literal" => {
            w.descend(node);
            w.builtin(if node.kind() == "array_literal" { "NSArray" } else { "NSDictionary" }, &[])
        }
        "at_expression" => match node.first() {
            Some(call) if call.field("function").is_some_and(|it| it.text() == "protocol") => {
                call.inside("arguments").for_each(|name| _ = w.visit_type(name));
                UNKNOWN
            }
            _ => w.descend(node),
        },
        // In `a ?: b`, the condition is a value too.
        "conditional_expression" => {
            let values = w.visit_all(node.children());
            w.union(&values[values.len().saturating_sub(2)..])
        }
        "type_identifier" if node.text() == "instancetype" => w.this(),
        "type_identifier" if node.text() == "IBAction" => UNKNOWN,
        "method_type" => w.last_value(node),
        "type_name" => type_name(w, node),
        "generic_specifier" | "typedefed_specifier" => qualified_type(w, node),
        // The grammar may take the variable of `typeof(cart)` for a type.
        "typeof_specifier" => {
            let outer = std::mem::replace(&mut w.usage, Usage::Value);
            let value = match node.last() {
                Some(name) if name.text().chars().all(is_word) => word(w, name),
                other => w.visit(other),
            };
            w.usage = outer;
            w.wrap(Expr::TypeOf, value)
        }
        _ => c::lower(w, node),
    }
}

fn word(w: &mut Walker, node: Node) -> ExprId {
    match node.text() {
        "nil" | "Nil" => NOTHING,
        "YES" | "NO" => w.builtin("bool", &[]),
        "self" | "super" if w.owner.is_some() => {
            let object = if node.text() == "self" { w.this() } else { w.base() };
            if w.static_owner.is_some() { w.wrap(Expr::TypeOf, object) } else { object }
        }
        _ => w.name(node),
    }
}

/// A type in parentheses, which in `@catch` declares a variable too.
fn type_name(w: &mut Walker, node: Node) -> ExprId {
    let is_declarator = |part: &Node| part.kind().ends_with("declarator") || part.kind() == "identifier";
    let class = node.children().filter(|part| !is_declarator(part) && !part.kind().ends_with("qualifier")).last();
    let class = w.visit_type(class);
    let Some(declarator) = node.children().find(is_declarator) else { return class };
    let value = w.wrap(Expr::Instance, class);
    if !declarator.kind().starts_with("abstract") {
        c::variable(w, declarator, value);
    }
    match c::layers(declarator).find(|layer| layer.kind() == "abstract_function_declarator") {
        Some(block) => c::function(w, block, Some(block), Some(value), &[]),
        None => class,
    }
}

/// `NSArray<Item *>` has a type argument, while `UIView<Priced>` and `id<Priced>` have a protocol.
fn qualified_type(w: &mut Walker, node: Node) -> ExprId {
    if node.kind() == "typedefed_specifier" {
        let protocols = node.children().flat_map(Node::children).map(|name| w.visit_type(name)).collect::<Vec<_>>();
        let object = w.union(&protocols);
        return if node.has("Class") { w.wrap(Expr::TypeOf, object) } else { object };
    }
    let class = w.visit_type(node.first());
    let (arguments, protocols): (Vec<Node>, Vec<Node>) = node.children().skip(1).partition(|it| is_object_type(*it));
    let mut all = vec![w.apply(class, arguments)];
    all.extend(protocols.into_iter().map(|protocol| w.visit_type(protocol)));
    w.union(&all)
}

fn is_object_type(argument: Node) -> bool {
    !argument.text().chars().all(is_word) || matches!(argument.text(), "id" | "Class")
}

fn enumeration(w: &mut Walker, node: Node) -> ExprId {
    let keyword = node.child("in").map_or(0, Node::start);
    let (head, rest): (Vec<Node>, Vec<Node>) = node.children().partition(|part| part.start() < keyword);
    let collection = w.visit(rest.first().copied());
    match (c::declared(w, node), head.last()) {
        (Some(UNKNOWN), Some(&declarator)) => {
            let element = w.wrap(Expr::Element, collection);
            c::variable(w, declarator, element);
        }
        (Some(declared), Some(&declarator)) => c::variable(w, declarator, declared),
        (_, variable) => _ = w.visit(variable.copied()),
    }
    w.visit_all(rest.into_iter().skip(1));
    UNKNOWN
}

/// `[cart add:item count:2]` is the member `add:count:` of `cart`.
fn message(w: &mut Walker, node: Node) -> ExprId {
    let outer = std::mem::replace(&mut w.usage, Usage::Value);
    let receiver = w.visit(node.field("receiver"));
    let (mut name, mut keywords, mut arguments) = (String::new(), ["", ""], Vec::new());
    for token in node.tokens().filter(|token| token.role() == "method" || token.kind() == ":") {
        name.push_str(token.text());
    }
    for part in node.children().filter(|part| part.role() != "receiver") {
        if part.role() == "method" {
            keywords = [keywords[1], part.text()];
        } else if part.kind() == "selector_expression" {
            let target = target_of(keywords, receiver, arguments.last().copied());
            arguments.push(selector(w, part, target));
        } else {
            arguments.push(w.visit(part));
        }
    }
    w.usage = outer;
    let Some(first) = node.field("method") else { return UNKNOWN };
    set_aside(w, node.fields("method").skip(1));
    if name == "new" {
        let object = w.wrap(Expr::Instance, receiver);
        w.member_at(object, "init", first.start(), Usage::Unspelled);
    }
    w.member_at(receiver, &name, first.start(), Usage::Call)
}

/// The later keywords of a selector are no names of their own. They are bound where nothing sees them, so that a
/// search for a namesake does not report them as unexplained.
fn set_aside<'t>(w: &mut Walker, keywords: impl Iterator<Item = Node<'t>>) {
    let mut scope = None;
    for keyword in keywords {
        let scope = *scope.get_or_insert_with(|| w.open(None, ScopeKind::Block));
        w.bind_at(scope, (keyword.text(), keyword.start()), BindingKind::Variable, UNKNOWN, 0);
    }
}

/// The object that a selector is sent to, by the keyword before it and the one before that.
fn target_of([earlier, keyword]: [&str; 2], receiver: ExprId, previous: Option<ExprId>) -> ExprId {
    let names_target = ["target", "Target", "Observer"].iter().any(|word| earlier.ends_with(word));
    match keyword {
        "action" | "selector" if names_target => previous.unwrap_or(UNKNOWN),
        _ if keyword.starts_with("performSelector") => receiver,
        _ => UNKNOWN,
    }
}

/// `@selector(add:count:)`.
fn selector(w: &mut Walker, node: Node, target: ExprId) -> ExprId {
    let Some((_, rest)) = node.text().split_once('(') else { return UNKNOWN };
    let rest = rest.trim_start();
    let name: String = rest.chars().filter(|&letter| is_word(letter) || letter == ':').collect();
    if rest.starts_with(is_word) && rest.chars().all(|it| is_word(it) || it.is_whitespace() || matches!(it, ':' | ')'))
    {
        w.member_at(target, &name, node.end() - rest.len() as u32, Usage::Callable);
    }
    UNKNOWN
}

fn assignment(w: &mut Walker, node: Node) -> ExprId {
    let target = w.visit(node.field("left"));
    if let Expr::Member { of, name, at, .. } = w.expr(target)
        && node.field("left").is_some_and(|left| left.has("."))
    {
        let setter = setter_of(w.spelling(name));
        w.member_at(of, &setter, at, Usage::Unspelled);
        if node.has("=") {
            w.mark(target, Usage::Keyword);
        }
    }
    w.visit(node.field("right"))
}
