#!/usr/bin/env python3
"""Renames random symbols of a project, and checks that it still compiles and passes its tests.

    bench/rename.py PROJECT --sources '*.go' ':!*_test.go' --check 'go test ./...' [--seed N] [--count N]

Symbols are drawn from the files of `--sources` until `--count` renames were written. Each is renamed by syntax alone
and again with a language server, in a copy of the project. After each, the check runs and the rename is undone. `ctx`
and the server have to be on PATH.

A failure counts as listed if the check names the line of a leftover, or passes once leftovers are accepted.
"""

import argparse
import hashlib
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import Daemon, commit_copy

KINDS = {"class", "struct", "enum", "interface", "trait", "type", "function", "method", "macro"}
KINDS |= {"field", "variant", "constant", "variable"}
PROSE = {"comment", "docs"}
# At these there is no old name to change.
DOUBTS = {"library", "data", "named_after"}
MODES = {"syntax": ["--syntax-only"], "server": []}
CHECK_SECONDS = 300


@dataclass
class Checked:
    has_passed: bool
    output: str


class Project:
    """A copy of the project, with its daemon and its check."""

    def __init__(self, daemon: Daemon, command: str) -> None:
        self.daemon, self.command = daemon, command
        self.known: dict[str, Checked] = {}

    def git(self, *arguments: str) -> str:
        return subprocess.run(
            ["git", *arguments], cwd=self.daemon.root, capture_output=True, check=True
        ).stdout.decode()

    def ctx(self, *arguments: str) -> Any:
        """Unlike the daemon's, it also gives a refusal."""
        command = ["ctx", "--json", *arguments]
        done = subprocess.run(
            command, cwd=self.daemon.root, env=self.daemon.environment, capture_output=True, check=False
        )
        if not done.stdout:
            raise RuntimeError(f"{command}: {done.stderr.decode()}")
        return json.loads(done.stdout)

    def check(self) -> Checked:
        """Runs once for each state of the files, as both modes mostly write the same."""
        state = hashlib.sha256(self.git("diff").encode()).hexdigest()
        if state not in self.known:
            command = ["timeout", str(CHECK_SECONDS), "sh", "-c", self.command]
            # Python takes cached code for current if the size and the second of the last write are the same.
            environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1", "NO_COLOR": "1"}
            done = subprocess.run(command, cwd=self.daemon.root, env=environment, capture_output=True, check=False)
            self.known[state] = Checked(done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace"))
        return self.known[state]

    def undo(self) -> bool:
        """Whether that left the checkout clean."""
        self.ctx("edit", "undo")
        is_clean = not self.git("status", "--porcelain")
        if not is_clean:
            self.git("checkout", ".")
        return is_clean

    def symbols(self, sources: Sequence[str]) -> list[tuple[str, str]]:
        """The handle and the name of each symbol in the files that git's pathspecs choose."""
        paths = self.git("ls-files", *sources).splitlines()
        symbols = [symbol for path in paths for symbol in self.ctx("outline", path)["files"][0]["symbols"]]
        named = [it for it in symbols if it["kind"] in KINDS and re.fullmatch(r"#?\w+", it["name"])]
        return list(dict.fromkeys((it["handle"], it["name"]) for it in named))


def new_name(name: str) -> str:
    """A name in the same style, which nothing else has."""
    if name.isupper() and len(name) > 1:
        return f"{name}_ZQ"
    return f"{name}_zq" if name.islower() else f"{name}Zq"


def is_listed(project: Project, rename: Sequence[str], answer: Mapping[str, Any], output: str) -> bool:
    """Runs on a clean checkout."""
    leftovers = answer["leftovers"]
    if any(re.search(rf"\b{re.escape(Path(it['path']).name)}[:(]{it['line']}\b", output) for it in leftovers):
        return True
    placed = project.ctx(*rename, "--dry-run")["leftovers"]
    causes = {it["cause"] for it in placed} - DOUBTS - {"docs"}
    for chosen in [causes, causes - PROSE - {"string"}, *({cause} for cause in sorted(causes))]:
        places = [f"--accept={it['path']}:{it['line']}:{it['column']}" for it in placed if it["cause"] in chosen]
        if places and project.ctx(*rename, *places)["is_written"]:
            has_passed = project.check().has_passed
            project.undo()
            if has_passed:
                return True
    return False


def trial(project: Project, handle: str, name: str, mode: str) -> Counter[str]:
    rename = ["rename", handle, new_name(name), *MODES[mode]]
    answer = project.ctx(*rename)
    if not answer["is_written"]:
        print(f"{mode}: {name} refused: {answer['errors'][0]['message']}", file=sys.stderr)
        return Counter(refused=1, unclean=int(bool(project.git("status", "--porcelain"))))
    causes = {it["cause"] for it in answer["leftovers"]}
    group = "in code" if causes - PROSE else "in prose" if causes else "none"
    checked = project.check()
    counts = Counter({"written": 1, group: 1, f"{group} passed": int(checked.has_passed)})
    counts["unclean"] = int(not project.undo())
    counts["unserved"] = int(mode == "server" and any("only what syntax proves" in it for it in answer["notes"]))
    if not checked.has_passed:
        was_listed = is_listed(project, rename, answer, checked.output)
        counts["unlisted"] = int(not was_listed)
        verdict = "listed" if was_listed else f"NOT LISTED\n{checked.output[-1500:]}"
        print(f"{mode}: {name} ({handle}) fails, with leftovers {sorted(causes)}: {verdict}", file=sys.stderr)
    return counts


def report(mode: str, counts: Counter[str]) -> str:
    groups = [f"{counts[f'{it} passed']} of {counts[it]} with leftovers {it}" for it in ("in prose", "in code")]
    return (
        f"{mode}: {counts['written']} written, {counts['refused']} refused; passed: {counts['none passed']} of "
        f"{counts['none']} without leftovers, {', '.join(groups)}; failures not listed: {counts['unlisted']}; "
        f"not clean after undo: {counts['unclean']}; no server answered: {counts['unserved']}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--sources", nargs="+", required=True, help="pathspecs of git")
    parser.add_argument("--check", required=True, help="a shell command that compiles the project and runs its tests")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=50)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = commit_copy(options.project, Path(scratch) / "project")
        with Daemon(Path(scratch) / "home", root) as daemon:
            (daemon.home / "config.toml").write_text("embedding.enabled = false\nlsp.wait_seconds = 120\n")
            project = Project(daemon, options.check)
            if not project.check().has_passed or project.git("status", "--porcelain"):
                sys.exit(f"the check has to pass at first, and leave the checkout clean:\n{project.check().output}")
            subprocess.run(
                ["ctx", "workspace", "trust"], cwd=root, env=daemon.environment, capture_output=True, check=True
            )
            project.ctx("index")
            symbols = project.symbols(options.sources)
            random.Random(options.seed).shuffle(symbols)
            totals = {mode: Counter[str]() for mode in MODES}
            for handle, name in symbols:
                for mode, counts in totals.items():
                    if counts["written"] < options.count:
                        counts.update(trial(project, handle, name, mode))
            print(f"{options.project.name}, seed {options.seed}, {len(symbols)} symbols")
            print("\n".join(report(mode, counts) for mode, counts in totals.items()))


if __name__ == "__main__":
    main()
