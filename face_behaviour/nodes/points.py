"""Points to look at, brought into the face's own frame."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from geometry_msgs.msg import PointStamped

from face_behaviour.animation.target import FACE_FRAME, TRANSFORM_TIMEOUT, from_neck
from face_behaviour.core.errors import InputError, quote
from face_behaviour.nodes import qos
from face_behaviour.nodes.base import FaceNode

if TYPE_CHECKING:
    from face_behaviour.nodes.transforms import TransformBuffer

_RETRY = 0.1  # seconds between two requests for a transform
_MOST_RETRIES = round(TRANSFORM_TIMEOUT / _RETRY)  # counted, so that no clock jump ends the wait


class Points:
    """It listens to tf2 only from the first point in another frame, as that costs much CPU."""

    def __init__(self, node: FaceNode) -> None:
        self._node = node
        description = f"The frame of tf2 at the sellion of the head at rest. Empty: {FACE_FRAME}."
        self._frame = node.parameters.text("frame", description) or FACE_FRAME

    def listen(self, topic: str, take: Callable[[Sequence[float], float], None]) -> None:
        """Pass each point of a topic on, from the base of the neck, with the time.

        The newest point waits for its transform, and is dropped with a warning if none comes.
        """
        waiting: list[PointStamped] = []
        retries = 0

        def on_point(message: PointStamped) -> None:
            nonlocal retries
            retries, waiting[:] = retries if waiting else 0, [message]
            attempt()
            if waiting and timer.is_canceled():
                timer.reset()

        def retry() -> None:
            nonlocal retries
            retries += 1
            attempt()

        def attempt() -> None:
            if not waiting or (retries < _MOST_RETRIES and self._awaits_transform(waiting[0])):
                return
            timer.cancel()
            with self._node.refusing(topic):
                take(self._located(waiting.pop()), self._node.now())

        timer = self._node.create_timer(_RETRY, retry)
        timer.cancel()
        self._node.listen(PointStamped, topic, on_point, qos.SENSORS)

    def _awaits_transform(self, message: PointStamped) -> bool:
        frame = message.header.frame_id
        if frame in ("", self._frame) or self._transforms is None:
            return False
        return not self._transforms.can_transform(frame)

    def _located(self, message: PointStamped) -> Sequence[float]:
        frame, point = message.header.frame_id, (message.point.x, message.point.y, message.point.z)
        if frame in ("", self._frame):
            return from_neck(point, frame and FACE_FRAME)
        if self._transforms is None:
            raise InputError(
                f"without tf2, a point in {quote(frame)} cannot be placed; install tf2_ros_py, "
                f"or give it in {quote(self._frame)} or with an empty frame_id"
            )
        return from_neck(self._transforms.transform(point, frame), FACE_FRAME)

    @cached_property
    def _transforms(self) -> TransformBuffer | None:
        try:
            from face_behaviour.nodes.transforms import TransformBuffer  # noqa: PLC0415 - needs tf2
        except ImportError:
            return None
        return TransformBuffer(self._node, self._frame)
