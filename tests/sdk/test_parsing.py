"""A plugin can call each parsing service, and docs/parsing.md tells the truth about them."""
import json
import re
import subprocess
import sys

import pytest
from sdk_support import blocks, install_plugin, section
from support import Session

PAGE = "parsing.md"
PIPELINE = "extends = 'none'\npipelines.a = {detectors = ['tried'], sinks = ['system_message', 'additional_context']}\n"


@pytest.fixture
def ask(home):
    """Gives a function that makes the test plugin call a service, and returns the answer."""
    home.configure(PIPELINE + "detectors.tried.type = '@plugins/parser.so'")
    session = Session(home)
    session.start()
    return lambda call, **arguments: json.loads(session.before_tool(call, arguments).user.removeprefix("canary: "))


def rows(heading):
    """Returns the code spans of each cell, for each row of the table under a heading."""
    lines = [line for line in section(PAGE, heading).splitlines() if line.startswith("|")][2:]
    assert lines
    return [[[span.replace("\\|", "|") for span in re.findall(r"`(.*?)`", cell)] for cell in line.split(" | ")]
            for line in lines]


def keys(heading):
    return {row[0][0] for row in rows(heading)}


def test_parse_command(ask):
    cd, uv, tee, rm = ask("parse_command", text="cd a; X=1 uv run tee 'b c' <<< hi | rm d", folder="/p")
    assert tee == {
        "position": 2, "program": "tee", "arguments": ["b c"], "variables": ["X=1"], "source": "tee 'b c'",
        "input": "hi", "folder": "/p/a", "wrapper": False, "launcher": "uv run", "piped": True, "background": False,
        "status_hidden": True, "written": ["/p/a/b c"], "removed": []}
    assert (cd["folder"], uv["wrapper"], rm["removed"], rm["status_hidden"]) == ("/p", True, ["/p/a/d"], False)
    assert ask("parse_command", text="a &")[0]["background"]


def test_find_commands(ask):
    found = ask("find_commands", text="git push; git -C a push -f", pattern="git push --force", folder="/p")
    assert [(command["position"], command["folder"]) for command in found] == [(1, "/p/a")]
    assert ask("find_commands", text="echo git push", pattern="git push") == []
    assert "is not one command" in ask("find_commands", text="a", pattern="a && b")["error"]


def test_changed_paths(ask, home):
    assert ask("changed_paths", text="cd a; mv b ~/c; rm b", folder="/p") == [f"{home.root}/c", "/p/a/b"]
    assert ask("changed_paths", text="cd a; rm b") == ["a/b"]


def test_read_markdown(ask):
    heading, _, _, nested, quotation = ask("read_markdown", text="# A\n\nNever:\n- b\n  - run **`c`**\n\n> d")
    assert nested == {"kind": "item", "line": 5, "text": "run `c`", "headings": ["A"], "parent": [2],
                      "introduction": [2], "quoted": False}
    assert (heading["kind"], heading["parent"], heading["introduction"]) == ("heading", [], [])
    assert quotation["quoted"]


def test_locate(ask, home):
    def git(*arguments):
        subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *arguments], check=True,
                       cwd=home.root, env=home.env | {"PATH": "/usr/bin:/bin"}, capture_output=True)

    def place(path):
        found = ask("locate", path=str(home.root / path))
        return [found[key].removeprefix(f"{home.root}/") for key in ("path", "tree", "repository", "branch")]

    git("init")
    git("init", "-b", "trunk", "first")
    git("-C", "first", "commit", "--allow-empty", "-m", "Start")
    git("-C", "first", "worktree", "add", "-b", "fix/a", "../second")
    git("-C", "first", "worktree", "add", "--detach", "../third")
    (home.root / "link").symlink_to("second")

    assert place("first/not/there") == ["first/not/there", "first", "first", "trunk"]
    assert place("link/a") == ["second/a", "second", "first", "fix/a"]
    assert place("third") == ["third", "third", "first", ""]
    assert place("elsewhere") == ["elsewhere", "", "", ""]


def test_the_page_lists_the_keys_that_the_services_give(ask, home):
    line = ask("service", name="parse_command", text="(rm a")
    assert set(line) == {"commands", "changed", "guessed"} and line["changed"] == ["a"] and line["guessed"]
    assert set(line["commands"][0]) == keys("Command")
    assert set(ask("service", name="read_markdown", text="a\n- b\n  - c")[2]) == keys("Block")
    (home.project / ".git").mkdir(exist_ok=True)
    assert set(ask("service", name="locate", path=str(home.project))) == keys("Location")


def test_the_examples_of_patterns(ask):
    for [pattern], fitting, others in rows("Patterns"):
        assert [line for line in fitting + others if ask("find_commands", text=line, pattern=pattern)] == fitting


def test_the_examples_of_scripts_and_plugins(home):
    def refusal(line):
        session = Session(home)
        session.start()
        return session.before_tool("Bash", {"command": line}).refusal

    [script], [plugin] = blocks(PAGE, "python"), blocks(PAGE, "cpp")
    (home.claude / "x.py").write_text(script)
    home.configure(
        PIPELINE + f"detectors.tried = {{type = 'exec', command = ['{sys.executable}', 'x.py'], on = ['before_tool']}}")
    assert "Do not use sudo." in refusal("ls && sudo ls") and not refusal("man sudo")

    install_plugin(home, "no_force", plugin)
    home.configure(PIPELINE + "detectors.tried.type = 'no_force'")
    assert "Do not force a push." in refusal("git push -f") and not refusal("git push")
