//! The string that stands for a chunk when it is embedded: its path, name, documentation and identifiers, as plain
//! words. A model of prose reads those better than source, in a fraction of the tokens.

use std::num::NonZeroU64;

use super::terms;
use crate::model::{Chunk, FileFacts, RelPath, Span, Text, stable_hash};

/// Raise this whenever the same chunk would give another passage.
const PASSAGE_VERSION: u8 = 1;
const MAX_WORDS: usize = 48;
/// The rest of a long documentation comes after the code.
const LEADING_DOCS_WORDS: usize = 24;

/// Hashes all that a passage is made from, which is much quicker than making it. That includes the path, so no two
/// files of a workspace share a key.
pub type VectorKey = NonZeroU64;

/// Gives the parts of each chunk of one file.
pub struct Passages<'a> {
    path: &'a RelPath,
    facts: &'a FileFacts,
    text: &'a Text,
    /// In order.
    docs: Vec<Span>,
}

impl<'a> Passages<'a> {
    pub fn new(path: &'a RelPath, facts: &'a FileFacts, text: &'a Text) -> Passages<'a> {
        let mut docs: Vec<Span> = facts.symbols.iter().filter_map(|it| it.docs).chain(facts.module_docs).collect();
        docs.sort();
        Passages { path, facts, text, docs }
    }

    fn name(&self, chunk: &Chunk) -> String {
        chunk.symbol.map(|symbol| self.facts.qualified_name(symbol)).unwrap_or_default()
    }

    pub fn key(&self, chunk: &Chunk) -> VectorKey {
        let (path, name, text) = (self.path.as_str(), self.name(chunk), self.text.slice(chunk.span));
        let hash = stable_hash(&[&[PASSAGE_VERSION], path.as_bytes(), name.as_bytes(), text.as_bytes()]);
        VectorKey::new(hash).unwrap_or(VectorKey::MIN)
    }

    /// The pieces of a chunk that are documentation, and those that are not.
    pub(super) fn docs_and_code(&self, chunk: &Chunk) -> (Vec<&'a str>, Vec<&'a str>) {
        let (mut docs, mut code, mut at) = (Vec::new(), Vec::new(), chunk.span.start);
        let overlapping = self.docs[self.docs.partition_point(|span| span.end <= at)..].iter();
        for span in overlapping.take_while(|span| span.start < chunk.span.end) {
            let inside = Span { start: span.start.max(at), end: span.end.clamp(at, chunk.span.end) };
            code.push(self.text.slice(Span { start: at, end: inside.start }));
            docs.push(self.text.slice(inside));
            at = inside.end;
        }
        code.push(self.text.slice(Span { start: at, end: chunk.span.end }));
        if !self.facts.cells.is_empty() {
            // The `n` of a written line break is no part of the word after it.
            code = code.into_iter().flat_map(|piece| piece.split("\\n").flat_map(|line| line.split("\\t"))).collect();
        }
        (docs, code)
    }

    pub fn passage(&self, chunk: &Chunk) -> String {
        fn words(pieces: &[&str]) -> impl Iterator<Item = String> {
            pieces.iter().flat_map(|piece| terms::words(piece)).flat_map(terms::parts).map(str::to_lowercase)
        }
        let (name, (docs, code)) = (self.name(chunk), self.docs_and_code(chunk));
        let (title, mut docs) = ([self.path.folder(), self.path.stem(), &name], words(&docs));
        let mut passage: Vec<String> = words(&title).chain(docs.by_ref().take(LEADING_DOCS_WORDS)).collect();
        for word in words(&code).chain(docs) {
            if passage.len() >= MAX_WORDS {
                break;
            }
            if word.len() > 1 && !word.bytes().all(|byte| byte.is_ascii_digit()) && !passage.contains(&word) {
                passage.push(word);
            }
        }
        passage.join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::Language;
    use crate::syntax;

    #[test]
    fn a_passage_is_path_name_documentation_and_new_words() {
        let text = Text::new("/// Adds a year.\nfn renewLease(lease: Lease) {\n    lease.due_date += 365;\n}\n");
        let (path, facts) = (
            RelPath::parse("src/terms.rs").unwrap(),
            syntax::facts(Language::named("rust").map(|it| &it.syntax), &text),
        );
        let passage = Passages::new(&path, &facts, &text).passage(&facts.chunks[0]);
        assert_eq!(passage, "src terms renew lease adds a year fn due date");
    }
}
