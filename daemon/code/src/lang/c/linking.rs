//! Which bodies a prototype stands for, where several files have one and only the build says which is linked.
//!
//! A file that includes the prototype implements it, so each such body has the prototype's callers. Any other body of
//! that name gets them as leads. The names of the files say nothing: a tool's `lib/slab.c` need not be `slab.h`'s.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::uses::Expr;
use crate::resolve::{Candidates, Meaning, Overloading, Resolver, Unit, UnitId, Value, has_body};

/// How many headers are followed from one file.
const MAX_INCLUDES: usize = 2_000;

#[derive(Default)]
struct Includes {
    direct: FxHashMap<UnitId, Rc<[UnitId]>>,
    /// All that one file includes. The uses of a file are resolved one after another.
    last: Option<(UnitId, Rc<FxHashSet<UnitId>>)>,
    /// Whether the first file includes the second.
    pairs: FxHashMap<(UnitId, UnitId), bool>,
}

pub fn is_header(unit: &Unit) -> bool {
    !matches!(unit.file.path.extension(), Some("c" | "C" | "cc" | "cpp" | "cxx" | "c++" | "cu"))
}

/// Keeps what `from` includes and the bodies that implement that. Gives the other bodies as suspects.
pub fn choose_body(resolver: &mut Resolver, from: &Unit, candidates: &mut Candidates) -> Meaning {
    let known = resolver.table::<Includes>().last.clone().filter(|(id, _)| *id == from.id);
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
        if !is_header(&unit) && prototypes.iter().any(|(header, _)| includes(resolver, unit.id, header.id)) {
            candidates.push((unit, body));
            continue;
        }
        let own = resolver.value(&unit, body.value);
        let may_fit = prototypes.iter().any(|(header, prototype)| {
            let declared = resolver.value(header, prototype.value);
            unit.rules.overloading == Overloading::Prototypes || resolver.have_same_parameters(&declared, &own)
        });
        let suspects = if is_header(&unit) { &mut inlined } else { &mut linked };
        suspects.extend(body.symbol.filter(|_| may_fit).map(|index| (unit.id, index)));
    }
    // A body in a header that was not seen to be included counts only for want of another.
    linked.extend(inlined.into_iter().filter(|_| !candidates.iter().any(has_body)));
    Meaning { suspects: linked, ..Meaning::default() }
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
        let Value::Module(header) = resolver.import(&unit, unit.uses().names.get(specifier), at) else { return None };
        Some(header.unit)
    };
    let headers: Rc<[UnitId]> = unit.uses().exprs.iter().filter_map(header).collect();
    resolver.table::<Includes>().direct.entry(id).or_insert(headers).clone()
}
