"""One face's proportions to another's, by radial basis functions (Maddock, Edge and Sanchez)."""

from __future__ import annotations

import numpy as np
from scipy.spatial.distance import cdist

from face_behaviour.core.arrays import Floats
from face_behaviour.face.alignment import kabsch


class Warp:
    """A smooth map of space that takes points (n, 3) to their targets (n, 3).

    f(p) = s p R + t + Σ wᵢ √(|p − pᵢ|² + c²): a similarity, which three points or flat ones
    settle, and Hardy's multiquadrics for what it leaves.

    Args:
        source: At least two different points.
        target: Where each goes.
        softness: c, as a share of the points' spread. Above 0, the map also gives way by as much
            where near points disagree, as closed lips do with parted ones, so that it stays gentle.
    """

    def __init__(self, source: Floats, target: Floats, softness: float = 0.0) -> None:
        self._source, self._centre = source, source.mean(axis=0)
        centred, aim = source - self._centre, target - target.mean(axis=0)
        self.scale = float(np.linalg.norm(aim) / np.linalg.norm(centred))
        self.rotation: Floats = kabsch(centred.T @ aim)
        self._linear = self.scale * self.rotation
        self._core = softness * float(np.sqrt((centred**2).sum(axis=1).mean()))
        ones = np.ones((len(source), 1))
        kernel = self._kernel(source) - self._core * np.eye(len(source))
        system = np.block([[kernel, ones], [ones.T, np.zeros((1, 1))]])
        rest = np.vstack([target - centred @ self._linear, np.zeros(3)])
        self._weights = np.linalg.lstsq(system, rest, rcond=None)[0]

    def __call__(self, points: Floats) -> Floats:
        """Map points (k, 3) through the warp."""
        bent = self._kernel(points) @ self._weights[:-1] + self._weights[-1]
        moved: Floats = (points - self._centre) @ self._linear + bent
        return moved

    def _kernel(self, points: Floats) -> Floats:
        values: Floats = np.hypot(cdist(points, self._source), self._core)
        return values
