//! `ctx observe`, with the reports of real coverage tools, and what it does to `ctx tests`.

use crate::support::{Json, Project, assert_contains, run};

const PRICE: &str = "def rebate(amount):\n    return amount - 1\n\n\ndef total(amount, is_member):\n    \
                     if is_member:\n        return rebate(amount)\n    return amount\n\n\n\
                     def hidden():\n    return 7\n";
const GUEST: &str = "from price import total\n\n\ndef test_guest():\n    assert total(5, False)\n";
const BOTH: [&str; 2] = ["test_member.py observed", "test_guest.py scoped"];

fn shop() -> Project {
    Project::start().with_files(&[
        (".gitignore", ".coverage\n__pycache__\n.pytest_cache\n*.json\n*.info\n"),
        ("price.py", PRICE),
        ("test_guest.py", GUEST),
        ("test_member.py", "from price import total\n\n\ndef test_member():\n    assert total(5, True)\n"),
        ("test_odd.py", "import price\n\n\ndef test_odd():\n    assert eval('price.neddih'[:6] + 'neddih'[::-1])()\n"),
    ])
}

fn pytest(project: &Project, arguments: &[&str]) {
    run(project.test_tool("pytest").args(["--cov=.", "--cov-report="]).args(arguments)).success();
}

fn observed_shop() -> Project {
    let project = shop();
    pytest(&project, &["--cov-context=test"]);
    project.ctx(&["observe", ".coverage"]);
    project
}

#[track_caller]
fn selected(project: &Project, symbol: &str) -> Vec<String> {
    let answer = project.json(&["tests", symbol]);
    let rows = answer.column("tests", "path").into_iter().zip(answer.column("tests", "evidence"));
    rows.map(|(path, evidence)| format!("{path} {evidence}")).collect()
}

#[track_caller]
fn selects_guest(project: &Project) -> bool {
    selected(project, "rebate").iter().any(|row| row.starts_with("test_guest.py"))
}

#[test]
fn each_form_of_coverage_py_adds_and_narrows() {
    let project = shop();
    for (more, report) in [("-q", ".coverage"), ("--cov-branch", ".coverage"), ("-q", "coverage.json")] {
        assert!(selects_guest(&project));
        pytest(&project, &["--cov-context=test", more]);
        run(project.test_tool("coverage").args(["json", "--show-contexts"])).success();
        assert_contains(&project.ctx(&["observe", report]), "Recorded 3 test files, which ran 6 functions.");
        assert_eq!(selected(&project, "rebate"), ["test_member.py observed"]);
        assert_eq!(selected(&project, "hidden"), ["test_odd.py observed"]);
        project.ctx(&["observe", "--forget"]);
    }
}

#[test]
fn observations_outlast_harmless_edits_and_restarts() {
    let project = observed_shop();
    let edited = PRICE.replace("    if is_member", "    # Members pay less.\n    print('paying')\n    if is_member");
    project.write("price.py", format!("def added():\n    return 0\n\n\n{edited}").replace("- 1", "- 2"));
    project.stop();
    assert_eq!(selected(&project, "rebate"), ["test_member.py observed"]);
    assert_eq!(project.status()["observed"]["test_files"], 3);
}

#[test]
fn a_change_on_the_way_brings_a_test_back() {
    let project = observed_shop();
    for edit in ["if not is_member:", "is_member = True\n    if is_member:", "rebate(1)\n    if is_member:"] {
        project.write("price.py", PRICE.replace("if is_member:", edit));
        assert_eq!(selected(&project, "rebate")[..2], BOTH, "{edit}");
    }
    project.write("price.py", PRICE);
    assert!(!selects_guest(&project));
    project.write("settings.toml", "members = true\n");
    assert!(selects_guest(&project));
    project.remove("settings.toml");
    project.write("test_guest.py", GUEST.replace("False", "True"));
    assert!(selects_guest(&project));
    assert_eq!(project.status()["observed"]["changed_test_files"], 1);
}

#[test]
fn what_ran_on_import_bears_on_the_tests_that_load_its_caller() {
    let project = shop();
    project.write("offers.py", "import price\n\nBEST = price.total(9, True)\n");
    project.write("test_offers.py", "import offers\n\n\ndef test_offers():\n    assert offers.BEST\n");
    pytest(&project, &["--cov-context=test"]);
    project.ctx(&["observe", ".coverage"]);
    for addition in ["", "\n\ndef added(rows):\n    return len(rows)\n"] {
        project.write("price.py", format!("{PRICE}{addition}"));
        let rows = selected(&project, "rebate");
        assert!(rows.iter().any(|row| row.starts_with("test_offers.py")), "{rows:?}");
        assert!(!selects_guest(&project), "{rows:?}");
    }
}

#[test]
fn a_test_that_did_not_run_is_not_ruled_out() {
    let project = shop();
    project.write("test_guest.py", format!("{GUEST}\n\ndef test_slow():\n    assert total(5, True)\n"));
    pytest(&project, &["--cov-context=test", "-k", "not slow"]);
    project.ctx(&["observe", ".coverage"]);
    assert_eq!(selected(&project, "rebate")[..2], BOTH);
}

#[test]
fn neither_is_one_that_was_skipped_in_part_or_beside_a_namesake() {
    let project = shop();
    let (head, call) = ("import pytest\nfrom price import total\nfrom base import Base\n", "total(5, True)");
    let skipped = "@pytest.mark.skip\nclass TestB";
    project.write("tests/base.py", format!("from price import total\nclass Base:\n def test_a(self):\n  {call}\n"));
    let files = [
        ("tests/test_body.py", format!("def test_a():\n pytest.skip()\n {call}\n")),
        ("tests/test_twin.py", format!("class TestA:\n def test_a(self):\n  pass\n{skipped}:\n def test_a(self):\n  {call}\n")),
        ("tests/test_heir.py", format!("def test_b():\n pass\n{skipped}(Base):\n pass\n")),
        (
            "tests/test_marks.py",
            "@pytest.mark.parametrize('it', [0, pytest.param(1, marks=pytest.mark.skip)])\ndef test_a(it):\n total(5, it)\n".into(),
        ),
    ];
    files.iter().for_each(|(path, text)| project.write(path, format!("{head}{text}")));
    pytest(&project, &["--cov-context=test"]);
    project.ctx(&["observe", ".coverage"]);
    let rows = selected(&project, "rebate").join("\n");
    files.iter().for_each(|(path, _)| assert_contains(&rows, path));
    assert!(!selects_guest(&project));
}

#[test]
fn a_change_to_anything_that_a_test_ran_brings_it_back() {
    let project = shop();
    let guards = "def level():\n    return 0\n\n\ndef is_on():\n    return level() > 0\n";
    let price = format!("{}\n\n{guards}", PRICE.replace("if is_member:", "if is_member or is_on():"));
    project.write("price.py", &price);
    pytest(&project, &["--cov-context=test"]);
    project.ctx(&["observe", ".coverage"]);
    assert!(!selects_guest(&project));
    project.write("price.py", price.replace("return 0", "return 1"));
    assert!(selects_guest(&project));
}

#[test]
fn the_lines_of_a_compiled_template_are_passed_over() {
    let project = shop();
    project.write("templates/cart.html", "{% block body %}{% endblock %}\n");
    project.write("templates/plain.html", "Hello\n");
    let section = |path, line| format!("TN:test_member\nSF:{path}\nDA:{line},1\nend_of_record\n");
    project.write(
        "run.info",
        section("price.py", 2) + &section("templates/cart.html", 27) + &section("templates/plain.html", 14),
    );
    project.ctx(&["observe", "run.info"]);
    assert_eq!(selected(&project, "rebate")[0], "test_member.py observed");
}

#[test]
fn a_module_that_a_test_was_first_to_load_bears_on_others_only_by_what_it_runs() {
    let project = shop();
    project.write("late.py", "import price\n\nBEST = price.total(9, True)\n");
    project.write("idle.py", "import early\n");
    project.write("early.py", "import price\n\nLEAST = price.total(1, False)\n");
    for (name, module) in [("a", "late"), ("b", "late"), ("c", "idle"), ("d", "idle")] {
        let call = if name == "c" { "price.total(1, True)" } else { "pass" };
        project.write(format!("test_{name}.py"), format!("import price\ndef test_it():\n import {module}\n {call}\n"));
    }
    project.write("test_early.py", "import early\ndef test_it():\n pass\n");
    pytest(&project, &["--cov-context=test"]);
    project.ctx(&["observe", ".coverage"]);
    let rows = selected(&project, "rebate").join("\n");
    assert_contains(&rows, "test_b.py");
    assert!(!rows.contains("test_d.py"), "{rows}");
}

#[test]
fn lcov_names_tests_and_may_come_from_another_machine() {
    let project = shop();
    let section =
        |test, count| format!("TN:{test}\r\nSF:/ci/shop/price.py\r\nDA:2,{count}\r\nDA:6,1\r\nend_of_record\r\n");
    project.write("run.info", format!("\u{feff}{}{}", section("test_member_py", 1), section("test_guest", 0)));
    project.ctx(&["observe", "run.info"]);
    assert_eq!(selected(&project, "rebate")[0], "test_member.py observed");
    assert!(!selects_guest(&project));
}

#[test]
fn what_does_not_fit_is_refused_and_loses_nothing() {
    let project = observed_shop();
    for (report, reason) in [
        ("hello", "not coverage.py's data"),
        ("SQLite format 3\0 and no more", "damaged"),
        ("TN:test_guest\nSF:price.py\nDA:2,1\n", "cut short"),
        ("TN:test_guest\nSF:other.py\nDA:2,1\nend_of_record\n", "none of its files"),
        ("TN:test_guest\nSF:price.py\nDA:99,1\nend_of_record\n", "line 99 of price.py"),
        ("TN:nobody\nSF:price.py\nDA:2,1\nend_of_record\n", "`nobody`"),
        ("SF:price.py\nDA:2,1\nend_of_record\n", "does not say which test"),
    ] {
        project.write("bad.info", report);
        assert_contains(&project.error(&["observe", "bad.info"]), reason);
    }
    project.write("price.py", format!("# Prices.\n{PRICE}"));
    assert_contains(&project.error(&["observe", ".coverage"]), "price.py changed after it was written");
    assert_eq!(selected(&project, "rebate"), ["test_member.py observed"]);
}

#[test]
fn go_profiles_are_of_the_package_that_was_run() {
    let test = |package, is_member| {
        format!(
            "package {package}\n\nimport (\n\t\"testing\"\n\n\t\"example.com/shop/price\"\n)\n\n\
             func TestPay(t *testing.T) {{\n\tprice.Total({is_member})\n}}\n"
        )
    };
    let price = "package price\n\nfunc rebate() int {\n\treturn 1\n}\n\n\
                 func Total(isMember bool) int {\n\tif isMember {\n\t\treturn rebate()\n\t}\n\treturn 2\n}\n";
    let project = Project::start().with_language_servers().with_config("lsp.enabled = false").with_files(&[
        (".gitignore", "*.out\n"),
        ("go.mod", "module example.com/shop\n\ngo 1.19\n"),
        ("price/price.go", price),
        ("guest/guest_test.go", &test("guest", false)),
        ("member/member_test.go", &test("member", true)),
    ]);
    assert_eq!(selected(&project, "rebate").len(), 2);
    for package in ["./guest", "./member"] {
        run(project.command("go").args(["test", "-coverpkg=./...", "-coverprofile=cover.out", package])).success();
        assert_contains(&project.error(&["observe", "cover.out"]), "--test");
        project.ctx(&["observe", "cover.out", "--test", package]);
    }
    assert_eq!(selected(&project, "rebate"), ["member/member_test.go observed"]);
}
