//! Classes, objects, methods, values and types, with the members that the compiler gives them.

use super::{ENRICHED, EXTENDED, SELF_TYPE, conversion_mark, expressions, patterns, types};
use crate::lang::kotlin::{THIS, supply};
use crate::model::uses::*;
use crate::syntax::lower::{Header, Node, Outline, Walker};

/// The lists of parameters that are read as such. Each nests a function.
const MAX_LISTS: usize = 16;

fn is_implicit(definition: Node) -> bool {
    definition.child("modifiers").is_some_and(|modifiers| modifiers.has("implicit"))
}

fn annotations(w: &mut Walker, node: Node) {
    for annotation in node.children().filter(|child| child.kind() == "annotation") {
        w.visit(annotation.field("name"));
        annotation.fields("arguments").for_each(|list| _ = expressions::arguments(w, UNKNOWN, list));
    }
}

/// Whether the compiler supplies the arguments for a list of parameters.
fn is_supplied(list: &Node) -> bool {
    list.has("implicit") || list.has("using")
}

/// Reads one list of parameters. `home` gives the scope that has a parameter.
fn parameters(w: &mut Walker, header: &mut Header, list: Node, home: impl Fn(Node) -> ScopeId) {
    for parameter in list.children() {
        let Some(name) = parameter.field("name") else {
            w.visit(parameter);
            continue;
        };
        annotations(w, parameter);
        let declared = w.typed(parameter.field("type"));
        let passing = match parameter.field("default_value") {
            _ if parameter.has("repeated_parameter_type") => Passing::Variadic,
            Some(default) => {
                expressions::argument(w, default, (declared, DECLARED));
                Passing::Optional
            }
            None => Passing::Plain,
        };
        header.parameters.push(w.labelled(declared, name.text(), passing));
        header.optional = header.optional.saturating_add((passing != Passing::Plain).into());
        header.is_variadic |= passing == Passing::Variadic;
        let value = if passing == Passing::Variadic { w.builtin("Seq", &[declared]) } else { declared };
        w.enter(home(parameter), |w| w.declare(name, value, 0));
    }
}

/// A function for each of `lists` that a call spells, the last of which returns what `inside` gives. Without any, that.
fn curried(
    w: &mut Walker,
    generics: &[ExprId],
    lists: &[Node],
    inside: &mut dyn FnMut(&mut Walker) -> ExprId,
) -> ExprId {
    let Some((list, rest)) = lists.split_first() else { return inside(w) };
    if is_supplied(list) {
        let scope = w.scope;
        parameters(w, &mut Header::default(), *list, |_| scope);
        return curried(w, generics, rest, inside);
    }
    w.function(|w, header| {
        let scope = w.scope;
        header.generics = generics.to_vec();
        parameters(w, header, *list, |_| scope);
        header.returns = Some(curried(w, generics, rest, inside));
    })
}

fn lists_of(definition: Node) -> Vec<Node> {
    definition.children().filter(|it| matches!(it.kind(), "parameters" | "given_conditional")).take(MAX_LISTS).collect()
}

/// The declared type of a definition, or else that of its body.
fn result(w: &mut Walker, class: Option<Node>, body: Option<Node>) -> ExprId {
    let declared = w.typed(class);
    let value = body.map_or(UNKNOWN, |body| expressions::argument(w, body, (declared, DECLARED)));
    if class.is_some() { declared } else { value }
}

/// The extension that a method stands in.
#[derive(Clone, Copy)]
pub struct Extension<'a> {
    /// The scope around it, which has its methods.
    home: ScopeId,
    generics: &'a [ExprId],
    receiver: ExprId,
}

pub fn function(w: &mut Walker, node: Node, extension: Option<Extension>) -> ExprId {
    let Some(name) = node.field("name") else { return w.descend(node) };
    let (lists, is_constructor) = (lists_of(node), name.text() == "this");
    annotations(w, node);
    let mut value = w.within(ScopeKind::Block, |w| {
        let generics = types::generics(w, node);
        curried(w, &generics, &lists, &mut |w| {
            let value = result(w, node.field("return_type"), node.field("body"));
            if is_implicit(node) && !lists.iter().all(is_supplied) {
                note_conversion(w, value);
            }
            if is_constructor { w.this() } else { value }
        })
    });
    if let Some(Extension { generics, receiver, .. }) = extension {
        let receiver = w.labelled(receiver, THIS, Passing::Plain);
        value = w.function(|_, header| {
            *header = Header {
                generics: generics.to_vec(),
                parameters: vec![receiver],
                returns: Some(value),
                ..Header::default()
            };
        });
    }
    let is_function = extension.is_some() || !lists.iter().all(is_supplied);
    let bound = match w.kind_of(w.scope) {
        ScopeKind::Type { name, .. } if is_constructor => w.spelling(name).to_owned(),
        _ => name.text().to_owned(),
    };
    let kind = if is_function { BindingKind::Function } else { BindingKind::Variable };
    w.bind_at(extension.map_or(w.scope, |it| it.home), (&bound, name.start()), kind, value, 0);
    UNKNOWN
}

/// Marks the class that a conversion gives an object of.
fn note_conversion(w: &mut Walker, mut value: ExprId) {
    loop {
        value = match w.expr(value) {
            Expr::Instance(of) | Expr::Apply { of, .. } | Expr::Call { callee: of, .. } => of,
            Expr::Name { name, .. } | Expr::Member { name, .. } => {
                let mark = conversion_mark(w.spelling(name));
                return w.enter(FILE_SCOPE, |w| supply(w, &mark, BindingKind::Type, UNKNOWN));
            }
            _ => return,
        };
    }
}

pub fn extension(w: &mut Walker, node: Node) -> ExprId {
    let home = w.scope;
    w.within(ScopeKind::Block, |w| {
        let (generics, scope, mut receiver) = (types::generics(w, node), w.scope, UNKNOWN);
        for list in lists_of(node) {
            let mut header = Header::default();
            parameters(w, &mut header, list, |_| scope);
            receiver = header.parameters.first().copied().filter(|_| !is_supplied(&list)).unwrap_or(receiver);
        }
        supply(w, EXTENDED, BindingKind::Variable, receiver);
        for member in node.fields("body") {
            match member.kind() {
                "function_definition" | "function_declaration" => {
                    function(w, member, Some(Extension { home, generics: &generics, receiver }))
                }
                _ => w.visit(member),
            };
        }
    });
    UNKNOWN
}

pub fn given(w: &mut Walker, node: Node) -> ExprId {
    annotations(w, node);
    let value = w.within(ScopeKind::Block, |w| {
        let scope = w.scope;
        types::generics(w, node);
        lists_of(node).into_iter().for_each(|list| parameters(w, &mut Header::default(), list, |_| scope));
        let (class, body) = (node.field("return_type"), node.field("body"));
        if body.is_some_and(|body| body.kind().ends_with("template_body")) {
            return anonymous(w, node, body);
        }
        let value = result(w, class, body);
        if let Expr::Instance(conversion) = w.expr(value)
            && let Expr::Apply { arguments, .. } = w.expr(conversion)
            && let (&[_, target], true) =
                (w.items(arguments), class.is_some_and(|it| it.text().starts_with("Conversion")))
        {
            note_conversion(w, target);
        }
        value
    });
    w.declare(node.field("name"), value, 0);
    UNKNOWN
}

pub fn value(w: &mut Walker, node: Node) -> ExprId {
    annotations(w, node);
    let value = result(w, node.field("type"), node.field("value"));
    for variable in node.fields("name").chain(node.field("pattern")) {
        match variable.kind() {
            "identifier" | "operator_identifier" => w.declare(variable, value, 0),
            "identifiers" => variable.children().for_each(|name| w.declare(name, value, 0)),
            _ => patterns::pattern(w, variable, value, 0),
        }
    }
    UNKNOWN
}

/// An opaque type is one of its own, which has only what extensions give it.
pub fn alias(w: &mut Walker, node: Node) -> ExprId {
    let name = node.field("name");
    annotations(w, node);
    let class = w.within(ScopeKind::Block, |w| {
        let (generics, mut supertypes) = (types::generics(w, node), Vec::new());
        for bound in node.fields("bound") {
            let class = w.visit(bound.field("type"));
            supertypes.extend((bound.kind() == "upper_bound").then_some(class));
        }
        let meant = w.visit(node.field("type"));
        match node.field("type") {
            _ if node.has("opaque_modifier") => {
                w.class(Outline { name, generics: &generics, supertypes: &supertypes, is_interface: false }, |_| {})
            }
            Some(_) => meant,
            None => w.union(&supertypes),
        }
    });
    w.define(name, BindingKind::Type, class);
    UNKNOWN
}

/// Visits the types that `node` lists as bases, and the arguments after each. The last comes first, as in a look-up.
fn bases(w: &mut Walker, node: Option<Node>) -> Vec<ExprId> {
    let (mut all, mut word) = (Vec::new(), None);
    let mut pending: Vec<Node> = node.into_iter().flat_map(Node::children).collect();
    pending.reverse();
    while let Some(part) = pending.pop() {
        match part.kind() {
            "compound_type" | "applied_constructor_type" => {
                pending.extend(Vec::from_iter(part.children()).into_iter().rev())
            }
            "arguments" => {
                let constructor =
                    word.take().zip(all.last().copied()).map_or(UNKNOWN, |(word, base)| w.constructor(base, word));
                let values = expressions::arguments(w, constructor, part);
                w.call_with(constructor, &values);
            }
            _ if types::is_type(part) => {
                let plain = part.field("type").unwrap_or(part);
                word = plain.last().or(Some(plain));
                all.push(w.visit_as(part, Usage::Inherit));
            }
            _ => {}
        }
    }
    all.reverse();
    all
}

/// The object that `new Base { .. }` or a given makes.
pub fn anonymous(w: &mut Walker, node: Node, body: Option<Node>) -> ExprId {
    w.within(ScopeKind::Block, |w| {
        let supertypes = bases(w, Some(node));
        let class = w.class(Outline { supertypes: &supertypes, ..Outline::default() }, |w| members(w, body));
        w.add(Expr::Instance(class))
    })
}

fn members(w: &mut Walker, body: Option<Node>) {
    for member in body.into_iter().flat_map(Node::children) {
        if member.kind() != "self_type" {
            w.visit(member);
            continue;
        }
        let (this, around) = (w.this(), w.enclosing(|kind| kind == ScopeKind::Block).unwrap_or(w.scope));
        let required = w.enter(around, |w| {
            w.declare(member.child("identifier"), this, 0);
            w.typed(member.children().find(|&it| types::is_type(it)))
        });
        supply(w, SELF_TYPE, BindingKind::Variable, required);
    }
}

pub fn class(w: &mut Walker, node: Node) -> ExprId {
    let class = template(w, node, None);
    match node.kind() {
        "object_definition" => {
            let object = w.add(Expr::Instance(class));
            w.declare(node.field("name"), object, 0);
        }
        "trait_definition" => _ = w.define(node.field("name"), BindingKind::Type, class),
        _ => _ = w.define(node.field("name"), BindingKind::Class, class),
    }
    UNKNOWN
}

pub fn enum_case(w: &mut Walker, node: Node) -> ExprId {
    let own = w.own_class();
    if node.kind() == "full_enum_case" {
        let class = template(w, node, Some(own));
        w.define(node.field("name"), BindingKind::Class, class);
    } else {
        bases(w, node.field("extend"));
        let object = w.wrap(Expr::Instance, own);
        w.declare(node.field("name"), object, 0);
    }
    UNKNOWN
}

/// A block around the class has its type parameters, its imports, and the parameters that are no members.
fn template(w: &mut Walker, node: Node, enumeration: Option<ExprId>) -> ExprId {
    let (name, is_case) = (node.field("name"), node.has("case") || enumeration.is_some());
    annotations(w, node);
    w.descend(node.field("derive"));
    w.within(ScopeKind::Block, |w| {
        let (generics, around) = (types::generics(w, node), w.scope);
        // The bases are read outside the class, where their arguments need its parameters.
        let arguments = w.open(Some(around), ScopeKind::Block);
        let mut supertypes = w.enter(arguments, |w| bases(w, node.field("extend")));
        supertypes.extend(enumeration);
        let outline = Outline { name, generics: &generics, supertypes: &supertypes, is_interface: node.has("trait") };
        w.class(outline, |w| {
            let (this, inside, mut declared) = (w.this(), w.scope, None);
            let home = |it: Node| if is_case || it.has("val") || it.has("var") { inside } else { around };
            let primary = w.function(|w, header| {
                (header.generics, header.returns) = (generics.clone(), Some(this));
                for list in node.fields("class_parameters") {
                    let mut own = Header::default();
                    w.enter(around, |w| parameters(w, &mut own, list, home));
                    for (name, &value) in list.children().filter_map(|it| it.field("name")).zip(&own.parameters) {
                        w.enter(arguments, |w| supply(w, name.text(), BindingKind::Variable, value));
                    }
                    if declared.is_none() && !is_supplied(&list) {
                        declared = Some(own.parameters.clone());
                        *header = Header { generics: generics.clone(), returns: Some(this), ..own };
                    }
                }
            });
            let declared = declared.unwrap_or_default();
            if node.kind() != "object_definition" {
                supply(w, name.map_or("", Node::text), BindingKind::Function, primary);
            }
            if let Some(&enriched) = declared.first().filter(|_| is_implicit(node)) {
                supply(w, ENRICHED, BindingKind::Variable, enriched);
            }
            if is_case {
                case_members(w, &declared);
            }
            members(w, node.field("body"));
        })
    })
}

/// `copy`, and the fields by their places, as a pattern asks for them.
fn case_members(w: &mut Walker, parameters: &[ExprId]) {
    let mut optional = Vec::new();
    for (place, &parameter) in parameters.iter().enumerate() {
        if let Expr::Labelled { of, label, .. } = w.expr(parameter) {
            optional.push(w.add(Expr::Labelled { of, label, passing: Passing::Optional }));
            supply(w, &place.to_string(), BindingKind::Variable, of);
        }
    }
    let this = w.this();
    let copy = w.function(|_, header| (header.parameters, header.returns) = (optional, Some(this)));
    supply(w, "copy", BindingKind::Function, copy);
}
