"""How long a recorded move took, and how each region advanced through it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from face_behaviour.core.arrays import Floats, Indices, read_only, smoothstep
from face_behaviour.graph.sigmoid import Motion

SHARES = read_only(np.linspace(0.0, 1.0, 32))  # of a move's length, at which it is reconstructed
_IMPERCEPTIBLE = 0.03  # of the whole move: what happens before and after this is dead time


@dataclass(frozen=True, eq=False)
class Timing:
    """The pace of a move, apart from its poses.

    Attributes:
        duration: Seconds.
        progress: (regions + 1, 32): how far from start to end each region is at `SHARES`, from
            0 to 1. The last row is the whole face.
    """

    duration: float
    progress: Floats

    @classmethod
    def of(cls, motion: Motion, regions: Iterable[Indices]) -> Timing:
        """Measure a motion. A region that does not move in it is given an even ease."""
        change = motion.end - motion.start
        along = (motion.at(SHARES * motion.duration) - motion.start) * change
        sums = [along[:, columns].sum(axis=1) for columns in regions] + [along.sum(axis=1)]
        rows = [row / row[-1] if row[-1] > 1e-14 else smoothstep(SHARES) for row in sums]
        return cls(motion.duration, np.array(rows))

    @cached_property
    def backwards(self) -> Timing:
        """The pace of the same move, played backwards."""
        return Timing(self.duration, 1.0 - self.progress[:, ::-1])

    @cached_property
    def trimmed(self) -> Timing:
        """The pace without the dead time at both ends, which a reaction would show as a delay."""
        first, last = np.interp([_IMPERCEPTIBLE, 1 - _IMPERCEPTIBLE], self.progress[-1], SHARES)
        rows = []
        for row in self.progress:
            kept = np.interp(first + SHARES * (last - first), SHARES, row)
            gained = kept[-1] - kept[0]
            rows.append((kept - kept[0]) / gained if gained > 0.1 else smoothstep(SHARES))
        return Timing(float(self.duration * (last - first)), np.array(rows))
