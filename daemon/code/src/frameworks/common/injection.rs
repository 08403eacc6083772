//! Leads a call on an interface to the method of the class that a container gives for it.
//!
//! A framework records the [`Provider`]s of a file, and the fields and parameters that are [`Injected`]. A call makes an
//! edge only where the container fills its receiver and has exactly one class to fill it with. Any other call stays a
//! use of the interface, and a lead for its implementations.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::*;
use crate::model::uses::{Expr, ExprId, Reference, UNKNOWN};
use crate::model::wiring::{HAS_PROVIDERS, Injected, Piece, Provider, Serves, Spelling, provider_term};
use crate::model::{EdgeKind, Name, Role, SymbolKind};
use crate::resolve::{Resolver, ScopeRef, Substitution, SymbolId, Unit, UnitId, Value};
use crate::syntax::lower::Node;

pub const INJECTION: Relay = Relay { term: HAS_PROVIDERS, names, follow };

/// A provider, by its file and its place there.
type ProviderId = (UnitId, usize);

/// By the type that they serve, or by none for those that serve a name.
#[derive(Default)]
struct Providers(FxHashMap<Option<SymbolId>, Rc<[ProviderId]>>);

#[derive(Default)]
struct MadeByHand(FxHashMap<SymbolId, bool>);

#[derive(Default)]
struct UsedIn(FxHashMap<(UnitId, SymbolId), bool>);

/// A rule for providers to name. No link follows it.
pub const fn provider_rule(name: &'static str) -> Rule {
    Rule { name, follow: |_, _, _| Vec::new() }
}

/// A provider of `class` for the type that `service` names.
pub fn provider_for(code: Code, rule: &Rule, service: Node, class: ExprId) -> Provider {
    let (serves, key) = (Serves::Type(code.expr(service)), parts_of_name(service).1.text().into());
    Provider { rule: rule.name.into(), class, serves, key, ..Provider::default() }
}

/// A qualifier or a token: a string, or the name of a constant, a symbol or a class.
pub fn token(code: Code, node: Node) -> Spelling {
    code.string(node).map_or_else(|| Spelling(vec![Piece::Value(code.expr(node))]), |text| Spelling::of(&text))
}

/// Marks a parameter of a function, and the fields that the statements of its body set to it.
pub fn injected_parameter(code: Code, body: Option<Node>, parameter: Node, name: &Spelling) -> Vec<Injected> {
    let statements = body.into_iter().flat_map(Node::children).filter_map(Node::first);
    let set = statements.filter_map(sides_of_assignment).filter(|(_, value)| value.text() == parameter.text());
    let class = code.facts.symbol_at(parameter.start()).and_then(|it| code.facts.symbol(it).parent);
    let field = |(target, _): (Node, Node)| {
        let namesakes = code.facts.uses.bindings_of(parts_of_name(target).1.text()).iter();
        let mut symbols = namesakes.filter_map(|it| it.symbol).map(|it| code.facts.symbol(it));
        symbols.find(|it| it.parent == class && it.kind.is_value()).map(|it| it.name_span.start)
    };
    set.filter_map(field).chain([parameter.start()]).map(|at| Injected { at, name: name.clone() }).collect()
}

fn names(resolver: &mut Resolver, method: SymbolId) -> Vec<Name> {
    let (symbol, home) = (resolver.symbol(method), resolver.unit(method.0));
    let (name, has_body) = (symbol.name.clone(), symbol.kind.is_callable() && !symbol.is_declaration);
    let is_member = symbol.parent.is_some_and(|parent| home.facts.symbol(parent).kind.is_type());
    // Without overloads, a class needs no ancestor to pass for a type.
    let may_stand_in =
        has_body && is_member && (!home.rules.has_overloads() || !resolver.overridden_by(method).is_empty());
    Vec::from_iter(may_stand_in.then_some(name))
}

fn follow(resolver: &mut Resolver, unit: &Unit, reference: Reference) -> Vec<(&'static str, EdgeKind, SymbolId)> {
    Vec::from_iter(registered_method(resolver, unit, reference).map(|(rule, method)| (rule, reference.kind, method)))
}

fn registered_method(resolver: &mut Resolver, unit: &Unit, reference: Reference) -> Option<(&'static str, SymbolId)> {
    let Expr::Member { of, name, .. } = unit.uses().expr(reference.expr) else { return None };
    let declared = Vec::from_iter(resolver.resolve(unit, reference.expr).symbols());
    let receiver = resolver.value(unit, of);
    if declared.iter().any(|&it| !resolver.symbol(it).kind.is_callable())
        || matches!(receiver, Value::Type(_) | Value::This(_) | Value::Super(_))
    {
        return None;
    }
    let around = unit.facts.symbol_at(reference.at);
    let user = around.and_then(|it| unit.facts.chain(it).find(|&it| unit.facts.symbol(it).kind.is_type()));
    let place = Place::of(resolver, unit, of);
    let asked = Asked { unit, user: user.map(|it| (unit.id, it)), place, receiver: &receiver };
    let (home, index) = asked.provider(resolver, unit.is_test(around))?;
    let home = resolver.unit(home);
    let (provider, class) = (&home.facts.wiring.providers[index], class_of(resolver, (home.id, index))?);
    let method = match declared[..] {
        // With overloads, the call may be known to mean one of several methods, and not which.
        [] if !unit.rules.has_overloads()
            && sole_class(&receiver).and_then(|it| resolver.symbol_of(it)) != Some(class) =>
        {
            let object = object_of(resolver, class);
            *members_named(resolver, unit, &object, unit.uses().names.get(name)).first()?
        }
        [method] => implementation(resolver, class, method)?,
        _ => return None,
    };
    let is_new = !declared.contains(&method) && resolver.symbol(method).kind.is_callable();
    Some((Rule::named(&provider.rule)?.name, method)).filter(|_| is_new)
}

fn implementation(resolver: &mut Resolver, class: SymbolId, method: SymbolId) -> Option<SymbolId> {
    let (home, name) = (resolver.unit(class.0), resolver.symbol(method).name.clone());
    if home.rules.has_overloads() {
        return Some(implementation_in(resolver, class, method));
    }
    let object = object_of(resolver, class);
    members_named(resolver, &home, &object, &name).into_iter().find(|&it| !resolver.symbol(it).is_declaration)
}

/// The field, parameter or variable that a receiver is.
struct Place {
    home: Rc<Unit>,
    at: u32,
    name: Name,
}

impl Place {
    fn of(resolver: &mut Resolver, unit: &Unit, receiver: ExprId) -> Option<Place> {
        let uses = unit.uses();
        let receiver = if let Expr::Narrowed { of, .. } = uses.expr(receiver) { of } else { receiver };
        let name = uses.last_name(receiver)?.into();
        if let Some(field) = sole_symbol(resolver, unit, receiver) {
            return Some(Place { home: resolver.unit(field.0), at: resolver.symbol(field).name_span.start, name });
        }
        let Expr::Name { name: id, scope, .. } = uses.expr(receiver) else { return None };
        let binding = uses.scopes_from(scope).find_map(|scope| uses.bindings_in(id, scope).first())?;
        Some(Place { home: resolver.unit(unit.id), at: binding.at, name })
    }

    /// A field may be marked by itself and through a parameter, and only one of the two may have a name.
    fn mark(&self) -> Option<&Injected> {
        let all = &self.home.facts.wiring.injected;
        let here = all[all.partition_point(|it| it.at < self.at)..].iter().take_while(|it| it.at == self.at);
        here.max_by_key(|it| it.name.0.len())
    }

    /// The class that has this as a field, or as a parameter of a constructor.
    fn owner(&self) -> Option<SymbolId> {
        let inner = self.home.facts.symbol_at(self.at)?;
        let symbol = self.home.facts.symbol(inner);
        let owner = match symbol.kind {
            SymbolKind::Field => symbol.parent,
            SymbolKind::Constructor if symbol.signature.contains(self.at) => symbol.parent,
            kind => Some(inner).filter(|_| kind.is_type() && symbol.signature.contains(self.at)),
        };
        Some((self.home.id, owner?))
    }
}

/// What is known of the receiver of one call.
struct Asked<'a> {
    unit: &'a Unit,
    /// The class around the call.
    user: Option<SymbolId>,
    place: Option<Place>,
    receiver: &'a Value,
}

impl Asked<'_> {
    fn provider(&self, resolver: &mut Resolver, is_in_test: bool) -> Option<ProviderId> {
        let marked = self.place.as_ref().and_then(|place| Some((place, place.mark()?)));
        let service = sole_class(self.receiver).and_then(|class| resolver.symbol_of(class));
        let Some((place, mark)) = marked else {
            // A test gives its own objects to what it does not mark.
            return self.unmarked(resolver, service.filter(|_| !is_in_test)?);
        };
        let mut all = service.map_or_else(Vec::new, |service| self.candidates(resolver, Some(service)));
        if !mark.name.0.is_empty() {
            let name = identity(resolver, &place.home, &mark.name)?;
            all.extend(self.candidates(resolver, None));
            all.retain(|&it| is_named(resolver, it, &name));
            return self.sole(resolver, &all);
        }
        if service.is_some_and(|service| may_have_other_provider(resolver, service, &all)) {
            return None;
        }
        self.sole(resolver, &all).or_else(|| {
            let is_primary = |&(home, index): &ProviderId| resolver.unit(home).facts.wiring.providers[index].is_primary;
            let mut chosen = Vec::from_iter(all.iter().copied().filter(is_primary));
            if chosen.is_empty() {
                chosen.extend(all.iter().filter(|&&it| is_named(resolver, it, &place.name)));
            }
            self.sole(resolver, &chosen)
        })
    }

    /// Nothing says that the container fills the receiver, so it has to follow from there being no other way.
    fn unmarked(&self, resolver: &mut Resolver, service: SymbolId) -> Option<ProviderId> {
        let files = resolver.files.mentioning(&provider_term(&resolver.symbol(service).name));
        let may_fill = |file| resolver.load(file).facts.wiring.providers.iter().any(|it| it.fills_unmarked);
        if !files.iter().any(may_fill) {
            return None;
        }
        let all = self.candidates(resolver, Some(service));
        let provider = self.sole(resolver, &all)?;
        let class = class_of(resolver, provider)?;
        let (own, heirs) = (lineage(resolver, class), with_heirs(resolver, service));
        let is_rival = |&it: &SymbolId| {
            (!own.contains(&it) || resolver.symbol(it).name != resolver.symbol(class).name && is_concrete(resolver, it))
                && resolver.symbol(it).kind != SymbolKind::Interface
                && !resolver.unit(it.0).is_test(Some(it.1))
        };
        let rivals = Vec::from_iter(heirs.iter().copied().filter(is_rival));
        if rivals.is_empty() {
            return Some(provider);
        }
        let place = self.place.as_ref()?;
        let (has_no_rival, owner) = (!rivals.iter().any(|&it| is_used_in(resolver, &place.home, it)), place.owner()?);
        (has_no_rival && is_asked_for(resolver, owner, service) && !is_made_by_hand(resolver, owner))
            .then_some(provider)
    }

    /// No class is given itself, so one that wraps another of its interface gets that other.
    fn candidates(&self, resolver: &mut Resolver, service: Option<SymbolId>) -> Vec<ProviderId> {
        let mut all = providers_of(resolver, service).to_vec();
        all.retain(|&provider| {
            let (home, class) = (resolver.unit(provider.0), class_of(resolver, provider));
            home.rules.family == self.unit.rules.family
                && self.unit.file.may_see(&home.file)
                && (class.is_none() || class != self.user)
                && self.fits(resolver, provider) != Some(false)
        });
        all
    }

    /// The first of these, if they all give one class that is sure to fit.
    fn sole(&self, resolver: &mut Resolver, all: &[ProviderId]) -> Option<ProviderId> {
        let class = class_of(resolver, *all.first()?)?;
        let is_same = |&it: &ProviderId| class_of(resolver, it) == Some(class) && self.fits(resolver, it) == Some(true);
        all.iter().all(is_same).then(|| all[0])
    }

    /// Whether a provider's class has the receiver's type arguments. None if that is not known.
    fn fits(&self, resolver: &mut Resolver, (home, index): ProviderId) -> Option<bool> {
        let Value::Object(service, wanted) = self.receiver.plain() else { return Some(true) };
        let home = resolver.unit(home);
        let object = resolver.value(&home, home.facts.wiring.providers[index].class);
        let Value::Object(class, arguments) = object.plain() else { return None };
        let (ancestors, mut context) = (resolver.ancestors(*class), Substitution::default());
        context.learn(ancestors.first()?, &Value::Object(*class, arguments.clone()));
        let mut fits = Some(true);
        for ancestor in ancestors.iter().filter(|it| sole_class(it) == Some(*service)) {
            let Value::Object(_, given) = ancestor.within(&context) else { continue };
            let each = Vec::from_iter(given.iter().zip(wanted.iter()).map(|(given, wanted)| agree(given, wanted)));
            fits = if each.contains(&Some(false)) {
                Some(false)
            } else {
                each.iter().all(Option::is_some).then_some(true)
            };
            if fits != Some(false) {
                break;
            }
        }
        fits
    }
}

/// Whether a file does more with a class than define or register it.
fn is_used_in(resolver: &mut Resolver, unit: &Unit, class: SymbolId) -> bool {
    let (name, span) = (resolver.symbol(class).name.clone(), resolver.symbol(class).span);
    let is_inside = |it: &Reference| class.0 == unit.id && span.contains(it.at);
    let is_registered = |it: &Reference| unit.facts.wiring.providers.iter().any(|provider| provider.class == it.expr);
    let is_used = || unit.uses().references_to(&name).any(|it| !is_inside(&it) && !is_registered(&it));
    *resolver.table::<UsedIn>().0.entry((unit.id, class)).or_insert_with(is_used)
}

/// Whether a class that has one type argument serves where another is asked for. None if that is not known.
fn agree(given: &Value, wanted: &Value) -> Option<bool> {
    let outline = |value: &Value| -> (Option<ScopeRef>, Option<Name>) {
        (sole_class(value), value.library_name().map(Name::from))
    };
    match (outline(given), outline(wanted)) {
        _ if matches!(given, Value::Generic(_)) => Some(true),
        ((None, None), _) | (_, (None, None)) => None,
        (given, wanted) => Some(given == wanted),
    }
}

fn providers_of(resolver: &mut Resolver, service: Option<SymbolId>) -> Rc<[ProviderId]> {
    if let Some(known) = resolver.table::<Providers>().0.get(&service) {
        return known.clone();
    }
    let mut all = Vec::new();
    let types = service.map_or_else(|| vec![None], |it| with_heirs(resolver, it).iter().copied().map(Some).collect());
    for class in types {
        let key = class.map(|class| resolver.symbol(class).name.clone()).unwrap_or_default();
        for file in resolver.files.mentioning(&provider_term(&key)) {
            let home = resolver.load(&file);
            for (index, provider) in home.facts.wiring.providers.iter().enumerate().filter(|(_, it)| it.key == key) {
                let serves = match provider.serves {
                    Serves::Name => class.is_none(),
                    Serves::Type(served) => class == service && class_named(resolver, &home, served) == class,
                    Serves::Ancestors(served) => class_named(resolver, &home, served) == class,
                };
                all.extend(serves.then_some((home.id, index)));
            }
        }
    }
    resolver.table::<Providers>().0.entry(service).or_insert(all.into()).clone()
}

fn class_named(resolver: &mut Resolver, unit: &Unit, expr: ExprId) -> Option<SymbolId> {
    sole_class(&resolver.value(unit, expr)).and_then(|class| resolver.symbol_of(class))
}

/// None if it is not known, as where only the interface of an object is.
fn class_of(resolver: &mut Resolver, (home, index): ProviderId) -> Option<SymbolId> {
    let home = resolver.unit(home);
    let class = Some(home.facts.wiring.providers[index].class).filter(|&class| class != UNKNOWN)?;
    class_named(resolver, &home, class).filter(|&class| resolver.symbol(class).kind != SymbolKind::Interface)
}

/// What two qualifiers or tokens have in common if they are one: their text, or else the place of their symbol.
fn identity(resolver: &mut Resolver, unit: &Unit, name: &Spelling) -> Option<String> {
    Some(spelled(resolver, unit, name)).filter(|text| !text.contains(HOLE)).or_else(|| {
        let [Piece::Value(expr)] = name.0[..] else { return None };
        sole_symbol(resolver, unit, expr).map(|(home, symbol)| format!("{HOLE}{home}:{symbol}"))
    })
}

fn is_named(resolver: &mut Resolver, (home, index): ProviderId, name: &str) -> bool {
    let home = resolver.unit(home);
    home.facts.wiring.providers[index].names.iter().any(|it| identity(resolver, &home, it).as_deref() == Some(name))
}

/// Whether another implementation has an annotation of ours, which may make it a component as the framework's own do.
fn may_have_other_provider(resolver: &mut Resolver, service: SymbolId, known: &[ProviderId]) -> bool {
    with_heirs(resolver, service).iter().any(|&heir| {
        let home = resolver.unit(heir.0);
        let is_open = !known.iter().any(|it| it.0 == heir.0) && home.facts.wiring.providers.is_empty();
        is_open
            && !home.is_test(Some(heir.1))
            && is_concrete(resolver, heir)
            && !own_annotations(resolver, heir).is_empty()
    })
}

/// Whether a constructor of a class takes a service.
fn is_asked_for(resolver: &mut Resolver, class: SymbolId, service: SymbolId) -> bool {
    let (home, class) = (resolver.unit(class.0), Value::Type(Rc::new(object_of(resolver, class))));
    let constructors = resolver.constructors_of(&home, &class).found;
    let parameters = Vec::from_iter(constructors.iter().flat_map(|it| resolver.parameters(&it.value)));
    parameters.iter().filter_map(sole_class).any(|it| resolver.symbol_of(it) == Some(service))
}

/// The objects that a container has under a name, each with the file that provides it.
pub fn provided_as(resolver: &mut Resolver, name: &str) -> Vec<(UnitId, Value)> {
    let mut all = Vec::new();
    for file in resolver.files.mentioning(HAS_PROVIDERS).iter().filter(|file| file.role != Role::Test) {
        let home = resolver.load(file);
        for (index, provider) in home.facts.wiring.providers.iter().enumerate() {
            if is_named(resolver, (home.id, index), name) {
                all.push((home.id, resolver.value(&home, provider.class).plain().clone()));
            }
        }
    }
    all
}

/// Whether production code makes objects of a class or of an heir, and so chooses what they are given.
fn is_made_by_hand(resolver: &mut Resolver, class: SymbolId) -> bool {
    if let Some(&known) = resolver.table::<MadeByHand>().0.get(&class) {
        return known;
    }
    let is_made = with_heirs(resolver, class).iter().any(|&class| {
        let calls = resolver.uses_of(&[class], Some(EdgeKind::Call));
        calls.iter().any(|it| {
            !it.unit.is_test(it.unit.facts.symbol_at(it.reference.at)) && !it.unit.uses().is_indirect(it.reference)
        })
    });
    *resolver.table::<MadeByHand>().0.entry(class).or_insert(is_made)
}
