"""Finding the recordings in a folder or a zip archive, among the files that tools put beside them.

Live Link Face exports a take as a folder in a zip archive. It has a video, a log and metadata, and
in ARKit mode the weights: in one CSV or, if calibrated, in `_cal`, `_raw` and `_neutral` ones.
Audio2Face-3D writes a folder with its weights, its sound and two tables of emotions.
"""

from __future__ import annotations

import logging
import lzma
import re
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PurePath, PurePosixPath
from typing import TypeVar

from face_behaviour.bags.reader import is_bag
from face_behaviour.core.errors import FileError, listed
from face_behaviour.files.text import PathLike, TextFile, decode, expanded
from face_behaviour.recordings import foreign
from face_behaviour.recordings.formats import (
    FORMATS,
    audio2face,
    ckplus,
    find_table,
    frames,
    reader_for,
    video,
)
from face_behaviour.recordings.options import LARGEST_RECORDING, LARGEST_TABLE

log = logging.getLogger(__name__)

Name = TypeVar("Name", bound=PurePath)

_TEXTS = {".tsv", *(row.suffix for row in FORMATS if row.suffix)}
_SUFFIXES = {*_TEXTS, *video.SUFFIXES, ".zip", ".xlsx", ".xls", ".ods", ".numbers"}
_LITTER = (".", "~", "__MACOSX")  # how the names of hidden files and of editors' copies begin
_SIDE_FILE = re.compile(
    r"take\.json|(audio|video)_metadata\.json|frame_log\.csv|depth_(data\.bin|metadata\.mhaical)"
    r"|(a2[fe]_.*|output_)emotion.*\.csv",
    re.I,
)
# Live Link Face's `20250101_Slate_1`, and Audio2Face-3D's date and time, or its counter.
_TAKE_NAME = re.compile(r"(LiveLinkFace_)?\d{8}_.+_\d+.*|output_\d+", re.I)
_VERSION = re.compile(r"(.*?)(|_cal|_raw|_neutral)")
_VERSIONS = ("_cal", "", "_raw", "_neutral")  # of one take, the best first
_DEEPEST = 3  # folders within each other that unpacking a take may make


def is_side_file(path: PathLike) -> bool:
    """Whether a file has a name that a tool gives to what it writes beside a recording."""
    return bool(_SIDE_FILE.fullmatch(PurePath(path).name))


def is_named_as_take(folder: Path) -> bool:
    """Whether a folder still has the name that a tool gave to one take."""
    return bool(_TAKE_NAME.fullmatch(folder.name))


def is_take(folder: Path) -> bool:
    """Whether a folder is a tool's export of one take, by its name or by its side files."""
    return is_named_as_take(folder) or any(map(is_side_file, children(folder)))


def children(folder: Path) -> list[Path]:
    """What a folder holds, in order, without what is hidden."""
    return sorted(path for path in folder.glob("*") if not path.name.startswith(_LITTER))


def may_be_recording(path: Path) -> bool:
    """Whether a file is named as a recording is, or a folder is a bag or a CK+ sequence."""
    if path.is_dir():
        return is_bag(path) or ckplus.recognises(path)
    return is_bag(path) or path.suffix.casefold() in _SUFFIXES


def is_recording(path: PathLike) -> bool:
    """Whether a file begins as a recording of some format does."""
    if reader_for("path", path):
        return True
    text = TextFile(path, LARGEST_TABLE)
    if audio2face.recognises(text.start):
        return audio2face.has_weights(text.start)
    return bool(reader_for("text", text.start) or find_table(path, text))


def recordings_in(folder: Path, depth: int = _DEEPEST) -> list[Path]:
    """One file for each take in a folder, and in the folders of takes that it holds.

    What looks like a recording and is left out is named in a warning. A recording that is damaged
    is listed, so that reading it gives its error.
    """
    found = [path for path in children(folder) if may_be_recording(path) and _is_wanted(path)]
    videos = [path for path in found if _is_video(path)]
    if len(videos) == 1 and len(found) > 1 and (folder / "frame_log.csv").exists():
        found.remove(videos[0])  # the CSV has been renamed
    found = _best_versions(found)
    if len(found) > 1 and is_take(folder):
        found = _without_conversions(found)
    for inner in children(folder):
        if not inner.is_dir() or may_be_recording(inner):
            continue
        if depth and is_take(inner):
            found += (within := recordings_in(inner, depth - 1))
            if not within:
                log.warning("%s is left out: it %s", inner, lack(inner))
        elif any(may_be_recording(path) or is_take(path) for path in children(inner)):
            log.warning("%s is left out: it is a folder, and no tool's export of one take", inner)
    return sorted(path for path in found if not _is_unpacked(path, found))


def only_recording(folder: Path) -> Path:
    """The recording in the folder of one take."""
    found = recordings_in(folder)
    if not found:
        raise FileError(folder, lack(folder))
    if len(found) > 1:
        names = listed([str(path.relative_to(folder)) for path in found])
        raise FileError(folder, f"is a folder of {len(found)} recordings; name one: {names}")
    return found[0]


def lack(folder: Path) -> str:
    """Why a folder gives no recording."""
    if (folder / "depth_data.bin").exists():
        return "is a MetaHuman Animator take without its video; its depth alone cannot be read"
    if any(map(is_side_file, children(folder))):
        return "has the side files of a take, but neither its CSV nor its video"
    if any(foreign.kind_of(path) in foreign.PHOTOS for path in children(folder)):
        return "is a folder of photos, with no recording; only `recognise` reads a photo"
    return "is a folder with no recording in it"


def zipped_take(path: PathLike) -> zipfile.ZipInfo | None:
    """The member that is the recording, if a file is a zip archive of one take."""
    if foreign.kind_of(path) is not foreign.ZIP:
        return None
    members = {_member_path(member): member for member in foreign.members(path)}
    suffixes = {".csv"} if any(map(is_side_file, members)) else _TEXTS
    names = [
        name
        for name in members
        if name.suffix.casefold() in suffixes
        and not is_side_file(name)
        and not any(part.startswith(_LITTER) for part in name.parts)
    ]
    best = _best_versions(names)
    return members[best[0]] if len(best) == 1 else None


def unzip(path: PathLike, member: zipfile.ZipInfo) -> str:
    """The text of one member of a zip archive."""
    if member.file_size > LARGEST_RECORDING:
        raise FileError(path, "holds a table that is too large to read in place; unpack it")
    try:
        with zipfile.ZipFile(expanded(path)) as archive, archive.open(member) as stream:
            return decode(stream.read(member.file_size), path)
    except (
        *(OSError, EOFError, RuntimeError, ValueError),
        *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    ):
        raise FileError(path, "is a zip archive that is damaged, or has a password") from None


def _is_wanted(path: Path) -> bool:
    """Whether a file is a recording, whole or damaged. Warns of one that no tool is known for."""
    if kind := foreign.kind_of(path):
        if zipped_take(path):
            return True
        log.warning("%s is left out: it is %s; %s", path, *kind)
        return False
    try:
        if is_recording(path):
            return True
        damaged = not TextFile(path, LARGEST_TABLE).start.strip()
    except FileError:
        damaged = True
    if not damaged and not is_side_file(path):
        log.warning("%s is left out: it is not a recording of a known format", path)
    return damaged and not is_side_file(path)


def _without_conversions(found: list[Path]) -> list[Path]:
    """A take's own recording, if all the others in its folder are frames that `convert` wrote."""
    converted = list(filter(_is_conversion, found))
    if len(found) - len(converted) != 1:
        return found
    for path in converted:
        log.warning("%s is left out: it is converted frames, in the folder of a take", path)
    return [path for path in found if path not in converted]


def _is_conversion(path: Path) -> bool:
    if path.suffix.casefold() != ".csv" or path.is_dir():
        return path.suffix.casefold() == ".fap"
    table = find_table(path, TextFile(path, LARGEST_TABLE))
    return table is not None and frames.recognises(table.keys)


def _member_path(member: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/"))  # PowerShell writes backslashes


def _is_video(path: PurePath) -> bool:
    return path.suffix.casefold() in video.SUFFIXES


def _best_versions(paths: Sequence[Name]) -> list[Name]:
    """Of the files of each take, the calibrated weights, else other weights, else the video."""

    def version(path: PurePath) -> tuple[PurePath, str]:
        match = (
            _VERSION.fullmatch(path.stem.casefold()) if path.suffix.casefold() == ".csv" else None
        )
        stem, ending = match.groups() if match else (path.stem.casefold(), "")
        return path.parent / stem, ending

    tables: dict[PurePath, set[str]] = {}
    for take, ending in (version(path) for path in paths if path.suffix.casefold() in _TEXTS):
        tables.setdefault(take, set()).add(ending)

    def is_best(path: PurePath) -> bool:
        take, ending = version(path)
        endings = tables.get(take, set())
        if _is_video(path):
            return endings <= {"_neutral"}
        # Without the other two, `_neutral` is a user's own word.
        return not endings & {"_cal", "_raw"} or ending == min(endings, key=_VERSIONS.index)

    return list(filter(is_best, paths))


def _is_unpacked(path: Path, found: Sequence[Path]) -> bool:
    """Whether a file is a zip archive of a take that is also there by itself."""
    member = zipped_take(path)
    return member is not None and any(
        other.name == _member_path(member).name
        and other.stat().st_size == member.file_size
        and zlib.crc32(other.read_bytes()) == member.CRC
        for other in found
    )
