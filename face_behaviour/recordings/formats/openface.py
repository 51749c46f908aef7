"""OpenFace CSV: 2D or 3D landmarks, action units, head and gaze, for one face or several."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
from scipy.spatial.transform import Rotation

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError
from face_behaviour.face import facs
from face_behaviour.face.frame import Frame
from face_behaviour.files.table import Table
from face_behaviour.recordings import clock, columns, landmarks
from face_behaviour.recordings.clip import Recording, stack_marked_frames
from face_behaviour.recordings.options import ReadOptions

log = logging.getLogger(__name__)

LEAST_CONFIDENCE = 0.5
_FULL_INTENSITY = 5.0  # FACS scores from A to E
_UNIT = re.compile(r"au_?(\d{1,9})_?([rc])")
_WRITTEN = (
    *("frame", "timestamp", "gaze_angle_x", "gaze_angle_y", "pose_Rx", "pose_Ry", "pose_Rz"),
    *(f"AU{unit:02d}_r" for unit in facs.UNITS),
)


def recognises(keys: list[str]) -> bool:
    """Whether a header is OpenFace's. Every group of its columns is optional."""
    tracked = "x_67" in keys and "x_68" not in keys and ("success" in keys or "confidence" in keys)
    return tracked or any(map(_UNIT.fullmatch, keys))


def read(table: Table, options: ReadOptions) -> Recording:
    """Read the rows of one face. Landmarks have depth if the table has the 3D columns."""
    frames = clock.frame_numbers(table)
    ids = table.values("face_id")
    rows = columns.one_face(
        table, table.values("timestamp") if frames is None else frames, ids, options.face
    )
    if columns.has_shapes(table.keys):
        weights: Floats | None = columns.weights(table)
    else:
        weights = _action_units(table, options, from_zero=frames is not None and frames[0] == 0)
    points, names = landmarks.read(table, options)
    if points is None and weights is None:
        raise FileError(table.source, landmarks.NO_FACE)
    whole = Recording(
        table.source, np.zeros(len(table.lines)), points, names, weights, _angles(table)
    )
    recording = whole.cut(rows, clock.times(table, options, rows))
    failed = np.zeros(len(table.lines), dtype=bool)
    for name, least in (("success", 1.0), ("confidence", LEAST_CONFIDENCE)):
        if (values := table.values(name)) is not None:
            failed |= ~(values >= least)
    for part in (recording.landmarks, recording.weights, recording.angles):
        if part is not None:
            part[failed[rows]] = np.nan
    return recording


def _action_units(table: Table, options: ReadOptions, from_zero: bool) -> Floats | None:
    """Intensities where OpenFace gives them, else presence."""
    found = {
        (int(m[1]), m[2]): i for i, name in enumerate(table.keys) if (m := _UNIT.fullmatch(name))
    }
    values = dict(zip(found, table.numbers(list(found.values())).T, strict=True))
    present = {unit: column for (unit, kind), column in values.items() if kind == "c"}
    graded = {unit: column for (unit, kind), column in values.items() if kind == "r"}
    scale = options.au_scale or _FULL_INTENSITY
    # OpenFace itself counts frames from 1, so another program has been at such a file.
    if (
        graded
        and from_zero
        and not options.au_scale
        and not any((c > 1).any() for c in graded.values())
    ):
        log.warning(
            "%s: its action units are taken as 0 to 1; if not, give --au-scale 5", table.source
        )
        scale = 1.0
    return columns.from_action_units(
        {unit: column / scale for unit, column in graded.items()} or present
    )


def _angles(table: Table) -> Floats | None:
    turns = [
        turn for axis in "xyz" if (turn := columns.radians(table, f"pose_r{axis}")) is not None
    ]
    if len(turns) < 3:
        return None
    pose = np.nan_to_num(np.column_stack(turns))
    angles = np.zeros((len(pose), 5))
    # The camera's x, y and z are the face's y, -z and -x.
    angles[:, :3] = Rotation.from_euler("YZX", pose * [1, -1, -1]).as_euler("ZYX")
    for axis, name in enumerate(("gaze_angle_x", "gaze_angle_y")):
        if (gaze := columns.radians(table, name)) is not None:
            angles[:, 3 + axis] = gaze - angles[:, axis]  # OpenFace's is relative to the camera
    return angles


def write(frames: Iterable[Frame], stream: BinaryIO) -> int:
    """Write action units, head and gaze as a camera in front sees them. Returns the row count."""
    times, weights, angles, failed = stack_marked_frames(frames)
    # The camera's x, y and z are the face's y, -z and -x, and the gaze is relative to it.
    pose = Rotation.from_euler("ZYX", angles[:, :3]).as_euler("YZX") * [1, -1, -1]
    gaze = angles[:, 3:] + angles[:, :2]
    numbers = 1 + np.arange(len(times))
    rows = np.column_stack(
        [numbers, times, gaze, pose, _FULL_INTENSITY * facs.to_action_units(weights)]
    )
    styles = dict.fromkeys(_WRITTEN, "%.6f") | {"frame": "%d"}
    if failed.any():
        rows, styles["success"] = np.column_stack([rows, ~failed]), "%d"
    stream.write(",".join(styles).encode() + b"\n")
    np.savetxt(stream, rows + 0.0, list(styles.values()), ",")  # no -0.0
    return len(rows)
