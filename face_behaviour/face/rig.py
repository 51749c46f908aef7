"""The rig: blendshape weights to landmarks, and back."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from face_behaviour.arrays import Floats, read_only
from face_behaviour.face import anatomy, arkit, ibug
from face_behaviour.face.layout import IBUG68, Layout

# The solver works in millimetres, so these costs are in square millimetres.
RIDGE = 2.0  # of a weight of 1, squared: shares the work between shapes that look alike
SPARSITY = 1.0  # of a weight of 1: leaves shapes at 0 that would only fit tracker noise
DEPTH_TRUST = 0.25  # a single camera measures depth far worse than the image plane
_ADMM_PENALTY = 20.0
_ADMM_STEPS = 30

# Landmarks cannot tell these apart from others: gaze from lids, `mouthClose` from a shut jaw.
_UNSOLVED = np.concatenate([arkit.GAZE, arkit.starting("mouthClose", "tongueOut")])


class Rig:
    """The built-in face's pulls, on any resting face.

    Args:
        neutral: (landmarks, 3) metres.
        layout: Says which of those landmarks the pulls reach.
    """

    def __init__(self, neutral: Floats = anatomy.NEUTRAL, layout: Layout = IBUG68) -> None:
        self.neutral: Floats = read_only(np.array(neutral, dtype=float))
        self.layout = layout
        shapes = np.zeros((arkit.COUNT, len(neutral), 3))
        shapes[:, list(layout.matches)] = anatomy.SHAPES[:, list(layout.matches.values())]
        if layout == IBUG68:
            _fit_blinks(shapes, self.neutral)
        self.shapes = read_only(shapes.reshape(arkit.COUNT, -1))  # (52, landmarks * 3)

    def landmarks(self, weights: Floats) -> Floats:
        """The face (..., landmarks, 3) that weights (..., 52) make."""
        moved: Floats = (weights @ self.shapes).reshape(*weights.shape[:-1], -1, 3)
        return self.neutral + moved

    def solve(self, displacements: Floats, flat: bool = False) -> Floats:
        """The weights (frames, 52) in 0..1 that best make displacements (frames, landmarks * 3).

        Bounded, regularised least squares (Serra 2017, A.1), for all frames at once by ADMM.
        A fixed number of steps makes the answer a continuous function of the question, so a
        smooth motion gives smooth weights. `flat` displacements have no depth to fit.
        """
        project, inverse = self._solvers[flat]
        start = (displacements @ project - SPARSITY) @ inverse
        feedback = _ADMM_PENALTY * inverse
        weights, dual = np.zeros_like(start), np.zeros_like(start)
        for _ in range(_ADMM_STEPS):
            dual += start + (weights - dual) @ feedback
            np.minimum(np.maximum(dual, 0.0, out=weights), 1.0, out=weights)
            dual -= weights
        return weights

    @cached_property
    def _solvers(self) -> dict[bool, tuple[Floats, Floats]]:
        return {False: self._factorise(DEPTH_TRUST), True: self._factorise(0.0)}

    def _factorise(self, depth_trust: float) -> tuple[Floats, Floats]:
        scale = np.tile([depth_trust, 1.0, 1.0], len(self.neutral)) / anatomy.MILLIMETRE
        basis = self.shapes * scale
        basis[_UNSOLVED] = 0.0
        normal = basis @ basis.T + (RIDGE + _ADMM_PENALTY) * np.eye(arkit.COUNT)
        return (basis * scale).T, np.linalg.inv(normal)


def _fit_blinks(shapes: Floats, neutral: Floats) -> None:
    """Scale each blink, in place, so that it just closes this face's eye."""
    for upper, lower in zip(ibug.UPPER_LIDS, ibug.LOWER_LIDS, strict=True):
        blink = shapes[
            arkit.INDEX["eyeBlinkLeft" if upper in ibug.LEFT_UPPER_LID else "eyeBlinkRight"]
        ]
        blink[upper, 2] = neutral[lower, 2] + blink[lower, 2] - neutral[upper, 2]
