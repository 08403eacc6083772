//! Reads source for one request, by symbol, by line or by range, and gathers what has to be said about the files read.

use std::cell::RefCell;
use std::str::FromStr;

use super::annotate::{NoHints, annotate};
use super::frames::file_of_frame;
use super::view::{Excerpt, View, excerpts};
use crate::graph::resolve_at;
use crate::model::{Lines, Parse, clip};
use crate::servers::Servers;
use crate::symbols::{
    LookupError, Occurrence, Target, check_line, enclosing_lines, end_of_range, group_of, lookup_anywhere,
};
use crate::workspace::{Changed, Definition, File, Snapshot};

const MAX_CANDIDATES: usize = 10;
const MAX_LINE_BYTES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputMode {
    PlainText,
    /// With type hints, whether or not the client will show the plain text too.
    Annotated,
}

impl FromStr for OutputMode {
    type Err = String;

    fn from_str(name: &str) -> Result<OutputMode, String> {
        match name {
            "plain_text" => Ok(OutputMode::PlainText),
            "" | "type_annotated" | "both" => Ok(OutputMode::Annotated),
            _ => Err(format!("unknown output_mode `{name}`; use type_annotated, plain_text or both")),
        }
    }
}

pub struct ExcerptText {
    pub excerpt: Excerpt,
    pub plain: String,
    /// Empty if hints were not asked for, or the file is no code. The error says why code has none.
    pub annotated: Result<String, NoHints>,
}

/// One view of a symbol or a file.
pub struct Extract {
    pub target: Target,
    pub excerpts: Vec<ExcerptText>,
}

pub struct LineContext {
    pub file: File,
    /// The line, trimmed and clipped.
    pub text: String,
    pub enclosing: Vec<Definition>,
}

pub struct RangeReading {
    pub text: ExcerptText,
    pub enclosing: Vec<Definition>,
}

pub struct SourceReader<'a> {
    snapshot: &'a Snapshot,
    servers: Servers<'a>,
    mode: OutputMode,
    notes: RefCell<Vec<String>>,
}

impl<'a> SourceReader<'a> {
    pub fn new(snapshot: &'a Snapshot, mode: OutputMode) -> SourceReader<'a> {
        SourceReader { snapshot, servers: Servers::for_reading(snapshot), mode, notes: RefCell::default() }
    }

    /// For [`SourceReader::extract`]. A view that shows no code gets no type hints.
    pub fn for_view(snapshot: &'a Snapshot, view: View, mode: OutputMode) -> SourceReader<'a> {
        SourceReader::new(snapshot, if view.shows_code() { mode } else { OutputMode::PlainText })
    }

    pub fn extract(&self, item: &str, view: View) -> Result<Extract, LookupError> {
        let target = match lookup_anywhere(self.snapshot, item)? {
            Target::Occurrence(used) if used.definition.is_none() => definition_of(self.snapshot, used)?,
            target => target,
        };
        let excerpts = excerpts(self.snapshot, &target, view)?;
        if !matches!((&target, view), (Target::File(_), View::Full)) {
            excerpts.iter().for_each(|excerpt| self.check_parse(&excerpt.file, excerpt.lines.last));
        }
        if let (Some(last), Some(excerpt)) = (end_of_range(item), excerpts.last())
            && last > excerpt.lines.last
        {
            self.note(format!("{item} was taken for the symbol at its first line; smart_read gives the whole range"));
        }
        let excerpts = excerpts.into_iter().map(|excerpt| self.read(excerpt)).collect::<Result<_, _>>()?;
        Ok(Extract { target, excerpts })
    }

    /// `path` may be that of a stack frame from another machine.
    pub fn line(&self, path: &str, line: u32) -> Result<LineContext, LookupError> {
        let snapshot = self.snapshot;
        let file = snapshot.locate(path).or_else(|absent| {
            let file = file_of_frame(snapshot, path).ok_or(absent)?;
            self.note("a path from elsewhere was taken for the file shown; another version has other lines".into());
            Ok::<_, LookupError>(file)
        })?;
        check_line(file, line)?;
        self.check_parse(file, line);
        Ok(LineContext {
            file: file.clone(),
            text: clip(snapshot.text(file)?.line(line).trim(), MAX_LINE_BYTES).into(),
            enclosing: enclosing_lines(snapshot, file, Lines { first: line, last: line })?,
        })
    }

    /// Both ends are included. Without `last`, it reads to the end of the file.
    pub fn range(&self, path: &str, first: u32, last: Option<u32>) -> Result<RangeReading, LookupError> {
        let file = &self.snapshot.locate_anywhere(path)?;
        check_line(file, first)?;
        if let Some(last) = last.filter(|&last| last < first) {
            return Err(LookupError::new(format_args!(
                "the range ends at line {last}, before its start; both ends are included"
            )));
        } else if let Some(last) = last.filter(|&last| last > file.line_count) {
            self.note(format!("line {last} is past the end of {}; the last line is {}", file.path, file.line_count));
        }
        let lines = Lines { first, last: last.unwrap_or(u32::MAX).min(file.line_count) };
        self.check_parse(file, lines.last);
        let text = self.read(Excerpt { file: file.clone(), lines })?;
        Ok(RangeReading { text, enclosing: enclosing_lines(self.snapshot, file, lines)? })
    }

    fn read(&self, excerpt: Excerpt) -> Result<ExcerptText, Changed> {
        let Excerpt { file, lines } = &excerpt;
        let text = self.snapshot.text(file)?;
        if file.is_lossy || !file.is_plain_utf8 && self.mode == OutputMode::PlainText {
            self.note(format!(
                "{} is not saved as plain UTF-8, so this is its decoded text and not its bytes",
                file.path
            ));
        }
        let span = text.span_of(*lines);
        let annotated = match self.mode {
            OutputMode::Annotated => annotate(&self.servers, file, &text, span),
            OutputMode::PlainText => Ok(String::new()),
        };
        Ok(ExcerptText { plain: text.slice(span).to_owned(), annotated, excerpt })
    }

    /// Says so if the symbols of `file` cannot be trusted as far as `line`.
    fn check_parse(&self, file: &File, line: u32) {
        let file = self.snapshot.as_parsed(file);
        let is_unaffected = matches!(file.parse, Parse::Partial { first_error_line } if first_error_line > line);
        let is_affected = file.parse_limitation().is_some() && !is_unaffected;
        if let Some(limitation) = file.detailed_limitation().filter(|_| is_affected) {
            self.note(format!("{}: {limitation}", file.path));
        }
    }

    pub fn note(&self, note: String) {
        let mut notes = self.notes.borrow_mut();
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn into_notes(self) -> Vec<String> {
        self.notes.into_inner()
    }
}

/// What a use of a name means, if its scope leaves no doubt.
fn definition_of(snapshot: &Snapshot, used: Occurrence) -> Result<Target, LookupError> {
    let meanings = resolve_at(snapshot, &used.file, used.span.start);
    let Some((first, evidence)) = meanings.first() else { return Ok(Target::Occurrence(used)) };
    let group = group_of(snapshot, first);
    if !evidence.is_lead() && meanings.iter().all(|(other, _)| group.contains(other)) {
        return Ok(Target::Group(group));
    }
    let candidates = meanings.into_iter().take(MAX_CANDIDATES).map(|(definition, _)| definition).collect();
    Err(LookupError::with("this is a use of the name, which may mean one of these", candidates))
}
