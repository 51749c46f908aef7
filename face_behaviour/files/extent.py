"""Refusing a text that holds too much, before a parser builds it: that takes far more memory."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from itertools import accumulate
from typing import Any

import yaml

from face_behaviour.errors import FileError, InputError

MOST_VALUES = 200_000  # of YAML, with aliases expanded
MOST_CHARACTERS = 2**24  # of YAML, likewise
DEEPEST_YAML = 20
DEEPEST_JSON = 100
MOST_JSON_VALUES = 1_000_000
MOST_TAGS = 250_000  # of XML
MOST_LINES = 2_000_000
LONGEST_LINE = 2**20  # characters

_BETWEEN_BRACKETS = re.compile(r'"[^"]*"?|[^][{}"]+')
_STEPS = {"[": 1, "{": 1, "]": -1, "}": -1}


def check_yaml(text: str, source: str) -> None:
    """Refuse YAML that is too large or too deep. An alias counts as what it stands for."""
    values = characters = 0
    opened: list[tuple[str | None, int, int]] = []
    anchors: dict[str | None, tuple[int, int]] = {}
    with suppress(yaml.YAMLError, ValueError):  # the parser that follows will say what is wrong
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            more = 0, 0
            if isinstance(event, yaml.ScalarEvent):
                more = anchors[event.anchor] = 1, len(event.value)
            elif isinstance(event, yaml.AliasEvent):
                more = anchors.get(event.anchor, (1, 0))
            elif isinstance(event, yaml.CollectionStartEvent):
                opened.append((event.anchor, values, characters))
                more = 1, 0
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, values_before, characters_before = opened.pop()
                anchors[anchor] = values - values_before, characters - characters_before
            values, characters = values + more[0], characters + more[1]
            if problem := excess(values, len(opened) - 1, characters):
                raise FileError(source, problem, event.start_mark.line + 1)


def excess(values: int, depth: int, characters: int = 0) -> str:
    """Which limit of YAML those figures pass, if any."""
    if values > MOST_VALUES:
        return f"holds more than {MOST_VALUES} values"
    if characters > MOST_CHARACTERS:
        return f"holds more than {MOST_CHARACTERS} characters, with its aliases expanded"
    return f"is nested over {DEEPEST_YAML} deep" if depth > DEEPEST_YAML else ""


def parse_json(text: str, most_values: int = MOST_JSON_VALUES) -> Any:
    """`json.loads`, with an `InputError` for JSON that is too large or too deep."""
    holders = text.count("[") + text.count("{")
    if holders + text.count(",") > most_values:
        raise InputError(f"holds more than {most_values} values")
    if holders > DEEPEST_JSON:
        brackets = _BETWEEN_BRACKETS.sub("", text.replace("\\\\", "").replace('\\"', ""))
        if any(depth > DEEPEST_JSON for depth in accumulate(map(_STEPS.__getitem__, brackets))):
            raise InputError(f"is nested over {DEEPEST_JSON} deep")
    return json.loads(text)


def check_xml(text: str, source: str) -> None:
    """Refuse XML with too many tags, which bounds its depth too."""
    if text.count("<") > MOST_TAGS:
        raise FileError(source, f"has more than {MOST_TAGS} tags")


def lines_of(text: str, source: str) -> list[str]:
    """A text's lines, unless they are too many or too long."""
    if text.count("\n") > MOST_LINES:
        raise FileError(source, f"has more than {MOST_LINES} lines; split or shorten it")
    lines = text.split("\n")
    if len(longest := max(lines, key=len)) > LONGEST_LINE:
        problem = f"the line is longer than {LONGEST_LINE} characters"
        raise FileError(source, problem, lines.index(longest) + 1)
    return lines
