//! Every request gets a reply under its id, however it is written and on either transport.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::{CTX_MCP, HttpBridge, Mcp, Project, assert_contains, http};

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const HALF_AN_EMOJI: &str = r#"{"jsonrpc": "2.0", "id": 7, "method": "tools/call",
    "params": {"name": "memory_store", "arguments": {"content": "cut short \ud83d"}}}"#;

/// Each with the id and the code of its reply.
fn malformed() -> Vec<(String, Value, i32)> {
    let id_last = |params: &str| format!(r#"{{"method": "ping", "params": {params}, "jsonrpc": "2.0", "id": "z,}}"}}"#);
    vec![
        ("hello".into(), Value::Null, PARSE_ERROR),
        (r#"{"jsonrpc": "2.0", "id": 1, "method": "pi"#.into(), json!(1), PARSE_ERROR),
        (r#"{"jsonrpc": "2.0", "id": 2, "method": "ping"} x"#.into(), json!(2), PARSE_ERROR),
        (id_last(r#"{"id": 9, "a": NaN, "b": "\"}\q"}"#), json!("z,}"), PARSE_ERROR),
        (id_last(&format!("{}{}", "[".repeat(500), "]".repeat(500))), json!("z,}"), PARSE_ERROR),
        (id_last(&format!("\"{}\"", "a".repeat(17 << 20))), json!("z,}"), INVALID_REQUEST),
        (r#"{"id": 3, "method": "ping"}"#.into(), json!(3), INVALID_REQUEST),
        (r#"{"jsonrpc": "2.0", "id": 4}"#.into(), json!(4), INVALID_REQUEST),
        (r#"{"jsonrpc": "2.0", "id": 1.5, "method": "ping"}"#.into(), json!(1.5), INVALID_REQUEST),
        (r#"{"jsonrpc": "2.0", "id": null, "method": "ping"}"#.into(), Value::Null, INVALID_REQUEST),
        ("[]".into(), Value::Null, INVALID_REQUEST),
    ]
}

fn send_line(mcp: &mut Mcp, line: impl AsRef<[u8]>) {
    mcp.process.child.stdin.as_mut().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
}

#[test]
fn a_malformed_line_is_answered_and_the_session_goes_on() {
    let project = Project::start();
    let mut mcp = Mcp::without_handshake(&mut project.command(CTX_MCP));
    for unanswered in ["", r#"{"jsonrpc": "2.0", "id": 1, "result": {}}"#, r#"{"method": "notifications/initialized"}"#]
    {
        send_line(&mut mcp, unanswered);
    }
    mcp.initialize("2025-06-18");
    assert_eq!(mcp.notifications, [Value::Null; 0]);

    for (line, id, code) in malformed() {
        send_line(&mut mcp, &line);
        let reply = mcp.receive();
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(code)), "{reply}");
    }
    send_line(&mut mcp, b"{\"method\": \"caf\xe9\", \"id\": 5}");
    assert_eq!(mcp.receive()["id"], 5);
    send_line(&mut mcp, r#"[{"jsonrpc": "2.0", "id": 6, "method": "ping"}, {"jsonrpc": "2.0", "method": "a"}]"#);
    assert_eq!(mcp.receive().as_array().unwrap().iter().map(|reply| &reply["id"]).collect::<Vec<_>>(), [6]);

    send_line(&mut mcp, HALF_AN_EMOJI.replace('\n', ""));
    assert_eq!(mcp.receive()["id"], 7);
    assert_contains(&mcp.call("memory_find", json!({})), "cut short \u{fffd}");
}

#[test]
fn a_last_request_needs_no_line_end() {
    let project = Project::start();
    let mut mcp = project.mcp();
    mcp.process.child.stdin.take().unwrap().write_all(br#"{"jsonrpc": "2.0", "id": 8, "method": "ping"}"#).unwrap();
    assert_eq!(mcp.receive()["id"], 8);
}

#[test]
fn a_malformed_body_is_answered() {
    let project = Project::start();
    let bridge = HttpBridge::start(&project, &[]);
    let bearer = format!("Bearer {}", bridge.token);
    let accept = ("Accept", "application/json, text/event-stream");
    let headers = [("Content-Type", "application/json"), accept, ("Authorization", &bearer)];
    let post = |body: &str| {
        let (status, response) = http("POST", &bridge.url, &headers, body);
        (status, serde_json::from_str::<Value>(response.split_once("\r\n\r\n").unwrap().1).unwrap())
    };
    for (body, id, code) in malformed() {
        let (status, reply) = post(&body);
        assert!([400, 413].contains(&status), "{status}");
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(code)), "{reply}");
    }
    assert_contains(post(HALF_AN_EMOJI).1["result"]["content"][0]["text"].as_str().unwrap(), "stored");
    assert_eq!(http("POST", &bridge.url, &[&headers[..], &[("Host", "other.test")]].concat(), "hello").0, 403);
}

#[test]
fn the_argument_that_gemini_adds_is_passed_over() {
    let project = Project::start().with_files(&[("a.txt", "needle\n")]);
    assert_contains(&project.mcp().call("grep", json!({"pattern": "needle", "wait_for_previous": true})), "a.txt");
}
