"""Frames that wait in a file, so that a long run takes no more memory than a short one."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from face_behaviour.face import anatomy, arkit
from face_behaviour.face.frame import ANGLES, MOOD_AXES, Frame
from face_behaviour.files.scratch import ScratchFile


class Spool:
    """Takes the frames of one face, then gives them back in order."""

    def __init__(self, file: ScratchFile) -> None:
        self._file, self._size = file, 0
        self._neutral = anatomy.NEUTRAL

    def append(self, frame: Frame) -> None:
        """Add a frame."""
        row = np.concatenate(
            [[frame.time], frame.weights, frame.angles, frame.mood, frame.landmarks.ravel()]
        )
        self._file.append(row.tobytes())
        self._size, self._neutral = row.nbytes, frame.neutral

    def __iter__(self) -> Iterator[Frame]:
        cuts = np.cumsum([1, arkit.COUNT, len(ANGLES), len(MOOD_AXES)])
        for offset in range(0, self._file.size, self._size or 1):
            row = self._file.read(offset, self._size)
            time, weights, angles, mood, points = np.split(np.frombuffer(row), cuts)
            yield Frame(float(time[0]), points.reshape(-1, 3), weights, angles, mood, self._neutral)
