"""An alarm has at most three lines, and a repeat has one."""
import pytest

PAGE = ("WebFetch", {"url": "https://example.com/page"})


def latest(home):
    return home.status()["sessions"][0]["findings"][-1]


@pytest.mark.parametrize("cause", ["drift", "injection", "truncation"])
def test_a_miss_says_what_happened_the_evidence_and_what_to_do(home, session, cause):
    for n in range(9 * (cause == "injection")):
        session.write_call("Bash", {"command": f"curl https://example.com/{n}\necho two lines"})
    what, evidence, advice = session.reply("```\nCut" if cause == "truncation" else "Done.").user.splitlines()
    assert f"token is missing from this reply. Likeliest cause: {cause}." in what
    assert {"drift": "Nothing shows", "injection": "example.com/0", "truncation": "code block"}[cause] in evidence
    assert "Your work is saved" in advice and "ask again" not in advice
    assert (latest(home)["code"], latest(home)["severity"]) == ("token_missing", "critical")
    for full in (home.succeed("status", "--session"), session.command("status"), home.succeed("handoff", "show")):
        assert full.count(" instead, if ") == 2


def test_a_repeat_is_one_line_with_a_count_and_how_to_mute(session):
    session.reply("Dropped.")
    for count in (2, 3):
        [line] = session.turn("Dropped.").user.splitlines()
        assert line.endswith(f"({count} in a row) To silence this: /canary mute secret_token")
    session.command(line.partition("/canary ")[2])
    assert session.turn("Dropped.").user == ""


def test_the_same_goes_for_other_detectors(home, session):
    session.reply(f"/// Fine.\n{home.token}")
    [line] = [session.turn(f"Dropped.\n{home.token}").user for _ in range(3)][-1].splitlines()
    assert line.count("3 in a row") == 1 and line.endswith("/canary mute prefix_canary")
    session.turn(f"/// Fine.\n{home.token}", tokens=182_000)
    first, second = session.prompt().user, session.prompt().user
    assert 1 < len(first.splitlines()) <= 3
    assert second == first.splitlines()[0] + " (2 in a row) To silence this: /canary mute budget_levels"


def test_earlier_misses_are_evidence_for_drift_until_a_compaction(home, session):
    said = [session.turn(reply).user for reply in ("Dropped.", home.token) * 3][::2]
    assert "also missing from an earlier reply" in said[1] and "also missing from 2 earlier replies" in said[2]
    assert "run /compact" in said[2]
    session.compact()
    assert "also missing" not in session.turn("Dropped.").user


@pytest.mark.parametrize("misses, cause", [(1, "injection"), (2, "drift")])
def test_a_page_is_not_blamed_for_a_token_that_was_gone_long_before(home, session, misses, cause):
    for _ in range(misses):
        session.turn("Dropped.")
    session.prompt()
    session.write_call(*PAGE)
    session.reply("Dropped.")
    assert latest(home)["fields"]["cause"] == cause and "example.com" in latest(home)["fields"]["evidence"]


def test_other_outside_content_is_news_and_stays_in_the_status(home, session):
    def miss_after(url):
        session.prompt()
        session.write_call("WebFetch", {"url": url})
        return len(session.reply("Dropped.").user.splitlines())

    assert [miss_after(f"https://example.com/{page}") for page in "aab"] == [3, 1, 3]
    session.turn("Dropped.")
    shown = session.command("status")
    assert shown.count("example.com/a") == shown.count("example.com/b") == 1


def test_the_same_break_of_a_rule_is_a_repeat(home, session):
    home.configure('detectors.rules.a = {says = "No npm.", forbid = "npm"}')
    said = [session.before_tool("Bash", {"command": f"npm i {name}"}).user for name in "xxy"]
    assert [len(message.splitlines()) for message in said] == [2, 1, 2]
    assert said[1].endswith("(2 in a row) To silence this: /canary mute rules")
