//! What a call means where a macro and a function have the same name.
//!
//! The preprocessor comes first, so a macro that the file defines or includes takes the call. What is left for the
//! function depends on whether the macro is sure to replace it, and on whether the file sees the function declared:
//!
//! | | declared | not declared |
//! |---|---|---|
//! | sure | lead | no use |
//! | under an `#if`, undefined again, or naming itself | use | lead |

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::linking;
use super::parse::directives;
use crate::model::uses::{Expr, ExprId, Usage};
use crate::model::{Name, SymbolKind};
use crate::resolve::{Meaning, Referent, Resolver, SymbolId, Unit, UnitId, Value, Want};

#[derive(Default)]
struct Shadows {
    /// The macros of each name that a function has too.
    macros: FxHashMap<Name, Rc<[SymbolId]>>,
    /// The parts of each file that stand under an `#if`, and the names that it undefines.
    doubts: FxHashMap<UnitId, Rc<Doubts>>,
}

#[derive(Default)]
struct Doubts {
    conditional: Vec<Range<usize>>,
    undefined: Vec<Name>,
}

/// None unless `expr` calls a name that is both a function and a macro in effect.
pub fn look_up(resolver: &mut Resolver, unit: &Unit, expr: ExprId, want: Want) -> Option<Meaning> {
    let Expr::Name { name, scope, at, usage: Usage::Call } = unit.uses().expr(expr) else { return None };
    let spelling = unit.uses().names.get(name);
    let mut macros = rival_macros(resolver, unit, spelling).to_vec();
    let included = (!macros.is_empty()).then(|| linking::included_by(resolver, unit))?;
    macros.retain(|&it| included.contains_key(&it.0) && (it.0 != unit.id || resolver.symbol(it).name_span.start < at));
    if macros.is_empty() {
        return None;
    }
    // The parentheses of `(close)(fd)` keep a macro away.
    let text = resolver.files.text(&unit.file.path)?;
    if text.as_str().get(at as usize + spelling.len()..)?.trim_start().starts_with(')') {
        return None;
    }
    let is_sure = macros.iter().any(|&it| replaces_calls(resolver, it))
        && !doubts(resolver, unit.id).undefined.iter().any(|it| it == spelling);
    let meaning = resolver.name(unit, name, scope, at, want);
    let Meaning { mut found, mut suspects, .. } = resolver.choose_for(Usage::Call, unit, expr, meaning);
    let is_function = |resolver: &Resolver, it: SymbolId| resolver.symbol(it).kind != SymbolKind::Macro;
    let namesakes = Vec::from_iter(found.iter().filter_map(|it| it.symbol).chain(suspects.iter().copied()));
    let is_declared = namesakes.iter().any(|&it| is_function(resolver, it) && included.contains_key(&it.0));
    if is_sure || !is_declared {
        let functions = found.extract_if(.., |it| it.symbol.is_none_or(|it| is_function(resolver, it)));
        suspects.extend(functions.filter_map(|it| it.symbol));
        suspects.retain(|&it| is_declared || !is_sure || !is_function(resolver, it));
    }
    let value = if found.is_empty() { Value::Unknown } else { Value::Nothing };
    macros.retain(|&it| !namesakes.contains(&it) || suspects.contains(&it));
    found.extend(macros.into_iter().map(|it| Referent { symbol: Some(it), value: value.clone(), distance: 0 }));
    Some(Meaning { found, suspects, is_open: false })
}

fn rival_macros(resolver: &mut Resolver, from: &Unit, name: &str) -> Rc<[SymbolId]> {
    if let Some(known) = resolver.table::<Shadows>().macros.get(name) {
        return known.clone();
    }
    let mut all = resolver.all_named(from.rules.family, name);
    let macros = Vec::from_iter(all.extract_if(.., |it| resolver.symbol(*it).kind == SymbolKind::Macro));
    let has_function = all.iter().any(|&it| resolver.symbol(it).kind.is_callable());
    let macros = if has_function { macros.into() } else { Rc::default() };
    resolver.table::<Shadows>().macros.entry(name.into()).or_insert(macros).clone()
}

/// A macro without parameters may rename the function's definition along with its calls.
fn replaces_calls(resolver: &mut Resolver, id: SymbolId) -> bool {
    let (symbol, doubts) = (resolver.symbol(id).clone(), doubts(resolver, id.0));
    let Some(text) = resolver.files.text(&resolver.unit(id.0).file.path) else { return false };
    let rest = text.as_str().get(symbol.name_span.end as usize..symbol.span.end as usize).unwrap_or_default();
    rest.starts_with('(')
        && !rest.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == symbol.name)
        && !doubts.undefined.contains(&symbol.name)
        && !doubts.conditional.iter().any(|it| it.contains(&(symbol.name_span.start as usize)))
}

fn doubts(resolver: &mut Resolver, unit: UnitId) -> Rc<Doubts> {
    if let Some(known) = resolver.table::<Shadows>().doubts.get(&unit) {
        return known.clone();
    }
    let text = resolver.files.text(&resolver.unit(unit).file.path);
    let doubts = text.map(|text| read_doubts(text.as_str())).unwrap_or_default();
    resolver.table::<Shadows>().doubts.entry(unit).or_insert(doubts.into()).clone()
}

/// `#ifndef A` before `#define A` is a guard, and no condition.
fn read_doubts(source: &str) -> Doubts {
    let words = |line: &Range<usize>| {
        let words = source[line.clone()].split(|it: char| !it.is_alphanumeric() && it != '_');
        let mut words = words.filter(|word| !word.is_empty());
        [words.next(), words.next()].map(Option::unwrap_or_default)
    };
    let (lines, mut open, mut doubts) = (directives(source), Vec::new(), Doubts::default());
    for (at, line) in lines.iter().enumerate() {
        match words(line) {
            ["ifndef", name] if lines.get(at + 1).map(words) == Some(["define", name]) => open.push(None),
            ["if" | "ifdef" | "ifndef", _] => open.push(Some(line.start)),
            ["else" | "elif" | "elifdef" | "elifndef", _] if let Some(start @ None) = open.last_mut() => {
                *start = Some(line.start);
            }
            ["endif", _] => doubts.conditional.extend(open.pop().flatten().map(|start| start..line.end)),
            ["undef", name] => doubts.undefined.push(name.into()),
            _ => {}
        }
    }
    doubts
}
