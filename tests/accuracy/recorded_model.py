"""A model for the `exec` backend that replays answers: recorded_model.py FOLDER.

A request that has no answer yet is saved as HASH.request.json. Have a model write HASH.answer.json, and run again.
"""
import hashlib
import json
import sys
from pathlib import Path


def model_table(folder: Path) -> str:
    command = [sys.executable, __file__, str(folder.resolve())]
    return f"[model]\ntype = 'exec'\ncommand = {json.dumps(command)}\nrequests_per_day = 100000\n"


def main() -> None:
    request = sys.stdin.buffer.read()
    name = hashlib.sha256(request).hexdigest()[:12]
    answer = Path(sys.argv[1], f"{name}.answer.json")
    if not answer.exists():
        Path(sys.argv[1], f"{name}.request.json").write_bytes(request)
        sys.exit(f"request {name} has no answer yet")
    print(answer.read_text())


if __name__ == "__main__":
    main()
