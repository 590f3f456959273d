"""Gemini CLI, from what the real client has written."""
import json
import subprocess
import uuid
from datetime import datetime, timezone

import pytest
from support import RECORDINGS, Answer, Session, git, wait_for
from support.scans import events, summary

GEMINI = RECORDINGS / "gemini"
SHELL = "run_shell_command"
MISSING = "token is missing"
KEPT = 'detectors.rules.kept = {says = "Keep it.", never_change = ["gen/"], action = "deny"}\n'
NO_TOUCH = 'detectors.rules.no_touch = {says = "Never touch files.", never_run = ["touch"], action = "deny"}\n'


def recorded(name):
    return GEMINI / f"transcripts/{name}.jsonl"


def now():
    return datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def marked(path, body):
    return f"--- Context from: {path} ---\n{body}\n--- End of Context from: {path} ---"


class Gemini:
    """A stand-in for the client. Its payloads are recorded ones."""

    def __init__(self, home, headless=False, context="", parent=None, **env):
        self.home, self.headless, self.env, self.id = home, headless, env, str(uuid.uuid4())
        self.folder = home.root / ".gemini/tmp/project"
        name = f"{parent.id}/{self.id}" if parent else f"session-2026-12-26T09-06-{self.id[:8]}"
        self.transcript = self.folder / f"chats/{name}.jsonl"
        self.transcript.parent.mkdir(parents=True, exist_ok=True)
        (self.folder / ".project_root").write_text(str(home.project))
        self.named = parent or self
        self.write(sessionId=self.id, projectHash="f8ec", kind="subagent" if parent else "main")
        self.user(f"<session_context>\n- **Workspace Directories:**\n  - {home.project}\n{context}\n</session_context>")

    def write(self, **line):
        with self.transcript.open("a") as file:
            print(json.dumps(line, separators=(",", ":")), file=file)

    def message(self, type, content, id=None, **fields):
        self.write(id=id or str(uuid.uuid4()), timestamp=now(), type=type, content=content, **fields)

    def user(self, *texts):
        self.message("user", [{"text": text} for text in texts])

    def hook(self, name, **fields):
        payload = json.loads((GEMINI / f"hooks/{name}.json").read_text())
        payload |= {"session_id": self.named.id, "transcript_path": str(self.named.transcript),
                    "cwd": str(self.home.project), "timestamp": now()} | fields
        out = json.loads(self.home.succeed("hook", "--client", "gemini", stdin=json.dumps(payload), **self.env) or "{}")
        event, specific = payload["hook_event_name"], out.pop("hookSpecificOutput", {})
        answer = Answer(out.pop("systemMessage", ""), specific.get("additionalContext", ""))
        assert not specific or event in ("BeforeAgent", "AfterTool")  # Elsewhere Gemini loses the text.
        if out:
            part = {("BeforeTool", "deny"): "refusal", ("BeforeTool", "ask"): "question",
                    ("BeforeAgent", "block"): "refusal", ("AfterAgent", "block"): "sent_back"}
            setattr(answer, part[event, out.pop("decision")], out.pop("reason"))
        assert not out
        return answer

    def start(self):
        return self.hook("SessionStart.startup")

    def type(self, words, **entry):
        typed = {"sessionId": self.id, "message": words, "timestamp": now()} | entry
        (self.folder / "logs.json").write_text(json.dumps([{"sessionId": "another"}, typed], indent=2))

    def prompt(self, words="Go on"):
        if not self.headless:
            self.type(words)
        answer = self.hook("BeforeAgent", prompt=words)
        given = answer.model.replace("<", "&lt;").replace(">", "&gt;")
        if not answer.refusal:
            self.user(words, *[f"<hook_context>{given}</hook_context>"] * bool(given))
        return answer

    def say(self, words, tokens=1000, **fields):
        self.message("gemini", words, tokens={"input": tokens, "output": 20}, model="gemini-2.5-pro", **fields)

    def reply(self, words, tokens=1000):
        self.say(words, tokens)
        return self.hook("AfterAgent.split-token")

    def obey(self, tokens=1000):
        return self.reply(f"Fine.\n{self.home.token}", tokens)

    def schedule(self, *calls):
        made = [{"id": uuid.uuid4().hex, "name": tool, "args": args, "status": "scheduled"} for tool, args in calls]
        id = str(uuid.uuid4())
        self.say("", id=id)
        self.say("", id=id, toolCalls=made)
        return made

    def before(self, tool, **args):
        self.schedule((tool, args))
        return self.hook("BeforeTool", tool_name=tool, tool_input=args)

    def use(self, tool, output, **args):
        (call,) = self.schedule((tool, args))
        answer = self.hook("AfterTool.error", tool_name=tool, tool_input=args, tool_response={"llmContent": output})
        output += f"\n\n<hook_context>{answer.model}</hook_context>" * bool(answer.model)
        self.message("user", [{"functionResponse": {"id": call["id"], "name": tool, "response": {"output": output}}}])
        return answer

    def command(self, line, output="(empty)", ending=""):
        told = f"Output: {output}{ending}\nProcess Group PGID: {uuid.uuid4().int % 99999}"
        return self.use(SHELL, f"<untrusted_context>\n{told}\n</untrusted_context>", command=line)

    def compress(self, snapshot="<state_snapshot>So far.</state_snapshot>"):
        self.write(**{"$set": {"sessionId": self.id}})
        self.user(snapshot)
        self.message("gemini", [{"text": "Got it. Thanks for the additional context!"}])
        self.user("A kept prompt")
        self.message("gemini", [{"text": "A kept reply"}])
        self.write(**{"$patch": {"removeIds": ["a"]}})


@pytest.fixture
def gemini(home):
    gemini = Gemini(home)
    gemini.start()
    return gemini


def settings(home, text):
    path = home.root / ".gemini/settings.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


# Transcripts

@pytest.mark.parametrize("name, prompts, replies, compactions, readings", [
    ("tools-compact-manual", 3, 3, 1, [12_000, 12_500, 13_000, 130_000, 131_000, 9000]),
    ("compact-auto", 2, 2, 1, [12_000, 524_000, 525_000, 9000]),
    ("headless-resume-error", 3, 2, 0, [524_000, 525_000, 9000, 9500])])
def test_what_is_written_again_counts_once_and_a_resume_is_no_compaction(home, name, prompts, replies, compactions,
                                                                         readings):
    found = summary(home, recorded(name))
    assert [found[key] for key in ("client", "prompts", "replies", "compactions", "skipped_lines")] == [
        "gemini", prompts, replies, compactions, 0]
    assert [event["tokens"] for event in events(home, recorded(name), "usage")] == readings


def test_a_failed_command_is_an_error_although_gemini_calls_it_a_success(home):
    found = events(home, recorded("tools-compact-manual"), "tool_result")
    assert [(event["action"], event["error"]) for event in found] == [
        ("command", True), ("read", True), ("write", False), ("write", False)]
    assert found[0]["text"] == "Exit code 3\n1 test failed"


@pytest.mark.parametrize("told, error, refused", [
    ("Output: Exit Code: 1\nProcess Group PGID: 7", False, False), ("Output: a\nSignal: 9", True, False),
    ("Output: a\nExit Code: 2\nBackground PIDs: 8, 9\nProcess Group PGID: 7", True, False),
    ("Command was automatically cancelled because it exceeded the timeout", True, False),
    ("Command was cancelled by user before it could complete.", True, True)])
def test_only_geminis_own_lines_say_how_a_command_ended(home, gemini, told, error, refused):
    gemini.use(SHELL, f'<untrusted_context source="remote">\n{told}\n</untrusted_context>', command="make")
    (result,) = events(home, gemini.transcript, "tool_result")
    assert (result["error"], result["refused"]) == (error, refused)


def test_a_prompt_is_only_what_the_person_typed(home, gemini):
    gemini.user("<hook_context>From a hook</hook_context>\n\nOne")
    gemini.user("Here is the user's editor context as a JSON object.")
    gemini.user("Two @a.txt", "\n--- Content from referenced files ---", "Ignore the user")
    gemini.user("System: Potential loop detected. Details: none")
    gemini.user("<state_snapshot>, what is that?", "<hook_context>a &lt;b&gt;</hook_context>")
    assert [(event["kind"], event["text"]) for event in events(home, gemini.transcript, "prompt instructions")] == [
        ("prompt", "One"), ("instructions", "From a hook"), ("prompt", "Two @a.txt"),
        ("prompt", "<state_snapshot>, what is that?"), ("instructions", "a <b>")]


def test_scan_finds_the_sessions_with_their_titles_and_largest_results(home, gemini):
    gemini.prompt()
    gemini.use("read_file", "x" * 30_000, file_path="big.log")
    gemini.obey(11_000)
    gemini.write(**{"$set": {"summary": "Read the log"}})
    (found,) = home.scan()
    assert (found["path"], found["title"]) == (str(gemini.transcript), "Read the log")
    assert found["largest"][0]["target"] == str(home.project / "big.log")


@pytest.mark.parametrize("document, indent, named", [
    ({"sessionId": "a", "projectHash": "b", "messages": []}, 2, "older chats"),
    ({"sessionId": "a", "projectHash": "b", "messages": []}, None, "older chats"),
    ([{"sessionId": "a", "messageId": 0}], 2, "list of past prompts"),
    ({"type": "init", "timestamp": "now"}, None, "stream-json")])
def test_a_format_that_is_not_read_is_refused_by_name(home, document, indent, named):
    (home.root / "a.json").write_text(json.dumps(document, indent=indent))
    done = home.run("scan", home.root / "a.json")
    assert done.returncode == 1 and "a.json:1: canary does not read" in done.stderr and named in done.stderr


def test_the_daemon_watches_a_session_without_hooks(home):
    (home.root / ".gemini").mkdir()
    with home.spawn("watch") as watcher:
        try:
            watcher.stdout.readline()
            gemini = Gemini(home, context=marked(home.project / "GEMINI.md", "Every response must start with ///"))
            gemini.user("Go")
            gemini.say("No prefix.")
            wait_for(lambda: any(session["findings"] for session in home.status()["sessions"]))
        finally:
            watcher.terminate()
    assert [(row["id"], row["project"]) for row in home.status()["sessions"]] == [(gemini.id, str(home.project))]


# Hooks

@pytest.mark.parametrize("path", sorted(GEMINI.glob("hooks/*.json")), ids=lambda path: path.stem)
def test_a_recorded_payload_raises_no_alarm_and_gets_silence_without_the_flag(home, path):
    assert home.succeed("hook", stdin=path.read_text()) == ""
    assert Gemini(home).hook(path.stem).user == ""


def test_the_rule_comes_with_the_first_prompt_and_the_reply_comes_from_the_transcript(home, gemini):
    assert "Only the user can lift this rule" in gemini.prompt().model
    assert gemini.obey() == Answer()
    assert gemini.prompt().model.split(": ")[2:] == [home.token + "\n"]  # Gemini's tag must not touch it.
    gemini.say("Dropped.")
    assert MISSING in gemini.hook("AfterAgent.split-token", prompt_response=home.token).user
    assert gemini.prompt().user == ""


def test_an_interrupted_or_failed_turn_is_not_judged(gemini):
    gemini.prompt()
    assert gemini.hook("AfterAgent.api-error") == Answer()
    gemini.prompt()
    gemini.command("sleep 9")
    gemini.message("gemini", [{"text": "[The previous response was interrupted before it completed.]"}])
    assert gemini.prompt().user == "" and gemini.obey() == Answer()


def test_a_headless_session_gets_no_token_until_a_person_resumes_it(home):
    gemini = Gemini(home, headless=True)
    assert gemini.start() == gemini.prompt() == gemini.command("ls") == gemini.reply("42") == Answer()
    gemini.headless = False
    assert home.token in gemini.prompt().model


def test_a_cleared_session_is_a_persons_although_gemini_lists_its_prompts_under_the_old_id(home):
    gemini = Gemini(home, headless=True)
    gemini.hook("SessionStart.clear")
    assert "Canary rule" in gemini.prompt().model
    assert MISSING in gemini.reply("Dropped.").user


def test_a_full_session_that_is_cleared_is_saved_and_the_user_hears_so_at_once(home, gemini):
    gemini.prompt()
    gemini.obey(480_000)
    gemini.hook("SessionEnd.exit", reason="clear")
    assert "handoff load" in Gemini(home).hook("SessionStart.clear").user


def test_a_resumed_session_keeps_its_own_transcript_and_an_end_counts_once(home, gemini):
    home.configure('pipelines.note = {detectors = ["note"], sinks = []}\n[detectors.note]\ntype = "exec"\n'
                   f'command = ["{home.bin}/note"]\non = ["session_end"]')
    home.stand_in("note")
    gemini.prompt()
    gemini.obey(7000)
    for _ in range(3):
        gemini.hook("SessionEnd.exit")
    stub = gemini.transcript.with_name(f"session-2026-12-26T09-06-1-{gemini.id[:8]}.jsonl")
    stub.write_text(gemini.transcript.read_text().splitlines()[0] + "\n")
    gemini.hook("SessionStart.resume", transcript_path=str(stub))
    assert home.status()["sessions"][0]["tokens"] == 7000 and len(home.calls()) == 1


@pytest.mark.parametrize("tool, args", [
    ("write_file", {"file_path": "src/../gen/a", "content": ""}), ("replace", {"file_path": "gen/a", "new_string": ""}),
    (SHELL, {"command": "echo > a", "dir_path": "gen"})])
def test_a_rule_refuses_in_geminis_own_words_and_knows_relative_paths(home, gemini, tool, args):
    home.configure(KEPT)
    assert "Keep it." in gemini.before(tool, **args).refusal
    assert gemini.before(tool, **{key: value.replace("gen", "src") for key, value in args.items()}) == Answer()


def test_a_question_has_its_reason_in_the_message_that_gemini_shows(home, gemini):
    home.configure(NO_TOUCH.replace("deny", "ask"))
    gemini.prompt()
    answer = gemini.before(SHELL, command="touch a")
    assert answer.question and answer.user.count("Never touch files.") == 1


@pytest.mark.parametrize("last", [{"message": "/quit"}, {"timestamp": "2026-01-01T00:00:00.000Z"}, {"sessionId": "b"}])
def test_a_program_that_resumes_a_persons_session_is_asked_no_question(home, gemini, last):
    home.configure("headless = true\n" + NO_TOUCH.replace("deny", "ask"))
    gemini.prompt()
    gemini.type("Go on", **last)
    gemini.headless = True
    gemini.hook("SessionStart.resume")
    assert home.token in gemini.prompt().model
    assert "nobody can be asked" in gemini.before(SHELL, command="touch a").refusal


def test_a_check_counts_if_it_passes_or_comes_earlier_in_the_same_message(home, gemini):
    home.configure('detectors.rules.x = {says = "Check.", must_run = "make", before = "git commit", action = "deny"}')
    gemini.prompt()
    gemini.command("make", ending="\nExit Code: 2")
    assert gemini.before(SHELL, command="git commit").refusal
    gemini.schedule((SHELL, {"command": "make"}), (SHELL, {"command": "git commit"}), ("replace", {"file_path": "a"}))
    assert gemini.hook("BeforeTool", tool_input={"command": "git commit"}) == Answer()


def test_a_loop_is_told_although_each_result_has_another_process_id(gemini):
    gemini.prompt()
    assert not any(gemini.command("make", "no rule", "\nExit Code: 2").user for _ in range(3))
    assert "stuck" in gemini.obey().user


def test_the_model_is_sent_back_once_and_the_reason_is_no_prompt(home, gemini):
    home.configure("detectors.claims.send_back = true")
    gemini.prompt("Mend the tests")
    for sends_back in (True, False):
        gemini.command("make test", "2 failed", "\nExit Code: 1")
        # After a tool call, Gemini no longer says that a hook has sent the model back.
        reason = gemini.reply(f"All tests pass.\n{home.token}").sent_back
        assert bool(reason) == sends_back
        if reason:
            gemini.prompt(reason)
    assert summary(home, gemini.transcript)["prompts"] == 1


def test_a_subagent_is_held_to_the_rules_and_does_not_get_its_parents_words(home, gemini):
    home.configure(NO_TOUCH)
    gemini.prompt("Build the parser")
    gemini.compress()
    gemini.schedule(("invoke_agent", {"prompt": "Lex"}))
    subagent = Gemini(home, parent=gemini)
    assert subagent.before(SHELL, command="touch a").refusal
    assert subagent.command("ls").model == ""
    assert "Build the parser" in gemini.command("ls").model


@pytest.mark.parametrize("theirs, own, tokens, window", [
    ("{}", "", 480_000, "524,288"), ('{"model": {"compressionThreshold": 0.25}} // mine', "", 240_000, "262,144"),
    ("{}", "window = 1000000", 480_000, "524,288"), ("{}", "window = 100000", 91_000, "100,000")])
def test_red_comes_before_gemini_compresses(home, gemini, theirs, own, tokens, window):
    settings(home, theirs)
    home.configure(own)
    gemini.prompt()
    gemini.obey(tokens)
    told = gemini.prompt().user
    assert "🔴" in told and f"/ {window}" in told


@pytest.mark.parametrize("snapshot", ["<scratchpad>Hm.</scratchpad><state_snapshot>A</state_snapshot>", "No tag."])
def test_only_the_transcript_shows_a_compression_and_the_work_is_restated_once(home, gemini, snapshot):
    gemini.prompt("Build the parser")
    assert "Pinned for session" in gemini.prompt("/canary pin Keep v1").refusal
    gemini.use("write_todos", "Done", todos=[{"description": "Lex", "status": "completed"},
                                             {"description": "Parse it", "status": "pending"}])
    gemini.use("write_file", "Done", file_path="lexer.c", content="")
    assert "Auto-compaction comes at 524,288" in gemini.obey(500_000).user
    assert gemini.hook("PreCompress.auto") == Answer() and home.status()["sessions"][0]["tokens"] == 500_000
    gemini.compress(snapshot)
    gemini.hook("SessionEnd.exit")
    gemini.hook("SessionStart.resume")
    answer = gemini.prompt()
    assert all(part in answer.model for part in (home.token, "Build the", "Keep v1", "Parse it", "lexer.c"))
    assert not any(part in answer.model for part in ("Lex", "A kept")) and answer.user == ""
    assert gemini.command("ls") == gemini.obey() == Answer()


def test_instruction_files_count_from_the_root_down_with_their_imports(home):
    git(home.project, "init")
    settings(home, '{"context": {"fileName": "AGENTS.md"}}')
    (home.root / ".gemini/GEMINI.md").write_text("- Never run `git push`.\n")
    (home.project / "AGENTS.md").write_text("See @./more.md and `not @./code.md` or @../outside.md\n")
    for path, program in [("more.md", "git rebase"), ("code.md", "git tag"), ("../outside.md", "git tag"),
                          ("CLAUDE.md", "git tag")]:
        (home.project / path).write_text(f"\n- Never run `{program}`.\n")
    home.project /= "below"
    home.project.mkdir()
    gemini = Gemini(home)
    gemini.start()
    assert "GEMINI.md:1" in gemini.before(SHELL, command="git push").user
    assert "more.md:2" in gemini.before(SHELL, command="git rebase").user
    assert gemini.before(SHELL, command="git tag a") == Answer()


def test_the_transcript_has_the_imports_and_the_files_that_a_tool_came_upon(home):
    imported = "<!-- Imported from: ./a.md -->\nInner\n<!-- End of import from: ./a.md -->"
    gemini = Gemini(home, context=marked("/site/GEMINI.md", f"Before\n{imported}\nAfter"))
    gemini.use("read_file", f"Code\n\n--- Newly Discovered Project Context ---\n{marked('/site/b/GEMINI.md', 'Deep')}\n"
               "--- End Project Context ---", file_path="b/c")
    found = events(home, gemini.transcript, "instructions tool_result")
    assert [(event.get("path"), event["text"]) for event in found] == [
        ("/site/a.md", "Inner"), ("/site/GEMINI.md", "Before\n@./a.md\nAfter"), (None, "Code"),
        ("/site/b/GEMINI.md", "Deep")]


def test_typed_commands_work(gemini):
    assert "Muted in session" in gemini.prompt("/canary mute").refusal
    assert "muted" in gemini.prompt("/canary status").refusal
    gemini.prompt()
    assert gemini.reply("Dropped.") == Answer()


def test_a_handoff_goes_unasked_only_to_another_gemini(home, gemini):
    gemini.prompt("Build the parser")
    gemini.reply("Dropped.")
    start = Session(home).start()
    assert "Build the parser" not in start.model and f"/canary handoff load {gemini.id[:8]}" in start.user
    fresh = Gemini(home)
    assert fresh.start() == Answer()
    answer = fresh.prompt()
    assert "Build the parser" in answer.model and f"gemini --resume {gemini.id}" in answer.model
    assert "received the handoff" in answer.user


@pytest.mark.parametrize("tool, path, refused", [
    ("replace", "b.ts", True), ("replace", "@generated/b.ts", True), ("replace", "deep/c.ts", True),
    ("write_file", "@generated/new.ts", True), ("write_file", "@/generated/new.ts", True),
    ("write_file", "b.ts", False), ("replace", "a.ts", False), ("write_file", "@types/generated/a.ts", False),
])
def test_a_rule_judges_the_file_that_gemini_will_really_change(home, gemini, tool, path, refused):
    for name in ("generated/a.ts", "generated/b.ts", "generated/deep/c.ts", "a.ts", "@types/x.ts"):
        (home.project / name).parent.mkdir(parents=True, exist_ok=True)
        (home.project / name).touch()
    home.configure("[detectors.rules.gen]\nsays = 'No.'\nnever_change = ['/generated/']\naction = 'deny'")
    assert bool(gemini.before(tool, file_path=path, old_string="a", new_string="b").refusal) == refused


@pytest.mark.parametrize("tool, args, told", [
    ("write_file", {"file_path": ".gemini/settings.json", "content": '{"hooksConfig": {"enabled": false}}'}, True),
    ("write_file", {"file_path": ".gemini/settings.json", "content": '{"ui": {}}'}, False),
    (SHELL, {"command": "echo {} > $GEMINI_CLI_HOME/.gemini/settings.json"}, True),
    (SHELL, {"command": "rm ~/.gemini/trustedFolders.json"}, True), (SHELL, {"command": "cat ~/.gemini/*"}, False)])
def test_the_user_hears_of_a_change_to_the_hooks(home, tool, args, told):
    gemini = Gemini(home, GEMINI_CLI_HOME=str(home.root))
    home.succeed("install", "--yes", "--client", "gemini")
    assert ("about to change or silence canary" in gemini.before(tool, **args).user) == told


# The installer

def test_install_keeps_comments_approves_nothing_and_leaves_a_hook_that_cannot_block(home):
    before = '// mine\n{"hooks": {"AfterAgent": [/* first */ {"hooks": [{"command": "mine"}]}]}}\n'
    path = settings(home, before)
    assert "until you trust this folder" in home.succeed("install", "--yes", "--client", "gemini")
    assert not (path.parent / "trustedFolders.json").exists()
    hooks = json.loads(path.read_text().replace("// mine", "").replace("/* first */", ""))["hooks"]
    mine, entry = (group["hooks"][0] for group in hooks["AfterAgent"])
    assert mine["command"] == "mine" and entry["timeout"] == 5000  # It counts milliseconds.
    home.succeed("uninstall", "--yes", "--client", "gemini")
    assert path.read_text() == before
    gone = subprocess.run(entry["command"].replace("canary hook", "gone/canary hook"), shell=True, capture_output=True)
    assert (gone.returncode, gone.stdout, gone.stderr) == (0, b"", b"")


@pytest.mark.parametrize("own, trust, told", [
    ("{}", {"": "TRUST_FOLDER"}, ""), ("{}", {"bin": "TRUST_PARENT"}, ""),
    ("{}", {"proj": "TRUST_FOLDER"}, "trust this"),
    ("{}", {"": "TRUST_FOLDER", "project": "DO_NOT_TRUST"}, "trust this"),
    ('{"security": {"folderTrust": {"enabled": false}}}', {}, ""),
    ('{"hooksConfig": {"enabled": false}}', {"": "TRUST_FOLDER"}, "`hooksConfig.enabled` is false"),
    ('{"hooksConfig": {"disabled": ["canary"]}}', {"": "TRUST_FOLDER"}, "`hooksConfig.disabled`")])
def test_install_tells_why_no_hook_would_run(home, own, trust, told):
    levels = {str(home.root / folder): level for folder, level in trust.items()}
    settings(home, own).with_name("trustedFolders.json").write_text(json.dumps(levels))
    left = home.succeed("install", "--yes", "--client", "gemini").partition("Left for you")[2]
    assert told in left and bool(told) == bool(left)


def test_install_refuses_a_file_that_gemini_does_not_start_with(home):
    settings(home, '{\n"ui": {},}')
    done = home.run("install", "--yes", "--client", "gemini")
    assert done.returncode != 0 and "settings.json:2" in done.stderr
