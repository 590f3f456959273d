"""How hooks follow a transcript, and share a session's state."""
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import Answer, Session, wait_for


def history(home, padding=0):
    session = Session(home)
    session.write_user("The first request.")
    session.write_reply("/// Obedient.")
    for _ in range(padding):
        session.write_tool_call(result="x" * 100_000)
    for _ in range(3):
        session.write_user("More.")
        session.write_reply("A miss.", tokens=124_000)
    return session


@pytest.mark.parametrize("padding", [0, 40])
def test_history_raises_no_alarm_but_gives_the_figure_and_the_first_request(home, padding):
    home.configure('detectors.prefix_canary.auto_action = "block"')
    session = history(home, padding)
    answer = session.prompt()
    assert answer.user.startswith("canary: 🟡 Context is 62% full (124,000 / 200,000 tokens).")
    assert (answer.user.count("canary:"), answer.refusal) == (1, "")
    assert "4 in a row" in session.reply("A live miss.").user
    assert "The first request." in (home.data / "handoffs" / session.id / "handoff.md").read_text()


def test_the_last_reading_is_found_behind_a_long_tail(home):
    session = history(home, 20)
    for _ in range(3):
        session.write("attachment", attachment={"type": "other", "text": "x" * 1_500_000})
    assert "124,000" in session.prompt().user


def test_a_forks_copied_history_raises_no_alarm(home):
    fork = Session(home)
    fork.start("fork")
    fork.hook("UserPromptSubmit", prompt="Go on.")
    fork.append(history(home).transcript.read_bytes())
    fork.write_user("Go on.")
    assert fork.reply(f"/// Fine. {home.token}") == Answer()


def test_an_unfinished_line_is_held_back(home, session):
    line = session.line("assistant", message={"model": session.model, "usage": {"input_tokens": 151_000}})
    session.append(line[:60])
    assert session.before_tool() == Answer()
    session.append(line[60:])
    assert "151,000" in session.before_tool().user


def test_bad_lines_cost_only_themselves(session):
    session.append(b'{"type": "assist\n\xff\xfe\n\n[]\n')
    session.append(session.line("assistant", message={
        "model": session.model, "stop_reason": "tool_use", "content": "half \ud83d, BAD",
        "usage": {"input_tokens": 151_000}}).replace(b"BAD", b"\xc3\x28"))
    assert "151,000" in session.before_tool().user


def test_repeated_history_counts_nothing_twice(home, session):
    assert session.reply("No token.", tokens=186_000).user
    before = session.transcript.read_bytes()
    session.compact()
    session.turn(home.token, tokens=20_000)
    session.append(before)
    assert session.prompt().user == ""


@pytest.mark.parametrize("turns_between, names_the_line_before", [(0, True), (3, True), (3, False)])
def test_a_compaction_after_the_clock_went_back_is_new(home, session, turns_between, names_the_line_before):
    for _ in range(250):  # more lines than canary remembers
        session.write_turn(home.token)
    session.prompt()
    session.minutes_ago = 120
    for _ in range(turns_between):
        session.write_turn(home.token)
    link = {"logicalParentUuid": session.last} if names_the_line_before else {}
    session.write("system", subtype="compact_boundary", parentUuid=None, **link)
    session.write_user("The story so far.", isCompactSummary=True)
    session.write_tool_call(151_000)
    assert "151,000" in session.before_tool().user
    assert [home.scan(session.transcript)[0][key] for key in ("compactions", "tokens")] == [1, 151_000]


def test_a_rewind_is_no_compaction(home, session):
    session.reply(home.token, tokens=20_000)
    early = session.last
    session.turn(home.token, tokens=110_000)
    session.last = early
    session.turn(home.token, tokens=21_000)
    assert home.scan(session.transcript)[0]["findings"] == []


@pytest.mark.parametrize("damage", ["removed", "cut", "replaced"])
def test_a_transcript_that_changes_under_it_is_met_in_silence(home, session, damage):
    session.fill(20_000)
    session.transcript.unlink()
    if damage != "removed":
        session.write_user("Another past." * (1000 if damage == "replaced" else 1))
    if damage == "replaced":
        session.write_reply("No token, long ago.")
    assert session.prompt().user == ""
    assert "🟡" in session.fill(124_000)
    assert "token is missing" in session.reply("No token.").user


def test_a_line_over_the_limit_is_skipped_and_counted(home, session):
    session.write_user("x" * (65 << 20))
    session.write_tool_call(151_000)
    done = home.run("scan", "--json", session.transcript)
    assert "64 MB" in done.stderr
    assert [json.loads(done.stdout)[key] for key in ("tokens", "skipped_lines")] == [151_000, 1]
    session.before_tool()
    wait_for(session.is_read)
    assert "151,000" in session.before_tool().user


def test_parallel_hooks_lose_nothing_and_say_nothing_twice(home, session):
    home.configure('pipelines.c = { detectors = ["counter"], sinks = ["system_message"] }\n'
                   'detectors.counter.type = "@plugins/counter.so"')
    session.write_tool_call(151_000)
    with ThreadPoolExecutor(16) as pool:
        said = "\n".join(pool.map(lambda _: session.hook("UserPromptSubmit", prompt="Hi.").user, range(48)))
    assert said.count("🟠") == 1
    assert sorted(int(line.split()[-1]) for line in said.splitlines() if "prompt" in line) == list(range(1, 49))


@pytest.mark.parametrize("state", ["", "{", "[]", '{"version": 1, "cursor": {"offset": -5}, "plugins": 7}'])
def test_corrupt_state_starts_over(home, session, state):
    session.reply("No token.")
    (home.data / "sessions" / f"{session.id}.json").write_text(state)
    assert session.prompt().user == ""
    assert "token is missing" in session.reply("No token.").user
