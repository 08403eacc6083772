//! Cuts a file into its functions and the rest, and digests their lines so that a later version can be compared.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::model::{EdgeKind, FileFacts, Lines, Name, Symbol, SymbolIndex, Text, stable_hash};
use crate::syntax::signature::is_word;
use crate::workspace::{File, Snapshot};

/// A statement with one of these words decides what runs next.
const STEERING_WORDS: &[&str] = &[
    "break", "case", "continue", "default", "defer", "else", "except", "finally", "for", "goto", "if", "loop", "panic",
    "raise", "return", "throw", "unless", "while", "yield",
];

/// A decorator with one of these words runs a function for the first test that needs it, and not for the later ones.
const RUNS_ONCE: &[&str] = &["cache", "lru_cache", "package", "session"];

/// What is kept of a function's text.
#[derive(Serialize, Deserialize)]
pub struct Fingerprint {
    pub identity: u64,
    pub qualified_name: Name,
    /// Of its signature, with its decorators.
    pub header: u32,
    /// Of each line of code in its body.
    pub body: Vec<u32>,
}

/// One version of a file. Each line belongs to the body of the innermost function around it, or else to the rest.
pub struct Cut<'a> {
    facts: &'a FileFacts,
    text: &'a Text,
    /// By line, from 0.
    owners: Vec<Option<SymbolIndex>>,
    /// The lines of code in each body, by symbol. The last entry is for the rest.
    code: Vec<Vec<u32>>,
    /// The names that each line uses or binds, by line.
    names: Vec<Vec<(&'a str, Option<EdgeKind>)>>,
}

impl<'a> Cut<'a> {
    pub fn new(file: &File, facts: &'a FileFacts, text: &'a Text) -> Cut<'a> {
        let slots = text.line_count() as usize + 2;
        let comment = file.language.map_or("", |language| language.syntax.line_comment);
        let is_prose = |line: &str| line.is_empty() || !comment.is_empty() && line.starts_with(comment);
        let mut is_code: Vec<bool> = (0..slots as u32).map(|it| it > 0 && !is_prose(text.line(it).trim())).collect();
        let docs = facts.symbols.iter().filter(|it| !it.docs_share_line).filter_map(|it| it.doc_lines);
        for lines in docs.chain(facts.module_docs.map(|span| text.lines_of(span))) {
            (lines.first..=lines.last).for_each(|line| is_code[line as usize] = false);
        }

        let mut owners = vec![None; slots];
        for (index, symbol) in functions(facts) {
            let (header, last) = (text.lines_of(symbol.signature), symbol.lines.last);
            // A header runs when the function is defined, so it says nothing of a call, unless it is all there is.
            let has_own_lines = (header.last + 1..=last).any(|line| is_code[line as usize]);
            let first = if has_own_lines { header.last + 1 } else { header.last };
            (first..=last).for_each(|line| owners[line as usize] = Some(index));
            (header.first..first).for_each(|line| is_code[line as usize] = false);
        }
        let mut code = vec![Vec::new(); facts.symbols.len() + 1];
        for line in (0..slots).filter(|&line| is_code[line]) {
            code[owners[line].map_or(facts.symbols.len(), |index| index as usize)].push(line as u32);
        }

        let (uses, mut names) = (&facts.uses, vec![Vec::new(); slots]);
        let used = uses.references().map(|it| (it.at, it.name, Some(it.kind)));
        for (at, name, kind) in used.chain(uses.bindings.iter().map(|it| (it.at, it.name, None))) {
            names[text.line_of(at) as usize].push((uses.names.get(name), kind));
        }
        Cut { facts, text, owners, code, names }
    }

    pub fn owner(&self, line: u32) -> Option<SymbolIndex> {
        self.owners.get(line as usize).copied().flatten()
    }

    pub fn runs_once(&self, index: SymbolIndex) -> bool {
        let header = self.text.slice(self.facts.symbol(index).signature);
        let mut decorators = header.lines().filter(|line| line.trim_start().starts_with('@'));
        decorators.any(|line| line.split(|character| !is_word(character)).any(|word| RUNS_ONCE.contains(&word)))
    }

    pub fn fingerprint(&self, index: SymbolIndex) -> Fingerprint {
        let symbol = self.facts.symbol(index);
        let Lines { first, last } = self.text.lines_of(symbol.signature);
        let header: Vec<&[u8]> = (first..=last).map(|line| self.text.line(line).trim_end().as_bytes()).collect();
        Fingerprint {
            identity: symbol.identity,
            qualified_name: self.facts.qualified_name(index).into(),
            header: stable_hash(&header) as u32,
            body: self.digests(Some(index)),
        }
    }

    /// Of each line of code in a function's body or, for None, outside all functions.
    pub fn digests(&self, owner: Option<SymbolIndex>) -> Vec<u32> {
        let digest = |&line: &u32| stable_hash(&[self.text.line(line).trim_end().as_bytes()]) as u32;
        self.code_of(owner).iter().map(digest).collect()
    }

    fn code_of(&self, owner: Option<SymbolIndex>) -> &[u32] {
        &self.code[owner.map_or(self.facts.symbols.len(), |index| index as usize)]
    }

    /// Whether code that had the digests `before` may now lead elsewhere. It cannot if all its lines still stand, and
    /// each added one is a plain statement that has no name in common with them or with the checkout.
    pub fn may_act_otherwise(&self, snapshot: &Snapshot, owner: Option<SymbolIndex>, before: &[u32]) -> bool {
        let (lines, mut kept) = (self.code_of(owner), before.iter().peekable());
        let mut added = FxHashSet::default();
        for (at, digest) in self.digests(owner).into_iter().enumerate() {
            if kept.next_if_eq(&&digest).is_none() {
                let previous = at.checked_sub(1).map_or("", |at| self.text.line(lines[at]));
                if !is_plain_statement(previous, self.text.line(lines[at])) {
                    return true;
                }
                added.insert(lines[at]);
            }
        }
        if kept.peek().is_some() || added.is_empty() {
            return kept.peek().is_some();
        }
        let whole_file = Lines { first: 1, last: self.text.line_count() };
        let around = owner.map_or(whole_file, |index| self.facts.symbol(index).lines);
        let names_on = |line: u32| self.names[line as usize].iter();
        let others = (around.first..=around.last).filter(|line| !added.contains(line));
        let known: FxHashSet<&str> = others.flat_map(names_on).map(|&(name, _)| name).collect();
        added.iter().copied().flat_map(names_on).any(|&(name, kind)| {
            known.contains(name)
                || match kind {
                    Some(EdgeKind::Import) => true,
                    Some(_) => !snapshot.files_defining(name).is_empty(),
                    None => owner.is_none() && !snapshot.files_mentioning(name).is_empty(),
                }
        })
    }
}

/// The symbols that can run, in the order of the file.
pub fn functions(facts: &FileFacts) -> impl Iterator<Item = (SymbolIndex, &Symbol)> {
    (0..).zip(&facts.symbols).filter(|(_, symbol)| symbol.kind.is_callable() && !symbol.is_declaration)
}

/// Whether a line is a statement by itself, after which the next one runs.
fn is_plain_statement(previous: &str, line: &str) -> bool {
    let goes_on = |line: &str| line.trim_end().ends_with([',', '(', '[', '\\', '.', '=', '+', '&', '|', '?']);
    !goes_on(previous)
        && !goes_on(line)
        && line.trim_start().starts_with(is_word)
        && !line.contains([':', '?'])
        && !line.split(|character| !is_word(character)).any(|word| STEERING_WORDS.contains(&word))
}
