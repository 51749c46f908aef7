"""Points on the cheeks and the forehead, followed by optical flow and held in their zones.

After Miranda and Orvalho, Real-time Motion Capture Facial Animation. Flow sees movements that no
landmark shows, but it jitters and drifts. So a step within the baseline movement is dropped, each
point is kept in a zone that moves with the face, and the order of the points is checked.
"""

from __future__ import annotations

import math
from statistics import median

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.face import ibug
from face_behaviour.tracking.flow import follow
from face_behaviour.tracking.images import Pixels
from face_behaviour.tracking.mesh import OUTER_EYE_CORNERS, SKIN_POINTS

# Lengths are in eye spans, of about 9 cm.
ZONE_RADIUS = 0.12
LARGEST_BASELINE = 0.004  # so that a face that moves from the start is not taken for noise

_CALIBRATION = 10  # steps over which each point's baseline is measured
_NOISE = 2.5  # times the median step, which covers 99% of Gaussian jitter
_RETURN_TIME = 3.0  # seconds in which the zone's centre pulls a point most of the way back

# The hierarchy: the landmarks that each point stays below and above, on an upright face.
_BETWEEN = {
    "forehead_right": (None, 19),
    "forehead": (None, 21),
    "forehead_left": (None, 24),
    "cheek_right": (41, 48),
    "cheek_left": (46, 54),
    "lower_cheek_right": (41, 6),
    "lower_cheek_left": (46, 10),
}


class Skin:
    """The skin points of one face.

    Places in the image are complex numbers here: dividing by the line between the eyes then takes
    out the face's size and roll. For so few points that is quicker than arrays.

    Attributes:
        points: (7, 2) pixels, in the order of `SKIN_POINTS`.
    """

    def __init__(self, mesh: Floats) -> None:
        self.points: Floats = mesh[ibug.COUNT :, :2]
        self._offsets = [0j] * len(SKIN_POINTS)  # from each zone's centre
        self._steps: list[list[complex]] = []
        self._baselines = [0.0] * len(SKIN_POINTS)

    def update(self, before: Pixels, after: Pixels, mesh: Floats, seconds: float) -> None:
        """Follow the points into the next image, in which the face's mesh (75, 3) is known."""
        places = _as_complex(mesh)
        right, left = OUTER_EYE_CORNERS
        eyes, centres = places[left] - places[right], places[ibug.COUNT :]
        expected = self._placed(centres, eyes)
        found, followed = follow(before, after, self.points, expected, abs(eyes))
        steps = [step / eyes for step in _as_complex((found - expected) * followed[:, None])]
        self._calibrate(steps)
        kept = math.exp(-seconds / _RETURN_TIME)
        for n, (name, step) in enumerate(zip(SKIN_POINTS, steps, strict=True)):
            offset = self._offsets[n] * kept + (step if abs(step) > self._baselines[n] else 0)
            if abs(offset) > ZONE_RADIUS:
                offset *= ZONE_RADIUS / abs(offset)
            down = (centres[n] / eyes + offset).imag
            above, below = _BETWEEN[name]
            top = -math.inf if above is None else (places[above] / eyes).imag
            self._offsets[n] = offset if top < down < (places[below] / eyes).imag else 0j
        self.points = self._placed(centres, eyes)

    def _calibrate(self, steps: list[complex]) -> None:
        if len(self._steps) < _CALIBRATION:
            self._steps.append(steps)
            self._baselines = [
                min(_NOISE * median(map(abs, own)), LARGEST_BASELINE)
                for own in zip(*self._steps, strict=True)
            ]

    def _placed(self, centres: list[complex], eyes: complex) -> Floats:
        places = [c + offset * eyes for c, offset in zip(centres, self._offsets, strict=True)]
        return np.array(places).view(float).reshape(-1, 2)


def _as_complex(points: Floats) -> list[complex]:
    places: list[complex] = np.array(points[:, :2], float, order="C").view(complex)[:, 0].tolist()
    return places
