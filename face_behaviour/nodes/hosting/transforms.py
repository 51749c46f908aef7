"""The newest transforms of tf2, which stay fresh when the node's clock jumps back."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from typing import Any

from rclpy.clock import JumpThreshold
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.time import Time

from face_behaviour.core.errors import InputError, quote

_IN_TRANSIT = 0.5  # seconds after a jump in which transforms from before it may still arrive


class Tf2Transforms:
    """Takes points into the frame `target`. It listens to tf2 only once asked, as that costs CPU.

    tf2 answers with the transform that has the latest stamp. After a jump back, that is one from
    before the jump, so the buffer must be cleared. Giving tf2's buffer the node is not enough: on
    Humble it never clears itself, and on Jazzy only for a jump of a second or more. Clearing
    keeps the static transforms on both.
    """

    def __init__(self, node: Node, target: str) -> None:
        self._node, self._target = node, target

    def can_transform(self, frame: str) -> bool:
        """Whether the transforms so far connect a frame to the target, or there is no tf2."""
        return not self._tf2 or bool(self._buffer.can_transform(self._target, frame, Time()))

    def transform(self, point: Sequence[float], frame: str) -> list[float]:
        """A point (3,) of a frame, in the target frame. Raises `InputError` if tf2 cannot tell."""
        if not self._tf2:
            raise InputError(
                f"without tf2, a point in {quote(frame)} cannot be placed; install tf2_ros_py, "
                f"or give it in {quote(self._target)} or with an empty frame_id"
            )
        from scipy.spatial.transform import Rotation  # noqa: PLC0415 - slow to import

        try:
            found = self._buffer.lookup_transform(self._target, frame, Time()).transform
        except self._tf2.TransformException as error:
            raise InputError(f"tf2 cannot take {quote(frame)} to {self._target}: {error}") from None
        shift, turn = found.translation, found.rotation
        turned = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).apply(point)
        return [turned[0] + shift.x, turned[1] + shift.y, turned[2] + shift.z]

    @cached_property
    def _tf2(self) -> Any:
        """The module tf2_ros, with a buffer that listens; or None where it is not installed."""
        try:
            tf2 = import_module("tf2_ros")
        except ImportError:
            return None
        self._buffer = tf2.Buffer()
        self._listener = tf2.TransformListener(self._buffer, self._node)
        self._after_jump = self._node.create_timer(_IN_TRANSIT, self._clear_again)
        self._after_jump.cancel()
        any_jump_back = JumpThreshold(min_forward=None, min_backward=Duration(nanoseconds=-1))
        self._jump_handle = self._node.get_clock().create_jump_callback(
            any_jump_back, post_callback=self._on_jump
        )
        return tf2

    def _on_jump(self, _: object) -> None:
        self._buffer.clear()
        self._after_jump.reset()

    def _clear_again(self) -> None:
        self._after_jump.cancel()
        self._buffer.clear()
