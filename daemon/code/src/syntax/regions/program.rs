//! The translation of a container into the language that it holds.

use std::ops::Range;

use super::source_map::{Region, SourceMap};
use super::{symbols, uses};
use crate::model::uses::UNKNOWN;
use crate::model::{FileFacts, Name, Parse, RelPath, Span, Surrounding, Surroundings, SymbolKind, Text};
use crate::syntax::lower::{Addition, Walker};
use crate::syntax::{Syntax, structure};

/// All ranges that its methods take are of the file.
pub struct Program<'a> {
    source: &'a str,
    code: String,
    map: SourceMap,
    scripts: Vec<Span>,
    comments: Vec<Span>,
    declared: Vec<MarkupSymbol>,
    first_error: Option<usize>,
}

/// A symbol that the markup or the file itself defines, such as a block of a template or a component.
pub struct MarkupSymbol {
    pub kind: SymbolKind,
    pub name: Name,
    /// Empty, like the signature, if the file does not spell the name.
    pub name_span: Span,
    pub signature: Span,
    pub span: Span,
    /// Where the glue names a definition that stands for this one, as [`Program::offset`] gave it.
    pub stand_in: Option<u32>,
}

impl MarkupSymbol {
    /// One that is all of the file, and has its name from the path.
    pub fn of_file(kind: SymbolKind, name: &str, source: &str) -> MarkupSymbol {
        let (name_span, signature, span) = (Span::default(), Span::default(), (0..source.len()).into());
        MarkupSymbol { kind, name: name.into(), name_span, signature, span, stand_in: None }
    }

    /// One that a tag opens. It ends with that tag, until [`Program::extend`] says otherwise.
    pub fn opened_by(tag: Range<usize>, kind: SymbolKind, name: Range<usize>, source: &str) -> MarkupSymbol {
        let (name_span, tag) = (name.clone().into(), tag.into());
        MarkupSymbol { kind, name: source[name].into(), name_span, signature: tag, span: tag, stand_in: None }
    }
}

impl<'a> Program<'a> {
    pub fn new(source: &'a str) -> Program<'a> {
        let (code, map, scripts, comments, declared) = Default::default();
        Program { source, code, map, scripts, comments, declared, first_error: None }
    }

    /// Where the next code will stand in the program.
    pub fn offset(&self) -> u32 {
        self.code.len() as u32
    }

    /// Adds code that the file does not have.
    pub fn glue(&mut self, code: &str) {
        self.code += code;
    }

    pub fn copy(&mut self, range: Range<usize>) {
        self.respell(range.clone(), &self.source[range]);
    }

    pub fn copy_between(&mut self, before: &str, range: Range<usize>, after: &str) {
        self.glue(before);
        self.copy(range);
        self.glue(after);
    }

    /// Adds code that the file spells in another way, as it has `cart-item` for `CartItem`.
    pub fn respell(&mut self, range: Range<usize>, code: &str) {
        let start = self.code.len();
        self.code += code;
        if !code.is_empty() {
            self.map.0.push(Region { program: (start..self.code.len()).into(), file: range.into() });
        }
    }

    /// Says that all definitions in a range are symbols. Elsewhere, only functions and types are.
    pub fn mark_script(&mut self, range: Range<usize>) {
        self.scripts.push(range.into());
    }

    /// Says that the names in a range are no uses of their own. All else that the program lacks counts as markup.
    pub fn mark_comment(&mut self, range: Range<usize>) {
        self.comments.push(range.into());
    }

    /// Says that the file is malformed at an offset, so that its facts may be incomplete.
    pub fn mark_error(&mut self, offset: usize) {
        self.first_error = Some(self.first_error.map_or(offset, |first| first.min(offset)));
    }

    /// Gives the number by which [`Program::extend`] knows the symbol.
    pub fn declare(&mut self, symbol: MarkupSymbol) -> usize {
        self.declared.push(symbol);
        self.declared.len() - 1
    }

    pub fn extend(&mut self, symbol: usize, end: usize) {
        self.declared[symbol].span.end = end as u32;
    }

    /// Adds a translation of other parts of the same file.
    pub fn append(&mut self, other: Program) {
        let shift = self.offset();
        let shifted = |span: Span| Span { start: span.start + shift, end: span.end + shift };
        self.code += &other.code;
        self.map.0.extend(other.map.0.into_iter().map(|it| Region { program: shifted(it.program), ..it }));
        self.scripts.extend(other.scripts);
        self.comments.extend(other.comments);
        let moved = |it: MarkupSymbol| MarkupSymbol { stand_in: it.stand_in.map(|at| at + shift), ..it };
        self.declared.extend(other.declared.into_iter().map(moved));
        other.first_error.inspect(|&offset| self.mark_error(offset));
    }

    /// The facts of the file, whose text is `text`, if the program is in the language of `host`.
    pub fn facts(mut self, host: &Syntax, text: &Text, addition: &dyn Addition) -> FileFacts {
        let program = Text::new(std::mem::take(&mut self.code));
        let mut facts = if self.map.0.is_empty() && self.declared.iter().all(|it| it.stand_in.is_none()) {
            let uses = Walker::new(|_, _| UNKNOWN, &[]).finish();
            FileFacts { uses, parse: Parse::Complete, ..FileFacts::default() }
        } else {
            structure(host, &program, &RelPath::root(), addition)
        };
        if facts.parse == Parse::GaveUp {
            return facts;
        }
        if let Parse::Partial { first_error_line } = facts.parse {
            self.mark_error(self.map.start(program.line_start(first_error_line)) as usize);
        }
        if let Some(offset) = self.first_error {
            facts.parse = Parse::Partial { first_error_line: text.line_of(offset as u32) };
        }
        facts.surroundings = self.surroundings(&facts.surroundings);
        let placed = |span: Span| Some(self.map.span(span)).filter(|span| !span.is_empty());
        facts.module_docs = facts.module_docs.and_then(placed);
        facts.import_spans = facts.import_spans.iter().copied().filter_map(placed).collect();
        facts.import_spans.sort();
        self.scripts.sort();
        let placed = symbols::place(&facts.symbols, self.declared, &self.map, &self.scripts, host, text);
        uses::place(&mut facts.uses, &self.map, &placed.indexes, text);
        facts.wiring.place(|span| self.map.span(span), |symbol| placed.indexes[symbol as usize]);
        FileFacts { symbols: placed.symbols, ..facts }
    }

    fn surroundings(&self, of_program: &Surroundings) -> Surroundings {
        let mut parts = Vec::from_iter(self.comments.iter().map(|&span| (span, Surrounding::Comment)));
        for &region in &self.map.0 {
            let part = |(start, surrounding)| (Span { start: region.place(start), ..region.file }, surrounding);
            parts.extend(of_program.within(region.program).map(part));
        }
        parts.sort_by_key(|(span, _)| span.start);
        let mut surroundings = Surroundings::default();
        surroundings.change(0, Surrounding::Markup);
        for (span, surrounding) in parts {
            surroundings.change(span.start, surrounding);
            surroundings.change(span.end, Surrounding::Markup);
        }
        surroundings
    }
}
