"""A pinhole camera, and how its picture of a face changes with the pose and the weights.

The camera is at the origin and looks along −x, so a head with no turn faces it. A picture keeps
the face's axes: y to the right, z up. A pose is yaw, pitch and roll in radians, then the place of
the head's origin in metres.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError

USUAL_FOV = math.radians(60)  # across a webcam's picture
USUAL_DISTANCE = 0.7  # metres from a camera on a desk or a robot
_NEAREST = 0.02  # metres; keeps the projection finite whatever a tracker reports


@dataclass(frozen=True)
class Camera:
    """A pinhole camera, in pixels or whatever unit the landmarks have.

    Attributes:
        focal: The focal length.
        centre: Where the optical axis meets the picture, as (right, up).
    """

    focal: float
    centre: tuple[float, float] = (0.0, 0.0)

    def __post_init__(self) -> None:
        if not 0 < self.focal < math.inf:
            raise InputError(f"the focal length must be a number above 0, not {self.focal}")

    @classmethod
    def of_image(cls, width: float, height: float, fov: float = USUAL_FOV) -> Camera:
        """Make one for points measured from the top left. `fov` spans the width, in radians."""
        return cls(_focal(width, fov), (width / 2, -height / 2))

    def rays(self, seen: Floats) -> Floats:
        """Convert image points (..., 2) to the tangents of their angles from the optical axis."""
        rays: Floats = (seen - np.array(self.centre)) / self.focal
        return rays


@dataclass(frozen=True)
class Lens:
    """What a user knows of the camera; recordings do not say.

    Attributes:
        fov: Radians across the picture's width.
        size: The picture's width and height, in the landmarks' unit.
    """

    fov: float | None = None
    size: tuple[float, float] | None = None

    def camera(self, seen: Floats, neutral: Floats) -> Camera:
        """Return the camera that took image points (frames, n, 2) of a face (n, 3).

        Without a `size`, it is aimed at the face. The face is then at the usual distance or,
        given a `fov`, in the middle of the image.
        """
        if self.size is None:
            right, up = np.median(seen.mean(axis=1), axis=0).tolist()
            scale = float(np.median(np.abs(_similarity(seen, neutral))))
            # Landmarks that are not measured from a corner: the face fills at most half the image.
            width = 2 * max(right, scale * float(np.ptp(neutral[:, 1])))
            focal = scale * USUAL_DISTANCE if self.fov is None else _focal(width, self.fov)
            return Camera(focal, (right, up))
        middle = np.abs(np.median(seen, axis=(0, 1)))
        if (middle > self.size).any():
            raise InputError(
                f"the face is at {middle[0]:.0f}, {middle[1]:.0f}, outside a picture of "
                f"{self.size[0]:g} by {self.size[1]:g}; give the picture's true size"
            )
        return Camera.of_image(*self.size, USUAL_FOV if self.fov is None else self.fov)


UNKNOWN_LENS = Lens()


def _rotations(poses: Floats) -> Floats:
    """The matrices (frames, 3, 3) of poses (frames, 6)."""
    matrices: Floats = Rotation.from_euler("ZYX", poses[:, :3]).as_matrix()
    return matrices


def facing(rays: Floats, neutral: Floats) -> Floats:
    """Guess poses (frames, 6) for rays (frames, n, 2), with no yaw and no pitch."""
    turn = _similarity(rays, neutral)
    distance = 1.0 / np.maximum(np.abs(turn), 1e-9)
    poses = np.zeros((len(rays), 6))
    poses[:, 2] = np.unwrap(np.angle(turn))
    middle = np.column_stack([-np.ones(len(rays)), rays.mean(axis=1)]) * distance[:, None]
    poses[:, 3:] = middle - _rotations(poses) @ neutral.mean(axis=0)
    return poses


def unproject(rays: Floats, faces: Floats, poses: Floats) -> Floats:
    """Put rays (frames, n, 2) at the depth of posed faces (frames, n, 3), in the face's axes."""
    turn, place = _rotations(poses), poses[:, None, 3:]
    depth = _depth(faces @ turn.swapaxes(1, 2) + place)
    return np.asarray((np.concatenate([-depth, rays * depth], axis=-1) - place) @ turn, dtype=float)


class Linearised(NamedTuple):
    """The misfit inside the energy of Serra 2017, A.2, and its derivatives, in metres at the face.

    Attributes:
        misfit: (frames, 2n, 1) seen less projected.
        by_pose: (frames, 2n, 6) how the projection moves with the pose.
        by_shape: (frames, 2n, k) how it moves with each shape.
    """

    misfit: Floats
    by_pose: Floats
    by_shape: Floats


def linearise(
    rays: Floats, faces: Floats, poses: Floats, shapes: Floats, gain: Floats
) -> Linearised:
    """Linearise the fit of faces (frames, n, 3) with shapes (k, n, 3) to rays (frames, n, 2).

    `gain` (n,) scales each landmark's misfit.
    """
    frames, rows = len(rays), 2 * rays.shape[1]
    turn = _rotations(poses)
    turned = faces @ turn.swapaxes(1, 2)
    points = turned + poses[:, None, 3:]
    depth = _depth(points)
    projected = points[..., 1:] / depth
    scale = depth.mean(axis=1, keepdims=True) * gain[:, None]

    by_point = np.zeros((*rays.shape, 3))
    by_point[..., 0], by_point[..., 1:] = projected, np.eye(2)
    by_point *= (scale / depth)[..., None]
    axes = np.zeros((frames, 3, 3))  # that yaw, pitch and roll turn about, as columns
    axes[:, 2, 0], axes[:, :, 2] = 1.0, turn[:, :, 0]
    axes[:, 0, 1], axes[:, 1, 1] = -np.sin(poses[:, 0]), np.cos(poses[:, 0])
    by_angle = np.cross(turned[:, :, None], by_point).reshape(frames, rows, 3) @ axes
    by_place = by_point.reshape(frames, rows, 3)
    by_own_axes = (by_place @ turn).reshape(by_point.shape)
    by_shape = by_own_axes @ np.ascontiguousarray(shapes.transpose(1, 2, 0))
    return Linearised(
        ((rays - projected) * scale).reshape(frames, rows, 1),
        np.concatenate([by_angle, by_place], axis=-1),
        by_shape.reshape(frames, rows, len(shapes)),
    )


def _focal(width: float, fov: float) -> float:
    if not 0 < fov < math.pi:
        raise InputError(f"the field of view must be between 0 and π radians, not {fov}")
    return width / 2 / math.tan(fov / 2)


def _depth(points: Floats) -> Floats:
    return np.maximum(-points[..., :1], _NEAREST)


def _similarity(seen: Floats, neutral: Floats) -> Floats:
    """The scale and roll (frames,) from a face's front view to each picture, as complex numbers."""
    front = (neutral[:, 1:] - neutral[:, 1:].mean(axis=0)) @ np.array([1, 1j])
    turn: Floats = seen @ np.array([1, 1j]) @ front.conj() / np.vdot(front, front).real
    return turn
