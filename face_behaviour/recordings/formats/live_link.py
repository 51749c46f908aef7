"""Live Link Face CSV: ARKit weights, head and eyes, by timecode."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import BinaryIO

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError, quote
from face_behaviour.face import arkit
from face_behaviour.face.frame import Frame
from face_behaviour.files.table import Table, find_column
from face_behaviour.recordings import clock, columns
from face_behaviour.recordings.clip import Recording, stack_frames
from face_behaviour.recordings.options import ReadOptions

_TIMECODE = re.compile(r"(\d{1,9}):(\d{1,9}):(\d{1,9})[:;](\d{1,9}(?:[.,]\d+)?)")
_RATES = (24, 25, 30, 50, 60, 120)
DAY = 86400  # seconds, after which a timecode starts again
RATE = 60  # at which a written timecode counts frames, however many there are
_TICKS = 1000  # in a frame of the CSV's timecode
_TELLING_FRAME = 50  # the first that none of the usual rates below 60 has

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
    """Whether a header is Live Link Face's."""
    return find_column("timecode", keys) is not None and columns.has_shapes(keys)


def read(table: Table, options: ReadOptions) -> Recording:
    """Read the weights and the angles, at the times of the timecode."""
    weights = columns.weights(table)
    angles = np.zeros((len(weights), len(_ANGLES)))
    for axis, parts in enumerate(_ANGLES):
        for name, share in parts.items():
            if (values := table.values(name)) is not None:
                angles[:, axis] += share * values
    times = clock.strictly_rising(_seconds(table, options.fps), table.source, table.lines)
    return Recording(table.source, times, weights=weights, angles=angles)


def _seconds(table: Table, fps: float | None) -> Floats:
    fields = []
    for line, text in zip(table.lines, table.texts(table.column("timecode") or 0), strict=True):
        match = _TIMECODE.fullmatch(text)
        if match is None:
            raise FileError(table.source, f"the timecode {quote(text)} is not HH:MM:SS:FF", line)
        fields.append([float(part.replace(",", ".")) for part in match.groups()])
    whole, frames = np.array(fields)[:, :3] @ [3600, 60, 1], np.array(fields)[:, 3]
    whole[1:] += DAY * np.cumsum(np.diff(whole) < -DAY / 2)  # past midnight
    rate = fps or _timecode_rate(whole, frames, table.source)
    if (beyond := frames >= np.ceil(rate)).any():
        problem = f"frame {int(frames[beyond][0])} does not exist at {rate:g} frames a second"
        raise FileError(
            table.source,
            f"{problem}; give the timecode's rate with --fps",
            table.lines[beyond.argmax()],
        )
    seconds: Floats = whole + frames / rate
    return seconds


def _timecode_rate(whole: Floats, frames: Floats, source: str) -> float:
    """The rate is not stored. It shows where the frame count starts again at a new second."""
    rates = [rate for rate in _RATES if rate > frames.max()]
    within, across = np.diff(frames)[np.diff(whole) == 0], np.diff(frames)[np.diff(whole) == 1]
    if len(within) and len(across):
        step = float(np.median(within))
        if fitting := [rate for rate in rates if (np.abs(across + rate - step) < 0.5).any()]:
            return fitting[0]
    if len(frames) == 1 or rates[:1] == [60]:
        return 60.0
    raise FileError(source, "the rate of its timecode cannot be told from the file; give --fps")


def write(frames: Iterable[Frame], stream: BinaryIO) -> int:
    """Write frames at their own times. Returns how many."""
    times, weights, angles = stack_frames(frames)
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
    for tick, row in zip(ticks.tolist(), rows, strict=True):
        stream.write(template % (_timecode(tick), rows.shape[1], *row.tolist()))
    return len(rows)


def capitalised(name: str) -> str:
    """`JawOpen` for `jawOpen`."""
    return name[0].upper() + name[1:]


def _timecode(ticks: int) -> bytes:
    frames, tick = divmod(ticks, _TICKS)
    seconds, frame = divmod(frames, RATE)
    minutes, second = divmod(seconds, 60)
    return b"%02d:%02d:%02d:%02d.%03d" % (*divmod(minutes, 60), second, frame, tick)
