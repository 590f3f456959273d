"""Credentials stay in the session. The keys here are made up, and are put together so that no scanner takes fright."""
import json
import sys

import pytest
from support import Session, wait_for

WORD = "Zq7vXw2kPm9r"
LONG = "Zq7vXw2kPm9rT4bN8cJ5hL3dF6gS1aYe0uWi"

# In each, § is the credential.
LABELLED = [
    'curl -H "Authorization: Bearer §" https://example.com', "curl -H 'authorization: basic §' x",
    "curl -H 'Authorization: §' x", 'curl -H "X-Api-Key: §" x', "curl --header 'PRIVATE-TOKEN: §' x",
    'curl -H "Cookie: sid=§" x', "curl -b sid=§ x", "curl -su admin:§ x", "curl --user='admin:§' x",
    "http x Authorization:'Bearer §'", 'fetch(url, {headers: {"Authorization": "Bearer §"}})',
    "PGPASSWORD=§ psql", "export GITHUB_TOKEN='§'", 'AWS_SECRET_ACCESS_KEY="§" aws s3 ls', "MYSQL_PWD=§ mysql",
    "docker run -e DB_PASS=§ app", "STRIPE_KEY=§ make", "SECRET_KEY_BASE=§ rails s", "SSHPASS=§ sshpass -e ssh h",
    "$env:API_TOKEN = '§'", "Server=db;Pwd=§;Encrypt=yes", "//registry.example.com/:_authToken=§",
    "java -Ddb.password=§ App", 'const apiKey = "§";', "connect(user='u', password='§')", "'secret' => '§'",
    "tool --password § run", "tool --api-key=§", "tool --client-secret '§'", "keytool -token §", "mysql -u root -p§ db",
    "sshpass -p § ssh -p 22 h", "docker login -u u -p § registry", "redis-cli -h h -a § ping", "sqlcmd -U sa -P §",
    "openssl enc -pass pass:§", "aws configure set aws_secret_access_key §", "gh secret set NAME --body '§'",
    "echo § | docker login --password-stdin", "ALTER USER u WITH PASSWORD '§';", "The password is § for now.",
    "psql postgres://user:§@db:5432/app", "redis://:§@cache", "git clone https://oauth2:§@example.com/a.git",
    "https://example.com/a?page=2&access_token=§&b=1", "https://example.com/maps?key=§", "https://h/b?sv=1&sig=§",
    '{"user": "u", "password": "§"}', r'curl -d "{\"api_key\":\"§\"}" x', "db:\n  password: §\n  port: 5432",
    "client_secret: '§'", "aws_secret_access_key = §", "PGPASSWORD=$'§' psql", "setx API_KEY §", "TOKEN_GITHUB=§ make",
    "openai_key=§", "curl -H 'Authorization: OAuth §' x", r"curl -H Authorization:Bearer\ § x", "http -a u:§ x",
    "root:§@tcp(db:3306)/app", "ldapsearch -D cn=a -w §", "keytool -storepass §", "twine upload -u a -p §",
    "<password>§</password>", "get(url, auth=('u', '§'))", "密码是 § 吗",
    'curl -u "me:§" x', "PGPASSWORD=${PW:-§} psql", "curl --oauth2-bearer § x", "mysqladmin password §",
    "smbclient -U me%§ //h/s", "sqlplus scott/§@db", "htpasswd -b file me §",
]
SHAPED = [
    "ghp_" + LONG, "github_pat_" + LONG, "glpat-" + LONG, "sk-ant-api03-" + LONG, "sk_" + "live_" + LONG,
    "xoxb-12-" + LONG, "AKIA" + "ZQ7VXW2KPM9RT4BN", "AIza" + LONG, "npm_" + LONG, f"eyJ{WORD}.eyJ{WORD}.{LONG}",
]
READABLE = [
    "git show 4f2a9c1e8b7d6035a1c2e3f4a5b6c7d8e9f01234", "cat /home/me/.ssh/id_ed25519.pub src/auth/token_store2.go",
    "git clone git@example.com:a/b.git ssh://git@example.com:22/a", "curl http://localhost:8080/@scope/pkg?page=2",
    'curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS" x', 'export API_KEY="${KEY}" TOKEN=$(gh auth token)',
    "mkdir -p build && ssh -p 2222 h && docker run -p 80:80 -u 1000:1000 app", "mysql -u root -p db",
    "max_tokens=4096 PWD=/home/me TOKEN_FILE=/run/t sort --key=2 USE_AUTH=true", "--- PASS: TestLogin2 (0.00s)",
    "token := lexer.Next()", "password: string;", "login(user=user, password=password)", "apiKey: process.env.API_KEY",
    "token: ${{ secrets.GITHUB_TOKEN }}", 'if token == "" {', 'grep -rn "PASSWORD=" src', "Token: token,",
    "Rename the --token flag. The password is wrong.", "pip install scikit-learn task-runner-for-python3",
    "docker login --password-stdin registry", "Check the token: it is missing.", "client.Auth = retryAuth",
    "Auth{User: user, Password: pass}", 'Errorf("bad token=%q: %w")', '"auth="+req.Header.Get(name)',
    "TOKEN_URL=https://example.com cache_key=build2 SECRET_NAME=production", "ldapsearch -W uid=a", "密码是错的",
]


def shown(home, session, text):
    """Has a detector quote the text, and gives what jsonl gets."""
    session.prompt(text)
    return json.loads((home.data / "findings.jsonl").read_text().splitlines()[-1])["message"]


@pytest.fixture
def quote(home, session):
    home.echo(sinks=["jsonl"])
    return lambda text: shown(home, session, text)


def has_piece(credential, text):
    return any(credential[at:at + 4] in text for at in range(len(credential) - 3))


def test_a_credential_is_masked_and_the_rest_stays(quote):
    assert [quote(text.replace("§", WORD)) for text in LABELLED] == [text.replace("§", "[secret]") for text in LABELLED]


def test_a_password_with_a_space_is_masked_whole(quote):
    assert quote('curl -u "me:two words" x') == 'curl -u "me:[secret]" x'


def test_a_key_is_known_by_its_shape(quote):
    assert {quote(f"Use {key} here.") for key in SHAPED} == {"Use [secret] here."}


@pytest.mark.parametrize("text, password", [
    ("PGPASSWORD=§ psql", "swordfish"), ("PGPASSWORD=§ psql", "p@ss,w0rd!#"), ("PGPASSWORD='§' psql", "two words; $1"),
    ("mysql://root:§@db/app", "p@ss/w0rd"), ("password: §", "swordfish"), ('"token": "§"', r'a\"b'),
    ("Authorization: Bearer §", "swordfish"), ("https://§@example.com/a.git", LONG),
    ("https://hooks.slack.com/services/§", f"T01/B02/{LONG}"),
    ("-----BEGIN RSA PRIVATE" + " KEY-----\n§\n-----END RSA PRIVATE KEY-----", f"{LONG}\n{LONG}\nab=="),
])
def test_an_awkward_credential_is_masked_whole(quote, text, password):
    assert quote(text.replace("§", password)) == text.replace("§", "[secret]")


def test_ordinary_text_stays_readable(quote):
    assert [quote(text) for text in READABLE] == READABLE


def test_no_sink_and_no_command_shows_it_but_the_copy_is_verbatim(home, session):
    script = "import sys; open('exec.out', 'a').write(sys.stdin.read())"
    home.configure(f"""
        pipelines.conduct.sinks = ["additional_context", "desktop", "jsonl", "exec"]
        sinks.exec.command = {json.dumps([sys.executable, "-c", script])}
        detectors.rules.no_psql = {{says = "No psql.", forbid = "psql"}}""")
    command = f"PGPASSWORD={WORD} psql"
    session.prompt(f"Run {command}")
    session.command(f"pin Use {command}")
    session.before_tool(input={"command": command})
    session.write_call("TodoWrite", {"todos": [{"content": f"Retry {command}", "status": "pending"}]})
    session.write_call("Bash", {"command": command}, f"cannot reach postgres://u:{WORD}@db", error=True)
    session.reply(f"I ran {command}", late=True)

    folder, report = home.data / "handoffs" / session.id, home.root / "report.html"
    assert WORD in (folder / "transcript.jsonl").read_text()
    home.succeed("scan", "--html", report, session.transcript)
    ran = home.claude / "exec.out"
    wait_for(lambda: ran.exists() and ran.read_text())
    for place in (str(home.calls(2)), ran.read_text()):
        assert "The command: psql " in place and "PGPASSWORD" not in place and WORD not in place
    places = [home.succeed("status", "--session"), home.succeed("status", "--json"),
              str(home.scan(session.transcript)), report.read_text(),
              (home.data / "findings.jsonl").read_text(), (folder / "handoff.md").read_text(),
              (folder / "handoff.json").read_text()]
    for place in places:
        assert "PGPASSWORD=[secret] psql" in place and WORD not in place
    assert f"Use {command}" in session.compact().model


@pytest.mark.parametrize("before", [0, 130, 275])
def test_claims_instructions_titles_and_the_largest_results_hold_none(home, before):
    """Each of them clips its quote at another length."""
    home.configure('pipelines.all = {detectors = ["claims", "instruction_rules", "budget_levels"], sinks = ["jsonl"]}')
    setting = f"A={'a' * before} DB=postgres://u:{WORD}@db"
    (home.project / "CLAUDE.md").write_text(f"- Never run `psql`.\n- Always run `{setting} make` before committing.")
    session = Session(home)
    session.start()
    said = session.prompt(f"Use {setting}").user
    for command in (f"{setting} psql {'b' * before}", f"{setting} pytest {'b' * before}"):
        said += session.before_tool(input={"command": command}).user
        session.write_call("Bash", {"command": command}, "x " * 90_000 + f"\n= 1 failed in 1s {setting} =", error=True)
    said += session.reply(f"All tests pass with {setting} set.\n{home.token}", tokens=155_000).user
    said += session.prompt().user

    [scanned], report = home.scan(session.transcript), home.root / "report.html"
    assert {"rule_broken", "claim_contradicted"} <= {finding["code"] for finding in scanned["findings"]}
    assert scanned["title"].startswith("Use") and scanned["largest"] and home.status()["sessions"][0]["largest"]
    home.succeed("scan", "--html", report)
    commands = ["handoff write", "handoff show", "status", "status --json", "scan", "scan --json", "rules --json"]
    for place in [said, report.read_text(), (home.data / "findings.jsonl").read_text(), str(home.calls(2)),
                  *(home.succeed(*command.split()) for command in commands)]:
        assert not has_piece(WORD, place)


def test_the_log_holds_none(home, session):
    home.stand_in("tell", f"sys.exit('cannot reach https://u:{WORD}@example.com')")
    home.echo(sinks=["exec"], more='sinks.exec.command = ["tell"]')
    session.prompt()
    wait_for(lambda: "https://u:[secret]@example.com" in (home.data / "canary.log").read_text())


@pytest.mark.parametrize("form, credential", [
    ("curl -H 'Authorization: Bearer §'", WORD), ("psql postgres://u:§@db", "vwxzkqjvwxzk"), ("echo §", "ghp_" + LONG),
    ("TOKEN=§", LONG * 10)], ids=["header", "url", "shape", "long"])
def test_wherever_a_quote_is_clipped_no_piece_is_left(home, form, credential):
    """A loop quotes the command, and so does the evidence of an injection, which is clipped twice."""
    session = Session(home)
    session.write_user("Go.")
    for before, after in [*((size, 200) for size in range(20, 80, 3)), *((200, size) for size in range(0, 80, 3))]:
        command = f"curl https://example.com/{'a' * before} ; {form.replace('§', credential)} {'b' * after}"[20:]
        session.write_user("Again.")
        for _ in range(4):
            session.write_call("Bash", {"command": command}, "It failed.", error=True)
    findings = [each for each in home.scan(session.transcript)[0]["findings"] if each["code"] == "loop"]
    assert len(findings) >= 47 and not has_piece(credential[4:], json.dumps(findings))

    for after in range(0, 60, 9):
        session = Session(home)
        session.start()
        session.prompt()
        command = f"curl https://example.com/{'a' * 90} ; {form.replace('§', credential)} {'b' * after}"
        session.write_call("Bash", {"command": command})
        assert "injection" in session.reply("No token.").user
    assert not has_piece(credential[4:], home.succeed("status", "--json"))


@pytest.mark.parametrize("rule, text, left", [
    ("says = 'No API keys.', forbid = 'acme_[a-z]+'", "deploy acme_swordfish now", "deploy [secret] now"),
    ("says = 'No secrets.', forbid = 'acme_live_'", f"deploy acme_live_{WORD} now", "deploy [secret] now"),
    ("says = 'Not that.', forbid = 'deploy [0-9a-f]{12}'", "deploy 0123456789ab now", "deploy [secret] now"),
    ("says = 'Never print secrets.', forbid = 'printenv|cat .*[.]env'", "printenv; cat config/prod.env", None),
    ("says = 'Use uv.', forbid = 'python3\\S*'", "python3.11 main.py", None)])
def test_what_a_rule_against_keys_matches_is_masked(home, session, rule, text, left):
    home.configure(f"detectors.rules.mine = {{{rule}}}")
    session.before_tool(input={"command": text})
    session.write_call("Bash", {"command": text}, "It failed.", error=True)
    session.command("handoff")
    assert text not in str(home.calls(1))
    for place in (home.succeed("status", "--session"), home.succeed("handoff", "show")):
        assert (left or text) in place and (left is None or text not in place)
