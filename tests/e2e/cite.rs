//! `ctx cite`.

use crate::support::{Json, Project, assert_contains};

const PRICE: &str = "RATE = 10\n\n\ndef total(items):\n    return sum(items)\n";

/// With the start of its links.
fn pushed() -> (Project, String) {
    let project = Project::start().with_files(&[("my shop/price.py", PRICE)]);
    project.git(&["remote", "add", "origin", "https://user:secret@github.com/acme/shop.git"]);
    let commit = project.commit("first");
    project.git(&["update-ref", "refs/remotes/origin/main", &commit]);
    project.complete(&["grep", "total"]);
    (project, format!("https://github.com/acme/shop/blob/{commit}/my%20shop/price.py"))
}

#[test]
fn a_symbol_a_range_a_line_and_a_file_are_pinned_to_the_commit() {
    let (project, link) = pushed();
    let text = project.text(&["cite", "total", "my shop/price.py:1-4", "my shop/price.py:5", "my shop/price.py"]);
    assert_eq!(text, format!("{link}#L4-L5\n{link}#L1-L4\n{link}#L5\n{link}\n"));
    assert_eq!(
        project.complete(&["-C", "my shop", "cite", "total"]).column("citations", "url"),
        [format!("{link}#L4-L5")]
    );
    assert_contains(&project.error(&["cite", "my shop/price.py:4-9"]), "the last line is 5");
    assert_contains(&project.error(&["cite", "my shop/price.py:4-2"]), "ends before it begins");
}

#[test]
fn moved_lines_link_to_where_they_stood_and_edited_ones_to_nothing() {
    let (project, link) = pushed();
    project.write("my shop/price.py", format!("import os\n{}", PRICE.replace("10", "20")));
    assert_eq!(project.text(&["cite", "total"]), format!("{link}#L4-L5\n"));
    assert_contains(&project.error(&["cite", "RATE"]), "differ from commit");
    assert_contains(&project.error(&["cite", "my shop/price.py"]), "differ from commit");
    project.write("new.py", "fresh = 1\n");
    assert_contains(&project.error(&["cite", "fresh"]), "not in commit");

    project.commit("second");
    assert_contains(&project.ctx(&["cite", "RATE"]), "the link opens once it is pushed");
}

#[test]
fn what_is_missing_for_a_link_is_named() {
    let project = Project::without_git().with_files(&[("price.py", PRICE)]);
    project.complete(&["grep", "total"]);
    assert_contains(&project.error(&["cite", "total"]), "not in a git repository");
    project.git(&["init", "--quiet"]);
    assert_contains(&project.error(&["cite", "total"]), "no commit yet");
    project.commit("first");
    assert_contains(&project.error(&["cite", "total"]), "git remote add");
}

#[test]
fn a_link_to_azure_devops_has_its_layout_and_no_doubt() {
    let (project, _) = pushed();
    project.git(&["remote", "set-url", "origin", "git@ssh.dev.azure.com:v3/acme/Web%20Shop/shop"]);
    let commit = project.git(&["rev-parse", "HEAD"]);
    let page =
        format!("https://dev.azure.com/acme/Web%20Shop/_git/shop?path=/my%20shop/price.py&version=GC{}", commit.trim());
    let lines = "&line=4&lineEnd=6&lineStartColumn=1&lineEndColumn=1&lineStyle=plain&_a=contents";
    assert_eq!(project.text(&["cite", "total", "my shop/price.py"]), format!("{page}{lines}\n{page}\n"));
}
