"""The clips to train on: from a manifest, a folder for each label, CK+, or one long take."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

from face_behaviour.bags.reader import is_bag
from face_behaviour.core.errors import FileError
from face_behaviour.core.names import fold
from face_behaviour.core.progress import Progress, silently
from face_behaviour.files.table import Table
from face_behaviour.files.text import PathLike, expanded, read_text
from face_behaviour.recordings import label_list, manifest
from face_behaviour.recordings.clip import Clip, Recording
from face_behaviour.recordings.formats import FORMATS, ckplus, video
from face_behaviour.recordings.options import LARGEST_RECORDING, ReadOptions
from face_behaviour.recordings.read import read_recording, reader_for

_SUFFIXES = {".tsv", *video.SUFFIXES, *(row.suffix for row in FORMATS if row.suffix)}
_ONE_RECORDING = "is one recording; say what it shows with --labels, or list it in a manifest"


def read_clips(
    path: PathLike,
    options: ReadOptions | None = None,
    labels: PathLike | None = None,
    progress: Progress = silently,
) -> list[Clip]:
    """Read all the clips at `path`. With `labels`, it is one long take that the list cuts."""
    options, place = options or ReadOptions(), expanded(path)
    # Rows of a manifest that cut one file into pieces follow each other.
    read: Callable[[Path], Recording] = lru_cache(1)(partial(read_recording, options=options))
    if labels is not None:
        return [label_list.cut(read(place), labels)]
    if is_bag(place):
        raise FileError(place, _ONE_RECORDING)
    if not place.is_dir():
        return [entry.clip(read(entry.file)) for entry in progress(_entries(place), "Reading")]
    if ckplus.is_database(place):
        return list(ckplus.clips(place, options))
    files = progress(_labelled_files(place), "Reading")
    return [Clip(file.stem, (fold(file.parent.name),), read(file)) for file in files]


def _entries(path: Path) -> list[manifest.Entry]:
    if video.recognises(path):
        raise FileError(path, _ONE_RECORDING)
    text = read_text(path, LARGEST_RECORDING)
    if table := Table.find(path, text, manifest.recognises):
        return manifest.entries(table)
    if reader_for("text", text) or Table.find(path, text, partial(reader_for, "table")):
        raise FileError(path, _ONE_RECORDING)
    raise FileError(path, "is not a manifest, which is a CSV with the columns file and label")


def _labelled_files(folder: Path) -> list[Path]:
    files = [
        file
        for file in sorted(folder.glob("[!._]*/[!.~]*"))
        if is_bag(file)
        or (ckplus.recognises(file) if file.is_dir() else file.suffix.casefold() in _SUFFIXES)
    ]
    if not files:
        problem = "has no recordings; it needs a folder for each label, such as happiness/take1.csv"
        raise FileError(folder, problem)
    return files
