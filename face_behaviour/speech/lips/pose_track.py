"""Plays utterances that are poses already, as they arrive piece by piece.

Nothing is solved. One knot is laid down at a time, as late as possible, so a piece may come at the
last moment and still join the one before it without a seam.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError
from face_behaviour.speech.lips.articulation import spline
from face_behaviour.speech.lips.passage import REMAINDER, Ending, Phrase
from face_behaviour.speech.lips.poses import STEP, parse_pose
from face_behaviour.speech.lips.visemes import ACCELERATION, ARTICULATORS, HOLD
from face_behaviour.speech.text.questions import sentence_ends
from face_behaviour.speech.utterance import MOST_SYMBOLS, Utterance

MOST_QUEUED = 2 * MOST_SYMBOLS  # poses

_JAW = ARTICULATORS.index("jaw")
_PUSH = ACCELERATION * STEP**2  # the most that one step between knots may differ from the last
_FADING = 0.6  # the share of a pose that is left a step after the poses have stopped
_STILL = 5e-5  # a pose so near to rest is rest
_SPEAKS = 0.5  # of `hold`: above it there is speech
_FULL_STOP = 0.2  # seconds for which speech has let go of the mouth at the end of a sentence
_ACCENT, _FULL_ACCENT = 0.22, 0.4  # of the jaw: opening past the first is a stress
_VOWEL = 0.1  # seconds in which the jaw then gets to its widest
_MEMORY = 1.0  # seconds for which a pose is kept after its end
_START, _END = attrgetter("start"), attrgetter("end")


class _Pose(NamedTuple):
    start: float
    end: float
    values: Sequence[float]
    utterance_id: str
    asks: bool  # whether its utterance's text ends as a question


class PoseTrack:
    """Follows timed poses within the limits on acceleration, and finds their phrases and stresses.

    Attributes:
        due: When `plan` must lay down the next knot; infinite if the mouth rests and none is left.
    """

    def __init__(self) -> None:
        self.due = math.inf
        self._poses: list[_Pose] = []  # in order, and none overlaps the next
        self._knots: Floats | None = None  # (3, articulators), whose curve ends when it is due
        self._aim: Floats = np.zeros(len(ARTICULATORS))  # what the last knot was to be
        self._stressed = -math.inf  # the stresses before this have been given out

    @property
    def end(self) -> float:
        """When the last pose ends."""
        return self._poses[-1].end if self._poses else -math.inf

    def add(self, utterance: Utterance, start: float, now: float) -> None:
        """Queue an utterance's poses, in place of whatever was to come from its start on."""
        values = {symbol: parse_pose(symbol) for symbol in dict.fromkeys(utterance.symbols)}
        if bisect_left(self._poses, start, key=_START) + len(utterance.symbols) > MOST_QUEUED:
            raise InputError(f"at most {MOST_QUEUED} poses can wait their turn")
        asks = bool(utterance.text) and max(sentence_ends(utterance).items())[1]
        ends = map(min, utterance.ends, (*utterance.starts[1:], math.inf))
        self.cut(start)
        self._poses += [
            _Pose(start + since, start + until, values[symbol], utterance.id, asks)
            for symbol, since, until in zip(utterance.symbols, utterance.starts, ends, strict=False)
            if until > since
        ]
        if self._knots is None:
            self._rest(now)

    def cut(self, time: float) -> None:
        """Drop whatever was to come from a time on."""
        del self._poses[bisect_left(self._poses, time, key=_START) :]
        if self.end > time:
            self._poses[-1] = self._poses[-1]._replace(end=time)
        self._stressed = min(self._stressed, time)

    def cancel(self, utterance_id: str) -> None:
        """Drop the poses of the utterances with that id, or all of them if it is empty."""
        self._poses = [p for p in self._poses if utterance_id not in ("", p.utterance_id)]

    def covers(self, since: float, until: float) -> bool:
        """Whether there are poses in a span of time, even of silence."""
        return next(self._during(since, until), None) is not None

    def plan(self, time: float) -> None:
        """Lay down the next knot, or rest if the mouth is still and has no pose to take yet."""
        if self._poses and self._poses[0].end < time - 2 * _MEMORY:
            del self._poses[: bisect_left(self._poses, time - _MEMORY, key=_END)]
        knots = np.zeros((3, len(ARTICULATORS))) if self._knots is None else self._knots
        since, until = time + STEP, time + 2 * STEP  # the step that the knot stands for
        if np.abs(knots[1:]).max() < _STILL and not self.covers(time, until):
            self._knots, self._aim = None, np.zeros(len(ARTICULATORS))
            self._rest(time)
            return
        aim = faded = _FADING * self._aim
        for pose in self._during(since, until):
            share = (min(pose.end, until) - max(pose.start, since)) / STEP
            aim = aim + share * (pose.values - faded)
        # It moves as its aim does, and makes up any lag no faster than it could brake again.
        lag, speed = self._aim - knots[2], knots[2] - knots[1]
        most = _PUSH * (np.sqrt(0.25 + 2 * np.abs(lag) / _PUSH) - 0.5)
        wanted = aim - self._aim + np.minimum(np.maximum(lag, -most), most)
        speed += np.minimum(np.maximum(wanted - speed, -_PUSH), _PUSH)
        self._knots, self._aim = np.array((knots[1], knots[2], knots[2] + speed)), aim
        self.due = time + STEP

    def pose(self, time: float) -> Floats | None:
        """The articulators at a time before `due`, or None at rest."""
        return None if self._knots is None else spline(self._knots, 1 - (self.due - time) / STEP)

    def next_sound(self, since: float, until: float) -> float | None:
        """The first time in a span at which there is speech, if there is one."""
        if self._poses and since < until:
            for pose in self._during(since, until):
                if pose.values[HOLD] > _SPEAKS:
                    return max(pose.start, since)
        return None

    def phrase(self, start: float, length: float) -> Phrase:
        """The phrase from a sound on: to a pause if one is in sight, or else of that length."""
        horizon, end, asks = start + (1 + REMAINDER) * length, start, False
        for pose in self._during(start, horizon):
            if pose.values[HOLD] <= _SPEAKS or pose.start > end + STEP:
                if self.next_sound(pose.start, end + _FULL_STOP) is not None:
                    return Phrase(start, end, Ending.PAUSE)
                asks = asks and self.next_sound(pose.start, end + _MEMORY) is None
                return Phrase(start, end, Ending.QUESTION if asks else Ending.STATEMENT)
            end, asks = pose.end, pose.asks
        return Phrase(start, start + length, Ending.RUNS_ON)

    def accents(self, since: float, until: float) -> Iterator[tuple[float, float]]:
        """The start and the strength of each stress up to a time, once.

        One that was not known in time is given late, so `since` is only a guide.
        """
        since, self._stressed = max(self._stressed, since - _MEMORY / 2), min(until, self.end)
        before = 0.0
        for pose in self._during(since - STEP, until):
            if before < _ACCENT <= pose.values[_JAW] and since <= pose.start < until:
                widest = max(p.values[_JAW] for p in self._during(pose.start, pose.start + _VOWEL))
                yield pose.start, min(widest / _FULL_ACCENT, 1.0)
            before = pose.values[_JAW]

    def _during(self, since: float, until: float) -> Iterator[_Pose]:
        first = bisect_right(self._poses, since, key=_END)
        last = bisect_left(self._poses, until, first, key=_START)
        return map(self._poses.__getitem__, range(first, last))

    def _rest(self, now: float) -> None:
        """Wake for the next pose, at such a time that each knot falls on one."""
        self.due = math.inf
        if pose := next(self._during(now, math.inf), None):
            waking = pose.start - STEP
            self.due = waking if waking >= now else now + (waking - now) % STEP
