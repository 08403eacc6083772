//! `impact` as a review of changes: what is still broken, what is used outside the diff, and what no test reaches.

use serde_json::Value;

use crate::impact::{rows, shop};
use crate::impact_since::{committed, replace, subjects};
use crate::support::{Json, Project, assert_contains};

/// The symbols that the entries of a list of the review point to.
fn named(answer: &Value, list: &str) -> Vec<String> {
    let symbols = answer.column("subjects", "symbol");
    answer["review"].list(list).iter().map(|it| symbols[it["subject"].as_u64().unwrap() as usize].clone()).collect()
}

#[test]
fn what_is_still_broken_comes_first_and_goes_once_it_is_mended() {
    let project = committed(shop());
    replace(&project, "shop/price.py", "def total(items)", "def total(items, rate)");
    replace(&project, "shop/price.py", "// 10", "// 5");
    replace(&project, "shop/api.py", "Cart().checkout()", "Cart().checkout() + 1");
    let answer = project.complete(&["impact"]);
    let broken = ["shop/cart.py Cart.checkout call scoped", "tests/test_price.py test_sum call scoped"];
    assert_eq!(rows(&answer["review"], "broken"), broken);
    assert_eq!(named(&answer, "untested"), ["tax"]);
    let text = project.ctx(&["impact"]);
    let mut rest = text.as_str();
    for part in [
        "Still broken (2):\n- shop/cart.py:6",
        "call of total, which now needs 1 argument more (scoped)",
        "Changed, and used outside the diff (2):\n- edited: buy",
        ": 1 known use\n  - shop/api.py:9 serve",
        "no test is known to reach it (1):\n- edited: tax",
        "In all: 1 signature, 2 edited.",
        "Run: ",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is missing or out of order in:\n{text}")).1;
    }

    replace(&project, "shop/price.py", "def total(items, rate)", "def total(items, rate, fee)");
    replace(&project, "tests/test_price.py", "total([1])", "total([1], 2)");
    assert_eq!(rows(&project.complete(&["impact"])["review"], "broken"), broken, "half mended");
    replace(&project, "shop/price.py", "rate, fee)", "rate)");

    replace(&project, "shop/cart.py", "add_up([1])", "add_up([1], rate=2)");
    assert!(project.complete(&["impact"])["review"].list("broken").is_empty());
}

#[test]
fn only_the_calls_that_no_longer_fit_are_broken_in_each_language() {
    // `$` is the new parameter. The call on line 2 was left behind, and the one on line 3 gets `#`.
    let cases = [
        ("a.go", "package a; func f(a int$) {}\nfunc g() { f(1) }\nfunc h() { f(1#) }\n", ", b int"),
        (
            "a.rs",
            "struct S; impl S { fn f(&self, a: u8$) {} }\nfn g(s: S) { s.f(1) }\nfn h() { S::f(&S, 1#) }\n",
            ", b: u8",
        ),
        (
            "a.ts",
            "function f(a: Map<A, B>$) {}\nfunction g() { f([1, 2]) }\nfunction h() { f(','#) }\n",
            ", b: B, c?: C",
        ),
        ("A.java", "class A { void f(int a$) {}\nvoid g() { f(1); }\nvoid h() { f(1#); } }\n", ", int b"),
        ("a.php", "<?php function f(int %a$) {}\nfunction g() { f(1); }\nfunction h() { f(1#); }\n", ", %b, %c = []"),
        ("a.rb", "class A; def f(a$); end\ndef g; f(1); end\ndef h; f(1#); end; end\n", ", b, c: 1"),
        ("a.cs", "class A { void F(int a$) {}\nvoid G() { F(1); }\nvoid H() { F(1#); } }\n", ", int b"),
        ("a.c", "void f(int a$) {}\nvoid g(void) { f(1); }\nvoid h(void) { f(1#); }\n", ", int b"),
    ];
    let project = Project::start();
    let write = |is_new: bool| {
        for (path, text, parameter) in cases {
            let (parameter, argument) = if is_new { (parameter, ", 2") } else { ("", "") };
            project.write(path, text.replace('$', parameter).replace('#', argument).replace('%', "$"));
        }
    };
    write(false);
    project.commit("before");
    write(true);
    let review = &project.complete(&["impact"])["review"];
    let places = review.list("broken").iter().chain(review.list("maybe_broken"));
    let mut found = Vec::from_iter(places.map(|it| format!("{}:{}", it["path"].as_str().unwrap(), it["line"])));
    let mut expected = cases.map(|(path, ..)| format!("{path}:2"));
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
}

#[test]
fn a_string_that_spells_a_deleted_field_is_only_counted() {
    let project = committed(Project::start().with_files(&[
        ("cart.py", "class Cart:\n    _size = 0\n    def weigh(self): pass\n    def keep(self): pass\n"),
        ("user.py", "def show(it):\n    getattr(it, '_size')\n    it.weigh()\n"),
    ]));
    replace(&project, "cart.py", "    _size = 0\n    def weigh(self): pass\n", "");
    let review = &project.complete(&["impact"])["review"];
    assert_eq!(rows(review, "maybe_broken"), ["user.py show call name"]);
    assert_eq!([&review["known_uses"], &review["leads"], &review["unlikely"]], [0, 2, 1]);
}

#[test]
fn a_test_counts_for_every_change_that_it_reaches() {
    let code = "def a(): return 1\ndef b(): return 1\ndef c(): return 1\ndef both(): return a() + b()\n";
    let files = [("m.py", code), ("test_m.py", "from m import both\ndef test_both(): both()\n")];
    let project = committed(Project::start().with_files(&files));
    replace(&project, "m.py", "1", "2");
    assert_eq!(named(&project.complete(&["impact"]), "untested"), ["c"]);
}

#[test]
fn blind_spots_spare_tests_and_registered_handlers() {
    let project = committed(Project::start().with_files(&[
        ("app.py", "@app.route('/')\ndef home(): return 1\n@cache\ndef idle(): return 1\n"),
        ("tests/test_a.py", "def test_gone(): pass\n"),
    ]));
    replace(&project, "app.py", "1", "2");
    project.write("tests/test_a.py", "");
    let spots = project.complete(&["impact"])["blind_spots"].to_string();
    assert_contains(&spots, "called dynamically: idle\"");
    assert!(!spots.contains("home") && !spots.contains("test_gone"), "{spots}");
}

#[test]
fn a_large_change_fits_the_default_budget_with_its_end() {
    let project = Project::start();
    let write = |parameters: &str| {
        for number in 0..60 {
            project.write(format!("lib_{number}.py"), format!("def charge_{number}({parameters}): pass\n"));
            let user =
                format!("from lib_{number} import *\ndef pay():\n    charge_{number}()\n    charge_{number}(*all)\n");
            project.write(format!("user_{number}.py"), user);
        }
    };
    write("");
    project.commit("before");
    write("rate");
    project.complete(&["impact"]);
    let text = project.ctx(&["impact"]);
    assert!((6500..=8000).contains(&text.len()), "{} bytes:\n{text}", text.len());
    ["Still broken (60)", "outside the diff (60)", "Blind spots:"].iter().for_each(|part| assert_contains(&text, part));
}

#[test]
fn a_folder_of_repositories_gives_the_changes_of_each() {
    let files = [("api/a.py", "def a(): return 1\n"), ("web/b.py", "def b(): return 1\n"), ("loose.py", "")];
    let project = Project::without_git().with_files(&files);
    for folder in ["api", "web"] {
        project.git(&["-C", folder, "init", "--quiet"]);
        project.git(&["-C", folder, "add", "."]);
        project.git(&["-C", folder, "commit", "--quiet", "-m", "before"]);
    }
    project.git(&["-C", "web", "tag", "v1"]);
    files[..2].iter().for_each(|(path, _)| replace(&project, path, "1", "2"));
    let answer = project.complete(&["impact"]);
    assert_eq!(subjects(&answer), ["edited a", "edited b"]);
    assert_eq!(answer.column("repositories", "path"), ["api", "web"]);
    assert_contains(&answer["blind_spots"].to_string(), "in no repository, so not compared: loose.py");

    let answer = project.complete(&["impact", "--since", "v1"]);
    assert_eq!(subjects(&answer), ["edited b"]);
    assert_contains(&answer["blind_spots"].to_string(), "api was not compared");
    assert_contains(&project.error(&["impact", "--since", "v2"]), "names no commit");
}

#[test]
fn namesakes_are_left_out_and_a_template_with_a_lost_name_is_quoted_early() {
    let project = committed(Project::start().with_files(&[
        ("cart.py", "class Cart:\n    def weigh(self): pass\n    def save(self): pass\n    size = 0\n"),
        ("a.py", "class A:\n    def save(self): pass\ndef far(it): it.save()\n"),
        ("b.py", "from cart import Cart\nclass B:\n    def save(self): pass\ndef near(it): it.save()\n"),
        ("cart.html", "{{ cart.weigh }}\n"),
        ("List.cs", "class List : Endpoint<int> {}\n"),
        ("Page.cs", "class Page { List<int> rows; }\n"),
    ]));
    replace(&project, "cart.py", "    def weigh(self): pass\n    def save(self): pass\n", "");
    project.remove("List.cs");
    let review = &project.complete(&["impact"])["review"];
    assert!(review.list("broken").is_empty(), "{review:#}");
    assert_eq!(rows(review, "maybe_broken"), ["b.py near call name"]);
    let text = project.ctx(&["impact"]);
    assert_contains(text.split_once("Changed since").unwrap().0, "cart.html:1 (template): {{ cart.weigh }}");
}

#[test]
fn a_function_s_call_of_itself_is_broken_where_it_no_longer_fits() {
    let project = Project::start().with_files(&[("a.py", "def walk(it):\n    walk(it.left)\n    walk(it.right)\n")]);
    project.commit("Begin");
    project.write("a.py", "def walk(it, deep):\n    walk(it.left, deep)\n    walk(it.right)\n");
    let broken = project.json(&["impact"])["review"].list("broken").to_vec();
    assert_eq!(Vec::from_iter(broken.iter().map(|it| it["line"].as_u64())), [Some(3)]);
}
