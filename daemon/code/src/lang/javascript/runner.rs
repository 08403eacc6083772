//! Vitest, Jest, Mocha and Node's own runner. Their tests are callbacks without a name, so whole files are run.

use serde_json::Value;

use crate::lang::testing::{Case, Folders, Invocation, RunnerFiles, inner_folder, path_argument};
use crate::model::RelPath;

const MANIFEST: &str = "package.json";
/// The word by which a test script or a dependency shows the runner, and how to start it.
const RUNNERS: &[(&str, &[&str])] = &[
    ("vitest", &["npx", "vitest", "run"]),
    ("jest", &["npx", "jest"]),
    ("mocha", &["npx", "mocha"]),
    ("--test", &["node", "--test"]),
];

pub(super) fn invocation(checkout: &RunnerFiles, path: &RelPath, _: Option<&Case>) -> Option<Invocation> {
    // In a monorepo, the runner may be set up only at the top.
    checkout.folders_with(path, &[MANIFEST]).find_map(|package| {
        let manifest: Value = serde_json::from_str(checkout.text(&package, MANIFEST)?.as_str()).ok()?;
        let script = manifest["scripts"]["test"].as_str().unwrap_or_default();
        let is_needed =
            |name: &str| ["devDependencies", "dependencies"].iter().any(|list| !manifest[list][name].is_null());
        let in_script = RUNNERS.iter().find(|(word, _)| script.split_whitespace().any(|used| used == *word));
        let (runner, program) = in_script.or_else(|| RUNNERS.iter().find(|(name, _)| is_needed(name)))?;
        let file = path_argument(&package, path.as_str());
        let plain = Invocation::new(package, program, Some(file));
        let folders = Some(Folders { collects, selector: |folder| Some(inner_folder(folder)? + "/") });
        Some(match *runner {
            "vitest" => Invocation { folders, ..plain },
            "jest" => Invocation { folders, join: jest_arguments, ..plain },
            // Given a folder, the others load its helpers as tests, or differ from version to version.
            _ => plain,
        })
    })
}

fn collects(path: &RelPath) -> bool {
    [".test.", ".spec.", "__tests__/"].iter().any(|mark| path.as_str().contains(mark))
}

/// Jest takes either exact files or regular expressions, and only the latter can name a folder.
fn jest_arguments(paths: Vec<String>) -> Vec<String> {
    if paths.iter().any(|path| path.ends_with('/')) {
        return paths.iter().map(|path| path.replace(|mark| "()[]{}+*?^$|".contains(mark), ".")).collect();
    }
    [vec!["--runTestsByPath".to_owned()], paths].concat()
}
