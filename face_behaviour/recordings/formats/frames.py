"""This package's own CSV: a row of landmarks, weights, angles and joints for each frame."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError
from face_behaviour.face.frame import ANGLES, CHANNELS, Frame
from face_behaviour.files.table import Table, find_column
from face_behaviour.recordings import clock, columns
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.options import ReadOptions

_BLOCK = 128  # frames that are formatted at once
_DECIMALS = 6
_JOINT_DECIMALS = 9  # these keep a joint's acceleration, a second difference, measurable
_LARGEST = 2.0**62  # that 64-bit arithmetic holds, with its decimals


def recognises(keys: list[str]) -> bool:
    """Whether a header is the project's own. Other programs also name a column `landmark_0_x`."""
    return "landmark_0_z" in keys and all(find_column(name, keys) is not None for name in ANGLES)


def read(table: Table, options: ReadOptions) -> Recording:
    """Read the frames. Their landmarks are in metres along the face's axes already."""
    count = 1 + max(point for point, _ in columns.numbered_points(table.keys))
    return Recording(
        table.source,
        clock.times(table, options),
        columns.coordinates(table, range(count)),
        tuple(map(str, range(count))),
        columns.weights(table) if columns.has_shapes(table.keys) else None,
        table.numbers([table.column(name) or 0 for name in ANGLES]),
        aligned=True,
    )


def write(
    frames: Iterable[Frame],
    stream: BinaryIO,
    joints: Sequence[str] = (),
    positions: Callable[[Frame], Floats] | None = None,
) -> int:
    """Write frames, and return how many. `positions` gives a frame's value for each of `joints`."""
    count, remaining = 0, iter(frames)
    while block := list(islice(remaining, _BLOCK)):
        if not count:
            stream.write(_header(len(block[0].landmarks), joints))
        faces = [np.concatenate([f.landmarks.ravel(), f.weights, f.angles]) for f in block]
        cells = [
            _cells(np.array([[f.time] for f in block]), _DECIMALS),
            _cells(np.array(faces), _DECIMALS),
        ]
        if positions:
            cells.append(_cells(np.array([positions(f) for f in block]), _JOINT_DECIMALS))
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


def _header(landmarks: int, joints: Iterable[str]) -> bytes:
    points = (f"landmark_{index}_{axis}" for index in range(landmarks) for axis in "xyz")
    text = io.StringIO()
    names = ["timestamp", *points, *CHANNELS, *(f"joint_{name}" for name in joints)]
    csv.writer(text, lineterminator="\n").writerow(names)
    return text.getvalue().encode()
