//! `mix test`. Whole files are run, since a test is chosen only by its line.

use crate::lang::testing::{Case, Folders, Invocation, RunnerFiles, inner_folder, path_argument};
use crate::model::RelPath;

pub(super) fn invocation(checkout: &RunnerFiles, path: &RelPath, _: Option<&Case>) -> Option<Invocation> {
    let project = checkout.folders_with(path, &["mix.exs"]).next().filter(|_| is_collected(path))?;
    let file = path_argument(&project, path.as_str());
    let folders = Some(Folders { collects: is_collected, selector: inner_folder });
    Some(Invocation { folders, ..Invocation::new(project, &["mix", "test"], Some(file)) })
}

fn is_collected(path: &RelPath) -> bool {
    path.as_str().ends_with("_test.exs")
}
