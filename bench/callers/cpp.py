"""Asks clangd, which must be on PATH. The project needs a `compile_commands.json` in its root or in `build`.

It asks for `symbolInfo`, which comes from the compiler alone: a definition is guessed by spelling where that has no
answer. A constructor counts as called where the line spells its class. Code that this build leaves out is unknown.
"""

import json
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from language_server import FUNCTION_KINDS, Declared, Key, Place, Server, calls_in, column_of, declared_in, place_of

CALL = re.compile(r"(?<![\w~])(?P<name>[^\W\d]\w*)\s*(<[\w:\s,*&<>]*>\s*)?(?P<bracket>[({])")
CONSTRUCTOR = 9
PURE_VIRTUAL = re.compile(r"\)[\w\s&]*=\s*0\b")
HEADER_SUFFIXES = {".h", ".hh", ".hpp", ".hxx"}
SOURCE_SUFFIXES = {".c", ".cc", ".cpp", ".cxx"}


def symbols_at(server: Server, document: Mapping[str, str], line: int, column: int) -> dict[str, str]:
    """The name of each symbol by its USR, which is the same in all files."""
    found = server.ask_at("textDocument/symbolInfo", document, line, column)
    return {it["usr"]: (it["name"] or "").partition("<")[0] for it in found if it.get("usr")}


class Recording:
    def __init__(self, server: Server) -> None:
        self.server, self.key = server, Key(server.root)
        self.usrs: dict[Place, list[str]] = {}
        # Each with where its prototype stands, whose USR differs if a parameter is `const` in only one of them.
        self.bodies: list[tuple[Path, Declared, list[Place]]] = []
        self.constructors: set[str] = set()

    def read_functions(self, file: Path) -> None:
        with self.server.opened(file, "cpp") as (document, lines):
            for declared in declared_in(self.server, document, file, lines):
                if declared.kind not in FUNCTION_KINDS:
                    continue
                self.usrs[declared.place] = list(symbols_at(self.server, document, *declared.place[1:]))
                if declared.kind == CONSTRUCTOR:
                    self.constructors.add(declared.name)
                if declared.is_spelled and ("}" in declared.text or PURE_VIRTUAL.search(declared.text)):
                    found = self.server.ask_at("textDocument/declaration", document, *declared.place[1:])
                    self.bodies.append((file, declared, [place_of(it) for it in found]))

    def add_functions(self) -> None:
        for file, declared, prototypes in self.bodies:
            own = self.usrs[declared.place]
            # Only the parameters may differ, since the answer for an override may be the method of its base.
            heads = tuple(usr.partition(f"@{declared.name}#")[0] + f"@{declared.name}#" for usr in own)
            others = {usr for place in prototypes for usr in self.usrs.get(place, []) if usr.startswith(heads)}
            self.key.add_function(file, declared, {*own, *others})

    def read_calls(self, file: Path) -> None:
        ours = self.key.by_identity.keys()
        with self.server.opened(file, "cpp") as (document, lines):
            for line, call in calls_in(CALL, lines):
                name, bracket = (column_of(lines[line], call.start(part)) for part in ("name", "bracket"))
                if (str(file), line, name) in self.usrs:
                    continue
                # In `Cart cart(1)`, the class stands before the name.
                words = re.findall(r"\w+", lines[line][: call.end()])
                found, unknown = symbols_at(self.server, document, line, name), []
                if not found:
                    unknown = words
                elif len(found.keys() & ours) > 1:
                    unknown = [call["name"]]
                elif found.keys() & ours:
                    # An annotation such as `REQUIRES(mutex)` is answered with the function that it stands on.
                    called = [usr for usr, word in found.items() if word == call["name"] and call["bracket"] == "("]
                    self.key.add_call(file, line, called)
                else:
                    at_bracket = symbols_at(self.server, document, line, bracket)
                    made = [usr for usr, word in at_bracket.items() if usr in ours and word in words]
                    self.key.add_call(file, line, made)
                    unknown = [] if made else [word for word in words if word in self.constructors]
                for word in unknown:
                    self.key.add_unknown(file, line, word)


def record(folder: Path) -> dict[str, Any]:
    databases = [it for it in (folder / "compile_commands.json", folder / "build/compile_commands.json") if it.exists()]
    if not databases:
        sys.exit(f"{folder} has no compile_commands.json: try `cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON`")
    compiled = {(Path(it["directory"]) / it["file"]).resolve() for it in json.loads(databases[0].read_text())}
    everything = [it for it in sorted(folder.rglob("*")) if not it.is_relative_to(folder / "build")]
    files = [it for it in everything if it in compiled or it.suffix in HEADER_SUFFIXES]
    command = ["clangd", "--background-index=false", "--clang-tidy=false", "--enable-config=false", "--log=error"]
    with Server([*command, f"--compile-commands-dir={databases[0].parent}"], folder) as server:
        recording = Recording(server)
        for file in files:
            recording.read_functions(file)
        recording.add_functions()
        for file in files:
            recording.read_calls(file)
    for file in (it for it in everything if it.suffix in SOURCE_SUFFIXES and it not in compiled):
        for line, word in calls_in(re.compile(r"\w+"), file.read_text(errors="replace").split("\n")):
            recording.key.add_unknown(file, line, word[0])
    return recording.key.finish()
