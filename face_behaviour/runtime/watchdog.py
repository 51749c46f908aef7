"""Noticing that another node has fallen silent."""

from __future__ import annotations

import math

from face_behaviour.core.arrays import within

_LONGEST_STEP = 0.25  # seconds; more between two looks is a jump of the clock, or this node's stall


class Watchdog:
    """Counts only the time in which it is looked at, so that no jump of the clock sets it off."""

    def __init__(self, patience: float) -> None:
        self._patience, self._silence, self._looked = patience, 0.0, math.inf

    def feed(self) -> None:
        """Learn that the other node lives."""
        self._silence = 0.0

    def expired(self, now: float) -> bool:
        """Whether it has not been fed for `patience` seconds. Ask several times a second."""
        self._silence += within(now - self._looked, 0.0, _LONGEST_STEP)
        self._looked = now
        return self._silence > self._patience
