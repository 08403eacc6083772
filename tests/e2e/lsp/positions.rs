//! Positions and paths, however a file is saved or named.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde_json::json;

use super::client::{Lsp, path_of, uri};
use crate::support::Project;

const USER: &str = "from a import größe\r\nx = '🦀é' + größe\r\n";

#[test]
fn characters_are_counted_as_the_editor_prefers() {
    let definition = "'🦀'; größe = 1\r\n";
    let in_utf16 = Vec::from_iter([0xfeff].into_iter().chain(definition.encode_utf16()).flat_map(u16::to_le_bytes));
    let project = Project::start().with_files(&[("b.py", USER)]);
    for (offered, agreed, used_at, defined) in [
        (json!(null), "utf-16", 12, "a.py 0:6-11"),
        (json!(["latin-1", "utf-8", "utf-16"]), "utf-8", 15, "a.py 0:8-15"),
        (json!(["utf-32", "utf-8"]), "utf-32", 11, "a.py 0:5-10"),
    ] {
        let mut lsp =
            Lsp::start_with(&project, &[], json!({"capabilities": {"general": {"positionEncodings": offered}}}));
        assert_eq!(lsp.capabilities["positionEncoding"], agreed);
        for saved in [definition.into(), format!("\u{feff}{definition}").into_bytes(), in_utf16.clone()] {
            project.write("a.py", saved);
            assert_eq!(lsp.places("definition", "b.py", 1, used_at), [defined]);
            assert_eq!(lsp.places("definition", "b.py", 1, used_at - 1), [""; 0]);
            lsp.open("a.py", definition);
            assert_eq!(lsp.places("definition", "b.py", 1, used_at), [defined]);
            lsp.notify("textDocument/didClose", lsp.document("a.py"));
        }
    }
}

#[test]
fn a_byte_order_mark_counts_where_the_editor_has_it_in_its_text() {
    let project = Project::start().with_files(&[("a.py", "\u{feff}größe = 1\n"), ("b.py", USER)]);
    let mut lsp = Lsp::start(&project);
    lsp.load("a.py");
    assert_eq!(lsp.places("definition", "b.py", 1, 12), ["a.py 0:1-6"]);
}

#[test]
fn any_file_name_makes_the_round_trip() {
    let project = Project::start().with_files(&[("lib.py", "def shared(): ...\n")]);
    let text = "from lib import shared\n\ndef own():\n    shared()\nown()\n";
    let names = ["a b#c?d%41.py", "[id]/é🦀.py", "back\\slash.py", "12:30:45.py", " new\nline.py", "c:/d.py"];
    let mut lsp = Lsp::start(&project);
    for name in names.map(OsStr::new).into_iter().chain([OsStr::from_bytes(b"caf\xe9.py")]) {
        project.write(name, text);
        let uses = lsp.ask("textDocument/references", lsp.at("lib.py", 0, 4));
        assert_eq!(path_of(&uses[0]["uri"]), project.path(name));
        lsp.open(name, &format!("\n{text}"));
        let found = lsp.ask("textDocument/definition", lsp.at(name, 5, 0));
        assert_eq!((path_of(&found[0]["uri"]), &found[0]["range"]["start"]["line"]), (project.path(name), &json!(3)));
        let mut rename = lsp.at(name, 5, 0);
        rename["newName"] = "mine".into();
        assert_eq!(lsp.ask("textDocument/rename", rename)["documentChanges"][0]["edits"][1]["newText"], "mine");
        lsp.notify("textDocument/didClose", lsp.document(name));
        project.remove(name);
    }
}

#[test]
fn paths_are_given_through_the_link_that_the_editor_came_by() {
    let project = Project::shop();
    let link = project.scratch.join("link");
    std::os::unix::fs::symlink(&project.root, &link).unwrap();
    let mut lsp = Lsp::start_with(&project, &[], json!({"rootUri": uri(&link)}));
    lsp.folder = link;
    lsp.open("shop/draft.py", "from shop.prices import add_tax\n");
    assert_eq!(lsp.places("definition", "shop/draft.py", 0, 24), ["shop/prices.py 0:4-11"]);
    assert!(lsp.places("references", "shop/prices.py", 0, 4).contains(&"shop/draft.py 0:24-31".into()));
}

#[test]
fn a_buffer_that_is_not_unicode_is_answered_all_the_same() {
    let project = Project::start();
    let mut lsp = Lsp::start(&project);
    let document = format!(r#"{{"uri": "{}", "languageId": "", "version": 1, "text": "#, uri(&project.path("a.py")));
    let start =
        format!(r#"{{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {{"textDocument": {document}"#);
    lsp.send_bytes(&[start.as_bytes(), b"\"'\xe9\\ud83d'; x = 1\\nx\"}}}"].concat());
    assert_eq!(lsp.places("definition", "a.py", 1, 0), ["a.py 0:6-7"]);
}
