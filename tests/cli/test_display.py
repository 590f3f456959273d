"""The hook that takes secrets off the screen."""
import json

import pytest


def shown(session, delta, final=True, **env):
    payload = session.payload("MessageDisplay", delta=delta, final=final, index=0, turn_id="t1", message_id="m1")
    output = session.home.succeed("hook", stdin=payload, **session.env | env)
    return json.loads(output)["hookSpecificOutput"]["displayContent"] if output else delta


@pytest.mark.parametrize("delta, wanted", [
    ("Done.\n\n{}", "Done.\n\n"), ("{}\n", ""), ("**`{}`**", ""), ("Done. {}", "Done. "),
    ("It is {}, I think.\n", "It is [secret], I think.\n"), ("One.\n{}\nTwo 你好.", "One.\nTwo 你好."),
    ("No token here.\n\n", "No token here.\n\n")])
def test_the_token_is_taken_out_and_the_rest_stays(home, session, delta, wanted):
    assert shown(session, delta.format(home.token)) == wanted


def test_the_old_token_stays_hidden_after_a_new_one_is_made(home, session):
    old = home.token
    home.succeed("token", "rotate")
    session.prompt()
    assert shown(session, f"{old}\n{home.token}") == ""


def test_any_detectors_secret_is_hidden_without_its_plugin_and_is_not_stored(home, session):
    home.echo(secret="hunter2-hunter2")
    session.prompt()
    home.configure("detectors.echo.type = './gone.so'")
    assert shown(session, "Use hunter2-hunter2 to log in.") == "Use [secret] to log in."
    assert "hunter2" not in (home.data / f"sessions/{session.id}.json").read_text()


def test_headless_output_is_left_alone(home, session):
    assert shown(session, home.token, CLAUDE_CODE_ENTRYPOINT="sdk-cli") == home.token


def test_the_installer_says_what_hiding_costs_and_keeps_the_choice(home):
    def install(*flags):
        home.succeed("install", "--yes", "--no-mod", *flags)
        return "MessageDisplay" in json.loads((home.claude / "settings.json").read_text())["hooks"]

    said = home.succeed("install", "--yes", "--no-mod")
    assert all(part in said for part in ("by paragraph", "still shows the token", "--show-token"))
    assert [install(), install("--show-token"), install()] == [True, False, False]
    assert "No faults" in home.succeed("doctor")
    assert install("--hide-token")
