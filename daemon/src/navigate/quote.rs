//! The line that an answer shows for a use or a definition.

use crate::model::{Text, clip};
use crate::workspace::{Changed, File, Snapshot};

const MAX_LINE_BYTES: usize = 120;
/// How much of a long line is shown before the name.
const BYTES_BEFORE_NAME: usize = 60;

#[derive(Default)]
pub struct QuotedLine {
    pub line: u32,
    pub column: u32,
    pub text: String,
}

/// The line of the name that starts at `offset`.
pub fn quote(snapshot: &Snapshot, file: &File, offset: u32) -> Result<QuotedLine, Changed> {
    let text = snapshot.text(file)?;
    let (line, column) = text.position_of(offset);
    let text = in_cell(snapshot, file, &text, offset).unwrap_or_else(|| around(text.line(line), column as usize - 1));
    Ok(QuotedLine { line, column, text })
}

/// For a name in a notebook: the number of its cell, and its line as the notebook shows it.
pub fn in_cell(snapshot: &Snapshot, file: &File, text: &Text, offset: u32) -> Option<String> {
    let cell = snapshot.cell_at(file, offset)?;
    let (line, name_start) = snapshot.facts(file).ok()?.line_in_cell(text, offset)?;
    Some(format!("[cell {cell}] {}", around(&line, name_start)))
}

/// As much of a line as is worth showing around a name.
fn around(line: &str, name_start: usize) -> String {
    let start = line.floor_char_boundary(name_start.saturating_sub(BYTES_BEFORE_NAME));
    if line.trim().len() <= MAX_LINE_BYTES || line[..start].trim().is_empty() {
        clip(line.trim(), MAX_LINE_BYTES).into()
    } else {
        format!("…{}", clip(line[start..].trim_end(), MAX_LINE_BYTES))
    }
}
