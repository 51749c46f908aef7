"""Points to look at, brought into the face's own frame."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from geometry_msgs.msg import PointStamped
from rclpy.time import Time

from face_behaviour.animation.target import FACE_FRAME, from_neck
from face_behaviour.errors import InputError, quote
from face_behaviour.messages import from_point
from face_behaviour.nodes import qos
from face_behaviour.nodes.base import FaceNode

_RETRY = 0.1  # seconds between two requests for a transform
_PATIENCE = 3.0  # seconds that a point waits for one; tf2 knows none when it begins to listen


class Points:
    """It listens to tf2 only from the first point in another frame, as that costs much CPU."""

    def __init__(self, node: FaceNode) -> None:
        self._node = node
        description = f"The frame of tf2 at the sellion of the head at rest. Empty: {FACE_FRAME}."
        self._frame = node.parameters.text("frame", description) or FACE_FRAME

    def listen(self, topic: str, take: Callable[[Sequence[float], float], None]) -> None:
        """Pass each point of a topic on, from the base of the neck, with the time."""
        waiting: list[PointStamped] = []
        since = 0.0

        def on_point(message: PointStamped) -> None:
            nonlocal since
            since, waiting[:] = since if waiting else self._node.now(), [message]
            attempt()
            if waiting and timer.is_canceled():
                timer.reset()

        def attempt() -> None:
            now = self._node.now()
            patient = 0 <= now - since < _PATIENCE
            if not waiting or (patient and self._unknown(waiting[0].header.frame_id)):
                return
            timer.cancel()
            with self._node.refusing(topic):
                take(self._located(topic, waiting.pop()), now)

        timer = self._node.create_timer(_RETRY, attempt)
        timer.cancel()
        self._node.listen(PointStamped, topic, on_point, qos.SENSORS)

    def _unknown(self, frame: str) -> bool:
        """Whether it is a matter for tf2, which cannot answer yet."""
        if frame in ("", self._frame) or self._transforms is None:
            return False
        return not self._transforms.can_transform(self._frame, frame, Time())

    def _located(self, topic: str, message: PointStamped) -> Sequence[float]:
        frame, point = message.header.frame_id, (message.point.x, message.point.y, message.point.z)
        if not frame:
            return from_point(message)
        if frame == self._frame:
            return from_neck(point, FACE_FRAME)
        if self._transforms is None:
            problem = (
                f"without tf2, a point in {quote(frame)} is taken as from the base of the neck"
            )
            self._node.warn(topic, f"{topic}: {problem}")
            return from_point(message)
        return from_neck(self._transformed(point, frame), FACE_FRAME)

    def _transformed(self, point: Sequence[float], frame: str) -> list[float]:
        from scipy.spatial.transform import Rotation  # noqa: PLC0415 - slow to import
        from tf2_ros import TransformException  # noqa: PLC0415 - optional

        try:
            found = self._transforms.lookup_transform(self._frame, frame, Time()).transform
        except TransformException as error:
            raise InputError(f"tf2 cannot take {quote(frame)} to {self._frame}: {error}") from None
        shift, turn = found.translation, found.rotation
        turned = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).apply(point)
        return [turned[0] + shift.x, turned[1] + shift.y, turned[2] + shift.z]

    @cached_property
    def _transforms(self) -> Any:
        try:
            import tf2_ros  # noqa: PLC0415 - optional
        except ImportError:
            return None
        buffer = tf2_ros.Buffer()
        self._listener = tf2_ros.TransformListener(buffer, self._node)
        return buffer
