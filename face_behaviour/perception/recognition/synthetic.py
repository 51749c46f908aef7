"""Synthetic people in front of a synthetic tracker: what the built-in recogniser learns from.

No real face is in them. They vary far more than real ones do, so that a model cannot lean on what
is only true of the built-in face.
"""

from __future__ import annotations

from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation

from face_behaviour.core.arrays import Floats
from face_behaviour.face import anatomy, arkit, ibug
from face_behaviour.face.facs import ACTION_UNITS
from face_behaviour.perception.recognition.examples import Example
from face_behaviour.perception.recognition.frontal import LOWER, WHOLE

# The FACS prototypes with their usual variants, as action unit: (how often, how strong at most).
# Few people show a whole prototype, so each unit comes and goes by itself.
REPERTOIRE: dict[str, dict[int, tuple[float, float]]] = {
    "anger": {4: (0.95, 1.0), 5: (0.25, 0.5), 7: (0.7, 0.7), 9: (0.15, 0.3), 10: (0.15, 0.4),
              17: (0.45, 0.5), 23: (0.5, 0.9), 24: (0.6, 0.9), 25: (0.15, 0.7), 28: (0.25, 0.4)},
    "disgust": {4: (0.8, 0.8), 6: (0.6, 0.8), 7: (0.8, 0.9), 9: (0.85, 1.0), 10: (0.8, 0.9),
                15: (0.45, 0.6), 16: (0.25, 0.5), 17: (0.45, 0.6), 20: (0.25, 0.5),
                25: (0.45, 0.8), 26: (0.2, 0.3), 43: (0.4, 0.35)},
    "fear": {1: (0.85, 0.8), 2: (0.55, 0.6), 4: (0.6, 0.5), 5: (0.8, 1.0), 15: (0.25, 0.4),
             16: (0.4, 0.6), 20: (0.8, 0.9), 25: (0.8, 0.9), 26: (0.5, 0.6)},
    "happiness": {2: (0.2, 0.25), 6: (0.8, 0.9), 7: (0.4, 0.5), 10: (0.4, 0.4), 12: (1.0, 1.1),
                  25: (0.75, 1.0), 26: (0.35, 0.4)},
    "sadness": {1: (0.65, 0.7), 4: (0.65, 0.5), 6: (0.2, 0.4), 7: (0.2, 0.4), 15: (0.9, 0.8),
                17: (0.7, 0.8), 24: (0.25, 0.5), 43: (0.5, 0.3)},
    "surprise": {1: (0.95, 0.85), 2: (0.95, 1.0), 5: (0.75, 0.9), 18: (0.25, 0.35),
                 25: (0.6, 0.5), 26: (0.8, 1.0), 27: (0.2, 0.3)},
}  # fmt: skip

_WEAKEST_UNIT, _WEAKEST_FACE = 0.45, 0.55  # shares of full strength
_ASYMMETRY = 0.1  # standard deviation of one side's excess
_TURN = np.radians([12.0, 8.0, 8.0])  # standard deviations of a person's yaw, pitch and roll
_NOD = np.radians([5.0, 5.0, 3.0])  # and of how they move from rest to peak
_DISTANCE = (0.5, 2.0)  # metres from the camera
_JITTER = 0.0003  # metres

# Smooth random fields, as (standard deviation, metres of skin that shift together).
_BUILD = ((0.003, 0.05), (0.0018, 0.015), (0.0007, 0.004))  # a face, and where it is marked
_MANNER = ((0.0012, 0.03), (0.0008, 0.01), (0.0004, 0.004))  # a person's own way to move
_DRIFT = ((0.0003, 0.03), (0.0002, 0.01))  # a tracker on a face that holds still
_STRETCH = 0.06  # standard deviation of a face's depth, width and height

# A tracker is drawn to the mean face, and most where the skin has few edges. The least and the
# most of each part's motion that it reports:
_REPORTED = {
    ibug.JAW: (0.6, 1.0),
    ibug.BROWS: (0.35, 0.9),
    ibug.NOSE: (0.2, 0.9),
    ibug.EYES: (0.4, 1.0),
    ibug.MOUTH: (0.45, 1.0),
}
_SIDE = np.array([name.endswith("Left") - name.endswith("Right") for name in arkit.NAMES])


def examples(rng: np.random.Generator, people: int = 400) -> list[Example]:
    """Make an example of each emotion by each person, unless they are turned too far away."""
    made = []
    for person in range(people):
        face, turn = _person(rng), rng.normal(0.0, _TURN)
        distance = rng.uniform(*_DISTANCE)
        for label in REPERTOIRE:
            shown = face + _motion(rng, label)
            rest, peak = (
                _filmed(rng, points, turn + rng.normal(0.0, _NOD / np.sqrt(2)), distance)
                for points in (face, shown)
            )
            if all(view.frontal(xy) is not None for view in (WHOLE, LOWER) for xy in (rest, peak)):
                made.append(Example(label, str(person), rest[None], peak[None]))
    return made


def _person(rng: np.random.Generator) -> Floats:
    build = _field(rng, _BUILD)
    build = (build + build[ibug.MIRROR] * [1, -1, 1]) / np.sqrt(2) + 0.2 * build
    face: Floats = anatomy.NEUTRAL * rng.normal(1.0, _STRETCH, 3) + build
    # Lips that touch go together, and some trackers mark the eyes outside the edges of the lids.
    face[list(ibug.LOWER_LIP)] = face[list(ibug.UPPER_LIP)] - [0, 0, rng.exponential(0.0006)]
    outside = rng.uniform(0.0, 0.003) * (rng.random() < 0.3)
    face[list(ibug.UPPER_LIDS), 2] += outside
    face[list(ibug.LOWER_LIDS), 2] -= outside
    face[list(ibug.BROWS), 2] += rng.uniform(0.0, 0.008)  # marked at the middle, or the top edge
    return face


def _motion(rng: np.random.Generator, label: str) -> Floats:
    weights = np.zeros(arkit.COUNT)
    for unit, (often, most) in REPERTOIRE[label].items():
        shown = most * rng.uniform(_WEAKEST_UNIT, 1.0) * (rng.random() < often)
        weights += ACTION_UNITS[unit] * shown
    weights *= 1.0 + rng.normal(0.0, _ASYMMETRY) * _SIDE
    moved = np.tensordot(weights, anatomy.SHAPES, 1)
    for points, (least, most) in _REPORTED.items():
        moved[list(points)] *= rng.uniform(least, most)
    return (moved + _field(rng, _MANNER)) * rng.uniform(_WEAKEST_FACE, 1.0)


def _filmed(rng: np.random.Generator, face: Floats, turn: Floats, distance: float) -> Floats:
    """The picture (68, 2) of a face (68, 3), x right and y down."""
    tracked = face + _field(rng, _DRIFT) + rng.normal(0.0, _JITTER, face.shape)
    turned = tracked @ Rotation.from_euler("ZYX", turn).as_matrix().T
    picture: Floats = turned[:, 1:] * [1, -1] / (distance - turned[:, :1])
    return picture


def _field(rng: np.random.Generator, scales: tuple[tuple[float, float], ...]) -> Floats:
    return _spread(scales) @ rng.normal(size=(ibug.COUNT, 3))


@cache
def _spread(scales: tuple[tuple[float, float], ...]) -> Floats:
    """The Cholesky factor (68, 68) of a field's covariance."""
    apart = np.linalg.norm(anatomy.NEUTRAL[:, None] - anatomy.NEUTRAL, axis=-1)
    covariance = sum(size**2 * np.exp(-0.5 * (apart / reach) ** 2) for size, reach in scales)
    return np.linalg.cholesky(covariance + 1e-12 * np.eye(ibug.COUNT))
