"""What the readings say of each joint: whether it moves and follows, and with what lag."""

from __future__ import annotations

import math

import numpy as np

from face_behaviour.core.arrays import Floats, Mask
from face_behaviour.servos.limiter import Limits

# Seconds. The difference between the two low-pass filters of a reading gives its speed.
_SHORT_FILTER, _LONG_FILTER = 0.06, 0.2
_STALLED_AFTER = 1.0  # seconds for which a joint was away from its command, and did not move

_MOVING = 0.05  # share of its top speed, from which a joint's lag is measured
_LAG_MEMORY = 20.0  # strides over which the lag is averaged
_DEAD_ZONE = 0.25  # share of a stride, that a servo may ignore or sag by
_SPEED_SPREAD = 0.04  # share of its top speed; speeds that differ by less say little of the lag


class JointMonitor:
    """Filters the joints' readings, and compares them with the commands. Arrays are (joints,).

    Attributes:
        position: The reading, with most of its noise filtered out.
        speed: Filtered too, and 0 for a joint that is not `alive`.
        alive: It has moved, and has not since been away from its command without moving.
        still_for: Seconds since it last moved.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits, zeros = limits, np.zeros(len(limits.low))
        # A command that is further away than this should make a joint move.
        tolerance = np.minimum(0.5 * limits.stride, 0.1 * (limits.high - limits.low))
        self._tolerance = np.maximum(tolerance, limits.deadband)
        self._waited: Floats = zeros
        self._since_away: Floats = zeros
        self._covered: Floats = zeros
        self._moments: Floats = np.zeros((4, len(zeros)))  # the means of x, y, x² and xy in `lag`
        self._last_sample: tuple[Floats, Floats] = zeros, zeros
        self.reset(zeros)

    @property
    def stalled(self) -> Mask:
        """The joints that do not follow. One that is no longer asked to move is soon excused."""
        return (self._waited > _STALLED_AFTER) & (self._since_away < 2 * _STALLED_AFTER)

    @property
    def lag(self) -> Floats:
        """The seconds by which a reading trails its command.

        It is the slope of the line `y = dead zone + lag * x`, fitted to the error y against the
        speed x. The error over the speed would take a dead zone in slow motion for a long lag.
        A steady speed shows no slope, but then the error beyond any likely dead zone is lag.
        """
        (x, y, xx, xy), limits = self._moments, self._limits
        slope = (xy - x * y) / (xx - x * x + (_SPEED_SPREAD * limits.velocity) ** 2)
        lag: Floats = np.maximum(slope, (y - _DEAD_ZONE * limits.stride) / (x + 1e-9))
        return lag

    def reset(self, measured: Floats) -> None:
        """Go on from a reading that comes after a gap."""
        self.position, self._long, self._last_moved = (measured.copy() for _ in range(3))
        self._short_error, self._long_error = np.zeros((2, len(measured)))
        self.speed: Floats = np.zeros(len(measured))
        self.still_for: Floats = np.zeros(len(measured))
        self.alive: Mask = np.zeros(len(measured), dtype=bool)

    def update(self, expected: Floats, measured: Floats, seconds: float) -> None:
        """Take the newest readings, and those that the last commands should lead to."""
        short, long = (-math.expm1(-seconds / time) for time in (_SHORT_FILTER, _LONG_FILTER))
        self.position += short * (measured - self.position)
        self._long += long * (measured - self._long)
        # Through both filters in turn, the error is just as late as the speed.
        self._short_error += short * (expected - measured - self._short_error)
        self._long_error += long * (self._short_error - self._long_error)

        moved = np.abs(self._long - self._last_moved) > 0.3 * self._tolerance
        away = np.abs(expected - self.position) > self._tolerance
        self._last_moved = np.where(moved, self._long, self._last_moved)
        self.still_for = np.where(moved, 0.0, self.still_for + seconds)
        self._waited = np.where(moved, 0.0, self._waited + away * seconds)
        self._since_away = np.where(away, 0.0, self._since_away + seconds)
        self.alive = (self.alive | moved) & (self._waited < _STALLED_AFTER / 2)
        self.speed = self.alive * (self.position - self._long) / (_LONG_FILTER - _SHORT_FILTER)
        self._fit_lag(seconds)

    def _fit_lag(self, seconds: float) -> None:
        x, y = np.abs(self.speed), np.sign(self.speed) * self._long_error
        # Speed and error rise and fall together, except while a joint is being stopped or freed.
        together = (x - self._last_sample[0]) * (y - self._last_sample[1]) >= 0
        self._last_sample = x, y
        if (moving := (x > _MOVING * self._limits.velocity) & (y > 0) & together).any():
            strides = moving * x * seconds / self._limits.stride
            self._covered = np.minimum(self._covered + strides, _LAG_MEMORY)
            weight = strides / np.maximum(self._covered, 1e-9)
            self._moments += weight * (np.array([x, y, x * x, x * y]) - self._moments)
