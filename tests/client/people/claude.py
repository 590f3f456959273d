import re

from rig import Reply, Sandbox, Terminal, text, tool_use

from . import Anyone


def turn_on(terminal, prompt):
    """The screen down to the end of this prompt's turn. Below that, the mod may repeat an alarm."""
    pattern = rf"(?s).*{re.escape(prompt)}.*✻ \w+ for "
    terminal.expect(rf"{re.escape(prompt)}(.|\n)*✻ \w+ for ")
    return re.match(pattern, terminal.settled())[0]


class Person(Anyone):
    client = "claude"
    instruction_file = "CLAUDE.md"
    window = 200_000
    hook_output = r"says:|(?i:hook)"

    def __init__(self):
        super().__init__(Sandbox())

    def terminal(self):
        return Terminal(self.box, "--model", "claude-sonnet-4-6", columns=200, rows=250)

    def say(self, words, tokens=1000):
        return Reply([text(words)], input_tokens=6, cache_read=tokens - 6)

    def run(self, command):
        return Reply([tool_use("Bash", command=command)])

    def turns_ended(self):
        lines = [line for lines in self.box.transcripts().values() for line in lines]
        return sum(line.get("subtype") == "turn_duration" for line in lines)

    def wait_until_shown(self, terminal, prompt):
        return turn_on(terminal, prompt)

    def compact(self, terminal):
        terminal.send("/compact")
        terminal.expect("Compacted")
