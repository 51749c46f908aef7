"""What a servos node leaves for the next one: its last commands, and whether they were held."""

from __future__ import annotations

import fcntl
import hashlib
import json
import math
import os
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from face_behaviour.core.errors import FileError

VERSION = 1
_LARGEST = 2**20  # bytes


class Handover:
    """A small JSON file for each output, which only one process on a machine can have open.

    The files outlive a killed process, and a hold outlives a reboot too. Positions that were not
    held do not, as a head that has been switched off starts from rest.

    Args:
        outputs: Names that tell each output from any other on the machine.

    Attributes:
        held: Whether any of the outputs is held.
        positions: By joint, the last command that a driver was sent. A later output's wins.
        site: The same for all the processes that share these files, and so their locks.
        problem: Why the last write failed, if it did.

    Raises:
        BlockingIOError: Another process has one of the outputs, which is the error's `filename`.
    """

    def __init__(self, outputs: Iterable[str]) -> None:
        names = list(outputs)
        self._folder = state_folder()
        self._files: dict[str, int] = {}
        self._sizes: dict[str, int] = {}
        self._sent: dict[str, dict[str, float]] = {}
        self.held, self.problem = False, ""
        folder = self._folder.stat()
        self.site = digest(f"{_boot()} {folder.st_dev} {folder.st_ino}")
        try:
            for output in sorted(names):  # in one order, so that of two rivals one gets them all
                self._open(output)
        except BaseException:
            self.close()
            raise
        self.positions = {j: at for name in names for j, at in self._sent[name].items()}

    def record(self, output: str, positions: Mapping[str, float]) -> None:
        """Note what an output is about to be sent."""
        if self.problem or not positions.items() <= self._sent[output].items():
            self._sent[output].update(positions)
            self._write(output)

    def hold(self, held: bool) -> None:
        """Note a hold, or its end."""
        self.held = held
        for output in self._files:
            self._write(output)
        with suppress(OSError):  # people hold a head just before they cut its power
            os.fsync(next(iter(self._files.values())))

    def close(self) -> None:
        """Let go of the files, which stay."""
        while self._files:
            os.close(self._files.popitem()[1])

    def _open(self, output: str) -> None:
        path = self._folder / f"{digest(output)}.json"
        try:
            file = self._files[output] = os.open(
                path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600
            )
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            content = os.read(file, _LARGEST)
        except BlockingIOError as error:
            error.filename = output
            raise
        except OSError as error:
            raise FileError(path, f"cannot be opened: {error.strerror}") from None
        self._sizes[output] = len(content)
        held, self._sent[output] = read_state(content)
        self.held |= held

    def _write(self, output: str) -> None:
        """One write over the old content, which a killed process cannot leave half done."""
        state = {"version": VERSION, "output": output, "boot": _boot(), "held": self.held}
        text = json.dumps(state | {"positions": self._sent[output]}).ljust(self._sizes[output])
        self._sizes[output] = len(text)
        try:
            os.pwrite(self._files[output], text.encode(), 0)
            self.problem = ""
        except OSError as error:
            self.problem = f"{self._folder}: cannot be written: {error.strerror}"


def read_state(content: bytes) -> tuple[bool, dict[str, float]]:
    """Return whether an output is held, and the positions that still count. Damage is a hold."""
    try:
        state = json.loads(content or b'{"held": false, "boot": "", "positions": {}}')
        positions = {joint: float(at) for joint, at in state["positions"].items()}
        if all(map(math.isfinite, positions.values())):
            held = bool(state["held"])
            return held, positions if held or state["boot"] == _boot() else {}
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    return True, {}


def state_folder() -> Path:
    """The user's own folder for the files; a temporary one on a robot whose home is read-only."""
    home = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")  # noqa: PTH111 - never raises
    usual = Path(home, "face_behaviour", "servos")
    for folder in (usual, Path(tempfile.gettempdir(), f"face_behaviour_servos_{os.getuid()}")):
        with suppress(OSError):
            folder.mkdir(0o700, parents=True, exist_ok=True)
            if os.access(folder, os.W_OK) and (
                folder is usual or folder.lstat().st_uid == os.getuid()
            ):
                return folder
    raise FileError(usual, "cannot be written; set XDG_STATE_HOME to another folder")


def digest(text: str) -> str:
    """Hash a text to letters and digits that can be part of a file's or a topic's name."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def _boot() -> str:
    """Return an id that changes whenever a Linux machine starts."""
    with suppress(OSError):
        return Path("/proc/sys/kernel/random/boot_id").read_text("ascii").strip()
    return ""
