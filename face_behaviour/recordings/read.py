"""Reading any recording. The format is told by the content, not by the name."""

from __future__ import annotations

import os
from dataclasses import replace

from face_behaviour.core.errors import FileError
from face_behaviour.core.names import require
from face_behaviour.face import arkit
from face_behaviour.files.text import PathLike, TextFile, expanded
from face_behaviour.recordings import foreign, takes
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.formats import FORMATS, find_table, reader_for
from face_behaviour.recordings.options import LARGEST_RECORDING, LARGEST_TABLE, ReadOptions

_PAIRS = [name.removesuffix("Left") for name in arkit.NAMES if name.endswith("Left")]
_NOT_A_RECORDING = (
    f"is not a recording of a known format: {', '.join(row.title for row in FORMATS)}. "
    "A table needs a header with columns such as x_0, jawOpen, AU12_r or Chin_x"
)


def read_recording(path: PathLike, options: ReadOptions | None = None) -> Recording:
    """Read a file, the folder or zip archive of one take, a bag, or a CK+ sequence."""
    options = options or ReadOptions()
    return _swap_sides(_read(locate_recording(path), options), options.swap)


def locate_recording(path: PathLike) -> PathLike:
    """The path that `read_recording` reads: for the folder of one take, the file in it."""
    is_take = expanded(path).is_dir() and not reader_for("path", path)
    return takes.only_recording(expanded(path)) if is_take else path


def _read(path: PathLike, options: ReadOptions) -> Recording:
    if member := takes.zipped_take(path):
        take = _read_text(f"{path}/{member.filename}", takes.unzip(path, member), options)
        return replace(take, source=os.fspath(path))
    foreign.refuse(path)
    if read := reader_for("path", path):
        return read(path, options)
    if takes.is_side_file(path) and expanded(path).is_file() and not takes.is_recording(path):
        raise FileError(
            path, "is a side file of a take, with no face in it; name the take's folder"
        )
    return _read_text(os.fspath(path), TextFile(path, LARGEST_TABLE), options)


def _read_text(source: str, text: str | TextFile, options: ReadOptions) -> Recording:
    start = text if isinstance(text, str) else text.start
    if read := reader_for("text", start):
        whole = text if isinstance(text, str) else text.read(LARGEST_RECORDING)
        return read(source, whole, options)
    table = find_table(source, text, options.decimal)
    if table and (read := reader_for("table", table.keys)):
        return read(table, options)
    raise FileError(source, _NOT_A_RECORDING if start.strip() else "is empty")


def _swap_sides(recording: Recording, stems: tuple[str, ...]) -> Recording:
    order = list(range(arkit.COUNT))
    for stem in stems:
        left, right = (arkit.INDEX[require("pair", stem, _PAIRS) + side] for side in arkit.SIDES)
        order[left], order[right] = right, left
    if recording.weights is None:
        return recording
    return replace(recording, weights=recording.weights[:, order])
