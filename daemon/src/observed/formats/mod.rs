//! Reads the files that coverage tools write. Knows nothing of the checkout.

mod cover_profile;
mod coverage_py;
mod lcov;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

const MAX_REPORT_BYTES: u64 = 1 << 30;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("cannot read it: {0}")]
    Io(#[from] io::Error),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it is larger than the limit of 1 GiB; record the tests in parts")]
    TooLarge,
    #[error("it is not coverage.py's data or JSON report, an LCOV file or a Go cover profile")]
    UnknownFormat,
    #[error("line {0} is damaged or cut short")]
    BadLine(usize),
    #[error("it is damaged, or not the data of coverage.py 5 or later: {0}")]
    Database(#[from] rusqlite::Error),
    #[error("it is damaged, or not coverage.py's JSON report: see line {}, column {}", .0.line(), .0.column())]
    Json(#[from] serde_json::Error),
}

#[derive(Default)]
pub struct Report {
    /// By the path that the tool wrote. A file that was measured and never ran is here too.
    pub files: BTreeMap<String, MeasuredFile>,
    pub modified_ns: i64,
    /// Whether only lines that hold a statement are listed, so that a blank one shows a misfit.
    pub lists_statements: bool,
    /// Whether the tool, unless told otherwise, measures each folder under its own tests alone.
    pub is_by_folder: bool,
    /// Whether some code is listed more than once, as when several runs were joined.
    pub has_repeats: bool,
}

#[derive(Debug, Default, PartialEq)]
pub struct MeasuredFile {
    /// The lines that ran under each label. A label names a test; the empty one stands for none.
    pub ran: BTreeMap<String, BTreeSet<u32>>,
    /// The last line that the report speaks of, whether it ran or not.
    pub last_line: u32,
}

impl MeasuredFile {
    fn add(&mut self, label: &str, lines: impl IntoIterator<Item = u32>) {
        let mut lines = lines.into_iter().filter(|&line| line > 0).peekable();
        if lines.peek().is_none() {
            return;
        }
        let known = match self.ran.get_mut(label) {
            Some(known) => known,
            None => self.ran.entry(label.to_owned()).or_default(),
        };
        known.extend(lines);
        self.last_line = self.last_line.max(known.last().copied().unwrap_or(0));
    }
}

/// Tells the format by the content, as people name these files freely.
pub fn read(path: &Path) -> Result<Report, Unreadable> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(Unreadable::NotAFile);
    }
    if metadata.len() > MAX_REPORT_BYTES {
        return Err(Unreadable::TooLarge);
    }
    let mut input = BufReader::new(fs::File::open(path)?);
    if input.fill_buf()?.starts_with(BYTE_ORDER_MARK) {
        input.consume(BYTE_ORDER_MARK.len());
    }
    let report = match input.fill_buf()?.trim_ascii_start() {
        head if head.starts_with(b"SQLite format 3\0") => coverage_py::read_database(path)?,
        head if head.starts_with(b"{") => coverage_py::read_json(input)?,
        head if head.starts_with(b"mode:") => cover_profile::read(input)?,
        head if [&b"TN:"[..], b"SF:", b"#"].iter().any(|start| head.starts_with(start)) => lcov::read(input)?,
        _ => return Err(Unreadable::UnknownFormat),
    };
    let modified_ns = metadata.mtime().saturating_mul(1_000_000_000).saturating_add(metadata.mtime_nsec());
    Ok(Report { modified_ns, ..report })
}

/// Passes on each line that is not blank, and gives the number of the last. `visit` gives None for a damaged one.
fn for_each_line(input: impl BufRead, mut visit: impl FnMut(&str) -> Option<()>) -> Result<usize, Unreadable> {
    let mut number = 0;
    for line in input.split(b'\n') {
        number += 1;
        match String::from_utf8_lossy(&line?).trim() {
            "" => {}
            line => visit(line).ok_or(Unreadable::BadLine(number))?,
        }
    }
    Ok(number)
}
