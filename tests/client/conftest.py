import importlib
import pkgutil
import re
import shutil
import subprocess
import uuid
from pathlib import Path

import people.claude
import pytest
from rig import Reply, Sandbox, Terminal, text, wait_for
from support import CANARY


class User:
    """A person with the real client, after `canary install --yes`."""

    def __init__(self, box):
        self.box = box
        # The installer asks the client for its version.
        (tools := box.home / "client").mkdir()
        (tools / "claude").symlink_to(box.client)
        box.env["PATH"] = f"{tools}:{box.env['PATH']}"
        self.canary("install", "--yes")
        self.configure("")

    def bring_into_reach(self):
        """Put canary on the PATH, as `scripts/install` does."""
        self.box.env["PATH"] += f":{CANARY.parent}"

    def install_plugin(self):
        clone = self.box.home / "a clone"
        for folder in (".claude-plugin", "hooks"):
            shutil.copytree(Path(__file__).parents[2] / folder, clone / folder)
        for args in (["validate", "--strict", clone], ["marketplace", "add", clone], ["install", "canary@canary"]):
            done = self.box.run("plugin", *args)
            assert done.returncode == 0, done.stdout + done.stderr

    def canary(self, *args):
        return subprocess.run([CANARY, *args], env=self.box.env, cwd=self.box.project, check=True, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True, timeout=60).stdout

    def configure(self, toml):
        (self.box.config / "canary.toml").write_text("sinks.desktop.enabled = false\n" + toml)

    def terminal(self, *args, model="claude-sonnet-4-6"):
        return Terminal(self.box, "--model", model, *args, columns=200, rows=150)

    def lines(self):
        return [line for lines in self.box.transcripts().values() for line in lines]

    def turn(self, terminal, *steps, prompt=None):
        """Play one turn to its end, and give what the screen shows from its prompt on."""
        def turns():
            return sum(line.get("subtype") == "turn_duration" for line in self.lines())

        prompt = prompt or f"Task {uuid.uuid4().hex[:8]}"
        before = turns()
        self.box.model.script(*steps)
        terminal.send(prompt)
        wait_for(lambda: turns() > before)
        screen = people.claude.turn_on(terminal, prompt)
        return " ".join(screen[screen.rindex(prompt):].split())

    @staticmethod
    def obey(*blocks, tokens=1000):
        """A model that knows the token only from its request. The pause brings on the Stop race."""
        def step(request):
            token = re.findall(r"alone on the last line: (\S+)", request.text)[-1]
            return User.say(*blocks[:-1], f"{blocks[-1]}\n{token}", tokens=tokens)
        return step

    @staticmethod
    def say(*blocks, tokens=1000):
        return Reply([text(block) for block in blocks], input_tokens=6, cache_read=tokens - 6, pause=0.2)


@pytest.fixture
def user():
    with Sandbox() as box:
        yield User(box)


@pytest.fixture(params=[module.name for module in pkgutil.iter_modules(people.__path__)])
def person(request):
    person = importlib.import_module(f"people.{request.param}").Person()
    with person.box:
        yield person
