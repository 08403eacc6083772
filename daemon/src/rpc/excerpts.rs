//! Turns lines of source into what an answer holds of them, in the output mode that was asked for.

use std::cell::RefCell;
use std::str::FromStr;

use ctxd_proto::v1 as pb;

use crate::model::Parse;
use crate::navigate::{Excerpt, annotate};
use crate::servers::Servers;
use crate::workspace::{Changed, File, Snapshot};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OutputMode {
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

/// Reads the excerpts of one request, and gathers what has to be said about their files.
pub(super) struct Reader<'a> {
    snapshot: &'a Snapshot,
    servers: Servers<'a>,
    mode: OutputMode,
    notes: RefCell<Vec<String>>,
}

impl<'a> Reader<'a> {
    pub fn new(snapshot: &'a Snapshot, mode: OutputMode) -> Reader<'a> {
        Reader { snapshot, servers: Servers::for_reading(snapshot), mode, notes: RefCell::default() }
    }

    pub fn read(&self, excerpt: &Excerpt) -> Result<pb::Excerpt, Changed> {
        let Excerpt { file, lines } = excerpt;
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
        let (annotated_text, note) = annotated.map_or_else(|note| (String::new(), note), |text| (text, String::new()));
        Ok(pb::Excerpt {
            path: file.path.to_string(),
            start_line: lines.first,
            end_line: lines.last,
            text: text.slice(span).to_owned(),
            annotated_text,
            note,
        })
    }

    /// Says so if the symbols of `file` cannot be trusted as far as `line`.
    pub fn check_parse(&self, file: &File, line: u32) {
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
