"""The decorators of a property file."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

Method = TypeVar("Method", bound=Callable[..., Any])
Precondition = Callable[[Any], object]


class KeaTest:
    """The base of a class that holds rules."""


def _marking(role: str) -> Callable[[Method], Method]:
    def mark(method: Method) -> Method:
        vars(method)["kea_role"] = role
        return method

    return mark


def rule() -> Callable[[Method], Method]:
    """Marks a property. A failed `assert` in it is a bug of the app."""
    return _marking("rule")


def initializer() -> Callable[[Method], Method]:
    """Marks what runs after each reset, such as skipping a welcome page."""
    return _marking("initializer")


def mainPath() -> Callable[[Method], Method]:
    """Marks steps that lead to where a rule applies, for the `guided` policy."""
    return _marking("main_path")


def precondition(holds: Precondition) -> Callable[[Method], Method]:
    """Says on which screens a rule applies."""

    def mark(method: Method) -> Method:
        vars(method).setdefault("kea_preconditions", []).insert(0, holds)
        return method

    return mark
