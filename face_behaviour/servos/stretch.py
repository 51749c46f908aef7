"""Giving a slow joint the time to reach an expression."""

from __future__ import annotations

import numpy as np

from face_behaviour.core.arrays import Floats, Mask, within
from face_behaviour.servos.head import Head

_ARRIVED = 0.01  # share of its range within which a joint has reached a peak
_PATIENCE = 1.5  # times the time that it should need; a coupling may be in its way for good


class Stretch:
    """When a target turns back before its joint has got there, the joint still goes on to it.

    The motion then takes longer than the face's, in place of losing its peak. A joint is never
    more than one peak behind.
    """

    def __init__(self, head: Head) -> None:
        limits = head.limits
        near = np.maximum(_ARRIVED * (limits.high - limits.low), limits.deadband)
        ramps = 2 * limits.velocity / limits.acceleration  # seconds to speed up and to brake
        rows = np.column_stack([head.rest, limits.low, limits.high, near, limits.velocity, ramps])
        self._joints = {j: rows[j].tolist() for j in np.flatnonzero(head.stretch).tolist()}
        self._peak = [0.0] * len(rows)  # from rest
        self._left = [0.0] * len(rows)  # seconds for which it is still pursued

    def goal(self, target: Floats, position: Floats, seconds: float) -> list[float]:
        """What to aim for, for each joint, in a step of that many seconds."""
        goals: list[float] = target.tolist()
        positions, peaks, left = position.tolist(), self._peak, self._left
        for joint, (rest, low, high, near, velocity, ramps) in self._joints.items():
            asked, at = within(goals[joint], low, high) - rest, positions[joint] - rest
            peak = peaks[joint]
            way = (peak > 0) - (peak < 0)
            if way * (peak - at) > near and way * (peak - asked) > 0 and left[joint] > 0:
                goals[joint] = rest + peak
                left[joint] -= seconds
            else:
                peaks[joint], left[joint] = asked, _PATIENCE * (abs(asked - at) / velocity + ramps)
        return goals

    def abandon(self, joints: Mask) -> None:
        """Let go of some joints' peaks."""
        self._left = np.where(joints, 0.0, self._left).tolist()
