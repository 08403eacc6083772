//! An edit that is checked against any snapshot, such as one with unsaved buffers, and cannot be written.

use super::{EditReport, checked};
use crate::edit::{EditPlan, Refusal};
use crate::workspace::{Changed, Snapshot};

impl EditReport {
    /// What a dry run of the plan would report, with what `planner` gave besides.
    pub fn preview<T>(
        snapshot: &Snapshot,
        planner: impl FnOnce(&Snapshot) -> Result<(EditPlan, T), Refusal>,
    ) -> Result<(EditReport, T), Refusal> {
        if snapshot.pending_files() > 0 {
            return Err(Refusal::new("files are still being indexed, so uses could be missed; ask again shortly"));
        }
        let (plan, rest) = planner(snapshot)?;
        let report = checked(snapshot, plan)?;
        // What a planner found after that may be only a part.
        match snapshot.changing_files().pop() {
            Some(path) => Err(Changed(path).into()),
            None => Ok((report, rest)),
        }
    }
}
