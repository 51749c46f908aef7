"""Which files make up a bag."""

from __future__ import annotations

import os
import re
from pathlib import Path

from face_behaviour.bags.metadata import METADATA, listed_files
from face_behaviour.core.errors import FileError
from face_behaviour.files.text import PathLike, expanded

SUFFIXES = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd", ".bag", ".bag.active")

_STORAGE = re.compile(r"(?P<stem>(?P<name>.+?)(_(?P<split>\d+))?)\.(mcap|db3)(\.zstd)?")
_PART = re.compile(r"metadata\.yaml|.+\.(mcap|db3)(\.zstd|-wal|-shm|-journal)?")


def is_bag(path: PathLike) -> bool:
    """Whether a path names a bag: a file by its name, a folder by what it holds."""
    place = expanded(path)
    if place.name == METADATA:
        place = place.parent
    elif not os.path.isdir(place):  # noqa: PTH112 - never raises
        return place.name.lower().endswith(SUFFIXES)
    try:
        if listed_files(place) is not None:
            return True
        found = _storage_files(place)
    except OSError:
        return False
    # rosbag2 numbers its files from 0; rosbags names its only one after the folder.
    return _one_recording(found) and (
        found[0]["split"] == "0" or found[0]["stem"] == place.resolve().name
    )


def foreign_files(folder: Path) -> list[str]:
    """The names in a folder that are no part of a bag, and that --force must not delete."""
    listed = listed_files(folder)
    return sorted(
        entry.name
        for entry in folder.iterdir()
        if entry.is_dir()
        or not _PART.fullmatch(entry.name)
        or (listed and entry.name != METADATA and not entry.name.startswith(tuple(listed)))
    )


def files_of(path: Path) -> tuple[list[Path], list[str]]:
    """A bag's storage files in order, and a phrase for each that is missing or damaged."""
    if path.name == METADATA and path.parent.is_dir():
        path = path.parent
    if not path.is_dir():
        if not path.exists():
            raise FileError(path, "no such file or folder")
        return [path], []
    found = _storage_files(path)
    listed = listed_files(path)
    if listed:
        # A recorder that dies while it compresses leaves the plain file, and only that is whole.
        forms = [(name.removesuffix(".zstd"), name, f"{name}.zstd") for name in listed]
        present = [next((path / n for n in names if (path / n).is_file()), None) for names in forms]
        if any(present) or not found:
            lost = [name for name, file in zip(listed, present, strict=True) if file is None]
            return [file for file in present if file], [f"{name} is missing" for name in lost]
    if not found:
        raise FileError(path, f"is not a bag: it holds no {METADATA}, .mcap or .db3 file")
    if not _one_recording(found):
        names = ", ".join(match.string for match in found)
        raise FileError(path, f"holds several bags; name one of them: {names}")
    state = "is damaged" if (path / METADATA).exists() else "is missing"
    return [path / match.string for match in found], [f"{METADATA} {state}"]


def _storage_files(folder: Path) -> list[re.Match[str]]:
    names = {entry.name for entry in folder.iterdir() if not entry.name.startswith(".")}
    plain = names - {f"{name}.zstd" for name in names}
    found = filter(None, map(_STORAGE.fullmatch, plain))
    return sorted(found, key=lambda match: (match["name"], int(match["split"] or 0), match.string))


def _one_recording(found: list[re.Match[str]]) -> bool:
    return len({match["name"] for match in found}) == 1 and (
        len(found) == 1 or all(match["split"] for match in found)
    )
