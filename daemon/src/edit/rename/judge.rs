//! Gives each place of one file its verdict, by syntax alone.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::leftovers::LeftoverReason as Reason;
use super::scopes::{binder, binder_of, is_in_function, is_member, references_at};
use super::sense::{Sense, SymbolKey};
use super::sheet::{Part, Place, Verdict};
use super::spelling::{is_alone_in_literal, sides, word_of};
use super::subject::Renamed;
use super::{family, followers, labels, shorthands};
use crate::graph::{Edge, Places, holds_members};
use crate::lang::Language;
use crate::model::uses::{Binding, BindingKind, Expr, Reference, ScopeId, Usage};
use crate::model::{FileFacts, Parse, Role, Span, Surrounding, SymbolIndex, SymbolKind, Text};
use crate::resolve::{Locals, Unit};
use crate::symbols::Resolver;
use crate::workspace::File;

/// What holds for all files.
pub(super) struct Case<'a> {
    pub renamed: &'a Renamed,
    /// One of the definitions is a member of an interface or the like.
    pub describes_shape: bool,
    pub is_used_elsewhere: bool,
}

struct Judge<'a, 's> {
    resolver: &'a mut Resolver<'s>,
    case: &'a Case<'a>,
    renamed: &'a Renamed,
    language: &'static Language,
    unit: Rc<Unit>,
    text: &'a Text,
    /// Where the graph has leads, and where frameworks use it.
    leads: Places,
    wires: Places,
    /// Where a framework is known to use it by a name in code.
    sure_wires: FxHashSet<Span>,
    /// By the start of their word.
    bindings: FxHashMap<u32, Vec<Binding>>,
    /// The starts of the words that define it.
    definitions: FxHashSet<u32>,
    /// The scopes that define it.
    homes: FxHashSet<ScopeId>,
    /// The scopes in which a variable that is no symbol has to take the new name.
    variables: FxHashSet<ScopeId>,
}

/// `spans` are in order. `edges` are those of this file.
pub(super) fn places(
    resolver: &mut Resolver,
    case: &Case,
    file: &File,
    text: &Text,
    spans: &[Span],
    edges: &[Edge],
) -> Vec<Place> {
    let renamed = case.renamed;
    let Some(language) = file.language.filter(|it| it.holds_code() && file.parse != Parse::GaveUp) else {
        let is_prose = file.role == Role::Docs && file.parse != Parse::GaveUp;
        let verdict = Verdict::Left(if is_prose { Reason::Docs } else { Reason::Unparsed });
        return spans.iter().map(|&span| Place { span, part: Part::Whole, sense: None, verdict }).collect();
    };
    let unit = resolver.load(file);
    let places_of =
        |is_it: fn(&&Edge) -> bool| Places::new(edges.iter().filter(is_it).map(|it| (file.path.clone(), it.span)));
    let is_sure = |it: &&Edge| {
        let is_code = unit.facts.surroundings.at(it.span.start) == Surrounding::Code;
        it.rule.is_some() && !it.evidence.is_lead() && is_code && language.family() == renamed.language.family()
    };
    let sure_wires = edges.iter().filter(is_sure).map(|it| it.span).collect();
    let (bindings, definitions, homes, variables) = Default::default();
    let (leads, wires) = (places_of(|it| it.evidence.is_lead()), places_of(|it| it.rule.is_some()));
    let mut judge = Judge {
        resolver,
        case,
        renamed,
        language,
        unit,
        text,
        leads,
        wires,
        sure_wires,
        bindings,
        definitions,
        homes,
        variables,
    };
    judge.survey(spans);
    let mut places = Vec::from_iter(spans.iter().flat_map(|&span| judge.places_at(span)));
    followers::mark(language, &judge.unit, text, &renamed.old_name, &mut places);
    places
}

/// The names of all fields of the struct that has a field.
fn fields_beside(facts: &FileFacts, field: SymbolIndex) -> Option<Vec<&str>> {
    let holder = facts.symbol(field).parent.filter(|&it| facts.symbol(it).kind == SymbolKind::Struct)?;
    Some(facts.symbols.iter().filter(|it| it.parent == Some(holder)).map(|it| it.name.as_str()).collect())
}

impl Judge<'_, '_> {
    fn survey(&mut self, spans: &[Span]) {
        let (unit, renamed) = (self.unit.clone(), self.renamed);
        let (uses, path) = (unit.uses(), &unit.file.path);
        for binding in &uses.bindings {
            let name = uses.names.get(binding.name);
            if word_of(name).eq_ignore_ascii_case(&renamed.old) {
                let marks = name.find(word_of(name)).unwrap_or(0) as u32;
                self.bindings.entry(binding.at + marks).or_default().push(*binding);
                let is_ours = binding.symbol.is_some_and(|it| renamed.has_key(&(path.clone(), it)));
                self.homes.extend(is_ours.then_some(binding.scope));
            }
        }
        for symbol in renamed.family.iter().filter(|it| it.file.path == *path).map(|it| it.symbol()) {
            // The name in the head of a block is a use, and may be that of an alias.
            let is_use = |span: &&Span| symbol.kind == SymbolKind::Impl && references_at(uses, **span).next().is_some();
            let from = &spans[spans.partition_point(|it| it.start < symbol.name_span.start)..];
            let inside = from.iter().take_while(|it| it.end <= symbol.name_span.end);
            self.definitions.extend(inside.filter(|it| !is_use(it)).last().map(|it| it.start));
        }
        let local = renamed.local.iter().flat_map(|it| &it.scopes).filter(|(own, _)| own == path);
        self.variables.extend(local.map(|&(_, scope)| scope));
        // A parameter that a framework fills by its name.
        let filled = self.sure_wires.iter().filter_map(|it| self.bindings.get(&it.start)).flatten();
        self.variables
            .extend(filled.filter(|it| it.symbol.is_none() && is_in_function(uses, it.scope)).map(|it| it.scope));
        for &span in spans {
            let line = self.text.line(self.text.line_of(span.start));
            let is_outer =
                line.split_whitespace().next().is_some_and(|it| self.language.naming.outer_words.contains(&it));
            if let Some(reference) = references_at(uses, span).next().filter(|_| is_outer)
                && let Expr::Name { scope, at, .. } = uses.expr(reference.expr)
                && let Some(outer) = uses.scope(scope).parent.and_then(|it| binder(&unit, &renamed.old_name, it, at))
                && (self.homes.contains(&outer.scope) || self.variables.contains(&outer.scope))
            {
                self.variables.insert(scope);
            }
        }
    }

    fn places_at(&mut self, span: Span) -> Vec<Place> {
        let (before, after) = sides(self.text, span);
        if self.renamed.field_joiner().is_some_and(|it| before.ends_with(it) || after.starts_with(it)) {
            let is_comment = self.unit.facts.surroundings.at(span.start) == Surrounding::Comment;
            let verdict = Verdict::Left(if is_comment { Reason::Comment } else { Reason::Framework });
            return vec![Place { span, part: Part::Whole, sense: None, verdict }];
        }
        let (unit, bindings) = (self.unit.clone(), self.bindings.get(&span.start).cloned().unwrap_or_default());
        let Some(key) = shorthands::key_at(self.language, &unit.facts, self.text, span, &bindings) else {
            return vec![self.place(span, Part::Whole, &bindings)];
        };
        let (keys, values): (Vec<Binding>, Vec<Binding>) =
            bindings.iter().partition(|it| holds_members(unit.uses().scope(it.scope).kind));
        let (mut key, value) = (self.place(span, key, &keys), self.place(span, Part::Value, &values));
        // Other files import it by this key.
        let is_export = self.case.is_used_elsewhere && keys.iter().any(|it| shorthands::is_export(unit.uses(), it));
        if is_export && value.verdict == Verdict::Use && unit.file.path == self.renamed.home.0.path {
            key.verdict = Verdict::Certain;
        }
        vec![key, value]
    }

    fn place(&mut self, span: Span, part: Part, bindings: &[Binding]) -> Place {
        let unit = self.unit.clone();
        let fits = |&it: &Reference| part == Part::Whole || is_member(unit.uses(), it) != (part == Part::Value);
        let reference = references_at(unit.uses(), span).filter(fits).last();
        let is_followed = self.language.family() == self.renamed.language.family();
        let sense = reference.filter(|_| is_followed).map(|it| Sense::of(self.resolver, &unit, it));
        let mut place = Place { span, part, sense, verdict: Verdict::Other };
        place.verdict = match self.renamed.local {
            _ if self.is_certain(&place, reference, bindings) => Verdict::Certain,
            Some(_) => self.beside_variable(&place, reference, bindings),
            None if !is_followed => self.in_other_language(span, reference, bindings),
            None => self.by_meaning(&place, reference, bindings),
        };
        let is_changed = matches!(place.verdict, Verdict::Certain | Verdict::Use);
        if is_changed && self.has_second_meaning(span, reference) {
            place.verdict = Verdict::Left(Reason::Shared);
        }
        let is_sound = !matches!(unit.facts.parse, Parse::Partial { first_error_line } if first_error_line <= self.text.line_of(span.start));
        if place.verdict == Verdict::Other && !is_sound && bindings.is_empty() && self.renamed.local.is_none() {
            place.verdict = Verdict::Left(Reason::Unfollowed);
        }
        place
    }

    /// Whether the one word stands for something else too, in a form that cannot be written out.
    fn has_second_meaning(&self, span: Span, reference: Option<Reference>) -> bool {
        let (snapshot, name) = (self.resolver.snapshot, &self.renamed.old_name);
        let is_accessor = self.renamed.family.first().is_some_and(|it| it.symbol().kind == SymbolKind::Method)
            && shorthands::is_updated(self.text, span)
            && (name.ends_with('=') || !snapshot.files_defining(&format!("{name}=")).is_empty());
        is_accessor
            || shorthands::is_bare_directive(self.language, &self.unit.facts, self.text, span)
            || reference.is_some() && labels::is_key(self.language, &self.unit.facts, self.text, span)
    }

    fn is_certain(&self, place: &Place, reference: Option<Reference>, bindings: &[Binding]) -> bool {
        let is_rebinding = |it: &Binding| {
            let assigns = matches!(it.kind, BindingKind::Assigned { .. })
                || self.unit.rules.locals == Locals::ByAssignment && it.kind != BindingKind::Alias;
            assigns && it.symbol.is_none() && self.homes.contains(&it.scope)
        };
        let bound = reference.and_then(|it| binder_of(&self.unit, it, self.unit.uses().names.get(it.name)));
        let is_variable = bindings.iter().chain(&bound).any(|it| {
            self.variables.contains(&it.scope) && self.unit.uses().names.get(it.name) == self.renamed.old_name
        });
        !self.renamed.is_finishing
            && !matches!(place.part, Part::Key { .. })
            && (self.definitions.contains(&place.span.start) || is_variable || bindings.iter().any(is_rebinding))
    }

    fn by_meaning(&mut self, place: &Place, reference: Option<Reference>, bindings: &[Binding]) -> Verdict {
        let (renamed, unit, span) = (self.renamed, self.unit.clone(), place.span);
        let is_at = |places: &Places| place.part != Part::Value && places.touches(&unit.file.path, span);
        let is_field = || renamed.family.iter().any(|it| it.symbol().kind == SymbolKind::Field);
        match &place.sense {
            Some(sense) if renamed.is_meant_by(sense) => {
                return if renamed.is_finishing { Verdict::Alias } else { Verdict::Use };
            }
            _ if self.sure_wires.contains(&span) && place.part == Part::Whole => return Verdict::Certain,
            _ if is_at(&self.wires) => return Verdict::Left(Reason::Framework),
            _ => {}
        }
        let is_lead = is_at(&self.leads);
        if bindings.is_empty()
            && place.sense.as_ref().is_none_or(|it| it.is_member && it.symbols.is_empty())
            && let Some(callees) = self.callees(span)
        {
            let is_declared = renamed.family.iter().any(|it| it.symbol().kind.is_value() && !it.symbol().is_hoisted);
            let may_be_ours = callees.is_empty() && renamed.is_member && is_declared;
            return if may_be_ours { Verdict::Left(Reason::Lead) } else { Verdict::Other };
        }
        if bindings.iter().any(|it| self.may_share_shape(it)) {
            return Verdict::Left(Reason::Namesake);
        }
        if bindings.iter().any(|it| it.kind == BindingKind::Alias && self.homes.contains(&it.scope))
            && unit.rules.locals == Locals::ByAssignment
        {
            return Verdict::Left(Reason::Shared);
        }
        // The fields of a literal are not always known, as among the tokens of a macro.
        if place.part == Part::Whole
            && self.language.naming.shorthand.is_some()
            && is_field()
            && !self.is_symbol_name(span)
            && place.sense.as_ref().is_none_or(|it| !it.is_member)
            && is_alone_in_literal(self.text, &unit.facts, span)
        {
            return Verdict::Left(Reason::Unfollowed);
        }
        let (Some(reference), Some(sense)) = (reference, &place.sense) else {
            return match place.part {
                Part::Key { .. } if renamed.is_member && bindings.is_empty() => Verdict::Left(Reason::Lead),
                Part::Whole if bindings.is_empty() => self.unrecorded(span),
                _ => Verdict::Other,
            };
        };
        let name = unit.uses().names.get(reference.name);
        let is_bound = binder_of(&unit, reference, name).is_some_and(|it| it.kind != BindingKind::Alias);
        let may_be_ours = match sense.is_member {
            true => renamed.is_member || renamed.is_finishing,
            false => {
                !is_bound
                    && (!renamed.is_member
                        || unit.rules.implicit_receiver
                        || self.language.syntax.container().is_some())
            }
        };
        // A library may compare the literal that it is given with an object of ours.
        let is_loose_key = self.language.naming.matches_by_shape
            && sense.symbols.is_empty()
            && matches!(unit.uses().expr(reference.expr), Expr::Member { usage: Usage::Keyword, .. });
        let is_unknown = sense.is_open || is_loose_key || renamed.is_finishing && sense.is_foreign;
        if is_lead || may_be_ours && is_unknown {
            Verdict::Left(Reason::Lead)
        } else if renamed.is_member
            && !is_bound
            && !name.eq_ignore_ascii_case(&renamed.old_name)
            && (sense.is_member || !sense.symbols.is_empty())
        {
            // `@total` beside `total`.
            Verdict::Left(Reason::Namesake)
        } else {
            Verdict::Other
        }
    }

    /// Whether another type's member may have its name so that the one type can stand for the other.
    fn may_share_shape(&mut self, member: &Binding) -> bool {
        let (unit, place) = (self.unit.clone(), self.unit.scope(member.scope));
        let is_fake = unit.file.role == Role::Test && self.renamed.home.0.role != Role::Test;
        // A struct can be converted to one of the same fields.
        let is_twin = member.symbol.zip(self.renamed.family.first()).is_some_and(|(other, own)| {
            fields_beside(&unit.facts, other).is_some_and(|it| Some(it) == fields_beside(&own.facts, own.index))
        });
        self.renamed.is_member
            && self.language.naming.matches_by_shape
            && holds_members(self.resolver.kind_of(place))
            && (self.case.describes_shape || is_fake || is_twin || family::is_shape(self.resolver, place))
    }

    /// For a place that is not the variable which is renamed.
    fn beside_variable(&mut self, place: &Place, reference: Option<Reference>, bindings: &[Binding]) -> Verdict {
        let (renamed, unit, span) = (self.renamed, self.unit.clone(), place.span);
        let functions = renamed.local.iter().flat_map(|it| &it.functions);
        let is_name = reference.is_some_and(|it| !is_member(unit.uses(), it));
        let is_label = labels::is_key(self.language, &unit.facts, self.text, span) && bindings.is_empty();
        let (marks, name) = (self.language.naming.label_marks, &renamed.old_name);
        let callees = match is_label {
            // A call needs no parentheses there.
            true => Some(labels::callees(self.resolver, &unit, self.text, span, name, marks).unwrap_or_default()),
            false => self.callees(span).filter(|_| bindings.is_empty() && !is_name),
        };
        if let Some(callees) = callees {
            let ours = functions.filter(|it| callees.contains(it)).count();
            return match callees.len() {
                _ if renamed.is_confined() => Verdict::Other,
                1.. if ours == 0 => Verdict::Other,
                all @ 1.. if ours == all && !renamed.is_finishing => Verdict::Certain,
                _ => Verdict::Left(Reason::Lead),
            };
        }
        let own = (unit.file.path == renamed.home.0.path).then(|| unit.facts.symbol_at(renamed.home.1)).flatten();
        let is_near = own.is_some_and(|it| unit.facts.symbol(it).span.contains(span.start));
        // Keyword arguments can also be the keys of a dictionary.
        let is_key = !renamed.is_confined()
            && matches!(
                unit.uses().reference_at(span.start).map(|it| unit.uses().expr(it.expr)),
                Some(Expr::Text { .. })
            );
        match place.sense.as_ref() {
            Some(sense) if renamed.is_finishing && is_near && !sense.is_member && sense.is_foreign => {
                Verdict::Left(Reason::Lead)
            }
            None if (is_near || is_key) && bindings.is_empty() && place.part == Part::Whole => self.unrecorded(span),
            _ => Verdict::Other,
        }
    }

    fn callees(&mut self, span: Span) -> Option<Vec<SymbolKey>> {
        let (marks, is_code) =
            (self.language.naming.label_marks, self.unit.facts.surroundings.at(span.start) == Surrounding::Code);
        is_code
            .then(|| labels::callees(self.resolver, &self.unit, self.text, span, &self.renamed.old_name, marks))
            .flatten()
    }

    /// Edges stay within one language, and data does not.
    fn in_other_language(&self, span: Span, reference: Option<Reference>, bindings: &[Binding]) -> Verdict {
        let uses = self.unit.uses();
        let is_bound = reference.is_some_and(|it| binder_of(&self.unit, it, uses.names.get(it.name)).is_some());
        let is_own =
            is_bound || !bindings.is_empty() && bindings.iter().all(|it| !holds_members(uses.scope(it.scope).kind));
        match reference {
            _ if self.wires.touches(&self.unit.file.path, span) => Verdict::Left(Reason::Framework),
            _ if is_own => Verdict::Other,
            None if bindings.is_empty() && !self.is_symbol_name(span) => self.unrecorded(span),
            _ => Verdict::Left(Reason::OtherLanguage),
        }
    }

    fn is_symbol_name(&self, span: Span) -> bool {
        let mut named = self.unit.symbols_named(&self.renamed.old_name).iter();
        named.any(|&it| self.unit.facts.symbol(it).name_span.encloses(span))
    }

    /// For a word at which the facts have neither a use nor a binding of its name.
    fn unrecorded(&self, span: Span) -> Verdict {
        let (facts, uses) = (&self.unit.facts, self.unit.uses());
        let docs = facts.symbol_at(span.start).and_then(|it| facts.symbol(it).docs);
        let is_docs = docs.into_iter().chain(facts.module_docs).any(|it| it.encloses(span));
        let is_in_longer_name = uses
            .reference_at(span.start)
            .is_some_and(|it| !matches!(uses.expr(it.expr), Expr::Text { .. }) && uses.span_of(it).encloses(span))
            || uses.binding_at(span.start).is_some();
        Verdict::Left(match facts.surroundings.at(span.start) {
            _ if is_in_longer_name || self.is_symbol_name(span) => return Verdict::Other,
            Surrounding::Comment => Reason::Comment,
            _ if is_docs => Reason::Comment,
            Surrounding::String => Reason::String,
            Surrounding::Markup => Reason::Unparsed,
            Surrounding::Code => Reason::Unfollowed,
        })
    }
}
