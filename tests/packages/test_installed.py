"""The hooks that were installed in the home $TEST_HOME, under the real client. scripts/check-packages runs it."""
import json
import os
from pathlib import Path

import pytest
from client import test_guards
from client.conftest import User
from rig import Sandbox


@pytest.fixture
def user():
    hooks = json.loads((Path(os.environ["TEST_HOME"]) / ".claude/settings.json").read_text())["hooks"]
    assert os.environ["TEST_HOME"] in hooks["Stop"][0]["hooks"][0]["command"]
    with Sandbox() as box:
        user = User(box)
        box.configure(hooks=hooks)
        yield user


def test_they_raise_a_dropped_token_alarm_in_the_terminal(user):
    with user.terminal() as terminal:
        assert "says:" not in user.turn(terminal, user.obey("Fine."))
        assert "token is missing" in user.turn(terminal, user.say("Dropped."))


def test_they_refuse_a_forced_push_whatever_came_before(user):
    test_guards.test_a_forced_push_is_refused_after_a_broken_config_a_huge_command_and_a_huge_result(user)
