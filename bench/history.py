#!/usr/bin/env python3
"""Measures `history` for the `ctx` on PATH: its time on a made-up file with 500 commits or, for a checkout, its time
and how its commits compare with those of `git log -L`."""

import argparse
import random
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from harness import Daemon, git, milliseconds, spread

COMMITS = 500
FUNCTIONS = 200
REPEATS = 5
CROSSINGS = ("moved", "copied", "renamed", "extracted")


def printed(root: Path, *arguments: str) -> str:
    return subprocess.run(["git", "-C", root, *arguments], check=True, capture_output=True).stdout.decode("latin-1")


def function(number: int, version: int) -> str:
    steps = "".join(f"    value = step_{step}(value, order.items[{number}], rate={step})\n" for step in range(6))
    return f"def price_{number}(order, value):\n{steps}    return value{' + fee' * (version % 2)} + {version}\n\n\n"


def make_repository(root: Path) -> None:
    """Each of 500 commits changes the first function and one other. Three times as many change other files."""
    versions, chance, stream = [0] * FUNCTIONS, random.Random(1), []
    for commit in range(4 * COMMITS):
        path, text = f"shop/part_{commit % 10}/module_{commit % 97}.py", f"VERSION = {commit}\n"
        if commit % 4 == 0:
            for number in (0, chance.randrange(1, FUNCTIONS)):
                versions[number] += 1
            path, text = "shop/prices.py", "".join(map(function, range(FUNCTIONS), versions))
        stream.append(
            f"commit refs/heads/main\ncommitter Bench <bench@example.com> {1_700_000_000 + commit} +0000\n"
            f"data 7\nChange\nM 644 inline {path}\ndata {len(text)}\n{text}\n"
        )
    root.mkdir()
    git(root, "init", "--initial-branch=main")
    subprocess.run(["git", "-C", root, "fast-import", "--quiet"], input="".join(stream), text=True, check=True)
    git(root, "repack", "-adf")
    git(root, "reset", "--hard")


def measure_made_up(daemon: Daemon) -> None:
    questions = {
        "a function that few of them changed": ["price_100"],
        "a function that all of them changed": ["price_0"],
        "the same with diffs": ["price_0", "--diffs"],
        "30 lines": ["shop/prices.py:1001-1030"],
        "the file": ["shop/prices.py"],
    }
    for label, arguments in questions.items():
        times = [milliseconds(daemon.ctx, "history", *arguments) for _ in range(REPEATS)]
        total = daemon.ctx("history", *arguments)["results"][0]["total"]
        print(f"{label}: {total} commits, the first time {times[0]:,.0f} ms, {spread(times)}")


def random_functions(daemon: Daemon, count: int, seed: int) -> list[Any]:
    """Each from the file of a random change, so that files with much history come up often."""
    paths = printed(daemon.root, "log", "--format=", "--name-only", "--no-renames", "-n", "2000").split()
    chance = random.Random(seed)
    chance.shuffle(paths)
    found: dict[str, Any] = {}
    for path in (path for path in paths if (daemon.root / path).is_file()):
        try:
            symbols = daemon.ctx("outline", f"./{path}")["files"][0]["symbols"]
        except RuntimeError:
            continue
        functions = [it for it in symbols if it["kind"] in ("function", "method") and it["fragments"] == 1]
        if functions:
            chosen = chance.choice(functions)
            found[chosen["handle"]] = chosen
        if len(found) == count:
            break
    return list(found.values())


def compare(daemon: Daemon, count: int, seed: int, is_verbose: bool) -> None:
    """Merges are left out on both sides."""
    tally: Counter[str] = Counter()
    own_times, git_times = [], []
    for symbol in random_functions(daemon, count, seed):
        place = f"{symbol['start_line']},{symbol['end_line']}:{symbol['path']}"
        start = time.perf_counter()
        answer = daemon.ctx("history", symbol["handle"])
        middle = time.perf_counter()
        theirs = printed(daemon.root, "log", "--no-merges", "--no-patch", "--format=%H", "-L", place).split()
        own_times.append((middle - start) * 1000)
        git_times.append((time.perf_counter() - middle) * 1000)
        ours = {it["id"]: it["changes"][0] for it in answer["commits"] if not it["is_merge"]}
        order = list(ours)
        crossings = [at for at, it in enumerate(ours.values()) if it["kind"] in CROSSINGS]
        first_added = max((theirs.index(it) for it in order[-1:] if it in theirs), default=len(theirs))
        verdicts = dict.fromkeys(set(ours) & set(theirs), "in both")
        for commit in set(ours) - set(theirs):
            is_beyond = bool(crossings) and order.index(commit) >= crossings[0]
            verdicts[commit] = "only ctxd: a move or rename, or before one" if is_beyond else "only ctxd: other"
        for commit in set(theirs) - set(ours):
            is_earlier = theirs.index(commit) > first_added
            verdicts[commit] = "only git: before ctxd has it added" if is_earlier else "only git: other"
        tally.update(verdicts.values())
        tally["left out by ctxd as reformatting"] += answer["results"][0]["reformattings"]
        tally["functions"] += 1
        for commit, verdict in verdicts.items():
            if is_verbose and verdict != "in both":
                print(f"{symbol['name']} {place} {commit[:10]} {verdict}")
    for label, number in sorted(tally.items()):
        print(f"{label}: {number}")
    print(f"ctx history: {spread(own_times)}\ngit log -L: {spread(git_times)}")


def replay(daemon: Daemon, count: int, seed: int) -> None:
    """Makes recent commits again as uncommitted work: each whole, then without one of the files that it edited."""
    tally: Counter[str] = Counter()
    chance, root = random.Random(seed), daemon.root
    for commit in printed(root, "rev-list", "--no-merges", "HEAD").split():
        edited = printed(root, "show", "--format=", "--name-only", "--no-renames", "--diff-filter=M", commit).split()
        if not 2 <= len(edited) <= 10:
            continue
        git(root, "checkout", "--force", "--detach", commit)
        git(root, "reset", "--soft", "HEAD^")
        tally["whole commits with a reminder"] += bool(daemon.ctx("impact", "--syntax-only")["companions"])
        forgotten = chance.choice(edited)
        git(root, "checkout", "HEAD", "--", forgotten)
        named = [it["path"] for it in daemon.ctx("impact", "--syntax-only")["companions"]]
        tally["forgotten files that were named"] += forgotten in named
        tally["commits"] += 1
        if tally["commits"] == count:
            break
    print(dict(tally))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, nargs="?", help="a full clone without edits; it is not changed")
    parser.add_argument("--functions", type=int, default=50)
    parser.add_argument("--replay", type=int, help="instead, try the reminders of `impact` on so many commits")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="print each commit on which the two differ")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        root = options.checkout.resolve() if options.checkout else Path(name) / "shop"
        if not options.checkout:
            make_repository(root)
        elif options.replay:
            git(Path(name), "clone", "--shared", root, "copy")
            root = Path(name) / "copy"
        with Daemon(Path(name) / "home", root) as daemon:
            daemon.restart_with("embedding.enabled = false")
            daemon.ctx("index", "--wait", "text")
            if options.replay:
                replay(daemon, options.replay, options.seed)
            elif options.checkout:
                compare(daemon, options.functions, options.seed, options.verbose)
            else:
                measure_made_up(daemon)


if __name__ == "__main__":
    main()
