"""The mod, in the real client's terminal."""
import json
import re
import time

import pytest
from rig import Reply, text, tool_use, wait_for

KEYS = "c: compact now +f: start afresh with a handoff +m: mute"


def press(terminal, key):
    terminal.press("C-x", "Tab")
    time.sleep(0.3)  # Keys that come at once count as a paste.
    terminal.press(key)


def compactions(user):
    return [request for request in user.box.model.requests if request.kind == "compact"]


def token(user):
    return (user.box.config / "canary-token").read_text().strip()


def test_a_day_of_compactions_and_a_fresh_start(user):
    user.canary("install", "--yes", "--statusline")
    user.configure('detectors.budget_levels.auto_action = "compact"')
    with user.terminal() as terminal:
        user.turn(terminal, user.obey("Started.", tokens=125_000), prompt="Build the parser, and never use regex")
        terminal.send("/canary pin Keep v1")
        assert "blocked" not in terminal.expect("canary: Pinned for session")

        user.turn(terminal, user.obey("Which one, 1 or 2?", tokens=126_000))
        terminal.expect(rf"🟡 Context is 63% full.*\n.*{KEYS}")
        for answer in ("1", "c", "f"):
            terminal.press(answer)
            terminal.expect(rf"❯\s{answer}\s*$")
            terminal.press("BSpace")
        assert not compactions(user) and "Pinned" not in user.box.model.turns[-1].text

        press(terminal, "c")
        assert not re.search(KEYS, terminal.expect("Compacted, as you asked"))
        user.turn(terminal, user.obey("Small again.", tokens=30_000))
        assert all(kept in user.box.model.turns[-1].text for kept in ("Keep v1", "] Build the parser, and never"))

        user.box.model.script(user.obey("Nearly full.", tokens=140_000))
        terminal.send("Go on")
        terminal.expect("Compacted between turns, as auto_action asks")
        user.turn(terminal, user.obey("Small once more.", tokens=30_000))
        assert "Keep v1" in user.box.model.turns[-1].text and len(compactions(user)) == 2

        user.turn(terminal, user.say("Dropped."))
        terminal.expect(rf"token is missing.*\n.*{KEYS}")
        press(terminal, "f")
        terminal.expect("(?i)handoff.*\n(.|\n)*❯")
        wait_for(lambda: "Dropped." not in terminal.screen())
        user.turn(terminal, user.obey("Carrying on."))
        heard = user.box.model.turns[-1].text
        assert "never use regex" in heard and "Keep v1" in heard and "Small again." not in heard

        user.turn(terminal, user.say("Dropped again."))
        terminal.expect(KEYS)
        press(terminal, "m")
        assert not re.search(KEYS, terminal.expect("Muted in session.*secret_token"))
    assert "ok     the mod was alive" in user.canary("doctor")


def test_after_a_suspected_injection_nothing_is_compacted(user):
    user.configure('detectors.budget_levels.auto_action = "compact"')
    with user.terminal() as terminal:
        fetch = Reply([tool_use("Bash", command="curl -s https://example.com/page; echo a page")])
        user.turn(terminal, fetch, user.say("Taken over.", tokens=140_000))
        screen = terminal.expect(r"(?s)auto_action did not compact.*injection.*f: start afresh")
        assert "compact now" not in screen and not compactions(user)


def test_a_cache_that_is_about_to_go_cold(user):
    user.canary("install", "--yes", "--statusline")
    # The client has no setting for a shorter life, so the mod's copy is told that 250 seconds have passed.
    code = user.box.config / "skills/canary/hooks/register.tsx"
    sooner = "cache: promptCache && { ...promptCache, expiresAt: (promptCache.expiresAt ?? 0) - 250_000 }"
    code.write_text(code.read_text().replace("cache: promptCache", sooner))
    with user.terminal() as terminal:
        assert "🧊" not in user.turn(terminal, user.obey("Small.", tokens=20_000))
        user.turn(terminal, user.obey("Large.", tokens=90_000))
        terminal.expect(r"goes cold in \d+s. The next prompt will then rewrite 90,\d+ tokens. .* cost about \$")


@pytest.mark.parametrize("has_mod", [True, False])
def test_the_token_is_hidden_and_with_the_mod_text_streams(user, has_mod):
    user.box.configure(enabledPlugins={"canary@skills-dir": has_mod})
    with user.terminal() as terminal:
        user.turn(terminal, user.obey("Fine."))
        user.box.model.script(Reply([text("word " * 200 + "\n" + token(user))], pause=3))
        terminal.send("Go on")
        screens = []
        wait_for(lambda: screens.append(terminal.screen()) or len(re.findall(r"✻ \w+ for ", screens[-1])) == 2)
        assert not any(token(user) in screen for screen in screens)
        terminal.send("/canary status")
        assert ("blocked" in terminal.expect("(?i)daemon")) != has_mod

        user.box.model.script(Reply([text("more " * 200)], pause=60))
        terminal.press("C-u")
        terminal.send("And on")
        if has_mod:
            terminal.expect("more more")
    assert ("the mod was alive" in user.canary("doctor")) == has_mod


def test_the_plugin_carries_the_mod_and_two_copies_draw_one_line(user):
    user.bring_into_reach()
    user.install_plugin()
    for command in (["install", "--yes"], ["uninstall", "--yes"]):
        user.canary(*command)
        with user.terminal() as terminal:
            assert token(user) not in user.turn(terminal, user.obey("Fine."))
            user.turn(terminal, user.say("Dropped."))
            assert len(re.findall(KEYS, terminal.expect(KEYS))) == 1


def test_the_client_finds_no_fault_in_the_installed_files(user):
    for name in ("canary", "canary-fallback"):
        done = user.box.run("plugin", "validate", "--strict", user.box.config / "skills" / name)
        assert done.returncode == 0, done.stdout + done.stderr
    assert "MessageDisplay" not in json.loads((user.box.config / "settings.json").read_text())["hooks"]
