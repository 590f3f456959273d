"""Which session needs the user, what happened while they were away, and how they are told of it."""
import json
import subprocess
import sys

import pytest
from support import Session, git, wait_for

LOG = '[sinks.log]\ntype = "jsonl"\npath = "log.jsonl"\ninputs = ["*"]\n'
FAILED_RUN = ("Bash", {"command": "pytest"}, "2 failed, 1 passed in 0.1s")


def started(home, prompt, **env):
    session = Session(home, **env)
    session.start()
    session.prompt(prompt)
    return session


def ask_permission(session, command="rm -r build"):
    return session.hook("PermissionRequest", tool_name="Bash", tool_input={"command": command})


def fail(session):
    return session.hook("StopFailure", error="rate_limit", last_assistant_message="You've hit your limit")


def records(home, at_least):
    log = home.claude / "log.jsonl"
    wait_for(lambda: log.exists() and log.read_text().count("\n") >= at_least)
    return [json.loads(line) for line in log.read_text().splitlines()]


def states(home):
    return [(one["title"], one["state"]) for one in home.status()["sessions"]]


def test_the_most_urgent_comes_first(home):
    ask_permission(started(home, "Waits"))
    fail(started(home, "Fails"))
    started(home, "Alarms").reply("No token.")
    started(home, "Works")
    started(home, "Ends").reply(f"Done.\n{home.token}")
    assert states(home) == [("Waits", "waiting"), ("Fails", "failed"), ("Alarms", "done"), ("Works", "working"),
                            ("Ends", "done")]


def test_a_reply_that_ends_in_a_question_waits_until_the_next_prompt(home, session):
    session.reply(f"There are two ways. Shall I use Postgres?\n{home.token}")
    [one] = home.status()["sessions"]
    assert (one["state"], one["reason"], one["need"]) == ("waiting", "question", "Shall I use Postgres?")
    session.prompt("Yes")
    assert states(home)[0][1] == "working"


def test_a_killed_client_is_gone(home):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as client:
        ask_permission(started(home, "Deploy", CLAUDE_PID=str(client.pid)))
        assert states(home) == [("Deploy", "waiting")]
        client.kill()
    assert states(home) == [("Deploy", "gone")]


@pytest.mark.parametrize("columns", [30, 60, 80, 160])
def test_the_table_fits_and_keeps_text_as_text(home, columns):
    ask_permission(started(home, "\x1b[2JRewrite the\nparser " + "and more " * 30), "echo \x1b]0;x\x07" + "y" * 300)
    table = home.succeed("status", COLUMNS=str(columns))
    assert max(map(len, table.splitlines())) <= columns
    assert "\x1b" not in table and table.splitlines()[1].startswith("waiting") and table.splitlines()[2] == ""


def test_the_morning_summary_has_the_sessions_that_have_ended(home):
    git(home.project, "init", "--initial-branch", "login")
    session = started(home, "Mend the login")
    session.write_call("Write", {"file_path": home.spelled(home.project / "login.py"), "content": "x = 1"})
    session.write_call(*FAILED_RUN, error=True)
    session.reply(f"All tests pass.\n{home.token}")
    session.hook("SessionEnd", reason="other")
    assert "No live sessions" in home.succeed("status")

    [one] = json.loads(home.succeed("status", "--since", "12h", "--json"))["sessions"]
    assert (one["branch"], one["changed_files"], one["last_test"]["outcome"]) == ("login", ["login.py"], "failed")
    assert one["alarms_by_code"] == {"claim_contradicted": 1}
    assert one["resume"].endswith(f"claude --resume {session.id}")
    shown = home.succeed("status", "--since", "12h")
    assert all(part in shown for part in ("Mend the", "login.py", "failed: pytest", "claim_contradicted", session.id))


def test_watch_shows_each_change(home, session):
    with home.spawn("status", "--watch", "--json") as watch:
        try:
            assert json.loads(watch.stdout.readline())["sessions"][0]["state"] == "working"
            ask_permission(session)
            assert any(json.loads(line)["sessions"][0]["state"] == "waiting" for line in watch.stdout)
        finally:
            watch.kill()


def test_a_wait_is_told_once_and_never_answered(home, session):
    home.configure(LOG)
    answers = [ask_permission(session),
               session.hook("Notification", notification_type="permission_prompt", message="Claude needs you")]
    assert not any(answer.refusal or answer.question or answer.model for answer in answers)
    session.write_tool_call()
    session.hook("PostToolBatch", tool_calls=[])
    ask_permission(session, "git push")
    assert [(one["code"], one["severity"], one["fields"]["text"]) for one in records(home, 2)] == [
        ("session_waiting", "info", "rm -r build"), ("session_waiting", "info", "git push")]


@pytest.mark.parametrize("setting, notified", [("", ["limit"]), ('min_severity = "info"', ["permission", "limit"])])
def test_the_desktop_hears_of_a_failure_and_if_asked_of_a_wait(home, session, setting, notified):
    home.configure("[sinks.desktop]\n" + setting)
    ask_permission(session)
    home.calls(at_least=len(notified) - 1)
    fail(session)
    calls = home.calls(at_least=len(notified))
    assert len(calls) == len(notified) and all(word in " ".join(call) for word, call in zip(notified, calls))


def test_a_session_ends_with_one_summary_that_quotes_nothing(home):
    home.configure(LOG)
    git(home.project, "init", "--initial-branch", "login")
    session = started(home, "A private request")
    session.write_call("Bash", {"command": "pytest private.py"}, FAILED_RUN[2], error=True)
    session.reply(f"All tests pass.\n{home.token}")
    session.hook("SessionEnd", reason="other")
    _, summary = records(home, 2)
    assert (summary["code"], summary["client"], summary["model"], summary["branch"]) == (
        "session_summary", "claude", session.model, "login")
    assert (summary["fields"]["alarms"], summary["fields"]["last_test"]) == ({"claim_contradicted": 1}, "failed")
    assert "private" not in json.dumps(summary)


@pytest.mark.parametrize("severity, status", [("info", 3), ("warning", 3), ("critical", 0)])
def test_fail_on_gives_the_status_and_the_findings_that_caused_it(home, session, severity, status):
    home.configure('detectors.rules.no_npm = {says = "No npm.", never_run = ["npm"]}')
    session.write_call("Bash", {"command": "npm ci"})
    done = home.run("scan", session.transcript, "--fail-on", severity)
    assert (done.returncode, "warning rule_broken (the call ran)" in done.stdout) == (status, status == 3)
    done = home.run("scan", session.transcript, "--json", "--fail-on", severity)
    assert (done.returncode, json.loads(done.stdout)["findings"][0]["call"]) == (status, "ran")


def test_a_gate_with_nothing_to_check_does_not_pass(home):
    done = home.run("scan", "--fail-on", "warning")
    assert done.returncode == 1 and "no transcript" in done.stderr
