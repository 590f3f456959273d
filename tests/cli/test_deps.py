"""scripts/deps on made-up systems. Every package manager is a stand-in, so nothing is installed."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest

DEPS = Path(__file__).parents[2] / "scripts/deps"

UBUNTU_22 = "ID=ubuntu\nID_LIKE=debian\nVERSION_CODENAME=jammy\nUBUNTU_CODENAME=jammy\n"
UBUNTU_24 = "ID=ubuntu\nID_LIKE=debian\nVERSION_CODENAME=noble\nUBUNTU_CODENAME=noble\n"
DEBIAN_12 = "ID=debian\nVERSION_CODENAME=bookworm\n"
DEBIAN_13 = "ID=debian\nVERSION_CODENAME=trixie\n"

BUILD = {"g++", "make", "cmake", "ca-certificates", "libboost-dev", "libcli11-dev", "libutf8proc-dev", "libcmark-dev",
         "npm"}
LIBRARIES = {"libtomlplusplus-dev", "libsimdjson-dev", "libspdlog-dev", "libfmt-dev", "libpcre2-dev"}
QUICK = {"ccache", "python3", "python3-pytest"}
TEST = {"python3-jsonschema", "tmux", "iproute2", "util-linux", "procps", "dunst", "xvfb", "fonts-dejavu-core", "git",
        "systemd", "curl", "libfaketime", "groff-base", "zsh", "fish", "npm"}


class System:
    """Its PATH has only stand-ins, and the three real programs that the script cannot do without."""

    def __init__(self, root, kernel, release=""):
        self.bin, self.log, self.release = root / "bin", root / "calls", root / "os-release"
        self.bin.mkdir()
        self.log.touch()
        self.release.write_text(release)
        for name in ("bash", "env", "grep"):
            (self.bin / name).symlink_to(shutil.which(name))
        self.stand_in("uname", f"echo {kernel}")

    def stand_in(self, name, script=""):
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def run(self, *groups):
        self.log.write_text("")
        env = {"PATH": str(self.bin), "OS_RELEASE": str(self.release), "CALLS": str(self.log)}
        return subprocess.run([DEPS, *groups], env=env, capture_output=True, text=True, timeout=60)

    def calls(self):
        return [line.split() for line in self.log.read_text().splitlines()]

    def asks_for(self, *groups):
        done = self.run(*groups)
        assert (done.returncode, done.stderr) == (0, "")
        [packages] = [call[2:] for call in self.calls() if call[1] == "install"]
        return {word for word in packages if not word.startswith("-")}


def with_apt(root, release):
    system = System(root, "Linux", release)
    system.stand_in("apt-get", 'echo apt-get "$@" >>"$CALLS"')
    system.stand_in("dpkg-query", "exit 1")
    system.stand_in("sudo", 'echo sudo "$1" >>"$CALLS"; exec "$@"')
    return system


@pytest.mark.parametrize("release, libraries, catch2, others", [
    (UBUNTU_22, set(), "catch2", {"dbus", "python3-tomli"}),
    (UBUNTU_24, LIBRARIES, "libcatch2-dev", {"dbus-daemon", "dbus-bin"}),
    (DEBIAN_12, LIBRARIES, "catch2", {"dbus-daemon", "dbus-bin", "chromium"}),
    (DEBIAN_13, LIBRARIES, "libcatch2-dev", {"dbus-daemon", "dbus-bin", "chromium"}),
], ids=["Ubuntu 22.04", "Ubuntu 24.04", "Debian 12", "Debian 13"])
def test_apt_is_asked_for_the_packages_of_its_release(tmp_path, release, libraries, catch2, others):
    system = with_apt(tmp_path, release)
    assert system.asks_for() == BUILD | libraries
    assert system.asks_for("quick") == QUICK | {catch2}
    assert system.asks_for("test") == QUICK | {catch2} | TEST | others


def test_homebrew_is_asked_for_its_own_packages(tmp_path):
    system = System(tmp_path, "Darwin")
    system.stand_in("brew", 'if [ "$1" = list ]; then exit 1; fi; echo brew "$@" >>"$CALLS"')
    assert system.asks_for("build", "desktop") == {
        "cmake", "boost", "tomlplusplus", "simdjson", "spdlog", "fmt", "cli11", "pcre2", "utf8proc", "cmark", "node"}
    assert system.asks_for("quick") == system.asks_for("test") == {"catch2", "ccache", "pytest"}


def test_apt_is_asked_only_for_what_is_missing(tmp_path):
    system = with_apt(tmp_path, DEBIAN_12)
    system.stand_in("dpkg-query", '[ "$4" != cmake ] && echo installed')
    assert system.asks_for("build") == {"cmake"}
    done = system.run("test")
    assert (done.returncode, done.stdout, system.calls()) == (0, "", [])


def test_an_npm_from_elsewhere_is_enough(tmp_path):
    system = with_apt(tmp_path, DEBIAN_12)
    system.stand_in("npm")
    assert system.asks_for() == (BUILD | LIBRARIES) - {"npm"}


def test_only_an_ordinary_user_needs_sudo(tmp_path):
    system, is_root = with_apt(tmp_path, DEBIAN_12), os.geteuid() == 0
    assert system.run().returncode == 0
    assert [call[0] for call in system.calls()] == (["apt-get"] if is_root else ["sudo", "apt-get"]) * 2
    (system.bin / "sudo").unlink()
    done = system.run()
    if is_root:
        assert done.returncode == 0 and len(system.calls()) == 2
    else:
        assert (done.returncode, system.calls()) == (1, []) and "apt-get install g++ make cmake" in done.stderr


def test_an_unknown_group_installs_nothing(tmp_path):
    system = with_apt(tmp_path, DEBIAN_12)
    done = system.run("build", "tests")
    assert (done.returncode, system.calls()) == (2, []) and "no group 'tests'" in done.stderr


@pytest.mark.parametrize("kernel", ["Linux", "Darwin", "FreeBSD"])
def test_an_unknown_system_is_told_what_to_install_and_fails_without_a_compiler(tmp_path, kernel):
    system = System(tmp_path, kernel, "ID=fedora\n")
    system.stand_in("make")
    system.stand_in("cmake")
    system.stand_in("npm")
    done = system.run()
    assert done.returncode == 1 and done.stderr.endswith("Not found: c++\n")
    for name in ("C++20 compiler", "CMake 3.22", "Boost", "CLI11", "fmt", "PCRE2", "simdjson", "spdlog", "toml++",
                 "utf8proc", "cmark", "npm", "notify-send"):
        assert name in done.stderr
    assert "pytest" not in done.stderr


def test_an_unknown_system_with_a_compiler_goes_on(tmp_path):
    system = System(tmp_path, "Linux", "ID=fedora\n")
    for name in ("c++", "make", "cmake", "npm"):
        system.stand_in(name)
    done = system.run("build")
    assert (done.returncode, done.stderr) == (0, "")
    done = system.run("build", "desktop", "test")
    assert done.returncode == 0 and "Not found" not in done.stderr
    assert all(name in done.stderr for name in ("utf8proc", "notify-send", "pytest", "ccache"))
