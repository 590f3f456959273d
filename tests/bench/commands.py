"""Times each command that users call, in a home with little in it and in one with much."""
import json
import os
import statistics

from measure import CANARY, Bench, rules

COMMANDS = [
    "status", "status --since 12h", "status --session {id}", "scan {path}", "scan {path} --fail-on critical",
    "scan {path} --html report.html", "rules", "rules try git push", "rules learn --yes --dry-run", "validate", "test",
    "doctor", "plugins", "mute --session {id}", "unmute --session {id}", "handoff write {id}", "handoff list",
    "pin list", "install --yes --dry-run", "uninstall --yes --dry-run",
    "add ./mine --yes; remove mine --yes",
]


def furnish(bench: Bench, times: int) -> dict[str, object]:
    """Fills the home, and gives the words that name one of its sessions."""
    model = f"[model]\ntype = 'exec'\ncommand = ['/bin/echo', '{json.dumps({'rules': []})}']\n"
    case = "[[tests]]\nname = 't{}'\nevents = [{{kind = 'before_prompt', text = 'Go on.'}}]\nexpect = []\n"
    (bench.claude / "canary.toml").write_text(model + rules(5 * times) + "".join(map(case.format, range(times))))
    (bench.root / "CLAUDE.md").write_text("".join(f"- Never run `thing{n}`.\n" for n in range(10 * times)))
    os.chdir(bench.root)
    bench.time(CANARY, "install", "--yes")
    bench.time(CANARY, "new", "detector", "mine", "--python")
    for n in range(10 * times):
        (bench.root / f"mine/note{n}.txt").write_text("A file of the pack.")
    for _ in range(2 * times):
        bench.session(10_000)
    transcript = bench.session(500_000 * times)
    return {"id": transcript.id, "path": transcript.path}


def milliseconds(bench: Bench, command: str) -> float:
    os.chdir(bench.root)
    return 1000 * statistics.median(sum(bench.time(CANARY, *part.split()) for part in command.split(";"))
                                    for _ in range(5))


def commands(small: Bench, large: Bench) -> None:
    names = {small: furnish(small, 1), large: furnish(large, 20)}
    print("Each command, with 3 sessions, 5 rules and 0.5 MB, and with twenty times that:")
    for command in COMMANDS:
        times = [milliseconds(bench, command.format(**words)) for bench, words in names.items()]
        print(f"  {command:<50}{times[0]:8.1f} ms{times[1]:8.1f} ms", flush=True)
