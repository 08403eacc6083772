//! What an edit has led to, read from the snapshot after it: the symbols that it wrote, their callers and tests, and
//! new errors.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::rewrite::RewrittenFile;
use super::version::version_of;
use crate::diagnostics::{Baseline, CheckOrder, CheckReport, Dependants, Novelty, check};
use crate::impact::{ChangeKind, DEFAULT_DEPTH, Impact, Subjects, changes_from, impact};
use crate::model::ContentId;
use crate::navigate::{View, excerpts};
use crate::servers::Servers;
use crate::symbols::{Target, facts_with_routes, group_of};
use crate::workspace::{Definition, File, Snapshot};

/// The files are written by now, and the answer that says so should not wait long.
const MAX_TIME: Duration = Duration::from_secs(8);
const MAX_DEPENDANTS: usize = 20;

pub struct WrittenSymbol {
    /// The primary fragment of its group.
    pub definition: Definition,
    /// Of its full view.
    pub version: String,
}

/// The outermost symbols whose names stand in new text.
pub fn written_symbols<'a>(snapshot: &'a Snapshot, files: &'a [RewrittenFile]) -> impl Iterator<Item = WrittenSymbol> {
    let in_file = |it: &'a RewrittenFile| {
        let file = as_written(snapshot, it)?.clone();
        let facts = facts_with_routes(snapshot, &file).ok()?;
        let place = |index| it.written_at(facts.symbol(index).name_span.start);
        let is_outermost =
            |&index: &u32| place(index).is_some() && facts.symbol(index).parent.and_then(place) != place(index);
        let indexes = (0..facts.symbols.len() as u32).filter(is_outermost);
        Some(Vec::from_iter(indexes.map(|index| Definition { file: file.clone(), facts: facts.clone(), index })))
    };
    let mut seen = FxHashSet::default();
    let groups = files.iter().filter_map(in_file).flatten().map(|definition| group_of(snapshot, &definition));
    groups.filter(move |group| seen.insert(group.handle())).filter_map(|group| {
        let definition = group.primary().clone();
        let shown = excerpts(snapshot, &Target::Group(group), View::Full).ok()?;
        Some(WrittenSymbol { definition, version: version_of(snapshot, &shown).ok()? })
    })
}

/// None if it could not be worked out in time, or the snapshot lacks what was written.
pub fn consequences(snapshot: &Snapshot, files: &[RewrittenFile]) -> Option<Impact> {
    let limited = snapshot.until(Instant::now() + MAX_TIME);
    let found = impact(&Servers::unless(true, &limited), &subjects(&limited, files)?, DEFAULT_DEPTH);
    (!limited.is_cancelled()).then_some(found)
}

/// The errors that are not known to be older than the edit. None if the snapshot lacks what was written.
pub fn new_errors(snapshot: &Snapshot, files: &[RewrittenFile], is_syntax_only: bool) -> Option<CheckReport> {
    if !has_all(snapshot, files) {
        return None;
    }
    let dependants = &match is_syntax_only || !snapshot.config().lsp.enabled {
        true => Dependants::default(),
        false => Dependants::of(snapshot, &outward(subjects(snapshot, files)?)),
    };
    let baseline = &Baseline::before_edit(files.iter().map(|it| (&it.file, it.old_text.clone())));
    let order = CheckOrder { named: None, baseline, dependants, max_dependants: MAX_DEPENDANTS, wants_warnings: false };
    let mut report = check(&Servers::unless(is_syntax_only, snapshot).hurried(), &order);
    report.diagnostics.retain(|it| it.novelty != Novelty::Old);
    Some(report)
}

fn subjects(snapshot: &Snapshot, files: &[RewrittenFile]) -> Option<Subjects> {
    let earlier = files.iter().map(|it| (&it.file, it.old_text.clone(), it.old_facts.clone()));
    has_all(snapshot, files).then(|| changes_from(snapshot, earlier))
}

/// The likeliest to break other files first. A new body of a function seldom does, and most edits are only that.
fn outward(mut subjects: Subjects) -> Subjects {
    subjects.list.retain(|subject| {
        subject.change != ChangeKind::Edited || subject.definition().is_none_or(|it| !it.symbol().kind.is_callable())
    });
    subjects.list.sort_by_key(|subject| subject.change);
    subjects
}

fn has_all(snapshot: &Snapshot, files: &[RewrittenFile]) -> bool {
    snapshot.pending_files() == 0 && files.iter().all(|it| as_written(snapshot, it).is_some())
}

fn as_written<'a>(snapshot: &'a Snapshot, it: &RewrittenFile) -> Option<&'a File> {
    snapshot.file(it.file.path.as_str()).filter(|file| file.content == ContentId::of(&it.bytes.after))
}
