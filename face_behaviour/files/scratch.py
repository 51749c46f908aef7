"""Temporary files, which are often on another disk than the files that the user names."""

from __future__ import annotations

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from face_behaviour.core.errors import FileError


@contextmanager
def using_scratch() -> Iterator[None]:
    """Turn a failed write within the block into an error that names the temporary folder."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        folder = tempfile.tempdir or os.environ.get("TMPDIR", "/tmp")  # gettempdir() may raise
        cause = getattr(error, "strerror", None) or error
        advice = "make room there, or set TMPDIR to another folder"
        raise FileError(folder, f"cannot hold a temporary file: {cause}; {advice}") from None


class ScratchFile:
    """A temporary file of bytes, which is deleted when it is closed."""

    def __init__(self) -> None:
        self.size = 0
        with using_scratch():
            # Unbuffered, so that a full disk shows in `append` and nowhere else.
            self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - see `close`

    def append(self, data: bytes) -> None:
        """Write bytes at the end of the file."""
        with using_scratch():
            while data:
                written = self._file.write(data)
                self.size, data = self.size + written, data[written:]

    def read(self, offset: int, length: int) -> bytes:
        """Read `length` bytes, from `offset` on."""
        return os.pread(self._file.fileno(), length, offset)

    def close(self) -> None:
        """Close and delete the file."""
        self._file.close()
