//! Calls, attributes and literals, in one form for all languages. The grammars name few kinds of node alike, and mean
//! the same where they do, so nothing here asks for the language.

use crate::syntax::lower::Node;

/// A call, the making of an object, or a decorator, annotation or attribute with its arguments.
#[derive(Clone, Copy)]
pub struct CallSite<'t> {
    pub node: Node<'t>,
    /// The `a.b` of `a.b.c()` and of `a::b::c()`.
    pub receiver: Option<Node<'t>>,
    /// The last name, without type arguments.
    pub name: Node<'t>,
    list: Option<Node<'t>>,
}

/// An argument, or an entry of a literal map.
#[derive(Clone, Copy)]
pub struct Labelled<'t> {
    pub label: Option<Node<'t>>,
    pub value: Node<'t>,
}

impl<'t> CallSite<'t> {
    pub fn of(node: Node<'t>) -> Option<CallSite<'t>> {
        let either = |a, b| node.field(a).or_else(|| node.field(b));
        let list =
            || node.field("arguments").or_else(|| node.child("value_arguments")).or_else(|| node.child("arguments"));
        let (receiver, name) = match node.kind() {
            "call" if node.field("method").is_some() => (node.field("receiver"), node.field("method")?),
            "method_invocation"
            | "member_call_expression"
            | "nullsafe_member_call_expression"
            | "scoped_call_expression" => (either("object", "scope"), node.field("name")?),
            "call"
            | "call_expression"
            | "invocation_expression"
            | "function_call_expression"
            | "constructor_invocation" => parts_of_name(node.field("function").or_else(|| node.first())?),
            "new_expression" | "object_creation_expression" => {
                parts_of_name(either("constructor", "type").or_else(|| node.first())?)
            }
            _ => return None,
        };
        Some(CallSite { node, receiver, name: parts_of_name(name).1, list: list() })
    }

    /// `node` stays the whole attribute.
    pub fn of_attribute(node: Node<'t>) -> Option<CallSite<'t>> {
        let is_attribute = match node.kind() {
            "decorator" | "annotation" | "marker_annotation" => true,
            // Python has this kind for a member.
            "attribute" => node.field("object").is_none(),
            _ => false,
        };
        let inner = node.children().find(|it| it.kind() != "use_site_target").filter(|_| is_attribute)?;
        Some(CallSite::of(inner).map_or_else(
            || {
                let (receiver, name) = parts_of_name(inner);
                CallSite { node, receiver, name, list: node.children().skip(1).last() }
            },
            |call| CallSite { node, ..call },
        ))
    }

    pub fn is(self, name: &str) -> bool {
        self.name.text() == name
    }

    pub fn arguments(self) -> impl Iterator<Item = Labelled<'t>> {
        self.list.into_iter().flat_map(Node::children).filter_map(Labelled::of)
    }

    /// An argument without a label, by its place among those.
    pub fn argument(self, index: usize) -> Option<Node<'t>> {
        self.unlabelled().nth(index)
    }

    pub fn unlabelled(self) -> impl Iterator<Item = Node<'t>> {
        self.arguments().filter(|it| it.label.is_none()).map(|it| it.value)
    }

    /// An argument with this label, or that entry of a literal map among the arguments.
    pub fn option(self, label: &str) -> Option<Node<'t>> {
        let own = self.arguments().find(|it| it.is(label)).map(|it| it.value);
        own.or_else(|| self.unlabelled().find_map(|map| entry(map, label)))
    }

    /// An argument that may be given either way.
    pub fn argument_or(self, index: usize, label: &str) -> Option<Node<'t>> {
        self.argument(index).or_else(|| self.option(label))
    }

    /// The call that this one is a member of the result of.
    pub fn before(self) -> Option<CallSite<'t>> {
        CallSite::of(unwrapped(self.receiver?))
    }
}

impl<'t> Labelled<'t> {
    fn of(node: Node<'t>) -> Option<Labelled<'t>> {
        let (label, value) = match node.kind() {
            "keyword_argument" => (node.field("name"), node.field("value")?),
            "pair" | "element_value_pair" => (node.field("key"), node.field("value").or(node.field("key"))?),
            "shorthand_property_identifier" => (Some(node), node),
            "argument" | "attribute_argument" | "value_argument" | "array_element_initializer" | "keyed_element" => {
                (node.first().filter(|_| node.children().nth(1).is_some()), node.last()?)
            }
            _ => (None, node),
        };
        // C# sets the properties of an attribute by assignment.
        Some(match (node.kind(), value.kind()) {
            ("attribute_argument", "assignment_expression") => {
                Labelled { label: value.field("left"), value: value.field("right")? }
            }
            _ => Labelled { label, value: unwrapped(value) },
        })
    }

    /// Without quotes or a colon.
    pub fn label_text(self) -> Option<&'t str> {
        Some(self.label?.text().trim_matches(['"', '\'', ':']))
    }

    pub fn is(self, label: &str) -> bool {
        self.label_text() == Some(label)
    }
}

/// What a dotted name is a member of, and its last name.
pub fn parts_of_name(node: Node) -> (Option<Node>, Node) {
    match node.kind() {
        "attribute"
        | "member_expression"
        | "member_access_expression"
        | "field_access"
        | "selector_expression"
        | "field_expression"
        | "navigation_expression"
        | "scoped_identifier"
        | "scoped_type_identifier"
        | "qualified_name"
        | "scope_resolution"
        | "class_constant_access_expression"
        | "method_reference"
        | "user_type"
        | "qualified_type" => {
            let mut parts = node.children().filter(|it| it.kind() != "type_arguments");
            match (parts.next(), parts.last()) {
                (first, Some(last)) => (first, parts_of_name(last).1),
                (only, None) => (None, only.unwrap_or(node)),
            }
        }
        "generic_name" | "generic_function" | "generic_type" | "non_null_expression" | "await_expression" => {
            node.first().map_or((None, node), parts_of_name)
        }
        _ => (None, node),
    }
}

/// An expression without the parentheses, casts and marks that leave its value as it is.
pub fn unwrapped(mut node: Node) -> Node {
    loop {
        let inner = match node.kind() {
            "parenthesized_expression"
            | "as_expression"
            | "satisfies_expression"
            | "non_null_expression"
            | "await_expression"
            | "await"
            | "literal_element"
            | "try_expression" => node.first(),
            "reference_expression" => node.last(),
            _ => None,
        };
        let Some(inner) = inner else { return node };
        node = inner;
    }
}

/// The entries of a literal map or list. Nothing for any other node.
pub fn entries(node: Node) -> impl Iterator<Item = Labelled> {
    #[rustfmt::skip]
    const LITERALS: &[&str] = &[
        "dictionary", "list", "tuple", "set", "object", "array", "hash", "string_array", "symbol_array", "literal_value",
        "array_creation_expression", "element_value_array_initializer", "collection_literal", "array_expression",
        "collection_expression", "initializer_expression",
    ];
    let literal = Some(unwrapped(node)).filter(|it| LITERALS.contains(&it.kind()));
    literal.into_iter().flat_map(Node::children).filter_map(Labelled::of)
}

pub fn entry<'t>(map: Node<'t>, label: &str) -> Option<Node<'t>> {
    entries(map).find(|it| it.is(label)).map(|it| it.value)
}

/// The items of a literal list, or else the node itself.
pub fn one_or_many(node: Node) -> Vec<Node> {
    let items = Vec::from_iter(entries(node).map(|it| it.value));
    if items.is_empty() && !node.text().ends_with([']', '}']) { vec![node] } else { items }
}

/// What an assignment or a declaration sets, and the value.
pub fn sides_of_assignment<'t>(node: Node<'t>) -> Option<(Node<'t>, Node<'t>)> {
    let single = |side: Node<'t>| if side.kind() == "expression_list" { side.first() } else { Some(side) };
    let (target, value) = match node.kind() {
        "assignment" | "assignment_expression" | "short_var_declaration" | "assignment_statement" => {
            (node.field("left").or(node.first())?, node.field("right").or(node.last())?)
        }
        "variable_declarator"
        | "const_spec"
        | "var_spec"
        | "const_item"
        | "static_item"
        | "public_field_definition"
        | "field_definition"
        | "const_element"
        | "property_element" => (node.field("name").or(node.first())?, node.field("value").or(node.last())?),
        "let_declaration" => (node.field("pattern")?, node.field("value")?),
        "property_declaration" => {
            (node.child("variable_declaration").and_then(Node::first).or(node.field("name"))?, node.last()?)
        }
        _ => return None,
    };
    let is_set = node.tokens().any(|token| matches!(token.kind(), "=" | ":="));
    Some((single(target)?, unwrapped(single(value)?))).filter(|_| is_set)
}
