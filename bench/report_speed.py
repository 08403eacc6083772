#!/usr/bin/env python3
"""Times the search of whole bug reports in a Django checkout, through MCP. Uses the `ctx` on PATH.

A report is put together from the checkout: a fix from its release notes, the code of a test, and a stack trace through
random functions. `--reports` asks real ones instead, from a key in the form that ranking.py describes.
"""

import argparse
import json
import random
import re
import tempfile
from pathlib import Path
from statistics import median

import workload
from harness import Daemon, milliseconds, spread

REPORTS = 100
FRAMES = 6
MAX_QUERY_BYTES = 65_536


def made_up_reports(django: Path) -> list[str]:
    chooser = random.Random(1)
    notes = "\n\n".join(file.read_text() for file in sorted(django.glob("docs/releases/*.txt")))
    fixes = [" ".join(fix.split()) for fix in re.findall(r"^\* Fixed (.+(?:\n  .+)+)", notes, re.MULTILINE)]
    suites = "\n\n".join(file.read_text() for file in sorted(django.glob("tests/*/tests.py")))
    tests = re.findall(r"^    def test_.+(?:\n        .+){5,25}", suites, re.MULTILINE)
    functions = workload.random_functions(django / "django")
    reports = []
    for fix, test in zip(chooser.sample(fixes, REPORTS), chooser.sample(tests, REPORTS), strict=True):
        title = " ".join(fix.split()[:10])
        trace = "".join(
            f'  File "/srv/site-packages/{it.file.relative_to(django)}", line {it.line + 1}, in {it.name}\n'
            for it in chooser.sample(functions, FRAMES)
        )
        error = "TypeError: the object cannot be converted to a number"
        reports.append(f"{title}\nThere is {fix}\n```\n{test}\n```\nTraceback (most recent call last):\n{trace}{error}")
    return reports


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("django", type=Path, help="an unpacked source release")
    parser.add_argument("--reports", type=Path, metavar="KEY", help="ask those whose folder has `django` in its name")
    parser.add_argument("--quick", action="store_true", help="leave out vectors")
    options = parser.parse_args()
    django = options.django.resolve()
    if options.reports:
        key = json.loads(options.reports.read_text())
        reports = [row["query"] for folder, rows in key.items() if "django" in folder.lower() for row in rows]
    else:
        reports = made_up_reports(django)
    largest = "\n".join(reports).encode()[:MAX_QUERY_BYTES].decode(errors="ignore")
    workloads = {
        f"{len(reports)} whole reports of {median(map(len, reports)):,.0f} bytes (target: p50 100 ms)": reports,
        "their titles": [report.split("\n")[0] for report in reports],
        f"one of {len(largest.encode()):,} bytes": [largest] * 10,
    }
    with tempfile.TemporaryDirectory() as scratch, Daemon(Path(scratch, "home"), django) as daemon:
        daemon.restart_with(f"embedding.enabled = {str(not options.quick).lower()}")
        daemon.ctx("index", "--wait", "all")
        print(f"| Asked | {daemon.ctx('search', 'error')['mode']} search |\n|---|---|")
        with daemon.mcp() as mcp:
            for heading, queries in workloads.items():
                print(f"| {heading} | {spread(milliseconds(mcp.call, 'repo_search', query=it) for it in queries)} |")


if __name__ == "__main__":
    main()
