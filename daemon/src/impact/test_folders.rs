//! Shortens test commands: a folder stands for its test files when all of them are selected.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lang::{Invocation, path_from};
use crate::model::RelPath;
use crate::workspace::{File, Snapshot};

/// Gives the invocations of such files their folder's selector. `invocation_of` is asked about files that were not
/// selected.
pub(super) fn name_folders(
    snapshot: &Snapshot,
    selected: &mut [(&File, Invocation)],
    invocation_of: impl Fn(&File) -> Option<Invocation>,
) {
    let mut commands = BTreeMap::<_, Vec<usize>>::new();
    for (at, (_, invocation)) in selected.iter().enumerate() {
        commands.entry((invocation.folder.clone(), invocation.program.clone())).or_default().push(at);
    }
    for members in commands.into_values() {
        let command = Vec::from_iter(members.iter().map(|&at| &selected[at]));
        for (member, selector) in folder_selectors(snapshot, &command, &invocation_of) {
            selected[members[member]].1.selector = Some(selector);
        }
    }
}

/// The new selectors for the files of one command, by their place in it.
fn folder_selectors(
    snapshot: &Snapshot,
    command: &[&(&File, Invocation)],
    invocation_of: &impl Fn(&File) -> Option<Invocation>,
) -> Vec<(usize, String)> {
    let Some((first, folders)) = command.iter().find_map(|(_, it)| Some((it, it.folders?))) else { return Vec::new() };
    let is_found: FxHashMap<&RelPath, bool> =
        command.iter().map(|(it, run)| (&it.path, run.folders.is_some())).collect();
    let selectors: FxHashSet<_> = command.iter().map(|(_, it)| &it.selector).collect();
    // A selector may run more than its file, as that of a package does.
    let runs_anyway =
        |it: Invocation| it.folder == first.folder && it.program == first.program && selectors.contains(&it.selector);
    let fits = |file: &File| match is_found.get(&file.path) {
        Some(is_found) => *is_found,
        None => !(folders.collects)(&file.path) || invocation_of(file).is_none_or(runs_anyway),
    };
    let selector_of = |folder: &RelPath| (folders.selector)(path_from(&first.folder, folder.as_str()));
    let above = |path: &RelPath| {
        std::iter::successors(path.parent(), RelPath::parent).take_while(|folder| folder.is_under(&first.folder))
    };

    let (mut is_whole, mut by_outermost) = (FxHashMap::default(), BTreeMap::<RelPath, Vec<usize>>::new());
    for (at, (file, _)) in command.iter().enumerate() {
        let whole = above(&file.path)
            .take_while(|it| *is_whole.entry(it.clone()).or_insert_with(|| snapshot.files_under(it).all(&fits)));
        if let Some(outermost) = whole.filter(|folder| selector_of(folder).is_some()).last() {
            by_outermost.entry(outermost).or_default().push(at);
        }
    }
    let mut renamed = Vec::new();
    for members in by_outermost.into_values() {
        let (file, one) = command[members[0]];
        if members.iter().any(|&at| command[at].1.selector != one.selector) {
            let holds_all = |folder: &RelPath| members.iter().all(|&at| command[at].0.path.is_under(folder));
            let innermost = above(&file.path).filter(holds_all).find_map(|folder| selector_of(&folder));
            renamed.extend(members.iter().filter_map(|&at| Some((at, innermost.clone()?))));
        }
    }
    renamed
}
