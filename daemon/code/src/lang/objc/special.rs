//! Where Objective-C steps into a look-up. Functions, macros and headers are as in C.

use super::{classes, members, setter_of};
use crate::lang::c::special::{self as c, Rules as C};
use crate::model::uses::{Binding, BindingKind, Expr, ExprId, STATIC_MEMBER, ScopeKind, Usage};
use crate::model::{FileFacts, Name, SymbolIndex, SymbolKind, Words};
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{
    Candidates, Lookup, Meaning, Operator, Referent, Resolver, ScopeRef, SourceFile, SpecialRules, SymbolId,
    UnboundName, Unit, Value, Want,
};

const PREPOSITIONS: Words =
    &["With", "For", "From", "At", "To", "In", "By", "Of", "On", "After", "Before", "Using", "Named", "As"];

pub struct Rules;

impl SpecialRules for Rules {
    fn look_up(&self, resolver: &mut Resolver, from: &Unit, expr: ExprId, want: Want) -> Option<Meaning> {
        let uses = from.uses();
        match uses.expr(expr) {
            Expr::Name { name, scope, at, .. } => {
                let lookup = Lookup { from, name: uses.names.get(name), want };
                let is_type = |scope| matches!(uses.scope(scope).kind, ScopeKind::Type { .. });
                let is_local = |scope| uses.bindings_in(name, scope).iter().any(|it| it.from <= at);
                let first = uses.scopes_from(scope).find(|&scope| is_type(scope) || is_local(scope));
                let class = first.filter(|&it| is_type(it) && matches!(want, Want::Value | Want::Callable));
                match class.map(|class| members::instance_variable(resolver, lookup, from.scope(class))) {
                    Some(variable) if variable.is_found() => Some(variable),
                    _ if let Some(shadowed) = C.look_up(resolver, from, expr, want) => Some(shadowed),
                    _ => {
                        let meaning = resolver.name(from, name, scope, at, want);
                        Some(one_class(resolver, lookup, meaning))
                    }
                }
            }
            // `cart.total = 1` may run `setTotal:`. Its use of the property is recorded apart.
            Expr::Member { of, name, usage: Usage::Unspelled, .. } => Some(members_of_kind(
                resolver,
                Lookup { from, name: uses.names.get(name), want },
                of,
                SymbolKind::Method,
            )),
            _ => None,
        }
    }

    /// The target of an assignment, which runs no getter.
    fn keyword(&self, resolver: &mut Resolver, lookup: Lookup, of: ExprId) -> Option<Meaning> {
        Some(members_of_kind(resolver, lookup, of, SymbolKind::Field))
    }

    fn member(&self, resolver: &mut Resolver, lookup: Lookup, of: &Value, _: &Value) -> Option<Meaning> {
        members::member(resolver, lookup, of)
    }

    /// A declaration and its body are one method, and both are meant.
    fn choose_overload(&self, _: &mut Resolver, _: &Unit, _: ExprId, all: &Meaning) -> Option<Meaning> {
        Some(all.clone())
    }

    fn ancestors(&self, resolver: &mut Resolver, class: ScopeRef) -> Option<Vec<Value>> {
        classes::ancestors(resolver, class)
    }

    fn overridden_by(&self, resolver: &mut Resolver, method: SymbolId) -> Option<Vec<SymbolId>> {
        Some(members::overridden_by(resolver, method))
    }

    fn other_spellings(&self, resolver: &mut Resolver, symbol: SymbolId) -> Vec<(Name, SourceFile)> {
        let (family, property) = (resolver.unit(symbol.0).rules.family, resolver.symbol(symbol));
        if property.kind != SymbolKind::Field {
            return Vec::new();
        }
        let setter = Name::from(setter_of(&property.name));
        resolver.files_mentioning(family, &setter).iter().map(|file| (setter.clone(), file.clone())).collect()
    }

    /// A method of an object takes that object as well, which keeps `-reset` apart from `+reset`.
    fn arity(&self, facts: &FileFacts, function: SymbolIndex) -> Option<u16> {
        let method = Some(facts.symbol(function)).filter(|it| it.kind == SymbolKind::Method)?;
        let own = facts.uses.bindings_of(&method.name).iter().find(|it| it.symbol == Some(function))?;
        Some(method.name.matches(':').count() as u16 + u16::from(own.from != STATIC_MEMBER))
    }

    /// Swift splits the first keyword at a preposition, and may drop the noun after that.
    fn bridged_spellings(&self, facts: &FileFacts, function: SymbolIndex) -> Vec<String> {
        let method = facts.symbol(function);
        let (Some((keyword, _)), Some(class)) = (method.name.split_once(':'), method.parent) else { return Vec::new() };
        if let Some(label) = keyword.strip_prefix("initWith").filter(|label| !label.is_empty()) {
            return vec![format!("{}({}", facts.symbol(class).name, as_label(label))];
        }
        let found = PREPOSITIONS.iter().flat_map(|&word| keyword.match_indices(word));
        let splits = found.filter(|&(at, word)| at > 0 && !keyword[at + word.len()..].starts_with(char::is_lowercase));
        let calls = splits.flat_map(|(at, word)| [&keyword[at..], word].map(|it| (&keyword[..at], as_label(it))));
        calls.map(|(name, label)| format!("{name}({label}")).collect()
    }

    fn operate(&self, resolver: &mut Resolver, from: &Unit, operator: Operator, of: &Value) -> Option<Value> {
        match of.classes().next() {
            Some(class) if operator == Operator::Index && classes::is_part(resolver, class) => Some(Value::Unknown),
            _ => C.operate(resolver, from, operator, of),
        }
    }

    /// Nibs, selectors in strings and Swift all send messages.
    fn has_unseen_callers(&self) -> bool {
        true
    }

    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        let kind = candidate.symbol.kind;
        match form.position {
            Position::Member { usage: Usage::Unspelled, .. } => Some(kind == SymbolKind::Method),
            Position::Member { .. } => Some(matches!(kind, SymbolKind::Method | SymbolKind::Field)),
            Position::Bare(_) => Some(kind != SymbolKind::Method),
            _ => None,
        }
    }

    fn offer(&self, lookup: Lookup, unit: &Unit, path: Option<&str>, offered: &mut Vec<Binding>) {
        C.offer(lookup, unit, path, offered);
    }

    fn is_incomplete(&self, unit: &Unit, own: &Meaning) -> bool {
        C.is_incomplete(unit, own)
    }

    fn choose_body(&self, resolver: &mut Resolver, from: &Unit, candidates: &mut Candidates) -> Option<Meaning> {
        let is_protocol = candidates.iter().any(|(_, binding)| binding.kind == BindingKind::Type);
        if is_protocol { None } else { C.choose_body(resolver, from, candidates) }
    }

    fn implements(&self, resolver: &mut Resolver, body: &Unit, declaration: &Unit) -> bool {
        C.implements(resolver, body, declaration)
    }
}

/// `fromID` for `FromID`, and `urlString` for `URLString`.
fn as_label(words: &str) -> String {
    let capitals = words.bytes().take_while(u8::is_ascii_uppercase).count();
    let (first, rest) = words.split_at(if capitals > 1 && capitals < words.len() { capitals - 1 } else { capitals });
    first.to_ascii_lowercase() + rest
}

/// Of several classes of one name, keeps the one that a file means. If it does not show which, it may mean any.
fn one_class(resolver: &mut Resolver, lookup: Lookup, mut meaning: Meaning) -> Meaning {
    let is_class = |it: &Referent| it.symbol.is_some_and(|symbol| resolver.symbol(symbol).kind == SymbolKind::Class);
    let classes: Vec<Referent> = meaning.found.extract_if(.., |it| is_class(it)).collect();
    let meant = if classes.len() > 1 { classes::interfaces(resolver, lookup.from, lookup.name) } else { Vec::new() };
    if meant.iter().any(|it| it.unit != meant[0].unit) {
        return Meaning::unknown();
    }
    let is_meant = |it: &Referent| meant.is_empty() || it.value.classes().any(|class| meant.contains(&class));
    meaning.found.extend(classes.into_iter().filter(is_meant));
    meaning
}

fn members_of_kind(resolver: &mut Resolver, lookup: Lookup, of: ExprId, kind: SymbolKind) -> Meaning {
    let receiver = resolver.value(lookup.from, of);
    let mut meaning = resolver.find_member(lookup, &receiver);
    meaning.found.retain(|it| it.symbol.is_none_or(|symbol| resolver.symbol(symbol).kind == kind));
    meaning
}

/// A name with a capital that no file of ours defines is a library's class, or one of its constants.
pub fn unbound(resolver: &mut Resolver, unit: &Unit, unbound: UnboundName) -> Meaning {
    if unbound.name.starts_with(char::is_uppercase) && unbound.name.contains(char::is_lowercase) {
        resolver.unbound_foreign(unit, unbound)
    } else {
        c::unbound(resolver, unit, unbound)
    }
}
