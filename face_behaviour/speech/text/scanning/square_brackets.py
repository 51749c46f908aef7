"""What starts with `[`: a link, a citation, an index, a chat template's token, or a direction."""

from __future__ import annotations

import re
from collections.abc import Callable

from face_behaviour.core.names import NEUTRAL
from face_behaviour.speech.text.scanning.cursor import LONGEST_MARKUP, Cursor
from face_behaviour.speech.text.scanning.directions import Directions
from face_behaviour.speech.text.scanning.events import BlockEnd, Reading, Text
from face_behaviour.speech.text.scanning.places import Place

_TEMPLATE_TOKEN = re.compile(
    r"/?(?:INST|SYS|TOOL_CALLS)|END(?: FINAL RESPONSE)?|EOS|DONE|end of text"
)
CITATION = re.compile(
    r"\^\w+|[0-9]{1,3}(?P<more>(?:(?:, ?|[-–])[0-9]{1,3})*)|.*†.*|citation needed"
    r"|(?:cite|citation|source|ref|doc)(?:[: _]*[0-9, ]*|:.*)",
    re.IGNORECASE,
)
_ARRAY = re.compile(r"[a-z]|\w*_\w*|\w*(?:arr|array|list|args|argv)|items|data|nums|values")
_BEFORE_A_LIST = ("is", "are", "list", "array", "interval", "range", "vector", "of", "get", "like")


class SquareBrackets:
    """Reads them for a scanner.

    Args:
        cursor: The scanner's.
        directions: The same.
        place: Gives the place of the next so many characters.
        cut_off: Reads a direction in which the text ends, from its kind, its words and its opener.
    """

    def __init__(
        self,
        cursor: Cursor,
        directions: Directions,
        place: Callable[[int], Place],
        cut_off: Callable[[str, str, str], Reading | None],
    ) -> None:
        self._cursor, self._directions = cursor, directions
        self._place, self._cut_off = place, cut_off
        self._index_end = -1  # the position of the `]` of an index, as in `a[i]`

    def opening(self) -> Reading | None:
        """Read from a `[`."""
        cursor = self._cursor
        if cursor.previous == "\x1b":  # a terminal's colour code
            return None
        if cursor.starts_with("[!["):  # a picture that is a link
            return 1, []
        opener = cursor.run(r"\[", limit=2)
        inside = cursor.run(r"^\[\]\n", len(opener))
        if not cursor.starts_with("]" * len(opener), len(opener + inside)):
            return self._cut_off("[", inside, opener)
        length = len(inside) + 2 * len(opener)
        place, citation = self._place(length), CITATION.fullmatch(inside)
        attached = cursor.previous.isalnum() or cursor.position == self._index_end + 1 > 0
        is_array = cursor.previous == "]" or _ARRAY.fullmatch(place.word_before) or inside == "0"
        if _TEMPLATE_TOKEN.fullmatch(inside):
            return length, [BlockEnd()]
        if citation and not (attached and is_array):
            is_list = place.word_before in _BEFORE_A_LIST or place.before.endswith(("=", ":"))
            if not (is_list and (citation["more"] or place.before.endswith("="))):
                return length + self._target(length), []
        elif not attached and cursor.peek(length) == "(" and self._target(length):
            return len(opener), []
        if inside[:1] == "/" and self._directions.is_expression(inside[1:]):
            return length, [self._directions.of_cue(NEUTRAL)]
        if re.fullmatch(r"![A-Z]+|/[A-Za-z_ ]+", inside):
            return length, [Text(" ")]  # the kind of a quoted note, or the end of `[nod]`
        if not (attached and is_array) and (found := self._directions.read("[", inside, place)):
            return length, [found]
        if attached:
            self._index_end = cursor.position + length - 1
        elif self._target(length):
            return len(opener), []
        return None

    def closing(self) -> Reading | None:
        """Read from a `]`, which a link's address may follow."""
        length = self._cursor.position != self._index_end and self._target(1)
        return (1 + length, []) if length else None

    def _target(self, offset: int) -> int:
        """The length of a link's `(address)` or `[reference]`, if one is there."""
        cursor = self._cursor
        if cursor.peek(offset) == "[":
            name = cursor.run(r"a-z0-9_\-", offset + 1, 24)
            is_reference = cursor.peek(offset + 1 + len(name)) == "]"
            return len(name) + 2 if is_reference and not self._directions.shows(name) else 0
        if cursor.peek(offset) != "(":
            return 0
        inside = cursor.run(r"^)\s", offset + 1, LONGEST_MARKUP)
        if "(" in inside and cursor.peek(offset + 1 + len(inside)) == ")":
            inside += ")" + cursor.run(r"^)\s", offset + 2 + len(inside))
        if cursor.starts_with(' "', offset + 1 + len(inside)):  # its title
            inside += cursor.run(r"^)\n", offset + 1 + len(inside))
        whole = inside + cursor.peek(offset + 1 + len(inside))
        if not whole.endswith(")"):  # broken off; an address is still not for reading out
            return 1 + len(inside) if inside.startswith("http") else 0
        return 1 + len(whole) if not (inside.isalpha() and self._directions.shows(inside)) else 0
