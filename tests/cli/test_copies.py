"""The copies of the program that `canary install` keeps, and upgrades from one to the next."""
import json
import shutil
import subprocess
import threading

import pytest
from support import Session, wait_for
from support.releases import Release


@pytest.fixture
def release(home):
    """A program in one of npm's folders."""
    return Release(home, home.root / ".npm/_npx/1/node_modules/canary")


def versions(home):
    return {path for path in (home.root / ".local/libexec/canary").iterdir() if path.is_dir() and not path.is_symlink()}


def hook_command(home):
    return json.loads((home.claude / "settings.json").read_text())["hooks"]["Stop"][0]["hooks"][0]["command"]


def run_hook(home, payload):
    done = subprocess.run(hook_command(home), shell=True, input=payload, env=home.env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def installed(home, *args, **env):
    return subprocess.run([home.root / ".local/bin/canary", *args], env=home.env | env, cwd=home.project, check=True,
                          capture_output=True, text=True).stdout


def test_hooks_outlast_npms_folders(home, release):
    assert "add " + str(home.root / ".local/bin") + " to your PATH" in release.run("install", "--yes")
    assert "already" in release.run("install", "--yes") and len(versions(home)) == 1
    shutil.rmtree(home.root / ".npm")
    assert "Canary rule" in run_hook(home, Session(home).payload("SessionStart"))
    assert "No faults" in installed(home, "doctor") and "already" in installed(home, "install", "--yes")
    assert (home.root / ".local/share/man/man1/canary.1").read_text().startswith(".TH")

    assert f"-Dcanary_ROOT={home.root}/.local/libexec/canary/current" in installed(home, "new", "detector", "mine")


@pytest.mark.parametrize("args, answers", [(["--dry-run"], ""), ([], "\n\n\nn\n\nn\nn\n")])
def test_nothing_is_copied_without_a_yes(home, release, args, answers):
    done = subprocess.run([release.program, "install", *args], env=home.env, input=answers, capture_output=True,
                          text=True)
    assert "Copy canary" in done.stdout and "Nothing was changed" in done.stdout
    assert not (home.root / ".local").exists()


def test_a_copy_that_fails_wires_nothing(home, release):
    (home.root / ".local").touch()
    done = subprocess.run([release.program, "install", "--yes"], env=home.env, capture_output=True, text=True)
    assert done.returncode == 1 and f"{home.root}/.local" in done.stderr
    assert not (home.claude / "settings.json").exists()


@pytest.mark.parametrize("in_place", [False, True], ids=["from a copy", "from an install in place"])
def test_no_hook_notices_an_upgrade(home, release, in_place):
    first = Release(home, home.root / ".local") if in_place else release
    first.run("install", "--yes")
    command, answers, done = hook_command(home), [], threading.Event()

    def keep_starting_sessions():
        while not done.is_set():
            answers.append(subprocess.run(command, shell=True, input=Session(home).payload("SessionStart"),
                                          env=home.env, capture_output=True, text=True))

    hooks = threading.Thread(target=keep_starting_sessions)
    hooks.start()
    try:
        for _ in range(6):
            release.change().run("install", "--yes")
    finally:
        done.set()
        hooks.join()
    assert len(answers) > 1
    for answer in answers:
        assert (answer.returncode, answer.stderr) == (0, "")
        assert "Canary rule" in answer.stdout and "systemMessage" not in answer.stdout


def test_a_version_goes_once_it_is_neither_the_previous_one_nor_running(home, release):
    release.run("install", "--yes")
    [first] = versions(home)
    with subprocess.Popen([first / "bin/canary", "install"], env=home.env, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as waiting:
        waiting.stdout.read(1)
        for _ in range(3):
            release.change().run("install", "--yes")
        assert first in versions(home) and len(versions(home)) == 3
    release.change().run("install", "--yes")
    assert first not in versions(home) and len(versions(home)) == 2


def test_installing_again_mends_a_damaged_copy_and_drops_links_to_files_that_are_gone(home, release):
    release.run("install", "--yes")
    (home.root / ".local/libexec/canary/current/lib/canary/loops.so").write_bytes(b"")
    (release.folder / "share/canary/canary.toml").unlink()
    release.run("install", "--yes")
    assert "No faults" in installed(home, "doctor")
    assert [path.name for path in (home.root / ".local/share/canary").iterdir()] == ["canary.schema.json"]


def test_a_plugin_that_the_user_put_beside_the_old_program_is_still_found(home, release):
    old = Release(home, home.root / ".local")
    mine = shutil.copy(old.folder / "lib/canary/loops.so", old.folder / "lib/canary/mine.so")
    home.configure('pipelines.mine = {detectors = ["mine"], sinks = ["system_message"]}')
    release.run("install", "--yes")
    assert old.program.is_symlink() and "No faults" in installed(home, "doctor")
    installed(home, "uninstall", "--yes", "--purge")
    assert [path for path in old.folder.rglob("*") if not path.is_dir()] == [mine]


def test_another_program_of_the_same_name_stays(home, release):
    theirs = home.root / ".local/bin/canary"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("theirs")
    assert f"{theirs} is not this installer's" in release.run("install", "--yes")
    assert "Canary rule" in run_hook(home, Session(home).payload("SessionStart"))
    release.run("uninstall", "--yes", "--purge")
    assert theirs.read_text() == "theirs" and [path for path in (home.root / ".local").rglob("*canary*")] == [theirs]


@pytest.mark.parametrize("other", ["project", "Claude Code folder"])
def test_purge_removes_the_copy_only_when_nothing_runs_it(home, release, other):
    scope, env = (["--local"], {}) if other == "project" else ([], {"CLAUDE_CONFIG_DIR": str(home.root / "work")})
    release.run("install", "--yes")
    installed(home, "install", "--yes", *scope, **env)
    assert "still runs it" in installed(home, "uninstall", "--yes", "--purge") and versions(home)
    assert "--purge` removes it" in installed(home, "uninstall", "--yes", *scope, **env) and versions(home)
    installed(home, "uninstall", "--yes", "--purge", *scope, **env)
    assert not (home.root / ".local").exists() and list(home.project.iterdir()) == []


def test_a_copy_outside_the_home_is_for_everybody_and_purge_leaves_it(home, tmp_path_factory):
    prefix = tmp_path_factory.mktemp("it's shared").resolve()
    home.succeed("install", "--yes", "--prefix", prefix)
    assert "Canary rule" in run_hook(home, Session(home).payload("SessionStart"))
    assert all(path.stat().st_mode & 0o004 for path in (prefix / "libexec/canary/current").resolve().rglob("*"))
    said = subprocess.check_output([prefix / "bin/canary", "uninstall", "--yes", "--purge"], env=home.env, text=True)
    assert "other users may run it" in said and (prefix / "bin/canary").exists()


def test_the_daemon_of_an_npm_install_runs_the_copy(home, release):
    release.run("install", "--yes", "--mode", "daemon")
    shutil.rmtree(home.root / ".npm")
    session = Session(home)
    for reply in ("/// Fine.", "Dropped."):
        session.write_turn(reply)
        wait_for(session.is_read)
    assert "miss 1 of 2" in str(home.calls(1))


def test_a_file_of_the_users_is_not_replaced_by_a_link(home, release):
    theirs = [home.root / ".local/share" / name for name in ("canary/canary.toml", "man/man1/canary.1")]
    for path in theirs:
        path.parent.mkdir(parents=True)
        path.write_text("mine")
    release.run("install", "--yes")
    assert "already" in release.run("install", "--yes")
    installed(home, "uninstall", "--purge", "--yes")
    assert [path.read_text() for path in theirs] == ["mine", "mine"]


def test_a_tilde_that_the_shell_left_in_the_prefix_means_the_home(home):
    home.succeed("install", "--yes", "--prefix=~/.local")
    assert (home.root / ".local/bin/canary").exists() and not (home.project / "~").exists()


def test_a_program_that_is_not_copied_says_that_its_folder_must_stay(home):
    assert "The hooks run canary where it is, so keep" in home.succeed("install", "--yes")
    assert "where it is" not in home.succeed("install", "--yes", "--prefix", home.root / ".local")


def test_purge_keeps_the_copy_for_a_hook_that_the_user_has_edited(home, release):
    release.run("install", "--yes")
    settings = home.claude / "settings.json"
    settings.write_text(settings.read_text().replace(' hook"', ' hook 2>/dev/null"', 1))
    assert f"since {settings} still runs it" in installed(home, "uninstall", "--purge", "--yes")
    assert len(versions(home)) == 1


def test_purge_keeps_the_copy_for_a_project_that_was_renamed(home, release):
    release.run("install", "--yes", "--local")
    home.project = home.project.rename(home.root / "renamed")
    assert "settings.local.json still runs it" in installed(home, "uninstall", "--purge", "--yes")
    assert len(versions(home)) == 1


def test_purging_one_project_takes_no_data_from_the_other_installs(home):
    for scope in ("--global", "--local"):
        home.succeed("install", "--yes", scope)
    home.succeed("pin", "The API is frozen.")
    assert "your other installs share them" in home.succeed("uninstall", "--local", "--purge", "--yes")
    assert "The API is frozen." in home.succeed("pin", "list")
