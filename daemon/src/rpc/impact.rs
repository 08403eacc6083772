//! The `Impact` service, and the answer of its first method.

use ctxd_proto::v1 as pb;
use tonic::{Request, Response, Status};

use super::memory::mentions;
use super::request::{Reply, answer, invalid};
use super::services::Api;
use super::wire::{batch, enclosing};
use super::{cite, map, unseen};
use crate::impact::{
    ChangeKind, DEFAULT_DEPTH, Impact, MAX_DEPTH, Reached, Runner, Subject, Subjects, changes_since, impact,
};
use crate::memory::Code;
use crate::model::{Evidence, clip};
use crate::servers::Servers;
use crate::workspace::Snapshot;

const DEFAULT_MAX_BYTES: usize = 4000;
/// Tests get this share of the text, and more where the other lists leave room by these generous estimates.
const BYTES_PER_TEST_FILE: usize = 800;
const FRAME_BYTES: usize = 1000;
const PLACE_LINE_BYTES: usize = 160;
const TEST_LINE_BYTES: usize = 300;
const BYTES_PER_ENTRY: usize = 40;
const MIN_ENTRIES: usize = 500;
const MAX_LINE_BYTES: usize = 100;

#[tonic::async_trait]
impl pb::impact_server::Impact for Api {
    async fn impact(&self, request: Request<pb::ImpactRequest>) -> Reply<pb::ImpactResponse> {
        let request = request.into_inner();
        if !request.symbols.is_empty() && !request.since.is_empty() {
            return Err(invalid("give either `symbols` or `since`, not both"));
        }
        let depth = match request.depth {
            0 => DEFAULT_DEPTH,
            depth @ ..=MAX_DEPTH => depth,
            depth => return Err(invalid(format!("depth {depth} is more than the most, {MAX_DEPTH}"))),
        };
        let root = request.workspace_root.clone();
        let (response, freshness) =
            answer(&self.registry, &root, move |snapshot| respond(snapshot, &request, depth)).await?;
        Ok(Response::new(pb::ImpactResponse { freshness: Some(freshness), ..response }))
    }

    async fn repo_map(&self, request: Request<pb::RepoMapRequest>) -> Reply<pb::RepoMapResponse> {
        let (root, request) = (request.get_ref().workspace_root.clone(), request.into_inner());
        let (response, freshness) =
            answer(&self.registry, &root, move |snapshot| map::respond(snapshot, &request)).await?;
        Ok(Response::new(pb::RepoMapResponse { freshness: Some(freshness), ..response }))
    }

    async fn cite(&self, request: Request<pb::CiteRequest>) -> Reply<pb::CiteResponse> {
        let pb::CiteRequest { workspace_root: root, targets } = request.into_inner();
        let (response, freshness) =
            answer(&self.registry, &root, move |snapshot| cite::respond(snapshot, &targets)).await?;
        Ok(Response::new(pb::CiteResponse { freshness: Some(freshness), ..response }))
    }
}

fn respond(snapshot: &Snapshot, request: &pb::ImpactRequest, depth: u32) -> Result<pb::ImpactResponse, Status> {
    let (mut response, servers) = (pb::ImpactResponse::default(), Servers::unless(request.syntax_only, snapshot));
    let subjects = if request.symbols.is_empty() {
        let (base, subjects) = changes_since(snapshot, &request.since).map_err(invalid)?;
        response.base = base.revision().unwrap_or_default();
        response
            .notes
            .extend(base.is_fork_point.then(|| format!("compared with where HEAD parted from {}", request.since)));
        subjects
    } else {
        let (named, errors) =
            batch(snapshot, "symbols", &request.symbols, String::clone, |it| Subject::named(&servers, it))?;
        response.errors = errors;
        Subjects::new(named.into_iter().flatten().collect(), Vec::new())
    };
    let Impact { affected, tests, run, blind_spots, unseen } = impact(&servers, &subjects, depth);

    let max_bytes = if request.max_bytes == 0 { DEFAULT_MAX_BYTES } else { request.max_bytes as usize };
    let entries = (max_bytes / BYTES_PER_ENTRY).max(MIN_ENTRIES);
    let spare_bytes = max_bytes.saturating_sub(FRAME_BYTES + (subjects.list.len() + affected.len()) * PLACE_LINE_BYTES);
    let first_files = (max_bytes / BYTES_PER_TEST_FILE).max(spare_bytes / TEST_LINE_BYTES).max(1).min(tests.len());
    let runner = Runner::new(snapshot);
    // Each file that the text shows gets its share of the entries, however many tests the first one has.
    let per_file = if tests.iter().map(|file| file.tests.len()).sum::<usize>() > entries {
        entries / first_files
    } else {
        entries
    };
    let listed = tests.iter().flat_map(|file| file.tests.iter().take(per_file).map(|test| (test, file.tests.len())));
    let shown_tests = listed.take(entries).map(|(test, count)| pb::Affected {
        reason: test.reason(),
        command: runner.command(test).unwrap_or_default(),
        tests_in_file: count as u32,
        ..place(snapshot, test)
    });
    let total_direct = affected.iter().filter(|place| place.distance == 1).count();
    let (direct, reached) = affected.split_at(total_direct);
    let shown = direct.iter().take(entries).chain(reached.iter().take(entries));
    response.notes.extend(servers.notes());
    let users = affected
        .iter()
        .take(entries)
        .filter_map(|place| Some(Code { steps: place.distance, ..Code::of_definition(place.from.as_ref()?) }));
    response.memories = mentions(snapshot, subjects.list.iter().flat_map(code_of).chain(users), &mut response.notes);
    Ok(pb::ImpactResponse {
        subjects: subjects.list.iter().map(|it| subject(snapshot, it)).collect(),
        affected: shown.map(|it| place(snapshot, it)).collect(),
        tests: shown_tests.collect(),
        commands: run.commands,
        command_files: tests.len() as u32,
        first_commands: runner.commands(tests[..first_files].iter().map(|it| &it.file)).0,
        first_files: first_files as u32,
        has_uncompared_changes: subjects.is_cut,
        tests_left_out: run.left_out,
        unseen: Some(unseen::unseen(&unseen)),
        blind_spots,
        total_direct: total_direct as u32,
        total_reached: reached.len() as u32,
        total_tests: tests.iter().map(|file| file.tests.len() as u32).sum(),
        total_test_files: tests.len() as u32,
        ..response
    })
}

/// As it is and as it was, since a memory is still tied to the old name.
fn code_of(subject: &Subject) -> Vec<Code> {
    let was = subject.former.iter().map(|former| Code {
        path: former.path.clone(),
        symbol: former.qualified_name(),
        steps: 0,
    });
    match (&subject.group, &subject.file) {
        (Some(group), _) => was.chain(group.fragments.iter().map(Code::of_definition)).collect(),
        (None, Some(file)) if subject.former.is_none() => vec![Code::of_file(file)],
        (None, _) => was.collect(),
    }
}

fn subject(snapshot: &Snapshot, subject: &Subject) -> pb::Subject {
    let now = subject.file.as_ref().map(|file| enclosing(snapshot, file, subject.definition())).unwrap_or_default();
    let was = subject.former.as_ref().and_then(|former| match subject.change {
        ChangeKind::Renamed => former.qualified_name(),
        ChangeKind::Moved => Some(former.path.to_string()),
        _ => None,
    });
    pb::Subject {
        symbol: subject.qualified_name(),
        path: subject.path.to_string(),
        line: now.start_line,
        handle: now.handle,
        change: subject.change.as_str().into(),
        was: was.unwrap_or_default(),
    }
}

fn place(snapshot: &Snapshot, place: &Reached) -> pb::Affected {
    let around = enclosing(snapshot, &place.file, place.from.as_ref());
    let located = place.span.and_then(|span| Some((span, snapshot.text(&place.file).ok()?)));
    let (line, column) = located.as_ref().map(|(span, text)| text.position_of(span.start)).unwrap_or_default();
    let text =
        located.filter(|_| place.distance == 1).map(|(_, text)| clip(text.line(line).trim(), MAX_LINE_BYTES).into());
    pb::Affected {
        path: place.file.path.to_string(),
        line,
        column,
        symbol: around.qualified_name,
        handle: around.handle,
        views: around.views,
        kind: place.link.as_str().into(),
        evidence: place.evidence.as_str().into(),
        candidates: if let Evidence::Name { candidates } = place.evidence { candidates } else { 0 },
        distance: place.distance,
        via: place.via.to_vec(),
        dangling: place.is_dangling,
        now: place.now.clone().unwrap_or_default(),
        text: text.unwrap_or_default(),
        ..pb::Affected::default()
    }
}
