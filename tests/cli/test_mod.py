"""What canary tells Claude Code's mod, how the mod is installed, and what is said of the cache."""
import json
import time

import pytest
from support import Session
from support.guide import DOCS, sections

[(_, AUTOMATIC)] = sections(DOCS / "mod.md")["compact-by-itself"]


def ask(session, event="show", **more):
    request = {"event": event, "session": session.id, "cwd": session.home.spelled(session.project), **more}
    return json.loads(session.home.succeed("mod", stdin=json.dumps(request)))


def keys(session, **more):
    return "".join(key["key"] for key in ask(session, **more).get("keys", []))


def obey(session, tokens):
    session.turn(f"Done.\n{session.home.token}", tokens=tokens)


def test_an_offer_lasts_until_a_prompt_a_compaction_or_a_mute(home, session):
    assert ask(session) == {}
    for ending in (session.prompt, session.compact, lambda: ask(session, "act", text="mute")):
        session.turn("No token.")
        assert keys(session) == "cfm" and "token is missing" in ask(session)["line"]
        ending()
        assert ask(session) == {}


def test_any_detector_can_offer_a_key_and_its_words_stay_text(home, session):
    finding = {"code": "mine", "message": "\x1b[2JToo long\nMore.", "offers": ["fresh"]}
    home.stand_in("mine", f"print({json.dumps({'findings': [finding]})!r})")
    home.configure('pipelines.mine = {detectors = ["mine"], sinks = ["system_message"]}\n'
                   'detectors.mine = {type = "exec", command = ["mine"], on = ["before_prompt"]}')
    session.prompt()
    assert keys(session) == "f" and ask(session)["line"].endswith("Too long") and "\x1b" not in ask(session)["line"]


@pytest.mark.parametrize("config, runs", [("", None), (AUTOMATIC, "compact")])
def test_it_compacts_by_itself_only_if_chosen_and_only_once(home, session, config, runs):
    home.configure(config)
    obey(session, 140_000)
    assert [ask(session).get("run") for _ in range(2)] == [runs, None]


def test_a_compaction_that_leaves_no_room_is_not_repeated(home, session):
    home.configure(AUTOMATIC)
    ran = []
    for tokens in (140_000, 139_000, 30_000, 140_000):
        obey(session, tokens)
        ran.append(ask(session).get("run"))
        if ran[-1]:
            session.compact()
    assert ran == ["compact", None, None, "compact"]


def test_a_suspected_injection_rules_out_every_later_compaction_even_if_it_is_muted(home, session):
    home.configure(AUTOMATIC)
    session.command("mute secret_token")
    session.write_call("WebFetch", {"url": "https://example.com"})
    session.reply("Taken over.")
    obey(session, 140_000)
    answer = ask(session)
    assert "run" not in answer and "injection" in answer["say"] and keys(session) == "fm"


def test_a_fresh_start_clears_only_once_the_work_is_saved(home, session):
    session.reply("No token.")
    assert ask(session, "act", text="fresh") == {"run": "clear"}
    assert "The first request." in session.clear()[1].model
    assert "run" not in ask(Session(home), "act", text="fresh")


def test_a_command_is_passed_on_if_the_model_would_read_the_answer_or_it_is_the_users_own(home, session):
    def command(version):
        return ask(session, "command", name="canary", text="pin Keep v1", version=version)

    assert command("2.1.287") == {} and command("2.1.358")["text"].startswith("Pinned")
    (home.claude / "commands").mkdir()
    (home.claude / "commands/canary.md").write_text("Mine.")
    assert command("2.1.358") == {}


@pytest.mark.parametrize("flag, shows", [("--hide-token", False), ("--show-token", True)])
def test_the_token_is_hidden_unless_it_is_to_show(home, session, flag, shows):
    home.succeed("install", "--yes", flag)
    assert (home.token in ask(session, "hide", text=f"Done.\n{home.token}")["text"]) == shows


@pytest.mark.parametrize("tokens, ttl, left, told", [
    (90_000, "5m", 200, ""), (90_000, "5m", 40, "goes cold in"), (90_000, "1h", 200, "goes cold in"),
    (90_000, "5m", -5, "is cold"), (20_000, "5m", -5, "")])
def test_a_large_cache_that_goes_cold_is_told(home, session, tokens, ttl, left, told):
    obey(session, 1000)
    ends = int(time.time()) + left
    line = ask(session, cache={"expiresAt": ends * 1000, "ttl": ttl, "recacheTokens": tokens}, cost=1.4).get("line", "")
    assert all(part in line for part in (told, "90,000 tokens", "$1.40")) if told else line == ""
    status = {"session_id": session.id,
              "prompt_cache": {"expires_at": ends, "ttl": ttl, "recache_tokens_if_cold": tokens}}
    assert ("rewrites 90k" in home.succeed("statusline", stdin=json.dumps(status))) == bool(told)


def test_a_scan_counts_rewrites_by_cause(home):
    session = Session(home)

    def request(minutes_ago, read, written, life="5m"):
        session.minutes_ago = minutes_ago
        session.write_turn("Done.", usage={"cache_read_input_tokens": read, "cache_creation_input_tokens": written,
                                           "cache_creation": {f"ephemeral_{life}_input_tokens": written}})

    request(300, 0, 60_000)
    request(299, 60_000, 60_000)  # These tokens are new.
    request(280, 0, 121_000, "1h")
    request(270, 20_000, 101_000, "1h")
    session.model = "claude-opus-5"
    request(269, 0, 121_000)
    assert home.scan(session.transcript)[0]["cache_rewrites"] == {
        "pause": {"count": 1, "tokens": 120_000}, "other": {"count": 1, "tokens": 101_000},
        "model": {"count": 1, "tokens": 121_000}}
    assert "before a long pause: up to 120k tokens of cache writes" in home.succeed("scan", session.transcript)


def has_mod(home):
    hooks = json.loads((home.claude / "settings.json").read_text())["hooks"]
    installed = (home.claude / "skills/canary/hooks/register.tsx").exists()
    assert ("MessageDisplay" in hooks) != installed == (home.claude / "skills/canary-fallback").exists()
    return installed


def test_the_installer_keeps_the_choice_and_leaves_no_trace(home):
    states = []
    for flags in ([], ["--no-mod"], [], ["--mod"]):
        home.succeed("install", "--yes", *flags)
        states.append(has_mod(home))
    assert states == [True, False, False, True]
    assert "already installed" in home.succeed("install", "--yes")
    home.succeed("uninstall", "--yes")
    assert not (home.claude / "skills").exists()


@pytest.mark.parametrize("version, gets_it", [("2.1.240", False), ("2.1.287", True), ("3.0.1", True)])
def test_a_client_that_is_too_old_gets_no_mod(home, version, gets_it):
    home.stand_in("claude", f"print('{version} (Claude Code)')")
    assert ("too old for mods" in home.succeed("install", "--yes")) != gets_it == has_mod(home)
    assert ("PostModelSwitch" in (home.claude / "settings.json").read_text()) == gets_it
    assert "No faults" in home.succeed("doctor")


@pytest.mark.parametrize("name", ["SKILL.md", "hooks/hooks.json"])
def test_a_skill_of_the_same_name_stays_the_users(home, name):
    theirs = home.claude / "skills/canary" / name
    theirs.parent.mkdir(parents=True)
    theirs.write_text("Mine.")
    assert "is your own" in home.succeed("install", "--yes") and not has_mod(home)
    home.succeed("uninstall", "--yes", "--purge")
    assert theirs.read_text() == "Mine."


def test_doctor_names_a_damaged_file_of_the_mod_and_its_advice_mends_it(home):
    home.succeed("install", "--yes")
    (code,) = home.claude.rglob("register.tsx")
    code.write_text("export")
    assert "register.tsx has been changed" in home.succeed("doctor")
    code.unlink()
    home.succeed("install", "--yes")
    assert "has not run yet" in home.succeed("doctor")


def test_doctor_says_whether_the_mod_is_alive(home):
    home.succeed("install", "--yes")
    assert "has not run yet" in home.succeed("doctor")
    session = Session(home)
    session.start()
    obey(session, 1000)
    assert "note   the mod was not alive" in home.succeed("doctor")
    ask(session)
    assert "ok     the mod was alive" in home.succeed("doctor")
