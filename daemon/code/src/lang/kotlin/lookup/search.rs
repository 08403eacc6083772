//! The order in which places are searched for one use, and how sure the outcome is.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::choices::{self, Level, Place};
use super::{Purpose, Site};
use crate::lang::java::PACKAGE_ROOTS;
use crate::lang::kotlin::library::{LIBRARY, PROPERTY, lineage, name_of};
use crate::lang::kotlin::overloads::{self, Choice, Fit, Misfit, meaning_of};
use crate::lang::kotlin::{inference, prelude, special, typing};
use crate::model::Name;
use crate::model::uses::{ExprId, Passing, ScopeKind};
use crate::resolve::library::Shape;
use crate::resolve::{Lookup, MAX_NAMESAKES, Meaning, Resolver, SymbolId, Value, Want};

/// A value whose members a bare name may mean.
struct Implicit {
    value: Value,
    /// It belongs to a lambda that a library is given, so it may not be there at all.
    is_unseen: bool,
    members: Level,
}

/// The members of all types that have a name.
#[derive(Default)]
struct Members(FxHashMap<Name, Rc<[SymbolId]>>);

pub(super) struct Search<'a, 's> {
    resolver: &'a mut Resolver<'s>,
    site: &'a Site<'a>,
    /// What the use fits in the place that settled it. A second search, for what that place hides, skips these.
    set_aside: Vec<SymbolId>,
    /// Innermost first, as far as they were needed.
    implicit: Option<Rc<[Implicit]>>,
    extensions: Option<Rc<[Vec<Choice>]>>,
    /// The first extensions that the receiver may have, which count if nothing is sure.
    unsure: Vec<Fit>,
    /// Variables that may be what is called.
    opaque: Vec<Choice>,
    /// The first that the arguments do not fit, as when a function was changed and its callers not yet.
    unfit: Vec<Choice>,
    /// The extensions that are for other types than the receiver is known to have.
    misplaced: Vec<SymbolId>,
    /// A receiver of unknown type was passed, which may have a member of this name.
    passed_unknown: bool,
    /// The same for a receiver that is a library's, or derives from one.
    passed_library: bool,
    /// The same for a receiver that may not be there.
    passed_unseen: bool,
    /// The object of a library that the lambda around the use is run on.
    is_in_library_object: bool,
}

type Found = Option<Vec<Fit>>;

impl<'a, 's> Search<'a, 's> {
    /// `of` is what the name is a member of.
    pub fn run(resolver: &'a mut Resolver<'s>, site: &'a Site<'a>, of: Option<ExprId>) -> (Vec<Fit>, Meaning) {
        let receiver = of.map(|of| resolver.value(site.unit, of));
        let mut search = Search::new(resolver, site);
        let mut found = search.find(receiver.as_ref());
        if let Some(fits) = &mut found {
            let hidden = search.hidden_by(fits, receiver.as_ref());
            fits.extend(hidden);
        }
        search.conclude(found, receiver.as_ref())
    }

    fn new(resolver: &'a mut Resolver<'s>, site: &'a Site<'a>) -> Self {
        Search {
            resolver,
            site,
            set_aside: Vec::new(),
            implicit: None,
            extensions: None,
            unsure: Vec::new(),
            opaque: Vec::new(),
            unfit: Vec::new(),
            misplaced: Vec::new(),
            passed_unknown: false,
            passed_library: false,
            passed_unseen: false,
            is_in_library_object: false,
        }
    }

    fn find(&mut self, receiver: Option<&Value>) -> Found {
        match receiver {
            Some(receiver) => self.on(receiver),
            None => self.bare(),
        }
    }

    /// What a later place has that the use means if an argument of unknown type does not suit `fits` after all.
    fn hidden_by(&mut self, fits: &[Fit], receiver: Option<&Value>) -> Vec<Fit> {
        let set_aside = std::mem::take(&mut self.set_aside);
        if set_aside.is_empty() || fits.iter().any(|fit| fit.arguments.iter().all(|it| it.conformance.is_known())) {
            return Vec::new();
        }
        let mut second = Search {
            set_aside,
            extensions: self.extensions.clone(),
            implicit: self.implicit.clone(),
            ..Search::new(self.resolver, self.site)
        };
        let mut hidden = second.find(receiver).unwrap_or_default();
        hidden
            .retain(|it| !it.choice.symbols.is_empty() && fits.iter().all(|fit| overloads::may_fail_without(fit, it)));
        hidden
    }

    fn level(&mut self, place: Place) -> Level {
        choices::level(self.resolver, self.site, &place)
    }

    /// The best of some choices: of the extensions if there is a receiver for them, else of the others.
    fn choose(&mut self, choices: &[Choice], receiver: Option<&Value>) -> Found {
        let (site, mut fits, mut unfit) = (self.site, Vec::new(), Vec::new());
        for choice in choices {
            // A variable that holds a function with a receiver can also be called without one.
            let is_extension =
                choice.is_extension(self.resolver) && (site.purpose == Purpose::Call || !choice.is_variable);
            if is_extension != receiver.is_some() && !(is_extension && choice.is_variable) {
                continue;
            }
            if choice.symbols.first().is_some_and(|symbol| self.set_aside.contains(symbol)) {
                continue;
            }
            let generics = choice.function().map(|(place, _)| self.resolver.signature(place).generics.len);
            let is_checked = choice.makes.is_none() && !choice.is_variable && !choice.symbols.is_empty();
            if is_checked && site.type_arguments.zip(generics).is_some_and(|(written, own)| written != own) {
                unfit.push(choice.clone());
                continue;
            }
            match overloads::fit(self.resolver, site.unit, choice, receiver, site.arguments.as_deref()) {
                // Of an unknown receiver, the prelude shows nothing.
                Ok(fit) if choice.symbols.is_empty() && !choice.is_variable && !fit.is_sure() => {}
                Ok(fit) => fits.push(fit),
                Err(Misfit::Arguments) if !choice.symbols.is_empty() => unfit.push(choice.clone()),
                Err(_) => self.misplaced.extend(&choice.symbols),
            }
        }
        if self.unfit.is_empty() {
            self.unfit = unfit;
        }
        // In one place, a function or a constructor comes before the `invoke` of an object.
        if fits.iter().any(|fit| fit.is_sure() && !fit.choice.is_invoked) {
            fits.retain(|fit| !fit.choice.is_invoked);
        }
        let weighed = Vec::from_iter(fits.iter().filter_map(|fit| fit.choice.symbols.first().copied()));
        let best = overloads::best(self.resolver, site.unit, fits);
        if best.iter().any(Fit::is_sure) {
            self.set_aside = weighed;
            return Some(best);
        }
        if self.unsure.is_empty() {
            self.unsure = best;
        }
        None
    }

    fn choose_in(&mut self, level: &Level) -> Found {
        self.passed_unknown |= level.is_open;
        let found = self.choose(&level.choices, None);
        if found.is_none() {
            self.opaque.extend(level.opaque.iter().cloned());
        }
        found
    }

    fn search(&mut self, place: Place) -> Found {
        let level = self.level(place);
        self.choose_in(&level)
    }

    /// The scopes around the use that lie in code and bind its name.
    fn locals(&self) -> Vec<Place<'static>> {
        let uses = self.site.unit.uses();
        let is_local = |&scope: &u32| {
            !matches!(uses.scope(scope).kind, ScopeKind::Type { .. } | ScopeKind::Namespace { .. })
                && !uses.bindings_named(self.site.name, scope).is_empty()
        };
        uses.scopes_from(self.site.scope).filter(is_local).map(Place::Locals).collect()
    }

    fn implicit(&mut self) -> Rc<[Implicit]> {
        if let Some(known) = &self.implicit {
            return known.clone();
        }
        let (unit, mut all) = (self.site.unit, Vec::new());
        // From the outside in, so that the nesting of lambdas adds nothing to the depth.
        for scope in Vec::from_iter(unit.uses().scopes_from(self.site.scope)).into_iter().rev() {
            match unit.uses().scope(scope).kind {
                ScopeKind::Receiver(of) => all.push(self.resolver.value(unit, of)),
                ScopeKind::Type { .. } => {
                    let ancestors = self.resolver.ancestors(unit.scope(scope));
                    let classes = ancestors.iter().rev().flat_map(Value::classes);
                    all.extend(classes.filter_map(|class| typing::companion(self.resolver, class)));
                    all.push(self.resolver.this(unit.scope(scope)));
                }
                _ => {}
            }
        }
        let implicit = |raw: &Value| {
            let value = typing::settled(self.resolver, raw);
            let members = self.level(Place::Members(&value, 0));
            Implicit { value, is_unseen: matches!(raw, Value::Foreign(..)), members }
        };
        let all: Rc<[Implicit]> = all.iter().rev().filter(|it| **it != Value::Nothing).map(implicit).collect();
        self.implicit.insert(all).clone()
    }

    /// All that may be an extension, by the place that has it, in order. The prelude is last.
    fn extensions(&mut self) -> Rc<[Vec<Choice>]> {
        if let Some(known) = &self.extensions {
            return known.clone();
        }
        let mut all: Vec<Vec<Choice>> = self.locals().into_iter().map(|place| self.level(place).choices).collect();
        if !self.resolver.files_defining(self.site.unit.rules.family, self.site.name).is_empty() {
            all.extend(self.implicit().iter().map(|implicit| implicit.members.choices.clone()));
        }
        let package = choices::own_package(self.site.unit);
        all.extend([Place::Imports, Place::Packages(&package), Place::Globs].map(|place| self.level(place).choices));
        all.push(choices::in_prelude(self.resolver, self.site));
        self.extensions.insert(all.into()).clone()
    }

    fn extension(&mut self, receiver: &Value, with_prelude: bool) -> Found {
        let all = self.extensions();
        all[..all.len() - usize::from(!with_prelude)].iter().find_map(|choices| self.choose(choices, Some(receiver)))
    }

    /// Notes what a receiver without such a member may have all the same.
    fn pass(&mut self, receiver: &Value) {
        let bounds = self.resolver.bounds(receiver);
        for part in bounds.parts() {
            match part {
                Value::Object(class, _) => {
                    self.passed_library |= self.resolver.ancestors(*class).iter().any(|base| name_of(base).is_some());
                }
                Value::Library(..) | Value::Function(..) => self.passed_library = true,
                _ => self.passed_unknown = true,
            }
        }
    }

    fn bare(&mut self) -> Found {
        for place in self.locals() {
            if let Some(found) = self.search(place) {
                return Some(found);
            }
        }
        for implicit in self.implicit().iter() {
            if let Some(found) = self.choose_in(&implicit.members) {
                return Some(found);
            }
            if implicit.is_unseen {
                self.passed_unseen = true;
            } else {
                self.pass(&implicit.value);
                self.is_in_library_object |=
                    matches!(implicit.value, Value::Library(..)) && lineage(&implicit.value).is_none();
            }
            if let Some(found) = self.extension(&implicit.value, !implicit.is_unseen) {
                return Some(found);
            }
        }
        if let Some(found) = self.search(Place::Imports) {
            return Some(found);
        }
        let (package, prelude) = (choices::own_package(self.site.unit), choices::in_prelude(self.resolver, self.site));
        // A function that is imported from a library may not fit, but nothing shows that.
        if choices::foreign_import(self.resolver, self.site).is_some() {
            let is_call = self.site.purpose == Purpose::Call;
            let near = if is_call { self.search(Place::Packages(&package)) } else { None };
            self.unfit.extend(near.into_iter().flatten().map(|fit| fit.choice));
            return self.choose(&prelude, None);
        }
        self.search(Place::Packages(&package))
            .or_else(|| self.search(Place::Globs))
            .or_else(|| self.choose(&prelude, None))
    }

    fn on(&mut self, receiver: &Value) -> Found {
        match receiver {
            Value::Namespace(paths) => {
                if let Some(found) = self.search(Place::Packages(paths)) {
                    return Some(found);
                }
                // A static field of a library's class may hold an object of ours.
                let mut names = paths.last().into_iter().flat_map(|path| path.split('.'));
                let in_class = names.by_ref().find(|name| is_capitalised(name));
                (self.passed_library, self.passed_unknown) = (true, names.any(|name| !is_capitalised(name)));
                in_class?;
                return self.extension(&Value::Unknown, true);
            }
            Value::Super(class) => {
                let object = self.resolver.this(*class);
                self.pass(&object);
                return self.search(Place::Members(&object, 1));
            }
            Value::Type(object) => {
                let found = self.search(Place::Statics(object));
                let is_unbound = self.site.purpose == Purpose::Reference;
                if let Some(found) = found.or_else(|| is_unbound.then(|| self.on_object(object)).flatten()) {
                    return Some(found);
                }
                if typing::settled(self.resolver, receiver) == Value::Unknown {
                    self.pass(object);
                    self.passed_unseen = true;
                    return None;
                }
            }
            Value::Foreign(name, _) if is_capitalised(name) => {
                self.passed_library = true;
                let is_unbound = self.site.purpose == Purpose::Reference;
                return self.extension(&if is_unbound { LIBRARY.instance(receiver) } else { Value::Unknown }, true);
            }
            _ => {}
        }
        let object = typing::settled(self.resolver, receiver);
        let found = self.on_object(&object);
        self.passed_unknown |= found.is_none() && receiver.parts().contains(&Value::Unknown);
        found
    }

    fn on_object(&mut self, object: &Value) -> Found {
        if let (Value::Function(..), "invoke") = (object, self.site.name) {
            return self.choose(&[Choice { is_variable: true, ..Choice::new(None, object.clone()) }], None);
        }
        self.search(Place::Members(object, 0)).or_else(|| {
            self.pass(object);
            self.extension(object, true)
        })
    }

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

    fn conclude(mut self, found: Found, receiver: Option<&Value>) -> (Vec<Fit>, Meaning) {
        let site = self.site;
        let imported = choices::foreign_import(self.resolver, site);
        let is_usual = || prelude::has(site.name) || LIBRARY.is_usual_method(site.name);
        let may_be_foreign = imported.is_some() || self.passed_library || self.passed_unknown || self.passed_unseen;
        let (fits, is_doubtful) = match found {
            // Inside `TextView().apply { }`, `text = ..` most likely sets a property of that.
            Some(fits) => {
                (fits, site.is_assigned && receiver.is_none() && (self.passed_unknown || self.is_in_library_object))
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

fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}
