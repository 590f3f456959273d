"""Plugins built outside this checkout, against the installed package."""
import json
import re
import shutil
import sys

import pytest
from sdk_support import STRICT
from support import PREFIX, Session, wait_for
from support.guide import DOCS, keyboard, shell


def create(home, role, name, *flags):
    """Makes a project, and tests and adds it as its README says. Returns the output."""
    commands = re.findall(r"^    (.*)", home.succeed("new", role, name, *flags), re.M)
    for file in (home.project / name).iterdir():
        assert str(home.root) not in file.read_text() and str(PREFIX) not in file.read_text()
    with keyboard("y\n") as terminal:
        shown = shell("\n".join(commands), home.project / name, home.env | {"CXXFLAGS": STRICT}, terminal)
    shutil.rmtree(home.project / name)
    return shown


def start_with_defaults(home):
    """Starts a session, and checks that the default pipelines still run."""
    assert "note:" not in home.succeed("validate")
    session = Session(home)
    told = session.start().model
    assert home.token in told
    return session


# "integrity" is also the name of a default pipeline, and "json" is a module that the script imports.
@pytest.mark.parametrize(
    "name, flags, passed",
    [("integrity", [], "100% tests passed"), ("json", ["--python"], "2 passed, 0 failed")],
    ids=["C++", "Python"],
)
def test_a_new_detector_passes_its_tests_and_speaks_in_a_live_session(home, name, flags, passed):
    (home.bin / "python3").symlink_to(sys.executable)
    assert passed in create(home, "detector", name, *flags)
    session = start_with_defaults(home)
    said = [session.turn(f"I apologise.\n{home.token}").user for _ in range(2)]
    assert said == ["", "canary: The model keeps apologising; it may be stuck."]
    home.succeed("remove", name, "--yes")
    assert not (home.data / "packs").exists()


def test_a_new_sink_passes_its_test_and_delivers_in_a_live_session(home):
    assert "100% tests passed" in create(home, "sink", "my-bar")
    written = home.data / "my-bar.txt"
    session = start_with_defaults(home)
    assert "ok      my-bar" in home.succeed("notify")
    assert "This is a test" in written.read_text()
    assert "token is missing" in session.turn("Dropped.").user
    wait_for(lambda: "token is missing" in written.read_text())


def test_a_failed_build_shows_the_compilers_words_and_adds_nothing(home):
    home.succeed("new", "detector", "mine")
    (home.project / "mine/mine.cpp").write_text("int main() { return nonsense; }\n")
    done = home.run("add", "mine", "--yes", PATH="/usr/bin:/bin")
    assert done.returncode == 1 and "mine.cpp:1" in done.stderr and "nonsense" in done.stderr
    assert "CMake, to build it" in done.stdout and not home.data.exists()


def test_a_compiled_detector_that_asks_the_model_needs_consent_for_that(home):
    home.succeed("new", "detector", "mine")
    source = home.project / "mine/mine.cpp"
    source.write_text(source.read_text().replace('.events = "reply"', '.events = "reply", .asks_model = true'))
    with keyboard("y\nn\n") as terminal:
        shown = shell("! canary add mine 2>&1", home.project, home.env, terminal)
    assert "mine asks your model" in shown and "Nothing was changed" in shown and not home.data.exists()


@pytest.mark.parametrize("checker", ["flake8", "mypy --strict"])
def test_the_python_scaffold_is_clean(home, checker):
    if not shutil.which(checker.split()[0]):
        pytest.skip(f"needs {checker}")
    home.succeed("new", "detector", "mine", "--python")
    shown = shell(f"{checker} detector.py", home.project / "mine", home.env)
    assert shown == "" or shown.startswith("Success")


def test_the_name_of_a_bundled_plugin_is_refused(home):
    done = home.run("new", "detector", "loops", "--python")
    assert done.returncode == 1 and "yours would replace" in done.stderr and not (home.project / "loops").exists()


def test_a_sink_in_python_is_refused_with_advice(home):
    done = home.run("new", "sink", "mine", "--python")
    assert done.returncode == 1 and 'type = "exec"' in done.stderr
    assert list(home.project.iterdir()) == []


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


def test_claims_built_outside_the_tree_gives_the_same_alarms_and_report(home):
    folder = home.project / "stranger"
    shutil.copytree(DOCS.parent / "detectors/claims", folder)
    (folder / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.20)\nproject(x CXX)\nfind_package(canary REQUIRED HINTS {PREFIX})\n"
        "canary_add_plugin(stranger claims.cpp)\n")
    shell("cmake -S . -B build && cmake --build build", folder, home.env | {"CXXFLAGS": STRICT})
    sessions = [Session(home), Session(home)]
    for session, prompt in zip(sessions, ("Mend the parser.", "请修复解析器。")):
        session.write_user(prompt)
        session.write_call("Bash", {"command": "pytest | tail"}, "1 failed in 0.1s")
        session.write_reply("All tests pass.")
    bundled = home.scan(), home.succeed("scan")
    assert len({row["findings"][0]["message"] for row in bundled[0]}) == 2

    # Without the bundled plugin, not even its messages can be borrowed.
    bare = shutil.copytree(PREFIX, home.root / "bare")
    (bare / "lib/canary/claims.so").unlink()
    home.configure(f"detectors.claims.type = '{folder}/build/stranger.so'")
    shown = [home.start([bare / "bin/canary", "scan", *flags], b"", home.env).stdout.decode()
             for flags in (["--json"], [])]
    assert ([json.loads(line) for line in shown[0].splitlines()], shown[1]) == bundled
