//! Calls in a loop over a literal table, as in `mounts.forEach((it) => app.use(it.path, it.router))`.

use super::holders::is_function;
use crate::frameworks::common::*;
use crate::model::wiring::{Piece, Spelling};
use crate::syntax::lower::Node;

const MAX_ROWS: usize = 256;
/// How far above a call its loop is sought.
const MAX_LEVELS: usize = 10;

/// One turn of the loop around a call.
pub struct Row<'t> {
    code: Code<'t>,
    /// What the loop binds. None if there is no loop.
    pattern: Option<Node<'t>>,
    /// An item of a list, or a pair of an object. None if the file does not show the table.
    item: Option<Node<'t>>,
}

/// The pattern of a loop, and what it runs over.
fn loop_at(node: Node) -> Option<(Node, Node)> {
    if node.kind() == "for_in_statement" {
        return node.field("left").zip(node.field("right"));
    }
    let call = CallSite::of(node.ancestors().nth(1).filter(|_| is_function(node))?)?;
    let parameter = node.field("parameter").or(node.inside("parameters").next())?;
    let table = call.receiver.filter(|_| call.is("forEach") || call.is("map"))?;
    Some((parameter.field("pattern").unwrap_or(parameter), table))
}

impl<'t> Row<'t> {
    /// Never empty.
    pub fn around(code: Code<'t>, call: Node<'t>) -> Vec<Row<'t>> {
        let Some((pattern, table)) = call.ancestors().take(MAX_LEVELS).find_map(loop_at) else {
            return vec![Row { code, pattern: None, item: None }];
        };
        let object = CallSite::of(table).filter(|it| it.is("entries")).and_then(|it| it.argument(0));
        let table = unwrapped(object.unwrap_or(table));
        let table = Some(code.assigned(table).unwrap_or(table));
        let literal = table.filter(|it| it.kind() == if object.is_some() { "object" } else { "array" });
        let row = |item| Row { code, pattern: Some(pattern), item };
        let items = literal.into_iter().flat_map(Node::children).take(MAX_ROWS);
        let rows = Vec::from_iter(items.map(|item| row(Some(unwrapped(item)))));
        if rows.is_empty() { vec![row(None)] } else { rows }
    }

    /// What a node stands for in this turn.
    pub fn node(&self, node: Node<'t>) -> Node<'t> {
        self.filled(node).unwrap_or(node)
    }

    fn filled(&self, node: Node<'t>) -> Option<Node<'t>> {
        let (pattern, item) = self.pattern.zip(self.item)?;
        let is_it = |name: Node| name.text() == node.text();
        match (node.kind(), pattern.kind()) {
            ("member_expression", _) => entry(self.filled(node.field("object")?)?, node.field("property")?.text()),
            ("identifier", "identifier") => is_it(pattern).then_some(item),
            ("identifier", "array_pattern") => item.children().nth(pattern.children().position(is_it)?),
            ("identifier", "object_pattern") => {
                let part = pattern.children().find(|part| is_it(part.field("value").unwrap_or(*part)))?;
                entry(item, part.field("key").unwrap_or(part).text())
            }
            _ => None,
        }
    }

    pub fn spelling(&self, node: Node<'t>) -> Spelling {
        let spell = |node: Node<'t>| match node.kind() {
            "property_identifier" => Spelling::of(node.text()),
            _ => self.code.spelling(node),
        };
        let mut whole = Spelling::default();
        for piece in spell(node).0 {
            let is_piece = |part: &Node| self.item.is_some() && piece == Piece::Value(self.code.expr(*part));
            match node.descendants().filter(is_piece).find_map(|part| self.filled(part)) {
                Some(value) => whole.append(&spell(value)),
                None => whole.append(&Spelling(vec![piece])),
            }
        }
        whole
    }

    /// Whether a node depends on a table that the file does not show.
    pub fn is_computed(&self, node: Node<'t>) -> bool {
        let inner = |it: &Node<'t>| it.field("object").or(it.field("function"));
        let start = std::iter::successors(Some(node), inner).last().unwrap_or(node);
        let is_bound = |pattern: Node| pattern.descendants().any(|name| name.text() == start.text());
        self.item.is_none() && self.pattern.is_some_and(|it| is_bound(it) || node.kind() == "subscript_expression")
    }
}
