"""Makes the calls that property files make, on the simulator's notes app, and writes down what each gave.

kea runs `record` in a rule. `alike.py SERIAL` runs it with uiautomator2.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

ID = "org.example.notes:id/"


def selecting(d: Any) -> Iterator[object]:
    titles = d(resourceId=ID + "title")
    yield titles.count, len(titles), bool(titles.exists), titles.exists()
    yield [title.get_text() for title in titles]
    yield titles[-1].get_text(), d(resourceId=ID + "title", instance=1).get_text()
    first = titles.get_text()
    for keywords in [
        {"text": first},
        {"text": first.upper()},
        {"textContains": first[1:4]},
        {"textStartsWith": first[:3]},
        {"textMatches": first[:3]},
        {"textMatches": first[:3] + ".*"},
        {"description": "More options"},
        {"descriptionContains": "options"},
        {"descriptionStartsWith": "More"},
        {"descriptionMatches": "More .*"},
        {"resourceId": "title"},
        {"resourceIdMatches": ".*:id/(add|search)"},
        {"resourceId": ID + "add", "clickable": True, "enabled": True},
        {"resourceId": ID + "add", "selected": True},
        {"resourceId": ID + "title", "className": "android.widget.TextView"},
        {"resourceId": ID + "title", "packageName": "org.example.notes"},
    ]:
        yield keywords, d(**keywords).count, d(**keywords).exists()
    yield d(resourceId=ID + "list").child(resourceId=ID + "title").get_text()
    yield d(text=first).sibling(resourceId=ID + "preview").get_text()
    yield d(text=first).down(resourceId=ID + "title").get_text()
    yield titles[1].up(resourceId=ID + "title").get_text()
    yield d(text=first).up(resourceId=ID + "title")
    yield d(resourceId=ID + "search").right(description="More options").info["contentDescription"]
    yield d(description="More options").left(resourceId=ID + "search").center()
    for widget in [d(resourceId=ID + "add"), d(text=first), titles[1], d(resourceId=ID + "list")]:
        yield sorted((key, sorted(it.items()) if isinstance(it, dict) else it) for key, it in widget.info.items())


def missing(d: Any) -> Iterator[object]:
    none = d(text="No such text")
    yield none.count, none.exists(), none.wait(timeout=0.1), none.wait_gone(timeout=0.1), none.click_exists()
    calls: list[Callable[[], object]] = [lambda: none.click(0.1), lambda: none.get_text(0.1), lambda: none.info]
    for call in calls:
        try:
            yield call()
        except Exception as error:  # noqa: BLE001 - its kind is what is compared
            yield type(error).__name__


def typing(d: Any) -> Iterator[object]:
    d(resourceId=ID + "search").click()
    query = d(resourceId=ID + "query")
    hint = query.get_text()
    yield hint, query.info["text"], d(text=hint).count
    query.set_text("é 电池 😀")
    yield query.get_text()
    query.clear_text()
    yield query.get_text()
    query.set_text("mi")
    yield query.get_text(), query.info["focused"]
    for turn in ["l", "n"]:
        d.set_orientation(turn)
        yield d.orientation, d.window_size(), query.get_text()
    d(description="Navigate up").click()


def acting(d: Any) -> Iterator[object]:
    d(resourceId=ID + "title").long_click()
    yield d(resourceId=ID + "menu_item").wait(timeout=5), [it.get_text() for it in d(resourceId=ID + "menu_item")]
    d.press("back")
    yield d(resourceId=ID + "menu_item").wait_gone(timeout=5)
    d.click(*d(description="More options").center())
    d(text="Settings").click()
    yield d(checkable=True).wait(timeout=5), d(checkable=True).info["checked"], d(checked=True).count
    d(checkable=True).click()
    yield d(checkable=True).info["checked"], d(checked=True).count
    yield d.app_current()["package"]
    yield tuple(d.shell(["echo", "a b"]))


def record(d: Any) -> None:
    d(resourceId=ID + "done").click()
    d(resourceId=ID + "title").wait(timeout=5)
    seen = [f"{part.__name__}: {it!r}\n" for part in (selecting, missing, typing, acting) for it in part(d)]
    Path("seen.txt").write_text("".join(seen), encoding="utf-8")


if __name__ == "__main__":
    import uiautomator2  # type: ignore[import-untyped, unused-ignore]

    phone = uiautomator2.connect(sys.argv[1])
    phone.shell("am start org.example.notes")
    record(phone)
    phone.stop_uiautomator()
