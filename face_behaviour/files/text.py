"""Text as editors and spreadsheets save it."""

from __future__ import annotations

import codecs
import os
from pathlib import Path

from face_behaviour.core.errors import FileError, quote

PathLike = str | os.PathLike[str]

# UTF-32's little-endian mark starts like UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SNIFFED_BYTES = 512


def expanded(path: PathLike) -> Path:
    """A path with `~` as the home folder. pathlib's own way raises for an unknown user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def read_bytes(path: PathLike, limit: int) -> bytes:
    """A file's content, refused unread if it has more than `limit` bytes."""
    file = expanded(path)
    try:
        if file.stat().st_size <= limit:
            with file.open("rb") as stream:
                content = stream.read(file.stat().st_size or limit + 1)  # a pipe has no size
            if len(content) <= limit:
                return content
    except FileNotFoundError:
        raise FileError(path, "no such file") from None
    except ValueError:
        raise FileError(quote(os.fspath(path)), "cannot be the name of a file") from None
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from None
    raise FileError(path, f"is larger than the limit of {limit / 2**20:g} MiB; split or shorten it")


def read_text(path: PathLike, limit: int) -> str:
    """A file's text with Unix line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    return decode(read_bytes(path, limit), path)


def decode(content: bytes, source: PathLike) -> str:
    """What `read_text` makes of a file's bytes."""
    try:
        text = content.decode(_encoding(content))
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")
    if "\0" in text:
        raise FileError(source, "is not a text file; export it as text, in UTF-8")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\xa0", " ")


def _encoding(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    start = content[:_SNIFFED_BYTES]
    for zeros, encoding in ((start[1::2], "utf-16-le"), (start[::2], "utf-16-be")):
        if zeros.count(0) > len(zeros) / 2:
            return encoding
    return "utf-8"
