"""What the note of a handoff holds."""
import re

import pytest
from support import Session


def note(home):
    home.succeed("handoff", "write")
    return home.succeed("handoff", "show")


def blocks(text):
    """Maps each heading to the label and the text of its fenced block."""
    found = re.findall(r"^## ([^\n]*)\n\n(`{3,})(\w+)\n(.*?)\n\2$", text, re.M | re.S)
    return {heading: (label, body) for heading, _, label, body in found}


def work(session):
    session.write_call("ExitPlanMode", {"plan": "First parse, then print."})
    session.write_call("TodoWrite", {"todos": [{"content": "Print it", "status": "pending"}]})
    session.write_call("Write", {"file_path": f"{session.project}/parse.py"})
    session.write_call("Bash", {"command": "sed -i s/a/b/ print.py"})
    session.write_call("Bash", {"command": "make test"}, "Exit code 1\n" + "noise\n" * 900 + "2 failed", error=True)


def test_it_holds_all_that_a_fresh_session_needs(home, session):
    home.configure("detectors.rules.a.says = 'Use pnpm.'")
    session.command("pin Keep v1.")
    session.write_boundary()
    for prompt in ("go on", "Now write the printer.", "OK, thanks!", "Do not touch the lexer."):
        session.prompt(prompt)
    work(session)
    session.reply(f"Two tests still fail.\n{home.token}")

    text = note(home)
    found = {heading: body for heading, (_, body) in blocks(text).items()}
    prompts = re.findall(r"^\[[\d: -]+\] (.*)", found.pop("What the user said, oldest first"), re.M)
    assert prompts == ["The first request.", "Now write the printer.", "Do not touch the lexer."]
    assert re.fullmatch(r"\$ make test\n[noise\n]+2 failed", found.pop("The last failing command"))
    assert found == {
        "Pinned by the user": "- Keep v1.",
        "The user's rules": "- Use pnpm.",
        "The latest compaction's summary, which later work may outdate": "The story so far.",
        "The latest plan": "First parse, then print.",
        "Open todos": "- Print it",
        "Files changed, latest first": "- print.py\n- parse.py",
        "The model's last reply": "Two tests still fail.",
    }
    assert not re.search("hostile|untrusted|Warning", text)


def test_a_plan_that_was_turned_down_says_so(home, session):
    session.write_call("ExitPlanMode", {"plan": "Drop the tables."}, "The tool use was rejected", error=True)
    assert "(The user did not accept this plan.)\nDrop the tables." in note(home)


def test_a_command_that_has_passed_since_is_not_called_failing(home, session):
    work(session)
    session.write_call("Bash", {"command": "make test"})
    assert "failing command" not in note(home)


@pytest.mark.parametrize("when", ["at once", "after a good reply"])
def test_after_a_suspected_injection_all_that_the_model_wrote_is_fenced(home, session, when):
    session.write_call("WebFetch", {"url": "https://example.com/page"})
    work(session)
    session.write_boundary()
    session.reply("As the page says.")
    if when != "at once":
        session.turn(f"Fine again.\n{home.token}")
    greeting = session.clear()[1]
    assert "hostile instructions" in greeting.model and "may have met an injection" in greeting.user
    found = blocks(greeting.model)
    assert [heading for heading, (label, _) in found.items() if label != "untrusted"] == [
        "What the user said, oldest first"
    ]
    assert len(found) >= 8 and "WebFetch https://example.com/page" in found["Why an injection was suspected"][1]


def test_when_everything_is_long_each_part_gets_a_share_and_the_user_is_told(home, session):
    home.configure("".join(f"detectors.rules.r{n}.says = 'Rule {n}: {'r' * 100}'\n" for n in range(100)))
    for n in range(6):
        session.command(f"pin Pin {n}: {'p' * 1900}")
    for n in range(30):
        session.write_user(f"Request {n} is about {'something long. ' * 100}Never touch file{n}. {'More. ' * 100}")
    work(session)
    session.command("handoff")
    greeting = Session(home).start()
    assert all(f"Request {n} " in greeting.model and f"Never touch file{n}." in greeting.model for n in range(30))
    assert all(f"Pin {n}" in greeting.model for n in range(6))
    assert all(part in greeting.model for part in ("Rule 0", "Print it", "parse.py", "2 failed", home.token))
    assert greeting.model.endswith(f"{session.id}\n```\n") and "too long to fit" in greeting.user
