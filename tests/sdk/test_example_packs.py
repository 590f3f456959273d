"""The packs in packs/ pass their cases, and read the disk and each client's edits."""
import json
import shutil
import sys

import pytest
from sdk_support import STRICT
from support import Home, Session
from support.guide import DOCS

TWO_TESTS = "def test_a():\n    pass\n\ndef test_b():\n    pass\n"


@pytest.fixture(scope="module")
def added(tmp_path_factory):
    """Adding a pack runs its cases."""
    home = Home(tmp_path_factory.mktemp("examples"))
    for pack in (DOCS.parent / "packs").iterdir():
        assert "Its tests pass" in home.succeed("add", pack, "--yes", PATH="/usr/bin:/bin", CXXFLAGS=STRICT)
    return home.data / "packs"


@pytest.fixture(autouse=True)
def examples(home, added):
    shutil.copytree(added, home.data / "packs")
    (home.bin / "python3").symlink_to(sys.executable)


def test_a_file_that_is_written_anew_is_compared_with_the_disk(home, session):
    path = home.project / "test_sum.py"
    path.write_text(TWO_TESTS)
    write = {"file_path": str(path), "content": "def test_a():\n    pass\n"}
    assert session.before_tool("Write", write).user == ""
    session.write_call("Write", write)
    assert session.reply(f"Done.\n{home.token}").user.splitlines() == [
        "canary: This turn removed or skipped tests.",
        "  removed test_b in test_sum.py",
        "  Check that you meant to lose them, or ask the model to put them back."]


def test_a_dependency_that_is_listed_already_is_no_news(home, session):
    (home.project / "package.json").write_text('{"dependencies": {"zod": "^3.0.0"}}')
    assert session.before_tool("Bash", {"command": "npm install zod@4"}).user == ""
    assert "\n  left-pad\n" in session.before_tool("Bash", {"command": "npm install zod left-pad"}).user


def found_in(home, lines):
    path = home.root / "session.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    [row] = home.scan(path)
    return row["client"], [finding["message"].splitlines()[1].strip() for finding in row["findings"]]


def test_a_patch_of_codex(home):
    patch = "\n".join([
        "*** Begin Patch", "*** Update File: test_a.py", "@@", "-def test_a():", "*** Delete File: test_b.py",
        "*** Update File: test_c.py", "*** Move to: test_d.py", "@@", "-x = 1", "+x = 2",
        "*** Update File: requirements.txt", "@@", "+httpx", "*** End Patch"])
    items = [{"type": "custom_tool_call", "call_id": "1", "name": "apply_patch", "input": patch},
             {"type": "custom_tool_call_output", "call_id": "1", "output": "Success."}]
    lines = [{"type": "session_meta", "payload": {"id": Session(home).id, "cwd": str(home.project)}},
             *({"type": "response_item", "payload": item} for item in items)]
    assert found_in(home, [{"timestamp": "2026-12-26T09:01:21.000Z", **line} for line in lines]) == (
        "codex", ["httpx", "removed test_a in test_a.py; removed all of test_b.py"])


def test_the_edits_of_gemini(home):
    edits = [("test_a.py", "def test_a():", ""), ("requirements.txt", "rich", "rich\nhttpx")]
    calls = [{"id": file, "name": "replace", "status": "scheduled",
              "args": {"file_path": str(home.project / file), "old_string": old, "new_string": new}}
             for file, old, new in edits]
    context = f"<session_context>\n- **Workspace Directories:**\n  - {home.project}\n</session_context>"
    lines = [{"sessionId": Session(home).id, "projectHash": "f8ec", "kind": "main"},
             {"id": "1", "type": "user", "content": [{"text": context}]},
             {"id": "2", "type": "gemini", "content": "", "toolCalls": calls}]
    assert found_in(home, lines) == ("gemini", ["httpx", "removed test_a in test_a.py"])
