"""A table's numbered landmarks in an image: which points they are, and their true proportions."""

from __future__ import annotations

import logging
from collections.abc import Sequence

import numpy as np

from face_behaviour.core.arrays import Floats, Indices
from face_behaviour.face import anatomy, ibug
from face_behaviour.face.layout import IBUG68
from face_behaviour.files.table import Table
from face_behaviour.recordings import columns
from face_behaviour.recordings.options import ReadOptions
from face_behaviour.tracking.mesh import IBUG_VERTICES

log = logging.getLogger(__name__)

MESH_SIZES = (468, 478)  # of MediaPipe's mesh, without and with the irises
NO_FACE = "has no landmarks, and no action unit that moves the face"

_ASPECTS = (9 / 16, 3 / 4, 1.0, 4 / 3, 16 / 9)
_FEWEST_POINTS = 3
_MOST_MEASURED = 200  # frames whose depth is measured
# In 226 clips of 40 people, MediaPipe's faces are 0.96 to 1.17 times as deep as the built-in one.
_USUAL_DEPTH, _DEPTH_SPREAD = 1.07, 1.12
_OTHER_UNIT = 4.0  # times too deep or too shallow, which no tracker's guess at depth is


def has_points(keys: Sequence[str]) -> bool:
    """Whether a header has numbered landmarks."""
    return len(columns.numbered_points(keys)) >= 2 * _FEWEST_POINTS


def read(
    table: Table, options: ReadOptions, depth_units: Sequence[Floats] = ()
) -> tuple[Floats | None, tuple[str, ...]]:
    """Read the landmarks (rows, points, 3), if any, and their names. A mesh gives iBUG's 68.

    Args:
        table: Its x is to the right, its y down and its z away from the camera.
        options: They may give the image's aspect.
        depth_units: For each unit that the tracker may give z in, its size (rows,) in those of x.
    """
    if not has_points(table.keys):
        return None, ()
    numbers = sorted({point for point, _ in columns.numbered_points(table.keys)})
    picked = _ibug_numbers(numbers)
    points = columns.coordinates(table, picked or numbers)
    if not picked:
        aspect = options.aspect or 1.0
        return columns.from_image(points * [aspect, 1.0, aspect]), tuple(map(str, numbers))
    return in_proportion(points, table.source, options.aspect, depth_units), IBUG68.points


def in_proportion(
    points: Floats, source: str, aspect: float | None, depth_units: Sequence[Floats] = ()
) -> Floats:
    """Give image points (rows, 68, 3) one unit along all axes, and turn them to the face's axes."""
    seen = np.flatnonzero(np.isfinite(points).all(axis=(1, 2)))
    if len(seen):
        aspect = aspect or _aspect(points[seen[0]], source)
        points[..., ::2] *= aspect
        measured = seen[:: 1 + len(seen) // _MOST_MEASURED]
        points[..., 2] *= _depth_unit(points, measured, depth_units)[:, None]
    return columns.from_image(points)


def _ibug_numbers(numbers: list[int]) -> list[int] | None:
    """The numbers of iBUG's landmarks, in a set of just those or in MediaPipe's mesh."""
    if len(numbers) in MESH_SIZES and numbers[-1] == len(numbers):  # counted from 1
        return [vertex + 1 for vertex in IBUG_VERTICES]
    if numbers[-1] < max(MESH_SIZES) and set(IBUG_VERTICES) <= set(numbers):
        return list(IBUG_VERTICES)
    return numbers if len(numbers) == ibug.COUNT >= numbers[-1] else None


def _aspect(face: Floats, source: str) -> float:
    """The stretch of coordinates that go from 0 to 1 across the image and down it, or else 1."""
    centre, extent = face[:, :2].mean(axis=0), np.ptp(face[:, :2], axis=0)
    if not ((centre > extent / 4) & (centre < 1) & (extent > 0) & (extent < 1.5)).all():
        return 1.0
    _, width, height = np.ptp(anatomy.NEUTRAL, axis=0)
    measured = width / height * extent[1] / extent[0]
    aspect = min(_ASPECTS, key=lambda usual: abs(np.log(usual / measured)))
    log.warning(
        "%s: its landmarks go from 0 to 1, and by the shape of the face the image's width "
        "is taken as %.2f times its height; if not, give --aspect", source, aspect,
    )  # fmt: skip
    return aspect


def _depth_unit(points: Floats, measured: Indices, units: Sequence[Floats]) -> Floats:
    """The factor (rows,) on z that makes the face as deep as faces are, with its nose in front.

    Scripts often turn x and y into pixels, and leave z as the model gave it. The linear map from
    the built-in face to a seen one has columns of equal length, however the head is turned, if the
    axes have one unit.
    """
    same = np.ones(len(points))
    maps = np.linalg.pinv(anatomy.NEUTRAL - anatomy.NEUTRAL.mean(axis=0)) @ points[measured]
    x, y, z = np.linalg.norm(maps, axis=1).T
    if not (np.ptp(points[measured], axis=1) > 0).all():
        return same
    depths = z / (_USUAL_DEPTH * (x + y) / 2)

    def misfit(unit: Floats) -> float:
        """How many times too deep or too shallow the face is in that unit."""
        depth = float(np.median(depths * unit[measured]))
        return max(depth, 1 / depth) if depth > 0 else np.inf

    best = same if misfit(same) < _DEPTH_SPREAD else min([same, *units], key=misfit)
    best = best if misfit(best) < _OTHER_UNIT else same / np.median(depths)
    # A z that grows towards the camera gives a face that is inside out, and looks away.
    inside_out = np.median(np.linalg.det(maps)) < 0 < np.median(maps[:, 0, 2])
    return -best if inside_out else best
