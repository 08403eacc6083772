//! Maven and Gradle, which select tests by class.

use crate::lang::testing::{Case, Invocation, RunnerFiles, path_from};
use crate::model::RelPath;

const POM: &str = "pom.xml";
const GRADLE: [&str; 2] = ["build.gradle", "build.gradle.kts"];

pub fn invocation(checkout: &RunnerFiles, path: &RelPath, case: Option<&Case>) -> Option<Invocation> {
    let module = checkout.folders_with(path, &[POM, GRADLE[0], GRADLE[1]]).next()?;
    // A method of a nested class is run with all of its file.
    let method = case.filter(|case| case.parent == Some(path.stem()));
    let select = |mark| {
        method.map_or_else(|| path.stem().into(), |it| format!("{}{mark}{}", path.stem(), it.name.trim_matches('`')))
    };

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
    let (task, filters) = gradle_task(checkout, &module, path);
    let wrapper = checkout.folders_with(path, &["gradlew"]).next().filter(|top| module.is_under(top));
    let task = match wrapper.as_ref().map(|top| path_from(top, module.as_str())) {
        None => task.to_owned(),
        Some("") => format!(":{task}"),
        Some(inner) => format!(":{}:{task}", inner.replace('/', ":")),
    };
    let program = [if wrapper.is_some() { "./gradlew" } else { "gradle" }, &task];
    let join = |tests: Vec<String>| tests.into_iter().flat_map(|test| ["--tests".to_owned(), test]).collect();
    Some(Invocation { join, ..Invocation::new(wrapper.unwrap_or(module), &program, filters.then(|| select('.'))) })
}

/// The task that runs the tests of a file's source set, and whether it takes `--tests`. Those of Android only gather
/// the tasks of the variants, whose names the build computes.
fn gradle_task<'p>(checkout: &RunnerFiles, module: &RelPath, path: &'p RelPath) -> (&'p str, bool) {
    let set = path_from(module, path.as_str()).strip_prefix("src/").and_then(|rest| rest.split('/').next());
    let is_android = GRADLE.iter().any(|script| checkout.mentions(module, script, "android {"))
        || checkout.has(module, "src/main/AndroidManifest.xml");
    match set.unwrap_or("test") {
        set if set.starts_with("androidTest") || set == "androidInstrumentedTest" => ("connectedAndroidTest", false),
        "main" if is_android => ("connectedAndroidTest", false),
        "commonTest" => ("allTests", false),
        "androidUnitTest" => ("test", false),
        set @ ("jvmTest" | "integrationTest" | "functionalTest") => (set, true),
        _ => ("test", !is_android),
    }
}
