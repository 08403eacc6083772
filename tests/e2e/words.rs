//! Words outside English are found as people type them, and code is found in the midst of them.

use std::io::{Seek, Write};

use crate::support::{CTX, Json, Project, assert_contains, run};

#[test]
fn search_finds_a_character_a_stem_and_a_word_without_its_accents() {
    let project = Project::start().with_files(&[
        ("zh.py", "def a():\n    '包含税费和折扣'\n"),
        ("ko.py", "def b():\n    '사용자를 인증합니다'\n"),
        ("nfd.py", "def c():\n    're\u{301}servation'\n"),
        ("fr.py", "def d():\n    'sécurité'\n"),
    ]);
    let cases =
        [("税", "zh.py"), ("사용자", "ko.py"), ("사용자는", "ko.py"), ("réservation", "nfd.py"), ("securite", "fr.py")];
    for (query, path) in cases {
        assert_eq!(project.search(query).paths(), [path], "{query}");
    }
}

#[test]
fn a_name_that_touches_other_text_is_found_by_search_ask_and_the_hook() {
    let project = Project::start()
        .with_files(&[("l.py", "def lock_it():\n    pass\n"), ("m.py", "def test_登录():\n    pass\n")]);
    project.ctx(&["index"]);
    for (prompt, path) in [
        ("lock_it这个函数做什么", "l.py"),
        ("请解释lock_it，它做什么？", "l.py"),
        ("lock_itは何をしますか", "l.py"),
        ("lock_it은 무엇을 하나요", "l.py"),
        ("Why does test_登录 fail?", "m.py"),
    ] {
        assert_eq!(project.search(prompt).paths()[0], path, "{prompt}");
        assert_contains(&project.ctx(&["ask", prompt]), path);
        let mut input = tempfile::tempfile().unwrap();
        input.write_all(prompt.as_bytes()).and_then(|()| input.rewind()).unwrap();
        let hook = run(project.command(CTX).args(["hook", "plain", "--deadline-ms", "100000"]).stdin(input));
        assert_contains(&hook.success(), path);
    }
}
