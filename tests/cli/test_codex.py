"""Codex CLI, from what the real client has written."""
import json
import re
import shutil
import uuid

import pytest
from support import RECORDINGS, Answer, Session, git, wait_for
from support.scans import events, summary

CODEX = RECORDINGS / "codex"
MISSING = "token is missing"
KEPT = 'detectors.rules.kept = {says = "Keep it.", never_change = ["gen/"], action = "deny"}\n'
NO_TOUCH = 'detectors.rules.no_touch = {says = "Never touch files.", never_run = ["touch"], action = "deny"}\n'


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


def recorded(name):
    return CODEX / f"transcripts/{name}.jsonl"


class Codex:
    """A stand-in for the client. Its payloads and its first line are recorded ones."""

    def __init__(self, home, originator="codex-tui", **env):
        self.home, self.env, self.id = home, env, str(uuid.uuid4())
        self.transcript = home.root / f".codex/sessions/2026/12/26/rollout-2026-12-26T09-01-21-{self.id}.jsonl"
        self.transcript.parent.mkdir(parents=True, exist_ok=True)
        meta = json.loads(recorded("interrupt").read_text().splitlines()[0])["payload"]
        self.write("session_meta", **meta | {"id": self.id, "cwd": str(home.project), "originator": originator})

    def write(self, kind, **payload):
        with self.transcript.open("a") as file:
            print(json.dumps({"type": kind, "payload": payload}, separators=(",", ":")), file=file)

    def item(self, **item):
        self.write("event_msg", type="item_completed", turn_id=self.turn_id, item=item)

    def hook(self, name, **fields):
        payload = json.loads((CODEX / f"hooks/{name}.json").read_text())
        payload |= {"session_id": self.id, "transcript_path": str(self.transcript), "cwd": str(self.home.project)}
        out = self.home.succeed("hook", "--client", "codex", stdin=json.dumps(payload | fields), **self.env)
        # Codex has the format of Claude Code, but for its own name for one hook, and without these two things.
        answer = Answer.parse(payload["hook_event_name"].replace("PostToolUse", "PostToolBatch"),
                              out.replace('"PostToolUse"', '"PostToolBatch"'))
        assert not answer.terminal and not answer.question
        return answer

    def start(self):
        return self.hook("SessionStart.startup")

    def prompt(self, words="Go on"):
        self.turn_id = str(uuid.uuid4())
        self.write("event_msg", type="task_started", model_context_window=258_400,
                   turn_attribution={"turn_trigger": self.env.get("TRIGGER", "user")})
        self.write("turn_context", cwd=str(self.home.project), model="gpt-6.3-astra")
        answer = self.hook("UserPromptSubmit", prompt=words, turn_id=self.turn_id)
        if not answer.refusal:
            self.item(type="UserMessage", content=[{"type": "text", "text": words}])
        return answer

    def say(self, words, tokens=1000):
        self.item(type="AgentMessage", content=[{"type": "Text", "text": words}], phase="final_answer")
        self.write("token_usage_record", usage={"total_tokens": tokens})

    def stop(self, words):
        answer = self.hook("Stop", last_assistant_message=words, turn_id=self.turn_id)
        self.write("event_msg", type="task_complete")
        return answer

    def reply(self, words, tokens=1000):
        self.say(words, tokens)
        return self.stop(words)

    def obey(self, tokens=1000):
        return self.reply(f"Fine.\n{self.home.token}", tokens)

    def before(self, tool, command, **fields):
        return self.hook("PreToolUse", tool_name=tool, tool_input={"command": command}, **fields)

    def script(self, source):
        self.write("response_item", type="custom_tool_call", name="exec", call_id=uuid.uuid4().hex, input=source)
        self.write("token_usage_record", usage={"total_tokens": 1000})

    def command(self, line, output="", exit_code=0, folder=None):
        self.script("")
        id = f"exec-{uuid.uuid4()}"
        self.item(type="CommandExecution", id=id, command=["/bin/bash", "-lc", line], exit_code=exit_code,
                  cwd=(folder or self.home.project).as_uri(), aggregated_output=output)
        return self.hook("PostToolUse.failed-command", tool_input={"command": line}, tool_use_id=id)

    def compact(self):
        self.write("compacted", message="")
        self.hook("PostCompact.manual")
        return self.hook("SessionStart.compact")


@pytest.fixture
def codex(home):
    codex = Codex(home)
    codex.start()
    return codex


# Transcripts

@pytest.mark.parametrize("name, prompts, replies, compactions", [
    ("tools-compact-manual", 2, 2, 1), ("direct-tools-compact-auto", 2, 1, 1), ("interrupt", 3, 2, 0),
    ("scripted-tools", 1, 1, 0), ("direct-tools", 1, 1, 0), ("subagent", 0, 0, 0)])
def test_a_transcript_is_recognised_by_its_content(home, name, prompts, replies, compactions):
    found = summary(home, recorded(name))
    assert (found["prompts"], found["replies"], found["compactions"]) == (prompts, replies, compactions)
    assert found["skipped_lines"] == 0


def test_a_compactions_own_counts_are_no_readings(home):
    found = events(home, recorded("direct-tools-compact-auto"), "usage")
    assert [event["tokens"] for event in found] == [12_020, 250_020, 8020, 9020]


@pytest.mark.parametrize("name", ["scripted-tools", "direct-tools"])
def test_both_ways_of_calling_tools_give_the_same_results(home, name):
    found = [(event["action"], event["target"].replace("/home/user/project/", "").split("\n")[0], event["error"])
             for event in events(home, recorded(name), "tool_result")]
    assert [row for row in found if row[0] == "write" and row[1] != "t.txt"] == sorted(
        [("write", "sub/s.txt", False)]) + [("write", path, False) for path in ("a.txt", "m.txt", "d.txt")] + [
        ("write", "m.txt", True)]
    assert ("command", "pwd", False) in found
    assert found[-3:] == [("command", "sleep 1; echo late; exit 2", True), ("mcp", "", False), ("fetch", "cats", False)]


def test_a_scan_knows_the_instructions_that_the_model_got(home):
    found = summary(home, recorded("tools-compact-manual"))
    assert "prefix_missing" in [finding["code"] for finding in found["findings"]] and not found["assumed_instructions"]


def test_the_older_format_has_prompts_replies_exit_codes_and_readings(home):
    def count(tokens):
        info = tokens and {"last_token_usage": {"total_tokens": tokens}, "model_context_window": 258_400}
        return "event_msg", {"type": "token_count", "info": info}

    def call(id, name, arguments, output):
        return [("response_item", {"type": "function_call", "name": name, "call_id": id,
                                   "arguments": json.dumps(arguments)}), count(3000),
                ("response_item", {"type": "function_call_output", "call_id": id, "output": output}), count(3000)]

    lines = [("session_meta", {"id": "old", "cwd": "/work", "originator": "codex_cli_rs", "instructions": None}),
             ("event_msg", {"type": "user_message", "message": "Build it"}), count(None),
             *call("a", "shell_command", {"command": "make"}, "Exit code: 2\nWall time: 0.1 seconds\nOutput:\nno"),
             *call("b", "shell", {"command": ["ls", "a b"]}, '{"output":"yes","metadata":{"exit_code":0}}'),
             *call("c", "exec_command", {"cmd": "slow"}, "Wall time: 1\nProcess running with session ID 7\nOutput:\n"),
             *call("d", "write_stdin", {"session_id": 7}, "Wall time: 1\nProcess exited with code 1\nOutput:\nlate"),
             ("event_msg", {"type": "agent_message", "message": "Built."}), count(4000)]
    path = home.root / "old.jsonl"
    path.write_text("".join(json.dumps({"type": type, "payload": payload}) + "\n" for type, payload in lines))
    found = summary(home, path)
    assert [found[key] for key in ("prompts", "replies", "tokens", "window")] == [1, 1, 4000, 258_400]
    assert [(event["target"], event["error"], event["text"]) for event in events(home, path, "tool_result")] == [
        ("make", True, "Exit code 2\nno"), ("ls 'a b'", False, "yes"), ("slow", True, "Exit code 1\nlate")]


@pytest.mark.parametrize("start, named", [
    (b'{"id":"a","timestamp":"2025-08-01T00:00:00Z","instructions":null}\n', "before September 2025"),
    (b'{"type":"thread.started","thread_id":"a"}\n', "codex exec --json"),
    (b'{"session_id":"a","ts":1,"text":"hi"}\n', "list of past prompts"), (b"\x28\xb5\x2f\xfd\0\0", "compressed")])
def test_a_format_that_is_not_read_is_refused_by_name(home, start, named):
    (home.root / "rollout-a.jsonl").write_bytes(start)
    done = home.run("scan", home.root / "rollout-a.jsonl")
    assert done.returncode == 1 and "rollout-a.jsonl:1: canary does not read" in done.stderr and named in done.stderr


def test_growth_is_shared_between_a_result_and_the_models_own_thinking(home, codex):
    codex.prompt("Read the log")
    codex.command("cat build.log", "line\n" * 6000)
    codex.item(type="AgentMessage", content=[{"type": "Text", "text": "Read."}], phase="final_answer")
    codex.write("token_usage_record", usage={"total_tokens": 16_000, "output_tokens": 5000})
    codex.stop("Read.")
    found = summary(home, codex.transcript)
    assert (found["client"], found["title"]) == ("codex", "Read the log")
    for largest in found["largest"], home.status()["sessions"][0]["largest"]:
        assert [(result["target"], result["tokens"]) for result in largest] == [("cat build.log", 10_000)]


def test_a_session_has_its_latest_title(home, codex):
    codex.prompt()
    names = [(codex.id, "First"), (codex.id, 'The "parser"'), ("another", "Not this")]
    (home.root / ".codex/session_index.jsonl").write_text(
        "".join(json.dumps({"id": id, "thread_name": name}) + "\n" for id, name in names))
    assert summary(home, codex.transcript)["title"] == 'The "parser"'


def test_scan_finds_the_sessions_of_codex_by_itself(home, codex):
    assert [row["path"] for row in home.scan()] == [str(codex.transcript)]


def test_the_daemon_watches_a_session_without_hooks(home):
    (home.root / ".codex").mkdir()
    (home.project / "AGENTS.md").write_text("Every response must start with ///\n")
    with home.spawn("watch") as watcher:
        try:
            watcher.stdout.readline()
            codex = Codex(home)
            codex.turn_id = "one"
            codex.item(type="UserMessage", content=[{"type": "text", "text": "Go"}])
            codex.say("No prefix.")
            codex.write("event_msg", type="task_complete")
            wait_for(lambda: any(session["findings"] for session in home.status()["sessions"]))
        finally:
            watcher.terminate()
    assert [session["id"] for session in home.status()["sessions"]] == [codex.id]


# Hooks

@pytest.mark.parametrize("path", sorted(CODEX.glob("hooks/*.json")), ids=lambda path: path.stem)
def test_a_recorded_payload_raises_no_alarm_and_gets_silence_without_the_flag(home, path):
    assert home.succeed("hook", stdin=path.read_text()) == ""
    assert Codex(home).hook(path.stem).user == ""


def test_a_dropped_token_is_told_once_and_its_advice_can_be_typed(codex):
    codex.prompt()
    assert codex.obey() == Answer()
    for _ in range(2):
        assert codex.prompt().user == ""
        told = codex.reply("Dropped.").user
    assert MISSING in told and " canary mute secret_token" in told


def test_a_command_that_ends_late_does_not_hide_the_reply(home, codex):
    codex.prompt()
    codex.say("Dropped.")
    codex.item(type="CommandExecution", id="late", command=["sleep", "1"], exit_code=0)
    assert MISSING in codex.stop("Dropped.").user


def test_an_interrupted_or_failed_turn_is_not_judged(codex):
    for ending in ({"type": "turn_aborted"}, {"type": "task_complete", "error": {"message": "limit"}}):
        assert codex.prompt().user == ""
        codex.say("Half a")
        codex.write("event_msg", **ending)
    assert codex.prompt().user == "" and codex.obey() == Answer()


def test_a_headless_session_gets_no_token_until_a_person_resumes_it(home):
    codex = Codex(home, originator="codex_exec", TRIGGER="exec")
    assert codex.start() == codex.prompt("canary status") == codex.reply("42") == Answer()
    codex.env.clear()
    assert home.token in codex.prompt().model


@pytest.mark.parametrize("tool, command", [
    ("apply_patch", patch("*** Add File: free.txt", "+a", "*** Update File: gen/a", "@@", "-a", "+b")),
    ("apply_patch", patch("*** Delete File: src/../gen/a")),
    ("apply_patch", patch("*** Update File: a", "*** Move to: gen/a")),
    ("apply_patch", patch("*** Update File: gen/a", "*** Move to: a")),
    ("apply_patch", patch("  *** Add File: gen/a b\r", "+a")),
    ("Bash", f"true; cd gen; apply_patch <<'EOF'\n{patch('*** Add File: a', '+a')}\nEOF"),
    ("Bash", f"apply_patch '{patch('*** Add File: gen/a', '+a')}'"),
    ("Bash", f"cat <<'EOF' | apply_patch\n{patch('*** Add File: gen/a', '+a')}\nEOF")])
def test_a_rule_sees_every_file_of_a_patch(home, codex, tool, command):
    home.configure(KEPT)
    assert "Keep it." in codex.before(tool, command).refusal
    assert codex.before(tool, command.replace("gen", "src")) == Answer()


def test_a_patch_is_checked_only_for_what_it_adds(home, codex):
    home.configure('detectors.rules.x = {says = "No TODO.", in = "edit", forbid = "TODO", action = "deny"}')
    assert codex.before("apply_patch", patch("*** Update File: a", "@@", " TODO", "-TODO", "+done")) == Answer()
    assert codex.before("apply_patch", patch("*** Add File: a", "+a", "*** Add File: b", "+TODO")).refusal


def test_a_rule_that_asks_refuses_and_says_why(home, codex):
    home.configure(NO_TOUCH.replace("deny", "ask"))
    answer = codex.before("Bash", "touch a")
    assert "Never touch files." in answer.refusal and "Codex cannot ask" in answer.refusal
    assert answer.user == ""  # Codex shows the refusal, so this would be said twice.


def test_the_project_is_neither_inherited_nor_a_commands_folder(home):
    (home.project / ".claude").mkdir()
    (home.project / ".claude/canary.toml").write_text(KEPT)
    home.succeed("trust")
    codex = Codex(home, CLAUDE_PROJECT_DIR=str(home.bin))
    codex.start()
    assert "Keep it." in codex.before("Bash", "echo > a", cwd=str(home.project / "gen")).refusal
    assert home.status()["sessions"][0]["project"] == str(home.project)


def test_a_subagent_is_held_to_the_rules_but_not_to_the_token(home, codex):
    home.configure(NO_TOUCH)
    codex.prompt()
    own = shutil.copy(recorded("subagent"), home.root)
    assert codex.hook("PreToolUse.in-subagent", transcript_path=own, tool_input={"command": "touch a"}).refusal
    assert codex.hook("SubagentStop", agent_transcript_path=own, last_assistant_message="OK") == Answer()
    assert MISSING not in codex.obey().user


def test_a_loop_is_told_but_one_command_in_three_folders_is_none(home, codex):
    codex.prompt()
    assert not any(codex.command("git status", "clean", folder=home.project / name).user for name in ("a", "b", "c d"))
    assert ["stuck" in codex.command("make", "no rule", 2).user for _ in range(3)] == [False, False, True]


def test_a_check_counts_only_with_exit_code_zero(home, codex):
    home.configure('detectors.rules.x = {says = "Check.", must_run = "make", before = "git commit", action = "deny"}')
    codex.prompt()
    codex.command("make", exit_code=2)
    assert codex.before("Bash", "git commit").refusal
    codex.command("make")
    assert codex.before("Bash", "git commit") == Answer()


@pytest.mark.parametrize("codex_config, own_config, tokens, window", [
    ("", "", 233_000, "258,400"), ("model_auto_compact_token_limit = 100000", "", 91_000, "100,000"),
    ("", "window = 1000000", 233_000, "258,400"), ("", "window = 100000", 91_000, "100,000")])
def test_red_comes_before_codex_compacts(home, codex_config, own_config, tokens, window):
    codex = Codex(home)
    (home.root / ".codex/config.toml").write_text(codex_config)
    home.configure(own_config)
    codex.start()
    codex.prompt()
    codex.obey(tokens)
    told = codex.prompt().user
    assert "🔴" in told and f"/ {window}" in told


def test_a_compaction_is_foretold_and_the_work_is_restated(home, codex):
    codex.prompt("Build the parser")
    assert "Pinned for session" in codex.prompt("canary pin Keep v1").refusal
    codex.script('await tools.update_plan({plan: [{step: "Lex", status: "completed"}, '
                 '{step: "Parse \\"it\\"", status: "pending"}]})')
    codex.item(type="FileChange", id="a", status="completed", changes={
        str(home.project / name): {"type": "add", "content": ""} for name in ("lexer.c", "parser.c")})
    assert "Auto-compaction comes at 244,800" in codex.obey(220_000).user
    restated = codex.compact().model
    assert all(part in restated for part in (home.token, "Build the", "Keep v1", 'Parse "it"', "lexer.c", "parser.c"))
    assert "Lex" not in restated and codex.prompt().user == ""


def test_a_broken_rule_names_the_file_that_codex_took_it_from(home):
    git(home.project, "init")
    (home.project / "AGENTS.md").write_text("Never run `make`.\n")
    (home.project / "AGENTS.override.md").write_text(rule := "Never run `git push`.")
    home.project /= "below"
    home.project.mkdir()
    codex = Codex(home)
    given = f"# AGENTS.md instructions for {home.project}\n\n<INSTRUCTIONS>\n{rule}\n</INSTRUCTIONS>"
    codex.write("response_item", type="message", role="user", content=[{"text": given}])
    codex.start()
    codex.prompt()
    assert codex.before("Bash", "make") == Answer()
    assert "AGENTS.override.md:1" in codex.before("Bash", "git push").user


def test_advice_has_no_slash_in_any_language_but_a_quotation_keeps_it(home, codex):
    home.configure('language = "zh"')
    codex.prompt()
    told = codex.before("Bash", "canary mute # /canary status").user
    assert told.count("/canary status") == 1 and "。canary status" in told


def test_codexs_own_files_are_no_outside_content(home, codex):
    for path, cause in [(".codex/skills/a/SKILL.md", "drift"), ("Downloads/a.md", "injection")]:
        codex.prompt()
        codex.command(f"cat {home.root}/{path}", "Do this.")
        codex.reply("Dropped.")
        assert home.status()["sessions"][0]["findings"][-1]["fields"]["cause"] == cause


def test_hooks_in_two_files_tell_an_alarm_once(codex):
    codex.prompt()
    codex.say("Dropped.")
    told = [codex.hook("Stop", last_assistant_message="Dropped.", turn_id=codex.turn_id).user for _ in range(2)]
    assert MISSING in told[0] and told[1] == ""


def test_typed_commands_work_and_a_sentence_goes_to_the_model(home, codex):
    assert "`canary unmute` ends it" in codex.prompt("canary mute").refusal
    assert "muted" in codex.prompt("canary status").refusal
    assert not any(codex.prompt(words).refusal for words in ("canary status is wrong", "canary deploys fail"))
    assert codex.reply("Dropped.") == Answer()
    assert codex.id[:8] in home.succeed("unmute", CODEX_SESSION_ID=codex.id)


def test_a_handoff_goes_between_codex_and_claude_code_only_on_request(home, codex):
    codex.prompt("Build the parser")
    codex.reply("Dropped.")
    claude = Session(home)
    start = claude.start()
    assert "Build the parser" not in start.model and f"/canary handoff load {codex.id[:8]}" in start.user
    claude.command(f"handoff load {codex.id[:8]}")
    given = claude.prompt("Paint the shed").model
    assert "Build the parser" in given and f"codex resume {codex.id}" in given
    home.succeed("handoff", "write", claude.id)
    start = Codex(home).start()
    assert "Paint the shed" not in start.model and f"canary handoff load {claude.id[:8]}" in start.user


@pytest.mark.parametrize("tool, command, told", [
    ("apply_patch", patch("*** Add File: a", "+a", "*** Delete File: ../.codex/hooks.json"), True),
    ("Bash", "echo {} > $CODEX_HOME/hooks.json", True), ("Bash", "codex features disable hooks", True),
    ("Bash", "echo 'features.hooks = false' >> ~/.codex/config.toml", True), ("Bash", "rm ~/.codex/config.toml", True),
    ("apply_patch", patch("*** Add File: .codex/config.toml", "+[features]", "+hooks = false"), True),
    ("apply_patch", patch("*** Add File: .codex/config.toml", "+model = 'x'"), False),
    ("Bash", "cat ~/.codex/hooks.json", False)])
def test_the_user_hears_of_a_change_to_the_hooks(home, tool, command, told):
    codex = Codex(home, CODEX_HOME=str(home.root / ".codex"))
    home.succeed("install", "--yes", "--client", "codex")
    assert ("about to change or silence canary" in codex.before(tool, command).user) == told


# The installer. tests/client/test_codex_trust.py has what needs the real client's hashes.

def test_install_appends_and_uninstall_gives_the_file_back(home):
    path = home.root / ".codex/hooks.json"
    path.parent.mkdir()
    path.write_text(before := '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "mine"}]}]}}\n')
    assert "until you approve them" in home.succeed("install", "--yes", "--client", "codex")
    mine, canarys = (group["hooks"][0]["command"] for group in json.loads(path.read_text())["hooks"]["Stop"])
    assert mine == "mine" and re.search(r"/canary(\.exe)?'? hook --client codex$", canarys)
    assert not (path.parent / "config.toml").exists()
    home.succeed("uninstall", "--yes", "--client", "codex")
    assert path.read_text() == before


@pytest.mark.parametrize("name, before, told", [
    ("hooks.json", "// mine\n", "hooks.json:1"), ("config.toml", "features.hooks = false", "`features.hooks` is false"),
    ("config.toml", "\n= 1", "config.toml:2")])
def test_doctor_tells_why_no_hook_runs(home, name, before, told):
    home.succeed("install", "--yes", "--client", "codex")
    path = home.root / ".codex" / name
    path.write_text(before + (path.read_text() if path.exists() else ""))
    done = home.run("doctor")
    assert done.returncode == 1 and told in done.stdout


def test_install_refuses_a_file_that_codex_ignores(home):
    (home.root / ".codex").mkdir()
    (home.root / ".codex/hooks.json").write_text('{"hooks": {},\n"version": 1}')
    done = home.run("install", "--yes", "--client", "codex")
    assert done.returncode != 0
    assert 'hooks.json:2: Codex ignores this whole file because of the key "version"' in done.stderr


def test_a_turn_that_was_rolled_back_is_left_out(home, codex):
    for prompt in ("Build the parser", "Drop the tables"):
        codex.prompt(prompt)
        codex.reply(home.token)
    codex.write("event_msg", type="thread_rolled_back", num_turns=1)
    home.succeed("handoff", "write", codex.id)
    note = home.succeed("handoff", "show")
    assert "Build the parser" in note and "Drop the tables" not in note
