"""What a servos node leaves for its successor, so that a restart is no jump and no release."""

from __future__ import annotations

import hashlib
import os
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from face_behaviour.arrays import Floats, finite

KEPT_FOR = 30.0  # seconds; after longer, the head may well have been switched off or moved


class Left(NamedTuple):
    """The last command (joints,), and whether the joints were being held."""

    position: Floats
    held: bool


class Handover:
    """A few bytes in the machine's memory, which outlive a killed process and not a reboot.

    Where they cannot be kept, it goes on without them.

    Args:
        robot: Tells this head from others on the machine.
        joints: Their names.
    """

    def __init__(self, robot: str, joints: Sequence[str]) -> None:
        name = hashlib.sha256(repr((os.getuid(), robot, *joints)).encode()).hexdigest()[:16]
        folders = os.environ.get("XDG_RUNTIME_DIR", ""), "/dev/shm", tempfile.gettempdir()
        path = Path(next(filter(os.path.isdir, folders)), f"face_behaviour_{name}")
        self._values = np.zeros(2 + len(joints))  # the time, whether held, the positions
        self._file: int | None = None
        with suppress(OSError):
            self._file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
            if os.fstat(self._file).st_uid != os.getuid():
                self.close()

    def read(self, now: float) -> Left | None:
        """What was written less than `KEPT_FOR` ago."""
        content = b"" if self._file is None else os.pread(self._file, self._values.nbytes, 0)
        if len(content) != self._values.nbytes:
            return None
        values = np.frombuffer(content)
        fresh = finite(values) and 0 <= now - values[0] < KEPT_FOR
        return Left(values[2:], bool(values[1])) if fresh else None

    def write(self, left: Left, now: float) -> None:
        """Replace what is there."""
        if self._file is not None:
            self._values[:2], self._values[2:] = (now, left.held), left.position
            with suppress(OSError):
                os.pwrite(self._file, self._values.tobytes(), 0)

    def close(self) -> None:
        """Let go of the file, which stays."""
        if self._file is not None:
            os.close(self._file)
            self._file = None
