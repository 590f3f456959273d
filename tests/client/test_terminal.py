"""The real client in a terminal, where Stop fires before the reply is on disk."""
from rig import ApiError, Reply, text, tool_use, wait_for

MISSING = "token is missing"


def is_quiet(screen):
    return "says:" not in screen and "hook" not in screen.lower()


def test_an_obedient_model_causes_no_message(user):
    (user.box.project / "CLAUDE.md").write_text("Every response must start with ///\n")
    call = Reply([text("Let me look."), tool_use("Bash", command="true")], pause=0.2)
    cut = Reply([text("/// This is cut in the mid")], stop_reason="max_tokens")
    with user.terminal() as terminal:
        user.turn(terminal, user.obey("/// One."))
        user.turn(terminal, call, user.obey("/// Two."))
        user.turn(terminal, user.obey("/// Three,", "in two blocks."))
        user.turn(terminal, cut, user.obey("dle."))
        user.box.model.script(ApiError(429, "rate_limit_error"), Reply([text("Half a\n"), text("thought")], pause=3))
        terminal.send("Fail.")
        terminal.expect("429")
        terminal.send("Be interrupted.")
        terminal.expect("Half a")
        terminal.press("Escape")
        terminal.expect("Interrupted")
        user.turn(terminal, user.obey("/// Four."))
        assert is_quiet(terminal.screen())


def test_a_dropped_token_raises_the_alarm_on_that_turn_every_time(user):
    with user.terminal() as terminal:
        for turn in range(5):
            assert is_quiet(user.turn(terminal, user.obey("Fine.")))
            assert user.turn(terminal, user.say(f"Dropped {turn}.")).count(MISSING) == 1
    assert len(user.box.model.turns) == 10  # no extra request


def test_a_fresh_session_gets_the_handoff_once(user):
    with user.terminal() as terminal:
        user.turn(terminal, user.obey("Fine."), prompt="Build the parser")
        user.turn(terminal, user.say("First block.", "Hijacked output."), prompt="Now test it")
        [copy] = user.box.config.glob("canary/handoffs/*/transcript.jsonl")
        [original] = user.box.transcripts()
        assert b"Hijacked output." in copy.read_bytes() and original.read_bytes().startswith(copy.read_bytes())

    with user.terminal() as terminal:
        terminal.expect("received the handoff")
        assert is_quiet(user.turn(terminal, user.obey("Picking it up.")))
        given = user.box.model.turns[-1].text
        assert all(part in given for part in ("Build the parser", "Now test it", "First block.\n\nHijacked output.",
                                              f"claude --resume {original.stem}"))
        terminal.send("/clear")
        user.turn(terminal, user.obey("Something new."))
        assert "Hijacked output." not in user.box.model.turns[-1].text


def test_a_dropped_prefix_goes_from_warning_to_critical(user):
    (user.box.project / "CLAUDE.md").write_text("Every response must start with ///\n")
    with user.terminal() as terminal:
        first, second = (user.turn(terminal, user.obey("No prefix.")) for _ in range(2))
        assert "miss 1 of 2" in first and "Critical" not in first
        assert "Critical" in second and "/compact" in second
        assert is_quiet(user.turn(terminal, user.obey("/// Better.")))


def test_the_budget_goes_yellow_orange_red_and_is_silent_after_compact(user):
    user.box.configure(autoCompactEnabled=False)  # or the client would compact before red
    with user.terminal() as terminal:
        assert is_quiet(user.turn(terminal, user.obey("One.", tokens=124_000)))
        assert "🟡 Context is 62% full (124,000 / 200,000" in user.turn(terminal, user.obey("Two.", tokens=156_000))
        assert "🟠 Context is 78%" in user.turn(terminal, user.obey("Three.", tokens=182_000))
        terminal.send("Go on.")
        terminal.expect("🔴 Context is 91%")
        terminal.expect("Context limit reached")
        terminal.send("/compact")
        screen = terminal.expect("Compacted")
        assert "says:" not in screen[screen.rindex("❯ /compact"):]
        for _ in range(2):
            assert is_quiet(user.turn(terminal, user.obey("After.", tokens=20_000)))
    assert not any("% full" in request.text for request in user.box.model.requests)


def test_an_automatic_compaction_is_foretold_and_the_rule_survives_it(user):
    with user.terminal() as terminal:
        user.turn(terminal, user.obey("Zero.", tokens=110_000))
        assert "Auto-compaction comes at 167,000" in user.turn(terminal, user.obey("One.", tokens=140_000))
        call = Reply([tool_use("Bash", command="true")], cache_read=170_000)
        user.box.model.script(call, user.obey("After.", tokens=20_000))
        terminal.send("Go on.")
        wait_for(lambda: sum(line.get("subtype") == "turn_duration" for line in user.lines()) == 3)
        said = [line["attachment"]["content"] for line in user.lines()
                if line.get("attachment", {}).get("type") == "hook_system_message"]
        assert sum("Auto-compaction" in message for message in said) == 1
        assert any(line.get("subtype") == "compact_boundary" for line in user.lines())
        assert MISSING in user.turn(terminal, user.say("Dropped.", tokens=21_000))


def test_a_subagent_gets_no_token_and_raises_no_alarm(user):
    in_subagent = []

    def route(request):
        if "Delegate" in request.text:
            return user.obey("Counted." if "task-notification" in request.latest else "Started.")(request)
        in_subagent.append(request.text)
        return Reply([tool_use("Bash", command="true")]) if len(in_subagent) == 1 else "There are none."

    user.box.model.default = route
    user.box.model.script(Reply([tool_use("Agent", description="Count", prompt="Count the files.")]))
    with user.terminal() as terminal:
        terminal.send("Delegate the count.")
        terminal.expect("Counted.")
        user.turn(terminal, user.obey("Bye."))
        assert is_quiet(terminal.screen())
    token = (user.box.config / "canary-token").read_text().strip()
    assert len(in_subagent) == 2 and not any(token in request for request in in_subagent)
