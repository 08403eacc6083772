//! How sure the outcome of a search is, and what stands in for a name that was not found.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Found, Search, is_capitalised};
use crate::lang::java::PACKAGE_ROOTS;
use crate::lang::kotlin::library::{LIBRARY, PROPERTY, lineage};
use crate::lang::kotlin::lookup::{Purpose, Site, choices};
use crate::lang::kotlin::overloads::{Fit, meaning_of};
use crate::lang::kotlin::{inference, overloads, prelude, special, typing};
use crate::model::uses::Passing;
use crate::model::{Name, SymbolKind};
use crate::resolve::library::Shape;
use crate::resolve::{Lookup, MAX_NAMESAKES, Meaning, SymbolId, Value, Want};

/// The members of all types that have a name.
#[derive(Default)]
struct Members(FxHashMap<Name, Rc<[SymbolId]>>);

impl Search<'_, '_> {
    /// Whether any type has a member of this name, besides what was found, that the use could mean.
    fn has_rival(&mut self, found: &[Fit]) -> bool {
        let (site, resolver) = (self.site, &mut *self.resolver);
        let all = resolver.table::<Members>().0.get(site.name).cloned().unwrap_or_else(|| {
            let mut all = resolver.all_named(site.unit.rules.family, site.name);
            all.retain(|&it| {
                resolver.symbol(it).parent.is_some_and(|outer| resolver.symbol((it.0, outer)).kind.has_members())
            });
            resolver.table::<Members>().0.entry(site.name.into()).or_insert(all.into()).clone()
        });
        let is_rival = |&member: &SymbolId| {
            let (home, symbol) = (resolver.unit(member.0), resolver.symbol(member));
            let may_see = site.unit.file.may_see(&home.file) && (symbol.is_public || home.id == site.unit.id);
            if !may_see || found.iter().any(|fit| fit.choice.symbols.contains(&member)) {
                return false;
            }
            let is_callable = symbol.kind.is_callable();
            let value = home.binding_of(member.1).filter(|_| is_callable).map(|it| resolver.value(&home, it.value));
            match (value, &site.arguments) {
                (Some(Value::Function(function, _)), Some(arguments)) => {
                    let (parameters, signature) =
                        (overloads::parameters(resolver, function), resolver.signature(function));
                    let has_defaults = special::is_noted(&home, function.scope, "override");
                    // A closure is hardly for the `Project` of `apply(target: Project)`.
                    let last = parameters.last().map(|last| resolver.value(&home, last.value));
                    let refuses_closure = arguments.last().is_some_and(|it| it.passing == Passing::Trailing)
                        && last.is_some_and(|last| {
                            matches!(last, Value::Library(..)) && last.shape() != Some(Shape::Closure)
                        })
                        && found.iter().all(|fit| fit.choice.symbols.is_empty());
                    overloads::receiver_label(resolver, function).is_none()
                        && !refuses_closure
                        && (has_defaults && arguments.len() < parameters.len()
                            || overloads::pair_up(&parameters, arguments, signature.is_variadic).is_some())
                }
                _ => site.purpose == Purpose::Reference || is_callable == (site.purpose == Purpose::Call),
            }
        };
        all.len() > MAX_NAMESAKES || all.iter().any(is_rival)
    }

    /// Inside `dialog.apply { }`, `show()` may well be the dialog's, although the class around it has one too.
    fn may_be_hidden_by_library(&mut self, found: &[Fit]) -> bool {
        self.is_in_library_object
            && self.site.purpose == Purpose::Call
            && LIBRARY.is_usual_method(self.site.name)
            && found.iter().all(|fit| {
                fit.choice.symbols.iter().any(|&it| self.resolver.symbol(it).kind == SymbolKind::Method)
                    && !fit.choice.is_extension(self.resolver)
            })
    }

    fn value_of(&mut self, fits: &[Fit]) -> Value {
        let each = fits.iter().map(|fit| match self.site.purpose {
            Purpose::Read if self.site.is_assigned && !fit.choice.is_variable => Value::Unknown,
            Purpose::Read if !fit.choice.is_variable => inference::result(self.resolver, self.site.unit, fit, &[]),
            Purpose::Reference if fit.choice.is_variable => LIBRARY.object(PROPERTY, [fit.choice.value.clone()]),
            _ => fit.choice.value.clone(),
        });
        let values: Vec<Value> = each.collect();
        if values.iter().all(|value| *value == values[0]) { values[0].clone() } else { Value::Unknown }
    }

    pub(super) fn conclude(mut self, found: Found, receiver: Option<&Value>) -> (Vec<Fit>, Meaning) {
        let site = self.site;
        let imported = choices::foreign_import(self.resolver, site);
        let is_usual = || prelude::has(site.name) || LIBRARY.is_usual_method(site.name);
        let may_be_foreign = imported.is_some() || self.passed_library || self.passed_unknown || self.passed_unseen;
        let (fits, is_doubtful) = match found {
            // Inside `TextView().apply { }`, `text = ..` most likely sets a property of that.
            Some(fits) => {
                let may_set = site.is_assigned && (self.passed_unknown || self.is_in_library_object);
                let is_doubtful = receiver.is_none() && (may_set || self.may_be_hidden_by_library(&fits));
                (fits, is_doubtful)
            }
            None if !self.unsure.is_empty() => {
                (std::mem::take(&mut self.unsure), imported.is_some() || site.is_operator || is_usual())
            }
            None if !self.opaque.is_empty() => (vec![Fit::unchecked(self.opaque.remove(0))], false),
            None if !self.unfit.is_empty() && !may_be_foreign && !is_usual() => {
                (self.unfit.drain(..).map(Fit::unchecked).collect(), false)
            }
            None => return (Vec::new(), self.missing(receiver, imported)),
        };
        let value = self.value_of(&fits);
        let mut meaning = meaning_of(&fits, value);
        let is_ours = fits.iter().any(|fit| !fit.choice.symbols.is_empty());
        if is_doubtful || is_ours && (!self.opaque.is_empty() || self.passed_unknown && self.has_rival(&fits)) {
            meaning = meaning.undecided();
        }
        for symbol in fits.iter().flat_map(|fit| &fit.choice.symbols) {
            meaning.suspects.extend(special::actuals(self.resolver, *symbol));
        }
        meaning.suspects.extend(self.opaque.iter().flat_map(|variable| &variable.symbols));
        if !is_ours {
            // The prelude knows too little to rule out an extension of ours.
            meaning.suspects.extend(self.unsure.iter().flat_map(|fit| &fit.choice.symbols));
        }
        let takes_closure = site.arguments.iter().flatten().any(|it| it.passing == Passing::Trailing);
        let is_settled = meaning.symbols().next().is_some() || !is_ours && takes_closure && !self.has_rival(&fits);
        meaning.is_open = self.passed_unknown && !is_settled && !(site.is_operator && site.name == "equals");
        (fits, meaning)
    }

    /// What stands in for a name that nothing of ours was found to be.
    fn missing(&mut self, receiver: Option<&Value>, imported: Option<Value>) -> Meaning {
        let Site { unit, name, scope, at, .. } = *self.site;
        let lookup = Lookup {
            from: unit,
            name,
            want: if self.site.purpose == Purpose::Read { Want::Value } else { Want::Callable },
        };
        let object = receiver.map(|receiver| typing::settled(self.resolver, receiver));
        let mut meaning = match (receiver, &object, imported) {
            _ if receiver.is_some() && self.passed_unknown => Meaning::unknown(),
            (Some(path @ (Value::Namespace(_) | Value::Foreign(..))), ..) | (_, Some(path @ Value::Library(..)), _) => {
                self.resolver.member(lookup, path)
            }
            // A subtype or generated code may have it, unless the type is a library's at heart.
            (Some(_), ..) => {
                Meaning { is_open: !self.passed_library && !self.site.is_operator, ..Meaning::of(Value::Unknown) }
            }
            (None, _, Some(imported)) => Meaning { is_open: self.passed_unknown, ..Meaning::of(imported) },
            _ if is_capitalised(name)
                && let Some(name) = unit.uses().names.find(name) =>
            {
                let class = self.resolver.name(unit, name, scope, at, Want::Type);
                Meaning { is_open: class.is_open || self.passed_unknown, ..Meaning::of(class.value()) }
            }
            _ if self.site.purpose == Purpose::Read && self.is_package() => {
                Meaning::of(Value::Namespace([name.into()].into()))
            }
            _ => Meaning {
                is_open: self.passed_unknown || self.passed_unseen || !self.passed_library,
                ..Meaning::of(Value::Unknown)
            },
        };
        meaning.suspects.extend(self.unfit.iter().flat_map(|choice| &choice.symbols));
        // A cast that was not followed may make the receiver fit.
        if object.is_none_or(|object| lineage(&object).is_none()) {
            meaning.suspects.append(&mut self.misplaced);
        }
        meaning
    }

    /// Whether the name begins a qualified one.
    fn is_package(&self) -> bool {
        let [own] = choices::own_package(self.site.unit);
        PACKAGE_ROOTS.contains(&self.site.name) || own.split('.').next() == Some(self.site.name)
    }
}
