"""Giving a slow joint the time to reach an expression."""

from __future__ import annotations

import numpy as np

from face_behaviour.arrays import Floats, clip
from face_behaviour.outputs.servos.head import Head

_ARRIVED = 0.01  # share of its range within which a joint has reached a peak
_PATIENCE = 1.5  # times the time that it should need; a coupling may be in its way for good


class Stretch:
    """When a target turns back before its joint has got there, the joint still goes on to it.

    The motion then takes longer than the face's, in place of losing its peak. A joint is never
    more than one peak behind.
    """

    def __init__(self, head: Head) -> None:
        self._head, self._any = head, bool(head.stretch.any())
        self._near = np.maximum(
            _ARRIVED * (head.limits.high - head.limits.low), head.limits.deadband
        )
        self._peak: Floats = np.zeros(len(head.joints))  # from rest
        self._left: Floats = np.zeros(len(head.joints))  # seconds for which it is still pursued

    def goal(self, target: Floats, position: Floats, seconds: float) -> Floats:
        """What to aim for (joints,), in a step of that many seconds."""
        rest, limits = self._head.rest, self._head.limits
        if not self._any:
            return clip(target, limits.low, limits.high)
        asked, way = clip(target, limits.low, limits.high) - rest, np.sign(self._peak)
        receded = way * asked < np.abs(self._peak)
        behind = way * (self._peak - (position - rest)) > self._near
        pursued = receded & behind & (self._left > 0) & self._head.stretch.astype(bool)
        needed = (
            np.abs(asked + rest - position) / limits.velocity
            + 2 * limits.velocity / limits.acceleration
        )
        self._peak = np.where(pursued, self._peak, asked)
        self._left = np.where(pursued, self._left - seconds, _PATIENCE * needed)
        return rest + self._peak

    def abandon(self) -> None:
        """Let go of every peak."""
        self._left = np.zeros_like(self._left)
