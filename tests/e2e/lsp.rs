//! `ctx lsp`, spoken to as an editor does. Lines and characters count from 0 here.

mod client;
mod lenses;
mod lifecycle;
mod positions;
mod rename;

use serde_json::{Value, json};

use self::client::Lsp;
use crate::support::{Json, Project, assert_contains};

const CART: &str = "shop/cart.py";
const PRICES: &str = "shop/prices.py";
/// `total` is called on something of no known type.
const GUESS: &str = "def pay(order):\n    return order.total()\n";

fn names(items: &Value) -> Vec<&str> {
    items.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

#[test]
fn a_name_leads_to_its_definition_and_its_uses() {
    let project = Project::shop();
    let mut lsp = Lsp::start(&project);
    lsp.load(CART);
    // In the name, and just behind it.
    for character in [15, 18, 22] {
        assert_eq!(lsp.places("definition", CART, 6, character), ["shop/prices.py 0:4-11"]);
    }
    assert_eq!(lsp.places("definition", CART, 10, 12), ["shop/cart.py 9:13-17"]);
    assert_eq!(lsp.places("typeDefinition", CART, 10, 12), ["shop/cart.py 3:6-10"]);
    assert_eq!(lsp.places("definition", CART, 0, 11), ["shop/prices.py 0:0-0"]);
    assert_eq!(lsp.places("references", CART, 4, 8), ["shop/cart.py 10:16-21", "tests/test_cart.py 5:18-23"]);
    let mut with_definition = lsp.at(CART, 10, 16);
    with_definition["context"]["includeDeclaration"] = true.into();
    let found = lsp.ask("textDocument/references", with_definition);
    assert_eq!(lsp.place(&found[0]["uri"], &found[0]["range"]), "shop/cart.py 4:8-13");
    for (line, character) in [(1, 0), (6, 9), (6, 99), (99, 0)] {
        assert_eq!(lsp.places("definition", CART, line, character), [""; 0]);
    }
    assert_eq!(lsp.told(), "");
}

#[test]
fn answers_follow_the_buffers_until_they_are_closed() {
    let project = Project::shop();
    let (mut lsp, mut other) = (Lsp::start(&project), Lsp::start(&project));
    lsp.load(PRICES);
    lsp.change(PRICES, 2, "def fee():\n    return add_tax(1)\n\n\ndef add_tax(amount):\n    return amount\n");
    lsp.open("shop/new/draft.py", "from shop.prices import fee\n\nfee()\n");
    assert_eq!(lsp.places("definition", CART, 6, 15), ["shop/prices.py 4:4-11"]);
    assert_eq!(lsp.places("definition", "shop/new/draft.py", 2, 0), ["shop/prices.py 0:4-7"]);
    assert_eq!(lsp.places("references", PRICES, 0, 4), ["shop/new/draft.py 0:24-27", "shop/new/draft.py 2:0-3"]);
    assert_eq!(names(&lsp.ask("workspace/symbol", json!({"query": "fee"}))), ["fee"]);

    assert_eq!(other.places("definition", CART, 6, 15), ["shop/prices.py 0:4-11"]);
    assert_eq!(other.ask("workspace/symbol", json!({"query": "fee"})), json!([]));
    lsp.notify("textDocument/didClose", lsp.document(PRICES));
    assert_eq!(lsp.places("definition", CART, 6, 15), ["shop/prices.py 0:4-11"]);
}

#[test]
fn a_document_that_another_program_has_written_is_answered_as_the_editor_has_it() {
    let project = Project::shop();
    let mut lsp = Lsp::start(&project);
    lsp.load(PRICES);
    assert_eq!(lsp.places("definition", CART, 6, 15), ["shop/prices.py 0:4-11"]);
    project.write(PRICES, "\n\ndef add_tax(amount):\n    return amount\n");
    assert_eq!(lsp.places("definition", CART, 6, 15), ["shop/prices.py 0:4-11"]);
    lsp.load(PRICES);
    assert_eq!(lsp.places("definition", CART, 6, 15), ["shop/prices.py 2:4-11"]);
}

#[test]
fn a_lead_never_passes_for_a_fact() {
    let project = Project::shop().with_files(&[("shop/pay.py", GUESS), ("shop/page.hs", "x = total\n")]);
    let mut lsp = Lsp::start(&project);
    assert_eq!(lsp.places("references", CART, 4, 8), ["shop/cart.py 10:16-21", "tests/test_cart.py 5:18-23"]);
    let told = lsp.told();
    assert_contains(&told, "1 lead left out, where only the name matches: shop/pay.py:2");
    assert_contains(&told, "could not be followed: shop/page.hs");

    assert_eq!(lsp.places("definition", "shop/pay.py", 1, 17), ["shop/cart.py 4:8-13"]);
    assert_contains(&lsp.told(), "only the name leads to 1 place");
    assert_contains(&lsp.hover("shop/pay.py", 1, 17), "Only the name matches");
    assert_eq!(lsp.places("references", "shop/pay.py", 1, 17), [""; 0]);
    assert_contains(&lsp.told(), "the code does not show which symbol this name means");
    assert_eq!(names(&lsp.ask("textDocument/prepareCallHierarchy", lsp.at("shop/pay.py", 1, 17))), ["total (lead)"]);

    let mut lsp = Lsp::start_with(&project, &[], json!({"initializationOptions": {"leads": true}}));
    assert_eq!(lsp.places("references", CART, 4, 8)[2..], ["shop/pay.py 1:17-22"]);
    assert_contains(&lsp.told(), "1 lead listed");
    project.rename("shop/pay.py", "[a](command:b).py");
    lsp.places("references", CART, 4, 8);
    assert_contains(&lsp.told(), "[a] (command:b).py:2");
}

#[test]
fn hover_has_the_signature_and_the_memories_as_text() {
    let project = Project::shop();
    project.ctx(&["memory", "store", "Gross, see ![x](http://localhost/x) and ```", "--symbol", "Cart.total"]);
    let mut lsp = Lsp::start(&project);
    let memory = "\n\n````text\nGross, see ![x](http://localhost/x) and ```\n````";
    let code = "```python\ndef total(self)\n```\n\n```text\n\"\"\"What the customer pays.\"\"\"\n```";
    assert_eq!(lsp.hover(CART, 10, 16), format!("{code}\n\nMemory (note):{memory}"));
    assert_eq!(lsp.ask("textDocument/hover", lsp.at(CART, 10, 6)), Value::Null);

    let changed = std::fs::read_to_string(project.path(CART)).unwrap().replace("10", "20");
    lsp.open(CART, &changed);
    assert_contains(&lsp.hover(CART, 10, 16), "Memory (note):");
    project.write(CART, changed);
    assert_contains(&lsp.hover(CART, 10, 16), "Memory (note, possibly outdated");

    let mut plain = Lsp::start_with(&project, &[], json!({"capabilities": {}}));
    assert_eq!(plain.hover(CART, 6, 15), "def add_tax(amount)");
}

#[test]
fn symbols_are_listed_by_document_and_found_as_they_are_typed() {
    let project = Project::shop().with_files(&[("shop/items.py", "class CartItem:\n    pass\n")]);
    let mut lsp = Lsp::start(&project);
    let outline = lsp.ask("textDocument/documentSymbol", lsp.document(CART));
    assert_eq!((names(&outline), names(&outline[0]["children"])), (vec!["Cart", "checkout"], vec!["total"]));
    let total = &outline[0]["children"][0];
    assert_eq!([&total["kind"], &total["range"]["start"]["line"], &total["range"]["end"]["line"]], [6, 4, 6]);
    assert_eq!(total["selectionRange"]["start"], json!({"line": 4, "character": 8}));
    for (query, expected) in [("Cart", &["Cart", "CartItem"][..]), ("checko", &["checkout"]), ("", &[])] {
        assert_eq!(names(&lsp.ask("workspace/symbol", json!({"query": query}))), expected, "{query}");
    }
    assert_eq!(lsp.ask("workspace/symbol", json!({"query": "Cart[{"})), json!([]));
    assert_eq!(lsp.told(), "");

    let mut plain = Lsp::start_with(&project, &[], json!({"capabilities": {}}));
    let flat = plain.ask("textDocument/documentSymbol", plain.document(CART));
    assert_eq!((names(&flat), &flat[1]["containerName"]), (vec!["Cart", "total", "checkout"], &json!("Cart")));
}

/// Each symbol is asked about where the outline says that its name stands.
#[test]
fn every_language_has_symbols_whose_names_can_be_asked_about() {
    let project = Project::start();
    let fixtures = std::fs::read_dir(crate::support::repository().join("tests/e2e/fixtures/languages")).unwrap();
    let mut lsp = Lsp::start_with(
        &project,
        &[],
        json!({"capabilities": {"general": {"positionEncodings": ["utf-8"]},
        "textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}}}),
    );
    for fixture in fixtures.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let path = fixture.file_name().unwrap().to_str().unwrap();
        lsp.open(path, &std::fs::read_to_string(&fixture).unwrap());
        let outline = lsp.ask("textDocument/documentSymbol", lsp.document(path));
        let mut symbols = Vec::from_iter(outline.as_array().unwrap());
        assert!(!symbols.is_empty(), "{path}");
        while let Some(symbol) = symbols.pop() {
            symbols.extend(symbol["children"].as_array().into_iter().flatten());
            let (name, whole) = (&symbol["selectionRange"], &symbol["range"]);
            let place = |it: &Value| ["line", "character"].map(|key| it[key].as_u64().unwrap() as u32);
            assert!(place(&whole["start"]) <= place(&name["start"]) && place(&name["end"]) <= place(&whole["end"]));
            if name["start"] != name["end"] {
                let [line, character] = place(&name["start"]);
                assert!(!lsp.places("definition", path, line, character).is_empty(), "{path}: {symbol}");
            }
        }
        lsp.notify("textDocument/didClose", lsp.document(path));
    }
}

#[test]
fn calls_are_followed_both_ways() {
    let project = Project::shop().with_files(&[
        ("shop/pay.py", GUESS),
        ("run.py", "from shop.cart import Cart\nCart().total()\nCart().total()\n"),
    ]);
    let mut lsp = Lsp::start(&project);
    let item = lsp.ask("textDocument/prepareCallHierarchy", lsp.at(CART, 10, 16))[0].take();
    assert_eq!(lsp.place(&item["uri"], &item["selectionRange"]), "shop/cart.py 4:8-13");
    let callers = lsp.ask("callHierarchy/incomingCalls", json!({"item": item}));
    let described =
        |call: &Value| format!("{} {}", call["from"]["name"].as_str().unwrap(), call.list("fromRanges").len());
    let described = Vec::from_iter(callers.as_array().unwrap().iter().map(described));
    assert_eq!(described, ["run.py 2", "checkout 1", "test_total 1", "pay (lead) 1"]);
    assert_eq!(lsp.ask("callHierarchy/incomingCalls", json!({"item": callers[0]["from"]})), json!([]));

    let callees = lsp.ask("callHierarchy/outgoingCalls", json!({"item": item}));
    assert_eq!(lsp.place(&callees[0]["to"]["uri"], &callees[0]["to"]["selectionRange"]), "shop/prices.py 0:4-11");
    assert_eq!(lsp.place(&item["uri"], &callees[0]["fromRanges"][0]), "shop/cart.py 6:15-22");
    assert_eq!(lsp.told(), "");
}

#[test]
fn types_are_followed_one_step_at_a_time() {
    let python = "class A:\n    def run(self): ...\nclass B(A):\n    class Inner(A): ...\nclass C(B, dict):\n    def run(self): ...\n";
    let rust = "trait Top {}\ntrait Shape: Top {}\nstruct Dot;\nimpl Shape for Dot {}\n";
    let go = "package p\n\ntype Runner interface{ Run() }\ntype Job struct{}\n\nfunc (Job) Run() {}\n";
    let project = Project::start().with_files(&[("a.py", python), ("src/lib.rs", rust), ("p.go", go)]);
    let mut lsp = Lsp::start(&project);
    for (path, line, character, above, below) in [
        ("a.py", 0, 6, "", "B Inner"),
        ("a.py", 2, 6, "A", "C"),
        ("a.py", 4, 6, "B", ""),
        ("src/lib.rs", 1, 6, "Top", "Dot"),
        ("src/lib.rs", 3, 15, "Shape", ""),
        ("p.go", 2, 5, "", "Job"),
        ("p.go", 3, 5, "Runner", ""),
    ] {
        let item = lsp.ask("textDocument/prepareTypeHierarchy", lsp.at(path, line, character))[0].take();
        let found = ["supertypes", "subtypes"]
            .map(|to| names(&lsp.ask(&format!("typeHierarchy/{to}"), json!({"item": item}))).join(" "));
        assert_eq!(found, [above, below], "{item}");
    }
    assert_eq!(lsp.ask("textDocument/prepareTypeHierarchy", lsp.at("a.py", 1, 8)), Value::Null);
    assert_eq!(lsp.places("implementation", "a.py", 1, 8), ["a.py 5:8-11"]);
    assert_eq!(lsp.places("declaration", "a.py", 5, 8), ["a.py 1:8-11"]);
}

#[test]
fn a_language_server_is_asked_only_while_everything_is_saved() {
    let text = "import json\n\njson.dumps(1)\n";
    let project = Project::start().with_language_servers().with_files(&[("a.py", text)]);
    let mut lsp = Lsp::start(&project);
    lsp.load("a.py");
    assert_contains(&lsp.places("definition", "a.py", 2, 5).concat(), "json/__init__.py");
    assert_contains(&lsp.error("textDocument/prepareRename", lsp.at("a.py", 2, 5)).1, "outside the workspace");
    lsp.change("a.py", 2, &text.replace("json.dumps", "spam.dumps"));
    assert_eq!(lsp.places("definition", "a.py", 2, 5), [""; 0]);
}
