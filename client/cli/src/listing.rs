//! Output for other programs: one row for each place or file, as a quickfix list or `xargs` takes it.
//!
//! They open the paths as they are, so those are unescaped, and start from the current folder or else from `/`.
//! Caveats go to standard error.

use std::fmt::Display;
use std::os::unix::ffi::OsStrExt;

use ctxd_proto::escape::unescape_path;
use ctxd_proto::v1 as pb;

use crate::output;
use crate::session::Session;

/// The highest limit that `grep` and `show_usage` take.
pub const MAX_ROWS: u32 = 100_000;

pub struct Listing<'a> {
    session: &'a Session,
    rows: Vec<u8>,
    notes: Vec<String>,
}

impl Listing<'_> {
    pub fn new(session: &Session) -> Listing<'_> {
        Listing { session, rows: Vec::new(), notes: Vec::new() }
    }

    pub fn row(&mut self, path: &str, rest: impl Display) {
        let absolute = self.session.root.join(unescape_path(path));
        let relative = self.session.current_folder.as_ref().and_then(|folder| absolute.strip_prefix(folder).ok());
        self.rows.extend(relative.unwrap_or(&absolute).as_os_str().as_bytes());
        self.rows.extend(format!("{rest}\n").bytes());
    }

    pub fn place(&mut self, path: &str, line: u32, column: u32, text: impl Display) {
        self.row(path, format_args!(":{line}:{column}:{text}"));
    }

    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    /// Says so if the rows are not all.
    pub fn note_rest(&mut self, shown: usize, total: u32, plural: &str) {
        if shown < total as usize {
            self.note(format!("{shown} of {total} {plural}; raise --limit for more"));
        }
    }

    pub fn print(
        self,
        errors: &[pb::ItemError],
        notes: &[String],
        freshness: &Option<pb::Freshness>,
    ) -> std::io::Result<()> {
        output::bytes(&self.rows)?;
        for pb::ItemError { item, message, candidates } in errors {
            output::complain(if message.starts_with(item) { message.clone() } else { format!("{item}: {message}") });
            for pb::Symbol { qualified_name, handle, path, start_line, .. } in candidates {
                output::complain(format_args!("- {qualified_name} [\"{handle}\"] in {path}:{start_line}"));
            }
        }
        notes.iter().chain(&self.notes).for_each(output::complain);
        let is_incomplete =
            |freshness: &&pb::Freshness| freshness.pending_files > 0 || !freshness.changing_files.is_empty();
        if let Some(freshness) = freshness.as_ref().filter(is_incomplete) {
            output::complain(ctxd_client::describe_freshness(freshness));
        }
        Ok(())
    }
}
