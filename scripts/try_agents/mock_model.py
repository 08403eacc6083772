"""A model on loopback that calls one tool and then ends its turn, in the APIs of Anthropic, OpenAI and Gemini.

It is also the agents' proxy, and refuses to lead anywhere.
"""

import json
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]

TOOL = "grep"
ARGUMENTS = {"pattern": "fn renew_lease"}
LAST_WORDS = "We decided to keep the lease."


@dataclass
class Request:
    path: str
    authorization: str
    body: Json


def strings(value: object) -> Iterator[str]:
    """Every text in a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def our_tools(body: Json) -> dict[str, Json]:
    """The tools of ctxd that a request shows the model in full, each with the fields that name it in a call."""
    found: dict[str, Json] = {}
    for tool in body.get("tools", []):
        if tool.get("type") == "namespace" and "ctxd" in tool["name"]:
            found |= {it["name"]: {"name": it["name"], "namespace": tool["name"]} for it in tool["tools"]}
            continue
        for it in tool.get("functionDeclarations", [tool]):
            if "ctxd_" in it.get("name", "") and not it.get("defer_loading"):
                found[it["name"].split("ctxd_")[1].lstrip("_")] = {"name": it["name"]}
    return found


def anthropic(body: Json) -> list[Json]:
    tool = our_tools(body).get(TOOL)
    calls = tool and "tool_result" not in strings(body["messages"])
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": LAST_WORDS}
    if tool and calls:
        block = {"type": "tool_use", "id": "toolu_1", "input": {}, **tool}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(ARGUMENTS)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{len(body['messages'])}", "type": "message", "role": "assistant", "model": body["model"]}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if calls else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai(body: Json) -> list[Json]:
    tool = our_tools(body).get(TOOL)
    item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": LAST_WORDS}]}
    if tool and "function_call_output" not in strings(body["input"]):
        item = {"type": "function_call", "call_id": "call_1", "arguments": json.dumps(ARGUMENTS), **tool}
    return [
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "resp_1"}},
    ]


def gemini(body: Json) -> list[Json]:
    tool = our_tools(body).get(TOOL)
    part: Json = {"text": LAST_WORDS}
    if tool and not any("functionResponse" in it for content in body["contents"] for it in content["parts"]):
        part = {"functionCall": {"args": {**ARGUMENTS, "wait_for_previous": True}, **tool}}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


STREAMED = {"/v1/messages": anthropic, "/v1/responses": openai, ":streamGenerateContent": gemini}


class MockModel(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.requests: list[Request] = []
        self.refused_hosts: set[str] = set()
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    server: MockModel

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.split("?")[0]
        self.server.requests.append(Request(path, self.headers.get("Authorization", ""), body))
        if api := next((api for ending, api in STREAMED.items() if path.endswith(ending)), None):
            events = [(f"event: {it['type']}\n" if "type" in it else "", json.dumps(it)) for it in api(body)]
            self.reply("text/event-stream", "".join(f"{name}data: {data}\n\n" for name, data in events))
        elif path.endswith("/chat/completions"):
            self.reply("application/json", json.dumps({"choices": [{"message": {"content": "It renews [1]."}}]}))
        else:
            self.send_error(404)

    def do_CONNECT(self) -> None:
        self.server.refused_hosts.add(self.path)
        self.send_error(403)

    def reply(self, kind: str, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, format: str, *args: object) -> None:
        pass
