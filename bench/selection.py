#!/usr/bin/env python3
"""Makes an answer key of which test files run which functions, and scores the `ctx tests` on PATH against it.

`record` runs pytest in a project, and needs the Python that has pytest and the project installed. What runs on import
or in a subprocess is not recorded, so a key is a lower bound. `score` finds functions by name, so a key outlasts edits.
"""

import argparse
import ast
import importlib
import json
import os
import random
import sys
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean
from types import CodeType, FrameType
from typing import Any

from harness import Daemon

Function = ast.FunctionDef | ast.AsyncFunctionDef


class Recorder:
    """A pytest plugin that notes each function that starts while a test, or one of its fixtures, runs."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.started: dict[str, set[tuple[str, int, str]]] = {}
        self.current: set[tuple[str, int, str]] = set()

    def trace(self, frame: FrameType, _event: str, _argument: object) -> None:
        code: CodeType = frame.f_code
        self.current.add((code.co_filename, code.co_firstlineno, code.co_name))

    def pytest_runtest_protocol(self, item: Any) -> None:
        self.current = self.started.setdefault(os.path.relpath(item.path, self.root), set())
        threading.settrace(self.trace)
        sys.settrace(self.trace)

    def pytest_runtest_logfinish(self) -> None:
        sys.settrace(None)
        self.current = set()


def functions(node: ast.AST, prefix: str = "") -> Iterator[tuple[str, Function]]:
    """Those that are not local to another, with their qualified names."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
            yield prefix + child.name, child
        else:
            yield from functions(child, f"{prefix}{child.name}." if isinstance(child, ast.ClassDef) else prefix)


def unique_functions(file: Path) -> dict[str, Function]:
    by_name = defaultdict(list)
    for name, function in functions(ast.parse(file.read_bytes())):
        by_name[name].append(function)
    return {name: found[0] for name, found in by_name.items() if len(found) == 1}


def is_production_code(file: Path, root: Path, test_files: list[str]) -> bool:
    if file.suffix != ".py" or not file.is_relative_to(root) or not file.is_file():
        return False
    path = file.relative_to(root)
    return str(path) not in test_files and not {"test", "tests", "conftest.py", "site-packages"} & set(path.parts)


def record(root: Path, count: int, seed: int, pytest_arguments: list[str]) -> dict[str, Any]:
    os.chdir(root)
    sys.path[0] = str(root)
    recorder = Recorder(root)
    if importlib.import_module("pytest").main(["-q", *pytest_arguments], plugins=[recorder]) > 1:
        sys.exit("pytest could not run the tests")
    runners: dict[str, dict[tuple[int, str], list[str]]] = defaultdict(lambda: defaultdict(list))
    test_files = sorted(recorder.started)
    for test_file in test_files:
        for filename, line, name in recorder.started[test_file]:
            runners[filename][line, name].append(test_file)
    rows = []
    for filename in sorted(runners):
        if is_production_code(file := Path(filename).resolve(), root, test_files):
            for name, function in unique_functions(file).items():
                first_line = min([function.lineno, *(it.lineno for it in function.decorator_list)])
                if tests := runners[filename].get((first_line, function.name)):
                    rows.append({"path": str(file.relative_to(root)), "name": name, "tests": tests})
    if not rows:
        sys.exit(f"the tests ran no function under {root}; install the project with `pip install -e`")
    return {"test_files": test_files, "functions": random.Random(seed).sample(rows, min(count, len(rows)))}


def score(daemon: Daemon, key: dict[str, Any]) -> None:
    known, measures = set(key["test_files"]), defaultdict(list)
    for row in key["functions"]:
        line = unique_functions(daemon.root / row["path"])[row["name"]].lineno
        answer = daemon.ctx("tests", f"{row['path']}:{line}:{row['name'].rpartition('.')[2]}")
        listed, needed = [test["path"] for test in answer["tests"] if test["path"] in known], set(row["tests"])
        if missed := needed.difference(listed):
            print(f"{row['name']} misses {', '.join(sorted(missed))}")
        measures["safe"].append(float(not missed))
        measures["selected"].append(len(listed) / len(known))
        measures["needed"].append(len(needed) / len(known))
        measures["first"].append(float(not needed.isdisjoint(listed[:1])))
        measures["in three"].append(float(not needed.isdisjoint(listed[:3])))
    print(", ".join(f"{name} {fmean(values):.2f}" for name, values in measures.items()))


def edited(text: str, function: Function, number: int) -> str:
    """In turn: a new function, a comment, a new statement in a function, and a new function or method after one."""
    lines, last = text.splitlines(keepends=True), function.body[-1]
    inside, beside = " " * last.col_offset, " " * function.col_offset
    line, addition = [
        (len(lines), f"\n\ndef added_{number}(rows):\n    return len(rows)\n"),
        (last.lineno - 1, f"{inside}# Remark {number}.\n"),
        (last.lineno - 1, f"{inside}added_{number} = {number}\n"),
        (function.end_lineno or 0, f"\n{beside}def added_{number}(self):\n{inside}return {number}\n"),
    ][number % 4]
    return "".join([*lines[:line], addition, *lines[line:]])


def edit(root: Path, key: dict[str, Any], count: int, undo: ExitStack) -> None:
    """Changes the files of some of the key's functions, without changing which tests run them."""
    for number, row in enumerate(random.Random(0).sample(key["functions"], count)):
        file = root / row["path"]
        undo.callback(os.utime, file, ns=(file.stat().st_atime_ns, file.stat().st_mtime_ns))
        undo.callback(file.write_bytes, file.read_bytes())
        file.write_text(edited(file.read_text(), unique_functions(file)[row["name"]], number))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    recording, scoring = commands.add_parser("record"), commands.add_parser("score")
    for command in (recording, scoring):
        command.add_argument("project", type=Path)
        command.add_argument("key", type=Path)
    recording.add_argument("--count", type=int, default=80, help="how many functions to sample")
    recording.add_argument("--seed", type=int, default=0)
    recording.add_argument("--pytest", nargs=argparse.REMAINDER, default=[], help="all that follows goes to pytest")
    scoring.add_argument("--observe", type=Path, metavar="REPORT", help="give this to `ctx observe` first")
    scoring.add_argument("--edits", type=int, default=0, help="then score again after so many edits, and undo them")
    arguments = parser.parse_args()
    root, key = arguments.project.resolve(), arguments.key.resolve()
    if arguments.command == "record":
        key.write_text(json.dumps(record(root, arguments.count, arguments.seed, arguments.pytest), indent=1))
        return
    with tempfile.TemporaryDirectory() as folder, ExitStack() as undo:
        daemon = Daemon(Path(folder) / "home", root)
        daemon.restart_with("embedding.enabled = false")
        try:
            daemon.ctx("index")
            if arguments.observe:
                daemon.ctx("observe", str(arguments.observe.resolve()))
            answers = json.loads(key.read_text())
            score(daemon, answers)
            if arguments.edits:
                edit(root, answers, arguments.edits, undo)
                score(daemon, answers)
        finally:
            daemon.stop()


if __name__ == "__main__":
    main()
