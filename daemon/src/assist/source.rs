//! What is shown to a model: lines of code or a memory, cut to a budget and quoted so that it reads as data.

use std::fmt::Write;
use std::sync::Arc;

use crate::memory::{Authorship, MemoryScope, Recalled, TieState};
use crate::model::{Lines, Text, clip};
use crate::navigate;
use crate::search::Hit;
use crate::source::git::permalink;
use crate::workspace::{Definition, File, Snapshot};

/// Tokenizers get three to four bytes of code into a token, so a budget reckoned with this is seldom passed.
pub(super) const BYTES_PER_TOKEN: usize = 3;
const MAX_LINE_BYTES: usize = 200;
const MAX_WHOLE_LINES: u32 = 60;
const MAX_MEMORY_BYTES: usize = 1200;
/// A line's number and ending.
const LINE_OVERHEAD_BYTES: usize = 7;
/// An excerpt starts at its first line if the line that matters then still lies within this share of the budget.
const LEAD_SHARE: f32 = 0.6;

pub enum Source {
    Code(CodeSource),
    /// With as much of its text as fits.
    Memory(Recalled, String),
}

pub struct CodeSource {
    pub file: File,
    pub definition: Option<Definition>,
    pub lines: Lines,
    /// The version of the file that the lines are of.
    pub whole: Arc<Text>,
    /// How the symbol graph led here; empty if it did not.
    pub relation: String,
    /// The line that it was chosen for, which no cut removes.
    focus: u32,
}

impl CodeSource {
    /// None if the file is changing.
    pub(super) fn new(
        snapshot: &Snapshot,
        file: &File,
        definition: Option<Definition>,
        lines: Lines,
        focus: u32,
    ) -> Option<CodeSource> {
        let (whole, focus) = (snapshot.text(file).ok()?, focus.clamp(lines.first, lines.last));
        Some(CodeSource { file: file.clone(), definition, lines, whole, relation: String::new(), focus })
    }

    pub(super) fn of_hit(snapshot: &Snapshot, hit: &Hit) -> Option<CodeSource> {
        // A chunk may hold several small symbols, and then goes by none of their names.
        let holds_chunk = |definition: &Definition| {
            let lines = definition.symbol().lines;
            lines.contains(hit.chunk.lines.first) && lines.contains(hit.chunk.lines.last)
        };
        let definition = std::iter::successors(hit.definition.clone(), Definition::parent).find(holds_chunk);
        CodeSource::new(snapshot, &hit.file, definition, hit.chunk.lines, hit.snippet.position.0)
    }

    pub(super) fn of_definition(snapshot: &Snapshot, definition: &Definition) -> Option<CodeSource> {
        let symbol = definition.symbol();
        let name_line = snapshot.text(&definition.file).ok()?.line_of(symbol.name_span.start);
        let first_chunk = definition.facts.chunks.iter().find(|chunk| chunk.lines.contains(name_line));
        // Of a long one only the start, which leaves the part that matters for search to find.
        let start = first_chunk.filter(|_| symbol.lines.count() > MAX_WHOLE_LINES);
        let lines = Lines { last: start.map_or(symbol.lines.last, |chunk| chunk.lines.last), ..symbol.lines };
        CodeSource::new(snapshot, &definition.file, Some(definition.clone()), lines, name_line)
    }

    /// Whether this shows the line that `other` was chosen for.
    pub(super) fn covers(&self, other: &CodeSource) -> bool {
        self.file.path == other.file.path && self.lines.contains(other.focus)
    }

    /// Its lines without their endings. A very long one is clipped.
    pub fn text(&self) -> String {
        let lines = (self.lines.first..=self.lines.last).map(|line| clip(self.whole.line(line), MAX_LINE_BYTES));
        lines.collect::<Vec<_>>().join("\n")
    }

    /// Keeps the lines around the focus that fit in `max_bytes`.
    pub(super) fn cut(&mut self, max_bytes: usize) {
        let cost = |line: u32| self.whole.line(line).len().min(MAX_LINE_BYTES + '…'.len_utf8()) + LINE_OVERHEAD_BYTES;
        let mut spent = cost(self.focus);
        let mut extend = |line: &u32, limit: usize| {
            let fits = spent + cost(*line) <= limit;
            spent += if fits { cost(*line) } else { 0 };
            fits
        };
        let lead = (max_bytes as f32 * LEAD_SHARE) as usize;
        let before = |from: u32| (self.lines.first..from).rev();
        let first = before(self.focus).take_while(|line| extend(line, lead)).last().unwrap_or(self.focus);
        let after = self.focus + 1..=self.lines.last;
        let last = after.take_while(|line| extend(line, max_bytes)).last().unwrap_or(self.focus);
        let first = before(first).take_while(|line| extend(line, max_bytes)).last().unwrap_or(first);
        let is_filled = |line: &u32| *line == self.focus || !self.whole.line(*line).trim().is_empty();
        let (first, last) = ((first..=last).find(is_filled), (first..=last).rfind(is_filled));
        self.lines = Lines { first: first.unwrap_or(self.focus), last: last.unwrap_or(self.focus) };
    }

    fn heading(&self, snapshot: &Snapshot) -> String {
        let Lines { first, last } = self.lines;
        let mut heading = format!("{}:{first}-{last}", self.file.path);
        _ = match &self.definition {
            Some(definition) => {
                let (handle, all) = (navigate::describe(snapshot, definition).handle, definition.symbol().lines);
                let part =
                    if all == self.lines { String::new() } else { format!(", part of {}-{}", all.first, all.last) };
                write!(heading, " {} [\"{handle}\"]{part}", clip(&definition.qualified_name(), MAX_LINE_BYTES))
            }
            None => write!(heading, " [\"{}\"]", self.file.handle()),
        };
        if self.relation.is_empty() { heading } else { format!("{heading}; {}", self.relation) }
    }
}

impl Source {
    /// The permalink of code. Why it may not open is added to `notes`, once.
    pub fn link(&self, snapshot: &Snapshot, notes: &mut Vec<String>) -> Option<String> {
        let Source::Code(excerpt) = self else { return None };
        let max_bytes = snapshot.config().index.max_file_bytes;
        let mut pinned =
            permalink(snapshot.root(), &excerpt.file.path, &excerpt.whole, Some(excerpt.lines), max_bytes).ok()?;
        pinned.caveats.retain(|caveat| !notes.contains(caveat));
        notes.append(&mut pinned.caveats);
        Some(pinned.url)
    }

    pub(super) fn of_memory(recalled: Recalled) -> Source {
        let text = clip(&recalled.entry.memory.content, MAX_MEMORY_BYTES).into_owned();
        Source::Memory(recalled, text)
    }

    /// A line about it, and then its text. Every line of that has a mark in front, so none can pass for a heading.
    pub(super) fn quoted(&self, snapshot: &Snapshot) -> String {
        let mut lines = vec![self.heading(snapshot)];
        match self {
            Source::Code(excerpt) => {
                let text = excerpt.text();
                lines.extend(
                    (excerpt.lines.first..).zip(text.split('\n')).map(|(number, line)| format!("{number}: {line}")),
                );
            }
            Source::Memory(_, text) => lines.extend(text.lines().map(|line| format!("> {line}"))),
        }
        let may_break = |c: char| c != '\t' && (c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'));
        lines.iter().map(|line| line.replace(may_break, " ") + "\n").collect()
    }

    fn heading(&self, snapshot: &Snapshot) -> String {
        match self {
            Source::Code(excerpt) => excerpt.heading(snapshot),
            Source::Memory(recalled, _) => memory_heading(recalled),
        }
    }

    /// Cuts its text so that it is quoted in about `max_bytes`. Something always remains.
    pub(super) fn cut(&mut self, snapshot: &Snapshot, max_bytes: usize) {
        if self.quoted(snapshot).len() <= max_bytes {
            return;
        }
        let room = max_bytes.saturating_sub(self.heading(snapshot).len() + ", part of 10000-10000".len());
        match self {
            Source::Code(excerpt) => excerpt.cut(room),
            Source::Memory(_, text) => {
                let marks = "> ".len() * text.lines().count();
                *text = clip(text, room.saturating_sub(marks).max(MAX_LINE_BYTES / 2)).into_owned();
            }
        }
    }
}

fn memory_heading(recalled: &Recalled) -> String {
    let (entry, header) = (&recalled.entry, &recalled.entry.memory.header);
    let mut heading = format!("{} {} from {}", header.kind.as_str(), entry.id, header.updated.strftime("%F"));
    if entry.scope == MemoryScope::User {
        heading += ", for every repository";
    }
    _ = match &entry.authorship {
        Some(Authorship::By(author)) => write!(heading, ", from the checkout, by {author}"),
        Some(_) => write!(heading, ", from the checkout"),
        None => Ok(()),
    };
    let stale = recalled.ties().find(|(_, state)| state.is_stale());
    _ = match stale.or(recalled.ties().next()) {
        Some((tie, TieState::Gone)) => write!(heading, ", POSSIBLY OUTDATED: {tie} is gone"),
        Some((tie, TieState::Changed(_))) => write!(heading, ", POSSIBLY OUTDATED: {tie} has changed since"),
        Some((tie, _)) => write!(heading, ", about {tie}"),
        None => Ok(()),
    };
    heading
}

/// Cuts the longest sources until all fit in about `max_bytes`. The first has a double share, and what a short one
/// leaves goes to the others.
pub(super) fn share_budget(snapshot: &Snapshot, sources: &mut [Source], mut max_bytes: usize) {
    let mut shares: Vec<(usize, &mut Source)> = [2].into_iter().chain(std::iter::repeat(1)).zip(sources).collect();
    shares.sort_by_cached_key(|(share, source)| std::cmp::Reverse(source.quoted(snapshot).len() / share));
    while let Some((share, shortest)) = shares.pop() {
        let others: usize = shares.iter().map(|(share, _)| share).sum();
        shortest.cut(snapshot, max_bytes * share / (share + others));
        max_bytes = max_bytes.saturating_sub(shortest.quoted(snapshot).len());
    }
}
