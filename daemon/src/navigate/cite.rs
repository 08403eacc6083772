//! Links to a file, a symbol or a range of lines on the repository's forge.

use crate::model::Lines;
use crate::source::git::{Permalink, permalink};
use crate::symbols::{LookupError, Target, check_line, lookup};
use crate::workspace::{File, Snapshot};

pub struct Citation {
    pub file: File,
    /// None for the whole file.
    pub lines: Option<Lines>,
    pub link: Permalink,
}

pub fn cite(snapshot: &Snapshot, target: &str) -> Result<Citation, LookupError> {
    let (file, lines) = locate(snapshot, target)?;
    let (text, max_bytes) = (snapshot.text(&file)?, snapshot.config().index.max_file_bytes);
    let link = permalink(snapshot.root(), &file.path, &text, lines, max_bytes).map_err(LookupError::new)?;
    Ok(Citation { file, lines, link })
}

/// Here `FILE:LINE` is that one line, and not the symbol around it.
fn locate(snapshot: &Snapshot, target: &str) -> Result<(File, Option<Lines>), LookupError> {
    let range = target.rsplit_once(':').and_then(|(path, range)| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some((snapshot.locate(path).ok()?, Lines { first: first.parse().ok()?, last: last.parse().ok()? }))
    });
    if let Some((file, lines)) = range {
        check_line(file, lines.first).and(check_line(file, lines.last))?;
        if lines.first > lines.last {
            return Err(LookupError::new("the range ends before it begins; give FILE:FROM-TO"));
        }
        return Ok((file.clone(), Some(lines)));
    }
    Ok(match lookup(snapshot, target)? {
        Target::File(file) => (file, None),
        Target::Group(group) => (group.primary().file.clone(), Some(group.primary().symbol().lines)),
        Target::Occurrence(at) => {
            let line = snapshot.text(&at.file)?.lines_of(at.span);
            (at.file, Some(at.definition.map_or(line, |definition| definition.symbol().lines)))
        }
    })
}
