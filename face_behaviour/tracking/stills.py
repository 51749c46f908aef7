"""Finding every face in one photo, however small a part of it they are."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
from PIL import Image

from face_behaviour.core.arrays import Floats
from face_behaviour.face import ibug
from face_behaviour.tracking.detector import Detector

# MediaPipe's detector misses a face that is less than about a seventh of its image's width.
_WINDOWS = (1, 1 / 2, 1 / 4, 1 / 8)  # of the photo's longer side; neighbours overlap by half
_SMALLEST_WINDOW = 128  # pixels, which is the detector's own input
_SEEN = 512  # pixels across a window, as the detector is given it
_CLOSE_UP = 2.5  # face sizes across the window in which a face is measured
_CLOSER = 1.8  # and across the one in which it is checked
_AGREEMENT = 0.04  # face sizes; two close-ups of a real face differ by under 0.01
_SAME_PLACE = 0.3  # face sizes within which two meshes are one face


def find_faces(detector: Detector, photo: Image.Image) -> list[Floats]:
    """Return each face's landmarks (68, 3) in the photo's pixels, from left to right.

    Each is measured in a close-up, so that the result does not depend on the window that first
    showed it. A pattern that only resembles a face gets another mesh in a second close-up.
    """
    faces: list[Floats] = []
    for window in _windows(*photo.size):
        for glimpse in _detect(detector, photo, *window):
            if any(_coincide(glimpse, face) for face in faces):
                continue
            face = _close_up(detector, photo, glimpse, _CLOSE_UP)
            if face is None or any(_coincide(face, seen) for seen in faces):
                continue
            again = _close_up(detector, photo, face, _CLOSER)
            if again is not None and np.abs(again - face).mean() < _AGREEMENT * size_of(face):
                faces.append(face)
    return sorted(faces, key=lambda face: face[ibug.SELLION, 0])


def size_of(face: Floats) -> float:
    """The width or the height of a face (68, 3) in the image, whichever is more."""
    return float(np.ptp(face[:, :2], axis=0).max())


def _windows(width: int, height: int) -> Iterator[tuple[float, float, float]]:
    """The centre and the side of each square to search, the largest first."""
    for share in _WINDOWS:
        side = share * max(width, height)
        if share == 1 or side >= _SMALLEST_WINDOW:
            counts = [max(math.ceil(2 * length / side) - 1, 1) for length in (width, height)]
            across, down = (
                np.linspace(0, length, count + 2)[1:-1]
                for length, count in zip((width, height), counts, strict=True)
            )
            yield from product(across, down, [side])


def _detect(
    detector: Detector, photo: Image.Image, x: float, y: float, side: float
) -> list[Floats]:
    """The faces in a square about a point. Where it passes the photo's edge, it is black."""
    left, top, pixels = round(x - side / 2), round(y - side / 2), max(round(side), 1)
    square = photo.crop((left, top, left + pixels, top + pixels))
    meshes = detector.detect(np.asarray(square.resize((_SEEN, _SEEN), reducing_gap=2.0)))
    return [mesh[: ibug.COUNT] * (pixels / _SEEN) + [left, top, 0] for mesh in meshes]


def _close_up(detector: Detector, photo: Image.Image, face: Floats, sizes: float) -> Floats | None:
    """A face as it is found again in a window about it that is `sizes` times as wide."""
    x, y, _ = face.mean(axis=0)
    found = _detect(detector, photo, x, y, sizes * size_of(face))
    return next((mesh for mesh in found if _coincide(mesh, face)), None)


def _coincide(one: Floats, other: Floats) -> bool:
    apart = np.linalg.norm((one - other).mean(axis=0)[:2])
    return bool(apart < _SAME_PLACE * max(size_of(one), size_of(other)))
