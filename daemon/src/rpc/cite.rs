//! The answer to `Impact.Cite`.

use ctxd_proto::v1 as pb;
use tonic::Status;

use super::wire::batch;
use crate::model::Lines;
use crate::navigate::{Citation, cite};
use crate::workspace::Snapshot;

pub(super) fn respond(snapshot: &Snapshot, targets: &[String]) -> Result<pb::CiteResponse, Status> {
    let mut notes = Vec::new();
    let (citations, errors) = batch(snapshot, "targets", targets, String::clone, |target| {
        let Citation { file, lines, link } = cite(snapshot, target)?;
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
