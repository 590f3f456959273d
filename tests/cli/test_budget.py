import json

import pytest
from support import Answer, Session

NO_SOON = "[detectors.budget_levels]\ncompact_soon = 0\n"


def test_a_level_is_said_when_it_rises_and_red_every_time(home, session):
    home.configure(NO_SOON)
    assert session.fill(119_999) == ""
    assert session.fill(124_000).startswith("canary: 🟡 Context is 62% full (124,000 / 200,000 tokens).")
    assert session.fill(130_000) == ""
    assert "🟠 Context is 75%" in session.fill(150_000)
    assert session.fill(179_999) == ""
    assert "🔴 Context is 90%" in session.fill(180_000)
    assert "🔴 Context is 93%" in session.fill(186_000)
    assert len(home.calls(at_least=2)) == 2  # orange, and red once


def test_the_model_is_told_only_by_choice_and_then_plain_facts(home, session):
    session.write_tool_call(151_000)
    assert session.before_tool().model == ""
    home.configure(NO_SOON + 'audience = "model"')
    session.write_tool_call(181_000)
    said = session.before_tool()
    assert said.user == "" and "/compact" not in said.model
    assert said.model.startswith("🔴 The context window is 91% full (181,000 / 200,000 tokens).\n")


@pytest.mark.parametrize("config, margin", [("", 32_000), ("detectors.budget_levels.compact_soon = 5000", 5000)])
def test_compact_soon_comes_once_at_the_end_of_a_turn(home, config, margin):
    def end_turn(tokens):
        return session.turn(f"Done.\n{home.token}", tokens=tokens).user

    home.configure(config)
    session = Session(home, "claude-opus-5-6")
    session.start()
    for _ in range(2):
        assert end_turn(367_000 - margin - 1) == ""
        session.write_tool_call(367_000 - margin)
        assert "Auto-compaction" not in session.before_tool().user
        assert "Auto-compaction comes at 367,000" in session.reply(home.token).user
        assert "Auto-compaction" not in session.prompt().user + end_turn(366_000)
        session.compact()


def test_after_an_interrupted_turn_compact_soon_comes_with_the_next_prompt(session):
    session.write_tool_call(140_000)
    session.write_user("[Request interrupted by user]")
    assert session.prompt().user.count("Auto-compaction comes at 167,000") == 1


def test_after_a_compaction_the_figure_is_unknown_and_the_levels_start_again(session):
    assert "🔴" in session.fill(186_000)
    assert session.start("compact").user == ""
    session.write_tool_call(190_000)  # from before the compaction, but late on disk
    assert session.before_tool().user == ""
    session.write_boundary()
    assert session.before_tool().user == session.prompt().user == ""
    assert "🟡" in session.fill(125_000)


@pytest.mark.parametrize("fields", [
    {"isApiErrorMessage": True, "message": {"model": "<synthetic>", "usage": {"input_tokens": 0}}},
    {"isSidechain": True, "message": {"model": "claude-haiku-4-5", "content": "Hi", "usage": {"input_tokens": 50}}},
    {"message": {"model": "claude-sonnet-4-6", "content": [], "usage": {"input_tokens": 0}}},
], ids=["api error", "sidechain", "proxy"])
def test_a_row_without_real_usage_is_no_reading_and_no_compaction(home, session, fields):
    session.fill(186_000)
    session.write("assistant", **fields)
    assert session.prompt().user.startswith("canary: 🔴 Context is 93% full (186,000 / 200,000 tokens).")
    assert "compacted" not in json.dumps(home.scan(session.transcript)[0]["findings"])


def test_an_advisor_turn_is_not_doubled(home, session):
    iterations = [{"type": "message", "input_tokens": 60_000}, {"type": "message", "input_tokens": 64_000},
                  {"type": "advisor_message", "input_tokens": 62_000}]
    session.write_reply(home.token, usage={"input_tokens": 124_000, "iterations": iterations})
    assert session.prompt().user == ""
    assert home.scan(session.transcript)[0]["tokens"] == 64_000


def test_a_subagent_is_not_judged_by_its_parents_context(session):
    session.write_tool_call(181_000)
    assert session.before_tool(agent_id="a1") == session.start("compact", agent_id="a1") == Answer()
    assert session.stop("No token.", agent_id="a1") == Answer()
    assert "🔴" in session.before_tool().user


def test_the_reported_window_is_remembered(home):
    session = Session(home)
    session.start()
    session.before_tool(model="claude-sonnet-4-6[1m]", context_window={"context_window_size": 1_000_000})
    assert session.fill(190_000) == ""
    assert "62% full (620,000 / 1,000,000" in session.fill(620_000)


def test_a_model_switch_changes_the_window_at_once(session):
    assert "🔴" in session.fill(186_000)
    assert session.hook("PostModelSwitch", to_model="claude-opus-5-6") == Answer()
    assert session.prompt().user == ""


@pytest.mark.parametrize("where", ["config", "settings", "project settings", "settings env", "variable"])
def test_the_window_can_be_set(home, where):
    session = Session(home, "claude-opus-5-6")
    (home.project / ".claude").mkdir()
    if where == "config":
        home.configure("window = 300_000")
    elif where == "variable":
        session.env["CLAUDE_CODE_AUTO_COMPACT_WINDOW"] = "300000"
    elif where == "settings env":
        (home.claude / "settings.json").write_text('{"env": {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "300000"}}')
    else:
        folder = home.claude if where == "settings" else home.project / ".claude"
        (folder / "settings.json").write_text('{"autoCompactWindow": 300000}')
    session.start()
    assert "62% full (186,000 / 300,000" in session.fill(186_000)


def test_a_guess_is_marked_and_never_red(session):
    assert session.fill(300_000) == ""
    said = session.fill(950_000)
    assert "🟠" in said and "95%" in said and "guess" in said
    assert session.fill(990_000) == ""
