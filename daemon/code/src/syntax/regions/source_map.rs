//! Where the parts of a translated program stand in the file that it was made from.

use crate::model::Span;

/// A part of the program that stands for a part of the file. If their lengths agree, they do so byte for byte.
#[derive(Clone, Copy)]
pub(super) struct Region {
    pub program: Span,
    pub file: Span,
}

/// In the order of the program. What lies between regions is glue.
#[derive(Default)]
pub(super) struct SourceMap(pub Vec<Region>);

impl Region {
    /// The place in the file of an offset in this region or at its end.
    pub fn place(self, offset: u32) -> u32 {
        match offset - self.program.start {
            _ if offset >= self.program.end => self.file.end,
            inside if self.program.len() == self.file.len() => self.file.start + inside,
            _ => self.file.start,
        }
    }
}

impl SourceMap {
    fn first_ending_after(&self, offset: u32) -> Option<Region> {
        self.0.get(self.0.partition_point(|region| region.program.end <= offset)).copied()
    }

    /// None in glue.
    pub fn written(&self, offset: u32) -> Option<u32> {
        self.first_ending_after(offset).filter(|it| it.program.start <= offset).map(|it| it.place(offset))
    }

    /// For something that starts at `offset`. In glue, that is where the next region starts.
    pub fn start(&self, offset: u32) -> u32 {
        self.first_ending_after(offset).map_or_else(|| self.end(offset), |it| it.place(offset.max(it.program.start)))
    }

    /// For something that ends at `offset`. In glue, that is where the last region ended.
    pub fn end(&self, offset: u32) -> u32 {
        let begun = &self.0[..self.0.partition_point(|region| region.program.start < offset)];
        begun.last().map_or(0, |region| region.place(offset))
    }

    /// For an offset that is only compared with others.
    pub fn near(&self, offset: u32) -> u32 {
        self.written(offset).unwrap_or_else(|| self.end(offset))
    }

    /// Empty if all of it is glue.
    pub fn span(&self, span: Span) -> Span {
        let start = self.start(span.start);
        Span { start, end: self.end(span.end).max(start) }
    }
}
