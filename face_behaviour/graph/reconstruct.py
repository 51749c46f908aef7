"""From a path of nodes back to motion (Serra 2017, 3.5.1)."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

import numpy as np

from face_behaviour.core.arrays import Floats, Indices, clip
from face_behaviour.graph.model import RegionGraph
from face_behaviour.graph.sigmoid import Motion, SigmoidFit
from face_behaviour.graph.timing import SHARES

_WINDOW, _DEGREE = 5, 2  # of the Savitzky-Golay filter

Leg = tuple[int, list[int]]  # a region's index, and a path through two or more of its nodes


class NodeTable:
    """The nodes of all regions in one table, so that one array operation serves all paths.

    Attributes:
        width: The size of the largest region's poses. The others' are padded with zeros.
    """

    def __init__(self, regions: Sequence[RegionGraph]) -> None:
        self.width = max(region.poses.shape[1] for region in regions)
        self._first = np.cumsum([0, *(len(region.poses) for region in regions)])
        self._poses, self._sweeps = np.zeros((2, self._first[-1], self.width))
        for region, first in zip(regions, self._first, strict=False):
            rows, columns = region.poses.shape
            own = np.s_[first : first + rows, :columns]
            self._poses[own] = region.poses
            self._sweeps[own] = region.velocities * region.dwells[:, None]

    def unfold(self, legs: Sequence[Leg]) -> tuple[Floats, Indices]:
        """Step 1: the poses (poses, width) that paths stand for, and how many each path has.

        A node gives the pose at which it is entered and the one at which it is left, found from
        its velocity and dwell, and kept between it and its neighbours. An end gives itself twice.
        """
        counts = np.array([len(path) for _, path in legs])
        nodes = np.fromiter(chain.from_iterable(path for _, path in legs), np.intp)
        nodes += self._first[[region for region, _ in legs]].repeat(counts)
        centres, sweep = self._poses[nodes], self._sweeps[nodes]
        last = counts.cumsum() - 1
        sweep[last] = sweep[last - counts + 1] = 0.0
        around = np.concatenate([centres[:1], centres, centres[-1:]])
        before, after = around[:-2], around[2:]
        sweep *= np.copysign(0.25, np.einsum("nw,nw->n", sweep, after - before))[:, None]
        poses = np.empty((2 * len(nodes), self.width))
        poses[::2] = _between(centres - sweep, before, centres)
        poses[1::2] = _between(centres + sweep, centres, after)
        return poses, 2 * counts


def bend(poses: Floats, counts: Indices, progress: Floats) -> Floats:
    """Steps 2 and 3: how far paths stray from the straight line, at `progress` (paths, samples).

    A pose's progress is how far along that line it lies, so the paths of all regions and of any
    length are stretched to one duration. The result (paths, samples, width) is zero at both ends,
    which lets a path be laid between any two poses near its own.
    """
    last, paths = counts.cumsum() - 1, np.arange(len(counts))
    path = paths.repeat(counts)
    moved = poses - poses[last - counts + 1][path]
    chords = moved[last]
    lengths = np.einsum("pw,pw->p", chords, chords)
    chords, has_line = chords[path], lengths >= 1e-18
    along = np.einsum("nw,nw->n", moved, chords) / np.maximum(lengths, 1e-18)[path]
    along[last] = 1.0
    aside = (moved - along[:, None] * chords) * has_line[path, None]
    # Path p is given the stretch from 2p to 2p + 1 of one axis, which serves them all.
    on_axis, within = along + 2 * path, along < 1.0
    onward = within & (on_axis >= np.maximum.accumulate(along * within + 2 * path))
    onward[last] = True
    kept = np.flatnonzero(onward)
    place = np.interp(
        clip(progress, 0.0, 1.0) + 2 * paths[:, None], on_axis[kept], np.arange(len(kept))
    )
    below = np.minimum(place.astype(np.intp), len(kept) - 2)
    aside = aside[kept]
    steps = aside[1:] - aside[:-1]
    strayed: Floats = aside[below] + steps[below] * (place - below)[..., None]
    return strayed


def smooth(poses: Floats, start: Floats, end: Floats, duration: float) -> Motion:
    """Step 4: a Savitzky-Golay filter, then a sigmoid for each coordinate of poses at `SHARES`."""
    return _FIT(_FILTER @ poses, start, end, duration)


def _between(values: Floats, one: Floats, other: Floats) -> Floats:
    return clip(values, np.minimum(one, other), np.maximum(one, other))


def savitzky_golay(count: int) -> Floats:
    """The filter as a matrix. Importing scipy.signal for it would double a node's start-up."""
    powers = np.vander(np.arange(_WINDOW), _DEGREE + 1)
    fitted = powers @ np.linalg.pinv(powers)
    matrix = np.zeros((count, count))
    for row in range(count):
        first = min(max(row - _WINDOW // 2, 0), count - _WINDOW)
        matrix[row, first : first + _WINDOW] = fitted[row - first]
    return matrix


_FILTER = savitzky_golay(len(SHARES))
_FIT = SigmoidFit(SHARES)
