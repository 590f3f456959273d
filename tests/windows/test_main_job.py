"""canary.exe does its main job for a user with a space and an accent in the name."""
import json
import os
import shlex
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support import PLUGINS, PREFIX, RECORDINGS, Answer, Session, wait_for
from support.windows import UNDER_WINE, make_home

# Under Wine, the toast goes to a stand-in. On Windows it would reach the real desktop.
QUIET = "" if UNDER_WINE else "sinks.desktop.enabled = false\n"
RULES = """
[detectors.rules.no_force]
says = "Never force a push."
never_run = ["git push --force"]
action = "deny"
[detectors.rules.generated]
says = "Never edit generated files."
never_change = ["generated/", "*.lock"]
action = "deny"
"""


class RecordedSession(Session):
    """Each payload is one that the real client has sent, with this session's values in it."""

    def payload(self, event, **fields):
        name = {"SessionStart": "SessionStart.startup", "SessionEnd": "SessionEnd.clear"}.get(event, event)
        recorded = json.loads((RECORDINGS / f"hooks/{name}.json").read_text())
        recorded |= {"model": self.model, "context_window": {"context_window_size": 200_000}}
        return json.dumps(recorded | json.loads(super().payload(event, **fields)), ensure_ascii=False) + "\r\n"

    def line(self, type, **fields):
        return super().line(type, **fields).replace(b"\n", b"\r\n")


@pytest.fixture
def home(tmp_path):
    (tmp_path / "Zoë O'Neil").mkdir()
    home = make_home(tmp_path / "Zoë O'Neil")
    del home.env["CLAUDE_CONFIG_DIR"]
    home.configure(QUIET)
    yield home
    if (home.data / "daemon.lock").exists():
        home.succeed("daemon", "stop")


def started(home, config=""):
    home.configure(QUIET + config)
    session = RecordedSession(home)
    answer = session.start()
    assert answer.user == "" and home.token in answer.model
    assert session.prompt("Grüße, κόσμε.").user == ""
    return session


def run_installed(home, command, stdin=""):
    """Runs a command from the settings. Wine has neither of the shells that the client would use."""
    program, *arguments = shlex.split(command)
    done = home.start(home.command_for(program) + arguments, stdin.encode(), home.env)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode()


def installed_commands(home):
    settings = json.loads((home.claude / "settings.json").read_text(encoding="utf-8-sig"))
    return settings["hooks"]["Stop"][0]["hooks"][0]["command"], settings.get("statusLine", {}).get("command")


def test_a_missing_token_raises_an_alarm_and_the_work_goes_to_the_next_session(home):
    session = started(home)
    assert session.reply(f"Done.\r\n{home.token}").user == ""
    said = session.turn("No token.").user
    assert "token is missing" in said and "Your work is saved" in said
    if UNDER_WINE:
        title, body = home.calls(at_least=1)[0][-2:]
        assert title.startswith("canary: project") and "🚨 The canary token is missing" in body
    assert "Grüße, κόσμε." in session.clear()[1].model
    assert (home.data / f"handoffs/{session.id}/transcript.jsonl").read_bytes() == session.transcript.read_bytes()
    assert [summary["prompts"] for summary in home.scan(r"~\.claude\projects")] == [2]


def test_the_budget_is_watched(home):
    session = started(home, "detectors.budget_levels.compact_soon = 0")
    assert session.fill(124_000).startswith("canary: 🟡 Context is 62% full (124,000 / 200,000 tokens).")


def test_rules_hold_however_a_path_or_a_command_is_spelled(home):
    session = started(home)
    (home.project / "Generated").mkdir()
    (home.claude / "canary.toml").write_bytes(("\ufeff" + QUIET + RULES).replace("\n", "\r\n").encode())
    project = home.spelled(home.project)
    in_git_bash = "/" + project[0].lower() + project[2:].replace("\\", "/")
    for tool, input, says in [
        ("Write", {"file_path": project + "\\generated\\a.ts"}, "generated"),
        ("Edit", {"file_path": project.swapcase() + "\\src\\..\\Cargo.LOCK"}, "generated"),
        ("Write", {"file_path": project + "\\src\\a.ts"}, ""),
        ("Bash", {"command": f'echo x > "{in_git_bash}/generated/a.ts"'}, "generated"),
        ("Bash", {"command": "git.exe push --force"}, "force a push"),
        ("PowerShell", {"command": r'if ($?) { & "C:\Program Files\Git\cmd\git.exe" push --force }'}, "force a push"),
        ("PowerShell", {"command": r"Remove-Item -Recurse .\generated\old"}, "generated"),
        ("PowerShell", {"command": r"rm notes.txt, Cargo.lock"}, "generated"),
        ("PowerShell", {"command": r"cp -Path Cargo.lock -Destination old.txt"}, ""),
        ("PowerShell", {"command": r"cd src\; Write-Output 'git push --force'"}, ""),
    ]:
        refusal = session.before_tool(tool, input).refusal
        assert says in refusal and bool(says) == bool(refusal), input


@pytest.mark.parametrize("fault, told", [("segfault", "crashed"), ("hang", "did not finish")])
def test_a_faulty_plugin_costs_only_its_own_verdict(home, fault, told):
    session = started(home)
    home.configure(f'{QUIET}pipelines.a.detectors = ["f"]\n'
                   f'[detectors.f]\ntype = "@plugins/faulty.dll"\nfault = "{fault}"')
    said = session.reply("No token.").user
    assert "token is missing" in said and "detectors.f" in said and told in said


def test_16_hooks_at_once_lose_nothing_and_say_nothing_twice(home):
    session = started(home)
    session.write_turn("No token.")
    session.write_user("Go on.")
    payload = session.payload("PreToolUse", tool_name="Bash", tool_input={"command": "ls"})
    with ThreadPoolExecutor(16) as pool:
        runs = list(pool.map(lambda _: home.run("hook", stdin=payload, **session.env), range(16)))
    assert [done.returncode for done in runs] == [0] * 16
    # On a slow machine some run out of time. What they had to say comes with the next.
    said = [Answer.parse("PreToolUse", done.stdout).user for done in runs] + [session.before_tool().user]
    assert "".join(said).count("token is missing") == 1
    assert session.is_read() and not list(home.data.rglob("*.tmp-*"))


def test_a_script_and_a_webhook_get_their_text_unchanged(home):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            seen.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()

    if UNDER_WINE:
        (home.bin / "curl").symlink_to(shutil.which("curl"))
    (home.claude / "x.py").write_text(
        "import json, sys\nsaid = json.loads(input())['event']['text'][:2] + sys.argv[1]\n"
        "print(json.dumps({'findings': [{'code': 'x', 'message': said}]}))")
    seen, awkward = [], ' a "b" \\"c\\ & %d%\\'
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        session = started(home, f"""pipelines.a = {{detectors = ["x"], sinks = ["system_message", "web"]}}
            detectors.x = {{type = "exec", command = {json.dumps([sys.executable, "-S", "x.py", awkward])}}}
            sinks.web = {{type = "webhook", url = "http://127.0.0.1:{server.server_port}", include_text = true}}""")
        assert session.reply(f"世界\n{home.token}").user == "canary: 世界" + awkward
        assert wait_for(lambda: seen)[0]["message"] == "世界" + awkward


def test_a_detector_that_stays_running_answers_each_event(home):
    command = json.dumps([home.spelled(PLUGINS / "resident.exe")])
    session = started(home, f"""pipelines.a = {{detectors = ["x"], sinks = ["system_message"]}}
        detectors.x = {{type = "exec", command = {command}, persistent = true, on = ["prompt", "reply"]}}""")
    session.write_user("x" * 300_000)
    said = session.reply(home.token).user
    assert "answer_1" in said and "answer_2" in said and "detectors.x" not in said


def test_install_upgrade_and_uninstall_while_canary_runs(home):
    before = b'\xef\xbb\xbf{\r\n  "statusLine": {"type": "command", "command": "echo \\"it\'s /mine\\""}\r\n}\r\n'
    (home.claude / "settings.json").write_bytes(before)
    said = home.succeed("install", "--yes", "--statusline", "--mode", "both", "--prefix", "~/.local")
    assert "The daemon's service is enabled" in said
    hook, status_line = installed_commands(home)
    assert hook.endswith('/"Zoë O\'Neil"/.local/libexec/canary/current/bin/canary.exe hook')
    assert status_line.endswith(" --wrap-encoded echo%20%22it%27s%20%2Fmine%22")
    startup = home.root / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup/canary.daemon.cmd"
    assert startup.read_bytes().endswith(b'canary.exe" "daemon" "start"\r\n')
    first_daemon = home.succeed("daemon", "status")

    newer = shutil.copytree(PREFIX, home.root / "newer")
    (newer / "share/canary/release").write_text("newer")
    run_installed(home, shlex.join([str(newer / "bin/canary.exe"), "install", "--yes", "--prefix", "~/.local"]))
    shutil.rmtree(newer)
    assert installed_commands(home) == (hook, status_line)
    assert "Canary rule" in run_installed(home, hook, RecordedSession(home).payload("SessionStart"))
    wait_for(lambda: (now := home.run("daemon", "status")).returncode == 0 and now.stdout != first_daemon)

    run_installed(home, shlex.join([str(home.root / ".local/bin/canary.exe"), "uninstall", "--yes", "--purge"]))
    assert (home.claude / "settings.json").read_bytes() == before
    assert not startup.exists() and not home.data.exists() and not (home.root / ".local").exists()


@pytest.mark.skipif(UNDER_WINE, reason="Wine has neither Git Bash nor PowerShell")
@pytest.mark.parametrize("shell", ["bash", "powershell", "pwsh"])
def test_each_shell_runs_the_installed_commands(home, shell):
    home.succeed("install", "--yes", "--statusline", "--prefix", "~/.local")
    git_bash = [os.path.join(os.environ["ProgramFiles"], "Git/bin/bash.exe"), "-c"]
    start = git_bash if shell == "bash" else [shell, "-NoProfile", "-Command"]
    payload = RecordedSession(home).payload("SessionStart").encode()
    hook, status_line = (subprocess.run([*start, command], input=payload, env={**os.environ, **home.env}, check=True,
                                        capture_output=True).stdout for command in installed_commands(home))
    assert b"Canary rule" in hook and status_line.strip()
