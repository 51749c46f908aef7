"""Marker CSV: `Chin_x`, `Chin_y` and perhaps `Chin_z` for each named marker."""

from __future__ import annotations

import re

import numpy as np

from face_behaviour.core.errors import FileError
from face_behaviour.files.table import Table
from face_behaviour.recordings import clock
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.options import ReadOptions

_COLUMN = re.compile(r"(.+)[_.:]([xyz])")
_FEWEST_MARKERS = 3


def recognises(keys: list[str]) -> bool:
    """Whether a header names markers."""
    return sum(bool(_COLUMN.fullmatch(name)) for name in keys) >= 2 * _FEWEST_MARKERS


def read(table: Table, options: ReadOptions) -> Recording:
    """Read markers whose x is to the face's left, y up and z forward, as in animation tools."""
    found = {(m[1], m[2]): i for i, name in enumerate(table.keys) if (m := _COLUMN.fullmatch(name))}
    markers = list(dict.fromkeys(marker for marker, _ in found))
    axes = "xyz" if any(axis == "z" for _, axis in found) else "xy"
    for marker in markers:
        for axis in axes:
            if (marker, axis) not in found:
                raise FileError(table.source, f"has no column for {axis} of the marker {marker!r}")
    values = np.zeros((len(table.lines), len(markers), 3))
    columns = [found[marker, axis] for marker in markers for axis in axes]
    values[..., : len(axes)] = table.numbers(columns).reshape(len(values), len(markers), -1)
    names = tuple(table.names[found[marker, "x"]][:-1].rstrip("_.: -") for marker in markers)
    return Recording(table.source, clock.times(table, options), values[..., [2, 0, 1]], names)
