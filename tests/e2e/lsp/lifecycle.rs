//! Starting and ending, options, folders, cancellation, and a daemon that goes away.

use serde_json::{Value, json};

use super::client::{Lsp, uri};
use super::{CART, names};
use crate::support::{Project, assert_contains};

const FOUND: [&str; 1] = ["shop/prices.py 0:4-11"];

#[test]
fn the_server_keeps_to_the_order_of_the_protocol() {
    let project = Project::shop();
    let mut lsp = Lsp::without_handshake(&project, &["--stdio"]);
    assert_eq!(lsp.error("textDocument/hover", lsp.at(CART, 0, 0)).0, -32002);
    let (code, message) = lsp.error("initialize", json!({"initializationOptions": {"navigation": "no"}}));
    assert_eq!((code, message.contains("expected a boolean")), (-32602, true), "{message}");
    lsp.notify("exit", Value::Null);
    assert_eq!(lsp.exit_code(), Some(1));

    let mut lsp = Lsp::start(&project);
    lsp.notify("workspace/didChangeConfiguration", json!({"settings": {}}));
    lsp.notify("textDocument/didOpen", json!({}));
    assert_contains(&lsp.told(), "cannot use textDocument/didOpen: missing field");
    assert_eq!(lsp.error("textDocument/hover", json!({})).0, -32602);
    assert_eq!(lsp.places("definition", CART, 6, 15), FOUND);
    lsp.ask("shutdown", Value::Null);
    lsp.notify("exit", Value::Null);
    assert_eq!(lsp.exit_code(), Some(0));
}

#[test]
fn without_navigation_there_are_only_lenses_and_memories() {
    let project = Project::shop();
    project.ctx(&["memory", "store", "Gross", "--symbol", "Cart.total"]);
    for (arguments, options) in
        [(&["--no-navigation"][..], json!({"navigation": true})), (&[], json!({"navigation": false}))]
    {
        let mut lsp = Lsp::start_with(&project, arguments, json!({"initializationOptions": options}));
        let offered =
            Vec::from_iter(lsp.capabilities.as_object().unwrap().keys().filter(|it| it.ends_with("Provider")));
        assert_eq!(offered, ["hoverProvider", "codeLensProvider", "executeCommandProvider"]);
        assert_eq!(lsp.hover(CART, 10, 16), "Memory (note):\n\n```text\nGross\n```");
        assert_eq!(lsp.ask("textDocument/hover", lsp.at(CART, 6, 15)), Value::Null);
        assert_eq!(lsp.lenses(CART).len(), 6);
        assert_eq!(lsp.error("textDocument/definition", lsp.at(CART, 6, 15)).0, -32601);
    }
}

#[test]
fn each_folder_is_answered_from_its_own_work_tree() {
    let project = Project::shop();
    let second = project.scratch.join("second");
    project.write(second.join("tax.py"), "def add_tax(): ...\nadd_tax()\n");
    let folder = |path: &std::path::Path| json!({"uri": uri(path), "name": ""});
    let (shop, tests) = (project.path("shop"), project.path("tests"));
    let mut lsp = Lsp::start_with(&project, &[], json!({"workspaceFolders": [folder(&shop), folder(&tests)]}));
    assert_eq!(lsp.places("definition", "tests/test_cart.py", 5, 30), FOUND);
    assert_eq!(lsp.places("references", second.join("tax.py"), 1, 0), [""; 0]);
    assert_contains(&lsp.told(), "is no file of a workspace folder");

    for (added, removed, count) in [(json!([folder(&second)]), json!([]), 2), (json!([]), json!([folder(&second)]), 1)]
    {
        lsp.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": added, "removed": removed}}));
        assert_eq!(names(&lsp.ask("workspace/symbol", json!({"query": "add_tax"}))).len(), count);
        assert_eq!(lsp.places("definition", second.join("tax.py"), 1, 0).len(), count - 1);
    }

    let mut without_folder = Lsp::start_with(&project, &[], json!({"rootUri": null}));
    assert_eq!(without_folder.places("definition", CART, 6, 15), FOUND);
}

#[test]
fn a_document_that_is_not_indexed_disturbs_nothing() {
    let project = Project::shop().with_files(&[(".gitignore", "build/\n")]);
    let mut lsp = Lsp::start(&project);
    let text = "from shop.prices import add_tax\n";
    ["build/a.py", ".env", "/nowhere/a.py"].into_iter().for_each(|path| lsp.open(path, text));
    lsp.open("server.log", &"x\n".repeat(5 << 20));
    let old_version = uri(&project.path("shop/prices.py")).replace("file:", "git:");
    for uri in ["untitled:Untitled-1", &old_version] {
        let document = json!({"uri": uri, "languageId": "", "version": 1, "text": text});
        lsp.notify("textDocument/didOpen", json!({"textDocument": document}));
        assert_eq!(lsp.ask("textDocument/codeLens", json!({"textDocument": {"uri": uri}})), json!([]));
    }
    assert_eq!(lsp.ask("textDocument/codeLens", lsp.document("build/a.py")), json!([]));
    assert_eq!(lsp.places("references", "shop/prices.py", 0, 4).len(), 4);
    assert_eq!(lsp.told(), "");
}

#[test]
fn a_cancelled_request_ends_at_once() {
    let project = Project::shop().with_failpoints();
    let mut lsp = Lsp::start(&project);
    project.hold("request");
    let id = lsp.begin("textDocument/references", lsp.at(CART, 4, 8));
    project.wait_until_held("request");
    lsp.notify("$/cancelRequest", json!({"id": id}));
    assert_eq!(lsp.response(id)["error"]["code"], -32800);
    assert_eq!(lsp.places("definition", CART, 6, 15), FOUND);
    project.release("request");
}

#[test]
fn buffers_outlast_the_daemon() {
    let project = Project::shop().with_failpoints();
    let mut lsp = Lsp::start(&project);
    lsp.open("a.py", "def unsaved(): ...\nunsaved()\n");
    for end in [Project::stop, Project::kill] {
        assert_eq!(lsp.places("definition", "a.py", 1, 0), ["a.py 0:4-11"]);
        end(&project);
        assert_eq!(lsp.places("definition", "a.py", 1, 0), ["a.py 0:4-11"]);
    }
    project.hold("request");
    let id = lsp.begin("textDocument/definition", lsp.at("a.py", 1, 0));
    project.wait_until_held("request");
    project.kill();
    assert_eq!(lsp.response(id)["result"][0]["range"]["end"]["character"], 11);
    assert_eq!(lsp.told(), "");
}

#[test]
fn trouble_with_the_daemon_is_told_once() {
    let project = Project::shop().with_files(&[(".ctxd.toml", "exclude = 1\n")]);
    let mut lsp = Lsp::start(&project);
    for _ in 0..3 {
        assert_eq!(lsp.ask("textDocument/codeLens", lsp.document(CART)), json!([]));
    }
    assert_eq!(lsp.told().matches("ctxd: ").count(), 1);
    project.remove(".ctxd.toml");
    assert_eq!(lsp.places("definition", CART, 6, 15), FOUND);
}
