#!/usr/bin/env python3
"""Makes an answer key of which lines call which functions, and scores the `ctx graph callers` on PATH against it.

`record` asks a compiler, a language server or a recorded run, through `record(folder)` of callers/LANGUAGE.py. A key is

    {"functions": [{"name", "path", "line", "calls": [[path, line], ...]}], "unknown": [[path, line, name], ...]}

Paths start at the project's root, and a line is that of the name, from 1. `functions` also has those that nothing
calls, since they make a name ambiguous. `unknown` has the sites that the oracle could not bind: an edge there counts
neither way.

Precision and recall count the calls that ctxd gives as known uses, and recall with leads counts every edge. All three
are averaged over functions. A name is ambiguous if the key has several functions of that name.
"""

import argparse
import importlib
import json
import random
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from harness import Daemon

RECORDERS = Path(__file__).resolve().with_suffix("")
Site = tuple[str, int]


@dataclass
class Comparison:
    """The call sites of one function: as the key has them, as ctxd knows them, and with ctxd's leads."""

    expected: set[Site]
    known: set[Site]
    listed: set[Site]

    def differences(self) -> list[tuple[str, Site]]:
        false = [("false", site) for site in sorted(self.known - self.expected)]
        missed = sorted(self.expected - self.known)
        return false + [("lead" if site in self.listed else "missed", site) for site in missed]


def record(language: str, root: Path) -> dict[str, Any]:
    sys.path.insert(0, str(RECORDERS))
    key: dict[str, Any] = importlib.import_module(language).record(root)
    if not any(function["calls"] for function in key["functions"]):
        sys.exit(f"found no call of a function under {root}")
    return key


def samples(functions: list[dict[str, Any]], count: int, seed: int) -> dict[str, list[dict[str, Any]]]:
    definitions = Counter(function["name"] for function in functions)
    called = sorted((it for it in functions if it["calls"]), key=lambda it: (it["path"], it["line"], it["name"]))
    groups = {
        "ambiguous": [it for it in called if definitions[it["name"]] > 1],
        "unique": [it for it in called if definitions[it["name"]] == 1],
    }
    return {name: random.Random(seed).sample(group, min(count, len(group))) for name, group in groups.items() if group}


def position(function: dict[str, Any]) -> str:
    return f"{function['path']}:{function['line']}:{function['name']}"


def compare(daemon: Daemon, function: dict[str, Any], unknown: set[Site]) -> Comparison:
    try:
        answer = daemon.ctx("graph", "callers", position(function), "--syntax-only", "--limit", "5000")
    except (RuntimeError, json.JSONDecodeError) as error:
        print(f"no answer for {position(function)}, so all its calls count as missed: {error}", file=sys.stderr)
        answer = {}
    edges = answer.get("edges", [])
    calls = [edge for edge in edges if edge["kind"].lower().endswith("call")]
    known = {(it["path"], it["line"]) for it in calls if it["evidence"].lower().endswith(("resolved", "scoped"))}
    expected = {(path, line) for path, line in function["calls"]}
    return Comparison(expected, known - (unknown - expected), {(edge["path"], edge["line"]) for edge in edges})


def print_differences(root: Path, function: dict[str, Any], comparison: Comparison) -> None:
    if differences := comparison.differences():
        print(position(function))
    for verdict, (path, line) in differences:
        text = b"".join((root / path).read_bytes().split(b"\n")[line - 1 : line]).decode(errors="replace")
        print(f"  {verdict:6} {path}:{line}: {text.strip()[:120]}")


def figures(comparisons: list[Comparison]) -> str:
    measures = {
        "precision": [len(it.known & it.expected) / len(it.known) for it in comparisons if it.known],
        "recall": [len(it.known & it.expected) / len(it.expected) for it in comparisons],
        "with leads": [len(it.listed & it.expected) / len(it.expected) for it in comparisons],
    }
    means = [f"{name} {fmean(values):.3f}" if values else f"no {name}" for name, values in measures.items()]
    return f"{len(comparisons)} functions, {sum(len(it.expected) for it in comparisons)} calls, {', '.join(means)}"


def score(daemon: Daemon, key: dict[str, Any], count: int, seed: int, verbose: bool) -> None:
    unknown: dict[str, set[Site]] = defaultdict(set)
    for path, line, name in key["unknown"]:
        unknown[name].add((path, line))
    rows = []
    for group, functions in samples(key["functions"], count, seed).items():
        comparisons = [compare(daemon, function, unknown[function["name"]]) for function in functions]
        if verbose:
            for function, comparison in zip(functions, comparisons, strict=True):
                print_differences(daemon.root, function, comparison)
        rows.append(f"{group}: {figures(comparisons)}")
    print("\n".join(rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    recording, scoring = commands.add_parser("record"), commands.add_parser("score")
    recorders = [file.stem for file in sorted(RECORDERS.glob("*.py")) if "\ndef record(" in file.read_text()]
    recording.add_argument("language", choices=recorders)
    for command in (recording, scoring):
        command.add_argument("project", type=Path)
        command.add_argument("key", type=Path)
    scoring.add_argument("--count", type=int, default=200, help="how many functions to sample of each kind of name")
    scoring.add_argument("--seed", type=int, default=0)
    scoring.add_argument("-v", "--verbose", action="store_true", help="list false edges, mere leads and missed calls")
    arguments = parser.parse_args()
    root, key = arguments.project.resolve(), arguments.key.resolve()
    if arguments.command == "record":
        key.write_text(json.dumps(record(arguments.language, root)))
        return
    with tempfile.TemporaryDirectory() as folder, Daemon(Path(folder) / "home", root) as daemon:
        daemon.restart_with("embedding.enabled = false")
        daemon.ctx("index")
        score(daemon, json.loads(key.read_text()), arguments.count, arguments.seed, arguments.verbose)


if __name__ == "__main__":
    main()
