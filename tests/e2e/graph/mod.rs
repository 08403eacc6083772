//! The symbol graph. A fixture marks the lines that use a symbol: `<tag>` for a known use, `<tag?>` for a lead by name and
//! `<tag">` for a name in a string. Every other line must have no edge to it.
//!
//! These cases need the daemon: edits, groups, calls through a base, and the form of answers. What a name means is
//! tested in memory, in each language's folder of the code crate.

mod c;
mod go;
mod java;
mod javascript;
mod python;
mod queries;
mod rust;

use std::collections::BTreeSet;

use crate::support::{Json, Project};

/// The lines of the project that carry a tag, as `path:line evidence`.
fn marked(project: &Project, tag: &str) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    for (suffix, evidence) in [("", "scoped"), ("?", "name"), ("\"", "text")] {
        let found = project.json(&["grep", "-F", &format!("<{tag}{suffix}>")]);
        let place =
            |found: &serde_json::Value| format!("{}:{} {evidence}", found["path"].as_str().unwrap(), found["line"]);
        lines.extend(found.list("matches").iter().map(place));
    }
    lines
}

#[track_caller]
fn check_query(project: &Project, query_type: &str, symbol: &str, tag: &str) {
    let answer = project.json(&["graph", query_type, symbol, "--limit", "1000"]);
    let place = |edge: &serde_json::Value| {
        format!("{}:{} {}", edge["path"].as_str().unwrap(), edge["line"], edge["evidence"].as_str().unwrap())
    };
    let found: BTreeSet<String> = answer.list("edges").iter().map(place).collect();
    assert_eq!(found, marked(project, tag), "{query_type} of {symbol}");
}

/// The callers of `symbol` are exactly the lines that carry `tag`.
#[track_caller]
fn check(project: &Project, symbol: &str, tag: &str) {
    check_query(project, "callers", symbol, tag);
}

#[track_caller]
fn edit(project: &Project, path: &str, old: &str, new: &str) {
    let text = std::fs::read_to_string(project.path(path)).unwrap();
    assert!(text.contains(old), "{path} has no {old}");
    project.write(path, text.replace(old, new));
}
