//! pytest, and Django's runners, whose tests need the set-up that only they do.

use rustc_hash::FxHashSet;

use crate::lang::testing::{Case, Folders, Invocation, RunnerFiles, inner_folder, path_argument, path_from};
use crate::model::RelPath;

const SETTINGS: &[&str] = &["pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "setup.py"];
/// With one of these, pytest may pass over a file of a folder that it runs when the file is named.
const SEARCH_OPTIONS: &[&str] = &["python_files", "norecursedirs", "--ignore"];
const DJANGO_RUNNERS: &[(&str, &[&str])] =
    &[("manage.py", &["python3", "manage.py", "test"]), ("runtests.py", &["python3", "runtests.py"])];

pub(super) fn invocation(checkout: &RunnerFiles, path: &RelPath, case: Option<&Case>) -> Option<Invocation> {
    // The tests of a mixin run under the names of the classes that use it.
    let is_collected = |class: &str| class.contains("Test") && !class.contains("Mixin");
    let name = case.filter(|case| case.parent.is_none_or(is_collected)).map(|case| case.qualified_name);
    django(checkout, path, name).or_else(|| {
        let project = checkout.folders_with(path, SETTINGS).next().unwrap_or_default();
        let file = path_argument(&project, if path.stem() == "conftest" { path.folder() } else { path.as_str() });
        let selector = name.map_or_else(|| file.clone(), |name| format!("{file}::{}", name.replace('.', "::")));
        let has_own_search =
            |settings: &&str| SEARCH_OPTIONS.iter().any(|it| checkout.mentions(&project, settings, it));
        let is_passed_over = |name: &str| name.starts_with('.') || matches!(name, "build" | "dist" | "venv");
        let is_found = (pytest_collects(path) || path.stem() == "conftest")
            && !path_from(&project, path.folder()).split('/').any(is_passed_over)
            && !SETTINGS.iter().any(has_own_search);
        let folders = is_found.then_some(Folders { collects: pytest_collects, selector: inner_folder });
        let program = ["python3", "-m", "pytest"];
        Some(Invocation { join: outermost, folders, ..Invocation::new(project, &program, Some(selector)) })
    })
}

fn pytest_collects(path: &RelPath) -> bool {
    path.extension() == Some("py") && (path.stem().starts_with("test_") || path.stem().ends_with("_test"))
}

/// Leaves out what lies in a folder that is named too.
fn outermost(paths: Vec<String>) -> Vec<String> {
    let named: FxHashSet<&str> = paths.iter().map(String::as_str).collect();
    let is_inside = |path: &str| {
        path != "." && named.contains(".") || path.match_indices('/').any(|(end, _)| named.contains(&path[..end]))
    };
    paths.iter().filter(|path| !is_inside(path)).cloned().collect()
}

fn django(checkout: &RunnerFiles, path: &RelPath, name: Option<&str>) -> Option<Invocation> {
    let (folder, program) = DJANGO_RUNNERS.iter().find_map(|&(script, program)| {
        let folder = checkout.folders_with(path, &[script]).next()?;
        checkout.mentions(&folder, script, "django").then_some((folder, program))
    })?;
    let mut configured = checkout.folders_with(path, SETTINGS);
    let prefers_pytest = checkout.folders_with(path, &["conftest.py"]).next().is_some()
        || configured.any(|folder| SETTINGS.iter().any(|file| checkout.mentions(&folder, file, "pytest")));
    let module = path_from(&folder, path.as_str()).strip_suffix(".py")?.replace('/', ".");
    let label = name.map_or_else(|| module.clone(), |name| format!("{module}.{name}"));
    // Discovery enters only packages.
    let mut above = std::iter::successors(path.parent(), RelPath::parent).take_while(|it| *it != folder);
    let collects = |path: &RelPath| path.extension() == Some("py") && path.stem().starts_with("test");
    let folders = (collects(path) && above.all(|package| checkout.has(&package, "__init__.py")))
        .then_some(Folders { collects, selector: |folder| (!folder.is_empty()).then(|| folder.replace('/', ".")) });
    (!prefers_pytest && !label.starts_with('-'))
        .then(|| Invocation { folders, ..Invocation::new(folder, program, Some(label)) })
}
