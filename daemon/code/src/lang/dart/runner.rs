//! `dart test` and `flutter test`. Their tests are callbacks without a name, so whole files are run.

use crate::lang::testing::{Case, Folders, Invocation, RunnerFiles, inner_folder, path_argument};
use crate::model::RelPath;

const MANIFEST: &str = "pubspec.yaml";

pub(super) fn invocation(checkout: &RunnerFiles, path: &RelPath, _: Option<&Case>) -> Option<Invocation> {
    let package = checkout.folders_with(path, &[MANIFEST]).next()?;
    let program = if checkout.mentions(&package, MANIFEST, "sdk: flutter") { "flutter" } else { "dart" };
    let file = path_argument(&package, path.as_str());
    let folders = Some(Folders { collects: |path| path.as_str().ends_with("_test.dart"), selector: inner_folder });
    Some(Invocation { folders, ..Invocation::new(package, &[program, "test"], Some(file)) })
}
