//! The `ctx` command as people and scripts meet it: output, exit statuses, roots and budgets.

use std::process::Stdio;

use crate::support::{CTX, Json, Project, assert_contains, run};

const LEASE: &str = "\
/// Extends a lease.
pub fn renew_lease(days: u32) -> u32 {
    days + GRACE
}

const GRACE: u32 = 3;
";

fn project() -> Project {
    Project::start().with_files(&[("src/lease.rs", LEASE), ("notes.txt", "renew the lease\n")])
}

#[test]
fn grep_groups_lines_under_their_symbols() {
    let project = project();
    let handle = project.grep("days \\+").column("matches", "handle").remove(0);
    let expected = format!(
        "2 matches in 1 file\n\nsrc/lease.rs\n- renew_lease [\"{handle}\" full 4L | code 3L | docs 1L]\n\
         2: pub fn renew_lease(days: u32) -> u32 {{\n3: days + GRACE\n"
    );
    assert_eq!(project.text(&["grep", "days"]), expected);
}

#[test]
fn an_answer_ends_with_its_revision() {
    let project = project();
    let revision = project.commit("first");
    let text = project.ctx(&["search", "renew_lease"]);
    assert_contains(&text, "src/lease.rs:1-4 renew_lease [\"");
    assert!(text.lines().last().unwrap().starts_with(&format!("[rev {}, indexed 20", &revision[..8])), "{text}");
}

#[test]
fn exit_statuses_tell_found_from_nothing_from_error() {
    let project = project();
    assert_eq!(project.run(&["grep", "GRACE"]).code, 0);
    let nothing = project.run(&["--json", "grep", "absent"]);
    assert_eq!(nothing.code, 1);
    assert_contains(&nothing.stdout, "\"total\": 0");
    assert_contains(&nothing.stdout, "\"matches\": []");
    let bad = project.run(&["grep", "("]);
    assert_eq!((bad.code, bad.stdout.as_str()), (2, ""));
    assert_contains(&project.error(&["-C", "nowhere", "grep", "x"]), "cannot use -C nowhere");
    assert_contains(&project.error(&["-C", "notes.txt", "grep", "x"]), "is not a folder");
}

#[test]
fn the_root_is_the_work_tree_unless_one_is_named() {
    let project = project();
    let in_src = |arguments: &[&str]| -> serde_json::Value {
        let printed = run(project.command(CTX).current_dir(project.path("src")).arg("--json").args(arguments));
        serde_json::from_str(&printed.success()).unwrap()
    };
    assert_eq!(in_src(&["grep", "renew"]).paths(), ["notes.txt", "src/lease.rs"]);
    assert_eq!(in_src(&["grep", "renew", "--under", "."]).paths(), ["src/lease.rs"]);
    assert_eq!(in_src(&["grep", "renew", "--under", "lease.rs"]).paths(), ["src/lease.rs"]);
    assert_eq!(in_src(&["grep", "renew", "--under", "src/lease.rs"]).paths(), ["src/lease.rs"]);
    assert_eq!(in_src(&["grep", "renew", "-C", "."]).paths(), ["lease.rs"]);
}

#[test]
fn status_outside_a_project_opens_nothing() {
    let project = Project::without_git().with_files(&[("a.py", "x = 1\n")]);
    assert_contains(&project.ctx(&["status"]), "No workspace is open.");
    project.ctx(&["index"]);
    assert_eq!(project.json(&["status"]).column("workspaces", "root"), [project.root_text()]);
}

#[test]
fn cursors_lead_through_a_long_answer_and_json_is_whole() {
    let project = Project::start();
    project.write("long.txt", (0..90).map(|n| format!("línea {n} {}\n", "é".repeat(60))).collect::<String>());
    assert_eq!(project.grep("línea").list("matches").len(), 90);

    let cursor_in = |page: &str| Some(page.split_once("cursor \"")?.1.split('"').next()?.to_owned());
    let first = project.ctx(&["grep", "línea"]);
    assert!(first.len() <= 8000 && first.starts_with("90 matches in 1 file\n"), "{first}");
    let cursor = cursor_in(&first).unwrap();
    let second = project.ctx(&["grep", "línea", "--cursor", &cursor]);
    assert_eq!(cursor_in(&second), None);
    assert_eq!(first.matches("línea").count() + second.matches("línea").count(), 90);

    project.write("a.txt", "línea\n");
    assert_contains(&project.ctx(&["grep", "línea", "--cursor", &cursor]), "has changed since that cursor");
    assert_contains(&project.error(&["grep", "línea", "--cursor", "nonsense"]), "`cursor` is not one");
}

#[test]
fn quickfix_paths_open_from_the_current_folder() {
    let project = project();
    assert_eq!(project.ctx(&["grep", "--quickfix", "\\+ GRACE"]), "src/lease.rs:3:10:    days + GRACE\n");
    assert!(project.ctx(&["search", "--quickfix", "renew_lease"]).starts_with("src/lease.rs:2:"));

    let limited =
        run(project.command(CTX).current_dir(project.path("src")).args(["grep", "--vimgrep", "^renew|^const"]));
    let notes = project.path("notes.txt");
    assert_eq!(
        limited.stdout,
        format!("{}:1:1:renew the lease\nlease.rs:6:1:const GRACE: u32 = 3;\n", notes.display())
    );
    assert_contains(&project.run(&["grep", "--quickfix", "--limit", "1", "GRACE"]).stderr, "1 of 2 matches");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let project = project();
    for format in [&["--json"][..], &["--quickfix"], &[]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = run(project.command(CTX).args(["grep", "GRACE"]).args(format).stdout(Stdio::from(writer)));
        assert_eq!((ended.code, ended.stderr.as_str()), (0, ""));
    }
}

#[test]
fn a_workspace_can_be_closed_and_opened_again() {
    let project = project();
    let open_roots = || {
        let status = run(project.command(CTX).current_dir("/").args(["status", "--json"])).success();
        serde_json::from_str::<serde_json::Value>(&status).unwrap().column("workspaces", "root")
    };
    for verb in ["init", "init", "reload", "restart"] {
        project.run(&["workspace", verb]).success();
        assert_eq!(open_roots(), [project.root_text()]);
    }
    project.run(&["workspace", "shutdown"]).success();
    assert_eq!(open_roots(), [""; 0]);
    assert_contains(&project.ctx(&["index"]), "2 files");
}
