//! Files as people have them, and files that hurt.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use rustix::fs::{CWD, FileType, Mode, mknodat};
use serde_json::{Value, json};

use crate::support::{Json, Project, assert_contains};

/// The same text as editors save it, each with a name.
fn as_saved(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    vec![
        ("plain", text.into()),
        ("bom", format!("\u{feff}{text}").into()),
        ("crlf", text.replace('\n', "\r\n").into()),
        ("cr", text.replace('\n', "\r").into()),
        ("unended", text.trim_end().into()),
        ("utf16le", utf16(u16::to_le_bytes)),
        ("utf16be", utf16(u16::to_be_bytes)),
    ]
}

fn fields(item: &Value, names: &[&str]) -> Value {
    names.iter().map(|name| item[name].clone()).collect()
}

#[test]
fn a_file_gives_the_same_answers_however_it_was_saved() {
    let project = Project::start();
    for (name, bytes) in as_saved("class Café:\n    def order(self):\n        return 'thé' + zebra\n") {
        project.write("menu.py", bytes);
        let found = project.complete(&["grep", "^class|zebra$"]);
        let found: Vec<_> =
            found.list("matches").iter().map(|found| fields(found, &["line", "column", "symbol", "text"])).collect();
        let expected =
            [json!([1, 1, "Café", "class Café:"]), json!([3, 25, "Café.order", "        return 'thé' + zebra"])];
        assert_eq!(found, expected, "{name}");
        let hit = &project.search("zebra")["hits"][0];
        assert_eq!(fields(hit, &["line", "end_line"]), json!([3, 3]), "{name}");
        assert!(!hit["snippet"].as_str().unwrap().contains(['\r', '\u{feff}']), "{name}: {hit}");
        assert_eq!(project.status()["limited"], json!([]), "{name}");
    }
}

#[test]
fn so_do_ignore_files_and_settings() {
    let project = Project::start();
    let paths = ["a.py", "café/b.py", "thé/b.py", "maté/b.py", "moka/b.py"];
    paths.iter().for_each(|path| project.write(path, "zebra = 1\n"));
    let settings = "embedding.enabled = false\nlsp.enabled = false\nindex.exclude = ['moka/']\n";
    for (file, text) in [
        (project.path(".gitignore"), "café/\n"),
        (project.path(".ctxdignore"), "thé/\n"),
        (project.path(".ctxd.toml"), "exclude = ['maté/']\n"),
        (project.home.join("config.toml"), settings),
    ] {
        let before = project.holding("zebra").len();
        // Git takes a lone carriage return for part of a name, and TOML forbids it.
        let allows = |name: &str| name != "cr" || file.ends_with(".ctxdignore") || file.ends_with(".ctxd.toml");
        for (name, bytes) in as_saved(text).into_iter().filter(|(name, _)| allows(name)) {
            fs::write(&file, bytes).unwrap();
            project.ctx(&["workspace", "reload"]);
            assert_eq!(project.holding("zebra").len(), before - 1, "{} as {name}", file.display());
        }
    }
}

#[test]
fn what_could_not_be_decoded_is_reported_and_the_rest_is_indexed() {
    let project = Project::start().with_files(&[("empty.py", "")]);
    project.write("latin.py", b"# caf\xe9\ndef zebra():\n    pass\n");
    project.write(".gitignore", b"# r\xe9sum\xe9s\nout/\n");
    project.write("out/a.py", "zebra = 1\n");
    assert_eq!(project.holding("zebra"), ["latin.py"]);
    assert_eq!(project.grep("zebra").column("matches", "symbol"), ["zebra"]);
    assert_contains(&project.reason("limited", "latin.py"), "not valid UTF-8");
    assert_contains(&project.reason("limited", ".gitignore"), "not valid UTF-8");
    assert_eq!(project.status()["files"], 3);
}

#[test]
fn any_file_name_can_be_found_and_named_again() {
    let project = Project::start();
    let longest = format!("{}.py", "n".repeat(252));
    let names: [(&[u8], &str); 8] = [
        (b"-rf.py", "-rf.py"),
        (b"a b/'c' \"d\" $(e) *.py", "a b/'c' \"d\" $(e) *.py"),
        (b"back\\x41.py", r"back\\x41.py"),
        (b"caf\xe9/\xff.py", r"caf\xe9/\xff.py"),
        (b"colon:12.py", "colon:12.py"),
        (b"line\nbreak.py", r"line\x0abreak.py"),
        (longest.as_bytes(), &longest),
        ("日本語.py".as_bytes(), "日本語.py"),
    ];
    project.holding("zebra");
    names.iter().for_each(|(bytes, _)| project.write(OsStr::from_bytes(bytes), "zebra = 1\n"));
    assert_eq!(project.holding("zebra"), names.map(|(_, printed)| printed));
    project.commit("odd names");
    project.stop();
    for (bytes, printed) in names {
        assert_eq!(project.complete(&["grep", &format!("--under={printed}"), "zebra"]).paths(), [printed]);
        project.remove(OsStr::from_bytes(bytes));
    }
    assert!(project.holding("zebra").is_empty());
}

#[test]
fn a_giant_log_and_special_files_are_skipped_unread() {
    let project = Project::start().with_files(&[("a.py", "zebra = 1\n"), ("sub/b.py", "zebra = 1\n")]);
    fs::File::create(project.path("giant.log")).unwrap().set_len(1 << 36).unwrap();
    let pipes = ["pipe.py", ".gitignore", ".ctxd.toml", "sub/.ctxdignore"];
    for pipe in pipes.iter().chain(&["sub/.git"]) {
        mknodat(CWD, project.path(pipe), FileType::Fifo, Mode::RUSR | Mode::WUSR, 0).unwrap();
    }
    assert_eq!(project.holding("zebra"), ["a.py", "sub/b.py"]);
    assert_contains(&project.reason("skipped", "giant.log"), "index.max_file_bytes is 4194304");
    pipes.iter().for_each(|pipe| assert_contains(&project.reason("skipped", pipe), "not a regular file"));
}

#[test]
fn a_file_may_grow_past_the_limit_and_the_limit_may_be_raised() {
    let project = Project::start().with_config("index.max_file_bytes = 100").with_files(&[("a.log", "zebra\n")]);
    assert_eq!(project.holding("zebra"), ["a.log"]);
    project.write("a.log", "zebra\n".repeat(20));
    assert!(project.holding("zebra").is_empty());
    project.configure("index.max_file_bytes = 120");
    project.ctx(&["workspace", "reload"]);
    assert_eq!(project.holding("zebra"), ["a.log"]);
}

#[test]
fn one_huge_line_is_greppable_and_clipped() {
    let project = Project::start();
    project.write("data.js", format!("var a = [{0}'zebra', {0}];", "1234567, ".repeat(200_000)));
    let found = project.complete(&["grep", "zebra"]);
    assert_eq!(found["matches"][0]["column"], 1_800_011);
    let text = &found.column("matches", "text")[0];
    assert!(text.contains("zebra") && text.len() < 600, "{text}");
    assert_contains(&project.reason("limited", "data.js"), "only grep");
}

#[test]
fn deep_nesting_is_indexed_as_plain_text() {
    let project = Project::start();
    let pid = project.pid();
    let nested = |open: &str, close: &str| format!("{}zebra\n{}", open.repeat(30_000), close.repeat(30_000));
    let files = [
        ("a.c", format!("void f() {}", nested("{\n", "}\n"))),
        ("a.js", nested("{\n", "}\n")),
        ("a.py", nested("[\n", "]\n")),
        ("a.rs", format!("fn f() {}", nested("{\n", "}\n"))),
    ];
    files.iter().for_each(|(path, text)| project.write(path, text));
    assert_eq!(project.holding("zebra"), files.each_ref().map(|(path, _)| *path));
    files.iter().for_each(|(path, _)| assert_contains(&project.reason("limited", path), "too deep"));
    assert_eq!(project.pid(), pid);
}

#[test]
fn nesting_just_within_the_limit_overflows_no_stack() {
    let project = Project::start();
    let pid = project.pid();
    let call = format!("{}1{}", "zebra(\n".repeat(900), ")\n".repeat(900));
    project.write("a.py", format!("def zebra(x):\n    return x\ndef deep():\n    return {call}"));
    project.write("b.js", format!("function chain(x) {{ return x{} }}\n", "\n.zebra()".repeat(900)));
    project.write("c.py", (0..600).map(|depth| format!("{}if zebra:\n", " ".repeat(depth))).collect::<String>());
    assert_eq!(project.holding("zebra"), ["a.py", "b.js", "c.py"]);
    assert_eq!(project.pid(), pid);
    // Without the store, a request has to parse for itself.
    project.stop();
    fs::remove_dir_all(project.folders().cache.join("store")).unwrap();
    let pid = project.pid();
    assert_eq!(project.grep("return zebra").column("matches", "symbol"), ["deep"]);
    assert!(project.json(&["impact", "a.py:1"]).column("affected", "symbol").contains(&"deep".into()));
    assert_eq!(project.json(&["map"])["total_files"], 3);
    assert_eq!((project.holding("zebra").len(), project.pid()), (3, pid));
}

#[test]
fn a_parse_that_will_not_end_is_given_up() {
    let project = Project::start();
    // Each opening sends the scanner to the end of the file, in search of a closing that is not there.
    project.write("slow.rs", format!("fn zebra() {{}}\n{}", "r#\"\n".repeat(150_000)));
    project.write("a.py", "zebra = 1\n");
    assert_eq!(project.holding("zebra"), ["a.py", "slow.rs"]);
    assert_contains(&project.reason("limited", "slow.rs"), "too slow");
}
