"""Where the server listens, and the only files that it was given."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from face_behaviour.core.errors import FileError
from face_behaviour.files.atomic import check_writable
from face_behaviour.files.shipped import shipped
from face_behaviour.files.text import PathLike, expanded
from face_behaviour.mind.character_file import locate_character

HOST, PORT = "127.0.0.1", 8642
TOKEN_VARIABLE = "FACE_BEHAVIOUR_TOKEN"
LARGEST_HEAD = 256 * 2**20  # bytes


@dataclass(frozen=True)
class Site:
    """The server's settings.

    Attributes:
        port: 0 takes a free one.
        names: Further host names to answer to.
        character: The file that the editor saves, which need not exist yet.
        head: A glTF or VRM head in one file.
        looks: The settings of the drawn face.
    """

    host: str = HOST
    port: int = PORT
    token: str | None = None
    names: Sequence[str] = ()
    character: Path | None = None
    head: Path | None = None
    looks: Path | None = None


def editable(character: PathLike | None) -> Path | None:
    """The file to save a character in. One that came with the package is never written."""
    if not character:
        return None
    path = locate_character(character).absolute()
    if not os.path.exists(path):  # noqa: PTH110 - never raises
        check_writable(path)
    return (
        None if path.resolve().is_relative_to(shipped("character.yaml").resolve().parent) else path
    )


def checked_head(head: PathLike | None) -> Path | None:
    """The absolute path of a head, after checking that it is a glTF or VRM file to serve."""
    if not head:
        return None
    path = expanded(head).absolute()
    try:
        if not path.is_file():
            raise FileError(head, "no such file")
        with path.open("rb") as stream:
            start = stream.read(64).lstrip(b"\xef\xbb\xbf \t\r\n")
    except OSError as error:
        raise FileError(head, f"cannot be read: {error.strerror}") from None
    if not start.startswith((b"glTF", b"{")):
        raise FileError(head, "is not a glTF or VRM model")
    if path.stat().st_size > LARGEST_HEAD:
        raise FileError(head, f"is larger than {LARGEST_HEAD // 2**20} MiB")
    return path
