//! Finds the tests of a file that a recorded run does not show to have run in full.

use std::collections::BTreeSet;

use super::functions::functions;
use crate::model::{EdgeKind, FileFacts, Name, Role, Span, SymbolIndex};
use crate::syntax::signature::is_word;
use crate::workspace::{Changed, Definition, File, Snapshot};

/// The tests of more classes than this above one class are not sought, which also ends a cycle of them.
const MAX_BASES: usize = 16;

/// `seen` is as in [`super::record::Test::cases`].
pub(super) fn unseen(snapshot: &Snapshot, file: &File, seen: &BTreeSet<Name>) -> Result<Vec<Definition>, Changed> {
    let facts = snapshot.facts(file)?;
    let definition = |index| Definition { file: file.clone(), facts: facts.clone(), index };
    let mut cases = Vec::from_iter(cases_in(&facts, None).map(|case| (None, definition(case))));
    let mut bases = BTreeSet::new();
    let is_group =
        |index| facts.chain(index).map(|it| facts.symbol(it).kind).all(|it| !it.is_callable() && !it.is_value());
    for (index, class) in (0..).zip(&facts.symbols).filter(|&(index, _)| is_group(index)) {
        for (steps, owner) in lineage(snapshot, definition(index))?.into_iter().enumerate() {
            bases.extend((steps > 0).then(|| owner.symbol().name.clone()));
            cases
                .extend(cases_in(&owner.facts, Some(owner.index)).map(|case| (Some(&class.name), owner.sibling(case))));
        }
    }
    // A runner takes the tests of a mixin only through the classes that derive from it.
    cases.retain(|(class, _)| class.is_none_or(|it| !bases.contains(it) || it.starts_with("Test")));
    let names_classes = seen.iter().any(|name| name.contains('.'));
    let mut namesakes = Vec::from_iter(cases.iter().map(|(_, case)| case.symbol().name.clone()));
    namesakes.sort_unstable();
    let is_unique = |name: &Name| namesakes.get(namesakes.partition_point(|it| it < name) + 1) != Some(name);
    let mut unseen = Vec::new();
    for (class, case) in cases {
        let name = &case.symbol().name;
        let has_run = match class {
            Some(class) if names_classes => seen.contains(format!("{class}.{name}").as_str()),
            _ => seen.contains(name) && (names_classes || is_unique(name)),
        };
        if !has_run || may_run_in_part(snapshot, &case)? {
            unseen.push(case);
        }
    }
    Ok(unseen)
}

fn cases_in(facts: &FileFacts, parent: Option<SymbolIndex>) -> impl Iterator<Item = SymbolIndex> {
    let inside = functions(facts).filter(move |(_, it)| it.parent == parent);
    let cases = inside.filter(|(_, it)| it.is_test || it.name.to_ascii_lowercase().starts_with("test"));
    cases.map(|(index, _)| index)
}

/// A class, and the classes of test code that have the names of its bases.
fn lineage(snapshot: &Snapshot, class: Definition) -> Result<Vec<Definition>, Changed> {
    let (mut all, mut done) = (vec![class], 0);
    while let Some(class) = all.get(done).filter(|_| done < MAX_BASES).cloned() {
        done += 1;
        let (uses, header) = (&class.facts.uses, class.symbol().signature);
        for base in uses.references().filter(|it| it.kind == EdgeKind::Inherit && header.contains(it.at)) {
            let name = uses.names.get(base.name);
            for file in snapshot.files_defining(name).iter().filter(|file| file.role == Role::Test) {
                let facts = snapshot.facts(file)?;
                let named = (0..).zip(&facts.symbols).filter(|(_, it)| it.name == name && it.kind.is_type());
                let found = named.map(|(index, _)| Definition { file: file.clone(), facts: facts.clone(), index });
                let new = Vec::from_iter(found.filter(|it| !all.contains(it)));
                all.extend(new);
            }
        }
    }
    Ok(all)
}

/// Whether a test skips itself, or has parameters with marks of their own.
fn may_run_in_part(snapshot: &Snapshot, case: &Definition) -> Result<bool, Changed> {
    let (text, symbol) = (snapshot.text(&case.file)?, case.symbol());
    let words = |span| text.slice(span).split(|character| !is_word(character));
    let body = Span { start: symbol.signature.end, end: symbol.span.end.max(symbol.signature.end) };
    let skips = |word| matches!(word, "skip" | "skipTest" | "importorskip" | "Skip" | "Skipf" | "SkipNow" | "SkipTest");
    Ok(words(symbol.signature).any(|word| word == "marks") || words(body).any(skips))
}
