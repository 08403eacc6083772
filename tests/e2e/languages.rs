//! The outline and the views of one file in each language. The files are in `fixtures/languages`, and their outlines,
//! with `#` for each handle, in `outlines` below it.

use std::fs;

use serde_json::Value;

use crate::support::{Json, Project, assert_contains, repository, without_handles};

macro_rules! languages {
    ($($language:ident: $file:literal, $import:literal;)*) => {
        $(#[test] fn $language() { check($file, $import); })*
    };
}

languages! {
    rust: "cart.rs", "use std::fmt;\nuse std::ops::Add;\n";
    python: "cart.py", "import functools\nfrom dataclasses import dataclass\n";
    javascript: "cart.js", "import { sum } from \"./math.js\";\nconst { format } = require(\"./money.js\");\n";
    typescript: "cart.ts", "import type { Money } from \"./money\";\nexport type * from \"./items\";\n";
    tsx: "cart.tsx", "import { useMemo } from \"react\";\n";
    go: "cart.go", "import (\n\t\"fmt\"\n\t\"sync\"\n)\n";
    java: "Cart.java", "import java.util.List;\n";
    c: "cart.c", "#include <stddef.h>\n#include \"money.h\"\n";
    cpp: "cart.cpp", "#include <vector>\n";
    csharp: "Cart.cs", "using System.Linq;\n";
    ruby: "cart.rb", "require \"money\"\n";
    php: "Cart.php", "use Shop\\Money;\n";
    kotlin: "Cart.kt", "import kotlin.math.max\n";
    swift: "Cart.swift", "import Foundation\n";
    bash: "cart.sh", "source ./money.sh\n";
    protobuf: "cart.proto", "import \"money.proto\";\n";
    r: "cart.R", "library(R6)\n";
    powershell: "cart.ps1", ". ./money.ps1\n";
    solidity: "Cart.sol", "import \"./Money.sol\";\n";
    make: "cart.mk", "include money.mk\n";
    cmake: "cart.cmake", "include(Money)\n";
}

fn fixture(name: &str) -> String {
    fs::read_to_string(repository().join("tests/e2e/fixtures/languages").join(name)).unwrap()
}

fn check(file: &str, imports: &str) {
    assert_eq!(check_views(file).extract(file, "imports"), imports);
}

fn check_views(file: &str) -> Project {
    let project = check_outline(file);
    assert_contains(&project.extract(file, "module-docs"), "Carts and their prices.");
    let (full, code, docs) = ["full", "code", "docs"].map(|view| project.extract("total", view)).into();
    assert_eq!(docs.lines().count(), 1, "{docs}");
    assert_contains(&docs, "The sum of all prices.");
    assert_eq!(code, full.replace(&docs, ""));
    assert_contains(&code, "total");
    project
}

/// Checks the outline, that each cost is what `extract` returns, and that Windows' way of saving changes neither.
fn check_outline(file: &str) -> Project {
    // A file that is shorter than its outline would be shown instead of it.
    let source = format!("{}{}\n", fixture(file), " ".repeat(900));
    let project = Project::without_git().with_files(&[(file, &source)]);
    let outline = project.text(&["outline", file]);
    assert_eq!(without_handles(&outline), fixture(&format!("outlines/{file}.txt")));

    let listed = &project.json(&["outline", file])["files"][0];
    let everything: Vec<&Value> = listed.list("symbols").iter().chain([listed]).collect();
    for view in ["full", "code", "docs", "imports", "module-docs"] {
        let cost = |item: &&Value| {
            let cost = item.list("views").iter().find(|cost| cost["view"] == view)?;
            Some((item["handle"].as_str()?.to_owned(), cost["lines"].as_u64()? as usize))
        };
        let (handles, costs): (Vec<_>, Vec<_>) = everything.iter().filter_map(cost).unzip();
        if !handles.is_empty() {
            let arguments: Vec<_> =
                ["extract", "--view", view].into_iter().chain(handles.iter().map(String::as_str)).collect();
            let lines = |extract: &Value| extract.column("excerpts", "text").concat().lines().count();
            assert_eq!(
                project.json(&arguments).list("extracts").iter().map(lines).collect::<Vec<_>>(),
                costs,
                "{view}"
            );
        }
    }

    project.write(file, format!("\u{feff}{}", source.trim_end_matches('\n').replace('\n', "\r\n")));
    assert_eq!(project.text(&["outline", file]), outline);
    project.write(file, source);
    project
}

#[test]
fn markdown() {
    let project = check_outline("cart.md");
    assert_eq!(project.extract("Payment", "full"), "Payment\n-------\n\nCash or card, and nothing else so far.\n");
}

#[test]
fn sql() {
    check_views("cart.sql");
}

#[test]
fn hcl() {
    check_views("cart.tf");
}

#[test]
fn data() {
    for (file, expected) in
        [("cart.yaml", "  total: 3\n"), ("cart.toml", "total = 3\n"), ("cart.json", "    \"total\": 3,\n")]
    {
        assert_eq!(check_outline(file).extract(&format!("{file}:cart.total"), "code"), expected);
    }
}

#[test]
fn keys_crowd_out_no_code() {
    let settings = "shop:\n  total: 1\n  totals_shown: true\n  colour: teal\n";
    let project = Project::without_git().with_files(&[("a.py", "def total():\n    pass\n"), ("a.yaml", settings)]);
    let found = |query: &[&str]| project.json(&[&["def"], query].concat()).column("symbols", "path");
    for query in ["total", "totl", "tot*"] {
        assert_eq!(found(&[query]), ["a.py"], "{query}");
    }
    for query in [&["colour"][..], &["shop.total"], &["total", "--language", "yaml"]] {
        assert_eq!(found(query), ["a.yaml"], "{query:?}");
    }
    assert_contains(&project.extract("total", "full"), "def total");
    assert_eq!(project.search("total").column("hits", "path")[0], "a.py");
    assert!(!project.ctx(&["map"]).contains("a.yaml"));
}

#[test]
fn a_long_outline_of_data_leaves_the_deeper_keys_to_their_handles() {
    let source: String = (0..60).map(|n| format!("job{n}:\n  image: {}\n  user: b\n", "a".repeat(40))).collect();
    let project = Project::without_git().with_files(&[("a.yml", &source), ("b.json", "{\"a\": 1,\n\"b\" 2}")]);
    let file = project.json(&["outline", "a.yml"])["files"][0].take();
    assert_eq!(file.list("symbols").len(), 60);
    assert_contains(&project.text(&["outline", "a.yml"]), "(deeper keys left out: 120;");
    let handle = &file.column("symbols", "handle")[7];
    assert_eq!(project.json(&["outline", handle])["files"][0].column("symbols", "name"), ["job7", "image", "user"]);
    project.write("a.yml", source.replace("job7:", "task7:"));
    assert_contains(&project.error(&["extract", handle]), "task7");
    assert_contains(&project.text(&["outline", "b.json"]), "parsed in part");
}

#[test]
fn a_namesake_in_a_schema_a_build_file_or_data_is_in_the_account() {
    let others = [
        ("CMakeLists.txt", "option(email \"\" ON)\n"),
        ("Makefile", "email:\n\ttrue\n"),
        ("a.json", "{\"email\": 1}\n"),
        ("a.proto", "message User { string email = 1; }\n"),
        ("a.sql", "CREATE TABLE users (email text);\n"),
        ("a.tf", "variable \"email\" {}\n"),
        ("a.yaml", "run: email\n"),
        ("b.sql", "SELECT email FROM users;\n"),
    ];
    let own = [("user.py", "class User:\n    email = ''\n"), ("c.sql", "-- email\nCREATE TABLE c ();\n")];
    let project = Project::without_git().with_files(&others).with_files(&own);
    let unseen = |symbol| {
        let mut paths = project.json(&["usage", symbol])["results"][0]["unseen"].column("files", "path");
        paths.sort();
        paths
    };
    assert_eq!(unseen("user.py:email"), others.map(|(path, _)| path));
    for symbol in ["a.sql:email", "a.json:email"] {
        assert!(unseen(symbol).contains(&"user.py".into()), "{symbol}");
    }
}

#[test]
fn a_change_to_a_schema_a_build_file_or_data_rules_out_no_test() {
    let changed = [
        ("CMakeLists.txt", "set(A 1)\n"),
        ("Makefile", "all:\n\techo 1\n"),
        ("a.R", "f <- function() 1\n"),
        ("a.json", "{\"a\": 1}\n"),
        ("a.proto", "message A { int32 b = 1; }\n"),
        ("a.ps1", "function F { 1 }\n"),
        ("a.sol", "contract A { uint b = 1; }\n"),
        ("a.tf", "locals { a = 1 }\n"),
        ("a.yaml", "a: 1\n"),
        ("db/a.sql", "-- step 1\nCREATE TABLE a (b int);\n"),
        ("tests/rows.sql", "INSERT INTO a VALUES (1);\n"),
    ];
    let project = Project::start().with_files(&changed).with_files(&[("tests/test_a.py", "def test_a():\n    pass\n")]);
    project.commit("start");
    for (path, text) in changed {
        project.write(path, text.replace('1', "2"));
        assert_eq!(project.ctx(&["tests", "--paths"]), "tests/test_a.py\n", "{path}");
        project.write(path, text);
    }
}

#[test]
fn def_and_status_name_the_languages_without_a_parser() {
    let files = [("a.hs", "fare = 1\n"), ("b.hs", ""), ("c.pl", ""), ("d.py", "def toll(): pass\n"), ("e.css", "")];
    let project = Project::without_git().with_files(&files);
    let named = "Haskell (2 files), Perl (1 file)\n";
    for arguments in [&["def", "fare"][..], &["def", "t*"], &["status"]] {
        assert_contains(&project.run(arguments).stdout, named);
    }
    assert_eq!(project.status().column("unparsed", "language"), ["Haskell", "Perl"]);
    assert!(!project.ctx(&["def", "toll"]).contains("Haskell"));
    project.write("b.hs", "toll = 2\n");
    assert_contains(&project.ctx(&["def", "toll"]), named);
}

#[test]
fn a_half_written_file_gives_what_parses_and_says_so() {
    let files = [
        ("a.rs", "fn before() {}\n\nfn broken( {\n    let x =\n}\n\nfn after() {}\n"),
        ("a.py", "def before():\n    pass\n\ndef broken(x):\n    return x +\n\ndef after():\n    pass\n"),
        ("a.ts", "function before() {}\n\nfunction broken() {\n  const x = ;\n}\n\nfunction after() {}\n"),
        ("a.go", "package a\n\nfunc before() {}\n\nfunc broken() {\n\tx := )\n}\n\nfunc after() {}\n"),
    ];
    let project = Project::without_git().with_files(&files);
    for (file, _) in files {
        let names = project.json(&["outline", file])["files"][0].column("symbols", "name");
        assert!(names.contains(&"before".into()) && names.contains(&"after".into()), "{file}: {names:?}");
        assert_contains(&project.text(&["outline", file]), "(parsed in part; first error on line ");
    }
    assert_contains(&project.text(&["extract", "a.rs:after"]), "note: a.rs: parsed in part");
    assert!(!project.text(&["extract", "a.rs:before"]).contains("parsed in part"));
}

#[test]
fn no_branch_of_a_conditional_is_lost() {
    let c = "int before(void) {\n#if A\n  if (a) {\n#else\n  if (b) {\n#endif\n    go();\n  }\n  return (a\n\
             #if B\n  | b\n#endif\n  );\n}\nint after(void) {}\n";
    let csharp = "class A {\n#if A\n  void before() {}\n#else\n  void after() {}\n#endif\n}\n";
    let project = Project::without_git().with_files(&[("a.c", c), ("a.cs", csharp)]);
    let files = project.json(&["outline", "a.c", "a.cs"]);
    assert_eq!(files.column("files", "limitation"), ["", ""]);
    assert_eq!(files["files"][0].column("symbols", "name"), ["before", "after"]);
    assert_eq!(files["files"][1].column("symbols", "name"), ["A", "before", "after"]);
}

#[test]
fn a_googletest_is_named_as_its_runner_names_it() {
    let project = Project::without_git().with_files(&[("a.cc", "TEST_F(CartTest, StartsEmpty) {}\n")]);
    let outline = project.json(&["outline", "a.cc"]);
    assert_eq!(outline["files"][0].column("symbols", "qualified_name"), ["CartTest.StartsEmpty"]);
}

#[test]
fn each_definition_is_listed_once_under_its_whole_name() {
    let cases: [(&str, &str, &[&str]); 7] = [
        ("a.js", "const api = { v1: { users: { get() {} } }, put() {} }", &["api", "api.v1.users.get", "api.put"]),
        ("a.kt", "@Target(A.B)\nannotation class R\n\n@Stable\nenum class S { X }\n", &["R", "S", "S.X"]),
        ("a.swift", "struct A {\n  static func == (l: A, r: A) -> Bool { true }\n}\n", &["A", "A.=="]),
        ("a.py", "A = B = C = 1\n", &["A", "B", "C"]),
        ("b.py", "class A:\n  def f(self):\n    x = self.c = self.d = 3\n", &["A", "A.c", "A.d", "A.f"]),
        ("a.hpp", "namespace n VISIBLE(default) {\nclass A { void f() LIB_NOEXCEPT {} };\n}\n", &["n", "n.A", "n.A.f"]),
        ("C.PY", "def f(): pass\n", &["f"]),
    ];
    let project = Project::without_git();
    for (file, text, expected) in cases {
        project.write(file, text);
        assert_eq!(project.json(&["outline", file])["files"][0].column("symbols", "qualified_name"), expected);
    }
    assert_contains(&project.text(&["def", "users.get"]), "v1.users: get()");
}

#[test]
fn macros_and_directives_do_not_end_a_class_early() {
    let members = [
        "void f() {\n if (a) {\n  LIB_TRY\n  { g(); }\n  LIB_CATCH (Error&)\n  { h(); }\n } else { k(); }\n}",
        "template <class T,\n#if defined(B)\n class U,\n#endif\n int = 0>\nvoid f() {}",
        "LIB_NODISCARD\nLIB_DEPRECATED(3.8.0, g(a + b))\nstatic int f() {}",
        "void f() {\n#define CHECK(a) if (a) /* why */ \\\n { g(); } \\\n else\n}",
    ];
    let project = Project::without_git();
    for member in members {
        project.write("a.hpp", format!("class A {{\n{member}\nint later() {{}}\n}};\n"));
        let outline = project.json(&["outline", "a.hpp"]);
        let mut names = outline["files"][0].column("symbols", "qualified_name");
        names.retain(|name| !name.ends_with("CHECK"));
        assert_eq!(names, ["A", "A.f", "A.later"], "{member}");
        assert_eq!(outline.column("files", "limitation"), [""], "{member}");
    }
}
