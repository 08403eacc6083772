//! Finds the changes for which no test can be ruled out.

use ctxd_code::selection::TestGraph;
use rustc_hash::FxHashSet;

use crate::impact::subject::{FormerKind, Subjects};
use crate::lang::Language;
use crate::model::{Parse, RelPath, Role, Text, some_of};
use crate::role::role_of;
use crate::workspace::{File, Snapshot};

/// Each cause in a phrase.
pub(super) fn causes(snapshot: &Snapshot, graph: &TestGraph, subjects: &Subjects) -> Vec<String> {
    let tested: FxHashSet<_> = graph.test_files().map(|file| file.rules.family).collect();
    let (mut not_code, mut unparsed, mut foreign, mut deleted) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut unfollowed = Vec::new();
    not_code.extend(&subjects.not_code);
    // The file of a route that is gone is a subject too.
    for subject in subjects.list.iter().filter(|it| it.file.is_some() || it.former_route.is_none()) {
        let former = subject.former.as_ref();
        let language = subject.file.as_ref().map_or(former.map(|it| it.language), |file| file.language);
        let is_unparsed =
            subject.file.as_ref().is_some_and(|it| it.parse == Parse::GaveUp || it.role == Role::Minified);
        let list = match language.filter(|language| language.holds_code()) {
            None => &mut not_code,
            Some(language) if language.running.configures(&subject.path) => &mut not_code,
            Some(_) if is_unparsed => &mut unparsed,
            Some(language) if language.semantics.special.has_unseen_callers() => &mut unfollowed,
            Some(language) if !tested.contains(&language.family()) => &mut foreign,
            Some(language)
                if former.is_some_and(|it| it.gone == FormerKind::File) && !is_case(&subject.path, language) =>
            {
                &mut deleted
            }
            Some(_) => continue,
        };
        list.push(&subject.path);
    }
    not_code.retain(|path| may_be_read(snapshot, path));
    let lists = [
        (not_code, "a manifest, setting, template or data file can affect any test"),
        (unparsed, "code that could not be parsed can affect any test"),
        (unfollowed, "not all uses of code in this language are followed, so any test may run it"),
        (foreign, "no test is in the language of this code, so any may start or load it"),
        (deleted, "what loaded a deleted file can no longer be seen"),
    ];
    let mut causes = Vec::new();
    for (mut paths, cause) in lists.into_iter().filter(|(paths, _)| !paths.is_empty()) {
        paths.sort();
        paths.dedup();
        causes.push(format!("{cause} ({})", some_of(&paths)));
    }
    if subjects.is_cut && causes.is_empty() {
        causes.push("some changes could not be compared".into());
    }
    if snapshot.pending_files() > 0 {
        causes.push("some files are not indexed yet".into());
    }
    causes
}

/// Whether a path is that of a file of tests, which nothing but a runner loads.
fn is_case(path: &RelPath, language: &'static Language) -> bool {
    let name = RelPath::parse(path.file_name()).unwrap_or_default();
    role_of(&name, Some(language), &Text::new("")) == Role::Test && !language.running.sets_up(path)
}

/// Documentation is read only if it lies among the tests, a test spells its file's name, or other code quotes that.
fn may_be_read(snapshot: &Snapshot, path: &RelPath) -> bool {
    let empty = Text::new("");
    if role_of(path, Language::detect(path, &empty), &empty) != Role::Docs {
        return true;
    }
    let is_among_tests =
        path.parent().unwrap_or_default().join("a").is_ok_and(|beside| role_of(&beside, None, &empty) == Role::Test);
    let spells = |file: &File, end: &str| {
        snapshot.text(file).is_ok_and(|text| text.as_str().contains(&format!("{}{end}", path.file_name())))
    };
    let is_reader = |file: &File| match file.language {
        _ if file.role == Role::Test => spells(file, ""),
        Some(it) if it.holds_code() && !it.running.configures(&file.path) => spells(file, "\"") || spells(file, "'"),
        _ => false,
    };
    is_among_tests || snapshot.files_with_words([path.stem()]).into_iter().any(is_reader)
}
