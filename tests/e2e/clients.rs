//! Other people's client libraries against the real programs, and the manual against what the programs say.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::support::{CTX_MCP, HttpBridge, Json, Project, Running, assert_contains, repository, run};

/// A call of every tool, with something that its answer must hold.
fn calls() -> Vec<Value> {
    let call = |name, arguments, expected| json!({"name": name, "arguments": arguments, "expected": expected});
    let total = || json!({"symbols": ["Cart.total"]});
    let mut forget = call("memory_forget", json!({}), "Tax comes last");
    forget["id_pattern"] = r"note (\S+) \(".into();
    vec![
        call("initialize_workspace", json!({}), "open"),
        call("index_workspace", json!({}), "3 files"),
        call("workspace_status", json!({}), "3 files"),
        call("repo_search", json!({"query": "what the customer pays"}), "Cart.total"),
        call("grep", json!({"pattern": "1.2", "fixed": true}), "return amount * 1.2"),
        call("grep_definition", json!({"groups": [{"queries": ["add_tax"]}]}), "shop/prices.py:1-2"),
        call("outline", json!({"files": ["shop/cart.py"]}), "def checkout"),
        call("extract", json!({"handles": ["Cart.total"]}), "return add_tax(10)"),
        call("line_context", json!({"locations": [{"file": "shop/cart.py", "line": 7}]}), "total"),
        call("smart_read", json!({"ranges": [{"file": "shop/prices.py", "start_line": 2, "end_line": 2}]}), "* 1.2"),
        call("jump", json!({"symbols": ["shop/cart.py:7:add_tax"]}), "shop/prices.py"),
        call("hover", total(), "What the customer pays"),
        call("show_usage", total(), "return cart.total()"),
        call("symbol_graph", json!({"symbols": ["Cart.total"], "query_type": "callers"}), "checkout"),
        call("impact", json!({"symbols": ["add_tax"]}), "test_total"),
        call("select_tests", json!({"symbols": ["add_tax"]}), "test_total"),
        call("diagnostics", json!({"files": ["shop/cart.py"]}), "No syntax errors in 1 file"),
        call("history", total(), "uncommitted: added"),
        call("repo_map", json!({}), "cart.py"),
        call("find_unused", json!({}), "nused"),
        call("context_answer", json!({"question": "What does Cart.total add?"}), "shop/cart.py"),
        call("memory_store", json!({"content": "Tax comes last.", "symbols": ["Cart.total"]}), "stored"),
        call("memory_find", json!({"query": "tax"}), "Tax comes last"),
        forget,
        call("reload_config", json!({}), "reloaded"),
        call("restart_workspace", json!({}), "restarted"),
        call("shutdown_workspace", json!({}), "closed"),
    ]
}

/// Over both transports, and both with the handshake and without.
fn call_every_tool(script: &str) {
    let project = Project::shop();
    let bridge = HttpBridge::start(&project, &[]);
    for transport in [json!({"command": CTX_MCP}), json!({"url": bridge.url, "token": bridge.token})] {
        for mode in ["legacy", "auto"] {
            let mut plan = transport.clone();
            (plan["mode"], plan["calls"]) = (mode.into(), calls().into());
            let printed = run(project.script(script).arg(plan.to_string())).success();
            let outcome: Value = serde_json::from_str(&printed).unwrap();

            let listed: BTreeSet<_> =
                outcome.list("tools").iter().map(|name| name.as_str().unwrap().to_owned()).collect();
            assert_eq!(listed, BTreeSet::from_iter(plan.column("calls", "name")), "every tool needs a call here");
            assert_eq!(outcome["revision"] == "2026-07-28", mode == "auto");
            assert_eq!(outcome.list("answers").len(), listed.len());
            for (call, answer) in plan.list("calls").iter().zip(outcome.list("answers")) {
                assert_eq!(answer["is_error"], false, "{mode} {call}: {answer}");
                assert_contains(answer["text"].as_str().unwrap(), call["expected"].as_str().unwrap());
            }
        }
    }
}

#[test]
fn the_python_mcp_client_calls_every_tool() {
    call_every_tool("tests/clients/mcp_client.py");
}

#[test]
fn the_typescript_mcp_client_calls_every_tool() {
    call_every_tool("tests/clients/mcp_client.mjs");
}

#[test]
fn the_grpc_guides_clients_search_jump_and_follow_events() {
    for script in ["docs/examples/client.py", "docs/examples/client.mjs"] {
        let project = Project::shop();
        let socket = project.json(&["status"])["socket"].take();
        let arguments = [socket.as_str().unwrap(), project.root_text(), "add_tax", "shop/cart.py:11:total"];
        let client = Running::start(project.script(script).args(arguments));
        assert_eq!(client.line(), "hit shop/prices.py:1:5 add_tax");
        assert_eq!(client.line(), "definition shop/cart.py:5:9 scoped");
        assert_eq!(client.line(), "subscribed");
        project.write("new.py", "fresh = 1\n");
        while client.line() != "changed new.py" {}
    }
}

const REFERENCE_START: &str = "<!-- Made from tools/list by: UPDATE_DOCS=1 cargo test --test e2e tool_reference -->\n";

fn reference(tool: &Value) -> String {
    let mut text = format!("\n### `{}`\n\n{}\n", tool["name"].as_str().unwrap(), tool["description"].as_str().unwrap());
    let rows = argument_rows("", &tool["inputSchema"]);
    if !rows.is_empty() {
        text += &format!("\n| Argument | Type | Meaning |\n|---|---|---|\n{rows}");
    }
    text
}

fn argument_rows(prefix: &str, schema: &Value) -> String {
    let mut rows = String::new();
    for (name, argument) in schema["properties"].as_object().into_iter().flatten() {
        if ["workspace_root", "max_bytes", "cursor"].contains(&name.as_str()) {
            continue;
        }
        let kind = match (argument["enum"].as_array(), argument["items"]["type"].as_str()) {
            (Some(words), _) => {
                words.iter().map(|word| word.to_string().replace('"', "`")).collect::<Vec<_>>().join(", ")
            }
            (None, Some(item)) => format!("{item}s"),
            (None, None) => argument["type"].as_str().unwrap().to_owned(),
        };
        let is_required = schema["required"].as_array().is_some_and(|required| required.contains(&json!(name)));
        let meaning = argument["description"].as_str().unwrap_or_default().replace('|', "\\|");
        rows += &format!("| `{prefix}{name}` | {kind}{} | {meaning} |\n", if is_required { ", required" } else { "" });
        rows += &argument_rows(&format!("{name}[]."), &argument["items"]);
    }
    rows
}

#[test]
fn the_tool_reference_is_in_step_with_tools_list() {
    let listed = Project::start().mcp().request("tools/list", json!({}));
    let path = repository().join("docs/tools.md");
    let page = fs::read_to_string(&path).unwrap();
    let (guide, _) = page.split_once(REFERENCE_START).unwrap();
    let expected =
        format!("{guide}{REFERENCE_START}{}", listed["result"].list("tools").iter().map(reference).collect::<String>());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &expected).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == expected, "docs/tools.md is outdated: {REFERENCE_START}");
    for name in listed["result"].column("tools", "name") {
        assert_contains(guide, &format!("`{name}`"));
    }
}

#[test]
fn the_manuals_links_lead_somewhere() {
    let pages = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    for page in
        pages.filter(|path| path.extension().is_some_and(|end| end == "md")).chain([repository().join("README.md")])
    {
        if !page.ends_with("README.md") {
            assert_contains(&readme, &format!("](docs/{})", page.file_name().unwrap().display()));
        }
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(page.with_file_name(target).exists(), "{} links to {target}", page.display());
        }
    }
}
