//! How code puts a string together, kept so that what other files add to it can be filled in later.

use serde::{Deserialize, Serialize};

use super::Name;
use super::uses::{ExprId, UNKNOWN};

/// The label of an entry that stands for all the entries of its value.
pub const SPREAD: &str = "...";
const MAX_ALTERNATIVES: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Term {
    #[default]
    Unknown,
    Text(Name),
    /// One after the other.
    Join(Vec<Term>),
    /// Any of these. With none, it is [`Term::NOTHING`].
    Either(Vec<Term>),
    /// A literal map or list.
    Entries(Vec<Entry>),
    Named(Box<Named>),
}

/// An argument, or an entry of a map or a list. The label is empty if there is none.
pub type Entry = (Name, Term);

/// A name, a member or a call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Named {
    pub expr: ExprId,
    /// What it is a member of.
    pub of: Option<Term>,
    /// Empty if it is `of` itself that is called.
    pub name: Name,
    /// The dotted path by which it was imported, or that of its declared type. Empty if the file shows neither.
    pub origin: Name,
    /// None unless it is called.
    pub arguments: Option<Vec<Entry>>,
}

impl Term {
    /// `null`, or an argument that is left out.
    pub const NOTHING: Term = Term::Either(Vec::new());

    pub fn text(text: &str) -> Term {
        Term::Text(text.into())
    }

    pub fn join(parts: impl IntoIterator<Item = Term>) -> Term {
        let mut all = Vec::new();
        for part in parts.into_iter().flat_map(|it| if let Term::Join(inner) = it { inner } else { vec![it] }) {
            match (all.last_mut(), part) {
                (_, Term::Text(text)) if text.is_empty() => {}
                (Some(Term::Text(last)), Term::Text(text)) => last.push_str(&text),
                (_, part) => all.push(part),
            }
        }
        if all.len() > 1 { Term::Join(all) } else { all.pop().unwrap_or(Term::text("")) }
    }

    pub fn either(parts: impl IntoIterator<Item = Term>) -> Term {
        let mut all = Vec::new();
        for part in parts.into_iter().flat_map(|it| if let Term::Either(inner) = it { inner } else { vec![it] }) {
            if !all.contains(&part) {
                all.push(part);
            }
            if all.len() > MAX_ALTERNATIVES {
                return Term::Unknown;
            }
        }
        if all.len() == 1 { all.remove(0) } else { Term::Either(all) }
    }

    /// What it may be: the parts of an [`Term::Either`], or else itself.
    pub fn alternatives(&self) -> &[Term] {
        if let Term::Either(all) = self { all } else { std::slice::from_ref(self) }
    }

    /// The parts of a [`Term::Join`], or else itself.
    pub fn pieces(&self) -> &[Term] {
        if let Term::Join(all) = self { all } else { std::slice::from_ref(self) }
    }

    pub fn literal(&self) -> Option<&str> {
        if let Term::Text(text) = self { Some(text) } else { None }
    }

    pub fn named(&self) -> Option<&Named> {
        if let Term::Named(named) = self { Some(named) } else { None }
    }

    /// What a map has under a label.
    pub fn entry(&self, label: &str) -> Term {
        match self {
            Term::Entries(entries) => entry_among(entries, label),
            Term::Either(all) => Term::either(all.iter().map(|it| it.entry(label))),
            Term::Text(_) | Term::Join(_) => Term::NOTHING,
            Term::Unknown | Term::Named(_) => Term::Unknown,
        }
    }

    /// Whether this or any term inside it passes a test.
    pub fn any(&self, test: &mut impl FnMut(&Term) -> bool) -> bool {
        test(self)
            || match self {
                Term::Unknown | Term::Text(_) => false,
                Term::Join(parts) | Term::Either(parts) => parts.iter().any(|part| part.any(test)),
                Term::Entries(entries) => entries.iter().any(|(_, value)| value.any(test)),
                Term::Named(named) => named.inner().any(|inner| inner.any(test)),
            }
    }

    /// How many terms it is made of.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.any(&mut |_| {
            size += 1;
            false
        });
        size
    }

    /// Replaces each term, from the inside out.
    pub fn map(self, change: &mut impl FnMut(Term) -> Term) -> Term {
        let mut each = |entries: Vec<Entry>| Vec::from_iter(entries.into_iter().map(|(key, it)| (key, it.map(change))));
        let rebuilt = match self {
            Term::Unknown | Term::Text(_) => self,
            Term::Entries(entries) => Term::Entries(each(entries)),
            Term::Named(named) => {
                let Named { expr, of, name, origin, arguments } = *named;
                let arguments = arguments.map(each);
                Named { expr, of: of.map(|of| of.map(change)), name, origin, arguments }.into()
            }
            Term::Join(parts) => Term::join(parts.into_iter().map(|part| part.map(change))),
            Term::Either(parts) => Term::either(parts.into_iter().map(|part| part.map(change))),
        };
        change(rebuilt)
    }

    /// Without its expressions, which mean something only in the file that they are of.
    pub fn detached(self) -> Term {
        self.map(&mut |term| match term {
            Term::Named(named) => Named { expr: UNKNOWN, ..*named }.into(),
            other => other,
        })
    }
}

/// The last value under a label. Unknown if only a spread that cannot be read may have one.
pub fn entry_among(entries: &[Entry], label: &str) -> Term {
    let mut missing = Term::NOTHING;
    for (own, value) in entries.iter().rev().filter(|(own, _)| own == label || own == SPREAD) {
        match if own == SPREAD { value.entry(label) } else { value.clone() } {
            Term::Unknown if own == SPREAD => missing = Term::Unknown,
            found if found != Term::NOTHING => return found,
            _ => {}
        }
    }
    missing
}

impl Named {
    /// A call of a function that no code names, as an operator is.
    pub fn call(name: &str, arguments: impl IntoIterator<Item = Term>) -> Named {
        let arguments = Some(arguments.into_iter().map(|value| (Name::default(), value)).collect());
        Named { name: name.into(), arguments, ..Named::default() }
    }

    /// Its arguments, with their labels.
    pub fn entries(&self) -> &[Entry] {
        self.arguments.as_deref().unwrap_or_default()
    }

    pub fn unlabelled(&self) -> impl Iterator<Item = &Term> {
        self.entries().iter().filter(|(label, _)| label.is_empty()).map(|(_, value)| value)
    }

    /// Its receiver and its arguments.
    pub fn inner(&self) -> impl Iterator<Item = &Term> {
        self.of.iter().chain(self.entries().iter().map(|(_, value)| value))
    }
}

impl From<Named> for Term {
    fn from(named: Named) -> Term {
        Term::Named(Box::new(named))
    }
}
