"""Writes a command's outputs: frames in any format, sound, and its result."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from face_behaviour.avatars.drawing import load_looks
from face_behaviour.cli import kinds, options
from face_behaviour.cli.outputs import Output
from face_behaviour.core.errors import FileError, unknown
from face_behaviour.face.frame import Frame
from face_behaviour.files.atomic import replacing
from face_behaviour.recordings import formats
from face_behaviour.servos import Servos, load_head
from face_behaviour.speech.agenda import soundtrack
from face_behaviour.speech.signed_wav import write_signed
from face_behaviour.speech.sound import Sound

log = logging.getLogger(__name__)

# The suffix of each format. The first format with a suffix is that suffix's default.
_RECORDINGS = {row.to: row for row in formats.FORMATS if row.to}
_SUFFIXES = {to: row.suffix for to, row in _RECORDINGS.items()} | {"glb": ".glb", "gif": ".gif"}
_KINDS = {
    "live-link": kinds.LIVE_LINK,
    "fap": kinds.FAP,
    "glb": kinds.ANIMATED_HEAD,
    "gif": kinds.GIF,
}

to_option = click.option(
    "--to",
    type=click.Choice(list(_SUFFIXES), case_sensitive=False),
    help="The format, where the suffix does not say it.",
)
format_options = options.together(
    to_option,
    click.option(
        "--head", type=options.FILE, help="For a .glb: your glTF head, with ARKit morph targets."
    ),
    click.option(
        "--looks", type=options.FILE, help="For a .gif: the face's style, colours and proportions."
    ),
)


class Destination:
    """A file to write frames to. It is written whole or not at all."""

    def __init__(
        self,
        path: Path,
        to: str | None = None,
        servos: Path | None = None,
        head: Path | None = None,
        looks: Path | None = None,
    ) -> None:
        suffix = path.suffix.lower()
        fitting = [name for name, usual in _SUFFIXES.items() if usual == (suffix or ".csv")]
        if not (to or fitting):
            raise FileError(path, unknown("suffix", path.suffix, dict.fromkeys(_SUFFIXES.values())))
        if to and suffix and fitting and to not in fitting:
            raise FileError(path, f"the format {to} is written to a {_SUFFIXES[to]} file")
        self.path, self.format = path, to or fitting[0]
        self.kind = _KINDS.get(self.format, kinds.FRAMES)
        if self.format == "glb" and head is None:
            raise FileError(path, "a .glb animates your own glTF head; name it with --head FILE")
        if head is not None:
            if self.format != "glb":
                raise FileError(path, "cannot hold a head; write a .glb, or leave out --head")
            from face_behaviour.face.meshes.mesh import Mesh  # noqa: PLC0415 - slow to import

            Mesh(head).require_shapes()
        if servos and self.format != "csv":
            log.warning(
                "%s: the format %s holds no joints, so --servos has no effect", path, self.format
            )
        if looks and self.format != "gif":
            raise FileError(path, "holds no drawing; write a .gif, or leave out --looks")
        self._head, self._looks = head, load_looks(looks)
        self._servos = Servos(load_head(servos)) if servos else None

    def write(self, frames: Iterable[Frame], caption: Callable[[float], str] | None = None) -> int:
        """Write the frames, and return how many there were."""
        with replacing(self.path) as stream:
            if self._head:
                from face_behaviour.avatars.glb import write_glb  # noqa: PLC0415 - slow to import

                return write_glb(frames, stream, self._head)
            if self.format == "gif":
                from face_behaviour.avatars.gif import write_gif  # noqa: PLC0415 - slow to import

                return write_gif(frames, stream, caption, self._looks)
            servos = self._servos if self.format == "csv" else None
            joints = (servos.head.joints, servos.follow) if servos else ()
            return int(_RECORDINGS[self.format].load().write(frames, stream, *joints))


def sound_output(frames: Path) -> Output:
    """The WAV file that goes beside a file of frames."""
    return Output(frames.with_suffix(".wav"), kinds.SOUND, named=False)


def write_sound(sounds: Sequence[tuple[float, Sound]], seconds: float, beside: Path) -> Path | None:
    """Write sounds, each with its start, as one WAV file beside the frames, if there are any."""
    if not sounds:
        return None
    with replacing(path := beside.with_suffix(".wav")) as stream:
        write_signed(soundtrack(sounds, seconds), stream)
    return path


def report(as_json: bool, result: Mapping[str, Any], sentence: str) -> None:
    """Print a command's result, for a program or for a person."""
    click.echo(json.dumps(result, indent=2) if as_json else sentence)
