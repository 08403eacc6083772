//! Checks that an edit leaves the other symbols of a file as they are. A lost bracket or an open comment can change
//! them and still parse. Pure.

use rustc_hash::{FxHashMap, FxHashSet};

use super::EditAction;
use super::place::Place;
use crate::edit::plan::Refusal;
use crate::edit::rewrite::RewrittenFile;
use crate::edit::syntax_errors::{self, SyntaxVerdict};
use crate::model::{FileFacts, Span, Symbol, SymbolIndex, SymbolKind, Text, first_of};
use crate::navigate::View;
use crate::syntax::signature::Signature;
use crate::workspace::Definition;

const MAX_NAMED: usize = 5;

/// What the edits of one file are about, in its old text.
#[derive(Default)]
struct Reach {
    /// Replaced or deleted, with all that is inside them.
    taken: FxHashSet<SymbolIndex>,
    /// The same for text that no symbol of the file stands for: a route, or a view of the file.
    taken_spans: Vec<Span>,
    /// They hold an edit or stand beside one. They may grow or shrink, and have to stay.
    around: FxHashSet<SymbolIndex>,
}

pub(super) fn check(it: &RewrittenFile, places: &[Place]) -> Result<(), Refusal> {
    let reach = Reach::of(it, places);
    let (old, new) = (&*it.old_facts, &*it.facts);
    let (mut names, mut texts) = (FxHashSet::default(), FxHashMap::<_, usize>::default());
    for (index, symbol) in standing(new) {
        names.insert((new.qualified_name(index), symbol.kind));
        *texts.entry((new.qualified_name(index), it.text.slice(symbol.span).trim())).or_default() += 1;
    }
    let mut changed = Vec::new();
    for (index, symbol) in standing(old).filter(|(index, _)| !reach.takes(old, *index)) {
        let name = old.qualified_name(index);
        let is_open_ended = matches!(
            symbol.kind,
            SymbolKind::Module | SymbolKind::Component | SymbolKind::Template | SymbolKind::Heading
        );
        let is_kept = if is_open_ended || reach.around.contains(&index) {
            names.contains(&(name.clone(), symbol.kind))
        } else {
            let count =
                texts.get_mut(&(name.clone(), it.old_text.slice(symbol.span).trim())).filter(|count| **count > 0);
            count.map(|count| *count -= 1).is_some()
        };
        changed.extend((!is_kept).then_some(name));
    }
    let complaint = match (&changed[..], &repeated(it)[..], &with_fewer_fragments(it, places)[..]) {
        ([], [], []) => return Ok(()),
        // The error is the cause, and the better thing to tell.
        _ if matches!(syntax_errors::check(it), SyntaxVerdict::NewError(_)) => return Ok(()),
        ([], [], names) => {
            format!("the text has fewer fragments of {} than extract shows; give them all", listed(names))
        }
        ([], names, _) => format!("the edit would define {} a second time; choose another name", listed(names)),
        (names, ..) => format!("the edit would also change or remove {}; edit what holds them all", listed(names)),
    };
    Err(Refusal::of(&it.file.path, format_args!("{complaint}, or force it")))
}

/// A note for each replaced symbol that has lost its documentation or an attribute.
pub(super) fn dropped_parts(it: &RewrittenFile, places: &[Place]) -> Vec<String> {
    let attributes = |text: &Text, symbol: &Symbol| {
        it.file
            .language
            .map_or(0, |language| Signature::read(&language.syntax, text.slice(symbol.signature)).attributes().count())
    };
    let replaced = places.iter().filter(|place| place.edit.action == EditAction::Replace && place.view != View::Docs);
    let replaced = replaced.filter_map(|place| place.fragments.first()).filter(|old| old.file.path == it.file.path);
    let note = |old: &Definition| {
        let (was, name) = (old.symbol(), old.qualified_name());
        let is_successor = |(index, now): &(SymbolIndex, &Symbol)| {
            (&now.name, now.kind) == (&was.name, was.kind)
                && it.written_at(now.name_span.start).is_some()
                && it.facts.qualified_name(*index) == name
        };
        let (_, now) = standing(&it.facts).find(is_successor)?;
        match (was.docs.is_some() && now.docs.is_none(), attributes(&it.text, now) < attributes(&it.old_text, was)) {
            (true, true) => {
                Some(format!("the new {name} lacks the documentation and an attribute that the old one had"))
            }
            (true, false) => Some(format!("the new {name} lacks the documentation that the old one had")),
            (false, true) => Some(format!("the new {name} lacks an attribute that the old one had")),
            (false, false) => None,
        }
    };
    replaced.filter_map(note).collect()
}

impl Reach {
    fn of(it: &RewrittenFile, places: &[Place]) -> Reach {
        let (mut reach, facts) = (Reach::default(), &*it.old_facts);
        for place in places {
            let runs = place.runs.iter().filter(|run| run.file.path == it.file.path);
            if place.fragments.is_empty() && place.takes_symbols_away() {
                reach.taken_spans.extend(runs.map(|run| it.old_text.span_of(run.lines)));
            }
            for fragment in place.fragments.iter().filter(|fragment| fragment.file.path == it.file.path) {
                let span = fragment.symbol().span;
                let holders = facts.symbol_at(span.start).into_iter().flat_map(|inner| facts.chain(inner));
                let holders = holders
                    .filter(|&outer| facts.symbol(outer).span.encloses(span) && facts.symbol(outer).span != span);
                reach.around.extend(holders.chain(fragment.facts.chain(fragment.index)));
                match (place.takes_symbols_away(), fragment.is_route()) {
                    (true, true) => reach.taken_spans.push(span),
                    (true, false) => _ = reach.taken.insert(fragment.index),
                    (false, _) => {}
                }
            }
        }
        reach
    }

    fn takes(&self, facts: &FileFacts, index: SymbolIndex) -> bool {
        facts.chain(index).any(|outer| self.taken.contains(&outer))
            || self.taken_spans.iter().any(|span| span.encloses(facts.symbol(index).span))
    }
}

/// Without the fields that a method brings into being, which move to whichever method assigns them first.
fn standing(facts: &FileFacts) -> impl Iterator<Item = (SymbolIndex, &Symbol)> {
    (0..).zip(facts.own_symbols()).filter(|(index, _)| facts.chain(*index).all(|it| !facts.symbol(it).is_hoisted))
}

/// The functions and types that have more definitions in one scope than they had. The later would hide the earlier.
fn repeated(it: &RewrittenFile) -> Vec<String> {
    let has_overloads = it.file.language.is_some_and(|language| language.semantics.has_overloads());
    let counts = |facts: &FileFacts, text: &Text| {
        let mut counts = FxHashMap::<_, usize>::default();
        for (index, symbol) in standing(facts) {
            let is_local = facts.chain(index).skip(1).any(|outer| facts.symbol(outer).kind.is_callable());
            if (symbol.kind.is_callable() || symbol.kind.is_type())
                && !symbol.is_part
                && !symbol.is_declaration
                && !is_local
            {
                let scope = symbol.parent.map(|parent| facts.symbol(parent).identity);
                let header = has_overloads.then(|| String::from_iter(text.slice(symbol.signature).split_whitespace()));
                *counts.entry((facts.qualified_name(index), scope, header, symbol.kind)).or_default() += 1;
            }
        }
        counts
    };
    let (before, now) = (counts(&it.old_facts, &it.old_text), counts(&it.facts, &it.text));
    let grown = now.into_iter().filter(|(key, count)| before.get(key) == Some(&1) && *count > 1);
    let mut names = Vec::from_iter(grown.map(|((name, ..), _)| name));
    names.sort();
    names
}

/// The groups that stand in one run, and whose new text has only a part of them, as a struct without its `impl` block.
fn with_fewer_fragments(it: &RewrittenFile, places: &[Place]) -> Vec<String> {
    let shrunk = |place: &Place| {
        let [primary, _, ..] = &place.fragments[..] else { return None };
        let is_meant = place.edit.action == EditAction::Replace && place.takes_symbols_away() && place.runs.len() == 1;
        let count =
            |facts: &FileFacts| facts.own_symbols().iter().filter(|it| it.name == primary.symbol().name).count();
        (is_meant && primary.file.path == it.file.path && (1..count(&it.old_facts)).contains(&count(&it.facts)))
            .then(|| primary.qualified_name())
    };
    places.iter().filter_map(shrunk).collect()
}

fn listed(names: &[String]) -> String {
    first_of(names, MAX_NAMED)
}
