//! The `#if` conditions of C# and Swift, whose grammars leave each directive beside the code that it governs.

use std::sync::LazyLock;

use regex::Regex;

use super::{Syntax, identity};

/// Each directive's offset, and a hash of the conditions that hold from there on: 0 if there are none.
#[derive(Default)]
pub struct Directives(Vec<(u32, u64)>);

impl Directives {
    pub fn read(syntax: &Syntax, source: &str) -> Directives {
        static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?m)^[ \t]*#[ \t]*((?:if|elif|elseif|else|endif)(?-u:\b).*)").expect("a valid pattern")
        });
        if !syntax.quirks.has_flat_directives {
            return Directives::default();
        }
        // For each open `#if`, the hash inside its first branch and that inside the current one.
        let mut open: Vec<(u64, u64)> = Vec::new();
        let current = |open: &[(u64, u64)]| open.last().map_or(0, |&(_, current)| current);
        let mut changes = Vec::new();
        for line in DIRECTIVE.captures_iter(source).filter_map(|found| found.get(1)) {
            let within = |outer| identity::within_branch(syntax, outer, &[line.as_str()]);
            if line.as_str().starts_with("if") {
                let first = within(current(&open));
                open.push((first, first));
            } else if line.as_str().starts_with("endif") {
                open.pop();
            } else if let Some((first, current)) = open.last_mut() {
                *current = within(*first);
            }
            changes.push((line.start() as u32, current(&open)));
        }
        Directives(changes)
    }

    pub fn at(&self, offset: u32) -> u64 {
        self.0[..self.0.partition_point(|&(start, _)| start <= offset)].last().map_or(0, |&(_, hash)| hash)
    }
}
