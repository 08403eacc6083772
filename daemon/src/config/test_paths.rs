//! The `[tests]` table, which overrules the conventions that say which files are tests.

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::{Deserialize, Serialize};

use super::values::ignore_patterns;
use crate::model::RelPath;

/// Patterns in the syntax of `.gitignore`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TestsConfig {
    /// These are tests.
    #[serde(deserialize_with = "ignore_patterns")]
    pub include: Vec<String>,
    /// These are not, even if `include` covers them.
    #[serde(deserialize_with = "ignore_patterns")]
    pub exclude: Vec<String>,
}

/// The tables in force, ready to match.
#[derive(Default)]
pub struct TestPaths(Vec<(Gitignore, bool)>);

impl TestPaths {
    /// Where both speak of a file, the user's table overrules the checkout's.
    pub fn new(user: &TestsConfig, project: &TestsConfig) -> TestPaths {
        let lists = [user, project].into_iter().flat_map(|table| [(&table.exclude, false), (&table.include, true)]);
        let compile = |(patterns, is_test): (&Vec<String>, bool)| {
            let mut builder = GitignoreBuilder::new(".");
            // Each was checked when it was read.
            patterns.iter().for_each(|pattern| _ = builder.add_line(None, pattern));
            Some((builder.build().ok().filter(|list| !list.is_empty())?, is_test))
        };
        TestPaths(lists.filter_map(compile).collect())
    }

    /// None if the settings leave it to the conventions.
    pub fn counts_as_test(&self, path: &RelPath) -> Option<bool> {
        let covers = |list: &Gitignore| list.matched_path_or_any_parents(path.to_path(), false).is_ignore();
        self.0.iter().find(|(list, _)| covers(list)).map(|(_, is_test)| *is_test)
    }
}
