"""A stretch of motion that takes over from another without a jump in position or in speed."""

from __future__ import annotations

import numpy as np

from face_behaviour.core.arrays import Floats

_MOMENTUM = 0.25  # seconds over which the speed that a track inherits gives way to its own
_INSTANT = 1e-4  # seconds over which a velocity is measured


class Track:
    """A Catmull-Rom curve through evenly spaced knots.

    Args:
        start: Seconds.
        duration: Seconds; infinite for a single knot that is held for good.
        knots: (knots, channels). The first is the pose on display.
        velocity: (channels,) on display, per second.
    """

    def __init__(self, start: float, duration: float, knots: Floats, velocity: Floats) -> None:
        self.start, self.end = start, start + duration
        self._knots, self._inherited, self._surplus = knots, velocity, velocity
        self._spans = len(knots) - 1
        if self._spans:
            self._rate = self._spans / duration
            self._knots = np.concatenate(
                [2 * knots[:1] - knots[1], knots, 2 * knots[-1:] - knots[-2]]
            )
            self._surplus = velocity - (knots[1] - knots[0]) * self._rate

    def at(self, time: float) -> Floats:
        """The channels, as a new array."""
        elapsed = time - self.start if time > self.start else 0.0
        if spans := self._spans:
            place = elapsed * self._rate
            span, t = (int(place), place % 1) if place < spans else (spans - 1, 1.0)
            s = 1 - t
            basis = (
                -t * s * s / 2,
                1 + t * t * (3 * t - 5) / 2,
                1 + s * s * (3 * s - 5) / 2,
                -t * t * s / 2,
            )
            channels: Floats = np.array(basis).dot(self._knots[span : span + 4])
        else:
            channels = self._knots[0].copy()
        if elapsed < _MOMENTUM:
            # Zero at both ends, with a slope of 1 at the start and of 0 at the end.
            channels += self._surplus * (elapsed * (1 - elapsed / _MOMENTUM) ** 3)
        return channels

    def velocity(self, time: float) -> Floats:
        """The channels' change per second on arriving at `time`."""
        if time - self.start < _INSTANT:
            return self._inherited
        return (self.at(time) - self.at(time - _INSTANT)) / _INSTANT
