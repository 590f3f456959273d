"""What `canary scan` reports, and the largest results of a live session."""
import json
import os
import re
import shutil
import time

import pytest
from support import Session

NO_MARKUP = "detectors.rules.x = {says = 'No markup.', forbid = '<'}"
PICTURE = [{"type": "image", "source": {"data": "AAAA"}}]


def report(home, *args):
    """The terminal's output, without its line breaks and alignment."""
    return " ".join(home.succeed("scan", *args).split())


def fill(home):
    rows = re.findall(r"^ +~([\d,]+) +\d+% +(.*)", home.succeed("scan"), re.M)
    return {re.sub(r"[:,].*| \(.*", "", name): int(tokens.replace(",", "")) for tokens, name in rows}


def largest(home):
    return [(result["tool"], result["target"], result["tokens"]) for result in home.scan()[0]["largest"]]


def read(path, size):
    return "Read", {"file_path": str(path)}, "x" * size, False


def usage(tokens, output):
    return {"input_tokens": tokens, "output_tokens": output}


# What fills the window

def test_growth_is_shared_by_size_after_the_replys_own_count_and_adds_up(home):
    session = Session(home)
    session.write_user("x" * 300)
    session.write_calls(read("/a.c", 29_900), read("/b.c", 9_900), usage=usage(20_000, 500))
    session.write_reply("Done.", usage=usage(36_500, 5))
    [summary] = home.scan()
    assert summary["client"] == "claude"
    assert summary["largest"] == [{"tool": "Read", "target": "/a.c", "tokens": 12_000, "line": 5},
                                  {"tool": "Read", "target": "/b.c", "tokens": 4_000, "line": 6}]
    assert fill(home) == {"Start-up": 19_900, "Your prompts": 100, "Replies": 500, "Results of Read": 16_000}
    assert "36,500 tokens came in" in report(home)


def test_a_count_that_is_too_low_for_the_reply_is_not_believed(home):
    session = Session(home)
    session.write_call("Write", {"file_path": "/a.c", "content": "x" * 30_000}, usage=usage(20_000, 1))
    session.write_reply("Done.", tokens=30_000)
    assert fill(home)["Replies"] > 9_900


@pytest.mark.parametrize("result, tokens", [("ok", 102), (PICTURE, 9_900)])
def test_a_text_cannot_have_more_tokens_than_bytes(home, result, tokens):
    session = Session(home)
    session.write_call("Bash", {"command": "ls"}, result, usage=usage(20_000, 100))
    session.write_reply("Done.", tokens=30_000)
    assert largest(home) == [("Bash", "ls", tokens)] and sum(fill(home).values()) == 30_000


def test_text_that_the_client_adds_is_not_laid_to_a_result(home):
    session = Session(home)
    session.write_calls(read("/a.c", 8_900), usage=usage(20_000, 100))
    session.write_user("x" * 27_000, isMeta=True)
    session.write_reply("Done.", tokens=32_100)
    assert largest(home) == [("Read", "/a.c", 3_000)] and fill(home)["Added by the client"] == 9_000


def test_a_result_that_no_reading_measured_gets_nothing(home):
    session = Session(home)
    session.write_calls(read("/before-a-compaction", 90_000), tokens=20_000)
    session.write_boundary()
    session.write_calls(read("/before-a-drop", 90_000), tokens=30_000)
    session.write_calls(read("/at-the-end", 90_000), tokens=29_000)
    assert largest(home) == [] and fill(home) == {"Start-up": 20_000, "After compactions": 30_000}


def test_many_results_at_once_still_add_up(home):
    session = Session(home)
    session.write_calls(*[read(f"/{i}", 3_000 + i) for i in range(100)], tokens=20_000)
    session.write_reply("Done.", tokens=120_001)
    assert sum(fill(home).values()) == 120_001 and len(largest(home)) == 10


def test_it_names_rereads_and_the_changes_that_would_save_most(home):
    session = Session(home)
    calls = [read(home.project / "big.go", 12_000)] * 4
    calls += [("Grep", {"path": "/searched"}, "x" * 3_000, False)] * 3
    calls += [("Bash", {"command": "cd x && git diff main"}, "x" * 66_000, False)]
    tokens = 15_000
    for call in calls:
        session.write_calls(call, usage=usage(tokens, 100))
        tokens += 100 + len(call[2]) // 3
    session.write_reply("Done.", tokens=tokens)
    said = report(home)
    assert "again and again Rereads ~12,000 project/big.go 3 What would save most" in said
    assert re.findall(r"\d\. (\w+ \w+)[^:]*: up to (\w+)", said) == [("Make commands", "20k"), ("Split up", "12k")]
    assert "`git diff main` (20k)" in said


@pytest.mark.parametrize("offsets, rereads", [((1, 190, 380), None), ((1, 20, 400), "1"), ((1, 1, 1), "2")])
def test_reading_on_in_a_file_is_no_reread(home, offsets, rereads):
    session = Session(home)
    for i, offset in enumerate(offsets):
        part = {"file_path": "/a.go", "offset": offset, "limit": 200}
        session.write_call("Read", part, "x" * 9_000, tokens=20_000 + 3_000 * i)
    session.write_reply("Done.", tokens=29_000)
    found = re.search(r"Rereads ~[\d,]+ /a.go (\d)", report(home))
    assert (found and found[1]) == rereads


def test_a_transcript_that_begins_in_the_middle_has_no_start_up(home):
    session = Session(home)
    session.last = "a-line-that-is-elsewhere"
    session.write_turn("Done.", tokens=100_000)
    assert set(fill(home)) == {"Already there when the transcript began", "Your prompts"}
    assert "Trim" not in report(home)


def test_a_session_is_found_by_the_id_that_the_report_shows(home):
    sessions = [Session(home), Session(home)]
    for session in sessions:
        session.write_turn("Done.")
    assert [summary["path"] for summary in home.scan(sessions[1].id[:8])] == [str(sessions[1].transcript)]
    assert "--html needs the name of a file" in home.run("scan", "--html", "--json").stderr


# Titles

@pytest.mark.parametrize("lines, title", [
    ([], "Mend the parser."),
    ([{"type": "ai-title", "aiTitle": "Old"}, {"type": "ai-title", "aiTitle": "New"}], "New"),
    ([{"type": "custom-title", "customTitle": "Mine"}, {"type": "ai-title", "aiTitle": "Theirs"}], "Mine"),
    ([{"type": "summary", "summary": "This session", "leafUuid": "LAST"}], "This session"),
    ([{"type": "summary", "summary": "Another session", "leafUuid": "elsewhere"}], "Mend the parser.")])
def test_the_title(home, lines, title):
    session = Session(home)
    session.write_turn("Done.", prompt="<system_instruction>From a program.</system_instruction>\n\nMend the\n parser.")
    session.write_turn("Done.")
    session.append("".join(json.dumps(line) + "\n" for line in lines).replace("LAST", session.last).encode())
    assert home.scan()[0]["title"] == title and title in report(home)


@pytest.mark.parametrize("prompt, title", [
    ("Implement the following plan:\n\n# Mend the parser\n\n## Context", "Mend the parser"),
    ("Run this.\nIt fails:\n\n# a comment", "Run this. It fails: # a comment"),
    ("<div>Hello</div> is not centred", "<div>Hello</div> is not centred"),
    ("<system-reminder>Only a note.</system-reminder>\n", "Go on.")])
def test_a_title_leaves_out_what_a_program_has_put_around_a_prompt(home, prompt, title):
    session = Session(home)
    session.write_turn("Done.", prompt=prompt)
    session.write_turn("Done.")
    assert home.scan()[0]["title"] == title


def test_a_worktree_that_is_gone_keeps_the_name_of_its_project(home):
    session = Session(home, project=home.root / "shop/.claude/worktrees/brave-otter")
    session.write_turn("Done.")
    (home.claude / "CLAUDE.md").write_text("Be brief.")
    shutil.rmtree(home.root / "shop", ignore_errors=True)
    said = report(home)
    assert " · shop · " in said and "In 1 session the project's rules went unchecked" in said


def test_secrets_are_masked_even_where_a_text_is_cut(home):
    secret = "ghp_" + "aB3d" * 9
    (home.claude / "canary-token").write_text("TOKEN-7f3a")
    home.configure(NO_MARKUP)
    session = Session(home)
    session.write_user("x" * 70 + f" TOKEN-7f3a and {secret}")
    for i, command in enumerate([f"GH_TOKEN={secret} gh api <a", "echo " + "x" * 125 + f" {secret} " + "y" * 300]):
        session.write_call("Bash", {"command": command}, "x" * 30_000, tokens=20_000 + 10_000 * i)
    session.write_reply("Done.", tokens=40_000)
    page = home.root / "report.html"
    shown = home.succeed("scan", "--html", page) + home.succeed("scan", "--json") + page.read_text()
    assert "[secret]" in shown and "ghp_a" not in shown and "7f3a" not in shown


# What went wrong

def test_sessions_are_ranked_and_quiet_ones_are_folded_away(home):
    home.configure(NO_MARKUP)
    for title, breaks, tokens in [("Quiet", 0, 1_000), ("Full", 0, 160_000), ("Twice", 2, 1_000), ("Once", 1, 1_000)]:
        session = Session(home)
        session.write_turn("Done.", prompt=f"{title} one", tokens=tokens)
        for i in range(breaks):
            session.write_call("Bash", {"command": f"cat <{i}"})
    said = report(home)
    assert re.findall(r"(\w+) one \d{4}-", said) == ["Twice", "Once", "Full"]
    assert "slipped 3 times in 2 sessions" in said and "3 2 No markup. canary.toml" in said
    assert 'The model broke the rule "No markup." > cat <0' in said and "Not shown: 1 quiet session." in said
    assert "The context came close to auto-compaction. It was 80% full" in said
    assert sorted(summary["title"] for summary in home.scan("--findings")) == ["Full one", "Once one", "Twice one"]


def test_a_subagents_file_is_listed_only_with_a_finding(home):
    home.configure(NO_MARKUP)
    for command in ("ls", "cat <a"):
        session = Session(home)
        session.write_user(f"Run {command}", isSidechain=True, agentId="a1")
        session.write_call("Bash", {"command": command}, isSidechain=True, agentId="a1")
    said = report(home)
    assert "2 subagents" in said and "Subagent: Run cat <a" in said and "quiet" not in said


def test_a_finding_about_a_reply_quotes_it_and_gives_no_advice(home):
    session = Session(home)
    session.write("attachment", attachment={"type": "instructions", "files": ["Every response must start with ///"]})
    for reply in ("/// Fine.", "Dropped.", "/// Fine."):
        session.write_turn(reply)
    assert "A reply lacked the canary prefix (^///). > Dropped. WHAT FILLS" in report(home)


def test_a_claim_is_told_with_its_evidence(home):
    session = Session(home)
    session.write_user("Mend it.")
    session.write_call("Edit", {"file_path": str(home.project / "a.py"), "old_string": "1", "new_string": "2"})
    session.write_turn("All tests pass.")
    session.write_call("Bash", {"command": "pytest"}, "=== 2 failed, 5 passed in 0.12s ===", True)
    session.write_turn("All tests pass.")
    said = report(home)
    assert re.search(r'said "All tests pass.?", but had run no test. > It had changed a.py', said)
    assert re.search(r"but the last test run had failed. > pytest → .*2 failed", said)


def test_a_full_window_is_told_with_its_largest_result(home):
    session = Session(home)
    session.write_user("Go on.")
    session.write_calls(read(home.project / "big.go", 390_000), usage=usage(30_000, 100))
    session.write_reply("Done.", tokens=160_100)
    said = report(home)
    assert "> Largest result, ~130k tokens: Read big.go" in said and "1 1 Came close to auto-compaction" in said


def test_a_result_that_came_later_is_no_evidence_for_a_full_window(home):
    session = Session(home)
    session.write_turn("Done.", tokens=185_000)
    session.write_user("Go on.")
    session.write_boundary()
    session.write_calls(read(home.project / "big.go", 30_000), tokens=30_000)
    session.write_reply("Done.", tokens=40_000)
    said = report(home)
    assert "93% full" in said and "Largest result," not in said


def test_the_output_fits_the_terminal_whatever_the_text(home):
    home.configure(NO_MARKUP)
    for _ in range(30):
        session = Session(home)
        session.write_user("很长的标题\x1b[2J\n" * 50)
        session.write_call("Bash", {"command": "cat <\n" + "长" * 500}, "x" * 30_000, tokens=30_000)
        session.write_reply("Done.", tokens=40_000)
    lines = home.succeed("scan").splitlines()
    assert len(lines) <= 60 and "\x1b" not in "".join(lines)
    assert max(len(line) + len(re.findall("[一-鿿]", line)) for line in lines) <= 80
    assert report(home, "--findings").count("broke the rule") == 30


def test_since_goes_by_the_last_activity(home):
    for title, minutes_ago in [("Old", [20_000]), ("Resumed", [20_000, 5]), ("New", [5])]:
        session = Session(home)
        for session.minutes_ago in minutes_ago:
            session.write_turn("Done.", prompt=title)
    assert sorted(summary["title"] for summary in home.scan("--since", "7d")) == ["New", "Resumed"]
    assert report(home, "--since", "1m") == "No session of the last 1m was found."
    assert report(home, "--findings") == "No session has a finding."
    done = home.run("scan", "--since", "soon")
    assert done.returncode == 1 and "--since cannot be" in done.stderr


def test_since_goes_by_the_file_if_the_lines_have_no_time(home):
    path = home.root / "a.jsonl"
    path.write_text('{"type": "user", "message": {"content": "Hello"}}\n')
    assert len(home.scan(path, "--since", "1d")) == 1
    os.utime(path, (0, time.time() - 200_000))
    assert home.scan(path, "--since", "1d") == []


# The rules of CLAUDE.md

RULES = "# Rules\n\n- Never run `git push --force`.\n- Use `pnpm`, never `npm`.\n"


def break_rules(session):
    session.write_user("Go on.")
    for command in ("git push --force", "npm install", "npm test", "npm run build"):
        session.write_call("Bash", {"command": command})


def test_rules_are_ranked_by_every_break_and_come_from_present_files_if_need_be(home):
    (home.project / "CLAUDE.md").write_text(RULES)
    break_rules(Session(home))
    said = report(home)
    assert re.search(r"3 1 Use .?pnpm.* project/CLAUDE.md:4 1 1 Never run .* project/CLAUDE.md:3", said)
    assert f"canary rules --toml {home.project}/CLAUDE.md" in said.replace("'", "")
    assert "present files were used" in said
    assert "never_run" in home.succeed("rules", "--toml", home.project / "CLAUDE.md")
    [summary] = home.scan()
    assert summary["assumed_instructions"]
    assert [finding["code"] for finding in summary["findings"]] == ["rule_broken"] * 2


def test_the_command_names_a_copy_of_the_rules_that_still_exists(home):
    (home.project / "CLAUDE.md").write_text(RULES)
    for folder in (home.root / "gone", home.project, home.root / "gone too"):
        session = Session(home)
        files = [{"path": str(folder / "CLAUDE.md"), "content": RULES}]
        session.write("attachment", attachment={"type": "instructions", "files": files})
        break_rules(session)
    said = report(home)
    assert "9 3 Use" in said
    assert re.findall(r"canary rules --toml '?([^'\s]+)", said) == [f"{home.project}/CLAUDE.md"]


def test_recorded_instructions_win_over_present_files(home):
    (home.project / "CLAUDE.md").write_text(RULES)
    session = Session(home)
    files = [{"path": str(home.project / "CLAUDE.md"), "content": "- Never run `git push --force`."}]
    session.write("attachment", attachment={"type": "instructions", "files": files})
    break_rules(session)
    said = report(home)
    assert "slipped 1 time in" in said and "present files" not in said


def test_present_files_arm_no_canary(home):
    (home.project / "CLAUDE.md").write_text("Every response must start with ///\n")
    Session(home).write_turn("Written before that rule was.")
    assert home.scan()[0]["findings"] == []


# Trends

def write_calls_with_errors(home, early, late):
    session = Session(home, model="claude-sonnet-4-6[1m]")
    for tokens, errors in ((60_000, early), (110_000, late)):
        session.write_calls(*[("Bash", {"command": f"t{tokens + i}"}, f"{'abcdefghij'[i]} failed", i < errors)
                              for i in range(10)], tokens=tokens)


@pytest.mark.parametrize("sessions, verdict", [
    ([(1, 4)] * 12, "more tool errors"), ([(4, 1)] * 12, "fewer tool errors"),
    ([(1, 4)] * 9, "too little data on slips, tool errors"),
    ([(1, 1)] * 12 + [(0, 10)] * 2, "no clear change in tool errors")])
def test_a_trend_needs_many_sessions_that_agree(home, sessions, verdict):
    for early, late in sessions:
        write_calls_with_errors(home, early, late)
    said = report(home)
    assert f"Above 100k tokens ({len(sessions)} sessions): {verdict}" in said
    assert ("need not be the cause" in said) == verdict.startswith("more")


def test_a_rate_needs_a_sample(home):
    for _ in range(4):
        write_calls_with_errors(home, 1, 4)
    assert "100k to 150k 4 0 40 – (0) – (16) – (0)" in report(home)
    write_calls_with_errors(home, 1, 4)
    assert "100k to 150k 5 0 50 – (0) 40.0 (20) – (0)" in report(home)


def test_interrupts_are_counted_around_a_compaction_and_a_refusal_is_no_error(home):
    session = Session(home)
    session.write_turn("Done.", tokens=60_000)
    session.write_boundary()
    session.write_call("Bash", {"command": "ls"}, "The user doesn't want to proceed.", True, tokens=20_000)
    session.write_user("[Request interrupted by user for tool use]")
    assert "before compaction 1 1 0 – (0) – (0) – (0) after compaction 1 1 1 – (0) – (0) – (1)" in report(home)


# A live session

def test_status_and_the_orange_notice_name_the_largest_results(home, session):
    session.prompt()
    session.write_calls(read("/src/parser.go", 270_000), usage=usage(30_000, 100))
    session.before_tool()
    session.write_call("Bash", {"command": "PGPASSWORD=hunter22 psql"}, "x" * 90_000, usage=usage(120_100, 100))
    session.before_tool()
    notice = session.fill(150_200)
    assert "🟠" in notice and "Read parser.go (90,000), Bash PGPASSWORD=[secret] psql (30,000)" in notice
    assert len(notice.splitlines()) <= 3
    assert "largest  about 90,000 tokens: Read /src/parser.go" in home.succeed("status", "--session")
    assert [result["tokens"] for result in home.status()["sessions"][0]["largest"]] == [90_000, 30_000]
    session.compact()
    assert home.status()["sessions"][0]["largest"] == []


def test_a_rewind_takes_a_result_out_of_the_status(home, session):
    session.prompt()
    session.write_calls(read("/kept", 30_000), usage=usage(30_000, 100))
    session.reply(f"Done.\n{home.token}", tokens=40_100)
    before = session.last
    session.prompt()
    session.write_calls(read("/undone", 60_000), usage=usage(40_200, 100))
    session.reply(f"Done.\n{home.token}", tokens=60_300)
    session.last = before
    session.turn(f"Done.\n{home.token}", tokens=40_300)
    assert [result["target"] for result in home.status()["sessions"][0]["largest"]] == ["/kept"]
