import json
from pathlib import Path

import pytest
from support import Answer, Session, git, tomllib

LINES = Path(__file__).resolve().parents[3] / "shared/field/rule-lines.ndjson"
FOUR_KINDS = ("forbidden_command", "use_x_not_y", "protected_path", "run_before")
NO_NPM = "Use `pnpm`, never `npm`"
QUIET = "pipelines.integrity.enabled = false\n"


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def started(home, markdown, config="", prompt="Go on."):
    home.configure(QUIET + config)
    put(home.project, {"CLAUDE.md": markdown})
    session = Session(home)
    session.start()
    session.prompt(prompt)
    return session


def step(session, call, **fields):
    """Make one call, which is a command or "edit PATH", and give what canary says before it."""
    path = call.removeprefix("edit ")
    tool, input = ("Bash", {"command": call}) if path == call else ("Edit", {"file_path": str(session.project / path)})
    answer = session.before_tool(tool, input, **fields)
    assert answer.refusal == answer.question == ""
    session.write_call(tool, input)
    return answer


def listed(home, *files):
    done = home.run("rules", "--json", *files)
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


def read(home, markdown):
    put(home.project, {"lines.md": markdown})
    return listed(home, "lines.md")


def never_run(*commands):
    return [{"never_run": list(commands)}]


def must_run(*commands, before=("git commit",)):
    return [{"must_run": command, "before": list(before)} for command in commands]


RULES = {
    "Do NOT automatically commit changes unless the user asks.": [{"never_run": ["git commit"], "unless_asked": True}],
    "Do not run `make deploy` without asking.": [{"never_run": ["make deploy"], "unless_asked": True}],
    "## After you finish work\n\n```\nuv run python -m pytest\n```": [{"must_run": "pytest", "before_finish": True}],
    "Run `make api` after editing `api.yaml`.": [
        {"must_run": "make api", "before_finish": True, "files": ["api.yaml"]}],
    "## Branch naming\n\n- Fixes: `fix/<slug>`": [{"in": "branch", "require": "/|^(?:main|master|develop|dev)$"}],
    "Don't run `terraform apply`.": never_run("terraform apply"),
    "⚠️ **NEVER** run `docker compose down -v` (it wipes the database).": never_run("docker compose down -v"),
    "Do NOT run `git reset --hard` or `git clean -fd`.": never_run("git reset --hard", "git clean -fd"),
    "Never use git add -A, and do not amend commits.": never_run("git add -A", "git commit --amend"),
    "Never pass `--no-verify` to `git commit`.": never_run("git commit --no-verify"),
    "`git stash` is forbidden. No exceptions.": never_run("git stash"),
    "No force pushes.": never_run("git push --force"),
    "Use pnpm instead of npm.": never_run("npm"),
    "**Package manager**: `pnpm` (not npm)": never_run("npm"),
    "Never use `npm`. `npm install` spoils the lock file.": never_run("npm"),
    "Run tests with `just test` instead of `cargo test`.": never_run("cargo test"),
    "`dist/` is generated. Do not edit it.": [{"never_change": ["dist/"]}],
    "Run tests with `just test`,\nnot `cargo test`.": never_run("cargo test"),
    "### Do NOT:\n- run `make clean`\n- write long functions": never_run("make clean"),
    "Forbidden commands:\n\n- `git rebase` - it rewrites history": never_run("git rebase"),
    "Don't commit on main.": [{"never_run": ["git commit"], "on_branch": ["main"]}],
    "Never modify anything in the `third_party/` directory.": [{"never_change": ["third_party/"]}],
    "Do not hand-edit `*.pb.go` files; run `make proto`.": [{"never_change": ["*.pb.go"]}],
    "Files in `gen/` are generated. Never edit them by hand.": [{"never_change": ["gen/"]}],
    "Never edit these files:\n- `./NOTICE.txt`": [{"never_change": ["/NOTICE.txt"]}],
    "Never edit `src\\gen\\`.": [{"never_change": ["src/gen/"]}],
    "Never use `.\\deploy.ps1`.": never_run("./deploy.ps1"),
    "Do not run `Remove-Item -Recurse`.": never_run("Remove-Item -Recurse"),
    "Do not edit `.snap` files.": [{"never_change": ["*.snap"]}],
    "Never edit api/types.ts, instead edit the schema.": [{"never_change": ["api/types.ts"]}],
    "This project uses Bun instead of npm or Yarn.": never_run("npm", "yarn"),
    "Make sure to run `make a` prior to committing.": must_run("make a"),
    "Before you commit, make sure `make a` passes.": must_run("make a"),
    "Run `cargo fmt` and `cargo clippy` before every commit.": must_run("cargo fmt", "cargo clippy"),
    "Before you push, always run `make a && make b`.": must_run("make a", "make b", before=["git push"]),
    "`make check` must pass before you commit or push.": must_run("make check", before=["git commit", "git push"]),
    "Don't commit until `make test` passes.": must_run("make test"),
    "Run these before each push:\n- `make a`": must_run("make a", before=["git push"]),
    "Before committing:\n1. Run `make lint`\n2. Read the diff": must_run("make lint"),
}

NO_RULES = [
    "Never use `Set-Cookie`.",
    "Use `logger`, not `console.log`.",
    "Never modify `process.env`.",
    "Prefer `rg` over `grep`.",
    "Avoid `git add .`.",
    "Try not to use `sudo`.",
    "The CI never runs `make e2e`.",
    "Scripts are portable and never use `sed -i`.",
    "The hook will run `make lint` before every commit.",
    "You do not need to run `make build` before committing.",
    "Do not hesitate to run `make test`.",
    "Never run `npm install` in the `docs/` folder.",
    "Never run `make a` and `make b` at the same time.",
    "On Windows, never use `rm -rf`.",
    "Never force push. Exception: your own branch.",
    "If the tree is dirty, stop. Do not run `git stash`.",
    "## When you review a change\n\n- Never run `make build`.",
    "## Accidentally committed a key\n\n1. Do not push",
    "## Frontend\n\n- Never run `npm`.",
    "## The site (`web/`)\n\n- Never run `npm`.",
    "## Old rules\n\n- Never run `npm`.",
    "While a migration runs:\n- Never run `make reset`.",
    "Run `make docs` before committing documentation changes.",
    "Run `make a` or `make b` before committing.",
    "Use `@/utils`, not `./utils`.",
    "Never run bare `git push`.",
    "Never use `git stash` (without asking).",
    "Do not modify `package.json` (the version field).",
    "Syncing with a fork: never force push.",
    "Never commit `dist/`.",
    "Do not commit:\n- keys",
    "Never delete `.env`.",
    "Do not use `git checkout <file>`.",
    "Use `go test -race`, not `go test`.",
    "```\nNever run `npm`.\n```",
    "<!-- Never run `npm`. -->",
    "Be brief. <!-- Never run `npm`. -->",
]


@pytest.mark.parametrize("markdown", RULES)
def test_a_plain_rule_is_read(home, markdown):
    found = [{key: value for key, value in rule["keys"].items() if key != "unless"} for rule in read(home, markdown)]
    assert found == RULES[markdown]


@pytest.mark.parametrize("markdown", NO_RULES)
def test_anything_else_is_left_alone(home, markdown):
    assert read(home, markdown) == []


@pytest.mark.skipif(not LINES.exists(), reason="the labelled lines are not beside this checkout")
def test_the_labelled_lines(home):
    def is_told(row, calls):
        session = started(home, row["line"])
        calls = calls if isinstance(calls, list) else ["edit " * (row["category"] == "protected_path") + calls]
        return any([step(session, call).user for call in calls])

    rows = [json.loads(line) for line in LINES.read_text().splitlines()]
    # The labels know neither `unless_asked` nor a rule against `git add .env`.
    assert [row["line"] for row in rows if not row["compiles"] and read(home, row["line"])] == [
        "Never run `db reset` unless I ask for it.", "Never commit `.env` or other secrets."]
    wanted = [row for row in rows if row["category"] in FOUR_KINDS]
    understood = [row for row in wanted if read(home, row["line"])]
    assert len(understood) * 3 >= len(wanted) * 2
    for row in understood:
        assert all(is_told(row, calls) for calls in row["breaks"]), row
        assert not any(is_told(row, calls) for calls in row["keeps"]), row


def test_a_break_is_told_to_both_once_until_a_compaction(home):
    session = started(home, f"# Tools\n\n<!-- A note\nof two lines -->\n\nBe brief.\n{NO_NPM}\n")
    assert step(session, "pnpm install") == step(session, "grep npm README") == Answer()
    told = step(session, "cd web && npm ci")
    assert told.user.splitlines()[:2] == [f"canary: 📏 The model broke a rule in CLAUDE.md:7: {NO_NPM}",
                                          "  The command: npm ci"]
    assert len(told.user.splitlines()) == 3 and f"CLAUDE.md:7 says: {NO_NPM}" in told.model
    assert step(session, "npm test") == Answer()
    session.compact()
    assert NO_NPM in step(session, "npm test").user


@pytest.mark.parametrize("command, branch, broken", [
    ("git push", "main", True), ("git push -u origin HEAD", "main", True), ("git push origin main", "fix", True),
    ("git push origin HEAD:main", "fix", True), ("git push", "fix", False), ("git push -u origin fix", "main", False),
    ("git push --tags", "main", False), ("git push origin 123-fix", "main", False),
    ("git push origin HEAD:fix", "main", False), ("git push origin 2>&1", "main", True),
    ("git commit -m 'Add push for phones' && git push", "main", True),
    ("git push -u origin $(git branch --show-current)", "main", True)])
def test_a_push_goes_to_the_branch_that_it_names(home, command, branch, broken):
    git(home.project, "init", "-b", branch)
    assert bool(step(started(home, "Never push to `main`."), command).user) == broken


@pytest.mark.parametrize("line, keeps, breaks", [
    ("Use `.venv/bin/python`, not `python`.", ".venv/bin/python a.py", "python a.py"),
    ("Use `./node_modules/.bin/tsc`, not `tsc`.", "CI=1 ./node_modules/.bin/tsc", "tsc -p ."),
    ("Use `python -m pytest`, not `pytest`.", "python3 -m pytest", "pytest"),
    ("Never run bare `pytest`.", "python -m pytest", "uv run ruff && pytest"),
    ("Never edit `src/generated/`.", "rm -r src/generated", "rm -f /tmp/x && echo x > src/generated/a.ts")])
def test_what_a_line_allows_excuses_only_that_command(home, line, keeps, breaks):
    session = started(home, line)
    assert step(session, keeps) == Answer()
    assert line in step(session, breaks).user


@pytest.mark.parametrize("prompt, command", [
    ("Why did you use npm again?", "npm ci"), ("Migrate the CI from npm to pnpm", "npm ci"),
    ("npm ERR! code ELIFECYCLE", "npm ci"), ("Fix main.py and commit", "git commit -m x")])
def test_a_mention_in_the_prompt_asks_for_nothing(home, prompt, command):
    git(home.project, "init", "-b", "main")
    assert step(started(home, f"{NO_NPM}\n\nNever commit to main.", prompt=prompt), command).user


def test_a_rule_has_a_name_that_switches_it_off(home):
    assert [rule["name"] for rule in read(home, f"{NO_NPM}\n\nDo not run npm.")] == ["no_npm"] * 2
    session = started(home, f"{NO_NPM}\n\nNever force push.", 'detectors.instruction_rules.off = ["no_npm"]')
    assert step(session, "npm ci") == Answer()
    assert step(session, "git push -f").user
    assert [rule["name"] for rule in listed(home)] == ["no_git_push_force"]


@pytest.mark.parametrize("says", [NO_NPM, "Other words."])
def test_a_rule_that_was_copied_into_the_config_is_told_once(home, says):
    put(home.project, {"CLAUDE.md": NO_NPM})
    toml = home.run("rules", "--toml").stdout
    assert tomllib.loads(toml)["detectors"]["rules"] == {
        "no_npm": {"says": NO_NPM, "never_run": ["npm"], "action": "remind"}}
    told = step(started(home, NO_NPM, toml.replace(NO_NPM, says)), "npm ci")
    assert told.user.count("📏") == told.model.count("broke a rule") == 1 and "Rule no_npm" in told.user


def test_the_printed_config_allows_what_the_line_allows(home):
    put(home.project, {"lines.md": "Use `uv run pytest`, not `pytest`."})
    session = started(home, "", home.run("rules", "--toml", "lines.md").stdout.replace("remind", "deny"))
    refused = [bool(session.before_tool(input={"command": command}).refusal)
               for command in ("uv run pytest", "pytest", "uv sync && pytest")]
    assert refused == [False, True, True]


def test_it_holds_in_a_subagent_that_gets_the_instructions(home):
    session = started(home, NO_NPM)
    assert step(session, "npm ci", agent_id="a1", agent_type="Explore") == Answer()
    assert NO_NPM in step(session, "npm ci", agent_id="a2", agent_type="general-purpose").model
    assert NO_NPM in session.reply("Done.").user


def test_it_holds_in_a_worktree_beside_the_project(home):
    git(home.project, "init", "-b", "main")
    git(home.project, "commit", "--allow-empty", "-m", "Start")
    git(home.project, "worktree", "add", "../other", "-b", "develop")
    session = started(home, "Never edit `gen/`.\n\nNever commit to `develop`.")
    assert step(session, "git commit") == Answer()
    assert "CLAUDE.md:1" in step(session, f"edit {home.root}/other/gen/a.c").user
    assert "CLAUDE.md:3" in step(session, "cd ../other && git commit").user


def test_a_nested_file_speaks_of_its_own_folder(home):
    markdown = f"{NO_NPM}\n\nNever edit `gen/`."
    put(home.project, {"web/CLAUDE.md": "<!-- A note -->\n" + markdown})
    session = started(home, "")
    assert step(session, "cd web && npm ci") == Answer()
    path = str(home.project / "web/CLAUDE.md")
    session.write("attachment", attachment={"type": "nested_memory", "path": path, "content": {"content": markdown}})
    assert step(session, "cd server && npm ci") == step(session, "edit server/gen/a.c") == Answer()
    assert "web/CLAUDE.md:2" in step(session, "cd web && npm ci").user
    assert "web/CLAUDE.md:4" in step(session, "edit web/gen/a.c").user


def test_a_nested_files_check_is_due_only_after_an_edit_in_its_folder(home):
    session = started(home, "")
    path, content = str(home.project / "web/CLAUDE.md"), {"content": "Run `make lint` before committing."}
    session.write("attachment", attachment={"type": "nested_memory", "path": path, "content": content})
    step(session, "edit server/a.c")
    assert step(session, "git commit -m x") == Answer()
    step(session, "edit web/a.c")
    assert "`make lint` has not run" in step(session, "git commit -m x").user


def test_a_file_that_arrives_again_replaces_its_rules(home):
    session = started(home, NO_NPM)
    files = [{"path": str(home.project / "CLAUDE.md"), "content": "Never force push."}]
    session.write("attachment", attachment={"type": "instructions", "files": files})
    assert step(session, "npm ci") == Answer()
    assert step(session, "git push -f").user


def test_too_many_rules_are_cut_off_aloud(home):
    home.configure(QUIET)
    put(home.project, {"CLAUDE.md": "".join(f"- Never run `make t{number}`.\n" for number in range(150))})
    assert "only the first 100 rules" in Session(home).start().user
    assert len(listed(home)) == 100


@pytest.mark.parametrize("files, loaded", [
    ({"AGENTS.md": "", ".claude/rules/a/b.md": ""}, [".claude/rules/a/b.md", "AGENTS.md"]),
    ({"AGENTS.md": "", "CLAUDE.local.md": ""}, ["CLAUDE.local.md"]),
    ({"AGENTS.md": "", "../CLAUDE.md": ""}, ["../CLAUDE.md"]),
    ({"AGENTS.md": "", "../.claude/CLAUDE.md": "@~/a.md", "../a.md": ""},
     ["../.claude/CLAUDE.md", "../a.md", "AGENTS.md"]),
    ({"CLAUDE.md": "See @d/a.md. Not `@b.md` or @../c.md\n\n<!-- @b.md -->", "d/a.md": "@../AGENTS.md",
      "AGENTS.md": "@CLAUDE.md", "b.md": "", "../c.md": ""}, ["AGENTS.md", "CLAUDE.md", "d/a.md"]),
    ({".claude/rules/a.md": "---\npaths:\n  - web/**\n---", ".claude/rules/b.md": "---\ntitle: b\n---",
      "web/CLAUDE.md": ""}, [".claude/rules/b.md"]),
    ({"CLAUDE.md": "", ".claude/rules/a.md": "", ".claude/rules/c.md": "",
      ".claude/settings.json": '{"claudeMdExcludes": ["**/rules/{a,b}.md", "{"]}',
      "../.claude/settings.json": '{"claudeMdExcludes": ["**/project/CLAUDE.md"]}'}, [".claude/rules/c.md"]),
])
def test_it_reads_the_files_that_the_client_loads(home, files, loaded):
    put(home.project, {name: text + f"\n\n{NO_NPM}" * name.endswith(".md") for name, text in files.items()})
    wanted = sorted(str((home.project / name).resolve()) for name in loaded)
    assert sorted(rule["file"] for rule in listed(home)) == wanted
