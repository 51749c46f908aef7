"""Columns that several formats share: landmarks, blendshapes, action units and faces."""

from __future__ import annotations

import logging
import re
from collections.abc import Mapping, Sequence

import numpy as np

from face_behaviour.core.arrays import Floats, Indices
from face_behaviour.core.errors import FileError, unknown
from face_behaviour.face import arkit
from face_behaviour.face.facs import ACTION_UNITS
from face_behaviour.files.table import Table

log = logging.getLogger(__name__)

_NUMBERED = (
    re.compile(r"(?P<axis>[xyz])_?(?P<point>\d{1,9})"),
    re.compile(r"(?:face_?)?(?:landmark|lm|point)?_?(?P<point>\d{1,9})[_.](?P<axis>[xyz])"),
)
_OVERSHOOT = 1.5  # trackers pass 1 by a little; beyond this, weights are percentages


def numbered_points(keys: Sequence[str]) -> dict[tuple[int, str], list[int]]:
    """The columns such as `x_0` or `landmark_0_x`, by landmark and axis."""
    found: dict[tuple[int, str], list[int]] = {}
    for column, name in enumerate(keys):
        if match := _NUMBERED[0].fullmatch(name) or _NUMBERED[1].fullmatch(name):
            found.setdefault((int(match["point"]), match["axis"]), []).append(column)
    return found


def coordinates(table: Table, points: Sequence[int]) -> Floats:
    """Numbered landmarks (rows, points, 3) in the file's own axes; z is 0 if it has none."""
    found = numbered_points(table.keys)
    axes = "xyz" if (points[0], "z") in found else "xy"
    capitals = axes == "xyz" and table.names[found[points[0], "z"][0]][0].isupper()
    columns = []
    for point in points:
        for axis in axes:
            if (point, axis) not in found:
                raise FileError(table.source, f"has no column for {axis} of landmark {point}")
            # OpenFace has both x_0 in pixels and X_0 in millimetres, and only the second has a Z.
            options = found[point, axis]
            columns.append(max(options, key=lambda c: (table.names[c][0].isupper() == capitals, c)))
    both = axes == "xyz" and len(found[points[0], "x"]) > len(found[points[0], "z"])
    values = table.numbers(columns, repeated=both).reshape(len(table.lines), len(points), -1)
    if axes == "xy":
        values = np.pad(values, [(0, 0), (0, 0), (0, 1)])
    values[(values == values[:, :1]).all(axis=(1, 2))] = np.nan  # all zeros, or all -1: no face
    return values


def from_image(points: Floats) -> Floats:
    """Points (..., 3) with x right, y down and z away from the camera, along the face's axes."""
    turned: Floats = points.take([2, 0, 1], axis=-1).astype(float, copy=False)
    turned *= [-1.0, 1.0, -1.0]
    return turned


def radians(table: Table, name: str) -> Floats | None:
    """A column of angles (rows,), if it exists. They are in radians unless the table says not."""
    if (column := table.column(name)) is None:
        return None
    values = table.numbers([column])[:, 0]
    return np.radians(values) if table.unit(column).startswith(("deg", "°")) else values


def has_shapes(keys: Sequence[str]) -> bool:
    """Whether any column is a blendshape."""
    return any(arkit.shape_index(name) is not None for name in keys)


def by_name(names: Sequence[str], values: Floats, source: str) -> Floats:
    """Weights (rows, 52) from values (rows, names). A shape that is not named stays 0."""
    weights = np.zeros((len(values), arkit.COUNT))
    indices = [arkit.shape_index(name) for name in names]
    for column, index in enumerate(indices):
        if index is not None:
            if index in indices[:column]:
                raise FileError(source, f"has {arkit.NAMES[index]} twice; remove one")
            weights[:, index] = values[:, column]
    empty = np.isnan(weights).all(axis=0)
    if not np.isnan(values).all():  # a column that this tracker never fills
        weights[:, empty] = 0.0
    weights[np.isnan(values).all(axis=1)] = np.nan
    most = np.fmax.reduce(weights, axis=0, initial=0.0)
    if most.max() > _OVERSHOOT:
        if (
            most.max() > 100 * _OVERSHOOT
            or np.count_nonzero(most > _OVERSHOOT) < np.count_nonzero(most) / 2
        ):
            problem = f"{arkit.NAMES[most.argmax()]} reaches {most.max():g}"
            raise FileError(source, f"{problem}, but weights go from 0 to 1")
        log.warning("%s: its weights pass 1, and are taken as percentages", source)
        weights /= 100
    return np.clip(weights, 0.0, 1.0, out=weights)


def weights(table: Table) -> Floats:
    """The blendshape columns (rows, 52), matched by name."""
    columns = [i for i, name in enumerate(table.names) if arkit.shape_index(name) is not None]
    values = table.numbers(columns, repeated=True)  # `by_name` refuses a shape that comes twice
    if (counts := table.values("blendshape_count")) is not None and counts.any():
        values[counts == 0] = np.nan  # Live Link Face saw no face
    return by_name([table.names[i] for i in columns], values, table.source)


def from_action_units(intensities: Mapping[int, Floats]) -> Floats | None:
    """Weights (rows, 52) from the intensities (rows,), 0 to 1, of action units by number."""
    known = [unit for unit in intensities if unit in ACTION_UNITS]
    filled = [unit for unit in known if not np.isnan(intensities[unit]).all()]
    if not (units := filled or known):
        return None
    weights = np.column_stack([intensities[u] for u in units]) @ [ACTION_UNITS[u] for u in units]
    return np.asarray(np.clip(weights, 0.0, 1.0, out=weights))


def one_face(table: Table, frames: Floats | None, ids: Floats | None, face: int | None) -> Indices:
    """The rows of one face. Ids that change without ever sharing a frame are one face, refound."""
    everything = np.arange(len(table.lines))
    if frames is None or ids is None:
        return everything
    known = [f"{number:g}" for number in np.unique(ids[np.isfinite(ids)])]
    if face is not None:
        if str(face) not in known:
            raise FileError(table.source, f"--face: {unknown('face', face, known)}")
        return np.flatnonzero(ids == face)
    if len(known) > 1 and len(np.unique(frames)) < len(frames):
        problem = f"has several faces in one frame; choose one with --face: {', '.join(known)}"
        raise FileError(table.source, problem)
    return everything
