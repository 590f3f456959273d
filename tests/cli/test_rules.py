import json
import re
from pathlib import Path

import pytest
from support import Answer, Session

SAYS = "Use pnpm, never npm."
NPM = {"command": "cd web\nnpm install left-pad\nls"}


def rule(home, **keys):
    keys = {"says": SAYS, "forbid": r"\bnpm (install|i|add)\b"} | keys
    return home.configure(
        "[detectors.rules.mine]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    )


def test_a_finding_shows_the_rule_the_text_and_the_context_size(home, session):
    rule(home)
    session.write_tool_call(tokens=54_321)
    assert session.before_tool(input={"command": "pnpm install"}) == Answer()
    assert session.before_tool(input=NPM) == Answer(
        user=f"canary: 📏 Rule mine was broken: {SAYS} (Context: 54,321 tokens.)\n  The command: npm install left-pad"
    )
    session.write_call("Bash", NPM)
    assert session.hook("PostToolBatch") == Answer()  # its record is the same call


@pytest.mark.parametrize("agent", [{}, {"agent_id": "a1"}])
def test_remind_and_deny_also_in_a_subagent(home, session, agent):
    rule(home, action="remind")
    answer = session.before_tool(input=NPM, **agent)
    assert SAYS in answer.model and not answer.refusal
    assert SAYS in answer.user + session.hook("PostToolBatch").user
    rule(home, action="deny")
    assert SAYS in session.before_tool(input=NPM, **agent).refusal
    rule(home, action="deny", subagents=False)
    assert bool(session.before_tool(input=NPM, **agent).refusal) == (not agent)


def test_a_reply_is_never_sent_back_and_the_reminder_waits(home, session):
    rule(home, action="deny", **{"in": "reply"})
    answer = session.reply(f"Run npm install.\n{home.token}")
    assert "The reply: Run npm install." in answer.user and not answer.model
    assert SAYS in session.prompt().model
    stop = {"agent_id": "a1", "last_assistant_message": "Try npm i."}
    assert session.hook("SubagentStop", agent_type="", **stop) == Answer() and session.prompt().user == ""
    assert session.hook("SubagentStop", agent_type="Explore", **stop) == Answer()
    assert "Try npm i." in session.prompt().user


def test_a_bad_rule_is_named_and_the_others_hold(home, session):
    path = home.configure(
        "[detectors.rules]\na = {says = 'A', forbid = '('}\nb = {forbid = 'ls'}\nforbid = 'x'\n"
        "c = {says = 'No ls.', forbid = 'ls'}"
    )
    said = session.before_tool().user
    assert said.count("Rule ") == 1 and "No ls." in said and all(f"{path}:{line}: " in said for line in (2, 3, 4))


@pytest.mark.parametrize(
    "tool, input, name",
    [
        ("Bash", {"command": "npm i x"}, "no_npm"),
        ("Bash", {"command": "git push origin -f"}, "no_force_push"),
        ("Bash", {"command": "git push --force-with-lease && rm -f x"}, None),
        ("Write", {"file_path": "/p/.env"}, "no_env_files"),
        ("Bash", {"command": 'git commit -m "Ban --no-verify"'}, None),
        ("Bash", {"command": 'git commit -m "x" --no-verify'}, "no_force_push"),
        ("Write", {"file_path": "/p/.env.example", "content": "it.skip("}, "no_skipped_tests"),
    ],
)
def test_the_commented_examples(home, tool, input, name):
    default = (Path(__file__).parents[2] / "config/canary.toml").read_text()
    home.configure("\n".join(re.findall(r"^# (\[det.*|(?:says|in|forbid|action) = .*)", default, re.M)))
    assert re.findall(r"[Rr]ule (\w+)", Session(home).before_tool(tool, input).user) == ([name] if name else [])


@pytest.mark.parametrize("pattern", [r"\bnpm", r"\.env"])
def test_a_pattern_in_double_quotes_gets_advice(home, pattern):
    home.configure(f'detectors.rules.x = {{says = "No.", forbid = "{pattern}"}}')
    assert "single quotes" in home.run("validate").stderr


def test_each_rule_has_a_cooldown_of_its_own(home, session):
    home.configure(
        "pipelines.conduct.sinks = ['terminal']\n"
        "detectors.rules = {a = {says = 'A', forbid = 'a'}, b = {says = 'B', forbid = 'b'}}"
    )
    assert [bool(session.before_tool(input={"command": command}).terminal) for command in "aba"] == [True, True, False]
