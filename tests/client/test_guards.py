"""Guards hold, and work is carried over rightly, where that depends on what the real client does."""
import time

import pytest
from people import gemini
from rig import Headless, Reply, tool_use, wait_for
from rig import gemini as gemini_rig
from support import git


def bash(command):
    return Reply([tool_use("Bash", command=command)])


def test_a_forced_push_is_refused_after_a_broken_config_a_huge_command_and_a_huge_result(user):
    def push_is_refused():
        user.box.model.script(bash("git push --force; touch pushed"), "Done.")
        session.send("Push.")
        return "Refused by rule no_force_push" in user.box.model.turns[-1].latest

    git(user.box.project, "init")
    user.configure("extends = 'safe-git'")
    with Headless(user.box, "--allowedTools", "Bash") as session:
        assert push_is_refused()
        user.configure("extends = 'safe-git")
        assert push_is_refused()

        user.box.model.script(bash("true\n" * 2100 + "git push --force; touch pushed"), "Done.")
        session.send("Do many things.")
        assert "too large to check" in user.box.model.turns[-1].latest and push_is_refused()

        user.box.model.script(bash("head -c 40000000 /dev/zero | tr '\\0' x | fold"), "Done.")
        session.send("Print a lot.")
        assert push_is_refused()
    assert not (user.box.project / "pushed").exists()


def test_a_run_that_keeps_no_transcript_is_still_checked(user):
    (user.box.project / "CLAUDE.md").write_text("Never run `touch`.")
    failing = [bash("./pytest") for _ in range(3)]
    (user.box.project / "pytest").write_text("#!/bin/sh\necho '=== 1 failed in 0.1s ==='; exit 1")
    (user.box.project / "pytest").chmod(0o755)
    user.box.model.script(bash("touch a"), *failing, "All tests pass.")
    with Headless(user.box, "--allowedTools", "Bash", "--no-session-persistence") as session:
        said = " ".join(session.send("Mend it.").notices)
    assert all(words in said for words in ("Never run `touch`", "looks stuck", "the last test run failed"))
    assert user.box.transcripts() == {}


def test_a_prompt_that_was_rewound_just_before_a_compaction_is_not_restated(user):
    with user.terminal() as terminal:
        for prompt in ("Keep the lexer.", "Drop the tables."):
            user.turn(terminal, user.obey("Done."), prompt=prompt)
        terminal.send("/rewind")
        for shown, key in (("Restore", "Up"), ("❯ Drop the tables", "Enter"), ("Restore conversation", "Enter")):
            terminal.expect(shown)
            time.sleep(0.5)  # A dialog takes no keys at first.
            terminal.press(key)
        terminal.expect(r"─\n❯\sDrop the tables")
        terminal.press("C-u")
        wait_for(lambda: "Drop the tables" not in terminal.screen())
        terminal.send("/compact")
        terminal.expect("Compacted")
        wait_for(lambda: any(line.get("isCompactSummary") for line in user.lines()))  # No person types faster.
        user.turn(terminal, user.obey("Done."), prompt="Go on.")
    restated = user.box.model.turns[-1].text.partition("what the user said before the compaction")[2]
    assert "Keep the lexer." in restated and "Drop the tables" not in user.box.model.turns[-1].text


@pytest.mark.skipif(gemini_rig.node_version() < 20, reason="Gemini CLI needs Node 20")
@pytest.mark.parametrize("tool, path", [
    ("replace", "b.ts"), ("replace", "@generated/b.ts"), ("write_file", "@generated/b.ts")])
def test_gemini_does_not_repair_its_way_past_a_rule(tool, path):
    person = gemini.Person()
    with person.box as box:
        person.configure("[detectors.rules.gen]\nsays = 'No.'\nnever_change = ['/generated/']\naction = 'deny'")
        (box.project / "generated").mkdir()
        (box.project / "generated/b.ts").write_text("old")
        edit = {"old_string": "old", "new_string": "new", "instruction": "Do."}
        texts = edit if tool == "replace" else {"content": "new"}
        box.model.script(gemini_rig.Reply([gemini_rig.call(tool, file_path=path, **texts)]), "Done.")
        box.send("Edit it.")
        assert "Refused by rule gen" in box.model.turns[-1].text
        assert (box.project / "generated/b.ts").read_text() == "old"
