//! The answer of `SelectTests`.

use ctxd_proto::v1 as pb;
use tonic::Status;

use super::request::invalid;
use super::wire::{batch, enclosing};
use crate::impact::{Runner, SelectedTest, Subject, Subjects, changes_since, select_tests};
use crate::model::{Evidence, some_of};
use crate::servers::Servers;
use crate::workspace::Snapshot;

pub(super) fn respond(
    snapshot: &Snapshot,
    request: &pb::SelectTestsRequest,
) -> Result<pb::SelectTestsResponse, Status> {
    let (mut response, servers) = (pb::SelectTestsResponse::default(), Servers::unless(request.syntax_only, snapshot));
    let subjects = if request.symbols.is_empty() {
        let (base, subjects) = changes_since(snapshot, &request.since).map_err(invalid)?;
        response.base = base.revision().unwrap_or_default();
        response
            .notes
            .extend(base.is_fork_point.then(|| format!("compared with where HEAD parted from {}", request.since)));
        subjects
    } else if request.since.is_empty() {
        let (named, errors) =
            batch(snapshot, "symbols", &request.symbols, String::clone, |it| Subject::named(&servers, it))?;
        response.errors = errors;
        Subjects::new(named.into_iter().flatten().collect(), Vec::new())
    } else {
        return Err(invalid("give either `symbols` or `since`, not both"));
    };
    let selection = select_tests(snapshot, &subjects);
    let (commands, others) = Runner::new(snapshot).commands(selection.tests.iter().map(|test| &test.file));
    if !others.is_empty() {
        let paths = Vec::from_iter(others.iter().map(|file| &file.path));
        response.notes.push(format!("no command runs these, as their runner is not known: {}", some_of(&paths)));
    }
    if let count @ 1.. = selection.cleared_by_observation {
        response.notes.push(format!("test files left out because they did not run this when observed: {count}"));
    }
    response.notes.extend(subjects.unseen.iter().cloned().chain(snapshot.gaps()).chain(servers.notes()));
    Ok(pb::SelectTestsResponse {
        tests: selection.tests.iter().map(|it| test(snapshot, it)).collect(),
        commands,
        total_test_files: selection.total_test_files as u32,
        total_subjects: subjects.list.len() as u32,
        everything_because: selection.everything_because,
        ..response
    })
}

fn test(snapshot: &Snapshot, test: &SelectedTest) -> pb::SelectedTest {
    let around = test.symbol.as_ref().map(|symbol| enclosing(snapshot, &test.file, Some(symbol)));
    let (symbol, handle) =
        around.map_or_else(|| (String::new(), test.file.handle().to_string()), |it| (it.qualified_name, it.handle));
    pb::SelectedTest {
        path: test.file.path.to_string(),
        symbol,
        handle,
        evidence: test.evidence.map_or("none", Evidence::as_str).into(),
        reason: test.reason.clone(),
        via: test.via.clone(),
    }
}
