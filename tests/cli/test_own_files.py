"""canary touches only what it made."""
import json
import os
import random
import subprocess
import time

import pytest
from support import Session, git
from support.releases import Release

NAMES = ["notes.md", "script.sh", "notes.json", "mine.lock", "mine.so", "canary-debug-notes.md", "canary-debug",
         "clone/src/main.c", "ideas/handoff.md", "a.b.json", "1.hook", "canary.log.old", "0.1.0/bin/canary"]
COMMANDS = [("install", "--yes", "--statusline"), ("install", "--yes", "--local", "--instruction"), ("doctor",),
            ("uninstall", "--yes"), ("uninstall", "--yes", "--local", "--purge"), ("uninstall", "--yes", "--purge"),
            ("handoff", "drop"), ("token", "rotate"), ("pin", "A fact."), ("mute",), ("scan",)]


def use(home):
    session = Session(home)
    session.start()
    session.turn("The token is dropped.")
    session.command("pin A fact.")
    return session


def scatter(home, choice, files):
    """Puts old files of the user's into folders that exist, and most of those are canary's."""
    folders = sorted(path for path in home.root.rglob("*") if path.is_dir() and "node_modules" not in path.parts)
    own = [path for path in folders if not {"share", "include"} & set(path.parts)]
    for folder in choice.sample(own, min(len(own), 12)) + choice.sample(folders, 3):
        path = folder / choice.choice(NAMES)
        if not os.path.lexists(path) and not any(part.is_file() for part in path.parents):
            path.parent.mkdir(parents=True, exist_ok=True)
            path = path.parent.resolve() / path.name
            files[path] = choice.choice(["", '{"version": 1}', f"Mine, {choice.random()}"])
            path.write_text(files[path])
            os.utime(path, (1, 1))


@pytest.mark.parametrize("seed", range(6))
def test_the_users_files_outlast_any_commands(home, seed):
    choice, files = random.Random(seed), {}
    release = Release(home, home.root / ".npm/_npx/1/node_modules/canary")
    home.configure("keep_days = 0.00001\nkeep_megabytes = 0.001")
    release.run("install", "--yes")
    for _ in range(8):
        use(home)
        scatter(home, choice, files)
        if choice.random() < 0.4:
            release.change()
        command = choice.choice(COMMANDS)
        subprocess.run([release.program, *command], env=home.env, cwd=home.project, capture_output=True, timeout=60)
    for scope in ("--local", "--global"):
        release.run("uninstall", "--yes", scope, "--purge")
    assert {path: path.exists() and path.read_text() for path in files} == files
    assert not (home.claude / "canary-token").exists() and not (home.data / "pins.json").exists()


def test_purge_empties_a_linked_folder_of_its_own_files_only(home):
    dotfiles = home.root / "dotfiles"
    dotfiles.mkdir()
    (dotfiles / "detector.py").write_text("mine")
    home.data.symlink_to(dotfiles)
    home.succeed("install", "--yes")
    session = use(home)
    copy = dotfiles / f"sessions/{session.id}.before.json"
    copy.write_text((dotfiles / f"sessions/{session.id}.json").read_text())
    home.calls(1)
    home.succeed("uninstall", "--yes", "--purge")
    assert home.data.is_symlink()
    assert {path for path in dotfiles.rglob("*") if path.is_file()} == {dotfiles / "detector.py", copy}


def untracked(folder):
    return subprocess.check_output(["git", "status", "--porcelain", "-uall"], cwd=folder, text=True)


@pytest.mark.parametrize("scope", ["--local", "--global"])
def test_no_backup_lands_where_git_would_take_it(home, scope):
    top = home.project if scope == "--local" else home.root
    settings = top / ".claude" / ("settings.local.json" if scope == "--local" else "settings.json")
    settings.parent.mkdir(exist_ok=True)
    settings.write_text(json.dumps({"env": {"API_KEY": "hunter2"}}))
    git(top, "init")
    (top / ".gitignore").write_text(settings.name)
    said = home.succeed("install", "--yes", scope) + home.succeed("uninstall", "--yes", scope)
    assert "backup" not in untracked(top)
    backups = [line.removeprefix("The old file is kept as ") for line in said.splitlines() if "kept as" in line]
    assert len(backups) == 2 and all("hunter2" in open(backup).read() for backup in backups)


def test_a_backup_that_an_earlier_release_left_in_a_repository_is_moved_away(home):
    git(home.project, "init")
    home.succeed("install", "--yes", "--local")
    old = home.project / f".claude/settings.local.json.canary-backup-{time.strftime('%Y%m%d-%H%M%S')}"
    old.write_text("hunter2")
    assert f"{old} may hold keys" in home.run("doctor").stdout
    home.succeed("install", "--yes")
    assert not old.exists() and [path.read_text() for path in (home.data / "backups").glob("*.json*")] == ["hunter2"]
