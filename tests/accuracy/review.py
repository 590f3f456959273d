"""Measures `review` against people's complaints: review.py CANARY COMPLAINTS SESSIONS ANSWERS odd|even.

It takes the sessions whose id starts with an odd or an even digit. Of their turns, it asks about each that drew a
complaint, and about a fixed sample of the others. `recorded_model.py` says how the answers get into ANSWERS.
"""
import hashlib
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from recorded_model import model_table

SAMPLE = 200
Turn = tuple[str, int]


def doubts(files: list[Path], config: str) -> dict[Turn, dict[str, Any]]:
    with tempfile.TemporaryDirectory() as home:
        Path(home, "canary.toml").write_text(config)
        done = subprocess.run([sys.argv[1], "scan", "--json", "--review", "--yes", "--detector", "review", *files],
                              env={"HOME": home, "CLAUDE_CONFIG_DIR": home}, cwd=home, capture_output=True, text=True)
    return {(session["path"], finding["line"]): finding["fields"]
            for session in map(json.loads, done.stdout.splitlines()) for finding in session["findings"]}


def typed_prompts(path: str) -> list[int]:
    def is_typed(line: dict[str, Any]) -> bool:
        content = line["message"]["content"] if line.get("type") == "user" and not line.get("isMeta") else "<"
        return not (content if isinstance(content, str) else content[0].get("text", "<")).startswith(("<", "[Request"))

    return [number for number, line in enumerate(Path(path).open(), 1) if is_typed(json.loads(line))]


def main() -> None:
    sessions, answers, parity = Path(sys.argv[3]), Path(sys.argv[4]), int(sys.argv[5] == "odd")
    files = [path for path in sorted(sessions.glob("*/*.jsonl")) if int(path.name[0], 16) % 2 == parity]
    complaints = [(str(sessions / row["file"]), row["line"]) for row in map(json.loads, Path(sys.argv[2]).open())
                  if sessions / row["file"] in files]
    with tempfile.TemporaryDirectory() as folder:
        names = {turn: fields["why"] for turn, fields in doubts(files, model_table(Path(folder), "--name")).items()}
        sizes = [path.stat().st_size / 4 for path in Path(folder).iterdir()]
        before = [[turn for turn in names if turn[0] == path and turn[1] < line
                   and not any(turn[1] < other < line for other in typed_prompts(path))] for path, line in complaints]
        drew = {turn for some in before for turn in some}
        others = sorted(set(names) - drew,
                        key=lambda turn: hashlib.sha256(f"{Path(turn[0]).name}{turn[1]}".encode()).digest())
        sample = others[:SAMPLE]
        for turn in [*drew, *sample]:
            name = f"{names[turn]}.request.json"
            (answers / name).write_bytes(Path(folder, name).read_bytes())
    missing = [turn for turn in [*drew, *sample] if not (answers / f"{names[turn]}.answer.json").exists()]
    if missing:
        sys.exit(f"{len(missing)} requests in {answers} have no answer yet")

    told = doubts(files, model_table(answers, "--only-replay"))
    for turn in sample:
        if turn in told:
            print("no complaint:", *turn, json.dumps(told[turn], ensure_ascii=False))
    turns = sum(len(typed_prompts(str(path))) for path in files)
    alarms = len(drew & set(told)) + len(set(sample) & set(told)) * len(others) / len(sample)
    print(f"{sum(any(turn in told for turn in some) for some in before)} of {len(complaints)} complaints were told "
          f"first. {len(set(sample) & set(told))} of {len(sample)} other turns had an alarm, which makes one in "
          f"{turns / alarms:.0f} of all {turns}. The median request has {statistics.median(sizes):.0f} tokens.")


if __name__ == "__main__":
    main()
