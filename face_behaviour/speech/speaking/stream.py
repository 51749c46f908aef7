"""The pieces of streamed replies, gathered into one text for each reply."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress

from face_behaviour.core.errors import InputError
from face_behaviour.speech.markup import SentenceReader
from face_behaviour.speech.speaking.line import Line

TIMEOUT = 5.0  # seconds without a piece, after which a reply is finished as it is
# To go on after a timeout would be to speak the rest of the reasoning, so that is given longer.
REASONING_PATIENCE = 4  # times the timeout

_PAUSE = (0.15, 1.5)  # seconds: the least and the most that count as a stall
_EMOJI_WAIT = 0.11  # seconds for which a sentence and its space wait for an emoji, at any pace
_STALL = 3.0  # times the usual gap between two pieces
_SMOOTHING = 0.25  # the newest gap's share in the usual one


class TokenStream:
    """Keeps the reply that is open. Once that is cut off, its further pieces are dropped.

    Some prompts open the reasoning, so that a reply has only its closing tag. After one such reply,
    each is withheld until its own closing tag, or until one shows that the model has stopped that.

    Args:
        new_reader: Gives the reader of a new reply.
        say: Queues a reader's text, and returns its line.
        cancel: Stops a line.
        warn: Is told of a reply that had no end, or whose start turned out to be reasoning.

    Attributes:
        timeout: Seconds without a piece, after which a reply is finished.
    """

    def __init__(
        self,
        new_reader: Callable[[], SentenceReader],
        say: Callable[[SentenceReader], Line],
        cancel: Callable[[Line], None],
        warn: Callable[[str], None],
    ) -> None:
        self.timeout = TIMEOUT
        self._new_reader, self._say, self._cancel, self._warn = new_reader, say, cancel, warn
        self._reader: SentenceReader | None = None
        self._line: Line | None = None  # None if the queue had no room for it
        self._heard, self._gap, self._retractions = -math.inf, 0.0, 0
        self._begins_in_reasoning = False

    @property
    def due(self) -> float:
        """When the reply counts as stalled, or else as dead."""
        if self._reader is None:
            return math.inf
        if self._line and not self._line.paused:
            if self._reader.awaits_emoji:
                return self._heard + min(_EMOJI_WAIT, self.timeout)
            return self._heard + min(max(_STALL * self._gap, _PAUSE[0]), _PAUSE[1], self.timeout)
        return self._heard + self._patience

    def write(self, piece: str, time: float) -> None:
        """Take the next piece. An empty one ends the reply.

        Raises:
            InputError: The reply is too long, or the queue is full. It is raised once for a reply.
        """
        if not piece:
            self._close()
            return
        gap, self._heard = min(time - self._heard, _PAUSE[1]), time
        if self._reader is None:
            self._reader, self._retractions = self._new_reader(), 0
            self._line = self._say(self._reader)
            self._line.withheld = self._begins_in_reasoning
        else:
            self._gap += _SMOOTHING * (gap - self._gap) if self._gap else gap
        if self._line is None or self._line.over:
            with suppress(InputError):
                self._reader.write(piece)  # only to know whether it is reasoning
            return
        self._line.paused = False
        try:
            self._reader.write(piece)
        except InputError:
            self._close()
            self._reader = self._new_reader()
            raise
        if self._reader.restarts or self._reader.reasoning:
            self._line.withheld = False
        if self._reader.retractions != self._retractions:
            self._retract(self._line)

    def tick(self, time: float) -> None:
        """Notice that no piece has come."""
        if time >= self.due and self._line and not self._line.paused:
            self._line.paused = True
        if time >= self.due:
            if self._line and not self._line.over:
                silence = f"nothing came for {self._patience:g} s"
                self._warn(
                    f"a reply is finished as it is, as {silence}; end each with an empty piece"
                )
            self._close()

    @property
    def _patience(self) -> float:
        reader = self._reader
        reasoning = reader and (
            reader.reasoning or (self._begins_in_reasoning and not reader.restarts)
        )
        return self.timeout * (REASONING_PATIENCE if reasoning else 1)

    def _close(self) -> None:
        if self._reader:
            self._reader.close()
        if self._line and not self._line.over:
            self._line.withheld = False
            self._begins_in_reasoning = bool(self._line.reader.restarts)
        self._reader = self._line = None

    def _retract(self, line: Line) -> None:
        self._retractions = line.reader.retractions
        self._cancel(line)
        self._line = self._say(line.reader)
        self._warn(
            "a reply began inside reasoning, which only its closing tag showed; if the model's"
            " prompt opens <think>, send that tag as the first piece"
        )
