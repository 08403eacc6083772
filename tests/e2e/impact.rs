//! `impact` for named symbols: direct uses, paths back, tests and blind spots.

use serde_json::{Value, json};

use crate::support::{Json, Project, assert_contains};

/// `price.total` has a namesake, an aliased caller, a dynamic call, and tests at two distances.
pub fn shop() -> Project {
    Project::start().with_files(&[
        ("shop/__init__.py", ""),
        ("shop/price.py", "def total(items):\n    return sum(items)\n\n\ndef tax(amount):\n    return amount // 10\n"),
        ("shop/report.py", "def total(rows):\n    return len(rows)\n\n\ndef monthly():\n    return total([])\n"),
        (
            "shop/cart.py",
            "from shop.price import total as add_up\n\n\nclass Cart:\n    def checkout(self):\n        return add_up([1])\n",
        ),
        (
            "shop/api.py",
            "from shop.cart import Cart\n\n\ndef buy():\n    return Cart().checkout()\n\n\ndef serve():\n    return buy()\n",
        ),
        (
            "shop/plugins.py",
            "def call(module):\n    return getattr(module, \"total\")([])\n\n\ndef guess(thing):\n    return thing.total()\n\n\n\
             def after_guess():\n    return guess(None)\n",
        ),
        ("tests/test_price.py", "from shop import price\n\n\ndef test_sum():\n    assert price.total([1]) == 1\n"),
        ("tests/test_api.py", "from shop.api import buy\n\n\nclass TestApi:\n    def test_buy(self):\n        assert buy()\n"),
        ("tests/test_report.py", "from shop.report import monthly\n\n\ndef test_monthly():\n    assert monthly() == 0\n"),
    ])
}

/// Each entry of a list as `path symbol kind evidence`.
pub fn rows(answer: &Value, list: &str) -> Vec<String> {
    let row = |place: &Value| {
        let fields = ["path", "symbol", "kind", "evidence"].map(|field| place[field].as_str().unwrap());
        fields.into_iter().filter(|field| !field.is_empty()).collect::<Vec<_>>().join(" ")
    };
    answer.list(list).iter().map(row).collect()
}

#[test]
fn callers_paths_and_tests_are_right_before_and_after_an_edit() {
    let project = shop();
    let answer = project.complete(&["impact", "price.total"]);
    assert_eq!(
        rows(&answer, "affected"),
        [
            "shop/cart.py Cart.checkout call scoped",
            "shop/plugins.py guess call name",
            "shop/plugins.py call reference text",
            "shop/cart.py import scoped",
            "shop/api.py buy call scoped",
            "shop/api.py serve call scoped",
        ]
    );
    assert_eq!(answer["affected"][5]["via"], json!(["buy", "Cart.checkout", "total"]));
    assert_eq!(answer.column("tests", "reason"), ["calls total", "calls buy > Cart.checkout > total"]);
    assert_eq!(
        answer.column("tests", "command"),
        ["python3 -m pytest tests/test_price.py::test_sum", "python3 -m pytest tests/test_api.py::TestApi::test_buy"]
    );
    assert_eq!(answer["commands"], json!(["python3 -m pytest tests/test_price.py tests/test_api.py"]));

    project.write(
        "shop/cart.py",
        "from shop.report import total\n\n\nclass Cart:\n    def checkout(self):\n        return total([1])\n",
    );
    project.write("shop/plugins.py", "from . import price\n\n\ndef call():\n    return price.total([])\n");
    let answer = project.complete(&["impact", "price.total"]);
    assert_eq!(rows(&answer, "affected"), ["shop/plugins.py call call scoped"]);
    assert_eq!(answer.column("tests", "path"), ["tests/test_price.py"]);
    assert_eq!(
        project.complete(&["impact", "report.total"]).column("tests", "path"),
        ["tests/test_report.py", "tests/test_api.py"]
    );
}

#[test]
fn the_text_has_each_part_in_order_over_mcp_too() {
    let project = shop();
    project.complete(&["grep", "total"]);
    let text = project.mcp().call("impact", json!({"symbols": ["price.total"]}));
    let mut rest = text.as_str();
    for part in [
        "- total in shop/price.py:1",
        "Direct uses (4):\n- shop/cart.py:6 Cart.checkout",
        "call (scoped): return add_up([1])",
        "call (name lead, 2 candidates): return thing.total()",
        "Reached through them (2):\n- shop/api.py:5 buy",
        "> Cart.checkout > total (scoped)",
        "Tests (2 in 2 files):\n- tests/test_price.py:5 test_sum",
        "Run: python3 -m pytest tests/test_price.py tests/test_api.py",
        "Blind spots:\n- leads match by spelling alone and were not followed: 2 direct",
        "public, so code outside this workspace may use it: total",
        "depth 3 reached",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is missing or out of order in:\n{text}")).1;
    }
}

#[test]
fn a_language_server_turns_a_lead_into_a_known_use_that_is_followed() {
    let source = "class Cart:\n    def total(self): pass\nclass Order:\n    def total(self): pass\n\
                  def show(thing):\n    if isinstance(thing, Cart):\n        thing.total()\ndef page():\n    show(1)\n";
    let project = Project::start().with_language_servers().with_files(&[("a.py", source)]);
    assert!(!project.complete(&["impact", "--syntax-only", "Cart.total"]).to_string().contains("resolved"));
    assert_eq!(
        rows(&project.complete(&["impact", "Cart.total"]), "affected"),
        ["a.py show call resolved", "a.py page call scoped"]
    );
}

#[test]
fn depth_bounds_the_walk_and_cycles_end() {
    let project =
        shop().with_files(&[("loop.py", "def ping():\n    pong()\n    ping()\n\n\ndef pong():\n    ping()\n")]);
    let answer = project.complete(&["impact", "--depth", "1", "price.total"]);
    // Tests are selected at any depth.
    assert_eq!((&answer["total_reached"], &answer["total_tests"]), (&0.into(), &2.into()));
    assert_contains(&answer["blind_spots"].to_string(), "depth 1 reached");
    assert_eq!(rows(&project.complete(&["impact", "--depth", "10", "ping"]), "affected"), ["loop.py pong call scoped"]);
    assert_contains(&project.error(&["impact", "--depth", "11", "ping"]), "10");
}

#[test]
fn a_change_reaches_through_interfaces_and_down_to_overrides() {
    let project = Project::start().with_files(&[
        ("Store.java", "interface Store { void save(); }"),
        ("Disk.java", "class Disk implements Store { public void save() { flush(); } void flush() {} }"),
        ("Cloud.java", "class Cloud implements Store { public void save() {} }"),
        ("App.java", "class App { void run(Store store) { store.save(); } void up(Cloud cloud) { cloud.save(); } }"),
    ]);
    let answer = project.complete(&["impact", "Disk.flush"]);
    assert_eq!(rows(&answer, "affected"), ["Disk.java Disk.save call scoped", "App.java App.run call scoped"]);
    assert_eq!(answer["affected"][1]["via"], json!(["Store.save", "Disk.save", "Disk.flush"]));
    let mut found = rows(&project.complete(&["impact", "Store.save"]), "affected");
    found.sort();
    assert_eq!(
        found,
        [
            "App.java App.run call scoped",
            "App.java App.up call scoped",
            "Cloud.java Cloud.save override scoped",
            "Disk.java Disk.save override scoped"
        ]
    );
}

#[test]
fn a_call_of_super_is_no_way_into_another_override() {
    let project = Project::start().with_files(&[(
        "a.py",
        "class Base:\n    def save(self): pass\nclass One(Base):\n    def save(self): super().save()\n\
         class Two(Base):\n    def save(self): pass\n",
    )]);
    assert!(project.complete(&["impact", "Two.save"]).list("affected").is_empty());
    let text = project.ctx(&["impact", "Two.save"]);
    assert_contains(&text, "That does not make a change safe");
    assert_contains(&text, "No test is known to reach this");
    assert_contains(&text, "perhaps an entry point or called dynamically: Two.save");
}

#[test]
fn tests_are_found_through_helpers_which_come_last() {
    let project = shop().with_files(&[
        ("tests/__init__.py", ""),
        ("tests/helpers.py", "from shop.price import tax\n\n\ndef taxed():\n    return tax(10)\n"),
        ("tests/test_a.py", "from .helpers import taxed\n\n\ndef test_far():\n    assert taxed()\n"),
        ("tests/test_b.py", "from shop.price import tax\n\n\ndef test_near():\n    assert tax(10)\n"),
        ("tests/test_tax.py", "from shop.price import tax\n\n\ndef test_named():\n    assert tax(10)\n"),
    ]);
    let answer = project.complete(&["impact", "--depth", "1", "tax"]);
    assert_eq!(answer.column("tests", "symbol"), ["test_named", "test_near", "test_far", "taxed"]);
    assert_eq!(answer["commands"], json!(["python3 -m pytest tests/test_tax.py tests/test_b.py tests/test_a.py"]));
    assert_eq!(
        project.json(&["graph", "tests", "tax"]).column("edges", "symbol")[..3],
        ["test_named", "test_near", "test_far"]
    );
}

#[test]
fn what_the_graph_cannot_see_is_named() {
    let project = shop().with_config("index.max_file_bytes = 1000").with_files(&[
        ("shop/broken.py", "def half(:\n    tax = (\n"),
        ("shop/big.py", &"tax(1)\n".repeat(200)),
        ("shop/other_big.py", &"fee(1)\n".repeat(200)),
        ("shop/page.html", "{{ amount|tax }}\n"),
        ("shop/notes.md", "Call `tax`.\n"),
        ("shop/.ctxdignore", "legacy/\n"),
        ("shop/legacy/old.py", "tax(1)\n"),
    ]);
    let answer = project.complete(&["-C", "shop", "impact", "tax"]);
    let spots: Vec<_> = answer.list("blind_spots").iter().map(|spot| spot.as_str().unwrap()).collect();
    for spot in [
        "`tax` also stands in text that could not be followed: page.html, broken.py, big.py and 1 more",
        "not searched, as excluded: legacy",
        &format!("the root is a subfolder; the rest of {} was not searched", project.root_text()),
    ] {
        assert!(spots.contains(&spot), "{spot:?} is not in {spots:#?}");
    }
}

#[test]
fn a_symbol_may_be_a_use_or_a_file_and_fails_alone() {
    let project = shop();
    assert_eq!(project.complete(&["impact", "shop/cart.py:6:add_up"]).column("subjects", "path"), ["shop/price.py"]);
    let answer = project.json(&["impact", "shop/report.py", "total", "absent"]);
    assert_eq!(answer.column("subjects", "symbol"), ["", "total", "monthly"]);
    assert_eq!(answer.column("tests", "symbol"), ["test_monthly"]);
    assert_eq!(answer.column("errors", "item"), ["total", "absent"]);
    assert_contains(&project.error(&["impact", "total"]), "2 definitions");
    assert_contains(&project.mcp().error("impact", json!({"symbols": ["tax"], "since": "HEAD"})), "not both");
}

#[test]
fn a_much_used_symbol_fits_four_kilobytes_with_its_tests_and_blind_spots() {
    let project = shop();
    for number in 0..70 {
        let user = format!("from shop.price import tax\n\n\ndef charge_{number}():\n    return tax({number})\n");
        project.write(
            format!("shop/charges/charge_{number}.py"),
            format!("{user}\n\ndef outer():\n    charge_{number}()\n"),
        );
        project.write(format!("tests/test_charge_{number}.py"), user.replace("def charge", "def test_charge"));
    }
    let answer = project.complete(&["impact", "tax"]);
    assert_eq!([&answer["total_direct"], &answer["total_reached"], &answer["total_test_files"]], [140, 70, 70]);
    let text = project.ctx(&["impact", "tax"]);
    assert!(text.len() <= 4000, "{} bytes:\n{text}", text.len());
    ["Reached through them (70)", "more files; raise max_bytes", "Run: ", "Blind spots:"]
        .iter()
        .for_each(|part| assert_contains(&text, part));
    let whole = project.ctx(&["impact", "tax", "--max-bytes", "60000"]);
    assert!(!whole.contains("raise max_bytes") && whole.contains("tests/test_charge_69.py"), "{whole}");
}

#[test]
fn a_method_that_a_library_may_call_is_a_blind_spot() {
    let project = Project::start().with_files(&[
        ("a.go", "package a\ntype W struct{}\nfunc (W) Flush() {}\nfunc (W) reset() {}\n"),
        (
            "a.rs",
            "struct S;\ntrait T { fn t(); }\nimpl T for S { fn t() {} }\nimpl Drop for S { fn drop(&mut self) {} }\n",
        ),
        (
            "a.py",
            "from threading import Thread\nclass Job(Thread):\n    def run(self): pass\n\
             class Own(dict):\n    def run(self): pass\n    def __len__(self): pass\n",
        ),
    ]);
    let warns = |symbol: &str| project.ctx(&["impact", symbol]).contains("a library or the language may call it");
    assert_eq!(["W.Flush", "S.drop", "Job.run", "Own.__len__"].map(warns), [true; 4]);
    assert_eq!(["W.reset", "S.t", "Own.run"].map(warns), [false; 3]);
}

#[test]
fn namesakes_are_counted_and_code_outside_any_symbol_is_labelled() {
    let caller = "from a import f\ndef main():\n    f()\n";
    let files = [("a.py", "def f(): pass\nf()\n"), ("b.py", caller), ("c.py", caller)];
    let text = Project::start().with_files(&files).ctx(&["impact", "f"]);
    assert_contains(&text, "- a.py:2 (top level) call");
    assert_contains(&text, "called dynamically: main (2 times)");
}

#[test]
fn an_override_in_a_test_leads_to_no_production_code() {
    let project = Project::start().with_files(&[
        ("a.py", "def f(): pass\nclass Base:\n    def save(self): pass\n    def run(self): self.save()\n"),
        ("test_a.py", "from a import Base, f\nclass Fake(Base):\n    def save(self): f()\n"),
    ]);
    assert!(project.complete(&["impact", "f"]).list("affected").is_empty());
}
