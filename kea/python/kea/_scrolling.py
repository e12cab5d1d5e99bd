"""`widget.scroll` and `widget.fling`."""

from __future__ import annotations

from typing import Any, NoReturn

from . import _selector
from ._engine import engine, lacks


class Scrolling:
    def __init__(self, target: str, verb: str, is_vertical: bool = True) -> None:
        self._target, self._verb, self._is_vertical = target, verb, is_vertical

    @property
    def vert(self) -> Scrolling:
        return Scrolling(self._target, self._verb, True)

    @property
    def horiz(self) -> Scrolling:
        return Scrolling(self._target, self._verb, False)

    vertical = vertically = vert
    horizental = horizentally = horiz

    def forward(self, steps: int = 55, max_swipes: int = 500) -> bool:
        """Returns whether anything moved."""
        return bool(engine.act(self._verb, target=self._target, direction="up" if self._is_vertical else "left"))

    def backward(self, steps: int = 55, max_swipes: int = 500) -> bool:
        return bool(engine.act(self._verb, target=self._target, direction="down" if self._is_vertical else "right"))

    __call__ = forward

    def toEnd(self, steps: int = 55, max_swipes: int = 500) -> bool:
        engine.act("scroll_to_edge", target=self._target, edge="bottom" if self._is_vertical else "right")
        return True

    def toBeginning(self, steps: int = 55, max_swipes: int = 500) -> bool:
        engine.act("scroll_to_edge", target=self._target, edge="top" if self._is_vertical else "left")
        return True

    def to(self, **keywords: Any) -> bool:
        """Returns whether the widget came into sight."""
        return bool(engine.act("scroll_to", target=self._target, wanted=_selector.whole(keywords)))

    def __getattr__(self, name: str) -> NoReturn:
        lacks("d(...).scroll", name)
