//! Which parts of a file are comments, strings, markup and code.

use serde::{Deserialize, Serialize};

use super::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Surrounding {
    #[default]
    Code,
    Comment,
    /// Also a symbol of Ruby, a here-document and the text between JSX tags.
    String,
    /// What stands outside the code, as the HTML of a PHP file does.
    Markup,
}

/// The offsets at which the surrounding changes, in order. A file begins as code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surroundings(Vec<(u32, Surrounding)>);

impl Surroundings {
    pub fn at(&self, offset: u32) -> Surrounding {
        let begun = &self.0[..self.0.partition_point(|&(start, _)| start <= offset)];
        begun.last().map_or(Surrounding::Code, |&(_, surrounding)| surrounding)
    }

    /// What holds at the start of a span, and each change inside it.
    pub(crate) fn within(&self, span: Span) -> impl Iterator<Item = (u32, Surrounding)> {
        let later = &self.0[self.0.partition_point(|&(start, _)| start <= span.start)..];
        let changes = later.iter().copied().take_while(move |&(start, _)| start < span.end);
        std::iter::once((span.start, self.at(span.start))).chain(changes)
    }

    /// Says what holds from `offset` to the end.
    pub(crate) fn change(&mut self, offset: u32, surrounding: Surrounding) {
        while self.0.pop_if(|(start, _)| *start >= offset).is_some() {}
        if self.0.last().map_or(Surrounding::Code, |&(_, last)| last) != surrounding {
            self.0.push((offset, surrounding));
        }
    }
}
