"""Action units of the Facial Action Coding System, to and from ARKit blendshapes."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from face_behaviour.core.arrays import Floats, clip, read_only
from face_behaviour.face import arkit

# Each unit at full intensity. A name stands for every shape that starts with it.
_UNITS = {
    1: {"browInnerUp": 1.0},
    2: {"browOuterUp": 1.0},
    4: {"browDown": 1.0},
    5: {"eyeWide": 1.0},
    6: {"cheekSquint": 1.0, "eyeSquint": 0.3},
    7: {"eyeSquint": 1.0},
    9: {"noseSneer": 1.0},
    10: {"mouthUpperUp": 1.0},
    12: {"mouthSmile": 1.0},
    14: {"mouthDimple": 1.0},
    15: {"mouthFrown": 1.0},
    16: {"mouthLowerDown": 1.0},
    17: {"mouthShrugLower": 1.0},
    18: {"mouthPucker": 1.0},
    20: {"mouthStretch": 1.0},
    22: {"mouthFunnel": 1.0},
    23: {"mouthPress": 0.6, "mouthPucker": 0.2},
    24: {"mouthPress": 1.0},
    25: {"mouthLowerDown": 0.45, "mouthUpperUp": 0.2},
    26: {"jawOpen": 0.5},
    27: {"jawOpen": 1.0},
    28: {"mouthRoll": 1.0},
    43: {"eyeBlink": 1.0},
    45: {"eyeBlink": 1.0},
}


def _weights(shapes: Mapping[str, float]) -> Floats:
    weights = np.zeros(arkit.COUNT)
    for prefix, weight in shapes.items():
        weights[arkit.starting(prefix)] = weight
    return read_only(weights)


ACTION_UNITS = {unit: _weights(shapes) for unit, shapes in _UNITS.items()}  # each (52,)

# What `to_action_units` gives. One frame cannot tell shut eyes (43) from a blink (45).
UNITS: tuple[int, ...] = tuple(unit for unit in _UNITS if unit != 43)

_AT = {unit: place for place, unit in enumerate(UNITS)}
_LEADS = np.array([_weights(dict([next(iter(_UNITS[unit].items()))])) for unit in UNITS])
_ALONE = (_LEADS / (_LEADS**2).sum(axis=1, keepdims=True)).T  # each unit by its first shape only

# The units that also pull the shapes of other units: which, and by how much.
_SHARED = {
    unit: [(_AT[other], float(ACTION_UNITS[unit] @ _ALONE[:, _AT[other]])) for other in others]
    for unit, others in {6: (7,), 23: (24, 18), 25: (16, 10), 26: (27,)}.items()
}
_COMPOUND = (23, 25)  # they have no shape of their own, and show only where all of theirs do


def to_action_units(weights: Floats) -> Floats:
    """Convert weights (..., 52) to intensities (..., len(UNITS)), 0 to 1, averaging both sides.

    Where two units share a shape, the more particular one takes its part first and the other gets
    the rest, so that the sum of the units makes the same face again. The jaw drops (26) as far as
    half open, and only what is beyond that is a stretch (27).
    """
    units: Floats = weights @ _ALONE
    for unit, shares in _SHARED.items():
        taken = np.minimum(units[..., _AT[unit]], 1.0)
        if unit in _COMPOUND:
            for other, share in shares:
                taken = np.minimum(taken, units[..., other] / share)
        units[..., _AT[unit]] = taken
        for other, share in shares:
            units[..., other] -= share * taken
    return clip(units, 0.0, 1.0)
