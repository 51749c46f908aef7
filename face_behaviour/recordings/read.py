"""Reading any recording. The format is told by the content, not by the name."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from face_behaviour.core.errors import FileError
from face_behaviour.core.names import require
from face_behaviour.face import arkit
from face_behaviour.files.table import Table
from face_behaviour.files.text import PathLike, TextFile, expanded
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.formats import FORMATS
from face_behaviour.recordings.options import LARGEST_RECORDING, LARGEST_TABLE, ReadOptions

_PAIRS = [name.removesuffix("Left") for name in arkit.NAMES if name.endswith("Left")]
_NOT_A_RECORDING = (
    f"is not a recording of a known format: {', '.join(row.title for row in FORMATS)}. "
    "A table needs a header with columns such as x_0, jawOpen, AU12_r or Chin_x"
)


def read_recording(path: PathLike, options: ReadOptions | None = None) -> Recording:
    """Read a file, or the folder of a bag or of a CK+ sequence."""
    options = options or ReadOptions()
    return _swap_sides(_read(path, options), options.swap)


def reader_for(kind: str, sample: Any) -> Callable[..., Recording] | None:
    """The `read` of the format that recognises a "path", a "text" or the keys of a "table"."""
    modules = (row.load() for row in FORMATS if row.kind == kind)
    return next((module.read for module in modules if module.recognises(sample)), None)


def _read(path: PathLike, options: ReadOptions) -> Recording:
    if read := reader_for("path", path):
        return read(path, options)
    if expanded(path).is_dir():
        raise FileError(path, "is a folder, but not of a CK+ sequence or a bag; name a file in it")
    text = TextFile(path, LARGEST_TABLE)
    if read := reader_for("text", text.start):
        return read(os.fspath(path), text.read(LARGEST_RECORDING), options)
    table = Table.find(path, text, lambda keys: reader_for("table", keys), options.decimal)
    if table and (read := reader_for("table", table.keys)):
        return read(table, options)
    raise FileError(path, _NOT_A_RECORDING if text.start.strip() else "is empty")


def _swap_sides(recording: Recording, stems: tuple[str, ...]) -> Recording:
    order = list(range(arkit.COUNT))
    for stem in stems:
        left, right = (arkit.INDEX[require("pair", stem, _PAIRS) + side] for side in arkit.SIDES)
        order[left], order[right] = right, left
    if recording.weights is None:
        return recording
    return replace(recording, weights=recording.weights[:, order])
