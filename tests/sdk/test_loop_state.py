"""The loops detector reads the state that 0.1 stored, so an upgrade can fall in the middle of a loop."""
import json

import pytest

ERROR = "error: the file has not been read yet"

# Release 0.1 stored each of these after two rounds and the third call, and then after the third result.
REPEAT = (
    {"pending": "4D1>LOYS^`idmNA9`:gcKRPW", "steps": "J_VclK[400000000@WBEoJ?9nJ_VclK[400000000`34FC^oNn"},
    {"pending": "", "steps": "J_VclK[400000000`:gcKRPWyJ_VclK[400000000@WBEoJ?9yJ_VclK[400000000`34FC^oNy"},
)
FAILURE = (
    {"pending": "4D1>LOYS7B>F2_hA`:gcKRPW", "steps": "k4Jn6lHFn25e=^nE@WBEoJ?9nU>9Pho4Fn25e=^nE`34FC^oNn"},
    {"pending": "", "steps": "MHKTSIDLn25e=^nE`:gcKRPWyk4Jn6lHFn25e=^nE@WBEoJ?9yU>9Pho4Fn25e=^nE`34FC^oNy"},
)
LOOPS = {
    "repeat": (["make"] * 4, "same", False, REPEAT),
    "error": (["try 1", "try 2", "try 3", "try 4"], ERROR, True, FAILURE),
}


def write_call(session, number, command):
    """Writes a call with fixed ids, because the state holds their fingerprints."""
    call = {"type": "tool_use", "id": f"call{number}", "name": "Bash", "input": {"command": command, "list": [1, 2.5]}}
    message = {"id": f"message{number}", "model": session.model, "stop_reason": "tool_use", "content": [call]}
    session.write("assistant", message=message)


def write_result(session, number, text, error):
    session.write_user([{"type": "tool_result", "tool_use_id": f"call{number}", "content": text, "is_error": error}])


def state_file(session):
    return session.home.data / f"sessions/{session.id}.json"


def store_state(session, state):
    stored = json.loads(state_file(session).read_text())
    stored["plugins"]["detectors.loops"] = {"state": state}
    state_file(session).write_text(json.dumps(stored))


@pytest.mark.parametrize("loop", LOOPS)
def test_a_loop_that_0_1_began_is_reported_at_its_third_result(session, loop):
    commands, text, error, (before, _) = LOOPS[loop]
    write_call(session, 3, commands[2])
    assert session.hook("PostToolBatch").user == ""
    store_state(session, before)
    write_result(session, 3, text, error)
    assert "🔁" in session.hook("PostToolBatch").user


@pytest.mark.parametrize("loop", LOOPS)
def test_a_loop_that_0_1_reported_is_not_reported_again(session, loop):
    commands, text, error, (_, after) = LOOPS[loop]
    assert session.hook("PostToolBatch").user == ""
    store_state(session, after)
    write_call(session, 4, commands[3])
    write_result(session, 4, text, error)
    assert session.hook("PostToolBatch").user == ""
