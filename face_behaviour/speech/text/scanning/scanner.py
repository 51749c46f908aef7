"""Reads a text from left to right into words, tags and directions, without Markdown's signs."""

from __future__ import annotations

import re
from collections.abc import Callable

from face_behaviour.core.errors import quote
from face_behaviour.core.names import NEUTRAL
from face_behaviour.speech.text.scanning import emoji
from face_behaviour.speech.text.scanning.angles import read_angle
from face_behaviour.speech.text.scanning.blocks import Blocks
from face_behaviour.speech.text.scanning.cursor import LONGEST_MARKUP, Cursor
from face_behaviour.speech.text.scanning.directions import Directions, Place
from face_behaviour.speech.text.scanning.escapes import read_entity, read_escape
from face_behaviour.speech.text.scanning.events import BlockEnd, Event, Problem, Reading, Text

MOST_STRESSED_WORDS = 3  # a longer stretch in italics or bold is a title or a quotation
REMEMBERED = 40  # characters of what was said, to tell where a bracket stands

_PLAIN = rf"^\s¯*_~`\[\](（{{【<>&\\|:;=^!#$\-{emoji.PICTURES}"
_PICTURE = re.compile(f"[{emoji.PICTURES}]")
_CLOSERS = {"(": ")", "（": "）", "{": "}", "【": "】"}
_TEMPLATE_TOKEN = re.compile(r"/?(?:INST|SYS|TOOL_CALLS)|END|EOS|DONE|end of text")
_CITATION = re.compile(
    r"\^\w+|[0-9]{1,3}(?P<more>(?:(?:, ?|[-–])[0-9]{1,3})*)|.*†.*|citation needed"
    r"|(?:cite|citation|source|ref|doc)(?:[: _]*[0-9, ]*|:.*)",
    re.IGNORECASE,
)
_ARRAY = re.compile(r"[a-z]|\w*_\w*|\w*(?:arr|array|list|args|argv)|items|data|nums|values")
_BEFORE_A_LIST = ("is", "are", "list", "array", "interval", "range", "vector", "of", "get", "like")


class Scanner:
    """Each step looks ahead as far as it must, and only then changes anything."""

    def __init__(self, cursor: Cursor, directions: Directions) -> None:
        self._cursor, self._directions, self._blocks = cursor, directions, Blocks()
        self._said = ""
        # Positions in the text of the signs that close what is open
        self._stress_end = self._emphasis_end = self._index_end = self._formula_end = -1
        self._readers: dict[str, Callable[[], Reading | None]] = {
            **dict.fromkeys("*_", self._emphasis),
            **dict.fromkeys(_CLOSERS, self._bracket),
            **dict.fromkeys("`~", self._code),
            **dict.fromkeys("!#$", self._spare_sign),
            "[": self._square_bracket,
            "]": self._link_end,
            "<": self._angle,
            "&": lambda: read_entity(cursor),
            "\\": lambda: read_escape(cursor, self._said),
            ":": self._shortcode,
            "|": lambda: self._blocks.cell(cursor),
            "\n": lambda: self._blocks.end_line(self._said.rstrip()),
        }

    def step(self) -> list[Event] | None:
        """Read a little further. It gives None at the text's end, or raises `MoreNeeded`."""
        first = self._cursor.peek()
        if not first:
            return None
        length, events = self._read(first)
        self._cursor.skip(length)
        for event in events:
            if isinstance(event, Text):
                self._said = (self._said + event.text)[-REMEMBERED:]
            elif isinstance(event, BlockEnd):
                self._said = ""
        return events

    def problems_at_end(self) -> list[Event]:
        """What is wrong with a text that ends here."""
        return [Problem("a code block is not closed, and is left out")] * self._blocks.in_code

    def _read(self, first: str) -> Reading:
        cursor = self._cursor
        if self._blocks.in_code:
            return self._blocks.skip_code(cursor)
        if self._blocks.at_start:
            return self._blocks.start(cursor, self._said.rstrip())
        if _PICTURE.match(first):
            length, cue = emoji.emoji_at(cursor)
            return length, [self._directions.of_cue(cue)]
        if first in emoji.EMOTICON_STARTS and (reading := self._emoticon(first)):
            return reading
        if first in self._readers and (reading := self._readers[first]()):
            return reading
        if first in "123456789" and (reading := self._blocks.number(cursor, self._said.rstrip())):
            return reading
        if first.isspace():
            return 1, [Text(" ")]
        text = cursor.run_so_far(_PLAIN) or first
        return len(text), [Text(text, cursor.position < self._stress_end)]

    def _place(self, length: int) -> Place:
        """The place of the next so many characters."""

        def after() -> str:
            at = length + len(self._cursor.run(r" \t\r*_", length, 8))
            first = self._cursor.peek(at).strip()
            return self._cursor.run("a-z", at, 12) or first

        return Place(self._said.rstrip(), after, self._blocks.listed)

    def _emoticon(self, first: str) -> Reading | None:
        if first.isalpha() and self._cursor.previous not in ("", " ", "\n"):
            return None
        face = emoji.emoticon_at(self._cursor)
        if face == "<3":  # but not "I <3 you" or "it takes <3 days"
            place = self._place(2)
            is_sum = place.word_before in ("i", "we", "is", "be", "x", "n")
            if (
                is_sum
                or place.after()[:1].islower()
                or re.match(r"[.,]\d", self._cursor.run(r".,\d", 2, 2))
            ):
                return None
        return (len(face), [self._directions.of_cue(emoji.EMOTICONS[face])]) if face else None

    def _shortcode(self) -> Reading | None:
        if not (name := emoji.shortcode_at(self._cursor)):
            return None
        cue, directions = emoji.SHORTCODES.get(name), self._directions
        return len(name) + 2, [directions.of_cue(cue) if cue else directions.of_words(name)]

    def _emphasis(self) -> Reading | None:
        """Stars or underscores: a direction, emphasis, or a sign within a sum or a name."""
        cursor = self._cursor
        sign, previous = cursor.peek(), cursor.previous
        signs = cursor.run(sign, limit=8)
        if cursor.position == self._emphasis_end:
            return len(signs), []
        following = cursor.peek(len(signs))
        within = (previous.isalnum() or previous == ")") and (
            following.isalnum() or following == "("
        )
        spaced = not following.strip()
        kept: Reading = len(signs), [Text(signs)]
        dropped: Reading = len(signs), []
        if spaced and (previous.strip() or following != " " or len(signs) > 1):
            return dropped
        if within and (sign == "_" or not following.isalpha()):
            return kept
        inside = cursor.run(rf"^{sign}\n", len(signs))
        closers = cursor.run(sign, len(signs + inside), len(signs))
        if not closers:
            return self._cut_off("*", inside, signs) or (kept if within or spaced else dropped)
        length, bracket = len(signs + inside + closers), "*" if len(closers) == 1 else "**"
        is_closed = spaced or not inside.endswith(" ")
        if is_closed and (direction := self._directions.read(bracket, inside, self._place(length))):
            return length, [direction]
        if spaced or (within and previous.isascii()):
            return kept
        self._emphasis_end = cursor.position + len(signs + inside)
        is_label = not self._said.strip() and (self._blocks.listed or bracket == "**")
        is_brief = len(inside.split()) <= MOST_STRESSED_WORDS and max(inside, default="") < "\u3040"
        if is_brief and not is_label and not inside.endswith(":"):
            self._stress_end = self._emphasis_end
        return dropped

    def _cut_off(self, bracket: str, inside: str, opener: str) -> Reading | None:
        """A direction in which the text ends, as it does at a model's limit of tokens."""
        length = len(opener + inside)
        is_cut = not self._cursor.peek(length) and len(opener) == 1
        if is_cut and self._directions.is_cut_off(bracket, inside, self._place(length)):
            return length, [Problem(f"the text ends within the direction {quote(opener + inside)}")]
        return None

    def _angle(self) -> Reading:
        reading = read_angle(self._cursor, self._directions, self._place)
        if reading == (1, [Text("<")]) and (name := self._cursor.run("A-Za-z", 1, 24)):
            return self._cut_off("<", name, "<") or reading
        return reading

    def _bracket(self) -> Reading | None:
        cursor = self._cursor
        opener = cursor.peek()
        doubled = cursor.run(re.escape(opener), limit=2)
        kind = {"（": "(", "【": "["}.get(opener, opener)
        closer = _CLOSERS[opener] * len(doubled)
        inside = cursor.run(rf"^{re.escape(opener + closer[0])}\n", len(doubled))
        if not cursor.starts_with(closer, len(doubled + inside)):
            return self._cut_off(kind, inside, doubled)
        length = len(doubled + inside + closer)
        if opener == "【" and _CITATION.fullmatch(inside):
            return length, []
        if opener == "(" and cursor.previous.isalnum() and not inside.endswith("s"):  # sigh(x)
            return None
        direction = self._directions.read(kind, inside, self._place(length))
        return (length, [direction]) if direction else None

    def _square_bracket(self) -> Reading | None:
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
        place, citation = self._place(length), _CITATION.fullmatch(inside)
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

    def _link_end(self) -> Reading | None:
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

    def _code(self) -> Reading | None:
        """Backticks or tildes. Code within a line is said just as it is written."""
        cursor = self._cursor
        signs = cursor.run(cursor.peek(), limit=8)
        if signs == "~":
            return None
        if signs[0] == "~":
            is_fence = len(signs) > 2 and cursor.previous in ("", "\n")
            return self._blocks.fence(cursor, signs) if is_fence else (len(signs), [])
        if signs == "`" and cursor.previous.isalpha():  # an apostrophe, as in "it`s"
            return 1, [Text("'" if cursor.peek(1).isalpha() else "")]
        inside = cursor.run(r"^`\n", len(signs))
        if cursor.starts_with(signs, len(signs + inside)):
            return len(inside) + 2 * len(signs), [Text(inside)]
        return self._blocks.fence(cursor, signs) if len(signs) > 2 else (len(signs), [])

    def _spare_sign(self) -> Reading | None:
        """The `!` of a picture, the `#` after a heading, and the `$` round a formula."""
        cursor = self._cursor
        if cursor.peek() == "$":
            return self._formula()
        if cursor.previous.strip(" \n[(>"):
            return None
        if cursor.peek() == "!":
            return (1, []) if cursor.starts_with("![") else None
        signs = cursor.run("#", limit=6)
        return (len(signs), []) if len(signs) > 1 or cursor.peek(1) in "\r\n" else None

    def _formula(self) -> Reading | None:
        cursor = self._cursor
        if cursor.position == self._formula_end:
            return 1, []
        if cursor.starts_with("$$"):
            return 2, []
        inside = cursor.run(r"^$\n.!?。", 1)
        is_pair = inside and inside == inside.strip() and cursor.peek(1 + len(inside)) == "$"
        if not is_pair or cursor.previous.isalnum() or cursor.peek(2 + len(inside)).isdigit():
            return None
        self._formula_end = cursor.position + 1 + len(inside)
        return 1, []
