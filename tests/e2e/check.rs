//! `diagnostics`, and the new errors in the answer to an edit: by the parser, and by each real language server.

use serde_json::{Value, json};

use crate::edit::given;
use crate::support::{Json, Project, Run, assert_contains, run, without_handles};

/// A small program in which line 3 of `main` has an error from the start.
struct Case {
    server: &'static str,
    project_files: &'static [(&'static str, &'static str)],
    /// Its last line defines `scale`, with one parameter.
    library: (&'static str, &'static str),
    /// `scale` with two parameters.
    widened: &'static str,
    /// Line 2 calls `scale`.
    main: (&'static str, &'static str),
    /// Line 1 of the second needs the first, which gets deleted.
    doomed: [(&'static str, &'static str); 2],
}

const PYTHON: Case = Case {
    server: "basedpyright",
    project_files: &[],
    library: ("shop.py", "def scale(a: int) -> int: return a\n"),
    widened: "def scale(a: int, b: int) -> int: return a + b\n",
    main: ("main.py", "from shop import scale\ndef run(): return '🎉', scale(1)\ndef faulty() -> int: return 'x'\n"),
    doomed: [("tax.py", "def rate(): return 1\n"), ("bill.py", "from tax import rate\ndef bill(): return rate()\n")],
};

const TYPESCRIPT: Case = Case {
    server: "typescript",
    project_files: &[("tsconfig.json", "{}")],
    library: ("shop.ts", "export function scale(a: number) { return a; }\n"),
    widened: "export function scale(a: number, b: number) { return a + b; }\n",
    main: (
        "main.ts",
        "import { scale } from './shop';\nexport function run() { return ['🎉', scale(1)]; }\n\
         export function faulty(): number { return 'x'; }\n",
    ),
    doomed: [
        ("tax.ts", "export function rate() { return 1; }\n"),
        ("bill.ts", "import { rate } from './tax';\nexport const bill = rate();\n"),
    ],
};

const GO: Case = Case {
    server: "gopls",
    project_files: &[("go.mod", "module shop\n\ngo 1.22\n")],
    library: ("shop.go", "package shop\nfunc scale(a int) int { return a }\n"),
    widened: "func scale(a, b int) int { return a + b }\n",
    main: (
        "main.go",
        "package shop\nfunc run() int { return len(\"🎉\") + scale(1) }\nfunc faulty() int { return \"x\" }\n",
    ),
    doomed: [
        ("tax.go", "package shop\nfunc rate() int { return 1 }\n"),
        ("bill.go", "package shop; var Bill = rate()\n"),
    ],
};

const RUST: Case = Case {
    server: "rust-analyzer",
    project_files: &[
        ("Cargo.toml", "[package]\nname = 'shop'\nversion = '0.1.0'\nedition = '2021'\n"),
        ("src/lib.rs", "mod bill;\nmod run;\nmod shop;\nmod tax;\n"),
    ],
    library: ("src/shop.rs", "pub fn scale(a: u32) -> u32 { a }\n"),
    widened: "pub fn scale(a: u32, b: u32) -> u32 { a + b }\n",
    main: (
        "src/run.rs",
        "use crate::shop::scale;\nfn run() -> u32 { \"🎉\"; scale(1) }\nfn faulty() -> u32 { \"x\" }\n",
    ),
    doomed: [("src/tax.rs", "pub fn rate() {}\n"), ("src/bill.rs", "use crate::tax::rate;\n")],
};

const CPP: Case = Case {
    server: "clangd",
    project_files: &[],
    library: ("shop.hpp", "inline int scale(int a) { return a; }\n"),
    widened: "inline int scale(int a, int b) { return a + b; }\n",
    main: (
        "main.cpp",
        "#include \"shop.hpp\"\nint run() { \"🎉\"; return scale(1); }\nint faulty() { return \"x\"; }\n",
    ),
    doomed: [("tax.hpp", "struct Rate {};\n"), ("bill.cpp", "#include \"tax.hpp\"\n")],
};

/// The exit status, and each diagnostic as in `new main.py:2`.
#[track_caller]
pub fn checked(project: &Project, arguments: &[&str]) -> (i32, Vec<String>) {
    let Run { code, stdout, stderr } = project.run(&[&["--json", "check"], arguments].concat());
    eprintln!("{stdout}{stderr}");
    (code, rows(&serde_json::from_str(&stdout).unwrap()))
}

/// A server may find several errors on one line.
fn rows(answer: &Value) -> Vec<String> {
    let row =
        |it: &Value| format!("{} {}:{}", it["novelty"].as_str().unwrap(), it["path"].as_str().unwrap(), it["line"]);
    let mut rows = Vec::from_iter(answer.list("diagnostics").iter().map(row));
    rows.dedup();
    rows
}

pub fn expected(code: i32, rows: &[&str]) -> (i32, Vec<String>) {
    (code, rows.iter().map(ToString::to_string).collect())
}

impl Case {
    fn project(&self) -> Project {
        let project = Project::start().with_language_servers().with_config(&format!("[lsp.servers.{}]", self.server));
        let project =
            project.with_files(self.project_files).with_files(&[self.library, self.main]).with_files(&self.doomed);
        project.commit("Start");
        project
    }

    fn check(&self, project: &Project) {
        let ((library, library_text), (main, main_text)) = (self.library, self.main);
        let row = |novelty: &str, line: u32| format!("{novelty} {main}:{line}");
        assert_eq!(checked(project, &[main]), (1, vec![row("old", 3)]));

        // An edit breaks a file that it does not touch, whose old error is no news.
        let edit = run(&mut given(project, &["--json", "edit", "replace", "scale"], self.widened)).success();
        let edit: Value = serde_json::from_str(&edit).unwrap();
        assert_eq!(rows(&edit), [row("new", 2)], "{edit:#}");
        assert_eq!(edit.column("checked_files", "server"), [self.server; 2]);
        assert_eq!(checked(project, &[]), (1, vec![row("new", 2)]));

        project.write(main, format!("\u{feff}\n\n{main_text}").replace('\n', "\r\n"));
        assert_eq!(checked(project, &[]), (1, vec![row("new", 4), row("old", 5)]));

        // The server has just seen the earlier version, and must not answer from that.
        let hover = project.json(&["hover", &format!("{main}:4:scale")]);
        assert_contains(&hover["results"][0]["signature"].to_string().replace("number", ""), "b");
        assert_eq!(hover.column("results", "evidence"), ["resolved"]);

        assert_eq!(rows(&project.json(&["edit", "undo"])), [""; 0]);
        assert_eq!(crate::edit::read(project, library), library_text);
        assert_eq!(checked(project, &[]), (0, vec![row("old", 5)]));

        project.remove(self.doomed[0].0);
        let (code, found) = checked(project, &[]);
        assert!(code == 1 && found.contains(&format!("new {}:1", self.doomed[1].0)), "{found:?}");
        project.git(&["checkout", "."]);
        assert_eq!(checked(project, &[self.doomed[1].0]), (0, vec![]));
        assert_eq!(project.git(&["status", "--porcelain", "--ignored"]), "", "the server wrote into the checkout");
    }

    fn check_with_and_without_trust(&self) {
        let project = self.project();
        self.check(&project);
        project.ctx(&["workspace", "trust"]);
        project.write(self.library.0, self.library.1.replace(self.library.1.lines().last().unwrap(), self.widened));
        assert_eq!(checked(&project, &[]), (1, vec![format!("new {}:2", self.main.0)]));
    }
}

#[test]
fn basedpyright() {
    PYTHON.check_with_and_without_trust();
}

#[test]
fn typescript() {
    TYPESCRIPT.check_with_and_without_trust();
}

#[test]
fn typescript_language_server() {
    Case { server: "typescript-language-server", ..TYPESCRIPT }.check_with_and_without_trust();
}

#[test]
fn gopls() {
    GO.check_with_and_without_trust();
}

#[test]
fn clangd() {
    CPP.check_with_and_without_trust();
}

#[test]
fn rust_analyzer() {
    RUST.check_with_and_without_trust();
}

#[test]
fn a_file_that_names_only_the_type_of_a_changed_method_is_checked() {
    let shapes = "package shop\ntype Shape interface{ Area() }\ntype Box struct{}\n";
    let project = GO.project().with_files(&[
        ("shapes.go", shapes),
        ("area.go", "package shop\nfunc (Box) Area() {}\n"),
        ("fits.go", "package shop\nvar _ Shape = Box{}\n"),
    ]);
    project.commit("Add shapes");
    for changed in ["package shop\nfunc (Box) Area(n int) {}\n", "package shop\n"] {
        project.write("area.go", changed);
        assert_eq!(checked(&project, &[]), expected(1, &["new fits.go:2"]));
    }
}

#[test]
fn a_file_that_its_server_does_not_load_is_not_called_clean() {
    let project = GO.project().with_files(&[("odd.go", "//go:build odd\npackage shop\nvar x int = \"x\"\n")]);
    let Run { code, stdout, .. } = project.run(&["check"]);
    assert_eq!(code, 1, "{stdout}");
    assert_contains(
        &stdout,
        "other errors were NOT looked for.\nnote: no language server checked odd.go: gopls refused",
    );
}

#[test]
fn gopls_sees_whole_packages_on_a_machine_without_a_module_cache() {
    let sum = format!("example.com/tax v1.0.0 h1:{0}=\nexample.com/tax v1.0.0/go.mod h1:{0}=\n", "A".repeat(43));
    let project = GO.project().with_files(&[
        ("go.mod", "module shop\n\ngo 1.22\n\nrequire example.com/tax v1.0.0\n"),
        ("go.sum", sum.as_str()),
        ("late.go", "package shop\nimport _ \"example.com/tax\"\n"),
    ]);
    let missing = project.scratch.join("modules").display().to_string();
    assert_eq!(checked(&project.with_env("GOMODCACHE", &missing), &["main.go"]), expected(1, &["old main.go:3"]));
}

#[test]
fn no_other_request_gets_an_answer_about_the_earlier_version() {
    let project = TYPESCRIPT.project();
    for round in 1..=5 {
        project.write("shop.ts", "\n".repeat(round) + TYPESCRIPT.widened);
        std::thread::scope(|scope| {
            let check = scope.spawn(|| checked(&project, &[]));
            while !check.is_finished() {
                assert_contains(&project.ctx(&["hover", "main.ts:2:scale"]), "scale(a: number, b: number)");
            }
            assert_eq!(check.join().unwrap(), expected(1, &["new main.ts:2"]));
        });
    }
}

#[test]
fn errors_stay_old_through_a_rename_a_move_and_a_commit() {
    let project = TYPESCRIPT.project();
    project.write("cart.ts", "export class Cart {}\nexport const cart: Cart[] = new Cart();\n");
    project.commit("Add a fault");
    assert_contains(&project.ctx(&["rename", "Cart", "Basket"]), "No new errors in 1 file (typescript).\n");
    project.rename("main.ts", "start.ts");
    assert_eq!(checked(&project, &[]), expected(0, &["old cart.ts:2", "old start.ts:3"]));
    project.commit("Move");
    assert_eq!(checked(&project, &["--since", "HEAD~2"]), expected(1, &["new cart.ts:2", "old start.ts:3"]));
    let unasked = project.ctx(&["rename", "Basket", "Cart", "--syntax-only"]);
    assert_contains(&unasked, "no language server checked cart.ts: the request asked for syntax only");
}

#[test]
fn more_changed_files_than_a_server_keeps_open_are_all_compared() {
    let project = TYPESCRIPT.project();
    let part = |at: usize, kind: &str, value: &str| {
        let next = format!("import {{ v as next }} from './part{}';\n", (at + 1) % 60);
        format!("{next}export const v: {kind} = {value};\nexport const number: number = next;\n")
    };
    (0..60).for_each(|at| project.write(format!("part{at}.ts"), part(at, "number", "1")));
    project.commit("Numbers");
    assert_eq!(checked(&project, &["part0.ts"]), (0, vec![]));
    (0..60).for_each(|at| project.write(format!("part{at}.ts"), part(at, "string", "''")));
    let answer = project.json(&["check"]);
    assert_eq!((&answer["new_errors"], &answer["total"]), (&json!(60), &json!(60)), "{answer:#}");
}

#[test]
fn warnings_come_on_request_and_every_form_of_the_answer_has_the_error() {
    let project =
        PYTHON.project().with_files(&[("late.py", "import os\ndef late() -> int:\n    return ('é', gone)[1]\n")]);
    let text = without_handles(&project.text(&["check"]));
    let error = "new error: \"gone\" is not defined (reportUndefinedVariable)";
    assert_eq!(text, format!("1 new error in 1 file (basedpyright):\n- late.py:3 {error} in late [#]\n"));
    assert_eq!(project.ctx(&["check", "--quickfix"]), format!("late.py:3:19:{error}\n"));
    assert_contains(&project.mcp().call("diagnostics", json!({"warnings": true})), "- late.py:1 new warning: Import");

    project.write("late.py", "import os\n");
    assert_eq!(checked(&project, &["--warnings"]), expected(0, &["new late.py:1"]));
    assert_eq!(project.text(&["check"]), "No errors in 1 file (basedpyright).\n");
}

#[test]
fn without_a_server_the_parser_checks_and_the_answer_says_so() {
    let broken = "def a():\n    return (1 2)\n\n\ndef b():\n    return 1\n";
    let project = Project::start()
        .with_files(&[("a.py", broken), ("data.json", "{}\n")])
        .with_files(&[PYTHON.library, PYTHON.main]);
    project.commit("Start");
    assert_contains(&project.text(&["check"]), "Nothing was checked: ");

    project.write("a.py", format!("import os\n{broken}"));
    assert_eq!(checked(&project, &[]), expected(0, &["old a.py:3"]));
    assert_eq!(checked(&project, &["a.py"]), expected(1, &["old a.py:3"]));
    project.write("a.py", format!("{broken}      x = 1\n"));
    project.write("data.json", "{\n\"a\": 1,\n}\n");
    project.write("tsconfig.json", "{} // Its program allows this.\n");
    project.write("README.md", "# (\n");
    assert_eq!(checked(&project, &[]), expected(1, &["new a.py:7", "new data.json:3", "old a.py:2"]));

    project.commit("Break");
    project.write("shop.py", PYTHON.widened);
    assert_eq!(
        project.text(&["check"]),
        "No syntax errors in 1 file; other errors were NOT looked for.\n\
         note: no language server checked shop.py, main.py: language servers are turned off\n\
         note: a name that is gone, or a call that no longer fits, seems to stand at main.py:2; impact (ctx impact) says which\n"
    );
    let edit = run(&mut given(&project, &["edit", "replace", "scale"], PYTHON.library.1)).success();
    assert_contains(&edit, "No new syntax errors in 1 file; other errors were NOT looked for.\n");
}

#[test]
fn what_cannot_be_checked_is_named() {
    let project = Project::without_git().with_files(&[("src/a.py", "def a(:\n"), ("src/b.odd", "?")]);
    assert_contains(&project.error(&["check"]), "not in a git repository");
    assert_contains(&project.error(&["check", "gone.py"]), "gone.py does not exist");
    assert_eq!(checked(&project, &["src"]), expected(1, &["unknown src/a.py:1"]));
    assert_contains(&project.text(&["check", "src/b.odd"]), "NOT checked.\nnote: no language server checked src/b.odd");

    let project =
        Project::start().with_config("index.max_file_bytes = 100").with_files(&[("big.py", &"x = 1\n".repeat(50))]);
    assert_contains(&project.text(&["check"]), "NOT checked.\nnote: no language server checked big.py: too large");
    assert_contains(&project.error(&["check", "--since", "nowhere"]), "nowhere");
}
