"""hooks/canary.sh, through which the Claude Code plugin runs canary."""
import json
import os
import subprocess
from pathlib import Path

import pytest
from support import CANARY, Session

ROOT = Path(__file__).parents[2]


def plugin_hook(home, payload):
    command = json.loads((ROOT / "hooks/hooks.json").read_text())["hooks"]["Stop"][0]["hooks"][0]["command"]
    env = home.env | {"PATH": f"{home.bin}:/usr/bin:/bin", "CLAUDE_PLUGIN_ROOT": str(ROOT)}
    done = subprocess.run(command, shell=True, input=payload, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_without_the_program_it_says_once_how_to_get_it(home):
    if any(os.path.exists(f"{folder}/canary") for folder in ("/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")):
        pytest.skip("canary is installed on this machine")
    session = Session(home)
    said = [plugin_hook(home, session.payload(event)) for event in ("PreCompact", "SessionStart", "SessionStart")]
    assert said[0] == said[2] == "" and f"{ROOT}/scripts/install" in json.loads(said[1])["systemMessage"]


def test_it_is_silent_when_the_settings_run_canary_too(home):
    (home.bin / "canary").symlink_to(CANARY)
    assert "Canary rule" in plugin_hook(home, Session(home).payload("SessionStart"))
    home.succeed("install", "--yes")
    assert plugin_hook(home, Session(home).payload("SessionStart")) == ""


def test_the_plugin_and_its_packages_have_the_programs_version(home):
    version = json.loads((ROOT / ".claude-plugin/plugin.json").read_text())["version"]
    assert home.succeed("--version") == f"canary {version}\n"
