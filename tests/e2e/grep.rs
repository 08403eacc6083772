//! grep agrees with ripgrep on the same files.

use serde_json::json;

use crate::support::{CTX, Json, Project, assert_contains, run};

#[test]
fn grep_agrees_with_ripgrep() {
    let project = Project::start().with_files(&[
        (".gitignore", "build/\n"),
        ("build/out.rs", "fn renew() {}\n"),
        ("src/lease.rs", "/// Renews (twice).\nfn renew(days: u32) {\n\trenew_all(days.max(1));\n}"),
        ("src/größe.py", "größe = 'RENEW'  # Größe\n\nrenew = 租约\n"),
        ("windows.txt", "renew\r\nand renew it\r\n"),
        (".hidden/notes.md", "# renew a.b\naxb\n"),
        ("app.min.js", &"renew();".repeat(1000)),
    ]);
    let cases: [&[&str]; 10] = [
        &["renew"],
        &["-i", "renew"],
        &["-i", "GRÖßE|größe"],
        &[r"\brenew\b"],
        &["^renew"],
        &["renew$"],
        &[r"\p{Han}+"],
        &["a.b"],
        &["-F", "a.b"],
        &["-F", "(days"],
    ];
    for case in cases {
        let mut ripgrep = project.command("rg");
        ripgrep.args(["--no-config", "--hidden", "--glob=!.git", "--crlf", "--column", "--no-heading"]);
        let printed = run(ripgrep.args(case).arg("./")).success();
        let place = |line: &str| line.trim_start_matches("./").splitn(4, ':').take(3).collect::<Vec<_>>().join(":");
        let mut expected: Vec<String> = printed.lines().map(place).collect();
        let answer = project.json(&[&["grep"], case].concat());
        let matches = answer.list("matches").iter();
        let mut found: Vec<String> =
            matches.map(|it| format!("{}:{}:{}", it["path"].as_str().unwrap(), it["line"], it["column"])).collect();
        expected.sort();
        found.sort();
        assert_eq!(found, expected, "{case:?}");
        assert_eq!(answer["total"], expected.len());
    }
}

#[test]
fn pages_join_up_and_each_states_the_total() {
    let project = Project::start().with_files(&[("a.txt", "x1\nx2\nx3\n"), ("b.txt", "x4\nx5\n")]);
    let page = |offset| project.json(&["grep", "--limit", "2", "--offset", offset, "x"]);
    let pages = ["0", "2", "4"].map(page);
    assert_eq!(pages.each_ref().map(|page| page.column("matches", "text").join(" ")), ["x1 x2", "x3 x4", "x5"]);
    assert!(pages.iter().all(|page| page["total"] == 5));
}

#[test]
fn a_carriage_return_can_be_asked_for() {
    let project = Project::start().with_files(&[("unix.txt", "a\n"), ("windows.txt", "a\r\n")]);
    assert_eq!(project.grep(r"\r$").column("matches", "path"), ["windows.txt"]);
}

fn shop() -> Project {
    Project::start().with_files(&[
        (
            "src/cart.py",
            "import tax\n\ndef total(\n    items,\n):\n    subtotal = sum(items)\n    return tax.add(subtotal)\n",
        ),
        ("src/web/cart.js", "// Total\nconst total = 1\nconst other = 2\n\n\n\nexport { total }\n"),
        ("tests/test_cart.py", "def test_total():\n    assert total([]) == 0\n"),
        ("docs/tests/notes.MD", "total\n"),
        ("README.md", "The total.\n"),
    ])
}

fn ripgrep(project: &Project, arguments: &[&str]) -> Vec<String> {
    let mut ripgrep = project.command("rg");
    ripgrep.args(["--no-config", "--with-filename", "--no-heading", "--no-context-separator"]).args(arguments);
    sorted(run(ripgrep.stdin(std::process::Stdio::null())).stdout.lines().map(String::from))
}

fn sorted(lines: impl Iterator<Item = String>) -> Vec<String> {
    Vec::from_iter(std::collections::BTreeSet::from_iter(lines))
}

#[test]
fn options_choose_the_lines_and_files_that_they_do_in_ripgrep() {
    let project = shop();
    let cases: [&[&str]; 23] = [
        &["-w", "total"],
        &["-x", "total"],
        &["-S", "total"],
        &["-S", "Total"],
        &["-i", "-s", "Total"],
        &["-v", "total"],
        &["-m", "1", "total"],
        &["-e", "import", "-e", "export", "src"],
        &["-A", "1", "total"],
        &["-B", "2", "total"],
        &["--context", "2", "-w", "total"],
        &["-U", r"total\(\s+items"],
        &["-U", r"=\s+\d+\s+\w+|total\s"],
        &["-U", "--multiline-dotall", "-A1", "def.*?:"],
        &["total", "src/web", "README.md", "tests"],
        &["total", "-g", "*.py"],
        &["total", "-g", "!tests"],
        &["total", "-g", "src/**", "-g", "!*.js"],
        &["total", "--iglob", "*.md"],
        &["total", "-t", "py", "-t", "js"],
        &["total", "-T", "py"],
        &["total", "-t", "py", "README.md", "src"],
        &["total", "-g", "!tests", "tests"],
    ];
    for case in cases {
        let answer = project.json(&[&["grep", "-n"], case].concat());
        let rows = answer.list("matches").iter().flat_map(|found| {
            let (path, text) = (found["path"].as_str().unwrap(), found["text"].as_str().unwrap());
            let own = (found["line"].as_u64().unwrap()..).zip(text.split('\n'));
            let around = found.list("before").iter().chain(found.list("after"));
            let around = around.map(move |it| format!("{path}-{}-{}", it["line"], it["text"].as_str().unwrap()));
            own.map(move |(line, text)| format!("{path}:{line}:{text}")).chain(around)
        });
        assert_eq!(sorted(rows), ripgrep(&project, &[&["-n"], case].concat()), "{case:?}");
        for listing in ["-l", "-c"] {
            let printed = project.ctx(&[&["grep", listing], case].concat());
            let expected = ripgrep(&project, &[&[listing], case].concat());
            assert_eq!(sorted(printed.lines().map(String::from)), expected, "{listing} {case:?}");
        }
    }
}

#[test]
fn context_keeps_its_indentation_and_an_agent_has_the_same_options() {
    let project = shop();
    let mut mcp = project.mcp();
    let text = mcp.call("grep", json!({"pattern": "items", "context": 1, "paths": ["src"], "type": ["python"]}));
    assert_contains(&text, "3- def total(\n4:     items,\n5- ):\n6:     subtotal = sum(items)\n7-     return");
    let text =
        mcp.call("grep", json!({"pattern": "total", "count": true, "word_regexp": true, "glob": "*.py", "limit": 1}));
    assert_contains(&text, "2 matches in 2 files; showing files 1-1, offset 1 gives the next\nsrc/cart.py:1\n");
}

#[test]
fn paths_and_globs_start_from_the_current_folder() {
    let project = shop();
    let from_src = |arguments: &[&str]| run(project.command(CTX).current_dir(project.path("src")).args(arguments));
    assert_eq!(from_src(&["grep", "-l", "total", "."]).success(), "cart.py\nweb/cart.js\n");
    assert_eq!(from_src(&["grep", "-l", "total", "-g", "web/*"]).success(), "web/cart.js\n");
}

#[test]
fn a_slip_is_explained() {
    let project = shop().with_files(&[(".env", "total=1\n")]);
    assert_contains(&project.error(&["grep", "-C", "3", "total"]), "--context 3");
    assert_contains(&project.error(&["grep", r"a\nb"]), "-U");
    assert_contains(&project.error(&["grep", "-t", "nonesuch", "total"]), "nonesuch");
    assert_contains(&project.error(&["grep", "total", ".env"]), "secret");
    let partly = project.run(&["grep", "-l", "total", "README.md", "gone.md", ".env"]);
    assert_eq!((partly.code, partly.stdout.as_str()), (1, "README.md\n"));
    assert_contains(&partly.stderr, "gone.md does not exist");
    assert_contains(&partly.stderr, "not searched, as ignored or skipped: .env");
}
