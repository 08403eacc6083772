//! Chooses the uses and tests that an answer lists, for a text of a given size.

use super::runner::Runner;
use super::{Impact, Reached, Subject, Subjects, TestFile};
use crate::memory::CodeName;
use crate::model::clip;
use crate::navigate::{QuotedLine, in_cell};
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

pub struct ImpactListing<'a> {
    /// The first direct uses, and then the first of those further away.
    pub affected: Vec<&'a Reached>,
    pub total_direct: usize,
    /// How many entries a list may have.
    pub entries: usize,
    pub tests: Vec<ListedTest<'a>>,
    /// How many test files the text has room for, and the commands that run those.
    pub first_files: usize,
    pub first_commands: Vec<String>,
    /// The subjects and their users, whose memories the answer mentions.
    pub code: Vec<CodeName>,
}

pub struct ListedTest<'a> {
    pub test: &'a Reached,
    pub command: Option<String>,
    pub tests_in_file: usize,
}

impl<'a> ImpactListing<'a> {
    pub fn new(snapshot: &Snapshot, subjects: &Subjects, impact: &'a Impact, max_bytes: Option<usize>) -> Self {
        let Impact { affected, tests, .. } = impact;
        let max_bytes = max_bytes.unwrap_or(DEFAULT_MAX_BYTES);
        let entries = (max_bytes / BYTES_PER_ENTRY).max(MIN_ENTRIES);
        let spare_bytes =
            max_bytes.saturating_sub(FRAME_BYTES + (subjects.list.len() + affected.len()) * PLACE_LINE_BYTES);
        let first_files = (max_bytes / BYTES_PER_TEST_FILE).max(spare_bytes / TEST_LINE_BYTES).max(1).min(tests.len());
        // Each file that the text shows gets its share of the entries, however many tests the first one has.
        let per_file = if impact.test_count() > entries { entries / first_files } else { entries };
        let runner = Runner::new(snapshot);
        let listed =
            tests.iter().flat_map(|file| file.tests.iter().take(per_file).map(|test| (test, file.tests.len())));
        let listed = listed.take(entries).map(|(test, tests_in_file)| ListedTest {
            test,
            command: runner.command(test),
            tests_in_file,
        });
        let total_direct = affected.iter().filter(|place| place.distance == 1).count();
        let (direct, further) = affected.split_at(total_direct);
        let user =
            |place: &Reached| Some(CodeName { steps: place.distance, ..CodeName::of_definition(place.from.as_ref()?) });
        ImpactListing {
            affected: direct.iter().take(entries).chain(further.iter().take(entries)).collect(),
            total_direct,
            entries,
            tests: listed.collect(),
            first_files,
            first_commands: runner.commands(TestFile::runnable(&tests[..first_files])).0,
            code: subjects
                .list
                .iter()
                .flat_map(code_of)
                .chain(affected.iter().take(entries).filter_map(user))
                .collect(),
        }
    }
}

/// Where a place is. Only a direct use comes with its text. None for a whole file, and for one that is changing.
pub fn line_of(snapshot: &Snapshot, place: &Reached) -> Option<QuotedLine> {
    let (span, text) = (place.span?, snapshot.text(&place.file).ok()?);
    let (line, column) = text.position_of(span.start);
    let as_written = || clip(text.line(line).trim(), MAX_LINE_BYTES).into();
    let shown =
        (place.distance == 1).then(|| in_cell(snapshot, &place.file, &text, span.start).unwrap_or_else(as_written));
    Some(QuotedLine { line, column, text: shown.unwrap_or_default() })
}

/// A subject under its present and its former name, since a memory is still tied to the former.
fn code_of(subject: &Subject) -> Vec<CodeName> {
    let was = subject.former.iter().map(|former| CodeName {
        path: former.path.clone(),
        symbol: former.qualified_name(),
        steps: 0,
    });
    match (&subject.group, &subject.file) {
        (Some(group), _) => was.chain(group.fragments.iter().map(CodeName::of_definition)).collect(),
        (None, Some(file)) if subject.former.is_none() => vec![CodeName::of_file(file)],
        (None, _) => was.collect(),
    }
}
