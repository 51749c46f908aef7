"""Coarticulation as constrained optimisation (Maddock, Edge and Sanchez 2005, section 2).

Each articulator's path is a row of knots x, `STEP` apart. With τ its sluggishness in steps:

    minimise    Σ dominance (x - target)²  +  2 τ² Σ (Δx)²  +  τ⁴ Σ (Δ²x)²
    subject to  lowest ≤ x ≤ highest,   |Δ²x| ≤ acceleration STEP²

The two terms of effort choose the smoothest of the paths that meet the targets equally well. Their
ratio is that of critical damping.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.linalg.lapack import dpbtrf, dpbtrs

from face_behaviour.core.arrays import Floats
from face_behaviour.speech.lips.visemes import ACCELERATION, SLUGGISHNESS

STEP = 1 / 80  # seconds

_BEND = np.array([1.0, -2.0, 1.0])
_DIAGONAL, _BESIDE = np.array([1.0, 4.0, 1.0]), np.array([2.0, 2.0])  # of `_BEND` times itself
_PINNED = 1e11  # the dominance of a knot that is already on display
# How far a bound gives under a unit of force. Where speech begins so suddenly that a range is out
# of reach, it is the range that gives, not the limit on acceleration.
_RANGE_GIVE, _LIMIT_GIVE = 1e-5, 1e-10
_TOLERANCE = 1e-6
_MOST_ITERATIONS = 40


@dataclass(frozen=True)
class Goals:
    """What is asked of each knot. Each is (articulators, knots)."""

    targets: Floats
    dominances: Floats
    lowest: Floats
    highest: Floats


def solve(goals: Goals, before: Floats) -> Floats:
    """The best paths (articulators, knots) whose first two knots are `before` (articulators, 2).

    This is Mehrotra's interior-point method. All paths are laid end to end, which makes each
    iteration one factorisation of a matrix of five diagonals.
    """
    shape, size = goals.targets.shape, goals.targets.size
    effort, scale, give = _structure(shape[1])
    dominances, targets = goals.dominances.copy(), goals.targets.copy()
    dominances[:, :2], targets[:, :2] = _PINNED, before
    cost = effort.copy(order="F")
    cost[0] += dominances.ravel()
    pull = (dominances * targets).ravel()
    bounds = np.ones(give.shape)
    ranges = np.array([goals.highest, -goals.lowest])
    ranges[..., :2] = 2.0
    bounds[:, :size] = ranges.reshape(2, -1)

    def bounded(path: Floats) -> Floats:
        """Each knot and each bend, as it is bounded from above and from below."""
        sides = np.empty(bounds.shape)
        sides[0, :size] = path
        np.multiply(scale, np.correlate(path, _BEND), out=sides[0, size:])
        np.negative(sides[0], out=sides[1])
        return sides

    def newton(factor: Floats, stiffness: Floats, offset: Floats) -> tuple[Floats, Floats]:
        net = offset[0] - offset[1]
        right = pull - net[:size] - np.correlate(scale * net[size:], _BEND, "full")
        path = dpbtrs(factor, right, lower=1, overwrite_b=1)[0]
        forces = bounded(path)
        forces *= stiffness
        forces += offset
        return path, forces

    path: Floats = dpbtrs(dpbtrf(cost, lower=1)[0], pull, lower=1)[0]
    slack = np.maximum(bounds - bounded(path), 0.2)
    force = 0.02 / slack
    unmet = 1.0  # the share that is left of the first guess's errors
    for _ in range(_MOST_ITERATIONS):
        gap = np.vdot(slack, force) / slack.size
        if max(gap, unmet * 0.1) < _TOLERANCE:
            break
        ratio = slack / force
        stiffness = 1 / (ratio + give)
        factor = _factorise(cost, stiffness[0] + stiffness[1], scale)
        offset = stiffness * (slack - bounds)
        # Changes are relative: predicted, the slack's is -growth and the force's growth - 1.
        growth = newton(factor, stiffness, offset)[1] / force
        reach = 1 / max(1.0, growth.max(), 1 - growth.min())
        overlap = slack * growth * (growth - 1)
        left = 1 - reach - reach**2 * np.vdot(overlap, force) / (gap * slack.size)
        centring = gap * left**3 / force + overlap
        better, pushed = newton(factor, stiffness, offset + stiffness * centring)
        more_slack, more_force = centring - ratio * pushed, pushed - force
        reach = 0.995 / max(0.995, -(more_slack / slack).min(), -(more_force / force).min())
        path += reach * (better - path)
        slack += reach * more_slack
        force += reach * more_force
        unmet *= 1 - reach
    return path.reshape(shape)


def _factorise(cost: Floats, stiffness: Floats, scale: Floats) -> Floats:
    """Cholesky's factor of the cost, stiffened by the bounds."""
    size = cost.shape[1]
    bands = cost.copy(order="F")
    bands[0] += stiffness[:size]
    _add_bending(bands, stiffness[size:] * scale * scale)
    factor: Floats = dpbtrf(bands, lower=1, overwrite_ab=1)[0]
    return factor


def _add_bending(bands: Floats, weights: Floats) -> None:
    """Add Σ weights (Δ²x)² to the lower bands (3, knots) of a quadratic form."""
    bands[0] += np.correlate(weights, _DIAGONAL, "full")
    bands[1, :-1] -= np.correlate(weights, _BESIDE, "full")
    bands[2, :-2] += weights


@lru_cache(maxsize=32)
def _structure(knots: int) -> tuple[Floats, Floats, Floats]:
    """The bands of the effort; what scales each Δ²x to its limit; and each bound's give."""
    place = np.tile(np.arange(knots), len(ACCELERATION))
    lag = np.repeat(SLUGGISHNESS / STEP, knots)
    speed = 2 * lag**2 * (place < knots - 1)
    within = place < knots - 2  # no difference reaches from one articulator to the next
    effort = np.array([speed + np.roll(speed, 1), -speed, np.zeros_like(speed)], order="F")
    _add_bending(effort, (lag**4 * within)[:-2])
    scale = (within / np.repeat(ACCELERATION * STEP**2, knots))[:-2]
    give = np.repeat([_RANGE_GIVE, _LIMIT_GIVE], [len(place), len(scale)])
    return effort, scale, np.array([give, give])
