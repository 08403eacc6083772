//! `ctx rename`: what it changes, what it leaves and what it refuses.

mod calls;
mod implicit;
mod languages;
mod refusals;
mod servers;

use std::fs;

use serde_json::Value;

use crate::support::{Json, Project, assert_contains};

/// Sources with marks. `«total»` becomes the new name and `«total→total: sum»` what follows the arrow. `‹total›` stays
/// and is a leftover. All else stays and is none.
struct Marked<'a> {
    project: Project,
    files: &'a [(&'a str, &'a str)],
}

/// With `new`, the text after the rename.
fn unmarked(source: &str, new: Option<&str>) -> String {
    let source = source.replace(['‹', '›'], "");
    let parts = source.split(['«', '»']).enumerate().map(|(number, part)| {
        let (old, special) = part.split_once('→').map_or((part, None), |(old, special)| (old, Some(special)));
        new.filter(|_| number % 2 == 1).map_or(old, |new| special.unwrap_or(new))
    });
    parts.collect()
}

fn leftovers(answer: &Value) -> Vec<String> {
    let place = |it: &Value| format!("{}:{}", it["path"].as_str().unwrap(), it["line"]);
    let mut all = Vec::from_iter(answer.list("leftovers").iter().map(place));
    all.sort();
    all.dedup();
    all
}

fn read(project: &Project, path: &str) -> String {
    fs::read_to_string(project.path(path)).unwrap()
}

impl<'a> Marked<'a> {
    fn new(files: &'a [(&'a str, &'a str)]) -> Marked<'a> {
        Marked::within(Project::start(), files)
    }

    fn within(project: Project, files: &'a [(&'a str, &'a str)]) -> Marked<'a> {
        files.iter().for_each(|(path, source)| project.write(path, unmarked(source, None)));
        project.commit("start");
        Marked { project, files }
    }

    /// Renames, compares with the marks, and undoes.
    #[track_caller]
    fn check(&self, symbol: &str, new: &str) -> Value {
        let run = self.project.run(&["--json", "rename", symbol, new]);
        let answer: Value = serde_json::from_str(&run.success()).unwrap();
        let mut expected = Vec::new();
        for (path, source) in self.files {
            assert_eq!(read(&self.project, path), unmarked(source, Some(new)), "{path}: {:#}", answer["leftovers"]);
            let marked = (1..).zip(source.lines()).filter(|(_, line)| line.contains('‹'));
            expected.extend(marked.map(|(number, _)| format!("{path}:{number}")));
        }
        expected.sort();
        assert_eq!(leftovers(&answer), expected, "{:#}", answer["leftovers"]);
        self.project.ctx(&["edit", "undo"]);
        assert_eq!(self.project.git(&["status", "--porcelain"]), "");
        answer
    }

    #[track_caller]
    fn check_refusal(&self, symbol: &str, new: &str, reason: &str) {
        let run = self.project.run(&["rename", symbol, new]);
        assert!(run.code > 0, "{symbol} became {new}:\n{}", run.stdout);
        assert_contains(&(run.stdout + &run.stderr), reason);
        assert_eq!(self.project.git(&["status", "--porcelain"]), "");
    }
}
