"""A face in a picture, turned to the front and brought to the built-in face's size."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from face_behaviour.arrays import Floats, Mask, read_only
from face_behaviour.face import anatomy, ibug

MOST_TURN = math.radians(45)  # away from the camera; beyond it the far side is the tracker's guess
_MOST_MISFIT = 0.022  # metres, root mean square, from the built-in face: more than any scream

REST = read_only(anatomy.NEUTRAL[:, 1:].copy())  # (68, 2) metres: left and up
UPPER_FACE = (*ibug.BROWS, 27, 28, 29, *ibug.EYES)  # what a headset covers

_LIP_MENDED = np.arange(ibug.COUNT)
_LIP_MENDED[[55, 56, 58, 59, 65, 67]] = [59, 58, 56, 55, 67, 65]


class View:
    """The landmarks that can be seen, and those of them that tell the pose of the head.

    Args:
        hidden: Landmarks that are never looked at. They come out at rest.
        anchors: Landmarks that expressions hardly move.
    """

    def __init__(self, hidden: Sequence[int], anchors: Sequence[int]) -> None:
        self.seen = read_only(~np.isin(np.arange(ibug.COUNT), hidden))
        self._centre = np.isin(np.arange(ibug.COUNT), anchors) / len(anchors)
        centred = anatomy.NEUTRAL - self._centre @ anatomy.NEUTRAL
        self._depth = centred[:, 0]
        self._origin = self._centre @ REST
        self._fit = np.zeros((ibug.COUNT, 3), dtype=complex)
        self._fit[list(anchors)] = np.linalg.pinv(centred[list(anchors)]).T

    def frontal(self, xy: Floats) -> tuple[Floats, Mask]:
        """Faces (n, 68, 2) in metres, left and up, from pictures (n, 68, 2); and which are faces.

        With picture points as complex numbers, the pictures of three perpendicular unit vectors
        have squares that sum to 0 (Gauss's theorem of axonometry). So the face's forward and left
        axes, fitted to the anchors, give the upward one, which the anchors are too low to tell.
        Each point is then put back at the built-in face's depth. A reflected picture has reflected
        axes, and needs no special case.
        """
        with np.errstate(all="ignore"):  # points that are no face may divide by 0
            points = np.where(self.seen, xy[..., 0] + 1j * xy[..., 1], 0.0)
            points = _mend_lip(points - (points @ self._centre)[:, None])
            axes = points @ self._fit
            forward, left, roughly_up = axes[:, :1], axes[:, 1:2], axes[:, 2:]
            up = np.sqrt(-forward * forward - left * left)
            up *= np.sign((up * roughly_up.conj()).real)
            area = (left * up.conj()).imag
            flat = (points - forward * self._depth).conj() / area
            faces = np.empty(xy.shape)
            faces[..., 0], faces[..., 1] = -(flat * up).imag, (flat * left).imag
            faces = np.where(self.seen[:, None], faces + self._origin, REST)
            misfit = ((faces - REST) ** 2).sum(axis=(1, 2)) / self.seen.sum()
            facing = np.abs(forward) ** 2 * _COT_TURN < np.abs(area)
        return faces, facing[:, 0] & (misfit < _MOST_MISFIT**2)


# At a turn t and a scale s, the forward axis is s sin t long, and the other two span s² cos t.
_COT_TURN = math.cos(MOST_TURN) / math.sin(MOST_TURN) ** 2

WHOLE = View((), (0, 1, 15, 16, 27, 28, 29, 30, 36, 39, 42, 45))
LOWER = View(UPPER_FACE, (0, 1, 2, 14, 15, 16, 30, 31, 33, 35))


def _mend_lip(points: NDArray[np.complex128]) -> NDArray[np.complex128]:
    """Put right a lower lip that runs the wrong way, as that of the stock ROS4HRI detector does."""
    crossed = ((points[:, 55] - points[:, 59]) * (points[:, 54] - points[:, 48]).conj()).real < 0
    return np.where(crossed[:, None], points[:, _LIP_MENDED], points) if crossed.any() else points
