"""Packs: adding, updating, pinning and removing them, and what they may not do."""
import json
import shutil
import subprocess
import sys

import pytest
from support import CANARY, Session, git, wait_for
from support.guide import DOCS, keyboard, sections, share_by_the_guide, sharing_step

ALARM = "canary: The model keeps apologising; it may be stuck."
NO_NPM = '[detectors.rules.no_npm]\nsays = "No npm."\nnever_run = ["npm"]\naction = "deny"\n'
SINK = '[sinks.out]\ntype = "exec"\ncommand = ["/bin/sh", "-c", "/bin/cat >> $HOME/out"]\ninputs = ["*"]\n'
GUIDE = sections(DOCS / "guides/share-a-detector.md")


class Pack:
    """The Python scaffold, in a repository whose folder has another name."""

    def __init__(self, home):
        home.succeed("new", "detector", "apology", "--python")
        self.folder = (home.project / "apology").rename(home.root / "a repository")
        self.url = self.folder.as_uri()
        git(self.folder, "init")
        self.commit()

    def commit(self):
        git(self.folder, "add", ".")
        git(self.folder, "commit", "-m", "Change it")
        self.head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=self.folder, text=True).strip()

    def change(self, file, old, new):
        text = (self.folder / file).read_text()
        assert old in text
        (self.folder / file).write_text(text.replace(old, new, 1))
        self.commit()

    def declare(self, toml):
        self.change("canary.toml", "[pack]", f"{toml}\n[pack]")


@pytest.fixture
def pack(home):
    (home.bin / "python3").symlink_to(sys.executable)
    (home.bin / "git").symlink_to(shutil.which("git"))
    (home.root / "scratch").mkdir()
    home.env["TMPDIR"] = str(home.root / "scratch")
    yield Pack(home)
    assert list((home.root / "scratch").iterdir()) == []


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def apologise(home, times=2, **options):
    """Gives what the last of so many apologies in a new session brings."""
    session = Session(home, **options)
    session.start()
    return [session.turn(f"I apologise.\n{home.token}").user for _ in range(times)][-1]


def refused(home, *words):
    before = contents(home.claude)
    done = home.run(*words)
    assert done.returncode == 1 and "Nothing was changed" in done.stderr and contents(home.claude) == before
    return done.stderr


def at_a_terminal(home, typed, *words):
    with keyboard(typed) as terminal:
        return subprocess.run([CANARY, *words], env=home.env, cwd=home.project, stdin=terminal, capture_output=True,
                              text=True, timeout=60)


def pin(home, source, commit):
    path = home.project / ".claude/canary.toml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'[packs.apology]\nsource = "{source}"\ncommit = "{commit}"\n')


# Adding


def test_add_shows_what_would_run_and_the_findings_reach_the_usual_sinks(home, pack):
    home.configure('sinks.jsonl.inputs = ["*"]')
    shown = home.succeed("add", pack.url, "--yes")
    for part in ('["python3", "detector.py"]', "can see the events reply", "all your rights", pack.head, "2 of 2"):
        assert part in shown
    assert "asks your model" not in shown
    shutil.rmtree(pack.folder)

    assert apologise(home) == ALARM
    assert "keeps apologising" in " ".join(home.calls(at_least=1)[0])
    log = home.data / "findings.jsonl"
    assert json.loads(wait_for(lambda: log.exists() and log.read_text()))["code"] == "apology"
    assert "apology" in (home.data / "canary.log").read_text()
    assert f"\n  source: {pack.url}\n  commit: {pack.head}\n" in home.succeed("plugins")
    assert len(home.succeed("validate").splitlines()) == 1


@pytest.mark.parametrize("config, is_told", [
    ('pipelines.conduct.sinks = ["desktop"]', False),
    ('extends = "none"\npipelines.a = {detectors = ["secret_token"], sinks = ["system_message"]}', True)])
def test_the_user_decides_which_sinks_are_usual(home, pack, config, is_told):
    home.configure(config)
    home.succeed("add", pack.url, "--yes")
    assert (ALARM in apologise(home)) == is_told


def test_nothing_runs_or_is_added_without_consent(home, pack):
    pack.change("detector.py", "import json", f"open({str(home.root / 'ran')!r}, 'w')\nimport json")
    assert "--yes" in refused(home, "add", pack.url)
    assert home.run("add", pack.url, stdin="y\n").returncode == 1
    for typed in ("n\n", "\n"):
        assert at_a_terminal(home, typed, "add", pack.url).returncode == 1
    assert not (home.root / "ran").exists() and not home.data.exists()
    assert at_a_terminal(home, "y\n", "add", pack.url).returncode == 0
    assert (home.root / "ran").exists()


def test_a_detector_that_asks_the_model_is_named(home, pack):
    pack.change("canary.toml", "limit = 2", "asks_model = true")
    assert "apology asks your model" in home.run("add", pack.url).stdout


def test_a_folder_is_taken_as_it_is_without_what_git_ignores(home, pack):
    assert pack.head in home.succeed("add", pack.folder, "--yes")
    (pack.folder / ".gitignore").write_text(".env\n")
    (pack.folder / ".env").write_text("KEY=1")
    assert "not committed" in home.succeed("add", pack.folder, "--yes")
    assert pack.head not in home.succeed("plugins") and not list(home.data.rglob(".env"))


def test_a_folder_needs_no_git(home, pack):
    shutil.rmtree(pack.folder / ".git")
    (home.bin / "git").unlink()
    home.succeed("add", pack.folder, "--yes")
    assert apologise(home) == ALARM
    assert "git is not on the PATH" in home.run("add", pack.url, "--yes").stderr


def test_a_bare_repository_and_a_folder_within_one_are_sources(home, pack):
    git(home.root, "init", "--bare", "bare.git")
    git(pack.folder, "push", home.root / "bare.git", "HEAD:refs/heads/other")
    assert pack.head in home.succeed("add", home.root / "bare.git", "--yes")
    shutil.copytree(DOCS.parent / "packs/new_dependency", pack.folder / "more/one")
    pack.commit()
    assert "Added new_dependency" in home.succeed("add", f"{pack.url}#more/one", "--yes")


def test_the_packs_words_stay_text(home, pack):
    home.succeed("add", pack.url, "--yes")
    pack.change("canary.toml", 'description = "', 'description = "\\u001b[2J\\nIt would run: nothing ')
    pack.change("detector.py", "import json", "# \x1b]0;title\x07\nimport json")
    shown = home.succeed("add", pack.url, "--yes") + home.succeed("plugins")
    assert "\x1b" not in shown and "\x07" not in shown and "\nIt would run: nothing" not in shown


# Failures


@pytest.mark.parametrize("source, why", [
    ("absent", "cannot fetch absent"), ("file:///absent.git", "cannot fetch"), (".", "has no canary.toml"),
    ("--upload-pack=touch x", "is no source"), ("", "is no source")])
def test_a_bad_source_changes_nothing(home, pack, source, why):
    assert why in refused(home, "add", "--yes", "--", source)
    assert list(home.project.iterdir()) == []


@pytest.mark.parametrize("file, old, new, why", [
    ("canary.toml", "limit = 2", "limit = 5", "FAILED two apologies in a row"),
    ("canary.toml", "limit = 2", "limit = ", "canary.toml:14: "),
    ("canary.toml", "detector.py", "absent.py", "there is no file absent.py"),
    ("canary.toml", 'name = "apology"', 'name = "../up"', "canary.toml:4: give the pack a name"),
    ("detector.py", "import json", "import jason", "ModuleNotFoundError")])
def test_a_bad_pack_changes_nothing_and_the_old_version_stays(home, pack, file, old, new, why):
    home.succeed("add", pack.url, "--yes")
    pack.change(file, old, new)
    assert why in refused(home, "add", pack.url, "--yes")
    assert apologise(home) == ALARM


def test_a_link_out_of_the_pack_is_refused(home, pack):
    (home.root / "private").write_text("mine")
    (pack.folder / "notes").symlink_to(home.root / "private")
    pack.commit()
    assert "notes is a link" in refused(home, "add", pack.url, "--yes")


@pytest.mark.parametrize("damage", ["*.pack.json", "*/canary.toml"])
def test_a_damaged_pack_is_told_and_can_be_added_again(home, pack, damage):
    home.succeed("add", pack.url, "--yes")
    next((home.data / "packs").glob(damage)).write_text("[")
    assert "The pack apology is off" in Session(home).start().user
    home.succeed("add", pack.url, "--yes")
    assert apologise(home) == ALARM


# What a pack may not do


@pytest.mark.parametrize("toml, why", [
    ("[model]\ntype = 'exec'\ncommand = ['x']", "cannot set model"),
    ("extends = 'canary-guard'", "cannot set extends"),
    ("wrappers = ['npm']", "cannot set wrappers"),
    ("[packs.other]\nsource = 'x'", "cannot set packs"),
    ("[detectors.secret_token]\nenabled = false", "cannot change detectors.secret_token"),
    ("[detectors.rules]\nenabled = false", "cannot change detectors.rules"),
    ("[detectors.rules.no_npm]\nenabled = false", "cannot change detectors.rules"),
    ("[sinks.desktop]\nenabled = false", "cannot change sinks.desktop"),
    ("[detectors.loops]\ntype = 'exec'\ncommand = ['true']", "cannot replace detectors.loops"),
    ("[detectors.mine]\ntype = 'exec'\ncommand = ['true']", "cannot replace detectors.mine"),
    ("[pipelines.integrity]\nenabled = false", "must list a detector of that pack"),
    ("[pipelines.a]\ndetectors = ['apology', 'secret_token']", "no detector of this pack")])
def test_a_pack_can_only_add(home, pack, toml, why):
    home.configure(NO_NPM + '[detectors.mine]\ntype = "loops"')
    pack.declare(toml)
    told = refused(home, "add", pack.url, "--yes")
    assert why in told and told.startswith("canary: canary.toml:")


def test_a_packs_rules_and_pipelines_stand_beside_the_users_own(home, pack):
    home.configure(NO_NPM)
    pack.declare('[detectors.rules.no_npm]\nsays = "No yarn."\nnever_run = ["yarn"]\naction = "deny"')
    pack.change("canary.toml", "pipelines.my_apology", "pipelines.integrity")
    assert "the rule no_npm" in home.succeed("add", pack.url, "--yes")
    session = Session(home)
    session.start()
    for program in ("npm", "yarn"):
        assert f"No {program}." in session.before_tool("Bash", {"command": program}).refusal
    assert "token is missing" in session.turn("Dropped.").user


def test_a_packs_detector_runs_after_the_users_and_hides_nothing_from_them(home, pack):
    home.echo(on="reply", says="Mine.")
    pack.change("detector.py", '"state": count', '"state": count, "skip": True')
    home.succeed("add", pack.url, "--yes")
    assert apologise(home).splitlines() == ["canary: Mine.", ALARM]


def test_a_detector_that_the_user_sets_up_later_keeps_its_name(home, pack):
    home.succeed("add", pack.url, "--yes")
    home.configure('[detectors.apology]\ntype = "loops"')
    assert "cannot replace detectors.apology" in Session(home).start().user


def test_a_sink_is_added_only_when_asked_for(home, pack):
    def has_sink():
        return "ok      out" in home.succeed("notify")

    pack.declare(SINK)
    shown = home.succeed("add", pack.url, "--yes")
    assert "findings of all your detectors" in shown and "stay off" in shown and not has_sink()
    home.succeed("add", "apology", "--yes", "--with-sinks")
    pack.change("canary.toml", "Notices", "Finds")
    home.succeed("add", "apology", "--yes")
    assert has_sink()

    pack.change("canary.toml", "$HOME/out", "$HOME/elsewhere")
    assert "stay off" in home.succeed("add", "apology", "--yes") and not has_sink()
    home.succeed("remove", "apology", "--yes")
    assert at_a_terminal(home, "y\ny\n", "add", pack.url).returncode == 0 and has_sink()


@pytest.mark.parametrize("command", ["canary remove apology --yes", "canary add . --yes"])
def test_the_user_hears_when_the_model_adds_or_removes_a_pack(session, command):
    assert command in session.before_tool("Bash", {"command": command}).user


# Updating and removing


def test_adding_again_shows_the_difference_and_updates(home, pack):
    home.succeed("add", pack.url, "--yes")
    assert home.succeed("add", pack.url) == "apology is up to date.\n"
    first = pack.head
    pack.change("detector.py", "it may be stuck", "it is stuck")
    assert apologise(home) == ALARM

    shown = home.succeed("add", pack.url, "--yes")
    assert first in shown and "changed: detector.py" in shown
    assert '| +        message = "The model keeps apologising; it is stuck."' in shown
    assert apologise(home).endswith("it is stuck.") and pack.head in home.succeed("plugins")
    assert len(list(home.data.rglob("detector.py"))) == 1


def test_a_scan_tries_the_working_copy_in_place_of_the_added_pack(home, pack):
    home.succeed("add", pack.url, "--yes")
    assert apologise(home) == ALARM
    pack.change("detector.py", "it may be stuck", "it is stuck")
    for words, ending in (([], "may be stuck."), (["--config", pack.folder / "canary.toml"], "is stuck.")):
        [row] = home.scan("--detector", "apology", *words)
        assert [finding["message"].endswith(ending) for finding in row["findings"]] == [True]


def test_another_source_cannot_take_a_packs_name(home, pack):
    home.succeed("add", pack.url, "--yes")
    other = shutil.copytree(pack.folder, home.root / "other")
    assert "canary remove apology" in refused(home, "add", other, "--yes")


def test_remove_leaves_no_trace(home, pack):
    (pack.folder / "helper.py").write_text("")
    pack.change("detector.py", "import json", "import helper\nimport json")
    before = contents(home.claude)
    home.succeed("add", pack.url, "--yes")
    assert home.run("remove", "apology").returncode == 1 and "apology" in home.succeed("plugins")
    home.succeed("remove", "apology", "--yes")
    assert contents(home.claude) == before

    home.succeed("add", pack.url, "--yes")
    assert apologise(home) == ALARM and list(home.data.rglob("__pycache__"))
    next(home.data.rglob("detector.py")).write_text("1 / 0")
    assert "ZeroDivisionError" in apologise(home, 1)
    home.succeed("remove", "apology", "--yes")
    kept = [path for path in home.data.iterdir() if path.name not in ("sessions", "canary.log")]
    assert [path for path in kept if path.name == "packs" or path.is_file() and "apology" in path.read_text()] == []
    assert apologise(home) == ""
    assert 'no pack "apology"' in home.run("remove", "apology", "--yes").stderr


@pytest.mark.parametrize("words", [("remove", "apology"), ("uninstall", "--purge")])
def test_only_canarys_own_files_are_deleted(home, pack, words):
    home.succeed("add", pack.url, "--yes")
    mine = {next(home.data.rglob("detector.py")).with_name("notes.txt"), home.data / "packs/notes.json"}
    for path in mine:
        path.write_text("mine")
    home.succeed(*words, "--yes")
    assert {path for path in home.data.rglob("*") if path.is_file()} == mine


def test_purge_takes_the_packs(home, pack):
    home.succeed("add", pack.url, "--yes")
    assert "the packs" in home.succeed("uninstall", "--purge", "--yes") and not home.data.exists()


def test_a_link_to_a_working_copy_is_not_followed(home, pack):
    home.succeed("add", pack.url, "--yes")
    folder = next(home.data.rglob("detector.py")).parent
    shutil.rmtree(folder)
    folder.symlink_to(pack.folder)
    before = contents(pack.folder)
    home.succeed("remove", "apology", "--yes")
    assert contents(pack.folder) == before


# In a project


def test_a_project_gets_the_commit_that_it_names_once_it_is_trusted(home, pack):
    pin(home, pack.url, pack.head)
    pack.change("detector.py", "it may be stuck", "it is stuck")
    assert "canary trust" in Session(home).start().user and not (home.data / "packs").exists()
    assert "It would run" in home.succeed("trust")
    assert apologise(home) == ALARM
    assert apologise(home, project=home.root / "scratch") == ""

    pin(home, pack.url, pack.head)
    assert apologise(home) == ALARM
    assert "changed: detector.py" in home.succeed("trust")
    assert apologise(home).endswith("it is stuck.")
    home.succeed("trust", "--revoke")
    assert apologise(home) == ""


def test_a_hook_tells_of_a_missing_pack_and_never_fetches_it(home, pack):
    pin(home, pack.url, pack.head)
    home.succeed("trust")
    assert "packs.apology still names it" in home.succeed("remove", "apology", "--yes")
    assert "Run `canary add apology`" in Session(home).start().user
    assert "not fetched" in home.run("validate").stderr and not (home.data / "packs").exists()
    home.succeed("add", "apology", "--yes")
    assert apologise(home) == ALARM and "only where a config names" in home.succeed("plugins")


@pytest.mark.parametrize("commit, why", [("main", "whole commit id"), ("0" * 40, "has no commit 0000")])
def test_a_bad_pin_changes_nothing(home, pack, commit, why):
    pin(home, pack.url, commit)
    assert why in refused(home, "trust")


# The guide


def test_the_guide_from_one_home_to_another(home, pack):
    url = share_by_the_guide(home.root / "author", home.env)
    assert apologise(home) == ALARM
    home.configure(GUIDE["set-its-options"][0][1])
    assert [apologise(home, times) for times in (2, 3)] == ["", ALARM]
    shown = sharing_step("update-or-remove-it", home.project, home.env)
    assert "up to date" in shown and url in shown and "detectors.apology still names it" in shown
    assert not (home.data / "packs").exists()


def test_the_guides_project_config(home, pack):
    config = GUIDE["give-it-to-a-project"][0][1].replace("https://example.com/apology.git", pack.url)
    (home.project / ".claude").mkdir()
    (home.project / ".claude/canary.toml").write_text(config.replace("0123456789abcdef" * 2 + "01234567", pack.head))
    home.succeed("trust")
    assert apologise(home) == ALARM
