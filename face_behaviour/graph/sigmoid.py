"""Sigmoid fitting (Serra 2017, Eq. 3.1 and 3.2), with both ends of each curve kept exact.

With the ends fixed, a curve has two parameters left. All coordinates are compared with a fixed
bank of such curves in one matrix product, in place of an iterative fit for each.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from face_behaviour.core.arrays import Floats, Indices, clip

# Whole motions per second at a curve's steepest. The fastest tenth of real surprises average 4.4
# between 20% and 90%, so a steeper curve would be following a tracker's glitch.
FASTEST = 6.0

_CENTRE, _STEEPNESS = (
    grid.ravel() for grid in np.meshgrid(np.linspace(-0.1, 1.1, 37), np.geomspace(1.5, 48.0, 13))
)


def _curves(shares: Floats, chosen: Indices | slice) -> Floats:
    """Evaluate curves (samples, chosen) of the bank, 0 to 1, at shares (samples,) of a move."""
    centre, slope = (
        _CENTRE[chosen].astype(shares.dtype),
        _STEEPNESS[chosen].astype(shares.dtype) / 2,
    )
    low, high = np.tanh(-slope * centre), np.tanh(slope * (1 - centre))
    curves: Floats = (np.tanh(slope * (shares[:, None] - centre)) - low) / (high - low)
    return curves


_SLOPE = np.diff(_curves(np.linspace(0, 1, 201), slice(None)), axis=0).max(axis=0) * 200
_ORDER = np.argsort(_SLOPE, kind="stable")  # gentlest first, so a speed limit is a slice
_CENTRE, _STEEPNESS, _SLOPE = _CENTRE[_ORDER], _STEEPNESS[_ORDER], _SLOPE[_ORDER]


@dataclass(frozen=True, eq=False)
class Motion:
    """A move from one pose to another, in which every coordinate follows its own sigmoid."""

    start: Floats
    end: Floats
    duration: float  # seconds
    curves: Indices  # into the bank, one for each coordinate

    def at(self, times: Floats) -> Floats:
        """Return the poses (samples, size) at times (samples,), in seconds from the start."""
        shares = clip(times / self.duration, 0.0, 1.0)
        return self.start + _curves(shares, self.curves) * (self.end - self.start)


class SigmoidFit:
    """Fits motions that are sampled at the given shares (samples,) of their length."""

    def __init__(self, shares: Floats) -> None:
        bank = _curves(shares.astype(np.float32), slice(None))  # plenty to rank by, and faster
        # The squared error is least where `2 y·s - s·s` is most; the last row adds the `s·s`.
        self._bank = np.vstack([2 * bank, -(bank**2).sum(axis=0)])

    def __call__(self, poses: Floats, start: Floats, end: Floats, duration: float) -> Motion:
        """Fit the motion from `start` to `end` that is nearest to poses (samples, size)."""
        change = end - start
        moving = np.flatnonzero(np.abs(change) > 1e-12)
        shapes = np.ones((len(moving), len(self._bank)), dtype=np.float32)
        shapes[:, :-1] = ((poses - start)[:, moving] / change[moving]).T
        allowed = max(1, int(np.searchsorted(_SLOPE, FASTEST * duration)))
        curves = np.zeros(len(change), dtype=np.intp)
        curves[moving] = (shapes @ self._bank[:, :allowed]).argmax(axis=1)
        return Motion(start, end, duration, curves)
