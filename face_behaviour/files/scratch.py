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
    """Blame the folder of temporary files, if the block cannot write."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        folder = tempfile.tempdir or os.environ.get("TMPDIR", "/tmp")  # gettempdir() may raise
        cause = getattr(error, "strerror", None) or error
        advice = "make room there, or set TMPDIR to another folder"
        raise FileError(folder, f"cannot hold a temporary file: {cause}; {advice}") from None


class ScratchFile:
    """Bytes that wait on the disk, until it is closed."""

    def __init__(self) -> None:
        self.size = 0
        with using_scratch():
            # Unbuffered, so that a full disk shows in `append` and nowhere else.
            self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - see `close`

    def append(self, data: bytes) -> None:
        """Add to the end."""
        with using_scratch():
            while data:
                written = self._file.write(data)
                self.size, data = self.size + written, data[written:]

    def read(self, offset: int, length: int) -> bytes:
        """Some of what was added."""
        return os.pread(self._file.fileno(), length, offset)

    def close(self) -> None:
        """Delete it."""
        self._file.close()
