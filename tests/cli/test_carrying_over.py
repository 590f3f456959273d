"""Work is not lost, and goes only where the user would expect it."""
import json
import os
import shutil

import pytest
from support import Session, git

DAY = 86_400_000


def age(home, session, days):
    folder = home.data / "handoffs" / session.id
    record = json.loads((folder / "handoff.json").read_text())
    (folder / "handoff.json").write_text(json.dumps(record | {"time": record["time"] - days * DAY}))
    for path in [*folder.iterdir(), *(home.data / "sessions").glob(session.id + ".*")]:
        os.utime(path, (1, 1))


@pytest.mark.parametrize("days", [3, 90])
def test_work_saved_by_hand_is_mentioned_until_it_is_taken_up(home, session, days):
    session.command("pin The port is 81.")
    session.command("handoff")
    age(home, session, days)
    for _ in range(2):
        fresh = Session(home)
        start = fresh.start()
        assert f"/canary handoff load {session.id[:8]}" in start.user and "The first request." not in start.model
    fresh.command(f"handoff load {session.id[:8]}")
    assert "The first request." in fresh.prompt().model and "The port is 81." in fresh.compact().model
    assert Session(home).start().user == ""


def test_dropped_work_is_not_mentioned(home, session):
    session.command("handoff")
    age(home, session, 3)
    Session(home).command(f"handoff drop {session.id[:8]}")
    assert Session(home).start().user == ""


def test_words_that_came_by_handoff_are_restated(home, session):
    session.prompt("Never touch the lexer.")
    for task in ("Mend the parser.", "Now the docs."):
        session.command("handoff")
        session, _ = session.clear()
        session.prompt(task)
    shutil.rmtree(home.data / "handoffs")
    restated = session.compact().model
    assert restated.index("Never touch the lexer.") < restated.index("Mend the parser.") < restated.index("the docs.")


@pytest.mark.parametrize("calls", [0, 400])
def test_a_prompt_that_was_taken_back_is_left_out(home, session, calls):
    session.reply(home.token)
    before = session.last
    for prompt in ("Drop the tables.", "And the backups."):
        session.prompt(prompt)
        for _ in range(calls):
            session.write_tool_call()
        session.reply(f"They are gone.\n{home.token}")
    session.last = before
    session.prompt("Add an index.")
    session.command("handoff")
    for given in (home.succeed("handoff", "show"), session.compact().model):
        assert "The first request." in given and "Add an index." in given
        assert not any(words in given for words in ("Drop the", "the backups", "They are gone"))


@pytest.fixture
def tree(home):
    git(home.project, "init")
    git(home.project, "commit", "--allow-empty", "-m", "One")
    git(home.project, "worktree", "add", "../tree")
    return home.root / "tree"


def miss_in(home, project):
    session = Session(home, project=project)
    session.start()
    session.prompt("Rewrite the billing.")
    session.reply("Dropped.")
    return session


def test_another_worktree_is_only_offered_the_work(home, tree):
    missed = miss_in(home, tree)
    start = Session(home).start()
    assert "billing" not in start.model and f"/canary handoff load {missed.id[:8]}" in start.user
    (tree / "src").mkdir()
    assert "billing" in Session(home, project=tree / "src").start().model


def test_the_work_of_a_worktree_that_is_gone_goes_to_the_main_one_only(home, tree):
    miss_in(home, tree)
    git(home.project, "worktree", "remove", "../tree")
    git(home.project, "worktree", "add", "../other")
    assert "billing" not in Session(home, project=home.root / "other").start().model
    assert "billing" in Session(home).start().model
