#!/usr/bin/env python3
"""Prints the time and the memory that selecting tests takes on a Django source tree, for the `ctx` on PATH."""

import argparse
import tempfile
import time
from pathlib import Path

import workload
from harness import SETTLE_SECONDS, Daemon, commit_copy, milliseconds, spread

QUESTIONS = 40


def select(daemon: Daemon, function: workload.Function) -> float:
    return milliseconds(daemon.ctx, "tests", f"{function.file}:{function.line}:{function.name}")


def measure(daemon: Daemon) -> None:
    first, *functions = workload.random_functions(daemon.root / "django")[: QUESTIONS + 1]
    daemon.restart_with("embedding.enabled = false")
    daemon.ctx("index", "--wait", "text")
    time.sleep(SETTLE_SECONDS)
    process = daemon.process()
    before = process.megabytes("RssAnon")
    print(f"the first time: {select(daemon, first) / 1000:.1f} s")
    print(f"warm: {spread(select(daemon, function) for function in functions)}")
    after_saves = []
    for number, function in enumerate(functions):
        function.file.write_text(function.file.read_text() + workload.addition(number)[0])
        after_saves.append(select(daemon, function))
    print(f"after a save: {spread(after_saves)}")
    time.sleep(SETTLE_SECONDS)
    print(f"memory: {process.megabytes('RssAnon') - before:.0f} MB more, anonymous")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("django", type=Path, help="an unpacked source release; it is copied, not changed")
    django = parser.parse_args().django
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        with Daemon(scratch / "home", commit_copy(django, scratch / "django")) as daemon:
            measure(daemon)


if __name__ == "__main__":
    main()
