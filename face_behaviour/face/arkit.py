"""The 52 ARKit blendshapes. Left and right are the face's own."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from face_behaviour.arrays import Floats, Indices

SIDES = ("Left", "Right")


def _both(*stems: str) -> list[str]:
    return [stem + side for stem in stems for side in SIDES]


_EYE = ("Blink", "LookDown", "LookIn", "LookOut", "LookUp", "Squint", "Wide")

# In the order of Unreal and Audio2Face. Files and messages are still always matched by name.
NAMES = (
    *(f"eye{motion}{side}" for side in SIDES for motion in _EYE),
    *("jawForward", "jawLeft", "jawRight", "jawOpen"),
    *("mouthClose", "mouthFunnel", "mouthPucker", "mouthLeft", "mouthRight"),
    *_both("mouthSmile", "mouthFrown", "mouthDimple", "mouthStretch"),
    *("mouthRollLower", "mouthRollUpper", "mouthShrugLower", "mouthShrugUpper"),
    *_both("mouthPress", "mouthLowerDown", "mouthUpperUp", "browDown"),
    "browInnerUp",
    *_both("browOuterUp"),
    "cheekPuff",
    *_both("cheekSquint", "noseSneer"),
    "tongueOut",
)
COUNT = len(NAMES)
INDEX = {name: index for index, name in enumerate(NAMES)}


def starting(*prefixes: str) -> Indices:
    """The indices of the shapes whose names start with any of the prefixes."""
    return np.array([index for name, index in INDEX.items() if name.startswith(prefixes)])


def vector(weights: Mapping[str, float]) -> Floats:
    """Named weights as an array (52,), with the others at 0."""
    result = np.zeros(COUNT)
    for name, weight in weights.items():
        result[INDEX[name]] = weight
    return result


# These repeat where the eyes point, so they are never part of an expression.
GAZE = starting("eyeLook")

REGIONS = {
    "brows": starting("brow"),
    "eyes": starting("eyeBlink", "eyeSquint", "eyeWide"),
    "nose": starting("nose"),
    "mouth": starting("mouth", "tongue"),
    "jaw": starting("jaw", "cheek"),
}
