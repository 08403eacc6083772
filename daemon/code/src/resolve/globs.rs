//! Looks up a name through imports of everything, such as `export *`, `use a::*` and `import a.*`.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Lookup, Meaning, Resolver, ScopeRef, Unit, Value};
use crate::model::Name;
use crate::model::uses::{ExprId, ScopeId};

/// A scope with more imports of everything gets a [`PassedOn`] of its own. One with fewer uses those of the modules that
/// it imports, which all their importers share.
const MAX_GLOBS_TRIED_IN_TURN: usize = 16;

/// All that one module passes on, directly or not. With it, a look-up costs the same however wide a barrel file is.
#[derive(Default)]
pub(super) struct PassedOn {
    /// Breadth first and each once, with the place in this list of the module that led to it.
    modules: Vec<(ScopeRef, Option<usize>)>,
    /// The places in `modules` of those that bind a name.
    binders: FxHashMap<Name, Vec<usize>>,
    /// What is imported whole and is no module of ours, each with the scope that imports it.
    others: Vec<(ScopeRef, Value)>,
    /// The imports that had no value, perhaps only because it was being worked out.
    unknown: Vec<(ScopeRef, ExprId)>,
}

impl Resolver<'_> {
    /// What the imports of everything in one scope bring to the code there.
    pub(crate) fn through_globs(&mut self, lookup: Lookup, place: ScopeRef) -> Meaning {
        let (unit, mut meaning) = (self.unit(place.unit), Meaning::default());
        let globs = unit.uses().globs_in(place.scope);
        if globs.len() > MAX_GLOBS_TRIED_IN_TURN {
            return self.passed_on_by(place, lookup, None);
        }
        for glob in globs {
            for module in self.value(&unit, glob.module).parts() {
                let exported = match *module {
                    Value::Module(inner) if inner == place => continue,
                    Value::Module(inner) => match self.declared_in(inner, lookup) {
                        own if own.is_found() => own,
                        _ => self.passed_on_by(inner, lookup, Some(place)),
                    },
                    _ => self.search(place, lookup, |resolver| resolver.find_member(lookup, module)),
                };
                meaning.add(exported);
            }
        }
        settled(meaning)
    }

    /// What a module has under a name through its imports of everything. `asker` is the scope that the search came from.
    pub(super) fn passed_on_by(&mut self, module: ScopeRef, lookup: Lookup, asker: Option<ScopeRef>) -> Meaning {
        if self.unit(module.unit).uses().globs_in(module.scope).is_empty() {
            return Meaning::default();
        }
        let (all, mut meaning, mut hiding) = (self.passed_on(module), Meaning::default(), FxHashSet::default());
        for &at in all.binders.get(lookup.name).into_iter().flatten() {
            let mut way = std::iter::successors(all.modules[at].1, |&outer| all.modules[outer].1);
            if Some(all.modules[at].0) != asker && !way.any(|outer| hiding.contains(&outer)) {
                let own = self.declared_in(all.modules[at].0, lookup);
                hiding.extend(own.is_found().then_some(at));
                meaning.add(own);
            }
        }
        for (place, other) in all.others.iter().filter(|(place, _)| Some(*place) != asker) {
            meaning.add(self.search(*place, lookup, |resolver| resolver.find_member(lookup, other)));
        }
        meaning.is_open |= all.unknown.iter().any(|(place, _)| Some(*place) != asker);
        settled(meaning)
    }

    fn passed_on(&mut self, module: ScopeRef) -> Rc<PassedOn> {
        if let Some(known) = self.passed_on.get(&module).cloned()
            && known.unknown.iter().all(|&(place, expr)| self.value(&self.unit(place.unit), expr) == Value::Unknown)
        {
            return known;
        }
        let mut all = PassedOn { modules: vec![(module, None)], ..PassedOn::default() };
        let (mut seen, mut next) = (FxHashSet::from_iter([module]), 0);
        while let Some(&(place, _)) = all.modules.get(next) {
            let unit = self.unit(place.unit);
            for binding in unit.uses().bindings.iter().filter(|binding| next > 0 && binding.scope == place.scope) {
                let binders = all.binders.entry(unit.uses().names.get(binding.name).into()).or_default();
                binders.extend((binders.last() != Some(&next)).then_some(next));
            }
            for glob in unit.uses().globs_in(place.scope) {
                let value = self.value(&unit, glob.module);
                if value == Value::Unknown {
                    all.unknown.push((place, glob.module));
                    continue;
                }
                for part in value.parts() {
                    match *part {
                        Value::Module(inner) => all.modules.extend(seen.insert(inner).then_some((inner, Some(next)))),
                        _ if all.others.iter().any(|(_, other)| other == part) => {}
                        _ => all.others.push((place, part.clone())),
                    }
                }
            }
            next += 1;
        }
        let all = Rc::new(all);
        self.passed_on.insert(module, all.clone());
        all
    }

    /// The libraries' modules of which a scope, or one around it, imports everything.
    pub(super) fn library_globs(&mut self, unit: &Unit, scope: ScopeId) -> Vec<String> {
        let mut modules = Vec::new();
        for scope in unit.uses().scopes_from(scope) {
            let imported = match unit.uses().globs_in(scope) {
                many if many.len() > MAX_GLOBS_TRIED_IN_TURN => vec![Value::Module(unit.scope(scope))],
                few => few.iter().map(|glob| self.value(unit, glob.module)).collect(),
            };
            for module in imported {
                match module {
                    Value::Module(inner) => modules.extend(self.passed_on(inner).others.iter().map(|it| it.1.clone())),
                    other => modules.push(other),
                }
            }
        }
        modules.iter().filter_map(Value::library_path).collect()
    }
}

/// A name that two globs gave would be an error, so one that is found leaves no doubt.
fn settled(mut meaning: Meaning) -> Meaning {
    if meaning.symbols().next().is_some() {
        meaning.found.retain(|found| found.symbol.is_some());
        meaning.is_open = false;
    }
    meaning
}
