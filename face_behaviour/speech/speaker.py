"""Texts in a queue, each said sentence by sentence as its synthesis keeps ahead."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from face_behaviour.core.errors import InputError
from face_behaviour.core.timeline import Timeline
from face_behaviour.speech.agenda import NOTHING_TO_SAY
from face_behaviour.speech.lips.articulation import LEAD
from face_behaviour.speech.markup import LONGEST_TEXT
from face_behaviour.speech.voices.spoken import Spoken
from face_behaviour.speech.voices.synthesist import Reply, Synthesist

MOST_WAITING = 50  # texts
INTERRUPTED, CANCELLED = "interrupted", "cancelled"  # why a text ended early, through no fault

_NOTICE = LEAD + 0.1  # seconds from sending a sentence to its start, for the lips and the network
_STOCK = 6.0  # seconds of speech in hand, below which the next sentence is made


@dataclass(eq=False)
class Line:
    """A text to say.

    Attributes:
        name: The id of its utterances.
        on_word: Is told each word, and its number, as it begins.
        on_end: Is told once, of why it was not said in full; empty if it was.
    """

    name: str
    text: str
    speed: float = 1.0
    on_word: Callable[[str, int], None] = lambda word, index: None
    on_end: Callable[[str], None] = lambda problem: None


@dataclass
class _Progress:
    line: Line
    complete: bool = False  # all of it has been sent
    until: float = -math.inf
    words: deque[tuple[float, str]] = field(default_factory=deque)
    told: int = 0
    unread: str = ""  # the first thing in it that the voice could not read


class Speaker:
    """Reads no clock: `tick` is told the time.

    Args:
        synthesist: Makes the sentences.
        send: Takes each, and the time at which it is to start.
        stop: Is told the name of a text whose sentences are to stop at once.

    Attributes:
        offset: Seconds by which the sound comes after the mouth. A text lasts until both end.
    """

    def __init__(
        self,
        synthesist: Synthesist,
        send: Callable[[Spoken, float], None],
        stop: Callable[[str], None],
    ) -> None:
        self._synthesist, self._send, self._stop = synthesist, send, stop
        self.offset = 0.0
        self._timeline = Timeline()
        self._waiting: deque[Line] = deque()
        self._current: _Progress | None = None
        self._early: Line | None = None  # the waiting text whose first sentence has been asked for
        self._first: Reply | None = None  # and that sentence

    @property
    def busy(self) -> bool:
        """Whether it has anything to say."""
        return bool(self._current or self._waiting)

    def add(self, line: Line, interrupt: bool = False) -> None:
        """Say a text after the others, or in their place."""
        if len(line.text) > LONGEST_TEXT:
            raise InputError(f"a text may have {LONGEST_TEXT} characters, not {len(line.text)}")
        if interrupt:
            self.hush()
        if len(self._waiting) >= MOST_WAITING:
            raise InputError(f"{MOST_WAITING} texts are waiting already")
        self._waiting.append(line)

    def hush(self) -> None:
        """Stop, and drop all that is waiting."""
        for line in (*self._waiting, *([self._current.line] if self._current else [])):
            self.cancel(line, INTERRUPTED)

    def cancel(self, line: Line, why: str = CANCELLED) -> None:
        """Stop or drop a text, unless it is over."""
        if self._current and self._current.line is line:
            self._current = None
            self._stop(line.name)
        elif line in self._waiting:
            self._waiting.remove(line)
            if self._early is line:
                self._early = self._first = None
        else:
            return
        line.on_end(why)

    def tick(self, now: float) -> None:
        """Do what has fallen due."""
        time, synthesist = self._timeline.read(now), self._synthesist
        if self.busy:
            synthesist.start()
        if (reply := synthesist.poll()) and self._early and not self._first:
            self._first = reply
        elif reply:
            self._take(reply, time)
        if current := self._current:
            while current.words and current.words[0][0] <= time:
                current.line.on_word(current.words.popleft()[1], current.told)
                current.told += 1
            if current.complete and time >= current.until + max(self.offset, 0.0):
                self._current = None
                current.line.on_end(current.unread if current.until > -math.inf else NOTHING_TO_SAY)
            elif not current.complete and synthesist.free and current.until - time < _STOCK:
                synthesist.ask()
        self._prepare(time)

    def _prepare(self, time: float) -> None:
        """A text is begun while the one before still sounds, so that no silence comes between."""
        if self._current is None and self._first:
            first, self._early, self._first = self._first, None, None
            self._current = _Progress(self._waiting.popleft())
            self._take(first, time)
        made = self._current is None or self._current.complete
        if made and self._waiting and self._synthesist.free and not self._early:
            self._early = line = self._waiting[0]
            self._synthesist.ask(line.text, line.name, line.speed)

    def _take(self, reply: Reply, time: float) -> None:
        """A reply that comes after its text was cancelled finds nothing that lacks a sentence."""
        current = self._current
        if current and current.complete:
            return
        if reply.problem and current:
            self.cancel(current.line, reply.problem)
        elif reply.problem and self._waiting and not self._synthesist.free:
            self.cancel(self._waiting[0], reply.problem)  # the process did not even start
        elif current and reply.spoken:
            notice = _NOTICE + max(-self.offset, 0.0)
            start, cues = max(time + notice, current.until), reply.spoken.utterance.cues
            current.unread = current.unread or reply.spoken.unread
            current.until = start + reply.spoken.duration
            current.words += sorted((start + c.start, c.value) for c in cues if c.kind == "word")
            self._send(reply.spoken, self._timeline.clock(start))
        elif current:
            current.complete = True
