"""States that leave a guard off, and what `canary doctor` says of each. test_commands.py has the plainer ones."""
import json
import sys

import pytest
from support import CANARY, wait_for

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has DISPLAY and D-Bus")


@pytest.fixture(autouse=True)
def installed(home):
    home.succeed("install", "--yes")


def lines(home, label, **env):
    done = home.run("doctor", **env)
    assert done.returncode == ("FAULT" in done.stdout)
    return "\n".join(line for line in done.stdout.splitlines() if line.startswith(label))


def test_a_sound_install_has_nothing_to_note(home, session):
    assert lines(home, ("note", "FAULT")) == ""


@linux
@pytest.mark.parametrize("env, why", [
    ({"DISPLAY": ""}, "no display"), ({"DBUS_SESSION_BUS_ADDRESS": ""}, "no D-Bus"),
    ({"DBUS_SESSION_BUS_ADDRESS": "unix:path=/gone,guid=1"}, "no D-Bus"),
    ({"DISPLAY": "", "SSH_CONNECTION": "x"}, "over SSH")])
def test_a_desktop_that_is_out_of_reach(home, env, why):
    assert f"{why}" in lines(home, "note", **env) and "sinks.terminal stands in" in lines(home, "note", **env)
    home.configure('sinks.desktop.fallback = ""')
    assert why in lines(home, "FAULT", **env) and home.calls() == []


@pytest.mark.parametrize("entry, named", [
    ({"statusLine": {"command": "mine"}}, "statusLine"), ({"statusLine": {"type": "command"}}, "statusLine"),
    ({"hooks": {"Stop": [{"hooks": [{"command": "mine"}]}]}}, "a hook for Stop")])
def test_an_entry_that_voids_the_settings(home, entry, named):
    path = home.claude / "settings.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | entry))
    assert f'{path}: {named} needs "type"' in lines(home, "FAULT")


def test_a_hook_whose_program_does_not_start_but_a_projects_is_never_run(home):
    home.stand_in("canary", "sys.exit('Library not loaded')")
    settings = home.claude / "settings.json"
    broken = settings.read_text().replace(str(CANARY), str(home.bin / "canary"))
    (home.project / ".claude").mkdir()
    (home.project / ".claude/settings.json").write_text(broken)
    assert lines(home, "FAULT") == "" and home.calls() == []
    settings.write_text(broken)
    assert "Library not loaded" in lines(home, "FAULT")


def test_a_claude_md_of_canarys_that_hides_agents_md(home):
    home.succeed("install", "--yes", "--local", "--instruction")
    assert lines(home, "FAULT") == ""
    (home.project / "AGENTS.md").write_text("Use tabs.")
    assert "hides AGENTS.md" in lines(home, "FAULT")
    (home.project / "CLAUDE.md").unlink()
    home.succeed("install", "--yes", "--local", "--instruction")
    assert lines(home, "FAULT") == "" and not (home.project / "CLAUDE.md").exists()


def test_pins_that_do_not_fit(home):
    for letter in "abcdef":
        home.succeed("pin", letter * 1900)
    assert "after a compaction" in lines(home, "note") and "pins" in lines(home, "note")


def test_a_token_that_no_sink_asks_for(home):
    home.configure('pipelines.integrity.sinks = ["system_message"]')
    assert "never hears what detectors.secret_token" in lines(home, "note")


def test_a_prefix_rule_that_does_not_reach_the_model(home):
    rule, path = "Every response must start with ///", home.project / "CLAUDE.md"
    path.write_text(f"<!-- {rule} -->")
    assert f"prefix_canary is not armed, since its rule in {path}" in lines(home, "note")
    path.write_text(rule)
    assert lines(home, "note") == ""
    (home.project / ".claude").mkdir()
    (home.project / ".claude/settings.json").write_text('{"claudeMdExcludes": ["**/CLAUDE.md"]}')
    assert "prefix_canary is not armed" in lines(home, "note")


def test_rules_that_are_not_checked(home, session):
    home.configure(r"detectors.rules.slow = {says = 'No.', forbid = '^(\w+\s?)+$'}")
    session.before_tool(input={"command": "echo " + "many words " * 20 + "!"})
    assert "Rule slow could not be checked" in lines(home, "note")
    session.hook("SessionEnd")
    (home.project / "CLAUDE.md").write_text("".join(f"- Never run `git task{n}`.\n" for n in range(120)))
    assert "100" in lines(home, "note") and "slow" not in lines(home, "note")


def test_pruning_that_has_stopped(home):
    home.configure("keep_dais = 100")
    assert "deletes no old state" in lines(home, "note")


def test_a_muted_session(home, session):
    session.command("mute loops")
    assert f"session {session.id[:8]} has muted loops" in lines(home, "note")
    session.hook("SessionEnd")
    assert "muted" not in lines(home, "note")


def test_a_sink_that_has_failed(home, session):
    home.stand_in("tell", "sys.exit(1)")
    home.echo(sinks=["phone"], more='sinks.phone = {type = "exec", command = ["tell"]}')
    session.prompt()
    wait_for(lambda: "`canary notify phone`" in lines(home, "note"))


def test_a_disk_without_room_for_a_handoff(home, session):
    with session.transcript.open("ab") as sparse:
        sparse.truncate(8 << 40)
    assert "too full for a handoff" in lines(home, "FAULT")
    session.transcript.unlink()


@pytest.mark.parametrize("first_line", ["#!/usr/bin/env python9", "#!/usr/bin/python9"])
def test_a_script_whose_interpreter_is_gone(home, first_line):
    (home.claude / "x.py").write_text(first_line + "\n")
    (home.claude / "x.py").chmod(0o755)
    home.configure('pipelines.a.detectors = ["x"]\ndetectors.x = {type = "exec", command = ["./x.py"]}')
    assert "python9, which is not there" in home.run("doctor").stdout


@pytest.mark.parametrize("sinks", ['["additional_context"]', '["additional_context", "handoff"]'])
def test_a_pipeline_that_cannot_tell_the_user(home, sinks):
    home.configure(f"pipelines.integrity.sinks = {sinks}")
    assert "pipelines.integrity has no sinks that are on and can tell you" in lines(home, "note")


def test_a_prefix_rule_that_differs_from_the_pattern(home):
    (home.project / "CLAUDE.md").write_text("Every response must start with >>>")
    assert "prefix_canary is not armed, since it waits for" in lines(home, "note")
