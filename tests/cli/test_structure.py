"""What holds the program together: workers, clients, layers and the way that plugins are linked."""
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import PREFIX, RECORDINGS, Session

ROOT = Path(__file__).parents[2]
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs ELF, and file names that are not UTF-8")


def test_a_worker_without_a_parent_does_nothing(home):
    done = home.run("worker", stdin='{"job": "hook"}')
    assert (done.returncode, done.stdout) == (1, "") and "between canary and its worker" in done.stderr


@pytest.mark.parametrize("flag", [["--client", "claude"], ["--client=claude"], []])
def test_the_hook_is_claude_codes_unless_it_is_told_otherwise(home, flag):
    session = Session(home)
    assert "Canary rule" in home.succeed("hook", *flag, stdin=session.payload("SessionStart"))
    assert json.loads((home.data / f"sessions/{session.id}.json").read_text())["client"] == "claude"


def test_an_unknown_client_is_named_and_blocks_nothing(home):
    done = home.run("hook", "--client", "cluade", stdin=Session(home).payload("SessionStart"))
    assert (done.returncode, done.stdout) == (0, "") and 'did you mean "claude"?' in done.stderr


@linux
def test_a_worker_finds_a_file_whose_name_is_not_utf8(home):
    shutil.copy(RECORDINGS / "transcripts/plain.jsonl", home.project / os.fsdecode(b"caf\xe9.jsonl"))
    assert [summary["prompts"] for summary in home.scan(home.project)] == [3]


@linux
def test_every_plugin_is_linked_with_relro():
    plugins = list((PREFIX / "lib/canary").glob("*.so"))
    assert plugins
    for plugin in plugins:
        assert "GNU_RELRO" in subprocess.check_output(["readelf", "--segments", "--wide", plugin], text=True), plugin


@pytest.mark.parametrize("file, header, allowed", [
    ("session/a.cpp", "engine/engine.hpp", True),
    ("session/a.cpp", "clients/client.hpp", True),
    ("clients/claude/a.cpp", "clients/claude/tools.hpp", True),
    ("session/a.cpp", "clients/registry.hpp", False),
    ("util/a.hpp", "os/files.hpp", False),
    ("cli/setup/a.cpp", "engine/engine.hpp", False),
    ("cli/a.cpp", "clients/claude/tools.hpp", False),
    ("config/a.cpp", "os/posix/descriptor.hpp", False)])
def test_the_include_check_holds_each_folder_to_its_layer(tmp_path, file, header, allowed):
    shutil.copy(ROOT / "core/layers.txt", tmp_path)
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(f'#include "{header}"\n')
    done = subprocess.run([ROOT / "scripts/check-includes", tmp_path], capture_output=True, text=True)
    assert done.returncode == (0 if allowed else 1)
    assert (f"core/{file}:1: " in done.stderr) != allowed
