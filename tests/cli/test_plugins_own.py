"""What a bundled plugin gets, a stranger's gets too: subscribers, a place in the report, and a line in `doctor`."""
import json
import sys

from support import Session

SCRIPT = """import json, sys
event = json.load(sys.stdin)["event"]
message = "needs a key" if event["kind"] == "doctor" else "It says sorry."
print(json.dumps({"findings": [{"code": "sorry", "message": message}]}))
"""


def add_script(home, more=""):
    (home.claude / "mine.py").write_text(SCRIPT)
    home.configure(f"{more}\npipelines.mine.detectors = ['mine']\n[detectors.mine]\ntype = 'exec'\n"
                   f"command = ['{sys.executable}', 'mine.py']\non = ['reply', 'doctor']\n"
                   "codes.sorry = {class = 'slip', means = 'Apologised'}")


def test_a_sink_gets_its_inputs_from_any_pipeline_once(home, session):
    add_script(home, "sinks.all = {type = 'jsonl', path = 'all', inputs = ['*']}\n"
                     "sinks.one = {type = 'jsonl', path = 'one', inputs = ['mine']}")
    session.reply("No token.")
    logged = [[json.loads(line)["code"] for line in (home.claude / name).open()] for name in ("all", "one")]
    assert logged == [["token_missing", "sorry"], ["sorry"]]


def test_a_misspelt_input_is_named(home):
    home.configure("sinks.jsonl.inputs = ['claim']")
    assert 'did you mean "claims"?' in home.run("validate").stderr


def test_an_interrupted_reply_is_no_miss_without_tool_call_skip(home, session):
    home.configure("pipelines.integrity.detectors = ['secret_token']")
    session.write_reply("I was about to")
    session.write_user("[Request interrupted by user]")
    assert session.prompt().user == ""


def test_a_script_has_its_label_in_the_report_and_its_line_in_doctor(home):
    add_script(home)
    Session(home).write_turn("Sorry.")
    assert "Apologised" in home.succeed("scan")
    assert "detectors.mine needs a key" in home.run("doctor").stdout


def test_the_printed_messages_are_a_valid_translation(home, session):
    (home.data / "lang").mkdir()
    messages = home.succeed("plugins", "--messages")
    (home.data / "lang/xx.toml").write_text(messages.replace("The canary token is missing", "Gone"))
    home.configure("language = 'xx'")
    home.succeed("validate")
    assert "Gone" in session.reply("No token.").user
