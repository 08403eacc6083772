"""Asks the front end of the Kotlin compiler. It needs a JDK on PATH, and either `kotlinc` there too or KOTLIN_HOME set
to the folder that has `lib/kotlin-compiler.jar` (conda-forge's `kotlin` has both).

All Kotlin and Java files are analysed as one module, and no build is run. Dependencies are those on CLASSPATH, if any:
a call that needs a missing one is unknown. The key has functions and methods, with calls by operators, but no
constructors and no accessors that are used as properties.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

PROGRAM = Path(__file__).resolve().with_suffix("") / "Calls.java"
LIBRARIES = ["kotlin-stdlib", "kotlin-reflect", "kotlin-test", "kotlinx-coroutines-core-jvm", "annotations-13.0"]


def compiler_jars() -> Path:
    homes = [Path(home) for home in [os.environ.get("KOTLIN_HOME")] if home]
    if program := shutil.which("kotlinc"):
        prefix = Path(program).resolve().parent.parent
        homes += [prefix, prefix / "libexec" / "kotlin"]
    for home in homes:
        if (home / "lib" / "kotlin-compiler.jar").is_file():
            return home / "lib"
    sys.exit("found no kotlin-compiler.jar: put kotlinc on PATH, or set KOTLIN_HOME")


def names_in_scripts(folder: Path) -> list[tuple[str, int, str]]:
    """A script cannot be analysed without the program that runs it."""
    return [
        (str(script.relative_to(folder)), number, name)
        for script in sorted(folder.rglob("*.kts"))
        if script.is_file()
        for number, line in enumerate(script.read_text(errors="replace").split("\n"), 1)
        for name in re.findall(r"\w+", line)
    ]


def record(folder: Path) -> dict[str, Any]:
    jars = compiler_jars()
    libraries = [str(jars / f"{name}.jar") for name in LIBRARIES] + os.environ.get("CLASSPATH", "").split(os.pathsep)
    command = ["java", "-Xss64m", "-Xmx4g", "-cp", f"{jars}/kotlin-compiler.jar", str(PROGRAM), str(folder)]
    output = subprocess.run([*command, *filter(None, libraries)], stdout=subprocess.PIPE, text=True, check=True).stdout
    functions: dict[tuple[str, ...], dict[str, Any]] = {}
    unknown = set(names_in_scripts(folder))
    for row in dict.fromkeys(output.splitlines()):
        kind, path, line, name, *site = row.split("\t")
        if kind == "unknown":
            unknown.add((path, int(line), name))
            continue
        function = functions.setdefault(
            (path, line, name), {"name": name, "path": path, "line": int(line), "calls": []}
        )
        if kind == "call":
            function["calls"].append([site[0], int(site[1])])
    return {"functions": list(functions.values()), "unknown": sorted(unknown)}
