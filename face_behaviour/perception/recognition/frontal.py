"""Frontalising: turning a face in an image to the front, at the built-in face's size."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from face_behaviour.core.arrays import Floats, Indices, read_only
from face_behaviour.face import anatomy, ibug

# Tangents of the yaw and the pitch beyond which the far side of a face is the tracker's guess.
_MOST_YAW, _MOST_PITCH = math.tan(math.radians(52)), math.tan(math.radians(48))
_SMALLEST, _LARGEST = 1e-30, 1e30  # keep the arithmetic finite
_MOST_MISFIT = 0.022  # metres, root mean square, from the built-in face: more than any scream

REST = read_only(anatomy.NEUTRAL[:, 1:].copy())  # (68, 2) metres: left and up
UPPER_FACE = (*ibug.BROWS, 27, 28, 29, *ibug.EYES)  # what a headset covers

_LOWER_LIP = np.array([55, 56, 65, 67, 58, 59]) - ibug.MOUTH[0]  # from left to right


class View:
    """The landmarks that can be seen, and those of them that tell the pose of the head.

    Args:
        hidden: Landmarks that are never looked at. They come out at rest.
        anchors: Landmarks that expressions hardly move.
    """

    def __init__(self, hidden: Sequence[int], anchors: Sequence[int]) -> None:
        self.seen = read_only(~np.isin(np.arange(ibug.COUNT), hidden))
        self._seen_at = np.flatnonzero(self.seen)
        centred = anatomy.NEUTRAL - anatomy.NEUTRAL[list(anchors)].mean(axis=0)
        self._depth, self._rest = centred[self.seen, 0].astype(complex), centred[self.seen, 1:]
        fit = np.zeros((ibug.COUNT, 4), dtype=complex)
        fit[list(anchors)] = np.linalg.pinv(np.insert(centred[list(anchors)], 3, 1.0, axis=1)).T
        self._fit = fit[self.seen]

    def frontal(self, xy: Floats) -> Floats | None:
        """Turn image points (68, 2) into a face in metres, left and up; None if they show none.

        With image points as complex numbers, the images of three perpendicular unit vectors
        have squares that sum to 0 (Gauss's theorem of axonometry). So the face's forward and left
        axes, fitted to the anchors, give the upward one, which the anchors are too low to tell.
        Each point is then put back at the built-in face's depth. A reflected picture has reflected
        axes, and needs no special case.
        """
        points = np.ascontiguousarray(xy, dtype=float).view(complex).take(self._seen_at)
        if not np.abs(points).max() < _LARGEST:  # also if a point is NaN
            return None
        _mend_lip(points[-len(ibug.MOUTH) :])
        forward, left, roughly_up, centre = points.dot(self._fit).tolist()
        up = cmath.sqrt(-forward * forward - left * left)
        if (up * roughly_up.conjugate()).real < 0:
            up = -up
        # The point `centre + y * left + z * up` has y = Im(offset * to_y) / area, and so for z.
        area, to_y, to_z = (left * up.conjugate()).imag, up.conjugate(), -left.conjugate()
        yaw, pitch = abs((forward * to_y).imag), abs((forward * to_z).imag)
        if max(yaw / _MOST_YAW, pitch / _MOST_PITCH, _SMALLEST) >= abs(area):
            return None
        offsets = (points - forward * self._depth - centre).view(float).reshape(-1, 2)
        back = [[to_y.imag / area, to_z.imag / area], [to_y.real / area, to_z.real / area]]
        moved = offsets.dot(np.array(back)) - self._rest
        if np.vdot(moved, moved) > _MOST_MISFIT**2 * len(moved):
            return None
        face = REST.copy()
        face[self._seen_at] += moved
        return face

    def frontals(self, seen: Floats) -> tuple[Floats, Indices]:
        """Return the faces (n, 68, 2) in image points (frames, 68, 2), and their frames (n,)."""
        found = {n: face for n, xy in enumerate(seen) if (face := self.frontal(xy)) is not None}
        return np.reshape([*found.values()], (-1, ibug.COUNT, 2)), np.array([*found], dtype=int)


WHOLE = View((), (0, 1, 15, 16, 27, 28, 29, 30, 36, 39, 42, 45))
LOWER = View(UPPER_FACE, (0, 1, 2, 14, 15, 16, 30, 31, 33, 35))


def _mend_lip(mouth: NDArray[np.complex128]) -> None:
    """Put right, in place, a lower lip that runs backwards, as in the stock ROS4HRI detector."""
    at = dict(zip(ibug.MOUTH, mouth.tolist(), strict=True))
    if ((at[55] - at[59]) * (at[54] - at[48]).conjugate()).real < 0:
        mouth[_LOWER_LIP] = mouth[_LOWER_LIP[::-1]]
