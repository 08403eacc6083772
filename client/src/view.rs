//! The text form of an answer, before it is cut to a budget, and the pieces that every tool's view shares.

use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::ops::Range;

use ctxd_proto::v1 as pb;

use crate::names::short_name;

const REVISION_DIGITS: usize = 8;
const MAX_CHANGING_NAMES_BYTES: usize = 80;

/// What a piece of text is, for a terminal to colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Path,
    LineNumber,
    Symbol,
    Match,
    /// Handles, costs and the footer.
    Aside,
    Warning,
}

/// How a call went, once it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Found,
    /// Nothing was found, or some items of the batch failed.
    Lacking,
    /// Every item of the batch failed.
    Failed,
}

#[derive(Debug, Default)]
pub struct View {
    pub(crate) body: String,
    pub(crate) tones: Vec<(Range<usize>, Tone)>,
    /// Caveats, which stand on every page.
    pub(crate) notes: String,
    pub(crate) footer: String,
    is_nothing_found: bool,
    /// The bytes of `body` that item errors wrote, line ends apart.
    error_bytes: usize,
}

impl View {
    /// Appends to the current line.
    pub fn push(&mut self, text: impl Display) -> &mut View {
        _ = write!(self.body, "{text}");
        self
    }

    /// Appends to the current line, in a colour on a terminal.
    pub fn toned(&mut self, tone: Tone, text: impl Display) -> &mut View {
        let start = self.body.len();
        self.push(text);
        self.tones.push((start..self.body.len(), tone));
        self
    }

    /// Appends, and ends the line.
    pub fn line(&mut self, text: impl Display) -> &mut View {
        self.push(text).push('\n')
    }

    /// Appends lines of source as they are, ending the last if the source does not.
    pub fn source(&mut self, text: &str) -> &mut View {
        self.push(text).push(if text.is_empty() || text.ends_with('\n') { "" } else { "\n" })
    }

    /// Separates two items by an empty line. Does nothing at the top.
    pub fn gap(&mut self) -> &mut View {
        let is_needed = !self.body.is_empty() && !self.body.ends_with("\n\n");
        self.push(if is_needed { "\n" } else { "" })
    }

    /// Appends `path:3-9`, or `path:3` for one line.
    pub fn place(&mut self, path: &str, start_line: u32, end_line: u32) -> &mut View {
        self.toned(Tone::Path, path).push(':').toned(Tone::LineNumber, start_line);
        if end_line > start_line { self.toned(Tone::LineNumber, format_args!("-{end_line}")) } else { self }
    }

    /// Appends ` ["k3Vd81xQ" full 31L | code 22L | docs 9L]`, without the views that are the same as `full`.
    pub fn handle(&mut self, handle: &str, views: &[pb::ViewCost]) -> &mut View {
        if handle.is_empty() {
            return self;
        }
        let full = views.iter().find(|cost| cost.view == "full").map(|cost| cost.lines);
        let costs: Vec<_> = views
            .iter()
            .filter(|cost| cost.lines > 0 && !(cost.view == "code" && Some(cost.lines) == full))
            .map(|cost| format!(" {} {}L", cost.view, cost.lines))
            .collect();
        self.push(' ').toned(Tone::Aside, format_args!("[\"{handle}\"{}]", costs.join(" |")))
    }

    /// Appends a qualified name, without the namespace that the reader knows from `path`.
    pub fn name(&mut self, qualified: &str, path: &str) -> &mut View {
        self.toned(Tone::Symbol, short_name(qualified, path))
    }

    /// Appends `pub fn total(&self) -> Money ["k3Vd81xQ" full 31L]`.
    pub fn signature(&mut self, symbol: &pb::Symbol) -> &mut View {
        let signature = if symbol.signature.is_empty() { &symbol.qualified_name } else { &symbol.signature };
        self.toned(Tone::Symbol, signature).handle(&symbol.handle, &symbol.views)
    }

    /// A whole line for a symbol whose file the reader doesn't know yet:
    /// `- pub fn total(&self) -> Money ["k3Vd81xQ" full 31L] in Cart, src/cart.rs:10-40`.
    pub fn symbol(&mut self, symbol: &pb::Symbol) -> &mut View {
        self.push("- ").signature(symbol).push(" in ");
        let parent = symbol.qualified_name.strip_suffix(&symbol.name).and_then(|rest| rest.strip_suffix('.'));
        if let Some(parent) = parent {
            self.push(parent).push(", ");
        }
        self.place(&symbol.path, symbol.start_line, symbol.end_line);
        if symbol.fragments > 1 {
            self.push(format_args!(" and {}", counted(symbol.fragments - 1, "more fragment")));
        }
        self.line("")
    }

    /// Items of the batch that failed, each with what may have been meant.
    pub fn errors<'a>(&mut self, errors: impl IntoIterator<Item = &'a pb::ItemError>) -> &mut View {
        for error in errors {
            let start = self.body.len();
            self.toned(Tone::Warning, "error: ");
            if !error.message.starts_with(&error.item) {
                self.push(&error.item).push(": ");
            }
            self.line(&error.message);
            for candidate in &error.candidates {
                self.symbol(candidate);
            }
            self.error_bytes += visible_bytes(&self.body[start..]);
        }
        self
    }

    /// Says in a line that nothing was found, which also sets the CLI's exit code.
    pub fn nothing(&mut self, text: impl Display) -> &mut View {
        self.is_nothing_found = true;
        self.line(text)
    }

    /// Caveats about the whole answer. They follow the body on every page, so that no budget hides them.
    pub fn notes(&mut self, notes: impl IntoIterator<Item = impl Display>) -> &mut View {
        for note in notes {
            _ = writeln!(self.notes, "note: {note}");
        }
        self
    }

    /// Sets the last line of an answer about code: revision, index time, and anything pending.
    pub fn freshness(&mut self, freshness: &Option<pb::Freshness>) -> &mut View {
        let Some(freshness) = freshness else { return self };
        self.footer = format!("[{}]\n", describe_freshness(freshness));
        let repositories = crate::repositories::describe(&freshness.repositories, &self.body);
        self.notes(&freshness.problems).notes(repositories)
    }

    pub fn outcome(&self) -> Outcome {
        match self.error_bytes {
            0 if !self.is_nothing_found => Outcome::Found,
            1.. if self.error_bytes == visible_bytes(&self.body) => Outcome::Failed,
            _ => Outcome::Lacking,
        }
    }
}

fn visible_bytes(text: &str) -> usize {
    text.bytes().filter(|byte| *byte != b'\n').count()
}

pub fn describe_freshness(freshness: &pb::Freshness) -> String {
    let pb::Freshness { revision, indexed_at, pending_files, pending_vectors, changing_files, .. } = freshness;
    let mut parts = vec![match revision.get(..REVISION_DIGITS) {
        Some(short) => format!("rev {short}"),
        None => "no revision".to_owned(),
    }];
    if !indexed_at.is_empty() {
        let to_the_second = indexed_at.split_once('.').map(|(time, _)| format!("{time}Z"));
        parts.push(format!("indexed {}", to_the_second.as_ref().unwrap_or(indexed_at)));
    }
    if *pending_files > 0 {
        parts.push(format!("INCOMPLETE: {} pending", counted(*pending_files, "file")));
    }
    if !freshness.unreached.is_empty() {
        parts.push(format!(
            "INCOMPLETE: {} not searched",
            clip(&freshness.unreached.join(" "), MAX_CHANGING_NAMES_BYTES)
        ));
    }
    if *pending_vectors > 0 {
        parts.push(format!("{} pending", counted(*pending_vectors, "vector")));
    }
    if !changing_files.is_empty() {
        parts.push(format!("left out as changing: {}", clip(&changing_files.join(" "), MAX_CHANGING_NAMES_BYTES)));
    }
    parts.join(", ")
}

/// `1 file`, `2 files`, `2 matches`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count if noun.ends_with("ch") || noun.ends_with('s') => format!("{count} {noun}es"),
        count => format!("{count} {noun}s"),
    }
}

/// `a, b, c and 4 more`
pub fn some_of(items: impl ExactSizeIterator<Item = String>) -> String {
    const NAMED: usize = 3;
    let (more, first) = (items.len().saturating_sub(NAMED), Vec::from_iter(items.take(NAMED)).join(", "));
    if more > 0 { format!("{first} and {more} more") } else { first }
}

/// `text` if it has at most `max_bytes`, else its beginning and `…`.
pub fn clip(text: &str, max_bytes: usize) -> Cow<'_, str> {
    if text.len() <= max_bytes {
        text.into()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(max_bytes)]).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn costs(costs: &[(&str, u32)]) -> Vec<pb::ViewCost> {
        costs.iter().map(|&(view, lines)| pb::ViewCost { view: view.into(), lines }).collect()
    }

    #[test]
    fn views_that_add_nothing_are_left_out() {
        let check = |views, expected| assert_eq!(View::default().handle("h", &costs(views)).body, expected);
        check(&[("full", 31), ("code", 22), ("docs", 9)], " [\"h\" full 31L | code 22L | docs 9L]");
        check(&[("full", 3), ("code", 3), ("docs", 0)], " [\"h\" full 3L]");
    }

    #[test]
    fn a_batch_fails_only_if_every_item_did() {
        let error = pb::ItemError { item: "x".into(), message: "unknown".into(), candidates: Vec::new() };
        let mut view = View::default();
        assert_eq!(view.errors([&error]).gap().errors([&error]).outcome(), Outcome::Failed);
        assert_eq!(view.line("fn y()").outcome(), Outcome::Lacking);
    }
}
