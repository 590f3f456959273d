"""The hooks that were installed in the home $TEST_HOME, under the real client. scripts/check-packages runs it."""
import json
import os
from pathlib import Path

from client.conftest import User
from rig import Sandbox


def test_they_raise_a_dropped_token_alarm_in_the_terminal():
    hooks = json.loads((Path(os.environ["TEST_HOME"]) / ".claude/settings.json").read_text())["hooks"]
    assert os.environ["TEST_HOME"] in hooks["Stop"][0]["hooks"][0]["command"]
    with Sandbox() as box:
        user = User(box)
        box.configure(hooks=hooks)
        with user.terminal() as terminal:
            assert "says:" not in user.turn(terminal, user.obey("Fine."))
            assert "token is missing" in user.turn(terminal, user.say("Dropped."))
