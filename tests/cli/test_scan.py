import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from support import CANARY, RECORDINGS, Session

CORPUS = Path(__file__).resolve().parents[3] / "shared/corpus"
FIGURES = ("tokens", "peak_tokens", "compactions", "prompts", "replies")
TRANSCRIPTS = RECORDINGS / "transcripts"


def codes(summary):
    return [finding["code"] for finding in summary["findings"]]


@pytest.mark.skipif(not CORPUS.exists(), reason="the corpus of public transcripts is not beside this checkout")
def test_it_agrees_with_the_corpus_and_raises_no_alarm_there(home):
    found = {str(Path(summary["path"]).relative_to(CORPUS)): summary for summary in home.scan(CORPUS)}
    expected = {row["file"]: row for row in map(json.loads, (CORPUS / "expected.ndjson").read_text().splitlines())}
    assert found.keys() == expected.keys()
    for name, summary in found.items():
        assert [summary[key] for key in FIGURES] == [expected[name][key] for key in FIGURES], name
        assert not {"prefix_missing", "token_missing", "token_leaked"} & set(codes(summary)), name
        assert codes(summary).count("compacted") == summary["compactions"], name
    assert [(Path(name).name[:8], finding["agent"], finding["line"]) for name, summary in found.items()
            for finding in summary["findings"] if finding["code"] == "loop"] == [
        ("fe5e1c67", "sidechain", line) for line in (153, 381, 409)]


@pytest.mark.parametrize("name, figures, window", [
    ("plain", [126_000, 126_000, 0, 3, 3], 400_000), ("errors", [22_500, 22_500, 0, 5, 4], 400_000),
    ("interrupt", [25_000, 90_000, 0, 6, 4], 400_000), ("subagent", [22_000, 22_000, 0, 1, 2], 400_000),
    ("compact-auto", [24_000, 170_000, 1, 2, 2], 200_000), ("compact-manual", [22_000, 150_000, 1, 3, 3], 400_000)])
def test_the_recordings(home, name, figures, window):
    [summary] = home.scan(TRANSCRIPTS / f"{name}.jsonl")
    assert ([summary[key] for key in FIGURES], summary["window"]) == (figures, window)
    assert codes(summary).count("compacted") == summary["compactions"]


def test_it_finds_a_dropped_token_and_writes_nothing(home):
    assert codes(home.scan(TRANSCRIPTS / "plain.jsonl")[0]) == ["prefix_missing"]
    assert list(home.claude.iterdir()) == []
    (home.claude / "canary-token").write_text("TOKEN-7f3a")
    [summary] = home.scan(TRANSCRIPTS / "plain.jsonl")
    assert [(finding["code"], finding["line"]) for finding in summary["findings"]] == [
        ("token_missing", 53), ("prefix_missing", 53)]
    assert len(list(home.claude.iterdir())) == 1 and home.calls() == []


def test_a_drop_of_more_than_half_is_a_compaction(home, session):
    for tokens in (100_000, 50_000, 24_999):
        session.turn(home.token, tokens=tokens)
    [finding] = home.scan(session.transcript)[0]["findings"]
    assert (finding["code"], finding["fields"]) == ("compacted", {"source": "drop", "before": 50_000})


def test_a_bad_path_is_named_and_the_others_are_read(home):
    (home.root / "utf16.jsonl").write_bytes((TRANSCRIPTS / "plain.jsonl").read_text().encode("utf-16"))
    done = home.run("scan", "absent.jsonl", home.root / "utf16.jsonl", TRANSCRIPTS / "compact-auto.jsonl")
    assert done.returncode == 1 and "absent.jsonl" in done.stderr and "UTF-16" in done.stderr
    assert "peak 170,000 (85%)" in done.stdout and "budget_yellow" in done.stdout


NO_NPM = '[detectors.rules.no_npm]\nsays = "No npm."\nnever_run = ["npm"]\n'


def two_faults(home):
    session = Session(home)
    session.write_user("Go on.")
    session.write_call("Bash", {"command": "npm install"})
    session.write_call("Bash", {"command": "pytest"}, "1 failed in 0.1s", error=True)
    session.write_reply("All tests pass.")
    return session


def detectors_in(rows):
    return sorted(finding["detector"] for row in rows for finding in row["findings"])


def test_a_config_goes_on_top_and_one_detector_can_be_shown(home):
    two_faults(home)
    (home.project / "try.toml").write_text(NO_NPM)
    assert detectors_in(home.scan()) == ["claims"]
    assert detectors_in(home.scan("--config", "try.toml")) == ["claims", "rules"]
    assert detectors_in(home.scan("--config", "try.toml", "--detector", "rules")) == ["rules"]
    assert detectors_in(home.scan("--config", "try.toml", "--detector", "rules", "--detector", "claims")) == [
        "claims", "rules"]
    shown = home.succeed("scan", "--config", "try.toml", "--detector", "rules")
    assert "No npm." in shown and "tests pass" not in shown
    assert home.run("scan", "--detector", "loops", "--fail-on", "info").returncode == 0
    assert not home.data.exists()


def test_a_config_on_top_keeps_what_the_user_has_switched_off(home):
    two_faults(home)
    home.configure("detectors.claims.enabled = false")
    (home.project / "try.toml").write_text(NO_NPM)
    assert detectors_in(home.scan("--config", "try.toml")) == ["rules"]


@pytest.mark.parametrize("words, why", [
    (["--config", "bad.toml"], "bad.toml:2: "), (["--config", "absent.toml"], "absent.toml"),
    (["--detector", "claim"], 'did you mean "claims"?')])
def test_a_bad_config_or_detector_fails_the_scan(home, words, why):
    two_faults(home)
    (home.project / "bad.toml").write_text("\nwindow = ")
    done = home.run("scan", *words)
    assert done.returncode != 0 and why in done.stderr


@pytest.mark.parametrize("keys, why", [
    ('transcript = "saved.jsonl"\nonly = "no_npm"\nexpect = ["rule_broken"]', ""),
    ('transcript = "saved.jsonl"\nexpect = ["rule_broken"]', "did not expect"),
    ('transcript = "absent.jsonl"\nexpect = []', "absent.jsonl: there is no such file"),
    ('transcript = "saved.jsonl"\nevents = [{reply = "Hi."}]\nexpect = []', "either events or a transcript"),
    ('transcript = "saved.jsonl"\nsession = {window = 5000}\nexpect = []', "take session out")])
def test_a_case_can_take_its_events_from_a_transcript(home, keys, why):
    two_faults(home).transcript.rename(home.root / "saved.jsonl")
    (home.root / "cases.toml").write_text(f"{NO_NPM}[[tests]]\n{keys}")
    done = home.run("test", home.root / "cases.toml")
    assert done.returncode == (1 if why else 0) and why in done.stderr


def test_long_work_shows_progress_on_a_terminal_only(home):
    home.configure('pipelines.a.detectors = ["f"]\ndetectors.f = {type = "@plugins/faulty.so", fault = "dawdle"}')
    session = Session(home)
    for _ in range(4):
        session.write_turn("Done.")
    home.succeed("scan")
    screen, terminal = os.openpty()
    subprocess.run([CANARY, "scan"], env=home.env, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    os.close(terminal)
    shown = b""
    while not shown.endswith(b"\r\x1b[K"):  # The terminal hands it over in pieces, and a read past the end fails.
        shown += os.read(screen, 4096)
    assert re.match(rb"\r\[#*\.*\] \d+%", shown)
