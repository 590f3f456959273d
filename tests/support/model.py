"""A stand-in for the model that canary asks."""
import json
import sys

PROGRAM = """\
import json, sys, time
from pathlib import Path
folder, request = Path(sys.argv[1]), sys.stdin.read()
with open(folder / "requests", "a") as log:
    log.write(request)
answers = json.loads((folder / "answers").read_text())
answer = answers[min((folder / "requests").read_text().count("\\n"), len(answers)) - 1]
while (folder / "hold").exists():
    time.sleep(0.02)
print(answer if isinstance(answer, str) else json.dumps(answer))
"""


class ScriptedModel:
    """It gives its answers in order, and the last one from then on."""

    def __init__(self, root, *answers):
        self.folder = root / "model"
        self.folder.mkdir(exist_ok=True)
        (self.folder / "model.py").write_text(PROGRAM)
        command = [sys.executable, "-S", str(self.folder / "model.py"), str(self.folder)]
        self.table = f"[model]\ntype = 'exec'\ncommand = {json.dumps(command)}\n"
        self.script(*answers)

    def script(self, *answers):
        (self.folder / "answers").write_text(json.dumps(answers))
        (self.folder / "requests").write_text("")

    @property
    def requests(self):
        return [json.loads(line) for line in (self.folder / "requests").read_text().splitlines()]


def proposal(name, line, breaks, keeps, **keys):
    """A rule as a model proposes it, with a command that breaks it and one that keeps it."""
    return {"name": name, "line": line, "says": f"Mind {name}.",
            "keys": [{"key": key, "values": values} for key, values in keys.items()],
            "breaks": [{"do": "run", "what": breaks, "text": ""}], "keeps": [{"do": "run", "what": keeps, "text": ""}]}
