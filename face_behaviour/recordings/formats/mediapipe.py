"""MediaPipe CSV, and any other table of numbered landmarks in an image or of named blendshapes."""

from __future__ import annotations

import numpy as np

from face_behaviour.files.table import Table
from face_behaviour.recordings import clock, columns, landmarks
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.options import ReadOptions


def recognises(keys: list[str]) -> bool:
    """Whether a header has numbered landmarks or blendshapes."""
    return landmarks.has_points(keys) or columns.has_shapes(keys)


def read(table: Table, options: ReadOptions) -> Recording:
    """Read the rows of one face. Of the whole mesh, the 68 iBUG landmarks are kept."""
    ids, frames = table.values("face_id", "face_index", "face"), clock.frame_numbers(table)
    if frames is None and ids is not None:
        frames = table.values("timestamp", "timestamp_ms", "time")
    rows = columns.one_face(table, frames, ids, options.face)
    points, names = landmarks.read(table, options)
    weights = columns.weights(table) if columns.has_shapes(table.keys) else None
    if weights is not None and len(weights) > 1 and "_neutral" in table.keys:
        weights[~weights.any(axis=1)] = np.nan  # MediaPipe never scores a face all zeros
    whole = Recording(table.source, np.zeros(len(table.lines)), points, names, weights)
    return whole.cut(rows, clock.times(table, options, rows))
