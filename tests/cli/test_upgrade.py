"""What earlier releases stored still opens whole."""
import json
import re
import subprocess
import time
from pathlib import Path

import pytest
from support import CANARY, Session

RELEASES = sorted(path for path in (Path(__file__).parents[1] / "stored").iterdir() if path.is_dir())
since_0_2 = pytest.mark.parametrize("session", RELEASES[1:], ids=lambda path: path.name, indirect=True)


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def session(home, request):
    """The stored session. Its last turn dropped the prefix and the token, after a fetch, at 124,000 tokens."""
    for source in filter(Path.is_file, request.param.rglob("*")):
        target = home.root / re.sub(r"(claude|codex|gemini)/", r".\g<0>", str(source.relative_to(request.param)))
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(
            source.read_text().replace("@HOME@", str(home.root)).replace('"@NOW@"', str(int(time.time() * 1000)))
        )
    home.stand_in("systemctl")
    session = Session(home)
    session.id, session.transcript = "stored", home.claude / "projects/-project/stored.jsonl"
    session.last = json.loads(session.transcript.read_text().splitlines()[-1])["uuid"]
    return session


def test_the_session_goes_on_where_it_was(home, session):
    [live] = home.status()["sessions"]
    assert (live["verdict"], live["tokens"], live["findings"][0]["code"]) == ("broken", 124_000, "token_missing")
    assert "resets in" in (answer := session.prompt()).user and "estimated" not in answer.user
    assert "stored-token-0123" in answer.model
    assert "2 of 5" in session.reply("No prefix.\nstored-token-0123", tokens=125_000).user
    restated = session.compact().model
    assert all(part in restated for part in ("A trusted rule.", "A session's pin.", "A project's pin.", "made.txt"))


def test_a_loop_counts_the_stored_call(session):
    session.write_user("<task-notification>")  # Any other start of a turn would begin the count again.
    for expected in (False, True):
        session.write_call("WebFetch", {"url": "https://example.com"})
        assert ("🔁" in session.hook("PostToolBatch").user) == expected


def test_the_handoff_is_still_offered(home, session):
    assert "on offer" in home.succeed("handoff")
    assert "The first request." in Session(home).start().model


def test_installing_again_keeps_the_hooks_and_uninstall_still_undoes_all(home, session):
    path = home.claude / "settings.json"
    config = (home.claude / "canary.toml").read_text()
    home.succeed("install", "--yes")
    settings = json.loads(path.read_text())
    [[command]] = [[hook["command"] for hook in group["hooks"]] for group in settings["hooks"]["Stop"]]
    assert str(CANARY) in command and (home.claude / "canary.toml").read_text() == config
    assert subprocess.run(
        settings["statusLine"]["command"], shell=True, env=home.env, input=b"", capture_output=True
    ).stdout.startswith(b"mine\n")
    home.succeed("uninstall", "--yes")
    assert json.loads(path.read_text()) == {"statusLine": {"type": "command", "command": "echo mine"}}
    assert "pattern" not in (home.claude / "canary.toml").read_text() and not (home.claude / "CLAUDE.md").exists()


@since_0_2
def test_the_mute_the_failed_test_run_and_the_rules_of_the_instructions_are_kept(home, session):
    assert home.status()["sessions"][0]["muted"] == {"rules": 0}
    (home.project / "CLAUDE.md").unlink()
    session.prompt()
    assert "Never run `npm`." in session.before_tool("Bash", {"command": "npm ci"}).user
    assert "1 failed, 4 passed" in session.reply(">>> Done.\n\nAll tests pass.\nstored-token-0123").user


@since_0_2
def test_uninstall_undoes_the_other_clients(home, session):
    def files():
        paths = [*home.root.glob(".codex/*"), *home.root.glob(".gemini/*")]
        return [path for path in paths if "backup" not in path.name]

    assert len(files()) == 4
    home.succeed("uninstall", "--yes")
    assert files() == []


@pytest.mark.parametrize("session", RELEASES[2:], ids=lambda path: path.name, indirect=True)
def test_the_pack_the_offer_and_the_recap_are_kept(home, session):
    assert "source: " in home.succeed("plugins") and home.succeed("rules").count("A pack's rule.") == 1
    offer = json.loads(home.succeed("mod", stdin=json.dumps({"event": "show", "session": session.id})))
    assert [key["action"] for key in offer["keys"]] == ["fresh"]
    [recap] = json.loads(home.succeed("status", "--since", "1h", "--json"))["sessions"]
    assert (recap["title"], recap["last_test"]["outcome"]) == ("The first request.", "failed")
    home.succeed("uninstall", "--yes", "--purge")
    assert not (home.data / "packs").exists() and not (home.claude / "skills").exists()
