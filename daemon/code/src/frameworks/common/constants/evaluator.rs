//! Works out a [`Term`] across files: names become their values, and calls of the workspace's own functions what those
//! return. What is left is a library's or not known, and is [detached](Term::detached).

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::super::{FIRST_KNOWN, bindings_meant, has_word_among, members_named, setting_read, simplified};
use super::definitions::{Definitions, Form, Function, Variable, is_shared_value};
use super::sole_symbol;
use crate::model::terms::{Entry, Named, SPREAD, Term, entry_among};
use crate::model::uses::{Binding, BindingKind, Expr, ExprId, ScopeKind, UNKNOWN};
use crate::model::wiring::{link_key, link_term};
use crate::model::{Name, Role};
use crate::resolve::paths::shared_folders;
use crate::resolve::{Meaning, Resolver, ScopeRef, SourceFile, SymbolId, Unit, UnitId, Value};

const MAX_STEPS: usize = 6_000;
const MAX_DEPTH: u32 = 40;
/// How many imports and exports may lie between a name and its definition.
const MAX_ALIASES: usize = 8;
/// Of a name that more files define, the definition is not guessed.
const MAX_NAMESAKES: usize = 24;

pub struct Evaluator<'r, 's> {
    resolver: &'r mut Resolver<'s>,
    /// What each parameter got in the last call of its function. That outlasts the call, so the methods of an object see
    /// what its constructor was given, and a closure what the function that made it was.
    given: FxHashMap<(UnitId, Variable), Term>,
    steps: usize,
    depth: u32,
    /// It has taken a function by its name alone, so that its results are no more than leads.
    pub has_guessed: bool,
}

/// The key of a link whose only term is what a global variable or setting of this name is set to.
pub fn setting_key(name: &str) -> Name {
    link_key(&format!("={name}"))
}

impl<'r, 's> Evaluator<'r, 's> {
    pub fn new(resolver: &'r mut Resolver<'s>) -> Evaluator<'r, 's> {
        Evaluator { resolver, given: FxHashMap::default(), steps: MAX_STEPS, depth: 0, has_guessed: false }
    }

    pub fn value(&mut self, unit: &Unit, term: &Term) -> Term {
        if self.steps == 0 || self.depth >= MAX_DEPTH {
            return Term::Unknown;
        }
        (self.steps, self.depth) = (self.steps - 1, self.depth + 1);
        let value = match term {
            Term::Unknown | Term::Text(_) => term.clone(),
            Term::Join(pieces) => Term::join(pieces.iter().map(|piece| self.part(unit, piece))),
            Term::Either(choices) => self.choice(unit, choices),
            Term::Entries(entries) => Term::Entries(self.entries(unit, entries)),
            Term::Named(named) if named.arguments.is_some() => {
                let call = self.call(unit, named);
                self.result(unit, named, call.entries()).unwrap_or_else(|| simplified(call))
            }
            Term::Named(named) => self.name(unit, named),
        };
        self.depth -= 1;
        value
    }

    /// A value that may not use up the steps of those that follow it.
    fn part(&mut self, unit: &Unit, term: &Term) -> Term {
        let reserved = self.steps / 5;
        self.steps -= reserved;
        let value = self.value(unit, term);
        self.steps += reserved;
        value
    }

    /// `url.startsWith("http") ? url : BASE + url` is taken to add its base.
    fn choice(&mut self, unit: &Unit, choices: &[Term]) -> Term {
        let values = Vec::from_iter(choices.iter().map(|choice| self.part(unit, choice)));
        let is_prefixed = |own: &Term| {
            let last = own.pieces().iter().rev().find_map(Term::literal).unwrap_or_default().trim_matches('/');
            let has_it = |it: &Term| it.literal().is_some_and(|text| text.trim_end_matches('/').ends_with(last));
            let goes_on =
                |other: &Term| own.pieces().last().is_some_and(has_it) != other.pieces().last().is_some_and(has_it);
            let mut others = values.iter().flat_map(Term::alternatives).filter(|&other| other != own);
            !last.is_empty() && others.any(|other| other.pieces().iter().any(has_it) && !goes_on(other))
        };
        let is_given = |it: &Binding| self.given.contains_key(&(unit.id, (it.scope, it.name)));
        let is_bare = |choice: &Term| choice.named().is_some_and(|it| own_bindings(unit, it.expr).iter().any(is_given));
        let kept = choices.iter().zip(&values).filter(|(choice, value)| !(is_bare(choice) && is_prefixed(value)));
        let kept = Vec::from_iter(kept.map(|(_, value)| value.clone()));
        Term::either(if kept.is_empty() { values } else { kept })
    }

    fn entries(&mut self, unit: &Unit, entries: &[Entry]) -> Vec<Entry> {
        let mut all = Vec::new();
        for (label, value) in entries {
            match self.part(unit, value) {
                Term::Entries(inner) if label == SPREAD => all.extend(inner),
                value => all.push((label.clone(), value)),
            }
        }
        all
    }

    /// A call with its receiver and arguments worked out, but not made.
    pub fn call(&mut self, unit: &Unit, call: &Named) -> Named {
        let arguments = Some(self.entries(unit, call.entries()));
        let of = call.of.as_ref().map(|of| self.part(unit, of));
        // What is called may be a variable or a field, which holds what a library has made.
        let is_made = |it: &Named| it.arguments.is_some() || of.is_none() && it.origin != call.origin;
        let held = if call.name.is_empty() { None } else { self.held(unit, call) };
        let held = held.map(|(home, value)| self.part(&home, &value));
        match held.filter(|held| held.alternatives().iter().filter_map(Term::named).any(is_made)) {
            Some(made) => Named { of: Some(made), arguments, ..Named::default() },
            None => Named { expr: UNKNOWN, of, name: call.name.clone(), origin: call.origin.clone(), arguments },
        }
    }

    /// What a function of the workspace returns for arguments that are worked out.
    fn result(&mut self, unit: &Unit, call: &Named, arguments: &[Entry]) -> Option<Term> {
        let known = self.function(unit, call, arguments);
        let is_guess = known.is_none();
        let mut results = Vec::new();
        for (home, function) in known.map_or_else(|| self.guesses(unit, call), |known| vec![known]) {
            self.give(&home, &function, arguments);
            results.push(self.part(&home, &function.returns));
        }
        let result = Some(Term::either(results)).filter(|it| *it != Term::NOTHING && *it != Term::Unknown)?;
        self.has_guessed |= is_guess && !is_global(call);
        Some(result)
    }

    fn name(&mut self, unit: &Unit, named: &Named) -> Term {
        if let Some((home, held)) = self.held(unit, named) {
            match self.value(&home, &held) {
                Term::Unknown => {}
                // A name says more than the parameter that it was set from.
                Term::Named(inner)
                    if inner.arguments.is_none() && inner.origin.is_empty() && setting_read(&inner).is_none() => {}
                value => return value,
            }
        }
        let is_built = |it: &&Term| it.named().is_some_and(|it| it.name == "URL");
        let of = named.of.as_ref().filter(is_built).map(|of| self.part(unit, of));
        let of = of.or_else(|| named.of.clone().map(Term::detached));
        let class = match self.meaning(unit, named.expr).value() {
            Value::Library(class, _) if named.origin.is_empty() => class.name,
            Value::Function(..) if let Some(result) = self.result(unit, named, &[]) => return result,
            _ => named.origin.clone(),
        };
        simplified(Named { of, name: named.name.clone(), origin: class, ..Named::default() })
    }

    /// What a name or a member is set to, as a term of the file that does so.
    fn held(&mut self, unit: &Unit, named: &Named) -> Option<(Rc<Unit>, Term)> {
        self.steps = self.steps.checked_sub(1)?;
        if let Some((home, map)) = named.of.as_ref().and_then(|of| self.map(unit, of)) {
            match map.entry(&named.name) {
                Term::Unknown => {}
                entry => return Some((home, entry)),
            }
        }
        let Some((home, binding)) = self.binding(unit, named.expr) else { return self.global(unit, named) };
        let variable = (binding.scope, binding.name);
        let value = match self.given.get(&(home.id, variable)) {
            Some(given) => given.clone(),
            None if is_shared_value(home.uses(), &binding)
                && let Some(value) = Definitions::of(self.resolver, &home).values.get(&variable) =>
            {
                value.clone()
            }
            None => self.default_base(&home, variable)?,
        };
        self.steps = self.steps.saturating_sub(if is_map(&value) { value.size() / 16 } else { 0 });
        Some((home, value))
    }

    /// The default of a parameter that no call has given, if that is a whole address.
    fn default_base(&mut self, home: &Unit, variable: Variable) -> Option<Term> {
        let words = ["api", "base", "baseurl", "endpoint", "host", "origin", "root", "server", "uri", "url"];
        has_word_among(home.uses().names.get(variable.1), &words).then_some(())?;
        let default = Definitions::of(self.resolver, home).defaults.get(&variable)?.clone();
        Some(self.part(home, &default)).filter(|it| it.pieces()[0].literal().is_some_and(|text| text.contains("://")))
    }

    /// The literal map that a term stands for, with its entries not yet worked out.
    fn map(&mut self, unit: &Unit, term: &Term) -> Option<(Rc<Unit>, Term)> {
        let (home, inner) = match term.named() {
            None => return Some((self.resolver.unit(unit.id), term.clone())).filter(|_| is_map(term)),
            Some(_) if self.depth >= MAX_DEPTH => return None,
            Some(named) if named.name == "freeze" => (self.resolver.unit(unit.id), named.inner().last()?.clone()),
            Some(named) if named.name == FIRST_KNOWN => (self.resolver.unit(unit.id), self.part(unit, term)),
            Some(named) if named.arguments.is_some() => return None,
            Some(named) => self.held(unit, named)?,
        };
        self.depth += 1;
        let map = self.map(&home, &inner);
        self.depth -= 1;
        map
    }

    /// What defines a name, through imports and exports. That need be no symbol, as `export default make()` is none.
    fn binding(&mut self, unit: &Unit, mut expr: ExprId) -> Option<(Rc<Unit>, Binding)> {
        let mut home = self.resolver.unit(unit.id);
        for _ in 0..MAX_ALIASES {
            if expr == UNKNOWN {
                return None;
            }
            let own = own_bindings(&home, expr).first().copied();
            let is_given = |it: &Binding| self.given.contains_key(&(home.id, (it.scope, it.name)));
            if let Some(own) = own.filter(|own| own.kind != BindingKind::Alias || is_given(own)) {
                return Some((home, own));
            }
            if let Some(symbol) = sole_symbol(self.resolver, &home, expr)
                && let Some(found) = self.binding_of(symbol).filter(|(_, it)| it.kind != BindingKind::Alias)
            {
                return Some(found);
            }
            let alias = match (own, home.uses().expr(expr)) {
                (Some(alias), _) => alias,
                (None, Expr::Member { of, name, .. }) => {
                    let owner = self.resolver.resolve(&home, of).value();
                    let (&Value::Module(place) | &Value::Object(place, _)) = owner.plain() else { return None };
                    let other = self.resolver.unit(place.unit);
                    let found = *other.uses().bindings_named(home.uses().names.get(name), place.scope).first()?;
                    home = other;
                    found
                }
                _ => return None,
            };
            if alias.kind != BindingKind::Alias {
                return Some((home, alias));
            }
            expr = alias.value;
        }
        None
    }

    fn meaning(&mut self, unit: &Unit, expr: ExprId) -> Meaning {
        if expr == UNKNOWN { Meaning::default() } else { self.resolver.resolve(unit, expr) }
    }

    fn binding_of(&self, symbol: SymbolId) -> Option<(Rc<Unit>, Binding)> {
        let home = self.resolver.unit(symbol.0);
        let at_name = || home.uses().binding_at(self.resolver.symbol(symbol).name_span.end.checked_sub(1)?).copied();
        let binding = home.binding_of(symbol.1).or_else(at_name)?;
        Some((home, binding))
    }

    fn global(&mut self, unit: &Unit, named: &Named) -> Option<(Rc<Unit>, Term)> {
        is_global(named).then(|| self.setting(unit, &named.name))?
    }

    /// What a [setting](setting_key) is set to in the file that is nearest to `unit`. None if several are as near.
    pub fn setting(&mut self, unit: &Unit, name: &str) -> Option<(Rc<Unit>, Term)> {
        let key = setting_key(name);
        let mut files = self.resolver.files.mentioning(&link_term(&key));
        files.retain(|file| file.role != Role::Test || unit.file.role == Role::Test);
        let nearness = |file: &SourceFile| (*file == unit.file, shared_folders(&file.path, &unit.file.path));
        let nearest = files.iter().map(nearness).max()?;
        let [file] = Vec::from_iter(files.iter().filter(|file| nearness(file) == nearest))[..] else { return None };
        let home = self.resolver.load(file);
        let links = home.facts.wiring.links.iter().filter(|link| link.key == key);
        let value = Term::either(links.flat_map(|link| link.terms.iter().cloned()));
        Some((home, value))
    }

    /// The function of the workspace that a call runs. Of overloads, the first that takes so many arguments.
    pub fn function(&mut self, unit: &Unit, call: &Named, arguments: &[Entry]) -> Option<(Rc<Unit>, Arc<Function>)> {
        let found = self.meaning(unit, call.expr).found;
        let mut places = Vec::from_iter(found.iter().filter_map(|it| match it.value {
            Value::Function(place, _) => Some(place),
            _ => self.scope_of(it.symbol?),
        }));
        if places.is_empty()
            && let Some((home, object)) = call.of.as_ref().and_then(Term::named).and_then(|of| self.global(unit, of))
            && let Some(object) = object.named()
        {
            let class = self.meaning(&home, object.expr).found.first().map(|it| it.value.clone());
            let members = class.map(|class| members_named(self.resolver, &home, &class, &call.name));
            places.extend(members.into_iter().flatten().filter_map(|member| self.scope_of(member)));
        }
        let is_one = places.iter().all(|place| place.unit == places[0].unit);
        let all = Vec::from_iter(places.into_iter().filter(|_| is_one).filter_map(|place| self.function_at(place)));
        all.iter().find(|(_, it)| it.parameters.len() >= arguments.len()).or(all.first()).cloned()
    }

    /// The functions that may build the address for `book.getUrl()`, where nothing says what `book` is.
    fn guesses(&mut self, unit: &Unit, call: &Named) -> Vec<(Rc<Unit>, Arc<Function>)> {
        let receiver = call.of.as_ref().and_then(Term::named).filter(|_| has_word_among(&call.name, &["url", "uri"]));
        let Some(receiver) = receiver.map(|it| link_key(it.name.trim_start_matches(['$', '@']))) else {
            return Vec::new();
        };
        let (files, mut symbols) = (self.resolver.files_defining(unit.rules.family, &call.name), Vec::new());
        for file in files.iter().filter(|file| files.len() <= MAX_NAMESAKES && unit.file.may_see(file)) {
            let home = self.resolver.load(file);
            symbols.extend(home.symbols_named(&call.name).iter().map(|&symbol| (home.id, symbol)));
        }
        let is_named_alike = |&symbol: &SymbolId| {
            let class =
                self.resolver.symbol(symbol).parent.map(|it| link_key(&self.resolver.symbol((symbol.0, it)).name));
            class.is_some_and(|class| class.ends_with(&*receiver) || receiver.ends_with(&*class))
        };
        if !(is_global(call) && symbols.len() == 1) {
            symbols.retain(is_named_alike);
        }
        symbols.into_iter().filter_map(|symbol| self.function_at(self.scope_of(symbol)?)).collect()
    }

    fn scope_of(&self, symbol: SymbolId) -> Option<ScopeRef> {
        let (home, binding) = self.binding_of(symbol)?;
        let Expr::Scope(scope) = home.uses().expr(binding.value) else { return None };
        matches!(home.uses().scope(scope).kind, ScopeKind::Function(_)).then(|| home.scope(scope))
    }

    fn function_at(&self, place: ScopeRef) -> Option<(Rc<Unit>, Arc<Function>)> {
        let home = self.resolver.unit(place.unit);
        let function = Definitions::of(self.resolver, &home).functions.get(&place.scope)?.clone();
        Some((home, function))
    }

    /// Gives a function its arguments, which are worked out.
    pub fn give(&mut self, home: &Unit, function: &Function, arguments: &[Entry]) {
        let by_place = || arguments.iter().filter(|(label, _)| label.is_empty());
        let labelled = || Term::Entries(arguments.iter().filter(|(label, _)| !label.is_empty()).cloned().collect());
        for parameter in &function.parameters {
            let own = by_place().nth(parameter.place).map(|(_, value)| value);
            let given = match parameter.form {
                Form::Plain => own.cloned().unwrap_or_else(|| entry_among(arguments, &parameter.name)),
                Form::Member => own.map_or(Term::NOTHING, |map| map.entry(&parameter.name)),
                Form::Rest => Term::Entries(by_place().skip(parameter.place).cloned().collect()),
                Form::Labelled => labelled(),
            };
            let value = if given == Term::NOTHING { self.part(home, &parameter.default) } else { given };
            self.given.insert((home.id, parameter.variable), value);
        }
    }
}

/// Whether it is a member of a browser's global object, or what Vue's plugins give to every component.
fn is_global(named: &Named) -> bool {
    match named.of.as_ref().and_then(Term::named).map(|of| of.name.as_str()) {
        Some("window" | "globalThis") => true,
        Some("this") => named.name.starts_with('$'),
        _ => false,
    }
}

fn own_bindings(unit: &Unit, expr: ExprId) -> &[Binding] {
    bindings_meant(unit.uses(), expr, |_| unit.rules.implicit_receiver)
}

fn is_map(term: &Term) -> bool {
    term.alternatives().iter().all(|it| matches!(it, Term::Entries(_)))
}
