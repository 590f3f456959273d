"""The pages about plugins are complete, and their examples work."""
import json
import re
import shutil
import sys

import pytest
from sdk_support import STRICT, blocks, install_plugin, section
from support import Session
from support.guide import DOCS, shell

GUIDE = "guides/write-a-detector.md"


def test_the_example_on_the_sdk_page(home):
    [source] = blocks("sdk.md", "cpp")
    install_plugin(home, "failed_tools", source)
    home.configure("pipelines.a = {detectors = ['failed_tools'], sinks = ['system_message']}")
    session = Session(home)
    session.start()
    said = []
    for number, error in enumerate((True, False, True)):
        session.write_call("Bash", {"command": f"try {number}"}, error=error)
        said.append(session.hook("PostToolBatch").user)
    assert said == ["", "", "canary: Several tool calls have failed."]


def test_the_guide_gives_detectors_that_speak_on_the_users_history(home):
    old = Session(home)
    for _ in range(2):
        old.write_turn("I apologise.")
    folder = home.root / "an empty folder"
    folder.mkdir()
    shown = shell("".join(blocks(GUIDE, "sh")), folder, home.env | {"CXXFLAGS": STRICT})
    assert "2 passed, 0 failed" in shown and "100% tests passed" in shown
    first_scan, second_scan = shown.split("WHAT WENT WRONG")[1:]
    assert [scan.count("line 5: The model keeps apologising") for scan in (first_scan, second_scan)] == [1, 1]
    assert re.findall(r"(\w+) \(pack\)", home.succeed("plugins")) == ["apology_cpp"]

    [python], [cpp] = blocks(GUIDE, "python"), blocks(GUIDE, "cpp")
    assert python in (folder / "apology/detector.py").read_text()
    source = (folder / "apology_cpp/apology_cpp.cpp").read_text()
    assert cpp in source and len(source.splitlines()) <= 25


def reference_example(heading):
    [config] = re.findall(r"```toml\n(.*?)```", section("writing-plugins.md", heading), re.S)
    return config


def test_the_example_of_a_script_as_a_detector(home):
    (home.bin / "python3").symlink_to(sys.executable)
    shutil.copy(DOCS / "examples/same_reply.py", home.claude)
    home.configure(reference_example("A script as a detector"))
    session = Session(home)
    session.start()
    said = [session.turn(f"Done.\n{home.token}").user for _ in range(2)]
    assert said == ["", "canary: The model repeats itself."]


def test_the_example_of_a_scripts_answer(home):
    [answer] = blocks("writing-plugins.md", "json")
    home.configure(
        "extends = 'none'\npipelines.a = {detectors = ['script'], sinks = ['system_message']}\n"
        f"detectors.script = {{type = 'exec', command = ['/bin/echo', '{answer.strip()}']}}"
    )
    assert Session(home).turn("Done.").user == "canary: The model is stuck."


def test_the_example_of_a_script_as_a_sink(home):
    home.configure(reference_example("Sinks"))
    assert "ok      my_log" in home.succeed("notify", "my_log", PATH="/usr/bin:/bin")
    assert json.loads((home.claude / "findings.log").read_text())["code"] == "test"


def test_the_example_of_tests(home):
    home.configure(reference_example("Tests"))
    assert "2 passed, 0 failed" in home.succeed("test")


@pytest.mark.parametrize("page", [GUIDE, "writing-plugins.md", "plugin-abi.md", "sdk.md", "parsing.md"])
def test_each_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", (DOCS / page).read_text())
    assert links
    for file, anchor in links:
        target = (DOCS / page).parent / file if file else DOCS / page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
