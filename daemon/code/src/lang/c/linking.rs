//! Which bodies a prototype stands for, where several files have one and only the build says which is linked.
//!
//! A file that includes the prototype implements it, so each such body has the prototype's callers. Any other body of
//! that name gets them as leads. The names of the files say nothing: a tool's `lib/slab.c` need not be `slab.h`'s.
//!
//! The build also chooses among headers of one name, such as each architecture's `asm/io.h`. A body in one that is as
//! likely as the one taken has its callers too, and a body in a less likely one has them as leads.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::modules::{beside, likelihood};
use crate::model::uses::{Expr, ScopeKind};
use crate::model::{Name, SymbolKind};
use crate::resolve::{
    Candidates, Lookup, Meaning, Overloading, Resolver, SymbolId, Unit, UnitId, Value, Want, has_body,
};

/// How many headers are followed from one file.
const MAX_INCLUDES: usize = 2_000;

#[derive(Default)]
struct Includes {
    direct: FxHashMap<UnitId, Rc<[UnitId]>>,
    /// All that one file includes. The uses of a file are resolved one after another.
    last: Option<(UnitId, Rc<FxHashSet<UnitId>>)>,
    /// Whether the first file includes the second.
    pairs: FxHashMap<(UnitId, UnitId), bool>,
    /// What the second file is to the includes of the first.
    rivals: FxHashMap<(UnitId, UnitId), Option<Rival>>,
    /// For each specifier that takes a search path: the files that include it, and the header that was taken for each.
    guesses: FxHashMap<Name, FxHashMap<UnitId, UnitId>>,
}

/// How a header compares with another that was taken for an include which may mean either.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rival {
    LessLikely,
    AsLikely,
}

pub fn is_header(unit: &Unit) -> bool {
    !matches!(unit.file.path.extension(), Some("c" | "C" | "cc" | "cpp" | "cxx" | "c++" | "cu"))
}

/// Keeps what `from` includes and the bodies that implement that. Gives the other bodies as suspects.
pub fn choose_body(resolver: &mut Resolver, from: &Unit, candidates: &mut Candidates) -> Meaning {
    let known = resolver.table::<Includes>().last.clone().filter(|(id, _)| *id == from.id);
    if known.is_none() {
        resolver.table::<Includes>().rivals.clear();
    }
    let included = known.map_or_else(|| Rc::new(all_included(resolver, from.id)), |(_, included)| included);
    resolver.table::<Includes>().last = Some((from.id, included.clone()));
    if !candidates.iter().any(|(unit, _)| included.contains(&unit.id)) {
        return Meaning::missing();
    }
    let bodies: Candidates =
        candidates.extract_if(.., |(unit, _)| !included.contains(&unit.id)).filter(has_body).collect();
    let prototypes: Candidates = candidates.iter().filter(|it| !has_body(it)).cloned().collect();
    let (mut linked, mut inlined) = (Vec::new(), Vec::new());
    for (unit, body) in bodies {
        let rival = is_header(&unit).then(|| as_rival(resolver, from, &unit, &included)).flatten();
        if rival == Some(Rival::AsLikely)
            || !is_header(&unit) && prototypes.iter().any(|(header, _)| includes(resolver, unit.id, header.id))
        {
            candidates.push((unit, body));
            continue;
        }
        let own = resolver.value(&unit, body.value);
        let may_fit = rival.is_some()
            || prototypes.iter().any(|(header, prototype)| {
                let declared = resolver.value(header, prototype.value);
                unit.rules.overloading == Overloading::Prototypes || resolver.have_same_parameters(&declared, &own)
            });
        let suspects = if is_header(&unit) && rival.is_none() { &mut inlined } else { &mut linked };
        suspects.extend(body.symbol.filter(|_| may_fit).map(|index| (unit.id, index)));
    }
    // A body in a header that was not seen to be included counts only for want of another.
    linked.extend(inlined.into_iter().filter(|_| !candidates.iter().any(has_body)));
    Meaning { suspects: linked, ..Meaning::default() }
}

/// None unless one of the files that are `included` by `from` has an include that may mean `header`.
fn as_rival(resolver: &mut Resolver, from: &Unit, header: &Unit, included: &FxHashSet<UnitId>) -> Option<Rival> {
    if let Some(&known) = resolver.table::<Includes>().rivals.get(&(from.id, header.id)) {
        return known;
    }
    let (path, mut best) = (&header.file.path, None);
    let endings = std::iter::successors(Some(path.as_str()), |rest| Some(rest.split_once('/')?.1));
    for specifier in endings {
        let Some(guesses) = resolver.table::<Includes>().guesses.get(specifier) else { continue };
        let guesses: Vec<_> =
            included.iter().filter_map(|includer| Some((*includer, *guesses.get(includer)?))).collect();
        for (includer, taken) in guesses {
            let (includer, taken) = (resolver.unit(includer), resolver.unit(taken));
            let rank = |header| likelihood(&includer.file.path, specifier, header);
            let is_as_likely = rank(path) == rank(&taken.file.path);
            best = best.max(Some(if is_as_likely { Rival::AsLikely } else { Rival::LessLikely }));
        }
    }
    resolver.table::<Includes>().rivals.insert((from.id, header.id), best);
    best
}

/// The prototypes of a body that stands outside its class or namespace, as `void File::open() {}` does.
pub fn prototypes_of(resolver: &mut Resolver, body: SymbolId) -> Vec<SymbolId> {
    let (unit, symbol) = (resolver.unit(body.0), resolver.symbol(body).clone());
    let Some(binding) = unit.binding_of(body.1) else { return Vec::new() };
    let ScopeKind::Extension { target, .. } = unit.uses().scope(binding.scope).kind else { return Vec::new() };
    let (owner, own) = (resolver.value(&unit, target), resolver.value(&unit, binding.value));
    let want = if symbol.kind == SymbolKind::Constructor { Want::Constructor } else { Want::Any };
    let mut declared = resolver.find_member(Lookup { from: &unit, name: &symbol.name, want }, &owner).found;
    declared.retain(|member| member.distance == 0 && resolver.have_same_parameters(&member.value, &own));
    declared.iter().filter_map(|member| member.symbol).filter(|&it| resolver.symbol(it).is_declaration).collect()
}

/// Whether a file is another or includes it, directly or not.
pub fn includes(resolver: &mut Resolver, file: UnitId, header: UnitId) -> bool {
    let known = resolver.table::<Includes>().pairs.get(&(file, header)).copied();
    let is_included = known.unwrap_or_else(|| all_included(resolver, file).contains(&header));
    *resolver.table::<Includes>().pairs.entry((file, header)).or_insert(is_included)
}

fn all_included(resolver: &mut Resolver, file: UnitId) -> FxHashSet<UnitId> {
    let (mut seen, mut pending) = (FxHashSet::from_iter([file]), VecDeque::from([file]));
    while let Some(id) = pending.pop_front().filter(|_| seen.len() < MAX_INCLUDES) {
        pending.extend(directly_included(resolver, id).iter().filter(|&&header| seen.insert(header)));
    }
    seen
}

fn directly_included(resolver: &mut Resolver, id: UnitId) -> Rc<[UnitId]> {
    if let Some(known) = resolver.table::<Includes>().direct.get(&id) {
        return known.clone();
    }
    let unit = resolver.unit(id);
    let header = |expr: &Expr| {
        let Expr::Module { specifier, at, .. } = *expr else { return None };
        let specifier = unit.uses().names.get(specifier);
        let Value::Module(header) = resolver.import(&unit, specifier, at) else { return None };
        if beside(&unit.file.path, specifier).as_ref() != Some(&resolver.unit(header.unit).file.path) {
            resolver.table::<Includes>().guesses.entry(specifier.into()).or_default().insert(id, header.unit);
        }
        Some(header.unit)
    };
    let headers: Rc<[UnitId]> = unit.uses().exprs.iter().filter_map(header).collect();
    resolver.table::<Includes>().direct.entry(id).or_insert(headers).clone()
}
