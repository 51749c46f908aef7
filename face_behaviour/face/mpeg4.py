"""MPEG-4 facial animation parameters (FAPs), to and from blendshapes and angles.

A FAP is the displacement of one feature point along one axis, in 1024ths of a distance on the
resting face. Here the points and the distances are those of the built-in face.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.optimize import lsq_linear, nnls

from face_behaviour.core.arrays import Floats
from face_behaviour.face import anatomy, arkit, ibug
from face_behaviour.face.frame import ANGLES

COUNT = 68  # FAP n is at index n - 1
INNER_LIPS, OUTER_LIPS = np.arange(3, 13), np.arange(50, 60)  # indices, pair by pair
LEAST_RIDGE = 0.02  # square millimetres for a weight of 1: picks among shapes that look alike
USUAL_WEIGHT = 0.5  # the size of weight that is expected, against which a misfit is weighed

_PROBED_FRAMES = 200  # from which the misfit is judged
_ANGLE_UNIT = 1e-5  # radians
_TURNS = {
    "head_yaw": (49,),
    "head_pitch": (48,),
    "head_roll": (50,),
    "gaze_yaw": (23, 24),
    "gaze_pitch": (25, 26),
}

_REST = anatomy.NEUTRAL / anatomy.MILLIMETRE
_EYE = _REST[42:48].mean(axis=0)
# Millimetres in one unit.
_ES = 2 * _EYE[1] / 1024  # between the eyes
_IRISD = (_REST[43, 2] - _REST[47, 2]) / 1024  # between the lids
_ENS = (_EYE[2] - _REST[33, 2]) / 1024  # from the eyes to the base of the nose
_MNS = (_REST[33, 2] - _REST[62, 2]) / 1024  # from there to the mouth
_MW = 2 * _REST[54, 1] / 1024  # the width of the mouth

_FORWARD, _LEFT, _UP = np.eye(3)
_JAW_OPEN, _MOUTH_CLOSE = arkit.INDEX["jawOpen"], arkit.INDEX["mouthClose"]
_SIDEWAYS = arkit.starting("mouthLeft", "mouthRight")

# The gaze travels as angles, so its weights move no point.
_ALL = tuple(name for name in arkit.NAMES if not name.startswith("eyeLook"))
_SKIN = tuple(name for name in _ALL if not name.startswith(("jaw", "mouthClose")))


class _Point(NamedTuple):
    """What a FAP measures. `shapes` are those whose motion counts."""

    landmarks: tuple[int, ...]
    direction: Floats
    unit: float
    shapes: tuple[str, ...] = _ALL


_MIDLINE = {
    3: _Point((8,), -_UP, _MNS, ("jawOpen",)),
    4: _Point((62,), -_UP, _MNS),
    5: _Point((66,), _UP, _MNS),
    14: _Point((8,), _FORWARD, _MNS, ("jawForward",)),
    15: _Point((8,), -_LEFT, _MW, ("jawLeft", "jawRight")),
    16: _Point((66,), _FORWARD, _MNS, _SKIN),
    17: _Point((62,), _FORWARD, _MNS, _SKIN),
    18: _Point((8,), _UP, _MNS, _SKIN),
    51: _Point((51,), -_UP, _MNS),
    52: _Point((57,), _UP, _MNS),
    63: _Point((30,), _UP, _ENS),
}
# The next number is the mirror image of each.
_LEFT_SIDE = {
    6: _Point((64,), _LEFT, _MW),
    8: _Point((63,), -_UP, _MNS),
    10: _Point((65,), _UP, _MNS),
    12: _Point((64,), _UP, _MNS),
    19: _Point((43, 44), -_UP, _IRISD),
    21: _Point((46, 47), _UP, _IRISD),
    31: _Point((22,), _UP, _ENS),
    33: _Point((24,), _UP, _ENS),
    35: _Point((26,), _UP, _ENS),
    37: _Point((22,), -_LEFT, _ES),
    39: _Point((12,), _LEFT, _ES, _SKIN),  # no landmark is on a cheek; its outline is nearest
    41: _Point((13,), _UP, _ENS, _SKIN),
    53: _Point((54,), _LEFT, _MW),
    55: _Point((52, 53), -_UP, _MNS),
    57: _Point((55, 56), _UP, _MNS),
    59: _Point((54,), _UP, _MNS),
    61: _Point((35,), _LEFT, _ENS),
}


def _mirrored(point: _Point) -> _Point:
    landmarks = tuple(ibug.MIRROR[list(point.landmarks)].tolist())
    return point._replace(landmarks=landmarks, direction=point.direction * [1, -1, 1])


def _millimetres(point: _Point) -> Floats:
    """How far each shape (52,) moves a point."""
    moved = anatomy.SHAPES[:, list(point.landmarks)].mean(axis=1) @ point.direction
    counted: Floats = moved * np.isin(arkit.NAMES, point.shapes) / anatomy.MILLIMETRE
    return counted


_POINTS = _MIDLINE | _LEFT_SIDE | {n + 1: _mirrored(point) for n, point in _LEFT_SIDE.items()}
_MOVING = np.array(list(_POINTS)) - 1
_UNITS = np.array([point.unit for point in _POINTS.values()])
_BASIS = np.array([_millimetres(point) for point in _POINTS.values()])  # (points, 52)

USED = np.sort([*_MOVING, *(n - 1 for numbers in _TURNS.values() for n in numbers)])  # indices


def to_faps(weights: Floats, angles: Floats) -> Floats:
    """Convert weights (frames, 52) and angles (frames, 5) to FAPs (frames, 68), not rounded."""
    faps = np.zeros((len(weights), COUNT))
    faps[:, _MOVING] = weights @ _BASIS.T / _UNITS
    for name, angle in zip(ANGLES, angles.T, strict=True):
        faps[:, np.array(_TURNS[name]) - 1] = angle[:, None] / _ANGLE_UNIT
    return faps


def to_angles(faps: Floats) -> Floats:
    """Convert FAPs (frames, 68) to head and gaze angles (frames, 5), averaging both eyes."""
    turns = [faps[:, np.array(_TURNS[name]) - 1].mean(axis=1) for name in ANGLES]
    angles: Floats = np.column_stack(turns) * _ANGLE_UNIT
    return angles


def to_weights(faps: Floats) -> Floats:
    """Find the weights (frames, 52) that best move the feature points as FAPs (frames, 68) say.

    FAPs that were made for another face never fit exactly, and a close fit would set opposing
    shapes against each other. So the ridge grows with the misfit, as it would with noise.
    """
    moved = faps[:, _MOVING] * _UNITS
    some = moved[:: 1 + len(moved) // _PROBED_FRAMES]
    misfit = float(np.mean((_fit(some, LEAST_RIDGE) @ _BASIS.T - some) ** 2))
    weights = _fit(moved, LEAST_RIDGE + misfit / USUAL_WEIGHT**2)
    # No mouth moves to both sides at once; the fit would use what is left over when they cancel.
    weights[:, _SIDEWAYS] -= weights[:, _SIDEWAYS].min(axis=1, keepdims=True)
    return weights


def _fit(moved: Floats, ridge: float) -> Floats:
    """Weights (frames, 52) for the points' motion (frames, points) in millimetres."""
    # Solved as a jaw that opens behind closed lips, `mouthClose` cannot exceed `jawOpen`.
    mixing = np.eye(arkit.COUNT)
    mixing[_JAW_OPEN, _MOUTH_CLOSE] = 1.0
    system = np.vstack([_BASIS @ mixing, np.sqrt(ridge) * np.eye(arkit.COUNT)])
    orthogonal, triangular = np.linalg.qr(system)
    solved = np.array([_bounded(triangular, row) for row in moved @ orthogonal[: len(_BASIS)]])
    weights: Floats = np.clip(solved @ mixing.T, 0.0, 1.0)
    return weights


def _bounded(system: Floats, target: Floats) -> Floats:
    """Least squares within 0..1. Most frames reach no 1, and then a far quicker solver does."""
    weights: Floats = nnls(system, target, maxiter=100 * arkit.COUNT)[0]
    if weights.max() > 1:
        weights = lsq_linear(system, target, (0.0, 1.0), method="bvls").x
    return weights
