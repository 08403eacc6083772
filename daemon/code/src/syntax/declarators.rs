//! Finds one name's share of a statement that defines several, as `int a = 1, b = 2;` does.

use tree_sitter::Node;

use super::query::DefinitionMatch;
use crate::model::Span;

/// The parts of the signature of `all[at]` that are not about the other names: what comes before the first of them,
/// its own declarator, and what follows the last. None if the statement defines no other.
pub fn own_share(all: &[DefinitionMatch], at: usize, signature: Span) -> Option<[Span; 3]> {
    let last = all.len() - 1;
    if last == 0 || [0, last].iter().any(|&end| all[end].node != all[at].node) {
        return None;
    }
    let start = |at| declarator(all, at).start_byte() as u32;
    let (own_end, rest) = match at == last {
        true => (signature.end, signature.end),
        false => (start(at + 1), declarator(all, last).end_byte() as u32),
    };
    let within = |offset: u32| offset.clamp(signature.start, signature.end);
    let parts = [(signature.start, start(0)), (start(at), own_end), (rest, signature.end)];
    Some(parts.map(|(start, end)| Span { start: within(start), end: within(end.max(start)) }))
}

/// The largest node that holds this name and neither of its neighbours.
fn declarator<'tree>(all: &[DefinitionMatch<'tree>], at: usize) -> Node<'tree> {
    let DefinitionMatch { node, name, .. } = all[at];
    let neighbours = [at.checked_sub(1).map(|before| &all[before]), all.get(at + 1)];
    let is_own =
        |node: &Node| !neighbours.iter().flatten().any(|other| node.byte_range().contains(&other.name.start_byte()));
    let inward = |outer: &Node<'tree>| (*outer != name).then(|| outer.child_with_descendant(name)).flatten();
    std::iter::successors(Some(node), inward).find(is_own).unwrap_or(name)
}
