"""Text with markup, as people and language models write it, read into sentences.

A text passes through a `ReasoningFilter` and a `StructuredReply` as it is written, and through a
`Scanner` and a `Composer` as it is read. See docs/markup.md.
"""

from __future__ import annotations

import logging
from collections.abc import Collection

from face_behaviour.core.errors import InputError
from face_behaviour.speech.text.composer import Composer
from face_behaviour.speech.text.scanning.cursor import Cursor, MoreNeeded
from face_behaviour.speech.text.scanning.directions import Directions
from face_behaviour.speech.text.scanning.reasoning import ReasoningFilter
from face_behaviour.speech.text.scanning.scanner import Scanner
from face_behaviour.speech.text.scanning.structured import StructuredReply
from face_behaviour.speech.text.sentence import Sentence

LONGEST_TEXT = 131_072  # characters, without the reasoning
MOST_WARNINGS = 16  # for one text

log = logging.getLogger(__name__)


class SentenceReader:
    """Reads a text that comes in pieces, and gives each sentence as soon as it is certain.

    The sentences and the warnings are the same however the text is cut, and whenever it is read.
    There are two exceptions: `read(paused=True)`, and what was read before a lone `</think>`.

    Args:
        expressions: The character's own expressions, which directions and tags may then name.
        gestures: Its own gestures. Each is made once, whereas an expression lasts.

    Attributes:
        warnings: What was wrong with the text read so far. The caller may take and clear them.
        restarts: How often a lone `</think>` has shown that all before it was reasoning, as it
            does when the prompt had the opening tag.
        retractions: How many of those came after a sentence had been read.
    """

    def __init__(self, expressions: Collection[str] = (), gestures: Collection[str] = ()) -> None:
        self.warnings: list[str] = []
        self.restarts = self.retractions = 0
        self._directions = Directions(expressions, gestures)
        self._filter = ReasoningFilter()
        self._begin()

    @property
    def finished(self) -> bool:
        """Whether the text is closed, and all of it has been read."""
        return self._at_end and not self._composer.draft.ready

    @property
    def reasoning(self) -> bool:
        """Whether the text so far ends within reasoning, a tool call or JSON."""
        return bool(self._filter.opener) or self._structure.is_open

    @property
    def awaits_emoji(self) -> bool:
        """Whether a sentence's mark and a space have come, and it waits only for what trails it."""
        return self._scanner.holds_space

    def write(self, piece: str) -> None:
        """Add the next piece of the text.

        Raises:
            InputError: The text has passed `LONGEST_TEXT`. What came before can still be read.
        """
        if self._cursor.closed:
            raise ValueError("the text is closed")
        text = self._filtered(piece, last=False)
        self._length += len(text)
        if self._length > LONGEST_TEXT:
            raise InputError(
                f"the text has {self._length} characters, and the limit is {LONGEST_TEXT};"
                " say it in parts"
            )
        self._cursor.append(self._structure.feed(text))

    def close(self) -> None:
        """End the text."""
        text = self._filtered("", last=True)
        self._cursor.append(self._structure.feed(text, last=True))
        self._cursor.closed = True

    def read(self, paused: bool = False) -> Sentence | None:
        """The next whole sentence, or None if there is none yet.

        Args:
            paused: The stream has stalled. A plain word and its `.`, `!` or `?` then end a
                sentence, whatever may follow.
        """
        ready = self._composer.draft.ready
        try:
            while not ready and not self._at_end:
                self._step()
            if self._cursor.closed and self._cursor.caught_up and not self._at_end:
                self._step()
        except MoreNeeded:
            for event in self._scanner.give_up_waiting() if paused else ():
                self._composer.add(event)
            if paused and self._cursor.caught_up:
                self._composer.end_if_plain()
        self._has_given |= bool(ready)
        return ready.popleft() if ready else None

    def _begin(self) -> None:
        self._structure, self._cursor = StructuredReply(), Cursor()
        self._scanner = Scanner(self._cursor, self._directions)
        self._composer = Composer(self._directions, self._warn)
        self._warned: set[str] = set()
        self._length = 0
        self._has_given = self._at_end = False

    def _filtered(self, piece: str, last: bool) -> str:
        text, restarts = self._filter.feed(piece, last)
        if restarts:
            self.restarts += 1
            self.retractions += self._has_given
            self.warnings.clear()  # they may quote the reasoning
            self._begin()
            self._warn("a closing tag such as </think> has no opening one; all before is reasoning")
        return text

    def _step(self) -> None:
        events = self._scanner.step()
        for event in self._scanner.problems_at_end() if events is None else events:
            self._composer.add(event)
        if events is None:
            self._composer.finish()
            self._at_end = True
            if self._filter.opener:
                self._warn(f"{self._filter.opener} is not closed, so nothing after it is said")

    def _warn(self, message: str) -> None:
        if message not in self._warned and len(self._warned) < MOST_WARNINGS:
            self._warned.add(message)
            self.warnings.append(message)


def parse_markup(
    text: str, expressions: Collection[str] = (), gestures: Collection[str] = ()
) -> list[Sentence]:
    """Read a whole text into pieces that a voice says one at a time, and log any warnings.

    Raises:
        InputError: The text is longer than `LONGEST_TEXT`.
    """
    reader = SentenceReader(expressions, gestures)
    reader.write(text)
    reader.close()
    sentences = list(iter(reader.read, None))
    for warning in reader.warnings:
        log.warning("%s", warning)
    return sentences
