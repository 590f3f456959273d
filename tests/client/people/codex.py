import re

from rig import wait_for
from rig.codex import Reply, Sandbox, Terminal, code, text

from . import Anyone


class Person(Anyone):
    client = "codex"
    instruction_file = "AGENTS.md"
    window = 258_400
    hook_output = r"(?i:\bhook\b)"  # One of its random tips speaks of "hooks".
    slash = ""

    def __init__(self):
        super().__init__(Sandbox())

    def approve(self):
        self.box.trust()

    def terminal(self):
        return Terminal(self.box, columns=200, rows=250)

    def say(self, words, tokens=1000):
        return Reply([text(words)], input_tokens=tokens - 20, output_tokens=20)

    def run(self, command):
        return Reply([code("exec_command", {"cmd": command})], input_tokens=980, output_tokens=20)

    def turns_ended(self):
        lines = [line for lines in self.box.transcripts().values() for line in lines]
        return sum(line["payload"].get("type") == "task_complete" for line in lines)

    def wait_until_shown(self, terminal, prompt):
        return terminal.expect(rf"› {re.escape(prompt)}(.|\n)*Worked for ")

    def compact(self, terminal):
        before = self.turns_ended()
        terminal.send("/compact")
        wait_for(lambda: self.turns_ended() > before)

    # Codex counts a prompt that a hook has answered as a turn.
    def command(self, terminal, words, answer):
        before = self.turns_ended()
        super().command(terminal, words, answer)
        wait_for(lambda: self.turns_ended() > before)
