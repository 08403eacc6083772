//! Finds the keys in a tree of any of the three grammars, whose kinds of node do not clash.

use tree_sitter::Node;

use crate::model::{FileFacts, Name, Parse, Span, SymbolIndex, SymbolKind, Text, Words};
use crate::syntax::drafts::{self, SymbolDraft};
use crate::syntax::{Grammar, Syntax, parse};

/// Deeper keys are not listed.
const MAX_DEPTH: usize = 30;
/// The keys whose value tells an item of a list from the others, the best first.
const LABELS: Words = &["name", "id", "key", "title", "kind"];
const MAX_LABEL_BYTES: u32 = 80;

const PAIRS: Words = &["pair", "block_mapping_pair", "flow_pair"];
const TABLES: Words = &["table", "table_array_element"];
const MAPPINGS: Words = &["object", "inline_table", "block_mapping", "flow_mapping"];
const LISTS: Words = &["array", "block_sequence", "flow_sequence"];
/// They hold one value, which may have an anchor or a tag before it.
const WRAPPERS: Words = &["document", "block_sequence_item", "block_node", "flow_node"];

pub fn facts(grammar: &Grammar, syntax: &Syntax, text: &Text) -> FileFacts {
    let Some(tree) = parse::parse(grammar, text.as_str()) else {
        return FileFacts { parse: Parse::GaveUp, ..FileFacts::default() };
    };
    let (mut drafts, mut signatures) = (Vec::new(), Vec::new());
    let mut pending = vec![(tree.root_node(), None, 0, false)];
    while let Some((node, mut parent, mut depth, is_item)) = pending.pop() {
        let mut inside = node;
        if let Some(Heading { name, owner, signature }) = if is_item { label(text, node) } else { key(text, node) } {
            // A handle outlasts a change of the value, so no signature goes into it.
            let span = Span { start: node.start_byte() as u32, end: end_of(text, node).max(signature.end) };
            drafts.push(SymbolDraft { kind: SymbolKind::Key, name, owner, parent, span, signature_end: span.start });
            signatures.push(signature);
            (parent, depth) = (Some(drafts.len() as SymbolIndex - 1), depth + 1);
            inside = if is_item { unwrapped(node) } else { node };
        }
        let parts = if depth < MAX_DEPTH { children(inside) } else { Vec::new() };
        // The documents of a YAML file count as a list if several hold anything.
        let are_items = LISTS.contains(&inside.kind())
            || inside.kind() == "stream" && parts.iter().filter(|&&it| !children(it).is_empty()).count() > 1;
        pending.extend(parts.into_iter().rev().map(|part| (part, parent, depth, are_items)));
    }
    let mut symbols = drafts::symbols(syntax, text, &drafts);
    symbols.iter_mut().zip(signatures).for_each(|(symbol, signature)| symbol.signature = signature);
    FileFacts { symbols, parse: parse::outcome(&tree, text), ..FileFacts::default() }
}

/// What a symbol is called, and what an outline shows of it.
struct Heading {
    name: Span,
    /// The `tool.ruff` of `[tool.ruff.lint]`.
    owner: Option<Name>,
    signature: Span,
}

fn key(text: &Text, node: Node) -> Option<Heading> {
    let is_table = TABLES.contains(&node.kind());
    let written = (is_table || PAIRS.contains(&node.kind()))
        .then(|| node.child_by_field_name("key").or(node.named_child(0).filter(|it| it.kind().ends_with("_key"))))??;
    let (mut rest, mut parts) = (unwrapped(written), Vec::new());
    while rest.kind() == "dotted_key" {
        parts.push(unquoted(text, rest.named_child(1)?)?);
        rest = rest.named_child(0)?;
    }
    parts.push(unquoted(text, rest)?);
    let owner = Vec::from_iter(parts[1..].iter().rev().map(|&part| text.slice(part))).join(".");
    let last = written.next_sibling().filter(|_| is_table).unwrap_or(written);
    let signature = Span::from(node.start_byte()..last.end_byte());
    Some(Heading { name: parts[0], owner: (!owner.is_empty()).then(|| owner.into()), signature })
}

/// An item that has keys goes by its best label, or else by its first short value, or else by its first key.
fn label(text: &Text, item: Node) -> Option<Heading> {
    let mapping = Some(unwrapped(item)).filter(|it| MAPPINGS.contains(&it.kind()))?;
    let pairs = children(mapping);
    let ranked = |&pair: &Node| {
        let (key, value) = (key(text, pair)?, *children(pair).get(1)?);
        let name = unquoted(text, unwrapped(value)).filter(|name| name.len() <= MAX_LABEL_BYTES)?;
        let rank = LABELS.iter().position(|&label| label == text.slice(key.name)).unwrap_or(LABELS.len());
        Some((rank, Heading { name, owner: None, signature: Span { end: value.end_byte() as u32, ..key.signature } }))
    };
    let best = pairs.iter().filter_map(ranked).min_by_key(|(rank, _)| *rank).map(|(_, heading)| heading);
    best.or_else(|| pairs.iter().find_map(|&pair| key(text, pair)))
}

/// The text of a plain value on one line, without its quotes.
fn unquoted(text: &Text, node: Node) -> Option<Span> {
    let is_plain = !MAPPINGS.contains(&node.kind()) && !LISTS.contains(&node.kind());
    let span = Span::from(node.byte_range());
    if !is_plain || span.is_empty() || node.start_position().row != node.end_position().row {
        return None;
    }
    let inner = text.slice(span).strip_prefix(['"', '\'']).and_then(|rest| rest.strip_suffix(['"', '\'']));
    Some(if inner.is_some_and(|it| !it.is_empty()) { Span { start: span.start + 1, end: span.end - 1 } } else { span })
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

fn unwrapped(mut node: Node<'_>) -> Node<'_> {
    while WRAPPERS.contains(&node.kind())
        && let Some(inner) = children(node).pop()
    {
        node = inner;
    }
    node
}

/// Without the comments and blank lines that a grammar counts to what has no closing bracket.
fn end_of(text: &Text, mut node: Node) -> u32 {
    let is_open =
        |kind| [PAIRS, TABLES, WRAPPERS, &["block_mapping", "block_sequence"]].iter().any(|it| it.contains(&kind));
    while is_open(node.kind())
        && let Some(last) = node.children(&mut node.walk()).filter(|child| child.kind() != "comment").last()
    {
        node = last;
    }
    text.as_str()[..node.end_byte()].trim_end().len() as u32
}
