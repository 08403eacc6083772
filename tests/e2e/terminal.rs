//! A terminal shows what a checkout, git or a memory holds, and never obeys it.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::process::Stdio;

use serde_json::json;

use crate::support::{CTX, Project, assert_contains, run};

/// Sets the title, then clears the screen by the one-character form of an escape.
const ESCAPES: &str = "\x1b]0;owned\x07\u{9b}2J";

/// What the shell command `ctx ARGUMENTS` shows on a terminal.
fn shown(project: &Project, arguments: &str, is_coloured: bool) -> Vec<u8> {
    let mut script = project.command("script");
    script.args(["-qec", &format!("\"$CTX\" {arguments}"), "/dev/null"]).env("CTX", CTX).env("SHELL", "/bin/sh");
    script.env("TERM", "xterm").env("NO_COLOR", if is_coloured { "" } else { "1" });
    script.stdin(Stdio::null()).output().unwrap().stdout
}

#[track_caller]
fn assert_harmless(project: &Project, arguments: &str) {
    for is_coloured in [false, true] {
        let text = String::from_utf8(shown(project, arguments, is_coloured)).unwrap();
        assert!(text.contains("2J"), "ctx {arguments} does not show the text: {text:?}");
        assert!(!text.contains("\x1b]") && !text.contains(['\x07', '\u{9b}']), "ctx {arguments}: {text:?}");
    }
}

#[test]
fn a_terminal_gets_colour_and_a_pipe_gets_the_source_as_it_is() {
    let project = Project::start().with_files(&[("title.txt", "needle \x1b]0;owned\x07\n")]);
    assert_contains(&project.ctx(&["grep", "needle"]), "1: needle \x1b]0;owned\x07\n");
    assert_contains(&project.ctx(&["grep", "needle", "--quickfix"]), ":1:1:needle \x1b]0;owned\x07\n");
    let text = String::from_utf8(shown(&project, "grep needle", true)).unwrap();
    assert_contains(&text, "\x1b[31mneedle\x1b[0m \u{fffd}]0;owned\u{fffd}");
}

#[test]
fn source_file_names_branches_and_memories_are_only_shown() {
    let project = Project::start().with_files(&[("a.py", &format!("def find_needle():\n    return '{ESCAPES}'\n"))]);
    project.write(format!("b{ESCAPES}.txt"), "thread\n");
    project.write(OsStr::from_bytes(b"c\x9b2J.txt"), "thimble\n");
    project.git(&["checkout", "--quiet", "-b", "x\u{9b}2J"]);
    project.commit("Start");
    project.ctx(&["memory", "store", &format!("Mind {ESCAPES}")]);
    for arguments in [
        "grep return --quickfix",
        "grep thread --quickfix",
        "grep thimble --quickfix",
        "search owned --quickfix",
        "--json grep return",
        "extract find_needle",
        "status",
        "memory list",
        "memory export",
        "hook plain --deadline-ms 100000 <<END\nWhat does `printf find_needle` do?\nEND",
    ] {
        assert_harmless(&project, arguments);
    }
}

#[test]
fn errors_only_show_what_they_quote() {
    let project = Project::start();
    project.write("export.json", json!({"format": 1, "memories": [{"id": ESCAPES}]}).to_string());
    project.write(format!("b{ESCAPES}.txt"), "");
    for arguments in ["memory import export.json", "status b*", "-C b* status", "memory import b*"] {
        assert_harmless(&project, arguments);
    }
    project.stop();
    project.write(".ctxd.toml", format!("{} = 1\n", json!(ESCAPES)));
    assert_harmless(&project, "status");
    assert_harmless(&project, "doctor");
    let piped = run(project.command(CTX).arg("status"));
    assert!(!format!("{}{}", piped.stderr, project.log()).contains(['\x1b', '\u{9b}']));
}
