"""What a node runs with. Bags do not save parameters, so each node publishes these as JSON."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from face_behaviour import __version__
from face_behaviour.core.errors import FileError, InputError, quote
from face_behaviour.core.random_streams import settle_seed
from face_behaviour.files.extent import parse_json

TOPIC = "conditions"
LONGEST = 2**25  # characters: room for the largest files that a node reads


@dataclass(frozen=True)
class File:
    """A file in use. One that is not text has only its hash; a built-in one has no path."""

    path: str = ""
    sha256: str = ""
    text: str | None = None

    @classmethod
    def of(cls, text: str, path: str = "") -> File:
        """The entry for a text."""
        return cls(path, hashlib.sha256(text.encode()).hexdigest(), text)

    @classmethod
    def hashed(cls, path: str | Path | None, built_in: Path = Path()) -> File:
        """The entry for a file that is not text; without a path, for the built-in one."""
        file, digest = Path(os.path.expanduser(path or built_in)), hashlib.sha256()  # noqa: PTH111 - never raises
        try:
            if not file.is_file():
                raise FileError(file, "no such file")
            with file.open("rb") as stream:
                while block := stream.read(2**20):
                    digest.update(block)
        except OSError as error:
            raise FileError(file, f"cannot be read: {error.strerror}") from None
        return cls(str(file.absolute()) if path else "", digest.hexdigest())


@dataclass(frozen=True)
class Conditions:
    """One node's.

    Attributes:
        node: Its full name, which is the `origin` of its messages.
        role: Its executable, such as `mind`, whatever it is named.
        run: Differs each time that the node starts.
        seed: The one in use, also if it was drawn.
        files: By the parameter that names each.
        remappings: The full names of the topics that were remapped, by their usual ones.
        resets: How often the mind has been returned to its start.
        loads: How often it has been given another character.
        limits: By joint: `min`, `max`, and any `max_velocity` and `max_acceleration`, in radians
            or metres, as the URDF has tightened them.
    """

    node: str
    role: str
    version: str = __version__
    run: str = ""
    seed: int | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)
    files: Mapping[str, File] = field(default_factory=dict)
    remappings: Mapping[str, str] = field(default_factory=dict)
    resets: int = 0
    loads: int = 0
    limits: Mapping[str, Mapping[str, float]] = field(default_factory=dict)

    def to_json(self) -> str:
        """The text of the message."""
        return json.dumps(asdict(self), sort_keys=True)

    @classmethod
    def parse(cls, text: str) -> Conditions:
        """Read a message. Keys from a later release are passed over."""
        if len(text) > LONGEST:
            raise InputError(f"a node's conditions may have {LONGEST} characters")
        try:
            data = parse_json(text)
            seed = data.get("seed")
            return cls(
                node=_text(data["node"]),
                role=_text(data.get("role", data["node"].rpartition("/")[2])),
                version=_text(data.get("version", "")),
                run=_text(data.get("run", "")),
                seed=None if seed is None else settle_seed(seed),
                parameters=dict(data.get("parameters", {})),
                files={name: _file(entry) for name, entry in data.get("files", {}).items()},
                remappings={a: _text(b) for a, b in data.get("remappings", {}).items()},
                resets=int(data.get("resets", 0)),
                loads=int(data.get("loads", 0)),
                limits={
                    joint: {name: float(value) for name, value in row.items()}
                    for joint, row in data.get("limits", {}).items()
                },
            )
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError):
            raise InputError(f"{quote(text)} is not a node's conditions") from None


def _file(entry: Mapping[str, Any]) -> File:
    text = entry.get("text")
    path, digest = (_text(entry.get(key, "")) for key in ("path", "sha256"))
    return File(path, digest, None if text is None else _text(text))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value
