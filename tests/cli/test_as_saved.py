"""Files as people save them."""
import json

import pytest
from support import Home, Session

FORMS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a BOM": lambda text: text.encode("utf-16-be"),
    "stray spaces": lambda text: ("\n " + text.replace("\n", " \t\n  ")).encode(),
}
forms = pytest.mark.parametrize("form", FORMS)


@pytest.fixture
def home(tmp_path):
    (tmp_path / "Zoë's hôme").mkdir()
    return Home(tmp_path / "Zoë's hôme")


@forms
def test_config_token_and_claude_md(home, form):
    (home.claude / "canary.toml").write_bytes(FORMS[form]('[detectors.prefix_canary]\npattern = "^é"\n'))
    (home.claude / "canary-token").write_bytes(FORMS[form]("my-own-token\n"))
    (home.project / "CLAUDE.md").write_bytes(FORMS[form]("# Rules\nEVERY\u00a0Response must\nstart with é\n"))
    session = Session(home)
    assert session.start().user == ""
    said = session.turn("No prefix.\nmy-own-token").user
    assert "(^é): miss 1" in said and "token" not in said


@forms
def test_old_config_and_settings(home, form):
    (home.claude / "canary-config.json").write_bytes(FORMS[form]('{\n"Auto_Action ": " Block"\n}\n'))
    path = home.claude / "settings.json"
    path.write_bytes(before := FORMS[form]('{\n"model": "é"\n}\n'))
    done = home.run("install", "--yes")
    if "UTF-16" in form:
        assert f"{path}:1: the file is UTF-16" in done.stderr
    else:
        assert 'auto_action = "block"' in (home.claude / "canary.toml").read_text()
        assert json.loads(path.read_text("utf-8-sig"))["model"] == "é"
        home.succeed("uninstall", "--yes")
    assert path.read_bytes() == before


@forms
def test_transcript(home, form):
    session = Session(home)
    session.write_turn("Done.", tokens=5000)
    session.transcript.rename(path := session.transcript.with_suffix(".JSONL"))
    path.write_bytes(FORMS[form](path.read_text()))
    if "UTF-16" in form:
        assert f"{path}:1: this is UTF-16" in home.run("scan").stderr
    else:
        assert [[row[key] for key in ("tokens", "prompts", "replies", "skipped_lines")] for row in home.scan()] == [
            [5000, 1, 1, 0]
        ]


@forms
def test_a_resumed_transcript(home, form):
    session = Session(home)
    session.write_turn("Done.", tokens=5000)
    session.transcript.write_bytes(FORMS[form](session.transcript.read_text()))
    said = session.start("resume").user + session.hook("UserPromptSubmit", prompt="Go on.").user
    assert said.count(f"{session.transcript}:1: this is UTF-16") == 1 if "UTF-16" in form else said == ""


@pytest.mark.parametrize(
    "toml, meant",
    [
        ("[Detectors.prefix_canary]", "detectors"),
        ("detectors.Prefix_Canary.inject = true", "prefix_canary"),
        ("detectors.prefix_canary.auto_action = 'Block '", "block"),
        ("extends = 'Canary-Guard'", "canary-guard"),
    ],
)
def test_other_letter_case_in_the_config_is_named(home, toml, meant):
    path = home.configure(toml)
    errors = home.run("validate").stderr
    assert f"{path}:1: " in errors and f'did you mean "{meant}"' in errors


def test_settings_in_latin_1_are_refused_for_that_reason(home):
    (home.claude / "settings.json").write_bytes('{"name": "café"}'.encode("latin-1"))
    assert "settings.json:1: this text is not UTF-8" in home.run("install", "--yes").stderr


def test_a_config_under_a_name_in_other_letter_case_is_read_or_pointed_at(home):
    (home.claude / "Canary.toml").write_text("colour = 1")
    done = home.run("validate")
    assert "rename it to canary.toml" in done.stderr or "unknown key colour" in done.stderr
