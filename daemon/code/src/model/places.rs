//! Finds the references and bindings of a file by where they stand, without a scan of the file.

use super::Span;
use super::uses::{Binding, Reference, Uses, first_keyword};

/// Items of a file by their place in its text.
#[derive(Clone, Debug, Default)]
pub(crate) struct ByPlace {
    /// The start of each item and its number, sorted.
    starts: Vec<(u32, u32)>,
    longest: u32,
}

impl ByPlace {
    fn new(items: impl Iterator<Item = (Span, u32)>) -> ByPlace {
        let mut all = ByPlace::default();
        for (span, number) in items {
            all.starts.push((span.start, number));
            all.longest = all.longest.max(span.end - span.start);
        }
        all.starts.sort_unstable();
        all
    }

    fn starting_in(&self, span: Span) -> impl Iterator<Item = u32> {
        let rest = &self.starts[self.starts.partition_point(|&(start, _)| start < span.start)..];
        rest.iter().take_while(move |&&(start, _)| start < span.end).map(|&(_, number)| number)
    }

    /// The range in which an item that holds `offset` must start.
    fn reaching(&self, offset: u32) -> Span {
        Span { start: offset.saturating_sub(self.longest), end: offset.saturating_add(1) }
    }
}

impl Uses {
    /// Those that start in a range, in the order of the text.
    pub fn references_in(&self, span: Span) -> impl Iterator<Item = Reference> {
        self.reference_places().starting_in(span).filter_map(|expr| self.reference(expr))
    }

    /// A name that also runs a constructor stands for what it names.
    pub fn reference_at(&self, offset: u32) -> Option<Reference> {
        let near = self.references_in(self.reference_places().reaching(offset));
        near.filter(|&it| self.span_of(it).contains(offset))
            .filter(|&it| !self.is_indirect(it) || self.binding_at(offset).is_none())
            .max_by_key(|&it| (!self.is_indirect(it), it.expr))
    }

    pub fn binding_at(&self, offset: u32) -> Option<&Binding> {
        let span =
            |it: &Binding| Span { start: it.at, end: it.at + first_keyword(self.names.get(it.name)).len() as u32 };
        let places = self.bindings_by_place.get(|| ByPlace::new(self.bindings.iter().map(span).zip(0..)));
        let near = places.starting_in(places.reaching(offset)).map(|number| number as usize);
        near.filter(|&number| span(&self.bindings[number]).contains(offset)).min().map(|number| &self.bindings[number])
    }

    fn reference_places(&self) -> &ByPlace {
        self.references_by_place.get(|| ByPlace::new(self.references().map(|it| (self.span_of(it), it.expr))))
    }
}
