"""Randomness that comes from kea, and so is seeded, saved and shrunk."""

from __future__ import annotations

import random

from ._engine import engine

_WIDEST = 2**62
_FRACTIONS = 2**30
_OUTSIDE_CHECKS = random.Random(0)


def integer(least: int, greatest: int) -> int:
    if least > greatest:
        raise ValueError(f"there is no integer from {least} to {greatest}")
    if engine.running != "check" or max(abs(least), abs(greatest)) > _WIDEST:
        return _OUTSIDE_CHECKS.randint(least, greatest)
    return int(engine.ask("integer", least=least, greatest=greatest))


def characters(alphabet: str, shortest: int, longest: int) -> str:
    if engine.running != "check":
        return "".join(_OUTSIDE_CHECKS.choices(alphabet, k=integer(shortest, longest)))
    return str(engine.ask("characters", alphabet=alphabet, shortest=shortest, longest=longest))


class _Drawing(random.Random):
    def randint(self, a: int, b: int) -> int:
        return integer(a, b)

    def random(self) -> float:
        return integer(0, _FRACTIONS - 1) / _FRACTIONS

    def getrandbits(self, k: int, /) -> int:
        return integer(0, 2**k - 1)

    def _randbelow(self, n: int) -> int:
        return integer(0, n - 1)


def take_over_random() -> None:
    drawing = _Drawing()
    for name in random.__all__:
        if hasattr(drawing, name):
            setattr(random, name, getattr(drawing, name))
