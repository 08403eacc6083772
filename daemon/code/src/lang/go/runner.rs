//! `go test`, which selects packages, and tests by name.

use crate::lang::testing::{Case, Folders, Invocation, RunnerFiles, path_from};
use crate::model::RelPath;

pub(super) fn invocation(checkout: &RunnerFiles, path: &RelPath, case: Option<&Case>) -> Option<Invocation> {
    let module = checkout.folders_with(path, &["go.mod"]).next()?;
    let package = format!("./{}", path_from(&module, path.folder()));
    let pattern = case.map(|case| format!("^{}$", case.name));
    let filter = pattern.iter().flat_map(|pattern| ["-run", pattern]);
    let is_passed_over = |name: &str| name.starts_with(['_', '.']) || matches!(name, "testdata" | "vendor");
    let folders = (!path_from(&module, path.folder()).split('/').any(is_passed_over)).then_some(Folders {
        collects: |path| path.as_str().ends_with("_test.go"),
        selector: |folder| Some(if folder.is_empty() { "./...".into() } else { format!("./{folder}/...") }),
    });
    let program = Vec::from_iter(["go", "test"].into_iter().chain(filter));
    Some(Invocation { folders, ..Invocation::new(module, &program, Some(package)) })
}
