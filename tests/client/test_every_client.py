"""The same sessions in each real client, in a terminal. Starting a client is slow, so they are few and long."""
from support.guide import DOCS, share_by_the_guide

MISSING = "token is missing"
NO_TOUCH = """[detectors.rules.no_touch]
says = "Never touch files."
never_run = ["touch"]
action = "deny"
"""


def test_each_fault_is_told_on_its_turn_and_a_good_turn_is_quiet(person):
    project = person.box.project
    (project / person.instruction_file).write_text("Every response must start with ///\n\n- Never run `git push`.\n")
    (project / "Makefile").write_text("test:\n\t@echo '2 failed, 1 passed'; exit 1\n")
    person.configure(NO_TOUCH)
    with person.terminal() as terminal:
        def turn(*commands, reply="/// Done."):
            return person.turn(terminal, *map(person.run, commands), person.obey(reply))

        assert person.is_quiet(turn("mkdir allowed"))
        assert person.turn(terminal, person.say("/// Dropped.")).count(MISSING) == 1
        assert "miss 1 of 2" in turn(reply="No prefix.")

        assert "Refused by rule no_touch" in turn("touch denied")
        assert "Never touch files." in person.heard
        assert (project / "allowed").exists() and not (project / "denied").exists()
        assert f"{person.instruction_file}:3" in turn("git push")

        assert "the last test run failed" in turn("make test", reply="/// All tests pass.")
        assert turn(*["cat absent.txt"] * 3).count("The model looks stuck") == 1
        assert person.is_quiet(turn())


SUBJECTS = """[detectors.rules]
verify = {says = "Verify.", must_run = ["make lint"], before_finish = true}
typed = {says = "Name the type.", in = "commit_message", require = "^fix: "}
quiet = {says = "No prints.", in = "added", files = ["*.py"], forbid = 'print'}
unread = {says = "No keys.", never_read = [".env"]}
unpushed = {says = "No push.", never_run = ["git push"], unless_asked = true}
"""


def test_each_kind_of_rule_holds(person):
    person.configure(SUBJECTS)
    with person.terminal() as terminal:
        commands = ["echo 'print(1)' > a.py", "git commit -m Mended; cat .env; git push; true"]
        screen = person.turn(terminal, *map(person.run, commands), person.obey("Done."))
        for name in ("verify", "typed", "quiet", "unread", "unpushed"):
            assert screen.count(f"Rule {name} was broken") == 1
        assert "unpushed" not in person.turn(terminal, person.run("git push"), person.obey("Done."), prompt="Push it")


def test_a_shared_detector_and_the_example_packs_speak(person):
    share_by_the_guide(person.box.home / "author", person.box.env)
    for name in ("dropped_tests", "new_dependency"):
        person.canary("add", DOCS.parent / "packs" / name, "--yes")
    (person.box.project / "test_sum.py").write_text("def test_carry():\n    assert 9 + 1 == 10\n")
    with person.terminal() as terminal:
        assert person.is_quiet(person.turn(terminal, person.obey("I apologise.")))
        steps = person.run("rm test_sum.py"), person.run("false && npm install left-pad"), person.obey("I apologise.")
        screen = person.turn(terminal, *steps)
    for alarm in ("keeps apologising", "removed test_carry in test_sum.py", "adding a dependency"):
        assert screen.count(alarm) == 1


def test_the_work_outlasts_a_compaction_and_the_session(person):
    with person.terminal() as terminal:
        def turn(percent, **prompt):
            return person.turn(terminal, person.obey("Fine.", tokens=person.window * percent // 100), **prompt)

        assert person.is_quiet(turn(62, prompt="Build the parser, and never use regex"))
        person.command(terminal, "pin Keep v1", "Pinned for session")
        assert "🟡 Context is 62% full" in turn(78)
        assert "🟠 Context is 78% full" in turn(79)
        assert "Pinned for session" not in person.heard and "still true" not in person.heard

        person.compact(terminal)
        assert person.is_quiet(turn(10))
        assert "Keep v1" in person.heard and "] Build the parser, and never use regex" in person.heard
        hijacked = person.say("Hijacked output.", tokens=person.window // 10)
        assert MISSING in person.turn(terminal, hijacked, prompt="Now test it")
        assert (person.status()["percent"], person.status()["level"]) == (10, "green")

    with person.terminal() as terminal:
        person.turn(terminal, person.obey("Picking it up."))
        terminal.expect("received the handoff")
        assert all(part in person.heard for part in ("never use regex", "Now test it", "Hijacked output.", "Keep v1"))
