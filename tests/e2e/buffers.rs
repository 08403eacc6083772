//! Unsaved buffers in gRPC requests.

use ctxd_proto::v1 as pb;
use ctxd_proto::v1::graph_client::GraphClient;
use ctxd_proto::v1::navigate_client::NavigateClient;
use ctxd_proto::v1::renames_client::RenamesClient;
use ctxd_proto::v1::symbols_client::SymbolsClient;
use serde_json::{Value, json};
use tonic::Status;

use crate::support::{Json, Project, assert_contains};

const NEW_PRICES: (&str, &str) =
    ("shop/prices.py", "def fee():\n    return add_tax(1)\n\n\ndef add_tax(amount):\n    return amount\n");

/// The answer of a call as JSON, without what differs from one moment to the next.
fn call(project: &Project, method: &str, mut request: Value, buffers: &[(&str, &str)]) -> Result<Value, Status> {
    request["workspace_root"] = project.root_text().into();
    request["buffers"] = buffers.iter().map(|(path, text)| json!({"path": path, "text": text})).collect();
    macro_rules! send {
        ($client:ident :: $method:ident) => {{
            let request = tonic::Request::new(serde_json::from_value(request).unwrap());
            json!(project.grpc(async |channel| $client::new(channel).$method(request).await)?.into_inner())
        }};
    }
    let mut answer = match method {
        "outline" => send!(NavigateClient::outline),
        "extract" => send!(NavigateClient::extract),
        "def" => send!(NavigateClient::grep_definition),
        "at" => send!(NavigateClient::line_context),
        "read" => send!(NavigateClient::smart_read),
        "jump" => send!(SymbolsClient::jump),
        "hover" => send!(SymbolsClient::hover),
        "usage" => send!(SymbolsClient::show_usage),
        "graph" => send!(GraphClient::symbol_graph),
        _ => send!(RenamesClient::rename_symbol),
    };
    answer["freshness"]["indexed_at"].take();
    Ok(answer)
}

fn uses(project: &Project, symbol: &str, buffers: &[(&str, &str)]) -> Vec<String> {
    let answer = call(project, "usage", json!({"symbols": [symbol]}), buffers).unwrap();
    let usages = answer["results"][0].list("usages").iter();
    usages
        .map(|it| format!("{}:{} {}", it["path"].as_str().unwrap(), it["line"], it["evidence"].as_str().unwrap()))
        .collect()
}

#[test]
fn buffers_give_the_answers_that_saving_them_would_and_leave_no_trace() {
    let project = Project::shop().with_files(&[
        (".gitignore", "build/\n"),
        ("node_modules/b.py", ""),
        ("app.py", "from flask import Flask\napp = Flask('a')\n@app.get('/old')\ndef view(): ...\n"),
        ("settings.json", "{\"old\": 1}\n"),
        ("big.py", "from shop.prices import add_tax\n"),
        ("binary.py", "from shop.prices import add_tax\n"),
    ]);
    project.configure("index.max_file_bytes = 2000");
    let (user, large) = ("from shop.prices import add_tax, fee\nadd_tax(fee())\n", "add_tax(1)\n".repeat(200));
    let buffers = [
        NEW_PRICES,
        ("tests/test_cart.py", ""),
        ("tests/new/test_fee.py", user),
        ("notes.txt", "add_tax rounds\n"),
        ("app.py", "from flask import Flask\napp = Flask('a')\n@app.get('/new')\ndef view(): ...\n"),
        ("settings.json", "{\"new\": {\"inner\": 1}}\n"),
        ("big.py", &large),
        ("binary.py", "add_tax\0"),
        ("build/ignored.py", user),
        ("node_modules/a/a.py", user),
    ];
    let questions = [
        ("outline", json!({"files": ["shop/prices.py", "settings.json", "app.py", "big.py", "binary.py"]})),
        ("extract", json!({"handles": ["add_tax", "fee"], "output_mode": "plain_text"})),
        ("def", json!({"groups": [{"queries": ["fee", "fe*", "test_total", "/*", "new.inner"]}]})),
        ("at", json!({"locations": [{"file": "shop/prices.py", "line": 2}]})),
        ("read", json!({"ranges": [{"file": "shop/prices.py", "start_line": 1, "end_line": 2}]})),
        ("jump", json!({"symbols": ["shop/cart.py:7:add_tax"]})),
        ("hover", json!({"symbols": ["tests/new/test_fee.py:2:fee"]})),
        ("usage", json!({"symbols": ["add_tax", "fee"]})),
        ("graph", json!({"symbols": ["add_tax", "view"], "depth": 2})),
        ("rename", json!({"symbol": "add_tax", "new_name": "gross", "dry_run": true})),
    ];
    let ask =
        |buffers: &[_]| questions.clone().map(|(method, request)| call(&project, method, request, buffers).unwrap());
    let (before, memos) = (ask(&[]), project.status()["memo_entries"].take());
    let laid = ask(&buffers);
    // The daemon may let go of memos at any time.
    assert!(project.status()["memo_entries"].as_u64() <= memos.as_u64());
    assert_eq!(ask(&buffers), laid);
    assert_eq!(ask(&[]), before);
    assert_contains(laid[9]["diff"].as_str().unwrap(), "+    return gross(1)");

    buffers.iter().for_each(|(path, text)| project.write(path, text));
    for ((laid, saved), before) in laid.iter().zip(ask(&[])).zip(&before) {
        assert_ne!(laid, before);
        assert_eq!(*laid, saved);
    }
}

#[test]
fn no_other_client_learns_of_a_buffer_and_the_store_keeps_nothing() {
    let project = Project::shop();
    let found = call(&project, "def", json!({"groups": [{"queries": ["fee"]}]}), &[NEW_PRICES]).unwrap();
    let handle = found["symbols"][0]["handle"].as_str().unwrap();
    assert_eq!(call(&project, "extract", json!({"handles": [handle]}), &[NEW_PRICES]).unwrap().list("errors").len(), 0);
    let refusal = project.error(&["extract", handle]);
    assert!(refusal.contains("no symbol has this handle") && !refusal.contains("`fee`"), "{refusal}");

    let parsed = project.status()["files_parsed"].as_u64().unwrap();
    project.write(NEW_PRICES.0, NEW_PRICES.1);
    assert_eq!(project.status()["files_parsed"], parsed + 1);
}

#[test]
fn the_same_buffers_are_laid_over_each_new_save() {
    let project = Project::shop();
    assert_eq!(uses(&project, "fee", &[NEW_PRICES]), [""; 0]);
    project.write("a.py", "from shop import prices\nprices.fee()\n");
    assert_eq!(uses(&project, "fee", &[NEW_PRICES]), ["a.py:2 scoped"]);
    assert_eq!(uses(&project, "fee", &[NEW_PRICES, ("a.py", "")]), [""; 0]);
}

#[test]
fn a_language_server_neither_answers_about_buffers_nor_sees_them() {
    let (saved, user) = ("def add_tax(amount):\n    return amount\n", "from prices import add_tax\n\nadd_tax(1)\n");
    let project = Project::start().with_language_servers();
    project.write("prices.py", format!("\u{feff}{saved}"));
    project.write("a.py", user);
    let resolved = ["a.py:1 resolved", "a.py:3 resolved"];
    assert_eq!(uses(&project, "add_tax", &[("prices.py", saved), ("a.py", user), (".env", "A=1")]), resolved);

    let moved = [("a.py", "\n\nfrom prices import add_tax\n")];
    assert_eq!(uses(&project, "add_tax", &moved), ["a.py:3 scoped"]);
    let answer = call(&project, "extract", json!({"handles": ["add_tax"]}), &moved).unwrap();
    assert_contains(&answer.to_string(), "is not asked, as it sees only saved files");
    assert_eq!(uses(&project, "add_tax", &[]), resolved);
}

#[test]
fn bad_buffers_and_writing_with_any_are_refused() {
    let project = Project::shop();
    project.commit("Start");
    let (names, large) = (Vec::from_iter((0..257).map(|number| format!("{number}.py"))), "x".repeat((8 << 20) + 1));
    let many = Vec::from_iter(names.iter().map(|name| (name.as_str(), "")));
    for (buffers, cause) in [
        (&many[..], "at most 256 unsaved buffers, and this has 257"),
        (&[("a.py", &*large)], "at most 8388608 bytes"),
        (&[("../a.py", "")], "cannot use a buffer"),
        (&[("", "")], "has no path"),
        (&[("a.py", ""), ("./a.py", "")], "two buffers for a.py"),
    ] {
        let refusal = call(&project, "usage", json!({"symbols": ["add_tax"]}), buffers).unwrap_err();
        assert_eq!(refusal.code(), tonic::Code::InvalidArgument);
        assert_contains(refusal.message(), cause);
    }
    assert_eq!(uses(&project, "add_tax", &many[..256]).len(), 4);

    let rename =
        json!(pb::RenameSymbolRequest { symbol: "add_tax".into(), new_name: "gross".into(), ..Default::default() });
    assert_contains(call(&project, "rename", rename, &[NEW_PRICES]).unwrap_err().message(), "nothing is written");
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}
