//! The tool itself: its views, depth, paging and refusals.

use serde_json::json;

use crate::support::{Json, Project, assert_contains, without_handles};

const CART: &str = "def tax(amount):\n    return amount\n\ndef total(cart):\n    return tax(cart.sum())\n";
const CHECKOUT: &str =
    "from .cart import total\n\ndef pay(cart):\n    return total(cart)\n\nclass Bill:\n    def sum(self): ...\n";

fn shop() -> Project {
    Project::start().with_files(&[
        ("shop/__init__.py", ""),
        ("shop/cart.py", CART),
        ("shop/checkout.py", CHECKOUT),
        ("shop/views.py", "from . import checkout\n\nhandler = lookup('tax')\n"),
        ("checks/tests/test_tax.py", "from shop.cart import tax\n\ndef test_tax():\n    assert tax(1)\n"),
    ])
}

#[test]
fn callers_show_their_lines_and_evidence_with_production_first() {
    let expected = "\
callers of tax [# full 2L] at shop/cart.py:1: 3 edges, 1 in tests, 1 lead to check
shop/cart.py
- total [# full 2L]
  5: return tax(cart.sum())  [scoped]
shop/views.py
- handler [# full 1L]
  3: handler = lookup('tax')  [text]
checks/tests/test_tax.py (test)
- test_tax [# full 2L]
  4: assert tax(1)  [scoped]
";
    assert_eq!(without_handles(&shop().text(&["graph", "callers", "tax"])).trim_end(), expected.trim_end());
}

#[test]
fn callees_name_their_targets() {
    let expected = "\
callees of total [# full 2L] at shop/cart.py:4: 2 edges, 1 lead to check
- tax [# full 2L] at shop/cart.py:1
  5: return tax(cart.sum())  [scoped]
- perhaps Bill.sum [# full 1L] at shop/checkout.py:7
  5: return tax(cart.sum())  [name, 1 candidate]
";
    assert_eq!(without_handles(&shop().text(&["graph", "callees", "total"])).trim_end(), expected.trim_end());
}

#[test]
fn depth_follows_known_uses_and_never_leads() {
    let project = shop();
    let callers = project.json(&["graph", "callers", "tax", "--depth", "3"]);
    assert_eq!(callers.column("edges", "symbol"), ["total", "handler", "test_tax", "pay"]);
    assert_eq!((&callers["edges"][3]["depth"], &callers["edges"][3]["target"]), (&json!(2), &json!("total")));
    let through_a_lead = project.json(&["graph", "callers", "Bill.sum", "--depth", "3"]);
    assert_eq!(through_a_lead.column("edges", "symbol"), ["total"]);
}

#[test]
fn files_import_and_are_imported() {
    let project = shop();
    let ask = |arguments: &[&str], field| project.json(&[&["graph"], arguments].concat()).column("edges", field);
    assert_eq!(ask(&["importers", "shop/cart.py"], "path"), ["shop/checkout.py", "checks/tests/test_tax.py"]);
    assert_eq!(ask(&["importers", "tax"], "path"), ["checks/tests/test_tax.py"]);
    let imports = ask(&["imports", "shop/views.py", "--depth", "2"], "target");
    assert_eq!(imports, ["shop/__init__.py", "shop/checkout.py", "shop/cart.py"]);
}

#[test]
fn pages_add_up_and_tests_do_not_fill_the_first() {
    let project = shop();
    project.write("tests/test_many.py", format!("from shop.cart import tax\n{}", "tax(1)\n".repeat(60)));
    let first = project.json(&["graph", "callers", "tax"]);
    assert_eq!((first.list("edges").len(), &first["total"]), (20, &json!(63)));
    assert_contains(&project.text(&["graph", "callers", "tax"]), "showing 1-20, offset 20 gives the next");
    let rest = project.json(&["graph", "callers", "tax", "--offset", "20"]);
    let all = project.json(&["graph", "callers", "tax", "--limit", "100"]);
    assert_eq!([first.list("edges"), rest.list("edges")].concat(), all.list("edges"));
}

#[test]
fn a_position_at_a_use_stands_for_what_is_used() {
    let project = shop();
    assert_eq!(project.json(&["graph", "callers", "shop/cart.py:5:tax"])["total"], 3);
    let unknown = project.error(&["graph", "callers", "shop/cart.py:5:sum"]);
    assert_contains(&unknown, "does not show which symbol");
    assert_contains(&unknown, "def sum(self)");
}

#[test]
fn what_is_not_known_is_said() {
    let project = shop();
    assert_contains(&project.text(&["graph", "callers", "pay"]), "none found. That does not make it unused");
    project.write("shop/broken.py", "def f(:\n    pass\n\ndef g(pay):\n    return pay(1)\n");
    assert_contains(&project.text(&["graph", "callers", "pay"]), "(parsed in part)");
    project.write("web/format.js", "export function formatPrice() {}\n");
    project.write("web/cart.ejs", "<%= formatPrice(1) %>\n");
    assert_contains(&project.text(&["graph", "callers", "formatPrice"]), "web/cart.ejs:1 (template)");
    assert_contains(&project.error(&["graph", "callers", "tax", "--depth", "6"]), "the most is 5");
    assert_contains(&project.error(&["graph", "callers", "shop/cart.py"]), "ask for its importers");
    let batch = project.json(&["graph", "callers", "missing", "tax"]);
    assert_eq!((batch.column("errors", "item"), &batch["total"]), (vec!["missing".to_owned()], &json!(3)));
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let project = shop();
    let places = || {
        let answer = project.json(&["graph", "callers", "tax"]);
        answer.list("edges").iter().map(|edge| json!([edge["line"], edge["column"], edge["text"]])).collect::<Vec<_>>()
    };
    let clean = places();
    project.write("shop/cart.py", format!("\u{feff}{}", CART.replace('\n', "\r\n")));
    assert_eq!(places(), clean);
}

#[test]
fn an_agent_gets_the_same_answer() {
    let project = shop();
    let answer = project.mcp().call("symbol_graph", json!({"symbols": ["tax"], "query_type": "callers"}));
    assert_contains(&answer, &project.text(&["graph", "callers", "tax"]));
}

#[test]
fn a_re_export_stands_for_its_symbol() {
    let project = shop();
    project.write("shop/__init__.py", "from .cart import tax as duty\n");
    let callers = project.text(&["graph", "callers", "tax"]);
    assert_eq!(project.text(&["graph", "callers", "duty"]), callers);
    assert_eq!(project.text(&["graph", "callers", "shop/__init__.py:1:duty"]), callers);
    assert_contains(&project.text(&["extract", "duty"]), "def tax(amount):");
}
