//! Maven and Gradle, which select tests by class.

use crate::lang::testing::{Case, Invocation, RunnerFiles, path_from};
use crate::model::RelPath;

const POM: &str = "pom.xml";

pub fn invocation(checkout: &RunnerFiles, path: &RelPath, case: Option<&Case>) -> Option<Invocation> {
    let module = checkout.folders_with(path, &[POM, "build.gradle", "build.gradle.kts"]).next()?;
    // A method of a nested class is run with all of its file.
    let method = case.filter(|case| case.parent == Some(path.stem()));
    let select = |mark| method.map_or_else(|| path.stem().into(), |it| format!("{}{mark}{}", path.stem(), it.name));

    if checkout.has(&module, POM) {
        let top = checkout.folders_with(path, &[POM]).last()?;
        let mut program = vec!["mvn", "test"];
        if top != module {
            // The modules that this one needs are built too, and have no such test.
            program.extend(["-pl", path_from(&top, module.as_str()), "-am", "-Dsurefire.failIfNoSpecifiedTests=false"]);
        }
        let join = |tests: Vec<String>| vec![format!("-Dtest={}", tests.join(","))];
        return Some(Invocation { join, ..Invocation::new(top.clone(), &program, Some(select('#'))) });
    }
    let wrapper = checkout.folders_with(path, &["gradlew"]).next().filter(|top| module.is_under(top));
    let task = wrapper.as_ref().map(|top| match path_from(top, module.as_str()) {
        "" => ":test".to_owned(),
        inner => format!(":{}:test", inner.replace('/', ":")),
    });
    let program = task.as_deref().map_or(["gradle", "test"], |task| ["./gradlew", task]);
    let join = |tests: Vec<String>| tests.into_iter().flat_map(|test| ["--tests".to_owned(), test]).collect();
    Some(Invocation { join, ..Invocation::new(wrapper.unwrap_or(module), &program, Some(select('.'))) })
}
