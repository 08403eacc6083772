//! What `ctx setup` tells: as text while it works, or as JSON at the end.

use std::fmt::Display;
use std::path::Path;

use ctxd_client::{Tone, counted};
use ctxd_proto::escape::escape_path;
use serde::Serialize;

use crate::{Exit, output};

#[derive(Serialize)]
pub struct Report {
    #[serde(skip)]
    is_json: bool,
    #[serde(skip)]
    is_step_open: bool,
    dry_run: bool,
    steps: Vec<Step>,
    notes: Vec<String>,
}

#[derive(Default, Serialize)]
struct Step {
    name: String,
    path: String,
    changes: Vec<String>,
    /// Empty unless the step failed.
    error: String,
}

impl Report {
    pub fn new(is_json: bool, dry_run: bool) -> Report {
        Report { is_json, is_step_open: false, dry_run, steps: Vec::new(), notes: Vec::new() }
    }

    pub fn begin_step(&mut self, name: &str, path: &Path) {
        let path = escape_path(path);
        if !self.is_json {
            _ = output::headed_line(output::style(Tone::Symbol), name, format_args!(": {path}"));
        }
        self.steps.push(Step { name: name.to_owned(), path, ..Step::default() });
        self.is_step_open = true;
    }

    pub fn change(&mut self, change: impl Display) {
        self.print(format_args!("  {change}"));
        if let Some(step) = self.steps.last_mut() {
            step.changes.push(change.to_string());
        }
    }

    pub fn finish_step(&mut self, done: anyhow::Result<()>) {
        let was_open = std::mem::take(&mut self.is_step_open);
        match done {
            Ok(()) if was_open && self.steps.last().is_some_and(|step| step.changes.is_empty()) => {
                self.print("  nothing to change");
            }
            Ok(()) => {}
            Err(error) => {
                let mut step = self.steps.pop_if(|_| was_open).unwrap_or_default();
                step.error = format!("{error:#}");
                output::complain(format_args!("cannot change {}: {}", step.path, step.error));
                self.steps.push(step);
            }
        }
    }

    /// Told after the steps.
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    pub fn finish(self, is_undo: bool) -> anyhow::Result<Exit> {
        let failed = self.steps.iter().filter(|step| !step.error.is_empty()).count();
        let has_changes = self.steps.iter().any(|step| !step.changes.is_empty());
        self.notes.iter().for_each(|note| self.print(note));
        match (has_changes, is_undo) {
            _ if failed > 0 => {
                self.print(format_args!("{} failed; mend that and run this again.", counted(failed, "step")))
            }
            _ if self.dry_run => self.print("This was a dry run: nothing was changed."),
            (true, true) => self.print("Done. Your memories and indexes are kept."),
            (true, false) => {
                self.print("Done. Restart your agents. `ctx doctor` checks this; `ctx setup --undo` takes it back.")
            }
            (false, true) => self.print("Nothing to undo."),
            (false, false) => {}
        }
        if self.is_json {
            output::json(&serde_json::json!(self))?;
        }
        Ok(if failed > 0 { Exit::Error } else { Exit::Success })
    }

    /// A reader that has gone is no reason to stop halfway.
    fn print(&self, line: impl Display) {
        if !self.is_json {
            _ = output::line(line);
        }
    }
}
