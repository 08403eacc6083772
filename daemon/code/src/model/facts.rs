//! What one file's text says. Facts hold no path, so that equal content is parsed and stored once. Only those of a
//! component or a template depend on one, as it is named after its file.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::derived::Derived;
use super::uses::Uses;
use super::wiring::Wiring;
use super::{Lines, Name, Span, Surroundings};

/// A symbol's place in [`FileFacts::symbols`].
pub type SymbolIndex = u32;

/// The folders below which frameworks look for templates.
pub const TEMPLATE_FOLDERS: &[&str] = &["templates", "views", "jinja2", "Views", "Pages"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileFacts {
    /// In order of their start, so a parent comes before its children. Routes, which only a request adds, come last.
    pub symbols: Vec<Symbol>,
    /// In order and without overlap. Together they hold every line that is not blank, or every cell.
    pub chunks: Vec<Chunk>,
    pub uses: Uses,
    pub wiring: Wiring,
    pub module_docs: Option<Span>,
    /// The runs of import statements that stand outside any function or type, in order.
    pub import_spans: Vec<Span>,
    pub surroundings: Surroundings,
    pub parse: Parse,
    /// What the author wrote in each cell of a notebook, in order. Empty for any other file.
    pub cells: Vec<Span>,
    /// The symbols that are not hoisted, in order.
    #[serde(skip)]
    pub(crate) in_place: Derived<Vec<SymbolIndex>>,
}

/// How much of a file the parser understood.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Parse {
    /// There is no grammar for this kind of file.
    #[default]
    PlainText,
    Complete,
    /// There are syntax errors, so symbols and uses may be missing.
    Partial {
        first_error_line: u32,
    },
    /// Parsing passed a limit of time or depth; the file is indexed as plain text.
    GaveUp,
}

/// One fragment of a definition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Symbol {
    /// The bare name. An `impl` block or an extension has the name of its type.
    pub name: Name,
    pub kind: SymbolKind,
    /// The symbol that encloses this one in the text; for a hoisted field, its class.
    pub parent: Option<SymbolIndex>,
    /// The dotted name of what this belongs to without standing inside it: a Go receiver, the `A` of C++'s `A::f`.
    pub owner: Option<Name>,
    /// All of it, with leading documentation, attributes and decorators.
    pub span: Span,
    /// The lines of `span`.
    pub lines: Lines,
    pub name_span: Span,
    /// From the first attribute or decorator up to the body.
    pub signature: Span,
    /// The leading comment, or a docstring inside the body.
    pub docs: Option<Span>,
    /// The lines of `docs`.
    pub doc_lines: Option<Lines>,
    /// Whether those lines hold code too, as in `def f(): "Does nothing."`.
    pub docs_share_line: bool,
    /// Hashes the parent chain, kind, name and normalised signature. No two symbols of a file share it.
    pub identity: u64,
    /// A prototype, an overload signature or an abstract member: there is no body here.
    pub is_declaration: bool,
    /// Whether code outside its file or package may use it, by the language's own rule or convention.
    pub is_public: bool,
    /// Marked as a test in the text itself (`#[test]`, `@Test`), or inside something that is (`#[cfg(test)]`).
    pub is_test: bool,
    /// A field that a method's body brings into being, as `self.total = 0` does. Its text remains the method's.
    /// So does that of a block remain its template's.
    pub is_hoisted: bool,
    /// Adds to a namesake, if it has one, instead of being a thing of its own: a prototype, an inherent `impl` block,
    /// a partial class, a setter.
    pub is_part: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum SymbolKind {
    Module,
    Class,
    Struct,
    Enum,
    Interface,
    Trait,
    /// A Rust `impl` block or a Swift extension.
    Impl,
    /// A type alias.
    Type,
    Function,
    Method,
    Constructor,
    Macro,
    Field,
    Variant,
    Constant,
    Variable,
    /// A key of a data file, or an item of a list that has keys.
    Key,
    Heading,
    /// A file of markup and script that other markup uses as a tag.
    Component,
    /// A named part of a template, which another template fills or places. No code means it by its name.
    Block,
    /// A method and a path that an application serves.
    Route,
    /// A file of markup that code renders by its path. It is named after that, below its folder of templates.
    Template,
}

impl SymbolKind {
    pub const ALL: [SymbolKind; 22] = {
        use SymbolKind::*;
        [
            Module,
            Class,
            Struct,
            Enum,
            Interface,
            Trait,
            Impl,
            Type,
            Function,
            Method,
            Constructor,
            Macro,
            Field,
            Variant,
            Constant,
            Variable,
            Key,
            Heading,
            Component,
            Block,
            Route,
            Template,
        ]
    };

    pub fn named(name: &str) -> Option<SymbolKind> {
        SymbolKind::ALL.into_iter().find(|kind| kind.as_str() == name)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            SymbolKind::Module => "module",
            SymbolKind::Class => "class",
            SymbolKind::Struct => "struct",
            SymbolKind::Enum => "enum",
            SymbolKind::Interface => "interface",
            SymbolKind::Trait => "trait",
            SymbolKind::Impl => "impl",
            SymbolKind::Type => "type",
            SymbolKind::Function => "function",
            SymbolKind::Method => "method",
            SymbolKind::Constructor => "constructor",
            SymbolKind::Macro => "macro",
            SymbolKind::Field => "field",
            SymbolKind::Variant => "variant",
            SymbolKind::Constant => "constant",
            SymbolKind::Variable => "variable",
            SymbolKind::Key => "key",
            SymbolKind::Heading => "heading",
            SymbolKind::Component => "component",
            SymbolKind::Block => "block",
            SymbolKind::Route => "route",
            SymbolKind::Template => "template",
        }
    }

    pub fn is_callable(self) -> bool {
        matches!(self, SymbolKind::Function | SymbolKind::Method | SymbolKind::Constructor | SymbolKind::Macro)
    }

    /// Whether this names a part of a document, and nothing that code can use.
    pub fn is_section(self) -> bool {
        matches!(self, SymbolKind::Heading | SymbolKind::Block)
    }

    pub fn is_value(self) -> bool {
        matches!(self, SymbolKind::Field | SymbolKind::Variant | SymbolKind::Constant | SymbolKind::Variable)
    }

    /// Whether functions and variables inside this are methods and fields.
    pub fn has_members(self) -> bool {
        self.is_type() || self == SymbolKind::Impl
    }

    /// Whether this defines a type. An `impl` block only adds to one.
    pub fn is_type(self) -> bool {
        use SymbolKind::*;
        matches!(self, Class | Struct | Enum | Interface | Trait | Type)
    }
}

/// The unit of search: a run of whole lines of bounded size. Only a line that is too long itself is cut.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chunk {
    pub span: Span,
    pub lines: Lines,
    /// The symbol that this is all or part of.
    pub symbol: Option<SymbolIndex>,
}

impl FileFacts {
    pub fn symbol(&self, index: SymbolIndex) -> &Symbol {
        &self.symbols[index as usize]
    }

    /// The names under which the index lists this file as a user of something.
    pub fn mentions(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.uses.mentioned_names().map(Cow::Borrowed).chain(self.wiring.terms().map(|term| term as Cow<str>))
    }

    /// Whether every chain of parents and of receivers ends. Facts from another machine are checked with this.
    pub fn has_no_cycles(&self) -> bool {
        let uses = &self.uses;
        ends_everywhere(self.symbols.len(), |at| self.symbols[at].parent)
            && ends_everywhere(uses.scopes.len(), |at| uses.scopes[at].parent)
            && ends_everywhere(uses.exprs.len(), |at| uses.receivers(at as u32).nth(1))
    }

    /// A symbol and those that enclose it, innermost first.
    pub fn chain(&self, index: SymbolIndex) -> impl Iterator<Item = SymbolIndex> {
        std::iter::successors(Some(index), |&inner| self.symbol(inner).parent)
    }

    /// The symbols but for routes.
    pub fn own_symbols(&self) -> &[Symbol] {
        match self.symbols.last() {
            Some(last) if last.kind == SymbolKind::Route => {
                &self.symbols[..self.symbols.partition_point(|symbol| symbol.kind != SymbolKind::Route)]
            }
            _ => &self.symbols,
        }
    }

    /// The routes whose code holds the byte at `offset`, unless a symbol inside them does. One call may make several.
    pub fn routes_at(&self, offset: u32) -> impl Iterator<Item = SymbolIndex> {
        let first = self.own_symbols().len();
        let begun = &self.symbols[first..][..self.symbols[first..].partition_point(|route| route.span.start <= offset)];
        let last = begun.last().map(|route| route.span).filter(|span| span.contains(offset));
        let span = last.filter(|span| self.symbol_at(offset).is_none_or(|own| self.symbol(own).span.encloses(*span)));
        let alike = begun.iter().enumerate().rev().take_while(move |(_, route)| Some(route.span) == span);
        let mut all =
            Vec::from_iter(alike.filter(|(_, route)| !route.is_hoisted).map(|(at, _)| (first + at) as SymbolIndex));
        all.reverse();
        all.into_iter()
    }

    /// The innermost symbol that holds the byte at `offset`. Never a route.
    pub fn symbol_at(&self, offset: u32) -> Option<SymbolIndex> {
        let begun = self.own_symbols().partition_point(|symbol| symbol.span.start <= offset) as SymbolIndex;
        let mut last_begun = begun.checked_sub(1)?;
        if self.symbol(last_begun).is_hoisted {
            let all = 0..self.own_symbols().len() as SymbolIndex;
            let in_place = self.in_place.get(|| all.filter(|&index| !self.symbol(index).is_hoisted).collect());
            last_begun = *in_place[..in_place.partition_point(|&index| index < begun)].last()?;
        }
        self.chain(last_begun).find(|&index| self.symbol(index).span.contains(offset))
    }

    /// The name with its parents and owners, joined by dots. That of a route says all by itself, and a template is no
    /// part of the names inside it.
    pub fn qualified_name(&self, index: SymbolIndex) -> String {
        if self.symbol(index).kind == SymbolKind::Route {
            return self.symbol(index).name.to_string();
        }
        let is_part = |&it: &SymbolIndex| it == index || self.symbol(it).kind != SymbolKind::Template;
        let symbols = self.chain(index).filter(is_part).map(|index| self.symbol(index));
        let mut parts: Vec<&str> =
            symbols.flat_map(|symbol| [Some(symbol.name.as_str()), symbol.owner.as_deref()]).flatten().collect();
        parts.reverse();
        parts.join(".")
    }
}

/// Whether following `next` from any of `count` items stays among them and ends.
fn ends_everywhere(count: usize, next: impl Fn(usize) -> Option<u32>) -> bool {
    // For each item, the first start from which it was reached.
    let mut reached = vec![usize::MAX; count];
    (0..count).all(|start| {
        for at in
            std::iter::successors(Some(start), |&at| next(Some(at).filter(|&at| at < count)?).map(|it| it as usize))
        {
            match reached.get_mut(at) {
                Some(earlier) if *earlier < start => break,
                Some(earlier) if *earlier > start => *earlier = start,
                _ => return false,
            }
        }
        true
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_chain_must_end_among_the_items() {
        let ends = |next: &[Option<u32>]| super::ends_everywhere(next.len(), |at| next[at]);
        assert!(ends(&[Some(2), Some(0), None]));
        assert!(!ends(&[None, Some(2), Some(1)]) && !ends(&[Some(0)]) && !ends(&[Some(7)]));
    }
}
