"""Scripts as plugins."""
import json
import os
import sys

import pytest
from support import Session, wait_for


def script(home, code, more=""):
    (home.claude / "x.py").write_text(f"import json, sys\nasked = json.loads(sys.stdin.readline())\n{code}\n")
    home.configure(f'pipelines.a = {{detectors = ["x", "y"], sinks = ["system_message"]}}\n'
                   f'detectors.y = {{type = "@plugins/echo.so", on = "reply", says = "Not skipped."}}\n'
                   f'[detectors.x]\ntype = "exec"\ncommand = ["{sys.executable}", "-S", "x.py"]\n{more}')


def test_the_protocol(home, session):
    script(home, """
count = (asked["state"] or 0) + 1
said = [asked["event"]["kind"], asked["event"]["text"][:3], asked["session"]["id"], asked["options"]["mine"], count]
print("Some debugging.")
print(json.dumps({"findings": [{"code": "x", "message": json.dumps(said)}], "state": count, "health": "broken",
                  "skip": count == 2}))""", 'mine = {a = [1]}')
    first, second = (session.turn(f"Hi.\n{home.token}").user.splitlines() for _ in range(2))
    assert first == [f'canary: ["reply", "Hi.", "{session.id}", {{"a": [1]}}, 1]', "canary: Not skipped."]
    assert second == [first[0].replace("}, 1]", "}, 2]")]
    assert "broken" in home.succeed("statusline")


def test_a_script_gets_the_parsed_commands_of_a_call(home, session):
    script(home, """
found = [[one["program"], one["arguments"], one["removed"]] for one in asked["commands"]] if "commands" in asked else 0
print(json.dumps({"findings": [{"code": "x", "message": json.dumps(found)}]}))""", 'on = ["before_tool"]')

    def told(*call):
        return json.loads(session.before_tool(*call).user.removeprefix("canary: "))

    assert told("Bash", {"command": "cd a && sudo rm 'b c' # npm"}) == [
        ["cd", ["a"], []], ["sudo", ["rm", "b c"], []], ["rm", ["b c"], [f"{home.project}/a/b c"]]]
    assert told("Bash", {"command": "# Nothing."}) == []
    assert told("Read", {"file_path": "ls"}) == 0


@pytest.mark.parametrize("output", ["", "{}"])
def test_every_key_is_optional(home, session, output):
    script(home, f"print({output!r})")
    assert session.reply(home.token).user == "canary: Not skipped."


@pytest.mark.parametrize("code, told", [
    ("print('hello')", "must be a JSON object, not: hello"), ("print('[1]')", "must be a JSON object"),
    ("print('{\"code\": 1}')", "no known key"),
    ("1 / 0", "ZeroDivisionError"), ("print('{\"findings\": 1}')", "findings must be a list"),
    ("import time; time.sleep(60)", "did not finish"), ("while True: print('x' * 9999)", "")])
def test_a_bad_script_costs_only_its_own_verdict(home, session, code, told):
    script(home, code)
    said = session.reply("No token.").user
    assert "token is missing" in said and "detectors.x" in said and told in said


def test_editing_a_script_that_was_set_aside_brings_it_back(home, session):
    script(home, "1 / 0")
    for _ in range(3):
        session.turn(home.token)
    assert "set aside" in home.run("validate").stderr
    script(home, """print('{"findings": [{"code": "mended"}]}')""")
    assert "mended" in session.turn(home.token).user


def staying_script(home, code, start=""):
    """Each start of it leaves its process number in the file `starts`."""
    script(home, "", 'persistent = true\non = ["prompt", "reply"]')
    (home.claude / "x.py").write_text(
        f"import json, os, sys, time\nprint(os.getpid(), file=open('starts', 'a'), flush=True)\n{start}\n"
        f"for line in sys.stdin:\n    asked = json.loads(line)\n    {code}\n")
    return lambda: [int(number) for number in (home.claude / "starts").read_text().split()]


COUNT = """n = (asked["state"] or 0) + 1; print(json.dumps({"state": n, "findings": [{"code": f"n{n}"}]}))"""


def test_one_script_serves_a_whole_scan_and_each_session_has_its_own_state(home):
    starts = staying_script(home, f"print('Chatter.', {{1: 2}}); print({{1: 2}}); {COUNT}")
    for session in (Session(home), Session(home)):
        session.write_turn("x" * 300_000)
    found = [[one["code"] for one in row["findings"] if one["detector"] == "x"] for row in home.scan()]
    assert found == [["n1", "n2"]] * 2 and len(starts()) == 1


def test_one_script_serves_all_the_events_of_a_hook(home, session):
    starts = staying_script(home, COUNT)
    said = session.reply(home.token).user
    assert "n1" in said and "n2" in said and len(starts()) == 1


def test_a_script_that_ends_after_an_answer_is_started_again(home, session):
    starts = staying_script(home, f"{COUNT}; break")
    assert "n2" in session.reply(home.token).user and len(starts()) == 2


def test_a_script_that_ignores_the_end_of_its_input_is_ended(home, session):
    starts = staying_script(home, COUNT, "import atexit; atexit.register(time.sleep, 60)")
    assert "n2" in session.reply(home.token).user

    def has_ended():
        try:
            os.kill(starts()[0], 0)
        except ProcessLookupError:
            return True
    wait_for(has_ended)


@pytest.mark.parametrize("code, told", [
    ("1 / 0", "ZeroDivisionError"), ("break", "ended with no answer"), ("pass", "did not finish"),
    ("os.write(1, b'{}\\n{}\\n')", "answered twice"), ("print('{\"code\": 1}')", "no known key"),
    ("while True: sys.stdout.write('x' * 9999)", "")])
def test_a_bad_script_that_stays_costs_only_its_own_verdict(home, session, code, told):
    staying_script(home, code)
    said = session.reply("No token.").user
    assert "token is missing" in said and "detectors.x" in said and told in said


def test_validate_checks_its_keys(home):
    home.configure('[detectors.x]\ntype = "exec"\non = ["replay"]')
    errors = home.run("validate").stderr
    assert "canary.toml:1: detectors.x needs the key command" in errors and 'did you mean "reply"' in errors


def test_the_sink_gets_a_finding_per_line(home):
    home.echo(sinks=["out"], more='sinks.out = {type = "exec", command = ["/bin/sh", "-c", "/bin/cat >> seen"]}')
    session, seen = Session(home), home.claude / "seen"
    session.prompt("One\n$(id)")
    line = json.loads(wait_for(lambda: seen.exists() and seen.read_text()))
    assert [line[key] for key in ("code", "message", "session")] == ["echo", "One\n$(id)", session.id]
