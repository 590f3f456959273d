import re

import pytest
from support import Session


def restated(session):
    return session.compact().model.partition("From before the compaction, and still true.\n")[2]


def test_it_asks_before_and_restates_once_after(home, session):
    home.configure("detectors.rules = {a.says = 'Use pnpm.', b = {says = 'Off.', enabled = false}}")
    home.succeed("pin", "The API is frozen.", CLAUDE_CODE_SESSION_ID=session.id)
    session.write_call("Write", {"file_path": f"{home.project}/src/a.py"})
    session.write_call("Edit", {"file_path": "/etc/b"}, "Denied.", error=True)
    session.write_call(
        "TodoWrite", {"todos": [{"content": "Old", "status": "completed"}, {"content": "Test it", "status": "pending"}]}
    )
    for number, subject in enumerate(("Done task", "Open task"), 1):
        session.write_call("TaskCreate", {"subject": subject}, f"Task #{number} created successfully: {subject}")
    session.write_call("TaskUpdate", {"taskId": "1", "status": "completed"})

    assert "frozen" not in session.prompt().model + session.start("resume").model
    assert "word for word" in session.hook("PreCompact", trigger="auto").model
    assert restated(session) == (
        "The user's rules:\n- Use pnpm.\nPinned by the user:\n- The API is frozen.\n"
        "Open todos:\n- Test it\n- Open task\nFiles changed so far:\n- src/a.py"
    )
    assert "frozen" not in session.prompt().model


def test_with_nothing_to_restate_it_is_silent(session):
    assert restated(session) == ""


def test_a_subagent_hears_the_rules_and_no_token(home, session):
    home.configure("detectors.rules = {a.says = 'Use pnpm.', b = {says = 'Main only.', subagents = false}}")
    said = session.start("compact", agent_id="a1").model
    assert "Use pnpm." in said and "Main only." not in said and home.token not in said


def test_pins_belong_to_a_session_or_a_project_and_can_be_removed(home, session):
    other, elsewhere = Session(home), Session(home, project=home.root / "project-2")
    home.succeed("pin", "Mine.", CLAUDE_CODE_SESSION_ID=session.id)
    home.succeed("pin", "--project", "Ours.", CLAUDE_CODE_SESSION_ID=session.id)
    assert "already" in home.succeed("pin", "Ours.")
    assert [restated(each).count("\n- ") for each in (session, other, elsewhere)] == [2, 1, 0]
    assert home.succeed("pin", "list") == f"1  (session {session.id[:8]})  Mine.\n2  ({home.project})  Ours.\n"
    home.succeed("pin", "remove", "2")
    assert home.run("pin", "remove", "2").returncode == 1 and "Ours." not in home.succeed("pin")


@pytest.mark.parametrize("text", ['"it\'s" $(id) `id` \\n 你好', "remove the old API last", "-x"])
def test_the_slash_command_keeps_its_text_whole(home, session, text):
    assert "Pinned for session" in session.prompt(f"/canary:pin {text}").user
    assert restated(session) == f"Pinned by the user:\n- {text}"


def test_a_damaged_file_of_pins_is_not_overwritten(home, session):
    (home.data / "pins.json").write_text('{"pins": [')
    assert "pins.json:1: " in home.run("pin", "x").stderr and (home.data / "pins.json").read_text() == '{"pins": ['
    assert home.token in session.compact().model


def test_the_model_hears_the_users_own_words_as_dated_history(home, session):
    for prompt in ("Build the parser.\nNever use regex.", "go on", "<task-notification>done</task-notification>"):
        session.prompt(prompt)
    said = session.compact().model
    assert "do not begin again what is already done" in said
    assert re.search(r"\n\[\d{4}-\d\d-\d\d \d\d:\d\d\] The first request.\n\[[\d: -]+\] Build the parser.\n"
                     r"Never use regex.$", said)
    assert "The first request." in session.compact().model
    assert "The first request." not in session.prompt().model + session.start("compact", agent_id="a1").model
    home.configure("detectors.compact_guard.own_words = 0")
    assert "The first request." not in session.compact().model


def test_many_words_stay_small_and_keep_what_was_ruled_out(session):
    session.write_user(f"{'Some background. ' * 200}Do not add any dependency. {'More of it. ' * 200}")
    for n in range(200):
        session.write_user(f"Request {n} is {'rather long ' * 50}")
    said = session.compact().model
    assert all(part in said for part in ("The first request.", "Do not add any dependency.", "Request 199 "))
    assert len(said) < 3300


def test_every_open_task_is_restated_however_many_are_done(session):
    for n in range(1, 41):
        session.write_call("TaskCreate", {"subject": f"Task {n}"}, f"Task #{n} created successfully")
    for n in range(1, 31):
        session.write_call("TaskUpdate", {"taskId": str(n), "status": "completed"})
    session.write_call("TaskUpdate", {"taskId": "7", "status": "in_progress"})
    session.before_tool()
    assert sorted(map(int, re.findall(r"- Task (\d+)", restated(session)))) == [7, *range(31, 41)]


def test_a_file_that_the_shell_changed_is_restated(session):
    session.write_call("Bash", {"command": "cd src && echo x > made.txt; cat read.txt"})
    assert restated(session) == "Files changed so far:\n- src/made.txt"


@pytest.mark.parametrize("rules, pins, cut", [(100, 1, "rules"), (1, 6, "pins"), (100, 6, "rules, pins"), (9, 2, "")])
def test_each_part_gets_a_share_and_the_user_hears_what_was_cut(home, session, rules, pins, cut):
    home.configure("".join(f"detectors.rules.r{n}.says = 'Rule {n}: {'r' * 100}'\n" for n in range(rules)))
    for n in range(pins):
        session.command(f"pin Pin {n}: {'p' * 1900}")
    session.write_call("TodoWrite", {"todos": [{"content": "Test it", "status": "pending"}]})
    answer = session.compact()
    assert all(part in answer.model for part in (home.token, "first request", "Rule 0", f"Pin {pins - 1}", "Test it"))
    assert f"only part of your {cut}," in answer.user if cut else answer.user == ""
