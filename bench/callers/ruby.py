"""Runs a project's tests under TracePoint. This runs the project's code, and needs Ruby 3.1 or later and its gems.

The command is `$RUBY_TESTS`, or else RSpec, or else a Ruby that loads every test in `test/`. Failing tests do no harm.
A call counts for the method that ran, and only on a line that spells its name, `new` or `super`. So operators, and what
a library or `send(name)` calls, are left out. A name on a line where the run never called it is unknown, and so are all
names in templates, tasks and scripts. Calls from production code into test doubles are left out, as ctxd never follows
them.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

NAME = r"[^\W\d]\w*[?!]?"
DEFINITION = re.compile(rf"^[^#]*?\bdef\s+(?:\w+\.)?({NAME}(?:=(?=[\w( ]))?)")
ACCESSORS = re.compile(r"^\s*attr_(?:reader|accessor)\b([^#]*)")
ALIAS = re.compile(rf"\balias(?:_method)?[ (]+:?({NAME}),? +:?({NAME})")
TEST_FOLDERS = {"test", "spec"}
OTHER_SUFFIXES = {"", ".erb", ".gemspec", ".rake", ".ru"}
SKIPPED_FOLDERS = {".git", "node_modules", "tmp", "vendor"}
LOAD_TESTS = """ruby -Ilib -Itest -e 'Dir["test/**/{test_*,*_test}.rb"].sort.each { |f| require "./#{f}" }'"""
Site = tuple[str, int]


def definitions(line: str) -> list[str]:
    """An accessor has one name for its reader and its writer."""
    accessors = ACCESSORS.match(line)
    return re.findall(rf":({NAME})", accessors[1]) if accessors else DEFINITION.findall(line)


def is_test(path: str) -> bool:
    return not TEST_FOLDERS.isdisjoint(Path(path).parts)


def read_files(root: Path, suffixes: set[str]) -> dict[str, list[str]]:
    paths = sorted(it.relative_to(root) for it in root.rglob("*") if it.suffix in suffixes and it.is_file())
    kept = (it for it in paths if SKIPPED_FOLDERS.isdisjoint(it.parts))
    return {it.as_posix(): (root / it).read_bytes().decode(errors="replace").split("\n") for it in kept}


def run_tests(root: Path, names: set[str]) -> Iterator[list[str]]:
    command = os.environ.get("RUBY_TESTS") or ("rspec" if (root / "spec").is_dir() else LOAD_TESTS)
    options = f"-r{Path(__file__).with_name('ruby_trace.rb')} {os.environ.get('RUBYOPT', '')}"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "names").write_text("\n".join(names))
        environment = {**os.environ, "RUBYOPT": options, "CALLERS_ROOT": f"{root}/", "CALLERS_FOLDER": folder}
        subprocess.run(command, shell=True, cwd=root, env=environment, stdout=sys.stderr, check=False)
        for file in Path(folder).glob("*.tsv"):
            yield from (row.split("\t") for row in file.read_text(errors="replace").splitlines())


def spelled_names(lines: list[str], aliases: dict[str, set[str]]) -> Iterator[set[str]]:
    """For each line, the names of the methods that it may call."""
    method = ""
    for line in lines:
        words = set(re.findall(NAME, DEFINITION.sub("", line)))
        method = next(iter(DEFINITION.findall(line)), method)
        words |= {method} if "super" in words else set()
        words |= {"initialize"} if words & {"new", "raise", "fail"} else set()
        words |= {original for word in words for original in aliases.get(word, ())}
        yield words | {f"{word}=" for word in re.findall(r"(\w+) *(?:[-+*|&]*=(?![=>~])|,.* = )", line)}


def record(folder: Path) -> dict[str, Any]:
    texts = read_files(folder, {".rb"})
    calls: dict[tuple[str, int, str], set[Site]] = {}
    aliases: dict[str, set[str]] = defaultdict(set)
    for path, lines in texts.items():
        for number, line in enumerate(lines, 1):
            calls.update({(path, number, name): set() for name in definitions(line)})
            for new, original in ALIAS.findall(line):
                aliases[new].add(original)
    names = {name for _, _, name in calls}
    spelled = {
        (path, number): words & names
        for path, lines in (texts | read_files(folder, OTHER_SUFFIXES)).items()
        for number, words in enumerate(spelled_names(lines, aliases), 1)
    }

    def site(path: str, line: str) -> Site:
        return os.path.relpath(folder / path, folder), int(line)

    bound: set[tuple[Site, str]] = set()
    for path, line, used, name, home, home_line in run_tests(folder, {*names, *aliases, *(f"{it}=" for it in names)}):
        caller, place = site(path, line), site(home, home_line)
        if caller[0] not in texts:
            continue
        bound |= {(caller, used), (caller, name)}
        function = next((it for it in [(*place, name), (*place, name.rstrip("="))] if it in calls), None)
        if function and function[2] in spelled.get(caller, ()) and (is_test(caller[0]) or not is_test(place[0])):
            calls[function].add(caller)
    return {
        "functions": [
            {"name": name, "path": path, "line": line, "calls": sorted(sites)}
            for (path, line, name), sites in calls.items()
        ],
        "unknown": [[*at, name] for at, words in spelled.items() for name in sorted(words) if (at, name) not in bound],
    }
