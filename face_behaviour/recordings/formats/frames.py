"""The project's own CSV, as `outputs.frames_csv` writes it."""

from __future__ import annotations

from face_behaviour.face.frame import ANGLES
from face_behaviour.files.table import Table, place
from face_behaviour.recordings import clock, columns
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.options import ReadOptions


def recognises(keys: list[str]) -> bool:
    """Whether a header is the project's own. Other programs also name a column `landmark_0_x`."""
    return "landmark_0_z" in keys and all(place(name, keys) is not None for name in ANGLES)


def read(table: Table, options: ReadOptions) -> Recording:
    """Read it. Its landmarks are in metres along the face's axes already."""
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
