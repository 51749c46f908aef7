"""The one file that the editor may read and write."""

from __future__ import annotations

import codecs
import hashlib
import os
import stat
import threading
from pathlib import Path

from face_behaviour.core.errors import FaceBehaviourError, FileError
from face_behaviour.files.atomic import replacing
from face_behaviour.files.document import LARGEST_DOCUMENT
from face_behaviour.files.text import read_bytes, read_text
from face_behaviour.web.editor.outline import too_large


class ChangedOnDiskError(FaceBehaviourError):
    """Saving would overwrite what somebody else has saved."""


class CharacterFile:
    """A file that need not exist yet. A revision is a hash of its bytes, or empty for none."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, threading.Lock()

    def read(self) -> tuple[str | None, str]:
        """The text, if there is a file, and its revision."""
        with self._lock:
            content = self._content()  # first, so that a write in between reads as a conflict
            text = None if content is None else read_text(self.path, LARGEST_DOCUMENT)
            return text, _revision(content)

    def save(self, text: str, revision: str) -> str:
        """Replace the file if it is still at that revision, and return the new one."""
        with self._lock:
            old = self._unchanged(revision)
            if old is not None and text == read_text(self.path, LARGEST_DOCUMENT):
                return revision
            if old is not None and not os.access(self.path, os.W_OK):
                raise FileError(self.path.name, "is read-only; download a copy instead")
            new = _encoded(text, old or b"")
            if len(new) > LARGEST_DOCUMENT:  # with the file's own line ends
                raise too_large()
            with replacing(self.path) as stream:
                stream.write(new)
                stream.flush()
                os.fsync(stream.fileno())  # the slow part, so the last look comes after it
                if self._unchanged(revision) is not None:
                    os.fchmod(stream.fileno(), stat.S_IMODE(self.path.stat().st_mode))
            return _revision(new)

    def _content(self) -> bytes | None:
        return read_bytes(self.path, LARGEST_DOCUMENT) if self.path.exists() else None

    def _unchanged(self, revision: str) -> bytes | None:
        content = self._content()
        if content is not None and _revision(content) != revision:
            raise ChangedOnDiskError(f"{self.path.name} has changed on disk since it was opened")
        return content


def _revision(content: bytes | None) -> str:
    return "" if content is None else hashlib.sha256(content).hexdigest()


def _encoded(text: str, old: bytes) -> bytes:
    """UTF-8, with what reading smoothed over: the mark, the line ends and no-break spaces."""
    mark = codecs.BOM_UTF8 if old.startswith(codecs.BOM_UTF8) else b""
    lines = old.removeprefix(mark).splitlines()
    as_written = {line.replace("\xa0".encode(), b" "): line for line in lines}
    end = b"\r\n" if b"\r\n" in old else b"\n"
    return mark + end.join(as_written.get(line, line) for line in text.encode().split(b"\n"))
