//! `ctx tests`: the test files that may run a change.

use crate::impact_since::{committed, replace};
use crate::support::{Json, Project, assert_contains};

const ALL: [&str; 3] = ["tests/test_mail.py", "tests/test_price.py", "tests/test_walk.py"];

fn shop() -> Project {
    committed(Project::start().with_files(&[
        ("pyproject.toml", "[project]\nname = \"shop\"\n"),
        ("README.md", "# Shop\n"),
        ("price.py", "def tax():\n    return 1\n\ndef fee():\n    return 2\n"),
        (
            "walk.py",
            "from price import tax\n\nclass Walker:\n    def walk(self, kind):\n        \
             getattr(self, 'visit_' + kind)()\n\n    def visit_item(self):\n        tax()\n",
        ),
        ("tests/test_price.py", "from price import tax\n\ndef test_tax():\n    tax()\n"),
        ("tests/test_walk.py", "from walk import Walker\n\ndef test_walk():\n    Walker().walk(KIND)\n"),
        ("tests/test_mail.py", "import price\n\ndef test_mail():\n    price.fee()\n"),
    ]))
}

fn paths(project: &Project, arguments: &[&str]) -> Vec<String> {
    project.ctx(&[&["tests", "--paths"], arguments].concat()).lines().map(String::from).collect()
}

#[test]
fn a_symbol_selects_what_may_run_it_with_reasons_and_a_command() {
    let project = shop();
    assert_eq!(paths(&project, &["tax"]), ["tests/test_price.py", "tests/test_walk.py"]);
    let answer = project.json(&["tests", "tax", "--syntax-only"]);
    let [direct, built] = answer.list("tests") else { panic!("{answer}") };
    assert_eq!([&direct["symbol"], &direct["evidence"], &direct["reason"]], ["test_tax", "scoped", "uses tax"]);
    assert_eq!([&built["evidence"], &built["reason"]], ["text", "may run Walker.walk > Walker.visit_item > tax"]);
    assert_contains(&project.ctx(&["tests", "tax"]), "Selected 2 of 3 test files, the likeliest first.\nRun: ");
    assert_contains(&project.ctx(&["impact", "tax"]), "tests/test_walk.py");
    assert_eq!(paths(&project, &["walk.py"]), ["tests/test_walk.py"]);
}

#[test]
fn a_name_that_is_not_found_prints_no_path() {
    let run = shop().run(&["tests", "--paths", "tax", "missing"]);
    assert_eq!((run.code, run.stdout.as_str()), (2, ""));
}

#[test]
fn uncommitted_work_is_the_default_and_a_save_is_seen() {
    let project = shop();
    assert_contains(&project.run(&["tests"]).stdout, "Nothing that a test can run has changed");
    replace(&project, "price.py", "return 2", "return 3");
    replace(&project, "README.md", "Shop", "Store");
    assert_eq!(paths(&project, &[]), ["tests/test_mail.py"]);
    project.commit("raise the fee");
    replace(&project, "walk.py", "        tax()", "        __import__('price').fee()");
    assert_eq!(paths(&project, &[]), ["tests/test_walk.py"]);
    assert_eq!(paths(&project, &["--since", "HEAD~1"]).len(), 2);
}

#[test]
fn a_deleted_method_selects_the_tests_of_its_class() {
    let project = shop();
    replace(&project, "walk.py", "\n    def visit_item(self):\n        tax()\n", "");
    assert_eq!(paths(&project, &[]), ["tests/test_walk.py"]);
}

#[test]
fn a_changed_manifest_selects_everything_and_says_why() {
    let project = shop();
    replace(&project, "pyproject.toml", "shop", "store");
    assert_eq!(paths(&project, &[]), ALL);
    assert_contains(&project.ctx(&["tests"]), "data file can affect any test (pyproject.toml)");
    assert_eq!(paths(&project, &["pyproject.toml"]), ALL);
    project.commit("rename");
    project.write("setup.py", "import setuptools\nsetuptools.setup()\n");
    assert_eq!(paths(&project, &[]), ALL);
}

#[test]
fn a_test_that_changed_with_the_code_ranks_higher() {
    let test = "from price import tax\n\ndef test_it():\n    tax()\n";
    let project = committed(Project::start().with_files(&[("test_a.py", test), ("test_b.py", test)]));
    for rate in 1..3 {
        project.write("price.py", format!("def tax():\n    return {rate}\n"));
        project.write("test_b.py", format!("{test}# {rate}\n"));
        project.commit("change the rate");
    }
    assert_eq!(paths(&project, &["tax"]), ["test_b.py", "test_a.py"]);
    assert_contains(&project.ctx(&["tests", "tax"]), "changed with it in 2 commits");
}

#[test]
fn in_a_huge_workspace_impact_leaves_the_selection_to_a_request_for_it_and_says_so() {
    let project = shop();
    assert_contains(&project.ctx(&["impact", "tax"]), "tests/test_walk.py");
    for number in 0..11 {
        project.write(format!("long_{number}.py"), format!("a = 1{}b = 2\n", "\n".repeat(100_000)));
    }
    let text = project.ctx(&["impact", "tax"]);
    assert_contains(&text, "Run: python3 -m pytest tests/test_price.py\n");
    assert_contains(
        &text,
        "Run leaves out: tests that only `ctx tests` (select_tests) finds in a workspace this large",
    );
    assert_eq!(paths(&project, &["tax"]), ["tests/test_price.py", "tests/test_walk.py"]);
}

#[test]
fn a_test_that_starts_an_application_may_run_what_its_framework_finds_by_a_route() {
    let laravel = [
        ("app/Books.php", "<?php\nnamespace App;\nclass Books { public function store() {} }\n"),
        (
            "tests/ApiTest.php",
            "<?php\nclass ApiTest extends BASE { public function test_a() { $this->post('/b'); } }\n",
        ),
    ];
    let asp_net = [
        ("Web/Books.cs", "public class Books { public void Store() {} }\n"),
        ("tests/ApiTests.cs", "public class ApiTests : BASE { [Fact] public void Posts() { Post(\"/b\"); } }\n"),
    ];
    for (files, symbol, starter) in [
        (laravel, "Books.store", "\\Illuminate\\Foundation\\Testing\\TestCase"),
        (asp_net, "Books.Store", "WebApplicationFactory<Program>"),
    ] {
        let (project, (test, text)) = (Project::start().with_files(&files), files[1]);
        assert_contains(&project.run(&["tests", symbol]).stdout, "No way to this was found");
        project.write(test, text.replace("BASE", starter));
        assert_eq!(paths(&project, &[symbol]), [test]);
        assert_contains(&project.ctx(&["tests", symbol]), &format!("(the framework) > {symbol}"));
    }
}

#[test]
fn a_test_that_loads_unparsed_code_is_selected_but_not_shown_as_a_user() {
    let project = Project::start().with_files(&[
        ("price.js", "export function tax() {}\n"),
        ("editor.min.js", "export function edit(){}\n"),
        ("editor.test.js", "import { edit } from './editor.min.js';\ntest('edits', () => edit());\n"),
    ]);
    let selection = project.ctx(&["tests", "tax"]);
    assert_contains(&selection, "- editor.test.js");
    assert_contains(&selection, "may run anything through code that is not parsed");
    let impact = project.run(&["impact", "tax"]).stdout;
    assert!(!impact.contains("editor.test.js"), "{impact}");
    assert_contains(&impact, "tests that load code which could not be parsed");
}

#[test]
fn a_change_to_how_a_file_loads_selects_the_tests_that_load_it() {
    let project = shop();
    let walk = std::fs::read_to_string(project.path("walk.py")).unwrap();
    for addition in ["from price import missing\n", "def new(size=UNDEFINED):\n    pass\n", "def broken(:\n"] {
        project.write("walk.py", format!("{walk}\n{addition}"));
        assert_eq!(paths(&project, &[]), ["tests/test_walk.py"], "{addition}");
    }
    assert_contains(&project.ctx(&["impact"]), "now has what seems a syntax error: walk.py:");
    project.write("walk.py", format!("{walk}\ndef new(size=1):\n    pass\n"));
    assert_eq!(project.run(&["tests", "--paths"]).stdout, "");
}

#[test]
fn prose_that_code_reads_is_data() {
    let project = shop();
    project.write("prompt.py", "def load():\n    return open('prompt.md').read()\n");
    project.write("prompt.md", "Be brief.\n");
    let project = committed(project);
    project.write("prompt.md", "Be long.\n");
    assert_eq!(paths(&project, &[]).len(), ALL.len());
}
