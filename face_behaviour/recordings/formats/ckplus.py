"""The Extended Cohn-Kanade database: a folder for each sequence, and a text file for each frame."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError
from face_behaviour.face import ibug
from face_behaviour.face.layout import IBUG68
from face_behaviour.files.text import PathLike, expanded, read_text
from face_behaviour.recordings import clock, columns
from face_behaviour.recordings.clip import Clip, Recording
from face_behaviour.recordings.options import ReadOptions

EMOTIONS = ("neutral", "anger", "contempt", "disgust", "fear", "happiness", "sadness", "surprise")
_LARGEST_FILE = 2**20  # bytes


def recognises(folder: PathLike) -> bool:
    """Whether a folder holds the frames of one sequence."""
    return bool(_files(folder, "_landmarks.txt"))


def is_database(folder: Path) -> bool:
    """Whether a folder holds `Landmarks` and `Emotion`."""
    return _child(folder, "landmarks") is not None and _child(folder, "emotion") is not None


def read(folder: PathLike, options: ReadOptions) -> Recording:
    """Read one sequence."""
    files = _files(folder, "_landmarks.txt")
    points = np.zeros((len(files), ibug.COUNT, 3))
    for frame, file in zip(points, files, strict=True):
        frame[:, :2] = _numbers(file, 2 * ibug.COUNT, "68 lines of x and y").reshape(-1, 2)
    times = np.arange(len(files)) / (options.fps or clock.USUAL_FPS)
    return Recording(str(folder), times, columns.from_image(points), IBUG68.points)


def clips(root: Path, options: ReadOptions) -> Iterator[Clip]:
    """Every labelled sequence. Each runs from neutral to its peak."""
    landmarks, emotions = _child(root, "landmarks") or root, _child(root, "emotion") or root
    for folder in sorted(emotions.glob("*/*/")):
        for file in _files(folder, "_emotion.txt")[-1:]:
            (code,) = _numbers(file, 1, "one number")
            if code not in range(len(EMOTIONS)):
                raise FileError(file, f"the emotion is {code:g}, and must be from 0 to 7")
            sequence = landmarks / folder.relative_to(emotions)
            if not recognises(sequence):
                raise FileError(file, f"labels a sequence that has no landmarks in {sequence}")
            recording, subject = read(sequence, options), folder.parent.name
            name, peak = f"{subject}_{folder.name}", len(recording.times) - 1
            yield Clip(name, (EMOTIONS[int(code)],), recording, (peak,), subject=subject)


def _child(folder: Path, name: str) -> Path | None:
    return next((child for child in folder.glob("*/") if child.name.casefold() == name), None)


def _files(folder: PathLike, ending: str) -> list[Path]:
    files = expanded(folder).glob("[!.]*")
    return sorted(file for file in files if file.name.casefold().endswith(ending))


def _numbers(file: Path, count: int, expected: str) -> Floats:
    try:
        values = np.array(read_text(file, _LARGEST_FILE).replace(",", ".").split(), dtype=float)
    except ValueError:
        values = np.empty(0)
    if len(values) != count:
        raise FileError(file, f"must hold {expected}")
    return values
