"""What is measured on a frontal face: the linear and eccentricity features of Miranda and Orvalho.

Each is the mean of both sides, or the size of their difference, so a mirror image measures alike.
"""

from __future__ import annotations

import numpy as np

from face_behaviour.core.arrays import Floats, Mask
from face_behaviour.face import anatomy, ibug
from face_behaviour.perception.recognition.frontal import UPPER_FACE

_LEFT, _UP = 0, 1
_EYE, _NOSE_BASE = (42, 45), (33, 34)

# How far some landmarks of the left side are beyond others, along one axis.
_LINEAR = {
    "inner brow height": (_UP, (22,), _EYE),
    "middle brow height": (_UP, (23, 24), _EYE),
    "outer brow height": (_UP, (25, 26), _EYE),
    "brow slant": (_UP, (22,), (25,)),
    "brow arch": (_UP, (24,), (22, 26)),
    "brow gap": (_LEFT, (22,), (21,)),
    "brow length": (_LEFT, (26,), (22,)),
    "brow over lid": (_UP, (23, 24), (43, 44)),
    "upper lid": (_UP, (43, 44), _EYE),
    "lower lid": (_UP, (46, 47), _EYE),
    "eye opening": (_UP, (43, 44), (46, 47)),
    "eye slant": (_UP, (45,), (42,)),
    "eye width": (_LEFT, (45,), (42,)),
    "nose length": (_UP, _EYE, _NOSE_BASE),
    "nose wing to eye": (_UP, (42,), (35,)),
    "upper lip to eye": (_UP, _EYE, (52, 53)),
    "corner to eye": (_UP, _EYE, (54,)),
    "nose wing height": (_UP, (35,), (30,)),
    "nose tip height": (_UP, (30,), (33,)),
    "nose width": (_LEFT, (35,), (31,)),
    "upper lip height": (_UP, (51, 52), _NOSE_BASE),
    "upper lip side height": (_UP, (53,), _NOSE_BASE),
    "corner height": (_UP, (54,), _NOSE_BASE),
    "lower lip height": (_UP, (56, 57), _NOSE_BASE),
    "corner over upper lip": (_UP, (54, 64), (51, 62)),
    "corner over lower lip": (_UP, (54, 64), (57, 66)),
    "corner over both lips": (_UP, (54, 64), (62, 66)),
    "mouth width": (_LEFT, (54,), (48,)),
    "upper lip width": (_LEFT, (53,), (49,)),
    "lower lip width": (_LEFT, (55,), (59,)),
    "mouth opening": (_UP, (62, 63), (65, 66)),
    "upper lip thickness": (_UP, (51, 52), (62, 63)),
    "lower lip thickness": (_UP, (65, 66), (56, 57)),
    "lower lip curve": (_UP, (55,), (57,)),
    "chin height": (_UP, (8, 9), _NOSE_BASE),
    "chin length": (_UP, (56, 57), (8, 9)),
    "cheek width": (_LEFT, (12, 13), (3, 4)),
    "jaw width": (_LEFT, (10, 11), (5, 6)),
}
# Half ellipses: the two ends of the long axis, and the landmarks at the top of the arc.
_ARCS = {
    "brow eccentricity": (26, 22, (24,)),
    "upper lid eccentricity": (45, 42, (43, 44)),
    "lower lid eccentricity": (45, 42, (46, 47)),
    "upper lip eccentricity": (54, 48, (51,)),
    "lower lip eccentricity": (54, 48, (57,)),
}
_UNEVEN = ("outer brow height", "eye opening", "corner height")
_ECCENTRICITY = 20.0  # millimetres that an eccentricity of 1 counts as

NAMES = (*_LINEAR, *_ARCS, *(f"uneven {name}" for name in _UNEVEN))
_POINTS = [
    *((*one, *other) for _, one, other in _LINEAR.values()),
    *((one, other, *top) for one, other, top in _ARCS.values()),
    *((*_LINEAR[name][1], *_LINEAR[name][2]) for name in _UNEVEN),
]


def used(lower_face: bool) -> Mask:
    """Mark the features that can be measured on the lower face, or on the whole."""
    return np.array([not lower_face or set(points).isdisjoint(UPPER_FACE) for points in _POINTS])


def _rulers() -> Floats:
    """Make the matrix (136, 2 * rulers) that gives each length in millimetres, left then right."""
    spans = [
        *_LINEAR.values(),
        *((_LEFT, (one,), (other,)) for one, other, _ in _ARCS.values()),
        *((_UP, top, (one, other)) for one, other, top in _ARCS.values()),
    ]
    left = np.zeros((len(spans), ibug.COUNT, 2))
    for ruler, (axis, one, other) in zip(left, spans, strict=True):
        ruler[list(one), axis] += 1 / len(one)
        ruler[list(other), axis] -= 1 / len(other)
    both = np.concatenate([left, left[:, ibug.MIRROR] * [-1, 1]])
    return np.ascontiguousarray(both.reshape(len(both), -1).T / anatomy.MILLIMETRE)


_RULERS = _rulers()
_LONG = slice(len(_LINEAR), len(_LINEAR) + len(_ARCS))
_SHORT = slice(_LONG.stop, None)
_UNEVEN_AT = np.array([NAMES.index(name) for name in _UNEVEN])
_SIGNED = len(NAMES) - len(_UNEVEN)


def measure(faces: Floats) -> Floats:
    """Measure the features (n, len(NAMES)) of frontal faces (n, 68, 2), in millimetres.

    The uneven ones still have their sign, which `change` takes away.
    """
    sides = (faces.reshape(len(faces), -1) @ _RULERS).reshape(len(faces), 2, -1)
    a, b = np.maximum(sides[..., _LONG] / 2, 1e-9), sides[..., _SHORT]
    sides[..., _LONG] = _ECCENTRICITY * np.sqrt(np.maximum(a * a - b * b, 0.0)) / a
    left, right = sides[:, 0, :_SIGNED], sides[:, 1, :_SIGNED]
    both: Floats = np.concatenate([left + right, (left - right)[:, _UNEVEN_AT]], axis=1) / 2
    return both


def change(features: Floats, rest: Floats) -> Floats:
    """Subtract the features at rest from features (n, len(NAMES)). Uneven ones lose their sign."""
    moved = features - rest
    moved[:, _SIGNED:] = np.abs(moved[:, _SIGNED:])
    return moved


def brow_lift(changes: Floats) -> Floats:
    """How far the inner and the outer brows (..., 2) rise in changes (..., 68, 2 or 3)."""
    lift: Floats = changes[..., -1][..., [[20, 21, 22, 23], [17, 18, 25, 26]]].mean(axis=-1)
    return lift
