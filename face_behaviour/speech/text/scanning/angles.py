"""What starts with `<`: a tag, a comment, a chat template's token, a direction, or only a sign.

No XML parser is used: a bare `<` or `&` is text, and nothing expands.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from face_behaviour.core.errors import quote
from face_behaviour.speech.text.scanning.cursor import LONGEST_MARKUP, Cursor
from face_behaviour.speech.text.scanning.directions import Directions
from face_behaviour.speech.text.scanning.escapes import unescaped
from face_behaviour.speech.text.scanning.events import BlockEnd, Event, Problem, Reading, Text
from face_behaviour.speech.text.scanning.places import Place
from face_behaviour.speech.text.scanning.vocabulary import LABELS
from face_behaviour.speech.text.tags import HTML, KNOWN, UNSPOKEN, Tag

_NAME = r"[A-Za-z][\w:.-]{0,63}"
_ATTRIBUTE = re.compile(rf"""\s({_NAME})\s*=\s*(?:"([^"<]*)"|'([^'<]*)')""")
_LOOSE_ATTRIBUTE = re.compile(rf"""\s({_NAME})\s*=\s*["'“”]?([^\s"'“”/]*)()""")
_HEAD = re.compile(rf"(/?)({_NAME})(\s+{_NAME}\s*=)?")
_ASIDES = {"<!--": "-->", "<?xml": "?>", "<![CDATA[": "]]>"}
_SHORTEST_TELLING_NAME = 3  # letters; "x<p" and "a<b>c" are more likely sums than markup
_TOKEN = re.compile(r"[|｜][^\s<>]*|[\w/]+\||/?(?:[be]os|pad|unk|eot|\w+_of_(?:turn|text))")
_HEADER = re.compile(r"im_start|\|start\||start_header|start_of_turn|channel")
_ROLES = ("assistant", "model", "final")
_ADDRESS = re.compile(r"https?://\S+|[\w.+-]+@[\w.-]+")
_SIGN: Reading = (1, [Text("<")])


def read_angle(
    cursor: Cursor, directions: Directions, place_after: Callable[[int], Place]
) -> Reading:
    """Read from a `<`."""
    second = cursor.peek(1)
    if second in ("!", "?"):
        return _declaration(cursor)
    if not re.match(r"[^\W\d_]|[/|｜]", second):
        return _SIGN
    inside = cursor.run("^<>", 1)
    head = _HEAD.match(inside)
    if head and head[3]:
        inside = cursor.run("^<>", 1, LONGEST_MARKUP)
    if cursor.peek(1 + len(inside)) != ">":
        return _unfinished(inside, head)
    length = len(inside) + 2
    if _TOKEN.fullmatch(inside):
        if directions.is_expression(name := inside.strip("|")):
            return length, [directions.of_words(name)]
        role = cursor.run("a-z", length, 12) if _HEADER.search(inside) else ""
        return length + len(role) * (role in _ROLES), [BlockEnd()]
    if _ADDRESS.fullmatch(inside):
        return length, [Text(inside)]
    tag, is_whole = _tag(inside, head) if head else (None, False)
    place = place_after(length)
    if tag and tag.name == "think" and tag.closes:  # reasoning that is empty
        return length, [Text(" ")]
    if tag and is_whole and directions.is_expression(tag.name) and tag.name not in KNOWN:
        return length, [tag]
    if tag and (reading := _labelled(cursor, tag, length, directions)):
        return reading
    if not (tag and is_whole and (tag.name in KNOWN or not tag.opens)):
        text = _ATTRIBUTE.sub("", inside).rstrip("/")
        if direction := directions.read("<", text, place):
            return length, [direction]
    if not head or not tag:
        return _SIGN
    if is_whole:
        return _checked(cursor, tag, length, []) if _is_meant(cursor, tag, length, place) else _SIGN
    if head[3] or inside[head.end() :].startswith("="):
        return _checked(cursor, tag, length, [_malformed(f"<{inside}>")])
    return _unfinished(inside, head)


def _tag(inside: str, head: re.Match[str]) -> tuple[Tag, bool]:
    """A tag as well as it can be read, and whether it is written rightly."""
    rest = inside[head.end(2) :]
    is_whole = _ATTRIBUTE.sub("", rest).strip() in ("", "/")
    attributes = {
        key.lower(): unescaped(double or single).strip()
        for key, double, single in (_ATTRIBUTE if is_whole else _LOOSE_ATTRIBUTE).findall(rest)
    }
    return Tag(
        head[2].lower(), attributes, not head[1], bool(head[1]) or rest[-1:] == "/"
    ), is_whole


def _labelled(cursor: Cursor, tag: Tag, length: int, directions: Directions) -> Reading | None:
    """A direction such as `<emotion name="sad"/>` or `<action>waves</action>`."""
    if tag.name not in LABELS or (tag.name in KNOWN and tag.attributes):
        return None
    if tag.attributes:
        return length, [directions.of_label(next(iter(tag.attributes.values())))]
    if tag.closes:
        return None if tag.name in KNOWN else (length, [])
    inside = cursor.run("^<", length)
    if not cursor.starts_with(end := f"</{tag.name}>", length + len(inside)):
        return None
    is_direction = tag.name in ("action", "gesture") or directions.shows(inside.strip())
    return (length + len(inside + end), [directions.of_label(inside)]) if is_direction else None


def _is_meant(cursor: Cursor, tag: Tag, length: int, place: Place) -> bool:
    """Whether it is markup, unlike that of `Press <Enter>` and `List<int>`."""
    if tag.closes or tag.attributes or ":" in tag.name:
        return True
    if tag.name in KNOWN and tag.name not in HTML and len(tag.name) >= _SHORTEST_TELLING_NAME:
        return True
    if not cursor.previous.isalnum() and (
        tag.name in KNOWN or cursor.peek(length).isalpha() or place.stands_alone()
    ):
        return True
    return tag.name == "br" or cursor.before(f"</{tag.name}", length) is not None


def _checked(cursor: Cursor, tag: Tag, length: int, problems: list[Event]) -> Reading:
    """A tag whose words are not said must be closed, or it would silence all the rest."""
    hides = tag.name in UNSPOKEN or (tag.name == "sub" and tag.attributes.get("alias"))
    if hides and not tag.closes and cursor.before(f"</{tag.name}", length, LONGEST_MARKUP) is None:
        return length, [Text(" "), Problem(f"<{tag.name}> is not closed, so its words are said")]
    return length, [*problems, tag]


def _unfinished(inside: str, head: re.Match[str] | None) -> Reading:
    """A `<` that no `>` answers."""
    if inside[0] in "|｜" and (token := re.match(r"[|｜]\w+[|｜]?", inside)):
        return 1 + token.end(), [BlockEnd()]
    if not head:
        return _SIGN
    name = head[2].lower().rstrip(".:")
    telling = name in KNOWN and name not in HTML and len(name) >= _SHORTEST_TELLING_NAME
    if not (telling or head[3]):
        return _SIGN
    length = head.end(2)
    while attribute := _ATTRIBUTE.match(inside, length) or _LOOSE_ATTRIBUTE.match(inside, length):
        length = attribute.end()
    length += inside[length : length + 1] == "/"
    return 1 + length, [Text(" "), _malformed(f"<{inside[:length]}")]


def _malformed(written: str) -> Problem:
    return Problem(f'{quote(written)} is malformed: a tag looks like <name key="value">')


def _declaration(cursor: Cursor) -> Reading:
    for start, end in _ASIDES.items():
        if cursor.starts_with(start):
            inside = cursor.before(end, len(start), LONGEST_MARKUP)
            if inside is None:
                return len(start), [Problem(f"{start} is not closed with {end}, so it is read on")]
            return len(start + inside + end), [Text(inside)] if "CDATA" in start else []
    if cursor.peek(1) != "!" or not cursor.peek(2).isalpha():
        return _SIGN
    whole = cursor.before(">")
    if whole is not None and "[" in whole:
        subset = cursor.before("]>", limit=LONGEST_MARKUP)
        whole = whole if subset is None else subset + "]"
    length = len(whole) + 1 if whole else 2 + len(cursor.run("A-Za-z", 2))
    return length, [Problem("DTDs and entity definitions are left out, and nothing is expanded")]
