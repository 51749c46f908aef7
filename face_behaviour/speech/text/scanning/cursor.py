"""A place in a text whose end may not have come yet.

Each look ahead either gives what it would give in the whole text, or raises `MoreNeeded`. So a
reader that changes nothing until it has finished looking cannot tell how the text was cut.
"""

from __future__ import annotations

import re
from collections import deque
from functools import cache

LONGEST_ASIDE = 200  # characters for which a bracket that may be stray holds speech back
LONGEST_MARKUP = 4096  # the same for what is surely markup, such as a comment or a link's address


class MoreNeeded(Exception):  # noqa: N818 - it is no error, as StopIteration is none
    """What comes next cannot be told from the text so far."""


class Cursor:
    """Offsets count from the next character that is to be read.

    Attributes:
        position: How many characters have been read.
        previous: The last of them.
        closed: No more text will come.
    """

    def __init__(self) -> None:
        self.position = 0
        self.previous = ""
        self.closed = False
        self._text = ""
        self._at = 0
        self._pieces: deque[str] = deque()

    @property
    def caught_up(self) -> bool:
        """Whether all of the text so far has been read."""
        return self._at == len(self._text) and not self._pieces

    def append(self, piece: str) -> None:
        """Add to the text's end."""
        if piece:
            self._pieces.append(piece)

    def skip(self, count: int) -> str:
        """Go past characters that have been looked at, and give them."""
        passed = self._text[self._at : self._at + count]
        self._at += len(passed)
        self.position += len(passed)
        self.previous = passed[-1:] or self.previous
        return passed

    def peek(self, offset: int = 0, count: int = 1) -> str:
        """Some characters, or fewer at the text's end."""
        text = self._window(offset, count)
        if len(text) < count and not self.closed:
            raise MoreNeeded
        return text

    def starts_with(self, word: str, offset: int = 0) -> bool:
        """Whether that comes next. It waits only while it may."""
        return word.startswith(self._window(offset, len(word))) and (
            self.peek(offset, len(word)) == word
        )

    def run(self, characters: str, offset: int = 0, limit: int = LONGEST_ASIDE) -> str:
        """The characters in a row that are of a class, such as `a-z` or `^>`, up to a limit."""
        text = self._window(offset, limit)
        found = _run_of(characters, text)
        if len(found) == len(text) < limit and not self.closed:
            raise MoreNeeded
        return found

    def run_so_far(self, characters: str) -> str:
        """Like `run`, for characters that mean the same however they are grouped."""
        return _run_of(characters, self._window(0, LONGEST_ASIDE))

    def before(self, end: str, offset: int = 0, limit: int = LONGEST_ASIDE) -> str | None:
        """The text up to `end`, in any case, or None if that does not come within the limit."""
        text = self._window(offset, limit)
        if found := _literal(end).search(text):
            return text[: found.start()]
        if len(text) < limit and not self.closed:
            raise MoreNeeded
        return None

    def _window(self, offset: int, count: int) -> str:
        if self._pieces and self._at + offset + count > len(self._text):
            self._text, self._at = self._text[self._at :] + "".join(self._pieces), 0
            self._pieces.clear()
        return self._text[self._at + offset : self._at + offset + count]


def _run_of(characters: str, text: str) -> str:
    other = _outside(characters).search(text)
    return text[: other.start()] if other else text


@cache
def _outside(characters: str) -> re.Pattern[str]:
    return re.compile(f"[{characters[1:]}]" if characters[0] == "^" else f"[^{characters}]")


def _literal(text: str) -> re.Pattern[str]:
    return re.compile(re.escape(text), re.IGNORECASE if text[-1].isalnum() else 0)
