"""One joint's slow way through its range."""

from __future__ import annotations

import numpy as np

from face_behaviour.arrays import Floats
from face_behaviour.outputs.servos.head import Head

_PAUSE = 1.0  # seconds at the start, at each end of the range, and at the finish
_SPEED_SHARE = 0.3  # of the joint's limit, that a sweep never exceeds


class Sweep:
    """From rest to `min`, on to `max` and back, with the other joints at rest.

    Args:
        head: The joints.
        joint: The index of the one to move.
        seconds: From one end to the other, or longer if the joint is slow.
    """

    def __init__(self, head: Head, joint: int, seconds: float) -> None:
        self._head, self._joint = head, joint
        low, rest, high = head.limits.low[joint], head.rest[joint], head.limits.high[joint]
        speed = min((high - low) / seconds, _SPEED_SHARE * head.limits.velocity[joint])
        self._places = np.repeat([rest, low, high, rest], 2)
        legs = np.abs(np.diff(self._places)) / speed + np.resize([_PAUSE, 0.0], 7)
        self._times = np.concatenate([[0.0], np.cumsum(legs)])
        self.duration = float(self._times[-1])

    def offsets(self, elapsed: float) -> Floats:
        """Every joint's offset from rest (joints,)."""
        offsets = np.zeros(len(self._head.joints))
        offsets[self._joint] = (
            np.interp(elapsed, self._times, self._places) - self._head.rest[self._joint]
        )
        return offsets

    def stage(self, elapsed: float) -> str:
        """Where it is heading, in the file's units."""
        leg = min(int(np.searchsorted(self._times[1::2], elapsed, side="right")), 3)
        name = ("rest", "min", "max", "rest")[leg]
        place = self._places[2 * leg] / self._head.unit
        return f"{self._head.joints[self._joint]} to {name}, {place:g}"
