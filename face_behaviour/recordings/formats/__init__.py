"""One module for each file format, and the list of them.

A module has `recognises` and `read`, whose first arguments depend on its row's `kind`:

    "path"   recognises(path)   read(path, options)
    "text"   recognises(text)   read(source, text, options)
    "table"  recognises(keys)   read(table, options)

If its row has a `to`, it also has `write(frames, stream)`, which returns the number of frames.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any, Literal, NamedTuple

from face_behaviour.files.table import Decimal, Table
from face_behaviour.files.text import PathLike, TextFile
from face_behaviour.recordings.clip import Recording


class Format(NamedTuple):
    """A module of this folder, the format's name in messages, its `--to` name and its suffix."""

    module: str
    title: str
    kind: Literal["path", "text", "table"]
    to: str = ""
    suffix: str = ""

    def load(self) -> Any:
        """Import the module. Some are slow to import, so that waits until one is needed."""
        return import_module(f"{__name__}.{self.module}")


# Within a kind, the first format that recognises a file reads it.
FORMATS = (
    Format("frames", "this package's frames", "table", "csv", ".csv"),
    Format("live_link", "Live Link Face", "table", "live-link", ".csv"),
    Format("pyfeat", "Py-Feat", "table"),
    Format("openface", "OpenFace", "table", "facs", ".csv"),
    Format("mediapipe", "MediaPipe", "table"),
    Format("markers", "markers", "table"),
    Format("audio2face", "Audio2Face", "text", suffix=".json"),
    Format("fap", "MPEG-4 FAP", "text", "fap", ".fap"),
    Format("bag", "a rosbag", "path"),
    Format("ckplus", "a CK+ sequence", "path"),
    Format("video", "a video", "path"),
)


def reader_for(kind: str, sample: Any) -> Callable[..., Recording] | None:
    """The `read` of the format that recognises a "path", a "text" or the keys of a "table"."""
    modules = (row.load() for row in FORMATS if row.kind == kind)
    return next((module.read for module in modules if module.recognises(sample)), None)


def find_table(
    path: PathLike, text: str | TextFile, decimal: Decimal | None = None
) -> Table | None:
    """The table in a text, if some format recognises its header."""
    return Table.find(path, text, lambda keys: reader_for("table", keys), decimal, drop_units=True)
