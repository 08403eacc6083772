//! Finds the tags in the comments before a node.

use super::doc_types::{self, TypeReader};
use super::names::{Piece, is_name_letter};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// Each tag's name without its `@` and any tool's prefix, and the text up to the next tag. Those for a tool come first,
/// as they are the more exact.
pub(super) struct Docblock<'t>(Vec<(&'t str, Piece<'t>)>);

/// What a tag such as `@param Cart $cart` says.
#[derive(Clone, Copy)]
pub(super) struct TypedName<'t> {
    pub class: ExprId,
    /// With its `$`.
    pub name: Option<Piece<'t>>,
}

impl<'t> Docblock<'t> {
    pub fn before(node: Node<'t>) -> Docblock<'t> {
        let after_attributes = node.tokens().nth(1).filter(|_| node.has("attribute_list"));
        let (mut for_tools, mut plain) = (Vec::new(), Vec::new());
        for token in std::iter::once(node).chain(after_attributes) {
            let text = token.leading_text();
            let gap = Piece { text, at: token.start() - text.len() as u32 };
            for tag in block_comments(text).flat_map(tags) {
                let (name, rest) = tag.split_at(tag.find(|it| !is_name_letter(it) && it != '-').unwrap_or(tag.len()));
                match ["phpstan-", "psalm-"].iter().find_map(|tool| name.strip_prefix(tool)) {
                    Some(name) => for_tools.push((name, gap.part(rest))),
                    None => plain.push((name, gap.part(rest))),
                }
            }
        }
        for_tools.extend(plain);
        Docblock(for_tools)
    }

    pub fn tags(&self, names: &[&str]) -> impl Iterator<Item = Piece<'t>> {
        self.0.iter().filter(|(name, _)| names.contains(name)).map(|&(_, rest)| rest)
    }

    pub fn types(&self, w: &mut Walker, names: &[&str]) -> Vec<ExprId> {
        self.tags(names).map(|tag| TypeReader::new(tag).read(w)).collect()
    }

    pub fn typed_names(&self, w: &mut Walker, names: &[&str]) -> Vec<TypedName<'t>> {
        let read = |tag: Piece<'t>| {
            let mut reader = TypeReader::new(tag);
            // Some write the variable first.
            let first = reader.variable();
            let class = reader.read(w);
            TypedName { class, name: first.or_else(|| reader.any_variable()) }
        };
        self.tags(names).map(read).collect()
    }

    /// Binds the type parameters in the current scope.
    pub fn templates(&self, w: &mut Walker) -> Vec<ExprId> {
        let mut seen = rustc_hash::FxHashSet::default();
        let declared = self.tags(&["template", "template-covariant", "template-contravariant"]);
        declared.filter_map(|tag| doc_types::template(w, tag, |name| seen.insert(name))).collect()
    }
}

/// The type that tags give to a variable. A tag without a name is about any.
pub(super) fn type_of(tags: &[TypedName], variable: &str) -> Option<ExprId> {
    tags.iter().find(|tag| tag.name.is_none_or(|name| name.text == variable)).map(|tag| tag.class)
}

/// The insides of the `/* */` among blanks and comments.
fn block_comments(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            match rest.trim_start().strip_prefix("/*") {
                Some(opened) => {
                    let (inside, after) = opened.split_once("*/")?;
                    rest = after;
                    return Some(inside);
                }
                None => rest = rest.trim_start().split_once('\n')?.1,
            }
        }
    })
}

/// Each from after its `@`, which must begin a line.
fn tags(comment: &str) -> Vec<&str> {
    let begins_line = |&at: &usize| {
        let before = comment[..at].trim_end_matches([' ', '\t', '*']);
        before.is_empty() || before.ends_with(['\n', '\r'])
    };
    let starts = Vec::from_iter(comment.match_indices('@').map(|(at, _)| at).filter(begins_line));
    let ends = starts.iter().skip(1).copied().chain([comment.len()]);
    starts.iter().zip(ends).map(|(start, end)| &comment[start + 1..end]).collect()
}
