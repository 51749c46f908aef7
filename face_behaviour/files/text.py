"""Text as editors and spreadsheets save it."""

from __future__ import annotations

import os
from pathlib import Path

from face_behaviour.core.errors import FileError, quote

PathLike = str | os.PathLike[str]

# Tried in turn, after a byte order mark. The last fits any bytes, so that nothing is ever guessed.
_ENCODINGS = ["utf-8", "windows-1252", "iso-8859-1"]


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
    """A file's text with Unix line ends, from UTF-8, UTF-16 with a BOM, or Windows-1252."""
    return decode(read_bytes(path, limit), path)


def decode(content: bytes, source: PathLike) -> str:
    """Bytes as `read_text` decodes them. `source` names them in an error."""
    from bs4 import UnicodeDammit  # noqa: PLC0415 - slow to import, and most nodes read no table

    text = (content and UnicodeDammit(content, user_encodings=_ENCODINGS).unicode_markup) or ""
    if "\0" in text:
        raise FileError(source, "is not a text file; export it as text, in UTF-8")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\xa0", " ")
