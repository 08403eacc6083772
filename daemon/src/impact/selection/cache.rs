//! What selection keeps between requests: each file's summary, the graph of the latest files, and recent commits.

use std::path::PathBuf;
use std::sync::Arc;

use ctxd_code::selection::{SummarizedFile, TestGraph, UseSummary, WiredParts};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::allocator::release_memory;
use crate::lang::{is_manifest, source_file};
use crate::model::{FileFacts, RelPath, Role, Text};
use crate::source::git::Repository;
use crate::workspace::{File, Snapshot};

const RECENT_COMMITS: usize = 200;
/// A larger commit reformats or renames, and says nothing of what belongs together.
const MAX_FILES_OF_COMMIT: usize = 30;

/// The files that each of some commits changed.
type History = Arc<Vec<Vec<RelPath>>>;

#[derive(Default)]
pub(super) struct SelectionCache {
    code: Mutex<Code>,
    /// With the commit that it leads up to.
    history: Mutex<(Option<String>, History)>,
}

#[derive(Default)]
struct Code {
    summaries: FxHashMap<RelPath, (File, Arc<UseSummary>)>,
    /// With all files of its snapshot, since a manifest too decides what an import means.
    graph: Option<(Vec<File>, Arc<TestGraph>)>,
    /// What frameworks add to that graph.
    wired: WiredParts,
}

fn is_same(a: &File, b: &File) -> bool {
    Arc::ptr_eq(a, b) || (&a.path, a.content, a.role, a.language) == (&b.path, b.content, b.role, b.language)
}

impl SelectionCache {
    /// Requests take turns, so that no two build a graph at once.
    pub fn graph(&self, snapshot: &Snapshot) -> Arc<TestGraph> {
        let mut code = self.code.lock();
        let kept = code.graph.take().filter(|(files, _)| files.len() == snapshot.files().len());
        let differing = |files: &[File]| {
            let pairs = files.iter().zip(snapshot.files()).filter(|(a, b)| !is_same(a, b));
            Vec::from_iter(pairs.map(|(a, b)| (a.clone(), b.clone())))
        };
        let mut kept = kept.map(|(files, graph)| (differing(&files), files, graph));
        if let Some((_, files, graph)) = kept.take_if(|(differing, ..)| differing.is_empty()) {
            return code.graph.insert((files, graph)).1.clone();
        }
        let is_edit = |(a, b): &(File, File)| {
            (&a.path, a.role, a.language) == (&b.path, b.role, b.language)
                && b.language.is_some_and(|it| it.holds_code() && !it.running.configures(&b.path))
                && !is_manifest(&b.path)
        };
        // It still holds if code was only edited, and no summary has changed for it. Settings may move imports.
        let mut kept = kept.filter(|(differing, ..)| differing.iter().all(is_edit)).map(|(.., graph)| graph);
        let (mut earlier, mut summarized) = (std::mem::take(&mut code.summaries), Vec::new());
        for file in snapshot.files() {
            let Some(language) = file.language.filter(|language| language.holds_code()) else { continue };
            let of =
                |facts: &FileFacts, text: &Text| Arc::new(UseSummary::of(&file.path, file.role, language, facts, text));
            let before = earlier.remove(&file.path);
            let known = before.as_ref().filter(|(known, _)| is_same(known, file)).map(|(_, it)| it.clone());
            let summary = known.or_else(|| match file.role {
                _ if snapshot.is_cancelled() => None,
                Role::Minified => Some(of(&FileFacts::default(), &Text::new(""))),
                _ => Some(of(&*snapshot.facts(file).ok()?, &*snapshot.text(file).ok()?)),
            });
            code.summaries.extend(summary.clone().map(|summary| (file.path.clone(), (file.clone(), summary))));
            // A file without facts counts as one that may run anything.
            let summary = summary.unwrap_or_else(|| of(&FileFacts::default(), &Text::new("")));
            if before.is_none_or(|(_, before)| !Arc::ptr_eq(&before, &summary) && before != summary) {
                kept = None;
            }
            let file = source_file(file.path.clone(), file.language, file.role);
            summarized.push(SummarizedFile { file, language, summary });
        }
        let wired = WiredParts::of(snapshot, &summarized);
        let graph = kept.filter(|_| wired == code.wired).unwrap_or_else(|| {
            let graph = TestGraph::new(snapshot, summarized, &wired);
            release_memory();
            Arc::new(graph)
        });
        if !snapshot.is_cancelled() && snapshot.changing_files().is_empty() {
            code.graph = Some((snapshot.files().cloned().collect(), graph.clone()));
            code.wired = wired;
        }
        graph
    }

    /// Empty where git cannot tell, as it only serves the order.
    pub fn history(&self, snapshot: &Snapshot) -> History {
        let (mut history, head) = (self.history.lock(), &snapshot.head().revision);
        if history.0 != *head {
            let repository = Repository::discover(snapshot.root());
            let commits = repository.map(|it| it.recent_changes(RECENT_COMMITS, MAX_FILES_OF_COMMIT));
            let inside = |paths: &Vec<PathBuf>| paths.iter().filter_map(|it| snapshot.root().strip(it)).collect();
            *history = (head.clone(), Arc::new(commits.iter().flatten().map(inside).collect()));
        }
        history.1.clone()
    }
}
