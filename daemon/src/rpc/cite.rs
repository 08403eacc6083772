//! The answer to `Impact.Cite`.

use ctxd_proto::v1 as pb;
use tonic::Status;

use super::wire::batch;
use crate::model::Lines;
use crate::source::git::permalink;
use crate::symbols::{LookupError, Target, check_line, lookup};
use crate::workspace::{File, Snapshot};

pub(super) fn respond(snapshot: &Snapshot, targets: &[String]) -> Result<pb::CiteResponse, Status> {
    let mut notes = Vec::new();
    let (citations, errors) = batch(snapshot, "targets", targets, String::clone, |target| {
        let (file, lines) = locate(snapshot, target)?;
        let (text, max_bytes) = (snapshot.text(&file)?, snapshot.config().index.max_file_bytes);
        let link = permalink(snapshot.root(), &file.path, &text, lines, max_bytes).map_err(LookupError::new)?;
        notes.extend(link.caveats);
        let Lines { first, last } = lines.unwrap_or_default();
        Ok(pb::Citation {
            target: target.clone(),
            url: link.url,
            path: file.path.to_string(),
            start_line: first,
            end_line: last,
        })
    })?;
    notes.sort();
    notes.dedup();
    Ok(pb::CiteResponse { citations, errors, notes, freshness: None })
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
