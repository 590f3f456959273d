"""A call's own check comes first, and whatever could not be checked is told."""
import fcntl
import json
import signal
import subprocess

import pytest
from support import CANARY, Answer, Session, git, wait_for

SAFE_GIT = "extends = 'safe-git'\n"
PUSH = "git push --force"
CHECK_FIRST = "[detectors.rules.c]\nsays = 'Check.'\nmust_run = 'make check'\nbefore = 'git commit'\naction = 'deny'\n"
FROZEN = "[detectors.rules.frozen]\nsays = 'No.'\nnever_change = ['*']\non_branch = ['release']\naction = 'deny'\n"


def run(session, command):
    return session.before_tool(input={"command": command})


def refuses_push(session):
    return "no_force_push" in run(session, PUSH).refusal


# Large input


def test_a_long_list_of_moves_is_checked_to_its_end(home, session):
    git(home.project, "init", "-b", "main")
    home.configure(SAFE_GIT + FROZEN)
    moves = "".join(f"git mv a{n} b{n}\n" for n in range(160))
    for _ in range(3):
        assert run(session, moves) == Answer()
    assert "frozen" in run(session, moves + "git switch release; rm a").refusal and refuses_push(Session(home))


def test_a_huge_instruction_file_keeps_its_rules_and_those_of_other_projects(home):
    (home.project / "CLAUDE.md").write_text("Never run `npm`.\n\n" + "Do not say that it is not so, ever.\n\n" * 28_000)
    for _ in range(3):
        session = Session(home)
        session.start()
    assert "Never run `npm`" in run(session, "npm ci").user
    other = home.root / "other"
    other.mkdir()
    (other / "CLAUDE.md").write_text("Never run `yarn`.")
    elsewhere = Session(home, project=other)
    assert elsewhere.start().user == "" and "Never run `yarn`" in run(elsewhere, "yarn").user


TOO_LARGE = {
    "many commands": "true\n" * 2100 + PUSH,
    "many wrappers": "env " * 200 + PUSH,
    "a long middle": f": {'x' * 2_000_000}; {PUSH}; : {'x' * 2_000_000}",
    "over the limit": f": {'x' * 20_000_000}; {PUSH}",
}


@pytest.mark.parametrize("kind", TOO_LARGE)
def test_a_call_too_large_to_check_is_left_to_the_person_or_refused(home, session, kind):
    assert run(session, TOO_LARGE[kind]).question == ""
    home.configure(SAFE_GIT)
    for _ in range(2):
        assert "too large to check" in run(session, TOO_LARGE[kind]).question
    assert "too large to check" in run(Session(home, CLAUDE_CODE_ENTRYPOINT="sdk-cli"), TOO_LARGE[kind]).refusal
    assert refuses_push(session) and run(session, "ls") == Answer()


def test_a_rule_that_only_warns_says_that_it_could_not_check(home, session):
    home.configure("[detectors.rules.a]\nsays = 'No.'\nnever_run = ['git push']")
    answer = run(session, TOO_LARGE["many commands"])
    assert "could not be checked on this call" in answer.user and not answer.question and not answer.refusal


def test_a_huge_write_is_held_up_only_by_a_rule_on_its_text(home, session):
    def write(path):
        return session.before_tool("Write", {"file_path": str(home.project / path), "content": "x" * 3_000_000})

    home.configure(SAFE_GIT + "[detectors.rules.a]\nsays = 'No.'\nnever_change = ['gen/']\naction = 'deny'")
    assert write("data.txt") == Answer() and write("gen/data.txt").refusal
    home.configure("[detectors.rules.a]\nsays = 'No.'\nin = 'edit'\nforbid = 'TODO'\naction = 'deny'")
    assert "too large to check" in write("data.txt").question


# A backlog


def pile_up(session, kind):
    if kind == "result":
        session.write_call("Bash", {"command": "cat log"}, "x" * 40_000_000)
    for number in range(5000 if kind == "calls" else 0):
        session.write_call("Bash", {"command": f"ls {number}"})


@pytest.mark.parametrize("kind", ["result", "calls"])
def test_a_call_is_checked_before_the_backlog_and_the_backlog_afterwards(home, session, kind):
    home.configure(SAFE_GIT)
    for _ in range(3):
        session.write_call("Bash", {"command": "make"}, "Exit code 2\nIt is broken in the same way.", error=True)
    pile_up(session, kind)
    answer = run(session, PUSH)
    assert answer.refusal and "stuck" not in answer.user
    wait_for(session.is_read)
    assert "stuck" in run(session, "ls").user


def test_a_reply_behind_a_backlog_is_still_judged(home, session):
    pile_up(session, "result")
    assert session.reply("Dropped.").user == ""
    assert "token is missing" in str(home.calls(1))
    wait_for(session.is_read)
    assert session.prompt().user.count("token is missing") == 1


def test_a_check_that_may_be_in_the_backlog_is_looked_for(home, session):
    home.configure(CHECK_FIRST)
    session.write_call("Bash", {"command": "make check"}, "x" * 2_000_000)
    assert run(session, "git commit") == Answer()
    pile_up(session, "result")
    assert "still reading" in run(session, "git commit").question


def test_a_call_is_checked_while_another_process_has_the_lock(home, session):
    home.configure(SAFE_GIT + "[detectors.rules.a]\nsays = 'No npm.'\nnever_run = ['npm']")
    with (home.data / f"sessions/{session.id}.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert refuses_push(session) and "No npm." in run(session, "npm ci").user


# A hook that fails


@pytest.mark.parametrize("how", ["killed", "stalled"])
def test_a_hook_that_gave_no_answer_is_told_of_once(home, session, how):
    other = Session(home)
    with subprocess.Popen([CANARY, "hook"], stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, env=home.env) as hook:
        hook.stdin.write(session.payload("PreToolUse")[:-5].encode())
        hook.stdin.flush()
        wait_for(lambda: list((home.data / "running").iterdir()))
        if how == "killed":
            hook.send_signal(signal.SIGKILL)
        assert hook.wait() == (0 if how == "stalled" else -signal.SIGKILL)
    assert home.status()["sessions"][0]["alarm"] == "hook_failed"
    assert how == "killed" or other.start().user == ""
    assert "went unchecked" in run(session, "ls").user and run(session, "ls") == Answer()
    assert "hook gave no answer" in (home.data / "canary.log").read_text() and "went unchecked" in str(home.calls(1))


def test_a_script_that_fails_on_one_command_still_checks_the_others(home, session):
    (home.claude / "guard.sh").write_text(
        "read line\ncase $line in *poison*) exit 1;; esac\n"
        """echo '{"findings": [{"code": "no", "action": "deny"}]}'""")
    home.configure("pipelines.a = {detectors = ['guard'], sinks = ['system_message']}\n"
                   "detectors.guard = {type = 'exec', command = ['/bin/sh', 'guard.sh'], on = ['before_tool']}")
    for command in ["poison"] * 4 + ["poison 1", "poison 2", "poison 3"]:
        assert run(session, command).refusal == ""
    assert run(session, "ls").refusal and run(Session(home), "ls").refusal


# A slip in the config


@pytest.mark.parametrize("where", ["user", "project"])
@pytest.mark.parametrize("good, bad", [
    ('"deny"', '"deny'), ('"deny"', '"dney"'), ("never_run", "never_rnu"), ("safe-git", "safe-gti"),
    ("detectors.rules", "detector.rules"), ("detectors.rules", "detectors.rule"),
])
def test_the_last_good_config_holds_through_a_slip(home, session, where, good, bad):
    path = home.claude / "canary.toml" if where == "user" else home.project / ".claude/canary.toml"
    path.parent.mkdir(exist_ok=True)
    toml = SAFE_GIT + '[detectors.rules.a]\nsays = "No npm."\nnever_run = ["npm"]\naction = "deny"\n'
    path.write_text(toml)
    assert run(session, "ls") == Answer()
    path.write_text(toml.replace(good, bad))
    told = run(session, "ls").user
    assert str(path) in told and "the last good version of this file holds" in told
    for each in (session, Session(home)):
        assert refuses_push(each) and run(each, "npm ci").refusal
    assert home.run("validate").returncode == 1
    path.write_text(toml.replace('"npm"', '"yarn"'))
    assert run(session, "npm ci") == Answer()


def test_a_new_slip_is_caught_in_a_file_that_had_another(home, session):
    rule = '[detectors.rules.a]\nsays = "No npm."\nnever_run = ["npm"]\naction = "deny"\n'
    home.configure("windw = 1\n" + rule)
    assert run(session, "npm ci").refusal
    home.configure(rule.replace("never_run", "never_rnu"))
    assert run(session, "npm ci").refusal


@pytest.mark.parametrize("where", ["user", "project"])
def test_a_config_whose_link_has_broken_still_holds(home, session, where):
    path = home.claude / "canary.toml" if where == "user" else home.project / ".claude/canary.toml"
    path.parent.mkdir(exist_ok=True)
    (home.root / "dotfile").write_text(SAFE_GIT)
    path.symlink_to(home.root / "dotfile")
    assert refuses_push(session)
    (home.root / "dotfile").unlink()
    answer = run(session, PUSH)
    assert answer.refusal and "this link leads to no file" in answer.user


def test_git_takes_no_session_from_a_home_that_is_a_repository(home, session):
    git(home.root, "init")
    session.command("handoff")
    wait_for((home.data / ".gitignore").exists)
    git(home.root, "add", ".claude/canary")
    assert subprocess.check_output(["git", "ls-files"], cwd=home.root) == b""


def test_a_deleted_config_does_not_come_back(home, session):
    path = home.configure(SAFE_GIT)
    assert refuses_push(session)
    path.unlink()
    assert not refuses_push(session)
    path.write_text("[broken")
    assert not refuses_push(session)


@pytest.mark.parametrize("key, cause", [
    ("never_run = ['git push*']", "wildcard"), ("never_run = ['git push *']", "wildcard"),
    ("never_run = ['^git push']", "wildcard"), ("never_run = ['git push --force*']", "wildcard"),
    ("never_run = ['git push, npm']", "its own quotes"), ("never_run = ['npm,yarn']", "its own quotes"),
    ("never_run = ['`npm`']", "backtick"), ("never_run = ['git push \u2013force']", "long dash"),
    ("never_change = ['a.txt, b.txt']", "its own quotes"), ("never_change = ['*.{js,ts}']", ".gitignore"),
    ("never_change = ['.*\\.env$']", ".gitignore"), ("never_change = ['$HOME/a']", ".gitignore"),
    ("never_change = '.env .env.local'", "its own quotes"), ("forbid = '/npm/i'", "no slashes"),
    ("on_branch = ['origin/main']", "local branch"), ("on_branch = ['main|master']", "local branch"),
])
def test_a_rule_that_could_never_work_is_invalid(home, key, cause):
    home.configure(f"[detectors.rules.a]\nsays = 'No.'\n{key}")
    done = home.run("validate")
    assert done.returncode == 1 and "canary.toml:3: " in done.stderr and cause in done.stderr


@pytest.mark.parametrize("key, command", [
    ("never_change = ['src\\gen\\']", "touch src/gen/a"), ("never_change = ['src\\*.c']", "touch src/a.c"),
    ("never_run = ['rm *.db']", "rm users.db"), ("never_run = ['git push release/*']", "git push origin release/1"),
    ("never_run = ['rm -rf *']", "rm -fr *"),
])
def test_a_rule_works_as_it_was_meant(home, session, key, command):
    home.configure(f"[detectors.rules.a]\nsays = 'No.'\n{key}\naction = 'deny'")
    home.succeed("validate")
    assert run(session, command).refusal and run(session, "rm -rf build; touch src/b") == Answer()


def test_a_variable_in_a_url_is_read_or_named(home):
    home.stand_in("curl", f"open({str(home.root / 'sent')!r}, 'w').write(sys.stdin.read()); print('\\n200', end='')")
    sink = "[sinks.out]\ntype = 'webhook'\nurl = '${HOOK}/a'\nheaders = {Key = '${KEY}'}\n"
    home.configure(sink)
    done = home.run("validate", HOOK="https://example.com")
    assert done.returncode == 1 and "environment variable KEY" in done.stderr
    assert home.run("notify", "out", HOOK="https://example.com").stderr == done.stderr
    home.succeed("notify", "out", HOOK="https://example.com", KEY="k1")
    assert all(part in (home.root / "sent").read_text() for part in ('"https://example.com/a"', "Key: k1"))

    home.configure("")
    (home.project / ".claude").mkdir()
    (home.project / ".claude/canary.toml").write_text(sink)
    home.succeed("trust")
    assert "a project's config cannot read" in home.run("validate", HOOK="https://example.com", KEY="k1").stderr


# No transcript


def finish_call(session, number, tool, input, result):
    call = {"tool_name": tool, "tool_input": input, "tool_use_id": f"t{number}", "tool_response": result}
    return session.hook("PostToolBatch", tool_calls=[call])


def test_a_run_without_a_transcript_is_checked_from_its_hooks(home):
    (home.project / "CLAUDE.md").write_text("Never run `npm`.")
    session = Session(home, CLAUDE_CODE_ENTRYPOINT="sdk-cli")
    session.start()
    session.hook("UserPromptSubmit", prompt="Mend it.")
    assert "Never run `npm`" in run(session, "npm ci").user
    failure = "Exit code 1\n=== 1 failed, 2 passed in 0.1s ==="
    said = [finish_call(session, number, "Bash", {"command": "pytest"}, failure).user for number in range(3)]
    assert said[:2] == ["", ""] and "stuck" in said[2]
    assert "the last test run failed" in session.stop("All tests pass.").user
    assert not session.transcript.exists()


def test_a_transcript_that_was_only_late_counts_nothing_twice(home):
    session = Session(home, CLAUDE_CODE_ENTRYPOINT="sdk-cli")
    session.start()
    failure = "Exit code 2\nIt is broken in the same way."
    for number in range(2):
        finish_call(session, number, "Bash", {"command": "make"}, failure)
    for number in range(2):
        session.write_reply({"type": "tool_use", "id": f"t{number}", "name": "Bash", "input": {"command": "make"}})
        session.write_user([{"type": "tool_result", "tool_use_id": f"t{number}", "content": failure, "is_error": True}])
    assert run(session, "ls") == Answer()


def test_a_program_that_embeds_the_client_hears_what_is_not_checked(home):
    session = Session(home, CLAUDE_CODE_ENTRYPOINT="sdk-ts")
    said = [finish_call(session, number, "Read", {"file_path": "a"}, json.dumps(number)).user for number in range(2)]
    assert "keeps no transcript" in said[0] and said[1] == ""
