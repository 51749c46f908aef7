"""Py-Feat CSV: 2D landmarks and action units, with a row for each face in each frame."""

from __future__ import annotations

import re

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.files.table import Table, find_column
from face_behaviour.recordings import clock, columns
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.options import ReadOptions

_UNIT = re.compile(r"au_?(\d{1,9})")


def recognises(keys: list[str]) -> bool:
    """Whether a header is Py-Feat's."""
    return find_column("face_rect_x", keys) is not None


def read(table: Table, options: ReadOptions) -> Recording:
    """Read the rows of one face. Faces have no ids, and are numbered from the image's left."""
    frames = clock.frame_numbers(table)
    lefts = table.values("face_rect_x")
    places = None if frames is None or lefts is None else _places(frames, lefts)
    rows = columns.one_face(table, frames, places, options.face)
    units = {int(m[1]): i for i, name in enumerate(table.keys) if (m := _UNIT.fullmatch(name))}
    intensities = table.numbers(list(units.values())).T / (options.au_scale or 1.0)
    weights = columns.from_action_units(dict(zip(units, intensities, strict=True)))
    return columns.ibug_recording(table, options, rows, weights, angles=None)


def _places(frames: Floats, lefts: Floats) -> Floats:
    """For each row, how many faces of its frame are further left."""
    order = np.lexsort((lefts, frames))
    places = np.empty(len(frames))
    places[order] = np.arange(len(frames)) - np.searchsorted(frames[order], frames[order])
    return places
