"""The part of `hypothesis.strategies` that property files use. `example()` draws from kea."""

from __future__ import annotations

import string
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, NoReturn, TypeVar

from . import _chance
from ._engine import engine, lacks

T = TypeVar("T")
U = TypeVar("U")

_USUAL_ALPHABET = string.ascii_letters + string.digits + string.punctuation + " "
_OPEN_ENDED_EXTRA = 10
_OPEN_ENDED_NUMBER = 2**31 - 1
_FILTER_TRIES = 20


class Strategy(Generic[T]):
    def __init__(self, draw: Callable[[], T]) -> None:
        self._draw = draw

    def example(self) -> T:
        return self._draw()

    def map(self, change: Callable[[T], U]) -> Strategy[U]:
        return Strategy(lambda: change(self.example()))

    def filter(self, is_wanted: Callable[[T], object]) -> Strategy[T]:
        def draw() -> T:
            for _ in range(_FILTER_TRIES):
                value = self.example()
                if is_wanted(value):
                    return value
            engine.ask("discard")
            raise AssertionError("a discarded check does not go on")

        return Strategy(draw)

    def __or__(self, other: Strategy[Any]) -> Strategy[Any]:
        return one_of(self, other)


def _longest(min_size: int, max_size: int | None) -> int:
    return min_size + _OPEN_ENDED_EXTRA if max_size is None else max_size


def text(alphabet: Iterable[str] = _USUAL_ALPHABET, *, min_size: int = 0, max_size: int | None = None) -> Strategy[str]:
    letters = "".join(alphabet)
    return Strategy(lambda: _chance.characters(letters, min_size, _longest(min_size, max_size)))


def integers(min_value: int | None = None, max_value: int | None = None) -> Strategy[int]:
    least = -_OPEN_ENDED_NUMBER if min_value is None else min_value
    return Strategy(lambda: _chance.integer(least, _OPEN_ENDED_NUMBER if max_value is None else max_value))


def booleans() -> Strategy[bool]:
    return integers(0, 1).map(bool)


def just(value: T) -> Strategy[T]:
    return Strategy(lambda: value)


def sampled_from(elements: Sequence[T]) -> Strategy[T]:
    return integers(0, len(elements) - 1).map(lambda position: elements[position])


def one_of(*strategies: Strategy[Any]) -> Strategy[Any]:
    return sampled_from(strategies).map(lambda strategy: strategy.example())


def lists(elements: Strategy[T], *, min_size: int = 0, max_size: int | None = None) -> Strategy[list[T]]:
    lengths = integers(min_size, _longest(min_size, max_size))
    return lengths.map(lambda length: [elements.example() for _ in range(length)])


def __getattr__(name: str) -> NoReturn:
    lacks("st", name)
