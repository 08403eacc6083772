//! A daemon that has answered the same questions before a change gives the answers of a fresh one after it.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::Value;

use super::checkout::{Decides, FILES, Template};
use crate::support::{Json, Project};

#[derive(Clone, Copy, Debug)]
enum Round {
    /// Only files of one kind change, so that no other change hides a memo that outlives them.
    Edit(Decides),
    Rename,
    Delete,
    Mixed,
}

/// Each seed plays every kind of round once, which takes some three hundred requests.
const SEEDS: u64 = 1;

/// Whole answers by their question.
type Answers = BTreeMap<String, Value>;

#[test]
fn bases_re_exports_and_manifests_change_answers_as_in_a_fresh_index() {
    for seed in 0..SEEDS {
        let mut checkout = Checkout::new(seed);
        let mut edits = [Decides::Base, Decides::Export, Decides::PackageName, Decides::SearchPath].map(Round::Edit);
        let mut moves = [Round::Rename, Round::Delete, Round::Mixed];
        checkout.random.shuffle(&mut edits);
        checkout.random.shuffle(&mut moves);
        let mut before = answers(&checkout.project, &checkout.project);
        let is_reported = |answer: &Value| answer.to_string().contains(r#""cause":"template""#);
        assert!(before.iter().any(|(question, answer)| question.starts_with("usage") && is_reported(answer)));

        for round in edits.into_iter().chain(moves) {
            checkout.play(round);
            let followed = answers(&checkout.project, &checkout.project);
            let fresh = answers(&Project::without_git(), &checkout.project);
            for (question, answer) in &fresh {
                assert_eq!(followed.get(question), Some(answer), "seed {seed}, {round:?}: {question}");
            }
            assert_ne!(followed, before, "seed {seed}: {round:?} changed no answer");
            if let Round::Edit(kind) = round {
                for file in FILES.iter().filter(|file| file.decides == kind) {
                    let [old, new] = [&before, &followed].map(|answers| calls_in_fixed_files(answers, file.language()));
                    assert_ne!(old, new, "seed {seed}: {} decided no call", file.path);
                }
            }
            before = followed;
        }
    }
}

/// What `daemon` says about every symbol in the checkout of `project`, and about what is not committed.
fn answers(daemon: &Project, project: &Project) -> Answers {
    let ask = |question: &[&str]| {
        let mut answer = daemon.json(&[&["-C", project.root_text()], question].concat());
        let freshness = answer["freshness"].take();
        assert_eq!(freshness["pending_files"], 0);
        (question.join(" "), answer)
    };
    let lines = ask(&["grep", "--limit", "10000", "."]);
    let handles = BTreeSet::from_iter(lines.1.column("matches", "handle"));
    let handles: Vec<&str> = handles.iter().map(String::as_str).filter(|handle| !handle.is_empty()).collect();
    let mut answers = Answers::from([lines, ask(&["impact"])]);
    for batch in handles.chunks(32) {
        for relation in ["callers", "implementations", "importers"] {
            answers.extend([ask(&[&["graph", relation, "--limit", "1000"], batch].concat())]);
        }
        answers.extend(["usage", "impact"].map(|command| ask(&[&[command], batch].concat())));
    }
    answers
}

/// The known calls of one language that stand in files which no edit touches.
fn calls_in_fixed_files(answers: &Answers, language: &str) -> BTreeSet<String> {
    let fixed = FILES.iter().filter(|file| file.decides == Decides::Nothing && file.language() == language);
    let callers = answers.iter().filter(|(question, _)| question.starts_with("graph callers"));
    callers
        .flat_map(|(_, answer)| answer.list("edges"))
        .filter(|edge| edge["evidence"] == "scoped" && fixed.clone().any(|file| edge["path"] == file.path))
        .map(|edge| format!("{} {} {} {}", edge["path"], edge["line"], edge["target_symbol"]["path"], edge["target"]))
        .collect()
}

struct Checkout {
    project: Project,
    random: Rng,
    /// The choice that each of [`FILES`] was last written with.
    chosen: Vec<usize>,
}

impl Checkout {
    fn new(seed: u64) -> Checkout {
        let checkout =
            Checkout { project: Project::start(), random: Rng::with_seed(seed), chosen: vec![0; FILES.len()] };
        (0..FILES.len()).for_each(|file| checkout.write(file));
        checkout.project.commit("Start");
        checkout
    }

    fn play(&mut self, round: Round) {
        let mut files: Vec<usize> = (0..FILES.len()).collect();
        self.random.shuffle(&mut files);
        let mut languages = BTreeSet::new();
        match round {
            Round::Edit(kind) => files.retain(|&file| FILES[file].decides == kind),
            Round::Rename | Round::Delete => files.retain(|&file| languages.insert(FILES[file].language())),
            Round::Mixed => files.truncate(FILES.len() / 2),
        }
        for file in files {
            let step = match round {
                Round::Mixed => {
                    [Round::Rename, Round::Delete, Round::Edit(FILES[file].decides)][self.random.usize(..5).min(2)]
                }
                _ => round,
            };
            let path = FILES[file].path;
            match step {
                Round::Rename if self.project.path(path).exists() => self.rename(path),
                Round::Delete if self.project.path(path).exists() => self.project.remove(path),
                _ => self.edit(file),
            }
            // What is worked out here is outdated by the next step.
            if self.random.u8(..3) == 0 {
                self.project.ctx(&["impact"]);
            }
        }
    }

    /// Writes another version of a file, or brings back one that has only one.
    fn edit(&mut self, file: usize) {
        let count = FILES[file].choices.len();
        self.chosen[file] = (self.chosen[file] + self.random.usize(1..count.max(2))) % count;
        self.write(file);
    }

    fn write(&self, file: usize) {
        let Template { path, choices, text, .. } = FILES[file];
        match choices[self.chosen[file]] {
            "" if self.project.path(path).exists() => self.project.remove(path),
            "" => {}
            choice => self.project.write(path, text.replace('$', choice)),
        }
    }

    /// To another name, or to another folder, where a manifest still is one.
    fn rename(&mut self, path: &str) {
        let (folder, name) = path.rsplit_once('/').unwrap();
        let prefix = if self.random.bool() { "old_" } else { "moved/" };
        self.project.rename(path, format!("{folder}/{prefix}{name}"));
    }
}
