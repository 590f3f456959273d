import json
import os
import socket
import subprocess
from pathlib import Path

import pytest
from support import wait_for

RECEIVER = Path(os.environ["TEST_TOOLS"]) / "otel-tui/bin/otel-tui"
pytestmark = pytest.mark.usefixtures("curl")


def table(url, more=""):
    return f'[sinks.otlp]\nurl = "{url}"\ninputs = ["*"]\n{more}\n'


def log_record(body):
    [record] = json.loads(body)["resourceLogs"][0]["scopeLogs"][0]["logRecords"]
    return record, {one["key"]: one["value"] for one in record["attributes"]}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def test_a_finding_and_the_summary_go_without_the_sessions_words(home, session, server):
    home.configure(table("${COLLECTOR}", 'headers.Authorization = "Bearer ${KEY}"'))
    session.env |= {"COLLECTOR": server.url, "KEY": "k"}
    session.write_call("WebFetch", {"url": "https://example.com/private"})
    session.reply("A private reply.")
    [(headers, body)] = wait_for(lambda: server.seen)
    record, attributes = log_record(body)
    assert (headers["Authorization"], record["eventName"]) == ("Bearer k", "canary.token_missing")
    assert (attributes["canary.client"], attributes["canary.tokens"]) == ({"stringValue": "claude"},
                                                                          {"intValue": "1000"})
    session.hook("SessionEnd", reason="other")
    wait_for(lambda: len(server.seen) == 2)
    assert log_record(server.seen[1][1])[0]["eventName"] == "canary.session_summary"
    assert not any(word in body for _, body in server.seen for word in ("private", "first request"))


def test_a_variable_that_is_not_set_is_named(home):
    home.configure(table("${COLLECTOR}"))
    done = home.run("notify", "otlp")
    assert done.returncode == 1 and "COLLECTOR" in done.stderr


def test_a_projects_config_cannot_read_the_environment(home, server):
    (home.project / ".claude").mkdir()
    (home.project / ".claude/canary.toml").write_text(table(server.url, 'headers.Key = "${KEY}"'))
    home.succeed("trust")
    done = home.run("notify", "otlp", KEY="swordfish")
    assert "a project's config cannot read ${KEY}" in done.stderr and not server.seen


def test_what_a_collector_did_not_take_is_told(home, session, server):
    server.body = b'{"partialSuccess": {"rejectedLogRecords": "1", "errorMessage": "over quota"}}'
    home.configure(table(server.url))
    session.reply("No token.")
    wait_for(lambda: "over quota" in session.prompt().user)


def test_a_collector_that_hangs_holds_up_no_hook(home, session, server):
    server.statuses = [None]
    home.configure(table(server.url, "timeout = 20"))
    assert "token is missing" in session.reply("No token.").user
    wait_for(lambda: server.seen)
    assert session.before_tool().user == ""


@pytest.mark.skipif(not RECEIVER.exists(), reason="needs `scripts/fetch-tool otel-tui`")
def test_a_real_receiver(home, session):
    def tmux(*words):
        return subprocess.run(["tmux", "-u", "-f", os.devnull, "-S", "tmux", *words], cwd=home.root, text=True,
                              env={"PATH": os.defpath, "HOME": str(home.root)}, capture_output=True).stdout

    port = free_port()
    tmux("new-session", "-d", "-x", "250", "-y", "60", RECEIVER, "--host", "127.0.0.1", "--http", str(port),
         "--grpc", str(free_port()), "--disable-internal-metrics")
    try:
        home.configure(table(f"http://127.0.0.1:{port}", "retries = 0"))
        wait_for(lambda: home.run("notify", "otlp").returncode == 0)
        session.reply("No token.")
        tmux("send-keys", "Tab", "Tab")
        wait_for(lambda: "token is missing" in tmux("capture-pane", "-p"))
    finally:
        tmux("kill-server")
