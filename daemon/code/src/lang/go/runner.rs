//! `go test`, which selects packages, and tests by name.

use crate::lang::testing::{Case, Invocation, RunnerFiles, path_from};
use crate::model::RelPath;

pub(super) fn invocation(checkout: &RunnerFiles, path: &RelPath, case: Option<&Case>) -> Option<Invocation> {
    let module = checkout.folders_with(path, &["go.mod"]).next()?;
    let package = format!("./{}", path_from(&module, path.folder()));
    let pattern = case.map(|case| format!("^{}$", case.name));
    let filter = pattern.iter().flat_map(|pattern| ["-run", pattern]);
    Some(Invocation::new(module, &["go", "test"].into_iter().chain(filter).collect::<Vec<_>>(), Some(package)))
}
