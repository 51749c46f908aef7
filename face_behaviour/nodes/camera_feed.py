"""The newest image of a camera's topic, whichever of the two types it has."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from threading import Condition

from builtin_interfaces.msg import Time
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from face_behaviour.core.errors import InputError
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.tracking.images import Pixels, decode, decompress

_TYPES = {"sensor_msgs/msg/Image": Image, "sensor_msgs/msg/CompressedImage": CompressedImage}
_NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
_CHECK_EVERY = 0.5  # seconds
_SILENT_CHECKS = 10  # before the user is told that nothing comes


@dataclass(frozen=True)
class RawImage:
    """An image message that is still serialised, so that one that is skipped costs nothing."""

    message_type: type
    serialised: bytes
    arrival: float

    def unpack(self) -> tuple[Header, Pixels]:
        """Decode the message into its header and its pixels."""
        try:
            fields = _CdrReader(self.serialised)
            stamp = Time(sec=fields.number("i"), nanosec=fields.number("I"))
            header = Header(stamp=stamp, frame_id=fields.text())
            if self.message_type is CompressedImage:
                fields.text()  # the format, which the content tells more reliably
                return header, decompress(fields.sequence())
            height, width, encoding = fields.number("I"), fields.number("I"), fields.text()
            big_endian, step = bool(fields.number("B")), fields.number("I")
            return header, decode(fields.sequence(), encoding, width, height, step, big_endian)
        except struct.error:
            raise InputError(f"it is not a {self.message_type.__name__}") from None


class _CdrReader:
    """Reads a message's CDR in place, where rclpy would copy all the pixels twice."""

    def __init__(self, serialised: bytes) -> None:
        (representation,) = struct.unpack_from(">H", serialised)
        self._order = "<" if representation & 1 else ">"
        self._data, self._at = memoryview(serialised)[4:], 0

    def number(self, code: str) -> int:
        size = struct.calcsize(code)
        self._at += -self._at % size + size
        return int(struct.unpack_from(self._order + code, self._data, self._at - size)[0])

    def sequence(self) -> memoryview:
        length = self.number("I")
        self._at += length
        return self._data[self._at - length : self._at]

    def text(self) -> str:
        return str(self.sequence(), errors="replace").partition("\0")[0]


class CameraFeed:
    """Subscribes in the executor's thread, and hands the newest image to another.

    Attributes:
        topic: The full name, after remapping.
        skipped: How many images gave way to a newer one.
        trouble: While no images come, a sentence that says why.
    """

    def __init__(self, node: FaceNode, topic: str) -> None:
        self._node, self._given = node, topic
        self.topic: str = node.resolve_topic_name(topic)
        self._change = Condition()
        self._newest: RawImage | None = None
        self._closed = False
        self._silent, self.skipped, self.trouble = 0, 0, ""
        self._subscribe(CompressedImage if self.topic.endswith("compressed") else Image)
        node.create_timer(_CHECK_EVERY, self._check)

    def take(self) -> RawImage | None:
        """Wait for an image that has not been taken yet. None means that the feed is closed."""
        with self._change:
            self._change.wait_for(lambda: self._newest or self._closed)
            raw, self._newest = self._newest, None
            return None if self._closed else raw

    def close(self) -> None:
        """End the wait of `take`."""
        with self._change:
            self._closed = True
            self._change.notify()

    def _subscribe(self, message_type: type) -> None:
        self._type = message_type
        self._subscription = self._node.create_subscription(
            message_type, self._given, self._store, _NEWEST, raw=True
        )

    def _store(self, serialised: bytes) -> None:
        self._silent, self.trouble = 0, ""
        with self._change:
            self.skipped += self._newest is not None
            self._newest = RawImage(self._type, serialised, self._node.now())
            self._change.notify()

    def _check(self) -> None:
        """While nothing comes, ask the graph whether the camera sends the other type."""
        self._silent += 1
        if self._silent == 1:
            return
        offered = {info.topic_type for info in self._node.get_publishers_info_by_topic(self.topic)}
        usable = [_TYPES[name] for name in offered if name in _TYPES]
        if usable and self._type not in usable:
            self._node.destroy_subscription(self._subscription)
            self._subscribe(usable[0])
        elif self._silent >= _SILENT_CHECKS:
            cause = f"it has {', '.join(sorted(offered))}" if offered else "nothing publishes it"
            told, self.trouble = self.trouble, f"no images come on {self.topic}: {cause}"
            if not told:
                self._node.warn(self.topic, self.trouble)
