"""What the client still reads after canary has been installed or uninstalled."""
import json


def test_the_model_still_gets_every_agents_file(user):
    for folder, rule in ((user.box.project, "Use tabs."), (user.box.home, "Be brief.")):
        (folder / "AGENTS.md").write_text(rule)
    user.canary("install", "--yes", "--local", "--instruction")
    with user.terminal() as terminal:
        assert "miss 1 of 2" in user.turn(terminal, user.obey("No prefix."))
    given = user.box.model.turns[0].text
    assert all(rule in given for rule in ("Use tabs.", "Be brief.", "Every response must start with ///"))


def test_the_settings_still_count_after_the_user_replaces_the_bird(user):
    user.canary("install", "--yes", "--statusline")
    line = json.loads((user.box.config / "settings.json").read_text())["statusLine"]
    user.box.configure(statusLine=line | {"command": "echo my own line"})
    user.canary("uninstall", "--yes")
    with user.terminal() as terminal:
        terminal.expect("my own line")
