//! What ordinary projects have, and an index could lose without a word.

use std::fs;

use serde_json::json;

use crate::support::{Json, Project, assert_contains};

fn users_of(project: &Project, symbol: &str) -> Vec<String> {
    let mut users = project.complete(&["impact", symbol]).column("affected", "symbol");
    // An import is in no symbol.
    users.retain(|user| !user.is_empty());
    users
}

#[test]
fn a_lone_carriage_return_hides_no_code() {
    let project = Project::start().with_files(&[
        ("core.py", "def core():\n    pass\n"),
        ("mac.py", "# A comment.\rfrom core import core\rdef old():\r    core()\r"),
        ("mixed.py", "from core import core\n\n\ndef pasted():\n    # A comment.\r    core()\n    return 1\n"),
        ("progress.go", "package a\n\n// Prints 50%\r100% done.\nfunc Report() {}\n"),
    ]);
    assert_eq!(users_of(&project, "core"), ["old", "pasted"]);
    assert_eq!(project.grep("def old")["matches"][0]["line"], 3);
    assert_eq!(project.status()["limited"], json!([]));
}

#[test]
fn a_write_through_one_hard_link_shows_at_the_others() {
    let project = Project::start().with_files(&[("a/x.py", "first = 1\n"), ("b/other.py", "")]);
    assert_eq!(project.holding("first"), ["a/x.py"]);
    fs::hard_link(project.path("a/x.py"), project.path("b/x.py")).unwrap();
    project.write("b/x.py", "second = 1\n");
    assert_eq!(project.holding("second"), ["a/x.py", "b/x.py"]);
    project.write("a/x.py", "third = 1\n");
    assert_eq!(project.holding("third"), ["a/x.py", "b/x.py"]);
    project.write("a/x.py", "fourth = 1\n");
    project.remove("a");
    assert_eq!(project.holding("fourth"), ["b/x.py"]);

    fs::write(project.scratch.join("outside.py"), "fifth = 1\n").unwrap();
    fs::hard_link(project.scratch.join("outside.py"), project.path("inside.py")).unwrap();
    assert_eq!(project.holding("fifth"), ["inside.py"]);
    fs::write(project.scratch.join("outside.py"), "sixth = 10\n").unwrap();
    assert_eq!(project.holding("sixth"), ["inside.py"]);
}

#[test]
fn a_notebook_with_a_plot_is_searched_without_the_plot() {
    let cell =
        json!({"source": ["def train_model(x):\n"], "outputs": [{"data": {"image/png": "QUJD".repeat(50_000)}}]});
    let notebook = json!({"cells": [cell]});
    let project = Project::start();
    project.write("compact.ipynb", notebook.to_string());
    project.write("indented.ipynb", format!("{notebook:#}"));
    assert_eq!(project.holding("train_model"), ["compact.ipynb", "indented.ipynb"]);
    assert!(project.status()["chunks"].as_u64().unwrap() < 20);
}

#[test]
fn a_manifest_that_cannot_be_read_is_named_until_it_is_mended() {
    let manifests = [
        ("tsconfig.json", "// Ours.\n{\"compilerOptions\": {\"baseUrl\": \".\",},}"),
        ("web/package.json", "{\"name\": \"web\"}"),
        ("Cargo.toml", "[package]\nname = 'a'\n"),
        ("go.mod", "module example.com/a\n"),
    ];
    let project = Project::start().with_files(&manifests);
    let notes = || {
        project.complete(&["grep", "name"]);
        project.status()["notes"].to_string()
    };
    for (path, text) in manifests {
        assert_eq!(notes(), "[]");
        project.write(path, "\n<<<<<<< HEAD\n");
        assert_contains(&notes(), &format!("invalid manifest may be missing: {path}:2"));
        assert_contains(&project.reason("limited", path), "invalid manifest");
        project.write(path, text);
    }
    project.write("go.mod", "go 1.22\n");
    notes();
    project.stop();
    std::os::unix::fs::symlink("../tsconfig.json", project.path("web/tsconfig.json")).unwrap();
    assert_contains(&notes(), "go.mod:1");
    assert_contains(&notes(), "web/tsconfig.json (symbolic link");
}

#[test]
fn settings_overrule_what_counts_as_a_test() {
    let user = "from grade import grade\n\n\ndef use():\n    grade()\n";
    let project = Project::start().with_files(&[
        ("grade.py", "def grade():\n    pass\n"),
        ("exam/test/sheet.py", user),
        ("qa/check.py", user),
    ]);
    let tests = || project.complete(&["impact", "grade"]).column("tests", "path");
    assert_eq!(tests(), ["exam/test/sheet.py"]);
    project.write(".ctxd.toml", "[tests]\ninclude = ['qa/']\nexclude = ['/exam/test']\n");
    assert_eq!(tests(), ["qa/check.py"]);

    project.configure("[tests]\ninclude = ['sheet.py']\nexclude = ['qa']");
    project.ctx(&["workspace", "reload"]);
    assert_eq!(tests(), ["exam/test/sheet.py"]);
    project.stop();
    project.configure("[tests]\ninclude = []");
    assert!(tests().is_empty());
}

#[test]
fn a_secret_is_known_by_its_folder_even_if_that_is_the_root() {
    let project = Project::without_git().with_files(&[
        (".aws/credentials", "key = zebra\n"),
        (".docker/config.json", "{\"auth\": \"zebra\"}\n"),
        (".kube/config", "token: zebra\n"),
        ("dotfiles/credentials", "aws_secret_access_key = zebra\n"),
    ]);
    for root in [".", ".aws", ".docker", ".kube", "dotfiles"] {
        assert_eq!(project.complete(&["-C", root, "grep", "zebra"]).list("matches").len(), 0, "{root}");
    }
}
