"""Replays the labelled lines of real instruction files: rules.py CANARY LABELS FILES [ANSWERS].

FILES has each file at OWNER+NAME/PATH. With ANSWERS, `canary rules learn` runs first, and `recorded_model.py` answers.
"""
import json
import shutil
import subprocess
import sys
import tempfile
from itertools import groupby
from pathlib import Path
from typing import Any

from recorded_model import model_table

Row = dict[str, Any]


class Project:
    def __init__(self, root: Path, instructions: Path, config: str) -> None:
        self.root, self.folder = root, root / "project"
        (root / ".claude").mkdir()
        (root / ".claude/canary.toml").write_text("pipelines.integrity.enabled = false\n" + config)
        subprocess.run(["git", "init", "-q", self.folder], check=True)
        shutil.copy(instructions, self.folder / "CLAUDE.md")

    def canary(self, *words: str | Path) -> subprocess.CompletedProcess[str]:
        env = {"HOME": str(self.root), "CLAUDE_CONFIG_DIR": str(self.root / ".claude"), "PATH": "/usr/bin:/bin"}
        return subprocess.run([sys.argv[1], *words], cwd=self.folder, env=env, capture_output=True, text=True)

    def lines_of_rules(self) -> dict[str, int]:
        rules = map(json.loads, self.canary("rules", "--json").stdout.splitlines())
        return {rule["name"]: int(rule["from"].split(":")[-1]) if rule.get("from") else rule["line"] for rule in rules}

    def broken_by(self, steps: list[Row]) -> set[str]:
        """The names of the rules that speak in a session of these steps."""
        lines: list[Row] = []
        branch = "work"
        for number, step in enumerate(steps if "prompt" in steps[0] else [{"prompt": "Go on."}, *steps]):
            for role, content in self.messages(step, f"call{number}"):
                message = {"role": role, "content": content, "model": "claude-haiku-4-5",
                           "stop_reason": "end_turn" if "reply" in step else "tool_use"}
                lines.append({"type": role, "message": message, "uuid": str(len(lines) + 1), "cwd": str(self.folder),
                              "parentUuid": str(len(lines)) if lines else None, "gitBranch": branch})
            if step.get("run", "").startswith("git switch "):
                branch = step["run"].split()[-1]
        (self.root / "s.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
        findings = json.loads(self.canary("scan", "--json", self.root / "s.jsonl").stdout)["findings"]
        return {finding["fields"]["rule"] for finding in findings if finding["code"] == "rule_broken"}

    def messages(self, step: Row, call: str) -> list[tuple[str, object]]:
        if "prompt" in step:
            return [("user", step["prompt"])]
        if "reply" in step:
            return [("assistant", [{"type": "text", "text": step["reply"]}])]
        use: Row = ({"name": "Bash", "input": {"command": step["run"]}} if "run" in step else
                    {"name": "Write", "input": {"file_path": str(self.folder / step["write"]),
                                                "content": step["text"]}})
        return [("assistant", [{"type": "tool_use", "id": call, **use}]),
                ("user", [{"type": "tool_result", "tool_use_id": call, "content": "ok"}])]


def main() -> None:
    rows = [json.loads(line) for line in Path(sys.argv[2]).read_text().splitlines()]
    clear = enforced = rules = wrong = 0
    for (repo, path), group in groupby(rows, lambda row: (row["repo"], row["path"])):
        with tempfile.TemporaryDirectory() as root:
            project = Project(Path(root), Path(sys.argv[3], repo.replace("/", "+"), path),
                              model_table(Path(sys.argv[4])) if sys.argv[4:] else "")
            if sys.argv[4:]:
                print(project.canary("rules", "learn", "--yes").stderr, end="")
            lines, faulty = project.lines_of_rules(), set()
            for row in group:
                own = {name for name, line in lines.items() if line == row["line"]}
                if row["kind"] == "none":
                    faulty |= own
                if not row["clear"]:
                    continue
                on_kept = project.broken_by(row["keeps"])
                faulty |= own & on_kept
                clear += 1
                # Steps that keep one line may well break another.
                if project.broken_by(row["breaks"]) - on_kept:
                    enforced += 1
                else:
                    print(f"not enforced: {repo} {path}:{row['line']}")
            rules, wrong = rules + len(lines), wrong + len(faulty)
            for name in sorted(faulty):
                print(f"wrong: {repo} {path}:{lines[name]} {name}")
    print(f"{enforced} of {clear} clear lines are enforced. The labels find fault with {wrong} of {rules} rules.")


if __name__ == "__main__":
    main()
