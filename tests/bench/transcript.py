"""Transcripts of any size, made of short lines that all hold conversation."""
import json
import random
import uuid
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

WORDS = "the parser reads each line of a file and returns its tokens or an error".split()


def _now() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Transcript:
    """A transcript of Claude Code. The other clients differ in their lines and in these names."""

    client = "claude"
    prompt_event, tool_event, stop_event = "UserPromptSubmit", "PreToolUse", "Stop"
    shell_tool = "Bash"

    def __init__(self, folder: Path, project: Path, token: str) -> None:
        self.id = str(uuid.uuid4())
        self.path = folder / f"{self.id}.jsonl"
        self.project, self.token, self.tokens = project, token, 20_000
        self._random = random.Random(1)
        self._prose = " ".join(self._random.choices(WORDS, k=20_000))
        self._last: str | None = None
        self.path.touch()

    def _text(self, size: int) -> str:
        start = self._random.randrange(len(self._prose) - size)
        return self._prose[start:start + size]

    def _line(self, kind: str, **fields: Any) -> str:
        parent, self._last = self._last, str(uuid.uuid4())
        return (
            json.dumps(
                {
                    "parentUuid": parent,
                    "isSidechain": False,
                    "type": kind,
                    "uuid": self._last,
                    "timestamp": _now(),
                    "cwd": str(self.project),
                    "sessionId": self.id,
                    "version": "2.1.358",
                    **fields,
                }
            )
            + "\n"
        )

    def _assistant(self, block: dict[str, Any], stop_reason: str) -> str:
        self.tokens += 100
        usage = {"input_tokens": 6, "cache_read_input_tokens": self.tokens - 6, "output_tokens": 120}
        return self._line(
            "assistant",
            message={
                "id": f"msg_{uuid.uuid4().hex}",
                "model": "claude-sonnet-4-6",
                "content": [block],
                "stop_reason": stop_reason,
                "usage": usage,
            },
        )

    def large_result(self, size: int) -> str:
        call = uuid.uuid4().hex
        result = {"type": "tool_result", "tool_use_id": call, "content": self._text(5000) * (size // 5000)}
        return self._assistant(
            {"type": "tool_use", "id": call, "name": "Bash", "input": {"command": "make test | cat"}}, "tool_use"
        ) + self._line("user", message={"role": "user", "content": [result]})

    def turn(self, calls: int = 1, ended: bool = True) -> tuple[str, str]:
        """The lines of a prompt, some tool calls and a reply; and that reply."""
        lines = ""
        if self.tokens > 100_000:
            self.tokens = 20_000
            lines += self._line("system", subtype="compact_boundary", compactMetadata={"trigger": "manual"})
        lines += self._line("user", message={"role": "user", "content": self._text(200)})
        for _ in range(calls):
            call, output = uuid.uuid4().hex, self._text(self._random.randrange(500, 6000))
            lines += self._assistant(
                {"type": "tool_use", "id": call, "name": "Bash", "input": {"command": self._text(80)}}, "tool_use"
            )
            lines += self._line(
                "user",
                toolUseResult={"stdout": output},
                message={"role": "user", "content": [{"type": "tool_result", "tool_use_id": call, "content": output}]},
            )
        reply = f"{self._text(600).strip()}\n{self.token}"
        lines += self._assistant({"type": "text", "text": reply}, "end_turn")
        return lines + (self._line("system", subtype="turn_duration") if ended else ""), reply

    def append(self, lines: str) -> None:
        with self.path.open("a") as file:
            file.write(lines)

    def grow_to(self, size: int) -> None:
        while self.path.stat().st_size < size:
            self.append(self.turn(calls=8)[0])


class CodexTranscript(Transcript):
    """It is never compacted, so its context stays the same size."""

    client = "codex"

    def __init__(self, folder: Path, project: Path, token: str) -> None:
        super().__init__(folder, project, token)
        self.append(self._line("session_meta", id=self.id, cwd=str(project), originator="codex-tui"))

    def _line(self, kind: str, **fields: Any) -> str:
        return json.dumps({"timestamp": _now(), "type": kind, "payload": fields}, separators=(",", ":")) + "\n"

    def _item(self, kind: str, **fields: Any) -> str:
        return self._line("event_msg", type="item_completed", item={"type": kind, "id": uuid.uuid4().hex, **fields})

    def _message(self, role: str, kind: str, words: str, **fields: Any) -> str:
        content = [{"type": "text", "text": words}]
        return self._item(kind, content=content, **fields) + self._line(
            "response_item", type="message", role=role, content=content)

    def _count(self) -> str:
        usage = {"total_tokens": self.tokens, "output_tokens": 120}
        info = {"last_token_usage": usage, "model_context_window": 258_400}
        return self._line("token_usage_record", usage=usage) + self._line("event_msg", type="token_count", info=info)

    def turn(self, calls: int = 1, ended: bool = True) -> tuple[str, str]:
        lines = self._line("event_msg", type="task_started", model_context_window=258_400)
        lines += self._line("turn_context", cwd=str(self.project), model="gpt-6.3-astra")
        lines += self._message("user", "UserMessage", self._text(200))
        for _ in range(calls):
            call, command, output = uuid.uuid4().hex, self._text(80), self._text(self._random.randrange(500, 6000))
            lines += self._line("response_item", type="custom_tool_call", name="exec", call_id=call, input=command)
            lines += self._count()
            lines += self._item("CommandExecution", command=["bash", "-lc", command], aggregated_output=output)
            lines += self._line("response_item", type="custom_tool_call_output", call_id=call, output=output)
        reply = f"{self._text(600).strip()}\n{self.token}"
        lines += self._message("assistant", "AgentMessage", reply, phase="final_answer") + self._count()
        return lines + (self._line("event_msg", type="task_complete") if ended else ""), reply


class GeminiTranscript(Transcript):
    """It is never compressed, so its context stays the same size."""

    client = "gemini"
    prompt_event, tool_event, stop_event = "BeforeAgent", "BeforeTool", "AfterAgent"
    shell_tool = "run_shell_command"

    def __init__(self, folder: Path, project: Path, token: str) -> None:
        super().__init__(folder, project, token)
        self.append(json.dumps({"sessionId": self.id, "projectHash": "0", "startTime": _now(), "kind": "main"}) + "\n")

    def _line(self, kind: str, **fields: Any) -> str:
        message = {"id": str(uuid.uuid4()), "timestamp": _now(), "type": kind, **fields}
        lines = message, {"$set": {"lastUpdated": _now()}}
        return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)

    def turn(self, calls: int = 1, ended: bool = True) -> tuple[str, str]:
        model: dict[str, Any] = {"model": "gemini-3-pro", "tokens": {"input": self.tokens, "output": 120}}
        lines = self._line("user", content=[{"text": self._text(200)}])
        for _ in range(calls):
            call: dict[str, Any] = {"id": uuid.uuid4().hex, "name": self.shell_tool}
            output = self._text(self._random.randrange(500, 6000))
            result = [{"functionResponse": {**call, "response": {"output": output}}}]
            made = {**call, "args": {"command": self._text(80)}}
            message = {"id": str(uuid.uuid4()), "content": "", **model}
            lines += self._line("gemini", **message, toolCalls=[{**made, "status": "scheduled"}])
            lines += self._line("gemini", **message, toolCalls=[{**made, "status": "success", "result": result}])
            lines += self._line("user", content=result)
        reply = f"{self._text(600).strip()}\n{self.token}"
        return lines + self._line("gemini", content=reply, **model), reply
