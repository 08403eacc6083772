//! The `History` service, and the companions in an impact.

use std::collections::BTreeMap;

use ctxd_proto::v1 as pb;
use tonic::{Request, Response, Status};

use super::request::{Reply, answer};
use super::services::Api;
use super::wire::{batch, file_symbol, item_error, symbol};
use crate::history::{
    self, Alteration, CommitSummary, Companion, HistoryEnd, HistorySubject, MAX_FRAGMENTS, MAX_TIME, PastCommit,
    Reminder,
};
use crate::impact::{ChangeKind, Subjects};
use crate::workspace::Snapshot;

const DEFAULT_LIMIT: u32 = 1000;
const SHORT_ID_DIGITS: usize = 8;

#[tonic::async_trait]
impl pb::history_server::History for Api {
    async fn history(&self, request: Request<pb::HistoryRequest>) -> Reply<pb::HistoryResponse> {
        let (root, request) = (request.get_ref().workspace_root.clone(), request.into_inner());
        let (response, freshness) = answer(&self.registry, &root, move |snapshot| respond(snapshot, &request)).await?;
        Ok(Response::new(pb::HistoryResponse { freshness: Some(freshness), ..response }))
    }
}

fn respond(snapshot: &Snapshot, request: &pb::HistoryRequest) -> Result<pb::HistoryResponse, Status> {
    let named = |item: &String| Ok((item.clone(), HistorySubject::named(snapshot, item)?));
    let (found, errors) = batch(snapshot, "symbols", &request.symbols, String::clone, named)?;
    let (items, subjects): (Vec<String>, Vec<HistorySubject>) = found.into_iter().unzip();
    let history = history::history(snapshot, &subjects, request.diffs);
    let mut response = pb::HistoryResponse { errors, ..Default::default() };
    let (mut result_of, mut caveats) = (Vec::new(), BTreeMap::<String, Vec<&str>>::new());
    for ((item, subject), past) in items.iter().zip(&subjects).zip(history.subjects) {
        let result = response.results.len() as u32;
        result_of.push(result);
        let past = match past {
            Ok(past) => past,
            Err(error) => {
                response.errors.push(item_error(snapshot, item, error));
                continue;
            }
        };
        let sentences = past.ends.iter().map(|(commit, end)| describe_end(commit, end)).chain(fragments_note(subject));
        sentences.for_each(|sentence| caveats.entry(sentence).or_default().push(item));
        response.companions.extend(past.companions.into_iter().map(|it| companion(it, item.clone())));
        response.results.push(pb::HistoryResult {
            item: item.clone(),
            symbol: Some(described(snapshot, subject)),
            total: 0,
            reformattings: past.reformattings as u32,
            uncommitted: past.uncommitted.map(|it| change(result, it)),
            ends: past.ends.into_iter().map(|(commit, end)| wire_end(commit, &end)).collect(),
        });
    }
    let limit = if request.limit == 0 { DEFAULT_LIMIT } else { request.limit };
    for PastCommit { summary, is_merge, alterations, .. } in history.commits {
        let mut changes = Vec::from_iter(alterations.into_iter().map(|(index, it)| change(result_of[index], it)));
        changes.retain(|change| {
            let total = &mut response.results[change.result as usize].total;
            *total += 1;
            *total <= limit
        });
        let CommitSummary { id, date, author, subject, reason } = summary;
        let commit = pb::HistoryCommit { id, date, subject, author, reason, is_merge, changes };
        response.commits.extend(Some(commit).filter(|commit| !commit.changes.is_empty()));
    }
    let is_about_all = |items: &[&str]| items.len() == response.results.len();
    let word = |(note, items): (String, Vec<&str>)| match is_about_all(&items) {
        true => note,
        false => format!("{}: {note}", items.join(", ")),
    };
    response.notes = caveats.into_iter().map(word).collect();
    Ok(response)
}

/// The usual companions of the changed code that were not touched, with a note for each.
pub(super) fn untouched(snapshot: &Snapshot, subjects: &Subjects, notes: &mut Vec<String>) -> Vec<pb::Companion> {
    if subjects.touched.is_empty() {
        return Vec::new();
    }
    let edited = subjects.list.iter().filter(|it| matches!(it.change, ChangeKind::Edited | ChangeKind::Signature));
    let edited = Vec::from_iter(edited.filter_map(|subject| subject.definition()));
    let reminders = history::reminders(snapshot, &subjects.touched, &edited);
    notes.extend(reminders.iter().map(|Reminder { companion: Companion { path, together, counted }, of }| {
        format!("{path} usually changes with {of} ({together} of {counted} commits), and is untouched")
    }));
    reminders.into_iter().map(|it| companion(it.companion, it.of)).collect()
}

fn companion(Companion { path, together, counted }: Companion, of: String) -> pb::Companion {
    pb::Companion { path: path.to_string(), together, counted, of }
}

fn described(snapshot: &Snapshot, subject: &HistorySubject) -> pb::Symbol {
    match subject {
        HistorySubject::Symbol(group) => symbol(snapshot, group.primary()),
        HistorySubject::File(file) => file_symbol(snapshot, file),
        HistorySubject::Lines(file, lines) => {
            let (path, start_line, end_line) = (file.path.to_string(), lines.first, lines.last);
            pb::Symbol { path, start_line, end_line, ..Default::default() }
        }
    }
}

fn change(result: u32, alteration: Alteration) -> pb::HistoryChange {
    let Alteration { kind, is_edited, path, lines, former_name, former_path, diff } = alteration;
    pb::HistoryChange {
        result,
        kind: kind.as_str().into(),
        is_edited,
        path: path.to_string(),
        start_line: lines.first,
        end_line: lines.last,
        former_name: former_name.unwrap_or_default(),
        former_path: former_path.map(|path| path.to_string()).unwrap_or_default(),
        diff,
    }
}

fn wire_end(CommitSummary { id, date, .. }: CommitSummary, end: &HistoryEnd) -> pb::HistoryEnd {
    let cause = match end {
        HistoryEnd::Shallow => "shallow",
        HistoryEnd::Missing => "missing",
        HistoryEnd::Unread(_) => "unread",
        HistoryEnd::Crowded => "crowded",
        HistoryEnd::Stopped => "stopped",
    };
    pb::HistoryEnd { id, date, cause: cause.into() }
}

fn describe_end(commit: &CommitSummary, end: &HistoryEnd) -> String {
    let day = commit.date.split('T').next().unwrap_or_default();
    let at = format!("{} ({day})", &commit.id[..SHORT_ID_DIGITS]);
    match end {
        HistoryEnd::Shallow => format!(
            "this is a shallow clone: history ends at {at}, which had the code already; `git fetch --unshallow` \
             brings the rest"
        ),
        HistoryEnd::Missing => {
            format!("history ends at {at}, as this clone lacks what came before, and ctxd fetches nothing")
        }
        HistoryEnd::Unread(reason) => format!("history ends at {at}, as the version before is not read ({reason})"),
        HistoryEnd::Crowded => format!("{at} changed too many files to rule out that the code came from one of them"),
        HistoryEnd::Stopped => format!("stopped after {MAX_TIME:?} at {at}; earlier commits were not read"),
    }
}

fn fragments_note(subject: &HistorySubject) -> Option<String> {
    let HistorySubject::Symbol(group) = subject else { return None };
    let count = Some(group.fragments.len()).filter(|count| *count > MAX_FRAGMENTS)?;
    Some(format!("only {MAX_FRAGMENTS} of its {count} fragments were followed; name another by FILE:LINE"))
}
