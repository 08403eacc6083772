//! sbt, which selects tests by class. Other projects are built by Maven or Gradle.

use crate::lang::java;
use crate::lang::testing::{Case, Invocation, RunnerFiles};
use crate::model::RelPath;

pub fn invocation(checkout: &RunnerFiles, path: &RelPath, _: Option<&Case>) -> Option<Invocation> {
    let Some(top) = checkout.folders_with(path, &["build.sbt"]).last() else {
        return java::runner::invocation(checkout, path, None);
    };
    let classes = Vec::from_iter(checkout.outermost_names(path).iter().map(|name| format!("*{name}")));
    let join = |classes: Vec<String>| vec![format!("testOnly {}", classes.join(" "))];
    Some(Invocation { join, ..Invocation::new(top, &["sbt"], Some(classes.join(" "))) })
}
