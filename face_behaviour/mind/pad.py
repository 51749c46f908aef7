"""Emotions as points of pleasure, arousal and dominance (PAD), each from -1 to 1."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from face_behaviour.arrays import Floats
from face_behaviour.names import fold

# The project's own choice: each emotion in the octant where it is commonly put.
POINTS = {
    "neutral": (0.0, 0.0, 0.0),
    "happiness": (0.8, 0.5, 0.4),
    "sadness": (-0.6, -0.4, -0.4),
    "surprise": (0.2, 0.8, -0.1),
    "anger": (-0.5, 0.6, 0.5),
    "fear": (-0.6, 0.7, -0.6),
    "disgust": (-0.6, 0.2, 0.1),
    "contempt": (-0.3, -0.1, 0.6),
}


def points(emotions: Iterable[str]) -> Floats:
    """The points (emotions, 3). An emotion of the author's own lies at the origin."""
    return np.array([POINTS.get(fold(name), POINTS["neutral"]) for name in emotions])
