"""Frames gathered into arrays, for formats that must know them all before the first is written."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError
from face_behaviour.face import arkit
from face_behaviour.face.frame import CHANNELS, Frame


class Take(NamedTuple):
    """Seconds (frames,) from the first frame, weights (frames, 52) and angles (frames, 5)."""

    times: Floats
    weights: Floats
    angles: Floats


def gather(frames: Iterable[Frame]) -> Take:
    """All of the frames, without their landmarks."""
    values = array("d")
    for frame in frames:
        values.frombytes(np.concatenate([[frame.time], frame.weights, frame.angles]).tobytes())
    if not values:
        raise InputError("there are no frames to write")
    rows = np.frombuffer(values).reshape(-1, 1 + len(CHANNELS))
    return Take(rows[:, 0] - rows[0, 0], *np.split(rows[:, 1:], [arkit.COUNT], axis=1))
