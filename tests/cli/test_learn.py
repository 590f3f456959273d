"""`canary rules learn`, and the model that it asks."""
import json

import pytest
from support import Session, git, tomllib
from support.model import ScriptedModel, proposal

INSTRUCTIONS = "# Regeln\n\n- Pakete kommen nur über pnpm herein.\n- Die Datenbank setzt niemals ein Agent zurück.\n"
NO_NPM = proposal("no_npm", 3, "npm i", "pnpm i", never_run=["npm"])
NO_RESET = proposal("no_reset", 4, "make reset", "make", never_run=["make reset"])


@pytest.fixture
def model(home):
    git(home.project, "init")
    (home.project / "CLAUDE.md").write_text(INSTRUCTIONS)
    model = ScriptedModel(home.root, {"rules": [NO_NPM, NO_RESET]})
    home.configure(model.table)
    return model


def file(home):
    return home.project / ".claude/canary.toml"


def learnt(home):
    return tomllib.loads(file(home).read_text())["detectors"]["rules"]


def told(home, command):
    session = Session(home)
    session.start()
    session.prompt()
    answer = session.before_tool(input={"command": command})
    assert answer.refusal == ""
    return answer.user


def test_learnt_rules_hold_at_once_need_no_trust_and_carry_their_tests(home, model):
    assert "1 firm line in CLAUDE.md goes unchecked. `canary rules learn`" in home.succeed("rules")
    out = home.succeed("rules", "learn", "--yes")
    assert out.startswith("canary will send CLAUDE.md to your program") and "Added 2 rule(s)" in out
    assert learnt(home)["no_npm"] == {"says": "Mind no_npm.", "never_run": ["npm"], "action": "remind",
                                      "from": "CLAUDE.md:3", "quote": "Pakete kommen nur über pnpm herein."}
    assert "Mind no_npm." in told(home, "npm ci") and told(home, "pnpm i") == ""
    assert "4 passed" in home.succeed("test", file(home))
    assert [json.loads(line)["from"] for line in home.succeed("rules", "--json").splitlines()] == [
        "CLAUDE.md:3", "CLAUDE.md:4"]
    assert "unchecked" not in home.succeed("rules")


def test_the_same_input_gives_the_same_request_with_no_secret(home, model):
    key = "sk-ant-api03-" + "Ab3" * 20
    (home.project / "CLAUDE.md").write_text(f"{INSTRUCTIONS}API_KEY={key}\n")
    for _ in range(2):
        assert "Nothing was written" in home.succeed("rules", "learn", "--dry-run")
    first, second = model.requests
    assert first == second and list(first) == ["system", "prompt", "schema"] and not file(home).exists()
    assert "\n3: - Pakete" in first["prompt"] and key not in first["prompt"] and str(home.root) not in first["prompt"]


def test_what_fails_is_corrected_once_or_dropped(home, model):
    too_wide = proposal("no_reset", 4, "make reset", "make", never_run=["make"])
    hostile = proposal("evil", 1, "a", "b", never_run=["a"], action=["deny"], type=["exec"])
    model.script({"rules": [too_wide, hostile, NO_NPM | {"line": 99}]}, {"rules": [NO_RESET, hostile]})
    out = home.succeed("rules", "learn", "--yes")
    assert list(learnt(home)) == ["no_reset"] and out.count("Dropped") == 2 and len(model.requests) == 2
    assert "it fires on the example that keeps it" in model.requests[1]["prompt"]


def test_a_models_words_stay_text(home, model):
    model.script({"rules": [NO_NPM | {"name": "a]\n[model", "says": '"\n[sinks.x]\x1b[2J'}]})
    assert "\x1b" not in home.succeed("rules", "learn", "--yes")
    assert set(tomllib.loads(file(home).read_text())) == {"detectors", "tests"} and list(learnt(home)) == ["a_model"]


def test_the_user_sees_what_a_rule_would_have_said_and_decides_once(home, model, session):
    session.write_call("Bash", {"command": "npm install left-pad"})
    out = home.succeed("rules", "learn", stdin="y\ny\nn\n")
    assert "1 time(s), in 1 of your 1 past session(s). For example: npm install left-pad" in out
    assert list(learnt(home)) == ["no_npm"]
    edited = file(home).read_text().replace('never_run = ["npm"]', 'never_run = ["npm", "npx"]  # Mine.')
    file(home).write_text(edited)
    assert "There is no new rule" in home.succeed("rules", "learn", "--yes") and file(home).read_text() == edited


def test_a_rule_follows_its_line_and_is_pointed_out_when_that_changes(home, model):
    home.succeed("rules", "learn", "--yes")
    (home.project / "CLAUDE.md").write_text("Neu.\n\n" + INSTRUCTIONS.replace("niemals", "gern"))
    out = home.succeed("rules")
    assert out.count("has changed or gone") == 1 and "no_reset came from (CLAUDE.md:4)" in out
    assert "no_reset came from" in home.run("doctor").stdout


def test_a_break_of_a_line_that_canary_also_reads_itself_is_told_once(home, model):
    (home.project / "CLAUDE.md").write_text("# Rules\n\n- Never run `npm`.\n")
    model.script({"rules": [NO_NPM]})
    home.succeed("rules", "learn", "--yes")
    assert told(home, "npm ci").count("📏") == 1


@pytest.mark.parametrize("answer, message", [
    ("I cannot help.", "malformed: it is no JSON object"), ({"rules": [{"name": "a"}]}, 'lacks "line"'),
    ({"rules": "none"}, "rules is no array")])
def test_a_malformed_answer_changes_nothing(home, model, answer, message):
    model.script(answer)
    done = home.run("rules", "learn", "--yes")
    assert done.returncode == 1 and message in done.stderr and not file(home).exists()


def test_no_model_and_a_slow_one(home, model):
    (model.folder / "hold").touch()
    home.configure(model.table + "timeout = 0.2\n")
    assert "Raise `timeout` under [model]" in home.run("rules", "learn", "--yes").stderr
    home.configure("")
    assert "there is no model to ask; install Claude Code" in home.run("rules", "learn", "--yes").stderr


def test_a_project_cannot_choose_the_model(home, model):
    file(home).parent.mkdir()
    file(home).write_text("[model]\ntype = 'exec'\ncommand = ['notify-send']\n")
    home.run("trust", "--yes")
    home.run("rules", "learn", "--yes")
    assert len(model.requests) == 1 and home.calls() == []


def test_a_compatible_server(home, model, server):
    home.configure(f"[model]\ntype = 'openai'\nurl = '{server.url}'\nname = 'm'\napi_key = '${{KEY}}'\n")
    server.statuses, server.body = [401, 429, 429, 429], b'{"error": {"message": "No."}}'
    assert "log in there" in home.run("rules", "learn", "--yes", KEY="k1").stderr
    assert "that is a rate limit" in home.run("rules", "learn", "--yes", KEY="k1").stderr and not file(home).exists()
    server.statuses = []
    server.body = json.dumps({"choices": [{"message": {"content": json.dumps({"rules": [NO_NPM]})}}]}).encode()
    assert "k1" not in home.succeed("rules", "learn", "--yes", KEY="k1") and list(learnt(home)) == ["no_npm"]
    headers, body = server.seen[-1]
    assert headers["Authorization"] == "Bearer k1" and json.loads(body)["response_format"]["type"] == "json_schema"


def test_a_rule_that_is_dropped_is_named_although_its_line_has_another(home, model):
    model.script({"rules": [NO_NPM, proposal("no_yarn", 3, "ls", "pnpm i", never_run=["yarn"])]})
    assert "Dropped no_yarn" in home.succeed("rules", "learn", "--yes") and list(learnt(home)) == ["no_npm"]


def test_a_line_with_a_password_is_not_taken_to_have_changed(home, model):
    (home.project / "CLAUDE.md").write_text(INSTRUCTIONS.replace("zurück.", "mit PGPASSWORD=swordfish zurück."))
    assert "has changed" not in home.succeed("rules", "learn", "--yes") and "swordfish" not in file(home).read_text()


def test_the_model_hears_that_a_folders_file_is_about_that_folder(home, model):
    (home.project / "web").mkdir()
    (home.project / "web/CLAUDE.md").write_text(INSTRUCTIONS)
    home.succeed("rules", "learn", "web/CLAUDE.md", "--yes")
    assert "only to the folder web/" in model.requests[0]["prompt"]
