"""From a face's place in the image to a point to look at.

Points are in metres from the base of the neck: x forward, y left, z up.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError, UnknownNameError, quote
from face_behaviour.face import ibug
from face_behaviour.tracking.tracker import Face

MOUNTS = ("fixed", "head", "eyes")
EYE_SPAN = 0.09  # metres between an adult's outer eye corners, as in MediaPipe's canonical face

_HISTORY = 2.0  # seconds by which an image may be older than the newest pose
_MOST_POSES = 2500
_LARGER = 1.3  # the factor by which a face must be larger to take the gaze from another
_PATIENCE = 0.5  # seconds for which the gaze waits for a face that is lost


@dataclass(frozen=True)
class Camera:
    """A pinhole camera, and where it is.

    Attributes:
        mount: What it turns with: one of `MOUNTS`.
        position: With the head at rest. The default is between the eyes of a head of human size.
        field_of_view: Across the image, in radians.
        camera_tilt: How far it points down, in radians.
        servo_lag: The longest that it takes to follow a command, in seconds.
    """

    mount: str = "fixed"
    position: tuple[float, ...] = (0.08, 0.0, 0.17)
    field_of_view: float = 1.05
    camera_tilt: float = 0.0
    servo_lag: float = 0.5

    def __post_init__(self) -> None:
        if self.mount not in MOUNTS:
            raise UnknownNameError("mount", self.mount, MOUNTS)

    def locate(self, face: Face, width: int, height: int) -> Floats:
        """Return a face's sellion (3,) from the camera, in its mount's axes. Size gives range."""
        focal = width / 2 / math.tan(self.field_of_view / 2)
        x, y, _ = face.landmarks[ibug.SELLION].tolist()
        ray = np.array([focal, width / 2 - x, height / 2 - y])
        return np.asarray(self._tilt @ ray * (EYE_SPAN / face.span))

    def pose(self, angles: Sequence[float]) -> Floats:
        """Return the mount's axes and origin, as columns (3, 4), for a `Frame`'s five angles."""
        head = np.eye(3) if self.mount == "fixed" else _rotation(*angles[:3])
        axes = head @ _rotation(angles[3], angles[4], 0.0) if self.mount == "eyes" else head
        return np.column_stack([axes, head @ self.position])

    @cached_property
    def _tilt(self) -> Floats:
        return _rotation(0.0, self.camera_tilt, 0.0)


def parse_position(text: str | None) -> tuple[float, ...]:
    """Parse `0.1,0,0.2` as a camera's position. No text gives the default."""
    if not text:
        return Camera.position
    try:
        position = tuple(map(float, text.strip("[]() ").split(",")))
    except ValueError:
        position = ()
    if len(position) != len(Camera.position) or not all(map(math.isfinite, position)):
        raise InputError(f"camera_position must be x,y,z in metres, not {quote(text)}")
    return position


class Aim:
    """Chooses the face to look at, and estimates where it is.

    A camera that turns is told where to point, but gets there late. Taking the command for the
    truth would add that lag to the target, which then runs ahead of the face and swings back. All
    that is known is that the camera was among its poses of the last `servo_lag` seconds. Each
    gives a place for the face, and the target moves only as far as it must to lie among them.
    """

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._rest = camera.pose([0.0] * 5)
        self._poses: deque[tuple[float, Floats]] = deque(maxlen=_MOST_POSES)
        self._chosen, self._seen = "", -math.inf
        self._target: Floats = np.zeros(3)

    def retune(self, name: str, value: float) -> None:
        """Change one of the camera's numbers. Its poses do not depend on them, so they stay."""
        changes: dict[str, Any] = {name: value}
        self._camera = replace(self._camera, **changes)

    def turned(self, time: float, angles: Sequence[float]) -> None:
        """Note the head's yaw, pitch and roll and the gaze's yaw and pitch at a time."""
        if self._poses and time < self._poses[-1][0]:
            self._poses.clear()
        self._poses.append((time, self._camera.pose(angles)))
        while self._poses[0][0] < time - _HISTORY - self._camera.servo_lag:
            self._poses.popleft()

    def look(
        self, faces: Sequence[Face], width: int, height: int, time: float, attended: str = ""
    ) -> Floats | None:
        """Return the point (3,) to look at for an image taken at `time`; None without a face."""
        face = self._choose(faces, time, attended)
        if face is None:
            return None
        poses = self._recent(time)
        places = poses[:, :, :3] @ self._camera.locate(face, width, height) + poses[:, :, 3]
        target: Floats = places[0]
        if face.id == self._chosen and len(places) > 1:
            target = self._target.clip(places.min(axis=0), places.max(axis=0))
        self._chosen, self._seen, self._target = face.id, time, target
        return target

    def _choose(self, faces: Sequence[Face], time: float, attended: str) -> Face | None:
        by_id = {face.id: face for face in faces}
        if attended in by_id:
            return by_id[attended]
        largest = max(faces, key=lambda face: face.span, default=None)
        if largest and (held := by_id.get(self._chosen)):
            return held if largest is held or largest.span < _LARGER * held.span else largest
        return None if 0 < time - self._seen < _PATIENCE else largest

    def _recent(self, time: float) -> Floats:
        """Return the poses (n, 3, 4) of the `servo_lag` before a time, the newest first."""
        poses: list[Floats] = []
        for when, pose in reversed(self._poses):
            if when >= time:
                poses.clear()
            poses.append(pose)
            if when <= time - self._camera.servo_lag:
                break
        return np.array(poses or [self._rest])


def _rotation(yaw: float, pitch: float, roll: float) -> Floats:
    """Make the matrix of a turn about z, the new y and the new x, without scipy's slow import."""
    cy, cp, cr = math.cos(yaw), math.cos(pitch), math.cos(roll)
    sy, sp, sr = math.sin(yaw), math.sin(pitch), math.sin(roll)
    return np.array(
        [
            [cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr],
            [sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr],
            [-sp, cp * sr, cp * cr],
        ]
    )
