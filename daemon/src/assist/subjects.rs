//! The symbols and files that a question or a prompt names.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::citations::is_spelled_as_code;
use crate::index::terms::{spaced, words};
use crate::memory::CodeName;
use crate::model::SymbolKind;
use crate::search::Hit;
use crate::symbols::{self, Group, Target};
use crate::workspace::{Definition, File, Snapshot};

const MAX_LOOKUPS: usize = 12;
/// Of a name that several symbols have.
const MAX_MEANINGS: usize = 2;

/// A word, a qualified name, a path or a position, with any sign that it is meant as code.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?<tick>`)?(?<name>\w+(?:(?:[./#-]|::?|->)\w+)*)(?<call>\()?").expect("the tests compile the pattern")
});

#[derive(Default)]
pub(super) struct NamedCode {
    pub groups: Vec<Group>,
    pub files: Vec<File>,
    /// Which names were ambiguous.
    pub notes: Vec<String>,
}

impl NamedCode {
    pub fn code(&self) -> impl Iterator<Item = CodeName> {
        let fragments = self.groups.iter().flat_map(|group| &group.fragments);
        fragments.map(CodeName::of_definition).chain(self.files.iter().map(CodeName::of_file))
    }

    fn add(&mut self, snapshot: &Snapshot, definition: &Definition) {
        let is_known = self.groups.iter().any(|group| group.contains(definition));
        if !is_known
            && !matches!(definition.symbol().kind, SymbolKind::Heading | SymbolKind::Block | SymbolKind::Module)
        {
            self.groups.push(symbols::group_of(snapshot, definition));
        }
    }

    fn look_up(&mut self, snapshot: &Snapshot, name: &str) {
        match symbols::lookup(snapshot, name) {
            Ok(Target::Group(group)) => self.add(snapshot, group.primary()),
            Ok(Target::File(file)) => self.files.push(file),
            Ok(Target::Occurrence(occurrence)) => occurrence.definition.iter().for_each(|it| self.add(snapshot, it)),
            Err(error) => {
                // `app.send_file` means some `send_file`, but `package.json` no `json`.
                let is_meant = |candidate: &&Definition| {
                    is_spelled_as_code(&candidate.symbol().name) || candidate.qualified_name().ends_with(name)
                };
                let meanings: Vec<_> = error.candidates.iter().filter(is_meant).collect();
                meanings.iter().take(MAX_MEANINGS).for_each(|meaning| self.add(snapshot, meaning));
                let note = || format!("`{name}` has more definitions than the sources show; qualify it");
                self.notes.extend((meanings.len() > MAX_MEANINGS).then(note));
            }
        }
    }
}

/// What is written as only code is: `add_tax`, `addTax`, `total()`, `Cart.total`, a path, or anything in backticks.
pub(super) fn spelled_as_code(snapshot: &Snapshot, text: &str) -> NamedCode {
    let mut subjects = NamedCode::default();
    // A name may touch Chinese text, as in `lock_it这个`, or itself mix scripts.
    let text = format!("{}\n{text}", spaced(text));
    code_names(&text).take(MAX_LOOKUPS).for_each(|name| subjects.look_up(snapshot, name));
    subjects
}

fn code_names(text: &str) -> impl Iterator<Item = &str> {
    let mut seen = FxHashSet::default();
    TOKEN.captures_iter(text).filter_map(move |token| {
        let name = token.name("name")?.as_str();
        let is_marked = token.name("tick").or(token.name("call")).is_some();
        let is_code = is_marked || is_spelled_as_code(name) || name.contains(['.', ':', '#', '>']);
        (is_code && seen.insert(name)).then_some(name)
    })
}

/// The best hit whose name is a plain word of the text, with its namesakes.
pub(super) fn among_hits(snapshot: &Snapshot, text: &str, hits: &[Hit]) -> NamedCode {
    let mut subjects = NamedCode::default();
    let names = hits.iter().filter_map(|hit| Some(hit.definition.as_ref()?.symbol().name.as_str()));
    let text = spaced(text);
    if let Some(name) = names.into_iter().find(|name| words(&text).any(|word| word == *name)) {
        subjects.look_up(snapshot, name);
    }
    subjects
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_looks_like_code_is_a_name() {
        let text =
            "Does `total` or Cart::clear(x) in src/cart.rs:10 use addTax, fee() and add_tax? A well-known add_tax.";
        let names: Vec<_> = super::code_names(text).collect();
        assert_eq!(names, ["total", "Cart::clear", "src/cart.rs:10", "addTax", "fee", "add_tax"]);
    }
}
