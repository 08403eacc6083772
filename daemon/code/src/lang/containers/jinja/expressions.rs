//! Records the names in the tags of a template: members, functions, filters, tags of libraries, and other templates.

use std::ops::Range;

use super::super::brackets::{after_blanks, find, first_string, keywords, run_end, word_at};
use super::super::component::pascal_case;
use super::{Code, Dialect};
use crate::model::uses::{BindingKind, Expr, ExprId, FILE_SCOPE, UNKNOWN, Usage};
use crate::model::{Symbol, SymbolKind, Words};
use crate::syntax::lower::Walker;
use crate::syntax::signature::is_word;

/// The tags and operators of the languages themselves, which no code of ours defines.
#[rustfmt::skip]
const KEYWORDS: Words = &[
    "and", "as", "autoescape", "block", "blocktrans", "blocktranslate", "break", "call", "continue", "csrf_token",
    "cycle", "defined", "do", "elif", "else", "elseif", "embed", "empty", "extends", "firstof", "for", "if",
    "ifchanged", "import", "in", "include", "is", "macro", "none", "not", "now", "null", "or", "parent", "partial",
    "partialdef", "plural", "regroup", "set", "spaceless", "static", "super", "trans", "translate", "url", "use", "with",
];

pub(super) struct Recorder<'a> {
    pub source: &'a str,
    pub dialect: Dialect,
    pub walker: Walker<'a>,
}

impl Recorder<'_> {
    /// Binds the macros among the template's symbols.
    pub fn begin(&mut self, symbols: &[Symbol]) {
        if self.dialect == Dialect::Twig {
            self.walker.ignore_case_of_functions_and_types();
        }
        for symbol in symbols.iter().filter(|symbol| symbol.kind == SymbolKind::Macro) {
            self.walker.bind_at(FILE_SCOPE, (&symbol.name, symbol.name_span.start), BindingKind::Function, UNKNOWN, 0);
        }
    }

    pub fn record(&mut self, code: Code) {
        let (keyword, at, rest) = match code {
            Code::Expression(code) => return self.expression(code, false),
            Code::Statement { keyword, at, rest } => (keyword, at, rest),
        };
        let source = self.source;
        let template = first_string(source, rest.clone()).filter(|it| !it.is_empty());
        match (keyword, template) {
            ("extends" | "include" | "embed" | "use" | "import" | "from", Some(template)) => {
                let module = self.walker.module(&source[template.clone()], template.start as u32, Usage::Import);
                match keyword {
                    "import" => self.bind_alias(template.end + 1..rest.end, module),
                    "from" => self.import_macros(template.end + 1..rest.end, module),
                    _ => self.expression(template.end + 1..rest.end, false),
                }
            }
            ("load", _) => {
                let mut at = keywords(source, rest.clone(), "from").next().map_or(rest.start, |word| word.end);
                while let Some(library) = self.next_word(at..rest.end) {
                    self.walker.module(&source[library.clone()], library.start as u32, Usage::Import);
                    at = library.end;
                }
            }
            ("filter" | "apply", _) => self.expression(rest, true),
            _ => {
                if !keyword.is_empty()
                    && !KEYWORDS.contains(&keyword)
                    && !keyword.starts_with("end")
                    && keyword != "from"
                {
                    self.walker.name_at(keyword, at as u32, Usage::Call);
                }
                self.expression(rest, false);
            }
        }
    }

    fn next_word(&self, range: Range<usize>) -> Option<Range<usize>> {
        let source = &self.source[..range.end];
        Some(word_at(source, run_end(source, range.start, |letter| !is_word(letter)))).filter(|word| !word.is_empty())
    }

    /// Binds the name after the `as` in a range.
    fn bind_alias(&mut self, range: Range<usize>, value: ExprId) {
        let alias = keywords(self.source, range.clone(), "as").next().and_then(|it| self.next_word(it.end..range.end));
        alias.into_iter().for_each(|alias| self.bind(alias, value));
    }

    fn bind(&mut self, name: Range<usize>, value: ExprId) {
        let at = name.start as u32;
        self.walker.bind_at(FILE_SCOPE, (&self.source[name], at), BindingKind::Alias, value, 0);
    }

    /// Reads `import a, b as c`.
    fn import_macros(&mut self, range: Range<usize>, module: ExprId) {
        let source = self.source;
        let Some(word) = keywords(source, range.clone(), "import").next() else { return };
        let mut start = word.end;
        for part in source[start..range.end].split(',') {
            let part = start..start + part.len();
            start = part.end + 1;
            let Some(name) = self.next_word(part.clone()) else { continue };
            let value = self.walker.member_at(module, &source[name.clone()], name.start as u32, Usage::Import);
            match keywords(source, part.clone(), "as").next() {
                Some(_) => self.bind_alias(part, value),
                None => self.bind(name, value),
            }
        }
    }

    /// `is_filter` says whether the first name is one.
    fn expression(&mut self, code: Range<usize>, mut is_filter: bool) {
        let (source, mut at, mut value) = (&self.source[..code.end], code.start, UNKNOWN);
        while let Some(first) = source[at..].chars().next() {
            if !is_word(first) {
                is_filter = first == '|' || is_filter && first.is_whitespace();
                value = if first == '.' { value } else { UNKNOWN };
                at += first.len_utf8();
                if matches!(first, '"' | '\'') {
                    let end = source[at..].find(first).map_or(source.len(), |end| at + end + 1);
                    if first == '"' && self.dialect == Dialect::Twig {
                        self.interpolations(at..end);
                    }
                    at = end;
                }
                continue;
            }
            let word = word_at(source, at);
            let (name, start) = (&source[word.clone()], at as u32);
            let is_member = source[..at].ends_with('.') && !source[..at].ends_with("..");
            let is_called = source[after_blanks(source, word.end)..].starts_with('(');
            value = match name {
                _ if first.is_numeric() => UNKNOWN,
                _ if is_member => self.member(value, name, start, is_called),
                "_self" => self.walker.add(Expr::Scope(FILE_SCOPE)),
                _ if KEYWORDS.contains(&name) && (!is_filter || name == "not") => UNKNOWN,
                _ if is_called || is_filter => self.walker.name_at(name, start, Usage::Call),
                _ if self.walker.scope_binding(name).is_some() => self.walker.name_at(name, start, Usage::Value),
                // A variable is whatever the view passes, which need not have this name anywhere in the code.
                _ => UNKNOWN,
            };
            // What follows `is` or `is not` is a test, which is registered like a filter.
            is_filter = !is_member && (name == "is" || is_filter && name == "not");
            at = word.end;
        }
    }

    /// Reads each `#{..}` in a string.
    fn interpolations(&mut self, string: Range<usize>) {
        let (source, mut at) = (&self.source[..string.end], string.start);
        while let Some(open) = find(source, at, "#{")
            && let Some(close) = find(source, open, "}")
        {
            self.expression(open + 2..close, false);
            at = close;
        }
    }

    fn member(&mut self, of: ExprId, name: &str, at: u32, is_called: bool) -> ExprId {
        if self.dialect == Dialect::Twig && of == UNKNOWN && name.is_ascii() {
            for getter in ["get", "is", "has"].map(|prefix| prefix.to_owned() + &pascal_case(name)) {
                self.walker.member_at(UNKNOWN, &getter, at, Usage::Unspelled);
            }
        }
        self.walker.member_at(of, name, at, if is_called { Usage::Call } else { Usage::Value });
        UNKNOWN
    }
}
