//! A symbol together with the file version that it stands in.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::files::File;
use crate::model::{FileFacts, Handle, Role, Symbol, SymbolIndex, SymbolKind};

#[derive(Clone)]
pub struct Definition {
    pub file: File,
    pub facts: Arc<FileFacts>,
    pub index: SymbolIndex,
}

impl Definition {
    pub fn symbol(&self) -> &Symbol {
        self.facts.symbol(self.index)
    }

    /// The handle of this fragment. Answers print that of its group's primary fragment.
    pub fn handle(&self) -> Handle {
        Handle::of_symbol(&self.file.path, self.symbol().identity)
    }

    /// Whether it can override another symbol.
    pub fn is_method(&self) -> bool {
        self.file.language.is_some_and(|language| language.semantics.special.is_method(self.symbol()))
    }

    pub fn is_route(&self) -> bool {
        self.symbol().kind == SymbolKind::Route
    }

    /// What it is to the framework that it is only declared to, as in `celery task`.
    pub fn entry_rule(&self) -> Option<&str> {
        self.facts.wiring.entries.iter().find(|entry| entry.symbol == self.index).map(|entry| entry.rule.as_str())
    }

    pub fn qualified_name(&self) -> String {
        self.facts.qualified_name(self.index)
    }

    /// Another symbol of the same file.
    pub fn sibling(&self, index: SymbolIndex) -> Definition {
        Definition { index, ..self.clone() }
    }

    pub fn parent(&self) -> Option<Definition> {
        self.symbol().parent.map(|index| self.sibling(index))
    }

    /// Whether this is test code: in a test file, or marked as such in the text.
    pub fn is_test(&self) -> bool {
        self.file.role == Role::Test || self.symbol().is_test
    }
}

impl PartialEq for Definition {
    fn eq(&self, other: &Definition) -> bool {
        self.index == other.index && self.file.path == other.file.path
    }
}

impl Eq for Definition {}

impl Hash for Definition {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.file.path, self.index).hash(state);
    }
}

impl fmt::Debug for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}:{}", self.qualified_name(), self.file.path, self.symbol().lines.first)
    }
}
