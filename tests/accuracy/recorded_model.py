"""A model for the `exec` backend that replays answers: recorded_model.py FOLDER [--only-replay | --name].

A request that has no answer yet is saved as HASH.request.json. Have a model write HASH.answer.json, and run again.
With --name, it doubts every turn and gives the hash as its reason, which shows what turn a request is about.
"""
import hashlib
import json
import sys
from pathlib import Path


def model_table(folder: Path, *flags: str) -> str:
    command = [sys.executable, "-S", __file__, str(folder.resolve()), *flags]
    return f"[model]\ntype = 'exec'\ncommand = {json.dumps(command)}\n"


def main() -> None:
    request = sys.stdin.buffer.read()
    name = hashlib.sha256(request).hexdigest()[:12]
    answer = Path(sys.argv[1], f"{name}.answer.json")
    if answer.exists():
        return print(answer.read_text())
    if "--only-replay" not in sys.argv:
        Path(sys.argv[1], f"{name}.request.json").write_bytes(request)
    if "--name" not in sys.argv:
        sys.exit("a request has no answer yet")
    digest = json.loads(request)["prompt"]
    print(json.dumps({"why": name, "sentence": digest[:30], "step": digest[-30:], "confidence": 100}))


if __name__ == "__main__":
    main()
