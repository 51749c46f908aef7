"""Writing frames in the format that a file's suffix names."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import click

from face_behaviour.errors import FileError, unknown
from face_behaviour.face.frame import Frame
from face_behaviour.files.atomic import check_writable, replacing
from face_behaviour.outputs.frames_csv import write_csv
from face_behaviour.outputs.servos import Servos, load_head


@dataclass(frozen=True)
class Extras:
    """What some formats can hold beside the frames."""

    servos: Servos | None = None
    caption: Callable[[float], str] | None = None


def _csv(frames: Iterable[Frame], stream: BinaryIO, extras: Extras) -> int:
    return write_csv(frames, stream, extras.servos)


def _gif(frames: Iterable[Frame], stream: BinaryIO, extras: Extras) -> int:
    from face_behaviour.outputs.gif import write_gif  # noqa: PLC0415 - Pillow is slow to import

    return write_gif(frames, stream, extras.caption)


# Each format's suffix and writer. The first with a suffix is that suffix's default.
FORMATS = {"csv": (".csv", _csv), "gif": (".gif", _gif)}
SUFFIXES = list(dict.fromkeys(suffix for suffix, _ in FORMATS.values()))


class Destination:
    """A file to write frames to. It is checked at once, and is written whole or not at all."""

    def __init__(self, path: Path, to: str | None = None, servos: Path | None = None) -> None:
        named = (
            name
            for name, (suffix, _) in FORMATS.items()
            if suffix == (path.suffix.lower() or ".csv")
        )
        self.path, self._format = path, to or next(named, "")
        if self._format not in FORMATS:
            raise FileError(path, unknown("suffix", path.suffix, SUFFIXES))
        check_writable(path)
        self._servos = Servos(load_head(servos)) if servos else None

    def write(self, frames: Iterable[Frame], caption: Callable[[float], str] | None = None) -> int:
        """Write the frames, and return how many there were."""
        with replacing(self.path) as stream:
            return FORMATS[self._format][1](frames, stream, Extras(self._servos, caption))


def keep_apart(outputs: Iterable[Path | None], inputs: Iterable[Path | str | None]) -> None:
    """Refuse to write over an input, or to write two things to one file."""
    taken = {Path(path).resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise FileError(
                path, "is already an input or an output of this command; name another file"
            )
        taken.add(path.resolve())


def report(as_json: bool, result: Mapping[str, Any], sentence: str) -> None:
    """Print a command's result, for a program or for a person."""
    click.echo(json.dumps(result, indent=2) if as_json else sentence)
