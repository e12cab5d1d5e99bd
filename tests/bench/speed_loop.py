"""The plainest sound loop on uiautomator2: tap, then dump until the screen has changed and two dumps agree."""

import random
import re
import sys
import time
from xml.etree import ElementTree

import uiautomator2

HOLD_MS = 10


def app_window(device: uiautomator2.Device, package: str) -> list[dict[str, str]]:
    """The app's nodes, without the status bar's clock."""
    root = ElementTree.fromstring(device.jsonrpc.dumpWindowHierarchy(False, 50))
    return [node.attrib for node in root.iter("node") if node.get("package") == package]


def settle(
    device: uiautomator2.Device, package: str, before: list[dict[str, str]], reaction_time: float
) -> list[dict[str, str]]:
    sent, previous = time.monotonic(), before
    while True:
        waited = time.monotonic() - sent
        nodes = app_window(device, package)
        if nodes == previous and (nodes != before or waited >= reaction_time):
            return nodes
        previous = nodes


def main(serial: str, package: str, seconds: float, reaction_time: float) -> None:
    device = uiautomator2.connect(serial)
    chooser = random.Random(1)
    nodes: list[dict[str, str]] = []
    began = time.monotonic()
    while time.monotonic() - began < seconds:
        targets = [node for node in nodes if node["clickable"] == "true"]
        if not nodes:
            device.shell(f"am start -W {package}")
        elif not targets or chooser.random() < 1 / (len(targets) + 1):
            device.jsonrpc.pressKeyCode(4)
        else:
            left, top, right, bottom = map(int, re.findall(r"-?\d+", chooser.choice(targets)["bounds"]))
            device.jsonrpc.click((left + right) // 2, (top + bottom) // 2, HOLD_MS)
        nodes = settle(device, package, nodes, reaction_time)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], float(sys.argv[3]), float(sys.argv[4]))
