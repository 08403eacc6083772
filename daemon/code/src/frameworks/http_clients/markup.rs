//! Finds the elements and the scripts of a page among the tags of whatever template it is.

use std::ops::Range;

use super::calls;
use super::catalog::Family;
use super::elements::{Attribute, Page, is_telling};
use super::tags::Template;
use crate::frameworks::common::{Code, REQUEST_KEY};
use crate::lang::Language;
use crate::model::terms::Term;
use crate::model::wiring::Wiring;
use crate::model::{FileFacts, Text, Words};
use crate::syntax::lower::{Addition, Node};
use crate::syntax::regions::Program;

pub const MARKS: Words = &["<form", "href=", "action=", " hx-", "\thx-", "to=", "url=", "src="];
/// What binds an attribute to an expression.
const BINDING_PREFIXES: Words = &[":", "v-bind:", "x-bind:"];
const MAX_VALUE_BYTES: usize = 600;
/// Stands on both sides of the number of a template's tag, in a script. It is a letter, so it fits anywhere.
const PLACEHOLDER: char = 'ǂ';

struct Element {
    name: Range<usize>,
    /// Each name with its value, without the quotes.
    attributes: Vec<(Range<usize>, Range<usize>)>,
}

enum Token {
    Open(Element),
    /// With its content.
    Script(Element, Range<usize>),
    FormEnd,
    /// What Blade's `@method(..)` or `method_field(..)` is given.
    Method(Range<usize>),
}

struct Scanner<'a> {
    template: Template<'a>,
    at: usize,
}

pub fn read(text: &Text, facts: &FileFacts, has_braces: bool, wiring: &mut Wiring) {
    let (source, mut page) = (text.as_str(), Page::default());
    let template = Template { source, uses: &facts.uses, has_braces };
    for token in (Scanner { template, at: 0 }) {
        match token {
            Token::Open(element) => {
                page.add(&source[element.name.clone()], &attributes_of(template, &element), u32::MAX)
            }
            Token::FormEnd => page.close_form(),
            Token::Method(code) => page.override_method(template.code(code)),
            Token::Script(..) => {}
        }
    }
    wiring.links.extend(page.links);
}

fn attributes_of<'a>(template: Template<'a>, element: &Element) -> Vec<Attribute<'a>> {
    let (source, mut all) = (template.source, Vec::<Attribute>::new());
    for (name, value) in element.attributes.iter().filter(|(_, value)| value.len() <= MAX_VALUE_BYTES) {
        let written = &source[name.clone()];
        let bound = BINDING_PREFIXES.iter().find_map(|prefix| written.strip_prefix(prefix));
        let processed = written.strip_prefix("th:").or(written.strip_prefix("data-th-"));
        let name =
            bound.or(processed).or(written.strip_prefix("data-").filter(|it| it.starts_with("hx-"))).unwrap_or(written);
        if !is_telling(&source[element.name.clone()], name) {
            continue;
        }
        let term = match (bound, processed) {
            (Some(_), _) => template.code(value.clone()),
            (_, Some("method")) if !source[value.clone()].contains(['$', '\'']) => template.text(value.clone()),
            (_, Some(_)) => template.link_expression(value.clone()),
            // ASP.NET writes the application's root as `~`.
            _ => template.text(value.start + usize::from(source[value.clone()].starts_with("~/"))..value.end),
        };
        // Thymeleaf replaces the plain attribute, which is there for a preview.
        all.retain(|it| it.name != name || processed.is_none());
        if all.iter().all(|it| it.name != name) {
            all.push(Attribute { name, at: value.clone().into(), value: term });
        }
    }
    all
}

/// Reads the scripts of a template whose own language is another. They give requests, and no other uses.
pub fn read_scripts(text: &Text, facts: &FileFacts, wiring: &mut Wiring) {
    struct Requests;
    impl Addition for Requests {
        fn read(&self, root: Node, facts: &mut FileFacts) {
            let mut wiring = Wiring::default();
            calls::read(Family::Script, Code { root, facts }, &mut wiring);
            facts.wiring = wiring;
        }
    }
    let template = Template { source: text.as_str(), uses: &facts.uses, has_braces: false };
    let (source, mut program, mut values) = (text.as_str(), Program::new(text.as_str()), Vec::new());
    for token in (Scanner { template, at: 0 }) {
        let Token::Script(element, content) = token else { continue };
        let is_data = |(name, value): &(Range<usize>, Range<usize>)| {
            &source[name.clone()] == "type"
                && !["script", "module"].iter().any(|it| source[value.clone()].ends_with(it))
        };
        if element.attributes.iter().any(is_data) || !source[content.clone()].contains('/') {
            continue;
        }
        let (mut copied, mut at) = (content.start, content.start);
        while at < content.end {
            let Some(tag) = template.tag_at(at).filter(|tag| tag.end <= content.end) else {
                at += 1;
                continue;
            };
            program.copy(copied..at);
            let value = template.value(&tag);
            if tag.has_value || value != Term::Unknown {
                program.respell(at..tag.end, &format!("{PLACEHOLDER}{}{PLACEHOLDER}", values.len()));
                values.push(value);
            }
            (copied, at) = (tag.end, tag.end);
        }
        program.copy_between("", copied..content.end, "\n;\n");
    }
    let Some(script) = Language::named("javascript") else { return };
    let piece = |(at, text): (usize, &str)| match at % 2 {
        0 => Term::text(text),
        _ => text.parse().ok().and_then(|number: usize| values.get(number)).cloned().unwrap_or_default(),
    };
    let fill = &mut |term: Term| {
        term.literal().map_or(term.clone(), |it| Term::join(it.split(PLACEHOLDER).enumerate().map(piece)))
    };
    for mut link in
        program.facts(&script.syntax, text, &Requests).wiring.links.into_iter().filter(|it| it.key == REQUEST_KEY)
    {
        link.terms = link.terms.into_iter().map(|term| term.detached().map(fill)).collect();
        wiring.links.push(link);
    }
}

impl Scanner<'_> {
    fn rest(&self) -> &[u8] {
        &self.template.source.as_bytes()[self.at..]
    }

    /// Goes on to the first byte outside the template's tags that `is_end` accepts.
    fn run(&mut self, is_end: impl Fn(u8) -> bool) -> Range<usize> {
        let start = self.at;
        while let Some(&byte) = self.rest().first() {
            match self.template.tag_at(self.at) {
                Some(tag) => self.at = tag.end,
                None if is_end(byte) => break,
                None => self.at += 1,
            }
        }
        start..self.at
    }

    /// Goes on to a mark, or to the end.
    fn until(&mut self, mark: &str) -> Range<usize> {
        let length = memchr::memmem::find(self.rest(), mark.as_bytes()).unwrap_or(self.rest().len());
        self.at += length;
        self.at - length..self.at
    }

    fn skip(&mut self, byte: u8) -> bool {
        let is_there = self.rest().first() == Some(&byte);
        self.at += usize::from(is_there);
        is_there
    }

    fn skip_blanks(&mut self) {
        self.at += self.rest().iter().take_while(|byte| byte.is_ascii_whitespace()).count();
    }

    fn element(&mut self) -> Element {
        let ends_name = |byte: u8| byte.is_ascii_whitespace() || b"=></".contains(&byte);
        let mut element = Element { name: self.run(ends_name), attributes: Vec::new() };
        loop {
            self.skip_blanks();
            let name = self.run(|byte| ends_name(byte) || byte == b'(');
            // Blade's directives may stand among the attributes, with code of their own.
            if self.skip(b'(') {
                self.run(|byte| byte == b')' || byte == b'\n');
                self.skip(b')');
            }
            self.skip_blanks();
            if self.skip(b'=') {
                self.skip_blanks();
                let quote = [b'"', b'\''].into_iter().find(|&quote| self.skip(quote));
                let value =
                    self.run(|byte| quote.map_or(byte.is_ascii_whitespace() || byte == b'>', |quote| byte == quote));
                quote.inspect(|&quote| _ = self.skip(quote));
                element.attributes.push((name, value));
            } else if name.is_empty() && !self.skip(b'/') {
                return element;
            }
        }
    }
}

impl Iterator for Scanner<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        loop {
            self.at += memchr::memchr3(b'<', b'{', b'@', self.rest())?;
            let (source, start) = (self.template.source, self.at);
            let argument_of = |call: &str, code: Range<usize>| {
                let rest = source[code.clone()].trim_start().strip_prefix(call)?;
                Some(code.end - rest.len()..code.end - rest.len() + rest.find(')')?)
            };
            // A block of Svelte or an expression of Astro may hold markup.
            if let Some(tag) = self.template.tag_at(start).filter(|_| !self.template.has_braces) {
                self.at = tag.end;
                match argument_of("method_field(", tag.code) {
                    Some(method) => return Some(Token::Method(method)),
                    None => continue,
                }
            }
            self.at += 1;
            match self.rest() {
                _ if source.as_bytes()[start] != b'<' => {
                    if let Some(method) = argument_of("@method(", start..source.floor_char_boundary(start + 40)) {
                        return Some(Token::Method(method));
                    }
                }
                [b'!', b'-', b'-', ..] => _ = self.until("-->"),
                [b'/', b'f', b'o', b'r', b'm', ..] => return Some(Token::FormEnd),
                [first, ..] if first.is_ascii_alphabetic() => {
                    let element = self.element();
                    if &source[element.name.clone()] != "script" {
                        return Some(Token::Open(element));
                    }
                    self.skip(b'>');
                    return Some(Token::Script(element, self.until("</script")));
                }
                _ => {}
            }
        }
    }
}
