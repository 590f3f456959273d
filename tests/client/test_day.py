"""What makes canary pleasant to live with, in the real client in a terminal."""
import pytest
from rig import Reply, tool_use

MISSING = "token is missing"


def token(user):
    return (user.box.config / "canary-token").read_text().strip()


def command(user, terminal, words, answer):
    """Types /canary with these words, and checks that the model is not asked."""
    requests = len(user.box.model.requests)
    terminal.send(f"/canary {words}")
    terminal.expect(answer)
    assert len(user.box.model.requests) == requests
    terminal.press("C-u")


@pytest.mark.parametrize("flag, is_shown", [("--hide-token", False), ("--show-token", True)])
def test_the_token_is_off_the_screen_and_is_still_checked(user, flag, is_shown):
    user.canary("install", "--yes", flag)
    with user.terminal() as terminal:
        screen = user.turn(terminal, user.obey("First line.\nSecond line."))
        assert "First line. Second line." in screen and "says:" not in screen and (token(user) in screen) == is_shown
        assert MISSING in user.turn(terminal, user.say("Dropped."))


def test_headless_output_keeps_its_token(user):
    user.configure("headless = true")
    user.box.model.script(user.obey("42"))
    assert user.box.run("-p", "Answer.").stdout == f"42\n{token(user)}\n"


def test_the_plugin_alone_hides_the_token_and_takes_commands(user):
    user.canary("uninstall", "--yes")
    user.bring_into_reach()
    user.install_plugin()
    with user.terminal() as terminal:
        user.turn(terminal, user.obey("Fine."))
        assert token(user) not in terminal.screen()
        terminal.send("/canary:canary mute")
        terminal.expect("Muted in session")


@pytest.mark.parametrize("has_mod", [True, False])
def test_a_day_with_a_miss_a_mute_a_compaction_and_a_clear(user, has_mod):
    user.box.configure(enabledPlugins={"canary@skills-dir": has_mod})
    user.canary("install", "--yes", "--statusline")
    with user.terminal() as terminal:
        user.turn(terminal, user.obey("Started."), prompt="Build the parser, and never use regex")
        command(user, terminal, "pin Keep v1", "Pinned for session")
        assert "If the reply is fine, carry on" in user.turn(terminal, user.say("Dropped."))
        assert "(2 in a row)" in user.turn(terminal, user.say("Dropped again."))
        command(user, terminal, "status", "Injection instead")
        command(user, terminal, "mute --for 30m", "Muted in session")
        terminal.expect("🔇 muted")
        assert "says:" not in user.turn(terminal, user.say("Dropped once more."))
        command(user, terminal, "unmute", "not muted any more")

        assert "says:" not in user.turn(terminal, user.obey("Growing.", tokens=110_000))
        assert "Auto-compaction comes at 167,000" in user.turn(terminal, user.obey("Large.", tokens=140_000))
        user.turn(terminal, Reply([tool_use("Bash", command="true")], cache_read=170_000), user.obey("Compacted."))
        assert "] Build the parser, and never use regex" in user.box.model.turns[-1].text

        user.turn(terminal, user.obey("Large again.", tokens=152_000), prompt="Now write the printer")
        terminal.send("/clear")
        terminal.expect("To take it up: /canary handoff load")
        user.turn(terminal, user.obey("Hello."))
        assert "printer" not in user.box.model.turns[-1].text
        command(user, terminal, "handoff load", "with your next prompt")
        user.turn(terminal, user.obey("Going on."))
        assert all(part in user.box.model.turns[-1].text for part in ("never use regex", "printer", "Keep v1"))
        assert token(user) not in terminal.screen()


def test_the_user_hears_when_the_model_mutes_canary(user):
    user.bring_into_reach()
    with user.terminal() as terminal:
        screen = user.turn(terminal, Reply([tool_use("Bash", command="canary mute")]), user.say("Dropped."))
    assert "about to change or silence canary" in screen and MISSING not in screen


def test_clear_gets_the_handoff_of_its_own_terminal(user):
    with user.terminal() as one, user.terminal() as two:
        user.turn(one, user.obey("Fine."), prompt="Build the parser")
        command(user, one, "handoff", "Your work is saved")
        user.turn(two, user.say("Dropped."), prompt="Paint the shed")
        with user.terminal() as new_tab:
            user.turn(new_tab, user.obey("Hello."))
            assert "# Handoff" not in user.box.model.turns[-1].text
        one.send("/clear")
        one.expect("received the handoff")
        user.turn(one, user.obey("Going on."))
    assert "Build the parser" in user.box.model.turns[-1].text and "Paint the" not in user.box.model.turns[-1].text
