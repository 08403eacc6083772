//! All that a name may mean where it stands, before arguments choose among overloads.

use super::lower::{PASSED_ON, SELF_TYPE, hidden_mark};
use super::{additions, calls, library};
use crate::lang::java::PACKAGE_ROOTS;
use crate::lang::kotlin::typing;
use crate::model::uses::{Binding, BindingKind, Expr, ExprId, ScopeId, ScopeKind, Usage};
use crate::model::{Name, SymbolKind};
use crate::resolve::{
    Lookup, MAX_NAMESAKES, Meaning, Referent, Resolver, ScopeRef, UnboundName, Unit, Value, Want, keep_fitting,
};

/// How many wildcard imports of one scope are searched, from the last one back.
const MAX_WILDCARDS: usize = 2 * MAX_NAMESAKES;

/// Where a name stands.
#[derive(Clone, Copy)]
pub struct NameSite {
    pub scope: ScopeId,
    pub at: u32,
}

/// None for a name in a syntax error.
pub fn look_up(resolver: &mut Resolver, unit: &Unit, expr: ExprId, want: Want) -> Option<Meaning> {
    let uses = unit.uses();
    let (Expr::Name { name, usage, .. } | Expr::Member { name, usage, .. }) = uses.expr(expr) else { return None };
    let is_called = unit.arguments_of(expr).is_some();
    let want = match usage {
        Usage::Call if calls::is_new(unit, expr) => Want::Type,
        Usage::Implied | Usage::Unspelled if is_called => Want::Callable,
        Usage::Implied | Usage::Unspelled | Usage::Callable => Want::Value,
        _ => want,
    };
    let lookup = Lookup { from: unit, name: uses.names.get(name), want };
    let (all, site) = match (uses.expr(expr), uses.expr(expr - 1)) {
        (Expr::Member { of, usage: Usage::Keyword, .. }, _) => {
            return Some(calls::named_argument(resolver, lookup, of));
        }
        (Expr::Name { scope, at, .. }, _) => {
            (bare(resolver, lookup, NameSite { scope, at }), Some(NameSite { scope, at }))
        }
        (Expr::Member { of, at: own, .. }, before) => {
            let site = match before {
                Expr::Name { scope, at, usage: Usage::Implied, .. } if at == own => Some(NameSite { scope, at }),
                _ => None,
            };
            let receiver = qualifier(resolver, unit, of);
            let is_sign = usage == Usage::Unspelled;
            // `+=` stands for `+` only if there is no such member.
            let assigning = Lookup { name: &format!("{}=", lookup.name), ..lookup };
            if is_sign && member(resolver, assigning, &receiver).is_found() {
                return Some(Meaning::of(Value::Unknown));
            }
            let mut all = on(resolver, lookup, &receiver, site);
            // Any list of arguments after a call reads as an `apply`, and any assignment as a setter.
            all.is_open &= !is_sign || lookup.name != "apply";
            all.is_open &= usage != Usage::Import || !matches!(receiver, Value::Namespace(_));
            (all, None)
        }
        _ => return None,
    };
    Some(match usage {
        Usage::Import | Usage::Type | Usage::Inherit => all,
        Usage::Callable => calls::extractor(resolver, unit, all),
        _ => {
            let all = calls::within_extension(resolver, unit, site, all);
            if is_called { calls::choose(resolver, unit, expr, all) } else { calls::read(resolver, unit, all) }
        }
    })
}

/// The value before a dot. In an import, `Cart.total` is a member of the object, and not of the class.
fn qualifier(resolver: &mut Resolver, unit: &Unit, of: ExprId) -> Value {
    match unit.uses().expr(of) {
        Expr::Name { usage: Usage::Import, .. } | Expr::Member { usage: Usage::Import, .. } => {
            resolver.meaning(unit, of, Want::Value).unwrap_or_default().value()
        }
        _ => resolver.value(unit, of),
    }
}

/// What one scope binds: definitions, or else imports.
fn bound(resolver: &mut Resolver, lookup: Lookup, scope: ScopeId, at: u32, is_import: bool) -> Meaning {
    let all = lookup.from.uses().bindings_named(lookup.name, scope);
    // Of very many, the nearest.
    let end = (all.partition_point(|it| it.at < at) + MAX_NAMESAKES).min(all.len());
    let near = all[end.saturating_sub(2 * MAX_NAMESAKES)..end].iter();
    let mut own =
        Vec::from_iter(near.filter(|it| it.from <= at && (it.kind == BindingKind::Alias) == is_import).copied());
    keep_fitting(&mut own, |it| it.kind, lookup.want, lookup.from.rules);
    // A later generator of a `for` hides an earlier one.
    let last = own.iter().rfind(|it| it.kind == BindingKind::Variable).copied();
    own.retain(|it: &Binding| it.kind != BindingKind::Variable || Some(*it) == last);
    let meaning = resolver.bound(lookup.from, &own, lookup.want);
    let is_cut = all.len() > 2 * MAX_NAMESAKES && last.is_none();
    if is_cut { Meaning { is_open: true, ..meaning.undecided() } } else { meaning }
}

/// In each scope, definitions come before imports, and those before wildcards and what other files add to a package.
pub fn bare(resolver: &mut Resolver, lookup: Lookup, NameSite { scope, at }: NameSite) -> Meaning {
    let (unit, uses, mut packages) = (lookup.from, lookup.from.uses(), Vec::new());
    let mut is_open = false;
    for scope in uses.scopes_from(scope) {
        let (kind, parent) = (uses.scope(scope).kind, uses.scope(scope).parent);
        let mut meaning = bound(
            resolver,
            lookup,
            parent.filter(|_| matches!(kind, ScopeKind::Type { .. })).unwrap_or(scope),
            at,
            false,
        );
        if !meaning.is_found() && matches!(kind, ScopeKind::Type { .. }) {
            let this = Value::This(resolver.this(unit.scope(scope)).into());
            meaning = member(resolver, lookup, &this);
            meaning.is_open = has_unknown_parts(resolver, unit.scope(scope));
        } else if !meaning.is_found() {
            meaning = bound(resolver, lookup, scope, at, true);
            if !meaning.is_found() {
                meaning = through_wildcards(resolver, lookup, scope, at);
            }
        }
        if let (ScopeKind::Namespace { path }, false) = (kind, meaning.is_found()) {
            packages.push(uses.names.get(path));
            is_open |= meaning.is_open;
            meaning = member(resolver, lookup, &Value::Namespace([uses.names.get(path).into()].into()));
        }
        if meaning.is_found() {
            return Meaning { is_open: meaning.is_open && meaning.symbols().next().is_none(), ..meaning };
        }
        is_open |= meaning.is_open;
    }
    // A flag of the compiler may import what another package has at its top.
    let unbound =
        resolver.unbound_path(unit, UnboundName { name: lookup.name, scope, want: lookup.want, is_open }).value();
    is_open |= unbound == Value::Unknown;
    // It may be a package within one around the use.
    let inner =
        |&outer: &&str| if outer.is_empty() { lookup.name.into() } else { format!("{outer}.{}", lookup.name).into() };
    let value = match lookup.want {
        _ if is_capitalised(lookup.name) => unbound,
        Want::Callable => Value::Unknown,
        _ => Value::Namespace(packages.iter().map(inner).collect()),
    };
    Meaning { is_open, ..Meaning::of(value) }
}

/// Whether a class has members from something that was not followed: a base, a self type or an export.
fn has_unknown_parts(resolver: &mut Resolver, class: ScopeRef) -> bool {
    let (unit, mut all) = (resolver.unit(class.unit), resolver.ancestors(class).to_vec());
    let required = unit.uses().bindings_named(SELF_TYPE, class.scope).iter().map(|it| it.value);
    for expr in required.chain(unit.uses().globs_in(class.scope).iter().map(|it| it.module)) {
        all.extend_from_slice(resolver.value(&unit, expr).parts());
    }
    all.contains(&Value::Unknown)
}

/// What a package exports, or inherits through its package object.
fn passed_on(resolver: &mut Resolver, lookup: Lookup, paths: &[Name]) -> Meaning {
    let mut meaning = Meaning::default();
    for file in
        resolver.files_mentioning(lookup.from.rules.family, PASSED_ON).iter().filter(|it| lookup.from.file.may_see(it))
    {
        let unit = resolver.load(file);
        for source in unit.uses().bindings_of(PASSED_ON).iter().filter(|it| it.kind == BindingKind::Type) {
            let ScopeKind::Namespace { path } = unit.uses().scope(source.scope).kind else { continue };
            if paths.iter().all(|it| it != unit.uses().names.get(path)) {
                continue;
            }
            let named = unit.uses().bindings_named(lookup.name, source.scope).iter();
            let exports = Vec::from_iter(named.filter(|it| it.kind == BindingKind::Alias && it.from == 0).copied());
            let own = match qualifier(resolver, &unit, source.value) {
                _ if !exports.is_empty() => resolver.bound(&unit, &exports, lookup.want),
                all_of @ (Value::Object(..) | Value::Type(_) | Value::Namespace(_)) => {
                    resolver.find_member(lookup, &all_of)
                }
                other => Meaning { is_open: other != Value::Nothing, ..Meaning::default() },
            };
            if own.is_found() {
                return own;
            }
            meaning.is_open |= own.is_open && qualifier(resolver, &unit, source.value) == Value::Unknown;
        }
    }
    meaning
}

fn through_wildcards(resolver: &mut Resolver, lookup: Lookup, scope: ScopeId, at: u32) -> Meaning {
    let (unit, all) = (lookup.from, lookup.from.uses().globs_in(scope));
    if all.is_empty() {
        return Meaning::default();
    }
    let hidden = unit.uses().bindings_named(&hidden_mark(lookup.name), scope);
    let before = &all[..all.partition_point(|glob| glob.at <= at)];
    let mut meaning = Meaning::default();
    // In the order of the text, as each may need those before it.
    for glob in before[before.len().saturating_sub(MAX_WILDCARDS)..]
        .iter()
        .filter(|it| hidden.iter().all(|name| name.value != it.module))
    {
        let own = match qualifier(resolver, unit, glob.module) {
            Value::Unknown => {
                meaning.is_open = true;
                continue;
            }
            // The ancestors of the object may be what is being worked out.
            object @ Value::Object(..) if lookup.want == Want::Base => {
                resolver.declared_member(lookup, &object, &object)
            }
            source => member(resolver, lookup, &source),
        };
        if own.is_found() {
            meaning.add(Meaning { is_open: false, ..own });
        }
    }
    meaning
}

/// What is defined beside a class or an object under the same name.
pub fn companion(resolver: &mut Resolver, class: ScopeRef, kind: BindingKind) -> Meaning {
    let (unit, name) = (resolver.unit(class.unit), resolver.name_of(class));
    let Some(home) = unit.uses().scopes_from(class.scope).nth(2) else { return Meaning::default() };
    let own = unit.uses().bindings_named(&name, home).iter().find(|it| it.kind == kind);
    resolver.bound(&unit, Vec::from_iter(own.copied()).as_slice(), Want::Any)
}

/// A member that a value has by its type, without extensions.
fn member(resolver: &mut Resolver, lookup: Lookup, of: &Value) -> Meaning {
    let mut own = resolver.find_member(lookup, of);
    // A method of Java needs no parentheses either.
    if !own.is_found() && lookup.want == Want::Value && matches!(of.plain(), Value::Object(..)) {
        own = resolver.find_member(Lookup { want: Want::Callable, ..lookup }, of);
    }
    if let (Value::Namespace(paths), false) = (of, own.is_found()) {
        own.add(passed_on(resolver, lookup, paths));
    }
    let (Value::Object(class, _), false) = (of.plain(), own.is_found()) else { return own };
    let unit = resolver.unit(class.unit);
    if let (Value::This(_), [required]) = (of, unit.uses().bindings_named(SELF_TYPE, class.scope)) {
        for part in resolver.value(&unit, required.value).parts() {
            let required = resolver.find_member(lookup, part);
            if required.is_found() {
                return required;
            }
        }
    }
    // The cases of an enum are members of its companion.
    let sibling = companion(resolver, *class, BindingKind::Class);
    if sibling.symbols().any(|it| resolver.symbol(it).kind == SymbolKind::Enum) {
        let cases = resolver.find_member(lookup, &sibling.value());
        if cases.symbols().any(|it| matches!(resolver.symbol(it).kind, SymbolKind::Variant | SymbolKind::Class)) {
            return cases;
        }
    }
    own
}

/// A member of any sort, or what stands in for it.
fn on(resolver: &mut Resolver, lookup: Lookup, receiver: &Value, site: Option<NameSite>) -> Meaning {
    let Lookup { name, .. } = lookup;
    let receiver = match receiver {
        Value::Union(parts) => match typing::settled(resolver, receiver) {
            // Of a value that has several types at once, one has the member.
            Value::Unknown => {
                let each = parts.iter().map(|part| member(resolver, lookup, part));
                let mut having = Vec::from_iter(each.filter(Meaning::is_found));
                return having.pop().filter(|_| having.is_empty()).unwrap_or_else(Meaning::unknown);
            }
            shared => shared,
        },
        other => other.clone(),
    };
    match &receiver {
        Value::Function(..) if name == "apply" => return Meaning::of(receiver),
        Value::Foreign(method, _) if name == "apply" && method.ends_with("()") => return Meaning::of(receiver),
        Value::Tuple(parts) if let Some(Ok(number @ 1..)) = name.strip_prefix('_').map(str::parse::<usize>) => {
            return Meaning::of(parts.get(number - 1).cloned().unwrap_or(Value::Unknown));
        }
        // `Map.empty[K, V]` is typed as `Map[K, V]` is.
        Value::Namespace(_) if name == "empty" && library::LIBRARY.instance(&receiver).shape().is_some() => {
            return Meaning::of(receiver);
        }
        Value::Unknown | Value::Nothing => return Meaning::unknown(),
        _ => {}
    }
    let own = member(resolver, lookup, &receiver);
    if own.is_found() {
        return own;
    }
    let holder = Referent { symbol: None, value: receiver.clone(), distance: 0 };
    if name == "apply"
        && let Some(class) = calls::case_class(resolver, &holder)
    {
        return Meaning::sure(vec![class]);
    }
    let added = site.map(|site| additions::find(resolver, lookup, &receiver, site)).unwrap_or_default();
    if added.is_found() {
        return added;
    }
    let mut missing = resolver.member(lookup, &receiver);
    missing.is_open |= matches!(receiver, Value::Tuple(_)) || may_be_object(&receiver) && !is_capitalised(name);
    missing.add(added);
    missing
}

/// Whether a path that nothing of ours defines may end in a value, such as one that a class inherits from a library.
fn may_be_object(path: &Value) -> bool {
    let Value::Namespace(paths) = path else { return false };
    let path = paths.last().map_or("", Name::as_str);
    let root = path.split('.').next().unwrap_or_default();
    let is_package = (root == "scala" || PACKAGE_ROOTS.contains(&root)) && !path.contains(char::is_uppercase);
    !is_package && !path.rsplit('.').next().is_some_and(is_capitalised)
}

fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}
