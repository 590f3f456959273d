"""Where the size of the window comes from. tests/client/test_window.py checks the same against the real client."""
import json

import pytest
from support import Session

OPUS = "claude-opus-5-6"
VARIABLE = "CLAUDE_CODE_AUTO_COMPACT_WINDOW"


def save(path, settings):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(settings))
    return path


def for_model(size, model=OPUS):
    return {"modelSettings": {model: {"autoCompactWindow": size}}}


def autocompact(home, size):
    return save(home.claude / "settings.json", for_model(size))


def started(home, model=OPUS, **more):
    session = Session(home, model, **more)
    session.start(model=model)
    return session


def status(home, *keys):
    return [home.status()["sessions"][0][key] for key in keys]


def levels(scanned):
    return [(finding["code"], finding["fields"]["window"]) for finding in scanned["findings"]
            if finding["code"].startswith(("budget_", "compact_soon"))]


def test_autocompact_changes_the_window_of_a_running_session(home):
    session = started(home)
    session.turn(home.token, tokens=161_000)
    assert status(home, "percent", "level") == [40, "green"]
    autocompact(home, 200_000)
    assert status(home, "percent", "level") == [81, "orange"]
    assert "🟠 Context is 81% full (161,000 / 200,000 tokens)" in session.prompt().user
    autocompact(home, "auto")
    session.prompt()
    assert status(home, "window", "window_source") == [400_000, "model"]


@pytest.mark.parametrize("model", [f"{OPUS}[1m]", f"{OPUS}-20261101", f"{OPUS}@20261101", f"us.anthropic.{OPUS}-v1:0"])
def test_autocompact_covers_every_spelling_of_its_model_and_no_other(home, model):
    autocompact(home, 200_000)
    started(home, model)
    assert status(home, "window") == [200_000]
    started(home, model.replace("5-6", "5-1"))
    assert sorted(session["window"] for session in home.status()["sessions"]) == [200_000, 400_000]


@pytest.mark.parametrize("written, size", [
    ("500k", 500_000), ("500_000", 500_000), ("500,000", 500_000), ("0.29M", 290_000), ("3e5", 300_000),
    ("500", 100_000), ("2m", 1_000_000), ("1e999", 1_000_000), ("auto", 400_000), ("-5", 400_000), ("nan", 400_000),
])
def test_the_variable_is_read_as_people_write_it(home, written, size):
    started(home, **{VARIABLE: written})
    assert status(home, "window") == [size]


@pytest.mark.parametrize("users, projects, size", [
    ({"autoCompactWindow": 300_000} | for_model(200_000), {}, 200_000),
    ({"autoCompactWindow": 300_000} | for_model("auto"), {}, 400_000),
    ({"autoCompactWindow": 300_000} | for_model(50_000), {}, 300_000),
    (for_model(200_000), {"autoCompactWindow": 300_000}, 300_000),
    (for_model(200_000), for_model(300_000, "claude-opus-4-7"), 200_000),
    (for_model(200_000, "opus"), {}, 200_000),
    (for_model(200_000), {"env": {VARIABLE: "250k"}}, 250_000),
    ({"autoCompactWindow": 300_000}, {"autoCompactWindow": 50_000}, 300_000),
    ({"autoCompactWindow": 300_000, "autoCompactEnabled": "false"}, {}, 400_000),
])
def test_which_setting_wins(home, users, projects, size):
    save(home.claude / "settings.json", users)
    save(home.project / ".claude/settings.json", projects)
    started(home)
    assert status(home, "window") == [size]


@pytest.mark.parametrize("file, size", [("settings.local.json", 300_000), ("settings.json", 400_000)])
def test_a_subfolder_gets_only_the_local_settings_of_its_repository(home, file, size):
    (home.project / ".git").mkdir()
    (home.project / "web").mkdir()
    save(home.project / ".claude" / file, {"autoCompactWindow": 300_000})
    started(home, project=home.project / "web")
    assert status(home, "window") == [size]


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize("change", ["model", "setting"])
def test_a_reading_from_before_a_change_disproves_nothing(home, change, late):
    session = started(home)
    session.turn(home.token, tokens=250_000 if late else 260_000)
    if change == "model":
        session.hook("PostModelSwitch", to_model="claude-sonnet-4-6")
    else:
        autocompact(home, 200_000)
    if late:
        session.write_reply(home.token, tokens=260_000)
    assert "🔴 Context is 130% full (260,000 / 200,000 tokens)" in session.prompt().user
    assert status(home, "window_guessed", "level") == [False, "red"]


@pytest.mark.parametrize("source", ["resume", "fork"])
def test_history_does_not_disprove_a_setting(home, source):
    autocompact(home, 200_000)
    session = Session(home, OPUS)
    if source == "fork":
        session.start(source)
    session.write_turn("Done.", tokens=350_000)
    session.write_boundary()
    session.write_turn("Done.", tokens=125_000)
    if source == "resume":
        session.start(source)
    assert "(125,000 / 200,000 tokens)" in session.prompt().user


def test_a_change_of_setting_keeps_what_is_known_of_the_model(home):
    session = Session(home, "claude-opus-4-6")
    session.start()
    session.fill(250_000)
    save(home.claude / "settings.json", {"autoCompactWindow": 300_000})
    assert "250,000 / 300,000" in session.prompt().user


def test_an_unrelated_edit_brings_back_no_disproved_window(home):
    session = started(home)
    assert session.fill(450_000) == ""
    save(home.claude / "settings.json", for_model(200_000, "claude-sonnet-5-6"))
    assert session.prompt().user == ""


@pytest.mark.parametrize("source, window, words", [
    ("config", "500,000", "`window` in canary's config"),
    ("variable", "500,000", f"set by {VARIABLE}"),
    ("key", "300,000", "set by autoCompactWindow in {file}"),
    ("command", "200,000", "set by /autocompact (modelSettings in {file})"),
    ("client", "128,000", "as the client reported"),
    ("model", "400,000", "from canary's table of models"),
    ("readings", "1,000,000", "the session outgrew a smaller window"),
    ("guess", "1,000,000", "a guess, since canary does not know the model"),
])
def test_status_and_doctor_say_where_the_figure_came_from(home, source, window, words):
    settings = {"key": {"autoCompactWindow": 300_000}, "command": for_model(200_000)}.get(source, {})
    words = words.format(file=save(home.claude / "settings.json", settings))
    home.configure("window = 500_000" if source == "config" else "")
    session = started(home, "unheard-of" if source in ("client", "guess") else OPUS,
                      **{VARIABLE: "500k"} if source == "variable" else {})
    session.turn(home.token, tokens=450_000 if source == "readings" else 1000)
    if source == "client":
        session.before_tool(context_window={"context_window_size": 128_000})

    kind, reason = status(home, "window_source", "window_reason")
    assert kind == ("setting" if source in ("variable", "key", "command") else source) and words in reason
    assert f"  window   {window} tokens, {reason}\n" in home.succeed("status", "--session")
    assert f'window: {window} tokens for the model "{session.model}", {reason}' in home.run("doctor").stdout


def test_without_a_session_doctor_gives_the_window_of_a_new_one(home):
    assert "ok     window: 400,000 tokens" in home.run("doctor").stdout
    assert f"set by {VARIABLE}" in home.run("doctor", **{VARIABLE: "500k"}).stdout
    autocompact(home, 200_000)
    assert "ok     window: 200,000 tokens" in home.run("doctor").stdout
    save(home.claude / "settings.json", {"model": "unheard-of"})
    assert "note   window: 1,000,000 tokens" in home.run("doctor").stdout


def scan(home, *readings):
    """Scan a session of one turn for each (model, tokens)."""
    session = Session(home)
    for session.model, tokens in readings:
        session.write_turn("Done.", tokens=tokens)
    session.write_user("Thanks.")
    return home.scan(session.transcript)[0]


@pytest.mark.parametrize("model", [
    "claude-sonnet-4@20250514", "anthropic/claude-sonnet-4.5", "claude-opus-4@20250514", "claude-3.7-sonnet",
])
def test_a_scan_knows_other_providers_spellings(home, model):
    scanned = scan(home, (model, 1000))
    assert (scanned["window"], scanned["window_guessed"]) == (200_000, False)


def test_a_scan_uses_the_settings_of_the_sessions_project(home):
    save(home.project / ".claude/settings.local.json", {"autoCompactWindow": 300_000})
    assert scan(home, (OPUS, 1000))["window"] == 300_000


@pytest.mark.parametrize("model, window", [("claude-opus-4-6", 200_000), (OPUS, 400_000)])
def test_a_scan_gives_no_level_under_a_window_that_the_file_disproves(home, model, window):
    climb = [(model, window * percent // 100) for percent in (62, 78, 91)]
    assert ("budget_red", window) in levels(scan(home, *climb))
    assert levels(scan(home, *climb, (model, 620_000))) == [("budget_yellow", 1_000_000)]
    assert levels(scan(home, (model, 420_000), ("claude-haiku-4-5", 50_000), *climb)) == []


def test_another_models_readings_disprove_no_level(home):
    assert ("budget_red", 200_000) in levels(scan(home, ("claude-sonnet-4-6", 186_000), (OPUS, 230_000)))


def test_a_level_in_tokens_is_given_under_the_window_that_holds(home):
    home.configure("detectors.budget_levels.yellow = 100_000")
    assert levels(scan(home, (OPUS, 120_000), (OPUS, 450_000))) == [("budget_yellow", 1_000_000)]


def test_a_reading_a_little_over_the_chosen_window_does_not_disprove_it(home):
    autocompact(home, 200_000)
    session = started(home)
    assert "🔴" in session.fill(205_000)
    session.compact()
    session.fill(161_000)
    assert home.status()["sessions"][0]["window"] == 200_000
