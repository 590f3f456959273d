"""What the scripted models of all clients share: a script of replies, and a record of the requests."""
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Generic, Literal, Protocol, TypeVar, Union

Json = dict[str, Any]
Kind = Literal["turn", "compact", "side"]


@dataclass
class ApiError:
    status: int = 400
    type: str = "invalid_request_error"
    message: str = "scripted failure"


class HasKind(Protocol):
    @property
    def kind(self) -> Kind:
        """A conversation step, a request for a summary, or a chore such as the session's title."""


Request = TypeVar("Request", bound=HasKind)
Reply = TypeVar("Reply")
Step = Union[str, Reply, ApiError, Callable[[Request], str | Reply | ApiError]]


class ScriptedModel(ThreadingHTTPServer, Generic[Reply, Request]):
    """Answers each turn with the next scripted step, then with `default` once the script is spent."""

    def __init__(self, handler: type["Handler"], as_reply: Callable[[str], Reply], summary: str, side: str) -> None:
        super().__init__(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[Request] = []
        self.default: Step[Reply, Request] = "OK"
        self.summary: Step[Reply, Request] = summary
        self.side: Step[Reply, Request] = side
        self._as_reply = as_reply
        self._script: deque[Step[Reply, Request]] = deque()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def script(self, *steps: Step[Reply, Request]) -> None:
        self._script.extend(steps)

    @property
    def turns(self) -> list[Request]:
        return [request for request in self.requests if request.kind == "turn"]

    def answer(self, request: Request) -> Reply | ApiError:
        self.requests.append(request)
        step = {"turn": self.default, "compact": self.summary, "side": self.side}[request.kind]
        if request.kind == "turn":
            with suppress(IndexError):
                step = self._script.popleft()
        answer = step(request) if callable(step) else step
        return self._as_reply(answer) if isinstance(answer, str) else answer


class Handler(BaseHTTPRequestHandler):
    def start(self, status: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass
