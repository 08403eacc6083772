//! Lowers a syntax tree to [`Uses`]: scopes, bindings, and the expressions that names stand in. Resolves nothing, and
//! knows nothing of the file's path.
//!
//! A language that is followed in depth has a [`Lower`] function that matches on the node kinds of its grammar, and
//! tells a [`Walker`] what it finds. The others list their [`NodeKinds`].

mod by_name;
pub mod narrowing;
mod tree;
mod walker;

use std::ops::Range;

pub use by_name::NodeKinds;
use tree::FlatTree;
pub use tree::Node;
use tree_sitter::{Parser, Tree};
pub use walker::{Header, Lower, Outline, Walker};

use super::surroundings::SurroundingsRecorder;
use crate::model::uses::{FILE_SCOPE, Uses};
use crate::model::{Surroundings, Symbol, Text};

/// How many times text within text that the grammar left as tokens is parsed again.
const MAX_EMBEDDING_DEPTH: usize = 4;

/// Also gives the surroundings, which would otherwise take a second walk of the tree.
pub fn extract(lower: Lower, tree: &Tree, text: &Text, symbols: &[Symbol]) -> (Uses, Surroundings) {
    let (mut walker, mut surroundings) = (Walker::new(lower, symbols), SurroundingsRecorder::default());
    walker.walk(&FlatTree::new(tree, text.as_str(), |node| surroundings.visit(node)), FILE_SCOPE);
    for _ in 0..MAX_EMBEDDING_DEPTH {
        for (range, scope) in std::mem::take(&mut walker.embedded) {
            if let Some(part) = parse_part(tree, text, range) {
                walker.walk(&FlatTree::new(&part, text.as_str(), |_| {}), scope);
            }
        }
    }
    (walker.finish(), surroundings.finish())
}

fn parse_part(whole: &Tree, text: &Text, bytes: Range<usize>) -> Option<Tree> {
    let point = |offset: usize| {
        let (line, column) = text.position_of(offset as u32);
        tree_sitter::Point { row: line as usize - 1, column: column as usize - 1 }
    };
    let (start_point, end_point) = (point(bytes.start), point(bytes.end));
    let range = tree_sitter::Range { start_byte: bytes.start, end_byte: bytes.end, start_point, end_point };
    let mut parser = Parser::new();
    parser.set_language(&whole.language()).ok()?;
    parser.set_included_ranges(&[range]).ok()?;
    parser.parse(text.as_str(), None)
}
