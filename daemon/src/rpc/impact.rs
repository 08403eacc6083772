//! The `Impact` service, and the answer of its first method.

use ctxd_proto::v1 as pb;
use tonic::{Request, Response, Status};

use super::across::answer_across;
use super::memory::mentions;
use super::request::{Reply, Setting, answer, invalid};
use super::services::Api;
use super::wire::{batch, enclosing};
use super::{cite, history, map, select_tests, unseen};
use crate::across::{Purpose, importers};
use crate::impact::{
    DEFAULT_DEPTH, ImpactListing, ListedTest, MAX_DEPTH, Reached, Review, Subject, Subjects, changes_since, impact,
    line_of,
};
use crate::model::Evidence;
use crate::navigate::QuotedLine;
use crate::servers::Servers;
use crate::workspace::{Registry, Snapshot};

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
        let setting = Setting::of(&request.workspace_root).across(request.across, Purpose::Users, &request.symbols);
        let setting = Setting { since: request.symbols.is_empty().then(|| request.since.clone()), ..setting };
        let registry = self.registry.clone();
        answer_across(&self.registry, setting, move |snapshot| respond(&registry, snapshot, &request, depth)).await
    }

    async fn select_tests(&self, request: Request<pb::SelectTestsRequest>) -> Reply<pb::SelectTestsResponse> {
        let (root, request) = (request.get_ref().workspace_root.clone(), request.into_inner());
        let (response, freshness) =
            answer(&self.registry, &root, move |snapshot| select_tests::respond(snapshot, &request)).await?;
        Ok(Response::new(pb::SelectTestsResponse { freshness: Some(freshness), ..response }))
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

fn respond(
    registry: &Registry,
    snapshot: &Snapshot,
    request: &pb::ImpactRequest,
    depth: u32,
) -> Result<pb::ImpactResponse, Status> {
    let (mut response, servers) = (pb::ImpactResponse::default(), Servers::unless(request.syntax_only, snapshot));
    let mut subjects = if request.symbols.is_empty() {
        let (base, subjects) = changes_since(snapshot, &request.since).map_err(invalid)?;
        response.base = base.revision().unwrap_or_default();
        let inner = base.each.iter().filter(|(folder, _)| !folder.is_root());
        response.repositories = Vec::from_iter(inner.map(|(folder, base)| pb::ComparedRepository {
            path: folder.to_string(),
            base: base.revision().unwrap_or_default(),
        }));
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
    if !request.across && !subjects.list.is_empty() {
        subjects.importers = importers(registry, snapshot, subjects.list.iter().map(|it| &it.path));
    }
    let impact = impact(&servers, &subjects, depth);
    let max_bytes = (request.max_bytes > 0).then_some(request.max_bytes as usize);
    let listing = ImpactListing::new(snapshot, &subjects, &impact, max_bytes);
    response.notes.extend(servers.notes());
    response.companions = history::untouched(snapshot.home(), &subjects, &mut response.notes);
    response.memories = mentions(snapshot, listing.code, &mut response.notes);
    let test = |ListedTest { test, command, tests_in_file }: ListedTest| pb::Affected {
        reason: test.reason(),
        command: command.unwrap_or_default(),
        tests_in_file: tests_in_file as u32,
        ..place(snapshot, test)
    };
    Ok(pb::ImpactResponse {
        subjects: subjects.list.iter().map(|it| subject(snapshot, it)).collect(),
        affected: listing.affected.into_iter().map(|it| place(snapshot, it)).collect(),
        tests: listing.tests.into_iter().map(test).collect(),
        review: request.symbols.is_empty().then(|| review(snapshot, &impact.review, listing.entries)),
        first_commands: listing.first_commands,
        first_files: listing.first_files as u32,
        total_direct: listing.total_direct as u32,
        total_reached: (impact.affected.len() - listing.total_direct) as u32,
        total_tests: impact.test_count() as u32,
        total_test_files: impact.tests.len() as u32,
        command_files: impact.tests.len() as u32,
        unseen: Some(unseen::unseen(&impact.unseen)),
        commands: impact.run.commands,
        has_uncompared_changes: subjects.is_cut,
        tests_left_out: impact.run.left_out,
        blind_spots: impact.blind_spots,
        ..response
    })
}

fn review(snapshot: &Snapshot, review: &Review, entries: usize) -> pb::Review {
    let first = |places: &[Reached], most| places.iter().take(most).map(|it| place(snapshot, it)).collect();
    let per_subject = (entries / review.used_outside.len().max(1)).max(1);
    let used_outside = review.used_outside.iter().map(|uses| pb::OutsideUses {
        subject: uses.subject as u32,
        known: uses.known as u32,
        leads: (uses.places.len() - uses.known) as u32,
        places: first(&uses.places, per_subject),
    });
    let untested =
        review.untested.iter().map(|it| pb::Untested { subject: it.subject as u32, open_ended: it.is_open_ended });
    pb::Review {
        broken: first(&review.broken, entries),
        total_broken: review.broken.len() as u32,
        maybe_broken: first(&review.maybe_broken, entries),
        total_maybe_broken: review.maybe_broken.len() as u32,
        spelled_still: Some(unseen::unseen(&review.spelled_still)),
        unlikely: review.unlikely as u32,
        used_outside: used_outside.collect(),
        untested: untested.collect(),
        known_uses: review.known_uses as u32,
        leads: review.leads as u32,
        uses_in_diff: review.uses_in_diff as u32,
    }
}

fn subject(snapshot: &Snapshot, subject: &Subject) -> pb::Subject {
    let now = subject.file.as_ref().map(|file| enclosing(snapshot, file, subject.definition())).unwrap_or_default();
    pb::Subject {
        symbol: subject.qualified_name(),
        path: subject.path.to_string(),
        line: now.start_line,
        handle: now.handle,
        change: subject.change.as_str().into(),
        was: subject.former_name().unwrap_or_default(),
        repository: String::new(),
    }
}

pub(super) fn place(snapshot: &Snapshot, place: &Reached) -> pb::Affected {
    let around = enclosing(snapshot, &place.file, place.from.as_ref());
    let QuotedLine { line, column, text } = line_of(snapshot, place).unwrap_or_default();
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
        misfit: place.misfit.clone().unwrap_or_default(),
        rule: place.rule.unwrap_or_default().into(),
        text,
        ..pb::Affected::default()
    }
}
