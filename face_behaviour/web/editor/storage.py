"""The one file that the editor may read and write."""

from __future__ import annotations

import codecs
import hashlib
import os
import threading
from pathlib import Path

from face_behaviour.core.errors import FaceBehaviourError, FileError
from face_behaviour.files.atomic import replacing
from face_behaviour.files.text import read_bytes
from face_behaviour.files.yaml_tree import LARGEST_YAML, decode_yaml, too_large


class ChangedOnDiskError(FaceBehaviourError):
    """Saving would overwrite what somebody else has saved."""


class CharacterFile:
    """The edited file, which need not exist yet. Its revision is a hash of its bytes, or empty."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, threading.Lock()

    def read(self) -> tuple[str | None, str]:
        """The text, if there is a file, and its revision."""
        content = self._content()
        return None if content is None else decode_yaml(content, self.path), _revision(content)

    def save(self, text: str, revision: str) -> str:
        """Replace the file if it is still at that revision, and return the new one."""
        with self._lock:
            old = self._unchanged(revision)
            if old is not None and text == decode_yaml(old, self.path):
                return revision
            if old is not None and not os.access(self.path, os.W_OK):
                raise FileError(self.path.name, "is read-only; download a copy instead")
            new = _encoded(text, old or b"")
            if len(new) > LARGEST_YAML:  # with the file's own line ends
                raise too_large(self.path.name)
            with replacing(self.path) as stream:
                stream.write(new)
                stream.flush()
                os.fsync(stream.fileno())  # the slow part, so the last look comes after it
                self._unchanged(revision)
            return _revision(new)

    def _content(self) -> bytes | None:
        return read_bytes(self.path, LARGEST_YAML) if self.path.exists() else None

    def _unchanged(self, revision: str) -> bytes | None:
        """The file's bytes, if it exists. Raises unless they are still those of that revision."""
        content = self._content()
        if content is not None and _revision(content) != revision:
            raise ChangedOnDiskError(f"{self.path.name} has changed on disk since it was opened")
        return content


def _revision(content: bytes | None) -> str:
    return "" if content is None else hashlib.sha256(content).hexdigest()


def _encoded(text: str, old: bytes) -> bytes:
    """The text in UTF-8, with the old file's byte order mark, line ends and no-break spaces."""
    mark = codecs.BOM_UTF8 if old.startswith(codecs.BOM_UTF8) else b""
    lines = old.removeprefix(mark).splitlines()
    as_written = {line.replace("\xa0".encode(), b" "): line for line in lines}
    end = b"\r\n" if b"\r\n" in old else b"\n"
    return mark + end.join(as_written.get(line, line) for line in text.encode().split(b"\n"))
