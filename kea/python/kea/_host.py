"""The program that kea starts: it loads the files, and then runs what the engine asks for."""

from __future__ import annotations

import copy
import io
import os
import signal
import sys
import threading
import time
from types import ModuleType

from . import _chance, d, strategies
from ._bundle import Bundle
from ._engine import Halted, Json, UiObjectNotFoundError, engine
from ._loading import Declared, Files, describe
from ._marks import KeaTest

_real_sleep = time.sleep


def _is_checking() -> bool:
    return engine.running == "check" and threading.current_thread() is threading.main_thread()


class _Notes(io.TextIOBase):
    """What a rule prints becomes a note of its step. A precondition runs too often for that."""

    def __init__(self) -> None:
        self._line = ""

    def write(self, text: str) -> int:
        if not _is_checking():
            return len(text)
        *lines, self._line = (self._line + text).split("\n")
        for line in lines:
            engine.ask("note", text=line)
        return len(text)


def _sleep(seconds: float) -> None:
    if threading.current_thread() is threading.main_thread():
        d.sleep(seconds)
    else:
        _real_sleep(seconds)


def _end_with(parent: int) -> None:
    """A rule that loops would never see the pipe close."""
    while os.getppid() == parent:
        _real_sleep(0.5)
    os._exit(1)


def _take_over() -> None:
    engine.requests = os.fdopen(os.dup(0), encoding="utf-8")
    engine.replies = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
    # The programs that a rule starts must not get at the pipe.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = _Notes()
    # kea hears Ctrl-C too, and ends the run in order.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    vars(time)["sleep"] = _sleep
    _chance.take_over_random()
    hypothesis = ModuleType("hypothesis")
    vars(hypothesis)["strategies"] = strategies
    sys.modules.update({"hypothesis": hypothesis, "hypothesis.strategies": strategies})


def _clauses_holding(declared: Declared, test: KeaTest) -> int:
    for position, holds in enumerate(declared.clauses):
        try:
            if not holds(test):
                return position
        except UiObjectNotFoundError:
            return position
    return len(declared.clauses)


def _run(declared: Declared, tests: dict[type[KeaTest], KeaTest], what: str) -> Json:
    engine.running = what
    try:
        if declared.owner not in tests:
            tests[declared.owner] = declared.owner()
        if what == "precondition":
            return {"ask": "done", "holding": _clauses_holding(declared, tests[declared.owner])}
        declared.method(tests[declared.owner])
        return {"ask": "done"}
    except Halted:
        return {"ask": "done"}
    except UiObjectNotFoundError as error:
        place = describe(error, declared.method.__code__.co_filename)
        return {"ask": "done", "missing": place | {"message": str(error)}}
    except (Exception, SystemExit) as error:  # noqa: BLE001 - kea reports it
        return {"ask": "done", "error": describe(error, declared.method.__code__.co_filename)}
    finally:
        engine.running = ""


def main() -> None:
    _take_over()
    start = engine.receive()
    if start is None:
        return
    engine.is_harmonyos = start["is_harmonyos"]
    files = Files()
    engine.send({"files": [files.load(path) for path in start["files"]]})
    at_first = copy.deepcopy(Bundle._contents)
    tests: dict[type[KeaTest], KeaTest] = {}
    while request := engine.receive():
        if request["is_data_new"]:
            Bundle._contents = copy.deepcopy(at_first)
            tests.clear()
        engine.send(_run(files.declared[request["number"]], tests, request["run"]))
