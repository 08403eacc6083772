//! What a script creates: tables and their columns, views, types, routines, indexes and sequences.

use std::ops::Range;

use super::tokens::{Kind, Token, end_of_path, is_at};
use crate::model::{Name, Span, SymbolIndex, SymbolKind};
use crate::syntax::drafts::SymbolDraft;

/// How many tokens may stand between `CREATE` and what it creates, as in `OR REPLACE DEFINER = a@b VIEW`.
const MAX_MODIFIERS: usize = 16;

struct Definitions<'a, 't> {
    tokens: &'a [Token<'t>],
    /// The place of the last end of a batch. Before it, a `;` ends no routine.
    last_break: usize,
    drafts: Vec<SymbolDraft>,
}

pub(super) fn find(tokens: &[Token]) -> Vec<SymbolDraft> {
    let last_break = tokens.iter().rposition(|token| token.kind == Kind::Break).unwrap_or(0);
    let (mut found, mut at) = (Definitions { tokens, last_break, drafts: Vec::new() }, 0);
    while let Some(token) = tokens.get(at) {
        let end = match () {
            () if token.is("create") => found.create(at),
            () if token.is("alter") && is_at(tokens, at + 1, "table") => found.alter_table(at),
            () => None,
        };
        at = end.unwrap_or(0).max(at + 1);
    }
    found.drafts
}

fn kind_of(keyword: &Token) -> Option<SymbolKind> {
    let kinds = [
        ("table view", SymbolKind::Struct),
        ("type domain", SymbolKind::Type),
        ("function procedure proc trigger event aggregate package", SymbolKind::Function),
        ("index sequence", SymbolKind::Variable),
        ("schema", SymbolKind::Module),
    ];
    kinds.into_iter().find(|(words, _)| keyword.is(words)).map(|(_, kind)| kind)
}

/// Each takes the place of a statement's first token, and gives the place after its last.
impl Definitions<'_, '_> {
    fn create(&mut self, start: usize) -> Option<usize> {
        let tokens = self.tokens;
        let mut head =
            (start + 1..tokens.len()).take(MAX_MODIFIERS).take_while(|&at| !tokens[at].is("; ( on to as create"));
        let (keyword, kind) = head.find_map(|at| Some((at, kind_of(&tokens[at])?)))?;
        let name = self.name_after(keyword, "trigger body concurrently if not exists .")?;
        let end = if kind == SymbolKind::Function { self.end_of_routine(name) } else { self.end_of_statement(name) };
        let header_end = match kind {
            SymbolKind::Function => self.end_of_header(name, end),
            SymbolKind::Variable if tokens[keyword].is("index") => end,
            _ => name + 1,
        };
        let schema = (name > keyword + 2 && tokens[name - 1].is(".")).then(|| tokens[name - 2]);
        self.add(kind, name, schema.filter(Token::is_name).map(|it| it.text.into()), None, start..end, header_end);
        let list = name + 1 + usize::from(kind == SymbolKind::Type && is_at(tokens, name + 1, "as"));
        if is_at(tokens, list, "(") && tokens[keyword].is("table type") {
            let table = self.drafts.len() as SymbolIndex - 1;
            for item in self.items(list + 1, end) {
                self.column(item, None, Some(table));
            }
        }
        Some(end)
    }

    fn alter_table(&mut self, start: usize) -> Option<usize> {
        let (tokens, name) = (self.tokens, self.name_after(start + 1, "if exists only .")?);
        let (end, table) = (self.end_of_statement(name), Some(Name::from(tokens[name].text)));
        for action in self.items(name + 1, end) {
            let new_name = action.end - 1;
            if tokens[action.start].is("add") {
                let first = action.clone().skip(1).find(|&at| !tokens[at].is("column if not exists"));
                first.inspect(|&first| self.column(first..action.end, table.clone(), None));
            } else if tokens[action.start].is("rename") && tokens[new_name].is_name() && tokens[new_name - 1].is("to") {
                match action.len() {
                    3 => self.add(SymbolKind::Struct, new_name, None, None, start..end, action.end),
                    _ if tokens[action.start + 1].is("constraint index key") => {}
                    _ => self.add(SymbolKind::Field, new_name, table.clone(), None, action.clone(), action.end),
                }
            }
        }
        Some(end)
    }

    fn column(&mut self, item: Range<usize>, owner: Option<Name>, parent: Option<SymbolIndex>) {
        let words = &self.tokens[item.clone()];
        // `KEY by_name (name)` is an index, and `key varchar(9)` a column.
        let lists_columns =
            || words.windows(2).take(4).any(|pair| pair[0].is("(") && pair[1].is_name() && !pair[1].is("max"));
        if words[0].is_name() && !(words[0].is("key index fulltext spatial exclude period") && lists_columns()) {
            self.add(SymbolKind::Field, item.start, owner, parent, item.clone(), item.end);
        }
    }

    fn add(
        &mut self,
        kind: SymbolKind,
        name: usize,
        owner: Option<Name>,
        parent: Option<SymbolIndex>,
        all: Range<usize>,
        header_end: usize,
    ) {
        let tokens = self.tokens;
        let span = Span { start: tokens[all.start].span.start, end: tokens[all.end - 1].span.end };
        let (name, signature_end) = (tokens[name].name_span(), tokens[header_end - 1].span.end);
        self.drafts.push(SymbolDraft { kind, name, owner, parent, span, signature_end });
    }

    /// The last part of the name that follows a keyword and any of the words `skipped`.
    fn name_after(&self, keyword: usize, skipped: &str) -> Option<usize> {
        let first = (keyword + 1..self.tokens.len()).find(|&at| !self.tokens[at].is(skipped))?;
        self.tokens[first].is_name().then(|| end_of_path(self.tokens, first))
    }

    /// The parts of a list that commas divide, up to the bracket that closes it.
    fn items(&self, start: usize, end: usize) -> Vec<Range<usize>> {
        let (mut items, mut first, mut depth) = (Vec::new(), start, 0);
        for at in start..=end {
            let token = self.tokens.get(at).filter(|_| at < end);
            depth += token.map_or(0, |token| i32::from(token.is("(")) - i32::from(token.is(")")));
            if depth < 0 || token.is_none_or(|token| depth == 0 && token.is(", ;")) {
                items.extend((first < at).then_some(first..at));
                first = at + 1;
            }
            if depth < 0 {
                break;
            }
        }
        items
    }

    /// Some dialects need no `;`.
    fn end_of_statement(&self, name: usize) -> usize {
        let is_next = |it: &Token| {
            matches!(it.kind, Kind::Break | Kind::BodyEnd) || it.is("create") || it.opens_line && it.is("insert")
        };
        let is_alter = |at: usize| self.tokens[at].is("alter") && is_at(self.tokens, at + 1, "table");
        let end = (name + 1..self.tokens.len())
            .find(|&at| self.tokens[at].is(";") || is_next(&self.tokens[at]) || is_alter(at));
        end.map_or(self.tokens.len(), |at| at + usize::from(self.tokens[at].is(";")))
    }

    fn end_of_routine(&self, name: usize) -> usize {
        let (tokens, mut blocks, mut bodies, mut has_quoted_body) = (self.tokens, 0, 0, false);
        for (at, token) in tokens.iter().enumerate().skip(name + 1) {
            match token.kind {
                Kind::BodyStart => (bodies, has_quoted_body) = (bodies + 1, true),
                Kind::BodyEnd if bodies > 0 => bodies -= 1,
                _ if bodies > 0 => {}
                Kind::Break | Kind::BodyEnd => return at,
                _ if token.is("begin") && !is_at(tokens, at + 1, "; tran transaction") => blocks += 1,
                _ if token.is("case") && !tokens[at - 1].is("end") => blocks += 1,
                _ if token.is("end") && !is_at(tokens, at + 1, "if loop while repeat for") => blocks -= 1,
                _ if blocks > 0 => {}
                _ if token.is(";") && (has_quoted_body || at > self.last_break) => return at + 1,
                _ if token.is("create") && token.opens_line => return at,
                _ => {}
            }
        }
        tokens.len()
    }

    fn end_of_header(&self, name: usize, end: usize) -> usize {
        let mut depth = 0;
        let mut is_body = |token: &Token| {
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            depth == 0 && token.is("as is begin language return for execute ;")
        };
        (name + 1..end).find(|&at| is_body(&self.tokens[at])).unwrap_or(end)
    }
}
