"""A daemon whose program is replaced or removed consumes no record unjudged."""
import shutil
import subprocess

import pytest
from support import PLUGINS, Session, wait_for
from support.releases import Release


def write_loop(session):
    for _ in range(3):
        session.write_call("Bash", {"command": "make"}, "No rule to make target.", error=True)


def logged(home, words):
    return wait_for(lambda: words in (home.data / "canary.log").read_text())


def test_it_turns_into_the_new_version_and_misses_nothing(home):
    release = Release(home, home.root / "node_modules/canary")
    release.run("install", "--yes", "--mode", "daemon")
    pid, first = home.status()["daemon"]["pid"], (home.root / ".local/libexec/canary/current").resolve()
    session = Session(home)
    session.write_turn("/// Fine.")
    wait_for(session.is_read)
    for count in (1, 2, 3):
        release.change().run("install", "--yes")
        session.write_turn("Dropped." if count < 3 else "/// Fine.")
        wait_for(session.is_read)
    assert ["miss 1 of 2" in str(call) for call in home.calls(2)] == [True, False]
    assert home.status()["daemon"]["pid"] == pid and not first.exists()


@pytest.mark.parametrize("lost", ["", "lib"], ids=["its folder", "its plugins"])
def test_without_its_program_it_leaves_the_records_to_the_hooks(home, session, lost):
    old = Release(home, home.root / "canary-1")
    old.run("daemon", "start")
    home.succeed("install", "--yes")
    shutil.rmtree(old.folder / lost)
    assert "FAULT  the daemon checks nothing" in home.run("doctor").stdout
    write_loop(session)
    logged(home, "has changed")
    assert "🔁" in session.hook("PostToolBatch").user

    assert "Restart the daemon" in home.succeed("install", "--yes")
    assert "No faults" in home.succeed("doctor")


@pytest.mark.parametrize("lost, words", [("", "has changed"), ("lib/canary/loops.so", "detectors is missing")])
def test_alone_it_judges_what_came_meanwhile_once_the_program_is_back(home, lost, words):
    release = Release(home, home.root / "canary")
    release.run("daemon", "start")
    session = Session(home)
    session.write_user("Build it.")
    wait_for(session.is_read)
    away = (release.folder / lost).rename(home.root / "away")
    write_loop(session)
    logged(home, words)
    assert not session.is_read()
    away.rename(release.folder / lost)
    session.write_user("And now?")
    assert "🔁" in str(home.calls(1))


def test_it_leaves_a_session_to_hooks_that_have_a_detector_which_it_lacks(home):
    home.configure('pipelines.mine = {detectors = ["mine"], sinks = ["system_message"]}')
    plugins = home.root / "plugins"
    plugins.mkdir()
    shutil.copy(PLUGINS / "counter.so", plugins / "mine.so")
    hooked, other = Session(home, CANARY_PLUGIN_PATH=str(plugins)), Session(home)
    hooked.start()
    home.succeed("daemon", "start")
    hooked.write_turn("Done.")
    for _ in range(2):
        other.write_turn("Done.")
        wait_for(other.is_read)
    assert not hooked.is_read()


def test_a_plugin_that_cannot_be_read_is_not_offered_as_a_spelling_of_itself(home):
    release = Release(home, home.root / "canary")
    plugin = release.folder / "lib/canary/secret_token.so"
    plugin.unlink()
    plugin.symlink_to("nowhere")
    said = subprocess.run([release.program, "validate"], env=home.env, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True).stdout
    assert '"secret_token" cannot be read' in said and "did you mean" not in said
