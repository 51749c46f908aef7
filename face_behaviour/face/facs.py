"""Action units of the Facial Action Coding System, as ARKit blendshapes."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from face_behaviour.arrays import Floats, read_only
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
