//! `ctx-mcp --http --fenced`, and the files of deploy/.

use std::fs;

use serde_json::{Value, json};

use super::{CART, WEB, cart_with_published_web, repository, text};
use crate::support::{
    CTX, CTX_MCP, Compose, HttpBridge, ObjectStore, Project, Running, assert_contains, free_port, http, run,
    test_program,
};

fn send(url: &str, token: &str, method: &str, params: Value) -> (u16, String) {
    let bearer = format!("Bearer {token}");
    let headers = [
        ("Content-Type", "application/json"),
        ("Accept", "application/json, text/event-stream"),
        ("Authorization", &bearer),
    ];
    http("POST", url, &headers, &json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string())
}

fn call(bridge: &HttpBridge, name: &str, arguments: Value) -> String {
    send(&bridge.url, &bridge.token, "tools/call", json!({"name": name, "arguments": arguments})).1
}

#[test]
fn nothing_outside_the_fence_is_served_or_changed() {
    let (project, _) = cart_with_published_web();
    let [named, private] = ["named", "private"].map(|name| repository(&project, name, WEB));
    project.write(private.join("secret.py"), "classified = 1\n");
    for (root, scope) in [(&named, "user"), (&private, "repository")] {
        project.ctx(&["link", text(root)]);
        project.ctx(&["memory", "store", "A classified note.", "--scope", scope]);
    }
    project.ctx(&["memory", "store", "A classified tie.", "--symbol", "total"]);
    project.ctx(&["memory", "store", "The team's rule.", "--symbol", "total", "--scope", "team"]);
    let bridge =
        HttpBridge::start(&project, &["--fenced", "--root", project.root_text(), "--allow-root", text(&named)]);

    let callers = call(&bridge, "symbol_graph", json!({"symbols": ["total"], "across": true}));
    assert!(
        callers.contains("@named/pay.py") && callers.contains("@web/pay.py") && !callers.contains("private"),
        "{callers}"
    );
    assert_contains(&call(&bridge, "grep", json!({"pattern": "customer", "workspace_root": named})), "pay.py");
    for answer in [call(&bridge, "extract", json!({"handles": ["total"]})), call(&bridge, "memory_find", json!({}))] {
        assert!(answer.contains("The team's rule.") && !answer.contains("classified"), "{answer}");
    }
    let (secret, inside) = (private.join("secret.py"), format!("{}/../private", project.root_text()));
    for root in [text(&private), "../private", &inside, "/", "@private", "@/../private", "@../private"] {
        let answer = call(&bridge, "extract", json!({"handles": ["secret.py"], "workspace_root": root}));
        assert!(answer.contains("\"isError\":true") && !answer.contains("classified"), "{answer}");
    }
    for path in [text(&secret), "../private/secret.py", "@private/secret.py"] {
        let answer = call(&bridge, "extract", json!({"handles": [path]}));
        assert!(answer.contains("\"isError\":true") && !answer.contains("classified"), "{answer}");
    }
    for tool in ["memory_store", "memory_forget", "workspace_status", "index_workspace", "answer", "edit_symbols"] {
        assert_contains(&call(&bridge, tool, json!({})), "unknown tool");
    }
    assert_contains(&call(&bridge, "grep", json!({"pattern": "a", "max_bytes": 1_000_000})), "at most 65536");
    assert_eq!(send(&bridge.url, &bridge.token, "ping", json!({"a": "x".repeat(132_000)})).0, 413);
}

#[test]
fn requests_past_the_rate_are_told_when_to_return() {
    let project = Project::start();
    let bridge = HttpBridge::start(&project, &["--fenced", "--rate", "1"]);
    assert_eq!(send(&bridge.url, "no-token", "ping", json!({})).0, 401);
    assert_eq!(send(&bridge.url, &bridge.token, "ping", json!({})).0, 200);
    let (status, response) = send(&bridge.url, &bridge.token, "ping", json!({}));
    assert!(status == 429 && response.contains("retry-after: "), "{response}");
}

#[test]
fn the_deployment_s_files_pass_their_own_tools() {
    let folder = crate::support::repository().join("deploy");
    assert_eq!(run(test_program("actionlint").arg(folder.join("publish.yml"))).success(), "");
    assert_eq!(run(test_program("dockerfile-utils").arg("lint").arg(folder.join("Dockerfile"))).success(), "");
}

#[test]
fn what_the_job_publishes_any_replica_of_the_service_answers_from() {
    let (store, compose, runner) = (ObjectStore::start(), Compose::read(), Project::start());
    let workflow = fs::read_to_string(crate::support::repository().join("deploy/publish.yml")).unwrap();
    let programs = format!("{}:{}", CTX.trim_end_matches("/ctx"), std::env::var("PATH").unwrap());
    for (name, files) in [("cart", CART), ("web", WEB)] {
        let mut job = runner.command("sh");
        job.args(["-ec", workflow.split_once("run: |").unwrap().1]).current_dir(repository(&runner, name, files));
        job.envs([("AWS_ACCESS_KEY_ID", "publisher"), ("AWS_SECRET_ACCESS_KEY", "publisher-secret"), ("SHARD", "1/1")]);
        job.envs([("AWS_ENDPOINT_URL", &*store.endpoint), ("PATH", &programs), ("RUNNER_TEMP", text(&runner.scratch))]);
        assert_contains(&run(&mut job).success(), &format!("Published {name}"));
    }
    let replica = || {
        let settings = compose.file("settings").replace("http://store:8333", &store.endpoint);
        let (home, port) =
            (Project::without_git().with_config(&settings).with_config("team.wait_seconds = 100"), free_port());
        let variables = compose.0["services"]["context"]["environment"].as_object().unwrap();
        let mut command = home.command(CTX_MCP);
        command.args(compose.command("context")[1..].iter().map(|word| word.replace("7433", &port.to_string())));
        let process =
            Running::start(command.envs(variables.iter().map(|(name, value)| (name, value.as_str().unwrap()))));
        (process.line().trim_start_matches("Serving MCP on ").to_owned(), process, home)
    };
    let (first, second) = (replica(), replica());
    let call = |url: &str, name: &str, arguments: Value| {
        send(url, Compose::TOKEN, "tools/call", json!({"name": name, "arguments": arguments})).1
    };
    let callers = call(&first.0, "symbol_graph", json!({"symbols": ["total"]}));
    assert_contains(&callers, "return total(items)  [scoped]");
    let handle = &callers.split_once("- pay [\\\"").unwrap().1[..8];
    assert_contains(&call(&second.0, "extract", json!({"handles": [handle]})), "Charge the customer");
    assert_contains(&call(&second.0, "repo_map", json!({"workspace_root": "@cart"})), "src/cart/__init__.py");
    assert_contains(&call(&second.0, "grep", json!({"pattern": "total"})), "needs one repository");
}
