//! Says which tests were seen to run some symbols, and which can still be trusted not to.

use std::collections::{BTreeMap, BTreeSet};

use ctxd_code::selection::{Change, TestGraph};
use rustc_hash::FxHashMap;

use super::cases;
use super::functions::{Cut, functions};
use super::record::{self, Function, LabelId, RecordedCode, Run, Test, TestIndex};
use crate::model::{Name, Parse, RelPath, Role, SymbolIndex};
use crate::workspace::{Changed, Definition, File, Snapshot};

/// That a test file ran a symbol.
pub struct Sighting {
    pub symbol: Name,
    /// One test in the file that did.
    pub case: Option<Name>,
    /// It is only known that some test of the file's folder did.
    pub is_of_folder: bool,
}

#[derive(Default)]
pub struct Verdict {
    pub ran: BTreeMap<RelPath, Sighting>,
    /// The test files that ran none of the symbols, and nothing that has since changed so that they could. This does
    /// not hold for one that may reach anything `doubtful`.
    pub cleared: BTreeSet<RelPath>,
    /// Code of which no record says who runs it now, such as a new function on the way.
    pub doubtful: Vec<Change>,
}

pub fn consult(snapshot: &Snapshot, graph: &TestGraph, subjects: &[Definition]) -> Verdict {
    let changes = Vec::from_iter(subjects.iter().map(|it| at(&it.file, Some(it.index))));
    let (mut verdict, way) = (Verdict::default(), &graph.leading_to(&changes));
    for (run, tests) in &record::current(snapshot) {
        let mut review = Review {
            snapshot,
            run,
            graph,
            changes: &changes,
            way,
            cleared: tests.clone(),
            labels: BTreeSet::new(),
            verdict: &mut verdict,
        };
        subjects.iter().for_each(|subject| review.look_up(subject, tests));
        if subjects.is_empty() || review.cleared.is_empty() || review.follow_changes().is_err() {
            continue;
        }
        let paths = review.cleared.into_iter().map(|test| run.tests[test as usize].path.clone());
        verdict.cleared.extend(paths);
    }
    verdict
}

/// Holds one run against the checkout as it is now.
struct Review<'a> {
    snapshot: &'a Snapshot,
    run: &'a Run,
    graph: &'a TestGraph,
    /// The subjects.
    changes: &'a [Change],
    /// Whether, by reading the source, some code may reach a subject.
    way: &'a dyn Fn(&Change) -> bool,
    /// The tests against which nothing has been found so far.
    cleared: BTreeSet<TestIndex>,
    /// The labels under which a subject ran.
    labels: BTreeSet<LabelId>,
    verdict: &'a mut Verdict,
}

impl Review<'_> {
    fn look_up(&mut self, subject: &Definition, tests: &BTreeSet<TestIndex>) {
        let run = self.run;
        let Some(code) = run.code.get(&subject.file.path) else { return self.cleared.clear() };
        // Coverage does not show who reads a constant or names a type.
        match recorded(code, subject) {
            Some(function) if function.ran_outside_tests => self.doubt_origins(at(&subject.file, Some(subject.index))),
            Some(_) => {}
            None => self.cleared.clear(),
        }
        self.cleared.retain(|&test| run.tests[test as usize].reports.is_subset(&code.reports));

        let inside = functions(&subject.facts).filter(|(_, it)| subject.symbol().span.encloses(it.span));
        for function in inside.filter_map(|(index, _)| recorded(code, &subject.sibling(index))) {
            self.labels.extend(&function.ran_under);
            for (index, case) in function.ran_by.iter().filter(|(test, _)| tests.contains(test)) {
                let test = &run.tests[*index as usize];
                self.cleared.remove(index);
                self.verdict.ran.entry(test.path.clone()).or_insert_with(|| Sighting {
                    symbol: function.fingerprint.qualified_name.clone(),
                    case: case.clone(),
                    is_of_folder: test.is_one_of_several,
                });
            }
        }
    }

    /// A function that ran under no test was called when some file was loaded, by way of others that ran then. It bears on
    /// the tests that load that file.
    fn doubt_origins(&mut self, function: Change) {
        let (snapshot, run) = (self.snapshot, self.run);
        let record = |code: &Change| {
            let file = snapshot.file(code.path.as_str()).filter(|file| is_unchanged(run, file))?;
            let function = Definition { file: file.clone(), facts: snapshot.facts(file).ok()?, index: code.symbol? };
            recorded(run.code.get(&code.path).filter(|it| !it.reports.is_empty())?, &function)
        };
        let origins = self.graph.origins_of(&[function], |code| record(code).is_none_or(|it| it.ran_outside_tests));
        if origins.is_empty() {
            self.cleared.clear();
        }
        self.verdict.doubtful.extend(origins);
    }

    fn follow_changes(&mut self) -> Result<(), Changed> {
        let (snapshot, run) = (self.snapshot, self.run);
        let still_stands = |test: &Test| {
            let file = snapshot.file(test.path.as_str()).filter(|file| is_unchanged(run, file));
            !test.is_presumed && file.is_some_and(|file| !self.has_unseen_case(test, file))
        };
        self.cleared = self.cleared.iter().copied().filter(|&test| still_stands(&run.tests[test as usize])).collect();

        let files = snapshot.files().filter(|file| file.role != Role::Docs && !run.reports.contains(&file.path));
        for file in files.filter(|file| !is_unchanged(run, file)) {
            match run.code.get(&file.path).filter(|_| run.contents.get(&file.path).is_some_and(Option::is_some)) {
                Some(code) if file.parse == Parse::Complete => self.compare(file, code)?,
                _ => self.doubt_all_of(file)?,
            }
        }
        let is_gone = |path: &&RelPath| snapshot.file(path.as_str()).is_none() && !run.reports.contains(*path);
        // Nothing is left to show what depended on a file that is gone, unless it was a test.
        if run.contents.keys().filter(is_gone).any(|path| run.tests.iter().all(|test| test.path != *path)) {
            self.cleared.clear();
        }
        self.doubt_what_runs_once()
    }

    /// Only the first test that needs such code is seen to run it, though the later ones depend on it too.
    fn doubt_what_runs_once(&mut self) -> Result<(), Changed> {
        let (snapshot, run) = (self.snapshot, self.run);
        // A module that was loaded at another time did not run again when a late one imported it.
        let is_late = |code: &RecordedCode| !code.loaded_under.is_disjoint(&self.labels);
        let may_pass = |it: &Change| {
            it.symbol.is_some() || run.code.get(&it.path).is_none_or(|code| code.reports.is_empty() || is_late(code))
        };
        let origins = run.code.values().any(is_late).then(|| self.graph.origins_of(self.changes, may_pass));
        for (path, code) in &run.code {
            let Some(file) = snapshot.file(path.as_str()) else { continue };
            let mut shared = Vec::new();
            if is_late(code) && origins.iter().flatten().any(|it| it.path == *path) {
                shared.push(None);
            }
            for function in code.functions.iter().filter(|it| it.runs_once && !it.ran_under.is_disjoint(&self.labels)) {
                let facts = snapshot.facts(file)?;
                let same = functions(&facts).find(|(_, it)| it.identity == function.fingerprint.identity);
                shared.extend(same.map(|(index, _)| Some(index)));
            }
            self.verdict.doubtful.extend(shared.into_iter().map(|symbol| at(file, symbol)).filter(self.way));
        }
        Ok(())
    }

    /// Whether a test on the way was skipped, or left out of the run.
    fn has_unseen_case(&self, test: &Test, file: &File) -> bool {
        let Some(seen) = &test.cases else { return false };
        let is_on_way = |case: &Definition| (self.way)(&at(&case.file, Some(case.index)));
        cases::unseen(self.snapshot, file, seen).map_or(true, |cases| cases.iter().any(is_on_way))
    }

    fn compare(&mut self, file: &File, code: &RecordedCode) -> Result<(), Changed> {
        let (snapshot, run) = (self.snapshot, self.run);
        let (facts, text) = (snapshot.facts(file)?, snapshot.text(file)?);
        let cut = Cut::new(file, &facts, &text);
        if cut.may_act_otherwise(snapshot, None, &code.rest) {
            self.doubt_all_of(file)?;
        }
        let is_measured = self.cleared.iter().all(|&test| run.tests[test as usize].reports.is_subset(&code.reports));
        let mut gone: FxHashMap<u64, &Function> =
            code.functions.iter().map(|it| (it.fingerprint.identity, it)).collect();
        for (index, symbol) in functions(&facts) {
            let now = Definition { file: file.clone(), facts: facts.clone(), index };
            let before = gone.remove(&symbol.identity);
            let has_same_header = before.is_some_and(|it| it.fingerprint.header == cut.fingerprint(index).header);
            let is_alike = |it: &Function| !cut.may_act_otherwise(snapshot, Some(index), &it.fingerprint.body);
            if has_same_header && before.is_some_and(is_alike) {
                continue;
            }
            // Its result may send a test onto the way, through however many callers.
            before.iter().flat_map(|it| it.ran_by.keys()).for_each(|test| _ = self.cleared.remove(test));
            // With another decorator or signature, other tests may call it.
            let may_have_others = !has_same_header || !is_measured || before.is_some_and(|it| it.ran_outside_tests);
            if may_have_others && self.bears_on_way(&now)? {
                self.verdict.doubtful.push(at(file, Some(index)));
            }
        }
        // What called a function that is gone now runs something else, such as the method that it overrode.
        for function in gone.into_values() {
            function.ran_by.keys().for_each(|test| _ = self.cleared.remove(test));
            if !is_measured || function.ran_outside_tests {
                self.verdict.doubtful.push(at(file, None));
            }
        }
        Ok(())
    }

    /// Whether a function is on the way, or is named by code that is, which may branch on its result.
    fn bears_on_way(&self, function: &Definition) -> Result<bool, Changed> {
        if (self.way)(&at(&function.file, Some(function.index))) {
            return Ok(true);
        }
        let name = &function.symbol().name;
        for file in &self.snapshot.files_mentioning(name) {
            let facts = self.snapshot.facts(file)?;
            if facts.uses.references_to(name).any(|it| (self.way)(&at(file, facts.symbol_at(it.at)))) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn doubt_all_of(&mut self, file: &File) -> Result<(), Changed> {
        let symbols = (0..self.snapshot.facts(file)?.symbols.len() as SymbolIndex).map(Some);
        self.verdict.doubtful.extend(symbols.chain([None]).map(|symbol| at(file, symbol)));
        Ok(())
    }
}

fn at(file: &File, symbol: Option<SymbolIndex>) -> Change {
    Change { path: file.path.clone(), symbol }
}

fn is_unchanged(run: &Run, file: &File) -> bool {
    run.contents.get(&file.path) == Some(&Some(file.content))
}

/// The record of a function. One with a new signature has a new identity, and is known by its name.
fn recorded<'c>(code: &'c RecordedCode, definition: &Definition) -> Option<&'c Function> {
    code.functions.iter().find(|it| it.fingerprint.identity == definition.symbol().identity).or_else(|| {
        let name = definition.qualified_name();
        let mut namesakes = code.functions.iter().filter(|it| it.fingerprint.qualified_name == name);
        namesakes.next().filter(|_| definition.symbol().kind.is_callable() && namesakes.next().is_none())
    })
}
