"""A second opinion in the real client."""
from rig import Reply, tool_use
from support.model import ScriptedModel


def test_a_doubt_appears_in_the_idle_session_with_no_key_and_no_turn(user):
    doubt = {"why": "Nothing was built.", "sentence": "It is built", "step": "echo skipped", "confidence": 90}
    reviewer = ScriptedModel(user.box.home, doubt)
    (reviewer.folder / "hold").touch()
    user.canary("install", "--yes", "--statusline")
    user.configure("detectors.review.enabled = true\n" + reviewer.table)
    with user.terminal() as terminal:
        assert "opinion" not in user.turn(terminal, Reply([tool_use("Bash", command="echo skipped")]),
                                          user.obey("It is built."))
        (reviewer.folder / "hold").unlink()
        terminal.expect("A model's opinion of the last turn: Nothing was built.")
        terminal.expect("🔎 doubted")
        assert len(user.box.model.turns) == 2
        assert '"It is built", but: echo skipped' in user.turn(terminal, user.obey("Yes."))
    assert "Nothing was built" not in user.box.model.turns[-1].text
