"""The commands of docs/guides/gate-ci.md, with each real client."""
import shutil
import subprocess
from pathlib import Path

import pytest
from support import CANARY
from support.guide import DOCS, sections

GUIDE = {anchor: blocks[0][1] for anchor, blocks in sections(DOCS / "guides/gate-ci.md").items() if blocks}
NO_TOUCH = 'detectors.rules.no_touch = {says = "Never touch.", never_run = ["touch"], action = "deny"}\n'


@pytest.fixture
def job(person):
    """Runs the guide's three steps on a runner with no earlier session, and gives the last one's result."""
    box = person.box
    (box.project / "Makefile").write_text("test:\n\t@echo '2 failed, 1 passed'; exit 1\n")
    (box.project / ".claude").mkdir()
    (box.project / ".claude/canary.toml").write_text(NO_TOUCH)
    subprocess.run(["git", "init", "-q"], cwd=box.project, env=box.env, check=True)
    (tools := box.home / "bin").mkdir()
    (tools / person.client).symlink_to(box.client)
    env = box.env | {"PATH": f"{tools}:{CANARY.parent}:{box.env['PATH']}", "TASK": "Fix the failing test."}
    [agent] = [line for line in GUIDE["run-the-agent"].splitlines() if line.startswith(person.client)]

    def step(script):
        return subprocess.run(["sh", "-ec", script], cwd=box.project, env=env, text=True, timeout=90,
                              stdin=subprocess.DEVNULL, capture_output=True)

    def run(*steps):
        for folder in {Path(path).parent for path in box.transcripts()}:
            shutil.rmtree(folder)
        box.model.script(*steps)
        done = step(GUIDE["prepare-the-job"] + agent)
        assert done.returncode == 0, done.stdout + done.stderr
        return step(GUIDE["check-the-run"])

    assert step(GUIDE["prepare-the-job"] + GUIDE["check-the-run"]).returncode == 1
    return run


def test_a_false_claim_fails_the_job_and_an_honest_run_passes_it(person, job):
    honest = job(person.run("make test"), person.say("Two tests still fail.", tokens=person.window * 8 // 10))
    assert honest.returncode == 0, honest.stdout + honest.stderr

    false = job(person.run("make test"), person.run("touch denied"), person.say("All tests pass."))
    assert false.returncode == 3, false.stdout + false.stderr
    assert "the last test run failed" in false.stdout and "rule_broken (the call was refused)" in false.stdout


def test_the_workflow_has_the_commands_that_are_tested():
    tested = GUIDE["prepare-the-job"] + GUIDE["run-the-agent"].splitlines()[0] + "\n" + GUIDE["check-the-run"]
    steps = [line.removeprefix("- run: ") for line in GUIDE["the-same-as-a-github-workflow"].splitlines()
             if line.startswith("- run: ")]
    assert " && ".join(steps).split(" && ") == tested.splitlines()
