//! The calls that define methods or mix in modules: Ruby's own, and those of ActiveSupport, Forwardable and RSpec.

use super::classes::{self, Head};
use super::{blocks, factories, is_constant_path, methods, rails, spelled_name, variables};
use crate::lang::ruby::marks::{
    INCLUDE, INCLUDED, INCLUDED_BLOCK, METHOD_MISSING, MODULE_FUNCTION, NEW, PREPEND, SELF, is_constant,
};
use crate::model::Words;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// Each makes a class of examples, which derives from the one around it.
const EXAMPLE_GROUPS: Words =
    &["context", "describe", "feature", "shared_context", "shared_examples", "shared_examples_for"];

/// Lowers a call if it is one of these.
pub(super) fn expand(w: &mut Walker, call: Node) -> Option<ExprId> {
    let (method, object) = (call.field("method")?, call.field("receiver").filter(|it| it.kind() != "self"));
    let (name, has_block) = (method.text(), call.field("block").is_some());
    let is_in_method = w.enclosing(|kind| matches!(kind, ScopeKind::Function(_))) > w.owner;
    let is_own = object.is_none() && classes::is_in_body(w);
    match name {
        "include" | "prepend" | "extend" if call.inside("arguments").any(|it| may_be_module(it, is_own)) => {
            mix_in(w, call, method, object)
        }
        _ if EXAMPLE_GROUPS.contains(&name) && has_block && !is_in_method => {
            object.is_none_or(|it| it.text() == "RSpec").then(|| example_group(w, call))?
        }
        "draw" if let Some(routes) = object.filter(|it| has_block && it.text().ends_with(".routes")) => {
            w.visit(routes);
            rails::routes(w, call.field("block")?);
            return Some(UNKNOWN);
        }
        _ if let Some(factory) = factories::defined_by(call).filter(|_| w.owner.is_none() && !is_in_method) => {
            factories::definition(w, call, factory, None);
            return Some(UNKNOWN);
        }
        _ if !is_own => return None,
        "belongs_to" | "has_one" => rails::association(w, call, false),
        "has_many" | "has_and_belongs_to_many" => rails::association(w, call, true),
        "scope" if rails::is_query_scope(call) => rails::scope(w, call),
        "included" if has_block => {
            classes::mark(w, INCLUDED_BLOCK, method.start(), UNKNOWN);
            return None;
        }
        "attr" | "attr_reader" => attributes(w, call, true, false),
        "attr_writer" => attributes(w, call, false, true),
        "attr_accessor" => attributes(w, call, true, true),
        "alias_method" => _ = alias(w, call.inside("arguments").next(), call.inside("arguments").nth(1)),
        "delegate" if option(call, "to").is_some() => delegate(w, call),
        "def_delegator" | "def_delegators" | "def_instance_delegator" | "def_instance_delegators" => forward(w, call),
        "define_method" | "let" | "let!" | "subject" | "subject!" if has_block => define_by_block(w, call, method),
        "define_singleton_method" if has_block => classes::in_singleton(w, |w| define_by_block(w, call, method)),
        "module_function" => module_function(w, call),
        "private" | "protected" | "public" => {
            for argument in call.inside("arguments") {
                own_method(w, argument);
            }
        }
        "class_methods" if has_block => {
            let head = Head { is_module: true, ..Head::default() };
            let module = classes::class(w, head, call, |w| _ = plain_block(w, call, None));
            classes::mark(w, INCLUDED, method.start(), module);
        }
        "delegate" | "define_method" | "delegate_missing_to" => {
            classes::mark(w, METHOD_MISSING, method.start(), UNKNOWN);
            return None;
        }
        _ => return None,
    }
    // A project may define such a method itself.
    w.name_at(name, method.start(), Usage::Call);
    Some(UNKNOWN)
}

fn plain_block(w: &mut Walker, call: Node, object: Option<ExprId>) -> ExprId {
    blocks::block(w, call.field("block"), object, &|_, _| UNKNOWN)
}

/// RSpec has a matcher `include`, and strings and arrays have `prepend`.
fn may_be_module(argument: Node, is_in_body: bool) -> bool {
    is_in_body || is_constant_path(argument) && argument.text().contains(char::is_lowercase)
}

fn mix_in(w: &mut Walker, call: Node, method: Node, object: Option<Node>) {
    let is_at_top = w.scope_binding(SELF) == Some(FILE_SCOPE);
    let is_own = object.is_none() && (classes::is_in_body(w) || is_at_top);
    let target = object.map_or(UNKNOWN, |object| w.visit(object));
    let is_in_hook = object.is_some_and(|it| variables::is_variable(w, it)) && methods::is_in(w, "included");
    let mut modules = Vec::new();
    for argument in call.inside("arguments") {
        let is_base = is_own && w.owner.is_some() && is_constant_path(argument);
        modules.push(if is_base { w.visit_as(argument, Usage::Inherit) } else { w.visit(argument) });
        if argument.text().trim_start_matches("::") == "ActiveSupport::Concern" {
            let own = w.own_class();
            let class_methods = w.member_at(own, "ClassMethods", call.start(), Usage::Implied);
            classes::mark(w, INCLUDED, method.start(), class_methods);
        }
    }
    plain_block(w, call, None);
    // Of `include A, B`, it is `A` that comes first.
    let record = |w: &mut Walker| {
        for &module in modules.iter().rev() {
            match method.text() {
                "extend" => classes::extend(w, method.start(), module),
                "prepend" => classes::mark(w, PREPEND, method.start(), module),
                _ => classes::mark(w, INCLUDE, method.start(), module),
            }
        }
    };
    if is_own {
        record(w);
    } else if is_in_hook && method.text() == "extend" {
        let module = w.enclosing(|kind| matches!(kind, ScopeKind::Type { is_interface: true, .. }));
        if let Some(module) = module {
            w.enter(module, |w| modules.iter().for_each(|&it| classes::mark(w, INCLUDED, method.start(), it)));
        }
    } else if object.is_some_and(is_constant_path) {
        classes::patch(w, target, call, record);
    }
}

fn example_group(w: &mut Walker, call: Node) {
    w.visit(call.field("receiver"));
    let arguments = w.visit_all(call.inside("arguments"));
    let described = call.inside("arguments").next().filter(|&first| is_constant_path(first)).map(|_| arguments[0]);
    let outer = if w.owner.is_some() && !classes::is_in_module(w) { w.own_class() } else { UNKNOWN };
    classes::class(w, Head { superclass: Some(outer), ..Head::default() }, call, |w| {
        if let Some(class) = described {
            let function = methods::returning(w, class);
            methods::define(w, ("described_class", call.end()), function);
            classes::in_singleton(w, |w| methods::define(w, ("described_class", call.end()), function));
            // Unless the group says what its subject is, that is an object of the class.
            let new = w.member_at(class, NEW, call.start(), Usage::Implied);
            let made = w.call_with(new, &[]);
            let subject = methods::returning(w, made);
            let mut statements = call.inside("block").flat_map(Node::children);
            if !statements.any(|it| it.field("method").is_some_and(|it| it.text().starts_with("subject"))) {
                methods::define(w, ("subject", call.end()), subject);
            }
        }
        plain_block(w, call, None);
    });
}

/// The name that an argument gives, and the offset by which its binding finds its symbol.
pub(super) fn defined_name<'t>(w: &Walker, argument: Node<'t>) -> Option<(&'t str, u32)> {
    match argument.kind() {
        "identifier" | "constant" | "setter" | "operator" if argument.role() == "name" => {
            Some((argument.text(), argument.start()))
        }
        _ => {
            let (name, at) = spelled_name(argument)?;
            Some((name, if w.symbol_named_by(argument).is_some() { argument.start() } else { at }))
        }
    }
}

/// Visits what should have been the name of a method, and is computed.
pub(super) fn computed_name(w: &mut Walker, argument: Node) {
    if argument.kind() != "pair" {
        classes::mark(w, METHOD_MISSING, argument.end(), UNKNOWN);
    }
    w.visit(argument);
}

pub(super) fn attributes(w: &mut Walker, call: Node, reads: bool, writes: bool) {
    for argument in call.inside("arguments") {
        let Some((name, at)) = defined_name(w, argument) else {
            computed_name(w, argument);
            continue;
        };
        let object = classes::own_object(w);
        // A struct's members are given by its constructor.
        let given = if writes || call.field("receiver").is_some() { UNKNOWN } else { NOTHING };
        w.bind_at(classes::holder(w), (&format!("@{name}"), at), BindingKind::Variable, given, 0);
        if reads {
            let variable = w.member_at(object, &format!("@{name}"), at, Usage::Implied);
            let reader = methods::returning(w, variable);
            methods::define(w, (name, at), reader);
        }
        if writes {
            methods::define(w, (&format!("{name}="), at), UNKNOWN);
        }
    }
}

/// Records an argument that names a method of the class, and gives that.
pub(super) fn own_method(w: &mut Walker, argument: Node) -> ExprId {
    let named = spelled_name(argument).or((argument.role() == "alias").then(|| (argument.text(), argument.start())));
    let Some((name, at)) = named else { return w.visit(argument) };
    let object = classes::own_object(w);
    w.member_at(object, name, at, Usage::Callable)
}

pub(super) fn alias(w: &mut Walker, new: Option<Node>, old: Option<Node>) -> ExprId {
    let (Some(new), Some(old)) = (new.filter(|it| it.kind() != "global_variable"), old) else { return UNKNOWN };
    let original = own_method(w, old);
    match defined_name(w, new) {
        Some(name) => stand_for(w, name, original),
        None => computed_name(w, new),
    }
    UNKNOWN
}

/// Defines a method whose calls go on to another.
fn stand_for(w: &mut Walker, name: (&str, u32), other: ExprId) {
    methods::define(w, name, NOTHING);
    w.bind_at(classes::holder(w), name, BindingKind::Alias, other, 0);
}

pub(super) fn option<'t>(call: Node<'t>, key: &str) -> Option<Node<'t>> {
    call.inside("arguments").find(|&pair| blocks::key(pair) == Some(key))?.field("value")
}

/// What `:owner`, `:@owner`, `:class` or a constant stands for as the target of a delegation.
fn delegation_target(w: &mut Walker, target: Node) -> ExprId {
    let object = classes::own_object(w);
    match spelled_name(target) {
        Some(("class", _)) => w.add(Expr::TypeOf(object)),
        Some((name, at)) if name.starts_with('@') => w.member_at(object, &name[1..], at + 1, Usage::Value),
        Some((name, at)) if !is_constant(name) && !name.contains('.') => {
            let reader = w.member_at(object, name, at, Usage::Call);
            w.call_with(reader, &[])
        }
        _ if is_constant_path(target) => w.visit(target),
        _ => {
            w.visit(target);
            UNKNOWN
        }
    }
}

/// Defines the method that `argument` names, or else `renamed`, as a call of the former on `target`.
fn pass_on(w: &mut Walker, target: ExprId, argument: Node, renamed: Option<(&str, u32)>) {
    let (Some((name, at)), Some(own)) = (spelled_name(argument), defined_name(w, argument)) else {
        return computed_name(w, argument);
    };
    // A use that begins where a symbol's name does is no use of that symbol.
    let callee = w.member_at(target, name, own.1, if own.1 == at { Usage::Call } else { Usage::Unspelled });
    stand_for(w, renamed.unwrap_or(own), callee);
}

fn delegate(w: &mut Walker, call: Node) {
    let Some(to) = option(call, "to") else { return };
    let target = delegation_target(w, to);
    let prefix = option(call, "prefix").and_then(|it| spelled_name(if it.kind() == "true" { to } else { it }));
    for argument in call.inside("arguments").filter(|it| it.kind() != "pair") {
        let prefixed = prefix.zip(spelled_name(argument)).map(|((prefix, _), (name, _))| format!("{prefix}_{name}"));
        pass_on(w, target, argument, prefixed.as_deref().map(|name| (name, call.end())));
    }
}

/// Forwardable's `def_delegators :owner, :name, :email` and `def_delegator :owner, :name, :owner_name`.
fn forward(w: &mut Walker, call: Node) {
    let arguments = Vec::from_iter(call.inside("arguments"));
    let Some((&to, names)) = arguments.split_first() else { return };
    let target = delegation_target(w, to);
    match names {
        &[name, new] if call.field("method").is_some_and(|method| !method.text().ends_with('s')) => {
            let renamed = defined_name(w, new);
            pass_on(w, target, name, renamed);
        }
        _ => names.iter().for_each(|&name| pass_on(w, target, name, None)),
    }
}

fn define_by_block(w: &mut Walker, call: Node, method: Node) {
    let object = classes::own_object(w);
    let value = plain_block(w, call, Some(object));
    let may_leave_early = ["next", "return"].iter().any(|word| call.text().contains(word));
    let value = if may_leave_early { w.union(&[value, UNKNOWN]) } else { value };
    let function = methods::returning(w, value);
    if method.text().starts_with("subject") {
        methods::define(w, ("subject", method.start()), function);
    }
    for argument in call.inside("arguments") {
        match defined_name(w, argument) {
            Some(name) => methods::define(w, name, function),
            None => computed_name(w, argument),
        }
    }
}

fn module_function(w: &mut Walker, call: Node) {
    if call.inside("arguments").next().is_none() {
        start_module_functions(w, call);
    }
    for argument in call.inside("arguments") {
        let method = own_method(w, argument);
        let defined = argument.field("name").filter(|_| argument.kind() == "method");
        let (name, method) = match (defined, spelled_name(argument)) {
            (Some(name), _) => {
                let object = classes::own_object(w);
                (name.text(), w.member_at(object, name.text(), name.start(), Usage::Implied))
            }
            (None, Some((name, _))) => (name, method),
            (None, None) => continue,
        };
        classes::in_singleton(w, |w| w.bind_at(w.scope, (name, call.end()), BindingKind::Alias, method, 0));
    }
}

pub(super) fn start_module_functions(w: &mut Walker, word: Node) {
    classes::mark(w, MODULE_FUNCTION, word.start(), UNKNOWN);
}
