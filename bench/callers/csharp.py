"""Records the calls of a C# checkout with Roslyn. It needs the `dotnet` of an SDK on PATH, and no NuGet.

No package is restored, so a call that depends on a package's types is `unknown`. So is one in a Razor file, or in a
branch of an `#if` that is off. MSBuild evaluates the checkout's project files, and runs none of their targets.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

SOURCES = Path(__file__).resolve().with_suffix("")
LIBRARIES = ["Microsoft.Build", "Microsoft.Build.Framework", "Microsoft.CodeAnalysis", "Microsoft.CodeAnalysis.CSharp"]


def newest_sdk() -> Path:
    try:
        listed = subprocess.run(["dotnet", "--list-sdks"], capture_output=True, text=True, check=True).stdout
    except FileNotFoundError:
        sys.exit("no `dotnet` on PATH; conda-forge has it as dotnet-sdk")
    if not listed:
        sys.exit("the `dotnet` on PATH has no SDK")
    version, folder = listed.splitlines()[-1].split(" ", 1)
    return Path(folder.strip("[]")) / version


def reference_assemblies(sdk: Path, pack: str) -> list[Path]:
    folders = (sdk.parent.parent / "packs" / pack).glob("*/ref/net*")
    return sorted(max(folders, key=lambda folder: float(folder.name.removeprefix("net"))).glob("*.dll"))


def build(sdk: Path, program: Path) -> None:
    references = reference_assemblies(sdk, "Microsoft.NETCore.App.Ref") + [sdk / f"{name}.dll" for name in LIBRARIES]
    options = ["-nologo", "-nullable:enable", f"-out:{program}", *(f"-r:{path}" for path in references)]
    subprocess.run(["dotnet", sdk / "Roslyn/bincore/csc.dll", *options, *SOURCES.glob("*.cs")], check=True)


def record(root: Path) -> dict[str, Any]:
    sdk = newest_sdk()
    packs = ["Microsoft.NETCore.App.Ref", "Microsoft.AspNetCore.App.Ref"]
    references = [path for pack in packs for path in reference_assemblies(sdk, pack)]
    environment = {
        **os.environ,
        "MSBUILD_EXE_PATH": str(sdk / "MSBuild.dll"),
        "MSBuildSDKsPath": str(sdk / "Sdks"),
        "MSBuildEnableWorkloadResolver": "false",
        "MSBUILDDISABLENUGETSDKRESOLVER": "1",
    }
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "Record.dll"
        build(sdk, program)
        runtime = ["dotnet", "exec", "--runtimeconfig", str(sdk / "MSBuild.runtimeconfig.json")]
        command: list[str | Path] = [*runtime, program, sdk, root, *references]
        done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
    key: dict[str, Any] = json.loads(done.stdout)
    return key
