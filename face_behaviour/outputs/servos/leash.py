"""Keeping each command near its joint's measured position, and noticing a joint that stalls."""

from __future__ import annotations

import math

import numpy as np

from face_behaviour.arrays import Floats, Mask, clip
from face_behaviour.outputs.servos.limiter import LONGEST_STRIDE, Bounds, Limits

# Shares of a joint's stride, the distance that it covers in `LONGEST_STRIDE` at full speed.
_LEAD = 0.8  # that a command may lead by; the rest is a margin for the sensor's noise
_TOO_FAR = 0.9  # from which a command is brought back; the gap keeps noise from moving it

# Seconds. The difference between the two low-pass filters of a reading gives its speed.
_SHORT_FILTER, _LONG_FILTER = 0.06, 0.2
_PROMPT_LAG = 0.1  # up to this lag, sensor and network included, a joint gets no extra lead
_LONGEST_LAG = 0.6  # of its own motion, that a slow joint's command may lead by
_STALLED_AFTER = 1.0  # for which a joint was away from its command, and did not move

_LAG_MEMORY = 20.0  # strides over which the lag is averaged
_MOVING = 0.05  # share of its top speed, from which a joint's lag is measured


class Leash:
    """Bounds the commands, so that a motor that begins to act on them never has far to go.

    An inactive controller, a motor without torque and a blocked joint all look the same: the joint
    stays where it is. Any of them can end at any moment, so the leash does not wait to detect one.
    A command is always within a stride of the measured position, and brakes in time to stay so.

    That alone would hold a slow joint back, as its reading trails its command. So each joint's lag
    is measured, and one that lags by over `_PROMPT_LAG` gets a longer lead while it is moving.

    Args:
        limits: The joints'.
        measured: (joints,) their first reading.
    """

    def __init__(self, limits: Limits, measured: Floats) -> None:
        self._stride = LONGEST_STRIDE * limits.velocity
        self._moving_speed = _MOVING * limits.velocity
        # A command that is further away than this should make a joint move.
        tolerance = np.minimum(0.5 * self._stride, 0.1 * (limits.high - limits.low))
        self._tolerance = np.maximum(tolerance, limits.deadband)
        # The lag is the integral of the error, over the distance covered meanwhile.
        self._error_integral, self._covered = np.zeros(len(measured)), self._stride.copy()
        self._waited, self._since_away = np.zeros(len(measured)), np.zeros(len(measured))
        self.reset(measured)

    @property
    def stalled(self) -> Mask:
        """(joints,) which do not follow. One that is no longer asked to move is soon excused."""
        return (self._waited > _STALLED_AFTER) & (self._since_away < 2 * _STALLED_AFTER)

    def reset(self, measured: Floats) -> None:
        """Go on from a reading that comes after a gap."""
        self._short, self._long, self._last_moved = (measured.copy() for _ in range(3))
        self._alive: Mask = np.zeros(len(measured), dtype=bool)

    def too_far(self, command: Floats, slack: Floats | float = 0.0) -> Mask:
        """(joints,) whose commands must come back."""
        return np.abs(command - self._short) > _TOO_FAR * self._stride + slack

    def bounds(self, command: Floats, measured: Floats, seconds: float) -> Bounds:
        """Where the next commands must lie, given the last ones and the newest readings."""
        self._short -= (measured - self._short) * math.expm1(-seconds / _SHORT_FILTER)
        self._long -= (measured - self._long) * math.expm1(-seconds / _LONG_FILTER)
        self._watch(np.abs(command - self._short), seconds)
        speed = self._alive * (self._short - self._long) / (_LONG_FILTER - _SHORT_FILTER)
        extra = self._extra_lead(command - measured, speed, seconds)

        # A filtered reading is late for a joint that moves, and a raw one too noisy for any other.
        centre, lead = np.where(self._alive, measured, self._short), _LEAD * self._stride
        lower = np.minimum(centre - lead + np.minimum(extra, 0), command)
        upper = np.maximum(centre + lead + np.maximum(extra, 0), command)

        closing = np.maximum(np.sign(command - self._short) * speed, 0)
        too_far = self.too_far(command, _LONGEST_LAG * closing)
        too_far &= np.abs(command - measured) > lead
        return (
            np.where(too_far, self._short - lead, lower),
            np.where(too_far, self._short + lead, upper),
        )

    def _watch(self, distance: Floats, seconds: float) -> None:
        """Count how long each joint has been away from its command since it last moved."""
        moved = np.abs(self._long - self._last_moved) > 0.3 * self._tolerance
        away = distance > self._tolerance
        self._last_moved = np.where(moved, self._long, self._last_moved)
        self._waited = np.where(moved, 0.0, self._waited + away * seconds)
        self._since_away = np.where(away, 0.0, self._since_away + seconds)
        self._alive = (self._alive | moved) & (self._waited < _STALLED_AFTER / 2)

    def _extra_lead(self, error: Floats, speed: Floats, seconds: float) -> Floats:
        """Measure the lag, and give the further lead (joints,) that it calls for, with a sign."""
        distance = seconds * np.abs(speed) * (np.abs(speed) > self._moving_speed)
        kept = np.exp(-distance / (_LAG_MEMORY * self._stride))
        trailed = (distance > 0) * seconds * np.abs(error)
        self._error_integral = kept * self._error_integral + trailed
        self._covered = kept * self._covered + distance
        excess = self._error_integral / self._covered - _PROMPT_LAG
        # Thrice the excess leaves room to brake in, and for a speed that is measured late.
        return speed * clip(3 * excess, 0.0, _LONGEST_LAG)
