"""Prints, for each well-formed dump in a folder, selectors and the nodes that XPath finds for them."""

import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

Case = tuple[str, str]
"""A selector, and an XPath predicate or path with the same meaning."""

NODES = "/hierarchy//*"
FIELDS = {"id": "@resource-id", "text": "@text", "desc": "@content-desc", "class": "@class"}
FLAGS = "checkable checked clickable long_clickable scrollable enabled focusable focused selected password"
REGEX = {"re": "http://exslt.org/regular-expressions"}


def rust(value: str) -> str:
    plain = (c if c.isascii() and c.isalnum() else f"\\u{{{ord(c):x}}}" for c in value)
    return f'"{"".join(plain)}"'


def literal(value: str) -> str:
    return "concat('', '" + value.replace("'", "', \"'\", '") + "')"


def forms(field: str) -> list[str]:
    """Ids and classes have a short form too."""
    full = f"string({FIELDS[field]})"
    prefix = {"id": "^[^/]*:id/", "class": r"^.*\."}.get(field)
    return [full] + ([f"re:replace({full}, '{prefix}', '', '')"] if prefix else [])


def text_tests(field: str, value: str, rng: random.Random) -> Iterator[Case]:
    def either(template: str, argument: str) -> str:
        return " or ".join(template.format(form, literal(argument)) for form in forms(field))

    short = re.split("[./]", value)[-1] or value
    for whole in (value, short, value.swapcase()):
        yield f"{field}({rust(whole)})", either("{} = {}", whole)
    start = rng.randrange(len(value))
    for part in (value[start : start + 4], short[:3], short[:3].swapcase()):
        if field in ("text", "desc"):
            contains = either("re:test({}, {}, 'i')", re.escape(part))
            starts = either("re:test({}, {}, 'i')", "^" + re.escape(part))
        else:
            contains, starts = either("contains({}, {})", part), either("starts-with({}, {})", part)
        yield f"{field}_contains({rust(part)})", contains
        yield f"{field}_starts_with({rust(part)})", starts
    pattern = rng.choice(["[A-Z].*", ".*[a-e]", "[a-z_]+", "Text", ".*(Layout|Button)", ".*[0-9].*"])
    yield f"{field}_matches({rust(pattern)})", either("re:test({}, {})", rf"(?s)\A(?:{pattern})\Z")


def tests(nodes: list[etree._Element], rng: random.Random) -> Iterator[Case]:
    for field, attribute in FIELDS.items():
        values = sorted({node.get(attribute[1:], "") for node in nodes} - {""})
        for value in rng.sample(values, min(2, len(values))):
            yield from text_tests(field, value, rng)
    for name in ("package", "hint"):
        value = rng.choice(nodes).get(name, "")
        yield f"{name}({rust(value)})", f"string(@{name}) = {literal(value)}"
    for flag in FLAGS.split():
        yield f"{flag}(true)", f"@{flag.replace('_', '-')} = 'true'"
        yield f"{flag}(false)", f"not(@{flag.replace('_', '-')} = 'true')"
    yield "editable(true)", "@class = 'android.widget.EditText'"
    yield "any_widget()", "true()"


def cases(nodes: list[etree._Element], rng: random.Random) -> Iterator[Case]:
    simple = list(tests(nodes, rng))
    yield from ((selector, f"{NODES}[{test}]") for selector, test in simple)
    for _ in range(6):
        (first, a), (second, b), n = rng.choice(simple), rng.choice(simple), rng.randrange(3)
        found = f"{NODES}[{a}]"
        if second != "any_widget()":
            yield f"{first}.{second}", f"{found}[{b}]"
        yield f"{first}.child({second})", f"{found}//*[{b}]"
        yield f"{first}.child({second}.nth({n}))", f"{found}/descendant::*[{b}][{n + 1}]"
        yield f"{first}.containing({second})", f"{found}[.//*[{b}]]"
        beside = (f"{found}/{side}-sibling::*/descendant-or-self::*" for side in ("preceding", "following"))
        yield f"{first}.sibling({second})", f"({' | '.join(beside)} | {found}[../parent::*]//*)[{b}]"
        yield f"{first}.parent()", f"{found}/parent::*[parent::*]"
        yield f"{first}.nth({n})", f"({found})[{n + 1}]"
        yield f"{first}.last()", f"({found})[last()]"


def evaluate(path: Path) -> list[tuple[str, list[int]]]:
    try:
        root = etree.fromstring(path.read_bytes())
    except etree.XMLSyntaxError:
        return []
    nodes = list(root.iterdescendants("*"))

    def positions(xpath: str) -> list[int]:
        found = root.xpath(xpath, namespaces=REGEX)
        assert isinstance(found, list)
        return [position for position, node in enumerate(nodes) if node in found]

    return [(selector, positions(xpath)) for selector, xpath in cases(nodes, random.Random(path.name))]


if __name__ == "__main__":
    json.dump([(path.name, evaluate(path)) for path in sorted(Path(sys.argv[1]).glob("*.xml"))], sys.stdout)
