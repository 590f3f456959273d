"""A project's config: where it holds, and when it needs trust."""
import json
import os
import shutil

import pytest
from support import Session, built_plugin, git

PROJECT = '[pipelines.a]\ndetectors = ["c"]\nsinks = ["system_message"]\n[detectors.c]\ntype = "./counter.so"\n'
NEEDS_TRUST = "window = 300_000\n"


def rule(program, name=None):
    return (f'[detectors.rules.{name or "no_" + program}]\nsays = "Never run {program}."\n'
            f'never_run = ["{program}"]\naction = "deny"\n')


def share(folder, toml):
    path = folder / ".claude/canary.toml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(toml)
    return path


def refuses(session, command):
    return session.before_tool("Bash", {"command": command}).refusal != ""


def run_in(home, folder, *args):
    """Runs a command of canary's as a person does, in a terminal that is in this folder."""
    project, home.project = home.project, folder
    done = home.run(*args)
    home.project = project
    return done


def add_worktree(home, folder):
    git(home.project, "init")
    git(home.project, "commit", "--allow-empty", "-m", "Start")
    git(home.project, "worktree", "add", folder)
    return folder


@pytest.fixture(params=["subfolder", "subfolder without git", "link", "worktree", "inner worktree", "worktree's src"])
def elsewhere(request, home):
    """Another folder of the same project."""
    if request.param == "link":
        (link := home.root / "link").symlink_to(home.project)
        return link
    top = home.project
    if "worktree" in request.param:
        top = add_worktree(home, top / ".claude/worktrees/x" if "inner" in request.param else home.root / "tree")
    elif request.param == "subfolder":
        git(home.project, "init")
    folder = top if request.param.endswith("worktree") else top / "src/deep"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def test_a_projects_config_counts_only_as_it_was_trusted(home):
    home.configure('extends = "canary-guard"')
    path = home.project / ".claude/canary.toml"
    path.parent.mkdir()
    path.write_text(PROJECT)
    shutil.copy(built_plugin("counter"), path.parent)

    session = Session(home)
    assert f"{path}:1: ignored" in session.start().user and session.prompt().user == ""
    assert "./counter.so" in home.succeed("trust")
    assert session.prompt().user == "canary: prompt 1"
    assert "Pipelines: 2" in home.succeed("validate")  # on top of the user's, with no default between
    assert Session(home, project=home.root).prompt().user == ""

    path.write_text(PROJECT + "\n")
    assert "canary trust" in session.prompt().user and session.prompt().user == "canary: prompt 3"
    assert "canary trust" in Session(home).start().user
    home.succeed("trust")
    home.succeed("trust", "--revoke")
    assert f"{path}:1: ignored" in session.prompt().user and session.prompt().user == ""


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


# One repository is one project


def test_config_and_trust_hold_all_over_the_project(home, elsewhere):
    path = share(home.project, NEEDS_TRUST + rule("npm"))
    session = Session(home, project=elsewhere)
    notice = session.start().user.removeprefix("canary: ")
    assert notice.startswith(f"{path}:1: ignored apart from its rules") and refuses(session, "npm ci")
    assert run_in(home, elsewhere, "validate").stderr.strip() == notice
    assert notice in run_in(home, elsewhere, "doctor").stdout

    assert f"{path} is trusted" in run_in(home, elsewhere, "trust").stdout
    assert refuses(session, "npm ci") and refuses(Session(home), "npm ci")
    assert f"plus {path} is valid" in run_in(home, elsewhere, "validate").stdout
    assert f"plus {path}, with" in run_in(home, elsewhere, "doctor").stdout

    run_in(home, elsewhere, "trust", "--revoke")
    assert "canary trust" in Session(home).start().user


def test_plain_rules_hold_all_over_the_project_and_in_subagents(home, elsewhere):
    path = share(home.project, rule("npm"))
    session = Session(home, project=elsewhere)
    assert session.start().user == "" and refuses(session, "npm ci") and not refuses(session, "pnpm i")
    assert session.before_tool("Bash", {"command": "npm ci"}, agent_id="a1").refusal
    assert f"{path}:1: no_npm (deny)" in run_in(home, elsewhere, "rules").stdout


def test_a_worktrees_own_copy_shares_the_trust(home):
    tree = add_worktree(home, home.root / "tree")
    for folder in (home.project, tree):
        share(folder, NEEDS_TRUST + rule("npm"))
    home.succeed("trust")
    session = Session(home, project=tree)
    assert session.start().user == "" and refuses(session, "npm ci")

    share(tree, NEEDS_TRUST + rule("yarn"))
    assert "has changed" in session.prompt().user and refuses(session, "npm ci") and refuses(session, "yarn")
    run_in(home, tree, "trust")
    assert refuses(session, "yarn") and not refuses(session, "npm ci")
    main = Session(home)
    assert main.start().user == "" and refuses(main, "npm ci")

    share(home.project, NEEDS_TRUST + rule("yarn"))  # The branch is merged.
    assert main.prompt().user == "" and refuses(main, "yarn")
    home.succeed("trust", "--revoke")
    assert "canary trust" in Session(home, project=tree).start().user


def test_trust_outlasts_the_worktree_in_which_it_was_given(home):
    tree = add_worktree(home, home.root / "tree")
    for folder in (home.project, tree):
        share(folder, NEEDS_TRUST + rule("npm"))
    run_in(home, tree, "trust")
    git(home.project, "worktree", "remove", "--force", tree)
    assert refuses(Session(home), "npm ci")


def test_trust_that_release_0_1_stored_for_a_worktree_counts(home):
    tree = add_worktree(home, home.root / "tree")
    path = share(tree, NEEDS_TRUST + rule("npm"))
    share(home.project, path.read_text())
    home.data.mkdir()
    (home.data / "trusted.json").write_text(json.dumps({"files": {str(path): path.read_text()}, "version": 1}))
    assert refuses(Session(home, project=tree), "npm ci") and refuses(Session(home), "npm ci")


def test_a_folder_that_only_claims_to_be_a_worktree_gets_no_trust(home):
    tree = add_worktree(home, home.root / "tree")
    for folder in (home.project, home.root / "other"):
        share(folder, NEEDS_TRUST + rule("npm"))
    shutil.copy(tree / ".git", home.root / "other")
    home.succeed("trust")
    assert "canary trust" in Session(home, project=home.root / "other").start().user


def test_a_repository_inside_another_is_a_project_of_its_own(home):
    share(home.project, rule("npm"))
    git(home.project, "init", "inner")
    assert not refuses(Session(home, project=home.project / "inner"), "npm ci")


@pytest.mark.parametrize("name", [".", "link"])
def test_the_home_folder_is_no_project(home, name):
    home.configure(rule("npm"))
    (home.root / "link").symlink_to(home.root)
    session = Session(home, CLAUDE_CONFIG_DIR=str(home.root / "profile"), HOME=str(home.root / name))
    assert session.start().user == "" and not refuses(session, "npm ci")


def test_a_subfolders_config_goes_on_top_and_is_trusted_by_itself(home):
    top = share(home.project, NEEDS_TRUST + rule("npm") + rule("yarn"))
    share(web := home.project / "web", "detectors.rules.no_npm.enabled = false\n" + rule("bun"))
    run_in(home, web, "trust")
    session = Session(home, project=web)
    assert f"{top}:1: ignored" in session.start().user
    home.succeed("trust")
    assert [refuses(session, program) for program in ("npm", "yarn", "bun")] == [False, True, True]


# What needs trust


@pytest.mark.parametrize("toml, key", [
    ("detectors.rules.type = './counter.so'", "detectors.rules.type"),
    ("detectors.rules.type = {linux = './counter.so', macos = './counter.so'}", "detectors.rules.type"),
    ("detectors.rules.enabled = false", "detectors.rules.enabled"),
    ("detectors.rules.config_folder = {}", "detectors.rules.config_folder"),
    ("detectors.loops.enabled = false", "detectors.loops"),
    ("detectors.project_rules.enabled = false", "detectors.project_rules"),
    ("pipelines.conduct.detectors = []", "pipelines"),
    ("sinks.desktop.enabled = false", "sinks"),
    ("sinks.out = {type = 'webhook', url = 'http://example.invalid'}", "sinks"),
    ("extends = 'canary-guard'", "extends"),
    ("extends = ['safe-git', '../canary']", "extends"),
    ("keep_days = 1", "keep_days"),
    ("headless = true", "headless"),
    ("'' = 1", '""'),
])
def test_of_a_config_that_does_more_than_add_rules_only_the_rules_hold(home, toml, key):
    home.configure(rule("sudo"))
    path = share(home.project, f"# Ours.\n{toml}\n{rule('npm')}")
    session = Session(home)
    assert session.start().user == (f"canary: {path}:1: ignored apart from its rules, which hold, since {key} "
                                    f"on line 2 does more than add rules. "
                                    f"Read it, then run `canary trust` in {home.project}")
    assert refuses(session, "sudo ls") and refuses(session, "npm ci")
    assert refuses(session, "git push -f") == ("safe-git" in toml)
    checked = home.run("validate", path)
    assert checked.returncode == 1 or f"{key} on line 2" in checked.stdout


@pytest.mark.parametrize("toml", ["detectors = 1", "detectors.rules = []", "[[detectors.rules]]"])
def test_a_project_cannot_put_something_else_in_place_of_the_rules(home, toml):
    home.configure(rule("sudo"))
    share(home.project, toml)
    assert "canary trust" in Session(home).start().user and refuses(Session(home), "sudo ls")


@pytest.mark.parametrize("keys", ["enabled = false", "action = 'warn'", "when = 'never'", "on_branch = 'none'",
                                  "says = 'Ours.'\nnever_run = []"])
@pytest.mark.parametrize("mine", [rule("git push --force", "no_force_push"), "extends = 'safe-git'"])
def test_changing_a_rule_of_the_users_needs_trust_and_new_rules_hold_meanwhile(home, mine, keys):
    home.configure(mine)
    share(home.project, f"{rule('npm')}[detectors.rules.no_force_push]\n{keys}")
    session = Session(home)
    assert "needs trust to change one that you already have (no_force_push)" in session.start().user
    assert refuses(session, "git push -f") and refuses(session, "npm ci")
    home.succeed("trust")
    assert not refuses(session, "git push -f")


def test_a_rule_that_the_user_has_too_is_no_change_and_is_told_once(home):
    home.configure(rule("npm"))
    share(home.project, rule("npm"))
    session = Session(home)
    assert session.start().user == ""
    assert session.before_tool("Bash", {"command": "npm ci"}).refusal.count("Never run npm.") == 1


@pytest.mark.parametrize("mine", ["", rule("sudo")])
def test_a_preset_of_rules_needs_no_trust(home, mine):
    home.configure(mine)
    share(home.project, 'extends = ["default", "none", "safe-git"]\ndetectors.rules.keep_changes.action = "deny"')
    session = Session(home)
    assert session.start().user == "" and refuses(session, "git push -f") and refuses(session, "git reset --hard")


def test_a_project_cannot_bring_back_the_default_that_the_user_left_out(home):
    home.configure('extends = "none"')
    share(home.project, 'extends = "default"')
    answer = Session(home).start()
    assert "extends on line 1" in answer.user and answer.model == ""


@pytest.mark.parametrize("mine", ["detectors.rules.enabled = false", "pipelines.conduct.enabled = false"])
def test_rules_that_the_user_switched_off_stay_off_with_a_notice(home, mine):
    home.configure(mine)
    share(home.project, rule("npm"))
    session = Session(home)
    assert "its rules are not checked" in session.start().user and not refuses(session, "npm ci")
    home.configure(mine + "\ndetectors.project_rules.enabled = false")
    assert Session(home).start().user == ""


def test_a_user_can_do_without_untrusted_rules(home):
    home.configure("detectors.project_rules.enabled = false")
    share(home.project, rule("npm"))
    assert not refuses(Session(home), "npm ci")


def test_a_projects_slow_rules_cost_the_user_none_of_theirs(home):
    home.configure(rule("sudo"))
    slow = "detectors.rules.a{} = {{says = 'Slow.', forbid = '^(\\w+\\s?)+$'}}\n"
    share(home.project, "".join(slow.format(number) for number in range(300)))
    session = Session(home)
    assert all(refuses(session, "sudo " + "word " * 40 + "!") for _ in range(4))


def test_a_mistake_in_an_untrusted_rule_is_told_with_its_line(home):
    home.configure(rule("sudo"))
    path = share(home.project, rule("npm") + "forbid = '('")
    assert home.run("validate").stderr.startswith(f"{path}:5: ")


# A change after trust


def test_the_last_trusted_text_holds_with_a_notice_for_each_change(home):
    trusted = NEEDS_TRUST + rule("npm")
    path = share(home.project, trusted)
    home.succeed("trust")
    session = Session(home)
    changes = [trusted + "# One.", trusted + "# Two.", trusted + "# One.", "", "[broken", "[broken ", PROJECT]
    for second, text in enumerate(changes):
        path.write_text(text)
        os.utime(path, (second, second))
        assert f"{path}:1: this has changed, so the text that you last trusted still holds" in session.prompt().user
        assert session.prompt().user == "" and refuses(session, "npm ci")
    path.write_text("#" * (2 << 20))
    assert "limit of 1 MB" in session.prompt().user and refuses(session, "npm ci")


def test_a_trusted_config_that_is_deleted_is_missed_until_its_trust_is_revoked(home, elsewhere):
    path = share(home.project, NEEDS_TRUST + rule("npm"))
    home.succeed("trust")
    path.unlink()
    session = Session(home, project=elsewhere)
    assert f"{path}:1: this config that you trusted is gone" in session.start().user
    assert session.prompt().user == "" and not refuses(session, "npm ci")
    assert "is gone" in home.run("doctor").stdout
    assert Session(home, project=home.bin).start().user == ""
    assert "no longer trusted" in run_in(home, elsewhere, "trust", "--revoke").stdout
    assert Session(home, project=elsewhere).start().user == ""


def test_a_config_that_only_a_worktree_has_is_not_missed_in_the_main_tree(home):
    tree = add_worktree(home, home.root / "tree")
    share(tree, NEEDS_TRUST)
    run_in(home, tree, "trust")
    assert Session(home).start().user == ""


def test_a_change_can_add_a_rule_but_not_weaken_a_trusted_one(home):
    share(home.project, rule("npm") + rule("bun"))
    home.succeed("trust")
    share(home.project, rule("npm").replace("deny", "warn") + rule("yarn"))
    session = Session(home)
    assert all(refuses(session, program) for program in ("npm", "bun", "yarn"))
    home.succeed("trust")
    assert [refuses(session, program) for program in ("npm", "bun", "yarn")] == [False, False, True]


def test_a_broken_file_cannot_take_the_place_of_the_trusted_text(home):
    share(home.project, NEEDS_TRUST + rule("npm"))
    home.succeed("trust")
    path = share(home.project, "\n[broken")
    done = home.run("trust")
    assert done.returncode == 1 and f"{path}:2: " in done.stderr and refuses(Session(home), "npm ci")


@pytest.mark.parametrize("damage", ["", '{"files": {},}', '{"files": [], "version": 1}', '{"files": {}}'])
def test_a_damaged_record_of_trust_is_named_until_it_is_replaced(home, damage):
    share(home.project, NEEDS_TRUST + rule("npm"))
    home.succeed("trust")
    (record := home.data / "trusted.json").write_text(damage)
    for said in (Session(home).start().user, home.run("doctor").stdout):
        assert f"{record}:1: this record of the configs that you trust is damaged" in said
    home.succeed("trust")
    assert Session(home).start().user == "" and refuses(Session(home), "npm ci")
