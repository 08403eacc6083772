"""Types into Helix with editors/helix/languages.toml, in tmux, on the checkout of scripts/try-editors.

Usage: helix.py HX
"""

import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

HX = Path(sys.argv[1])
CONFIG = Path.home() / ".config" / "helix"
LOG = Path.home() / "helix.log"
PATIENCE_SECONDS = 120


def tmux(*arguments):
    command = ["tmux", "-u", "-S", Path.home() / "tmux.socket", *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def screen():
    return tmux("capture-pane", "-p")


def wait_until(what, is_so):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_so():
        assert time.monotonic() < deadline, f"gave up waiting for {what}:\n{screen()}"
        time.sleep(0.05)


def see(pattern):
    wait_until(pattern, lambda: re.search(pattern, screen()))


def keys(text):
    tmux("send-keys", "-l", text)


def close(pattern):
    """Presses Escape and waits, since a key that followed at once would read as one with Alt."""
    tmux("send-keys", "Escape")
    wait_until(f"{pattern} to go", lambda: not re.search(pattern, screen()))


def visit(file, line, column):
    keys(f":open {file}:{line}:{column}\r")
    see(rf"NOR .*{file} .* {line}:{column}\b")


def wait_for_servers(*names):
    """Helix refuses a request until the server has started, and tells of that only in its log."""
    for name in names:
        wait_until(name, lambda name=name: re.search(rf"{name} -> .*textDocument/didOpen", LOG.read_text()))


def definition_after_non_ascii_text():
    visit("shop/cart.py", 6, 23)
    wait_for_servers("ctxd")
    keys("gd")
    see(r"NOR .*shop/prices.py .* 1:5\b")


def hover_has_the_documentation_and_the_memory():
    keys(" k")
    see("after every discount")
    see("Adds the value added tax(.|\n)*Memory")
    close("after every discount")


def references():
    visit("shop/cart.py", 5, 9)
    keys("gr")
    see("tests/test_cart.py:5")
    see("shop/cart.py:10")
    close("tests/test_cart.py:5")


def symbols_of_the_file_and_the_workspace():
    keys(" s")
    see("function +checkout")
    close("function +checkout")
    keys(" Stest_tot")
    see("test_total +tests/test_cart.py")
    close("test_total")


def definition_in_an_unsaved_buffer():
    keys("ggOdef tip(): return checkout")
    see("INS")
    close("INS")
    keys("hgd")
    see(r"NOR .*shop/cart.py.* 10:5\b")
    keys("u")


def rename_across_files():
    visit("shop/prices.py", 1, 5)
    keys(" r")
    see("rename-to:")
    keys("\x15with_tax\r")
    see("def with_tax")
    keys(":write-all\r")
    wait_until("the rename", lambda: '("é🛒", with_tax(10))[1]' in Path("shop/cart.py").read_text())


def beside_clangd_it_adds_only_the_memory():
    visit("till.c", 3, 28)
    wait_for_servers("clangd", "ctxd-memories")
    # Two answers would open a list.
    keys("gd")
    see(r"NOR .*till.c .* 1:5\b")
    keys(" k")
    see(r"\[1/2\]")
    if "after every discount" not in screen():
        tmux("send-keys", "M-n")
    see("after every discount")


CONFIG.mkdir(parents=True)
shutil.copy(Path(__file__).parents[2] / "editors/helix/languages.toml", CONFIG)
runtime = f"HELIX_RUNTIME={HX.parents[1] / 'libexec/helix/runtime'}"
tmux("new-session", "-d", "-x", "160", "-y", "40", "env", runtime, HX, "-v", "--log", LOG)
try:
    see("NOR")
    for step in [
        definition_after_non_ascii_text,
        hover_has_the_documentation_and_the_memory,
        references,
        symbols_of_the_file_and_the_workspace,
        definition_in_an_unsaved_buffer,
        rename_across_files,
        beside_clangd_it_adds_only_the_memory,
    ]:
        step()
        print("ok:", step.__name__.replace("_", " "))
finally:
    tmux("kill-session")
