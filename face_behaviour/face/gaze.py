"""The gaze as two angles, and as the eight `eyeLook` weights that repeat it."""

from __future__ import annotations

import numpy as np

from face_behaviour.core.arrays import Floats, clip, within
from face_behaviour.face import arkit

FULL_LOOK = 0.61  # radians at a weight of 1, as Live Link Face's exports have it

# Yaw and pitch of each weight, in the order of `arkit.GAZE`: down, in, out and up for each eye.
_DIRECTIONS = np.array([(0, 1), (-1, 0), (1, 0), (0, -1), (0, 1), (1, 0), (-1, 0), (0, -1)])
_WEIGHT_PER_RADIAN = _DIRECTIONS.T / FULL_LOOK


def look_weights(gaze: Floats) -> Floats:
    """Convert yaw and pitch (..., 2) to the weights (..., 8) of the shapes at `arkit.GAZE`."""
    return clip(gaze @ _WEIGHT_PER_RADIAN, 0.0, 1.0)


def look_weights_of(yaw: float, pitch: float) -> tuple[float, ...]:
    """`look_weights` for one frame, at a third of the cost."""
    across, along = within(yaw / FULL_LOOK, -1.0, 1.0), within(pitch / FULL_LOOK, -1.0, 1.0)
    left, right = (across, 0.0) if across >= 0 else (0.0, -across)
    down, up = (along, 0.0) if along >= 0 else (0.0, -along)
    return down, right, left, up, down, left, right, up


def gaze_angles(weights: Floats) -> Floats:
    """Convert weights (..., 52) to the gaze's yaw and pitch (..., 2), as the mean of both eyes."""
    angles: Floats = weights[..., arkit.GAZE] @ _DIRECTIONS * (FULL_LOOK / 2)
    return angles
