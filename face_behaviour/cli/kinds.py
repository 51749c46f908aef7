"""The kinds of file that commands write, and how to tell that an existing file is of one."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from face_behaviour.core.errors import FaceBehaviourError

_START = 4096  # bytes, which hold the signature of any of these formats


@dataclass(frozen=True)
class Kind:
    """A kind of output.

    Attributes:
        noun: What a message calls it.
        suffixes: Those that its files usually have.
        recognises: Whether the file at a path is of this kind, judged by its content.
    """

    noun: str
    suffixes: tuple[str, ...]
    recognises: Callable[[Path], bool]


def _starts(pattern: bytes) -> Callable[[Path], bool]:
    def recognises(path: Path) -> bool:
        with path.open("rb") as stream:
            return bool(re.match(pattern, stream.read(_START)))

    return recognises


def _passes(test: Callable[[Path], object]) -> Callable[[Path], bool]:
    def recognises(path: Path) -> bool:
        try:
            return bool(test(path))
        except FaceBehaviourError:
            return False

    return recognises


# These import what they need when they run, since some of the imports are slow.
def _load_graph(path: Path) -> object:
    from face_behaviour.graph.model import MotionGraph  # noqa: PLC0415

    return MotionGraph.load(path)


def _load_recogniser(path: Path) -> object:
    from face_behaviour.perception.recognition import Recogniser  # noqa: PLC0415

    return Recogniser.load(path)


def _is_servo_file(path: Path) -> bool:
    from face_behaviour.files.document import kind_of  # noqa: PLC0415

    return kind_of(path) == "servos"


def _is_animated_head(path: Path) -> bool:
    """A model without the package's animation is someone's original."""
    from face_behaviour.avatars.glb_builder import ANIMATION  # noqa: PLC0415
    from face_behaviour.files.gltf import Gltf  # noqa: PLC0415

    return any(clip.name == ANIMATION for clip in Gltf(path).model.animations)


def _is_own_sound(path: Path) -> bool:
    from face_behaviour.speech.signed_wav import is_signed  # noqa: PLC0415

    return is_signed(path)


# The headers that the package writes. A tracker's export has another, and may be the only copy.
_OWN_TABLE = rb"timestamp,landmark_0_x,|frame,timestamp,gaze_angle_x,"
# Likewise a page or a picture may be someone's own work. Matplotlib names itself near the start of
# a PNG or an SVG, and starts a PDF with a comment of its own.
_OWN_PAGE = rb'<!doctype html><html lang="en">\s*<meta charset='
_OWN_PLOT = rb"(?s)(\x89PNG|<\?xml).*Matplotlib|%PDF-1\.\d\n%\xac\xdc \xab\xba"

FRAMES = Kind("a table of this package's frames", (".csv",), _starts(_OWN_TABLE))
LIVE_LINK = Kind("a Live Link table", (".csv",), _starts(_OWN_TABLE + rb"|Timecode,Blend[Ss]hape"))
FAP = Kind("a FAP file", (".fap",), _starts(rb"(#.*\n\s*)*2\.\d \S+ \d+ \d+\s"))
GIF = Kind("a GIF", (".gif",), _starts(rb"GIF8"))
ANIMATED_HEAD = Kind("a head that this package animated", (".glb",), _passes(_is_animated_head))
SOUND = Kind("a sound as this package wrote it", (".wav",), _passes(_is_own_sound))
GRAPH = Kind("a motion graph", (".npz",), _passes(_load_graph))
RECOGNISER = Kind("a recogniser", (".npz", ""), _passes(_load_recogniser))
SERVO_FILE = Kind("a servo file", (".yaml", ".yml"), _passes(_is_servo_file))
REPORT = Kind("a report of this package", (".html", ".htm"), _starts(_OWN_PAGE))
PLOT = Kind("a plot", (".png", ".svg", ".pdf"), _starts(_OWN_PLOT))
EVENTS = Kind(
    "a file of events",
    (".jsonl", ".ndjson", ".json", ".csv", ".tsv"),
    _starts(rb'(\[\s*)?\{"time": [^,]+, "type": |\[\s*\]|time[,\t]type[,\t]name[,\t]source\b'),
)
# No bag is replaced without --force, whatever it holds, since it may be the record of a study.
BAG = Kind("a bag", (".mcap", ".db3"), lambda _: False)
