//! `ctx-mcp --http`: who gets in, and both forms of reply.

use std::os::unix::fs::MetadataExt;

use serde_json::{Value, json};

use crate::support::{CTX_MCP, Endpoint, HttpBridge, Project, Reply, assert_contains, http, run, wait_until};

fn send(url: &str, headers: &[(&str, &str)], mut message: Value) -> (u16, String) {
    let usual = [("Content-Type", "application/json"), ("Accept", "application/json, text/event-stream")];
    message["jsonrpc"] = "2.0".into();
    http("POST", url, &[&usual, headers].concat(), &message.to_string())
}

fn post(bridge: &HttpBridge, headers: &[(&str, &str)], params: Value) -> (u16, String) {
    send(&bridge.url, headers, json!({"id": 1, "method": "tools/call", "params": params}))
}

fn header<'a>(response: &'a str, name: &str) -> Option<&'a str> {
    response.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
}

#[test]
fn a_request_needs_the_token_and_an_allowed_host_and_origin() {
    let project = Project::start().with_files(&[("a.txt", "needle\n")]);
    let bridge = HttpBridge::start(&project, &["--allow-host", "agent.test", "--allow-origin", "http://tool.test:81"]);
    assert!(bridge.url.starts_with("http://127.0.0.1:"));
    let bearer = format!("Bearer {}", bridge.token);
    let token = ("Authorization", bearer.as_str());
    let status = |headers: &[(&str, &str)]| {
        let (status, response) = post(&bridge, headers, json!({"name": "grep", "arguments": {"pattern": "needle"}}));
        assert_eq!(response.contains("a.txt"), status == 200, "{response}");
        status
    };
    assert_eq!(status(&[token]), 200);
    assert_eq!(status(&[]), 401);
    assert_eq!(status(&[("Authorization", "Bearer ")]), 401);
    assert_eq!(status(&[("Authorization", &bearer[..bearer.len() - 1])]), 401);
    assert_eq!(status(&[token, ("Host", "other.test")]), 403);
    assert_eq!(status(&[token, ("Host", "agent.test:7433")]), 200);
    assert_eq!(status(&[token, ("Origin", "http://other.test")]), 403);
    assert_eq!(status(&[token, ("Origin", "null")]), 403);
    assert_eq!(status(&[token, ("Origin", "http://tool.test:81")]), 200);
}

#[test]
fn a_page_of_an_allowed_origin_passes_its_preflight_and_no_other_does() {
    let project = Project::start();
    let bridge = HttpBridge::start(&project, &["--allow-origin", "http://tool.test:81"]);
    let wanted = "authorization,content-type,mcp-protocol-version";
    let asks = [("Access-Control-Request-Method", "POST"), ("Access-Control-Request-Headers", wanted)];
    let preflight = |headers: &[(&str, &str)]| http("OPTIONS", &bridge.url, &[&asks, headers].concat(), "");
    let origin = ("Origin", "http://tool.test:81");

    let (status, response) = preflight(&[origin]);
    assert_eq!((status, header(&response, "access-control-allow-origin")), (204, Some(origin.1)));
    assert_eq!(header(&response, "access-control-allow-headers"), Some(wanted));
    for refused in [&[("Origin", "http://tool.test:82")][..], &[("Origin", "null")], &[origin, ("Host", "other.test")]]
    {
        let (status, response) = preflight(refused);
        assert_eq!((status, header(&response, "access-control-allow-origin")), (403, None));
    }

    let bearer = format!("Bearer {}", bridge.token);
    for (token, expected) in [(bearer.as_str(), 200), ("Bearer wrong", 401)] {
        let headers = [&asks[..], &[origin, ("Authorization", token)]].concat();
        let (status, response) = send(&bridge.url, &headers, json!({"id": 1, "method": "tools/list"}));
        assert_eq!((status, header(&response, "access-control-allow-origin")), (expected, Some(origin.1)));
    }
}

#[test]
fn a_cancelled_call_stops_and_another_clients_with_the_same_id_goes_on() {
    let model = Endpoint::start(Reply::Silence);
    let project = Project::start()
        .with_files(&[("tax.py", "def add_tax(price):\n    return price\n")])
        .with_config(&format!("[answer]\nendpoint = '{}'\ntimeout_seconds = 300", model.address));
    let bridge = HttpBridge::start(&project, &[]);
    let (url, bearer) = (bridge.url.as_str(), format!("Bearer {}", bridge.token));
    let send_as = |session: Option<&str>, message: Value| {
        let mut headers = vec![("Authorization", bearer.as_str())];
        headers.extend(session.map(|session| ("Mcp-Session-Id", session)));
        send(url, &headers, message)
    };
    let shake_hands = || {
        let client = json!({"name": "test", "version": "0"});
        let params = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        let (_, response) = send_as(None, json!({"id": 0, "method": "initialize", "params": params}));
        header(&response, "mcp-session-id").unwrap().to_owned()
    };
    let cancel = |session, id: u32| {
        assert_eq!(send_as(session, json!({"method": "notifications/cancelled", "params": {"requestId": id}})).0, 202);
    };
    let (first, second) = (shake_hands(), shake_hands());
    // A client may skip the handshake, or have its label from a bridge that has since been restarted.
    let sessions = [Some(first.as_str()), Some(second.as_str()), Some("earlier"), None];
    let params = json!({"name": "context_answer", "arguments": {"question": "What does add_tax do?"}});
    let call = json!({"id": 1, "method": "tools/call", "params": params});
    std::thread::scope(|scope| {
        let (send_as, call) = (&send_as, &call);
        let calls = sessions.map(|session| scope.spawn(move || send_as(session, call.clone())));
        wait_until("all wait for the model", || model.received().len() == sessions.len());
        cancel(sessions[0], 2);
        for (done, (session, call)) in sessions.into_iter().zip(calls).enumerate() {
            assert!(model.hang_ups() == done && !call.is_finished());
            cancel(session, 1);
            let (status, response) = call.join().unwrap();
            assert!(status == 200 && !response.contains("jsonrpc"), "{response}");
            wait_until("the daemon hangs up on the model", || model.hang_ups() > done);
        }
    });
}

#[test]
fn a_reply_is_json_unless_it_carries_progress() {
    let project = Project::start();
    (0..300).for_each(|n| project.write(format!("m{n}.py"), format!("def f{n}():\n    return {n}\n").repeat(20)));
    let bridge = HttpBridge::start(&project, &[]);
    let bearer = format!("Bearer {}", bridge.token);
    let index = |meta: Value| {
        let params = json!({"name": "index_workspace", "arguments": {"rebuild": true}, "_meta": meta});
        let (_, response) = post(&bridge, &[("Authorization", &bearer)], params);
        assert_contains(&response, "300 files");
        response
    };
    assert_contains(&index(json!({})), "content-type: application/json");
    wait_until("progress comes as server-sent events", || {
        let response = index(json!({"progressToken": 1}));
        response.contains("content-type: text/event-stream") && response.contains("notifications/progress")
    });
}

#[test]
fn the_token_is_private_and_lasts_and_a_weak_one_is_refused() {
    let project = Project::start();
    let first = HttpBridge::start(&project, &[]);
    assert_eq!(HttpBridge::start(&project, &[]).token, first.token);
    assert_eq!(std::fs::metadata(project.folders().state.join("http-token")).unwrap().mode() & 0o777, 0o600);

    let weak = run(project.command(CTX_MCP).args(["--http", "0"]).env("CTXD_HTTP_TOKEN", "secret"));
    assert_contains(&weak.stderr, "CTXD_HTTP_TOKEN: a token needs at least 16");
    let address = first.url.split('/').nth(2).unwrap();
    assert_contains(&run(project.command(CTX_MCP).args(["--http", address])).stderr, "give --http another port");
}
