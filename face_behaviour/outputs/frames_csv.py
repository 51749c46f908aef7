"""The frames CSV. `recordings.frames` reads it again."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable
from typing import BinaryIO

import numpy as np

from face_behaviour.face.frame import CHANNELS, Frame
from face_behaviour.outputs.servos import Servos


def write_csv(frames: Iterable[Frame], stream: BinaryIO, servos: Servos | None = None) -> int:
    """Write frames, with a column for each joint if `servos` is given. Returns how many."""
    count, template = 0, b""
    for count, frame in enumerate(frames, 1):
        joints = () if servos is None else servos.follow(frame)
        values = np.concatenate(
            [[frame.time], frame.landmarks.ravel(), frame.weights, frame.angles, joints]
        )
        if count == 1:
            stream.write(
                _header(len(frame.landmarks), () if servos is None else servos.head.joints)
            )
            # Nine decimals keep a joint's acceleration, a second difference, measurable.
            template = (
                b",".join([b"%.6f"] * (len(values) - len(joints)) + [b"%.9f"] * len(joints)) + b"\n"
            )
        stream.write(template % tuple(values.tolist()))
    return count


def _header(landmarks: int, joints: Iterable[str]) -> bytes:
    points = (f"landmark_{index}_{axis}" for index in range(landmarks) for axis in "xyz")
    text = io.StringIO()
    names = ["timestamp", *points, *CHANNELS, *(f"joint_{name}" for name in joints)]
    csv.writer(text, lineterminator="\n").writerow(names)
    return text.getvalue().encode()
