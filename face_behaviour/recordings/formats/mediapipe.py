"""MediaPipe CSV, and any other table of numbered landmarks in an image or of named blendshapes."""

from __future__ import annotations

import logging

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.face import anatomy, ibug
from face_behaviour.face.layout import IBUG68
from face_behaviour.files.table import Table
from face_behaviour.recordings import clock, columns
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.options import ReadOptions
from face_behaviour.tracking.mesh import IBUG_VERTICES

log = logging.getLogger(__name__)

MESH_SIZES = (468, 478)  # without and with the irises

_ASPECTS = (9 / 16, 3 / 4, 1.0, 4 / 3, 16 / 9)
_FEWEST_POINTS = 3


def recognises(keys: list[str]) -> bool:
    """Whether a header has numbered landmarks or blendshapes."""
    return _has_points(keys) or columns.has_shapes(keys)


def read(table: Table, options: ReadOptions) -> Recording:
    """Read the rows of one face. Of the whole mesh, the 68 iBUG landmarks are kept."""
    ids, frames = table.values("face_id", "face_index", "face"), clock.frame_numbers(table)
    if frames is None and ids is not None:
        frames = table.values("timestamp", "timestamp_ms", "time")
    rows = columns.one_face(table, frames, ids, options.face)
    numbers = sorted({point for point, _ in columns.numbered_points(table.keys)})
    if len(numbers) in MESH_SIZES:
        numbers = [numbers[vertex] for vertex in IBUG_VERTICES]
    landmarks, names = None, tuple[str, ...]()
    if _has_points(table.keys):
        points = columns.coordinates(table, numbers)
        landmarks = columns.from_image(_in_proportion(points, table.source, options.aspect))
        names = IBUG68.points if len(numbers) == ibug.COUNT else tuple(map(str, numbers))
    weights = columns.weights(table) if columns.has_shapes(table.keys) else None
    if weights is not None and len(weights) > 1 and "_neutral" in table.keys:
        weights[~weights.any(axis=1)] = np.nan  # MediaPipe never scores a face all zeros
    whole = Recording(table.source, np.zeros(len(table.lines)), landmarks, names, weights)
    return whole.cut(rows, clock.times(table, options, rows))


def _has_points(keys: list[str]) -> bool:
    return len(columns.numbered_points(keys)) >= 2 * _FEWEST_POINTS


def _in_proportion(points: Floats, source: str, aspect: float | None) -> Floats:
    """Undo the stretch of coordinates that go from 0 to 1 across the image and down it."""
    seen = points[np.isfinite(points).all(axis=(1, 2))]
    if aspect is None and len(seen) and points.shape[1] == ibug.COUNT:
        centre, extent = seen[0, :, :2].mean(axis=0), np.ptp(seen[0, :, :2], axis=0)
        if ((centre > extent / 4) & (centre < 1) & (extent > 0) & (extent < 1.5)).all():
            _, width, height = np.ptp(anatomy.NEUTRAL, axis=0)
            measured = width / height * extent[1] / extent[0]
            aspect = min(_ASPECTS, key=lambda usual: abs(np.log(usual / measured)))
            log.warning(
                "%s: its landmarks go from 0 to 1, and by the shape of the face the image's width "
                "is taken as %.2f times its height; if not, give --aspect", source, aspect,
            )  # fmt: skip
    return points if aspect is None else points * [aspect, 1.0, aspect]
