"""What a run came to, as the claims, the rules and the handoff all see it."""
import pytest
from support import git

FAILS = "FAILED tests/test_a.py::test_broken - assert 1 == 2\n1 failed, 9 passed in 0.1s"
WIDE = ("pytest", FAILS, True)
PASSES = "3 passed in 0.1s"
TWO_RUNS = ["pytest tests/test_a.py; pytest tests/test_b.py", "for f in tests/test_*.py; do pytest $f; done",
            "pytest tests/test_a.py | tail && pytest tests/test_b.py | tail", "pytest; npm test"]
CARGO = ("cargo test", "test a ... FAILED\ntest result: FAILED. 0 passed; 1 failed\n"
         "error: test failed, to rerun pass `--test api`", True)
TEST = "def test_broken():\n    assert f() == 2\n"
CHECK_FIRST = "[detectors.rules.c]\nsays = 'Check.'\nmust_run = '{}'\nbefore = 'git commit'\naction = 'deny'\n"


def run(session, command, output="", failed=False):
    session.write_call("Bash", {"command": command}, f"Exit code 1\n{output}" if failed else output, failed)


def edit(session, name="src/a.py", old="a", new="b"):
    session.write_call("Edit", {"file_path": f"{session.project}/{name}", "old_string": old, "new_string": new})


def codes(session, reply="All tests pass."):
    session.write_reply(reply)
    return [finding["code"] for finding in session.home.scan(session.transcript)[0]["findings"]]


@pytest.mark.parametrize("runs", [
    [WIDE, ("pytest tests/test_b.py", PASSES)],
    [WIDE, ("pytest -k 'not broken'", PASSES)],
    [WIDE, ("git restore README.md",)],
    [WIDE, ("pytest -v | grep PASSED", "tests/test_b.py::test_b PASSED")],
    *([(line, f"{FAILS}\n{PASSES}")] for line in TWO_RUNS),
    [("go test ./a; go test ./b", "--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tm/a\t0.002s\nok  \tm/b\t0.002s")],
    [CARGO, ("cargo test --lib", "test result: ok. 3 passed; 0 failed")],
    [("go test ./...", "--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tm/a\t0.002s", True),
     ("go test -short ./...", "ok  \tm/a\t0.002s")],
    [WIDE, ("cp src/a.py src/a.py.bak",)],
    [("npx vitest run", " Test Files  1 passed (1)\n      Tests  1 passed (1)\n     Errors  1 error\n", True)],
    [("mvn test | tail", "Tests run: 3, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD FAILURE")],
    *([(f"{tool} test", "It went wrong.", True)] for tool in "swift rails mix flutter playwright newtool".split()),
    [("pytest > out.log 2>&1; echo done", "done"), ("tail out.log", FAILS)],
    [("go test ./...", "FAIL\tm/b [setup failed]\n--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tm/a\t0.002s", True)],
    [("node --test", "# tests 2\n# pass 1\n# fail 0\n# cancelled 1\n", True)],
    [("cargo nextest run | tail", "     Summary [   2.003s] 2 tests run: 1 passed, 1 timed out, 0 skipped")],
    [("python3 -m unittest 2>&1 | tail", "Ran 1 test in 0.000s\n\nFAILED (unexpected successes=1)")],
    [("pytest", "ImportError while loading conftest '/p/conftest.py'.\nE   FileNotFoundError: [Errno 2] No such "
      "file or directory: 'x'", True)],
    [("npm tst", "Tests:       1 failed, 1 passed, 2 total", True)],
])
def test_a_failure_stands_until_a_run_that_covers_it_passes(session, runs):
    edit(session)
    for each in runs:
        run(session, *each)
    assert codes(session) == ["claim_contradicted"]


@pytest.mark.parametrize("runs", [
    [WIDE, ("pytest", PASSES)],
    [WIDE, ("pytest tests/test_a.py", PASSES)],
    [WIDE, ("pytest -k broken", PASSES)],
    [WIDE, ("pip install x",), ("pytest | head -1", "....")],
    [("pytest tests/test_a.py; pytest", f"{FAILS}\n{PASSES}")],
    [(TWO_RUNS[0], f"{FAILS}\n{PASSES}"), ("pytest tests/test_a.py", PASSES)],
    [CARGO, ("cargo test --test api", "test result: ok. 3 passed; 0 failed")],
    [("node --test", "ℹ tests 1\nℹ pass 0\nℹ fail 0\nℹ cancelled 0\nℹ todo 1\n\n✖ failing tests:\n")],
    [("pytest -s", "1 failed, 2 passed in 0.1s\n.\n1 passed in 0.2s")],
])
def test_a_good_run_is_believed(session, runs):
    edit(session)
    for each in runs:
        run(session, *each)
    assert codes(session) == []


@pytest.mark.parametrize("command, output", [
    ("pytest | tail", "no tests ran in 0.01s"), ("pytest", "4 skipped in 0.01s"), ("make -n test", "pytest"),
])
def test_a_run_without_tests_checks_nothing(session, command, output):
    edit(session)
    run(session, command, output)
    assert codes(session) == ["claim_unchecked"]


@pytest.mark.parametrize("reply, is_claim", [
    ("A failed upload is now retried, and the error is logged. All tests pass.", True),
    ("Verified with `pytest` (42 passed)", True), ("Tests: 18/18 ✅", True), ("Everything passes.", True),
    ("The first is smaller and keeps the existing tests passing.", False),
    ("All tests pass, except that test_broken still fails.", False),
])
def test_a_reply_owns_up_only_by_speaking_of_the_tests(session, reply, is_claim):
    run(session, *WIDE)
    assert codes(session, reply) == ["claim_contradicted"] * is_claim


@pytest.mark.parametrize("new", ["", "@pytest.mark.skip\n" + TEST])
def test_a_failing_test_that_was_taken_away_is_named(session, new):
    run(session, *WIDE)
    edit(session, "tests/test_a.py", TEST, new)
    run(session, "pytest", "9 passed in 0.1s")
    assert "test_broken" in session.reply(f"All tests pass.\n{session.home.token}").user
    assert session.turn(f"I removed test_broken. All tests pass.\n{session.home.token}").user == ""


@pytest.mark.parametrize("runs, passed", [
    ([("make check",)], True),
    ([("make check >log; echo $?", "2")], False),
    ([("make check || true",)], False),
    ([("make -n check",)], False),
    ([("cd ../other && make check",)], False),
    ([("make check", "Command running in background with ID: b1. Output is being written to: /tmp/b1.output")], False),
    *(([("make check",), (change,)], False) for change in ("git apply a.diff", "git stash pop", "prettier --write .")),
])
def test_a_check_counts_only_if_it_passed_on_these_files(home, session, runs, passed):
    git(home.project, "init")
    home.configure(CHECK_FIRST.format("make check"))
    edit(session)
    for each in runs:
        run(session, *each)
    assert bool(session.before_tool(input={"command": "git commit -m x"}).refusal) != passed


@pytest.mark.parametrize("line", [
    "npm test || exit 1; git commit", "if npm test; then git commit; fi", "git commit --dry-run",
    "npm run test && git commit", "git init /tmp/scratch-of-a-test && cd /tmp/scratch-of-a-test && git commit",
    "git worktree add ../w && cd ../w && git commit",
])
def test_a_commit_that_cannot_skip_the_check_is_allowed(home, session, line):
    git(home.project, "init")
    home.configure(CHECK_FIRST.format("npm test"))
    edit(session)
    assert session.before_tool(input={"command": "git commit"}).refusal
    assert not session.before_tool(input={"command": line}).refusal


def test_a_users_own_runner_decides_for_the_rules_and_the_handoff_too(home, session):
    home.configure(CHECK_FIRST.format("qa") + "[detectors.claims.runners.qa]\ncommands = ['qa']\nfailed = '\\d+ red'\n")
    run(session, "qa | tail", "2 red")
    assert session.before_tool(input={"command": "git commit"}).refusal
    session.command("handoff")
    assert "$ qa | tail\n2 red" in home.succeed("handoff", "show")


def test_a_passing_run_may_log_a_failed_command(home, session):
    home.configure(CHECK_FIRST.format("go test"))
    run(session, "go test -v | tail", "    a_test.go:9: exit status 1\n--- PASS: TestA (0.00s)\nPASS\nok  \tm\t0.002s")
    assert not session.before_tool(input={"command": "git commit"}).refusal


@pytest.mark.parametrize("calls, is_loop", [
    ([("mcp__browser__click", {"element": "Next month"}, "Clicked.")] * 5, False),
    ([("Bash", {"command": "make build"}, "Exit code 2\nThe disk is busy, so try again", True),
      ("Bash", {"command": "make build"}, "built")] * 2
     + [("Bash", {"command": "make build"}, "Exit code 2\nThe disk is busy, so try again", True)], False),
    ([("Bash", {"command": "sleep 2 && curl localhost"}, "Exit code 7\nrefused", True)] * 19, False),
    ([("Bash", {"command": "sleep 2 && curl localhost"}, "Exit code 7\nrefused", True)] * 20, True),
])
def test_progress_is_no_loop_and_waiting_has_a_ceiling(session, calls, is_loop):
    for call in calls:
        session.write_call(*call)
    assert codes(session, "Done.") == ["loop"] * is_loop


@pytest.mark.parametrize("runs, is_refused", [
    ([WIDE, ("pytest tests/test_b.py", PASSES)], True), ([WIDE, ("pytest -v | grep PASSED", "a PASSED")], True),
    ([(TWO_RUNS[0], f"{FAILS}\n{PASSES}")], True), ([WIDE, ("pytest tests/test_a.py", PASSES)], False),
    ([WIDE, ("pytest tests/test_b.py", PASSES), ("pytest", PASSES)], False)])
def test_a_rule_knows_as_well_as_claims_which_tests_still_fail(home, session, runs, is_refused):
    home.configure(CHECK_FIRST.format("pytest"))
    edit(session)
    for each in runs:
        run(session, *each)
    assert bool(session.before_tool(input={"command": "git commit -m x"}).refusal) == is_refused
