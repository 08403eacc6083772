//! pytest, and Django's runners, whose tests need the set-up that only they do.

use rustc_hash::FxHashSet;

use super::{Invocation, Runner, below, path_argument};
use crate::model::RelPath;
use crate::workspace::Definition;

const SETTINGS: &[&str] = &["pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "setup.py"];
const DJANGO_RUNNERS: &[(&str, &[&str])] =
    &[("manage.py", &["python3", "manage.py", "test"]), ("runtests.py", &["python3", "runtests.py"])];

pub(super) fn invocation(runner: &Runner, path: &RelPath, case: Option<&Definition>) -> Invocation {
    // The tests of a mixin run under the names of the classes that use it.
    let is_collected =
        |class: Definition| class.symbol().name.contains("Test") && !class.symbol().name.contains("Mixin");
    let name = case.filter(|case| case.parent().is_none_or(is_collected)).map(Definition::qualified_name);
    django(runner, path, name.as_deref()).unwrap_or_else(|| {
        let project = runner.folders_with(path, SETTINGS).next().unwrap_or_default();
        let file = path_argument(&project, if path.stem() == "conftest" { path.folder() } else { path.as_str() });
        let selector = name.map_or_else(|| file.clone(), |name| format!("{file}::{}", name.replace('.', "::")));
        Invocation { join: outermost, ..Invocation::new(project, &["python3", "-m", "pytest"], Some(selector)) }
    })
}

/// Leaves out what lies in a folder that is named too.
fn outermost(paths: Vec<String>) -> Vec<String> {
    let named: FxHashSet<&str> = paths.iter().map(String::as_str).collect();
    let is_inside = |path: &str| {
        path != "." && named.contains(".") || path.match_indices('/').any(|(end, _)| named.contains(&path[..end]))
    };
    paths.iter().filter(|path| !is_inside(path)).cloned().collect()
}

fn django(runner: &Runner, path: &RelPath, name: Option<&str>) -> Option<Invocation> {
    let (folder, program) = DJANGO_RUNNERS.iter().find_map(|&(script, program)| {
        let folder = runner.folders_with(path, &[script]).next()?;
        runner.mentions(&folder, script, "django").then_some((folder, program))
    })?;
    let mut configured = runner.folders_with(path, SETTINGS);
    let prefers_pytest = runner.folders_with(path, &["conftest.py"]).next().is_some()
        || configured.any(|folder| SETTINGS.iter().any(|file| runner.mentions(&folder, file, "pytest")));
    let module = below(&folder, path.as_str()).strip_suffix(".py")?.replace('/', ".");
    let label = name.map_or_else(|| module.clone(), |name| format!("{module}.{name}"));
    (!prefers_pytest && !label.starts_with('-')).then(|| Invocation::new(folder, program, Some(label)))
}
