//! Moving memories between machines: what is merged, what is redacted, and which version stands.

use std::fs;

use serde_json::{Value, json};

use crate::memory::{CART, get, list, store};
use crate::support::{Json, Project, Run, assert_contains};

fn machine() -> Project {
    Project::start().with_files(&[("cart.py", CART)])
}

fn import(project: &Project, export: &str) -> Run {
    let file = project.scratch.join("export.json");
    fs::write(&file, export).unwrap();
    project.run(&["memory", "import", file.to_str().unwrap()])
}

#[track_caller]
fn transfer(from: &Project, to: &Project) -> String {
    import(to, &from.ctx(&["memory", "export"])).success()
}

fn export_of(memories: Value) -> String {
    json!({"format": 1, "memories": memories}).to_string()
}

#[test]
fn the_same_text_adds_up_in_both_directions() {
    let (mine, theirs) = (machine(), machine());
    let ours = store(&mine, &["Prices are in cents", "--kind", "decision", "--tag", "money", "--symbol", "total"]);
    let other = store(&theirs, &["prices are in cents.", "--tag", "db", "--symbol", "clear"]);
    let exports = [&theirs, &mine].map(|from| from.ctx(&["memory", "export"]));
    for ((to, id), export) in [(&mine, ours), (&theirs, other)].into_iter().zip(exports) {
        assert_eq!(import(to, &export).success(), "0 added, 1 updated, 0 unchanged\n");
        assert_eq!(import(to, &export).success(), "0 added, 0 updated, 1 unchanged\n");
        let memory = get(to, &id);
        assert_eq!((&memory["kind"], &memory["tags"]), (&json!("decision"), &json!(["db", "money"])));
        assert_eq!(memory.column("ties", "symbol"), ["Cart.clear", "Cart.total"]);
    }
}

#[test]
fn an_edit_in_an_editor_or_by_hand_reaches_the_other_machine() {
    let (mine, theirs) = (machine().with_env("VISUAL", "sed -i s/spaces/tabs/"), machine());
    let id = store(&mine, &["Use spaces.", "--symbol", "total"]);
    let first = mine.ctx(&["memory", "export"]);
    transfer(&mine, &theirs);
    let file = get(&mine, &id)["file"].as_str().unwrap().to_owned();
    let rewrite = |from, to| fs::write(&file, fs::read_to_string(&file).unwrap().replace(from, to)).unwrap();

    // As an earlier release wrote it.
    rewrite("# checksum", "#");
    mine.write("cart.py", CART.replace('+', "-"));
    mine.ctx(&["memory", "edit", &id]);
    assert_eq!(get(&mine, &id)["stale"], false);
    transfer(&mine, &theirs);
    assert_eq!(list(&theirs), ["Use tabs."]);

    let updated = get(&mine, &id)["updated_at"].take();
    mine.ctx(&["memory", "edit", &id]);
    rewrite("\n", "\r\n");
    assert_eq!(get(&mine, &id)["updated_at"], updated);
    rewrite("tabs", "blanks");
    transfer(&mine, &theirs);
    assert_eq!(import(&theirs, &first).success(), "0 added, 0 updated, 1 unchanged\n");
    assert_eq!(list(&theirs), ["Use blanks."]);
}

#[test]
fn another_text_of_the_same_id_and_time_is_kept_too() {
    let project = machine();
    let export = export_of(json!([{"id": "m1", "content": "One."}, {"id": "m1", "content": "Two."}]));
    assert_eq!(import(&project, &export).success(), "2 added, 0 updated, 0 unchanged\n");
    assert_eq!(import(&project, &export).success(), "0 added, 0 updated, 2 unchanged\n");
}

#[test]
fn secrets_are_redacted_as_in_a_store() {
    let (project, token) = (machine(), format!("AKIA{}", "Z7".repeat(8)));
    let export = export_of(json!([
        {"id": token, "content": format!("Use {token}."), "tags": [token]},
        {"content": "Asked: set PASSWORD=hunter", "kind": "episode", "captured": true},
    ]));
    assert_contains(&import(&project, &export).stderr, "in 2 of them");
    assert_eq!(import(&project, &export).success(), "0 added, 0 updated, 2 unchanged\n");
    let kept = project.ctx(&["memory", "export"]);
    assert!(!kept.to_uppercase().contains(&token) && !kept.contains("hunter"), "{kept}");
    assert_contains(&kept, "\"captured\": true");
}

#[test]
fn naming_the_header_of_a_key_erases_nothing() {
    let project = machine();
    let text = format!("Files that begin with -----BEGIN RSA {} KEY----- are skipped. Convert them.", "PRIVATE");
    store(&project, &[&text]);
    assert_eq!(list(&project), [text]);
}

#[test]
fn an_export_larger_than_one_request_arrives_whole() {
    let project = machine();
    // The path of a memory's file is sent and not kept, which makes an export large at little cost.
    let memories: Value =
        (0..20).map(|n| json!({"content": format!("Lesson {n}"), "file": "a".repeat(1 << 20)})).collect();
    assert_eq!(import(&project, &export_of(memories)).success(), "20 added, 0 updated, 0 unchanged\n");
}

#[test]
fn a_large_import_merges_within_itself_and_leaves_only_memories() {
    let project = machine();
    let id = store(&project, &["Rule 0", "--tag", "old"]);
    let rule = |number: u32| {
        let scope = if number % 100 < 90 { "repository" } else { "user" };
        json!({"content": format!("Rule {}", number % 100), "tags": [format!("t{}", number / 100)], "scope": scope})
    };
    let export = export_of((0..200).map(rule).collect());
    assert_eq!(import(&project, &export).success(), "99 added, 101 updated, 0 unchanged\n");
    assert_eq!(import(&project, &export).success(), "0 added, 0 updated, 200 unchanged\n");
    let memory = get(&project, &id);
    assert_eq!((list(&project).len(), &memory["tags"]), (100, &json!(["old", "t0", "t1"])));
    let folder = std::path::Path::new(memory["file"].as_str().unwrap()).parent().unwrap();
    assert_eq!(fs::read_dir(folder).unwrap().count(), 90 + ["repository.toml"].len());
}
