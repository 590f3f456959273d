"""canary's window is the real client's, however that was set."""
import json
import re
import subprocess

import pytest
from rig import Headless, wait_for

OPUS = "claude-opus-5-6"
VARIABLE = "CLAUDE_CODE_AUTO_COMPACT_WINDOW"


def for_model(size, model=OPUS):
    return {"modelSettings": {model: {"autoCompactWindow": size}}}


def save(path, settings):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(settings))


def both_windows(user, model=OPUS):
    """The one that /context shows, and the one in canary's notice."""
    user.configure("detectors.budget_levels.yellow = 500")
    with Headless(user.box, "--model", model) as session:
        session.send("One.")
        number, unit = re.search(r"Tokens:\*\* \S+ / (\d+)([km])", session.send("/context").text).groups()
        [notice] = session.send("Two.").notices
    ours = re.search(r"/ ([\d,]+) tokens", notice)[1]
    return int(number) * {"k": 1000, "m": 1_000_000}[unit], int(ours.replace(",", ""))


def test_autocompact_moves_the_status_line_and_the_levels(user):
    user.canary("install", "--yes", "--statusline")
    with user.terminal(model=OPUS) as terminal:
        user.turn(terminal, user.obey("One.", tokens=161_000))
        terminal.expect("🟢 40%")
        terminal.send("/autocompact 200k")
        terminal.expect("🟠 81%")
        said = user.turn(terminal, user.obey("Two.", tokens=162_000))
        assert "🟠 Context is 81% full (161,000 / 200,000 tokens)" in said
        assert "usage limit" not in said  # the rig logs in with an API key
        assert "200,000 tokens, set by /autocompact" in user.canary("status", "--session")


@pytest.mark.parametrize("tokens, before, after", [(186_000, "🟢 47%", 93), (260_000, "🟡 65%", 130)])
def test_a_switch_to_a_smaller_model_turns_red(user, tokens, before, after):
    user.canary("install", "--yes", "--statusline")
    with user.terminal(model=OPUS) as terminal:
        user.turn(terminal, user.obey("One.", tokens=tokens))
        terminal.expect(before)
        terminal.send("/model claude-sonnet-4-6")
        terminal.expect("Yes, switch")
        terminal.press("Enter")
        terminal.expect(f"🔴 {after}%")
        terminal.send("Go on.")
        # The client compacts at once, which may clear the screen.
        wait_for(lambda: f"🔴 Context is {after}% full" in user.canary("status", "--session"))


@pytest.mark.parametrize("variable, users, projects, size", [
    ("500k", {}, {}, 500_000),
    ("0.3M", for_model(200_000), {}, 300_000),
    ("250000", {"env": {VARIABLE: "300,000"}}, {}, 300_000),
    ("", for_model(200_000, "opus"), {}, 200_000),
    ("", for_model(200_000), {"autoCompactWindow": 300_000}, 300_000),
    ("", {"autoCompactWindow": 300_000}, for_model("auto"), 400_000),
    ("", {"autoCompactWindow": 300_000}, {"autoCompactWindow": 250_000, "autoCompactEnabled": "no"}, 300_000),
], ids=json.dumps)
def test_the_same_setting_wins(user, variable, users, projects, size):
    user.box.env[VARIABLE] = variable
    user.box.configure(**users)
    save(user.box.project / ".claude/settings.json", projects)
    assert both_windows(user) == (size, size)


@pytest.mark.parametrize("start", ["project/web", "worktree"])
def test_the_local_settings_of_the_repository_win_in_a_subfolder_and_a_worktree(user, start):
    box = user.box
    for words in ("init", "commit --allow-empty -m first", "worktree add ../worktree"):
        subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *words.split()],
                       cwd=box.project, env=box.env, check=True, capture_output=True)
    save(box.project / ".claude/settings.local.json", {"autoCompactWindow": 300_000})
    box.project = box.home / start
    save(box.project / ".claude/settings.local.json", {"autoCompactWindow": 250_000})
    assert both_windows(user) == (300_000, 300_000)
