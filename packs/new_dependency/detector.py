"""This detector tells you when the model is about to add a dependency to the project."""
import json
import os
import re
import sys
from typing import Any

Table = dict[str, Any]

# For each program, these are the words that add a package, and the file that then lists it.
INSTALLERS = {
    "npm": ("install i add", "package.json"),
    "pnpm": ("install i add", "package.json"),
    "yarn": ("add", "package.json"),
    "bun": ("install i add", "package.json"),
    "uv": ("add", "pyproject.toml"),
    "poetry": ("add", "pyproject.toml"),
    "cargo": ("add", "Cargo.toml"),
    "go": ("get", "go.mod"),
    "bundle": ("add", "Gemfile"),
}
# With one of these, the project's list stays as it is, or only its versions change.
ADDS_NOTHING = {"-g", "--global", "--no-save", "--dry-run", "-u", "--help", "-h"}
TAKES_A_VALUE = {"--filter", "-F", "--features", "-p", "--package", "-w", "--workspace", "--cwd", "--prefix", "-C",
                 "--dir", "--group", "-G", "--optional", "--registry", "--rename", "--path", "--git", "--branch",
                 "--rev", "--tag", "-r", "--index", "--version", "--target", "--omit", "--loglevel", "--cache"}
PACKAGE = re.compile(r"(@?[A-Za-z][\w./-]*)(?:[@=<>~!\[].*)?")

# Each pattern finds the dependencies in a part of such a file.
MANIFESTS = {
    "package.json": r'"(?!(?:version|node|npm|pnpm|bun|yarn|vscode)")(@?[a-z][\w./-]*)": *"(?:[\^~]|>=)?\d+\.[^" ]*"',
    "requirements.txt": r"^([A-Za-z][\w.-]*) *(?:[=<>~!\[;#].*)?$",
    "pyproject.toml": r"""["']([A-Za-z][\w.-]*)(?:\[.*?\])? *[=<>~!]=? *\d""",
    "Cargo.toml": r'^(?!(?:rust-)?version|edition|resolver)([\w-]+) *= *'
                  r'(?:"[\^~=]?\d|\{(?!.*\bpath\b).*\b(?:version|git)\b)',
    "go.mod": r"^(?:require)?\s+([\w-]+\.[\w./-]+) v\d\S*$",
    "Gemfile": r"""^\s*gem ["']([\w-]+)""",
}


def listed_in(manifest: str, text: str) -> set[str]:
    return set(re.findall(MANIFESTS[manifest], text, re.MULTILINE))


def on_disk(path: str, session: Table) -> str:
    """Under a scan, the disk shows the project as it is today, and not as it was."""
    try:
        with open(os.devnull if session["read_only"] else path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def is_in_project(path: str, session: Table) -> bool:
    """A trial in a temporary folder adds nothing to the project."""
    return any((path + "/").startswith(f"{top}/") for top in (session["project"], session["repository"]) if top)


def added_by_command(command: Table, session: Table) -> set[str]:
    arguments: list[str] = command["arguments"]
    if command["program"] not in INSTALLERS or ADDS_NOTHING.intersection(arguments):
        return set()
    verbs, manifest = INSTALLERS[command["program"]]
    words = [word for before, word in zip(["", *arguments], arguments)
             if not word.startswith("-") and before not in TAKES_A_VALUE]
    if not words or words[0] not in verbs.split() or not is_in_project(command["folder"], session):
        return set()
    names = {found[1] for word in words[1:] if (found := PACKAGE.fullmatch(word)) and "@workspace:" not in word}
    present = listed_in(manifest, on_disk(f"{command['folder']}/{manifest}", session))
    # `go get` also moves a module to another version, which is the likelier meaning if it names one.
    if manifest == "go.mod" and not present and any(re.search("@(?!latest)", word) for word in words):
        return set()
    # Go also takes a package within a module.
    return {name for name in names if not any(f"{name}/".startswith(f"{old}/") for old in present)}


def added_by_edit(event: Table, session: Table) -> set[str]:
    path: str = event["target"]
    manifest = re.sub(r"^requirements.*\.txt$", "requirements.txt", os.path.basename(path))
    if manifest not in MANIFESTS or not is_in_project(path, session):
        return set()
    before = listed_in(manifest, event.get("removed") or "") | listed_in(manifest, on_disk(path, session))
    return listed_in(manifest, event.get("written") or "") - before


def handle(question: Table) -> Table:
    event, session = question["event"], question["session"]
    names = added_by_edit(event, session) if event["action"] == "write" else set()
    for command in question.get("commands", []):
        names |= added_by_command(command, session)
    told: list[str] = question["state"] or []
    news = sorted(names.difference(told))
    if not news:
        return {}
    brief = f"The model is adding {'a dependency' if len(news) == 1 else f'{len(news)} dependencies'}."
    evidence = ", ".join(news)
    message = f"{brief}\n  {evidence}\n  Check that each is the package that you expect, and that you want it."
    finding = {"code": "new_dependency", "message": message, "brief": brief, "quotes": news,
               "fields": {"packages": news, "names": evidence}}
    return {"findings": [finding], "state": (told + news)[-200:]}


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(handle(json.loads(line))), flush=True)
