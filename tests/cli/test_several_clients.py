"""What `install`, `doctor` and `rules` do on a machine with other clients than Claude Code."""
import json

import pytest
from support import CANARY, Session

# These answer the questions about the scope, the mode and the pattern.
USUAL = ["", "", ""]


@pytest.fixture
def codex(home):
    """The folder of a Codex CLI that is on this machine."""
    (home.root / ".codex").mkdir()
    return home.root / ".codex"


def answer(home, *answers):
    return home.run("install", stdin="\n".join(answers) + "\n")


def doctor(home, label=""):
    return "\n".join(line for line in home.run("doctor").stdout.splitlines() if line.startswith(label))


def test_the_installer_offers_only_what_it_finds(home, codex):
    (home.claude / "projects").mkdir()  # The daemon makes this.
    done = answer(home, "y", "local", *USUAL, "y", "y")
    assert done.returncode == 0 and "Codex CLI is on this machine" in done.stdout
    assert "answer one of: global, project\n" in done.stdout and "Claude Code" not in done.stdout
    assert sorted(path.name for path in codex.iterdir()) == ["AGENTS.md", "hooks.json"]
    assert not (home.claude / "settings.json").exists()


def test_each_client_gets_only_the_questions_about_its_own_files(home, codex):
    home.stand_in("claude")
    done = answer(home, "y", "y", *USUAL, "y", "", "y", "y", "n", "y")
    assert done.returncode == 0 and "cannot do this" not in done.stdout
    assert [done.stdout.count(words) for words in ("Use hooks", "Add the instruction", "Show the bird in the s")] == [
        1, 2, 2]
    assert (home.claude / "CLAUDE.md").exists() and [path.name for path in codex.iterdir()] == ["hooks.json"]
    home.succeed("uninstall", "--yes")
    assert not (home.claude / "settings.json").exists() and list(codex.iterdir()) == []


def test_a_client_that_is_declined_or_not_named_is_left_alone(home, codex):
    home.stand_in("claude")
    done = answer(home, "n", "n")
    assert done.returncode == 1 and "Nothing was changed" in done.stdout
    home.succeed("install", "--yes")
    assert list(codex.iterdir()) == [] and (home.claude / "settings.json").exists()
    assert "`canary install --client codex` sets that up" in doctor(home, "note")


def test_the_pattern_stays_until_the_last_client_is_left(home, codex):
    home.succeed("install", "--yes", "--client", "claude", "--client", "codex", "--pattern", "^>>>", "--instruction")
    home.succeed("uninstall", "--yes", "--client", "claude")
    assert ">>>" in (home.claude / "canary.toml").read_text() and ">>>" in (codex / "AGENTS.md").read_text()
    home.succeed("uninstall", "--yes", "--client", "codex")
    assert not (home.claude / "canary.toml").exists()


def test_the_daemons_service_knows_where_codex_is(home, codex):
    assert f"CODEX_HOME={codex}" in home.succeed("daemon", "systemd-unit", CODEX_HOME=str(codex))


def test_doctor_says_nothing_of_a_client_that_the_user_does_not_have(home, codex):
    home.succeed("install", "--yes", "--client", "codex")
    assert "Claude Code" not in doctor(home) and doctor(home, "note") == ""
    assert "Faults: 1." in doctor(home) and "until you approve them" in doctor(home, "FAULT")


def test_doctor_checks_each_client_and_names_its_own_fix(home, codex):
    home.succeed("install", "--yes", "--client", "claude", "--client", "codex")
    session = Session(home)
    session.start()
    session.turn(f"Fine.\n{home.token}")
    hooks = codex / "hooks.json"
    hooks.write_text(hooks.read_text().replace(str(CANARY), "/gone/canary").replace('"Stop"', '"Interrupt"'))
    of_claude, of_codex, _ = doctor(home).split("\n\n", 2)
    assert "FAULT" not in of_claude and "window: 200,000 tokens" in of_claude
    assert "window: Codex CLI reports it" in of_codex
    for fault in ("no hook for Stop", "/gone/canary, which is not there"):
        assert f"{fault}; run `canary install --client codex`" in of_codex.replace(".exe", "")


def test_rules_come_from_the_files_of_each_client_that_has_canary(home, codex):
    def listed():
        return [rule["says"] for rule in map(json.loads, home.succeed("rules", "--json").splitlines())]

    (home.project / "AGENTS.md").write_text(push := "Never run `git push`.")
    (home.project / "CLAUDE.md").write_text(npm := "Never run `npm`.")
    home.succeed("install", "--yes", "--client", "codex")
    assert listed() == [push] and "AGENTS.md:1) would warn you" in home.succeed("rules", "try", "git push")
    home.succeed("install", "--yes")
    assert listed() == [push, npm]
    (home.project / "CLAUDE.md").unlink()
    (home.project / "CLAUDE.md").symlink_to("AGENTS.md")
    assert listed() == [push]


@pytest.mark.parametrize("content, named", [
    (b'{"display":"hi","timestamp":1}\n', "list of past prompts"), (b'{"type":"result","result":"hi"}\n', "claude -p"),
    (b'{\n  "session_id": "a",\n  "response": "hi"\n}', "gemini --output-format json"), (b"\x1f\x8b\x08", "gunzip")])
def test_a_file_that_is_no_transcript_is_refused_by_name(home, content, named):
    (home.root / "a.jsonl").write_bytes(content)
    done = home.run("scan", home.root / "a.jsonl")
    assert (done.returncode, done.stdout) == (1, "") and named in done.stderr


def test_status_tells_apart_ids_that_start_with_the_time(home):
    for start in ("01a2cae6-0001", "01a2cae6-0002"):
        session = Session(home)
        session.id = f"{start}-7000-8000-000000000000"
        session.start()
    assert "01a2cae6-0001" in home.succeed("status")
    assert "01a2cae6-0002" in home.succeed("mute", "--session", "01a2cae6-0002")
