"""Sweeping one joint slowly through its range, to try a servo file on a real head."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.servos.head import Head

_PAUSE = 1.5  # seconds at a standstill that count as an arrival; a stall is noticed sooner
_SPEED_SHARE = 0.3  # of a joint's limit, that a sweep never exceeds


def slowed(head: Head, seconds: float) -> Head:
    """Copy a head, with no deadband and each joint taking at least `seconds` over its range."""
    limits = head.limits
    velocity = np.minimum((limits.high - limits.low) / seconds, _SPEED_SHARE * limits.velocity)
    return replace(head, limits=replace(limits, velocity=velocity, deadband=0 * limits.deadband))


class Sweep:
    """Sends a joint to `min`, to `max` and to `rest`, while the others stay at `position`."""

    def __init__(self, head: Head, joint: int, position: Floats) -> None:
        self._head, self._joint = head, joint
        self._stops = {"min": head.limits.low, "max": head.limits.high, "rest": head.rest}
        self._targets, self._last = position.copy(), position.copy()
        self._moved: float | None = None

    @property
    def stage(self) -> str:
        """Where it is heading, in the file's units. Empty once it is done."""
        for name, places in self._stops.items():
            place = places[self._joint] / self._head.unit
            return f"{self._head.joints[self._joint]} to {name}, {place:g}"
        return ""

    def offsets(self, position: Floats, now: float) -> Floats:
        """Every joint's target (joints,) as an offset from rest, given the last commands."""
        if self._moved is None or np.abs(position - self._last).max() > 1e-9:
            self._moved, self._last = now, position.copy()
        elif now - self._moved > _PAUSE and self._stops:
            self._moved = now
            del self._stops[next(iter(self._stops))]
        self._targets[self._joint] = next(iter(self._stops.values()), self._head.rest)[self._joint]
        return self._targets - self._head.rest
