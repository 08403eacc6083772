//! The commands that `impact` gives for its tests.

use serde_json::json;

use crate::support::{Json, Project, assert_contains, run};

/// Checks the command of the first test, and the one for all files.
#[track_caller]
fn check(files: &[(&str, &str)], one: &str, all: &str) {
    let answer = Project::start().with_files(files).complete(&["impact", "total"]);
    assert_eq!((answer.column("tests", "command")[0].as_str(), &answer["commands"]), (one, &json!([all])));
}

#[test]
fn cargo_runs_just_the_tests_that_were_named() {
    let price = "pub fn total() -> u8 { 1 }\n#[cfg(test)]\nmod tests {\n    fn helper() -> u8 { super::total() }\n    \
                 #[test]\n    fn inside() { assert_eq!(helper(), 1) }\n    #[test]\n    fn unrelated() {}\n}\n";
    let project = Project::start().with_files(&[
        ("my shop/Cargo.toml", "[package]\nname = 'shop'\nversion = '0.1.0'\nedition = '2021'\n"),
        ("my shop/src/lib.rs", "pub mod price;\n#[test]\nfn elsewhere() {}\n"),
        ("my shop/src/price.rs", price),
        ("my shop/tests/suite/main.rs", "mod sums;\n"),
        ("my shop/tests/suite/sums.rs", "#[test]\nfn outside() { assert_eq!(shop::price::total(), 1) }\n"),
    ]);
    let answer = project.complete(&["impact", "total"]);
    let passed = |command: &str| {
        let mut shell = project.command("bash");
        let output = run(shell.args(["-c", command]).env("CARGO_TARGET_DIR", project.scratch.join("target"))).success();
        let names = output.lines().filter_map(|line| line.strip_prefix("test ")?.strip_suffix(" ... ok"));
        names.map(str::to_owned).collect::<std::collections::BTreeSet<_>>().into_iter().collect::<Vec<_>>().join(" ")
    };
    let command_of = |name: &str| {
        let test = answer.list("tests").iter().find(|test| test["symbol"] == name);
        test.unwrap_or_else(|| panic!("no {name} in {answer:#}"))["command"].as_str().unwrap()
    };
    assert_eq!(passed(command_of("tests.inside")), "price::tests::inside");
    assert_eq!(passed(command_of("outside")), "sums::outside");
    let all: Vec<_> = answer.list("commands").iter().map(|command| command.as_str().unwrap()).collect();
    assert_eq!(passed(&all.join(" && ")), "price::tests::inside price::tests::unrelated sums::outside");
}

#[test]
fn a_file_name_stays_one_word_in_the_shell() {
    let names = ["-dash.test.js", "it's $(touch made) `a` b.test.js", "line\nbreak 'q' \\.test.js"];
    let project = Project::start().with_files(&[
        ("package.json", r#"{"scripts": {"test": "node --test"}}"#),
        ("price.js", "export function total() {}\n"),
    ]);
    names
        .iter()
        .for_each(|name| project.write(name, "import { total } from './price.js';\ntest('sum', () => total());\n"));
    let answer = project.complete(&["impact", "total"]);
    let script = format!("node() {{ printf '<%s>' \"$@\"; }}; {}", answer["commands"][0].as_str().unwrap());
    let printed = run(project.command("bash").args(["-c", &script])).success();
    assert_eq!(printed, format!("<--test><./{}><{}><{}>", names[0], names[1], names[2]));
    assert!(!project.path("made").exists());
}

#[test]
fn go_selects_the_package_and_the_test() {
    let files = [
        ("go.mod", "module example.com/m\n"),
        ("shop/price.go", "package shop\nfunc total() {}\n"),
        ("shop/price_test.go", "package shop\nimport \"testing\"\nfunc TestSum(t *testing.T) { total() }\n"),
    ];
    check(&files, "go test -run '^TestSum$' ./shop", "go test ./shop");
}

#[test]
fn the_package_names_its_javascript_runner() {
    for (runner, program) in [("vitest", "npx vitest run"), ("jest", "npx jest --runTestsByPath")] {
        let files = [
            ("web/package.json", &*format!(r#"{{"devDependencies": {{"{runner}": "*"}}}}"#)),
            ("web/price.ts", "export function total() {}\n"),
            ("web/price.test.ts", "import { total } from './price';\nit('sums', () => { total(); });\n"),
        ];
        let command = format!("(cd web && {program} price.test.ts)");
        check(&files, &command, &command);
    }
}

#[test]
fn maven_and_gradle_select_the_module_and_the_class() {
    let price = ("core/src/main/java/shop/Price.java", "package shop;\nclass Price { static void total() {} }\n");
    let test = (
        "core/src/test/java/shop/PriceTest.java",
        "package shop;\nclass PriceTest { @Test void sums() { Price.total(); } }\n",
    );
    let maven = "mvn test -pl core -am '-Dsurefire.failIfNoSpecifiedTests=false'";
    check(
        &[price, test, ("pom.xml", ""), ("core/pom.xml", "")],
        &format!("{maven} '-Dtest=PriceTest#sums'"),
        &format!("{maven} '-Dtest=PriceTest'"),
    );
    let gradle = "./gradlew :core:test --tests PriceTest";
    check(&[price, test, ("gradlew", ""), ("core/build.gradle", "")], &format!("{gradle}.sums"), gradle);
}

#[test]
fn a_fixture_stands_for_the_tests_of_its_folder() {
    let files = [
        ("price.py", "def total():\n    pass\n"),
        ("tests/conftest.py", "from price import total\ndef cart():\n    return total()\n"),
        ("tests/test_price.py", "from price import total\ndef test_sum():\n    total()\n"),
    ];
    check(&files, "python3 -m pytest tests/test_price.py::test_sum", "python3 -m pytest tests");
}

#[test]
fn a_django_project_uses_its_own_runner() {
    let files = [
        ("manage.py", "import django\n"),
        ("shop/__init__.py", ""),
        ("shop/price.py", "def total():\n    pass\n"),
        ("shop/tests.py", "from .price import total\nclass PriceTests:\n    def test_sum(self):\n        total()\n"),
    ];
    check(&files, "python3 manage.py test shop.tests.PriceTests.test_sum", "python3 manage.py test shop.tests");
}

#[test]
fn without_a_known_runner_the_test_is_still_named() {
    let project = Project::start().with_files(&[
        ("price.c", "int total(void) { return 1; }\n"),
        ("test_price.c", "int total(void);\nvoid test_sum(void) { total(); }\n"),
    ]);
    assert_eq!(project.complete(&["impact", "total"])["commands"], json!([]));
    assert_contains(&project.ctx(&["impact", "total"]), "test_price.c:2 test_sum");
}

#[test]
fn the_command_runs_every_test_file_or_says_that_it_does_not() {
    let project = Project::start().with_files(&[("price.py", "def total(): pass\n")]);
    let paths: Vec<String> = (0..41).map(|number| format!("tests/test_price_{number}.py")).collect();
    paths.iter().for_each(|path| project.write(path, "from price import total\ndef test_it():\n    total()\n"));
    project.write("tests/test_other.py", "def test_it(): pass\n");
    let runs_all = |text: &str| paths.iter().all(|path| text.contains(path));
    let run_line = |text: &str| text.lines().find(|line| line.starts_with("Run: ")).unwrap().to_owned();
    assert!(runs_all(&project.complete(&["impact", "total", "--max-bytes", "256"])["commands"].to_string()));
    assert!(runs_all(&run_line(&project.ctx(&["impact", "total"]))));

    let short = project.ctx(&["impact", "total", "--max-bytes", "1000"]);
    assert!(run_line(&short).ends_with("# partial: only 1 of 41 test files"), "{short}");
    let enough = short.split_once("ask with max_bytes ").unwrap().1.split(' ').next().unwrap();
    assert!(runs_all(&run_line(&project.ctx(&["impact", "total", "--max-bytes", enough]))));
}

#[test]
fn tests_that_the_command_leaves_out_are_named() {
    let test = "import { total } from './price.js';\ntest('sum', () => total());\n";
    let project = Project::start().with_files(&[
        ("web/package.json", r#"{"scripts": {"test": "vitest"}}"#),
        ("web/price.js", "export function total() {}\nexport function pay() { total(); }\n"),
        ("web/price.test.js", test),
    ]);
    assert!(!project.ctx(&["impact", "total"]).contains("leaves out"));
    assert!(!project.ctx(&["impact", "total", "--depth", "1"]).contains("leaves out"));
    project.write("other.test.js", test.replace("./", "./web/"));
    assert_contains(&project.ctx(&["impact", "total"]), "leaves out: test files without a known runner: other.test.js");
}

/// The commands for test files that are new, among others that are committed.
fn commands_for(old: &[(&str, &str)], new: &[&str], text: &str) -> Vec<String> {
    let project = Project::start().with_files(old);
    project.commit("before");
    let stem = |path: &str| path.rsplit('/').next().unwrap().split('.').next().unwrap().to_owned();
    new.iter().for_each(|path| project.write(path, text.replace("STEM", &stem(path))));
    let answer = project.complete(&["impact"]);
    answer.list("commands").iter().map(|command| command.as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_folder_stands_for_its_tests_only_if_all_are_selected_and_found() {
    let test = "def test_it(): pass\n";
    let new = ["tests/a/test_1.py", "tests/a/deep/test_2.py", "tests/b/test_3.py", "tests/b/test_4.py"];
    let words = |old: &[(&str, &str)], new: &[&str]| {
        let command = commands_for(old, new, test).concat();
        let mut words = Vec::from_iter(command.split(' ').skip(3));
        words.sort();
        words.join(" ")
    };
    assert_eq!(words(&[("tests/conftest.py", "")], &new), "tests");
    assert_eq!(words(&[("tests/b/test_5.py", test)], &new), "tests/a tests/b/test_3.py tests/b/test_4.py");
    assert_eq!(words(&[("pytest.ini", "python_files = x*.py")], &new[2..]), "tests/b/test_3.py tests/b/test_4.py");
    let with_odd_name = ["tests/check.py", "tests/test_1.py", "tests/test_2.py"];
    assert_eq!(words(&[("a.py", "")], &with_odd_name), with_odd_name.join(" "));
}

#[test]
fn each_runner_names_a_folder_in_its_own_way() {
    let go = "package a\nimport \"testing\"\nfunc TestSTEM(t *testing.T) {}\n";
    let old = [("go.mod", "module m\n"), ("shop/a/old_test.go", go), ("other/o_test.go", go)];
    assert_eq!(commands_for(&old, &["shop/a/a_test.go", "shop/b/b_test.go"], go), ["go test ./shop/..."]);
    for (runner, expected) in [("vitest", "npx vitest run 'src/(a)/'"), ("jest", "npx jest src/.a./")] {
        let manifest = format!(r#"{{"scripts": {{"test": "{runner}"}}}}"#);
        let new = ["src/(a)/a.test.js", "src/(a)/b.test.js"];
        assert_eq!(commands_for(&[("package.json", &manifest)], &new, "it('a', () => {});\n"), [expected]);
    }
    let old = [("manage.py", "import django\n"), ("shop/__init__.py", ""), ("shop/tests/__init__.py", "")];
    let new = ["shop/tests/test_a.py", "shop/tests/test_b.py"];
    assert_eq!(commands_for(&old, &new, "def test_it(): pass\n"), ["python3 manage.py test shop.tests"]);
}

#[test]
fn ruby_has_rspec_rails_and_plain_minitest() {
    let (gemfile, specs) = (("Gemfile", ""), ["spec/models/a_spec.rb", "spec/models/b_spec.rb"]);
    assert_eq!(commands_for(&[gemfile], &specs, "describe 'a' do\nend\n"), ["bundle exec rspec spec/models"]);
    let (tests, test) = (["test/a_test.rb", "test/b_test.rb"], "class T\n  def test_STEM\n  end\nend\n");
    assert_eq!(commands_for(&[gemfile, ("bin/rails", "")], &tests, test), ["bin/rails test test"]);
    let loader = "-e 'require File.expand_path(ARGV.shift) until ARGV.empty?'";
    let expected = format!("ruby -Ilib -Itest {loader} test/a_test.rb test/b_test.rb");
    assert_eq!(commands_for(&[("Rakefile", "")], &tests, test), [expected]);
}

#[test]
fn phpunit_gets_several_paths_only_in_a_version_that_takes_them() {
    let test = "<?php\nclass STEM { function testIt() {} }\n";
    for (version, expected) in [("^11.0", "tests/Unit"), ("^9.6 || ^11.0", "tests --filter 'ATest::|BTest::'")] {
        let manifest = format!(r#"{{"require-dev": {{"phpunit/phpunit": "{version}"}}}}"#);
        let old = [("composer.json", manifest.as_str()), ("tests/OldTest.php", test)];
        let commands = commands_for(&old, &["tests/Unit/ATest.php", "tests/Unit/BTest.php"], test);
        assert_eq!(commands, [format!("vendor/bin/phpunit {expected}")]);
    }
}

#[test]
fn dotnet_and_swift_filter_by_type_unless_all_is_selected() {
    let (project, test) = (("t/T.csproj", "<Project/>"), "namespace N;\nclass STEM { [Fact] void Sums() {} }\n");
    let new = ["t/ATests.cs", "t/BTests.cs"];
    assert_eq!(commands_for(&[project], &new, test), ["(cd t && dotnet test T.csproj)"]);
    assert_eq!(
        commands_for(&[project, ("t/OldTests.cs", test)], &new, test),
        ["(cd t && dotnet test T.csproj --filter 'FullyQualifiedName~ATests|FullyQualifiedName~BTests')"]
    );
    let test = "class STEM: XCTestCase {\n  func testSum() {}\n}\n";
    let (old, new) =
        ([("Package.swift", ""), ("Tests/OldTests.swift", test)], ["Tests/ATests.swift", "Tests/BTests.swift"]);
    assert_eq!(commands_for(&old, &new, test), ["swift test --filter 'ATests|BTests'"]);
}

#[test]
fn ctest_builds_first_and_selects_only_what_the_lists_spell_out() {
    let all = "cmake -B build && cmake --build build && ctest --test-dir build '--no-tests=error'";
    for (name, filter) in [("sums", " -R '^sums$'"), ("${NAME}", "")] {
        let lists = format!("add_executable(price test_price.c)\nadd_test(NAME {name} COMMAND price)\nadd_test(b b)\n");
        let old = [("CMakeLists.txt", "enable_testing()\n"), ("tests/CMakeLists.txt", &lists)];
        assert_eq!(commands_for(&old, &["tests/test_price.c"], "void test_sum(void) {}\n"), [format!("{all}{filter}")]);
    }
}
