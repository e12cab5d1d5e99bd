"""`d`, with the calls of uiautomator2 on Android and of hmdriver2 on HarmonyOS."""

from __future__ import annotations

import base64
import shlex
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from . import _selector
from ._engine import Json, engine, lacks
from ._widget import UiObject, share

_SECONDS_A_STEP = 0.005
_USUAL_STEPS = 55
_FOCUSED_FIELD = "focused(true).editable(true)"
_NAMED_KEYS = ["back", "home", "enter", "search", "menu", "delete", "volume_up", "volume_down"]
_KEY_CODES = {3: "home", 4: "back", 24: "volume_up", 25: "volume_down", 61: "tab", 66: "enter", 67: "delete"}
_OTHER_KEYS = {"recent": "recents", "del": "delete", 82: "menu", 84: "search", 187: "recents"}
_KEYS = dict([*zip(_NAMED_KEYS, _NAMED_KEYS), *_KEY_CODES.items(), *_OTHER_KEYS.items()])
_HARMONYOS_KEYS = {1: "home", 2: "back", 16: "volume_up", 17: "volume_down", 2049: "tab", 2054: "enter", 2055: "delete"}
_ORIENTATIONS = {
    **dict.fromkeys(["natural", "n"], "portrait"),
    **dict.fromkeys(["left", "l", "right", "r"], "landscape"),
}


class ShellResponse(NamedTuple):
    output: str
    exit_code: int


class Toast:
    def get_message(self, wait_timeout: float = 10, cache_timeout: float = 10, default: Any = None) -> Any:
        """The latest toast since this rule began or last asked."""
        toast = engine.ask("toast")
        return default if toast is None else toast


def _point(x: float, y: float) -> list[int]:
    """A coordinate below 1 is a share of the display, and any other is in pixels."""
    display = engine.ask("display") if max(x, y) >= 1 else {}
    return [share(at, display[side] if at >= 1 else 1) for at, side in ((x, "width"), (y, "height"))]


def _stroke(start: list[int], end: list[int], seconds: float) -> None:
    engine.act("swipe_between", None, **{"from": start, "to": end, "ms": round(seconds * 1000)})


class Device:
    toast = Toast()

    def __call__(self, **keywords: Any) -> UiObject:
        return UiObject(*_selector.split(keywords), is_simple=True)

    def __getattr__(self, name: str) -> NoReturn:
        lacks("d", name)

    def exists(self, **keywords: Any) -> bool:
        return self(**keywords).exists()

    def press(self, key: str | int, meta: None = None) -> None:
        engine.act("press", key=_KEYS.get(key) or lacks("d", f"press({key!r})"))

    def press_key(self, key_code: Any) -> None:
        code = getattr(key_code, "value", key_code)
        engine.act("press", key=_HARMONYOS_KEYS.get(code) or lacks("d", f"press_key({code})"))

    def go_back(self) -> None:
        self.press("back")

    def go_home(self) -> None:
        self.press("home")

    def click(self, x: float, y: float) -> None:
        engine.act("click_at", at=_point(x, y))

    def long_click(self, x: float, y: float, duration: float = 0.5) -> None:
        _stroke(_point(x, y), _point(x, y), max(duration, 0.75))

    def swipe(
        self, fx: float, fy: float, tx: float, ty: float, duration: float | None = None, steps: int | None = None
    ) -> None:
        seconds = duration if duration and not steps else (steps or _USUAL_STEPS) * _SECONDS_A_STEP
        _stroke(_point(fx, fy), _point(tx, ty), seconds)

    def swipe_ext(self, direction: str, scale: float = 0.9, duration: float | None = None) -> None:
        near, far = (1 - scale) / 2, min((1 + scale) / 2, 0.999)
        ways = {
            "left": (far, 0.5, near, 0.5),
            "right": (near, 0.5, far, 0.5),
            "up": (0.5, 0.5, 0.5, near),
            "down": (0.5, 0.5, 0.5, far),
        }
        self.swipe(*ways.get(direction) or lacks("d", f"swipe_ext({direction!r})"), duration)

    def drag(self, sx: float, sy: float, ex: float, ey: float, duration: float = 0.5) -> None:
        engine.act("drag", None, **{"from": _point(sx, sy), "to": _point(ex, ey)})

    def send_keys(self, text: str, clear: bool = False) -> None:
        if clear:
            engine.act("set_text", target=_FOCUSED_FIELD, text=text)
        else:
            engine.act("type_text", text=text)

    input_text = send_keys

    def clear_text(self) -> None:
        self.send_keys("", clear=True)

    def send_action(self, code: str | int | None = None) -> None:
        """The field's own action, whichever is named."""
        self.press("search")

    def set_fastinput_ime(self, enable: bool = True) -> None:
        """Does nothing: kea types any text with any keyboard."""

    set_input_ime = set_fastinput_ime

    def freeze_rotation(self, freezed: bool = True) -> None:
        """Does nothing: kea holds the display as it has turned it."""

    def set_orientation(self, value: str) -> None:
        engine.act("rotate", to=_ORIENTATIONS.get(value) or lacks("d", f"set_orientation({value!r})"))

    rotate = set_orientation

    @property
    def orientation(self) -> str:
        return "left" if engine.ask("display")["is_landscape"] else "natural"

    @orientation.setter
    def orientation(self, value: str) -> None:
        self.set_orientation(value)

    def window_size(self) -> tuple[int, int]:
        display = engine.ask("display")
        return display["width"], display["height"]

    def open_notification(self) -> None:
        engine.act("open_notifications")

    def sleep(self, seconds: float) -> None:
        """On the device's clock. A main path needs no sleep, since each step waits for its widget."""
        if engine.running == "check":
            engine.ask("sleep", seconds=seconds)

    def app_current(self) -> Json:
        current: Json = engine.ask("current")
        return current

    def app_start(self, package_name: str = "", stop: bool = False) -> None:
        """Starts the app under test."""
        if engine.path is None and package_name not in ("", engine.ask("current")["app"]):
            lacks("d", f"app_start({package_name!r})")
        engine.act("restart" if stop else "resume")

    def open_url(self, url: str) -> None:
        """In the app under test."""
        engine.act("control", control="start", intent={"action": "android.intent.action.VIEW", "uri": url})

    def push(self, src: str, dst: str) -> None:
        """Into shared storage, until the next reset."""
        path = dst + Path(src).name if dst.endswith("/") else dst
        engine.ask("put_file", path=path, base64=base64.b64encode(Path(src).read_bytes()).decode())

    def pull(self, src: str, dst: str) -> None:
        contents = engine.ask("read_file", path=src)
        if contents is None:
            raise FileNotFoundError(f"the device has no file {src}")
        Path(dst).write_bytes(base64.b64decode(contents))

    def screenshot(self, filename: str) -> None:
        Path(filename).write_bytes(base64.b64decode(engine.ask("screenshot")))

    def shell(self, cmdargs: str | list[str]) -> ShellResponse:
        return ShellResponse(*engine.ask("shell", command=cmdargs if isinstance(cmdargs, str) else shlex.join(cmdargs)))
