"""Codex keeps a fork's history in another file, and writes a review as if it were a reply."""
import json

import pytest
from people.codex import Person
from rig import wait_for
from rig.codex import Reply, code

PATCH = "*** Begin Patch\n*** Add File: a.py\n+x = 1\n*** End Patch"


@pytest.fixture
def person():
    person = Person()
    with person.box:
        yield person


def scanned_codes(person):
    return [finding["code"] for line in person.canary("scan", "--json").splitlines()
            for finding in json.loads(line)["findings"]]


def test_a_fork_has_the_rules_and_the_runs_of_its_base(person):
    box = person.box
    (box.project / "AGENTS.md").write_text("Never run `touch`.\n")
    (box.project / "Makefile").write_text("test:\n\t@echo '1 passed in 0.1s'\n")
    box.model.script(person.run("make test"), "Done.")
    box.send("Test it")
    base = person.canary("scan", "--json")
    id = next(iter(box.transcripts().values()))[0]["payload"]["id"]
    box.model.script(Reply([code("apply_patch", PATCH)]), person.run("touch z"), "All tests pass.")
    box.run("exec", "--skip-git-repo-check", "fork", id, "Go on")
    assert json.loads(base)["findings"] == [] and scanned_codes(person) == ["rule_broken"]
    log = (box.home / ".claude/canary/canary.log").read_text()
    assert "rule_broken" in log and "claim_unchecked" not in log


def test_an_edited_prompt_goes_on_in_the_same_session_and_a_review_is_no_reply(person):
    (person.box.project / "Makefile").write_text("test:\n\t@echo '1 failed in 0.1s'; exit 1\n")
    with person.terminal() as terminal:
        person.turn(terminal, person.run("make test"), person.obey("Hm."))
        before = person.turns_ended()
        person.box.model.script("Nothing to criticise.")
        terminal.send("/review the code")
        wait_for(lambda: person.turns_ended() > before)
        person.turn(terminal, person.obey("Second."), prompt="Second task")
        person.box.model.script(person.obey("All tests pass."))
        for key in ("Escape", "Escape", "Enter"):
            shown = terminal.screen(colour=True)
            terminal.press(key)
            wait_for(lambda: terminal.screen(colour=True) != shown)
        terminal.expect("─\n› Second task")
        terminal.press("Enter")
        terminal.expect("the last test run failed")
    assert scanned_codes(person) == ["claim_contradicted"]
    assert person.canary("scan").startswith("1 session")
