import json
import uuid
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone

SPEAKS_TO_MODEL = {"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolBatch"}


@dataclass
class Answer:
    user: str = ""
    model: str = ""
    refusal: str = ""
    terminal: str = ""
    question: str = ""
    sent_back: str = ""
    watched: list[str] = field(default_factory=list)

    @staticmethod
    def parse(event, stdout):
        """Also checks that the client would accept this output for this event."""
        if event == "PreCompact" or not stdout:
            return Answer(model=stdout)
        out = json.loads(stdout)
        specific = out.pop("hookSpecificOutput", {})
        answer = Answer(out.pop("systemMessage", ""), specific.pop("additionalContext", ""))
        answer.terminal = out.pop("terminalSequence", "")
        answer.watched = specific.pop("watchPaths", [])
        if answer.model or specific:
            assert specific.pop("hookEventName") == event and event in SPEAKS_TO_MODEL
        if specific:
            assert event == "PreToolUse"
            part = {"deny": "refusal", "ask": "question"}[specific.pop("permissionDecision")]
            setattr(answer, part, specific.pop("permissionDecisionReason"))
        if out:
            assert out.pop("decision") == "block"
            part = {"UserPromptSubmit": "refusal", "Stop": "sent_back", "SubagentStop": "sent_back"}[event]
            setattr(answer, part, out.pop("reason"))
        assert not out and not specific
        assert all(len(text.encode("utf-16-le")) <= 20_000 for text in (answer.user, answer.model))
        return answer


class Session:
    def __init__(self, home, model="claude-sonnet-4-6", project=None, **env):
        self.home, self.model, self.id = home, model, str(uuid.uuid4())
        self.project = project or home.project
        self.env = {"CLAUDE_PROJECT_DIR": home.spelled(self.project), "CLAUDE_CODE_ENTRYPOINT": "cli", **env}
        self.transcript = home.claude / "projects/-project" / f"{self.id}.jsonl"
        self.transcript.parent.mkdir(parents=True, exist_ok=True)
        self.last, self.prompt_id, self.tokens, self.minutes_ago = None, None, 1000, 0

    # The transcript

    def append(self, data):
        with self.transcript.open("ab") as file:
            file.write(data)

    def line(self, type, **fields):
        moment = datetime.now(timezone.utc) - timedelta(minutes=self.minutes_ago)
        now = moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        record = {
            "parentUuid": self.last,
            "isSidechain": False,
            "type": type,
            "uuid": str(uuid.uuid4()),
            "timestamp": now,
            "cwd": self.home.spelled(self.project),
            "sessionId": self.id,
            **fields,
        }
        self.last = record["uuid"]
        return self.home.as_json(record).encode() + b"\n"

    def write(self, type, **fields):
        self.append(self.line(type, **fields))

    def write_user(self, content, **fields):
        self.write("user", message={"role": "user", "content": content}, **fields)

    def write_reply(self, *blocks, tokens=None, stop_reason="end_turn", usage=None, **fields):
        self.tokens = tokens or self.tokens
        message = {
            "id": f"msg_{uuid.uuid4().hex}",
            "model": self.model,
            "stop_reason": stop_reason,
            "usage": usage or {"input_tokens": 6, "cache_read_input_tokens": self.tokens - 6},
        }
        for block in blocks:
            content = [{"type": "text", "text": block} if isinstance(block, str) else block]
            self.write("assistant", message={**message, "content": content}, **fields)

    def write_tool_call(self, tokens=None, result="ok"):
        self.write_call("Bash", {"command": f"ls {uuid.uuid4().hex}"}, result, tokens=tokens)

    def write_call(self, tool, input, result="ok", error=False, tokens=None, **fields):
        self.write_calls((tool, input, result, error), tokens=tokens, **fields)

    def write_calls(self, *calls, tokens=None, **fields):
        """One message with several (tool, input, result, error), and then their results."""
        ids = [uuid.uuid4().hex for _ in calls]
        blocks = [{"type": "tool_use", "id": id, "name": call[0], "input": call[1]} for id, call in zip(ids, calls)]
        self.write_reply("Let me look.", *blocks, tokens=tokens, stop_reason="tool_use", **fields)
        for id, (_, _, result, error) in zip(ids, calls):
            self.write_user(
                [{"type": "tool_result", "tool_use_id": id, "content": result, "is_error": error}], **fields
            )

    def write_boundary(self):
        self.write(
            "system",
            subtype="compact_boundary",
            parentUuid=None,
            compactMetadata={"trigger": "manual", "postTokens": 190_000},
        )
        self.write_user("The story so far.", isCompactSummary=True)

    def write_turn(self, reply, prompt="Go on.", **options):
        self.write_user(prompt)
        self.write_reply(reply, **options)
        self.write("system", subtype="turn_duration")

    def is_read(self):
        """Whether canary has read all of it."""
        path = self.home.data / f"sessions/{self.id}.json"
        return path.exists() and json.loads(path.read_text())["cursor"]["offset"] == self.transcript.stat().st_size

    # The hooks

    def payload(self, event, **fields):
        return (
            self.home.as_json(
                {
                    "session_id": self.id,
                    "transcript_path": self.home.spelled(self.transcript),
                    "cwd": self.home.spelled(self.project),
                    "prompt_id": self.prompt_id,
                    "hook_event_name": event,
                    **fields,
                }
            )
            + "\n"
        )

    def hook(self, event, **fields):
        done = self.home.run("hook", stdin=self.payload(event, **fields), **self.env)
        assert (done.returncode, done.stderr) == (0, "")
        return Answer.parse(event, done.stdout)

    def start(self, source="startup", **fields):
        return self.hook("SessionStart", source=source, **fields)

    def prompt(self, text="Go on."):
        self.prompt_id = str(uuid.uuid4())
        answer = self.hook("UserPromptSubmit", prompt=text)
        if not answer.refusal:
            self.write_user(text)
        return answer

    def before_tool(self, tool="Bash", input=None, **fields):
        return self.hook(
            "PreToolUse", tool_name=tool, tool_input=input or {"command": "ls"}, tool_use_id="t1", **fields
        )

    def stop(self, last_block, **fields):
        return self.hook("Stop", **{"last_assistant_message": last_block.strip(), "stop_hook_active": False, **fields})

    # Both, in the client's order

    def reply(self, *blocks, tokens=None, late=False):
        """End a turn. With `late`, the reply reaches the transcript only after Stop has ended."""
        answer = self.stop(blocks[-1]) if late else None
        self.write_reply(*blocks, tokens=tokens)
        answer = answer or self.stop(blocks[-1])
        self.write("system", subtype="turn_duration")
        return answer

    def turn(self, *blocks, **options):
        self.prompt()
        return self.reply(*blocks, **options)

    def fill(self, tokens):
        """An obedient turn that leaves this much in the context. Gives what the next prompt is told."""
        at_the_end = self.reply(f"Done.\n{self.home.token}", tokens=tokens).user
        assert at_the_end == "" or at_the_end.startswith("canary: ⏳")
        return self.prompt().user

    def command(self, words):
        """Type /canary with these words. Gives what the user sees, since the model is never asked."""
        return self.hook("UserPromptSubmit", prompt=f"/canary {words}").refusal

    def clear(self):
        """Type /clear. Gives the fresh session in the same terminal, and what its start said."""
        self.hook("SessionEnd", reason="clear")
        fresh = Session(self.home, self.model, self.project, **self.env)
        return fresh, fresh.start("clear")

    def compact(self):
        answer = self.start("compact")
        self.write_boundary()
        return answer
