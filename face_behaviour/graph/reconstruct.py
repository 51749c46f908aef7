"""From a path of nodes back to motion (Serra 2017, 3.5.1)."""

from __future__ import annotations

import numpy as np

from face_behaviour.arrays import Floats
from face_behaviour.graph.model import RegionGraph
from face_behaviour.graph.sigmoid import Motion, SigmoidFit
from face_behaviour.graph.timing import SHARES

_WINDOW, _DEGREE = 5, 2  # of the Savitzky-Golay filter


def unfold(region: RegionGraph, path: list[int]) -> Floats:
    """Step 1: the poses (poses, size) that a path's nodes stand for.

    An inner node gives the pose at which it is entered and the one at which it is left, found
    from its velocity and dwell, and kept between it and its neighbours on the path.
    """
    centres = region.poses[path]
    inner, before, after = centres[1:-1], centres[:-2], centres[2:]
    sweep = region.velocities[path[1:-1]] * region.dwells[path[1:-1], None]
    sweep *= np.copysign(0.25, (sweep * (after - before)).sum(axis=1, keepdims=True))
    poses = np.empty((2 * len(inner) + 2, centres.shape[1]))
    poses[0], poses[-1] = centres[0], centres[-1]
    poses[1:-1:2] = _between(inner - sweep, before, inner)
    poses[2:-1:2] = _between(inner + sweep, inner, after)
    return poses


def bend(poses: Floats, progress: Floats) -> Floats:
    """Steps 2 and 3: how far a path strays from the straight line, at each `progress` (samples,).

    A pose's progress is how far along that line it lies, so the paths of all regions and of any
    length are stretched to one duration. The result (samples, size) is zero at both ends, which
    lets a path be laid between any two poses near its own.
    """
    moved = poses - poses[0]
    chord = moved[-1]
    length = float(chord @ chord)
    if len(poses) < 3 or length < 1e-18:
        return np.zeros((len(progress), len(chord)))
    along = moved @ chord / length
    onward = (along < 1.0) & (along >= np.maximum.accumulate(along * (along < 1.0)))
    onward[-1] = True
    along = along[onward]
    aside = moved[onward] - along[:, None] * chord
    place = np.interp(progress, along, np.arange(len(along)))
    below = np.minimum(place.astype(np.intp), len(along) - 2)
    part = (place - below)[:, None]
    strayed: Floats = aside[below] * (1 - part) + aside[below + 1] * part
    return strayed


def smooth(poses: Floats, start: Floats, end: Floats, duration: float) -> Motion:
    """Step 4: a Savitzky-Golay filter, then a sigmoid for each coordinate of poses at `SHARES`."""
    return _FIT(_FILTER @ poses, start, end, duration)


def _between(values: Floats, one: Floats, other: Floats) -> Floats:
    return np.minimum(np.maximum(values, np.minimum(one, other)), np.maximum(one, other))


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
