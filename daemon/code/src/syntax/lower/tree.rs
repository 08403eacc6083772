//! A syntax tree copied into one array. It is far cheaper to walk than tree-sitter's own, and no recursion over it can
//! go deeper than [`MAX_DEPTH`].

use crate::model::Span;

/// How deep a walk may descend from where it began. Nodes at this depth seem to have no kind and no children.
const MAX_DEPTH: u16 = 150;
/// How many levels below a node the code that lowers it may have to look at.
const LOOKAHEAD: u16 = 10;

pub struct FlatTree<'t> {
    /// Parents before their children, without comments.
    entries: Vec<Entry<'t>>,
    text: &'t str,
}

struct Entry<'t> {
    kind: &'t str,
    field: &'t str,
    start: u32,
    end: u32,
    /// The index past the last descendant.
    after: u32,
    /// The root is its own.
    parent: u32,
    is_named: bool,
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t FlatTree<'t>,
    index: u32,
    depth: u16,
}

/// Looks up the name of a kind or a field once for each number.
fn cached<'t>(names: &mut Vec<Option<&'t str>>, id: u16, name: impl FnOnce() -> &'t str) -> &'t str {
    let id = usize::from(id);
    if names.len() <= id {
        names.resize(id + 1, None);
    }
    names[id].get_or_insert_with(name)
}

impl<'t> FlatTree<'t> {
    /// Shows `visit` each node in turn, comments too.
    pub fn new(tree: &'t tree_sitter::Tree, text: &'t str, mut visit: impl FnMut(tree_sitter::Node)) -> FlatTree<'t> {
        let mut entries: Vec<Entry> = Vec::with_capacity(tree.root_node().descendant_count());
        let (mut kinds, mut fields, mut open) = (Vec::new(), Vec::new(), Vec::new());
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();
            visit(node);
            let kind = if node.is_error() { "ERROR" } else { cached(&mut kinds, node.kind_id(), || node.kind()) };
            if !kind.ends_with("comment") {
                let field_name = || cursor.field_name().unwrap_or_default();
                let field = cursor.field_id().map_or("", |id| cached(&mut fields, id.get(), field_name));
                let (start, end, after) = (node.start_byte() as u32, node.end_byte() as u32, entries.len() as u32 + 1);
                let parent = open.last().map_or(0, |&parent| parent as u32);
                entries.push(Entry { kind, field, start, end, after, parent, is_named: node.is_named() });
                if cursor.goto_first_child() {
                    open.push(entries.len() - 1);
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else { return FlatTree { entries, text } };
                entries[parent].after = entries.len() as u32;
                cursor.goto_parent();
            }
        }
    }

    /// The names that stand in a syntax error, each with whether a `(` follows it.
    pub fn names_in_errors(&'t self) -> Vec<(Node<'t>, bool)> {
        let (mut names, mut error_end) = (Vec::new(), 0);
        for (entry, index) in self.entries.iter().zip(0..) {
            if entry.kind == "ERROR" {
                error_end = error_end.max(entry.after);
            } else if index < error_end && entry.after == index + 1 && entry.kind.ends_with("identifier") {
                names.push((self.node(index), self.text.as_bytes().get(entry.end as usize) == Some(&b'(')));
            }
        }
        names
    }

    /// Begins a walk at the node with this [`Node::index`]; the root's is 0.
    pub fn node(&'t self, index: u32) -> Node<'t> {
        Node { tree: self, index, depth: 0 }
    }
}

impl<'t> Node<'t> {
    fn entry(self) -> &'t Entry<'t> {
        &self.tree.entries[self.index as usize]
    }

    pub fn index(self) -> u32 {
        self.index
    }

    /// Whether only a new walk can see into this node.
    pub fn is_too_deep(self) -> bool {
        self.depth >= MAX_DEPTH
    }

    /// Whether this walk can see enough of the node to lower it.
    pub fn has_room(self) -> bool {
        self.depth + LOOKAHEAD < MAX_DEPTH
    }

    pub fn kind(self) -> &'t str {
        if self.is_too_deep() { "" } else { self.entry().kind }
    }

    /// The field of its parent that this node fills, or nothing.
    pub fn role(self) -> &'t str {
        self.entry().field
    }

    pub fn start(self) -> u32 {
        self.entry().start
    }

    pub fn end(self) -> u32 {
        self.entry().end
    }

    pub fn span(self) -> Span {
        Span { start: self.start(), end: self.end() }
    }

    /// The nodes around this one, innermost first. Each begins a new walk.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'t>> {
        let parent = |node: &Node<'t>| (node.index > 0).then(|| node.tree.node(node.entry().parent));
        std::iter::successors(parent(&self), parent).take(MAX_DEPTH.into())
    }

    /// This node and the named ones below it, parents first. Each begins a new walk.
    pub fn descendants(self) -> impl Iterator<Item = Node<'t>> {
        (self.index..self.entry().after).map(|index| self.tree.node(index)).filter(|node| node.entry().is_named)
    }

    /// The innermost node of the whole tree that holds a byte, if it has no children.
    pub fn leaf_at(self, offset: u32) -> Option<Node<'t>> {
        let last_begun = self.tree.entries.partition_point(|entry| entry.start <= offset).checked_sub(1)?;
        Some(self.tree.node(last_begun as u32)).filter(|node| offset < node.end())
    }

    pub fn text(self) -> &'t str {
        self.tree.text.get(self.start() as usize..self.end() as usize).unwrap_or_default()
    }

    /// The comments and blanks between the token before this node and the node.
    pub fn leading_text(self) -> &'t str {
        let mut earlier = self.tree.entries[..self.index as usize].iter().rev();
        let start = earlier.find(|entry| entry.after <= self.index).map_or(0, |token| token.end);
        self.tree.text.get(start as usize..self.start() as usize).unwrap_or_default()
    }

    /// All children, with keywords and punctuation.
    pub fn tokens(self) -> impl Iterator<Item = Node<'t>> {
        let after = if self.is_too_deep() { self.index } else { self.entry().after };
        let child = move |index| (index < after).then_some(Node { tree: self.tree, index, depth: self.depth + 1 });
        std::iter::successors(child(self.index + 1), move |before| child(before.entry().after))
    }

    /// The named children.
    pub fn children(self) -> impl Iterator<Item = Node<'t>> {
        self.tokens().filter(|child| child.entry().is_named)
    }

    pub fn first(self) -> Option<Node<'t>> {
        self.children().next()
    }

    pub fn last(self) -> Option<Node<'t>> {
        self.children().last()
    }

    pub fn fields(self, field: &'static str) -> impl Iterator<Item = Node<'t>> {
        self.children().filter(move |child| child.role() == field)
    }

    pub fn field(self, field: &'static str) -> Option<Node<'t>> {
        self.fields(field).next()
    }

    /// The named children of the node in a field.
    pub fn inside(self, field: &'static str) -> impl Iterator<Item = Node<'t>> {
        self.field(field).into_iter().flat_map(Node::children)
    }

    /// The first child of a kind, which may be a keyword or punctuation.
    pub fn child(self, kind: &str) -> Option<Node<'t>> {
        self.tokens().find(|child| child.kind() == kind)
    }

    pub fn has(self, kind: &str) -> bool {
        self.child(kind).is_some()
    }
}
