"""Plugins built outside this checkout, against the installed package."""
import re
import shutil

import pytest
from support import PREFIX, Session
from support.guide import DOCS, follow_the_guide, shell

STRICT = "-Wall -Wextra -Wpedantic -Werror"


def test_the_guide_gives_a_detector_that_speaks_on_the_users_history(home):
    old = Session(home)
    for _ in range(2):
        old.write_turn("I apologise.")
    shown = follow_the_guide(home.root / "an empty folder", home.env)
    assert "100% tests passed" in shown and "line 5: apology: The model keeps apologising" in shown
    assert len((home.root / "an empty folder/apology/apology.cpp").read_text().splitlines()) <= 25


def test_a_new_sink_passes_its_test_and_is_switched_on_as_it_says(home, session):
    said = home.succeed("new", "sink", "my-bar")
    build, *config = re.findall(r"^    (.*)", said, re.M)
    assert "100% tests passed" in shell(build, home.project / "my-bar", home.env | {"CXXFLAGS": STRICT})
    home.configure("\n".join(config))
    assert "ok      my-bar" in home.succeed("notify")
    assert "This is a test" in (home.data / "my-bar.txt").read_text()


@pytest.mark.parametrize("name", ["../up", "1st", "a b", "taken"])
def test_new_refuses_a_bad_name_and_overwrites_nothing(home, name):
    (home.project / "taken").mkdir()
    assert home.run("new", "detector", name).returncode == 1
    assert list(home.project.rglob("*")) == [home.project / "taken"]


def test_the_examples(home):
    folder = shutil.copytree(DOCS / "examples", home.root / "examples")
    shown = shell(
        "cmake -S . -B build && cmake --build build && ctest --test-dir build --verbose",
        folder,
        home.env | {"CFLAGS": STRICT, "CXXFLAGS": STRICT},
    )
    assert "4 passed, 0 failed" in shown


def test_the_header_is_pedantic_c99(home):
    (home.root / "x.c").write_text("#include <canary/plugin.h>\n")
    shell(f"cc -std=c99 -pedantic-errors {STRICT} -I '{PREFIX}/include' -c x.c", home.root, home.env)
    assert (home.root / "x.o").exists()


def test_a_plugin_of_abi_version_1_still_works(home):
    home.configure(
        'pipelines.a = {detectors = ["v1"], sinks = ["system_message"]}\ndetectors.v1.type = "@plugins/version_1.so"'
    )
    session = Session(home)
    for count in (1, 2):
        seen = f'[{count},"Hi","ready",true,0.5,true,true,1,true,{{}},{{"has":true}}]'
        assert session.prompt("Hi").user == "canary: " + seen
