//! Tells which service a generated name stands for, whether or not its code is in the checkout.

use std::rc::Rc;

use super::catalog::{Catalog, words};
use crate::model::uses::{Binding, BindingKind, Expr, ExprId, MEMBER_ONLY, ScopeKind};
use crate::model::wiring::link_key;
use crate::model::{Evidence, Role};
use crate::resolve::{Resolver, Unit, Value};

/// How many imports and aliases may stand for each other, and how many assignments to one name are followed.
const MAX_ALIASES: usize = 8;

/// What generators put before and after the name of a service.
pub type Affixes = &'static [(&'static str, &'static str)];

#[rustfmt::skip]
pub const STUBS: Affixes = &[
    ("", "Client"), ("New", "Client"), ("I", "Client"), ("", "PromiseClient"), ("", "ClientImpl"), ("", "ClientSync"),
    ("", "Stub"), ("", "AsyncStub"), ("", "BlockingStub"), ("", "BlockingV2Stub"), ("", "FutureStub"),
    ("", "CoroutineStub"), ("", "Grpc"), ("", ".Stub"), ("", ".NewStub"),
];
#[rustfmt::skip]
pub const BASES: Affixes = &[
    ("Unimplemented", "Server"), ("Unimplemented", "Handler"), ("Unsafe", "Server"), ("", "Server"), ("I", "Server"),
    ("", "Servicer"), ("", "ImplBase"), ("", "CoroutineImplBase"), ("", "Base"), ("", "ServiceBase"), ("", "Handlers"),
    ("", "Controller"), ("", "Implementation"), ("", "ServiceImplementation"), ("", ".Service"), ("", "Grpc.AsyncService"),
];
pub const REGISTRARS: Affixes =
    &[("Register", "Server"), ("Register", "HandlerServer"), ("New", "Handler"), ("add_", "Servicer_to_server")];
/// What describes a service to a library that makes its clients and servers, and the trait of tonic.
pub const DESCRIPTORS: Affixes = &[("", ""), ("", "Service"), ("", "Definition"), ("", ".service")];

/// Endings that nothing but a generator uses.
const TELLING: &[&str] = &["Stub", "Servicer", "ImplBase", "Grpc", "_to_server"];
#[rustfmt::skip]
const GENERATED_FILES: &[&str] = &[
    "_pb2_grpc.", "_grpc_pb.", "_grpc_web_pb.", "_services_pb.", "_pb.ts", "_pb.js", "_pb.d.ts", "_connect.ts",
    ".connect.go", "GrpcKt.kt",
];

/// The copies of one service, or else the services that may be meant.
#[derive(Clone, PartialEq)]
pub struct Services {
    pub all: Vec<usize>,
    pub is_sure: bool,
}

impl Services {
    pub fn evidence(&self) -> Evidence {
        if self.is_sure { Evidence::Scoped } else { Evidence::Name { candidates: self.all.len() as u32 } }
    }

    pub fn methods(&self, catalog: &Catalog, spelling: &str) -> impl Iterator<Item = usize> {
        let spelled = catalog.methods_spelled(spelling).iter().copied();
        spelled.filter(move |&method| self.all.contains(&catalog.methods[method].service))
    }
}

/// Not all generators say at the top of a file that they wrote it.
pub fn is_generated(unit: &Unit) -> bool {
    let (path, has) = (&unit.file.path, |name| unit.uses().names.find(name).is_some());
    unit.file.role == Role::Generated
        || GENERATED_FILES.iter().any(|ending| path.file_name().contains(ending))
        || path.stem().ends_with("Grpc") && has("MethodDescriptor")
        || has("codegen") && has("ProstCodec")
}

/// What binds a name or a member, without following imports. Empty for what is not in the checkout.
pub fn bindings(resolver: &mut Resolver, unit: &Unit, expr: ExprId) -> Vec<(Rc<Unit>, Binding)> {
    let uses = unit.uses();
    let (home, own) = match uses.expr(expr) {
        Expr::Name { .. } => (resolver.unit(unit.id), local_bindings(unit, expr)),
        Expr::Member { of, name, .. } => match resolver.value(unit, of).plain() {
            &(Value::Module(place) | Value::Object(place, _)) => {
                let home = resolver.unit(place.unit);
                let own = home.uses().bindings_named(uses.names.get(name), place.scope).iter().take(MAX_ALIASES);
                (home.clone(), own.copied().collect())
            }
            _ => (resolver.unit(unit.id), Vec::new()),
        },
        _ => return Vec::new(),
    };
    if !own.is_empty() {
        return own.into_iter().map(|binding| (home.clone(), binding)).collect();
    }
    let mut all = Vec::new();
    for (home, symbol) in resolver.resolve(unit, expr).symbols().take(MAX_ALIASES) {
        let home = resolver.unit(home);
        let named = home.binding_of(symbol).map_or(&[][..], |first| home.uses().bindings_in(first.name, first.scope));
        all.extend(named.iter().take(MAX_ALIASES).map(|&binding| (home.clone(), binding)));
    }
    all
}

/// The bindings of its own file that may reach a bare name.
fn local_bindings(unit: &Unit, expr: ExprId) -> Vec<Binding> {
    let (uses, mut sees_later) = (unit.uses(), false);
    let Expr::Name { name, scope, at, .. } = uses.expr(expr) else { return Vec::new() };
    for scope in uses.scopes_from(scope) {
        let (kind, all) = (uses.scope(scope).kind, uses.bindings_in(name, scope));
        let is_member = matches!(kind, ScopeKind::Type { .. } | ScopeKind::Extension { .. });
        let near = &all[all.partition_point(|it| it.at < at).saturating_sub(MAX_ALIASES)..];
        // `use a::a` does not begin with the name that it binds.
        let is_own = |it: &Binding| it.kind == BindingKind::Alias && uses.receivers(it.value).last() == Some(expr);
        let reaches = |it: &&Binding| it.from != MEMBER_ONLY && (sees_later || it.from <= at) && !is_own(it);
        let mut found = Vec::from_iter(near.iter().take(2 * MAX_ALIASES).filter(reaches).copied());
        if !found.is_empty() && (!is_member || unit.rules.implicit_receiver) {
            let hides = |it: &Binding| match it.kind {
                BindingKind::Assigned { block_end, .. } => {
                    !sees_later && at < block_end && !matches!(uses.expr(found[0].value), Expr::Instance(_))
                }
                kind => kind == BindingKind::Variable,
            };
            let last = found.iter().rposition(hides).unwrap_or(0);
            return found.split_off(last);
        }
        sees_later |= matches!(kind, ScopeKind::Function(_));
    }
    Vec::new()
}

/// The service that a name was generated for. None if it is written by hand, or is not named after one.
pub fn service_of(
    resolver: &mut Resolver,
    catalog: &Catalog,
    unit: &Unit,
    mut expr: ExprId,
    affixes: Affixes,
) -> Option<Services> {
    let mut home = resolver.unit(unit.id);
    for _ in 0..MAX_ALIASES {
        expr = match home.uses().expr(expr) {
            Expr::Name { .. } | Expr::Member { .. } => match bindings(resolver, &home, expr).into_iter().next() {
                Some((next, binding)) if !is_generated(&next) || next.id == home.id => {
                    home = next;
                    binding.value
                }
                defined => return by_name(resolver, catalog, &home, expr, affixes, defined.map(|(home, _)| home)),
            },
            Expr::Apply { of, .. } | Expr::TypeOf(of) | Expr::Labelled { of, .. } => of,
            _ => return None,
        };
    }
    None
}

/// `defined` is the generated file that has the name.
fn by_name(
    resolver: &mut Resolver,
    catalog: &Catalog,
    unit: &Unit,
    expr: ExprId,
    affixes: Affixes,
    defined: Option<Rc<Unit>>,
) -> Option<Services> {
    let path = written_path(unit, expr);
    let (name, qualifiers) = path.split_first()?;
    let nested = format!("{}.{name}", qualifiers.first().unwrap_or(&""));
    let (service, named) = [*name, nested.as_str()].into_iter().find_map(|it| named_after(catalog, it, affixes))?;
    let home = defined.as_ref().map(|it| it.file.path.as_str());
    let hints = Vec::from_iter(qualifiers.iter().copied().chain(home).flat_map(parts));
    let mut services = in_package(catalog, unit, named, &hints)?;
    let is_distinct = TELLING.iter().any(|ending| name.ends_with(ending)) || words(service).len() > 1;
    let has_namesake = |resolver: &mut Resolver| {
        let files = resolver.files_defining(unit.rules.family, name);
        files.iter().any(|file| unit.file.may_see(file) && !is_generated(&resolver.load(file)))
    };
    let package = parts(&catalog.services[services.all[0]].package);
    services.is_sure &= defined.is_some()
        || is_generated_home(unit, service, name, qualifiers)
        || package.len() > 1 && package.iter().all(|part| hints.contains(part))
        || is_distinct && !has_namesake(resolver);
    Some(services)
}

/// The name of a service within a generated name, and the services that have it.
pub fn named_after<'n, 'c>(catalog: &'c Catalog, name: &'n str, affixes: Affixes) -> Option<(&'n str, &'c [usize])> {
    let stems = affixes.iter().filter_map(|(before, after)| name.strip_prefix(before)?.strip_suffix(after));
    // A variable is often called after its type.
    let is_type = |(stem, named): &(&str, &[usize])| {
        named.first().is_some_and(|&it| stem.starts_with(char::is_uppercase) || catalog.services[it].name == *stem)
    };
    stems.map(|stem| (stem, catalog.services_named(stem))).find(is_type)
}

/// Of the services with one name, those in the package that the hints agree with best. Copies of a `.proto` file
/// declare the same service.
pub fn in_package(catalog: &Catalog, from: &Unit, named: &[usize], hints: &[String]) -> Option<Services> {
    let agreement = |&index: &usize| {
        let service = &catalog.services[index];
        let (package, folders) = (parts(&service.package), parts(service.file.path.as_str()));
        let is_spelled = |part: &&String| {
            let capitalised = part.split_at_checked(1).map(|(first, rest)| first.to_ascii_uppercase() + rest);
            [Some((*part).clone()), capitalised].iter().flatten().any(|it| from.uses().names.find(it).is_some())
        };
        let hinted = |own: &[String]| own.iter().filter(|part| hints.contains(part)).count();
        (hinted(&package), package.iter().filter(is_spelled).count(), hinted(&folders))
    };
    let seen = Vec::from_iter(named.iter().copied().filter(|&it| from.file.may_see(&catalog.services[it].file)));
    let best = seen.iter().map(agreement).max()?;
    let mut packages =
        Vec::from_iter(seen.iter().filter(|it| agreement(it) == best).map(|&it| &catalog.services[it].package));
    packages.dedup();
    let all = seen.iter().copied().filter(|&it| packages.contains(&&catalog.services[it].package)).collect();
    Some(Services { all, is_sure: packages.len() == 1 })
}

/// In lower case.
pub fn parts(path: &str) -> Vec<String> {
    path.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).map(str::to_ascii_lowercase).collect()
}

/// A name and what it is a member of, innermost first, with imports filled in.
fn written_path(unit: &Unit, mut expr: ExprId) -> Vec<&str> {
    let (uses, mut path) = (unit.uses(), Vec::new());
    for _ in 0..2 * MAX_ALIASES {
        let (name, next) = match uses.expr(expr) {
            Expr::Member { of, name, .. } => (name, Some(of)),
            Expr::Name { name, .. } => (name, local_bindings(unit, expr).first().map(|it| it.value)),
            Expr::Module { specifier, .. } => (specifier, None),
            _ => break,
        };
        path.push(uses.names.get(name));
        let Some(next) = next else { break };
        expr = next;
    }
    path
}

/// Whether a name comes from where generators put it: a package such as `cartpb`, tonic's module `cart_client`, or the
/// class of its service.
fn is_generated_home(unit: &Unit, service: &str, name: &str, qualifiers: &[&str]) -> bool {
    let is_telling = |part: String| {
        matches!(part.as_str(), "gen" | "generated")
            || ["proto", "grpc"].iter().any(|it| part.contains(it))
            || ["pb", "pb2", "connect"].iter().any(|it| part.ends_with(it))
    };
    let modules = ["_client", "_server"].map(|ending| words(service).join("_") + ending);
    let is_own = |it: &str| {
        it != name
            && (link_key(it) == link_key(service) && it.starts_with(char::is_uppercase)
                || modules.iter().any(|module| module == it))
    };
    let uses = unit.uses();
    // An import of all that such a module or class has.
    let mut globs = uses.globs.iter().filter(|_| qualifiers.is_empty()).filter_map(|glob| uses.last_name(glob.module));
    qualifiers.iter().any(|it| parts(it).into_iter().any(is_telling))
        || qualifiers.first().is_some_and(|it| is_own(it))
        || globs.any(is_own)
}
