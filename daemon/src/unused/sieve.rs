//! Drops most symbols in one pass over the files that mention them, as asking for the uses of each would cost too much.
//! It may drop one that is unused, and keep one that is not.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::is_examined;
use crate::model::Name;
use crate::model::uses::Expr;
use crate::symbols::Resolver;
use crate::workspace::{Definition, File, Snapshot};

/// A resolver keeps all that it has read.
const FILES_PER_RESOLVER: usize = 256;

/// By path and place.
pub(super) fn suspects(snapshot: &Snapshot, files: &[&File]) -> Vec<Definition> {
    let mut by_name = FxHashMap::<Name, Vec<Definition>>::default();
    for &file in files {
        let Ok(facts) = snapshot.facts(file) else { continue };
        for (index, symbol) in (0..).zip(&facts.symbols).filter(|(_, symbol)| is_examined(symbol)) {
            let definition = Definition { file: file.clone(), facts: facts.clone(), index };
            by_name.entry(symbol.name.clone()).or_default().push(definition);
        }
    }
    // Most names are used in their own file, and then need no look-up.
    strike_used(snapshot, files, &mut by_name);
    let own = BTreeSet::from_iter(files.iter().map(|file| &file.path));
    let mentioning = by_name.keys().flat_map(|name| snapshot.files_mentioning(name));
    let others = BTreeMap::from_iter(mentioning.filter(|it| !own.contains(&it.path)).map(|it| (it.path.clone(), it)));
    strike_used(snapshot, &Vec::from_iter(others.values()), &mut by_name);

    let mut suspects = Vec::from_iter(by_name.into_values().flatten());
    suspects.sort_by(|a, b| (&a.file.path, a.index).cmp(&(&b.file.path, b.index)));
    suspects
}

fn strike_used(snapshot: &Snapshot, files: &[&File], by_name: &mut FxHashMap<Name, Vec<Definition>>) {
    for files in files.chunks(FILES_PER_RESOLVER) {
        let mut resolver = Resolver::new(snapshot);
        for file in files.iter().take_while(|_| !snapshot.is_cancelled()) {
            strike_used_in(&mut resolver, file, by_name);
        }
    }
}

fn strike_used_in(resolver: &mut Resolver, file: &File, by_name: &mut FxHashMap<Name, Vec<Definition>>) {
    let (unit, family) = (resolver.load(file), |file: &File| file.language.map(|it| it.family()));
    for reference in unit.uses().references() {
        let name = unit.uses().names.get(reference.name);
        let Some(namesakes) = by_name.get_mut(name) else { continue };
        let mut around = unit.facts.symbol_at(reference.at).into_iter().flat_map(|it| unit.facts.chain(it));
        if around.any(|it| unit.facts.symbol(it).name == name) {
            continue;
        }
        let (targets, is_open) = resolver.targets(&unit, reference);
        let targets = Vec::from_iter(targets.into_iter().map(|it| resolver.definition(it)));
        let is_member = matches!(unit.uses().expr(reference.expr), Expr::Member { .. });
        namesakes.retain(|it| {
            // What seems to be a library's object may be one of ours.
            let is_possible = is_open || targets.is_empty() && it.symbol().parent.is_some();
            // A function may be assigned to a variable of the function around it.
            let is_in_variable = targets.is_empty()
                && it.file.path == file.path
                && it.parent().is_some_and(|it| it.symbol().kind.is_callable());
            !(is_member && is_possible && family(&it.file) == family(file) || is_in_variable || targets.contains(it))
        });
        if namesakes.is_empty() {
            by_name.remove(name);
        }
    }
}
