"""What the oracles share that ask a language server what each name means that looks like a call.

They do not ask for references, since servers add to a method's references those of its relatives.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

# The protocol's numbers for a method, a constructor and a function.
FUNCTION_KINDS = {6, 9, 12}
COMMENT_LINE = re.compile(r"\s*(//|/\*|\*\s)")
# A path, a line from 0, and a column in UTF-16 units.
Place = tuple[str, int, int]


class Server:
    """A language server on standard input and output, which is asked one thing at a time."""

    def __init__(
        self,
        command: Sequence[str],
        root: Path,
        environment: Mapping[str, str] | None = None,
        options: Mapping[str, Any] | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        pipe = subprocess.PIPE
        self.child = subprocess.Popen(command, cwd=root, env=environment, stdin=pipe, stdout=pipe)
        self.root, self.settings, self.last_id = root, settings, 0
        self.notifications: set[str] = set()
        capabilities = {
            "workspace": {"configuration": True},
            "textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}},
        }
        self.request(
            "initialize",
            {
                "processId": None,
                "rootUri": root.as_uri(),
                "capabilities": capabilities,
                "initializationOptions": options,
            },
        )
        self.send({"method": "initialized", "params": {}})

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.child.kill()
        self.child.communicate()

    def send(self, message: Mapping[str, Any]) -> None:
        assert self.child.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.child.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.child.stdin.flush()

    def receive(self) -> dict[str, Any]:
        """The next message. A request of the server has been answered."""
        assert self.child.stdout
        length = 0
        while (header := self.child.stdout.readline()) != b"\r\n":
            if not header:
                sys.exit("the language server left")
            if header.lower().startswith(b"content-length:"):
                length = int(header.partition(b":")[2])
        message: dict[str, Any] = json.loads(self.child.stdout.read(length))
        if message.get("method") == "workspace/configuration":
            self.send({"id": message["id"], "result": [self.settings for _ in message["params"]["items"]]})
        elif "method" in message and "id" in message:
            self.send({"id": message["id"], "result": None})
        elif "method" in message:
            self.notifications.add(message["method"])
        return message

    def request(self, method: str, params: Mapping[str, Any]) -> Any:
        """None if the server reports an error."""
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        while (message := self.receive()).get("id") != self.last_id or "method" in message:
            pass
        return message.get("result")

    def wait_for(self, notification: str) -> None:
        while notification not in self.notifications:
            self.receive()

    @contextmanager
    def opened(self, file: Path, language: str) -> Iterator[tuple[dict[str, str], list[str]]]:
        """Gives how requests name the file, and its lines."""
        text, document = file.read_text(encoding="utf-8-sig", errors="replace"), {"uri": file.as_uri()}
        opened = {**document, "languageId": language, "version": 1, "text": text}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": opened}})
        yield document, text.split("\n")
        self.send({"method": "textDocument/didClose", "params": {"textDocument": document}})

    def ask_at(self, method: str, document: Mapping[str, str], line: int, column: int) -> list[dict[str, Any]]:
        found = self.request(method, {"textDocument": document, "position": {"line": line, "character": column}}) or []
        return found if isinstance(found, list) else [found]


def flattened(symbols: Sequence[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for symbol in symbols:
        yield symbol
        yield from flattened(symbol.get("children") or [])


def start_of(file: Path | str, span: Mapping[str, Any]) -> Place:
    return str(file), span["start"]["line"], span["start"]["character"]


def place_of(location: Mapping[str, Any]) -> Place:
    return start_of(unquote(urlparse(location["uri"]).path), location["range"])


def column_of(line: str, index: int) -> int:
    return len(line[:index].encode("utf-16-le")) // 2


def first_spelling(name: str, lines: Sequence[str], span: Mapping[str, Any]) -> dict[str, Any] | None:
    """Where a symbol has its name, for the answers that do not say."""
    for number in range(span["start"]["line"], min(span["end"]["line"] + 1, len(lines))):
        if not COMMENT_LINE.match(lines[number]) and (found := re.search(rf"\b{re.escape(name)}\b", lines[number])):
            return {"start": {"line": number, "character": column_of(lines[number], found.start())}}
    return None


@dataclass
class Declared:
    """A symbol of a file, as the server lists it."""

    name: str
    kind: int
    # Where its name stands, and where all of it begins.
    place: Place
    start: Place
    text: str
    # What a macro or a comment declares has no name of its own in the code.
    is_spelled: bool


def declared_in(server: Server, document: Mapping[str, str], file: Path, lines: Sequence[str]) -> Iterator[Declared]:
    for symbol in flattened(server.request("textDocument/documentSymbol", {"textDocument": document}) or []):
        name, whole = symbol["name"].rpartition("::")[2], symbol.get("range") or symbol["location"]["range"]
        if named := symbol.get("selectionRange") or first_spelling(name, lines, whole):
            place = start_of(file, named)
            is_spelled = name.isidentifier() and name in lines[place[1]] and not COMMENT_LINE.match(lines[place[1]])
            text = "\n".join(lines[whole["start"]["line"] : whole["end"]["line"] + 1])
            yield Declared(name, symbol["kind"], place, start_of(file, whole), text, is_spelled)


def calls_in(pattern: re.Pattern[str], lines: Sequence[str]) -> Iterator[tuple[int, re.Match[str]]]:
    """Each match with its line, from 0."""
    for number, line in enumerate(lines):
        if not COMMENT_LINE.match(line):
            yield from ((number, call) for call in pattern.finditer(line))


class Key:
    """Gathers the functions of a project under whatever the server knows them by, and then their calls."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.functions: list[dict[str, Any]] = []
        self.by_identity: dict[Hashable, list[dict[str, Any]]] = defaultdict(list)
        self.unknown: set[tuple[str, int, str]] = set()

    def site(self, file: Path, line: int) -> tuple[str, int]:
        return file.relative_to(self.root).as_posix(), line + 1

    def add_function(self, file: Path, declared: Declared, identities: Iterable[Hashable]) -> None:
        path, line = self.site(file, declared.place[1])
        function = {"name": declared.name, "path": path, "line": line, "calls": []}
        self.functions.append(function)
        for identity in identities:
            self.by_identity[identity].append(function)

    def add_call(self, file: Path, line: int, identities: Iterable[Hashable]) -> None:
        for function in (it for identity in identities for it in self.by_identity.get(identity, [])):
            if self.site(file, line) not in function["calls"][-1:]:
                function["calls"].append(self.site(file, line))

    def add_unknown(self, file: Path, line: int, name: str) -> None:
        self.unknown.add((*self.site(file, line), name))

    def finish(self) -> dict[str, Any]:
        # A server may not know a name in another case, although the language does.
        names = defaultdict(set)
        for function in self.functions:
            names[function["name"].lower()].add(function["name"])
        unknown = {(path, line, name) for path, line, word in self.unknown for name in names[word.lower()]}
        return {"functions": self.functions, "unknown": sorted(unknown)}
