//! `cargo test`. Its filters match parts of a test's path, so they may select a few tests more and never fewer.

use crate::lang::testing::{Case, Invocation, RunnerFiles, path_from};
use crate::model::RelPath;

const MANIFEST: &str = "Cargo.toml";

pub(super) fn invocation(checkout: &RunnerFiles, path: &RelPath, case: Option<&Case>) -> Option<Invocation> {
    let package = checkout.folders_with(path, &[MANIFEST]).next()?;
    let inside = path_from(&package, path.as_str());
    let declared = declared_test(checkout, &package, inside);
    let mut program = vec!["cargo", "test"];
    let is_crate_root = match (&declared, &inside.split('/').collect::<Vec<_>>()[..]) {
        (Some(name), _) => {
            program.extend(["--test", name]);
            true
        }
        (None, ["tests", _]) if !has_declared_tests_only(checkout, &package) => {
            program.extend(["--test", path.stem()]);
            true
        }
        (None, ["tests", name, ..]) if checkout.has(&package, &format!("tests/{name}/main.rs")) => {
            program.extend(["--test", name]);
            path.stem() == "main"
        }
        (None, ["src", "bin", _]) => true,
        _ => matches!(path.stem(), "lib" | "main"),
    };
    let module = match (path.folder().rsplit('/').next()?, path.stem()) {
        (folder, "mod") => folder.to_owned(),
        // By itself, this name would match nearly every test.
        (folder, "tests") if !matches!(folder, "src" | "tests") && inside.starts_with("src/") => {
            format!("{folder}::tests")
        }
        (_, stem) => stem.to_owned(),
    };
    let prefix = (!is_crate_root).then(|| format!("{module}::"));
    let selector = match case {
        Some(case) => Some(prefix.unwrap_or_default() + &case.qualified_name.replace('.', "::")),
        None => prefix,
    };
    let join = |filters| [vec!["--".to_owned()], filters].concat();
    Some(Invocation { join, ..Invocation::new(package, &program, selector) })
}

fn manifest(checkout: &RunnerFiles, package: &RelPath) -> Option<toml::Table> {
    checkout.text(package, MANIFEST)?.as_str().parse().ok()
}

/// The name of the `[[test]]` that begins at this file.
fn declared_test(checkout: &RunnerFiles, package: &RelPath, inside: &str) -> Option<String> {
    let manifest = manifest(checkout, package).filter(|_| !inside.starts_with("src/"))?;
    let mut tests = manifest.get("test")?.as_array()?.iter();
    let test = tests.find(|test| test.get("path").and_then(toml::Value::as_str) == Some(inside))?;
    Some(test.get("name")?.as_str()?.to_owned())
}

/// With `autotests = false`, a file in `tests/` may be a module of another.
fn has_declared_tests_only(checkout: &RunnerFiles, package: &RelPath) -> bool {
    manifest(checkout, package).and_then(|manifest| manifest.get("package")?.get("autotests")?.as_bool()) == Some(false)
}
