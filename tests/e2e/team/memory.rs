//! Memories of scope `team`, which are files of the checkout.

use std::fs;
use std::io::{Seek, Write};
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::CART;
use crate::support::{CTX, CTX_MCP, Json, Mcp, Project, assert_contains, run};

const RULE: &str = "Prices are whole cents, since floats drift.";

fn with_rule() -> (Project, String) {
    let project = Project::start().with_files(CART);
    project.commit("Start");
    let stored = project.json(&["memory", "store", RULE, "--scope", "team", "--symbol", "total"]);
    let id = stored["memory"]["id"].as_str().unwrap().to_owned();
    (project, id)
}

fn only(project: &Project) -> Value {
    let mut listed = project.json(&["memory", "list"]);
    assert_eq!(listed["total"], 1, "{listed:#}");
    listed["memories"][0].take()
}

#[test]
fn it_travels_with_the_code_under_its_author_s_name_and_goes_stale() {
    let (project, id) = with_rule();
    assert_eq!(project.git(&["status", "--short", "--untracked-files"]), format!("?? .ctxd/memory/{id}.md"));
    assert_contains(&project.text(&["memory", "list"]), "from the checkout, not committed");
    assert_contains(&project.text(&["impact"]), "No code has changed");
    project.git(&["checkout", "--quiet", "-b", "rule"]);
    project.git(&["add", "--all"]);
    project.git(&["commit", "--quiet", "--message", "Note it", "--author", "Branch Author <a@example.com>"]);
    project.git(&["checkout", "--quiet", "main"]);
    assert_eq!(project.json(&["memory", "list"])["total"], 0);
    project.git(&["merge", "--quiet", "--no-ff", "--no-edit", "rule"]);

    let clone = Project::start();
    clone.git(&["-c", "core.autocrlf=true", "pull", "--quiet", project.root_text()]);
    let memory = only(&clone);
    assert_eq!(json!([memory["scope"], memory["author"], memory["stale"]]), json!(["team", "Branch Author", false]));
    assert_contains(&clone.text(&["extract", "total"]), "from the checkout, by Branch Author");
    assert_eq!([&clone.search("cents floats drift")["total"], &clone.grep("cents")["total"]], [0, 0]);
    assert_eq!(clone.json(&["memory", "export"])["memories"], json!([]));
    clone.write(CART[1].0, CART[1].1.replace("sum(", "max("));
    assert_eq!(only(&clone)["stale"], true);
    clone.ctx(&["memory", "edit", &id, "Prices are anything."]);
    assert_eq!(json!([only(&clone)["author"], only(&clone)["uncommitted"]]), json!(["", true]));
}

#[test]
fn the_prompt_hook_gets_it_only_in_a_trusted_workspace() {
    let (project, _) = with_rule();
    let context = |session: &str| {
        let input = json!({"hook_event_name": "UserPromptSubmit", "session_id": session, "cwd": project.root, "prompt": "Why does `total` use whole cents for prices?"});
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.to_string().as_bytes()).and_then(|()| file.rewind()).unwrap();
        run(project.command(CTX).args(["hook", "claude-code", "--deadline-ms", "100000"]).stdin(file)).success()
    };
    let untrusted = context("a");
    assert!(untrusted.contains("def total") && !untrusted.contains(RULE), "{untrusted}");
    project.ctx(&["workspace", "trust"]);
    assert_contains(&context("b"), "from the checkout");
}

#[test]
fn it_is_never_an_episode_and_never_read_or_written_through_a_link() {
    let (project, id) = with_rule();
    assert_contains(
        &project.error(&["memory", "store", "We talked.", "--scope", "team", "--kind", "episode"]),
        "episode",
    );
    assert_contains(&project.error(&["memory", "edit", &id, "--kind", "episode"]), "episode");
    project.write(".ctxd/memory/talk.md", "+++\nformat = 1\nkind = 'episode'\n+++\nWe talked.");
    let (outside, private) = (project.scratch.join("outside/a.md"), "+++\nformat = 1\n+++\nPrivate.");
    project.write(&outside, private);
    for name in ["linked.md", ".partial"] {
        symlink(&outside, project.path(".ctxd/memory").join(name)).unwrap();
    }
    project.ctx(&["memory", "edit", &id, "--tag", "money"]);
    assert_eq!(only(&project)["content"], RULE);
    assert_eq!(project.json(&["memory", "list"]).list("notes").len(), 2);

    project.remove(".ctxd/memory");
    symlink(outside.parent().unwrap(), project.path(".ctxd/memory")).unwrap();
    assert_eq!(project.json(&["memory", "list"])["total"], 0);
    assert_contains(&project.error(&["memory", "store", RULE, "--scope", "team"]), "symbolic link");
    assert_eq!(
        (fs::read_dir(outside.parent().unwrap()).unwrap().count(), fs::read_to_string(&outside).unwrap()),
        (1, private.into())
    );
}

#[test]
fn a_bridge_changes_it_only_with_edits() {
    let (project, id) = with_rule();
    let (mut plain, new) = (project.mcp(), json!({"content": "Round once.", "scope": "team"}));
    assert_contains(&plain.error("memory_store", new.clone()), "--edits");
    assert_contains(&plain.error("memory_forget", json!({"id": id, "keep_checkout": false})), "may not change");
    let mut editing = Mcp::start(project.command(CTX_MCP).arg("--edits"));
    editing.call("memory_store", new);
    editing.call("memory_forget", json!({"id": id}));
    assert_eq!(only(&project)["content"], "Round once.");
}
