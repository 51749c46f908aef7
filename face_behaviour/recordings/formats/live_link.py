"""Live Link Face CSV, and any other table of ARKit weights by time code, as Audio2Face-3D's is."""

from __future__ import annotations

from collections.abc import Iterable
from typing import BinaryIO

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.face import arkit
from face_behaviour.face.frame import Frame
from face_behaviour.files.table import Table, find_column
from face_behaviour.recordings import clock, columns, landmarks
from face_behaviour.recordings.clip import Recording, stack_marked_frames
from face_behaviour.recordings.options import ReadOptions

RATE = 60  # at which a written timecode counts frames, however many there are
_TICKS = 1000  # in a frame of the CSV's timecode
_TELLING_FRAME = 50  # the first that none of the usual rates below 60 has

# Audio2Face-3D multiplies each weight by its user's gain, and by default does not clamp it.
_AUDIO2FACE, _MOST_GAIN = "blendshapes.", 5.0

# The app's CSV has these two pairs the other way round than its packets.
_TWINS = {"jawLeft": "jawRight", "mouthLeft": "mouthRight"}
_TWINS |= {right: left for left, right in _TWINS.items()}
_CSV_SHAPES = [_TWINS.get(name, name) for name in arkit.NAMES]

# The columns that follow the weights.
ROTATIONS = tuple(
    part + axis for part in ("Head", "LeftEye", "RightEye") for axis in ("Yaw", "Pitch", "Roll")
)

# The columns that make each angle. The app's yaw is positive to the face's right. Its pitch is
# positive upwards for the head, but downwards for the eyes. docs/avatars.md gives the sources.
_ANGLES = (
    {"headyaw": -1.0},
    {"headpitch": -1.0},
    {"headroll": 1.0},
    {"lefteyeyaw": -0.5, "righteyeyaw": -0.5},
    {"lefteyepitch": 0.5, "righteyepitch": 0.5},
)
_SIGNS = np.sign([[parts.get(name.lower(), 0.0) for name in ROTATIONS] for parts in _ANGLES])


def to_rotations(angles: Floats) -> Floats:
    """The app's `ROTATIONS` (..., 9) for the head and the gaze (..., 5)."""
    rotations: Floats = angles @ _SIGNS
    return rotations


def recognises(keys: list[str]) -> bool:
    """Whether a header has a time code and blendshapes."""
    return find_column("timecode", keys) is not None and columns.has_shapes(keys)


def read(table: Table, options: ReadOptions) -> Recording:
    """Read the weights and any angles, at the times of the time code."""
    times = clock.times(table, options, column=table.column("timecode"))
    points, names = landmarks.read(table, options)
    return Recording(table.source, times, points, names, _weights(table), _angles(table))


def _weights(table: Table) -> Floats:
    named = [i for i, key in enumerate(table.keys) if key.startswith(_AUDIO2FACE)]
    values = table.numbers(named)
    if not named or (values > _MOST_GAIN).any():
        return columns.weights(table)
    return columns.by_name([table.names[i] for i in named], np.minimum(values, 1.0), table.source)


def _angles(table: Table) -> Floats | None:
    """The angles (rows, 5), or None if the table leaves the gaze to its weights and has no head."""
    found = [
        (axis, share * values)
        for axis, parts in enumerate(_ANGLES)
        for name, share in parts.items()
        if (values := columns.radians(table, name)) is not None
    ]
    angles = np.zeros((len(table.lines), len(_ANGLES)))
    for axis, part in found:
        angles[:, axis] += part
    return angles if angles.any() or table.column("lefteyeyaw") is not None else None


def write(frames: Iterable[Frame], stream: BinaryIO) -> int:
    """Write frames at their own times. Returns how many.

    A frame that was not measured has a count of 0, but all its cells: Unreal stops at a short row.
    """
    times, weights, angles, failed = stack_marked_frames(frames)
    ticks = np.rint(times * RATE * _TICKS).astype(np.int64)
    # The rate is not stored, so some row must be late enough in its second to show it.
    if (ticks // _TICKS % RATE).max() < _TELLING_FRAME:
        ticks += _TELLING_FRAME * _TICKS
    names = ["Timecode", "BlendShapeCount", *map(capitalised, _CSV_SHAPES), *ROTATIONS]
    stream.write(",".join(names).encode() + b"\n")
    rows = np.hstack(
        [weights[:, [arkit.INDEX[name] for name in _CSV_SHAPES]], to_rotations(angles)]
    )
    template = b"%s,%d" + b",%.6f" * rows.shape[1] + b"\n"
    for tick, count, row in zip(ticks.tolist(), ~failed * rows.shape[1], rows, strict=True):
        stream.write(template % (_timecode(tick), count, *row.tolist()))
    return len(rows)


def capitalised(name: str) -> str:
    """`JawOpen` for `jawOpen`."""
    return name[0].upper() + name[1:]


def _timecode(ticks: int) -> bytes:
    frames, tick = divmod(ticks, _TICKS)
    seconds, frame = divmod(frames, RATE)
    minutes, second = divmod(seconds, 60)
    return b"%02d:%02d:%02d:%02d.%03d" % (*divmod(minutes, 60), second, frame, tick)
