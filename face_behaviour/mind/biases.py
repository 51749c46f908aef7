"""A mood as a point of valence and arousal, pulled by wells (Serra 2017, appendix C)."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.mind import pad
from face_behaviour.mind.mind_map import MindMap, Well

_SIGMAS = 3.0  # standard deviations of a well's Gaussian within its radius


def moved(mood: Floats, stimulus: Floats, wells: Sequence[Well]) -> Floats:
    """Serra 2017, Eq. C.1, kept within the unit circle. The points are (2,).

    Where wells overlap, the pull is the mean of theirs, and the height that of the deepest.
    """
    pull, height, count = np.zeros(2), 0.0, 0
    for well in wells:
        if (share := math.dist(well.centre, mood) / well.radius) <= 1:
            pull, count = pull + well.centre - mood, count + 1
            height = max(height, well.height * math.exp(-((_SIGMAS * share) ** 2) / 2))
    point = mood + pull / max(count, 1) * height + stimulus * (1 - height)
    inside: Floats = point / max(math.hypot(*point), 1.0)
    return inside


class BiasedMood:
    """Takes the place of `WeightedMood`. The appendix has no decay; here the point returns."""

    def __init__(self, mind_map: MindMap) -> None:
        self._map = mind_map
        self._plane = mind_map.points[:, :2]
        self._rest = self._stirred = mind_map.temperament[:2]
        self._since = 0.0

    def at(self, time: float) -> Floats:
        """The weights (emotions,): the personality, mixed with emotions that the point nears."""
        away = self._point(time) - self._rest
        raised = pad.towards(away, self._plane) * min(math.hypot(*away), 1.0)
        weights: Floats = (1 - raised.sum()) * self._map.personality + raised
        return weights

    def pad(self, time: float) -> Floats:
        """Pleasure and arousal from the point, and dominance from the weights (3,)."""
        return np.append(self._point(time), self._map.pad(self.at(time))[2])

    def stir(self, stimulus: Floats, traits: Floats, intensity: float, time: float) -> None:
        """Move the point. The wells take the place of the traits."""
        self._stirred = moved(
            self._point(time), intensity * stimulus @ self._plane, self._map.wells or ()
        )
        self._since = time

    def _point(self, time: float) -> Floats:
        progress = self._map.decay.progress(time - self._since)
        return np.asarray((1 - progress) * self._stirred + progress * self._rest, dtype=float)
