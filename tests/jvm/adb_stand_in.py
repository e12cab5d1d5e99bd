"""Stands in for `adb shell` on the `jvm` device, so that an exported script can be run against a real app.

It passes each command on to the session of `drive` whose address is in DRIVE_ADDRESS, and keeps the device's log in the
file that DRIVE_LOG names. Only the commands that scripts and flows use are known.
"""

import base64
import json
import os
import re
import shlex
import sys
import urllib.request
import xml.etree.ElementTree as xml
from pathlib import Path
from typing import Any

LOG = Path(os.environ["DRIVE_LOG"])
KEYS = {"3": "home", "4": "back", "66": "enter", "82": "menu", "REMOTE_MENU": "menu"}
FLAGS = ["checkable", "checked", "clickable", "enabled", "focused", "selected"]


def drive(line: str | dict[str, object]) -> Any:
    address = os.environ["DRIVE_ADDRESS"].replace("/?", "/command?")
    body = line if isinstance(line, str) else json.dumps(line)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address, body.encode()) as answer:
        reply = json.load(answer)
    for process in re.findall(r"no_crash fails: ([\w.]+)", reply["text"]):
        with LOG.open("a") as log:
            log.write(f"E AndroidRuntime: Process: {process}, PID: {os.getpid()}\n")
    return reply


def dump() -> str:
    """As `uiautomator dump` has it: only the window in front, and an empty field's hint as its text."""
    root = xml.Element("hierarchy")
    elements = {None: root}
    for position, widget in enumerate(drive("screen")["screen"]["widgets"]):
        node = widget["node"]
        if node["parent"] is None and position > 0:
            break
        named = {"text": node["text"] or node["hint"], "resource-id": node["id"], "class": node["class"]}
        named |= {"content-desc": node["desc"]} | {flag: json.dumps(node[flag]) for flag in FLAGS}
        named["bounds"] = "[{left},{top}][{right},{bottom}]".format(**node["bounds"])
        elements[node["index"]] = xml.SubElement(elements[node["parent"]], "node", named)
    return xml.tostring(root, "unicode")


def point(x: str, y: str) -> list[int]:
    display = drive("screen")["screen"]["display"]
    return [round(1000 * int(x) / display["right"]), round(1000 * int(y) / display["bottom"])]


def run(words: list[str]) -> str:
    match words:
        case ["uiautomator", *_]:
            # A real dump takes as long, and the app's clock stands still between commands.
            drive("wait 1")
            return dump()
        case ["input", "tap", x, y]:
            drive({"do": "click_at", "at": point(x, y)})
        case ["input", "swipe", x, y, to_x, to_y, ms]:
            drive({"do": "swipe_between", "from": point(x, y), "to": point(to_x, to_y), "ms": int(ms)})
        case ["input", "text", text]:
            drive({"do": "type_text", "text": text.replace("%s", " ")})
        case ["input", "keyevent", *keys] if "67" in keys:
            drive("clear focused(true).editable(true)")
        case ["input", "keyevent", key]:
            name = key.removeprefix("KEYCODE_")
            drive(f"press {KEYS.get(name, name)}")
        case ["settings", "put", "system", "user_rotation", turns]:
            drive("rotate portrait" if turns == "0" else "rotate landscape")
        case ["am", "start", *options] if "android.intent.action.SEND" in options:
            extras = {"android.intent.extra.TEXT": {"text": options[options.index("--es") + 2]}}
            intent = {"action": "android.intent.action.SEND", "mime_type": "text/plain", "extras": extras}
            drive({"do": "control", "control": "start", "intent": intent})
        case ["monkey", *_]:
            drive("launch")
        case ["pm", "clear", _]:
            drive("reset")
        case ["pm", "path", _]:
            return "package:base.apk"
        case ["logcat", *_]:
            return LOG.read_text() if LOG.exists() else ""
        case ["settings" | "dumpsys" | "cmd" | "cat" | "rm", *_] | ["am", "force-stop", _]:
            pass
        case _:
            sys.exit(f"the stand-in for adb does not know {words}")
    return ""


def main(arguments: list[str]) -> None:
    service, *command = arguments[2:] if arguments[0] == "-s" else arguments
    if service == "exec-out":
        sys.stdout.buffer.write(base64.b64decode(drive("screenshot")["image"].split(",")[1]))
        return
    words = shlex.shlex(" ".join(command), posix=True, punctuation_chars=";")
    words.whitespace_split, words.commenters = True, ""
    pending: list[str] = []
    for word in [*words, ";"]:
        if word != ";":
            pending.append(word)
        elif pending:
            print(run(pending))
            pending = []


main(sys.argv[1:])
