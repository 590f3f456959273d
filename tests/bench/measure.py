"""Times whole processes in a home of their own, and compares them."""
import json
import os
import shutil
import statistics
import sys
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from transcript import Transcript

CANARY = sys.argv[1]
ROUNDS = 200
Trial = Callable[[], float]


class Bench:
    def __init__(self, root: Path) -> None:
        self.root, self.claude, self.missed = root, root / ".claude", False
        self.folder = self.claude / "projects/-bench"
        self.folder.mkdir(parents=True)
        self.token = str(uuid.uuid4())
        (self.claude / "canary-token").write_text(self.token)
        self.env = {"HOME": str(root), "CLAUDE_CONFIG_DIR": str(self.claude), "CLAUDE_PROJECT_DIR": str(root)}
        self.output = ""

    def time(self, *command: str, stdin: str = "") -> float:
        (self.root / "in").write_text(stdin)
        with (self.root / "in").open() as given, (self.root / "out").open("w+") as taken:
            streams = [(os.POSIX_SPAWN_DUP2, given.fileno(), 0), (os.POSIX_SPAWN_DUP2, taken.fileno(), 1)]
            time.sleep(0.002)  # until the last hook's worker has gone
            began = time.perf_counter()
            status = os.waitpid(os.posix_spawn(command[0], command, self.env, file_actions=streams), 0)[1]
            took = time.perf_counter() - began
        assert status == 0, command
        self.output = (self.root / "out").read_text()
        return took

    def payload(self, transcript: Transcript, event: str, **fields: object) -> str:
        return json.dumps(
            {
                "session_id": transcript.id,
                "transcript_path": str(transcript.path),
                "cwd": str(self.root),
                "prompt_id": str(uuid.uuid4()),
                "hook_event_name": event,
                **fields,
            }
        )

    def hook(self, transcript: Transcript, event: str, **fields: object) -> float:
        return self.time(CANARY, "hook", "--client", transcript.client, stdin=self.payload(transcript, event, **fields))

    def session(self, size: int, kind: type[Transcript] = Transcript) -> Transcript:
        transcript = kind(self.folder, self.root, self.token)
        transcript.grow_to(size)
        self.hook(transcript, "SessionStart", source="resume")
        return transcript

    def quiet_hook(self, transcript: Transcript, event: str) -> Trial:
        def trial() -> float:
            lines, reply = transcript.turn(ended=event != transcript.stop_event)
            transcript.append(lines)
            command = {"command": "cd src && make test 2>&1 | tail > log"}
            fields: dict[str, dict[str, object]] = {
                transcript.prompt_event: {"prompt": "Go on."},
                transcript.stop_event: {"last_assistant_message": reply},
                transcript.tool_event: {"tool_name": transcript.shell_tool, "tool_input": command},
            }
            took = self.hook(transcript, event, **fields[event])
            assert "systemMessage" not in self.output
            assert (self.token in self.output) == (event == transcript.prompt_event)
            return took

        return trial

    def first_hook(self, transcript: Transcript) -> float:
        shutil.rmtree(self.claude / "canary/sessions")
        took = self.time(CANARY, "hook", stdin=self.payload(transcript, "UserPromptSubmit", prompt="Go on."))
        self.time(CANARY, "status", "--json")
        assert json.loads(self.output)["sessions"][0]["tokens"] == transcript.tokens
        return took

    def megabytes(self, *arguments: str, stdin: str = "") -> float:
        """The peak of the command or of its worker, whichever is larger."""
        self.time("/usr/bin/time", "-f", "%M", "-o", str(self.root / "peak"), CANARY, *arguments, stdin=stdin)
        peak = int((self.root / "peak").read_text())
        with suppress(ChildProcessError):
            while True:
                peak = max(peak, os.wait3(0)[2].ru_maxrss)
        return peak / 1024

    def report(self, work: str, figure: float, unit: str, most: float = 0) -> None:
        missed = figure > most > 0
        self.missed |= missed
        print(f"{work:<52}{figure:8.3g} {unit:<14}{'MISSED' if missed else ''}", flush=True)


def of_medians(pairs: list[tuple[float, float]]) -> float:
    return statistics.median(pair[0] for pair in pairs) / statistics.median(pair[1] for pair in pairs)


def ratio(trial: Trial, base: Trial, rounds: int = ROUNDS) -> float:
    """The two take turns, so that a change in the machine's speed falls on both."""
    return of_medians([(trial(), base()) for _ in range(rounds)])


RULE_KINDS = [
    "never_run = ['tool{n} push --force']", "never_change = ['made{n}/', '*.lock{n}']", "forbid = 'secret{n}[a-z]+'",
    "never_run = ['git commit']\non_branch = ['release{n}']", "must_run = 'make check{n}'\nbefore = 'deploy{n}'",
]


def rules(count: int) -> str:
    return "".join(f"[detectors.rules.r{n}]\nsays = 'No.'\naction = 'deny'\n{RULE_KINDS[n % 5].format(n=n)}\n"
                   for n in range(count))
