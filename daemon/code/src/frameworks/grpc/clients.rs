//! The calls of a method on a stub, which is followed back to its type or to the call that made it.

use rustc_hash::FxHashMap;

use super::catalog::{Catalog, words};
use super::generated::*;
use super::{CLIENT, servers};
use crate::frameworks::common::*;
use crate::model::uses::{Expr, ExprId, List, Reference, ScopeKind, UNKNOWN};
use crate::model::{EdgeKind, Evidence, Name, Role, Span};
use crate::resolve::{Family, Resolver, SymbolId, Unit};

/// How many expressions are looked at for one call.
const MAX_STEPS: u32 = 80;
/// A name that more methods have says nothing of any.
const MAX_LEADS: usize = 8;
/// The functions of libraries that give back what they are given, or what their closure gives.
const WRAPPERS: &[&str] =
    &["new", "Some", "Ok", "useMemo", "lazy", "promisifyAll", "enter_context", "enter_async_context"];
/// A file that has one of these makes stubs from what it has loaded at run time.
const LOADERS: &[&str] = &["makeClientConstructor", "makeGenericClientConstructor", "loadPackageDefinition"];

struct Stub {
    services: Services,
    /// It lies in a pointer or a collection, which has methods of its own.
    is_held: bool,
}

struct Tracer<'a, 's> {
    resolver: &'a mut Resolver<'s>,
    catalog: &'a Catalog,
    steps: u32,
}

/// The edges from a name in the text to the methods that it calls.
pub fn wires(resolver: &mut Resolver, catalog: &Catalog, unit: &Unit, reference: Reference) -> Vec<Wire> {
    let wire = |(method, evidence)| {
        let (path, at) = (unit.file.path.clone(), unit.uses().span_of(reference));
        Wire { path, at, from: None, kind: EdgeKind::Call, rule: CLIENT, to: catalog.found(method, evidence) }
    };
    called(resolver, catalog, unit, reference).into_iter().flatten().map(wire).collect()
}

fn called(
    resolver: &mut Resolver,
    catalog: &Catalog,
    unit: &Unit,
    reference: Reference,
) -> Option<Vec<(usize, Evidence)>> {
    let (uses, name) = (unit.uses(), unit.uses().names.get(reference.name));
    let (Expr::Member { of, .. }, named @ [_, ..]) = (uses.expr(reference.expr), catalog.methods_spelled(name)) else {
        return None;
    };
    if !matches!(reference.kind, EdgeKind::Call | EdgeKind::Reference) || is_generated(unit) {
        return None;
    }
    let meaning = resolver.resolve(unit, reference.expr);
    let services = match meaning.symbols().next() {
        Some(symbol) => Some(owner_of(resolver, catalog, unit, symbol)?),
        None => {
            let stub = Tracer { resolver, catalog, steps: MAX_STEPS }.stub(unit, of);
            stub.filter(|stub| !stub.has_own(unit, name)).map(|stub| stub.services)
        }
    };
    if let Some(services) = services {
        return Some(services.methods(catalog, name).map(|method| (method, services.evidence())).collect());
    }
    let receiver = uses.receivers(of).find_map(|it| uses.last_name(it)).unwrap_or_default().to_ascii_lowercase();
    // The getter of a message often has the name of a method, and takes nothing.
    let has_request = unit.arguments_of(reference.expr).is_some_and(|arguments| !arguments.is_empty());
    let is_lead = meaning.is_open
        && reference.kind == EdgeKind::Call
        && named.len() <= MAX_LEADS
        && (receiver.ends_with("client")
            || receiver.ends_with("stub")
            || words(name.trim_end_matches("Async")).len() > 1
                && has_request
                && !has_namesake(resolver, catalog, unit, name));
    is_lead.then(|| named.iter().map(|&method| (method, Evidence::Name { candidates: named.len() as u32 })).collect())
}

/// Whether the language of a file has a function of this name that has nothing to do with RPC.
fn has_namesake(resolver: &mut Resolver, catalog: &Catalog, from: &Unit, name: &str) -> bool {
    #[derive(Default)]
    struct Namesakes(FxHashMap<(Family, Name), bool>);
    let key = (from.rules.family, Name::from(name));
    if let Some(&known) = resolver.table::<Namesakes>().0.get(&key) {
        return known;
    }
    let is_there = resolver.files_defining(key.0, name).iter().filter(|file| file.role != Role::Test).any(|file| {
        let unit = resolver.load(file);
        let mut named = unit.symbols_named(name).iter().filter(|_| !is_generated(&unit));
        named.any(|&symbol| servers::served_by(resolver, catalog, &unit, symbol).is_empty())
    });
    resolver.table::<Namesakes>().0.insert(key, is_there);
    is_there
}

/// The service of a method that belongs to a generated stub.
fn owner_of(resolver: &mut Resolver, catalog: &Catalog, from: &Unit, (home, method): SymbolId) -> Option<Services> {
    let home = Some(resolver.unit(home)).filter(|home| is_generated(home))?;
    let whole = home.facts.qualified_name(method);
    let owners = Vec::from_iter(whole.rsplit('.').skip(1).take(2));
    let nested = format!("{}.{}", owners.last()?, owners.first()?);
    let (_, named) = [owners[0], nested.as_str()].into_iter().find_map(|it| named_after(catalog, it, STUBS))?;
    in_package(catalog, from, named, &parts(home.file.path.as_str()))
}

impl Stub {
    fn held(self, is_held: bool) -> Stub {
        Stub { is_held, ..self }
    }

    /// Whether a method is that of what holds the stub, as the `get` of a map is.
    fn has_own(&self, unit: &Unit, method: &str) -> bool {
        self.is_held && (words(method).len() == 1 || unit.rules.library.is_usual_method(method))
    }
}

impl Tracer<'_, '_> {
    fn generated(&mut self, unit: &Unit, expr: ExprId, affixes: Affixes) -> Option<Stub> {
        service_of(self.resolver, self.catalog, unit, expr, affixes).map(|services| Stub { services, is_held: false })
    }

    /// A type stands for its values, and a function for its result.
    fn stub(&mut self, unit: &Unit, expr: ExprId) -> Option<Stub> {
        self.part(unit, expr, None)
    }

    /// The same for one place of a tuple.
    fn part(&mut self, unit: &Unit, expr: ExprId, place: Option<u16>) -> Option<Stub> {
        self.steps = self.steps.checked_sub(1)?;
        let uses = unit.uses();
        match uses.expr(expr) {
            Expr::Member { of, name, .. } if matches!(uses.names.get(name), "method" | "methods") => {
                self.generated(unit, of, DESCRIPTORS)
            }
            Expr::Name { .. } | Expr::Member { .. } => self.generated(unit, expr, STUBS).or_else(|| {
                let own = bindings(self.resolver, unit, expr).into_iter().filter(|(home, _)| !is_generated(home));
                agreed(Vec::from_iter(own.filter_map(|(home, binding)| self.part(&home, binding.value, place))))
            }),
            Expr::Call { callee, arguments } => self.result(unit, callee, uses.list(arguments), place),
            Expr::New(call) => self.stub(unit, call).or_else(|| {
                let is_loaded = ["credentials", "grpc"].iter().any(|name| uses.names.find(name).is_some());
                let Expr::Call { callee, .. } = uses.expr(call) else { return None };
                self.generated(unit, callee, DESCRIPTORS).filter(|_| is_loaded)
            }),
            Expr::Apply { of, arguments } => self.stub(unit, of).or_else(|| {
                // `Client<typeof CartService>`
                let first = uses.list(arguments).first().filter(|_| is_named(unit, of, "Client"));
                let described = first.and_then(|&first| self.generated(unit, first, DESCRIPTORS));
                described.or_else(|| Some(self.any(unit, arguments, place)?.held(true)))
            }),
            Expr::Scope(scope) | Expr::This(scope) => match uses.scope(scope).kind {
                ScopeKind::Function(signature) => self.part(unit, signature.returns, place),
                ScopeKind::Type { supertypes, .. } => self.any(unit, supertypes, None),
                ScopeKind::Extension { target, .. } => self.stub(unit, target),
                _ => None,
            },
            Expr::Builtin { arguments, .. } => Some(self.any(unit, arguments, None)?.held(true)),
            Expr::Union(parts) => self.any(unit, parts, place),
            Expr::Tuple(parts) => self.stub(unit, *uses.list(parts).get(usize::from(place?))?),
            Expr::Part { of, constructor: UNKNOWN, index } => self.part(unit, of, Some(index)),
            Expr::Instance(of)
            | Expr::Labelled { of, .. }
            | Expr::Narrowed { of, .. }
            | Expr::Constructor { class: of, .. } => self.part(unit, of, place),
            Expr::Part { of, .. }
            | Expr::Item(of)
            | Expr::Element(of)
            | Expr::Unwrapped(of)
            | Expr::Pointee(of)
            | Expr::Await(of) => Some(self.part(unit, of, place)?.held(false)),
            _ => None,
        }
    }

    fn any(&mut self, unit: &Unit, list: List, place: Option<u16>) -> Option<Stub> {
        agreed(unit.uses().list(list).iter().filter_map(|&item| self.part(unit, item, place)).collect())
    }

    fn result(&mut self, unit: &Unit, callee: ExprId, arguments: &[ExprId], place: Option<u16>) -> Option<Stub> {
        let (uses, head, first) = (unit.uses(), unit.uses().head(callee), arguments.first().copied());
        let name = uses.last_name(callee).unwrap_or_default();
        // `createClient(CartService, transport)`
        let described = first.filter(|_| name.contains("Client") || name == "create");
        if let Some(stub) = described.and_then(|first| self.generated(unit, first, DESCRIPTORS)) {
            return Some(stub);
        }
        if let Some(stub) = self.part(unit, callee, place) {
            // `GetRequiredService<CartClient>()`
            return Some(if head == callee { stub } else { stub.held(false) });
        }
        let own =
            Vec::from_iter(bindings(self.resolver, unit, head).into_iter().filter(|(home, _)| !is_generated(home)));
        let loads = |home: &Unit| LOADERS.iter().any(|loader| home.uses().names.find(loader).is_some());
        if name == "getService" || own.iter().any(|(home, _)| loads(home)) {
            return self.named_by_string(unit, head);
        }
        if self.resolver.resolve(unit, head).symbols().any(|(home, _)| !is_generated(&self.resolver.unit(home))) {
            return None;
        }
        // What is no method of the service sets the stub up, copies it, or takes it out of what holds it.
        if let Expr::Member { of, .. } = uses.expr(head)
            && let Some(stub) = self.part(unit, of, place)
        {
            let is_call = stub.services.methods(self.catalog, name).next().is_some() && !stub.has_own(unit, name);
            return (!is_call).then(|| stub.held(false));
        }
        self.stub(unit, first.filter(|_| WRAPPERS.contains(&name))?)
    }

    /// For a call whose first argument is the name of a service, as in `connect("Cart")`.
    fn named_by_string(&mut self, unit: &Unit, callee: ExprId) -> Option<Stub> {
        let (uses, text) = (unit.uses(), self.resolver.files.text(&unit.file.path)?);
        let start = uses.span_of(uses.reference(callee)?).end;
        let mut after = uses.references_in(Span { start, end: u32::MAX }).take(MAX_LEADS);
        let string = after.find(|it| matches!(uses.expr(it.expr), Expr::Text { .. }))?;
        let before = text.as_str().get(start as usize..string.at as usize).filter(|it| !it.contains([',', ')']))?;
        let named = self.catalog.services_named(uses.names.get(string.name));
        Some(Stub { services: in_package(self.catalog, unit, named, &parts(before))?, is_held: false })
    }
}

fn is_named(unit: &Unit, expr: ExprId, ending: &str) -> bool {
    unit.uses().last_name(expr).is_some_and(|name| name.ends_with(ending))
}

/// What may be the stub of either of two services is sure of neither.
fn agreed(stubs: Vec<Stub>) -> Option<Stub> {
    stubs.into_iter().reduce(|mut first, other| {
        if first.services.all != other.services.all {
            first.services.all.extend(other.services.all);
            first.services.is_sure = false;
        }
        first
    })
}
