//! The real language servers, each through the same steps.

mod confinement;
mod trust;

use serde_json::Value;

use crate::support::{Json, Project, assert_contains, is_alive, wait_until};

/// A small program. Its library defines `Cart.total`, a namesake `Order.total`, a documented `scale`, and `first`,
/// which hides its argument's type from syntax.
struct Case {
    server: &'static str,
    project_files: &'static [(&'static str, &'static str)],
    library: (&'static str, &'static str),
    /// Saved with CRLF. Line 3 defines `sum` from `first(..).total()` and `scale`; line 4 calls `standard`.
    main: (&'static str, &'static str),
    /// One more caller of `Cart.total`, in a file that is written later.
    late: (&'static str, &'static str),
    standard: &'static str,
    /// Part of line 3 with its hints.
    annotated: &'static str,
    type_of_sum: &'static str,
}

const PYTHON: Case = Case {
    server: "basedpyright",
    project_files: &[],
    library: (
        "shop.py",
        "from typing import TypeVar\nT = TypeVar('T')\nclass Cart:\n    def total(self) -> int:\n        return 1\n\
         class Order:\n    def total(self) -> int:\n        return 2\n\
         def scale(label: str, factor: int) -> int:\n    \"\"\"Scales a label.\"\"\"\n    return factor\n\
         def first(items: list[T]) -> T:\n    return items[0]\n",
    ),
    main: (
        "main.py",
        "import shlex; from shop import Cart, first, scale\ndef run():\n    \
         _ = '🎉漢字'; sum = scale('🎉漢', 2) + first([Cart()]).total()\n    return shlex.quote(str(sum))\n",
    ),
    late: ("late.py", "from shop import Cart, first\ndef late():\n    return first([Cart()]).total()\n"),
    standard: "quote",
    annotated: "'🎉漢字'; sum/*: int*/ = scale(/*label: */'🎉漢', /*factor: */2)",
    type_of_sum: "int",
};

const TYPESCRIPT: Case = Case {
    server: "typescript",
    project_files: &[("tsconfig.json", "{}")],
    library: (
        "shop.ts",
        "export class Cart {\n  total(): number { return 1; }\n}\nexport class Order {\n  total(): number { return 2; }\n}\n\
         /** Scales a label. */\nexport function scale(label: string, factor: number): number { return factor; }\n\
         export function first<T>(items: T[]): T { return items[0]; }\n",
    ),
    main: (
        "main.ts",
        "import { Cart, first, scale } from './shop';\nexport function run() {\n  \
         '🎉漢字'; const sum = scale('🎉漢', 2) + first([new Cart()]).total();\n  return parseFloat(`${sum}`);\n}\n",
    ),
    late: (
        "late.ts",
        "import { Cart, first } from './shop';\nexport function late() {\n  return first([new Cart()]).total();\n}\n",
    ),
    standard: "parseFloat",
    annotated: "'🎉漢字'; const sum/*: number*/ = scale(/*label: */'🎉漢', /*factor: */2)",
    type_of_sum: "number",
};

const RUST: Case = Case {
    server: "rust-analyzer",
    project_files: &[("Cargo.toml", "[package]\nname = 'shop'\nversion = '0.1.0'\nedition = '2021'\n")],
    library: (
        "src/lib.rs",
        "mod run;\nmod late;\npub struct Cart;\nimpl Cart {\n    pub fn total(&self) -> u32 { 1 }\n}\n\
         pub struct Order;\nimpl Order {\n    pub fn total(&self) -> u32 { 2 }\n}\n\
         /// Scales a label.\npub fn scale(label: &str, factor: u32) -> u32 { factor }\n\
         pub fn first<T>(items: &[T]) -> &T { &items[0] }\n",
    ),
    main: (
        "src/run.rs",
        "use crate::{Cart, first, scale};\npub fn run() {\n    \
         \"🎉漢字\"; let sum = scale(\"🎉漢\", 2) + first(&[Cart]).total();\n    std::mem::forget(sum);\n}\n",
    ),
    late: ("src/late.rs", "use crate::{Cart, first};\npub fn late() -> u32 {\n    first(&[Cart]).total()\n}\n"),
    standard: "forget",
    annotated: "\"🎉漢字\"; let sum/*: u32*/ = scale(/*label: */\"🎉漢\", /*factor: */2)",
    type_of_sum: "u32",
};

const GO: Case = Case {
    server: "gopls",
    project_files: &[("go.mod", "module shop\n\ngo 1.22\n")],
    library: (
        "shop.go",
        "package shop\ntype Cart struct{}\nfunc (Cart) total() int { return 1 }\n\
         type Order struct{}\nfunc (Order) total() int { return 2 }\n\
         // Scales a label.\nfunc scale(label string, factor int) int { return factor }\n\
         func first[T any](items []T) T { return items[0] }\n",
    ),
    main: (
        "run.go",
        "package shop; import \"strconv\"\nfunc run() string {\n\t\
         _ = \"🎉漢字\"; sum := scale(\"🎉漢\", 2) + first([]Cart{{}}).total()\n\treturn strconv.Itoa(sum)\n}\n",
    ),
    late: ("late.go", "package shop\nfunc late() int {\n\treturn first([]Cart{{}}).total()\n}\n"),
    standard: "Itoa",
    annotated: "\"🎉漢字\"; sum/*: int*/ := scale(/*label: */\"🎉漢\", /*factor: */2)",
    type_of_sum: "int",
};

const CPP: Case = Case {
    server: "clangd",
    project_files: &[],
    library: (
        "shop.hpp",
        "struct Cart {\n  int total() { return 1; }\n};\nstruct Order {\n  int total() { return 2; }\n};\n\
         /// Scales a label.\ninline int scale(const char* label, int factor) { return factor; }\n\
         template <class T> T first(T item) { return item; }\n#include <stdlib.h>\n",
    ),
    main: (
        "run.cpp",
        "#include \"shop.hpp\"\nvoid run() {\n  \
         \"🎉漢字\"; auto sum = scale(\"🎉漢\", 2) + first(Cart{}).total();\n  srand(sum);\n}\n",
    ),
    late: ("late.cpp", "#include \"shop.hpp\"\nint late() {\n  return first(Cart{}).total();\n}\n"),
    standard: "srand",
    annotated: "\"🎉漢字\"; auto sum/*: int*/ = scale(/*label: */\"🎉漢\", /*factor: */2)",
    type_of_sum: "int",
};

impl Case {
    fn project(&self) -> Project {
        let project = Project::start().with_language_servers().with_files(self.project_files);
        let project = project.with_config(&format!("[lsp.servers.{}]", self.server)).with_files(&[self.library]);
        project.write(self.main.0, self.main.1.replace('\n', "\r\n"));
        project
    }

    fn at(&self, line: u32, name: &str) -> String {
        format!("{}:{line}:{name}", self.main.0)
    }

    fn check(&self) {
        let project = self.project();
        project.commit("start");
        self.check_meaning(&project);
        self.check_hints(&project);
        self.check_dependency(&project);
        assert_eq!(project.git(&["status", "--porcelain", "--ignored"]), "", "the server wrote into the checkout");
        self.check_freshness(&project);

        let server = project.status()["language_servers"][0].take();
        assert_eq!((&server["server"], &server["state"]), (&self.server.into(), &"ready".into()));
        project.kill();
        wait_until("the server is gone", || !is_alive(server["pid"].as_u64().unwrap() as u32));
    }

    fn check_meaning(&self, project: &Project) {
        let total = jump(project, &self.at(3, "total"));
        assert_eq!(
            (&total["evidence"], &total["symbol"]["qualified_name"]),
            (&"resolved".into(), &"Cart.total".into())
        );
        assert_eq!(total["symbol"]["handle"], project.json(&["def", "Cart.total"])["symbols"][0]["handle"]);

        let hovers = project.json(&["hover", &self.at(3, "sum"), "scale"]);
        assert_eq!(hovers.column("results", "evidence"), ["resolved", "resolved"]);
        assert_contains(&hovers["results"][0].to_string(), self.type_of_sum);
        assert_contains(&hovers.column("results", "signature")[1], "factor");
        assert_contains(&hovers.column("results", "documentation")[1], "Scales a label.");

        assert_eq!(callers(project, "Cart.total"), [format!("{} resolved", self.main.0)]);
        assert_eq!(callers(project, "Order.total"), [""; 0]);
        let callees = project.json(&["graph", "callees", &format!("{}:2", self.main.0)]);
        let targets = callees.column("edges", "target");
        assert!(targets.contains(&"Cart.total".into()) && !targets.contains(&"Order.total".into()), "{callees:#}");
    }

    fn check_hints(&self, project: &Project) {
        let range = format!("{}:3-3", self.main.0);
        let saved = format!("{}\r\n", self.main.1.lines().nth(2).unwrap());
        let hinted = self.annotated;
        assert_contains(&project.ctx(&["read", &range]), hinted);
        assert_contains(&project.ctx(&["extract", &format!("{}:2", self.main.0)]), hinted);
        let both = project.ctx(&["read", &range, "--output-mode", "both"]);
        assert!(both.contains(hinted) && both.contains(&saved), "{both}");
        let plain = project.ctx(&["read", &range, "--output-mode", "plain_text"]);
        assert!(plain.contains(&saved) && !plain.contains("/*"), "{plain}");
    }

    fn check_dependency(&self, project: &Project) {
        let standard = jump(project, &self.at(4, self.standard));
        assert_eq!(standard["origin"], "dependency");
        let handle = standard["symbol"]["handle"].as_str().unwrap();
        assert_contains(&project.ctx(&["extract", handle]), self.standard);
        let usage = project.json(&["usage", handle])["results"][0].take();
        assert_eq!(usage.column("usages", "path"), [self.main.0]);
        assert_contains(&project.error(&["graph", "callers", handle]), "in a dependency");

        let range = format!("{}:{line}-{line}", standard["path"].as_str().unwrap(), line = standard["line"]);
        assert_contains(&project.ctx(&["read", &range]), self.standard);
        project.ctx(&["workspace", "restart"]);
        assert_contains(&project.error(&["read", &range]), "outside");
    }

    fn check_freshness(&self, project: &Project) {
        let line = |project| jump(project, &self.at(3, "total"))["line"].as_u64().unwrap();
        let before = line(project);
        project.write(self.library.0, format!("\n\n{}", self.library.1));
        assert_eq!(line(project), before + 2);

        project.write(self.late.0, self.late.1);
        assert_eq!(callers(project, "Cart.total"), [self.late.0, self.main.0].map(|path| format!("{path} resolved")));
        project.write(self.late.0, self.late.1.replace("Cart", "Order"));
        assert_eq!(callers(project, "Order.total"), [format!("{} resolved", self.late.0)]);
        project.remove(self.late.0);
        assert_eq!(callers(project, "Order.total"), [""; 0]);

        project.write(self.main.0, self.main.1.replace("Cart", "Order"));
        assert_eq!(jump(project, &self.at(3, "total"))["symbol"]["qualified_name"], "Order.total");
    }
}

#[track_caller]
fn jump(project: &Project, symbol: &str) -> Value {
    let answer = project.json(&["jump", symbol]);
    assert!(answer.list("notes").is_empty() && answer["results"][0]["total"] != 0, "{answer:#}");
    answer["results"][0].list("destinations")[0].clone()
}

#[track_caller]
fn callers(project: &Project, symbol: &str) -> Vec<String> {
    let answer = project.json(&["graph", "callers", symbol]);
    assert!(!answer["notes"].to_string().contains("from syntax"), "{answer:#}");
    let edges = answer.column("edges", "path").into_iter().zip(answer.column("edges", "evidence"));
    edges.map(|(path, evidence)| format!("{path} {evidence}")).collect()
}

#[test]
fn basedpyright() {
    PYTHON.check();
}

#[test]
fn typescript() {
    TYPESCRIPT.check();
}

#[test]
fn typescript_language_server() {
    Case { server: "typescript-language-server", ..TYPESCRIPT }.check();
}

#[test]
fn rust_analyzer() {
    RUST.check();
}

#[test]
fn gopls() {
    GO.check();
}

#[test]
fn clangd() {
    CPP.check();
}

#[test]
fn a_server_adds_uses_and_finds_types_and_implementations() {
    let project = TYPESCRIPT.project();
    // The name stands in no identifier that syntax would link, and the file starts with a byte order mark.
    project.write("keyed.ts", "\u{feff}import { Cart } from './shop'; export const n = new Cart()['total']();\n");
    project.write(
        "priced.ts",
        "export interface Priced { price(): number }\nexport const free: Priced = { price() { return 0; } };\n",
    );
    let usage = project.json(&["usage", "Cart.total"])["results"][0].take();
    assert_eq!(usage.column("usages", "path"), ["keyed.ts", "main.ts"]);
    assert_eq!(usage.column("usages", "evidence"), ["resolved", "resolved"]);
    assert_eq!(usage["usages"][0]["column"], 61);

    let to = |goal, symbol| project.json(&["jump", "--to", goal, symbol])["results"][0]["destinations"][0].take();
    assert_eq!(to("type_definition", "free")["symbol"]["name"], "Priced");
    assert_eq!(to("implementation", "Priced.price")["line"], 2);
}

#[test]
fn without_a_tsconfig_uses_are_found_in_files_that_no_request_has_opened() {
    let project = Project::start().with_language_servers().with_files(&[
        ("a.ts", "export class Err extends Error { show() {} }\n"),
        ("b.ts", "import { Err } from './a';\nexport function f(e: Error) { return e instanceof Err && e.show(); }\n"),
    ]);
    assert_eq!(callers(&project, "Err.show"), ["b.ts resolved"]);
}

#[test]
fn a_lead_that_the_server_cannot_bind_stays_a_lead() {
    let project = PYTHON.project().with_files(&[("duck.py", "def add(thing):\n    return thing.total()\n")]);
    assert_eq!(callers(&project, "Cart.total"), ["main.py resolved", "duck.py name"]);
    let from_syntax = project.json(&["graph", "callers", "Cart.total", "--syntax-only"]);
    assert!(!from_syntax.column("edges", "evidence").contains(&"resolved".into()));
    assert_eq!(project.json(&["impact", "Cart.total"])["affected"][0]["evidence"], "resolved");
    assert_ne!(project.json(&["impact", "Cart.total", "--syntax-only"])["affected"][0]["evidence"], "resolved");
}

#[test]
fn a_call_through_an_interface_stays_a_lead_for_its_implementation() {
    let project = TYPESCRIPT.project().with_files(&[(
        "priced.ts",
        "import { first } from './shop';\ninterface Priced { price(): number }\n\
         class Book implements Priced { price() { return 1; } }\n\
         export function bill(all: Record<'a', Priced>[]) { return first(all).a.price(); }\n",
    )]);
    assert_eq!(callers(&project, "Priced.price"), ["priced.ts resolved"]);
    assert_eq!(callers(&project, "Book.price"), ["priced.ts name"]);
    assert_contains(&project.ctx(&["usage", "Book.price"]), "Book.price overrides Priced.price");
}

#[test]
fn a_name_that_is_bound_to_build_output_leads_to_its_source() {
    let code = "export function levy(): number { return 19; }\n";
    let project = TYPESCRIPT.project().with_files(&[
        (".gitignore", "dist\n"),
        ("tax/dist/rates.d.ts", "export declare function levy(): number;\n"),
        ("tax/src/rates.ts", code),
        ("toll/src/rates.ts", code),
        ("bill.ts", "import { levy } from './tax/dist/rates';\nlevy();\n"),
    ]);
    assert_eq!(jump(&project, "bill.ts:2:levy")["path"], "tax/src/rates.ts");
    assert_eq!(callers(&project, "tax/src/rates.ts:1"), ["bill.ts resolved"]);
    assert_eq!(callers(&project, "toll/src/rates.ts:1"), [""; 0]);
}

#[test]
fn a_server_lists_the_uses_of_a_local_variable_and_leads_to_a_module() {
    let project = PYTHON.project();
    let usage = project.json(&["usage", &PYTHON.at(3, "sum")])["results"][0].take();
    assert_eq!((usage.list("usages").len(), &usage["usages"][0]["line"]), (1, &4.into()), "{usage:#}");
    let module = jump(&project, &PYTHON.at(1, "shop"));
    assert_eq!((&module["path"], &module["evidence"]), (&"shop.py".into(), &"resolved".into()));
    assert_contains(&project.ctx(&["extract", module["symbol"]["handle"].as_str().unwrap()]), "class Order");
}

#[test]
fn a_use_in_a_notebook_is_never_shown_at_a_line_of_its_cell() {
    let notebook = r#"{
 "cells": [
  {
   "cell_type": "code", "metadata": {}, "outputs": [], "execution_count": 1,
   "source": ["from shop import scale\n", "\n", "\n", "scale('a', 2)\n"]
  }
 ],
 "metadata": {}, "nbformat": 4, "nbformat_minor": 5
}"#;
    let project = PYTHON.project().with_files(&[("plot.ipynb", notebook)]);
    let usage = project.json(&["usage", "scale"])["results"][0].take();
    let is_right = |it: &Value| it["path"] == "main.py" || it["line"] == 5;
    assert!(!usage.list("usages").is_empty() && usage.list("usages").iter().all(is_right), "{usage:#}");
}

#[test]
fn a_use_under_an_alias_is_kept() {
    let project = TYPESCRIPT.project();
    project.write("late.ts", "import { scale as grow } from './shop';\nexport const late = () => grow('a', 2);\n");
    assert_eq!(callers(&project, "scale"), ["late.ts resolved", "main.ts resolved"]);
}

#[test]
fn a_range_without_hints_has_a_note_of_its_own() {
    let project = PYTHON.project();
    jump(&project, &PYTHON.at(3, "total"));
    let read = project.ctx(&["read", "main.py:1-1", "main.py:3-3"]);
    assert_contains(&read, PYTHON.annotated);
    assert_contains(&read, "note: main.py:1-1: plain text");
}

#[test]
fn an_old_go_module_loads_without_its_dependencies() {
    let project = GO.project().with_files(&[
        ("go.mod", "module shop\n\ngo 1.15\n\nrequire example.com/absent v1.0.0\n"),
        ("shop.go", "package shop\nimport \"example.com/absent\"\nfunc levy() { absent.Do() }\n"),
        ("run.go", "package shop\nfunc run() { levy() }\n"),
    ]);
    assert_eq!(callers(&project, "levy"), ["run.go resolved"]);
}

#[test]
fn rust_behind_a_feature_is_seen_without_its_dependencies() {
    let project = RUST.project();
    project.write(
        "Cargo.toml",
        format!("{}[dependencies]\nabsent = '1'\n[features]\nlate = []\n", RUST.project_files[0].1),
    );
    project.write(RUST.late.0, format!("#![cfg(feature = \"late\")]\n{}", RUST.late.1));
    assert_eq!(callers(&project, "Cart.total"), ["src/late.rs resolved", "src/run.rs resolved"]);
    assert_contains(&project.ctx(&["hover", "scale"]), "rust-analyzer loaded the project only in part");
    assert_contains(&project.ctx(&["status"]), "Cargo metadata");
}

#[test]
fn a_server_that_cannot_choose_an_impl_removes_no_known_use() {
    let late = "use crate::Cart;\nimpl TryFrom<absent::Id> for Cart {\n    type Error = ();\n    \
                fn try_from(_: absent::Id) -> Result<Cart, ()> { Ok(Cart) }\n}\n\
                fn late() { Cart::try_from(absent::id()); }\n";
    let project = RUST.project().with_files(&[(RUST.late.0, late)]);
    assert_eq!(callers(&project, "src/late.rs:4"), ["src/late.rs scoped"]);
}
