//! PHPUnit, and Pest, which takes the same arguments.

use serde_json::Value;

use crate::lang::testing::{Case, Folders, Invocation, RunnerFiles, alternatives, inner_folder, path_argument};
use crate::model::RelPath;

const MANIFEST: &str = "composer.json";
const SETTINGS: &[&str] = &["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"];
/// Earlier major versions may run the first path and ignore the others.
const TAKES_MANY_PATHS: u32 = 11;

pub(super) fn invocation(checkout: &RunnerFiles, path: &RelPath, case: Option<&Case>) -> Option<Invocation> {
    let mut packages = checkout.folders_with(path, &[MANIFEST]);
    let project = packages.find(|package| {
        SETTINGS.iter().any(|file| checkout.has(package, file)) || checkout.mentions(package, MANIFEST, "phpunit")
    })?;
    if !is_collected(path) {
        return None;
    }
    let is_pest = checkout.mentions(&project, MANIFEST, "\"pestphp/pest\"");
    let program = if is_pest { "vendor/bin/pest" } else { "vendor/bin/phpunit" };
    let file = path_argument(&project, path.as_str());
    if let Some(case) = case {
        let program = [program, "--filter", &format!("::{}", case.name)];
        return Some(Invocation::new(project, &program, Some(file)));
    }
    match file.split_once('/').filter(|_| oldest_major(checkout, &project).is_none_or(|it| it < TAKES_MANY_PATHS)) {
        Some((top, _)) => Some(Invocation {
            join: |classes| alternatives("--filter", classes),
            folders: Some(Folders { collects: is_collected, selector: |it| (!it.contains('/')).then(String::new) }),
            ..Invocation::new(project, &[program, top], Some(format!("{}::", path.stem())))
        }),
        // Beside the manifest, a file gets a command of its own: the folder around it holds `vendor` too.
        None if !file.contains('/') => Some(Invocation::new(project, &[program, &file], None)),
        None => Some(Invocation {
            folders: Some(Folders { collects: is_collected, selector: inner_folder }),
            ..Invocation::new(project, &[program], Some(file))
        }),
    }
}

fn is_collected(path: &RelPath) -> bool {
    path.as_str().ends_with("Test.php")
}

/// The 9 of `^9.6 || ^11.0`.
fn oldest_major(checkout: &RunnerFiles, project: &RelPath) -> Option<u32> {
    let manifest: Value = serde_json::from_str(checkout.text(project, MANIFEST)?.as_str()).ok()?;
    let ranges = manifest["require-dev"]["phpunit/phpunit"].as_str()?.split('|').filter(|range| !range.is_empty());
    ranges.map(|range| range.trim_start_matches([' ', '^', '~', '>', '=']).split('.').next()?.parse().ok()).min()?
}
