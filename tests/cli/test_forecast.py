import json
import time

import pytest
from support import Session


def history(home, *readings):
    """A session of one turn for each (minutes ago, tokens)."""
    session = Session(home)
    for session.minutes_ago, tokens in readings:
        session.write_turn("Done.", tokens=tokens)
    session.minutes_ago = 0
    return session


STEADY = [(83, 10_000), *((20 - 5 * i, 104_000 + 5000 * i) for i in range(5))]


def test_the_forecast(home):
    # 20,000 tokens in the last 20 minutes, 114,000 in five turns, and 43,000 to go until auto-compaction.
    assert history(home, *STEADY).prompt().user.splitlines()[1:] == [
        "claude-sonnet-4-6 · 1,000 tokens/min · ~1 turn left · session 1h23m old"
        " · usage limit resets in 3h36m (estimated)",
        "⚠️ At this rate the context runs out in ~43m, before the reset.",
    ]


@pytest.mark.parametrize(
    "option, present, absent",
    [
        ("burn_window = 6", "1,373 tokens/min", "1,000 tokens/min"),
        ("reset_window_hours = 2", "resets in 36m", "⚠️"),
        ("reset_window_hours = 0", "1h23m old", "reset"),
        ("forecast = false", "62%", "\n"),
    ],
)
def test_options(home, option, present, absent):
    home.configure(f"detectors.budget_levels.{option}")
    said = history(home, *STEADY).prompt().user
    assert present in said and absent not in said


@pytest.mark.parametrize("ahead, shown", [(1830, "resets in 30m\n"), (-60, "3h36m (estimated)")])
def test_the_reset_comes_from_the_status_line_while_it_is_ahead(home, ahead, shown):
    home.succeed(
        "statusline", stdin=json.dumps({"rate_limits": {"five_hour": {"resets_at": int(time.time()) + ahead}}})
    )
    assert shown in history(home, *STEADY).prompt().user


def test_a_compaction_resets_the_burn_rate_and_not_the_clock(home):
    session = history(home, (90, 10_000), (80, 160_000))
    session.write_boundary()
    session.write_turn("Done.", tokens=125_000)
    said = session.prompt().user
    assert "session 1h30m old" in said and "tokens/min" not in said and "left" not in said
