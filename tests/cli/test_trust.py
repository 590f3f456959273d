import shutil

from support import PLUGINS, Session

PROJECT = '[pipelines.a]\ndetectors = ["c"]\nsinks = ["system_message"]\n[detectors.c]\ntype = "./counter.so"\n'


def test_a_projects_config_counts_only_as_it_was_trusted(home):
    home.configure('extends = "canary-guard"')
    path = home.project / ".claude/canary.toml"
    path.parent.mkdir()
    path.write_text(PROJECT)
    shutil.copy(PLUGINS / "counter.so", path.parent)

    session = Session(home)
    assert f"{path}:1: ignored" in session.start().user and session.prompt().user == ""
    assert "./counter.so" in home.succeed("trust")
    assert session.prompt().user == "canary: prompt 1"
    assert "Pipelines: 2" in home.succeed("validate")  # on top of the user's, with no default between
    assert Session(home, project=home.root).prompt().user == ""

    path.write_text(PROJECT + "\n")
    assert "canary trust" in session.prompt().user and session.prompt().user == ""
    assert "canary trust" in Session(home).start().user
    home.succeed("trust")
    home.succeed("trust", "--revoke")
    assert session.prompt().user == ""


def test_no_command_runs_what_an_untrusted_project_names(home, session):
    (home.project / ".claude").mkdir()
    (home.project / ".claude/canary.toml").write_text(
        'pipelines.a = {detectors = ["x"], sinks = ["x"]}\ntests = [{events = [{kind = "reply"}], expect = []}]\n'
        + "".join(
            f'{role}.x = {{type = "exec", command = ["/bin/sh", "-c", ": > ran"]}}\n' for role in ("detectors", "sinks")
        )
    )
    session.reply("No token.")
    for command in ("validate", "doctor", "scan", "test", "notify", "plugins"):
        home.run(command)
    home.succeed("install", "--yes", "--project", "--pattern", "^x")
    session.turn("No token.")
    assert not (home.project / ".claude/ran").exists()
    home.succeed("trust")
    session.turn("No token.")
    assert (home.project / ".claude/ran").exists()
