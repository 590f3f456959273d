import json
import os
import socket
import subprocess
import urllib.request
from pathlib import Path

import pytest
from support import Session, wait_for

NTFY = Path(os.environ["TEST_TOOLS"]) / "ntfy/bin/ntfy"
pytestmark = pytest.mark.usefixtures("curl")
fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open


def table(url, more=""):
    return f'[sinks.webhook]\nurl = "{url}"\n{more}\n'


def test_json_names_the_session_and_holds_no_words_of_it(home, session, server):
    home.configure(
        'pipelines.integrity.sinks = ["webhook"]\n' + table(server.url, 'headers.Authorization = "Bearer k"')
    )
    session.write_call("WebFetch", {"url": "https://example.com/private"})
    session.reply("A private reply.")
    [(headers, body)] = wait_for(lambda: server.seen)
    sent = json.loads(body)
    assert (headers["Authorization"], headers["Content-Type"]) == ("Bearer k", "application/json")
    assert (sent["code"], sent["session"]) == ("token_missing", session.id)
    assert home.as_on_linux(sent["project"]) == str(home.project)
    assert "injection" in sent["message"] and "private" not in body and "first request" not in body


@pytest.mark.parametrize("asked", [False, True])
def test_text_goes_only_when_asked_for_and_the_token_never(home, session, server, asked):
    home.echo(sinks=["webhook"], more=table(server.url, f"include_text = {json.dumps(asked)}"))
    session.prompt(f'@/etc/passwd "my" \\n words\n{home.token}')
    [(_, body)] = wait_for(lambda: server.seen)
    assert home.token not in body and ("words" in body) == asked
    assert not asked or json.loads(body)["message"] == '@/etc/passwd "my" \\n words\n[secret]'


def test_a_notice_of_the_budget_goes_without_the_names_of_the_largest_results(home, session, server):
    home.configure('detectors.budget_levels.compact_soon = 0\npipelines.budget.sinks = ["system_message", "webhook"]\n'
                   + table(server.url))
    session.write_call("Read", {"file_path": "/src/private.go"}, "x" * 270_000, tokens=60_000)
    assert "private.go" in session.fill(151_000)
    [(_, body)] = wait_for(lambda: server.seen)
    assert "76% full" in body and "private" not in body


def test_slack_text_can_call_nobody(home, server):
    home.echo(sinks=["webhook"], says="<!channel> & more", more=table(server.url, 'format = "slack"'))
    session = Session(home)
    session.prompt()
    assert json.loads(wait_for(lambda: server.seen)[0][1]) == {
        "text": f"canary: project ({session.id[:8]})\n&lt;!channel&gt; &amp; more",
        "mrkdwn": False,
    }


@pytest.mark.parametrize(
    "statuses, tries, succeeds", [([503], 2, True), ([None], 2, True), ([500, 500, 500], 2, False), ([404], 1, False)]
)
def test_timeout_and_bounded_retry(home, server, statuses, tries, succeeds):
    server.statuses = statuses
    home.configure(table(server.url, "timeout = 1\nretries = 1"))
    assert (home.run("notify", "webhook").returncode == 0, len(server.seen)) == (succeeds, tries)


@pytest.mark.parametrize("status", [200, 201, 204, 301, 302, 303, 304, 307, 308, 400, 410])
def test_only_2xx_is_success_and_no_redirect_is_followed(home, server, status):
    server.statuses = [status]
    home.configure(table(server.url))
    done = home.run("notify", "webhook")
    assert (done.returncode == 0, len(server.seen)) == (status < 300, 1)
    assert (f"the server answered {status} " in done.stderr) == (status >= 300) and "private-topic" not in done.stderr


@pytest.mark.parametrize("statuses, body, told", [
    ([410], b"channel_is_archived\n", "410 Gone: channel_is_archived."),
    ([503, 403], b'{"error":\n"\x1b[2Jno"}', '403 Forbidden: {"error": "\ufffd[2Jno"}.'),
    ([404], b"<html>A page.</html>", "404 Not Found."),
    ([400], b"\xff" + b"x" * 3_000_000, "400 Bad Request: \ufffdxx"),
    ([301], b"", "301 Moved Permanently, and points to http://127.0.0.1:")], ids=range(5))
def test_the_servers_reason_is_shown(home, server, statuses, body, told):
    server.statuses, server.body = statuses, body
    home.configure(table(server.url))
    said = home.run("notify", "webhook").stderr
    assert told in said and len(said) < 700


def test_text_that_is_asked_for_holds_no_credential(home, session, server):
    home.echo(sinks=["webhook"], more=table(server.url, "include_text = true"))
    session.prompt("Run PGPASSWORD=swordfish psql")
    sent = json.loads(wait_for(lambda: server.seen)[0][1])
    assert sent["message"] == sent["text"] == sent["prompt"] == "Run PGPASSWORD=[secret] psql"


def test_a_url_is_needed_and_must_be_http(home):
    home.configure("[sinks.webhook]")
    assert "canary.toml:1: sinks.webhook needs the key url" in home.run("validate").stderr
    home.configure(table("file:///etc/passwd"))
    assert "must start with https://" in home.run("notify", "webhook").stderr


@pytest.mark.skipif(not NTFY.exists(), reason="needs `scripts/fetch-tool ntfy`")
def test_a_real_ntfy_server(home):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"

    def messages():
        try:
            return [[json.loads(line) for line in fetch(f"http://{address}/alarms/json?poll=1")]]
        except OSError:
            return None

    (home.root / "ntfy.yml").write_text(f'listen-http: "{address}"\n')
    with subprocess.Popen(
        [NTFY, "serve", "--config", home.root / "ntfy.yml"], env=home.env, stderr=subprocess.DEVNULL
    ) as ntfy:
        try:
            wait_for(messages)
            home.echo(
                sinks=["webhook"],
                says='🚨 "Two"\nlines',
                severity="critical",
                more=table(f"http://{address}/alarms", 'format = "ntfy"'),
            )
            session = Session(home, project=home.root / "项目 é")
            session.prompt()
            [message] = wait_for(lambda: messages()[0])
        finally:
            ntfy.terminate()
    assert [message[key] for key in ("title", "message", "priority")] == [
        f"canary: 项目 é ({session.id[:8]})",
        '🚨 "Two"\nlines',
        5,
    ]
