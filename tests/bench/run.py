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
from collections.abc import Callable
from functools import partial
from pathlib import Path

from commands import commands
from measure import CANARY, ROUNDS, Bench, Trial, of_medians, ratio, rules
from transcript import CodexTranscript, GeminiTranscript, Transcript

LARGE = int(sys.argv[2]) << 20
NPX = sys.argv[3]
CCUSAGE = sys.argv[4]
PACK = Path(__file__).resolve().parents[2] / "npm/pack.py"
SHARED = Path(__file__).resolve().parents[3] / "shared"
PR_SET_CHILD_SUBREAPER = 36


def quiet_hooks(bench: Bench, kind: type[Transcript], rounds: int = 2 * ROUNDS, setting: str = "") -> None:
    events = kind.prompt_event, kind.tool_event, kind.stop_event
    # The machine has fast and slow spells of a second or so, which must not fall on one event alone.
    trials = {event: bench.quiet_hook(bench.session(100_000, kind), event) for event in events}
    pairs = [{event: (trial(), bench.time("/bin/true")) for event, trial in trials.items()} for _ in range(rounds)]
    for event in events:
        times = of_medians([pair[event] for pair in pairs])
        bench.report(f"A quiet {event} hook of {kind.client}{setting}", times, "x /bin/true", most=6)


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


def with_review(bench: Bench) -> None:
    answer = json.dumps({"why": "", "sentence": "", "step": "", "confidence": 0})
    config = bench.claude / "canary.toml"
    config.write_text("detectors.review.enabled = true\n[model]\ntype = 'exec'\nrequests_per_day = 10_000\n"
                      f"command = ['/bin/echo', '{answer}']\n")
    quiet_hooks(bench, Transcript, ROUNDS, ", with review")
    config.unlink()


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
        (bench.root / "peer").mkdir()
        (bench.root / "peer/projects").symlink_to(bench.root / "field")
        peer = on_one_core("/usr/bin/env", f"PATH={Path(NPX).parent}", f"CLAUDE_CONFIG_DIR={bench.root}/peer", CCUSAGE,
                           "claude", "session", "--json", "--offline")
        times = ratio(on_one_core(*scan, *field), peer, 21)
        assert json.loads(bench.output)["totals"]["totalTokens"] > 0
        bench.report("scan of real sessions on one core", times, "x ccusage", most=1.3)
        scan_with_a_script(bench, field)
    else:
        print("scan against ccusage: skipped, since the sessions are not beside this checkout")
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


def status(bench: Bench) -> None:
    shutil.rmtree(bench.claude / "canary/sessions")
    for _ in range(200):
        transcript = bench.session(10_000)
        bench.quiet_hook(transcript, "UserPromptSubmit")()
    times = ratio(lambda: bench.time(CANARY, "status"), lambda: bench.time("/bin/true"), 50)
    bench.time(CANARY, "status")
    assert bench.output.count("working") == 200
    bench.report("status with 200 open sessions", times, "x /bin/true", most=50)
    request = json.dumps({"event": "show", "session": transcript.id})
    times = ratio(lambda: bench.time(CANARY, "mod", stdin=request), lambda: bench.time("/bin/true"))
    bench.report("An answer to the mod", times, "x /bin/true")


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
        with_review(bench)
        growth(bench)
        scans(bench, large)
        state_size(bench)
        memory(bench, large)
        status(bench)
        for config in ("", "file_events = false"):
            daemon(bench, config)
    with tempfile.TemporaryDirectory() as folder:
        commands(Bench(Path(folder) / "small"), Bench(Path(folder) / "large"))
    return int(bench.missed)


if __name__ == "__main__":
    sys.exit(main())
