"""notify_send against a real notification daemon, on a private bus and display."""
import html
import json
import os
import subprocess
from contextlib import ExitStack

import pytest
from support import Session, wait_for
from support.guide import share_by_the_guide

# dunst hands each notification that it shows to this script.
RECORDER = """#!/usr/bin/python3
import json, sys
with open({log!r}, "a") as log:
    log.write(json.dumps(dict(zip(("app", "title", "body", "icon", "urgency"), sys.argv[1:]))) + "\\n")
"""


@pytest.fixture
def shown(home):
    log, recorder, config = home.root / "shown", home.root / "recorder", home.root / "dunstrc"
    log.touch()
    recorder.write_text(RECORDER.format(log=str(log)))
    recorder.chmod(0o755)
    config.write_text(f"[global]\nmarkup = full\n[record]\nsummary = *\nscript = {recorder}\n")
    home.env |= {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}

    with ExitStack() as stack:
        def start(*command):
            process = stack.enter_context(subprocess.Popen(command, env=home.env, stdout=subprocess.PIPE, text=True))
            stack.callback(process.terminate)
            return process.stdout

        def has_daemon():
            return "true" in subprocess.run(
                ["dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.DBus", "/",
                 "org.freedesktop.DBus.NameHasOwner", "string:org.freedesktop.Notifications"],
                env=home.env, capture_output=True, text=True).stdout

        def notifications(count):
            wait_for(lambda: log.read_text().count("\n") >= count)
            return [json.loads(line) for line in log.read_text().splitlines()]

        home.env["DISPLAY"] = ":" + start("Xvfb", "-displayfd", "1", "-nolisten", "tcp").readline().strip()
        bus = start("dbus-daemon", "--session", "--nofork", "--print-address")
        home.env["DBUS_SESSION_BUS_ADDRESS"] = bus.readline().strip()
        start("dunst", "-config", config)
        wait_for(has_daemon)
        yield notifications


def test_a_missing_token_reaches_the_desktop(home, shown):
    session = Session(home)
    session.start()
    session.turn("No token.")
    [notification] = shown(1)
    assert (notification["app"], notification["urgency"]) == ("canary", "CRITICAL")
    assert notification["title"] == f"canary: project ({session.id[:8]})"
    assert "🚨 The canary token is missing" in notification["body"]


def test_a_detector_that_was_shared_by_the_guide_reaches_the_desktop(home, shown):
    share_by_the_guide(home.root / "author", home.env)
    session = Session(home)
    session.start()
    for _ in range(2):
        session.turn(f"I apologise.\n{home.token}")
    assert "The model keeps apologising" in shown(1)[0]["body"]


def test_urgency_follows_severity(home, shown):
    for count, (severity, urgency) in enumerate([("info", "LOW"), ("warning", "NORMAL"), ("critical", "CRITICAL")]):
        home.echo(sinks=["notify_send"], severity=severity)
        Session(home).prompt(severity)
        assert shown(count + 1)[count]["urgency"] == urgency


@pytest.mark.parametrize("locale", ["C.UTF-8", ""])
def test_text_stays_text(home, shown, locale):
    text = "--help \"a\" 'b' $(touch x) `id` <b>c</b> &amp; C:\\new\\101 %s 好"
    home.echo(sinks=["notify_send"])
    Session(home, LANG=locale).prompt(text)
    body = shown(1)[0]["body"]
    assert "<" not in body and html.unescape(body) == text
    assert list(home.project.iterdir()) == []
