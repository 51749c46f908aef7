"""Action units, head and gaze in OpenFace's columns. `recordings.openface` reads them again."""

from __future__ import annotations

from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
from scipy.spatial.transform import Rotation

from face_behaviour.avatars.take import gather
from face_behaviour.face import facs
from face_behaviour.face.frame import Frame

FULL_INTENSITY = 5.0  # FACS scores from A to E

_COLUMNS = (
    *("frame", "timestamp", "gaze_angle_x", "gaze_angle_y", "pose_Rx", "pose_Ry", "pose_Rz"),
    *(f"AU{unit:02d}_r" for unit in facs.UNITS),
)


def write_facs(frames: Iterable[Frame], stream: BinaryIO) -> int:
    """Write frames, as a camera in front of the resting head sees them. Returns how many."""
    times, weights, angles = gather(frames)
    # The camera's x, y and z are the face's y, -z and -x, and the gaze is relative to it.
    pose = Rotation.from_euler("ZYX", angles[:, :3]).as_euler("YZX") * [1, -1, -1]
    gaze = angles[:, 3:] + angles[:, :2]
    numbers = 1 + np.arange(len(times))
    rows = np.column_stack(
        [numbers, times, gaze, pose, FULL_INTENSITY * facs.to_action_units(weights)]
    )
    stream.write(",".join(_COLUMNS).encode() + b"\n")
    np.savetxt(stream, rows + 0.0, ["%d"] + ["%.6f"] * (len(_COLUMNS) - 1), ",")  # no -0.0
    return len(rows)
