//! `swift test`, whose filter is a regular expression over `Target.Suite/test`.

use crate::lang::testing::{Case, Folders, Invocation, RunnerFiles, alternatives, everything};
use crate::model::RelPath;

pub(super) fn invocation(checkout: &RunnerFiles, path: &RelPath, case: Option<&Case>) -> Option<Invocation> {
    let package = checkout.folders_with(path, &["Package.swift"]).next()?;
    let names = match case {
        Some(case) => vec![case.parent.map_or_else(|| case.name.into(), |suite| format!("{suite}/{}", case.name))],
        None => checkout.outermost_names(path),
    };
    // A name in backticks may hold the marks of a regular expression.
    let is_plain = |name: &String| name.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '/' | '.'));
    let selector = (!names.is_empty() && names.iter().all(is_plain)).then(|| names.join("|"));
    let collects = |path: &RelPath| path.extension() == Some("swift") && path.as_str().contains("Tests/");
    Some(Invocation {
        join: |filters| alternatives("--filter", filters),
        folders: Some(Folders { collects, selector: everything }),
        ..Invocation::new(package, &["swift", "test"], selector)
    })
}
