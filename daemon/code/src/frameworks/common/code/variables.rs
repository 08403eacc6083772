//! What a variable may hold where it is used, after the assignments that come before that.

use super::super::sides_of_assignment;
use super::TermReader;
use super::strings::FIRST_KNOWN;
use crate::model::Span;
use crate::model::terms::{Named, SPREAD, Term};
use crate::model::uses::{Binding, BindingKind, UNKNOWN};
use crate::syntax::lower::Node;

/// How many assignments before a use are read, and how far before it those are sought that bind no name.
const MAX_CHANGES: usize = 6;
const MAX_SEARCHED_BYTES: u32 = 3_000;

/// A statement that changes a variable.
struct Change<'t> {
    node: Node<'t>,
    effect: Effect<'t>,
}

#[derive(Clone, Copy)]
enum Effect<'t> {
    Set(Node<'t>),
    Append(Node<'t>),
    /// `options.method = value`, with the name of the member.
    SetMember(Node<'t>, Node<'t>),
    /// `const { url = fallback } = value`.
    Take {
        value: Node<'t>,
        fallback: Option<Node<'t>>,
    },
    /// A declaration without a value.
    Declare,
    /// A parameter, or the variable of a loop.
    Receive,
}

impl<'t> TermReader<'t> {
    /// `named` is what stands for the variable where its value is not known.
    pub(super) fn variable(&mut self, node: Node<'t>, named: Named) -> Term {
        let all = self.code.bindings(named.expr);
        // What a pattern takes from an object is another name for that member.
        let is_own = |it: &&Binding| is_variable(it) || it.kind == BindingKind::Alias && named.origin.is_empty();
        let Some(first) = all.first().filter(is_own) else { return named.into() };
        let before = &all[..all.partition_point(|it| it.at < node.start()).max(1)];
        let mut changes = Vec::from_iter(before.iter().rev().take(MAX_CHANGES).filter_map(|it| self.bound_at(it.at)));
        changes.extend(self.changes_before(node, &named.name, first));
        changes.retain(|change| !change.node.span().encloses(node.span()));
        changes.sort_by_key(|change| change.node.start());
        changes.dedup_by_key(|change| change.node.start());
        let replaces = |it: &Change| matches!(it.effect, Effect::Set(_)) && has_surely_run(it.node, node.span());
        let start = changes.iter().rposition(replaces).unwrap_or(0);
        if changes.len() - start > MAX_CHANGES || start == 0 && before.len() > MAX_CHANGES {
            return Named { expr: UNKNOWN, ..named }.into();
        }
        let mut value = Term::NOTHING;
        for (place, change) in changes[start..].iter().enumerate() {
            let Some(left) = self.steps.checked_sub(value.size()) else { return Term::Unknown };
            self.steps = left;
            let new = self.after(change.effect, &value, &named);
            value = match place == 0 || has_surely_run(change.node, node.span()) {
                true => new,
                // An empty string is mostly what a variable holds until it is set.
                false if self.has_choices && value.literal() == Some("") && new.pieces()[0].literal().is_none() => new,
                false => Term::either([value, new]),
            };
        }
        let is_unset = value.literal() == Some("") && changes[0].node.ancestors().take(1).any(|it| it.has("let"));
        match value {
            _ if is_unset && self.has_choices || value == Term::NOTHING || value == Term::Unknown => named.into(),
            Term::Either(_) if !self.has_choices => named.into(),
            // Its type may say more than what it was set to.
            Term::Named(call) if call.origin.is_empty() => Named { origin: named.origin, ..*call }.into(),
            value => value,
        }
    }

    /// The value that is given to the name at an offset. None if it is only declared there, or is a parameter.
    pub fn value_bound_at(&mut self, offset: u32) -> Option<Term> {
        let Effect::Set(value) = self.bound_at(offset)?.effect else { return None };
        Some(self.term(value))
    }

    fn after(&mut self, effect: Effect<'t>, old: &Term, named: &Named) -> Term {
        match effect {
            Effect::Set(value) => self.term(value),
            Effect::Append(value) => Term::join([old.clone(), self.term(value)]),
            Effect::SetMember(member, value) => {
                let name = member.text().trim_matches(['"', '\'']);
                Term::Entries(vec![(SPREAD.into(), old.clone()), (name.into(), self.term(value))])
            }
            Effect::Take { value, fallback } => {
                let member = Term::from(Named { of: Some(self.term(value)), ..named.clone() });
                match fallback {
                    Some(fallback) => Named::call(FIRST_KNOWN, [member, self.term(fallback)]).into(),
                    None => member,
                }
            }
            Effect::Declare => Term::NOTHING,
            Effect::Receive => named.clone().into(),
        }
    }

    /// What binds the name at an offset.
    fn bound_at(&self, offset: u32) -> Option<Change<'t>> {
        let leaf = self.code.root.leaf_at(offset)?;
        let (parent, change) = (leaf.ancestors().next()?, |node, effect| Some(Change { node, effect }));
        for node in leaf.ancestors().take(4) {
            let value = node.field("value").filter(|value| !value.span().contains(offset));
            match (node.kind(), sides_of_assignment(node)) {
                (kind, _) if kind.contains("parameter") => break,
                (_, Some((target, value))) if target.span().contains(offset) => {
                    let fallback = parent.field("right").filter(|_| parent.kind() == "object_assignment_pattern");
                    return match target.kind() {
                        "object_pattern" if leaf.kind().starts_with("shorthand") => {
                            change(node, Effect::Take { value, fallback })
                        }
                        kind if kind.contains("pattern") || kind.contains("list") => change(leaf, Effect::Receive),
                        _ => change(node, Effect::Set(value)),
                    };
                }
                ("pair" | "export_statement" | "enum_assignment" | "property_declaration", _)
                    if let Some(value) = value.filter(|_| node.index() == parent.index()) =>
                {
                    return change(node, Effect::Set(value));
                }
                // `with open() as file`.
                ("as_pattern", _) => return change(node, Effect::Set(node.first()?)),
                _ if let Some(effect) = effect_of(node, offset) => return change(node, effect),
                _ => {}
            }
        }
        let is_declared = matches!(parent.kind(), "variable_declarator" | "var_spec" | "let_declaration");
        change(leaf, if is_declared { Effect::Declare } else { Effect::Receive })
    }

    /// Those that the language's lowering does not take for bindings, such as `url += id`.
    fn changes_before(&self, used: Node<'t>, name: &str, declared: &Binding) -> Vec<Change<'t>> {
        let (root, uses) = (self.code.root, &self.code.facts.uses);
        let start = (declared.at + 1).max(used.start().saturating_sub(MAX_SEARCHED_BYTES)).max(root.start());
        let start = root.text().ceil_char_boundary((start - root.start()) as usize);
        let between = root.text().get(start..used.start().saturating_sub(root.start()) as usize).unwrap_or_default();
        let change = |(at, _): (usize, &str)| {
            let (rest, offset) = (between[at + name.len()..].trim_start(), root.start() + (start + at) as u32);
            ["=", "+=", ".=", ".method", "['method", "[\"method"].iter().find(|mark| rest.starts_with(**mark))?;
            let leaf = root.leaf_at(offset).filter(|leaf| leaf.start() == offset)?;
            let is_ours = uses.binding_at(offset).is_none_or(|binding| binding.scope == declared.scope);
            let change = |node| Some(Change { node, effect: effect_of(node, offset)? });
            leaf.ancestors().take(3).filter(|_| is_ours).find_map(change)
        };
        between.match_indices(name).filter_map(change).collect()
    }
}

pub(super) fn is_variable(binding: &Binding) -> bool {
    matches!(binding.kind, BindingKind::Variable | BindingKind::Assigned { .. })
}

/// What an assignment does to the variable at an offset, with which it begins.
fn effect_of(node: Node, offset: u32) -> Option<Effect> {
    let is_assignment = node.kind().contains("assignment") && !node.kind().contains("pattern");
    let (target, value) =
        (node.field("left").filter(|_| is_assignment && node.start() == offset)?, node.field("right")?);
    let value = if value.kind() == "expression_list" { value.first()? } else { value };
    match (node.tokens().nth(1)?.text(), target.children().nth(1)) {
        ("=", Some(member)) => Some(Effect::SetMember(member, value)),
        ("=", None) => Some(Effect::Set(value)),
        ("+=" | ".=", None) => Some(Effect::Append(value)),
        _ => None,
    }
}

/// Whether no block, and so no condition, holds a statement without holding a later use too.
fn has_surely_run(statement: Node, used: Span) -> bool {
    let mut around = statement.ancestors().take_while(|node| !node.span().encloses(used));
    !around.any(|node| {
        let kind = node.kind();
        ["block", "body", "if", "unless", "else", "then", "case", "when", "compound", "function"]
            .iter()
            .any(|word| kind.split('_').any(|own| own == *word))
    })
}
