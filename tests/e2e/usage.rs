//! Narrowing the uses of a symbol, finding one by its alias, and what rows leave out.

use serde_json::json;

use crate::support::{Json, Project, assert_contains};

fn shop() -> Project {
    Project::start().with_files(&[
        ("shop/cart.py", "class Cart:\n    def total(self):\n        return 0\n"),
        ("shop/pay.py", "from .cart import Cart\n\ndef pay(cart: Cart, other):\n    cart.total()\n    other.total()\n"),
        ("web/view.py", "from shop.cart import Cart\n\ndef show():\n    Cart().total()\n"),
        ("shop/test_cart.py", "from .cart import Cart\n\ndef test_it():\n    Cart().total()\n"),
    ])
}

#[test]
fn what_is_left_out_is_counted() {
    let project = shop();
    let narrowed = ["usage", "Cart.total", "--under", "shop", "--no-tests", "--no-leads"];
    let result = &project.json(&narrowed)["results"][0];
    assert_eq!(result.column("usages", "text"), ["cart.total()"]);
    assert_eq!(result["left_out"], json!({"elsewhere": 1, "tests": 1, "leads": 1}));
    assert_contains(&project.text(&narrowed), "1 use in 1 file; left out 1 use elsewhere, 1 use in tests, 1 lead\n");
    let none = project.mcp().call("show_usage", json!({"symbols": ["Cart.total"], "under": "shop/cart.py"}));
    assert_contains(&none, "no uses remain; left out 4 uses elsewhere");
}

#[test]
fn a_quickfix_list_marks_leads_and_says_what_it_lacks() {
    let listed = shop().run(&["usage", "Cart.total", "--quickfix", "--under", "shop/pay.py"]);
    assert_eq!(listed.stdout, "shop/pay.py:4:10:cart.total()\nshop/pay.py:5:11:[lead] other.total()\n");
    assert_contains(&listed.stderr, "left out 2 uses elsewhere");
}

#[test]
fn def_finds_what_an_alias_stands_for() {
    let project = Project::start().with_files(&[
        ("ui/timing.ts", "export function debounce() {}\n"),
        ("ui/index.ts", "export { debounce as wait } from './timing'\nexport { map as each } from 'lodash'\n"),
        ("other.ts", "export function wait() {}\n"),
        ("shop/__init__.py", "from .prices import add_tax as gross\n"),
        ("shop/prices.py", "def add_tax(): pass\n"),
        ("src/lib.rs", "mod inner;\npub use inner::Basket as Trolley;\n"),
        ("src/inner.rs", "pub struct Basket;\n"),
    ]);
    let found = |name| project.json(&["def", name]).column("symbols", "name");
    assert_eq!(found("wait"), ["wait", "debounce"]);
    assert_eq!(found("shop.gross"), ["add_tax"]);
    assert_eq!(found("Trolley"), ["Basket"]);
    assert_contains(&project.text(&["def", "gross"]), "alias of add_tax at shop/__init__.py:1: from .prices");
    assert_contains(&project.text(&["def", "each"]), "ui/index.ts:2");
}

#[test]
fn a_row_has_no_namespace_and_its_json_has() {
    let source = "namespace Shop.Core.Carts;\nclass Cart {\n  int Total() => 0;\n  int Pay() => Total();\n}\n";
    let project = Project::start().with_files(&[("Carts/Cart.cs", source)]);
    for command in [&["usage", "Cart.Total"][..], &["grep", "Total"], &["graph", "callers", "Cart.Total"]] {
        assert_contains(&project.text(command), "\n- Cart.Pay [");
    }
    assert_contains(&project.text(&["impact", "Cart.Total"]), "Carts/Cart.cs:4 Cart.Pay [");
    assert_eq!(project.grep("Pay").column("matches", "symbol"), ["Shop.Core.Carts.Cart.Pay"]);
}
