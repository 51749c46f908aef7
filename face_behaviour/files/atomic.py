"""Writing a file whole or not at all."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from face_behaviour.core.errors import FileError
from face_behaviour.files.text import PathLike, expanded


def real_path(path: PathLike) -> Path:
    """Where a path leads, through `~` and links. `Path.resolve` raises for a loop of links."""
    return Path(os.path.realpath(expanded(path)))


def check_writable(path: PathLike) -> None:
    """Refuse an output that cannot be written, before the work that would fill it."""
    target = real_path(path) if expanded(path).is_symlink() else expanded(path)
    if target.is_symlink():
        raise FileError(path, "is a link that leads back to itself; name a file to write")
    if target.is_dir():
        raise FileError(path, "is a folder; name a file to write")
    if target.exists() and not target.is_file():
        raise FileError(path, "is not a regular file; name a file to write")
    if not target.parent.is_dir():
        raise FileError(path, f"cannot be written: there is no folder {target.parent}")
    if not os.access(target.parent, os.W_OK):
        raise FileError(path, f"cannot be written: the folder {target.parent} is read-only")
    if target.exists() and not os.access(target, os.W_OK):
        raise FileError(path, "cannot be written: it is read-only")


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` if the block ends without an error."""
    check_writable(path)
    target = real_path(path)
    temporary = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with temporary.open("xb") as stream:
            with suppress(OSError):  # there is no old file, or its disk knows no permissions
                shutil.copymode(target, temporary)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        temporary.replace(target)
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            temporary.unlink()
