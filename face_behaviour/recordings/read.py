"""Reading any recording. The format is told by the content, not by the name."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from face_behaviour.bags.reader import is_bag
from face_behaviour.core.errors import FileError
from face_behaviour.core.names import require
from face_behaviour.face import arkit
from face_behaviour.files.table import Table
from face_behaviour.files.text import PathLike, read_text
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.formats import (
    audio2face,
    bag,
    ckplus,
    fap,
    frames,
    live_link,
    markers,
    mediapipe,
    openface,
    pyfeat,
    video,
)
from face_behaviour.recordings.options import LARGEST_RECORDING, ReadOptions

# Each has `recognises(keys)` and `read(table, options)`. The most particular come first.
TABLE_FORMATS = (frames, live_link, pyfeat, openface, mediapipe, markers)

_PAIRS = [name.removesuffix("Left") for name in arkit.NAMES if name.endswith("Left")]
_NOT_A_RECORDING = (
    "is not a recording of a known format: OpenFace, Py-Feat, MediaPipe, Live Link Face, "
    "Audio2Face, MPEG-4 FAP, markers, a CK+ sequence, a video, a rosbag, or this package's "
    "frames. A table needs a header with columns such as x_0, jawOpen, AU12_r or Chin_x"
)


def read_recording(path: PathLike, options: ReadOptions | None = None) -> Recording:
    """Read a file, or the folder of a bag or of a CK+ sequence."""
    options = options or ReadOptions()
    return _swapped(_read(path, options), options.swap)


def _read(path: PathLike, options: ReadOptions) -> Recording:
    if is_bag(path):
        return bag.read(path, options)
    if Path(path).is_dir():
        if not ckplus.is_sequence(Path(path)):
            raise FileError(
                path, "is a folder, but not of a CK+ sequence or a bag; name a file in it"
            )
        return ckplus.read(Path(path), options)
    if video.recognises(path):
        return video.read(path, options)
    text = read_text(path, LARGEST_RECORDING)
    if text.lstrip().startswith("{"):
        return audio2face.read(os.fspath(path), text, options)
    if fap.recognises(text):
        return fap.read(os.fspath(path), text, options)
    table = Table.find(path, text, is_recording, options.decimal)
    if table is None:
        raise FileError(path, _NOT_A_RECORDING if text.strip() else "is empty")
    recording: Recording = next(f for f in TABLE_FORMATS if f.recognises(table.keys)).read(
        table, options
    )
    return recording


def is_recording(keys: list[str]) -> bool:
    """Whether these columns are those of some recording."""
    return any(table_format.recognises(keys) for table_format in TABLE_FORMATS)


def _swapped(recording: Recording, stems: tuple[str, ...]) -> Recording:
    order = list(range(arkit.COUNT))
    for stem in stems:
        left, right = (arkit.INDEX[require("pair", stem, _PAIRS) + side] for side in arkit.SIDES)
        order[left], order[right] = right, left
    if recording.weights is None:
        return recording
    return replace(recording, weights=recording.weights[:, order])
