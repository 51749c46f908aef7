"""Reads a text from left to right into words, tags and directions, without Markdown's signs."""

from __future__ import annotations

import re
from collections.abc import Callable

from face_behaviour.core.errors import quote
from face_behaviour.speech.text.scanning import emoji
from face_behaviour.speech.text.scanning.angles import read_angle
from face_behaviour.speech.text.scanning.blocks import Blocks
from face_behaviour.speech.text.scanning.cursor import Cursor
from face_behaviour.speech.text.scanning.directions import Directions
from face_behaviour.speech.text.scanning.escapes import read_entity, read_escape
from face_behaviour.speech.text.scanning.events import BlockEnd, Event, Problem, Reading, Text
from face_behaviour.speech.text.scanning.places import Place
from face_behaviour.speech.text.scanning.reasoning import aside_length
from face_behaviour.speech.text.scanning.square_brackets import CITATION, SquareBrackets

MOST_STRESSED_WORDS = 3  # a longer stretch in italics or bold is a title or a quotation
REMEMBERED = 40  # characters of what was said, to tell where a bracket stands

_PLAIN = rf"^\s¯*_~`\[\](（{{【<>&\\|:;=^!#$\-{emoji.PICTURES}"
_CLOSERS = {"(": ")", "（": "）", "{": "}", "【": "】"}
_SENTENCE_END = re.compile(r"[.!?…。！？][\"'”’)]* *\Z")
_SPACE = Text(" ")


class Scanner:
    """Each step looks ahead as far as it must, and only then changes anything."""

    def __init__(self, cursor: Cursor, directions: Directions) -> None:
        self._cursor, self._directions, self._blocks = cursor, directions, Blocks()
        self._said, self._has_begun = "", False
        # Positions in the text of the signs that close what is open
        self._stress_end = self._emphasis_end = self._formula_end = -1
        self.holds_space = False  # after a sentence's mark, until it is known what follows
        squares = SquareBrackets(cursor, directions, self._place, self._cut_off)
        self._readers: dict[str, Callable[[], Reading | None]] = {
            **dict.fromkeys("*_", self._emphasis),
            **dict.fromkeys(_CLOSERS, self._bracket),
            **dict.fromkeys("`~", self._code),
            **dict.fromkeys("!#$", self._spare_sign),
            "[": squares.opening,
            "]": squares.closing,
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
        if self.holds_space and first != " ":
            trails = self._trails(first)
            self.holds_space = False
            if not trails:
                return [_SPACE]
        length, events = self._read(first)
        self._cursor.skip(length)
        for event in events:
            if isinstance(event, Text):
                self._said = (self._said + event.text)[-REMEMBERED:]
                self._has_begun |= not event.text.isspace()
            elif isinstance(event, BlockEnd):
                self._said = ""
        if first in " \n" and events == [_SPACE] and _SENTENCE_END.search(self._said):
            self.holds_space = True
            return []
        return events

    def give_up_waiting(self) -> list[Event]:
        """Let a sentence end without knowing whether an emoji or a break follows it."""
        held, self.holds_space = self.holds_space, False
        return [_SPACE] * held

    def problems_at_end(self) -> list[Event]:
        """What is wrong with a text that ends here."""
        return [Problem("a code block is not closed, and is left out")] * self._blocks.in_code

    def _trails(self, first: str) -> bool:
        """Whether what comes next belongs to the sentence before, as in `Well done! 😊`."""
        if emoji.PICTURE.match(first) or any(map(self._cursor.starts_with, ("<break", "<pause"))):
            return True
        is_face = first in emoji.EMOTICON_STARTS and self._emoticon(first)
        return bool(is_face or (first == ":" and self._shortcode()))

    def _read(self, first: str) -> Reading:
        cursor = self._cursor
        if self._blocks.in_code:
            return self._blocks.skip_code(cursor)
        if self._blocks.at_start:
            return self._blocks.start(cursor, self._said.rstrip(), self._has_begun)
        if emoji.PICTURE.match(first):
            length, cue = emoji.emoji_at(cursor)
            return length, [self._directions.of_emoji(cue)]
        if length := aside_length(cursor):
            return length, [_SPACE]
        if first in emoji.EMOTICON_STARTS and (reading := self._emoticon(first)):
            return reading
        if first in self._readers and (reading := self._readers[first]()):
            return reading
        if first in "123456789" and (reading := self._blocks.number(cursor, self._said.rstrip())):
            return reading
        if first.isspace():
            return 1, [_SPACE]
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
        return (len(face), [self._directions.of_emoji(emoji.EMOTICONS[face])]) if face else None

    def _shortcode(self) -> Reading | None:
        if not (name := emoji.shortcode_at(self._cursor)):
            return None
        return len(name) + 2, [self._directions.of_emoji(emoji.SHORTCODES.get(name, ""), name)]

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
        if is_brief and not is_label and not inside.endswith((":", " ")):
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
        if (opener == "【" and CITATION.fullmatch(inside)) or emoji.KAOMOJI.fullmatch(inside):
            return length, []
        if opener == "(" and cursor.previous.isalnum() and not inside.endswith("s"):  # sigh(x)
            return None
        direction = self._directions.read(kind, inside, self._place(length))
        return (length, [direction]) if direction else None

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
