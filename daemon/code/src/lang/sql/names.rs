//! What the names of tables, routines and columns mean. A database has one set of names, which any script adds to, and
//! several scripts may define one name: migrations, a dump of their result, or versions for other databases.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::model::uses::{Expr, ExprId, Usage};
use crate::model::{Symbol, SymbolKind};
use crate::resolve::paths::shared_folders;
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{Meaning, Referent, Resolver, SpecialRules, SymbolId, Unit, Value, Want};

/// The schemas that a name without one is usually in.
const DEFAULT_SCHEMAS: [&str; 4] = ["", "public", "dbo", "main"];

pub struct Rules;

impl SpecialRules for Rules {
    fn shares_names_with_other_languages(&self) -> bool {
        true
    }

    fn look_up(&self, resolver: &mut Resolver, unit: &Unit, name: ExprId, _: Want) -> Option<Meaning> {
        let uses = unit.uses();
        let Expr::Member { of, name, usage, .. } = uses.expr(name) else { return None };
        match uses.expr(of) {
            Expr::Builtin { name: schema, .. } => {
                Some(object(resolver, unit, uses.names.get(schema), uses.names.get(name), usage))
            }
            Expr::Tuple(tables) => Some(column(resolver, unit, uses.list(tables), uses.names.get(name))),
            _ => None,
        }
    }

    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        matches!(form.position, Position::Member { .. }).then(|| !candidate.symbol.kind.is_callable())
    }
}

fn meaning(sure: &[SymbolId], mut suspects: Vec<SymbolId>) -> Meaning {
    let found = sure.iter().map(|&it| Referent { symbol: Some(it), value: Value::Unknown, distance: 0 }).collect();
    suspects.retain(|suspect| !sure.contains(suspect));
    Meaning { found, is_open: false, suspects }
}

/// It is known if the file defines it itself, or if one file is nearer than all others that do.
fn object(resolver: &mut Resolver, from: &Unit, schema: &str, name: &str, usage: Usage) -> Meaning {
    let is_default = |schema: &str| DEFAULT_SCHEMAS.iter().any(|it| it.eq_ignore_ascii_case(schema));
    let is_in_schema = |symbol: &Symbol| {
        let own = symbol.owner.as_deref().unwrap_or_default();
        own.eq_ignore_ascii_case(schema) || is_default(own) && is_default(schema)
    };
    let mut all = resolver.all_named(from.rules.family, name);
    all.retain(|&it| {
        let symbol = resolver.symbol(it);
        let is_apt = match symbol.kind {
            SymbolKind::Field => false,
            // A type may have arguments, as a call does.
            SymbolKind::Type => usage != Usage::Callable,
            SymbolKind::Module => usage == Usage::Qualifier || usage == Usage::Type,
            kind => kind.is_callable() == matches!(usage, Usage::Call | Usage::Callable),
        };
        // Without a schema on both sides, the search path decides.
        let may_be_in_schema = is_in_schema(symbol) || schema.is_empty() || symbol.owner.is_none();
        is_apt && may_be_in_schema && from.file.may_see(&resolver.unit(it.0).file)
    });
    let mut sure: Vec<SymbolId> = all.iter().copied().filter(|&it| is_in_schema(resolver.symbol(it))).collect();
    let nearness = |it: &SymbolId| (it.0 == from.id, shared_folders(&resolver.unit(it.0).file.path, &from.file.path));
    let nearest = sure.iter().map(nearness).max();
    sure.retain(|it| Some(nearness(it)) == nearest);
    meaning(if sure.len() == 1 { &sure } else { &[] }, all)
}

/// The columns of one name, by the name of their table in lower case.
#[derive(Default)]
struct ColumnsByTable(FxHashMap<String, Rc<FxHashMap<String, Vec<SymbolId>>>>);

fn columns_named(resolver: &mut Resolver, from: &Unit, name: &str) -> Rc<FxHashMap<String, Vec<SymbolId>>> {
    if let Some(known) = resolver.table::<ColumnsByTable>().0.get(name) {
        return known.clone();
    }
    let mut by_table = FxHashMap::<String, Vec<SymbolId>>::default();
    for column in resolver.all_named(from.rules.family, name) {
        let symbol = resolver.symbol(column);
        let table = symbol.parent.map(|table| &resolver.symbol((column.0, table)).name).or(symbol.owner.as_ref());
        if let Some(table) = table.filter(|_| symbol.kind == SymbolKind::Field) {
            by_table.entry(table.to_ascii_lowercase().into()).or_default().push(column);
        }
    }
    resolver.table::<ColumnsByTable>().0.entry(name.into()).or_insert(by_table.into()).clone()
}

/// It is known if all the tables are, and just one of them has it.
fn column(resolver: &mut Resolver, from: &Unit, tables: &[ExprId], name: &str) -> Meaning {
    let by_table = columns_named(resolver, from, name);
    let (mut sure, mut suspects, mut are_known) = (Vec::new(), Vec::new(), true);
    for &table in tables {
        let columns = from.uses().last_name(table).and_then(|table| by_table.get(&table.to_ascii_lowercase()));
        let table = resolver.meaning(from, table, Want::Type).unwrap_or_default();
        // The columns of a view are not listed.
        are_known &= table.symbols().any(|(unit, index)| {
            tables.len() == 1
                || resolver.unit(unit).facts.symbols.get(index as usize + 1).is_some_and(|it| it.parent == Some(index))
        });
        for &column in columns.into_iter().flatten() {
            let parent = resolver.symbol(column).parent.map(|parent| (column.0, parent));
            let is_in = |it: SymbolId| parent.is_none_or(|parent| parent == it);
            sure.extend(table.symbols().any(is_in).then_some(column));
            suspects.extend(
                (parent.is_none() || table.symbols().chain(table.suspects.iter().copied()).any(is_in))
                    .then_some(column),
            );
        }
    }
    sure.sort_unstable();
    sure.dedup();
    match () {
        // It may be a column of another table, or a type.
        () if suspects.is_empty() => Meaning::missing(),
        () => meaning(if are_known && sure.len() == 1 { &sure } else { &[] }, suspects),
    }
}
