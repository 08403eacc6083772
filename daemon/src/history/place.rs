//! What is being traced, as one version of one file has it. Pure.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::lines::{range_of, span_of};
use crate::lang::Language;
use crate::model::{FileFacts, Lines, Name, RelPath, Span, SymbolIndex, SymbolKind, Text};
use crate::source::git::GitId;
use crate::syntax;

pub(super) struct FileAtCommit {
    pub path: RelPath,
    /// None for the version in the work tree.
    pub blob: Option<GitId>,
    pub text: Arc<Text>,
    pub language: Option<&'static Language>,
    /// Most versions are never parsed.
    pub facts: OnceCell<Arc<FileFacts>>,
}

#[derive(Clone)]
pub(super) struct Place {
    pub file: Rc<FileAtCommit>,
    pub span: Span,
    pub shape: Shape,
}

#[derive(Clone)]
pub(super) enum Shape {
    File,
    Lines,
    /// With the span of its name.
    Symbol(Rc<SymbolMark>, Span),
}

/// What a symbol was called when its file was last parsed. What encloses it may have had another name since.
pub(super) struct SymbolMark {
    pub name: Name,
    pub qualified: String,
    pub kind: SymbolKind,
    pub identity: u64,
}

impl FileAtCommit {
    pub fn new(path: RelPath, blob: Option<GitId>, text: Arc<Text>) -> Rc<FileAtCommit> {
        let language = Language::detect(&path, &text);
        Rc::new(FileAtCommit { path, blob, text, language, facts: OnceCell::new() })
    }

    pub fn facts(&self) -> &FileFacts {
        self.facts.get_or_init(|| {
            let keys = self.language.and_then(|language| syntax::keys(&language.syntax, &self.text));
            Arc::new(keys.unwrap_or_else(|| ctxd_code::frameworks::file_facts(self.language, &self.path, &self.text)))
        })
    }
}

impl Place {
    pub fn of_file(file: &Rc<FileAtCommit>) -> Place {
        Place { file: file.clone(), span: (0..file.text.as_str().len()).into(), shape: Shape::File }
    }

    /// None if the lines are blank.
    pub fn of_lines(file: &Rc<FileAtCommit>, lines: Range<u32>) -> Option<Place> {
        Some(Place { file: file.clone(), span: span_of(&file.text, lines)?, shape: Shape::Lines })
    }

    /// With the rest of its first and last line, such as a comma or a comment, unless another symbol stands there.
    pub fn of_symbol(file: &Rc<FileAtCommit>, index: SymbolIndex) -> Place {
        let (facts, text) = (file.facts(), &file.text);
        let symbol = facts.symbol(index);
        let (own, whole) = (symbol.span, span_of(text, range_of(text, symbol.span)).unwrap_or(symbol.span));
        let others = || facts.own_symbols().iter().map(|other| other.span);
        let before = |offset: u32| whole.start <= offset && offset < own.start;
        let shares_start = others().any(|other| before(other.start) || before(other.end.saturating_sub(1)));
        let shares_end = others().any(|other| own.end <= other.start && other.start < whole.end);
        let span = Span {
            start: if shares_start { own.start } else { whole.start },
            end: if shares_end { own.end } else { whole.end },
        };
        let (name, qualified) = (symbol.name.clone(), facts.qualified_name(index));
        let mark = SymbolMark { name, qualified, kind: symbol.kind, identity: symbol.identity };
        let shape = match symbol.kind {
            // It has the name of its file.
            SymbolKind::Component => return Place::of_file(file),
            // Only the whole workspace tells its name.
            SymbolKind::Route => Shape::Lines,
            _ if !span.encloses(symbol.name_span) || span.is_empty() => Shape::Lines,
            _ => Shape::Symbol(Rc::new(mark), symbol.name_span),
        };
        Place { file: file.clone(), span, shape }
    }

    /// The same text where it begins at `start` of another file.
    pub fn shifted(&self, file: &Rc<FileAtCommit>, start: u32) -> Place {
        let shift =
            |span: Span| Span { start: span.start + start - self.span.start, end: span.end + start - self.span.start };
        let shape = match &self.shape {
            Shape::Symbol(mark, name) => Shape::Symbol(mark.clone(), shift(*name)),
            shape => shape.clone(),
        };
        Place { file: file.clone(), span: shift(self.span), shape }
    }

    pub fn text(&self) -> &str {
        self.file.text.slice(self.span)
    }

    pub fn lines(&self) -> Lines {
        self.file.text.lines_of(self.span)
    }

    pub fn range(&self) -> Range<u32> {
        range_of(&self.file.text, self.span)
    }

    pub fn mark(&self) -> Option<&SymbolMark> {
        if let Shape::Symbol(mark, _) = &self.shape { Some(mark) } else { None }
    }

    /// The symbol as a parser finds it here.
    pub fn parsed(&self) -> Option<SymbolIndex> {
        let Shape::Symbol(mark, name) = &self.shape else { return None };
        let symbols = (0..).zip(self.file.facts().own_symbols());
        let named = symbols.filter(|(_, it)| it.name == mark.name && it.name_span.start == name.start);
        named.min_by_key(|(_, symbol)| symbol.kind != mark.kind).map(|(index, _)| index)
    }
}
