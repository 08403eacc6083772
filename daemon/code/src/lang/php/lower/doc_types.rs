//! Reads the types in docblocks, as PHPDoc, PHPStan and Psalm write them. It stops at what it does not understand.

use super::names::{self, Piece, is_name_letter};
use super::{arrays, types};
use crate::model::Words;
use crate::model::uses::*;
use crate::syntax::lower::Walker;

const MAX_NESTING: u8 = 12;
/// They may hold or be anything.
const VAGUE: Words = &["mixed", "object", "callable", "pure-callable"];
const ARRAYS: Words = &["array", "list", "iterable", "non-empty-array", "non-empty-list"];
#[rustfmt::skip]
const SCALARS: Words = &["string", "int", "integer", "float", "double", "bool", "boolean", "true", "false", "null",
    "void", "never", "resource", "scalar", "numeric", "number", "array-key"];

/// A type between brackets, with its key.
type Item<'t> = (Option<Piece<'t>>, ExprId);

pub(super) struct TypeReader<'t> {
    whole: Piece<'t>,
    rest: &'t str,
    /// How many brackets are open. Only inside one does a type go on in the next line.
    depth: u8,
}

impl<'t> TypeReader<'t> {
    pub fn new(whole: Piece<'t>) -> TypeReader<'t> {
        TypeReader { whole, rest: whole.text, depth: 0 }
    }

    fn skip_blanks(&mut self) {
        let blanks: &[char] = if self.depth > 0 { &[' ', '\t', '\r', '\n', '*'] } else { &[' ', '\t'] };
        self.rest = self.rest.trim_start_matches(blanks);
    }

    /// Takes a mark that follows at once.
    fn take_adjacent(&mut self, mark: &str) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, mark: &str) -> bool {
        self.skip_blanks();
        self.take_adjacent(mark)
    }

    fn take_bytes(&mut self, count: usize) -> Piece<'t> {
        let (taken, rest) = self.rest.split_at(count);
        self.rest = rest;
        self.whole.part(taken)
    }

    pub fn word(&mut self) -> Piece<'t> {
        self.skip_blanks();
        let end = self.rest.find(|letter| !is_name_letter(letter) && !"\\-$".contains(letter));
        self.take_bytes(end.unwrap_or(self.rest.len()))
    }

    /// The variable that comes next, unless that is the type `$this`.
    pub fn variable(&mut self) -> Option<Piece<'t>> {
        let mut ahead = TypeReader { ..*self };
        let variable = ahead.any_variable().filter(|it| it.text != "$this")?;
        *self = ahead;
        Some(variable)
    }

    /// It may follow a `&` or `...`.
    pub fn any_variable(&mut self) -> Option<Piece<'t>> {
        let rest = self.rest.trim_start_matches([' ', '\t', '&', '.']);
        let length = rest.strip_prefix('$').map(|name| name.len() - name.trim_start_matches(is_name_letter).len())?;
        self.rest = rest;
        Some(self.take_bytes(length + 1))
    }

    pub fn read(&mut self, w: &mut Walker) -> ExprId {
        let mut alternatives = vec![self.with_suffixes(w)];
        loop {
            self.skip_blanks();
            let is_by_reference = self.rest.starts_with("&$") || self.rest.starts_with("&.");
            if is_by_reference || !(self.take("|") || self.take("&")) {
                return types::union(w, alternatives);
            }
            alternatives.push(self.with_suffixes(w));
        }
    }

    fn with_suffixes(&mut self, w: &mut Walker) -> ExprId {
        self.take("?");
        let mut class = if self.take("(") { self.parenthesized(w) } else { self.named(w) };
        while self.take_adjacent("[]") {
            class = types::array_of(w, class);
        }
        class
    }

    /// Of `($a is int ? A : B)`, only the names are recorded.
    fn parenthesized(&mut self, w: &mut Walker) -> ExprId {
        match &self.items(w, ")")[..] {
            [(None, only)] => *only,
            _ => UNKNOWN,
        }
    }

    /// The types up to a closing bracket, each with its key. The branch of a condition has an empty one.
    fn items(&mut self, w: &mut Walker, close: &str) -> Vec<Item<'t>> {
        if self.depth == MAX_NESTING {
            self.take_bytes(self.rest.len());
        }
        self.depth += 1;
        let mut items = Vec::new();
        while !self.take(close) && !self.rest.is_empty() {
            let (before, key) = (self.rest.len(), self.take_key());
            if !self.take(",") && self.variable().is_none() && !self.take("is ") && !self.take("covariant ") {
                let class = self.read(w);
                if self.rest.len() == before {
                    self.take_bytes(self.rest.ceil_char_boundary(1));
                } else {
                    items.push((key, class));
                }
            }
        }
        self.depth -= 1;
        items
    }

    /// Takes the `name:` or `'name'?:` before a value.
    fn take_key(&mut self) -> Option<Piece<'t>> {
        let after = self.rest.trim_start_matches(|letter| is_name_letter(letter) || "'\"-?".contains(letter));
        let key = self.rest[..self.rest.len() - after.len()].trim_matches(['\'', '"', '?']);
        self.rest = after.strip_prefix(':').filter(|rest| !rest.starts_with(':'))?;
        Some(self.whole.part(key))
    }

    fn named(&mut self, w: &mut Walker) -> ExprId {
        if let Some(quote) = self.rest.chars().next().filter(|first| "'\"".contains(*first)) {
            self.take_bytes(self.rest[1..].find(quote).map_or(self.rest.len(), |end| end + 2));
            return NOTHING;
        }
        let name = self.word();
        let lower = name.text.to_ascii_lowercase();
        let is_callable = lower.ends_with("callable") || lower.trim_start_matches('\\') == "closure";
        if is_callable && self.take_adjacent("(") {
            let parameters = self.items(w, ")");
            let returns = if self.take(":") { self.with_return_type(w) } else { UNKNOWN };
            return function(w, &parameters, returns);
        }
        if self.take_adjacent("{") {
            let items = self.items(w, "}");
            let is_in_place = |(at, (key, _)): (usize, &Item)| key.is_none_or(|key| key.text.parse() == Ok(at));
            let is_named = |key: &Piece| names::is_name(key.text);
            let fields = items.iter().map(|&(key, class)| Some((key.filter(is_named)?, w.wrap(Expr::Instance, class))));
            return match fields.collect::<Option<Vec<_>>>() {
                _ if lower == "object" => UNKNOWN,
                _ if items.iter().enumerate().all(is_in_place) => w.tuple(&without_keys(items)),
                fields => fields.map_or(UNKNOWN, |fields| arrays::record(w, fields)),
            };
        }
        if self.take_adjacent("::") {
            names::class_named(w, name, Usage::Type);
            self.word();
            self.take_adjacent("*");
            return UNKNOWN;
        }
        let arguments = if self.take_adjacent("<") { without_keys(self.items(w, ">")) } else { Vec::new() };
        applied(w, name, &lower, &arguments)
    }

    fn with_return_type(&mut self, w: &mut Walker) -> ExprId {
        // A closure can return a closure without any bracket being open.
        if self.depth == MAX_NESTING {
            return UNKNOWN;
        }
        self.depth += 1;
        let returns = self.with_suffixes(w);
        self.depth -= 1;
        returns
    }
}

fn without_keys(items: Vec<Item>) -> Vec<ExprId> {
    items.into_iter().map(|(_, class)| class).collect()
}

fn applied(w: &mut Walker, name: Piece, lower: &str, arguments: &[ExprId]) -> ExprId {
    let last = arguments.last().copied().unwrap_or(UNKNOWN);
    // `Resource` and `Number` are the names of classes as often as not.
    let is_scalar = SCALARS.contains(&lower) && (name.text == lower || !matches!(lower, "resource" | "number"));
    match lower {
        "class-string" => {
            let object = w.wrap(Expr::Instance, last);
            let class = w.wrap(Expr::TypeOf, object);
            w.wrap(Expr::TypeOf, class)
        }
        _ if ARRAYS.contains(&lower) => types::array_of(w, last),
        _ if is_scalar || lower.ends_with("-string") || lower.ends_with("-int") => NOTHING,
        _ if lower.starts_with(|first: char| first.is_ascii_digit() || first == '-') => NOTHING,
        _ if lower != "$this" && (VAGUE.contains(&lower) || lower.contains(['-', '$'])) => UNKNOWN,
        _ => {
            let class = names::class_named(w, name, Usage::Type);
            // After its keys and values, a generator has what it is sent and what it returns.
            let count = if lower.trim_start_matches('\\') == "generator" { 2 } else { usize::MAX };
            let arguments = w.list(&arguments[..arguments.len().min(count)]);
            if arguments.len == 0 { class } else { w.wrap(|of| Expr::Apply { of, arguments }, class) }
        }
    }
}

fn function(w: &mut Walker, parameters: &[Item], returns: ExprId) -> ExprId {
    w.function(|w, header| {
        header.parameters = parameters.iter().map(|&(_, class)| w.wrap(Expr::Instance, class)).collect();
        header.returns = Some(w.wrap(Expr::Instance, returns));
    })
}

/// Binds the `T` of `@template T of Cart`, if it `is_new`.
pub(super) fn template<'t>(w: &mut Walker, tag: Piece<'t>, is_new: impl FnOnce(&'t str) -> bool) -> Option<ExprId> {
    let mut reader = TypeReader::new(tag);
    let name = Some(reader.word()).filter(|name| names::is_name(name.text) && is_new(name.text))?;
    let bound = (reader.take("of ") || reader.take("as ")).then(|| reader.read(w));
    let generic = w.generic(bound.as_slice());
    w.bind_at(w.scope, (name.text, name.at), BindingKind::Type, generic, 0);
    Some(generic)
}

/// Binds the `find` of `@method static Cart find(int $id)`.
pub(super) fn method(w: &mut Walker, tag: Piece) {
    let mut reader = TypeReader::new(tag);
    let is_at_name = |reader: &TypeReader| {
        reader.rest.trim_start().trim_start_matches(is_name_letter).trim_start_matches(' ').starts_with('(')
    };
    let says_static = reader.take("static ");
    let returns = match is_at_name(&reader) {
        true if says_static => w.own_class(),
        true => UNKNOWN,
        false => reader.read(w),
    };
    let name = reader.word();
    if names::is_name(name.text) && reader.take("(") {
        let parameters = reader.items(w, ")");
        let function = function(w, &parameters, returns);
        w.bind_at(w.scope, (name.text, name.at), BindingKind::Function, function, 0);
    }
}
