"""Py-Feat CSV: landmarks, action units and perhaps blendshapes, for each face in each frame.

Its head pose is not read, since the unit and the order of the angles differ between its detectors.
The landmarks show the same pose.
"""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError
from face_behaviour.face.layout import IBUG68
from face_behaviour.files.table import Table, find_column
from face_behaviour.recordings import clock, columns, landmarks
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.options import ReadOptions
from face_behaviour.tracking.mesh import IBUG_VERTICES

_UNIT = re.compile(r"au_?(\d{1,9})")
_MESH = [f"mesh_{axis}_{vertex}" for vertex in IBUG_VERTICES for axis in "xyz"]
_CROP = 256  # pixels across the face's box, in which MPDetector gives depth; Detectorv2's is 1
_RATES = (clock.USUAL_FPS, 25, 24, 60, 50, 15, 20, 29.97, 23.976, 59.94)  # the likeliest first
_CERTAIN = 1.04  # the factor between the closest of those that matter, 24 and 25


def recognises(keys: list[str]) -> bool:
    """Whether a header is Py-Feat's."""
    return find_column("face_rect_x", keys) is not None or _MESH[0] in keys


def read(table: Table, options: ReadOptions) -> Recording:
    """Read the rows of one face. Faces have no ids, and are numbered from the image's left."""
    frames = clock.frame_numbers(table)
    inputs = table.column("input")
    restarts = frames is not None and (np.diff(frames) < 0).any()
    if restarts and inputs is not None and len(set(table.texts(inputs))) > 1:
        raise FileError(table.source, "has the rows of several videos; give each its own file")
    lefts = table.values("face_rect_x")
    places = None if frames is None or lefts is None else _places(frames, lefts)
    rows = columns.one_face(table, frames, places, options.face)
    (points, names), weights = _landmarks(table, options), _weights(table, options)
    if points is None and weights is None:
        raise FileError(table.source, landmarks.NO_FACE)
    scores = table.values("face_score")
    for part in (points, weights):
        if part is not None and scores is not None:
            part[scores == 0] = np.nan  # where MPDetector finds no face, it measures a black box
    options = replace(options, fps=options.fps or _rate(table, frames))
    whole = Recording(table.source, np.zeros(len(table.lines)), points, names, weights)
    return whole.cut(rows, clock.times(table, options, rows))


def _landmarks(table: Table, options: ReadOptions) -> tuple[Floats | None, tuple[str, ...]]:
    """Detectorv2 has a mesh with depth beside its 68 flat points, and the mesh is taken."""
    widths = table.values("face_rect_width")
    units = () if widths is None else (widths, widths / _CROP)
    if not set(_MESH) <= set(table.keys):
        return landmarks.read(table, options, units)
    points = table.numbers([table.keys.index(key) for key in _MESH])
    points = points.reshape(len(points), -1, 3)
    return landmarks.in_proportion(points, table.source, options.aspect, units), IBUG68.points


def _weights(table: Table, options: ReadOptions) -> Floats | None:
    """Blendshapes if they were measured, since action units have no sides and fewer shapes."""
    if columns.has_shapes(table.keys) and not np.isnan(weights := columns.weights(table)).all():
        return weights
    units = {int(m[1]): i for i, name in enumerate(table.keys) if (m := _UNIT.fullmatch(name))}
    intensities = table.numbers(list(units.values())).T / (options.au_scale or 1.0)
    return columns.from_action_units(dict(zip(units, intensities, strict=True)))


def _rate(table: Table, frames: Floats | None) -> float | None:
    """The frame rate, from where the whole seconds in `approx_time` turn, if they do."""
    column = table.column("approx_time")
    if column is None or frames is None or clock.time_column(table) is not None:
        return None
    seconds = np.array([clock.clock_seconds(text) for text in table.texts(column)], dtype=float)
    if not (seconds > 0).any():
        return None
    least, most = (frames / (seconds + 1)).max(), (frames[seconds > 0] / seconds[seconds > 0]).min()
    if not 0 < least <= most:
        return None
    rate = next((rate for rate in _RATES if least <= rate <= most), float(least + most) / 2)
    if most > _CERTAIN * least:
        clock.warn_of_rate(table.source, "its times are only whole seconds", rate)
    return rate


def _places(frames: Floats, lefts: Floats) -> Floats:
    """For each row, how many faces of its frame are further left."""
    order = np.lexsort((lefts, frames))
    places = np.empty(len(frames))
    places[order] = np.arange(len(frames)) - np.searchsorted(frames[order], frames[order])
    return places
