//! The order in which places are searched for one use.

mod outcome;

use std::rc::Rc;

use super::choices::{self, Level, Place};
use super::{Purpose, Site};
use crate::lang::kotlin::library::{LIBRARY, lineage, name_of};
use crate::lang::kotlin::overloads::{Choice, Fit, Mismatch};
use crate::lang::kotlin::{overloads, typing};
use crate::model::uses::{ExprId, ScopeKind};
use crate::resolve::{Meaning, Resolver, SymbolId, Value};

/// A value whose members a bare name may mean.
struct Implicit {
    value: Value,
    /// It belongs to a lambda that a library is given, so it may not be there at all.
    is_unseen: bool,
    members: Level,
}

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
        // The type that is expected of `::total` decides between a property and a function.
        let is_property = self.site.purpose == Purpose::Reference && fits.iter().all(|fit| fit.choice.is_variable);
        let is_known = |fit: &Fit| fit.arguments.iter().all(|it| it.conformance.is_known());
        if set_aside.is_empty() || !is_property && fits.iter().any(is_known) {
            return Vec::new();
        }
        let mut second = Search {
            set_aside,
            extensions: self.extensions.clone(),
            implicit: self.implicit.clone(),
            ..Search::new(self.resolver, self.site)
        };
        let mut hidden = second.find(receiver).unwrap_or_default();
        hidden.retain(|it| {
            !it.choice.symbols.is_empty()
                && (is_property && !it.choice.is_variable
                    || fits.iter().all(|fit| overloads::may_fail_without(fit, it)))
        });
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
                Err(Mismatch::Arguments) if !choice.symbols.is_empty() => unfit.push(choice.clone()),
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
}

fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}
