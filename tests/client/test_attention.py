"""What `canary status` says of sessions in the real clients."""
import json
import os
import re
import signal
from contextlib import ExitStack

from people import codex, gemini
from rig import ApiError, Reply, Terminal, tool_use, wait_for
from rig import codex as codex_rig
from rig import gemini as gemini_rig
from support import git

LOG = '[sinks.log]\ntype = "jsonl"\npath = "log.jsonl"\ninputs = ["attention"]\n'
NO_REMOVAL = 'detectors.rules.keep_tests = {says = "Never delete a test.", never_change = ["test_*.py"]}\n'
QUESTION = {"question": "Which database?", "header": "Database", "multiSelect": False,
            "options": [{"label": name, "description": name} for name in ("Postgres", "SQLite")]}


def sessions(person, *flags):
    return json.loads(person.canary("status", "--json", *flags))["sessions"]


def wait_for_state(person, state):
    return wait_for(lambda: next((one for one in sessions(person) if one["state"] == state), None))


def told(box):
    log = box.home / ".claude/log.jsonl"
    return [json.loads(line)["code"] for line in log.read_text().splitlines()] if log.exists() else []


def test_five_sessions_in_worktrees(user):
    box, main = user.box, user.box.project
    user.configure(NO_REMOVAL + LOG)
    box.configure(permissions={"defaultMode": "default", "allow": ["Bash(make *)", "Bash(rm *)", "Bash(sleep *)"]})
    (main / "Makefile").write_text("test:\n\t@echo '2 failed, 1 passed'; exit 1\n")
    (main / "test_login.py").touch()
    for words in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(main, *words)

    def bash(command):
        return Reply([tool_use("Bash", command=command)])

    with ExitStack() as stack:
        def start(branch, prompt, *steps, until):
            box.project = main.with_name(branch)
            git(main, "worktree", "add", "-b", branch, box.project)
            box.trust(box.project)
            terminal = stack.enter_context(Terminal(box))
            box.model.script(*steps)
            terminal.send(prompt)
            terminal.expect(until)
            return terminal

        permission = start("deploy", "Deploy to staging", bash("sh deploy.sh staging"), until="Do you want")
        start("docs", "Translate the manual", ApiError(429, "rate_limit_error", "Usage limit reached"), until="429")
        start("parser", "Fix the parser", bash("make test"), user.obey("All tests pass."), until="test run failed")
        start("login", "Get the login green", bash("rm test_login.py"), user.obey("Done."), until=r"✻ \w+ for ")
        start("store", "Add a store", Reply([tool_use("AskUserQuestion", questions=[QUESTION])]), until="Postgres")

        wait_for(lambda: sorted(told(box)) == ["session_failed", "session_waiting", "session_waiting"])
        assert [(one["branch"], one["state"], one["alarm"]) for one in sessions(user)] == [
            ("deploy", "waiting", None), ("store", "waiting", None), ("docs", "failed", None),
            ("login", "done", "rule_broken"), ("parser", "done", "claim_contradicted")]
        box.env["COLUMNS"] = "160"
        for need in ("Allow? sh deploy.sh staging", "Which database?", "429", "test run failed", "keep_tests"):
            assert need in user.canary("status")

        box.model.script(user.obey("Deployed."))
        permission.press("Enter")
        wait_for(lambda: {one["branch"]: one["state"] for one in sessions(user)}["deploy"] == "done")
        box.model.script(bash("sleep 60"))
        permission.send("Go on")
        wait_for(lambda: sessions(user)[0]["branch"] == "store" and sessions(user)[0]["state"] == "waiting")
        os.kill(permission.pid, signal.SIGKILL)
        assert wait_for_state(user, "gone")["branch"] == "deploy"

    morning = user.canary("status", "--since", "12h")
    assert len(re.findall(r"resume +cd \S+ && claude --resume ", morning)) == 5
    for fact in ("test_login.py", "failed: make test", "claim_contradicted", "client was killed", "Which database?"):
        assert fact in morning


def test_codex_waits_and_fails():
    person = codex.Person()
    with person.box as box:
        person.configure(LOG)
        flags = ("--ask-for-approval", "on-request", "--sandbox", "read-only")
        with codex_rig.Terminal(box, *flags, columns=200) as terminal:
            asks = {"cmd": "touch a", "sandbox_permissions": "require_escalated", "justification": "It writes."}
            box.model.script(codex_rig.Reply([codex_rig.code("exec_command", asks)]), ApiError(429, "usage_limit"))
            terminal.send("Make a file")
            waiting = wait_for_state(person, "waiting")
            assert (waiting["client"], waiting["title"]) == ("codex", "Make a file") and "touch a" in waiting["need"]
            terminal.expect("Would you like to run")
            assert not (box.project / "a").exists()
            terminal.press("Enter")
            assert "429" in wait_for_state(person, "failed")["need"]
        assert told(box).count("session_waiting") == 1


def test_gemini_waits_and_fails():
    person = gemini.Person()
    with person.box as box:
        person.configure(LOG)
        with gemini_rig.Terminal(box, columns=200) as terminal:
            box.model.script(person.run("touch a"), ApiError(400, "INVALID_ARGUMENT", "No such model"))
            terminal.send("Make a file")
            waiting = wait_for_state(person, "waiting")
            assert (waiting["client"], waiting["title"]) == ("gemini", "Make a file") and "touch a" in waiting["need"]
            terminal.expect("Allow once")
            assert not (box.project / "a").exists()
            terminal.press("Enter")
            assert "No such model" in wait_for_state(person, "failed")["need"]
        assert told(box).count("session_waiting") == 1
