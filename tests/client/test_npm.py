"""The npm packages, from a registry on loopback. $TEST_DIST names built ones; else the staged program is packed."""
import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import PREFIX
from support.registry import Registry

ROOT = Path(__file__).parents[2]
NAME = json.loads((ROOT / "npm/package.json").read_text())["name"]
TARGET = {"x86_64": "linux-x64", "aarch64": "linux-arm64"}[platform.machine()]
MISSING = "token is missing"


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    if "TEST_DIST" in os.environ:
        return Path(os.environ["TEST_DIST"])
    folder = tmp_path_factory.mktemp("dist")
    prefix = folder / "stripped"
    shutil.copytree(PREFIX, prefix)
    subprocess.run(["strip", prefix / "bin/canary", *prefix.glob("lib/canary/*")], check=True)
    subprocess.run([sys.executable, ROOT / "npm/pack.py", folder, TARGET, prefix], check=True)
    return folder


@pytest.fixture
def registry(user, dist):
    """It also gives the user npm, and takes away the canary that they had."""
    user.canary("uninstall", "--yes")
    user.box.env["PATH"] += ":" + os.path.dirname(os.environ["TEST_NPM"])
    with Registry(dist / "npm") as server:
        (user.box.home / ".npmrc").write_text(f"registry={server.url}/\naudit=false\nupdate-notifier=false\n")
        yield server
        server.shutdown()


def run(user, *command):
    return subprocess.run(command, env=user.box.env, cwd=user.box.project, stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, timeout=120)


def succeed(user, *command):
    done = run(user, *command)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def break_node(user):
    """From now on, whatever starts Node fails."""
    folder = user.box.home / "no node"
    folder.mkdir()
    (folder / "node").symlink_to("/bin/false")
    user.box.env["PATH"] = f"{folder}:{user.box.env['PATH']}"


def test_npx_installs_a_copy_that_needs_neither_npm_nor_node(user, registry):
    succeed(user, "npx", "--yes", NAME, "install", "--yes", "--statusline")
    assert registry.downloads() == {NAME, f"@{NAME}/{TARGET}"}
    shutil.rmtree(user.box.home / ".npm")
    break_node(user)
    with user.terminal() as terminal:
        assert "says:" not in user.turn(terminal, user.obey("Fine."))
        terminal.expect("singing")
        assert MISSING in user.turn(terminal, user.say("Dropped."))
    succeed(user, user.box.home / ".local/bin/canary", "uninstall", "--yes", "--purge")
    assert [path for path in (user.box.home / ".local").rglob("*") if "canary" in path.name] == []


def test_local_tarballs_need_no_registry_and_an_upgrade_needs_no_new_session(user, registry, dist):
    prefix = user.box.home / "node 20"
    tarballs = [*dist.glob(f"npm/{NAME}-[0-9]*.tgz"), *dist.glob(f"npm/{NAME}-{TARGET}-*.tgz")]
    succeed(user, "npm", "install", "--global", "--offline", "--ignore-scripts", "--prefix", prefix, *tarballs)
    succeed(user, prefix / "bin/canary", "install", "--yes")
    current = user.box.home / ".local/libexec/canary/current"
    with user.terminal() as terminal:
        user.turn(terminal, user.obey("Fine."))
        versions = {current.resolve()}
        for number in range(2):
            (prefix / f"lib/node_modules/@{NAME}/{TARGET}/share/canary/release").write_text(str(number))
            succeed(user, prefix / "bin/canary", "install", "--yes")
            versions.add(current.resolve())
        shutil.rmtree(prefix)
        assert sorted(version.exists() for version in versions) == [False, True, True]
        assert MISSING in user.turn(terminal, user.say("Dropped."))
    assert registry.requests == []


def test_the_launcher_says_so_if_npm_left_the_program_out(user, registry):
    succeed(user, "npm", "install", "--omit=optional", "--prefix", ".", NAME)
    done = run(user, user.box.project / "node_modules/.bin/canary", "install")
    assert done.returncode == 1 and f"@{NAME}/{TARGET} is not installed" in done.stderr


def test_the_plugin_brings_the_program_with_it(user, registry, dist):
    succeed(user, user.box.client, "plugin", "marketplace", "add", dist / "marketplace")
    with user.terminal() as terminal:
        terminal.send("/plugin install canary@canary")
        terminal.expect("Install for you")
        terminal.press("Enter")
        terminal.expect("Installed canary")
    assert registry.downloads() == {NAME, f"@{NAME}/{TARGET}"}
    shutil.rmtree(user.box.home / ".npm", ignore_errors=True)
    [launcher] = user.box.config.glob("plugins/cache/canary/canary/*/bin/canary")
    assert succeed(user, launcher, "--version") == user.canary("--version")

    break_node(user)
    with user.terminal() as terminal:
        assert "says:" not in user.turn(terminal, user.obey("Fine."))
        assert user.turn(terminal, user.say("Dropped.")).count(MISSING) == 1
        user.turn(terminal, user.obey("Shown."), prompt="/canary:status")
        assert "canary   broken" in user.box.model.turns[-1].text
