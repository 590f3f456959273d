"""The installer's questions, and the move from the tools that canary replaces."""
import json
import re
import subprocess
import sys

import pytest
from support import Session, tomllib

EVERYTHING = ("--pattern", "^>>>", "--instruction", "--auto-compact", "60", "--statusline")
OLD_CONFIG = {"canary_pattern": "^\\[ok\\]", "failure_threshold": "3", "auto_action": "block", "check_interval": 5,
              "notification_style": "custom", "custom_warning_msg": 'Hm "$project"', "custom_critical_msg": "$count!"}


def files(home):
    return {path: path.read_bytes() for path in home.root.rglob("*")
            if path.is_file() and "canary-backup" not in path.name and not {home.data, home.bin} & set(path.parents)}


def settings(home):
    return json.loads((home.claude / "settings.json").read_text())


def config(home):
    return tomllib.loads((home.claude / "canary.toml").read_text("utf-8-sig"))


@pytest.mark.parametrize("scope", ["--global", "--project"])
@pytest.mark.parametrize("toml", [
    None, "window = 100_000", "\ufeff[detectors.prefix_canary]\r\npattern = '^x' # mine\r\n\r\n[sinks.desktop]\r\n",
    "detectors.prefix_canary.inject = false\n", "[detectors.prefix_canary]"])
def test_every_choice_takes_effect_and_uninstall_undoes_it(home, scope, toml):
    folder = home.claude if scope == "--global" else home.project / ".claude"
    if toml is not None:
        folder.mkdir(exist_ok=True)
        (folder / "canary.toml").write_bytes(toml.encode())
        (folder / "settings.json").write_text('{"env": {"CLAUDE_AUTOCOMPACT_PCT_OVERRIDE": "90"}}')
        (home.claude if scope == "--global" else home.project).joinpath("CLAUDE.md").write_bytes(b"# Mine\r\nBe brief.")
        home.run("trust")
    before = files(home)
    home.succeed("install", "--yes", scope, *EVERYTHING)
    once = files(home)
    assert "already" in home.succeed("install", "--yes", scope, *EVERYTHING)
    assert "already" in home.succeed("install", "--yes", scope) and files(home) == once

    session = Session(home)
    assert session.start().user == ""
    assert "(^>>>): miss 1" in session.turn(f"Dropped.\n{home.token}").user
    home.succeed("uninstall", "--yes", scope, "--purge")
    session.transcript.unlink()
    assert files(home) == before


def test_the_questions(home):
    answers = ["", "neither", "hooks", "(", "^>>>", "y", "5", "60%", "y", "y"]
    shown = home.succeed("install", stdin="\n".join(answers) + "\n")
    assert all(part in shown for part in ("answer one of", "parenthesis", "from 10 to 95"))
    assert "200k model at 108,000 tokens (now 167,000)" in shown and "1M model at 228,000 tokens (now 367,000)" in shown
    assert (home.claude / "CLAUDE.md").read_text() == "## Canary Instruction\nEvery response must start with >>>\n"
    assert list(settings(home)) == ["hooks", "env", "autoCompactWindow", "statusLine"]

    shown = home.succeed("install", "--yes", "--pattern", "^!!", "--auto-compact", "default", "--no-statusline")
    assert "Replace the canary instruction" in shown
    assert (home.claude / "CLAUDE.md").read_text().endswith("Instruction\nEvery response must start with !!\n")
    assert list(settings(home)) == ["hooks"]


@pytest.mark.parametrize("flag", ["--pattern", "--auto-compact", "--mode"])
def test_an_empty_value_is_refused(home, flag):
    done = home.run("install", "--yes", flag, "")
    assert done.returncode == 2 and f"{flag}: " in done.stderr and not (home.claude / "settings.json").exists()


def test_the_advice_for_doing_without_the_token_works_at_the_end_of_a_config(home):
    shown = home.succeed("install", "--yes", "--pattern", "^>>>")
    key, table, path = re.search(r"To do without the token, set (.+) under (\S+) in (.+)", shown).groups()
    with open(path, "a") as file:
        file.write(f"{table}\n{key}\n")
    home.succeed("validate")
    assert "token" not in Session(home).start().model


def test_what_the_user_changed_since_stays(home):
    home.succeed("install", "--yes", *EVERYTHING)
    (home.claude / "settings.json").write_text(json.dumps(settings(home) | {"autoCompactWindow": 300_000}))
    with (home.claude / "canary.toml").open("a") as file:
        file.write("inject = true\n")
    home.succeed("uninstall", "--yes")
    assert settings(home) == {"autoCompactWindow": 300_000}
    assert config(home) == {"detectors": {"prefix_canary": {"inject": True}}}


def test_a_config_that_cannot_be_edited_safely_is_left_to_the_user(home):
    path = home.configure("\ndetectors = { prefix_canary = { inject = true } }\n")
    done = home.run("install", "--yes", "--pattern", "^x")
    assert f"{path}:2: set detectors.prefix_canary.pattern" in done.stderr and list(home.claude.iterdir()) == [path]


@pytest.mark.parametrize("record_lost", [False, True])
def test_their_status_line_still_shows_and_comes_back(home, record_lost):
    theirs = {"type": "command", "command": """echo "it's $((1+1))" 'mine'""", "padding": 0}
    (home.claude / "settings.json").write_text(json.dumps({"statusLine": theirs}))
    home.succeed("install", "--yes", "--statusline")
    shown = subprocess.run(settings(home)["statusLine"]["command"], shell=True, input="{}", env=home.env,
                           capture_output=True, text=True).stdout.splitlines()
    assert shown[0] == "it's 2 mine" and "idle" in shown[1]
    if record_lost:
        (home.data / "installs.json").unlink()
    home.succeed("uninstall", "--yes")
    assert settings(home) == {"statusLine": theirs | ({"refreshInterval": 1} if record_lost else {})}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_old_config_and_token_carry_over(home, encoding):
    (home.claude / "canary-config.json").write_text(json.dumps(OLD_CONFIG), encoding)
    (home.claude / "canary-token").write_text("my-old-token\n")
    home.succeed("install", "--yes")
    assert config(home) == {"check_interval": 5, "detectors": {"prefix_canary": {
        "pattern": "^\\[ok\\]", "failure_threshold": 3, "auto_action": "block", "warning_message": 'Hm "$project"',
        "critical_message": "$count!"}}}
    session = Session(home)
    assert "my-old-token" in session.start().model
    session.turn("[ok]\nmy-old-token")
    assert session.turn("No.\nmy-old-token").user == 'canary: Hm "project"'


def test_the_import_takes_a_style_and_gives_way_to_canary_toml(home):
    (home.claude / "canary-config.json").write_text(json.dumps(OLD_CONFIG | {"notification_style": "ascii", "x": 1}))
    home.configure("check_interval = 1\n")
    shown = home.succeed("install", "--yes")
    assert "x is no setting" in shown and "custom messages are left out" in shown
    assert config(home)["sinks"] == {"desktop": {"style": "ascii"}} and config(home)["check_interval"] == 1


@pytest.mark.parametrize("text, fix", [
    ('{\n"failure_threshold": 0}', "at least 1"), ('{\n"auto_action": "stop"}', "warn, block"),
    ('{\n"canary_pattern": "("}', "not a valid pattern"), ('{\n"check_interval": 2,}', "remove the comma")])
def test_a_fault_in_the_old_config_is_named(home, text, fix):
    path = home.claude / "canary-config.json"
    path.write_text(text)
    done = home.run("install", "--yes")
    assert done.returncode == 1 and f"{path}:2: " in done.stderr and fix in done.stderr
    assert list(home.claude.iterdir()) == [path]


def test_the_old_tools_are_switched_off_and_their_files_stay(home):
    def hooks(*commands):
        return [{"hooks": [{"type": "command", "command": command} for command in commands]}]

    old = {"hooks": {"UserPromptSubmit": hooks("~/.claude/plugins/canary-check-v2.sh", "my-check-canary.sh"),
                     "PreToolUse": hooks('SENTINEL_MODE=pretool bash "$HOME/x/scripts/budget-monitor.sh"')},
           "enabledPlugins": {"canary-guard@market": True, "other@market": True},
           "statusLine": {"type": "command", "command": "~/.claude/scripts/canary-cage.sh"}}
    (home.claude / "settings.json").write_text(json.dumps(old))
    manager, service = (("launchctl", "Library/LaunchAgents/com.claude.canary.plist") if sys.platform == "darwin"
                        else ("systemctl", ".config/systemd/user/claude-canary.service"))
    home.stand_in(manager)
    (home.root / service).parent.mkdir(parents=True)
    (home.root / service).touch()

    assert "Switch it off?" in home.succeed("install", stdin="\n\n\nn\n\nn\nn\ny\n")
    assert "budget-monitor" in str(settings(home)) and home.calls() == []
    assert "budget-monitor.sh" in home.run("doctor").stdout
    for _ in range(2):
        home.succeed("install", "--yes", "--replace-old")
        now = str(settings(home))
        assert "my-check-canary.sh" in now and not any(name in now for name in ("check-v2", "budget-monitor", "cage"))
        assert settings(home)["enabledPlugins"] == {"canary-guard@market": False, "other@market": True}
        calls = home.calls()
        assert len(calls) == (2 if manager == "launchctl" else 1) and "disable" in calls[0]
        assert (home.root / service).stem in calls[-1][-1] and (home.root / service).exists()


def test_enter_gives_what_yes_gives(home):
    def installed(*flags):
        home.succeed("install", *flags, stdin="\n" * 20)
        files = {path: path.read_text() for path in home.root.glob(".c*/*.*")}
        home.succeed("uninstall", "--yes")
        return files

    for client in ("claude", "codex"):
        home.stand_in(client)
    assert installed() == installed("--yes")
