//! The name that a cursor stands in or just behind.

use crate::model::{FileFacts, Span, SymbolKind, Text};
use crate::navigate::AskedName;
use crate::servers::FileSpan;
use crate::symbols::{facts_with_routes, group_of};
use crate::syntax::signature::is_word;
use crate::workspace::{Changed, Definition, File, Snapshot};

pub struct NameAtCursor {
    pub subject: AskedName,
    /// With marks such as `$` or `?`.
    pub span: Span,
    /// Where its word begins, behind any marks.
    pub word_start: u32,
    /// Else it is a keyword, or a word of a comment or a string.
    pub is_identifier: bool,
}

pub fn name_at(snapshot: &Snapshot, file: &File, offset: u32) -> Result<Option<NameAtCursor>, Changed> {
    // The routes of a file depend on others, and are worked out only where one may stand.
    let (mut facts, text) = (snapshot.facts(file)?, snapshot.text(file)?);
    let marked = identifier_at(&facts, &text, offset).and_then(|name| {
        let first_letter = text.slice(name).find(is_word)?;
        word_at(&text, name.start + first_letter as u32)
    });
    let here = word_at(&text, offset);
    let Some(word) = here.filter(|word| word.contains(offset)).or(marked).or(here) else { return Ok(None) };
    let identifier = identifier_at(&facts, &text, word.start);
    if identifier.is_none() {
        facts = facts_with_routes(snapshot, file)?;
    }
    // The name of an `impl` block is a use of its type.
    let mut symbols = (0..).zip(&facts.symbols);
    let defined = symbols.find(|(_, it)| it.kind != SymbolKind::Impl && it.name_span.contains(word.start));
    let subject = match defined {
        Some((index, _)) => {
            AskedName::Symbol(group_of(snapshot, &Definition { file: file.clone(), facts: facts.clone(), index }))
        }
        None => AskedName::Use(FileSpan { file: file.clone(), span: word }),
    };
    let span = identifier.filter(|name| name.encloses(word)).unwrap_or(word);
    Ok(Some(NameAtCursor { subject, span, word_start: word.start, is_identifier: identifier.is_some() }))
}

/// The whole name that begins at a place, of which only the start may be known.
pub(super) fn whole_name(snapshot: &Snapshot, FileSpan { file, span }: &FileSpan) -> Span {
    let whole = || identifier_at(&*snapshot.facts(file).ok()?, &*snapshot.text(file).ok()?, span.start);
    if span.is_empty() && span.start > 0 { whole().unwrap_or(*span) } else { *span }
}

fn identifier_at(facts: &FileFacts, text: &Text, offset: u32) -> Option<Span> {
    let uses = &facts.uses;
    let defined = facts.symbols.iter().map(|it| it.name_span).find(|name| name.contains(offset));
    let bound =
        || uses.binding_at(offset).map(|it| Span { start: it.at, end: it.at + uses.names.get(it.name).len() as u32 });
    let name = defined.or_else(|| uses.reference_at(offset).map(|it| uses.span_of(it))).or_else(bound)?;
    // The facts may have a name in another spelling than the text, and so of another length.
    text.as_str().get(name.range()).map(|_| name)
}

fn word_at(text: &Text, offset: u32) -> Option<Span> {
    let (before, after) = text.as_str().split_at_checked(offset as usize)?;
    let end = text.as_str().len() - after.trim_start_matches(is_word).len();
    Some(Span::from(before.trim_end_matches(is_word).len()..end)).filter(|word| !word.is_empty())
}
