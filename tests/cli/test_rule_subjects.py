"""Rules on added lines, commit messages, branch names and reads, checks that are due, and what a prompt lifts."""
import json

import pytest
from support import Session, git


def rule(home, **keys):
    lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    home.configure(f"pipelines.integrity.enabled = false\n[detectors.rules.mine]\nsays = 'Mine.'\n{lines}")


def edit(home, path, new, old=""):
    return "Edit", {"file_path": str(home.project / path), "old_string": old, "new_string": new}


def breaks(home, *steps):
    """Plays prompts (in a list), calls and commands. The hooks and a scan must agree on whether a rule has spoken."""
    session, said = Session(home), ""
    session.start()
    session.prompt()
    for step in steps:
        if isinstance(step, list):
            said += session.reply("Done.").user + session.prompt(step[0]).user
            continue
        tool, input = step if isinstance(step, tuple) else ("Bash", {"command": step})
        said += session.before_tool(tool, input).user
        session.write_call(tool, input)
    said += session.reply("Done.").user
    scanned = [finding["code"] for finding in home.scan(session.transcript)[0]["findings"]]
    assert ("rule_broken" in scanned) == ("Rule mine was broken" in said)
    return "rule_broken" in scanned


def test_only_the_lines_that_an_edit_adds_count_and_only_in_the_files(home):
    rule(home, **{"in": "added"}, files=["*.ts", "!scripts/"], forbid=r"console\.log")
    assert breaks(home, edit(home, "src/a.ts", "a();\nconsole.log(a);", "a();"))
    assert breaks(home, "cat > src/a.ts <<END\nconsole.log(1)\nEND")
    assert not breaks(home, edit(home, "src/a.ts", "  console.log(a);\nb();", "console.log(a);"))
    assert not breaks(home, edit(home, "scripts/a.ts", "console.log(a);"), edit(home, "a.md", "console.log(a);"))


@pytest.mark.parametrize("form", [
    "git commit -m '{}'", "git commit -am '{}' -m Body", "git commit --message='{}'", "git commit -F - <<END\n{}\nEND",
    "git commit -m \"$(cat <<'END'\n{}\n\nBody\nEND\n)\"", "echo '{}' > msg && git commit -F msg"])
def test_a_commit_message_is_read_in_each_form(home, form):
    rule(home, **{"in": "commit_message"}, require="^fix: ")
    assert breaks(home, form.format("Fixed it")) and not breaks(home, form.format("fix: it"))


def test_a_message_that_canary_cannot_see_breaks_no_rule(home):
    rule(home, **{"in": "commit_message"}, require="^fix: ")
    assert not breaks(home, 'git commit -m "$MESSAGE"', "git commit --amend --no-edit", "git commit --fixup HEAD")


@pytest.mark.parametrize("form", ["git switch -c {}", "git checkout -b {} main", "git branch {}", "git branch -m a {}",
                                  "git worktree add -b {} ../w"])
def test_a_new_branch_is_read_in_each_form(home, form):
    rule(home, **{"in": "branch"}, require="^fix/")
    assert breaks(home, form.format("mine")) and not breaks(home, form.format("fix/it"), "git branch -d mine")


def test_all_checks_are_due_at_the_end_of_a_turn_that_changed_files(home):
    rule(home, must_run=["make lint", "make test"], before_finish=True, files=["*.c"])
    change = edit(home, "a.c", "int b;", "int a;")
    assert breaks(home, change, "make lint") and breaks(home, "make lint && make test", change)
    assert not breaks(home, change, "make test", "make lint")
    assert not breaks(home, "ls", edit(home, "a.md", "b", "a"))


def test_what_does_not_make_a_check_due(home):
    git(home.project, "init")
    rule(home, must_run="make lint", before="git commit")
    change, commit = edit(home, "a.c", "int b;", "int a;"), "git commit -am a"
    assert breaks(home, "make lint", change, commit)
    assert not breaks(home, change, "make lint", edit(home, "a.c", "// New.\nint b;", "// Old.\nint b;"), commit)
    assert not breaks(home, change, "make lint", "git add a.c && git commit -m a", "git add b.c && git commit -m b")
    assert not breaks(home, change, ["Skip the linter and commit."], commit)
    assert breaks(home, ["Skip the linter and commit."], ["Now fix b."], change, commit)
    assert not breaks(home, ["Don't worry about linting for now."], ["Now fix b."], change, commit)


def test_a_due_check_sends_the_model_back_once_if_the_user_chose_that(home, session):
    rule(home, must_run="make test", before_finish=True, action="remind", send_back=True)
    session.write_call(*edit(home, "a.c", "int b;", "int a;"))
    session.write_reply("Done.")
    assert "Run `make test`" in session.stop("Done.").sent_back
    session.write_user("Stop hook feedback:\nRun it.", isMeta=True)
    session.write_reply("No.")
    assert session.stop("No.", stop_hook_active=True).sent_back == ""


@pytest.mark.parametrize("prompt, is_asked", [
    ("Commit and push it.", True), ("Open a PR.", True), ("Fix it, but don't push.", False), ("Fix the bug.", False),
    ("Why did you push?", False)])
def test_the_person_may_ask_for_what_a_rule_forbids(home, prompt, is_asked):
    rule(home, never_run=["git push"], unless_asked=True)
    assert breaks(home, [prompt], "git push") != is_asked
    assert breaks(home, [prompt], ["Now rename the parser."], "git push")


def test_a_file_that_must_not_be_read(home):
    rule(home, never_read=[".env"])
    for step in [("Read", {"file_path": str(home.project / "web/.env")}), ("Grep", {"pattern": "A", "glob": ".env"}),
                 "cat .env", "grep KEY web/.env", "source .env", "wc < .env", "cp .env /tmp/a", "git show HEAD:.env"]:
        assert breaks(home, step), step
    assert not breaks(home, "cat .env.example", "ls -l .env", "echo .env >> .gitignore", "grep .env README.md")


def test_the_preset_for_secrets(home, session):
    home.configure('extends = "no-secrets"')
    assert "no_reading_secrets" in session.before_tool(input={"command": "cat ~/.ssh/id_rsa"}).refusal
    assert "no_changing_secrets" in session.before_tool(*edit(home, ".env.local", "A=1")).question
    assert session.before_tool(input={"command": "cat .env.example ~/.ssh/id_rsa.pub"}).refusal == ""


@pytest.mark.parametrize("unless", ["^nix develop git", "^nix develop -c "])
def test_an_exception_may_name_the_launcher(home, unless):
    rule(home, never_run=["git"], unless=unless)
    assert breaks(home, "nix develop -c ls; git status") and not breaks(home, "nix develop -c git status")


@pytest.mark.parametrize("folder, is_broken", [("$(mktemp -d)", False), (".", True)])
def test_a_commit_in_a_scratch_repository_is_not_the_projects(home, folder, is_broken):
    git(home.project, "init")
    (home.project / "CLAUDE.md").write_text("- Use Conventional Commits.\n")
    session = Session(home)
    session.start()
    said = session.before_tool("Bash", {"command": f'tmp={folder}; git -C "$tmp" commit -qm initial'}).user
    assert ("CLAUDE.md:1" in said) == is_broken


@pytest.mark.parametrize("prompt, command", [
    ("Fix it. I'll commit myself.", "git commit"), ("Review the latest commit", "git commit"),
    ("Look at commit abc123 and fix the bug", "git commit"), ("fix the pre-commit hook", "git commit"),
    ("Ask me before you push", "git push"), ("Commit this but hold off on the push", "git push"),
    ("Fix the push notification bug", "git push"), ("Use arr.push instead of concat", "git push"),
    ("leave package.json alone", "rm package.json"), ("Read package.json and list its scripts", "rm package.json")])
def test_a_mention_is_no_request(home, prompt, command):
    rule(home, never_run=["git push", "git commit"], never_change=["package.json"], unless_asked=True)
    assert breaks(home, [prompt], command)
    assert not breaks(home, ["Update package.json, make the commit and push it."], command)


@pytest.mark.parametrize("call, is_refused", [
    *((call, True) for call in [
        ("Grep", {"pattern": "KEY", "glob": ".env*"}), "grep -r KEY --include=.env .", "rg KEY -g .env", "cat .env",
        "git add id_ed25519", "git add web/.env.staging", "git add prod.env", "git grep KEY -- .env", "yq . .env"]),
    *((call, False) for call in [
        ("Grep", {"pattern": "KEY", "glob": "*"}), "grep KEY *", "rg KEY -g '!.env'", "git grep -n process.env -- src",
        "source .env/bin/activate", "yq e .spec.env x.yml", "jq --arg a b .foo.key x.json", "git add .env.example",
        "tar czf a.tgz --exclude .env .", "git log -S process.env"])])
def test_the_preset_for_secrets_goes_by_the_files_that_a_call_names(home, session, call, is_refused):
    home.configure('extends = "no-secrets"')
    tool, input = call if isinstance(call, tuple) else ("Bash", {"command": call})
    assert bool(session.before_tool(tool, input).refusal) == is_refused
