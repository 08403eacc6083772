//! `ctx link`, and what makes a use in another repository a fact.

use serde_json::json;

use super::{CART, Files, WEB, callers, commit, notes, repository, rows, text};
use crate::support::{Json, Project, assert_contains};

fn linked(own: Files, others: &[(&str, Files)]) -> Project {
    let project = Project::start().with_files(own).with_config("team.wait_seconds = 100");
    project.commit("Start");
    for (name, files) in others {
        project.ctx(&["link", text(&repository(&project, name, files))]);
    }
    project
}

/// The same code is in two repositories, and only one's manifest asks for the library.
#[track_caller]
fn check_tie(library: Files, code: (&str, &str), (manifest, tied): (&str, &str), package: &str, symbol: &str) {
    let untied = tied.replace(package, "another");
    let project = linked(library, &[("app", &[code, (manifest, tied)]), ("stray", &[code, (manifest, &untied)])]);
    let answer = callers(&project, symbol);
    let of = |name: &str| Vec::from_iter(rows(&answer, "edges").into_iter().filter(|row| row.starts_with(name)));
    assert_eq!(of("app"), [format!("app {}:{} scoped", code.0, code.1.lines().count())], "{answer:#}");
    assert!(of("stray").iter().all(|row| row.ends_with(" name")), "{answer:#}");
    let repositories = answer["freshness"].list("repositories");
    assert_contains(repositories[0]["requires"][0]["version"].as_str().unwrap(), "2.1");
    assert_eq!(repositories[1]["requires"], json!([]));
}

#[test]
fn cargo_ties_a_crate_under_any_name() {
    let library = [("Cargo.toml", "[package]\nname = 'shop-cart'"), ("src/lib.rs", "pub fn total() {}")];
    let manifest = "[package]\nname = 'app'\n[dependencies]\nshop-cart = '2.1'";
    check_tie(
        &library,
        ("src/main.rs", "fn main() { shop_cart::total() }"),
        ("Cargo.toml", manifest),
        "shop-cart",
        "total",
    );
    let renamed = "[package]\nname = 'app'\n[dependencies]\nbasket = { package = 'shop-cart', version = '2.1' }";
    check_tie(
        &library,
        ("src/main.rs", "fn main() { basket::total() }"),
        ("Cargo.toml", renamed),
        "shop-cart",
        "total",
    );
}

#[test]
fn npm_and_go_tie_their_packages() {
    let library = [
        ("package.json", r#"{"name": "@shop/cart", "main": "dist/index.js"}"#),
        ("src/index.ts", "export function total() {}"),
    ];
    let manifest = ("package.json", r#"{"dependencies": {"@shop/cart": "^2.1"}}"#);
    check_tie(&library, ("a.ts", "import { total } from '@shop/cart'\ntotal()"), manifest, "@shop/cart", "total");
    let library = [("go.mod", "module shop.io/cart\n"), ("sum/sum.go", "package sum\nfunc Total() {}")];
    let code = ("main.go", "package main\nimport \"shop.io/cart/sum\"\nfunc main() { sum.Total() }");
    check_tie(&library, code, ("go.mod", "module app\nrequire shop.io/cart v2.1.0\n"), "shop.io/cart", "Total");
}

#[test]
fn python_and_composer_tie_their_packages() {
    check_tie(
        CART,
        ("a.py", "import cart\ncart.total([])"),
        ("requirements.txt", "Shop_Cart==2.1"),
        "Shop_Cart",
        "total",
    );
    let class = "<?php\nnamespace Shop;\nclass Cart { static function total() {} }";
    let library = [("composer.json", r#"{"name": "shop/cart"}"#), ("src/Cart.php", class)];
    let manifest = ("composer.json", r#"{"require": {"shop/cart": "^2.1"}}"#);
    check_tie(&library, ("a.php", "<?php\nuse Shop\\Cart;\nCart::total();"), manifest, "shop/cart", "Cart.total");
}

#[test]
fn maven_and_nuget_tie_their_packages() {
    let name = "<groupId>io.shop</groupId><artifactId>cart</artifactId>";
    let (own, class) =
        (format!("<project>{name}</project>"), "package io.shop;\npublic class Cart { public static void total() {} }");
    let pom = format!(
        "<project><dependencies><dependency>{name}<version>2.1</version></dependency></dependencies></project>"
    );
    let code = ("A.java", "package app;\nimport io.shop.Cart;\nclass A { void a() { Cart.total(); } }");
    check_tie(&[("pom.xml", &own), ("src/io/shop/Cart.java", class)], code, ("pom.xml", &pom), "io.shop", "Cart.total");

    let own = "<Project><PropertyGroup><PackageId>Shop.Cart</PackageId></PropertyGroup></Project>";
    let library =
        [("Core.csproj", own), ("Cart.cs", "namespace Shop;\npublic class Cart { public static void Total() {} }")];
    let project = r#"<Project><ItemGroup><PackageReference Include="shop.cart" Version="2.1" /></ItemGroup></Project>"#;
    let code = ("A.cs", "using Shop;\nclass A { void B() { Cart.Total(); } }");
    check_tie(&library, code, ("App.csproj", project), "shop.cart", "Cart.Total");
}

#[test]
fn every_question_reaches_a_linked_checkout_as_it_is_on_disk() {
    let test = ("tests/test_pay.py", "from pay import pay\n\ndef test_pay():\n    pay([])\n");
    let project = linked(CART, &[("web", &[WEB, &[test]].concat())]);
    let web = project.scratch.join("web");
    assert_eq!(rows(&project.json(&["graph", "callers", "total"]), "edges"), [""; 0]);
    assert_contains(&project.text(&["impact", "total"]), "1 linked repository imports this package");

    let impact = project.json(&["impact", "total", "--across"]);
    assert_eq!(rows(&impact, "affected"), ["web pay.py:5 scoped", "web pay.py:1 scoped"]);
    assert_eq!(
        (rows(&impact, "tests"), &impact["commands"]),
        (vec!["web tests/test_pay.py:4 scoped".into()], &json!([]))
    );
    let usage = project.text(&["usage", "total", "--across"]);
    assert_contains(&usage, "@web/pay.py");
    assert_contains(
        &usage,
        &format!("read @web (linked, {}, ", &project.git(&["-C", text(&web), "rev-parse", "HEAD"])[..8]),
    );
    assert_contains(&usage, "asks for shop-cart >=2");
    let hits = project.json(&["search", "charge the card", "--across"]);
    assert_eq!((&hits["hits"][0]["repository"], &hits["hits"][0]["path"]), (&json!("web"), &json!("pay.py")));
    let handle = project.json(&["def", "pay", "--across"]).column("symbols", "handle").remove(0);
    assert_eq!(rows(&project.json(&["graph", "callees", &handle, "--across"]), "edges"), ["web pay.py:5 scoped"]);

    // A handle needs no memory of the answer that gave it.
    project.stop();
    project.write(web.join("pay.py"), "import cart\n\ndef pay(items):\n    return cart.total(items) + 1\n");
    assert_contains(&project.extract(&handle, "full"), "+ 1");
    assert_contains(&project.ctx(&["read", "@web/pay.py:4-4"]), "+ 1");
    assert_eq!(rows(&callers(&project, "total"), "edges"), ["web pay.py:4 scoped"]);
    let back = project.json(&["-C", text(&web), "graph", "callers", "pay.py:4:total", "--across"]);
    assert_eq!(rows(&back, "edges"), ["pay.py:4 scoped"]);
}

#[test]
fn a_review_names_what_a_change_breaks_elsewhere() {
    let project = linked(CART, &[("web", WEB)]);
    project.write(CART[1].0, CART[1].1.replace("total(items)", "total(items, tax)"));
    assert_eq!(rows(&project.json(&["impact", "--across"])["review"], "broken"), ["web pay.py:5 scoped"]);
    project.write(CART[1].0, "def count(items):\n    return 0\n");
    assert_eq!(
        rows(&project.json(&["impact", "--across"])["review"], "broken"),
        ["web pay.py:5 scoped", "web pay.py:1 scoped"]
    );
}

#[test]
fn a_name_means_the_workspace_s_own_and_no_copy_of_its_package_takes_its_uses() {
    let library = [("Cargo.toml", "[package]\nname = 'cart'"), ("src/lib.rs", "pub fn total() {}")];
    let app = [
        ("Cargo.toml", "[package]\nname = 'app'\n[dependencies]\ncart = '1'"),
        ("src/main.rs", "fn total() { cart::total() }"),
    ];
    let project = linked(&library, &[("app", &app), ("a-fork", &library)]);
    let answer = callers(&project, "total");
    assert_eq!(rows(&answer, "edges"), ["app src/main.rs:1 scoped"]);
    assert_contains(&notes(&answer), "another copy of the same package: @a-fork/");
}

#[test]
fn a_language_server_confirms_the_workspace_s_uses_and_refutes_no_other() {
    let own = ("src/cart/tax.py", "from . import total\n\ndef taxed(items):\n    return total(items)\n");
    let project = linked(&[CART, &[own]].concat(), &[]).with_language_servers();
    project.ctx(&["link", text(&repository(&project, "web", WEB))]);
    assert_eq!(rows(&callers(&project, "total"), "edges"), ["web pay.py:5 scoped", "src/cart/tax.py:4 resolved"]);
}

#[test]
fn a_link_that_cannot_be_followed_is_named_and_can_be_taken_back() {
    let project = linked(CART, &[]);
    assert_contains(&notes(&callers(&project, "total")), "no other repository is known");
    assert_contains(&project.error(&["link", "src"]), "overlap");
    assert_contains(&project.error(&["link", "../nowhere"]), "cannot open");
    let web = repository(&project, "web", WEB);
    commit(&project, &web, &[(".env", "KEY=total")]);
    assert_eq!(project.json(&["link", "../web"])["outcome"], "linked");
    assert_contains(&project.error(&["extract", "@web/.env"]), "secret");
    project.remove(&web);
    let answer = callers(&project, "total");
    assert_eq!(answer["freshness"]["unreached"], json!([web]));
    assert_contains(&project.ctx(&["usage", "total", "--across"]), "INCOMPLETE");
    assert_eq!(project.json(&["unlink", "../web"]), json!({"links": [], "outcome": "unlinked"}));
}
