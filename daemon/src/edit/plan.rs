//! What an edit is going to change, and why one is refused. Plain values: nothing here writes.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::rewrite::RewrittenFile;
use crate::model::{RelPath, Span};
use crate::symbols::LookupError;
use crate::workspace::{Changed, File, Snapshot};

/// Replacements in the files of one snapshot.
#[derive(Default)]
pub struct EditPlan {
    files: BTreeMap<RelPath, (File, Vec<Replacement>)>,
    pub renamings: Vec<Renaming>,
    /// Write it even if it makes a syntax error.
    pub is_forced: bool,
    /// Caveats for the answer.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Replacement {
    pub span: Span,
    pub text: String,
}

/// A symbol that gets another name, by its qualified names. Memories that are tied to it or to its members follow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Renaming {
    pub from: String,
    pub to: String,
}

/// Why nothing was written. Each cause comes with the item of the request or the file that it is about, if any.
#[derive(Debug, Default)]
pub struct Refusal(pub Vec<(String, LookupError)>);

impl EditPlan {
    /// `span` is in the file's decoded text. Line feeds in `text` become the line endings that the file has. Texts
    /// that are inserted at one place keep their order, and the same replacement of some text counts once.
    pub fn replace(&mut self, file: &File, span: Span, text: impl Into<String>) {
        let (_, replacements) = self.files.entry(file.path.clone()).or_insert_with(|| (file.clone(), Vec::new()));
        replacements.push(Replacement { span, text: text.into() });
    }

    /// The files as they would be, in path order, without those that would stay the same.
    pub fn rewritten(&self, snapshot: &Snapshot) -> Result<Vec<RewrittenFile>, Refusal> {
        let each = self.files.values().map(|(file, replacements)| RewrittenFile::new(snapshot, file, replacements));
        Ok(Refusal::gather(each)?.into_iter().flatten().collect())
    }
}

impl Renaming {
    /// What a qualified name becomes, if it is that of the symbol or of a member.
    pub(super) fn apply_to(&self, name: &str) -> Option<String> {
        let rest = name.strip_prefix(&self.from).filter(|rest| rest.is_empty() || rest.starts_with('.'))?;
        Some(format!("{}{rest}", self.to))
    }

    pub(super) fn reversed(&self) -> Renaming {
        Renaming { from: self.to.clone(), to: self.from.clone() }
    }
}

impl Refusal {
    pub fn new(message: impl Display) -> Refusal {
        LookupError::new(message).into()
    }

    pub fn of(item: impl Display, message: impl Display) -> Refusal {
        Refusal(vec![(item.to_string(), LookupError::new(message))])
    }

    /// All the values, or else all the causes, so that one answer names everything that has to be mended.
    pub fn gather<T>(results: impl IntoIterator<Item = Result<T, Refusal>>) -> Result<Vec<T>, Refusal> {
        let (mut values, mut causes) = (Vec::new(), Vec::new());
        for result in results {
            match result {
                Ok(value) => values.push(value),
                Err(refusal) => causes.extend(refusal.0),
            }
        }
        if causes.is_empty() { Ok(values) } else { Err(Refusal(causes)) }
    }
}

impl From<LookupError> for Refusal {
    fn from(error: LookupError) -> Refusal {
        Refusal(vec![(String::new(), error)])
    }
}

impl From<Changed> for Refusal {
    fn from(changed: Changed) -> Refusal {
        Refusal::new(changed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_are_renamed_with_their_owner() {
        let renaming = Renaming { from: "Cart".into(), to: "Basket".into() };
        let renamed = ["Cart", "Cart.total", "Carts", "Shop.Cart"].map(|name| renaming.apply_to(name));
        assert_eq!(renamed, [Some("Basket".into()), Some("Basket.total".into()), None, None]);
    }
}
