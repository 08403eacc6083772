//! Code lenses and their commands.

use serde_json::{Value, json};

use super::client::{Lsp, path_of};
use super::{CART, GUESS, PRICES};
use crate::support::{Project, assert_contains};

fn titles(lsp: &mut Lsp, path: &str) -> Vec<String> {
    lsp.lenses(path).iter().map(|(line, command)| format!("{line} {}", command["title"].as_str().unwrap())).collect()
}

fn execute(lsp: &mut Lsp, command: &Value) {
    lsp.ask("workspace/executeCommand", json!({"command": command["command"], "arguments": command["arguments"]}));
}

#[test]
fn lenses_count_uses_and_tests_with_leads_apart() {
    let project = Project::shop().with_files(&[("shop/pay.py", GUESS)]);
    let mut lsp = Lsp::start(&project);
    let expected = ["3 2 uses", "3 1 test", "4 2 uses, 1 lead", "4 1 test", "9 no known uses", "9 no known tests"];
    assert_eq!(titles(&mut lsp, CART), expected);
    assert_eq!(titles(&mut lsp, "tests/test_cart.py"), [""; 0]);
    lsp.open("tests/test_new.py", "from shop.cart import checkout\n\ndef test_new():\n    checkout(None)\n");
    assert_eq!(titles(&mut lsp, CART)[4..], ["9 1 use", "9 1 test"]);
}

#[test]
fn lenses_open_the_impact_and_give_the_test_command() {
    let project = Project::shop();
    project.commit("Start");
    let mut lsp = Lsp::start(&project);
    assert_eq!(lsp.capabilities["executeCommandProvider"]["commands"], json!(["ctxd.impact", "ctxd.tests"]));
    let [(_, impact), (_, tests)] = &lsp.lenses(PRICES)[..] else { panic!("expected two lenses") };
    let handle = project.json(&["def", "add_tax"])["symbols"][0]["handle"].take();
    assert_eq!([&impact["command"], &tests["command"]], ["ctxd.impact", "ctxd.tests"]);
    assert_eq!(impact["arguments"], json!([{"root": project.root, "handle": handle}]));

    execute(&mut lsp, tests);
    assert_contains(&lsp.told(), "pytest tests/test_cart.py");
    execute(&mut lsp, impact);
    let report = path_of(&lsp.wait_for(|it| it["method"] == "window/showDocument")["params"]["uri"]);
    assert_contains(&std::fs::read_to_string(&report).unwrap(), "Cart.total");
    assert_eq!(project.git(&["status", "--porcelain", "--ignored"]), "");
    drop(lsp);
    assert!(!report.parent().unwrap().exists());

    let mut plain = Lsp::start_with(&project, &[], json!({"capabilities": {}}));
    execute(&mut plain, impact);
    assert_contains(&plain.told(), "Cart.total");
    for (command, arguments) in
        [("ctxd.impact", json!([])), ("ctxd.tests", json!([{"root": ".", "handle": "x"}])), ("x", json!([]))]
    {
        assert_eq!(
            plain.error("workspace/executeCommand", json!({"command": command, "arguments": arguments})).0,
            -32602
        );
    }
}

#[test]
fn a_command_says_that_it_goes_by_the_saved_files() {
    let project = Project::shop();
    let mut lsp = Lsp::start(&project);
    lsp.open(PRICES, "def add_tax(amount, rate=1.2):\n    return amount * rate\n\n\ndef unsaved(): ...\n");
    let lenses = lsp.lenses(PRICES);
    execute(&mut lsp, &lenses[1].1);
    let told = lsp.told();
    assert_contains(&told, "pytest tests/test_cart.py");
    assert_contains(&told, "without 1 unsaved buffer");
    execute(&mut lsp, &lenses[2].1);
    assert_contains(&lsp.told(), "save them first");
}

#[test]
fn the_editor_is_told_to_count_again_when_another_program_writes() {
    let project = Project::shop();
    let mut lsp = Lsp::start(&project);
    let is_refresh = |it: &Value| it["method"] == "workspace/codeLens/refresh";
    // The first index is a change too.
    lsp.wait_for(is_refresh);
    assert_eq!(titles(&mut lsp, CART)[4], "9 no known uses");
    project.write("run.py", "from shop.cart import checkout\ncheckout(1)\n");
    lsp.wait_for(is_refresh);
    assert_eq!(titles(&mut lsp, CART)[4], "9 1 use");
}

#[test]
fn lenses_that_wait_hold_up_nothing_and_lapse_with_their_text() {
    let project = Project::shop().with_failpoints();
    let mut lsp = Lsp::start(&project);
    lsp.load(CART);
    let lens = lsp.ask("textDocument/codeLens", lsp.document(CART))[0].take();
    project.hold("request");
    let ids = Vec::from_iter((0..200).map(|_| lsp.begin("codeLens/resolve", lens.clone())));
    project.wait_until_held("request");
    lsp.change(CART, 2, "def only(): ...\nonly()\n");
    assert_eq!(lsp.places("definition", CART, 1, 0), ["shop/cart.py 0:4-8"]);
    project.release("request");
    assert!(ids[1..].iter().all(|&id| lsp.response(id)["error"]["code"] == -32801));
}
