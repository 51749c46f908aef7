"""This package's own CSV: a row of landmarks, weights, angles and joints for each frame."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError
from face_behaviour.face import anatomy, arkit, ibug
from face_behaviour.face.frame import ANGLES, CHANNELS, Frame
from face_behaviour.files.table import Table, find_column
from face_behaviour.recordings import clock, columns
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.formats import mediapipe
from face_behaviour.recordings.options import ReadOptions

_MEASURED = "measured"
_OWN = re.compile(rf"timestamp|landmark_\d\d?_[xyz]|joint_.*|{_MEASURED}|{'|'.join(ANGLES)}")
_CHIN, _CHIN_REACH = 8, 0.05  # a landmark, and the metres by which it may be off the built-in one
_BLOCK = 128  # frames that are formatted at once
_DECIMALS = 6
_JOINT_DECIMALS = 9  # these keep a joint's acceleration, a second difference, measurable
_LARGEST = 2.0**62  # that 64-bit arithmetic holds, with its decimals


def recognises(keys: list[str]) -> bool:
    """Whether a header may be the project's own, perhaps less some columns that a user deleted."""
    others = (key for key in keys if not _OWN.fullmatch(key) and arkit.shape_index(key) is None)
    return "landmark_0_z" in keys and (
        _has_angles(keys) or ("landmark_67_z" in keys and not any(others))
    )


def read(table: Table, options: ReadOptions) -> Recording:
    """Read the frames. Their landmarks are in metres along the face's axes already."""
    if not _has_angles(table.keys) and not _is_aligned(table):
        return mediapipe.read(table, options)  # other programs also name a column `landmark_0_x`
    count = 1 + max(point for point, _ in columns.numbered_points(table.keys))
    landmarks = columns.coordinates(table, range(count))
    weights = columns.weights(table) if columns.has_shapes(table.keys) else None
    angles = np.zeros((len(landmarks), len(ANGLES)))
    for axis, name in enumerate(ANGLES):
        if (values := columns.radians(table, name)) is not None:
            angles[:, axis] = values
    if (measured := table.values(_MEASURED)) is not None:
        parts = [part for part in (landmarks, weights, angles) if part is not None]
        # A row that shows what it lacks keeps the rest. In the others, anything may be bridged.
        lacking = np.any([np.isnan(p).reshape(len(p), -1).any(axis=1) for p in parts], axis=0)
        for part in parts:
            part[(measured == 0) & ~lacking] = np.nan
    times, points = clock.times(table, options), tuple(map(str, range(count)))
    return Recording(table.source, times, landmarks, points, weights, angles, aligned=True)


def _has_angles(keys: list[str]) -> bool:
    return all(find_column(name, keys) is not None for name in ANGLES)


def _is_aligned(table: Table) -> bool:
    """Whether the chin is mostly where an aligned face has it, and no image does."""
    chins = columns.coordinates(table, [_CHIN, ibug.SELLION])[:, 0]
    away = np.linalg.norm(chins - anatomy.NEUTRAL[_CHIN], axis=1)
    return bool((away < _CHIN_REACH).sum() > (away >= _CHIN_REACH).sum())


def write(
    frames: Iterable[Frame],
    stream: BinaryIO,
    joints: Sequence[str] = (),
    positions: Callable[[Frame], Floats] | None = None,
) -> int:
    """Write frames, and return how many. `positions` gives a frame's value for each of `joints`.

    Frames from a recording with failed tracking get a last column, and `nan` in its long gaps.
    """
    count, marked, remaining = 0, False, iter(frames)
    while block := list(islice(remaining, _BLOCK)):
        if not count:
            marked = block[0].measured is not None
            stream.write(_header(len(block[0].landmarks), joints, marked))
        faces = [np.concatenate([f.landmarks.ravel(), f.weights, f.angles]) for f in block]
        cells = [
            _cells(np.array([[f.time] for f in block]), _DECIMALS),
            _cells(np.array(faces), _DECIMALS),
        ]
        for frame, row in zip(block, cells[1], strict=True):
            if frame.held is not None:
                characters = row.reshape(len(frame.held), -1)
                characters[frame.held] = list(b"nan,".rjust(characters.shape[1], b"\0"))
        if positions:
            cells.append(_cells(np.array([positions(f) for f in block]), _JOINT_DECIMALS))
        if marked:
            marks = [list(b"0," if frame.measured is False else b"1,") for frame in block]
            cells.append(np.array(marks, np.uint8))
        text = np.hstack(cells)
        text[:, -1] = ord("\n")
        stream.write(text.tobytes().replace(b"\0", b""))
        count += len(block)
    return count


def _cells(values: Floats, decimals: int) -> NDArray[np.uint8]:
    """Numbers (rows, columns) as characters (rows, n), with a comma after each and 0 for padding.

    Formatting them one by one would be a third of a simulation's time.
    """
    scaled = np.rint(values * 10**decimals)
    if not (np.abs(scaled) < _LARGEST).all():
        raise InputError("a frame has a number that is not finite, or is too large to write")
    largest = int(np.abs(scaled).max())
    digits = np.abs(scaled).astype(np.int32 if largest < 2**31 else np.int64)  # twice as fast
    places = max(len(str(largest)), decimals + 1)
    text = np.zeros((places + 3, *values.shape), dtype=np.uint8)
    text[0], text[-decimals - 2], text[-1] = (scaled < 0) * ord("-"), ord("."), ord(",")
    for digit in range(places):
        higher = digits // 10
        shown = (digits > 0) | (digit <= decimals)
        text[-2 - digit - (digit >= decimals)] = (digits - 10 * higher + ord("0")) * shown
        digits = higher
    return text.transpose(1, 2, 0).reshape(len(values), -1)


def _header(landmarks: int, joints: Iterable[str], marked: bool) -> bytes:
    points = (f"landmark_{index}_{axis}" for index in range(landmarks) for axis in "xyz")
    text = io.StringIO()
    names = ["timestamp", *points, *CHANNELS, *(f"joint_{name}" for name in joints)]
    csv.writer(text, lineterminator="\n").writerow(names + [_MEASURED] * marked)
    return text.getvalue().encode()
