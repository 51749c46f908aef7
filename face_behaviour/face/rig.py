"""The rig: blendshape weights to landmarks, and back."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from face_behaviour.core.arrays import Floats, read_only
from face_behaviour.face import anatomy, arkit, ibug
from face_behaviour.face.layout import IBUG68, Layout
from face_behaviour.face.solver import Solver, Tuning

DEPTH_TRUST = 0.25  # a single camera measures depth far worse than the image plane
# For a tracked face on shapes that are not its own. The heavy penalty stops short of fitting
# what only the difference between two similar shapes could make.
_TRACKED = Tuning(
    ridge=2.0, sparsity=1.0, steps=15, penalty=20.0, penalty_share=0.0, relaxation=1.0, doubt=8.0
)

# Landmarks cannot tell these apart from others: gaze from lids, `mouthClose` from a shut jaw.
_UNSOLVED = np.concatenate([arkit.GAZE, arkit.starting("mouthClose", "tongueOut")])


class Rig:
    """The built-in face's blendshapes, applied to any resting face.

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
        """Return the landmarks (..., landmarks, 3) that weights (..., 52) make."""
        moved: Floats = (weights @ self.shapes).reshape(*weights.shape[:-1], -1, 3)
        return self.neutral + moved

    def solve(self, displacements: Floats, flat: bool = False) -> Floats:
        """Find the weights (frames, 52) that best make displacements (frames, landmarks * 3).

        A smooth motion gives smooth weights. `flat` displacements have no depth to fit.
        """
        return self._solvers[flat].solve(displacements)

    @cached_property
    def _solvers(self) -> dict[bool, Solver]:
        shapes = self.shapes.reshape(arkit.COUNT, -1, 3)
        return {flat: tracked_solver(shapes, flat) for flat in (False, True)}


def distinct(shapes: Floats) -> Floats:
    """Copy shapes (52, landmarks, 3), with zeros for those that landmarks cannot tell apart."""
    kept = shapes.copy()
    kept[_UNSOLVED] = 0.0
    return kept


def tracked_solver(shapes: Floats, flat: bool = False) -> Solver:
    """Make a solver of ARKit shapes (52, landmarks, 3), tuned for a person before one camera."""
    return Solver(distinct(shapes), _TRACKED, np.array([0.0 if flat else DEPTH_TRUST, 1.0, 1.0]))


def _fit_blinks(shapes: Floats, neutral: Floats) -> None:
    """Scale each blink, in place, so that it just closes this face's eye."""
    for upper, lower in zip(ibug.UPPER_LIDS, ibug.LOWER_LIDS, strict=True):
        side = "Left" if upper in ibug.LEFT_UPPER_LID else "Right"
        blink = shapes[arkit.INDEX[f"eyeBlink{side}"]]
        blink[upper, 2] = neutral[lower, 2] + blink[lower, 2] - neutral[upper, 2]
