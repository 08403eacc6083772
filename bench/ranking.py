#!/usr/bin/env python3
"""Prints NDCG@10 of the `ctx` on PATH for answer keys, in each mode and without each ranking signal.

A key is JSON: {"FOLDER": [{"query": "...", "relevant": [{"path": "...", "start_line": 1, "end_line": 9}]}]}, where the
lines are optional. A signal is taken out by ranking the best 200 hits again from their `--explain` figures.

`--measure` gives instead the share of queries with every target among the first five files, or the first ten hits.
"""

import argparse
import json
import math
import subprocess
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

Json = dict[str, Any]
Measure = Callable[[list[Json], list[Json]], float]
# Enough hits to come from five files.
DEPTH = 40


def ctx(root: str, *arguments: str) -> Any:
    done = subprocess.run(["ctx", "--json", "-C", root, *arguments], stdout=subprocess.PIPE, check=False)
    return json.loads(done.stdout)


def gain(hits: list[Json], relevant: list[Json]) -> float:
    """Each target counts once, at the first of the ten best hits that touches it."""
    ranks = set()
    for target in relevant:
        first, last = target.get("start_line", 1), target.get("end_line", math.inf)
        touching = (
            rank
            for rank, hit in enumerate(hits[:10])
            if hit["path"] == target["path"] and hit["start_line"] <= last and first <= hit["end_line"]
        )
        ranks.add(min(touching, default=math.inf))
    return sum(1 / math.log2(2 + rank) for rank in ranks) / sum(1 / math.log2(2 + n) for n in range(len(relevant)))


def has_files(hits: list[Json], relevant: list[Json]) -> float:
    files = list(dict.fromkeys(hit["path"] for hit in hits[:DEPTH]))[:5]
    return all(target["path"] in files for target in relevant)


def has_functions(hits: list[Json], relevant: list[Json]) -> float:
    """A hit has to overlap the function, and add fewer than 40 other lines."""

    def shows(hit: Json, target: Json) -> bool:
        shared = min(hit["end_line"], target["end_line"]) - max(hit["start_line"], target["start_line"]) + 1
        return bool(hit["path"] == target["path"] and shared > 0 and hit["end_line"] - hit["start_line"] < shared + 40)

    return all(any(shows(hit, target) for hit in hits[:10]) for target in relevant)


MEASURES: dict[str, Measure] = {"ndcg": gain, "file@5": has_files, "function@10": has_functions}


def without(hits: list[Json], signal: str) -> list[Json]:
    signals = [{it["name"]: it["value"] for it in hit["signals"]} for hit in hits]
    scores = [sum(value for name, value in it.items() if name not in (signal, "repeat")) for it in signals]
    # What is taken off for a file's first, second and further hits stays, whichever chunks those now are. A later part
    # of a symbol has more taken off, and keeps that.
    first = {(hit["path"], hit["handle"]): at for at, hit in reversed(list(enumerate(hits)))}
    queues = [hit["path"] if first[hit["path"], hit["handle"]] == at else str(at) for at, hit in enumerate(hits)]
    repeats: dict[str, list[float]] = defaultdict(list)
    for queue, it in zip(queues, signals, strict=True):
        repeats[queue].append(0 if signal == "repeat" else it.get("repeat", 0))
    for at in sorted(range(len(hits)), key=lambda at: -scores[at]):
        scores[at] += repeats[queues[at]].pop(0)
    return [hits[at] for at in sorted(range(len(hits)), key=lambda at: -scores[at])]


def measure(key: Path, judge: Measure) -> dict[str, float]:
    gains: dict[str, list[float]] = defaultdict(list)
    explained = []
    for root, questions in json.loads(key.read_text()).items():
        ctx(root, "index", "--wait", "all")
        for question in questions:
            for mode in ("hybrid", "lexical", "semantic"):
                hits = ctx(root, "search", "--mode", mode, "--limit", str(DEPTH), "--", question["query"])["hits"]
                gains[mode].append(judge(hits, question["relevant"]))
            hits = ctx(root, "search", "--explain", "--limit", "200", "--", question["query"])["hits"]
            explained.append((hits, question["relevant"]))
    for signal in sorted({it["name"] for hits, _ in explained for hit in hits for it in hit["signals"]}):
        changes = [judge(without(hits, signal), relevant) - judge(hits, relevant) for hits, relevant in explained]
        gains[f"change without `{signal}`"] = changes
    return {row: fmean(values) for row, values in gains.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keys", nargs="+", type=Path)
    parser.add_argument("--measure", choices=MEASURES, default="ndcg")
    options = parser.parse_args()
    keys = options.keys
    columns = [measure(key, MEASURES[options.measure]) for key in keys]
    print("| |", " | ".join(key.stem for key in keys), "|\n|---|" + "---|" * len(keys))
    for row in dict.fromkeys(row for column in columns for row in column):
        print(f"| {row} |", " | ".join(f"{column.get(row, 0):.3f}" for column in columns), "|")


if __name__ == "__main__":
    main()
