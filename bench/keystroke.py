#!/usr/bin/env python3
"""Prints the time from a keystroke to an answer through `ctx lsp`, for a Django source tree and the `ctx` on PATH.

Each sample types one character into a buffer that is never saved, asks one question, and checks the answer against
that very text. The files are those of 200 random functions, so large ones come up as often as they are worked in.
"""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import workload
from harness import SETTLE_SECONDS, Daemon, commit_copy, spread

# So many of the files that were edited last stay open and unsaved.
UNSAVED_FILES = 5


class Editor:
    """Speaks to `ctx lsp` on standard input and output."""

    def __init__(self, daemon: Daemon) -> None:
        pipe = subprocess.PIPE
        child = subprocess.Popen(["ctx", "lsp"], cwd=daemon.root, env=daemon.environment, stdin=pipe, stdout=pipe)
        if not (child.stdin and child.stdout):
            raise RuntimeError("the server has no pipes")
        self.child, self.input, self.output = child, child.stdin, child.stdout
        self.last_number = 0
        nested = {"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}
        self.request("initialize", {"rootUri": daemon.root.as_uri(), "capabilities": nested})
        self.notify("initialized", {})

    def number(self) -> int:
        self.last_number += 1
        return self.last_number

    def notify(self, method: str, params: Mapping[str, Any], **more: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def request(self, method: str, params: Mapping[str, Any]) -> Any:
        number = self.number()
        self.notify(method, params, id=number)
        while header := self.output.readline():
            self.output.readline()
            message = json.loads(self.output.read(int(header.split()[1])))
            if message.get("id") == number and "method" not in message:
                return message["result"]
        raise RuntimeError(f"the server left during {method}")

    def __enter__(self) -> "Editor":
        return self

    def __exit__(self, *_: object) -> None:
        self.child.communicate()


@dataclass
class Buffer:
    """A file with a function added, whose name grows by a letter with each keystroke."""

    uri: str
    saved: str
    name: str

    def text(self) -> str:
        added = f"from django.utils.text import slugify as to_slug\ndef {self.name}():\n    return to_slug('')\n"
        return f"{self.saved}\n{added}"

    def line(self, below_import: int) -> int:
        return self.saved.count("\n") + 1 + below_import

    def at(self, line: int, character: int) -> dict[str, Any]:
        position = {"line": line, "character": character}
        return {"textDocument": {"uri": self.uri}, "position": position, "context": {"includeDeclaration": True}}


def definition(editor: Editor, buffer: Buffer, _: workload.Function) -> bool:
    found = editor.request("textDocument/definition", buffer.at(buffer.line(2), len("    return ")))
    return bool(found) and found[0]["uri"].endswith("django/utils/text.py")


def hover(editor: Editor, buffer: Buffer, _: workload.Function) -> bool:
    found = editor.request("textDocument/hover", buffer.at(buffer.line(1), len("def ")))
    return f"def {buffer.name}()" in found["contents"]["value"]


def outline(editor: Editor, buffer: Buffer, _: workload.Function) -> bool:
    found = editor.request("textDocument/documentSymbol", {"textDocument": {"uri": buffer.uri}})
    return bool(found[-1]["name"] == buffer.name)


def lenses(editor: Editor, buffer: Buffer, _: workload.Function) -> bool:
    found = editor.request("textDocument/codeLens", {"textDocument": {"uri": buffer.uri}})
    name_end = {"line": buffer.line(1), "character": len(f"def {buffer.name}")}
    # Test code has no lenses.
    return bool(found[-1]["range"]["end"] == name_end) if found else "test" in buffer.uri.rpartition("/django/")[2]


def references(editor: Editor, buffer: Buffer, function: workload.Function) -> bool:
    line = function.line - 1
    found = editor.request("textDocument/references", buffer.at(line, buffer.saved.split("\n")[line].index("def ") + 4))
    return any(place["uri"] == buffer.uri and place["range"]["start"]["line"] == line for place in found)


QUESTIONS: dict[str, Callable[[Editor, Buffer, workload.Function], bool]] = {
    "definition in another file": definition,
    "hover on the name being typed": hover,
    "document symbols": outline,
    "code lenses, unresolved": lenses,
    "references of the random function": references,
}


def measure(editor: Editor, functions: list[workload.Function]) -> dict[str, list[float]]:
    samples: dict[str, list[float]] = {name: [] for name in QUESTIONS}
    unsaved: list[str] = []
    for count, function in enumerate(functions):
        buffer = Buffer(function.file.as_uri(), function.file.read_text(), f"typed_{count}_")
        if buffer.uri not in unsaved:
            unsaved.append(buffer.uri)
            opened = {"uri": buffer.uri, "languageId": "python", "version": editor.number(), "text": buffer.saved}
            editor.notify("textDocument/didOpen", {"textDocument": opened})
        if len(unsaved) > UNSAVED_FILES:
            editor.notify("textDocument/didClose", {"textDocument": {"uri": unsaved.pop(0)}})
        for name, ask in QUESTIONS.items():
            buffer.name += "x"
            document, changes = {"uri": buffer.uri, "version": editor.number()}, [{"text": buffer.text()}]
            start = time.perf_counter()
            editor.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})
            if not ask(editor, buffer, function):
                raise RuntimeError(f"{name}: a wrong answer in {function.file}, at line {function.line}")
            samples[name].append((time.perf_counter() - start) * 1000)
    return samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("django", type=Path, help="a Django source tree, which is copied and left as it is")
    source = parser.parse_args().django
    with tempfile.TemporaryDirectory(prefix="ctxd-bench-") as folder:
        scratch = Path(folder).resolve()
        with Daemon(scratch / "home", commit_copy(source, scratch / "django")) as daemon:
            daemon.restart_with("embedding.enabled = false")
            daemon.ctx("index", "--wait", "text")
            time.sleep(SETTLE_SECONDS)
            with Editor(daemon) as editor:
                samples = measure(editor, workload.random_functions(daemon.root / "django"))
    print("| A keystroke, then | ctxd |\n|---|---|")
    for name, times in samples.items():
        print(f"| {name} | {spread(times)} |")
    print(f"| all of these (target: p95 30 ms) | {spread(it for times in samples.values() for it in times)} |")


if __name__ == "__main__":
    main()
