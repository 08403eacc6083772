//! The turns of a `foreach` over a literal array, in which one statement makes a route for each entry.

use crate::frameworks::common::*;
use crate::model::wiring::{Piece, Spelling};
use crate::syntax::lower::Node;

const MAX_TURNS: usize = 256;
/// How far above a statement its loop is sought, and how many statements of a file are searched for the array.
const MAX_LEVELS: usize = 6;
const MAX_STATEMENTS: usize = 200;

/// The variables of a loop, each with the key or the value that it holds.
#[derive(Clone, Default)]
pub(super) struct Turn<'t>(Vec<(&'t str, Node<'t>)>);

impl<'t> Turn<'t> {
    /// Outside a loop, and in one over what is not known, that is one without variables.
    pub fn all(code: Code<'t>, statement: Node<'t>) -> Vec<Turn<'t>> {
        let of_loop = |node: Node<'t>| {
            let (array, target) = (literal(code, node.first()?), node.children().nth(1)?);
            let (key, value) = if target.kind() == "pair" { (target.first(), target.last()?) } else { (None, target) };
            let turn = |entry: Labelled<'t>| {
                let pairs = key.zip(entry.label).into_iter().chain([(value, entry.value)]);
                Turn(pairs.map(|(variable, held)| (variable.text(), held)).collect())
            };
            Some(Vec::from_iter(entries(array).take(MAX_TURNS).map(turn))).filter(|all| !all.is_empty())
        };
        let around = statement.ancestors().take(MAX_LEVELS).find(|it| it.kind() == "foreach_statement");
        around.and_then(of_loop).unwrap_or_else(|| vec![Turn::default()])
    }

    fn held(&self, variable: &str) -> Option<Node<'t>> {
        self.0.iter().find(|(name, _)| *name == variable).map(|&(_, held)| held)
    }

    pub fn value(&self, node: Node<'t>) -> Node<'t> {
        self.held(node.text()).unwrap_or(node)
    }

    pub fn spelling(&self, code: Code<'t>, node: Node<'t>) -> Spelling {
        let mut whole = Spelling::default();
        for piece in code.spelling(node).0 {
            let variable = if let Piece::Value(expr) = piece { code.facts.uses.last_name(expr) } else { None };
            whole.append(&variable.and_then(|it| self.held(it)).map_or(Spelling(vec![piece]), |it| code.spelling(it)));
        }
        whole
    }
}

/// The closure of a group takes a variable over from the top of its file.
fn literal<'t>(code: Code<'t>, sequence: Node<'t>) -> Node<'t> {
    let assignments = code.root.children().take(MAX_STATEMENTS).filter_map(|it| sides_of_assignment(it.first()?));
    let at_top = || assignments.filter(|(name, _)| name.text() == sequence.text()).last().map(|(_, value)| value);
    code.assigned(sequence).or_else(at_top).unwrap_or(sequence)
}
