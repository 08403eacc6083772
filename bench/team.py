#!/usr/bin/env python3
"""Measures publishing, and what readers gain by it, against a SeaweedFS on loopback, for the `ctx` on PATH.

`weed` has to be on PATH too; `scripts/install-language-servers --all` prints a folder that has it.
"""

import argparse
import contextlib
import json
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomllib
import workload
from harness import MEGABYTE, Daemon, commit_copy, disk_megabytes, git, milliseconds, spread

PORT = 18333
SETTINGS = f'team.store = "s3://bench"\nteam.endpoint = "http://127.0.0.1:{PORT}"\n'
KEYS = {"AWS_ACCESS_KEY_ID": "bench", "AWS_SECRET_ACCESS_KEY": "bench-secret"}
CHANGED_FILES = 20
REPOSITORIES = 200
WARM_QUESTIONS = 10
# The names that are asked about, by the crate that has them.
QUESTIONS = {
    "bytes": ["src/bytes.rs:Bytes.copy_from_slice", "BytesMut.freeze"],
    "tokio": ["src/task/blocking.rs:spawn_blocking", "src/time/timeout.rs:timeout"],
}


@contextlib.contextmanager
def object_store(folder: Path) -> Iterator[None]:
    folder.mkdir()
    keys = {"accessKey": KEYS["AWS_ACCESS_KEY_ID"], "secretKey": KEYS["AWS_SECRET_ACCESS_KEY"]}
    identities = {"identities": [{"name": "bench", "actions": ["Admin"], "credentials": [keys]}]}
    (folder / "keys.json").write_text(json.dumps(identities))
    ports = [f"-{part}.port={PORT + step}" for step, part in enumerate(["s3", "master", "volume", "filer"])]
    command = ["weed", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-s3"]
    command += [*ports, "-s3.port.iceberg=0", "-s3.config=keys.json", "-master.volumeSizeLimitMB=256", "-volume.max=0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not is_listening():
                if server.poll() is not None:
                    raise RuntimeError(f"SeaweedFS did not start; is port {PORT} free?")
                time.sleep(0.1)
            yield
        finally:
            server.kill()


def is_listening() -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", PORT)) == 0


def machine(scratch: Path, root: Path, settings: str = "") -> Daemon:
    """A daemon with a fresh home."""
    daemon = Daemon(Path(tempfile.mkdtemp(dir=scratch)) / "home", root)
    daemon.restart_with(SETTINGS + settings)
    return daemon


def timed(daemon: Daemon, *arguments: str, root: Path | None = None) -> tuple[float, Any]:
    start = time.perf_counter()
    answer = daemon.ctx(*arguments, root=root)
    return time.perf_counter() - start, answer


def publish(what: str, daemon: Daemon) -> None:
    seconds, done = timed(daemon, "publish")
    uploaded = done["bytes_uploaded"] / MEGABYTE
    print(f"{what}: {seconds:.1f} s, {done['vectors_computed']} chunks embedded, {uploaded:.2f} MB uploaded")


def index_fresh(what: str, scratch: Path, root: Path) -> None:
    with machine(scratch, root) as daemon:
        seconds, _ = timed(daemon, "index", "--wait", "all")
        status = daemon.status()
        print(f"{what}: {seconds:.1f} s, {status['embedded']} vectors, {status['vectors_computed']} embedded here")


def measure_django(scratch: Path, source: Path) -> None:
    root, clone = commit_copy(source, scratch / "django"), scratch / "clone"
    functions = workload.random_functions(root / "django")
    files = list(dict.fromkeys(function.file.relative_to(root) for function in functions))
    with machine(scratch, root) as publisher:
        publish("the first commit", publisher)
    git(scratch, "clone", root, clone)
    index_fresh("a fresh home", scratch, clone)
    for number, file in enumerate(files[:CHANGED_FILES]):
        (clone / file).write_text((clone / file).read_text() + workload.addition(number)[0])
    index_fresh(f"a fresh home, with {CHANGED_FILES} files changed", scratch, clone)
    largest = root / "django/db/models/query.py"
    largest.write_text(largest.read_text() + workload.addition(0)[0])
    git(root, "commit", "--all", "--message", "Change one file")
    with machine(scratch, root) as publisher:
        publish("a commit of one file, from a fresh home", publisher)


def requirements(crate: Path) -> set[str]:
    manifest = tomllib.loads((crate / "Cargo.toml").read_text())
    owners = [manifest, *manifest.get("target", {}).values()]
    tables = [owner[key] for owner in owners for key in owner if key.endswith("dependencies")]
    entries = (entry for table in tables for entry in table.items())
    return {entry.get("package", name) if isinstance(entry, dict) else name for name, entry in entries}


def choose_crates(sources: Path) -> dict[str, Path]:
    """The last version of each, up to 5 MB: all that ask for one of the subjects, and then others in order."""
    names = {crate: tomllib.loads((crate / "Cargo.toml").read_text())["package"]["name"] for crate in sources.iterdir()}
    latest = {names[crate]: crate for crate in sorted(names) if names[crate] in QUESTIONS or disk_megabytes(crate) < 5}
    order = sorted(latest, key=lambda name: name not in QUESTIONS and not requirements(latest[name]) & set(QUESTIONS))
    return {name: latest[name] for name in order[:REPOSITORIES]}


def measure_crates(scratch: Path, sources: Path) -> None:
    (scratch / "crates").mkdir()
    roots = {name: commit_copy(crate, scratch / "crates" / name) for name, crate in choose_crates(sources).items()}
    with machine(scratch, scratch, "embedding.enabled = false") as publisher:
        reports = [timed(publisher, "publish", root=root) for root in roots.values()]
    seconds, uploaded = sum(it for it, _ in reports), sum(it["bytes_uploaded"] for _, it in reports) / MEGABYTE
    print(f"{len(roots)} crates, without vectors: {seconds:.0f} s, {uploaded:.0f} MB uploaded")
    for subject, symbols in QUESTIONS.items():
        dependants = {name for name, root in roots.items() if subject in requirements(root)} - {subject}
        for symbol in symbols:
            with machine(scratch, roots[subject], "embedding.enabled = false") as reader:
                reader.ctx("index")
                question = ("graph", "callers", symbol, "--across", "--limit", "10000")
                cold, answer = timed(reader, *question)
                warm = spread(milliseconds(reader.ctx, *question) for _ in range(WARM_QUESTIONS))
                read = {repository["name"] for repository in answer["freshness"]["repositories"]}
                rows = [edge for edge in answer["edges"] if edge["repository"]]
                facts = sum(edge["evidence"] == "scoped" for edge in rows)
                fetched, memory = disk_megabytes(reader.home / "cache/team"), reader.process().megabytes("RssAnon")
                print(f"{symbol}: cold {cold:.2f} s; warm {warm}; {facts} facts and {len(rows) - facts} leads")
                print(f"  read {len(read)}, of which {len(read & dependants)} of the {len(dependants)} dependants")
                print(f"  fetched {fetched:.0f} MB; the daemon has {memory:.0f} MB")
                (scratch / f"{symbol.replace('/', '_')}.json").write_text(json.dumps(answer))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--django", type=Path, help="an unpacked source release; it is copied, not changed")
    parser.add_argument("--crates", type=Path, help="a folder of unpacked crates, as in ~/.cargo/registry/src/*")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave the answers and crates in it")
    arguments = parser.parse_args()
    os.environ.update(KEYS)
    with tempfile.TemporaryDirectory() as name:
        scratch = (arguments.keep or Path(name) / "work").absolute()
        scratch.mkdir()
        with object_store(scratch / "store"):
            if arguments.django:
                measure_django(scratch, arguments.django)
            if arguments.crates:
                measure_crates(scratch, arguments.crates)


if __name__ == "__main__":
    main()
