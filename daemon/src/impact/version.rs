//! One version of a file, cut into the parts that are compared with another version's.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::subject::{FormerKind, FormerSubject, stands_alone};
use crate::index::terms::words;
use crate::lang::Language;
use crate::model::{EdgeKind, FileFacts, Parse, RelPath, Role, Span, Symbol, SymbolIndex, SymbolKind, Text};
use crate::workspace::{Definition, File};

#[derive(Clone)]
pub(super) struct FileVersion {
    pub path: RelPath,
    pub language: &'static Language,
    pub text: Arc<Text>,
    pub facts: Arc<FileFacts>,
    /// The indexed file. None for the version of the git revision.
    pub file: Option<File>,
    pub role: Role,
}

/// A symbol of one version.
#[derive(Clone)]
pub(super) struct VersionedSymbol {
    pub version: Arc<FileVersion>,
    pub index: SymbolIndex,
    /// Its qualified name, or the header of an `impl` block, which has the name of its type.
    pub title: String,
    /// Hashes its text without that of its members.
    pub own_text: u64,
}

impl FileVersion {
    pub fn former(&self, gone: FormerKind) -> FormerSubject {
        let is_plain = |it: &Symbol| {
            let before = Span { start: it.signature.start.min(it.name_span.start), end: it.name_span.start };
            let after = self.text.slice(Span { start: it.name_span.end, end: it.span.end.max(it.name_span.end) });
            it.kind.is_type() && !self.text.slice(before).contains('<') && !after.trim_start().starts_with('<')
        };
        let is_plain_type = matches!(gone, FormerKind::Symbol(index) if is_plain(self.facts.symbol(index)));
        let is_in_test_file = self.role == Role::Test;
        FormerSubject {
            path: self.path.clone(),
            language: self.language,
            facts: self.facts.clone(),
            gone,
            is_in_test_file,
            is_plain_type,
        }
    }

    /// None for the version of the git revision, which is not in the snapshot.
    pub fn definition(&self, index: SymbolIndex) -> Option<Definition> {
        Some(Definition { file: self.file.clone()?, facts: self.facts.clone(), index })
    }

    pub fn parts(self: &Arc<FileVersion>) -> Vec<VersionedSymbol> {
        let mut members = FxHashMap::<SymbolIndex, Vec<Span>>::default();
        for (_, symbol) in self.symbols().filter(|(_, symbol)| !symbol.is_hoisted) {
            // The fields of a record are part of its header.
            let is_apart = |parent: &SymbolIndex| !self.facts.symbol(*parent).signature.encloses(symbol.span);
            if let Some(parent) = symbol.parent.filter(is_apart) {
                members.entry(parent).or_default().push(symbol.span);
            }
        }
        let part = |(index, symbol): (SymbolIndex, &Symbol)| {
            let holes = members.remove(&index).unwrap_or_default().into_iter().chain(symbol.docs).collect();
            // What a field is assigned belongs to the method that assigns it.
            let own_text = if symbol.is_hoisted { 0 } else { hash_lines(&self.text_without(symbol.span, holes)) };
            let title = match symbol.kind {
                SymbolKind::Impl => Vec::from_iter(self.text.slice(symbol.signature).split_whitespace()).join(" "),
                _ => self.facts.qualified_name(index),
            };
            VersionedSymbol { version: self.clone(), index, title, own_text }
        };
        let mut parts: Vec<VersionedSymbol> = self.symbols().map(part).collect();
        // A constant that is only a name counts on from the one before it.
        for at in 1..parts.len() {
            let symbol = parts[at].symbol();
            if symbol.kind == SymbolKind::Constant && self.text.slice(symbol.span) == symbol.name {
                parts[at].own_text ^= parts[at - 1].own_text.rotate_left(7);
            }
        }
        // An `impl` block that comes or goes with its members is no change beyond theirs.
        parts.retain(|part| part.symbol().kind != SymbolKind::Impl || !part.symbol().is_part);
        parts
    }

    fn symbols(&self) -> impl Iterator<Item = (SymbolIndex, &Symbol)> {
        let all = (0..).zip(&self.facts.symbols);
        all.filter(|(index, symbol)| symbol.kind == SymbolKind::Impl || stands_alone(&self.facts, *index))
    }

    /// Hashes the code outside any symbol, but for imports.
    pub fn top_level(&self) -> u64 {
        let outermost = self.facts.symbols.iter().filter(|symbol| symbol.parent.is_none()).map(|symbol| symbol.span);
        let holes = outermost.chain(self.facts.module_docs).chain(self.facts.import_spans.iter().copied());
        let (cells, end) = (&self.facts.cells, self.text.as_str().len() as u32);
        // A notebook that was only run again has other outputs, and the same code.
        let starts = std::iter::once(0).chain(cells.iter().map(|cell| cell.end));
        let ends = cells.iter().map(|cell| cell.start).chain(cells.last().map(|_| end));
        let outputs = starts.zip(ends).map(|(start, end)| Span { start, end });
        hash_lines(&self.text_without(Span { start: 0, end }, holes.chain(outputs).collect()))
    }

    pub fn has_top_level(&self) -> bool {
        self.top_level() != hash_lines("")
    }

    pub fn imports(&self) -> FxHashSet<&str> {
        self.facts.import_spans.iter().flat_map(|span| words(self.text.slice(*span))).collect()
    }

    /// Whether loading this may fail or do more than loading an earlier version did, though no symbol need say so.
    pub fn may_load_otherwise(&self, before: &FileVersion) -> bool {
        self.new_error_line(before).is_some()
            || !self.imports().is_subset(&before.imports())
            || !self.evaluated_in_headers().is_subset(&before.evaluated_in_headers())
    }

    pub fn new_error_line(&self, before: &FileVersion) -> Option<u32> {
        match (before.facts.parse, self.facts.parse) {
            (Parse::Complete, Parse::Partial { first_error_line }) => Some(first_error_line),
            _ => None,
        }
    }

    /// The names that the decorators and defaults of functions use, where those run with the definition.
    fn evaluated_in_headers(&self) -> FxHashSet<&str> {
        let (facts, has_decorators) = (&self.facts, self.language.running.has_decorators);
        let is_in_header = |at| {
            facts
                .symbol_at(at)
                .map(|it| facts.symbol(it))
                .is_some_and(|it| it.kind.is_callable() && it.signature.contains(at))
        };
        let used =
            facts.uses.references().filter(|it| has_decorators && it.kind != EdgeKind::Type && is_in_header(it.at));
        used.map(|it| facts.uses.names.get(it.name)).collect()
    }

    fn text_without(&self, whole: Span, mut holes: Vec<Span>) -> String {
        holes.sort();
        let (mut kept, mut start) = (String::new(), whole.start);
        for hole in holes.into_iter().filter(|hole| whole.encloses(*hole)) {
            kept += self.text.slice(Span { start, end: hole.start.max(start) });
            kept.push('\n');
            start = start.max(hole.end);
        }
        kept + self.text.slice(Span { start, end: whole.end })
    }
}

impl VersionedSymbol {
    pub fn symbol(&self) -> &Symbol {
        self.version.facts.symbol(self.index)
    }

    pub fn place(&self) -> (RelPath, SymbolIndex) {
        (self.version.path.clone(), self.index)
    }

    pub fn header(&self) -> Vec<&str> {
        tokens(self.version.text.slice(self.symbol().signature))
    }

    /// Hashes all its text but its name, which a rename leaves as it was.
    pub fn nameless_text(&self) -> u64 {
        let symbol = self.symbol();
        let (text, mut hasher) =
            (self.version.text_without(symbol.span, symbol.docs.into_iter().collect()), FxHasher::default());
        tokens(&text).into_iter().filter(|token| *token != symbol.name).for_each(|token| token.hash(&mut hasher));
        hasher.finish()
    }
}

/// Words and single marks, without what a formatter changes: white space, and a comma at the end of a list.
pub(super) fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|character: char| !character.is_alphanumeric() && character != '_').unwrap_or(rest.len());
        let (token, after) = rest.split_at(word.max(first.len_utf8()));
        rest = after.trim_start();
        if token != "," || !(rest.is_empty() || rest.starts_with([')', ']', '}', '>'])) {
            tokens.push(token);
        }
    }
    tokens
}

/// Hashes a text's lines. A separator that is left between members does not count, so that a new member is no change to
/// its type's own text.
fn hash_lines(text: &str) -> u64 {
    let mut hasher = FxHasher::default();
    text.lines()
        .map(str::trim_end)
        .filter(|line| !matches!(*line, "" | "," | ";"))
        .for_each(|line| line.hash(&mut hasher));
    hasher.finish()
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn version(path: &str, text: &str) -> Arc<FileVersion> {
        let (path, text) = (RelPath::parse(path).unwrap(), Text::new(text));
        let language = Language::detect(&path, &text).unwrap();
        let facts = crate::syntax::facts(Some(&language.syntax), &text).into();
        Arc::new(FileVersion { path, language, text: text.into(), facts, file: None, role: Role::Source })
    }

    pub fn part(path: &str, text: &str, title: &str) -> VersionedSymbol {
        version(path, text).parts().into_iter().find(|part| part.title == title).unwrap()
    }

    #[test]
    fn the_body_of_a_method_is_no_part_of_its_class() {
        let own_text = |text, title| part("cart.ts", text, title).own_text;
        let (before, now) = ("class Cart {\n  total() { return 0 }\n}", "class Cart {\n  total() { return 1 }\n}");
        assert_eq!(own_text(before, "Cart"), own_text(now, "Cart"));
        assert_ne!(own_text(before, "Cart.total"), own_text(now, "Cart.total"));
        assert_ne!(own_text(before, "Cart"), own_text(&before.replace("Cart", "Cart extends Base"), "Cart"));
    }

    #[test]
    fn a_renamed_and_reformatted_function_is_known_by_the_rest_of_its_text() {
        let nameless = |text, title| part("lib.rs", text, title).nameless_text();
        let before = nameless("fn sum(n: u8) { sum(n) }", "sum");
        assert_eq!(before, nameless("/// Adds.\nfn add(\n    n: u8,\n) {\n    add(n)\n}", "add"));
        assert_ne!(before, nameless("fn add(n: u8) { add(n + 1) }", "add"));
    }

    #[test]
    fn imports_and_symbols_are_not_code_at_the_top_level() {
        assert!(!version("cart.py", "import os\n\ndef total():\n    print(1)\n").has_top_level());
        assert!(version("cart.py", "import os\n\nprint(1)\n").has_top_level());
    }
}
