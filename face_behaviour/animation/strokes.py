"""One value that goes from goal to goal, and can change its mind on the way."""

from __future__ import annotations

import math
from typing import NamedTuple

_PEAK = 10 / math.sqrt(3)  # the highest acceleration of a minimum-jerk move of 1 in 1 s


class Stroke(NamedTuple):
    """The minimum-jerk curve from a place and a speed to rest at a goal.

    Attributes:
        start: Seconds.
        duration: Seconds.
        goal: Where it ends.
        offset: How far from the goal it starts.
        reach: How far its first speed would carry it in `duration`.
    """

    start: float
    duration: float
    goal: float
    offset: float
    reach: float


_REST = Stroke(-math.inf, 1.0, 0.0, 0.0, 0.0)
_INSTANT = 1e-4  # seconds over which a speed is measured


class Strokes:
    """A row of strokes, each of which takes over from the one before. It starts at 0.

    Args:
        acceleration: A stroke takes longer than it was told to if, from rest, it would need more
            than this, in units a second².

    Attributes:
        end: When the last stroke ends.
    """

    def __init__(self, acceleration: float = math.inf) -> None:
        self.end = -math.inf
        self._acceleration = acceleration
        self._strokes = [_REST]  # the latest first

    def go(self, goal: float, start: float, duration: float) -> float:
        """Set off for a goal at a time, in place of all from then on. Returns when it arrives."""
        place = self.at(start)
        while self._strokes[0].start > start:
            del self._strokes[0]
        speed = (self.at(start + _INSTANT) - place) / _INSTANT
        duration = max(duration, math.sqrt(_PEAK * abs(place - goal) / self._acceleration))
        self._strokes.insert(0, Stroke(start, duration, goal, place - goal, speed * duration))
        self.end = start + duration
        return self.end

    def forget(self, time: float) -> None:
        """Drop the strokes that another has taken over from by a time."""
        while len(self._strokes) > 1 and self._strokes[-2].start <= time:
            self._strokes.pop()

    def at(self, time: float) -> float:
        """The value at a time that has not been forgotten."""
        for stroke in self._strokes:
            if time >= stroke.start:
                start, duration, goal, offset, reach = stroke
                if (done := (time - start) / duration) >= 1.0:
                    return goal
                left, rising = 1.0 - done, 1.0 + 3.0 * done
                shape = offset * (rising + 6.0 * done * done) + reach * done * rising
                return goal + left * left * left * shape
        return 0.0
