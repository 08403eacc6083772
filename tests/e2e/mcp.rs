//! `ctx-mcp` on the wire: revisions, schemas, roots, progress, cancellation, and the lives of both processes.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{CTX_MCP, Json, Mcp, Project, assert_contains, signal, wait_until};

fn project() -> Project {
    Project::start().with_files(&[("src/lease.rs", "fn renew_lease() {}\n")])
}

fn grep() -> Value {
    json!({"pattern": "renew_lease"})
}

#[test]
fn every_revision_with_a_handshake_is_served() {
    let project = project();
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let mut mcp = Mcp::without_handshake(&mut project.command(CTX_MCP));
        assert_eq!(mcp.initialize(revision)["protocolVersion"], revision);
        assert_contains(&mcp.call("grep", grep()), "src/lease.rs");
    }
}

#[test]
fn the_stateless_revision_needs_no_handshake() {
    let project = project();
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "0"},
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let mut mcp = Mcp::without_handshake(&mut project.command(CTX_MCP));
    let called = mcp.request("tools/call", json!({"name": "grep", "arguments": grep(), "_meta": meta}));
    assert_contains(&called["result"].column("content", "text")[0], "src/lease.rs");
    let discovered = mcp.request("server/discover", json!({"_meta": meta}));
    assert!(discovered["result"].list("supportedVersions").contains(&json!("2026-07-28")), "{discovered:#}");
}

#[test]
fn what_an_agent_pays_for_up_front_is_small_and_needs_no_daemon() {
    let project = project();
    for (set, max_bytes) in [("all", 20_000), ("core", 8000)] {
        let mut mcp = Mcp::without_handshake(project.command(CTX_MCP).args(["--tools", set]));
        let instructions = mcp.initialize("2025-06-18")["instructions"].as_str().unwrap().to_owned();
        let listed = mcp.request("tools/list", json!({}));
        assert!(instructions.len() < 2000, "{set}: {} bytes of instructions", instructions.len());
        assert!(listed.to_string().len() < max_bytes, "{set}: {} bytes of tools", listed.to_string().len());

        let offered = listed["result"].column("tools", "name");
        let withheld = ctxd_client::tools::ALL.iter().filter(|tool| !offered.iter().any(|name| name == tool.name));
        for tool in withheld {
            assert!(!instructions.contains(tool.name), "the instructions for {set} name {}", tool.name);
            let refused = mcp.request("tools/call", json!({"name": tool.name}));
            assert_contains(refused["error"]["message"].as_str().unwrap(), "unknown tool");
        }
    }
    assert!(!project.folders().lock().exists());
}

#[test]
fn schemas_are_flat_and_tools_say_what_they_change() {
    fn check(schema: &Value) {
        let keys = ["type", "description", "enum", "items", "properties", "required"];
        assert!(schema.as_object().unwrap().keys().all(|key| keys.contains(&key.as_str())), "{schema}");
        match schema["type"].as_str().unwrap() {
            "array" => check(&schema["items"]),
            "object" => schema["properties"].as_object().unwrap().values().for_each(check),
            _ => {}
        }
    }
    let listed = project().mcp().request("tools/list", json!({}));
    for tool in listed["result"].list("tools") {
        check(&tool["inputSchema"]);
        assert!(tool["annotations"]["readOnlyHint"].is_boolean() && tool.get("outputSchema").is_none(), "{tool}");
        assert!(!tool["name"].as_str().unwrap().contains("trust"));
    }
}

#[test]
fn the_bridge_and_the_cli_print_the_same_text() {
    let project = project();
    assert_eq!(project.mcp().call("grep", grep()), project.ctx(&["grep", "renew_lease"]));
}

#[test]
fn bad_calls_are_errors_that_a_model_can_act_on() {
    let project = project();
    let mut mcp = project.mcp();
    assert_contains(&mcp.error("grep", json!({})), "`pattern` is missing");
    assert_contains(&mcp.error("grep", json!({"pattern": "x", "path": "src"})), "unknown argument `path`; use pattern");
    assert_contains(&mcp.error("grep", json!({"pattern": "("})), "fixed");
    assert_contains(&mcp.error("grep", json!({"pattern": "x", "under": "../home"})), "outside");
    assert_contains(&mcp.error("repo_search", json!({"query": " "})), "empty");
    let nowhere = project.scratch.join("nowhere");
    assert_contains(&mcp.error("grep", json!({"pattern": "x", "workspace_root": nowhere})), "nowhere");

    std::io::Write::write_all(mcp.process.child.stdin.as_mut().unwrap(), b"not JSON\n\n").unwrap();
    assert_contains(&mcp.call("grep", grep()), "src/lease.rs");
}

#[test]
fn the_default_workspace_is_the_flag_then_the_agents_variable_then_the_work_tree() {
    let project = project();
    let (src, other) = (project.path("src"), project.scratch.join("other"));
    project.write(other.join("other.rs"), "fn renew_lease() {}\n");
    let path_found = |command: &mut std::process::Command| {
        Mcp::start(command.current_dir(&src)).call("grep", grep()).lines().nth(2).unwrap().to_owned()
    };
    let bridge = || project.command(CTX_MCP);
    assert_eq!(path_found(&mut bridge()), "src/lease.rs");
    assert_eq!(path_found(bridge().args(["--root", "${workspaceFolder}"])), "src/lease.rs");
    assert_eq!(path_found(bridge().env("CLAUDE_PROJECT_DIR", &other)), "other.rs");
    assert_eq!(path_found(bridge().env("CLAUDE_PROJECT_DIR", &other).args(["--root", "."])), "lease.rs");

    let mut homeless = Mcp::start(bridge().current_dir("/"));
    assert_contains(&homeless.error("grep", grep()), project.root_text());
    assert_contains(&homeless.call("grep", json!({"pattern": "renew", "workspace_root": other})), "other.rs");
}

#[test]
fn a_bridge_started_nowhere_takes_the_clients_only_root() {
    let project = project();
    project.write("my app/app.rs", "fn renew_lease() {}\n");
    let mut mcp = Mcp::without_handshake(project.command(CTX_MCP).current_dir("/"));
    let client = json!({"name": "editor", "version": "0"});
    mcp.request(
        "initialize",
        json!({"protocolVersion": "2025-06-18", "capabilities": {"roots": {}}, "clientInfo": client}),
    );
    mcp.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
    let mut call_with = |folders: &[&str]| {
        mcp.begin("tools/call", json!({"name": "grep", "arguments": grep()}));
        let asked = mcp.receive();
        assert_eq!(asked["method"], "roots/list");
        let roots: Value =
            folders.iter().map(|name| json!({"uri": format!("file://{}/{name}", project.root_text())})).collect();
        mcp.send(json!({"jsonrpc": "2.0", "id": asked["id"], "result": {"roots": roots}}));
        mcp.receive()["result"].column("content", "text").remove(0)
    };
    assert_contains(&call_with(&["my%20app"]), "\napp.rs\n");
    assert_contains(&call_with(&["my%20app", "src"]), "give `workspace_root`");
}

#[test]
fn the_stateless_revision_is_asked_for_its_roots_in_a_result() {
    let project = project();
    let mut mcp = Mcp::without_handshake(project.command(CTX_MCP).current_dir("/"));
    let mut call = |capabilities: &Value, arguments: Value, answers: Option<Value>| {
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientInfo": {"name": "editor", "version": "0"},
            "io.modelcontextprotocol/clientCapabilities": capabilities,
        });
        let mut params = json!({"name": "grep", "arguments": arguments, "_meta": meta});
        params.as_object_mut().unwrap().extend(answers.map(|answers| ("inputResponses".into(), answers)));
        mcp.request("tools/call", params)["result"].take()
    };
    let text = |result: Value| result.column("content", "text").remove(0);
    let (able, root) = (json!({"roots": {}}), json!({"uri": format!("file://{}", project.root_text())}));

    let asked = call(&able, grep(), None);
    assert_eq!(asked["resultType"], "input_required");
    assert_eq!(asked["inputRequests"], json!({"roots": {"method": "roots/list"}}));
    assert_contains(&text(call(&able, grep(), Some(json!({"roots": {"roots": [root]}})))), "src/lease.rs");
    for useless in [json!({"roots": {"roots": [root, root]}}), json!({"roots": 3}), json!({})] {
        assert_contains(&text(call(&able, grep(), Some(useless))), "give `workspace_root`");
    }
    assert_contains(&text(call(&json!({}), grep(), None)), "give `workspace_root`");
    let named = json!({"pattern": "renew_lease", "workspace_root": project.root});
    assert_contains(&text(call(&able, named, None)), "src/lease.rs");
    assert_eq!(mcp.notifications, [Value::Null; 0]);
}

#[test]
fn claude_code_is_told_to_load_the_core_tools_at_once() {
    let project = project();
    let list = |set| Mcp::start(project.command(CTX_MCP).args(["--tools", set])).request("tools/list", json!({}));
    let mut marked = list("all")["result"].take();
    marked["tools"].as_array_mut().unwrap().retain(|tool| tool["_meta"]["anthropic/alwaysLoad"] == true);
    assert_eq!(marked.column("tools", "name"), list("core")["result"].column("tools", "name"));
}

#[test]
fn progress_only_rises() {
    let project = Project::start();
    (0..300).for_each(|n| project.write(format!("m{n}.py"), format!("def f{n}():\n    return {n}\n").repeat(20)));
    let mut mcp = project.mcp();
    // Work that ends before the bridge hears of it reports nothing.
    wait_until("progress is reported", || {
        let params = json!({"name": "index_workspace", "arguments": {"rebuild": true}, "_meta": {"progressToken": 7}});
        assert_contains(&mcp.request("tools/call", params)["result"].column("content", "text")[0], "300 files");
        !mcp.notifications.is_empty()
    });
    let reports: Vec<_> = mcp.notifications.iter().map(|notification| &notification["params"]).collect();
    assert!(reports.iter().all(|report| report["progressToken"] == 7), "{reports:?}");
    assert!(reports.is_sorted_by(|a, b| a["progress"].as_f64() < b["progress"].as_f64()), "{reports:?}");
}

/// Holds the daemon still, so that a call stays under way for as long as a test needs.
struct Paused(u32);

impl Paused {
    fn new(project: &Project) -> Paused {
        let pid = project.pid();
        signal(pid, Signal::STOP);
        let is_stopped = |task: std::fs::DirEntry| {
            std::fs::read_to_string(task.path().join("status")).map_or(true, |status| status.contains("(stopped)"))
        };
        wait_until("the daemon stands still", || {
            std::fs::read_dir(format!("/proc/{pid}/task")).unwrap().flatten().all(is_stopped)
        });
        Paused(pid)
    }
}

impl Drop for Paused {
    fn drop(&mut self) {
        signal(self.0, Signal::CONT);
    }
}

#[test]
fn a_cancelled_call_gets_no_answer_and_holds_up_nothing() {
    let project = project();
    let mut mcp = project.mcp();
    let paused = Paused::new(&project);
    let id = mcp.begin("tools/call", json!({"name": "grep", "arguments": grep()}));
    assert!(mcp.request("tools/list", json!({}))["result"]["tools"].is_array());
    mcp.send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}}));
    assert_eq!(mcp.request("ping", json!({}))["result"], json!({}));
    drop(paused);
    assert_contains(&mcp.call("grep", grep()), "src/lease.rs");
    assert_eq!(mcp.notifications, [Value::Null; 0]);
}

#[test]
fn the_bridge_outlives_a_stopped_or_killed_daemon() {
    let project = project();
    let mut mcp = project.mcp();
    for end in [Project::stop, Project::kill] {
        assert_contains(&mcp.call("grep", grep()), "src/lease.rs");
        end(&project);
    }
    project.write("later.rs", "fn renew_lease() {}\n");
    assert_contains(&mcp.call("grep", grep()), "later.rs");
}

#[test]
fn the_bridge_leaves_with_its_client_and_the_daemon_stays() {
    let project = project();
    let mut silent = Mcp::without_handshake(&mut project.command(CTX_MCP));
    drop(silent.process.child.stdin.take());
    assert_eq!(silent.process.exit_code(), Some(0));

    let mut mcp = project.mcp();
    mcp.call("grep", grep());
    let paused = Paused::new(&project);
    let pid = paused.0;
    mcp.begin("tools/call", json!({"name": "grep", "arguments": grep()}));
    drop(mcp.process.child.stdin.take());
    assert_eq!(mcp.process.exit_code(), Some(0));
    drop(paused);
    assert_eq!(project.running_pid(), Some(pid));
}
