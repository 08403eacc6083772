//! `extract`, `grep_definition`, `line_context`, `smart_read` and `outline`, and how an item of a batch fails.

use serde_json::json;

use crate::support::{Json, Project, assert_contains, without_handles};

const CART: &str = "\
import money


class Cart:
    def total(self):
        \"\"\"The sum.\"\"\"
        return money.sum(self.prices)

    def add_item(self, price):
        self.prices.append(price)
";

fn project() -> Project {
    Project::without_git().with_files(&[
        ("shop/cart.py", CART),
        ("shop/order.rs", "pub struct Order;\nimpl Order {\n    pub fn total(&self) {}\n}\npub fn parse_order() {}\n"),
        ("tests/test_cart.py", "def total():\n    pass\n"),
    ])
}

#[test]
fn definitions_are_found_by_exact_qualified_glob_and_fuzzy_names() {
    let project = project();
    let found = |arguments: &[&str]| project.json(&[&["def"], arguments].concat()).column("symbols", "qualified_name");
    assert_eq!(found(&["total"]), ["Cart.total", "Order.total", "total"]);
    assert_eq!(found(&["Order::total", "cart.Cart.total"]), ["Order.total", "Cart.total"]);
    assert_eq!(found(&["Order"]), ["Order"]);
    assert_eq!(found(&["Cart.*"]), ["Cart.total", "Cart.add_item"]);
    assert_eq!(found(&["*order"]), ["Order", "parse_order"]);
    assert_eq!(found(&["addItem", "parse_ordre", "item add"]), ["Cart.add_item", "parse_order", "Cart.add_item"]);
    assert_eq!(found(&["total", "--language", "rust"]), ["Order.total"]);
    assert_eq!(found(&["total", "--under", "tests"]), ["total"]);
    assert_eq!(found(&["*", "--kind", "type"]), ["Cart", "Order"]);
    assert_eq!(
        without_handles(&project.text(&["def", "total", "totl", "zebra", "--limit", "1"])),
        "total: 3 definitions; the best 1 follow, raise limit for more\n\
         - def total(self) [# full 3L | code 2L | docs 1L] in Cart, shop/cart.py:5-7\n\n\
         totl: no exact match; 3 similar; the best 1 follow, raise limit for more\n\
         - def total(self) [# full 3L | code 2L | docs 1L] in Cart, shop/cart.py:5-7\n\n\
         zebra: no definition. Try grep or repo_search.\n"
    );
}

#[test]
fn a_name_with_very_many_definitions_is_counted_as_a_lower_bound() {
    let project = Project::without_git();
    (0..250).for_each(|n| project.write(format!("p{n}/main.c"), "int main(void) { return 0; }\n"));
    project.ctx(&["index"]);
    assert_contains(&project.text(&["def", "main"]), "main: at least 200 definitions; the best 10 follow");
    assert_contains(&project.error(&["extract", "main"]), "at least 200 definitions");
    assert_contains(&project.text(&["extract", "p99/main.c:main"]), "p99/main.c:1 main");
}

#[test]
fn a_symbol_is_a_handle_a_name_or_a_position() {
    let project = project();
    let total = project.extract("Cart.total", "full");
    let handle = project.grep("money.sum").column("matches", "handle").remove(0);
    let absolute = format!("{}/shop/cart.py:5", project.root_text());
    for symbol in
        [&handle, &absolute, "shop/cart.py:7", "shop/cart.py:5:total", "shop/cart.py:5:10", "shop/cart.py::Cart::total"]
    {
        assert_eq!(project.extract(symbol, "full"), total, "{symbol}");
    }
    project.write("use.py", "from shop.cart import Cart\nCart().total()\n");
    assert_eq!(project.extract("use.py:2:total", "full"), total);
    let ambiguous = project.error(&["extract", "total"]);
    assert_contains(&ambiguous, "this name has 3 definitions");
    assert_contains(&ambiguous, &handle);
    assert_contains(&project.error(&["extract", "Order.add_item"]), "in Cart, shop/cart.py:9-10");
    assert_contains(
        &project.error(&["extract", "shop/cart.py:7:tax"]),
        "line 7 has no `tax`: `return money.sum(self.prices)`",
    );
    assert_contains(&project.error(&["extract", "Order", "--view", "docs"]), "it has no documentation");
    assert_contains(&project.error(&["extract", "Order", "--view", "imports"]), "ask for shop/order.rs");
}

#[test]
fn plain_text_is_byte_exact() {
    let function = "\tdef größe(self):  \r\n\t\treturn '\u{a0}日本'\r\n";
    let project = Project::without_git().with_files(&[("a.py", &format!("class A:\r\n{function}"))]);
    for command in [["extract", "größe"], ["read", "a.py:2-3"]] {
        let plain = project.text(&[&command[..], &["--output-mode", "plain_text"]].concat());
        assert!(plain.ends_with(function), "{plain:?}");
        let annotated = project.text(&command);
        assert_eq!(
            annotated.strip_prefix(&plain).map(|note| (note.starts_with("note: "), note.lines().count())),
            Some((true, 1))
        );
    }
    project.write("b.py", b"def caf\xe9(): pass\n");
    assert_contains(&project.text(&["read", "b.py", "--output-mode", "plain_text"]), "decoded text and not its bytes");
}

#[test]
fn lines_come_with_the_symbols_around_them() {
    let project = project();
    assert_eq!(
        without_handles(&project.text(&["at", "shop/cart.py:7:16", "shop/cart.py:1"])),
        "shop/cart.py:7: return money.sum(self.prices)\n- class Cart [# full 7L] 4-10\n  \
         - def total(self) [# full 3L | code 2L | docs 1L] 5-7\n\nshop/cart.py:1: import money\n- (top level)\n"
    );
    let read = project.json(&["read", "shop/cart.py:7-9", "shop/cart.py:10-99"]);
    assert_eq!(read["ranges"][0].column("symbols", "name"), ["Cart", "total", "add_item"]);
    assert_eq!(
        read["ranges"][0]["excerpt"]["text"],
        "        return money.sum(self.prices)\n\n    def add_item(self, price):\n"
    );
    assert_eq!(read["ranges"][1]["excerpt"]["end_line"], 10);
    assert_eq!(read["notes"], json!(["line 99 is past the end of shop/cart.py; the last line is 10"]));
}

#[test]
fn a_frame_from_another_machine_finds_its_file_or_none() {
    let paths = ["src/pay/api.py", "shop/models/base.py", "util.py", "a/Cart.java", "a/Main.java", "b/Main.java"];
    let project = Project::start().with_files(&paths.map(|path| (path, "// 1\n")));
    let check = |frame: &str, expected: &[&str]| {
        let answer = project.run(&["--json", "at", &format!("{frame}:1")]).stdout;
        let answer: serde_json::Value = serde_json::from_str(&answer).unwrap();
        assert_eq!(answer.column("contexts", "path"), expected, "{frame}");
        assert_eq!(answer["notes"].to_string().contains("was taken for"), !expected.is_empty(), "{frame}");
    };
    check("/nowhere/app/shop/models/base.py", &["shop/models/base.py"]);
    check("/nowhere/site-packages/pay/api.py", &["src/pay/api.py"]);
    check("Cart.java", &["a/Cart.java"]);
    check("Main.java", &[]);
    check("/nowhere/site-packages/db/models/base.py", &[]);
    check("/nowhere/site-packages/other/util.py", &[]);

    let sibling = project.scratch.join("sibling/shop/models/base.py");
    project.write(&sibling, "x = 1\n");
    check(sibling.to_str().unwrap(), &[]);
    project.write(&sibling, "// 1\n");
    check(sibling.to_str().unwrap(), &["shop/models/base.py"]);
    check(&format!("file://{}", project.path("util.py").display()), &["util.py"]);
    check(r"C:\app\shop\models\base.py", &["shop/models/base.py"]);
}

#[test]
fn an_answer_says_what_it_could_not_see() {
    let half = "def first(:\n    x = (\n\nclass Third\n";
    let files = [("half.py", half), ("big.c", &"int needle;\n".repeat(200)), ("shop/cart.py", CART)];
    let project = Project::start().with_config("index.max_file_bytes = 1024").with_files(&files);
    assert_contains(&project.run(&["def", "Third"]).stdout, "half.py:4 (parsed in part)");
    assert_contains(&project.text(&["read", "half.py:4"]), "half.py: parsed in part");
    for command in ["grep", "search"] {
        assert_contains(&project.run(&[command, "needle"]).stdout, "not searched, as too large or unreadable: big.c");
    }
    assert_contains(&project.run(&["def", "needle"]).stdout, "big.c:1,2,3 +197 (too large): int needle;");
    assert_contains(&project.run(&["grep", "--language", "go", "--under", "shop", "x"]).stdout, "no indexed file");
    assert_contains(&project.text(&["extract", "shop/cart.py:5-10"]), "smart_read gives the whole range");
    project.write("shop/names.py", "shop = 1\n");
    let refused = project.run(&["outline", "shop"]);
    assert_contains(&(refused.stdout + &refused.stderr), "shop/ is a folder");

    project.write(".ctxd.toml", "exclude = 1\n");
    assert_contains(&project.text(&["def", "Cart"]), "the earlier settings still apply");
}

#[test]
fn an_outline_is_never_the_longer_way_to_read_a_file() {
    let project = project().with_files(&[("empty.py", ""), ("notes.txt", &"Nothing to see.\n".repeat(9))]);
    project.write("long.py", format!("def f({}):\n{}", "argument, ".repeat(99), "    pass\n".repeat(9)));
    assert_eq!(
        without_handles(&project.text(&["outline", "tests/test_cart.py", "empty.py", "notes.txt", "Order"])),
        "tests/test_cart.py [# full 2L] in full:\ndef total():\n    pass\n\nempty.py is empty\n\n\
         notes.txt [# full 9L] is in no language that has an outline\n\n\
         shop/order.rs [# full 5L]\n- pub struct Order [# full 4L]\n- impl Order [# full 4L]\n - pub fn total(&self) [# full 1L]\n"
    );
    let clipped = project.json(&["outline", "long.py"])["files"][0].column("symbols", "signature").remove(0);
    assert!(clipped.len() < 210 && clipped.ends_with('…'), "{clipped}");
}

#[test]
fn a_bad_item_fails_alone_and_says_why() {
    let project = project();
    let mut mcp = project.mcp();
    let at = |file, line| json!({"file": file, "line": line});
    let locations = [
        at("shop/cart.py", json!(0)),
        at("shop/cart.py", json!(11)),
        at("shop/cart.py", json!("7")),
        at("shop/none.py", json!(1)),
        at("shop", json!(1)),
        at("../secret", json!(1)),
        at("shop/cart.py", json!(10)),
    ];
    let answer = mcp.call("line_context", json!({"locations": locations}));
    for expected in [
        "shop/cart.py:0: there is no line 0; lines count from 1",
        "shop/cart.py:11: line 11 is past the end; the last line is 10",
        "`line` must be a non-negative integer, not the string \"7\"",
        "shop/none.py does not exist",
        "shop/ is a folder",
        "../secret is outside the workspace",
        "def add_item(self, price)",
    ] {
        assert_contains(&answer, expected);
    }

    let answer = mcp.call("extract", json!({"handles": ["k3Vd81xQ", "parse_order", ""]}));
    assert_contains(&answer, "error: k3Vd81xQ: no symbol has this handle");
    assert_contains(&answer, "pub fn parse_order() {}");
    assert_contains(&answer, "the symbol is empty");
    let backwards = json!({"ranges": [{"file": "shop/cart.py", "start_line": 5, "end_line": 4}]});
    assert_contains(
        &mcp.error("smart_read", backwards),
        "shop/cart.py:5-4: the range ends at line 4, before its start",
    );
    let groups = json!([{"queries": ["Cart"], "kind": "klass"}, {"queries": ["[a", "Order"]}]);
    let answer = mcp.call("grep_definition", json!({"groups": groups}));
    for part in ["unknown kind `klass`", "unclosed character class", "pub struct Order"] {
        assert_contains(&answer, part);
    }
    assert_contains(&mcp.error("outline", json!({"files": []})), "`files` is empty");
}

#[test]
fn arguments_that_can_mean_only_one_thing_are_taken() {
    let project = project();
    let mut mcp = project.mcp();
    assert_contains(&mcp.call("extract", json!({"symbols": ["parse_order"]})), "pub fn parse_order");
    assert_contains(&mcp.call("grep_definition", json!({"queries": ["parse_order"]})), "1 definition");
    assert_contains(&mcp.call("outline", json!({"files": ["shop/order.rs"], "output_mode": "both"})), "Order");
}

#[test]
fn items_past_the_limit_are_refused_and_the_rest_answered() {
    let names: Vec<_> = (1..=34).map(|n| format!("name{n}")).collect();
    let answer = project().json(&["def"].into_iter().chain(names.iter().map(String::as_str)).collect::<Vec<_>>());
    assert_eq!(answer.list("queries").len(), 32);
    assert_eq!(answer.column("errors", "item"), ["name33"]);
    assert_contains(&answer.column("errors", "message")[0], "at most 32 queries and this has 34");
}
