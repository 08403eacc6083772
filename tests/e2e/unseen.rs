//! What an answer says of the text that it could not follow or did not search.

use serde_json::json;

use crate::support::{Json, Project, assert_contains};

const HELPER: (&str, &str) = ("app/helper.rb", "module Helper\n  def badge(item)\n  end\nend\n");

#[test]
fn every_tool_names_the_template_and_blames_nothing_else() {
    let project = Project::start().with_files(&[HELPER, ("app/show.html.eex", "<p>\n  <%= badge(item) %>\n</p>\n")]);
    let row = "`badge` also stands on 1 line in 1 file that could not be followed:\n  \
               app/show.html.eex:2 (template): <%= badge(item) %>\n";
    let mut mcp = project.mcp();
    for (command, tool) in
        [(&["usage"][..], "show_usage"), (&["graph", "callers"], "symbol_graph"), (&["impact"], "impact")]
    {
        for text in [project.ctx(&[command, &["badge"]].concat()), mcp.call(tool, json!({"symbols": ["badge"]}))] {
            assert_contains(&text, "found, but 1 file spells the name");
            assert_contains(&text, row);
            assert_eq!(text.matches("show.html.eex").count(), 1, "{text}");
            assert!(!["outside this workspace", "other projects", "entry point"].iter().any(|it| text.contains(it)));
        }
    }
    let answer = project.json(&["usage", "badge"]);
    let lines = json!([{"line": 2, "column": 7, "text": "<%= badge(item) %>"}]);
    assert_eq!(
        answer["results"][0]["unseen"]["files"],
        json!([{"path": "app/show.html.eex", "cause": "template", "total_lines": 1, "lines": lines, "repository": ""}])
    );
    assert_contains(&answer["notes"].to_string(), "app/show.html.eex");
    project.remove("app/show.html.eex");
    assert_contains(&project.ctx(&["usage", "badge"]), "no uses found. Code outside this workspace");
    project.write("README.md", "Call `badge`.\n");
    assert_contains(&project.ctx(&["usage", "badge"]), "note: `badge` also stands in docs: README.md\n");
}

#[test]
fn a_long_account_is_counted_and_survives_a_cut() {
    let project = Project::start().with_files(&[HELPER, ("README.md", "Call `badge`.\n")]);
    for number in 0..60 {
        project.write(format!("app/views/page_{number}.eex"), "<%= badge(item) %>\n".repeat(5));
        project
            .write(format!("app/user_{number}.rb"), format!("def user_{number}\n  badge({})\nend\n", "1".repeat(99)));
    }
    assert_eq!(project.complete(&["usage", "badge"])["results"][0]["unseen"]["total_lines"], 301);
    let text = project.ctx(&["usage", "badge"]);
    assert!(text.len() <= 8000 && text.contains("[cut at"), "{text}");
    for part in ["also, 61 files spell the name", "page_0.eex:1,2,3 +2 (template)", "template, 1 docs); grep"] {
        assert_contains(&text, part);
    }
    assert_contains(&project.ctx(&["usage", "badge", "--max-bytes", "400"]), "61 files spell the name");
    assert!(project.ctx(&["impact", "badge"]).len() <= 4000);
}

#[test]
fn a_definition_may_hide_in_a_template() {
    let project = Project::start().with_files(&[
        ("Cart.ejs", "<script setup>\nfunction addUp() {}\nfunction reset() {}\n</script>\n"),
        ("store.js", "export function reset() {}\n"),
        ("README.md", "Then reset it.\n"),
    ]);
    assert_contains(&project.ctx(&["def", "addUp"]), "Cart.ejs:2 (template): function addUp() {}");
    assert_contains(&project.ctx(&["def", "reset"]), "could not be followed: Cart.ejs\n");
    assert!(!project.ctx(&["def", "reset", "--under", "store.js"]).contains("Cart.ejs"));
    for command in ["usage", "impact"] {
        assert_contains(&project.error(&[command, "addUp"]), "could not be followed: Cart.ejs");
    }
}

#[test]
fn a_symbol_is_sought_as_its_users_write_it() {
    let long_line = format!("{}.Cart({})\n{}", "a.".repeat(748) + "a", "b.".repeat(40), "<p>\n".repeat(9));
    let project = Project::start().with_files(&[
        ("cart.rb", "class Cart\n  def initialize; end\n  def owner=(user); end\nend\n"),
        ("new.eex", &long_line),
        ("edit.eex", "<% cart.owner = user %>\n"),
        ("Till.php", "<?php\nclass Till {\n  static $sum;\n  function f($sum) { return self::$sum; }\n}\n"),
        ("date-utils.js", "export const day = 1;\n"),
        ("Day.ejs", "<script>import * as dates from './date-utils'</script>\n"),
    ]);
    assert_contains(&project.ctx(&["usage", "Cart.initialize"]), "new.eex:1 (template): …");
    assert_contains(&project.ctx(&["usage", "Till.sum"]), "self::$sum");
    assert_contains(&project.ctx(&["usage", "owner="]), "edit.eex:1");
    assert_contains(&project.ctx(&["graph", "importers", "date-utils.js"]), "Day.ejs:1");
    project.commit("Start");
    project.write("date-utils.js", "");
    project.write("Day.ejs", "{{ day }}\n");
    assert_contains(&project.ctx(&["impact"]), "Day.ejs:1 (template): {{ day }}");
}

#[test]
fn a_name_that_nothing_imports_is_counted_and_a_namesake_is_not() {
    let project = Project::start().with_files(&[
        ("prices.py", "def tax(): pass\n"),
        ("fees.py", "def tax(): pass\n"),
        ("injected.py", "tax()\n"),
        ("starred.py", "from fees import *\ntax()\n"),
        ("installed.py", "from library import tax\ntax()\n"),
    ]);
    let unseen = project.complete(&["usage", "prices.tax"])["results"][0]["unseen"].take();
    assert_eq!([unseen.column("files", "path"), unseen.column("files", "cause")], [["injected.py"], ["undeclared"]]);
}

#[test]
fn what_was_not_searched_is_named_whether_or_not_it_matches() {
    let project = Project::start().with_config("index.max_file_bytes = 1000").with_files(&[
        ("conf.py", "def colour(): pass\n"),
        ("deploy/.env", "colour=teal\n"),
        (".ctxdignore", "legacy/\n"),
        ("legacy/old.py", "colour()\n"),
        ("big.txt", &"x\n".repeat(999)),
        ("film.mp4", &"\0".repeat(9999)),
    ]);
    project.commit("Start");
    let notes = |arguments: &[&str]| project.complete(arguments)["notes"].take();
    let (excluded, secret) = ("not searched, as excluded: legacy", "not searched, as secret: deploy/.env");
    for pattern in ["teal", "pink", "colour"] {
        assert_eq!(
            notes(&["grep", pattern]),
            json!([excluded, secret, "not searched, as too large or unreadable: big.txt"])
        );
    }
    assert_eq!(project.grep("teal")["total"], 0);
    assert_eq!(notes(&["grep", "--language", "python", "colour"]), json!([excluded]));
    assert_eq!(notes(&["grep", "--under", "conf.py", "colour"]), json!([]));
    assert_eq!(notes(&["usage", "colour"]), json!([excluded, secret]));
    assert_contains(&project.ctx(&["usage", "colour"]), "no uses found, but not everything could be searched");
}

#[test]
fn a_template_may_use_a_symbol_under_another_name() {
    let project = Project::start().with_files(&[
        ("prices.ts", "export function price() {}\n"),
        ("index.ts", "export { price as cost } from './prices';\n"),
        ("till.ts", "import { price as each } from './prices';\neach('cost');\n"),
        ("adding.ts", "export default function total() {}\n"),
        ("Cart.ejs", "<script>import { cost } from '.'</script>\n"),
        ("List.ejs", "<script>import sum from './adding'; each()</script>\n"),
        ("README.md", "The cost of adding.\n"),
    ]);
    let unseen = |name| project.complete(&["usage", name])["results"][0]["unseen"].take();
    assert_eq!(unseen("price").column("files", "path"), ["Cart.ejs"]);
    assert_eq!(unseen("total").column("files", "path"), ["List.ejs"]);
    for command in [&["graph", "callers", "price"][..], &["impact", "price"]] {
        assert_contains(&project.ctx(command), "Cart.ejs:1 (template)");
    }
}

#[test]
fn a_source_file_that_counts_as_binary_is_named() {
    let project = Project::start().with_files(&[
        ("prices.ts", "export function price() {}\n"),
        ("keys.ts", "import { price } from './prices';\nprice('\0');\n"),
        ("logo.png", "\0"),
    ]);
    for command in [&["graph", "callers"][..], &["usage"], &["impact"], &["grep"]] {
        assert_contains(&project.ctx(&[command, &["price"]].concat()), "without a byte order mark: keys.ts\n");
    }
}

#[test]
fn a_change_that_cannot_be_followed_is_a_change() {
    for (path, is_code) in [("show.eex", true), ("legacy/old.py", true), ("README.md", false), ("rates.yaml", false)] {
        let project = Project::start().with_files(&[(".ctxdignore", "legacy/\n"), (path, "one\n")]);
        project.commit("Start");
        project.write(path, "two\n");
        let expected = if is_code { "but none that could be followed" } else { "No code has changed" };
        assert_contains(&project.ctx(&["impact"]), expected);
    }
}

#[test]
fn production_code_may_call_a_method_of_a_test_helper() {
    let project = Project::start().with_files(&[
        ("tests/helpers.py", "class Seeder:\n    def plant(self): pass\n"),
        ("tools/demo.py", "def fill(seeder):\n    seeder.plant()\n"),
    ]);
    assert_contains(&project.ctx(&["usage", "Seeder.plant"]), "tools/demo.py:2 (undeclared): seeder.plant()");
}

#[test]
fn a_grep_names_a_missing_submodule_in_its_scope() {
    let modules = "[submodule \"money\"]\n\tpath = lib/money\n\turl = ../money\n";
    let project = Project::start().with_files(&[HELPER, (".gitmodules", modules)]);
    project.commit("Start");
    assert_contains(&project.ctx(&["grep", "badge"]), "not checked out were not searched: lib/money");
    assert!(!project.ctx(&["grep", "badge", "--under", "app"]).contains("lib/money"));
}
