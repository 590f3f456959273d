"""Helpers for reading the manual, and for compiling against the installed headers."""
import re
import subprocess

from support import PREFIX
from support.guide import DOCS

STRICT = "-Wall -Wextra -Wpedantic -Werror"


def blocks(page, language):
    """Returns the page's code blocks in one language."""
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.S)


def section(page, heading):
    """Returns the text below a heading, with its subsections."""
    found = re.search(rf"^(#+) {re.escape(heading)}\n(.*?)(?=^(?!\1#)#+ |\Z)", (DOCS / page).read_text(), re.S | re.M)
    assert found, f"{page} has no heading {heading}"
    return found[2]


def run_compiler(home, source, *arguments):
    command = ["c++", "-std=c++20", *STRICT.split(), "-I", PREFIX / "include", "-x", "c++", "-", *arguments]
    env = home.env | {"PATH": "/usr/bin:/bin"}
    return subprocess.run(command, input=source, env=env, cwd=home.root, capture_output=True, text=True)


def install_plugin(home, name, source):
    """Builds a plugin into the user's own plugin folder."""
    (home.data / "plugins").mkdir(parents=True, exist_ok=True)
    done = run_compiler(home, source, "-shared", "-fPIC", "-fvisibility=hidden", "-o", home.data / f"plugins/{name}.so")
    assert done.returncode == 0, done.stderr
