//! The places where one file spells the old name, each with its verdict, and the text that these verdicts make.

use std::sync::Arc;

use super::leftovers::LeftoverReason;
use super::sense::Sense;
use super::subject::Renamed;
use crate::model::{Span, Text};
use crate::workspace::File;

pub(super) struct Sheet {
    pub file: File,
    pub text: Arc<Text>,
    /// In order. A shorthand has two, its key and then its value.
    pub places: Vec<Place>,
}

pub(super) struct Place {
    pub span: Span,
    pub part: Part,
    /// What it means now, if it is a use.
    pub sense: Option<Sense>,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    Whole,
    /// Of a shorthand such as `{ total }`, whose value begins at `start` once it is written out.
    Key {
        start: u32,
        separator: &'static str,
    },
    Value,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    /// Changed whatever the resolver makes of the result: a definition, a local, or the word of a server or the user.
    Certain,
    /// Changed, if it then means what it does now.
    Use,
    /// It means the symbol through a name that stays.
    Alias,
    /// It does what the place of this number does, as a closing tag follows the opening one.
    Follows(usize),
    Other,
    Left(LeftoverReason),
}

/// The changes to one file.
pub(super) struct Rewrite {
    /// In order.
    pub replacements: Vec<(Span, String)>,
    /// Where each place begins afterwards.
    pub starts: Vec<u32>,
    /// The end of each replacement, before and afterwards.
    ends: Vec<(u32, u32)>,
}

impl Sheet {
    pub fn is_changed(&self, mut place: usize) -> bool {
        while let Verdict::Follows(leader) = self.places[place].verdict {
            place = leader;
        }
        matches!(self.places[place].verdict, Verdict::Certain | Verdict::Use)
    }

    pub fn changed(&self) -> impl Iterator<Item = &Place> {
        self.places.iter().enumerate().filter(|&(at, _)| self.is_changed(at)).map(|(_, place)| place)
    }

    /// The numbers of the places that overlap a span or lie right beside it.
    pub fn touching(&self, span: Span) -> std::ops::Range<usize> {
        let first = self.places.partition_point(|it| it.span.end < span.start);
        first..first + self.places[first..].partition_point(|it| it.span.start <= span.end)
    }

    /// `FILE:LINE`, for a message.
    pub fn name_of(&self, offset: u32) -> String {
        format!("{}:{}", self.file.path, self.text.line_of(offset))
    }

    pub fn rewrite(&self, renamed: &Renamed) -> Rewrite {
        let mut rewrite = Rewrite { replacements: Vec::new(), starts: Vec::new(), ends: Vec::new() };
        for (at, place) in self.places.iter().enumerate() {
            let word = |at: usize| if self.is_changed(at) { renamed.new.as_str() } else { self.text.slice(place.span) };
            match place.part {
                Part::Value => {}
                Part::Key { start, separator } if self.is_changed(at) != self.is_changed(at + 1) => {
                    let modifiers = self.text.slice(Span { start, end: place.span.start });
                    let (head, new_start) = (format!("{}{separator}{modifiers}", word(at)), rewrite.moved(start));
                    rewrite.starts.extend([new_start, new_start + head.len() as u32]);
                    rewrite.replace(Span { start, end: place.span.end }, head + word(at + 1));
                }
                part => {
                    let count = if part == Part::Whole { 1 } else { 2 };
                    let start = rewrite.moved(place.span.start);
                    rewrite.starts.extend(std::iter::repeat_n(start, count));
                    if self.is_changed(at) {
                        rewrite.replace(place.span, renamed.new.clone());
                    }
                }
            }
        }
        rewrite
    }
}

impl Rewrite {
    fn replace(&mut self, span: Span, text: String) {
        self.ends.push((span.end, self.moved(span.start) + text.len() as u32));
        self.replacements.push((span, text));
    }

    /// Where an offset that lies inside no replacement comes to be.
    pub fn moved(&self, offset: u32) -> u32 {
        let earlier = self.ends[..self.ends.partition_point(|&(end, _)| end <= offset)].last();
        earlier.map_or(offset, |&(before, after)| offset - before + after)
    }

    pub fn applied_to(&self, text: &Text) -> Text {
        let (mut result, mut copied) = (String::new(), 0);
        for (span, replacement) in &self.replacements {
            result.extend([&text.as_str()[copied..span.start as usize], replacement]);
            copied = span.end as usize;
        }
        Text::new(result + &text.as_str()[copied..])
    }
}
