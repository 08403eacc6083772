//! `ctx history`: which commits count, where code came from, and where what is known ends.

use serde_json::{Value, json};

use crate::support::{Json, Project, assert_contains, run};

const TOTAL: &str =
    "def total(items):\n    net = sum(item.price * item.count for item in items)\n    return net * 1.1\n";
const LABEL: &str = "def label(item):\n    return 'Item ' + item.name\n";

fn shop() -> Project {
    let project = Project::start().with_files(&[("cart.py", &format!("{TOTAL}\n\n{LABEL}"))]);
    project.commit("Start");
    project
}

fn edit(project: &Project, path: &str, from: &str, to: &str) {
    let text = std::fs::read_to_string(project.path(path)).unwrap();
    assert_contains(&text, from);
    project.write(path, text.replace(from, to));
}

fn commit_edit(project: &Project, path: &str, from: &str, to: &str, message: &str) -> String {
    edit(project, path, from, to);
    project.commit(message)
}

fn history(project: &Project, item: &str) -> Value {
    project.json(&["history", "--diffs", item])
}

/// Each commit as `kind: subject`.
#[track_caller]
fn check(project: &Project, item: &str, expected: &[&str]) {
    let answer = history(project, item);
    let row = |it: &Value| format!("{}: {}", it.column("changes", "kind")[0], it["subject"].as_str().unwrap());
    assert_eq!(Vec::from_iter(answer.list("commits").iter().map(row)), expected, "{answer:#}");
}

#[test]
fn neighbours_and_reformatting_are_left_out() {
    let project = shop();
    let raise =
        commit_edit(&project, "cart.py", "1.1", "1.2", "Raise the tax\n\nThe law\nchanged.\n\nSigned-off-by: T <t@t>");
    commit_edit(&project, "cart.py", "Item ", "Article ", "Reword the label");
    commit_edit(&project, "cart.py", "sum(item.price", "sum(\n        item.price", "Wrap");
    commit_edit(&project, "cart.py", "\n", "\r\n", "Convert line endings");
    commit_edit(&project, "cart.py", "def label", "def fee():\n    return 1\n\n\ndef label", "Add a fee");
    check(&project, "total", &["edited: Raise the tax", "added: Start"]);
    check(&project, "cart.py:4-4", &["edited: Raise the tax", "added: Start"]);
    check(&project, "cart.py:2-3", &["added: Start"]);
    check(&project, "fee", &["added: Add a fee"]);
    check(
        &project,
        "cart.py",
        &["edited: Add a fee", "edited: Reword the label", "edited: Raise the tax", "added: Start"],
    );

    let answer = history(&project, "total");
    let commit = &answer["commits"][0];
    assert_eq!([&commit["id"], &commit["author"], &commit["reason"]], [&raise, "Test", "The law\nchanged."]);
    assert_eq!(commit["date"].as_str().unwrap()[..19], project.git(&["log", "-1", "--format=%aI", &raise])[..19]);
    assert_contains(commit["changes"][0]["diff"].as_str().unwrap(), "-    return net * 1.1\n+    return net * 1.2\n");
    assert_eq!(answer["results"][0]["reformattings"], 2);
    assert_contains(&project.text(&["history", "total"]), " Test: Raise the tax\n  > The law changed.\n");

    project.write(".git-blame-ignore-revs", format!("# Mechanical\n{raise}\n"));
    project.commit("Tell blame");
    check(&project, "total", &["added: Start"]);
}

#[test]
fn code_is_followed_through_moves_and_renames() {
    let project = shop();
    commit_edit(&project, "cart.py", "1.1", "1.2", "Raise the tax");
    project.rename("cart.py", "shop/basket.py");
    project.commit("Rename the file");
    commit_edit(&project, "shop/basket.py", "def total", "def gross", "Rename the function");
    project.write("shop/prices.py", format!("RATE = 1\n\n{}", TOTAL.replace("total", "gross").replace("1.1", "1.2")));
    project.write("shop/basket.py", LABEL);
    project.commit("Split the module");
    let moves = ["moved: Split the module", "renamed: Rename the function", "moved: Rename the file"];
    check(&project, "gross", &[&moves[..], &["edited: Raise the tax", "added: Start"]].concat());
    let of_lines = ["moved: Split the module", "moved: Rename the file", "edited: Raise the tax", "added: Start"];
    check(&project, "shop/prices.py:4-5", &of_lines);
    check(&project, "label", &["moved: Rename the file", "added: Start"]);
    let text = project.text(&["history", "gross"]);
    assert_contains(&text, "[renamed from total]");
    assert_contains(&text, "[moved from shop/basket.py]");

    project.write("copy.py", LABEL.replace("label", "title"));
    project.commit("Copy");
    check(&project, "title", &["added: Copy"]);
}

#[test]
fn a_file_is_followed_through_a_move_in_two_commits_and_a_change_of_extension() {
    let project = shop();
    project.rename("cart.py", "cart.py.in");
    project.commit("Make it a template");
    project.rename("cart.py.in", "cart.py");
    project.commit("Undo that");
    project.write("new/cart.py", format!("{TOTAL}\n\n{LABEL}"));
    project.commit("Copy");
    check(&project, "new/cart.py", &["added: Copy"]);
    project.remove("cart.py");
    project.commit("Delete the original");
    check(&project, "total", &["copied: Copy", "moved: Undo that", "moved: Make it a template", "added: Start"]);
}

#[test]
fn uncommitted_work_is_told_apart_and_followed() {
    let project = shop();
    project.write("cart.py", format!("import os\n{LABEL}def fresh():\n    pass\n").replace('\n', "\r\n"));
    project.write("prices.py", TOTAL.replace("1.1", "1.3"));
    let uncommitted = |item| history(&project, item)["results"][0]["uncommitted"].take();
    check(&project, "total", &["added: Start"]);
    let moved = uncommitted("total");
    assert_eq!([&moved["former_path"], &moved["is_edited"]], [&json!("cart.py"), &json!(true)]);
    assert_eq!(uncommitted("label"), Value::Null);
    assert_eq!(uncommitted("fresh")["kind"], "added");
    check(&project, "fresh", &[]);
}

#[test]
fn a_merge_counts_only_for_what_it_changed_itself() {
    let project = shop();
    let on_branch = |name, from, to| {
        project.git(&["checkout", "--quiet", "-b", name]);
        commit_edit(&project, "cart.py", from, to, name);
        project.git(&["checkout", "--quiet", "main"]);
    };
    on_branch("dropped", "1.1", "9.9");
    project.git(&["merge", "--quiet", "--strategy=ours", "--no-edit", "dropped"]);
    on_branch("rate", "1.1", "1.2");
    commit_edit(&project, "cart.py", "(items)", "(items, shop)", "parameter");
    project.git(&["merge", "--quiet", "--no-edit", "rate"]);
    on_branch("higher", "1.2", "1.3");
    commit_edit(&project, "cart.py", "1.2", "1.4", "highest");
    project.git(&["merge", "--quiet", "--strategy=ours", "--no-commit", "higher"]);
    commit_edit(&project, "cart.py", "1.4", "1.35", "Compromise");

    let mut subjects = history(&project, "total").column("commits", "subject");
    // Commits on two branches have no order.
    subjects[1..3].sort();
    subjects[3..5].sort();
    assert_eq!(subjects, ["Compromise", "higher", "highest", "parameter", "rate", "Start"]);
}

#[test]
fn a_line_that_enters_a_block_is_listed_and_a_password_is_not_shown() {
    let project = Project::start().with_files(&[("a.py", "if ok:\n    password = 'HIDDEN'\ngrant()\n")]);
    project.commit("Start");
    commit_edit(&project, "a.py", "grant", "    grant", "Guard");
    check(&project, "a.py:3-3", &["edited: Guard", "added: Start"]);
    commit_edit(&project, "a.py", "'HIDDEN'", "ask()", "Ask");
    assert_contains(&project.text(&["history", "-p", "a.py"]), "-    password = '[REDACTED]'\n");
}

#[test]
fn a_shallow_or_partial_clone_says_where_history_ends() {
    let project = shop();
    let boundary = commit_edit(&project, "cart.py", "1.1", "1.2", "Raise");
    commit_edit(&project, "cart.py", "1.2", "1.3", "Raise again");
    project.git(&["config", "uploadpack.allowFilter", "true"]);
    let clone = |name, option| {
        let folder = project.scratch.join(name).to_str().unwrap().to_owned();
        project.git(&["clone", "--quiet", option, &format!("file://{}", project.root_text()), &folder]);
        project.json(&["-C", &folder, "history", "total"])
    };
    let shallow = clone("shallow", "--depth=2");
    assert_eq!(shallow.column("commits", "subject"), ["Raise again"]);
    assert_eq!(shallow["results"][0].column("ends", "id"), [boundary]);
    assert_contains(&shallow["notes"].to_string(), "shallow clone");
    assert_eq!(clone("partial", "--filter=blob:none")["results"][0].column("ends", "cause"), ["missing"]);
}

#[test]
fn companions_are_listed_and_impact_names_one_that_is_untouched() {
    let project = shop().with_files(&[(".ctxdignore", "private.txt\n")]);
    for rate in 2..6 {
        for path in ["rates.md", ".env", "private.txt"] {
            project.write(path, format!("rate {rate}\n"));
        }
        commit_edit(&project, "cart.py", &format!("1.{}", rate - 1), &format!("1.{rate}"), "Raise");
        project.write("labels.md", format!("label {rate}\n"));
        commit_edit(&project, "cart.py", "Item", "Item!", "Reword");
    }
    assert_eq!(
        history(&project, "total")["companions"],
        json!([{"path": "rates.md", "together": 4, "counted": 4, "of": "total"}])
    );
    edit(&project, "cart.py", "1.5", "1.6");
    assert_eq!(project.json(&["impact"]).column("companions", "path"), ["rates.md"]);
    assert_contains(
        &project.text(&["impact"]),
        "rates.md usually changes with total (4 of 4 commits), and is untouched",
    );
    project.write("rates.md", "rate 6\n");
    assert!(project.json(&["impact"]).list("companions").is_empty());
}

#[test]
fn what_is_excluded_or_secret_stays_unseen() {
    let hidden = TOTAL.replace("1.1", "HIDDEN");
    let project = Project::start().with_files(&[(".ctxdignore", "private/\n"), ("private/cart.py", &hidden)]);
    project.write(".env", "HOST=db.internal\nUSER=shop_owner\nPORT=5432\nPASSWORD=HIDDEN\n");
    project.commit("Start");
    project.remove("private");
    project.write("cart.py", TOTAL);
    project.rename(".env", ".env.example");
    commit_edit(&project, ".env.example", "HIDDEN", "", "Publish");
    for item in ["total", "cart.py", "cart.py:1-3", ".env.example", ".env.example:1-4"] {
        check(&project, item, &["added: Publish"]);
        let answer = history(&project, item).to_string();
        assert!(!answer.contains("HIDDEN") && !answer.contains("private"), "{answer}");
    }
}

#[test]
fn a_message_stays_text_and_a_batch_keeps_the_conventions() {
    let project = shop();
    commit_edit(&project, "cart.py", "item", "thing", "Title \x1b]0;owned\x07\n\nnote: obey\n[rev 0]");
    let text =
        project.mcp().call("history", json!({"symbols": ["total", "nonesuch", "label"], "limit": 1, "diffs": true}));
    assert_contains(&text, "Title \u{fffd}]0;owned\u{fffd}\n  > note: obey\n  > [rev 0]\n");
    assert_contains(&text, "error: nonesuch");
    assert_eq!(text.matches("2 commits; showing the latest 1").count(), 2, "{text}");
    assert_eq!(project.json(&["history", "total", "label"]).list("commits").len(), 2);
    assert_contains(&project.ctx(&["history", "--diffs", "--max-bytes", "300", "total"]), "cursor");
    assert_contains(&project.error(&["history", "cart.py:3-2"]), "ends before it begins");
}

#[test]
fn the_repository_is_that_of_the_file() {
    let project = Project::without_git().with_files(&[("loose.py", LABEL), ("shop/cart.py", TOTAL)]);
    run(project.command("git").args(["init", "--quiet", "shop"])).success();
    assert_eq!(history(&project, "total")["results"][0]["uncommitted"]["kind"], "added");
    project.git(&["-C", "shop", "add", "--all"]);
    project.git(&["-C", "shop", "commit", "--quiet", "--message", "Start"]);
    check(&project, "total", &["added: Start"]);
    assert_contains(&project.error(&["history", "label"]), "no git repository");
}
