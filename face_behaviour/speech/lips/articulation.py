"""One unbroken motion of the mouth through a queue of passages.

It is solved a window at a time, as playback comes to it. Each window looks beyond the part that is
kept, and starts from the last two knots of the one before, so place and speed carry over. A change
of plan starts a new window in the same way.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import takewhile

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError
from face_behaviour.speech.lips import visemes
from face_behaviour.speech.lips.coarticulation import STEP, Goals, solve
from face_behaviour.speech.lips.passage import Passage, Segment

LEAD = 0.15  # seconds before a passage in which the mouth gets ready
MOST_QUEUED = 10_000

_TAIL = 0.22  # seconds after a passage in which it comes to rest
_KEPT, _AHEAD = 160, 24  # knots of a window that are played, and that only look ahead
_GRAIN = 8  # knots; windows come in few lengths, for the solver's cache
_HELD = 4  # knots that a range lasts at least: a closure then spans a frame at 30 fps
_STILL = 2e-3  # a pose so near to rest is rest
_AT_REST = np.zeros((2, len(visemes.ARTICULATORS)))  # the two knots before a motion from rest


def goals(segments: Iterable[Segment], first: float, knots: int) -> Goals:
    """What the segments ask of knots from the time `first` on. A later one overrides."""
    aims, sizes = np.full(knots, visemes.INDEX["rest"]), np.ones(knots)
    lowest, highest = np.tile(visemes.LOWEST, (knots, 1)), np.tile(visemes.HIGHEST, (knots, 1))
    for start, end, name, size in segments:
        since, until, viseme = (start - first) / STEP, (end - first) / STEP, visemes.INDEX[name]
        span = slice(max(math.ceil(since), 0), max(math.ceil(until), 0))
        aims[span] = viseme
        if name == visemes.LOUDEST:
            sizes[span] = size
        if viseme in visemes.RANGES:
            held = max(_HELD, int((until - since) / 2))
            begin = math.ceil((since + until - held) / 2)
            middle = slice(max(begin, 0), max(begin + held, 0))
            np.maximum(lowest[middle], visemes.RANGES[viseme][0], out=lowest[middle])
            np.minimum(highest[middle], visemes.RANGES[viseme][1], out=highest[middle])
    targets = visemes.TARGETS[aims]
    loud = aims == visemes.INDEX[visemes.LOUDEST]
    targets[loud, : visemes.HOLD] *= sizes[loud, None]
    return Goals(targets.T, visemes.DOMINANCES[aims].T, lowest.T, highest.T)


class Articulation:
    """The pose of the mouth at any time. Times never go back."""

    def __init__(self) -> None:
        self._passages: deque[Passage] = deque()  # in order, and none overlaps the next
        self._knots: Floats | None = None  # (knots, articulators); None at rest
        self._origin = 0.0  # when the curve of the first three knots begins
        self._woken = -math.inf  # a motion from rest cannot begin before it was asked for
        self._ready: dict[float, Floats] = {}  # the next window, by its origin

    @property
    def idle(self) -> bool:
        """Whether the mouth is at rest, with nothing to come."""
        return self._knots is None and not self._passages

    @property
    def end(self) -> float:
        """When the last passage ends."""
        return self._passages[-1].end if self._passages else -math.inf

    def add(self, passage: Passage, now: float) -> None:
        """Queue a passage, in place of whatever was to come from its start on."""
        queue = self._passages
        if len(queue) >= MOST_QUEUED and queue[-1].start < passage.start:
            raise InputError(f"at most {MOST_QUEUED} utterances can wait their turn")
        while queue and queue[-1].start >= passage.start:
            queue.pop()
        if queue:
            queue[-1].end = min(queue[-1].end, passage.start)
        if passage.end > max(now, passage.start):
            queue.append(passage)
        self._replan(passage.start, now)

    def cancel(self, utterance_id: str, now: float) -> None:
        """Drop the passages with that id, or all of them if it is empty."""
        kept = deque(p for p in self._passages if utterance_id not in ("", p.utterance.id))
        if len(kept) < len(self._passages):
            self._passages = kept
            self._replan(now, now)

    def during(self, since: float, until: float) -> Iterator[Passage]:
        """The passages that have a part in a span of time."""
        return (p for p in takewhile(lambda p: p.start <= until, self._passages) if p.end > since)

    def sounds(self, since: float, until: float) -> bool:
        """Whether any has."""
        for passage in self._passages:
            if passage.end > since:
                return passage.start <= until
        return False

    def pose(self, time: float) -> Floats | None:
        """The articulators, or None at rest.

        The knots are those of a quadratic B-spline, which keeps their bounds between them too.
        """
        while self._knots is not None or self._wake(time):
            assert self._knots is not None
            place = max(time - self._origin, 0.0) / STEP
            index = int(place)
            if index + 3 <= len(self._knots):
                part = place - index
                first, last = (1 - part) ** 2 / 2, part**2 / 2
                pose: Floats = np.dot(
                    (first, 1 - first - last, last), self._knots[index : index + 3]
                )
                return pose
            self._extend(self._knots, time)
        return None

    def prepare(self, time: float) -> None:
        """Solve now the window that `pose` would have to at `time`. No pose changes by it."""
        if self._knots is not None:
            origin, before = self._origin + (len(self._knots) - 2) * STEP, self._knots[-2:]
        elif self._passages:
            origin, before = max(self._passages[0].start - LEAD, self._woken), _AT_REST
        else:
            return
        if origin <= time and origin not in self._ready:
            self._ready = {origin: self._solve(origin, before)}

    def _replan(self, changed: float, now: float) -> None:
        self._ready = {}
        if self._knots is None:
            if self._passages and self._passages[0].start >= changed:
                self._woken = now
        elif changed < self._origin + (len(self._knots) + _AHEAD) * STEP:
            self._knots = self._knots[: int(max(now - self._origin, 0.0) / STEP) + 3]

    def _wake(self, time: float) -> bool:
        self._forget(time)
        if not self._passages or time < self._passages[0].start - LEAD:
            return False
        self._origin = max(self._passages[0].start - LEAD, self._woken)
        if time - self._origin > _KEPT * STEP:
            self._origin = time - LEAD
        self._knots = self._window(_AT_REST)
        return True

    def _extend(self, knots: Floats, time: float) -> None:
        self._origin += (len(knots) - 2) * STEP
        self._forget(self._origin - (_HELD + 1) * STEP)
        unseen = time - self._origin > _KEPT * STEP  # no frame was asked for in a whole window
        rested = np.abs(knots[-2:]).max() < _STILL
        if unseen or (rested and not self.sounds(self._origin, self._origin + LEAD)):
            self._knots, self._woken, self._ready = None, self._origin, {}
        else:
            self._knots = self._window(knots[-2:])

    def _forget(self, time: float) -> None:
        while self._passages and self._passages[0].end <= time:
            self._passages.popleft()

    def _window(self, before: Floats) -> Floats:
        knots = self._ready.pop(self._origin, None)
        return self._solve(self._origin, before) if knots is None else knots

    def _solve(self, origin: float, before: Floats) -> Floats:
        """The knots from `origin` on, as far as the next rest or a window's length."""
        first = quiet = origin - STEP / 2
        for passage in self.during(first, first + _KEPT * STEP):
            if passage.start <= quiet + _TAIL + LEAD:
                quiet = passage.end
        kept = min(_GRAIN * math.ceil((quiet + _TAIL - first) / STEP / _GRAIN), _KEPT)
        since, until = first - _HELD * STEP, first + (kept + _AHEAD) * STEP
        segments: list[Segment] = []
        for passage in self.during(since, until):
            segments.append(Segment(max(passage.start, since), min(passage.end, until), "pause"))
            segments.extend(passage.segments(since, until))
        return solve(goals(segments, first, kept + _AHEAD), before.T).T[:kept].copy()
