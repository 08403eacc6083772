//! `impact` for everything that changed since a revision.

use serde_json::Value;

use crate::impact::{rows, shop};
use crate::support::{Json, Project, assert_contains};

pub fn committed(project: Project) -> Project {
    project.commit("before");
    project
}

pub fn replace(project: &Project, path: &str, old: &str, new: &str) {
    let text = std::fs::read_to_string(project.path(path)).unwrap();
    assert!(text.contains(old), "no {old:?} in {path}");
    project.write(path, text.replace(old, new));
}

/// Each subject as `change symbol`, or `change path` for a file.
pub fn subjects(answer: &Value) -> Vec<String> {
    let name =
        |subject: &Value| subject[if subject["symbol"] == "" { "path" } else { "symbol" }].as_str().unwrap().to_owned();
    answer.list("subjects").iter().map(|it| format!("{} {}", it["change"].as_str().unwrap(), name(it))).collect()
}

/// The uses that surely meant something that is gone, as `path:line`.
pub fn dangling(answer: &Value) -> Vec<String> {
    let places = answer.list("affected").iter().chain(answer.list("tests"));
    let broken = places.filter(|place| place["dangling"] == true && place["evidence"] == "scoped");
    let mut places: Vec<_> =
        broken.map(|place| format!("{}:{}", place["path"].as_str().unwrap(), place["line"])).collect();
    places.sort();
    places
}

#[test]
fn uncommitted_work_is_the_default() {
    let project = committed(shop());
    project.complete(&["impact"]);
    assert_eq!(project.run(&["impact"]).code, 1);
    assert_contains(&project.ctx(&["impact"]), "No code has changed since");

    replace(&project, "shop/cart.py", "[1]", "[2]");
    replace(&project, "shop/price.py", "def tax(amount)", "def tax(amount, rate)");
    project.git(&["add", "shop/price.py"]);
    project.write("shop/new.py", "def fresh():\n    pass\n");
    project.write("tests/test_new.py", "def test_fresh():\n    pass\n");
    project.write("settings.yaml", "rate: 1\n");
    let answer = project.complete(&["impact"]);
    assert_eq!(subjects(&answer), ["signature tax", "edited Cart.checkout", "added fresh", "added test_fresh"]);
    assert_eq!(rows(&answer, "affected"), ["shop/api.py buy call scoped", "shop/api.py serve call scoped"]);
    assert_eq!(answer.column("tests", "reason"), ["is itself changed", "calls buy > Cart.checkout"]);
    assert_contains(&answer["blind_spots"].to_string(), "not code whose uses can be followed: settings.yaml");
}

#[test]
fn documentation_blank_lines_line_endings_and_new_imports_are_no_change() {
    let project = committed(shop());
    replace(
        &project,
        "shop/price.py",
        "def total(items):\n",
        "import os\n\n\ndef total(items):\n    \"\"\"Adds.\"\"\"\n\n",
    );
    replace(&project, "shop/cart.py", "\n", "\r\n");
    assert!(project.complete(&["impact"]).list("subjects").is_empty());
    replace(&project, "shop/cart.py", "shop.price", "shop.report");
    let answer = project.complete(&["impact"]);
    assert_eq!(subjects(&answer), ["edited Cart.checkout", "edited shop/cart.py"]);
    assert_eq!(answer.column("tests", "reason"), ["calls buy > Cart.checkout", "uses shop/price.py"]);
    assert_contains(&answer["blind_spots"].to_string(), "importers are listed and not followed: shop/cart.py");
}

#[test]
fn a_new_override_concerns_the_callers_of_its_base() {
    let base =
        "class Base:\n    def save(self): pass\ndef run(base: Base):\n    base.save()\ndef guess(x):\n    x.save()\n";
    let heir = "from base import Base\nclass Heir(Base):\n    name = 'heir'\n";
    let project = committed(Project::start().with_files(&[("base.py", base), ("heir.py", heir)]));
    project.write("heir.py", format!("{heir}    def save(self): pass\n    def close(self): self.save()\n"));
    let answer = project.complete(&["impact"]);
    assert_eq!(subjects(&answer), ["added Heir.save", "added Heir.close"]);
    assert_eq!(rows(&answer, "affected"), ["base.py run call scoped"]);
}

#[test]
fn a_deleted_symbol_shows_the_uses_that_it_left_behind() {
    let project = committed(shop());
    replace(&project, "shop/price.py", "def total(items):\n    return sum(items)\n", "");
    let answer = project.complete(&["impact"]);
    assert_eq!(subjects(&answer), ["deleted total"]);
    assert_eq!(dangling(&answer), ["shop/cart.py:1", "shop/cart.py:6", "tests/test_price.py:5"]);
    assert_eq!(answer.column("tests", "path"), ["tests/test_price.py", "tests/test_api.py"]);
    assert_eq!(answer["tests"][0]["reason"], "calls the old total");
    assert!(!answer.column("affected", "path").contains(&"shop/report.py".into()), "its namesake is untouched");
    assert_contains(&project.ctx(&["impact"]), "call of the old total (scoped): return add_up([1])");
}

#[test]
fn a_rename_shows_what_was_forgotten_until_it_is_done() {
    let project = committed(shop());
    replace(&project, "shop/price.py", "def total", "def subtotal");
    replace(&project, "shop/cart.py", "import total", "import subtotal");
    let answer = project.complete(&["impact"]);
    assert_eq!((&subjects(&answer)[0], &answer["subjects"][0]["was"]), (&"renamed subtotal".into(), &"total".into()));
    assert_eq!(dangling(&answer), ["tests/test_price.py:5"]);
    replace(&project, "tests/test_price.py", "price.total", "price.subtotal");
    assert!(dangling(&project.complete(&["impact"])).is_empty());
}

#[test]
fn a_moved_file_shows_the_imports_of_its_old_name() {
    let project = committed(shop());
    project.git(&["mv", "shop/cart.py", "shop/basket.py"]);
    let answer = project.complete(&["impact"]);
    assert_eq!(subjects(&answer), ["deleted shop/cart.py", "moved Cart"]);
    assert_eq!(dangling(&answer), ["shop/api.py:1", "shop/api.py:5"]);
    replace(&project, "shop/api.py", "shop.cart", "shop.basket");
    assert!(dangling(&project.complete(&["impact"])).is_empty());
}

#[test]
fn a_moved_function_is_one_subject_and_its_broken_imports_come_first() {
    let overloads = "@overload\ndef get(a: int): ...\n@overload\ndef get(a: str): ...\ndef get(a): pass\n";
    let files = [("old.py", overloads), ("user.py", "from old import get\ndef f():\n    get(1)\n")];
    let project = committed(Project::start().with_files(&files));
    project.git(&["mv", "old.py", "new.py"]);
    let answer = project.complete(&["impact"]);
    assert_eq!(subjects(&answer), ["deleted old.py", "moved get"]);
    assert_eq!(rows(&answer, "affected")[..2], ["user.py import scoped", "user.py f call scoped"]);
    assert!(!answer["blind_spots"].to_string().contains("dynamically: get"), "{answer:#}");
}

#[track_caller]
fn check_change(path: &str, before: &str, now: &str, expected: &[&str]) {
    let project = committed(Project::start().with_files(&[(path, before)]));
    project.write(path, now);
    assert_eq!(subjects(&project.complete(&["impact"])), expected, "{now}");
}

#[test]
fn punctuation_counts_and_the_layout_of_a_header_does_not() {
    check_change("a.py", "def f(a, b): pass\n", "def f(a, *, b): pass\n", &["signature f"]);
    check_change("a.rs", "fn f(x: u32) {}\n", "fn f(x: &u32) {}\n", &["signature f"]);
    check_change("a.rs", "fn f(x: u32) {}\n", "fn f(\n    x: u32,\n) {}\n", &["edited f"]);
    check_change("a.py", "def f(a): return a + 1\n", "def g(a): return a - 1\n", &["deleted f", "added g"]);
}

#[test]
fn a_member_that_other_code_has_to_supply_changes_its_type() {
    let check = |path, template: &str, member, expected: &[&str]| {
        check_change(path, &template.replace('$', ""), &template.replace('$', member), expected);
    };
    check("a.rs", "enum E {\n    A,\n$}\n", "    B,\n", &["edited E", "added E.B"]);
    check("a.rs", "trait T {\n$}\n", "    fn t(&self);\n", &["edited T", "added T.t"]);
    check("a.rs", "trait T {\n$}\n", "    fn t(&self) {}\n", &["added T.t"]);
    check("a.go", "package a\ntype S struct {\n$}\n", "\tN int\n", &["edited S", "added S.N"]);
    check("a.ts", "interface I {\n$}\n", "  n: number;\n", &["edited I", "added I.n"]);
    check("a.ts", "interface I {\n$}\n", "  n?: number;\n", &["added I.n"]);
    check("R.java", "record R(int a$) {}\n", ", int b", &["signature R", "added R.b"]);
    check("C.java", "class C {\n$}\n", "  int b;\n", &["added C.b"]);
    check("a.cpp", "class C {\n$};\n", "  virtual void f() = 0;\n", &["edited C", "added C.f"]);
    check("a.cpp", "class C {\n$};\n", "  void f();\n", &["added C.f"]);
    check("a.py", "@dataclass\nclass D:\n    a: int\n$", "    b: int\n", &["edited D", "added D.b"]);
    check(
        "a.py",
        "class B(ABC):\n    a = 1\n$",
        "    @abstractmethod\n    def f(self): ...\n",
        &["edited B", "added B.f"],
    );
}

#[track_caller]
fn check_deletion(files: &[(&str, &str)], deleted: &str, expected: &[&str]) {
    let project = committed(Project::start().with_files(files));
    replace(&project, files[0].0, deleted, "");
    assert_eq!(dangling(&project.complete(&["impact"])), expected, "{}", files[0].0);
}

#[test]
fn deletions_are_traced_in_each_language() {
    let cart = "pub struct Cart;\nimpl Cart {\n    pub fn total(&self) {}\n    fn show(&self) { self.total() }\n}\n";
    let user = "mod cart;\nuse cart::Cart;\nfn f(cart: Cart) { cart.total() }\nfn g(total: u8) -> u8 { total }\n";
    let files = [("src/cart.rs", cart), ("src/lib.rs", user), ("Cargo.toml", "[package]\nname = 'shop'\n")];
    check_deletion(&files, "pub fn total(&self) {}", &["src/cart.rs:4", "src/lib.rs:3"]);

    let files = [
        ("shop/a.go", "package shop\nfunc Total() {}\n"),
        ("shop/b.go", "package shop\nfunc f() { Total() }\n"),
        ("main.go", "package main\nimport \"example.com/m/shop\"\nfunc main() { shop.Total() }\n"),
        ("go.mod", "module example.com/m\n"),
    ];
    check_deletion(&files, "func Total() {}", &["main.go:3", "shop/b.go:2"]);

    let files = [
        ("price.ts", "export function total() {}\nexport const rate = 1;\n"),
        ("cart.ts", "import { total } from './price.js';\ntotal();\n"),
        ("other.ts", "import { total } from 'library';\ntotal();\n"),
    ];
    check_deletion(&files, "export function total() {}", &["cart.ts:1", "cart.ts:2"]);

    let files = [
        ("Cart.java", "class Cart {\n  void total() {}\n  void show() { total(); }\n}\n"),
        ("App.java", "class App {\n  void run(Cart cart) { cart.total(); }\n}\n"),
    ];
    check_deletion(&files, "void total() {}", &["App.java:2", "Cart.java:3"]);

    let files = [
        ("price.c", "#include \"price.h\"\nint total(void) { return 1; }\n"),
        ("price.h", "int total(void);\n"),
        ("main.c", "#include \"price.h\"\nint main(void) { return total(); }\n"),
    ];
    check_deletion(&files, "int total(void) { return 1; }", &["main.c:2"]);
}

#[test]
fn a_branch_is_compared_with_where_it_left_the_revision() {
    let project = committed(shop());
    project.git(&["branch", "topic"]);
    replace(&project, "shop/report.py", "len(rows)", "0");
    project.commit("on main");
    project.git(&["switch", "--quiet", "topic"]);
    replace(&project, "shop/price.py", "// 10", "// 5");
    project.commit("on topic");
    assert!(project.complete(&["impact"]).list("subjects").is_empty());
    assert_eq!(subjects(&project.json(&["impact", "--since", "HEAD~1"])), ["edited tax"]);
    let answer = project.json(&["impact", "--since", "main"]);
    assert_eq!(subjects(&answer), ["edited tax"]);
    assert_contains(&answer["notes"].to_string(), "parted from main");
    assert_contains(&project.error(&["impact", "--since", "nowhere"]), "names no commit");

    project.write("outside.py", "x = 1\n");
    let answer = project.complete(&["-C", "shop", "impact", "--since", "main"]);
    assert_eq!(answer.column("subjects", "path"), ["price.py"]);
    assert_contains(&answer["blind_spots"].to_string(), "changed files outside the root: 1");
}

#[test]
fn before_the_first_commit_all_is_new_and_without_git_nothing_is_known() {
    let files = [("a.py", "def first():\n    pass\n")];
    assert_eq!(subjects(&Project::start().with_files(&files).complete(&["impact"])), ["added first"]);
    assert_contains(&Project::without_git().with_files(&files).error(&["impact"]), "name the symbols");
}
