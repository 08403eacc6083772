//! Orders the tests that a walk has reached, file by file, and says why each is there.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::reach::{self, Reach};
use super::reached::{Dependence, Reached};
use super::selection::{SelectedTest, Selection};
use super::subject::{ChangeKind, Subject};
use super::{DEFAULT_DEPTH, runner};
use crate::graph::Edge;
use crate::index::terms;
use crate::lang::{Language, module_name};
use crate::model::{EdgeKind, Evidence, Name, RelPath};
use crate::servers::Servers;
use crate::symbols::Group;
use crate::workspace::{File, Snapshot};

/// Words that many paths have, and that so tie no test to a subject. So do the extensions of languages.
const COMMON_WORDS: &[&str] = &["test", "spec", "src", "lib", "main"];

pub struct TestFile {
    pub file: File,
    /// Never empty; tests before their helpers, and then the nearest first.
    pub tests: Vec<Reached>,
    /// Else it has only helpers, and cannot be run.
    pub holds_tests: bool,
}

/// The uses in tests from which a symbol is reached, each with its distance; the likeliest to fail first.
pub fn tests_reaching(servers: &Servers, group: &Group) -> Vec<(Edge, u32)> {
    let subjects = [Subject::of_group(ChangeKind::Planned, group.clone())];
    let Reach { mut found, at_full_depth, helpers_at_full_depth, cut_off, .. } =
        reach::from(servers, &subjects, DEFAULT_DEPTH);
    if at_full_depth + helpers_at_full_depth + cut_off.len() > 0 {
        servers.note(format!(
            "tests more than {DEFAULT_DEPTH} steps away, or behind much-used callers, are missing; see impact"
        ));
    }
    found.retain(Reached::is_test);
    let edge = |Reached { file, span, from, link, evidence, target, distance, rule, .. }| {
        let kind = if let Dependence::Use(kind) = link { kind } else { EdgeKind::Inherit };
        Some((Edge { file, span: span?, from, kind, evidence, rule, target: target? }, distance))
    };
    rank(servers.snapshot(), &subjects, found).into_iter().flat_map(|file| file.tests).filter_map(edge).collect()
}

/// By the distance of a file's nearest test, then by whether it is named after a subject, then by how many of its
/// tests are that near. A file of helpers, which cannot be run, comes last.
pub(super) fn rank(snapshot: &Snapshot, subjects: &[Subject], found: Vec<Reached>) -> Vec<TestFile> {
    let mut by_path = BTreeMap::<RelPath, Vec<Reached>>::new();
    found.into_iter().for_each(|test| by_path.entry(test.file.path.clone()).or_default().push(test));
    let names: FxHashSet<Name> = subjects.iter().flat_map(Subject::names).map(terms::whole).collect();
    let modules: FxHashSet<Name> = subjects.iter().map(|subject| terms::whole(module_name(&subject.path))).collect();

    let mut files: Vec<TestFile> = by_path.into_values().map(|tests| TestFile::new(snapshot, tests)).collect();
    files.sort_by_cached_key(|TestFile { file, tests, holds_tests }| {
        let nearest = remoteness(&tests[0]);
        let words = path_words(&file.path);
        (
            !*holds_tests,
            nearest,
            words.is_disjoint(&names),
            words.is_disjoint(&modules),
            Reverse(tests.iter().filter(|test| remoteness(test) == nearest).count()),
        )
    });
    for TestFile { tests, .. } in &mut files {
        tests.sort_by_cached_key(|test| runner::case_around(snapshot, test).is_none());
    }
    files
}

/// The selected files in their order, each with the tests that the walk found in it. A file that uses a name that is gone
/// cannot but fail, and comes first. Those that only the walk found, such as helpers, come last. In an application nearly
/// every test may run everything, so there the files that are known to reach a subject come before the rest.
pub(super) fn with_selected(walked: Vec<TestFile>, selection: Selection, is_served: bool) -> Vec<TestFile> {
    let is_known =
        |file: &&TestFile| is_served && file.holds_tests && file.tests.iter().any(|it| !it.evidence.is_lead());
    let nearness =
        |file: &TestFile| (file.file.path.clone(), file.tests.iter().map(remoteness).min().unwrap_or_default());
    let known: BTreeMap<RelPath, u32> = walked.iter().filter(is_known).map(nearness).collect();
    let places: BTreeMap<RelPath, usize> = walked.iter().map(|it| it.file.path.clone()).zip(0..).collect();
    let mut walked = Vec::from_iter(walked.into_iter().map(Some));
    let file = |SelectedTest { file, symbol, evidence, via, .. }| {
        let evidence = evidence?;
        places.get(&file.path).and_then(|&place| walked[place].take()).or_else(|| {
            let link = if via.is_empty() { Dependence::Changed } else { Dependence::Use(EdgeKind::Reference) };
            let (distance, via) = (via.len() as u32, via.into());
            let test = match symbol {
                Some(symbol) => Reached::at_definition(symbol, link, via),
                None => Reached::in_file(file.clone(), link, via),
            };
            Some(TestFile { file, tests: vec![Reached { evidence, distance, ..test }], holds_tests: true })
        })
    };
    let mut files = Vec::from_iter(selection.tests.into_iter().filter_map(file));
    files.extend(walked.into_iter().flatten());
    files.sort_by_key(|file| known.get(&file.file.path).copied().unwrap_or(u32::MAX));
    files.sort_by_key(|file| !file.tests.iter().any(|test| test.is_dangling && !test.evidence.is_lead()));
    files
}

impl TestFile {
    fn new(snapshot: &Snapshot, mut tests: Vec<Reached>) -> TestFile {
        tests.sort_by_key(|test| (remoteness(test), test.certainty(), test.span));
        if tests.iter().any(|test| !test.is_import() && !test.evidence.is_lead()) {
            tests.retain(|test| !test.is_import());
        }
        let mut seen = FxHashSet::default();
        tests.retain(|test| seen.insert(test.from.as_ref().map(|from| from.index)));
        let file = tests[0].file.clone();
        TestFile { holds_tests: runner::holds_tests(snapshot, &file), file, tests }
    }

    pub(super) fn runnable(files: &[TestFile]) -> impl Iterator<Item = &File> {
        files.iter().filter(|it| it.holds_tests).map(|it| &it.file)
    }
}

/// A test's distance from the subject, plus extra steps if the way there is uncertain, as through a lead.
fn remoteness(test: &Reached) -> u32 {
    let doubt = match test.evidence {
        Evidence::Observed | Evidence::Resolved | Evidence::Scoped => 0,
        Evidence::Name { candidates: 1 } => 1,
        Evidence::Name { .. } => 3,
        Evidence::Text => 4,
    };
    if test.is_dangling && doubt == 0 {
        // It cannot but fail.
        return 0;
    }
    2 * test.distance + doubt + u32::from(test.is_import())
}

/// Each name on the path as one term, without the words that say "test": `bulk_create/` and `TestBulkCreate.java`
/// both give that of `bulk_create`.
fn path_words(path: &RelPath) -> FxHashSet<Name> {
    let is_telling = |part: &&str| !is_common(terms::whole(part).as_str());
    let term = |word| terms::whole(&terms::parts(word).into_iter().filter(is_telling).collect::<String>());
    terms::words(path.as_str()).map(term).collect()
}

impl Reached {
    /// Why a test is listed.
    pub fn reason(&self) -> String {
        let verb = match (self.link, self.evidence) {
            (Dependence::Changed, _) => return "is itself changed".into(),
            (_, Evidence::Text) => "has a string that names",
            (Dependence::Override, _) => "overrides",
            (Dependence::Base, _) => "is a base of",
            (Dependence::Use(EdgeKind::Call), Evidence::Name { .. }) => "may call",
            (Dependence::Use(_), Evidence::Name { .. }) => "may use",
            (Dependence::Use(EdgeKind::Call), _) => "calls",
            (Dependence::Use(EdgeKind::Import), _) => "imports",
            (Dependence::Use(EdgeKind::Inherit), _) => "extends",
            (Dependence::Use(_), _) => "uses",
        };
        let path = self.via.join(" > ");
        match &self.now {
            Some(now) => format!("{verb} {now} in place of {path}"),
            None if self.is_dangling => format!("{verb} the old {path}"),
            None => format!("{verb} {path}"),
        }
    }
}

fn is_common(word: &str) -> bool {
    COMMON_WORDS.contains(&word) || Language::all().iter().any(|language| language.files.extensions.contains(&word))
}
