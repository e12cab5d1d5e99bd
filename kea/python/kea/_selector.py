"""From the keywords of uiautomator2 and hmdriver2 to the text of one of kea's selectors."""

from __future__ import annotations

from typing import Any

from ._engine import engine

_COMPARISONS = {"": "", "Contains": "_contains", "StartsWith": "_starts_with", "Matches": "_matches"}
# Android gives an empty field's hint as its text.
_FIELDS = {"text": "shown", "description": "desc"}
_FLAGS = ["checkable", "checked", "clickable", "scrollable", "enabled", "focusable", "focused", "selected"]
_TESTS = {
    **{key + suffix: field + how for key, field in _FIELDS.items() for suffix, how in _COMPARISONS.items()},
    "resourceId": "id",
    "resourceIdMatches": "id_matches",
    "className": "class",
    "classNameMatches": "class_matches",
    "packageName": "package",
}
_HARMONYOS_TESTS = {"id": "id", "key": "id", "type": "class", "text": "text", "description": "desc"}
_FLAG_TESTS = {**{flag: flag for flag in _FLAGS}, "longClickable": "long_clickable"}


def quoted(value: object) -> str:
    escaped = (c if c.isprintable() and c not in '"\\' else f"\\u{{{ord(c):x}}}" for c in str(value))
    return '"' + "".join(escaped) + '"'


def split(keywords: dict[str, Any]) -> tuple[str, int | None]:
    """The selector for all but the position among the matches, and that position."""
    tests = _HARMONYOS_TESTS if engine.is_harmonyos else _TESTS
    position_key = "index" if engine.is_harmonyos else "instance"
    parts = []
    for key, value in keywords.items():
        if key == "resourceId" and ":" not in str(value):
            # In a web page. `id` would also take it for the short form of an Android id.
            parts.append(f"raw_id({quoted(value)})")
        elif key in tests:
            parts.append(f"{tests[key]}({quoted(value)})")
        elif key in _FLAG_TESTS:
            parts.append(f"{_FLAG_TESTS[key]}({'true' if value else 'false'})")
        elif key != position_key:
            known = ", ".join([*tests, *_FLAG_TESTS, position_key])
            raise ReferenceError(f"kea has no selector `{key}`; it has {known}")
    return ".".join(parts) or "any_widget()", keywords.get(position_key)


def whole(keywords: dict[str, Any]) -> str:
    selector, position = split(keywords)
    return selector if position is None else f"{selector}.nth({position})"
