//! The names that each statement uses. The word before a name tells whether it is a table, a routine or a column.
//!
//! An object is lowered to a member of a built-in that is named after its schema. A column is a member of a tuple, which
//! holds the tables that it may be in.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::{Kind, Token, end_of_path, is_at};
use crate::model::Symbol;
use crate::model::uses::{BindingKind, ExprId, FILE_SCOPE, UNKNOWN, Usage, Uses};
use crate::syntax::lower::Walker;

/// In a statement with more tables, a column without a qualifier is a lead.
const MAX_TABLES: usize = 16;

/// A pair of brackets, or the statement around them all.
#[derive(Clone, Copy, Default)]
struct Level {
    /// A comma is followed by a table.
    lists_tables: bool,
    /// It is a call such as `EXTRACT(year FROM paid)`, in which `FROM` is followed by none.
    is_call: bool,
    /// It holds the arguments of a function, so a bare name after it is an alias.
    has_arguments: bool,
    /// It lists columns of this table.
    columns_of: Option<ExprId>,
}

/// A name that waits until all tables of its statement are known.
struct Column {
    /// The place of its last part.
    at: usize,
    is_qualified: bool,
    table: Option<ExprId>,
}

#[derive(Default)]
struct Statement {
    tables: Vec<ExprId>,
    /// The tables that each alias or name stands for, in lower case. Subqueries may use one alias for several.
    qualifiers: FxHashMap<String, Vec<ExprId>>,
    /// What `WITH` defines, in lower case.
    own_tables: FxHashSet<String>,
    columns: Vec<Column>,
}

pub(super) fn find(tokens: &[Token], symbols: &[Symbol]) -> Uses {
    let mut w = Walker::new(|_, _| UNKNOWN, symbols);
    w.ignore_case();
    for symbol in symbols {
        w.bind_at(FILE_SCOPE, (&symbol.name, symbol.name_span.start), BindingKind::Variable, UNKNOWN, 0);
    }
    let is_within = |before: &Token, next: &Token| {
        let is_end = before.is(";") || matches!(before.kind, Kind::Break | Kind::BodyStart | Kind::BodyEnd);
        !is_end && !next.is("create")
    };
    for tokens in tokens.chunk_by(is_within) {
        let mut statement = Statement::default();
        statement.read_objects(&mut w, tokens);
        statement.record_columns(&mut w, tokens);
    }
    w.finish()
}

/// The object whose name ends at `last`.
fn object(w: &mut Walker, tokens: &[Token], last: usize, usage: Usage) -> ExprId {
    let schema = (last >= 2 && tokens[last - 1].is(".")).then(|| tokens[last - 2]).filter(Token::is_name);
    if let Some(schema) = schema {
        let top = w.builtin("", &[]);
        w.member_at(top, schema.text, schema.name_span().start, Usage::Qualifier);
    }
    let schema = w.builtin(schema.map_or("", |schema| schema.text), &[]);
    w.member_at(schema, tokens[last].text, tokens[last].name_span().start, usage)
}

impl Statement {
    fn read_objects(&mut self, w: &mut Walker, tokens: &[Token]) {
        let (mut level, mut outer, mut last_table) = (Level::default(), Vec::new(), None);
        // Until a query begins, `ON` is followed by the table of an index, a trigger or a privilege.
        let (mut at, mut is_query, mut lead) = (0, false, None::<usize>);
        let mut after_arguments = None;
        while let Some(token) = tokens.get(at) {
            let follows = |words: &str| lead.is_some_and(|lead| tokens[lead].is(words));
            if !token.is_name() || token.is("concurrently") {
                match () {
                    () if token.is("(") => {
                        let is_call = follows("extract substring trim overlay");
                        let columns_of = last_table.filter(|&(end, _)| end + 1 == at).map(|(_, table)| table);
                        let has_arguments = lead.is_some_and(|lead| tokens[lead].is_name()) && !follows("top");
                        let inner = Level { lists_tables: false, is_call, has_arguments, columns_of };
                        outer.push(std::mem::replace(&mut level, inner));
                    }
                    () if token.is(")") => {
                        after_arguments = level.has_arguments.then_some(at + 1);
                        level = outer.pop().unwrap_or_default();
                    }
                    () if token.is("from") => level.lists_tables = !level.is_call && !follows("distinct"),
                    () if token.is("table") => level.lists_tables = follows("drop truncate"),
                    () if token.is("where group order having set select limit returning union into") => {
                        level.lists_tables = false;
                    }
                    () => {}
                }
                is_query |= token.is("select join");
                let is_passed_over = token.is("if not exists only lateral concurrently") && !is_at(tokens, at + 1, "(");
                if !(is_passed_over || token.is(".")) {
                    lead = Some(at);
                }
                at += 1;
                continue;
            }
            let (last, key) = (end_of_path(tokens, at), |at: usize| tokens[at].text.to_ascii_lowercase());
            let (is_called, symbol) =
                (is_at(tokens, last + 1, "("), w.symbol_named_by_offset(tokens[last].name_span().start));
            let is_read = follows("join") || level.lists_tables && follows("from , table");
            let is_written = follows("into update table view truncate copy references") || follows("on") && !is_query;
            let mut end = last;
            is_query |= token.is("merge");
            match () {
                () if symbol.is_some() && follows("table") => self.tables.push(object(w, tokens, last, Usage::Implied)),
                () if symbol.is_some() || token.text.starts_with(['@', '#']) => {}
                () if follows("with recursive ,")
                    && is_at(tokens, last + 1, "as")
                    && is_at(tokens, last + 2, "( not materialized") =>
                {
                    self.own_tables.insert(key(last));
                }
                () if is_read && !is_called
                    || is_written && !token.is("function procedure schema sequence type index view") =>
                {
                    let is_own = at == last && self.own_tables.contains(&key(last));
                    let table = if is_own { UNKNOWN } else { object(w, tokens, last, Usage::Type) };
                    last_table = Some((last, table));
                    let alias = last + 1 + usize::from(is_at(tokens, last + 1, "as"));
                    if tokens
                        .get(alias)
                        .is_some_and(|it| it.is_name() && !it.is("rename owner enable disable modify change"))
                    {
                        self.qualifiers.entry(key(alias)).or_default().push(table);
                        end = alias;
                    }
                    let known = self.qualifiers.entry(key(last)).or_default();
                    if known.is_empty() && !follows("references") {
                        known.push(table);
                        self.tables.push(table);
                    }
                }
                () if follows("function procedure proc trigger") && !(at >= 2 && tokens[at - 2].is("execute")) => {
                    object(w, tokens, last, Usage::Callable);
                }
                () if is_called || follows("exec execute call") => _ = object(w, tokens, last, Usage::Call),
                () if follows(":: index sequence type domain schema returns setof") => {
                    object(w, tokens, last, Usage::Type);
                }
                () if follows("as constraint") => {}
                () if is_query && after_arguments == Some(last) && is_at(tokens, last + 1, ", from") => {}
                () => self.columns.push(Column { at: last, is_qualified: at < last, table: level.columns_of }),
            }
            (lead, at) = (Some(end), end + 1);
        }
    }

    fn record_columns(&self, w: &mut Walker, tokens: &[Token]) {
        let any_of =
            |w: &mut Walker, tables: &[ExprId]| if tables.len() <= MAX_TABLES { w.tuple(tables) } else { UNKNOWN };
        let all = if self.columns.is_empty() { UNKNOWN } else { any_of(w, &self.tables) };
        for &Column { at, is_qualified, table } in &self.columns {
            let tables = match (is_qualified.then(|| tokens[at - 2]), table) {
                (Some(qualifier), _) => match self.qualifiers.get(&qualifier.text.to_ascii_lowercase()) {
                    Some(tables) => any_of(w, tables),
                    None => {
                        let table = object(w, tokens, at - 2, Usage::Qualifier);
                        w.tuple(&[table])
                    }
                },
                (None, Some(table)) => w.tuple(&[table]),
                (None, None) => all,
            };
            w.member_at(tables, tokens[at].text, tokens[at].name_span().start, Usage::Value);
        }
    }
}
