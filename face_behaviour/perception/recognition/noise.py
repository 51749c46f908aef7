"""The noise in the features of a neutral face, which blinks, looks about, talks and is mistracked.

Changes are measured against this, so a millimetre of the brows counts for more than one of the jaw.
"""

from __future__ import annotations

import numpy as np

from face_behaviour.core.arrays import Floats, Mask, read_only
from face_behaviour.face import anatomy, arkit
from face_behaviour.perception.recognition import features
from face_behaviour.perception.recognition.frontal import REST

# Shapes that move together, each with half of the weight that it reaches in a blink or in speech.
_HABITS = (
    {"eyeBlink": 0.5},
    {"eyeLookDown": 0.4},
    {"eyeLookUp": 0.3},
    {"jawOpen": 0.15},
    {"mouthLowerDown": 0.25, "mouthUpperUp": 0.1},
    {"mouthFunnel": 0.2},
    {"mouthPucker": 0.2},
    {"mouthStretch": 0.12},
    {"mouthPress": 0.2},
)
_TRACKER_ERROR = 0.5  # millimetres, in each feature by itself
_NOD_ERROR = 0.03  # radians of pitch that the anchors do not tell


def _covariance() -> Floats:
    moves = [
        sum(
            weight * anatomy.SHAPES[arkit.starting(name)].sum(axis=0)
            for name, weight in habit.items()
        )
        for habit in _HABITS
    ]
    nod = _NOD_ERROR * anatomy.NEUTRAL[:, :1] * [0.0, 0.0, 1.0]
    faces = REST + np.array([*moves, nod])[..., 1:]
    changes = features.change(features.measure(faces), features.measure(REST[None]))
    covariance: Floats = changes.T @ changes + _TRACKER_ERROR**2 * np.eye(len(features.NAMES))
    return covariance


COVARIANCE = read_only(_covariance())  # (features, features) mm²


def whitened(changes: Floats, used: Mask) -> Floats:
    """Scale changes (n, features) to standard deviations of that noise, by the `used` features."""
    factor = np.linalg.cholesky(COVARIANCE[np.ix_(used, used)])
    return np.linalg.solve(factor, changes[:, used].T).T
