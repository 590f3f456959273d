"""status, doctor, handoff, and the pruning of what they show."""
import json
import os
import time

import pytest
from support import Session, wait_for


def test_status(home, session):
    ended = Session(home)
    ended.start()
    ended.hook("SessionEnd", reason="clear")
    session.reply("Dropped.", tokens=124_000)
    status = home.status()
    [live] = status["sessions"]
    assert status["daemon"] == {"running": False, "pid": None}
    assert [live[key] for key in ("id", "project", "verdict", "tokens", "window", "percent", "level")] == [
        session.id, str(home.project), "broken", 124_000, 200_000, 62, "yellow"]
    shown = home.succeed("status", "--session")
    assert all(part in shown for part in (str(home.project), "broken", "62% (124,000 / 200,000", "token is missing"))
    assert home.token not in shown + json.dumps(status)


def rewrite_settings(home, old, new):
    path = home.claude / "settings.json"
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.mark.parametrize("damage, fault, fix", [
    (lambda home: home.succeed("uninstall", "--yes"), "nothing watches", "canary install"),
    (lambda home: rewrite_settings(home, '"Stop"', '"Setup"'), "no hook for Stop", "canary install"),
    (lambda home: rewrite_settings(home, "/bin/canary", "/gone/canary"), "not there", "canary install"),
    (lambda home: rewrite_settings(home, "{", '{"disableAllHooks": true,'), "disableAllHooks", "remove it"),
    (lambda home: rewrite_settings(home, "{", "{,"), "settings.json:1:", "ignores the whole file"),
    (lambda home: home.configure("windw = 5"), "canary.toml:1:", 'did you mean "window"'),
    (lambda home: home.configure("[detectors.mine]"), "no plugin named", "put mine."),
    (lambda home: [path.unlink() for path in home.bin.iterdir()], "no desktop notification", "missing"),
    (lambda home: (home.claude / "canary-test-drift").touch(), "test-drift is on", "delete")])
def test_doctor_gives_the_fix_for_each_fault(home, damage, fault, fix):
    home.succeed("install", "--yes")
    assert "No faults" in home.succeed("doctor")
    damage(home)
    done = home.run("doctor")
    assert done.returncode == 1
    assert any(line.startswith("FAULT") and fault in line and fix in line for line in done.stdout.splitlines())


def test_handoff_write_list_show_drop(home, session):
    assert "no handoffs" in home.succeed("handoff") and "no handoff" in home.run("handoff", "show").stderr
    session.reply("Half", f"way there.\n{home.token}")
    assert "Your work is saved" in home.succeed("handoff", "write")
    assert all(part in home.succeed("handoff", "list") for part in (session.id, "on offer", str(home.project)))
    note = home.succeed("handoff", "show", session.id[:6])
    assert "The first request." in note and "Half\n\nway there." in note and home.token not in note

    session.turn(f"A good reply does not withdraw it.\n{home.token}")
    fresh = Session(home)
    assert "The first request." in fresh.start().model
    fresh.prompt()
    assert "no more" in home.succeed("handoff", "list")
    assert home.run("handoff", "drop", "..").returncode == 1
    home.succeed("handoff", "drop", session.id)
    assert list((home.data / "handoffs").iterdir()) == []


def test_a_dropped_handoff_stays_dropped_and_write_needs_the_sink(home, session):
    session.reply("Dropped.")
    home.succeed("handoff", "drop")
    session.prompt()
    assert list((home.data / "handoffs").iterdir()) == []
    home.configure("sinks.handoff.enabled = false")
    assert "no pipeline has the handoff sink" in home.run("handoff", "write").stderr


def test_a_second_break_copies_only_the_new_bytes(home, session):
    session.write_user("x" * 20_000)
    session.reply("Dropped.")
    copy = home.data / f"handoffs/{session.id}/transcript.jsonl"
    copy.write_bytes(copy.read_bytes()[:10_000] + b"!" + copy.read_bytes()[10_001:])
    session.turn("Dropped again.")
    assert b"x!x" in copy.read_bytes() and b"Dropped again." in copy.read_bytes()


def broken_session(home, days_ago, size=0, on_offer=False):
    session = Session(home, project=home.root)
    session.start("resume")
    session.prompt("x" * size or "Go.")
    session.reply("Dropped.")
    if not on_offer:
        session.turn(home.token)
    then = time.time() - days_ago * 86_400
    for path in [*home.data.glob(f"sessions/{session.id}*"), *home.data.glob(f"handoffs/{session.id}/*")]:
        os.utime(path, (then, then))
    return session.id


def stored(home, folder):
    return {path.name.split(".")[0] for path in (home.data / folder).iterdir()}


def test_old_state_and_handoffs_are_pruned_by_age_and_size(home):
    home.configure("keep_days = 100")
    ancient, large, newer, newest = (broken_session(home, *spec) for spec in ((31,), (3, 800_000), (2, 800_000), (1,)))
    home.configure("keep_megabytes = 1")
    fresh = Session(home)
    fresh.start()
    wait_for(lambda: stored(home, "handoffs") == {newer, newest})
    assert stored(home, "sessions") == {large, newer, newest, fresh.id}


def test_a_handoff_on_offer_is_not_pruned(home):
    waiting, spent = broken_session(home, 0.3, on_offer=True), broken_session(home, 0.2)
    huge = broken_session(home, 0.1, 1_500_000, on_offer=True)
    home.configure("keep_megabytes = 1")
    Session(home).start()
    wait_for(lambda: spent not in stored(home, "handoffs"))
    assert stored(home, "handoffs") == {waiting, huge}


def test_a_typo_in_the_config_stops_pruning_only_if_it_may_be_about_keeping(home):
    ancient = broken_session(home, 31)
    home.configure("keep_dais = 100")
    assert "canary deletes no old state or handoffs" in Session(home).start().user
    assert ancient in stored(home, "handoffs")
    home.configure("langauge = 'en'")
    assert "deletes no old" not in Session(home).start().user
    wait_for(lambda: ancient not in stored(home, "handoffs"))


def test_canarys_own_commands_pass_a_block_and_are_no_request(home, session):
    home.configure('detectors.prefix_canary = {auto_action = "block", failure_threshold = 1}')
    session.reply(f"/// Fine.\n{home.token}")
    session.prompt("The real request.")
    session.reply(home.token)
    assert session.prompt().refusal and not session.hook("UserPromptSubmit", prompt="/canary:handoff").refusal
    home.succeed("handoff", "write")
    assert "/canary:" not in home.succeed("handoff", "show")
