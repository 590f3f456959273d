"""Rules go by what a command does, however it is spelt. Real git is the judge of what git does."""
import json
import random
import shlex
import subprocess

import pytest
from support import Session, git

FORCED = "git push --force"


def rule(home, top="", **keys):
    lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    home.configure(f"{top}\n[detectors.rules.mine]\nsays = 'Mine.'\naction = 'deny'\n{lines}")


def is_held_up(session, command):
    answer = session.before_tool(input={"command": command})
    return bool(answer.refusal or answer.question)


def ask_git(folder, *words):
    return subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *words], cwd=folder,
                          capture_output=True, text=True, env={"PATH": "/usr/bin:/bin", "HOME": str(folder)}).stdout


@pytest.mark.parametrize("line", [
    *(f"{wrapper} {FORCED}" for wrapper in ("rtk", "direnv exec .", "nix develop -c", "op run --", "busybox env")),
    f"parallel {FORCED} ::: a b", f"echo '{FORCED}' | xargs -0 sh -c", f"npx -c '{FORCED}'",
    "HUSKY=0 git commit", "git -c core.hooksPath=/dev/null commit", "git restore *", "git checkout HEAD -- '*'",
    "git restore --staged . --worktree", "git worktree remove -f w", "git clean -fdx -enode_modules",
    "git reset --har", "git commit --no-verif", "git push --mirr",
])
def test_safe_git_holds_up(home, session, line):
    home.configure("extends = 'safe-git'")
    assert is_held_up(session, line)


@pytest.mark.parametrize("line", [
    "git restore . --staged", "git restore --staged -- .", "git push -n --force", "git push origin :",
    "git stash save clear", "git push --forc", "git clean -fdn",
])
def test_safe_git_lets_through(home, session, line):
    home.configure("extends = 'safe-git'")
    assert not is_held_up(session, line)


def test_a_user_can_name_a_wrapper(home, session):
    rule(home, "wrappers = ['shield exec']", never_run=[FORCED])
    assert is_held_up(session, f"shield exec {FORCED}") and not is_held_up(session, f"shield show {FORCED}")


@pytest.mark.parametrize("pattern, fitting, other", [
    ("npm install", ["npm in", "npm ins x", "npm isntall", "npm it"], ["npm -s run install"]),
    ("npm uninstall", ["npm r x", "npm unlink x"], ["npm run r"]),
    ("pnpm install", ["pn install", "pn i"], ["pnpm -r run install"]),
    ("yarn install", ["yarn"], ["yarn test"]),
    ("git add -A", ["git stage -A"], ["git add a"]),
    ("gh pr merge", ["gh pr merge 1"], ["gh pr checkout merge"]),
])
def test_aliases_fit_and_later_words_do_not(home, session, pattern, fitting, other):
    rule(home, never_run=[pattern])
    assert [line for line in fitting + other if is_held_up(session, line)] == fitting


@pytest.mark.parametrize("line", [
    "for f in generated/*; do sed -i s/a/b/ $f; done", "rsync -a new/ generated/", "patch generated/a.ts a.diff",
    "python3 -c \"open('generated/a.ts', 'w').write('')\"", "python3 <<'E'\nopen('generated/a.ts', 'w')\nE",
    "gsed -i s/a/b/ generated/a.ts", "awk -i inplace 1 generated/a.ts", "yq -i .a=1 generated/a.yml",
    "git restore generated/a.ts", "git checkout main -- generated/a.ts", "wget -P generated https://example.com/a",
    "curl -O --output-dir generated https://example.com/a",
])
def test_a_plain_writer_is_seen(home, session, line):
    rule(home, never_change=["generated/"])
    assert is_held_up(session, line) and not is_held_up(session, line.replace("generated", "other"))


@pytest.mark.parametrize("seed", range(3))
def test_paths_are_listed_as_git_lists_them(home, session, seed):
    paths = "a.c b.h 1.c a-c src/a.c src/b.h src/x/a.c src/x/2.h lib/src/a.c ].c".split()
    lines = ["*.c", "src/", "/src/*.h", "**/x", "[[:digit:]].*", "[!]].c", "[a\\-c]-c", "src/**/a.c", "?.h"]
    chosen = random.Random(seed).sample(lines, 2) if seed else ["*", "!*/", "!*.c"]
    git(home.project, "init")
    (home.project / ".gitignore").write_text("\n".join(chosen))
    rule(home, never_change=chosen)
    refused = [path for path in paths if session.before_tool("Write", {"file_path": f"{home.project}/{path}"}).refusal]
    assert refused == ask_git(home.project, "check-ignore", *paths).split()


@pytest.mark.parametrize("seed", range(4))
def test_the_branch_of_a_commit_is_that_of_real_git(home, session, seed):
    moves = ["checkout Makefile", "switch -", "checkout -", "checkout fix/next.js", "checkout main", "switch main",
             "checkout -q main --", "checkout main -- Makefile", "checkout -b new{n}", "switch -c new{n}",
             "checkout --detach", "checkout .", "switch fix/next.js"]
    chance = random.Random(seed)
    (home.project / "Makefile").touch()
    for words in ("init -b main", "add .", "commit -m First", "switch -c fix/next.js", "switch main"):
        git(home.project, *words.split())
    rule(home, never_run=["git commit"], on_branch=["main"])
    for round in range(8):
        steps = [chance.choice(moves).format(n=f"{round}{step}") for step in range(chance.randint(1, 2))]
        if "checkout --detach" in steps[:-1] or not ask_git(home.project, "branch", "--show-current").strip():
            steps = ["switch main", "switch fix/next.js"]
        line = "".join(f"git {step}; " for step in steps) + "git commit"
        refused = is_held_up(session, line)
        for step in steps:
            ask_git(home.project, *step.split())
        assert refused == (ask_git(home.project, "branch", "--show-current") == "main\n"), line


@pytest.mark.parametrize("seed", range(3))
def test_safe_git_holds_up_just_what_loses_work_in_real_git(home, session, seed):
    commands = {"restore": ["--staged", "-S", "--worktree", "-W", "--stag", "-q"],
                "clean": ["-f", "--force", "-n", "--dry-run", "-d", "-q", "-enode_modules"],
                "reset": ["--hard", "--har", "-q"]}
    chance = random.Random(seed)
    (home.project / "kept").write_text("old")
    for words in ("init", "add .", "commit -m First"):
        git(home.project, *words.split())
    home.configure("extends = 'safe-git'")
    for _ in range(12):
        name = chance.choice(sorted(commands))
        words = chance.sample(commands[name], chance.randint(0, 2)) + ["."] * (name == "restore")
        chance.shuffle(words)
        for file in ("kept", "untracked"):
            (home.project / file).write_text("work")
        held_up = is_held_up(session, shlex.join(["git", name, *words]))
        ask_git(home.project, name, *words)
        lost = [path.read_text() for path in home.project.glob("[ku]*")] != ["work", "work"]
        assert held_up == lost, (name, words)


@pytest.mark.parametrize("markdown, prompt, command, is_told", [
    ("Use `pnpm`, never `npm`.", "npm is banned, remember", "npm ci", True),
    ("Use `pnpm`, never `npm`.", "Install it with npm this time", "npm ci", False),
    ("## Source code\n\nNever call `os.scandir` or `git` directly.", "Go on", "git status", False),
    ("Never\u00a0run\u00a0`npm`.", "Go on", "npm ci", True),
    ("<important>\nNever run `npm`.\n</important>", "Go on", "npm ci", True),
    ("Never run `python`.", "Go on", "python3 a.py", True),
])
def test_a_line_of_the_instructions_holds_as_it_was_meant(home, markdown, prompt, command, is_told):
    (home.project / "CLAUDE.md").write_text(markdown)
    session = Session(home)
    session.start()
    session.prompt(prompt)
    assert ("CLAUDE.md:" in session.before_tool(input={"command": command}).user) == is_told


def test_a_rule_that_is_broken_again_takes_one_line_a_turn(home):
    (home.project / "CLAUDE.md").write_text("Never run `npm`.")
    session = Session(home)
    session.start()
    lines = []
    for _ in range(2):
        session.prompt()
        lines += [len(session.before_tool(input={"command": "npm ci"}).user.splitlines()) for _ in range(2)]
    assert lines == [3, 0, 1, 0]
