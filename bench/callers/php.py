"""Asks Intelephense (`npm install intelephense`), which must be on PATH. Dependencies need not be installed: a call
whose receiver comes out of one is then unknown."""

import os
import re
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from language_server import FUNCTION_KINDS, Key, Place, Server, calls_in, column_of, declared_in, place_of

# A class that is made, or a name before arguments, but not before the `(...)` that makes a closure.
CALL = re.compile(
    r"(?P<made>\bnew\s+[\w\\]*?|#\[[\w\\]*?)?(?<![\w$])(?P<name>[^\W\d]\w*)(?(made)(?![\w\\])|\s*\((?!\.\.\.\)))"
)
SETTINGS = {"telemetry": {"enabled": False}, "diagnostics": {"enable": False}}


def is_dependency(file: Path) -> bool:
    return any(it.name == "vendor" and it.with_name("composer.json").exists() for it in file.parents)


def places_of(location: dict[str, Any], namesakes: set[Place]) -> list[Place]:
    """A definition may be given as its name or as all of it, with or without its docblock."""
    start = place_of(location)
    end = (start[0], location["range"]["end"]["line"], location["range"]["end"]["character"])
    return [start, *sorted(it for it in namesakes if start <= it <= end)[:1]]


def read(server: Server, files: list[Path]) -> dict[str, Any]:
    key = Key(server.root)
    names: dict[str, set[Place]] = defaultdict(set)
    for file in files:
        with server.opened(file, "php") as (document, lines):
            for declared in declared_in(server, document, file, lines):
                names[declared.name.lower()].add(declared.place)
                if declared.kind in FUNCTION_KINDS and declared.is_spelled:
                    key.add_function(file, declared, {declared.place, declared.start})
    for file in files:
        with server.opened(file, "php") as (document, lines):
            for line, call in calls_in(CALL, lines):
                column, namesakes = column_of(lines[line], call.start("name")), names[call["name"].lower()]
                if (str(file), line, column) in namesakes:
                    continue
                found = server.ask_at("textDocument/definition", document, line, column)
                key.add_call(file, line, [place for it in found for place in places_of(it, namesakes)])
                if not found:
                    key.add_unknown(file, line, "__construct" if call["made"] else call["name"])
    return key.finish()


def record(folder: Path) -> dict[str, Any]:
    files = sorted(it for ending in ("*.php", "*.phtml") for it in folder.rglob(ending) if not is_dependency(it))
    with tempfile.TemporaryDirectory() as home:
        environment = {"PATH": os.environ["PATH"], "HOME": home}
        options = {"storagePath": home, "globalStoragePath": home}
        with Server(["intelephense", "--stdio"], folder, environment, options, SETTINGS) as server:
            server.wait_for("indexingEnded")
            return read(server, files)
