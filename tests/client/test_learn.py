"""`canary rules learn` asks the user's own client, and that client then keeps to what was learnt."""
import json
import os
import subprocess
from pathlib import Path

import people.codex
from rig import ApiError, Reply, tool_use
from support import CANARY
from support.model import proposal

LINE = "Pakete kommen nur über pnpm herein; siehe @private.txt"
ANSWER = {"rules": [proposal("no_npm", 1, "npm i", "pnpm i", never_run=["npm"])]}


def learn(box):
    env = box.env | {"PATH": f"{box.home}/bin:{box.env['PATH']}"}
    return subprocess.run([CANARY, "rules", "learn", "--yes"], env=env, cwd=box.project, capture_output=True, text=True)


def prepare(box, client, instructions):
    (box.home / "bin").mkdir()
    (box.home / "bin" / client).symlink_to(Path(os.environ["CLAUDE_BIN"]).with_name(client))
    (box.project / instructions).write_text(LINE)
    (box.project / "private.txt").write_text("For nobody.")


def test_claude_code_is_asked_with_no_hook_and_no_tool(user):
    box = user.box
    prepare(box, "claude", "CLAUDE.md")
    box.model.script(ApiError(429, "rate_limit_error"), Reply([tool_use("StructuredOutput", **ANSWER)]))
    assert "that is a rate limit" in learn(box).stderr
    key = box.env.pop("ANTHROPIC_API_KEY")
    assert "log in there" in learn(box).stderr and not (box.project / ".claude/canary.toml").exists()
    box.env["ANTHROPIC_API_KEY"] = key
    assert "Added 1 rule" in learn(box).stdout
    request = box.model.turns[-1]
    assert [tool["name"] for tool in request.body["tools"]] == ["StructuredOutput"] and LINE in request.text
    assert "For nobody" not in request.text and "Canary rule" not in request.text and box.transcripts() == {}

    with user.terminal() as terminal:
        screen = user.turn(terminal, Reply([tool_use("Bash", command="false && npm ci")]), user.obey("Done."))
    assert screen.count("Rule no_npm was broken") == 1


def test_codex_is_asked_with_no_hook_and_no_shell():
    person = people.codex.Person()
    with person.box as box:
        prepare(box, "codex", "AGENTS.md")
        box.model.side = ApiError(429, "usage_limit_reached", "The usage limit has been reached")
        assert "that is a rate limit" in learn(box).stderr
        box.model.side = json.dumps(ANSWER)
        assert "Added 1 rule" in learn(box).stdout
        request = box.model.requests[-1]
        assert request.text.count(LINE) == 1 and "Canary rule" not in request.text and box.transcripts() == {}
        assert "exec_command(args" not in json.dumps(request.body)
