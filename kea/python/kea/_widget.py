"""What `d(...)` gives: a description of widgets, looked up afresh at each use."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from . import _selector
from ._engine import Json, UiObjectNotFoundError, engine, lacks
from ._scrolling import Scrolling

_USUAL_HOLD = 0.5
# Other keyboards, and the jvm device, have no such key.
_GBOARD_ACTION_KEY = ':id/key_pos_ime_action")'
_HARMONYOS_PROPERTIES = {
    "id": "resourceName",
    "key": "resourceName",
    "type": "className",
    "text": "text",
    "description": "contentDescription",
    "isSelected": "selected",
    "isChecked": "checked",
    "isEnabled": "enabled",
    "isFocused": "focused",
    "isCheckable": "checkable",
    "isClickable": "clickable",
    "isLongClickable": "longClickable",
    "isScrollable": "scrollable",
}


def share(part: float, whole: float = 1) -> int:
    """In thousandths, as steps hold it."""
    return max(0, min(1000, round(1000 * part / whole)))


class Exists:
    """Works both as `widget.exists` and as `widget.exists()`."""

    def __init__(self, widget: UiObject) -> None:
        self._widget = widget

    def __bool__(self) -> bool:
        return bool(engine.ask("exists", selector=str(self._widget)))

    def __call__(self, timeout: float = 0, retries: int = 0, wait_time: float = 0) -> bool:
        return self._widget.wait(timeout=timeout) if timeout else bool(self)

    def __repr__(self) -> str:
        return str(bool(self))


class UiObject:
    def __init__(self, matches: str, position: int | None = None, is_simple: bool = False) -> None:
        self._matches, self._position = matches, position
        # uiautomator2 gives None for a simple selector's empty texts, and for any other "" and no id.
        self._is_simple = is_simple and position is None and not engine.is_harmonyos

    def __str__(self) -> str:
        return self._matches if self._position is None else f"{self._matches}.nth({self._position})"

    def __getattr__(self, name: str) -> Any:
        if engine.is_harmonyos and name in _HARMONYOS_PROPERTIES:
            return self._read(None)[_HARMONYOS_PROPERTIES[name]]
        lacks("d(...)", name)

    @property
    def exists(self) -> Exists:
        return Exists(self)

    @property
    def count(self) -> int:
        return int(engine.ask("count", selector=str(self)))

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, position: int) -> UiObject:
        if position < 0:
            position += len(UiObject(self._matches))
            if position < 0:
                raise UiObjectNotFoundError(f"{self._matches} has too few matches")
        return UiObject(self._matches, position)

    def __iter__(self) -> Iterator[UiObject]:
        return iter([self[position] for position in range(self.count)])

    def _read(self, timeout: float | None) -> Json:
        info: Json = engine.ask("widget", selector=str(self), within=timeout)
        if self._is_simple:
            info.update({key: None for key in ("text", "contentDescription", "resourceName") if not info[key]})
        elif not engine.is_harmonyos:
            info["resourceName"] = None
        return info

    @property
    def info(self) -> Json:
        return self._read(0)

    def get_text(self, timeout: float | None = None) -> Any:
        """An empty field gives its hint."""
        return self._read(timeout)["text"]

    def bounds(self) -> tuple[int, int, int, int]:
        bounds = self.info["bounds"]
        return bounds["left"], bounds["top"], bounds["right"], bounds["bottom"]

    def center(self, offset: tuple[float, float] = (0.5, 0.5)) -> tuple[float, float]:
        left, top, right, bottom = self.bounds()
        return left + (right - left) * offset[0], top + (bottom - top) * offset[1]

    def wait(self, exists: bool = True, timeout: float | None = None) -> bool:
        return engine.path is not None or bool(engine.ask("wait", selector=str(self), exists=exists, within=timeout))

    def wait_gone(self, timeout: float | None = None) -> bool:
        return self.wait(False, timeout)

    def must_wait(self, exists: bool = True, timeout: float | None = None) -> None:
        if not self.wait(exists, timeout):
            raise UiObjectNotFoundError(f"{self} is {'not' if exists else 'still'} on screen")

    def click(self, timeout: float | None = None, offset: tuple[float, float] | None = None) -> None:
        if str(self).endswith(_GBOARD_ACTION_KEY):
            engine.act("press", key="search")
        elif offset is None:
            engine.act("click", timeout, target=str(self))
        else:
            self.must_wait(timeout=timeout)
            display = engine.ask("display")
            x, y = self.center(offset)
            engine.act("click_at", at=[share(x, display["width"]), share(y, display["height"])])

    def click_exists(self, timeout: float = 0) -> bool:
        if engine.path is not None:
            return bool(engine.act("optional", action={"do": "click", "target": str(self)}))
        is_there = self.exists(timeout)
        if is_there:
            self.click()
        return is_there

    click_if_exists = click_exists

    def double_click(self) -> None:
        engine.act("double_click", target=str(self))

    def long_click(self, duration: float = _USUAL_HOLD, timeout: float | None = None) -> None:
        if duration <= _USUAL_HOLD or engine.is_harmonyos:
            engine.act("long_click", timeout, target=str(self))
        else:
            engine.act("hold", timeout, target=str(self), ms=round(duration * 1000))

    def set_text(self, text: object, timeout: float | None = None) -> None:
        engine.act("set_text", timeout, target=str(self), text="" if text is None else str(text))

    send_keys = input_text = set_text

    def clear_text(self, timeout: float | None = None) -> None:
        self.set_text("", timeout)

    def swipe(self, direction: str, steps: int = 10) -> None:
        engine.act("swipe", target=str(self), direction=direction)

    def drag_to(self, duration: float = 0.5, timeout: float | None = None, **keywords: Any) -> None:
        if not keywords:
            lacks("d(...)", "drag_to(x, y)")
        engine.act("drag_to", timeout, target=str(self), onto=_selector.whole(keywords))

    def pinch_in(self, percent: float = 100, steps: int = 50) -> None:
        engine.act("pinch", target=str(self), opens=False, distance=share(percent, 100))

    def pinch_out(self, percent: float = 100, steps: int = 50) -> None:
        engine.act("pinch", target=str(self), opens=True, distance=share(percent, 100))

    @property
    def scroll(self) -> Scrolling:
        return Scrolling(str(self), "swipe")

    @property
    def fling(self) -> Scrolling:
        return Scrolling(str(self), "fling")

    def _related(self, relation: str, keywords: dict[str, Any]) -> UiObject:
        selector, position = _selector.split(keywords)
        return UiObject(f"{self}.{relation}({selector})", position)

    def child(self, **keywords: Any) -> UiObject:
        return self._related("child", keywords)

    def sibling(self, **keywords: Any) -> UiObject:
        return self._related("sibling", keywords)

    def _child_by(self, label: str, keywords: dict[str, Any]) -> UiObject:
        if keywords.pop("allow_scroll_search", True) and self.info["scrollable"]:
            engine.act("scroll_to", target=str(self), wanted=f"{self}.child({label})")
        row = _selector.whole(keywords)
        found = UiObject(f"{self}.child({row}.{label}.or({row}.containing({label})))")
        found.must_wait(timeout=0)
        return found

    def child_by_text(self, txt: str, **keywords: Any) -> UiObject:
        return self._child_by(f"shown({_selector.quoted(txt)})", keywords)

    def child_by_description(self, txt: str, **keywords: Any) -> UiObject:
        return self._child_by(f"desc_contains({_selector.quoted(txt)})", keywords)

    def _beside(self, side: str, keywords: dict[str, Any]) -> Any:
        """None if there is none, as in uiautomator2."""
        own = UiObject(self._matches, self._position or 0)
        found = own._related(side, keywords)
        if engine.path is not None:
            return found
        own.must_wait(timeout=0)
        return found if found.exists() else None

    def left(self, **keywords: Any) -> Any:
        return self._beside("left", keywords)

    def right(self, **keywords: Any) -> Any:
        return self._beside("right", keywords)

    def up(self, **keywords: Any) -> Any:
        return self._beside("up", keywords)

    def down(self, **keywords: Any) -> Any:
        return self._beside("down", keywords)
