"""The pipe to kea's engine: one line of JSON each way."""

from __future__ import annotations

import json
from typing import IO, Any, NoReturn

Json = dict[str, Any]


class UiObjectNotFoundError(Exception):
    """A widget did not show in time."""


class Halted(BaseException):
    """The engine has stopped this check. `except Exception` must not keep it going."""


class PathReads(BaseException):
    """A main path looks at the device, so its steps cannot be known beforehand."""


class Engine:
    def __init__(self) -> None:
        self.requests: IO[str] | None = None
        self.replies: IO[str] | None = None
        self.is_harmonyos = False
        #: What is running: a `check`, a `precondition`, or nothing.
        self.running = ""
        #: The steps of the main path that is being read.
        self.path: list[Json] | None = None

    def send(self, message: Json) -> None:
        assert self.replies, "kea's module works only in a file that kea runs: kea -f FILE"
        self.replies.write(json.dumps(message, ensure_ascii=False) + "\n")
        self.replies.flush()

    def receive(self) -> Json | None:
        line = self.requests.readline() if self.requests else ""
        return json.loads(line) if line else None

    def ask(self, verb: str, **fields: object) -> Any:
        if self.path is not None:
            raise PathReads
        if not self.running:
            raise RuntimeError("`d` works only inside a rule, a precondition, an initializer or a main path")
        self.send({"ask": verb, **fields})
        reply = self.receive() or {"halted": True}
        if "halted" in reply:
            raise Halted
        if "missing" in reply:
            raise UiObjectNotFoundError(reply["missing"])
        if "refused" in reply:
            raise RuntimeError(reply["refused"])
        return reply["value"]

    def act(self, verb: str, timeout: float | None = None, **fields: object) -> Any:
        action = {"do": verb, **fields}
        if self.path is None:
            return self.ask("act", action=action, within=timeout)
        self.path.append(action)
        return True


def lacks(owner: str, name: str) -> NoReturn:
    raise AttributeError(f"kea has no `{owner}.{name}`; docs/python.md lists the calls that it has")


engine = Engine()
