"""Writing frames in the format that a file's suffix names."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import click

from face_behaviour.avatars.drawing import Looks, load_looks
from face_behaviour.cli import options
from face_behaviour.core.errors import FileError, unknown
from face_behaviour.face.frame import Frame
from face_behaviour.files.atomic import check_writable, replacing
from face_behaviour.files.text import expanded
from face_behaviour.recordings import formats
from face_behaviour.servos import Servos, load_head
from face_behaviour.speech.agenda import soundtrack
from face_behaviour.speech.sound import Sound, write_wav

log = logging.getLogger(__name__)

REPORT_SUFFIXES = (".html", ".htm")


@dataclass(frozen=True)
class Extras:
    """What some formats can hold beside the frames."""

    servos: Servos | None = None
    caption: Callable[[float], str] | None = None
    head: Path | None = None
    looks: Looks | None = None


Writer = Callable[[Iterable[Frame], BinaryIO, Extras], int]


def _gif(frames: Iterable[Frame], stream: BinaryIO, extras: Extras) -> int:
    from face_behaviour.avatars.gif import write_gif  # noqa: PLC0415 - Pillow is slow to import

    return write_gif(frames, stream, extras.caption, extras.looks)


def _glb(frames: Iterable[Frame], stream: BinaryIO, extras: Extras) -> int:
    from face_behaviour.avatars.glb import write_glb  # noqa: PLC0415 - only this format needs meshes

    assert extras.head is not None  # `Destination` has seen to it
    return write_glb(frames, stream, extras.head)


def _check_head(head: Path) -> None:
    from face_behaviour.face.meshes.mesh import Mesh  # noqa: PLC0415 - only a .glb needs meshes

    Mesh(head).require_shapes()


def _recording(row: formats.Format) -> Writer:
    """The writer of a format that can be read again. Only this package's CSV holds joints."""

    def write(frames: Iterable[Frame], stream: BinaryIO, extras: Extras) -> int:
        servos = extras.servos if row.to == "csv" else None
        joints = (servos.head.joints, servos.follow) if servos else ()
        return int(row.load().write(frames, stream, *joints))

    return write


# Each format's suffix and writer. The first with a suffix is that suffix's default.
FORMATS: dict[str, tuple[str, Writer]] = {
    **{row.to: (row.suffix, _recording(row)) for row in formats.FORMATS if row.to},
    "glb": (".glb", _glb),
    "gif": (".gif", _gif),
}
SUFFIXES = list(dict.fromkeys(suffix for suffix, _ in FORMATS.values()))

format_options = options.together(
    click.option(
        "--to",
        type=click.Choice(list(FORMATS), case_sensitive=False),
        help="The format, where the suffix does not say it.",
    ),
    click.option(
        "--head", type=options.FILE, help="For a .glb: your glTF head, with ARKit morph targets."
    ),
    click.option(
        "--looks", type=options.FILE, help="For a .gif: the face's style, colours and proportions."
    ),
)


class Destination:
    """A file to write frames to. It is checked at once, and is written whole or not at all."""

    def __init__(
        self,
        path: Path,
        to: str | None = None,
        servos: Path | None = None,
        head: Path | None = None,
        looks: Path | None = None,
    ) -> None:
        named = (
            name
            for name, (suffix, _) in FORMATS.items()
            if suffix == (path.suffix.lower() or ".csv")
        )
        self.path, self._format = path, to or next(named, "")
        if self._format not in FORMATS:
            raise FileError(path, unknown("suffix", path.suffix, SUFFIXES))
        if path.suffix.lower() in SUFFIXES and path.suffix.lower() != FORMATS[self._format][0]:
            raise FileError(
                path, f"the format {to} is written to a {FORMATS[self._format][0]} file"
            )
        check_writable(path)
        if self._format == "glb" and head is None:
            raise FileError(path, "a .glb animates your own glTF head; name it with --head FILE")
        if head is not None:
            if self._format != "glb":
                raise FileError(path, "cannot hold a head; write a .glb, or leave out --head")
            keep_apart([path], [head])
            _check_head(head)
        if servos and self._format != "csv":
            log.warning(
                "%s: the format %s holds no joints, so --servos has no effect", path, self._format
            )
        if looks and self._format != "gif":
            raise FileError(path, "holds no drawing; write a .gif, or leave out --looks")
        self._head, self._looks = head, load_looks(looks)
        self._servos = Servos(load_head(servos)) if servos else None

    def write(self, frames: Iterable[Frame], caption: Callable[[float], str] | None = None) -> int:
        """Write the frames, and return how many there were."""
        with replacing(self.path) as stream:
            return FORMATS[self._format][1](
                frames, stream, Extras(self._servos, caption, self._head, self._looks)
            )


def write_sound(sounds: Sequence[tuple[float, Sound]], seconds: float, beside: Path) -> Path | None:
    """Write sounds, each with its start, as one WAV file beside the frames, if there are any."""
    if not sounds:
        return None
    with replacing(path := beside.with_suffix(".wav")) as stream:
        write_wav(soundtrack(sounds, seconds), stream)
    return path


def check_file(path: Path, suffixes: Sequence[str], force: bool = True) -> None:
    """Refuse an output with another suffix, or one that exists already unless `force` is set."""
    if path.suffix.lower() not in suffixes:
        raise FileError(path, unknown("suffix", path.suffix, filter(None, suffixes)))
    check_writable(path)
    if expanded(path).exists() and not force:
        raise FileError(path, "exists already; give --force to replace it")


def keep_apart(outputs: Iterable[Path | None], inputs: Iterable[Path | str | None]) -> None:
    """Refuse to write over an input, or to write two things to one file."""
    taken = {expanded(path).resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if expanded(path).resolve() in taken:
            raise FileError(
                path, "is already an input or an output of this command; name another file"
            )
        taken.add(expanded(path).resolve())


def report(as_json: bool, result: Mapping[str, Any], sentence: str) -> None:
    """Print a command's result, for a program or for a person."""
    click.echo(json.dumps(result, indent=2) if as_json else sentence)
