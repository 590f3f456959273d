"""What plugins and users get from the recordings must stay as tests/golden has it."""
import json
from pathlib import Path

import pytest

from support import RECORDINGS

GOLDEN = Path(__file__).parents[1] / "golden"
TRANSCRIPTS = sorted((RECORDINGS / "transcripts").rglob("*.jsonl"))
# These facts depend on the clock or on where the test runs.
UNSTEADY = {"now", "home", "data", "transcript"}
CONFIG = """
[pipelines.witness]
detectors = ["witness"]
sinks = ["jsonl"]
[detectors.witness]
type = "@plugins/witness.so"
[sinks.desktop]
enabled = false
"""


@pytest.fixture(autouse=True)
def witness(home):
    home.configure(CONFIG)
    (home.claude / "canary-token").write_text("TOKEN-7f3a")


def observations(findings):
    """Each finding, and each event with the facts that have changed since the event before."""
    known = {}
    for finding in findings:
        if finding["code"] == "session_summary":
            continue
        if finding["code"] != "seen":
            yield {"finding": finding}
            continue
        facts = {key: value for key, value in finding["fields"]["session"].items() if key not in UNSTEADY}
        changed = {key: value for key, value in facts.items() if key not in known or known[key] != value}
        known = facts
        yield {"event": finding["fields"]["event"], "facts": changed}


def known_part(seen, wanted):
    """A later release may add keys, so only those of the golden file count."""
    if isinstance(seen, dict) and isinstance(wanted, dict):
        return {key: known_part(seen[key], wanted[key]) for key in wanted if key in seen}
    if isinstance(seen, list) and isinstance(wanted, list) and len(seen) == len(wanted):
        return list(map(known_part, seen, wanted))
    return seen


def compare(name, seen):
    """A missing golden file is written for review."""
    path = GOLDEN / f"{name}.jsonl"
    if not path.exists():
        path.write_text("".join(json.dumps(row, ensure_ascii=False, sort_keys=True) + "\n" for row in seen))
        pytest.fail(f"{path} is new. Read it, and commit it if it is right.")
    golden = [json.loads(line) for line in path.read_text().splitlines()]
    for number, (row, wanted) in enumerate(zip(seen, golden), 1):
        assert known_part(row, wanted) == wanted, f"{path}:{number}"
    assert len(seen) == len(golden)


@pytest.mark.parametrize("transcript", TRANSCRIPTS, ids=lambda path: path.stem)
def test_a_recorded_transcript_gives_its_golden_events_and_findings(home, transcript):
    [summary] = home.scan(transcript)
    findings = summary.pop("findings")
    del summary["path"]
    compare(transcript.stem, [*observations(findings), {"summary": summary}])


def test_each_recorded_payload_gives_its_golden_events_and_answer(home):
    seen, log = [], home.data / "findings.jsonl"
    for number, path in enumerate(sorted((RECORDINGS / "hooks").glob("*.json"))):
        payload = json.loads(path.read_text()) | {"session_id": f"s{number}", "transcript_path": str(home.root / "t")}
        output = home.succeed("hook", stdin=json.dumps(payload))
        seen.append({"hook": {"payload": path.stem, "output": output}})
        if log.exists():
            for row in observations(map(json.loads, log.read_text().splitlines())):
                assert row["event"].pop("time") > 0
                seen.append(row)
            log.unlink()
    compare("hooks", seen)
