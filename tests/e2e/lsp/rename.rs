//! Renames, which the editor carries out.

use serde_json::{Value, json};

use super::client::{Lsp, uri};
use super::{CART, GUESS};
use crate::support::{Json, Project, assert_contains};

fn renaming(lsp: &Lsp, path: &str, line: u32, character: u32, name: &str) -> Value {
    let mut params = lsp.at(path, line, character);
    params["newName"] = name.into();
    params
}

/// Each as `version path line:start-end text`.
fn edits(lsp: &mut Lsp, path: &str, line: u32, character: u32, name: &str) -> Vec<String> {
    let edit = lsp.ask("textDocument/rename", renaming(lsp, path, line, character, name));
    let of_file = |file: &Value| {
        let document = &file["textDocument"];
        let described = |it: &Value| {
            format!("{} {} {}", document["version"], lsp.place(&document["uri"], &it["range"]), it["newText"])
        };
        Vec::from_iter(file.list("edits").iter().map(described))
    };
    edit.list("documentChanges").iter().flat_map(of_file).collect()
}

#[test]
fn a_rename_fits_the_buffers_writes_nothing_and_tells_of_leftovers() {
    let project = Project::shop().with_files(&[("shop/pay.py", GUESS)]);
    project.commit("Start");
    let mut lsp = Lsp::start(&project);
    lsp.load(CART);
    let saved = std::fs::read_to_string(project.path(CART)).unwrap();
    lsp.change(CART, 7, &format!("\n{saved}'🦀', Cart().total\n"));
    let prepared = lsp.ask("textDocument/prepareRename", lsp.at(CART, 11, 21));
    assert_eq!((&prepared["placeholder"], &prepared["range"]["start"]["character"]), (&json!("total"), &json!(16)));
    assert_eq!(
        edits(&mut lsp, CART, 11, 21, "gross"),
        [
            r#"7 shop/cart.py 5:8-13 "gross""#,
            r#"7 shop/cart.py 11:16-21 "gross""#,
            r#"7 shop/cart.py 12:13-18 "gross""#,
            r#"null tests/test_cart.py 5:18-23 "gross""#,
        ]
    );
    assert_contains(&lsp.told(), "shop/pay.py:2 (lead)");
    assert_eq!(project.git(&["status", "--porcelain"]), "");

    let mut plain = Lsp::start_with(&project, &[], json!({"capabilities": {}}));
    assert_eq!(plain.capabilities["renameProvider"], true);
    let edit = plain.ask("textDocument/rename", renaming(&plain, CART, 9, 13, "basket"));
    assert_eq!(edit["changes"].list(&uri(&project.path(CART))).len(), 2);
}

#[test]
fn a_name_is_renamed_with_its_marks_and_its_shorthands() {
    let project = Project::start().with_files(&[
        ("a.php", "<?php\nfunction f($total) {\n  return $total;\n}\n"),
        ("a.rb", "class A\n  def empty? = true\n  def b = self.empty?\nend\n"),
        ("a.js", "function f(total) {\n  return { total };\n}\n"),
    ]);
    let mut lsp = Lsp::start(&project);
    for (path, line, character, old, new, last) in [
        ("a.php", 2, 9, "$total", "$sum", r#"2:10-15 "sum""#),
        ("a.php", 1, 13, "$total", "$sum", r#"2:10-15 "sum""#),
        ("a.rb", 2, 20, "empty?", "bare?", r#"2:15-20 "bare""#),
        ("a.js", 0, 11, "total", "sum", r#"1:11-16 "total: sum""#),
    ] {
        assert_eq!(lsp.ask("textDocument/prepareRename", lsp.at(path, line, character))["placeholder"], old);
        assert_eq!(edits(&mut lsp, path, line, character, new)[1..], [format!("null {path} {last}")]);
    }
}

#[test]
fn a_refused_rename_says_why() {
    let project = Project::shop();
    let mut lsp = Lsp::start(&project);
    for (line, character) in [(1, 0), (3, 2), (5, 12)] {
        assert_eq!(lsp.ask("textDocument/prepareRename", lsp.at(CART, line, character)), Value::Null);
    }
    let mut refusal =
        |line, character, name| lsp.error("textDocument/rename", renaming(&lsp, CART, line, character, name)).1;
    assert_contains(&refusal(4, 8, "class"), "`class` is a keyword");
    assert_contains(&refusal(9, 4, "Cart"), "Cart");
    assert_contains(&refusal(1, 0, "x"), "no name stands here");
    project.write("odd.py", "# a\r# b\nfrom shop.cart import checkout\n\ncheckout(1)\n");
    assert_contains(&refusal(9, 4, "pay"), "odd.py: it has a lone carriage return");
}

#[test]
fn a_rename_is_dropped_if_the_user_types_meanwhile() {
    let project = Project::shop().with_failpoints();
    let mut lsp = Lsp::start(&project);
    lsp.load(CART);
    project.hold("request");
    let id = lsp.begin("textDocument/rename", renaming(&lsp, CART, 4, 8, "gross"));
    project.wait_until_held("request");
    lsp.change(CART, 2, "");
    lsp.told();
    project.release("request");
    assert_eq!(lsp.response(id)["error"]["code"], -32801);
}

#[test]
fn a_rename_waits_for_an_unsaved_document_that_is_too_large_to_send() {
    let project = Project::shop();
    let mut lsp = Lsp::start(&project);
    lsp.open("tests/test_cart.py", &"x".repeat(5 << 20));
    let (_, message) = lsp.error("textDocument/rename", renaming(&lsp, CART, 5, 8, "gross"));
    assert_contains(&message, "test_cart.py is too large to be read unsaved; save it first");
}
