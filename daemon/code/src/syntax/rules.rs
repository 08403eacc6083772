//! What the shared parser and walker need to know of a language. Each language's folder fills in one [`Syntax`].

use std::sync::OnceLock;

use tree_sitter::Tree;

use super::lower::Lower;
use super::parse::BoundedParser;
use super::query::{DefinitionMatch, SymbolQuery};
use super::regions::Container;
use super::signature::{Signature, attribute_name};
use super::traits::Visibility;
use crate::model::{FileFacts, Symbol, SymbolKind, Text, Words};

#[derive(Clone, Copy)]
pub struct Syntax {
    pub reader: Reader,
    pub line_comment: &'static str,
    /// The characters that open and close a string.
    pub quotes: &'static str,
    pub visibility: Visibility,
    pub parts: Parts,
    /// The names that make a function in a class its constructor, where the query cannot tell.
    pub constructor_names: Words,
    /// Attributes, annotations and decorators that mark a test.
    pub test_attributes: Words,
    pub quirks: Quirks,
}

/// How a text becomes facts.
#[derive(Clone, Copy)]
pub enum Reader {
    Grammar(&'static Grammar),
    /// For data. It runs only for [`keys`](super::keys), so that data costs the index nothing.
    Keys(fn(&Syntax, &Text) -> FileFacts),
    /// For a language that has a parser of its own.
    Custom(fn(&Syntax, &Text) -> FileFacts),
    /// For a file that holds code of another language.
    Container(&'static Container),
}

/// Parses, after hiding whatever is known to mislead the grammar.
pub type ParseFn = fn(&mut BoundedParser, &str) -> Option<Tree>;

/// A tree-sitter grammar, with the query that finds symbols in its trees and the function that finds their uses.
pub struct Grammar {
    pub(super) load: fn() -> tree_sitter::Language,
    pub(super) parse: ParseFn,
    pub(super) lower: Lower,
    query_text: &'static str,
    query: OnceLock<SymbolQuery>,
}

impl Grammar {
    pub const fn new(
        load: fn() -> tree_sitter::Language,
        parse: ParseFn,
        query: &'static str,
        lower: Lower,
    ) -> Grammar {
        Grammar { load, parse, lower, query_text: query, query: OnceLock::new() }
    }

    /// Whether a word has a meaning of its own somewhere in the language.
    pub fn has_keyword(&self, word: &str) -> bool {
        // Grammars give these nodes of their own, under any name.
        matches!(word, "true" | "false" | "null" | "nil" | "this" | "self" | "super")
            || (self.load)().id_for_node_kind(word, false) != 0
    }

    /// Compiled on first need, which can take half a second.
    pub fn query(&self) -> &SymbolQuery {
        let compile = || SymbolQuery::compile((self.load)(), self.query_text);
        self.query.get_or_init(|| compile().unwrap_or_else(|error| panic!("a query does not compile: {error}")))
    }
}

impl Syntax {
    pub fn grammar(&self) -> Option<&'static Grammar> {
        match self.reader {
            Reader::Grammar(grammar) => Some(grammar),
            Reader::Keys(_) | Reader::Custom(_) | Reader::Container(_) => None,
        }
    }

    pub fn container(&self) -> Option<&'static Container> {
        match self.reader {
            Reader::Container(container) => Some(container),
            Reader::Grammar(_) | Reader::Keys(_) | Reader::Custom(_) => None,
        }
    }

    /// Whether the same text gives other facts under another path.
    pub fn reads_path(&self) -> bool {
        self.container().is_some_and(|container| container.reads_path)
    }
}

/// Which definitions are a [part](Symbol::is_part) of a namesake instead of a thing of their own.
#[derive(Clone, Copy)]
pub struct Parts {
    /// Every definition of these kinds is one.
    pub kinds: &'static [SymbolKind],
    /// So is one with any of these modifiers or decorators.
    pub words: Words,
    /// So is a declaration without a body.
    pub has_prototypes: bool,
}

impl Parts {
    /// For a language in which only a namespace can be opened again.
    pub const NAMESPACES: Parts = Parts { kinds: &[SymbolKind::Module], words: &[], has_prototypes: false };

    pub(super) fn is_part(&self, symbol: &Symbol, signature: &Signature) -> bool {
        let modifiers = signature.header().iter().map(|token| token.text).take_while(|&word| word != symbol.name);
        let mut words = modifiers.chain(signature.attributes().map(attribute_name));
        self.kinds.contains(&symbol.kind)
            || self.has_prototypes && symbol.is_declaration
            || !self.words.is_empty() && words.any(|word| self.words.contains(&word))
    }
}

/// Oddities of spelling that few languages have.
#[derive(Clone, Copy)]
pub struct Quirks {
    /// It has `#if`, and the grammar does not nest what stands under one.
    pub has_flat_directives: bool,
    /// Which of `[` and `@` can begin a name, and so begin no attribute.
    pub name_openers: Words,
    /// Marks that may stand before a name and are no part of it, as in `attr_reader :total`.
    pub name_marks: &'static [char],
    /// `def add item` is `def add(item)`.
    pub has_optional_parentheses: bool,
    /// In `def add(item: 1)`, the colon marks a parameter that is passed by name, and a default follows, not a type.
    pub colon_marks_keyword: bool,
    /// How opening lines begin that speak to a program instead of a reader. `#!` always does.
    pub file_directives: Words,
    /// How the comments above a definition begin that speak to a compiler.
    pub comment_directives: Words,
    /// The kinds of node whose statements are grouped by their indentation alone.
    pub indented_blocks: Words,
    /// Indentation has meaning, and no node shows it.
    pub nests_by_indentation: bool,
    /// Modifiers that make a variable a constant.
    pub constant_words: Words,
    /// A function with the name of its class is a constructor, although the grammar does not say so.
    pub names_constructor_after_class: bool,
    /// Whether what the query took for a function of this name is one. The flag says that it stands in another.
    pub is_function: Option<fn(name: &str, is_local: bool) -> bool>,
    /// Finds the name inside what the query captured as `@declarator`.
    pub unwrap_declarator: for<'tree> fn(DefinitionMatch<'tree>) -> Option<DefinitionMatch<'tree>>,
    /// What makes a type another than its namesake, given the `<..>` after its name.
    pub type_variant: fn(&[&str]) -> String,
    /// Corrects the name, owner or kind of a symbol where no node says it, as for the `Get-Cart` of `global:Get-Cart`.
    pub correct_symbol: fn(&mut Symbol, &Text),
    /// What to show of a header that defines several names: `attr_reader :b` of `attr_reader :a, :b`.
    pub own_header: fn(header: &str, name: &str) -> Option<String>,
}

impl Quirks {
    pub const NONE: Quirks = Quirks {
        has_flat_directives: false,
        name_openers: &[],
        name_marks: &[],
        has_optional_parentheses: false,
        colon_marks_keyword: false,
        file_directives: &[],
        comment_directives: &[],
        indented_blocks: &[],
        nests_by_indentation: false,
        constant_words: &[],
        names_constructor_after_class: false,
        is_function: None,
        unwrap_declarator: |definition| Some(definition),
        type_variant: |_| String::new(),
        correct_symbol: |_, _| {},
        own_header: |_, _| None,
    };
}
