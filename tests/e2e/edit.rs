//! `edit_symbols` and `undo_edit`: what they write, what they keep, and what they refuse.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{CTX, CTX_MCP, Json, Mcp, Project, Run, User, assert_contains, run, without_handles};

const CART: &str = r#"import os


class Cart:
    @staticmethod
    def total(items):
        """What the customer pays."""
        return sum(items)

    def spare(self):
        return 1


def pay():
    return Cart.total([1])
"#;
const TEST: &str = "from cart import pay\n\n\ndef test_pay():\n    assert pay()\n";

fn shop() -> Project {
    Project::start().with_files(&[("cart.py", CART), ("test_cart.py", TEST)])
}

/// `ctx` with a text on its standard input.
pub fn given(project: &Project, arguments: &[&str], text: &str) -> Command {
    let input = tempfile::NamedTempFile::new_in(&project.scratch).unwrap();
    fs::write(&input, text).unwrap();
    let mut command = project.command(CTX);
    command.args(arguments).stdin(input.reopen().unwrap());
    command
}

fn edit(project: &Project, arguments: &[&str], text: &str) -> Run {
    run(&mut given(project, &[&["edit"], arguments].concat(), text))
}

pub fn read(project: &Project, path: &str) -> String {
    fs::read_to_string(project.path(path)).unwrap()
}

/// What an edit says that must be refused, and so must leave the checkout as it is.
#[track_caller]
fn refusal(project: &Project, arguments: &[&str], text: &str) -> String {
    project.commit("Before the refusal");
    let Run { code, stdout, stderr } = edit(project, arguments, text);
    assert_eq!((code, project.git(&["status", "--porcelain"]).as_str()), (2, ""), "{stdout}{stderr}");
    stderr
}

fn version(project: &Project, symbol: &str, view: &str) -> String {
    project.json(&["extract", symbol, "--view", view]).column("extracts", "version").remove(0)
}

#[test]
fn a_replacement_names_the_new_handle_the_callers_that_no_longer_fit_and_the_tests() {
    let project = shop();
    let said = edit(&project, &["replace", "total"], "@staticmethod\ndef total(items, tax):\n    return tax").success();
    let new = "    @staticmethod\n    def total(items, tax):\n        return tax\n\n    def spare";
    assert_contains(&read(&project, "cart.py"), new);
    let now = format!("- cart.py:5-7 Cart.total [# full 3L] version {}\n", version(&project, "total", "full"));
    for part in [
        "Changed 1 file:\n- cart.py +2 -3\n",
        &now,
        "- cart.py:14 pay [# full 2L] call of Cart.total, which now needs 1 argument more",
        "Run: python3 -m pytest test_cart.py\n",
        "note: the new Cart.total lacks the documentation",
    ] {
        assert_contains(&without_handles(&said), part);
    }
}

#[test]
fn a_replacement_covers_the_view_that_was_read() {
    let rust = "/// Adds.\n#[inline]\nfn add() -> u8 {\n    1\n}\n";
    let project = shop().with_files(&[("a.rs", rust)]);
    let expect = version(&project, "total", "code");
    let code = "    @staticmethod\n    def total(\n        items,\n    ):\n        return 0\n";
    edit(&project, &["replace", "total", "--expect", &expect], code).success();
    assert_contains(
        &read(&project, "cart.py"),
        "    ):\n        \"\"\"What the customer pays.\"\"\"\n        return 0\n",
    );

    edit(&project, &["replace", "add", "--view", "code"], "#[inline]\nfn add() -> u8 {\n    2\n}\n").success();
    edit(&project, &["replace", "add", "--view", "docs"], "/// Gives two.\n").success();
    assert_eq!(read(&project, "a.rs"), rust.replace("Adds", "Gives two").replace('1', "2"));
    edit(&project, &["after", "cart.py", "--view", "imports"], "import sys\n").success();
    assert!(read(&project, "cart.py").starts_with("import os\nimport sys\n\n\nclass"));
}

#[test]
fn a_symbol_in_several_places_is_replaced_by_a_text_that_has_them_all() {
    let project = Project::start().with_files(&[
        ("a.rs", "struct S;\n\nfn between() {}\n\nimpl S {}\n\nstruct T;\n\nimpl T {}\n"),
        ("add.h", "int add(int a);\n"),
        ("add.c", "#include \"add.h\"\n\nint add(int a) { return a; }\n"),
    ]);
    for symbol in ["S", "add"] {
        let new = project.extract(symbol, "full").replace("(int a", "(long a").replace("{}", "{ fn f() {} }");
        edit(&project, &["replace", symbol], &new).success();
    }
    assert!(read(&project, "a.rs").starts_with("struct S;\n\nfn between() {}\n\nimpl S { fn f() {} }\n\nstruct T"));
    assert_eq!(read(&project, "add.h"), "int add(long a);\n");
    assert_contains(&read(&project, "add.c"), "\n\nint add(long a) { return a; }\n");
    assert_contains(&refusal(&project, &["replace", "T"], "struct T(u8);"), "fewer fragments of T");
}

#[test]
fn nothing_is_edited_while_files_are_pending() {
    let project = shop().with_failpoints();
    project.status();
    project.hold("analyze-new.py");
    project.write("new.py", "from cart import Cart\nCart().spare()\n");
    project.wait_until_held("analyze-new.py");
    let said = refusal(&project, &["delete", "spare"], "");
    project.release("analyze-new.py");
    assert_contains(&said, "still being indexed");
}

#[test]
fn insertions_and_deletions_keep_the_spacing() {
    let project = shop();
    edit(&project, &["before", "total"], "def first(self):\n    pass\n").success();
    edit(&project, &["before", "pay"], "@cache\n").success();
    edit(&project, &["after", "pay"], "def last():\n    pass\n").success();
    edit(&project, &["delete", "spare"], "").success();
    let expected = CART
        .replace("    @static", "    def first(self):\n        pass\n\n    @static")
        .replace("\n    def spare(self):\n        return 1\n", "")
        .replace("def pay", "@cache\ndef pay");
    assert_eq!(read(&project, "cart.py"), expected + "\n\ndef last():\n    pass\n");
}

#[test]
fn a_dry_run_gives_a_diff_that_git_applies() {
    let saved = format!("\u{feff}{}", CART.trim_end().replace('\n', "\r\n"));
    let project = Project::start().with_files(&[("cart.py", &saved)]);
    let edits = json!([
        {"action": "after", "symbol": "pay", "text": "def last(): pass"},
        {"action": "replace", "symbol": "cart.py", "view": "imports", "text": "import sys"},
    ]);
    let answer: Value =
        serde_json::from_str(&edit(&project, &["batch", "--dry-run", "--json"], &edits.to_string()).success()).unwrap();
    assert_eq!(
        (answer.column("files", "path"), read(&project, "cart.py")),
        (vec!["cart.py".to_owned()], saved.clone())
    );

    edit(&project, &["batch"], &edits.to_string()).success();
    let (written, patch) = (read(&project, "cart.py"), project.scratch.join("patch"));
    project.write("cart.py", saved);
    fs::write(&patch, answer["diff"].as_str().unwrap()).unwrap();
    project.git(&["apply", patch.to_str().unwrap()]);
    assert_eq!(read(&project, "cart.py"), written);
}

#[test]
fn a_file_keeps_the_way_it_was_saved_and_undo_restores_its_bytes() {
    let (old, new) = ("class A:\n\tdef f(self):\n\t\treturn 'é'", "class A:\n\tdef f(self):\n\t\tg()\n\t\treturn '🦀'");
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("{text}\n").replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}\n").into(),
        |text| format!("\u{feff}{text}\n").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let project = Project::start();
    let (path, link) = (project.path("a.py"), project.scratch.join("link.py"));
    project.write("a.py", "");
    fs::set_permissions(&path, Permissions::from_mode(0o750)).unwrap();
    fs::hard_link(&path, &link).unwrap();
    for saved in forms {
        project.write("a.py", saved(old));
        edit(&project, &["replace", "A.f"], "def f(self):\r\n    g()\r\n    return '🦀'\r\n").success();
        assert_eq!([&path, &link].map(|it| fs::read(it).unwrap()), [saved(new), saved(new)]);
        edit(&project, &["undo"], "").success();
        assert_eq!(fs::read(&link).unwrap(), saved(old));
    }
    assert_eq!(path.metadata().unwrap().mode() & 0o7777, 0o750);
}

#[test]
fn undo_goes_back_step_by_step_and_never_over_a_later_save() {
    let project = shop();
    edit(&project, &["delete", "spare"], "").success();
    edit(&project, &["after", "test_pay"], "def test_more(): pass").success();
    let written = read(&project, "test_cart.py");
    project.write("test_cart.py", format!("{written}# Mine.\n"));
    assert_contains(&refusal(&project, &["undo"], ""), "test_cart.py: it has changed since the edit");

    project.write("test_cart.py", written);
    project.stop();
    assert_contains(&edit(&project, &["undo", "--dry-run"], "").success(), "\n-def test_more(): pass\n");
    edit(&project, &["undo"], "").success();
    edit(&project, &["undo"], "").success();
    assert_eq!([read(&project, "cart.py"), read(&project, "test_cart.py")], [CART, TEST]);
    assert_contains(&refusal(&project, &["undo"], ""), "no edit to undo");
}

#[test]
fn memories_follow_a_renamed_symbol_and_go_back_on_undo() {
    let project = shop();
    project.ctx(&["memory", "store", "Tax comes last.", "--symbol", "Cart.total"]);
    let tie = || {
        let tie = project.json(&["memory", "list"])["memories"][0]["ties"][0].take();
        format!("{} is {}", tie["symbol"].as_str().unwrap(), tie["state"].as_str().unwrap())
    };
    project.run(&["rename", "Cart", "Basket"]).success();
    project.run(&["rename", "Basket.total", "amount"]).success();
    assert_eq!(tie(), "Basket.amount is current");
    edit(&project, &["undo"], "").success();
    edit(&project, &["undo"], "").success();
    assert_eq!(tie(), "Cart.total is current");
}

#[test]
fn text_that_would_do_harm_is_refused() {
    let project = shop().with_files(&[
        ("a.js", "function a() {}\nfunction b() { /* b */ }\nfunction c() {} launch();\n"),
        ("a.rs", "enum E { X, Y }\nstruct S;\nfn f() {}\nimpl S {}\n"),
        ("one.py", "class One:\n    def only(self):\n        pass\n"),
        ("package.json", "{\n  \"name\": \"a\",\n  \"private\": true\n}\n"),
    ]);
    let cases: &[(&[&str], &str, &str)] = &[
        (&["replace", "pay"], "def pay(:\n    pass", "line 14 of the result would have a syntax error"),
        (&["replace", "pay"], "def pay():\nreturn 1", "syntax error"),
        (&["delete", "only"], "", "syntax error"),
        (&["delete", "package.json:private"], "", "syntax error"),
        (&["replace", "pay"], "\n", "the text is empty"),
        (&["replace", "a.js:a"], "function a() { /*", "would also change or remove b"),
        (&["delete", "E.X"], "", "would also change or remove E, E.Y"),
        (&["delete", "a.js:c"], "", "line 3 holds other code too"),
        (&["after", "pay"], "def pay(): pass", "would define pay a second time"),
        (&["replace", "a.rs:f", "--force"], "fn f() { let a/*: u8*/ = 1; }", "a type hint"),
        (&["replace", "a.rs:S"], "struct S(u8);", "each fragment by its position: a.rs:2, a.rs:4"),
        (&["replace", "cart.py:10-15"], "x = 1", "not the lines of one symbol"),
        (&["replace", "cart.py:15:total"], "x = 1", "a use of the name"),
        (&["delete", "cart.py"], "", "ctxd removes none"),
    ];
    for &(arguments, text, cause) in cases {
        assert_contains(&refusal(&project, arguments, text), cause);
    }
    let forced = edit(&project, &["replace", "pay", "--force"], "def pay(:\n    pass").success();
    assert_contains(&forced, "New syntax errors (1):\n- cart.py:14 ");
}

#[test]
fn a_symbol_is_deleted_only_with_all_its_uses_and_leads() {
    let project = shop().with_files(&[("other.py", "def use(thing):\n    return thing.spare()\n")]);
    assert_contains(&refusal(&project, &["delete", "pay"], ""), "- test_cart.py:5 call (scoped): assert pay()");
    assert_contains(&refusal(&project, &["delete", "spare"], ""), "- other.py:2 call (name lead)");

    let batch = |body: &str| {
        let text = format!("def use(thing):\n    return {body}");
        json!([{"action": "delete", "symbol": "spare"}, {"action": "replace", "symbol": "use", "text": text}])
            .to_string()
    };
    assert_contains(&refusal(&project, &["batch"], &batch("thing.spare() + 1")), "still used");
    project.write("jobs.yaml", "run: spare\n");
    assert_contains(&refusal(&project, &["batch"], &batch("1")), "- jobs.yaml:1 not followed (data)");
    project.remove("jobs.yaml");
    assert_contains(&edit(&project, &["batch"], &batch("1")).success(), "Changed 2 files");
}

#[test]
fn files_that_are_not_plainly_the_checkouts_are_refused() {
    let project = shop().with_files(&[(".gitignore", "built.py\n"), ("built.py", "A = 1\n"), (".env", "A=1\n")]);
    project.write("../outside.py", "A = 1\n");
    symlink("../outside.py", project.path("link.py")).unwrap();
    project.write("latin.py", b"# caf\xe9\nA = 1\n");
    project.write("locked.py", "A = 1\n");
    fs::set_permissions(project.path("locked.py"), Permissions::from_mode(0o444)).unwrap();
    let untouched = ["../outside.py", "link.py", "built.py", ".env", ".git/config", "latin.py", "locked.py"];
    for path in untouched {
        let before = fs::read(project.path(path)).unwrap();
        let edits = json!([
            {"action": "delete", "symbol": "spare"},
            {"action": "after", "symbol": format!("./{path}"), "text": "# More."},
        ]);
        assert_contains(&refusal(&project, &["batch", "--force"], &edits.to_string()), path);
        assert_eq!(fs::read(project.path(path)).unwrap(), before, "{path}");
    }
}

#[test]
fn routes_and_whole_files_are_edited_only_where_they_have_text_of_their_own() {
    let flask = "from flask import Flask\napp = Flask(__name__)\n\n@app.get('/notes')\ndef notes():\n    return []\n";
    let go = "package main\n\nimport \"net/http\"\n\nfunc main() {\n\thttp.HandleFunc(\"GET /a\", a)\n\t\
              http.HandleFunc(\"GET /b\", a)\n}\n\nfunc a(w http.ResponseWriter, r *http.Request) {}\n";
    let vue = "<script setup>\nfunction price() { return 1 }\n</script>\n<template><p>{{ price() }}</p></template>\n";
    let notebook = "{\"cells\": [{\"cell_type\": \"code\", \"source\": [\n\"def cell(): pass\"\n]}], \"nbformat\": 4}";
    let project =
        Project::start().with_files(&[("app.py", flask), ("main.go", go), ("Tag.vue", vue), ("n.ipynb", notebook)]);
    assert_contains(&refusal(&project, &["delete", "GET /notes"], ""), "edit its handler");
    assert_contains(&refusal(&project, &["delete", "Tag"], ""), "ctxd removes none");
    assert_contains(&refusal(&project, &["delete", "price"], ""), "- Tag.vue:4 ");
    assert_contains(&refusal(&project, &["replace", "./n.ipynb"], "{}"), "notebook");

    let said = edit(&project, &["replace", "GET /b"], "http.HandleFunc(\"GET /c\", a)").success();
    assert_eq!(read(&project, "main.go"), go.replace("/b", "/c"));
    assert_contains(&said, "- main.go:7 GET /c ");
    edit(&project, &["replace", "price"], "function price() { return 2 }").success();
    assert_eq!(read(&project, "Tag.vue"), vue.replace('1', "2"));
    edit(&project, &["replace", "Tag"], vue).success();
    assert_eq!(read(&project, "Tag.vue"), vue);
}

#[test]
fn an_agent_has_to_name_the_version_that_it_saw() {
    let project = shop();
    let mut mcp = Mcp::start(project.command(CTX_MCP).arg("--edits"));
    let replace = |expect: &str| json!({"edits": [{"action": "replace", "symbol": "spare", "text": "def spare(self): pass", "expect": expect}]});
    let seen = version(&project, "spare", "full");
    assert_contains(&mcp.call("extract", json!({"handles": ["spare"]})), &format!(" version {seen}\n"));
    assert_contains(&mcp.error("edit_symbols", replace("")), "`expect` is missing");
    let mut lax = replace("");
    lax["expect_is_optional"] = true.into();
    assert_contains(&mcp.error("edit_symbols", lax), "unknown argument");

    project.write("cart.py", CART.replace("return 1", "return 2"));
    let refused = mcp.error("edit_symbols", replace(&seen));
    assert_contains(&refused, &format!("version {}:\ncart.py:10-11\n", version(&project, "spare", "full")));
    assert_contains(&refused, "        return 2\n");

    let moved = format!("# Elsewhere.\n{CART}");
    project.write("cart.py", &moved);
    let mut with_bad_item = replace(&seen);
    with_bad_item["edits"].as_array_mut().unwrap().push(json!({"action": "move", "symbol": "pay"}));
    assert_contains(&mcp.error("edit_symbols", with_bad_item), "no file was changed");
    mcp.call("edit_symbols", replace(&seen));
    assert_contains(&read(&project, "cart.py"), "    def spare(self): pass\n");
    mcp.call("undo_edit", json!({}));
    assert_eq!(read(&project, "cart.py"), moved);
}

#[test]
fn a_bridge_offers_the_tools_that_write_only_when_asked() {
    let project = shop();
    let writing = ctxd_client::tools::ALL.iter().filter(|tool| tool.effect == ctxd_client::Effect::Edits);
    let writing = Vec::from_iter(writing.map(|tool| tool.name));
    assert!(writing.contains(&"edit_symbols") && writing.contains(&"undo_edit"));
    let plain = project.mcp().request("tools/list", json!({}))["result"].column("tools", "name");
    assert!(plain.iter().all(|name| !writing.contains(&name.as_str())), "{plain:?}");

    for set in ["all", "core"] {
        let mut mcp = Mcp::without_handshake(project.command(CTX_MCP).args(["--edits", "--tools", set]));
        let instructions = mcp.initialize("2025-06-18")["instructions"].as_str().unwrap().len();
        let listed = mcp.request("tools/list", json!({}));
        let size = listed.to_string().len();
        assert!(instructions < 2000 && size < 20_000, "{set}: {instructions} and {size} bytes");
        for name in &writing {
            let tool = listed["result"].list("tools").iter().find(|tool| tool["name"] == *name).unwrap();
            assert_eq!(tool["annotations"]["destructiveHint"], true, "{tool}");
        }
    }
}

#[test]
fn set_up_adds_edits_keeps_them_and_takes_them_out() {
    let user = User::with_files(&[(".claude.json", "{}")]);
    let arguments_after = |options: &[&str]| {
        user.ctx(&[&["setup", "claude-code"], options].concat()).success();
        serde_json::from_str::<Value>(&user.read(".claude.json")).unwrap()["mcpServers"]["ctxd"]["args"].take()
    };
    assert_eq!(arguments_after(&[]), json!([]));
    assert_eq!(arguments_after(&["--edits"]), json!(["--edits"]));
    assert_eq!(arguments_after(&["--edits"]), json!(["--edits"]));
    assert_eq!(arguments_after(&["--tools", "core"]), json!(["--edits", "--tools", "core"]));
    assert_eq!(arguments_after(&["--no-edits"]), json!(["--tools", "core"]));
    assert_contains(&user.ctx(&["setup", "other", "--edits"]).success(), "\"--edits\"");
}
