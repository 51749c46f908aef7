"""Limits on JSON, XML and lines, checked before parsing, which takes far more memory."""

from __future__ import annotations

import json
import re
from itertools import accumulate
from typing import Any

from face_behaviour.core.errors import FileError, InputError

DEEPEST_JSON = 100
MOST_JSON_VALUES = 1_000_000
MOST_TAGS = 250_000  # of XML
MOST_LINES = 2_000_000
LONGEST_LINE = 2**20  # characters

_BETWEEN_BRACKETS = re.compile(r'"[^"]*"?|[^][{}"]+')
_STEPS = {"[": 1, "{": 1, "]": -1, "}": -1}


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


def check_lines(count: int, source: str) -> None:
    """Refuse a text with too many lines."""
    if count > MOST_LINES:
        raise FileError(source, f"has more than {MOST_LINES} lines; split or shorten it")


def lines_of(text: str, source: str) -> list[str]:
    """A text's lines, unless they are too many or too long."""
    check_lines(text.count("\n"), source)
    lines = text.split("\n")
    if len(longest := max(lines, key=len)) > LONGEST_LINE:
        problem = f"the line is longer than {LONGEST_LINE} characters"
        raise FileError(source, problem, lines.index(longest) + 1)
    return lines
