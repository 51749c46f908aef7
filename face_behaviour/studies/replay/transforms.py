"""Points to look at, brought into the face's frame by the transforms that a bag holds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError, quote

MOVING, STATIC, MESSAGE = "/tf", "/tf_static", "tf2_msgs/msg/TFMessage"

_ROUNDING = 1e-3  # seconds by which the clock and the replay's time may part without a jump


class BagTransforms:
    """Goes by the transform of each frame that came last, whatever its stamp."""

    def __init__(self, own: str) -> None:
        self._own = own
        self._links: dict[str, Any] = {}  # by the child's name
        self._static: dict[str, Any] = {}
        self._clock_offset = -math.inf

    def take(self, message: Any, static: bool) -> None:
        """Keep the transforms of a `TFMessage`."""
        links = {link.child_frame_id.lstrip("/"): link for link in message.transforms}
        self._links |= links
        if static:
            self._static |= links

    def follow_clock(self, clock: float, time: float) -> None:
        """Like the animator, keep only the static transforms when the clock has jumped back.

        Args:
            clock: Seconds on the recorded nodes' clock.
            time: Seconds of the replay, which go on through a jump.
        """
        if clock - time < self._clock_offset - _ROUNDING:
            self._links = dict(self._static)
        self._clock_offset = clock - time

    def can_transform(self, frame: str) -> bool:
        """Whether the transforms that have come so far connect a frame to the face's."""
        try:
            self.transform((0.0, 0.0, 0.0), frame)
        except InputError:
            return False
        return True

    def transform(self, point: Sequence[float], frame: str) -> list[float]:
        """A point (3,) of a frame, in the face's frame."""
        (root, pose), (own_root, own_pose) = self._pose(frame), self._pose(self._own)
        if root != own_root:
            raise InputError(f"the bag's tf does not take {quote(frame)} to {self._own}")
        return list(np.linalg.solve(own_pose, pose @ (*point, 1.0))[:3].tolist())

    def _pose(self, frame: str) -> tuple[str, Floats]:
        """The root of a frame's tree, and the matrix (4, 4) that takes points there."""
        from scipy.spatial.transform import Rotation  # noqa: PLC0415 - slow to import

        pose, seen, frame = np.eye(4), set(), frame.lstrip("/")
        while link := self._links.get(frame):
            shift, turn = link.transform.translation, link.transform.rotation
            numbers = np.array([shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w])
            if frame in seen or not (np.isfinite(numbers).all() and np.linalg.norm(numbers[3:])):
                raise InputError(f"the bag's tf has a loop or a bad transform at {quote(frame)}")
            step = np.eye(4)
            step[:3, :3], step[:3, 3] = Rotation.from_quat(numbers[3:]).as_matrix(), numbers[:3]
            seen.add(frame)
            pose, frame = step @ pose, link.header.frame_id.lstrip("/")
        return frame, pose
