"""Saying what a file is, when a user hands over one that is no recording."""

from __future__ import annotations

import re
import zipfile
from typing import NamedTuple

from face_behaviour.core.errors import FileError
from face_behaviour.files.text import PathLike, expanded


class Kind(NamedTuple):
    """A kind of file, as a message names it, and what to do with one."""

    name: str
    advice: str


_RECOGNISE = "only `recognise` reads one, and this command needs a recording, such as a video"
_AS_CSV = "save the table as CSV"
_UNPACK = "unpack it, and name what it holds"
_NO_FACE = "give a video, or a tracker's export"

PHOTO = Kind("a photo", _RECOGNISE)
PHONE_PHOTO = Kind(
    "a HEIC or AVIF photo", "only `recognise` reads a photo, and only once it is saved as JPEG"
)
PHOTOS = (PHOTO, PHONE_PHOTO)
ZIP = Kind("a zip archive", _UNPACK)

# How each kind begins.
_STARTS = {
    rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*": PHOTO,
    rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1|avi[fs])": PHONE_PHOTO,
    rb"GIF8[79]a": Kind("a GIF picture", "save it as MP4 if it moves, or as PNG for `recognise`"),
    rb"RIFF....WAVE|ID3[\x02-\x04]|\xff[\xf3\xfb]|fLaC|OggS\0|FORM....AIF|....ftypM4A": Kind(
        "a sound file", "`say --sound` moves the lips to a WAV; this command needs a face"
    ),
    rb"%PDF-": Kind("a PDF document", _NO_FACE),
    rb"{\\rtf": Kind("an RTF document", _AS_CSV),
    rb"\xd0\xcf\x11\xe0": Kind("an Excel workbook, or another Office document", _AS_CSV),
    rb"glTF\x02\0|Kaydara FBX": Kind("a 3D model", _NO_FACE),
    rb"PK(\x03\x04|\x05\x06)": ZIP,
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ": Kind("a compressed archive", _UNPACK),
    rb"\x93NUMPY": Kind("a NumPy array", f"{_AS_CSV}, with a header"),
    rb"(?i)\s*<!doctype html": Kind("a web page", "download the file itself, not its page"),
    rb"version https://git-lfs": Kind("a Git LFS pointer", "run `git lfs pull`"),
}
# Documents that are zip archives, by a member that each has.
_MEMBERS = {
    r"xl/workbook\..*": Kind("an Excel workbook", _AS_CSV),
    r"content\.xml|Index/.*\.iwa": Kind("a spreadsheet, or another office document", _AS_CSV),
    r"(word|ppt)/.*\.xml": Kind("an Office document", _NO_FACE),
    r"[^/]*\.npy": Kind("a NumPy archive, such as a graph", _NO_FACE),
}
_SNIFFED = 32  # bytes


def kind_of(path: PathLike) -> Kind | None:
    """The kind of a file, if it is one of those that no format reads."""
    file = expanded(path)
    try:
        if not file.is_file():  # a pipe can be read only once
            return None
        with file.open("rb") as stream:
            start = stream.read(_SNIFFED)
        kind = next((kind for mark, kind in _STARTS.items() if re.match(mark, start, re.S)), None)
    except OSError:
        return None
    names = [member.filename for member in members(path)] if kind is ZIP else []
    found = (it for name in names for mark, it in _MEMBERS.items() if re.fullmatch(mark, name))
    return next(found, kind)


def members(path: PathLike) -> list[zipfile.ZipInfo]:
    """The files in a zip archive, or none if it is damaged."""
    try:
        with zipfile.ZipFile(expanded(path)) as archive:
            return archive.infolist()
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return []


def refuse(path: PathLike) -> None:
    """Raise an error that says what a file is, if it is of a kind that no format reads."""
    if kind := kind_of(path):
        raise FileError(path, f"is {kind.name}; {kind.advice}")
