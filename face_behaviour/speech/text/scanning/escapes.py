"""Characters that are written as others: entities, Markdown's escapes, and a little LaTeX."""

from __future__ import annotations

import html
import re

from face_behaviour.speech.text.scanning.cursor import Cursor
from face_behaviour.speech.text.scanning.events import Reading, Text

_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")
_LATEX = {"times": "×", "cdot": "×", "div": "÷", "approx": "≈", "pm": "±", "pi": "π", "sqrt": "√"}
_LATEX |= {"leq": "≤", "geq": "≥", "neq": "≠", "left": "", "right": ""}


def unescaped(text: str) -> str:
    """A text with its standard entities replaced."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def read_entity(cursor: Cursor) -> Reading | None:
    """Read from an `&`."""
    name = cursor.run("A-Za-z0-9#", 1, 9)
    entity = cursor.peek(0, len(name) + 2)
    return (len(entity), [Text(unescaped(entity))]) if _ENTITY.fullmatch(entity) else None


def read_escape(cursor: Cursor, said: str) -> Reading | None:
    """Read from a backslash, given the end of what was said before it."""
    sign = cursor.peek(1)
    if sign in "\n":
        return 1, []
    if sign in "()[]*`":  # these are not said, and would be Markdown to another reader
        between = sign == "*" and said.rstrip()[-1:].isdigit()
        return 2, [Text(sign)] if between else []
    if sign in "\\_{}#+-.!|<>~$%&":
        return 2, [Text(sign)]
    name = cursor.run("a-z", 1, 8)
    if name in _LATEX:
        return 1 + len(name), [Text(_LATEX[name])]
    length, parts = 1 + len(name), []
    for _ in range({"frac": 2, "text": 1, "boxed": 1, "mathbf": 1}.get(name, 0)):
        if cursor.peek(length) != "{" or (part := cursor.before("}", length + 1)) is None:
            return None
        length += len(part) + 2
        parts.append(part)
    return (length, [Text("/".join(parts))]) if parts else None
