//! Follows places from the work tree back through the commits, newest first, until each is found to be new.
//!
//! At a merge, a place follows only the parent that has it unchanged, if one does. So a commit whose change was
//! dropped is not listed, and most branches are never entered.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::change::{Alteration, AlterationKind, is_changed_by_merge};
use super::compare::Difference;
use super::place::{Place, Shape};
use super::predecessor::Predecessor;
use super::step::{Archive, Step, Unread};
use crate::model::{RelPath, Span};
use crate::source::SkipReason;
use crate::source::git::{GitId, LogEntry};

/// The commits that `git blame` is told to pass over, by the convention that forges follow.
const IGNORED_COMMITS_FILE: &str = ".git-blame-ignore-revs";

/// Why nothing earlier than some commit is known.
#[derive(Clone, Debug, PartialEq)]
pub enum HistoryEnd {
    Shallow,
    /// A partial clone lacks the version before.
    Missing,
    Unread(SkipReason),
    /// It seems new, in a commit that changed more files than were searched.
    Crowded,
    /// The time was up, or the number of commits.
    Stopped,
}

#[derive(Clone)]
pub(super) struct Trail {
    /// Which of the request's subjects it belongs to.
    pub subject: usize,
    /// Whether the subject begins where this does. Its further fragments only add to it.
    pub is_primary: bool,
    pub place: Place,
}

#[derive(Default)]
pub(super) struct Findings {
    /// By commit and subject. No commit stands for the uncommitted work.
    pub alterations: BTreeMap<(Option<GitId>, usize), Alteration>,
    pub reformattings: FxHashSet<(GitId, usize)>,
    pub ends: Vec<(usize, GitId, HistoryEnd)>,
    /// The commits that have an alteration, each before its parents and else the latest first.
    pub order: Vec<Rc<LogEntry>>,
}

/// A commit that some trail has reached.
struct Visit {
    entry: Rc<LogEntry>,
    /// Those that trails went on to.
    parents: Vec<GitId>,
    waiting: Vec<Trail>,
    /// Commits may be out of order in time, so a trail can arrive again by another way.
    arrived: Vec<(usize, RelPath, Span)>,
}

pub(super) struct Walk<'a> {
    archive: &'a Archive<'a>,
    with_diffs: bool,
    ignored: FxHashSet<GitId>,
    visits: FxHashMap<GitId, Visit>,
    /// The latest first, and of equals the one that has waited longest.
    queue: BinaryHeap<(i64, Reverse<usize>, GitId)>,
    queued: usize,
    findings: Findings,
}

impl<'a> Walk<'a> {
    pub fn new(archive: &'a Archive<'a>, with_diffs: bool) -> Walk<'a> {
        let (ignored, visits, queue, findings) = Default::default();
        Walk { archive, with_diffs, ignored, visits, queue, queued: 0, findings }
    }

    /// `trails` start in the work tree.
    pub fn run(mut self, trails: Vec<Trail>, most_commits: usize) -> Findings {
        let head = Vec::from_iter(self.archive.head.clone());
        self.ignored = head.first().and_then(|head| self.ignored_commits(head)).unwrap_or_default();
        self.follow(None, &head, trails);
        while let Some((_, _, id)) = self.queue.pop() {
            let Some(visit) = self.visits.get_mut(&id) else { continue };
            let (entry, trails) = (visit.entry.clone(), std::mem::take(&mut visit.waiting));
            let parents = entry.parents.iter().map(|id| match self.visits.get(id) {
                Some(known) => Ok(known.entry.clone()),
                None => self.archive.log.entry(*id).map(Rc::new),
            });
            let end = match parents.collect::<Result<Vec<_>, _>>() {
                _ if entry.is_cut_off => HistoryEnd::Shallow,
                _ if self.visits.len() > most_commits || self.archive.snapshot.is_cancelled() => HistoryEnd::Stopped,
                Err(_) => HistoryEnd::Missing,
                Ok(parents) => {
                    self.follow(Some(&entry), &parents, trails);
                    continue;
                }
            };
            self.findings.ends.extend(trails.iter().map(|trail| (trail.subject, id, end.clone())));
        }
        self.findings.order = self.in_order(head.first().map(|head| head.id));
        self.findings
    }

    fn ignored_commits(&self, head: &LogEntry) -> Option<FxHashSet<GitId>> {
        let log = &self.archive.log;
        let blob = log.blob_at(head.tree, &log.work_tree().join(IGNORED_COMMITS_FILE)).ok()??;
        let file = self.archive.read(&RelPath::parse(IGNORED_COMMITS_FILE).ok()?, blob).ok()?;
        Some(file.text.as_str().lines().filter_map(|line| line.split('#').next()?.trim().parse().ok()).collect())
    }

    fn follow(&mut self, child: Option<&LogEntry>, parents: &[Rc<LogEntry>], trails: Vec<Trail>) {
        let (archive, id) = (self.archive, child.map(|child| child.id));
        let steps = Vec::from_iter(parents.iter().map(|parent| Step::new(archive, child, parent)));
        for trail in trails {
            let file = &trail.place.file;
            let has_file = |parent: &&Rc<LogEntry>| {
                file.blob.is_some() && archive.blob_at(parent, &file.path).is_ok_and(|blob| blob == file.blob)
            };
            if let Some(parent) = parents.iter().find(has_file) {
                self.pass_on(id, parent, trail);
                continue;
            }
            let (found, unread) = predecessors(&steps, &trail.place);
            let is_crowded = found.is_empty() && steps.iter().any(|step| step.is_partial.take());
            let end = unread.map(|unread| match unread {
                Unread::Missing => HistoryEnd::Missing,
                Unread::Skipped(reason) => HistoryEnd::Unread(reason),
            });
            // Without the version before, nothing shows that the change to the file was one to this.
            if end.is_none() {
                self.record(id, &trail, &Vec::from_iter(found.iter().map(|(_, it)| it)), parents.len() > 1);
            }
            let end = end.or(is_crowded.then_some(HistoryEnd::Crowded));
            let at = id.or(parents.first().map(|head| head.id));
            self.findings.ends.extend(end.zip(at).map(|(end, at)| (trail.subject, at, end)));
            for (at, Predecessor { place, .. }) in found {
                self.pass_on(id, &parents[at], Trail { place, ..trail.clone() });
            }
        }
    }

    fn record(&mut self, id: Option<GitId>, trail: &Trail, earlier: &[&Predecessor], is_merge: bool) {
        let (now, first) = (&trail.place, earlier.first().copied());
        let alteration = match first {
            None if trail.is_primary => Some(Alteration::new(AlterationKind::Added, now)),
            None => Some(Alteration::new(AlterationKind::Edited, now)),
            Some(_) if is_merge && earlier.len() > 1 => {
                is_changed_by_merge(now, earlier).then(|| Alteration::new(AlterationKind::Edited, now))
            }
            Some(first) => Alteration::since(first, now),
        };
        let is_ignored = id.is_some_and(|id| self.ignored.contains(&id)) && first.is_some();
        let Some(alteration) = alteration.filter(|it| !(is_ignored && it.kind == AlterationKind::Edited)) else {
            let is_reformatted = !is_merge && first.is_some_and(|it| it.difference != Difference::None);
            self.findings.reformattings.extend(id.filter(|_| is_reformatted).map(|id| (id, trail.subject)));
            return;
        };
        let alteration = if self.with_diffs { alteration.with_diff(first, now) } else { alteration };
        match self.findings.alterations.get_mut(&(id, trail.subject)) {
            Some(other) => other.absorb(alteration),
            None => _ = self.findings.alterations.insert((id, trail.subject), alteration),
        }
    }

    fn pass_on(&mut self, child: Option<GitId>, parent: &Rc<LogEntry>, trail: Trail) {
        if let Some(child) = child.and_then(|id| self.visits.get_mut(&id)).filter(|it| !it.parents.contains(&parent.id))
        {
            child.parents.push(parent.id);
        }
        let unvisited =
            || Visit { entry: parent.clone(), parents: Vec::new(), waiting: Vec::new(), arrived: Vec::new() };
        let visit = self.visits.entry(parent.id).or_insert_with(unvisited);
        let (path, span) = (&trail.place.file.path, trail.place.span);
        let is_same = |other: &Span| match trail.place.shape {
            Shape::Lines => other.encloses(span),
            _ => other.start == span.start,
        };
        if visit.arrived.iter().any(|other| other.0 == trail.subject && other.1 == *path && is_same(&other.2)) {
            return;
        }
        visit.arrived.push((trail.subject, path.clone(), span));
        if visit.waiting.is_empty() {
            self.queued += 1;
            self.queue.push((parent.time, Reverse(self.queued), parent.id));
        }
        // Two branches may bring lines that overlap, and each further merge would double them.
        let overlaps = |other: &&mut Trail| {
            let (theirs, is_lines) = (other.place.span, matches!(other.place.shape, Shape::Lines));
            is_lines
                && other.subject == trail.subject
                && other.place.file.path == *path
                && theirs.start < span.end
                && span.start < theirs.end
        };
        match visit.waiting.iter_mut().find(overlaps).map(|other| &mut other.place.span) {
            Some(other) => *other = Span { start: other.start.min(span.start), end: other.end.max(span.end) },
            None => visit.waiting.push(trail),
        }
    }

    fn in_order(&self, head: Option<GitId>) -> Vec<Rc<LogEntry>> {
        let mut children = FxHashMap::<GitId, usize>::default();
        self.visits.values().flat_map(|visit| &visit.parents).for_each(|id| *children.entry(*id).or_default() += 1);
        let listed: FxHashSet<GitId> = self.findings.alterations.keys().filter_map(|(id, _)| *id).collect();
        let keyed = |id: GitId| self.visits.get(&id).map(|visit| (visit.entry.time, id));
        let (mut ready, mut order) = (BinaryHeap::from_iter(head.and_then(keyed)), Vec::new());
        while let Some((_, id)) = ready.pop() {
            let visit = &self.visits[&id];
            order.extend(listed.contains(&id).then(|| visit.entry.clone()));
            for parent in &visit.parents {
                let unlisted = children.entry(*parent).and_modify(|count| *count -= 1).or_default();
                ready.extend(keyed(*parent).filter(|_| *unlisted == 0));
            }
        }
        order
    }
}

/// What a place was in each parent that is to be followed, by the parent's index; and why one could not be read.
fn predecessors(steps: &[Step], now: &Place) -> (Vec<(usize, Predecessor)>, Option<Unread>) {
    let mut near = Vec::new();
    for (at, step) in steps.iter().enumerate() {
        match step.near(now) {
            Ok(Some(same)) if same.difference == Difference::None && Alteration::since(&same, now).is_none() => {
                return (vec![(at, same)], None);
            }
            found => near.push(found),
        }
    }
    let (mut found, mut unread) = (Vec::new(), None);
    for (at, (step, near)) in steps.iter().zip(near).enumerate() {
        match near.and_then(|near| step.far(now, near)) {
            Ok(predecessor) => found.extend(predecessor.map(|it| (at, it))),
            Err(why) => unread = Some(why),
        }
    }
    (found, unread)
}
