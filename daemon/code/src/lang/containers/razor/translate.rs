//! Tells the C# of a Razor file from its markup. Each can hold the other, and only an `@` or a tag shows where.

use std::ops::Range;

use super::super::brackets::{after_blanks, closing, find, literal_end, past_closing, run_end, trimmed, word_at};
use super::super::markup::is_void;
use crate::model::{SymbolKind, Words};
use crate::syntax::regions::{MarkupSymbol, Program};
use crate::syntax::signature::is_word;

/// How often code and markup may hold each other.
const MAX_DEPTH: usize = 64;
const STATEMENTS: Words = &["if", "for", "foreach", "while", "switch", "lock", "using", "try", "do"];
/// Directives whose line holds no C#.
const PLAIN_DIRECTIVES: Words = &["page", "addTagHelper", "removeTagHelper", "tagHelperPrefix", "preservewhitespace"];
/// Attributes of tag helpers whose value is a path from the model.
const MODEL_PATHS: Words = &["asp-for", "asp-validation-for"];

/// What a file adds to each part of its class.
pub(super) struct Parts<'a> {
    pub usings: Program<'a>,
    pub members: Program<'a>,
    /// The statements that render it.
    pub body: Program<'a>,
    pub namespace: Option<Range<usize>>,
    pub bases: Vec<Range<usize>>,
    pub generics: Vec<Range<usize>>,
}

pub(super) struct Translator<'a> {
    source: &'a str,
    at: usize,
    depth: usize,
    is_component: bool,
    parts: Parts<'a>,
}

/// What ends a run of markup.
#[derive(Clone, Copy, PartialEq)]
enum Until {
    End,
    /// The element that it starts with.
    Element,
    Line,
    Brace,
}

impl<'a> Translator<'a> {
    pub fn run(source: &'a str, is_component: bool) -> Parts<'a> {
        let [usings, members, body] = [(); 3].map(|()| Program::new(source));
        let parts = Parts { usings, members, body, namespace: None, bases: Vec::new(), generics: Vec::new() };
        let mut translator = Translator { source, at: 0, depth: 0, is_component, parts };
        translator.markup(Until::End);
        translator.parts
    }

    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    /// Moves to the next of some marks, or else to the end.
    fn seek(&mut self, marks: &[char]) -> Option<char> {
        self.at = run_end(self.source, self.at, |letter| !marks.contains(&letter));
        self.rest().chars().next()
    }

    fn step(&mut self, bytes: usize) {
        self.at = (self.at + bytes).min(self.source.len());
    }

    fn expression(&mut self, code: Range<usize>) {
        self.parts.body.copy_between("__Write(", code, "\n);\n");
    }

    fn markup(&mut self, until: Until) {
        let (mut depth, mut outermost) = (0usize, None);
        while let Some(mark) = self.seek(&['@', '<', '\n', '{', '}']) {
            let (is_closing, name) = (self.rest().starts_with("</"), self.tag_name());
            match mark {
                '@' => self.transition(),
                '\n' if until == Until::Line => return,
                '}' if until == Until::Brace && depth == 0 => return,
                '<' if !name.is_empty() => {
                    let written = &self.source[name.clone()];
                    let is_counted = until == Until::Element && *outermost.get_or_insert(written) == written;
                    if is_closing {
                        self.at = name.end;
                        self.step(usize::from(self.rest().starts_with('>')));
                        self.parts.body.mark_comment(name);
                        depth = depth.saturating_sub(usize::from(is_counted));
                    } else {
                        depth += usize::from(self.tag(name) && is_counted);
                    }
                    if is_counted && depth == 0 {
                        return;
                    }
                }
                _ => {
                    if until == Until::Brace {
                        depth = depth + usize::from(mark == '{') - usize::from(mark == '}');
                    }
                    self.step(1);
                }
            }
        }
    }

    /// Empty if no tag starts here.
    fn tag_name(&self) -> Range<usize> {
        let name = self.rest().strip_prefix("</").or(self.rest().strip_prefix('<'));
        let Some(name) = name.filter(|name| name.starts_with(char::is_alphabetic)) else { return 0..0 };
        let start = self.source.len() - name.len();
        start..run_end(self.source, start, |letter| is_word(letter) || "-.:".contains(letter))
    }

    /// Reads an opening tag, and says whether a closing one has to follow.
    fn tag(&mut self, name: Range<usize>) -> bool {
        let written = &self.source[name.clone()];
        let is_type =
            written.starts_with(char::is_uppercase) && !written.contains(['-', ':']) && !written.ends_with('.');
        let component = (self.is_component && is_type).then_some(written);
        if component.is_some() {
            self.parts.body.copy_between("new ", name.clone(), "();\n");
        }
        self.at = name.end;
        loop {
            self.at = after_blanks(self.source, self.at);
            match self.rest().as_bytes() {
                [] | [b'<', ..] => return true,
                [b'/', b'>', ..] => {
                    self.step(2);
                    return false;
                }
                [b'>', ..] => break self.step(1),
                [b'@', next, ..] if !self.is_component || !next.is_ascii_lowercase() => self.transition(),
                [b'/' | b'=', ..] => self.step(1),
                _ => self.attribute(component),
            }
        }
        if matches!(written, "script" | "style") {
            // A `<` in there starts no tag.
            let ending = format!("</{written}");
            while let Some(mark) = self.seek(&['@', '<']).filter(|_| !self.rest().starts_with(&ending)) {
                if mark == '@' { self.transition() } else { self.step(1) }
            }
        }
        !is_void(written)
    }

    fn attribute(&mut self, component: Option<&str>) {
        let (source, start) = (self.source, self.at);
        let is_part = |letter: char| !letter.is_whitespace() && !"=></@".contains(letter);
        self.at = run_end(source, start + usize::from(self.rest().starts_with('@')), is_part);
        let name = &source[start..self.at];
        if let Some(component) = component.filter(|_| name.starts_with(char::is_uppercase) && name.chars().all(is_word))
        {
            self.parts.body.copy_between(&format!("__Write(new {component}()."), start..self.at, ");\n");
        }
        let Some(value) = self.rest().trim_start().strip_prefix('=').map(str::trim_start) else { return };
        let quote = value.chars().next().filter(|quote| matches!(quote, '"' | '\''));
        self.at = source.len() - value.len() + usize::from(quote.is_some());
        let ends = quote.map_or(vec![' ', '\t', '\r', '\n', '>'], |quote| vec![quote]);
        // Whether any other parameter takes code or text depends on its type.
        let is_callback =
            component.is_some() && name.strip_prefix("On").is_some_and(|it| it.starts_with(char::is_uppercase));
        let is_directive =
            name.starts_with('@') && ![":event", ":format", "@formname"].iter().any(|it| name.ends_with(it));
        let is_code = is_directive || is_callback || component.is_some() && self.rest().starts_with("()");
        let is_path = MODEL_PATHS.contains(&name) && self.rest().starts_with(is_word);
        if (is_code || is_path) && !self.rest().starts_with('@') {
            let (start, marks) = (self.at, [&ends[..], &['(', '{']].concat());
            while let Some('(' | '{') = self.seek(&marks) {
                self.at = past_closing(source, self.at);
            }
            self.parts.body.copy_between(if is_path { "__Write(Model." } else { "__Write(" }, start..self.at, "\n);\n");
        }
        let marks = [&ends[..], &['@']].concat();
        while self.seek(&marks) == Some('@') {
            self.transition();
        }
        self.step(usize::from(quote.is_some()));
    }

    /// Reads what follows an `@` in markup.
    fn transition(&mut self) {
        let (source, start) = (self.source, self.at);
        let word = word_at(source, start + 1);
        self.step(1);
        match self.rest().as_bytes() {
            [b'@', ..] => self.step(1),
            [b'*', ..] => {
                self.at = find(source, self.at + 1, "*@").map_or(source.len(), |end| end + 2);
                self.parts.body.mark_comment(start..self.at);
            }
            [b'(', ..] => {
                self.expression(self.at + 1..closing(source, self.at));
                self.at = past_closing(source, self.at);
            }
            [b'{', ..] => self.code(false),
            // An address, such as `shop@example.com`.
            _ if source[..start].ends_with(char::is_alphanumeric) => {}
            _ if word.is_empty() || self.rest().starts_with(char::is_numeric) || self.directive(word.clone()) => {}
            _ if STATEMENTS.contains(&&source[word.clone()]) => self.statement(),
            _ => self.implicit_expression(word),
        }
    }

    /// Reads `@cart.Items[0].Total()`, which ends where no member, call or index follows.
    fn implicit_expression(&mut self, first: Range<usize>) {
        let source = self.source;
        self.at = first.end;
        if &source[first.clone()] == "await" {
            self.at = word_at(source, after_blanks(source, first.end)).end;
        }
        loop {
            let link = ["?.", "!.", "."].iter().find_map(|mark| self.rest().strip_prefix(mark));
            self.at = match self.rest().as_bytes() {
                [b'(' | b'[', ..] => past_closing(source, self.at),
                [b'?', b'[', ..] => past_closing(source, self.at + 1),
                _ if let Some(name) =
                    link.filter(|it| it.starts_with(|first: char| first.is_alphabetic() || first == '_')) =>
                {
                    word_at(source, source.len() - name.len()).end
                }
                _ => break,
            };
        }
        self.expression(first.start..self.at);
    }

    /// Reads a directive, if `word` starts one.
    fn directive(&mut self, word: Range<usize>) -> bool {
        let (source, keyword) = (self.source, &self.source[word.clone()]);
        let next = after_blanks(source, word.end);
        if matches!(keyword, "code" | "functions") && source[next..].starts_with('{') {
            self.at = next;
            std::mem::swap(&mut self.parts.body, &mut self.parts.members);
            self.code(false);
            self.parts.body.mark_script(next..self.at);
            std::mem::swap(&mut self.parts.body, &mut self.parts.members);
            return true;
        }
        let before = source[..word.start - 1].trim_end_matches([' ', '\t']);
        if next == word.end || !(before.is_empty() || before.ends_with('\n')) {
            return false;
        }
        let line_end = find(source, word.end, "\n").unwrap_or(source.len());
        let line = &source[word.end..line_end];
        let length = line.split("@*").next().unwrap_or(line).trim_end().trim_end_matches(';').len();
        let value = trimmed(source, word.end..word.end + length);
        match keyword {
            _ if PLAIN_DIRECTIVES.contains(&keyword) => {}
            _ if value.is_empty() => return false,
            "section" => return self.section(word.start - 1, word_at(source, value.start)),
            "using" if !source[next..].starts_with('(') => self.parts.usings.copy_between("using ", value, ";\n"),
            "namespace" => self.parts.namespace = Some(value),
            "model" => self.parts.members.copy_between("", value, " Model { get; }\n"),
            "inject" => {
                self.parts.members.mark_script(value.clone());
                self.parts.members.copy_between("", value, " { get; }\n");
            }
            "inherits" => self.parts.bases.insert(0, value),
            "implements" => self.parts.bases.push(value),
            "typeparam" => self.parts.generics.push(word_at(source, value.start)),
            "attribute" => self.parts.members.copy_between("", value, " int __Marked;\n"),
            "layout" => self.parts.body.copy_between("__Write(typeof(", value, "));\n"),
            "rendermode" => {
                self.expression(trimmed(source, value.start + usize::from(source[next..].starts_with('@'))..value.end))
            }
            _ => return false,
        }
        self.at = word.end + length;
        true
    }

    fn section(&mut self, start: usize, name: Range<usize>) -> bool {
        let open = after_blanks(self.source, name.end);
        if name.is_empty() || !self.source[open..].starts_with('{') {
            return false;
        }
        let symbol = MarkupSymbol::opened_by(start..name.end, SymbolKind::Block, name, self.source);
        let symbol = self.parts.body.declare(symbol);
        self.at = open + 1;
        self.deeper(|translator| translator.markup(Until::Brace));
        self.step(1);
        self.parts.body.extend(symbol, self.at);
        true
    }

    /// Reads `if (..) { .. } else { .. }` and its kin.
    fn statement(&mut self) {
        let source = self.source;
        let is_do = &source[word_at(source, self.at)] == "do";
        loop {
            let start = self.at;
            while self.seek(&['(', '{', ';', '<']) == Some('(') {
                self.at = past_closing(source, self.at);
            }
            self.parts.body.copy(start..self.at);
            if !self.rest().starts_with('{') {
                return self.parts.body.glue(";\n");
            }
            self.code(true);
            let next = word_at(source, after_blanks(source, self.at));
            match &source[next.clone()] {
                "else" | "catch" | "finally" => self.at = next.start,
                "while" if is_do => self.at = next.start,
                _ => return self.parts.body.glue("\n"),
            }
        }
    }

    /// Reads the code between the brace here and its partner. Without `is_scope`, its variables outlast it.
    fn code(&mut self, is_scope: bool) {
        self.parts.body.glue(if is_scope { "{" } else { "" });
        let open = self.at;
        self.step(1);
        self.deeper(Translator::statements);
        if self.rest().is_empty() {
            self.parts.body.mark_error(open);
        }
        self.step(1);
        self.parts.body.glue(if is_scope { "\n}" } else { "\n" });
    }

    fn statements(&mut self) {
        let (source, bytes) = (self.source, self.source.as_bytes());
        let (mut copied, mut depth, mut starts_statement) = (self.at, 0usize, true);
        while self.at < bytes.len() && (depth > 0 || bytes[self.at] != b'}') {
            let read: fn(&mut Self) = match bytes[self.at..] {
                [b'<', next, ..] if starts_statement && next.is_ascii_alphabetic() => |it| it.markup(Until::Element),
                [b'<', b'!', b'-', b'-', ..] if starts_statement => {
                    |it| it.at = find(it.source, it.at, "-->").map_or(it.source.len(), |end| end + 3)
                }
                [b'@', b':', ..] => |it| {
                    it.step(2);
                    it.markup(Until::Line);
                },
                [b'@', b'<', ..] => |it| {
                    it.step(1);
                    it.parts.body.glue("() => {\n");
                    it.deeper(|it| it.markup(Until::Element));
                    it.parts.body.glue("}");
                },
                [b'@', next, ..] if next == b'*' || starts_statement && next != b'"' => Translator::transition,
                _ if let Some(end) = literal_end(source, self.at) => {
                    self.at = end;
                    continue;
                }
                _ => {
                    let byte = bytes[self.at];
                    depth = depth + usize::from(byte == b'{') - usize::from(byte == b'}');
                    starts_statement = b"{};:".contains(&byte) || starts_statement && byte.is_ascii_whitespace();
                    self.at += 1;
                    continue;
                }
            };
            self.parts.body.copy(copied..self.at);
            read(self);
            copied = self.at;
        }
        self.parts.body.copy(copied..self.at);
    }

    fn deeper(&mut self, read: impl FnOnce(&mut Self)) {
        if self.depth >= MAX_DEPTH {
            self.parts.body.mark_error(self.at);
            self.at = self.source.len();
            return;
        }
        self.depth += 1;
        read(self);
        self.depth -= 1;
    }
}
