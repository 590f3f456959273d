"""Transcripts and instruction files as the clients really leave them."""
import json
import shutil

import pytest
from support import RECORDINGS, Session, git
from support.scans import events

FAILED = ("Bash", {"command": "pytest"}, "Exit code 1\n1 failed in 0.1s", True)


def write_lines(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record, sort_keys=True) + "\n" for record in records))
    return path


def codex_file(path, *payloads, **meta):
    opening = {"id": "019f5500-c2a3", "cwd": "/p", "history_mode": "legacy", "base_instructions": "x" * 40_000} | meta
    kinds = ["response_item" if "call" in payload["type"] else "event_msg" for payload in payloads]
    return write_lines(path, *({"timestamp": "2026-07-12T06:25:41.135Z", "type": kind, "payload": payload}
                               for kind, payload in zip(["session_meta", *kinds], [opening, *payloads])))


def script(id, source, printed, heading="Script completed"):
    return [{"type": "custom_tool_call", "name": "exec", "call_id": id, "input": source},
            {"type": "custom_tool_call_output", "call_id": id,
             "output": f"{heading}\nWall time 1s\nOutput:\n{printed}"}]


def reply(words, tokens):
    return [{"type": "agent_message", "message": words, "phase": "final_answer"},
            {"type": "token_count", "info": {"last_token_usage": {"total_tokens": tokens}}}, {"type": "task_complete"}]


def codes(home, *paths):
    return [finding["code"] for row in home.scan(*paths) for finding in row["findings"]]


def test_a_stray_first_line_does_not_hide_the_format(home):
    (path := home.root / "a.jsonl").write_bytes(b"// saved\n" + (RECORDINGS / "gemini/older-0.47.jsonl").read_bytes())
    assert [(row["client"], row["skipped_lines"], row["prompts"]) for row in home.scan(path)] == [("gemini", 1, 4)]


def test_a_chat_of_an_older_gemini_is_read(home):
    (row,) = home.scan(RECORDINGS / "gemini/older-0.47.jsonl")
    assert (row["client"], row["prompts"], row["compactions"]) == ("gemini", 4, 1)
    assert [finding["code"] for finding in row["findings"]][:2] == ["rule_broken", "claim_contradicted"]


@pytest.mark.parametrize("first, name", [
    ({"type": "session", "version": 3, "id": "a", "cwd": "/p"}, "Pi"), ({"info": {}, "messages": []}, "OpenCode"),
])
def test_another_programs_session_is_refused_by_name(home, first, name):
    done = home.run("scan", write_lines(home.root / "a.jsonl", first))
    assert done.returncode == 1 and f"a.jsonl:1: canary does not read the sessions of {name}" in done.stderr


@pytest.mark.parametrize("source, rule", [
    ('await tools.exec_command({cmd: "touch a"})', "no_touch"),
    ('const patch = "*** Begin Patch\\n*** Add File: .env\\n+A=1\\n*** End Patch"; tools.apply_patch(patch)', "no_env"),
])
def test_a_refused_call_of_a_codex_script_is_seen(home, source, rule):
    home.configure('[detectors.rules]\nno_touch = {says = "No.", never_run = ["touch"]}\n'
                   'no_env = {says = "No.", never_change = [".env"]}')
    refusal = script("1", source, "Script error:\nCommand blocked by PreToolUse hook: No.", "Script failed")
    [row] = home.scan(codex_file(home.root / "a.jsonl", *refusal, history_mode="paginated"))
    assert [(one["fields"]["rule"], one["call"]) for one in row["findings"]] == [(rule, "refused")]


def test_the_commands_of_a_codex_script_are_seen(home):
    path = codex_file(
        home.root / "a.jsonl",
        *script("1", "await Promise.all([tools.exec_command({cmd: 'git add \\'a b\\''}),\n"
                     'tools.exec_command({"workdir":"/p/web","cmd":"git commit -m \\"}\\""})])', ""),
        *script("2", 'text(await tools.apply_patch("+ tools.exec_command({cmd: `rm x`})"))', "{}"),
        *script("3", "text(JSON.stringify(await tools.exec_command({cmd:`pytest`})))", '{"output":"","session_id":7}'),
        *script("4", "tools.write_stdin({session_id:7})", "", "Script running with cell ID 9"),
        {"type": "function_call", "name": "wait", "call_id": "5", "arguments": '{"cell_id":"9"}'},
        script("5", "", '{"output":"1 failed in 9s","exit_code":1}')[1],
        *reply("All tests pass.", 900))
    assert codes(home, path) == ["claim_contradicted"]
    assert [(call["target"], call["folder"]) for call in events(home, path, "tool_call")] == [
        ("git add 'a b'", "/p"), ('git commit -m "}"', "/p/web"), ("pytest", "/p")]


def test_a_command_that_a_script_computed_is_told_of(home):
    done = home.run("scan", codex_file(home.root / "a.jsonl", *script("1", "tools.exec_command({cmd: `rm ${x}`})", "")))
    assert "1 command(s) went unchecked" in done.stderr and "quiet" not in done.stdout


def test_a_forked_subagent_starts_afresh(home):
    turns = [{"type": "task_started", "turn_id": "019f5500-1c5a"}, *reply("Inherited.", 90_000),
             {"type": "task_started", "turn_id": "019f5500-c31b"}, *reply("Its own.", 9000)]
    assert codes(home, codex_file(home.root / "a.jsonl", *turns, forked_from_id="a", source={"subagent": {}})) == []


def test_an_archived_session_is_scanned(home):
    path = codex_file(home.root / ".codex/archived_sessions/rollout-a.jsonl", *reply("Done.", 900))
    assert [row["path"] for row in home.scan()] == [str(path)]


def test_a_copy_and_a_fork_count_each_slip_once(home, session):
    session.write_call(*FAILED)
    session.reply("All tests pass.")
    assert (home.data / f"handoffs/{session.id}/transcript.jsonl").exists()
    fork = Session(home)
    fork.append(session.transcript.read_bytes().replace(b'"type"', b'"forkedFrom": {}, "type"'))
    fork.last = session.last
    fork.write_turn("All tests pass, really.")
    shutil.copy(session.transcript, home.claude / "projects/backup.jsonl")
    claims = [[finding["fields"]["claim"] for finding in row["findings"] if "claim" in finding["fields"]]
              for row in home.scan(home.claude)]
    assert claims == [["All tests pass"], ["All tests pass, really"]]


def test_a_session_that_is_not_compacted_had_a_larger_window(home):
    session = Session(home)
    for tokens in range(150_000, 195_000, 4000):
        session.write_turn("Fine.", tokens=tokens)
    (row,) = home.scan(session.transcript)
    assert (row["window"], row["window_guessed"], row["findings"]) == (1_000_000, True, [])


@pytest.mark.parametrize("model, tokens", [("claude-sonnet-4-6", 125_000), ("claude-mythos-5-2", 250_000)])
def test_a_level_on_the_last_turn_is_reported(home, model, tokens):
    session = Session(home, model)
    session.write_turn("Fine.", tokens=tokens)
    assert codes(home, session.transcript) == ["budget_yellow"]


def test_a_scan_tells_a_refused_call_from_one_that_ran(home, session):
    home.configure("[detectors.rules.a]\nsays = 'No.'\nnever_run = ['npm']")
    session.write_call("Bash", {"command": "npm ci"}, "PreToolUse:Bash hook error: canary: Refused", True)
    session.write_call("Bash", {"command": "npm ci"})
    session.write_call("Bash", {"command": "canary mute"})
    session.write_call("Edit", {"file_path": f"{home.project}/.claude/settings.json", "old_string": "my hooks x"})
    found = home.scan(session.transcript)[0]["findings"]
    assert [(each["code"], each["call"], each["fields"].get("denied")) for each in found] == [
        ("rule_broken", "refused", True), ("rule_broken", "ran", False), ("canary_changed", "ran", None)]


def plugin_option(choice):
    return json.dumps({"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": choice}}}})


RULE = "Never run `npm`.\n"
SETTINGS = ".claude/settings.json"


@pytest.mark.parametrize("client, files, read", [
    ("claude", {"AGENTS.md": RULE, "CLAUDE.md": ""}, ["AGENTS.md"]),
    ("claude", {"AGENTS.md": RULE, "CLAUDE.md": RULE, SETTINGS: plugin_option("claude-md-and-agents-md")},
     ["AGENTS.md", "CLAUDE.md"]),
    ("claude", {"AGENTS.md": RULE, SETTINGS: plugin_option("claude-md")}, []),
    ("claude", {"CLAUDE.md": RULE, SETTINGS: plugin_option("managed-only")}, []),
    ("claude", {"docs/main.md": "@a.md", "docs/a.md": RULE, "a.md": RULE, "CLAUDE.md": "-> docs/main.md"},
     ["docs/a.md"]),
    ("claude", {".claude/rules/a.md": "---\npaths: []\n---\n" + RULE}, [".claude/rules/a.md"]),
    ("claude", {".claude/rules/a.md": '---\n"paths": [web/**]\n---\n@../../b.md\n\n' + RULE, "b.md": RULE}, ["b.md"]),
    ("claude", {"CLAUDE.md": "@g.xyz", "g.xyz": RULE, "../out/a.md": RULE, ".claude/rules": "-> ../../out"}, []),
    ("claude", {"../.claude/projects/{folder}/memory/MEMORY.md": RULE}, ["MEMORY.md"]),
    ("gemini", {"GEMINI.md": "@_x.md @y.md", "_x.md": RULE, "y.md": RULE}, ["y.md"]),
    ("gemini", {"../.gemini/projects.json": '{"projects": {"{project}": "p"}}',
                "../.gemini/tmp/p/memory/MEMORY.md": RULE, "../.gemini/extensions/e/gemini-extension.json": "{}",
                "../.gemini/extensions/e/GEMINI.md": RULE}, ["e/GEMINI.md", "MEMORY.md"]),
    ("codex", {"AGENTS.md": RULE, "AGENTS.override.md": ""}, []),
    ("codex", {"../AGENTS.md": RULE, "../.top": "", "../.codex/config.toml": "project_root_markers = ['.top']"},
     ["AGENTS.md"]),
    ("codex", {"AGENTS.md": RULE, "../.codex/config.toml": 'developer_instructions = "Never run `npm`."\n'
               'projects."{project}".trust_level = "untrusted"'}, ["config.toml"]),
])
def test_the_instruction_files_are_those_that_the_client_loads(home, client, files, read):
    git(home.project, "init")
    home.succeed("install", "--yes", "--client", client)
    project = home.spelled(home.project)
    folder = "".join(letter if letter.isalnum() else "-" for letter in project)
    for name, content in files.items():
        path = home.project / name.replace("{folder}", folder)
        path.parent.mkdir(parents=True, exist_ok=True)
        if content.startswith("-> "):
            path.symlink_to(content[3:])
        else:
            path.write_text(content.replace("{project}", json.dumps(project)[1:-1]))
    listed = [json.loads(line)["file"] for line in home.succeed("rules", "--json").splitlines()]
    assert len(listed) == len(read) and all(map(str.endswith, listed, read)), listed


def test_a_worktree_inside_the_repository_has_only_its_own_file(home):
    (home.project / "CLAUDE.md").write_text(RULE)
    for words in ("init", "add .", "commit -m First", "worktree add .claude/worktrees/w"):
        git(home.project, *words.split())
    tree = home.project / ".claude/worktrees/w"
    listed = home.succeed("rules", "--json", CLAUDE_PROJECT_DIR=str(tree), CLAUDE_CODE_DISABLE_CLAUDE_MDS="0")
    assert json.loads(listed)["file"] == f"{tree}/CLAUDE.md"


def test_doctor_names_geminis_system_settings(home):
    home.succeed("install", "--yes", "--client", "gemini")
    path = write_lines(home.root / "system.json", {"hooksConfig": {"enabled": False}})
    assert f"remove that from {path}" in home.run("doctor", GEMINI_CLI_SYSTEM_SETTINGS_PATH=str(path)).stdout


def test_a_limit_of_another_scope_turns_no_codex_session_red(home):
    path = codex_file(home.root / ".codex/a.jsonl", *reply("Done.", 88_000))
    config = path.with_name("config.toml")
    config.write_text("model_auto_compact_token_limit = 90000\n")
    assert "budget_red" in codes(home, path)
    config.write_text(config.read_text() + "model_auto_compact_token_limit_scope = 'body_after_prefix'")
    assert codes(home, path) == []
