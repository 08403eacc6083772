//! RSpec, and minitest with or without Rails.

use crate::lang::testing::{Case, Folders, Invocation, RunnerFiles, inner_folder, path_argument};
use crate::model::RelPath;

const GEMFILE: &str = "Gemfile";
const RSPEC_OPTIONS: &str = ".rspec";
const RAILS: &str = "bin/rails";

pub(super) fn invocation(checkout: &RunnerFiles, path: &RelPath, case: Option<&Case>) -> Option<Invocation> {
    let project = checkout.folders_with(path, &[GEMFILE, RSPEC_OPTIONS, "Rakefile"]).next()?;
    let bundler: &[&str] = if checkout.has(&project, GEMFILE) { &["bundle", "exec"] } else { &[] };
    let (file, stem) = (path_argument(&project, path.as_str()), path.stem());
    // The set-up of a suite stands for the tests of its folder.
    let is_set_up = matches!(stem, "spec_helper" | "test_helper");
    let place = if is_set_up { path_argument(&project, path.folder()) } else { file.clone() };

    let is_for_rspec =
        checkout.has(&project, RSPEC_OPTIONS) || !checkout.mentions(&project, "spec/spec_helper.rb", "minitest");
    if is_for_rspec && (is_spec(path) || stem == "spec_helper") {
        let has_own_pattern = checkout.mentions(&project, RSPEC_OPTIONS, "pattern");
        let folders = (!has_own_pattern).then_some(Folders { collects: is_spec, selector: inner_folder });
        return Some(Invocation { folders, ..Invocation::new(project, &[bundler, &["rspec"]].concat(), Some(place)) });
    }
    let method = case.map(|case| case.name).filter(|name| name.starts_with("test_"));
    let filter = method.map_or_else(Vec::new, |name| vec!["-n", name]);
    if checkout.has(&project, RAILS) && (is_minitest(path) || is_set_up) {
        let folders = Some(Folders { collects: is_minitest, selector: inner_folder });
        let program = [&[RAILS, "test"], &filter[..]].concat();
        return Some(Invocation { folders, ..Invocation::new(project, &program, Some(place)) });
    }
    if is_set_up || !(is_minitest(path) || is_spec(path) || stem.starts_with("test_")) {
        return None;
    }
    let ruby = [bundler, &["ruby", "-Ilib", if is_spec(path) { "-Ispec" } else { "-Itest" }]].concat();
    Some(match method {
        Some(_) => Invocation::new(project, &[&ruby[..], &[file.as_str()], &filter[..]].concat(), None),
        None => Invocation { join: load_all, ..Invocation::new(project, &ruby, Some(file)) },
    })
}

fn is_spec(path: &RelPath) -> bool {
    path.as_str().ends_with("_spec.rb")
}

fn is_minitest(path: &RelPath) -> bool {
    path.as_str().ends_with("_test.rb")
}

/// `ruby a.rb b.rb` would run only the first.
fn load_all(files: Vec<String>) -> Vec<String> {
    let loader = ["-e", "require File.expand_path(ARGV.shift) until ARGV.empty?"].map(String::from);
    if files.len() == 1 { files } else { loader.into_iter().chain(files).collect() }
}
