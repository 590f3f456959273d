"""Measures whole processes against /bin/true. scripts/bench runs it; docs/performance.md has the method."""
import ctypes
import json
import os
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from transcript import CodexTranscript, GeminiTranscript, Transcript

CANARY = sys.argv[1]
LARGE = int(sys.argv[2]) << 20
NPX = sys.argv[3]
PACK = Path(__file__).resolve().parents[2] / "npm/pack.py"
SHARED = Path(__file__).resolve().parents[3] / "shared"
# In one process, so that Python's start counts once.
REFERENCE = """
import sys
sys.path.insert(0, sys.argv[1])
import reference
for path in sys.argv[2:]:
    reference.summarise(reference.main_chain(path))
"""
ROUNDS = 200
PR_SET_CHILD_SUBREAPER = 36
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

    def report(self, work: str, figure: float, unit: str, most: float = 0, least: float = 0) -> None:
        missed = figure < least or figure > most > 0
        self.missed |= missed
        print(f"{work:<52}{figure:8.3g} {unit:<14}{'MISSED' if missed else ''}", flush=True)


def of_medians(pairs: list[tuple[float, float]]) -> float:
    return statistics.median(pair[0] for pair in pairs) / statistics.median(pair[1] for pair in pairs)


def ratio(trial: Trial, base: Trial, rounds: int = ROUNDS) -> float:
    """The two take turns, so that a change in the machine's speed falls on both."""
    return of_medians([(trial(), base()) for _ in range(rounds)])


def quiet_hooks(bench: Bench, kind: type[Transcript], rounds: int = 2 * ROUNDS) -> None:
    events = kind.prompt_event, kind.tool_event, kind.stop_event
    # The machine has fast and slow spells of a second or so, which must not fall on one event alone.
    trials = {event: bench.quiet_hook(bench.session(100_000, kind), event) for event in events}
    pairs = [{event: (trial(), bench.time("/bin/true")) for event, trial in trials.items()} for _ in range(rounds)]
    for event in events:
        times = of_medians([pair[event] for pair in pairs])
        bench.report(f"A quiet {event} hook of {kind.client}", times, "x /bin/true", most=6)


def hooks(bench: Bench, large: Transcript) -> None:
    def true() -> float:
        return bench.time("/bin/true")

    bench.report("/bin/true", 1000 * statistics.median(true() for _ in range(ROUNDS)), "ms")
    for kind in (Transcript, CodexTranscript, GeminiTranscript):
        quiet_hooks(bench, kind)
    on_large, on_small = (bench.quiet_hook(each, "UserPromptSubmit") for each in (large, bench.session(100_000)))
    bench.report("The same on the large transcript", ratio(on_large, on_small), "x 100 KB", most=1.2)
    payload = json.dumps({"session_id": large.id})
    bench.report(
        "statusline", ratio(lambda: bench.time(CANARY, "statusline", stdin=payload), true), "x /bin/true", most=2.5
    )
    display = bench.payload(large, "MessageDisplay", delta=f"The last line of a reply.\n\n{bench.token}", final=True)

    def hide_token() -> float:
        took = bench.time(CANARY, "hook", stdin=display)
        assert "The last line" in bench.output and bench.token not in bench.output
        return took

    bench.report("The hook that hides the token", ratio(hide_token, true), "x /bin/true", most=2.5)
    bench.report(
        "The first hook on the large transcript",
        ratio(lambda: bench.first_hook(large), true, 20),
        "x /bin/true",
        most=100,
    )


RULE_KINDS = [
    "never_run = ['tool{n} push --force']", "never_change = ['made{n}/', '*.lock{n}']", "forbid = 'secret{n}[a-z]+'",
    "never_run = ['git commit']\non_branch = ['release{n}']", "must_run = 'make check{n}'\nbefore = 'deploy{n}'",
]


def rules(count: int) -> str:
    return "".join(f"[detectors.rules.r{n}]\nsays = 'No.'\naction = 'deny'\n{RULE_KINDS[n % 5].format(n=n)}\n"
                   for n in range(count))


def growth(bench: Bench) -> None:
    """Each input has a usual size, which is already that of a large real one, and then ten times that."""
    config = bench.claude / "canary.toml"
    guard = "extends = 'safe-git'\n[detectors.rules.a]\nsays = 'No.'\nnever_change = ['*']\non_branch = ['x']\n"

    def call(command: str, toml: str = guard, result: int = 0) -> float:
        config.write_text(toml)
        transcript = bench.session(10_000)
        transcript.append(transcript.large_result(result))
        took = bench.hook(transcript, "PreToolUse", tool_name="Bash", tool_input={"command": f"{command}; git push -f"})
        assert "no_force_push" in bench.output and "could not be checked" not in bench.output
        return took

    def start(lines: int) -> float:
        text = "".join(f"- Never use `thing{n}` for the parts that are not ready. It is slow.\n" for n in range(lines))
        (bench.root / "CLAUDE.md").write_text(text)
        took = bench.hook(Transcript(bench.folder, bench.root, bench.token), "SessionStart", source="startup")
        assert "systemMessage" not in bench.output
        return took

    inputs: dict[str, Callable[[int], float]] = {
        "160 commands in a call": lambda times: call("; ".join(f"git mv a{n} b{n}" for n in range(160 * times))),
        "200 paths in a command": lambda times: call("rm " + " ".join(f"src/{n}/a.c" for n in range(200 * times))),
        "50 rules": lambda times: call("touch a", guard + rules(50 * times)),
        "a result of 30 KB": lambda times: call("ls", result=30_000 * times),
        "an instruction file of 150 rules": lambda times: start(150 * times),
    }
    for name, trial in inputs.items():
        bench.report(f"Ten times {name}", ratio(partial(trial, 10), partial(trial, 1), 15), "x the time", most=12)
    (bench.root / "CLAUDE.md").unlink()
    config.write_text(rules(50))
    quiet = bench.quiet_hook(bench.session(100_000), "PreToolUse")
    times = ratio(quiet, lambda: bench.time("/bin/true"))
    bench.report("A quiet PreToolUse hook with 50 rules", times, "x /bin/true", most=8)
    config.unlink()


def scan_with_a_script(bench: Bench, field: list[str]) -> None:
    subprocess.run([CANARY, "new", "detector", "mine", "--python"], cwd=bench.root, env=bench.env, check=True,
                   stdout=subprocess.DEVNULL)
    scan = partial(bench.time, CANARY, "scan", "--json", *field)
    times = ratio(partial(scan, "--config", str(bench.root / "mine/canary.toml")), scan, 7)
    bench.report("That scan with one Python detector", times, "x without it", most=5)


def scans(bench: Bench, large: Transcript) -> None:
    def on_one_core(*command: str) -> Trial:
        def trial() -> float:
            cores = os.sched_getaffinity(0)
            os.sched_setaffinity(0, {min(cores)})  # the command inherits it
            try:
                return bench.time(*command)
            finally:
                os.sched_setaffinity(0, cores)

        return trial

    def cached_scan(transcript: Transcript) -> Trial:
        def trial() -> float:
            bench.time("/usr/bin/cksum", str(transcript.path))  # an idle file may have left the page cache
            return on_one_core(*scan, str(transcript.path))()

        return trial

    scan = (CANARY, "scan", "--json")
    paths = [str(bench.session(LARGE // 32).path) for _ in range(4)]
    if (SHARED / "field").exists():
        with tarfile.open(SHARED / "field/transcripts.tar.xz") as archive:
            archive.extractall(bench.root / "field")
        field = [str(path) for path in sorted((bench.root / "field").rglob("*.jsonl"))]
        reference = on_one_core(sys.executable, "-B", "-c", REFERENCE, str(SHARED / "corpus"), *field)
        speed = ratio(reference, on_one_core(*scan, *field), 21)
        bench.report("scan of real sessions on one core", speed, "x reference.py", least=2)
        scan_with_a_script(bench, field)
    else:
        print("scan against reference.py: skipped, since the sessions are not beside this checkout")
    bench.report(
        f"scan on {len(os.sched_getaffinity(0))} cores",
        ratio(on_one_core(*scan, *paths), lambda: bench.time(*scan, *paths), 5),
        "x one core",
    )
    bench.report(
        "Peak memory of scan on the large transcript", bench.megabytes("scan", "--json", str(large.path)), "MB", most=32
    )
    tenth = bench.session(LARGE // 10)
    bench.report("Peak memory of scan on a tenth of it", bench.megabytes("scan", "--json", str(tenth.path)), "MB")
    growth = ratio(cached_scan(large), cached_scan(tenth), 5)
    bench.report("scan of the large transcript", growth, "x that tenth", most=12)


def daemon(bench: Bench, config: str) -> None:
    (bench.claude / "canary.toml").write_text(config)
    with subprocess.Popen([CANARY, "watch"], env=bench.env, stdout=subprocess.PIPE) as watch:
        try:
            time.sleep(2)
            before = int(Path(f"/proc/{watch.pid}/schedstat").read_text().split()[0])
            time.sleep(20)
            spent = int(Path(f"/proc/{watch.pid}/schedstat").read_text().split()[0]) - before
            bench.report(
                f"The idle daemon, {'polling' if config else 'with file events'}", spent / 20e7, "% of a core", most=0.1
            )
        finally:
            watch.terminate()


def memory(bench: Bench, large: Transcript) -> None:
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # a hook does not wait for its worker
    shutil.rmtree(bench.claude / "canary/sessions")
    payload = bench.payload(large, "UserPromptSubmit", prompt="Go on.")
    bench.report("Peak memory of the first hook on it", bench.megabytes("hook", stdin=payload), "MB", most=16)
    shutil.rmtree(bench.claude / "canary/sessions")
    with subprocess.Popen(
        ["/usr/bin/time", "-f", "%M", CANARY, "daemon", "run"], env=bench.env, stderr=subprocess.PIPE
    ) as run:
        time.sleep(1)
        large.append(large.turn()[0])
        time.sleep(2)
        assert (bench.claude / f"canary/sessions/{large.id}.json").exists()
        bench.time(CANARY, "daemon", "stop")
        bench.report("Peak memory of the daemon that meets it", int(run.communicate()[1]) / 1024, "MB", most=16)


def state_size(bench: Bench) -> None:
    transcript = bench.session(10_000)
    for _ in range(2000):
        bench.quiet_hook(transcript, "UserPromptSubmit")()
    size = (bench.claude / f"canary/sessions/{transcript.id}.json").stat().st_size
    bench.report("A session's state after 2,000 turns", size / 1000, "KB", most=100)


def install_with_npx(bench: Bench) -> None:
    """From packages on disk, with an empty npm cache, until a hook has given the model its token."""
    home, dist = bench.root / "npx", bench.root / "dist"
    target = {"x86_64": "linux-x64", "aarch64": "linux-arm64"}[os.uname().machine]
    subprocess.run([sys.executable, PACK, dist, target, Path(CANARY).parents[1]], check=True)
    packages = [f"--package={path}" for path in dist.glob("npm/*.tgz")]
    env = {"HOME": str(home), "CLAUDE_CONFIG_DIR": str(home / ".claude"), "PATH": f"{Path(NPX).parent}:/usr/bin:/bin"}
    start = {"session_id": "s", "transcript_path": str(home / "s.jsonl"), "hook_event_name": "SessionStart"}
    home.mkdir()

    began = time.perf_counter()
    subprocess.run([NPX, "--yes", "--offline", *packages, "canary", "install", "--yes"], env=env, cwd=home, check=True,
                   stdout=subprocess.DEVNULL)
    hook = json.loads((home / ".claude/settings.json").read_text())["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    assert "Canary rule" in subprocess.check_output(hook, shell=True, input=json.dumps(start), env=env, text=True)
    bench.report("npx, from local packages to a guarded session", time.perf_counter() - began, "s", most=10)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        install_with_npx(bench)
        large = bench.session(LARGE)
        os.sync()
        hooks(bench, large)
        growth(bench)
        scans(bench, large)
        state_size(bench)
        memory(bench, large)
        for _ in range(200):
            bench.session(10_000)
        for config in ("", "file_events = false"):
            daemon(bench, config)
        return int(bench.missed)


if __name__ == "__main__":
    sys.exit(main())
