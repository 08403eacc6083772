//! What is refused, with no byte changed.

use super::{Marked, read};
use crate::support::assert_contains;

const SHOP: &str = r#"
import json, threading
def total(items):
    return len(items)
def tax(): ...
def pay(price, rate):
    return total(price)
class Base:
    def clear(self): ...
class Cart(Base):
    def __init__(self): ...
    def __len__(self): ...
    def add(self): ...
    def drop(self): ...
class Gift(Cart):
    def wrap(self): ...
class Worker(threading.Thread):
    def run(self): ...
    def join(self):
        super().join()
    def unheard_of(self): ...
"#;

#[test]
fn invalid_names_clashes_and_captures_are_refused() {
    let project = Marked::new(&[("shop.py", SHOP), ("use.py", "from shop import tax\ncost = 1\n")]);
    for (symbol, new, reason) in [
        ("total", "2nd", "not a valid name"),
        ("total", "class", "keyword"),
        ("total", "total", "already"),
        ("total", "tax", "clashes with shop.py:5"),
        ("total", "json", "shop.py:2"),
        ("tax", "cost", "clashes with use.py:2"),
        ("Cart.add", "drop", "clashes with shop.py:14"),
        ("Cart.add", "clear", "clashes with shop.py:9"),
        ("Cart.add", "wrap", "clashes with shop.py:16"),
        ("total", "price", "the use at shop.py:7 would be captured by the `price` of shop.py:6"),
        ("tax", "len", "would capture the `len` at shop.py:4"),
        ("shop.py:6:price", "rate", "clashes with shop.py:6"),
        ("shop.py:3:items", "len", "shop.py:4"),
        ("shop.py", "store", "this is a file"),
        ("Cart.__init__", "make", "rename its class"),
    ] {
        project.check_refusal(symbol, new, reason);
    }
}

#[test]
fn a_name_that_a_library_or_the_language_dictates_is_refused_unless_forced() {
    let rust = "mod a;\nstruct Cart;\nimpl std::fmt::Display for Cart { fn fmt(&self) {} }\nfn main() {}\n";
    let go = "package shop\ntype Till struct{}\nfunc (Till) String() string { return \"\" }\nfunc Open() {}\n";
    let user = "package main\nimport \"example.com/m/shop\"\nfunc shut() { shop.Open() }\n";
    let files = [
        ("shop.py", SHOP),
        ("src/main.rs", rust),
        ("go.mod", "module example.com/m\n"),
        ("shop/shop.go", go),
        ("shop/more.go", "package shop\nfunc Begin() {}\n"),
        ("main.go", user),
        ("page.tsx", "function Page() { return null; }\nconst it = <Page />;\n"),
    ];
    let project = Marked::new(&files);
    for (symbol, new, reason) in [
        ("Worker.run", "work", "base class Thread dictates"),
        ("Worker.join", "wait", "overrides a member of a library"),
        ("Worker.unheard_of", "known", "base class Thread may dictate"),
        ("Cart.__len__", "size", "found by its name"),
        ("src/main.rs:3:fmt", "show", "Display dictates"),
        ("src/main.rs:4", "start", "found by its name"),
        ("src/main.rs:1", "b", "named after its file"),
        ("Till.String", "Text", "standard library dictates"),
        ("Open", "open", "main.go:3 uses it"),
        ("Open", "Begin", "clashes with shop/more.go:2"),
        ("Page", "page", "would not be read as a use"),
    ] {
        project.check_refusal(symbol, new, reason);
    }
    project.project.run(&["rename", "Worker.run", "work", "--force"]).success();
    assert_contains(&read(&project.project, "shop.py"), "def work(self)");
}
