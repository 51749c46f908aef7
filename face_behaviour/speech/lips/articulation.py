"""One unbroken motion of the mouth through a queue of passages.

It is solved a window at a time, as playback comes to it. Each window looks beyond the part that is
kept, and starts from the last two knots of the one before, so place and speed carry over. A change
of plan starts a new window in the same way.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable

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
    lowest, highest = (bound[None].repeat(knots, 0) for bound in (visemes.LOWEST, visemes.HIGHEST))
    for start, end, name, size in segments:
        since, until, viseme = (start - first) / STEP, (end - first) / STEP, visemes.INDEX[name]
        span = slice(math.ceil(since) if since > 0 else 0, math.ceil(until) if until > 0 else 0)
        aims[span] = viseme
        if name == visemes.LOUDEST:
            sizes[span] = size
        if viseme in visemes.RANGES:
            held = max(_HELD, int((until - since) / 2))
            begin = math.ceil((since + until - held) / 2)
            middle = slice(max(begin, 0), max(begin + held, 0))
            np.maximum(lowest[middle], visemes.RANGES[viseme][0], out=lowest[middle])
            np.minimum(highest[middle], visemes.RANGES[viseme][1], out=highest[middle])
    targets = visemes.TARGETS.take(aims, axis=0)
    if (loud := aims == visemes.INDEX[visemes.LOUDEST]).any():
        targets[loud, : visemes.HOLD] *= sizes[loud, None]
    return Goals(targets.T, visemes.DOMINANCES.take(aims, axis=0).T, lowest.T, highest.T)


def spline(knots: Floats, place: float) -> Floats:
    """A point from 0 to 1 along the quadratic B-spline of three knots. It keeps their bounds."""
    first, last = (1.0 - place) * (1.0 - place) * 0.5, place * place * 0.5
    pose: Floats = np.array((first, 1.0 - first - last, last)).dot(knots)
    return pose


class Articulation:
    """Plans the articulators' paths, and gives the mouth's pose on them.

    Attributes:
        due: When the next window starts, and so `plan` must be called; infinite if none will.
    """

    def __init__(self) -> None:
        self.due = math.inf
        self._passages: deque[Passage] = deque()  # in order, and none overlaps the next
        self._knots: Floats = _AT_REST  # (knots, articulators)
        self._origin = 0.0  # when the curve of the first three knots begins
        self._ready: dict[float, Floats] = {}  # the next window, by its origin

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
        if not self._passages:
            return
        kept = deque(p for p in self._passages if utterance_id not in ("", p.utterance.id))
        if len(kept) < len(self._passages):
            self._passages = kept
            self._replan(now, now)

    def during(self, since: float, until: float) -> list[Passage]:
        """The passages that have a part in a span of time."""
        found = []
        for passage in self._passages:
            if passage.start > until:
                break
            if passage.end > since:
                found.append(passage)
        return found

    def sounds(self, since: float, until: float) -> bool:
        """Whether any passage has a part in a span of time."""
        return self._next_start(since) <= until

    def plan(self, time: float) -> None:
        """Start the next window, or rest if the mouth is still and has nothing to say yet."""
        while self._passages and self._passages[0].end <= time - (_HELD + 1) * STEP:
            self._passages.popleft()
        waking = self._next_start(time) - LEAD
        if waking > time and np.abs(self._knots[-2:]).max() < _STILL:
            self._knots, self.due = _AT_REST, waking
        else:
            knots = self._ready[time] if time in self._ready else self._solve(time)
            self._origin, self._knots, self.due = time, knots, time + (len(knots) - 2) * STEP
        self._ready = {}

    def prepare(self, time: float) -> None:
        """Solve the next window now, if it starts by `time`. No pose changes by it."""
        if self.due <= time and not self._ready:
            self._ready = {self.due: self._solve(self.due)}

    def pose(self, time: float) -> Floats | None:
        """The articulators at a time before `due`, or None at rest."""
        if self._knots is _AT_REST:
            return None
        place = (time - self._origin) / STEP
        if (index := int(place)) > (last := len(self._knots) - 3):
            index = last
        return spline(self._knots[index : index + 3], place - index)

    def _next_start(self, time: float) -> float:
        """The start of the first passage that is not over by a time."""
        for passage in self._passages:
            if passage.end > time:
                return passage.start
        return math.inf

    def _replan(self, changed: float, now: float) -> None:
        self._ready = {}
        if self._knots is _AT_REST:
            self.due = max(self._next_start(now) - LEAD, now)
        elif changed < self._origin + (len(self._knots) + _AHEAD) * STEP:
            self._knots = self._knots[: int((now - self._origin) / STEP) + 3]
            self.due = self._origin + (len(self._knots) - 2) * STEP

    def _solve(self, origin: float) -> Floats:
        """The knots from `origin` on, as far as the next rest or a window's length."""
        first = quiet = origin - STEP / 2
        for passage in self.during(first, first + _KEPT * STEP):
            if passage.start <= quiet + _TAIL + LEAD:
                quiet = passage.end
        kept = min(_GRAIN * math.ceil((quiet + _TAIL - first) / STEP / _GRAIN), _KEPT)
        since, until = first - _HELD * STEP, first + (kept + _AHEAD) * STEP
        segments: list[Segment] = []
        for passage in self.during(since, until):
            segments.extend(Segment(*span, "pause") for span in passage.holds(since, until))
            segments.extend(passage.segments(since, until))
        return solve(goals(segments, first, kept + _AHEAD), self._knots[-2:].T).T[:kept].copy()
