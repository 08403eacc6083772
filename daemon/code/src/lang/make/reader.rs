//! Reads a makefile line by line, as make does. The tree-sitter grammar fails on too many real ones.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::uses::{BindingKind, FILE_SCOPE, UNKNOWN, Usage};
use crate::model::{FileFacts, Parse, Span, Surrounding, Surroundings, SymbolKind, Text};
use crate::syntax::Syntax;
use crate::syntax::drafts::{self, SymbolDraft};
use crate::syntax::lower::Walker;

const MODIFIERS: [&str; 4] = ["export", "unexport", "override", "private"];

struct MakefileReader<'t> {
    text: &'t Text,
    drafts: Vec<SymbolDraft>,
    names: Vec<(Span, Usage)>,
    /// The words of values, and the arguments of another `make`. They may name targets.
    leads: Vec<Span>,
    includes: Vec<Span>,
    import_spans: Vec<Span>,
    surroundings: Surroundings,
    /// Where the drafts of the rule begin that a recipe would belong to, and where that recipe ends so far.
    rule: Option<(usize, u32)>,
}

pub fn facts(syntax: &Syntax, text: &Text) -> FileFacts {
    let (drafts, names, leads, includes, import_spans, surroundings) = Default::default();
    let mut reader = MakefileReader { text, drafts, names, leads, includes, import_spans, surroundings, rule: None };
    let parse = reader.read();
    let MakefileReader { drafts, names, leads, includes, import_spans, surroundings, .. } = reader;
    let symbols = drafts::symbols(syntax, text, &drafts);
    let mut w = Walker::new(|_, _| UNKNOWN, &symbols);
    for symbol in &symbols {
        let kind = if symbol.kind == SymbolKind::Function { BindingKind::Function } else { BindingKind::Variable };
        w.bind_at(FILE_SCOPE, (&symbol.name, symbol.name_span.start), kind, UNKNOWN, 0);
    }
    names.into_iter().for_each(|(name, usage)| _ = w.name_at(text.slice(name), name.start, usage));
    leads.into_iter().for_each(|word| w.text_at(text.slice(word), word.start));
    for path in includes {
        let module = w.module(text.slice(path), path.start, Usage::Import);
        w.glob(FILE_SCOPE, module, path.start);
    }
    let (uses, module_docs) = (w.finish(), drafts::opening_comment(syntax, text, &symbols));
    FileFacts { symbols, uses, module_docs, import_spans, surroundings, parse, ..FileFacts::default() }
}

/// The lines, with those that end in a backslash joined to the next.
fn logical_lines(text: &Text) -> impl Iterator<Item = Span> {
    let mut numbers = 1..=text.line_count();
    std::iter::from_fn(move || {
        let first = numbers.next()?;
        let mut last = first;
        while text.line(last).ends_with('\\')
            && let Some(next) = numbers.next()
        {
            last = next;
        }
        Some(Span {
            start: text.line_start(first),
            end: text.line_start(last) + text.line(last).trim_end().len() as u32,
        })
    })
}

impl MakefileReader<'_> {
    fn read(&mut self) -> Parse {
        let (text, mut lines) = (self.text, logical_lines(self.text));
        while let Some(line) = lines.next() {
            if let Some((_, end)) = self.rule.as_mut().filter(|_| text.slice(line).starts_with('\t')) {
                *end = line.end;
                self.recipe(line);
                continue;
            }
            let code = self.without_comment(line);
            let words = self.words(code);
            let Some(start) = words.first().map(|word| word.start) else { continue };
            let (code, modifiers) =
                (Span { start, ..code }, words.iter().take_while(|&&it| MODIFIERS.contains(&text.slice(it))));
            let words = &words[modifiers.count().min(words.len() - 1)..];
            match (text.slice(words[0]).split('(').next().unwrap_or_default(), &words[1..]) {
                ("define", &[name, ..]) => {
                    let Some(end) = self.define(&mut lines) else {
                        return Parse::Partial { first_error_line: text.line_of(code.start) };
                    };
                    self.add(SymbolKind::Macro, name, Span { end, ..code }, name.end);
                }
                ("ifdef" | "ifndef" | "undefine", names) => self.uses(names, Usage::Value),
                ("ifeq" | "ifneq" | "else" | "endif", _) => {
                    let tested = words.windows(2).filter(|pair| matches!(text.slice(pair[0]), "ifdef" | "ifndef"));
                    self.uses(&Vec::from_iter(tested.map(|pair| pair[1])), Usage::Value);
                }
                ("include" | "-include" | "sinclude", paths) => {
                    self.includes.extend(paths);
                    self.import_spans.push(code);
                }
                _ => self.statement(code, words),
            }
            self.expansions(code, false);
        }
        self.end_rule();
        Parse::Complete
    }

    /// An assignment or a rule. `words` are those after any modifiers.
    fn statement(&mut self, code: Span, words: &[Span]) {
        self.end_rule();
        let rest = Span { start: words[0].start, ..code };
        let Some(mark) = self.find(rest, |byte| byte == b':' || byte == b'=') else {
            // `export A B`
            return self.uses(if code.start < rest.start { words } else { &[] }, Usage::Value);
        };
        let after = Span { start: mark, ..code };
        let value = self.text.slice(after).trim_start_matches(':');
        let operator_end = code.end - value.len() as u32;
        if !value.starts_with('=') {
            return self.rule(Span { end: mark, ..code }, Span { start: operator_end, ..code });
        }
        self.mention(Span { start: operator_end + 1, ..code });
        let written = self.text.slice(Span { end: mark, ..rest });
        let name = written.trim_end_matches(['+', '?', '!']);
        let is_plain = name.len() == written.len();
        let name = Span { end: rest.start + name.trim_end().len() as u32, ..rest };
        if self.is_name(name) {
            self.add(SymbolKind::Variable, name, code, if is_plain { operator_end + 1 } else { name.end });
        }
    }

    fn rule(&mut self, targets: Span, after: Span) {
        let (first, names) = (self.drafts.len(), self.words(targets));
        let header_end = self.find(after, |byte| byte == b';').unwrap_or(after.end);
        let prerequisites = Span { end: header_end, ..after };
        if let Some(mark) = self.find(prerequisites, |byte| byte == b'=') {
            // A variable that holds only for these targets.
            let name = self.text.slice(Span { end: mark, ..after }).trim_end_matches(['+', '?', '!', ':']);
            let words = self.words(Span { end: after.start + name.len() as u32, ..after });
            self.uses(words.last().copied().as_slice(), Usage::Value);
            return self.uses(&names, Usage::Callable);
        }
        // `.PHONY` and its kin say something of the targets after them, and build none.
        let is_special =
            self.text.slice(targets).strip_prefix('.').is_some_and(|it| it.starts_with(char::is_uppercase));
        self.uses(&self.words(prerequisites), if is_special { Usage::Callable } else { Usage::Call });
        for name in names.into_iter().filter(|_| !is_special) {
            self.add(SymbolKind::Function, name, Span { end: after.end, ..targets }, header_end);
        }
        self.rule = Some((first, after.end));
    }

    fn end_rule(&mut self) {
        if let Some((first, end)) = self.rule.take() {
            self.drafts[first..].iter_mut().for_each(|target| target.span.end = end);
        }
    }

    /// Reads the body of a `define`, and gives the end of its `endef`.
    fn define(&mut self, lines: &mut impl Iterator<Item = Span>) -> Option<u32> {
        self.end_rule();
        let mut depth = 1;
        for line in lines {
            match self.text.slice(line).split_whitespace().next() {
                Some("define") => depth += 1,
                Some("endef") if depth == 1 => return Some(line.end),
                Some("endef") => depth -= 1,
                _ => self.expansions(line, true),
            }
        }
        None
    }

    fn recipe(&mut self, line: Span) {
        self.expansions(line, false);
        let is_make = |word: &Span| {
            let word = self.text.slice(*word).trim_start_matches(['@', '-', '+']);
            word == "make" || word.ends_with("$(MAKE)") || word.ends_with("${MAKE}")
        };
        if let Some(make) = self.words(line).into_iter().find(is_make) {
            self.mention(Span { start: make.end, ..line });
        }
    }

    /// Records plain words, and the `A` of `A=1`, as leads.
    fn mention(&mut self, words: Span) {
        for word in self.words(words) {
            let name = Span { end: self.find(word, |byte| byte == b'=').unwrap_or(word.end), ..word };
            self.leads.extend(self.is_name(name).then_some(name));
        }
    }

    /// Records the variables in `$(NAME)` and `$(call NAME,..)`. With `is_template`, `$$(NAME)` is one too.
    fn expansions(&mut self, code: Span, is_template: bool) {
        static EXPANSION: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r"(\$+)(?:[({](?:(call|value|origin|flavor)\s+)?([^\s$(){}:,]+)[)}:,]|([A-Za-z]))";
            Regex::new(pattern).expect("a valid pattern")
        });
        for found in EXPANSION.captures_iter(self.text.slice(code)) {
            let Some(name) = found.get(3).or(found.get(4)).filter(|_| is_template || found[1].len() % 2 == 1) else {
                continue;
            };
            let usage = if found.get(2).is_some_and(|it| it.as_str() == "call") { Usage::Macro } else { Usage::Value };
            let name = Span { start: code.start + name.start() as u32, end: code.start + name.end() as u32 };
            self.names.push((name, usage));
        }
    }

    fn add(&mut self, kind: SymbolKind, name: Span, span: Span, signature_end: u32) {
        self.drafts.push(SymbolDraft { kind, name, owner: None, parent: None, span, signature_end });
    }

    fn uses(&mut self, words: &[Span], usage: Usage) {
        let names: Vec<_> = words.iter().filter(|&&word| self.is_name(word)).map(|&word| (word, usage)).collect();
        self.names.extend(names);
    }

    /// Whether a word is the same whatever the variables hold.
    fn is_name(&self, word: Span) -> bool {
        let word = self.text.slice(word);
        word.contains(char::is_alphanumeric) && !word.contains(|it: char| it.is_whitespace() || "$%=".contains(it))
    }

    fn without_comment(&mut self, line: Span) -> Span {
        let Some(start) = self.find(line, |byte| byte == b'#') else { return line };
        self.surroundings.change(start, Surrounding::Comment);
        self.surroundings.change(line.end, Surrounding::Code);
        Span { end: line.start + self.text.slice(Span { end: start, ..line }).trim_end().len() as u32, ..line }
    }

    /// Parted by the blanks outside any expansion.
    fn words(&self, mut rest: Span) -> Vec<Span> {
        let mut words = Vec::new();
        while !rest.is_empty() {
            let end = self.find(rest, |byte| byte.is_ascii_whitespace()).unwrap_or(rest.end);
            let word = self.text.slice(Span { end, ..rest }).trim_end_matches('\\');
            words.extend((!word.is_empty()).then(|| Span { end: rest.start + word.len() as u32, ..rest }));
            rest.start = (end + 1).min(rest.end);
        }
        words
    }

    /// The first of some ASCII marks that is not escaped, and stands outside any expansion.
    fn find(&self, span: Span, is_wanted: impl Fn(u8) -> bool) -> Option<u32> {
        let (mut depth, mut before) = (0u32, 0);
        for (byte, at) in self.text.slice(span).bytes().zip(span.start..) {
            match byte {
                b'(' | b'{' if depth > 0 || before == b'$' => depth += 1,
                b')' | b'}' if depth > 0 => depth -= 1,
                _ if depth == 0 && is_wanted(byte) && (before != b'\\' || byte.is_ascii_whitespace()) => {
                    return Some(at);
                }
                _ => {}
            }
            before = byte;
        }
        None
    }
}
