//! Tells where one name is both a key and a value, as in `{ total }`, so that only one of the two may have to change.

use super::scopes::{is_member, references_at};
use super::sheet::Part;
use super::spelling::{is_in_tag, is_word_letter, sides};
use crate::graph::holds_members;
use crate::lang::Language;
use crate::model::uses::{Binding, DEFAULT_EXPORT, Expr, FILE_SCOPE, Uses};
use crate::model::{EdgeKind, FileFacts, Span, Surrounding, Text};

/// The key of the shorthand at `span`, if that is one. `bindings` are those that stand there.
pub(super) fn key_at(
    language: &Language,
    facts: &FileFacts,
    text: &Text,
    span: Span,
    bindings: &[Binding],
) -> Option<Part> {
    let (shorthand, uses, (before, after)) = (language.naming.shorthand?, &facts.uses, sides(text, span));
    if is_in_tag_of_markup(language, facts, before) {
        let is_attribute = after.starts_with('}') && before.strip_suffix('{')?.ends_with(char::is_whitespace);
        return is_attribute.then(|| Part::Key { start: span.start - 1, separator: "=" });
    }
    let values = references_at(uses, span).filter(|it| it.kind == EdgeKind::Reference);
    let (keys, names): (Vec<_>, Vec<_>) = values.partition(|&it| is_member(uses, it));
    let is_pattern = keys.iter().any(|key| bindings.iter().any(|it| it.value == key.expr));
    let is_literal =
        !names.is_empty() && (!keys.is_empty() || bindings.iter().any(|it| holds_members(uses.scope(it.scope).kind)));
    let mut head = before;
    for modifier in shorthand.modifiers {
        head = head.trim_end().strip_suffix(modifier).filter(|rest| !rest.ends_with(is_word_letter)).unwrap_or(head);
    }
    (is_pattern || is_literal).then_some(Part::Key { start: head.len() as u32, separator: shorthand.separator })
}

/// Whether a name is all of an attribute such as `:total` or `bind:total`, which passes the variable of that name.
pub(super) fn is_bare_directive(language: &Language, facts: &FileFacts, text: &Text, span: Span) -> bool {
    let (before, after) = sides(text, span);
    before.ends_with(':') && !after.starts_with('=') && is_in_tag_of_markup(language, facts, before)
}

/// Whether a name is read and assigned at once, as in `total += 1`.
pub(super) fn is_updated(text: &Text, span: Span) -> bool {
    let after = sides(text, span).1.trim_start_matches(' ');
    let rest = after.trim_start_matches(['+', '-', '*', '/', '%', '|', '&', '^']);
    rest.len() < after.len() && rest.starts_with('=')
}

fn is_in_tag_of_markup(language: &Language, facts: &FileFacts, before: &str) -> bool {
    language.syntax.container().is_some()
        && facts.surroundings.at((before.len() as u32).saturating_sub(1)) == Surrounding::Markup
        && is_in_tag(before)
}

/// Whether a binding is a key of the object that its file exports as a whole.
pub(super) fn is_export(uses: &Uses, key: &Binding) -> bool {
    let is_own = |it: &Binding| matches!(uses.expr(it.value), Expr::Instance(class) if uses.expr(class) == Expr::Scope(key.scope));
    uses.bindings_named(DEFAULT_EXPORT, FILE_SCOPE).iter().any(is_own)
}
