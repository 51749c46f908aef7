"""Markdown's blocks: headings, lists, quotes, tables, rules and fenced code."""

from __future__ import annotations

import re

from face_behaviour.speech.text.scanning.cursor import LONGEST_MARKUP, Cursor
from face_behaviour.speech.text.scanning.emoji import PICTURE
from face_behaviour.speech.text.scanning.events import BlockEnd, ItemNumber, Problem, Reading, Text
from face_behaviour.speech.text.scanning.phrases import is_expressive

_BULLETS = "-*+•◦‣⁃·–"
_RULE = r"-=*_|:+ \t\r"
_ROLE = re.compile(
    r"\**(?:(assistant)|ai|bot|robot|chatbot|model|response|reply)\**", re.IGNORECASE
)
_CALL = re.compile(r'\[?\{\s*"(?:name|tool|function|tool_calls?|function_call|tool_name)"')
# `Pip: *waves*` and `Pip (smiling):` name a speaker, whereas `Pip: Hello` is like `Note: Hot`.
_SPEAKER = re.compile(r"\**[A-Z][a-z]+(?:\**:\** (?=[*\[(](\w+))|\** (?=\((\w+)[\w ,]*\)\**:))")


class Blocks:
    """Reads the signs at the start of each line, and knows what kind of line it is.

    Attributes:
        at_start: No more than such signs has been read of this line.
        listed: The line is a heading, an item or a row.
    """

    def __init__(self) -> None:
        self.at_start = True
        self.listed = False
        self._ends_with_line = False
        self._quoted = self._was_quoted = False
        self._number = 0  # of the last numbered item
        self._fence = ""  # that which closes the code being passed over
        self._depth = 0  # of the brackets of a tool call being passed over

    @property
    def in_code(self) -> bool:
        """Whether what comes next is for `skip_code`."""
        return bool(self._fence or self._depth)

    def start(self, cursor: Cursor, said: str, has_begun: bool) -> Reading:
        """Read one of the signs that open a line.

        Args:
            cursor: At the sign.
            said: The end of what was said before it, in this block.
            has_begun: The text has had words.
        """
        first = cursor.peek()
        if first != "\n" and (first.isspace() or first == "\ufeff"):
            return 1, []
        if first == ">" and not re.match(r"[\d=:_.$€£]", cursor.peek(1)):
            self._quoted = True
            return 1, []
        if reading := self._unspoken_line(cursor, first) or self._marker(cursor, first, said):
            return reading
        if length := self._role(cursor, has_begun):
            return length, [BlockEnd()]
        # A bold line is a heading in all but name, and an emoji may be a bullet.
        apart = cursor.starts_with("**") or bool(PICTURE.match(first))
        self._ends_with_line |= apart
        self.at_start = False
        ends = apart or first == "\n" or self._quoted != self._was_quoted
        return 0, [BlockEnd()] if ends and not self.listed else []

    def end_line(self, said: str) -> Reading:
        """Read a line break. Within a paragraph it is a space."""
        ends = self.listed or self._ends_with_line or said.endswith(":")
        self._was_quoted, self.at_start = self._quoted, True
        self.listed = self._ends_with_line = self._quoted = False
        return 1, [BlockEnd() if ends else Text(" ")]

    def number(self, cursor: Cursor, said: str) -> Reading | None:
        """Read the number of an item within a line, as in `Steps: 1. Boil it. 2. Pour it`."""
        expected = 1 if said.endswith(":") else self._number + 1
        follows = said.endswith(":") or (self._number and said.endswith((".", "!", ";")))
        sign = f"{expected}. "
        is_next = follows and cursor.previous == " " and cursor.starts_with(sign)
        if not (is_next and cursor.peek(len(sign)).isupper()):
            return None
        self._number = expected
        return len(sign), [BlockEnd(), ItemNumber(sign.strip())]

    def cell(self, cursor: Cursor) -> Reading:
        """Read a bar. Between a table's cells it is a comma."""
        if not self.listed and not (cursor.previous == " " and cursor.peek(1) == " "):
            return 1, [Text("|")]
        bars = cursor.run(r"| \t\r")
        is_last = cursor.peek(len(bars)) in ("", "\n")
        self.listed = True
        return len(bars), [] if is_last else [Text(" , ")]

    def fence(self, cursor: Cursor, fence: str) -> Reading:
        """Read the opening of a code block, which is not said."""
        language = cursor.run(r"\w+#-", len(fence), 24)
        length, end = len(fence) + len(language), fence[:4]
        if language.lower() in ("markdown", "md"):  # the reply itself, wrapped up
            return length, [BlockEnd()]
        is_stray = not language and cursor.before(end, length, LONGEST_MARKUP) is None
        if is_stray and not cursor.peek(length + LONGEST_MARKUP - 1):
            has_words = cursor.peek(length, LONGEST_MARKUP).strip()
            problem = Problem(f"the code block is not closed with {end}, so it is read as text")
            return length, [BlockEnd(), problem] if has_words else [BlockEnd()]
        self._fence = end
        return length, [BlockEnd()]

    def skip_code(self, cursor: Cursor) -> Reading:
        """Pass over some of a code block, or of a tool call in bare JSON."""
        first = cursor.peek()
        if self._fence:
            if not cursor.starts_with(self._fence):
                return max(len(cursor.run_so_far(f"^{self._fence[0]}")), 1), []
            length, self._fence = len(cursor.run(first)), ""
            return length, []
        if first == "\n" and cursor.peek(1).isalpha():  # it was broken off, and words follow
            self._depth = 0
            return 0, []
        if first == '"':
            length = 1 + len(cursor.run(r'^"\n', 1, LONGEST_MARKUP))
            return length + (cursor.peek(length) == '"'), []
        self._depth += (first in "{[") - (first in "}]")
        return 1, []

    def _role(self, cursor: Cursor, has_begun: bool) -> int:
        """The length of a prefix such as `Assistant:`, which only a reply's start has for sure."""
        role = cursor.run("A-Za-z*", limit=16)
        opens_reply = not (has_begun or self.listed)
        if not (found := _ROLE.fullmatch(role)):
            named = opens_reply and role and _SPEAKER.match(cursor.run(r"\w :,*\[()", limit=48))
            return named.end() if named and is_expressive(named[1] or named[2]) else 0
        if cursor.peek(len(role)) == ":" and (found[1] or opens_reply):
            return len(role) + 1 + len(cursor.run("*", len(role) + 1, role.count("*")))
        # A server that strips special tokens leaves the role on a line of its own.
        return len(role) * (role == "assistant" and cursor.peek(len(role)) == "\n")

    def _unspoken_line(self, cursor: Cursor, first: str) -> Reading | None:
        """A rule, the line under a table's head, a link's definition, or a tool call."""
        signs = cursor.run(_RULE, limit=LONGEST_MARKUP)
        if re.search(r"--|==|[-*_] ?[-*_] ?[-*_]|\|", signs) and cursor.peek(len(signs)) in "\n":
            return len(signs), [BlockEnd()]
        if first == "{" or cursor.starts_with("[{"):
            opening = cursor.run(r"\s\[{", limit=24)
            key = cursor.run(r'\w"', len(opening), 24)
            if _CALL.fullmatch(opening + key):
                self._depth = 1
                return 1, [BlockEnd()]
        if first == "[":
            label = cursor.run(r"^\]\n")
            note = re.fullmatch(r"\[\^\w+", label) and cursor.starts_with("]:", len(label))
            if note or cursor.starts_with("]: http", len(label)):
                return len(cursor.run(r"^\n", limit=LONGEST_MARKUP)), [BlockEnd()]
            if label in ("[x", "[X", "[ ") and self.listed and cursor.peek(2) == "]":  # a task
                return 3, []
        return None

    def _marker(self, cursor: Cursor, first: str, said: str) -> Reading | None:
        """The sign of a heading, an item or a row."""
        if first == "|":
            self.listed = True
            return 1, [BlockEnd()]
        inside = cursor.run("a-z ", 1) if first == "*" else ""
        if re.fullmatch(" [a-z].* ", inside) and cursor.starts_with("* ", 1 + len(inside)):
            return None  # as in "* laughs * Good."
        if cursor.starts_with("**") and re.match(r"\d+\. ", cursor.run(r"\d. ", 2, 5)):
            self.listed = True  # as in "**1. Tea**"
            return 2, [BlockEnd()]
        sign = first + cursor.run("#" if first == "#" else "0-9.)", 1, 6) if first != "\n" else ""
        number = re.fullmatch(r"([0-9]{1,3})[.)]", sign)
        is_letter = re.fullmatch(r"[A-Ha-h]\)", sign)
        if not (number or is_letter or re.fullmatch(f"#{{1,6}}|[{_BULLETS}]", sign)):
            return None
        if cursor.peek(len(sign)) not in (" ", "\t"):
            return None
        if number:  # a wrapped line may start with the number that ends its sentence
            if said[-1:].isalnum() and int(number[1]) not in (1, self._number + 1):
                return None
            self._number = int(number[1])
        if first == "#" and cursor.starts_with(" Response:", len(sign)):
            return len(sign) + len(" Response:"), []
        ends, self.listed = [] if self.listed else [BlockEnd()], True
        return len(sign), [*ends, ItemNumber(sign)] if number or is_letter else [*ends]
