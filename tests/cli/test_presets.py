import pytest
from support import Session


def test_claude_context_canary_notifies_every_miss_and_injects_nothing(home):
    home.configure('extends = "claude-context-canary"')
    session = Session(home)
    assert session.start().model == ""
    session.turn("/// Fine.", tokens=190_000)
    for count in (1, 2, 3):
        assert session.prompt().user == "" and "prefix" in session.reply("Dropped.").user
        assert len(home.calls(count)) == count


def test_canary_guard_has_the_token_and_the_handoff_alone(home):
    home.configure('extends = "canary-guard"')
    session = Session(home)
    assert "Canary rule" in session.start().model
    session.turn(f"/// Fine.\n{home.token}", tokens=190_000)
    assert session.prompt().user == ""
    said = session.reply("Dropped.").user
    assert "token is missing" in said and "Your work is saved" in said and "prefix" not in said
    for message in (said, session.turn("Dropped again.").user):
        assert "Injection instead" in message and "Drift instead" in message


def test_context_sentinel_tells_the_model_at_every_prompt(home):
    home.configure('extends = "context-sentinel"')
    session = Session(home)
    assert session.start().model == ""
    session.turn("Fine.", tokens=124_000)
    for _ in range(2):
        assert session.prompt().model.startswith(
            "🟡 The context window is 62% full (124,000 / 200,000 tokens).\nclaude-"
        )
        assert session.reply("Fine.").user == ""


def test_presets_combine(home):
    home.configure('extends = ["canary-guard", "context-sentinel", "claude-context-canary"]')
    assert "Pipelines: 3" in home.succeed("validate")


@pytest.mark.parametrize("command, is_stopped", [
    ("git submodule foreach git reset --hard", True), ("git submodule foreach --recursive 'git clean -fdx'", True),
    ("git rebase -x 'git commit --amend --no-verify' main", True), ("git push --prune origin", True),
    ("git log --grep --no-verify", False), ("git grep -e --no-verify", False),
    ("git submodule foreach git status", False)])
def test_safe_git_sees_the_commands_that_git_runs_and_no_text_that_it_seeks(home, session, command, is_stopped):
    home.configure('extends = "safe-git"')
    answer = session.before_tool(input={"command": command})
    assert bool(answer.refusal or answer.question) == is_stopped
