"""The agents' programs: where they come from, and how each runs one prompt against a model on loopback."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ctxd-test-tools"
MADE_UP_KEY = "made-up-key"


@dataclass
class Agent:
    name: str
    """As `ctx setup` and `ctx hook` call it."""
    package: str
    version: str
    program: str
    arguments: list[str]
    """The prompt follows them."""
    variables: dict[str, str]
    files: dict[str, str]
    """What the home folder holds before set-up."""
    passes_secrets: bool = True
    escapes_context: bool = False

    def install(self, is_latest: bool) -> tuple[Path, str]:
        """Its program and version."""
        wanted = "latest" if is_latest else self.version
        folder = CACHE / f"{self.name}-{wanted}"
        finished = folder / ".installed"
        if is_latest or not finished.exists():
            print(f"installing {self.package}@{wanted} into {folder}", file=sys.stderr)
            options = ["--prefix", str(folder), "--no-audit", "--no-fund", "--loglevel=error"]
            subprocess.run(["npm", "install", *options, f"{self.package}@{wanted}"], stdout=sys.stderr, check=True)
            finished.touch()
        manifest = json.loads((folder / "node_modules" / self.package / "package.json").read_text())
        return folder / "node_modules" / ".bin" / self.program, manifest["version"]


def claude_code(url: str) -> Agent:
    return Agent(
        name="claude-code",
        package="@anthropic-ai/claude-code",
        version="2.1.358",
        program="claude",
        arguments=["--allowedTools=mcp__ctxd__grep", "--permission-mode=default", "--print"],
        variables={
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": MADE_UP_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_TELEMETRY": "1",
            "DISABLE_ERROR_REPORTING": "1",
            "DISABLE_AUTOUPDATER": "1",
            # As with Anthropic's own address. With any other it is off by default.
            "ENABLE_TOOL_SEARCH": "true",
        },
        files={},
    )


def codex(url: str) -> Agent:
    config = f"""\
model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
"""
    return Agent(
        name="codex",
        package="@openai/codex",
        version="0.177.4",
        program="codex",
        # A user approves hooks under /hooks. The only ones in this home are those that set-up has just written.
        arguments=["exec", "--dangerously-bypass-hook-trust"],
        variables={"MOCK_API_KEY": MADE_UP_KEY},
        files={".codex/config.toml": config},
    )


def gemini(url: str) -> Agent:
    settings = {
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    }
    # Without a screen, it hides the tools that it would have to ask about.
    policy = '[[rule]]\nmcpName = "ctxd"\ntoolName = "*"\ndecision = "allow"\npriority = 100\n'
    return Agent(
        name="gemini",
        package="@google/gemini-cli",
        version="0.72.0",
        program="gemini",
        arguments=["--model", "gemini-2.5-flash", "--prompt"],
        variables={"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": MADE_UP_KEY, "GEMINI_CLI_TRUST_WORKSPACE": "true"},
        files={".gemini/settings.json": json.dumps(settings, indent=2), ".gemini/policies/ctxd.toml": policy},
        passes_secrets=False,
        escapes_context=True,
    )


AGENTS = {"claude-code": claude_code, "codex": codex, "gemini": gemini}
