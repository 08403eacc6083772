//! The answer to `Workspaces.Observe`.

use std::path::PathBuf;

use ctxd_proto::v1 as pb;
use tonic::Status;

use super::request::invalid;
use crate::model::unescape_path;
use crate::observed::{self, ImportFailure, Imported, Summary};
use crate::workspace::Snapshot;

pub(super) fn respond(snapshot: &Snapshot, request: &pb::ObserveRequest) -> Result<pb::ObserveResponse, Status> {
    let mut response = pb::ObserveResponse::default();
    if request.forget != request.files.is_empty() {
        return Err(invalid("give either `files` or `forget`"));
    } else if request.forget {
        observed::forget(snapshot).map_err(ImportFailure::from)?;
    } else {
        let files: Vec<PathBuf> =
            request.files.iter().map(|it| snapshot.root().path().join(unescape_path(it))).collect();
        let test = Some(request.test.as_str()).filter(|test| !test.is_empty());
        let Imported { test_files, functions, notes } = observed::import(snapshot, &files, test)?;
        response = pb::ObserveResponse { test_files, functions, notes, ..response };
    }
    Ok(pb::ObserveResponse { observed: observations(snapshot), ..response })
}

pub(super) fn observations(snapshot: &Snapshot) -> Option<pb::Observations> {
    let Summary { test_files, changed_test_files } = observed::summary(snapshot);
    (test_files > 0).then_some(pb::Observations { test_files, changed_test_files })
}

impl From<ImportFailure> for Status {
    fn from(failure: ImportFailure) -> Status {
        match failure {
            ImportFailure::Pending | ImportFailure::Changed(_) | ImportFailure::Storage(_) => {
                Status::failed_precondition(failure.to_string())
            }
            _ => invalid(failure),
        }
    }
}
