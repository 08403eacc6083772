//! CTest. Its tests are named in `CMakeLists.txt`, and all are run unless that plainly ties some of them to a file.

use crate::lang::testing::{Case, Invocation, RunnerFiles, alternatives, path_from};
use crate::model::RelPath;

const LISTS: &str = "CMakeLists.txt";
/// CTest builds nothing, and would run the programs from before the change.
const BUILD: &str = "cmake -B build && cmake --build build && ";

pub(super) fn invocation(checkout: &RunnerFiles, path: &RelPath, _: Option<&Case>) -> Option<Invocation> {
    let folders = Vec::from_iter(checkout.folders_with(path, &[LISTS]));
    let (nearest, top) = (folders.first()?, folders.last()?);
    let enables = |it: &&RelPath| ["enable_testing", "CTest"].iter().any(|word| checkout.mentions(it, LISTS, word));
    let tested = format!("build/{}", path_from(top, folders.iter().rfind(enables)?.as_str()));
    let program = ["ctest", "--test-dir", tested.trim_end_matches('/'), "--no-tests=error"];
    let selector = pattern_for(checkout.text(nearest, LISTS)?.as_str(), path.file_name());
    Some(Invocation {
        before: BUILD,
        join: |patterns| alternatives("-R", patterns),
        ..Invocation::new(top.clone(), &program, selector)
    })
}

/// Matches the tests that run a program made from a file. None if a variable or a script may name one of them.
fn pattern_for(lists: &str, file_name: &str) -> Option<String> {
    let is_source = |word: &&str| word.rsplit('/').next() == Some(file_name);
    let programs = calls(lists, "add_executable").filter(|words| words.iter().any(is_source));
    let programs = Vec::from_iter(programs.filter_map(|words| words.first().copied()));
    let tests = Vec::from_iter(calls(lists, "add_test"));
    let is_computed = tests.iter().flatten().chain(&programs).any(|word| word.contains("${"));
    if is_computed || ["_discover_tests", "gtest_add_tests"].iter().any(|word| lists.contains(word)) {
        return None;
    }
    let runs_one = |words: &&Vec<&str>| words.iter().any(|word| programs.iter().any(|it| word.contains(it)));
    let names = tests.iter().filter(runs_one).filter_map(|words| words.iter().find(|word| **word != "NAME"));
    let literal = |name: &&str| format!("^{}$", name.replace(|it: char| !it.is_alphanumeric() && it != '_', "."));
    let is_split = tests.iter().flatten().any(|word| word.matches('"').count() % 2 == 1);
    let patterns = Vec::from_iter(names.map(|name| literal(&name.trim_matches('"'))));
    (!patterns.is_empty() && !is_split).then(|| patterns.join("|"))
}

/// The arguments of each call of a command.
fn calls<'a>(lists: &'a str, command: &'a str) -> impl Iterator<Item = Vec<&'a str>> {
    let arguments = |rest: &'a str| Some(rest.trim_start().strip_prefix('(')?.split_once(')')?.0);
    lists.split(command).skip(1).filter_map(arguments).map(|list| list.split_whitespace().collect())
}
