"""Text as editors and spreadsheets save it."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO, TextIO

from face_behaviour.core.errors import FileError, quote
from face_behaviour.files.extent import LONGEST_LINE

PathLike = str | os.PathLike[str]

# Tried in turn, after a byte order mark. The last fits any bytes, so that nothing is ever guessed.
_ENCODINGS = ["utf-8", "windows-1252", "iso-8859-1"]
_PIECE = 4 * 2**20  # bytes of a long file that are in memory at once
_LARGEST_PIPE = 256 * 2**20  # bytes; a pipe can be read only once, so all of it is kept
_BEYOND_ASCII = bytes(range(128, 256))
_PADDING = "\0\x1a"  # what a crash, or DOS, leaves at the end of a file


def expanded(path: PathLike) -> Path:
    """A path with `~` as the home folder. pathlib's own way raises for an unknown user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def read_bytes(path: PathLike, limit: int) -> bytes:
    """A file's content, refused unread if it has more than `limit` bytes."""
    with _opened(path, limit) as stream:
        content = stream.read(expanded(path).stat().st_size or limit + 1)  # a pipe has no size
    if len(content) > limit:
        raise _too_large(path, limit)
    return content


def read_text(path: PathLike, limit: int) -> str:
    """A file's text with Unix line ends, from UTF-8, UTF-16 with a BOM, or Windows-1252."""
    return decode(read_bytes(path, limit), path)


def decode(content: bytes, source: PathLike) -> str:
    """Bytes as `read_text` decodes them. `source` names them in an error."""
    return _decoded(content, source)[0]


class TextFile:
    """The lines of a text that may be too long to hold in memory. Each loop reads them again.

    Attributes:
        start: The first few megabytes, as `read_text` gives them.
    """

    def __init__(self, path: PathLike, limit: int) -> None:
        self._path, self._limit = path, limit
        self._piped = None if os.path.isfile(expanded(path)) else read_bytes(path, _LARGEST_PIPE)  # noqa: PTH113
        with self._bytes() as stream:
            start = stream.read(_PIECE)
        if len(start) == _PIECE:  # half of a character at the cut would rule out UTF-8
            start = start.rstrip(_BEYOND_ASCII)
        self.start, self._encoding = _decoded(start, path)

    def read(self, limit: int) -> str:
        """The whole text, as `read_text` gives it."""
        piped = self._piped
        return read_text(self._path, limit) if piped is None else decode(piped, self._path)

    def count(self, character: str) -> int:
        """How often the text has a character."""
        with self._text() as text:
            return sum(piece.count(character) for piece in iter(partial(text.read, _PIECE), ""))

    def __iter__(self) -> Iterator[str]:
        with self._text() as text:
            for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE + 2), ""), 1):
                if len(line) > LONGEST_LINE + 1:
                    problem = f"the line is longer than {LONGEST_LINE} characters"
                    raise FileError(self._path, problem, number)
                yield _tidied(line)

    def _bytes(self) -> AbstractContextManager[BinaryIO]:
        return _opened(self._path, self._limit) if self._piped is None else io.BytesIO(self._piped)

    @contextmanager
    def _text(self) -> Iterator[TextIO]:
        with self._bytes() as stream, io.TextIOWrapper(stream, self._encoding, "replace") as text:
            yield text


@contextmanager
def _opened(path: PathLike, limit: int) -> Iterator[BinaryIO]:
    """A file of at most `limit` bytes. Whatever goes wrong in reading it is a `FileError`."""
    try:
        try:
            size = expanded(path).stat().st_size
        except ValueError:
            raise FileError(quote(os.fspath(path)), "cannot be the name of a file") from None
        if size > limit:
            raise _too_large(path, limit)
        with expanded(path).open("rb") as stream:
            yield stream
    except FileNotFoundError:
        raise FileError(path, "no such file") from None
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from None


def _too_large(path: PathLike, limit: int) -> FileError:
    return FileError(
        path, f"is larger than the limit of {limit / 2**20:g} MiB; split or shorten it"
    )


def _decoded(content: bytes, source: PathLike) -> tuple[str, str | None]:
    """The text of some bytes, and the encoding that they are in."""
    from bs4 import UnicodeDammit  # noqa: PLC0415 - slow to import, and most nodes read no table

    if not content:
        return "", _ENCODINGS[0]
    decoded = UnicodeDammit(content, user_encodings=_ENCODINGS)
    text = _tidied(decoded.unicode_markup or "")
    if "\0" in text:
        raise FileError(source, "is not a text file; export it as text, in UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n"), decoded.original_encoding


def _tidied(text: str) -> str:
    return text.lstrip("\ufeff").rstrip(_PADDING).replace("\xa0", " ")
