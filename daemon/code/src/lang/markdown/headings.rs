//! The symbols of Markdown: each heading, holding its section.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::model::{FileFacts, Parse, Span, Symbol, SymbolIndex, SymbolKind, Text, clip};
use crate::syntax::signature::Signature;
use crate::syntax::{Syntax, identity};

const MAX_TITLE_BYTES: usize = 200;

struct Heading {
    level: HeadingLevel,
    span: Span,
    title: String,
}

pub fn facts(syntax: &Syntax, text: &Text) -> FileFacts {
    let end_before = |offset: usize| text.as_str()[..offset].trim_end().len() as u32;
    let file_end = end_before(text.as_str().len());
    let mut symbols: Vec<Symbol> = Vec::new();
    // The sections that are still open, outermost first, with their scopes.
    let mut open: Vec<(HeadingLevel, SymbolIndex, u64)> = Vec::new();
    for heading in headings(text) {
        while let Some((_, ended, _)) = open.pop_if(|(level, ..)| *level >= heading.level) {
            let section = &mut symbols[ended as usize];
            section.span.end = end_before(heading.span.start as usize);
            section.lines = text.lines_of(section.span);
        }
        let span = Span { start: heading.span.start, end: file_end };
        let second_line = text.line_start(text.line_of(span.start) + 1);
        let signature = Span { end: end_before(second_line as usize), ..span };
        let title_start = text.slice(signature).find(|character| !matches!(character, '#' | ' ')).unwrap_or(0);
        let mut symbol = Symbol {
            name: clip(heading.title.trim(), MAX_TITLE_BYTES).into(),
            kind: SymbolKind::Heading,
            parent: open.last().map(|&(_, parent, _)| parent),
            owner: None,
            span,
            lines: text.lines_of(span),
            name_span: Span { start: signature.start + title_start as u32, ..signature },
            signature,
            docs: None,
            doc_lines: None,
            docs_share_line: false,
            identity: 0,
            is_declaration: false,
            is_public: false,
            is_test: false,
            is_hoisted: false,
            is_part: false,
        };
        let hashes = identity::hashes(
            syntax,
            open.last().map_or(0, |&(.., scope)| scope),
            &symbol,
            &Signature::read(syntax, ""),
        );
        symbol.identity = hashes.identity;
        open.push((heading.level, symbols.len() as SymbolIndex, hashes.scope));
        symbols.push(symbol);
    }
    identity::separate_twins(syntax, text, &mut symbols);
    FileFacts { symbols, parse: Parse::Complete, ..FileFacts::default() }
}

/// The headings with a title that stand outside any list or quotation.
fn headings(text: &Text) -> Vec<Heading> {
    let mut headings = Vec::new();
    let mut current = None;
    let mut depth = 0;
    for (event, range) in Parser::new_ext(text.as_str(), Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter()
    {
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        match (event, &mut current) {
            (Event::Start(Tag::Heading { level, .. }), _) if depth == 1 => {
                current = Some(Heading { level, span: range.into(), title: String::new() });
            }
            (Event::Text(words) | Event::Code(words), Some(heading)) => heading.title.push_str(&words),
            (Event::SoftBreak, Some(heading)) => heading.title.push(' '),
            (Event::End(TagEnd::Heading(_)), _) => {
                headings.extend(current.take().filter(|heading| !heading.title.trim().is_empty()));
            }
            _ => {}
        }
    }
    headings
}
