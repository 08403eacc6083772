"""Runs the real Claude Code, Codex and Gemini CLI with ctxd, against a mock model on loopback.

    python3 -m scripts.try_agents [--programs DIR] [--latest] [AGENT...]

Each agent is installed from npm into the user's cache folder. It runs in a temporary home folder with none of the
user's variables, a made-up key, and telemetry and updates off. Exits with 1 if a check fails.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .clis import AGENTS, Agent
from .mock_model import ARGUMENTS, LAST_WORDS, MockModel, Request, our_tools, strings

REPOSITORY = Path(__file__).resolve().parents[2]
TIMEOUT_SECONDS = 300
PROMPT = "Why does renew_lease add thirty seconds?"
ANSWER_KEY = "made-up-key-for-answers"
CORE_TOOLS = {"repo_search", "grep", "grep_definition", "outline", "extract", "line_context", "symbol_graph", "impact"}
# What an agent might escape or change, at a length near the most that a hook adds.
FILLER = "".join(f'    log("step {n:02}: {"the lease goes on, " * 6}");\n' for n in range(50))
LEASE = f"""\
pub fn renew_lease(lease: &mut Vec<u64>) -> bool {{
\tlet text = "&lt; &amp; </hook_context> $HOME \\n 'é' 租 🦀";
{FILLER}    lease.len() < 30 && lease[0] > 0
}}
"""

Check = tuple[str, bool]


class Trial:
    """One agent, with a home folder, a checkout and a daemon of its own."""

    def __init__(self, agent: Agent, program: Path, programs: Path, folder: Path, model: MockModel) -> None:
        self.agent, self.program, self.programs, self.model = agent, program, programs, model
        self.checkout = folder / "shop"
        self.said = ""
        config = f"""\
embedding.enabled = false
hook.budget_tokens = 3000
answer = {{ endpoint = "http://{model.address}/v1", api_key_env = "ANSWER_API_KEY" }}
"""
        files = {f"home/{path}": text for path, text in agent.files.items()}
        for path, text in {**files, "home/.keep": "", "ctxd/config.toml": config, "shop/lease.rs": LEASE}.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8")
        node = Path(shutil.which("node") or sys.exit("node is not on PATH")).resolve().parent
        self.bare = {"HOME": f"{folder}/home", "CTXD_HOME": f"{folder}/ctxd", "PATH": f"{node}:/usr/bin:/bin"}
        self.network = {
            "HTTPS_PROXY": f"http://{model.address}",
            "NO_PROXY": "127.0.0.1",
            "SSL_CERT_DIR": "/etc/ssl/certs",
        }
        self.run(["git", "init", "--quiet"], self.bare)

    def run(self, command: list[str], variables: dict[str, str], text: str = "") -> str:
        """Runs a program with these variables and no others, as `env -i` does."""
        done = subprocess.run(
            command,
            cwd=self.checkout,
            env=variables,
            input=text,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        if done.returncode != 0:
            sys.exit(f"{' '.join(command)} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
        self.said += done.stderr
        return done.stdout

    def ctx(self, *arguments: str, text: str = "") -> str:
        return self.run([str(self.programs / "ctx"), *arguments], self.bare, text)

    def prompt(self) -> list[Request]:
        """What the model is sent in one turn."""
        self.model.requests.clear()
        variables = {**self.bare, **self.network, **self.agent.variables, "ANSWER_API_KEY": ANSWER_KEY}
        self.run([str(self.program), *self.agent.arguments, PROMPT], variables)
        return list(self.model.requests)

    def tools(self) -> Iterator[Check]:
        """No daemon runs yet and there is no hook, so it is the agent's bridge that starts one."""
        self.ctx("setup", self.agent.name)
        requests = self.prompt()
        shown = next((set(tools) for request in requests if (tools := our_tools(request.body))), set())
        yield f"connects, and shows the model {len(shown)} tools with all of the core", shown >= CORE_TOOLS
        pid = json.loads(self.ctx("--json", "status"))["pid"]
        yield "passes a tool's answer on byte for byte", holds(requests, self.ctx("grep", ARGUMENTS["pattern"]))

        pairs = Path(f"/proc/{pid}/environ").read_text().split("\0")
        has_network = all(f"{name}={value}" in pairs for name, value in self.network.items())
        yield "starts a daemon with its proxy and certificates", has_network
        yield "leaves it no empty variable", not any(pair.endswith("=") for pair in pairs)
        self.ctx("ask", PROMPT)
        has_key = self.model.requests[-1].authorization == f"Bearer {ANSWER_KEY}"
        if self.agent.passes_secrets:
            yield "leaves it the API key, for a client that has none", has_key
        else:
            yield "withholds the API key, as the manual says", not has_key

    def hooks(self) -> Iterator[Check]:
        self.ctx("setup", self.agent.name, "--episodes")
        event = json.dumps({"cwd": str(self.checkout), "prompt": PROMPT})
        printed = self.ctx("hook", self.agent.name, "--deadline-ms=60000", text=event)
        context = json.loads(printed)["hookSpecificOutput"]["additionalContext"]
        yield f"passes {len(context.encode())} bytes of hook context on byte for byte", holds(self.prompt(), context)
        if self.agent.escapes_context:
            context = context.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
        lines = [f"{number}: {line}\n" for number, line in enumerate(LEASE.splitlines(), 1)]
        yield "which has every line of the function", "".join(lines) in context
        episodes = json.loads(self.ctx("--json", "memory", "list"))["memories"]
        is_kept = any(PROMPT in it["content"] and LAST_WORDS in it["content"] for it in episodes)
        yield "reports the end of the turn", is_kept


def holds(requests: list[Request], text: str) -> bool:
    """An agent may trim the end."""
    return any(text.rstrip() in sent for request in requests for sent in strings(request.body))


def passes(name: str, programs: Path, is_latest: bool) -> bool:
    with MockModel() as model, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        agent = AGENTS[name](f"http://{model.address}")
        program, version = agent.install(is_latest)
        print(f"{agent.package} {version}")
        trial = Trial(agent, program, programs, Path(folder), model)
        is_well = True
        try:
            for checks in (trial.tools(), trial.hooks()):
                for what, is_so in checks:
                    print(f"  {'ok    ' if is_so else 'FAILED'}  {what}", flush=True)
                    is_well &= is_so
        finally:
            trial.ctx("stop")
            model.shutdown()
        if model.refused_hosts:
            print(f"  its proxy refused: {', '.join(sorted(model.refused_hosts))}")
        if not is_well:
            print(trial.said, file=sys.stderr)
        return is_well


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("agents", nargs="*", metavar="AGENT", help=f"{', '.join(AGENTS)} [default: all]")
    parser.add_argument("--programs", type=Path, default=REPOSITORY / "target/debug", help="the folder of ctx")
    parser.add_argument("--latest", action="store_true", help="take each agent's newest version")
    arguments = parser.parse_args()
    if unknown := set(arguments.agents) - set(AGENTS):
        parser.error(f"unknown agent {', '.join(sorted(unknown))}")
    if not (arguments.programs / "ctx").is_file():
        parser.error(f"there is no ctx in {arguments.programs}; run `cargo build`, or give --programs")
    results = [passes(name, arguments.programs.resolve(), arguments.latest) for name in arguments.agents or AGENTS]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
