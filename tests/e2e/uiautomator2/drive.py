"""Drives the simulator's Settings app with the uiautomator2 client, and prints what it sees last.

Usage: drive.py SERIAL. The adb server is the one that ANDROID_ADB_SERVER_PORT names.
"""

import json
import sys
from typing import Any

import adbutils  # type: ignore[import-untyped, unused-ignore]
import uiautomator2  # type: ignore[import-untyped, unused-ignore]
from lxml import etree  # type: ignore[import-untyped, unused-ignore]

SETTINGS = "com.android.settings"
TITLE = "android:id/title"
SEARCH = "android:id/search_src_text"


def selectors_and_taps(phone: Any) -> None:
    phone.app_start(SETTINGS, ".Settings")
    assert phone.app_current()["package"] == SETTINGS
    assert phone(text="Battery").exists
    assert phone(resourceId=TITLE)[1].get_text() == "Connected devices"
    assert (
        phone(text="Battery").sibling(resourceId="android:id/summary").get_text()
        == "100%"
    )
    assert phone(text="Battery").down(resourceId=TITLE).get_text() == "Storage"
    assert not phone(text="About phone").exists
    assert phone(scrollable=True).scroll.to(text="About phone")
    phone(text="About phone").click()
    assert phone(description="Navigate up").wait(timeout=10)
    phone.press("back")
    assert phone(description="Navigate up").wait_gone(timeout=10)


def text(phone: Any) -> None:
    phone(textContains="Search").click()
    field = phone(resourceId=SEARCH)
    field.set_text("电池 😀")
    assert field.get_text() == "电池 😀"
    assert 'text="电池 .."' in phone.dump_hierarchy()
    field.clear_text()
    assert field.get_text() == "Search…"
    phone.send_keys("pri")
    assert phone(resourceId=TITLE).count == 1
    assert phone.xpath('//*[@text="Privacy"]').exists


def rotation_and_screenshots(phone: Any) -> None:
    phone.set_orientation("l")
    assert phone.orientation == "left"
    assert phone.window_size() == (2400, 1080)
    assert phone.screenshot().size == (2400, 1080)
    phone.set_orientation("n")
    jpeg = phone.screenshot().convert("RGB")
    png = adbutils.device(phone.serial).screenshot(error_ok=False).convert("RGB")
    assert jpeg.size == png.size == (1080, 2400)
    small = [picture.resize((54, 120)).tobytes() for picture in (jpeg, png)]
    assert max(abs(one - other) for one, other in zip(*small)) < 10
    assert len(set(small[1])) > 10


def widgets(phone: Any) -> list[list[str]]:
    root = etree.fromstring(phone.dump_hierarchy().encode())
    names = ("class", "resource-id", "text", "content-desc", "clickable", "bounds")
    return [
        [node.get(name, "") for name in names]
        for node in root.iter("node")
        if node.get("package") == SETTINGS
    ]


def main() -> None:
    phone = uiautomator2.connect(sys.argv[1])
    selectors_and_taps(phone)
    text(phone)
    rotation_and_screenshots(phone)
    print(json.dumps(widgets(phone)))
    phone.stop_uiautomator()


if __name__ == "__main__":
    main()
