"""What a user can say about a recording where the file does not say it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from face_behaviour.core.errors import InputError
from face_behaviour.files.table import Decimal

LARGEST_RECORDING = 256 * 2**20  # bytes of a text that is held in memory whole
LARGEST_TABLE = 4 * 2**30  # bytes of one that is read row by row; its cells have a limit too


@dataclass(frozen=True)
class ReadOptions:
    """Each is None, or empty, unless the user gave it.

    Attributes:
        fps: The rate at which frames are counted. It overrides any time column.
        face: Which of several faces: its id, or its place from the left, from 0.
        decimal: The decimal mark.
        aspect: Width over height of the image, for landmarks that are given from 0 to 1.
        au_scale: The value of an action unit at full intensity.
        swap: Blendshape pairs whose sides to swap, by their stem: `mouth` for `mouthLeft`.
        tracker_model: A `face_landmarker.task` to track videos with.
    """

    fps: float | None = None
    face: int | None = None
    decimal: Decimal | None = None
    aspect: float | None = None
    au_scale: float | None = None
    swap: tuple[str, ...] = ()
    tracker_model: Path | None = None

    def __post_init__(self) -> None:
        for name in ("fps", "aspect", "au_scale"):
            value = getattr(self, name)
            if value is not None and not 0 < value < float("inf"):
                raise InputError(f"{name} must be a number above 0, not {value}")
