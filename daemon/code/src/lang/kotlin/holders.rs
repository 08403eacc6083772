//! Finds the names that hold an object which can be called, since such a call does not spell the method that it runs.

use rustc_hash::FxHashSet;

use super::typing;
use crate::model::{Name, SymbolKind};
use crate::resolve::{Resolver, SourceFile, SymbolId, Value};

/// Through how many variables and functions, each defined by the one before, an object that can be called is followed.
const MAX_HOLDER_STEPS: usize = 3;

/// The names whose call may run `operator`: those of its class and of the heirs of that, and of what holds their
/// objects.
pub fn spellings(resolver: &mut Resolver, operator: SymbolId) -> Vec<(Name, SourceFile)> {
    let home = resolver.unit(operator.0);
    let (Some(owner), Some(binding)) = (resolver.symbol(operator).parent, home.binding_of(operator.1)) else {
        return Vec::new();
    };
    let (class, owner) = (home.scope(binding.scope), (home.id, owner));
    let heirs = resolver.subtypes(&[owner]).into_iter().map(|(heir, _)| heir);
    let mut names: Vec<Name> = heirs.chain([owner]).map(|it| resolver.symbol(it).name.clone()).collect();
    let (mut seen, mut searched, mut spellings) =
        (FxHashSet::from_iter(names.clone()), FxHashSet::default(), Vec::new());
    for step in 0..=MAX_HOLDER_STEPS {
        for name in std::mem::take(&mut names) {
            let files = resolver.files_mentioning(home.rules.family, &name);
            for file in files.iter().chain([&home.file]) {
                spellings.push((name.clone(), file.clone()));
                if step == MAX_HOLDER_STEPS || !searched.insert(file.path.clone()) {
                    continue;
                }
                let unit = resolver.load(file);
                for binding in &unit.uses().bindings {
                    let value = match resolver.value(&unit, binding.value) {
                        function @ Value::Function(..) => resolver.call(&unit, &function, &mut |_| [].into()),
                        value => value,
                    };
                    let value = typing::settled(resolver, &value);
                    if !resolver.ancestors_of(&value).iter().any(|base| base.classes().next() == Some(class)) {
                        continue;
                    }
                    let name = Name::from(unit.uses().names.get(binding.name));
                    let is_local =
                        binding.symbol.is_none_or(|it| unit.facts.symbol(it).kind == SymbolKind::Constructor);
                    spellings.push((name.clone(), file.clone()));
                    names.extend((!is_local && seen.insert(name.clone())).then_some(name));
                }
            }
        }
    }
    spellings
}
