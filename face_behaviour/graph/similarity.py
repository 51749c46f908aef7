"""How alike two poses are."""

from __future__ import annotations

import numpy as np

from face_behaviour.core.arrays import Floats

VELOCITY_WEIGHT = 1.0  # λ: at 1, a point that moves at right angles counts as twice as far away
_AT_REST = 1e-9  # speed below which a point has no direction


def directions(velocities: Floats) -> Floats:
    """Velocities (..., points, dimensions) as unit vectors, and as zero for a point at rest."""
    speed = np.sqrt(_dot(velocities, velocities))[..., None]
    unit: Floats = velocities / np.where(speed > _AT_REST, speed, np.inf)
    return unit


def similarity(a: Floats, a_heading: Floats, b: Floats, b_heading: Floats) -> Floats:
    """Serra 2017, Eq. 3.3: 0 for equal poses, and larger the more they differ.

    The arguments are positions and `directions`, each (..., points, dimensions). Opposite
    directions agree, being onset and offset. A point at rest can set off any way, so it agrees
    with every direction.
    """
    apart = a - b
    both_move = _dot(a_heading, a_heading) * _dot(b_heading, b_heading)
    influence = both_move - np.abs(_dot(a_heading, b_heading))
    total: Floats = (np.sqrt(_dot(apart, apart)) * (1 + VELOCITY_WEIGHT * influence)).sum(axis=-1)
    return total


def _dot(a: Floats, b: Floats) -> Floats:
    # NumPy sums a short last axis far more slowly than it multiplies by a matrix.
    terms = a * b
    product: Floats = (terms.reshape(-1, a.shape[-1]) @ np.ones(a.shape[-1], a.dtype)).reshape(
        terms.shape[:-1]
    )
    return product
