"""The host that runs a part in a node, with DDS between it and the other parts."""

from __future__ import annotations

import math
from array import array
from functools import cache, partial
from typing import Any

from face_behaviour.core.arrays import Floats
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.hosting.message_types import load_type
from face_behaviour.runtime.host import Host, Part
from face_behaviour.runtime.message_writer import MessageWriter
from face_behaviour.runtime.messages import ARRAY_FIELDS, Sample, read_message
from face_behaviour.runtime.topics import JOINT_STATE, Topic

_class_of = cache(load_type)
WRITER = MessageWriter(lambda type_name, **fields: _class_of(type_name)(**fields))
to_header = WRITER.header


def to_array(values: Floats, code: str = "f") -> array[float]:
    """Values as float32, or as float64 for `d`, in the form that rclpy takes without a check."""
    return array(code, values.astype(code).tobytes())


class RosHost(Host):
    """Gives a part the publishers and the subscriptions that the topic table lists for it.

    Args:
        node: Has them, and has the clock.
        part: Is started at once.

    Attributes:
        publishers: By topic.
    """

    def __init__(self, node: FaceNode, part: Part) -> None:
        super().__init__()
        self._node, self._part = node, part
        self.warn, self.refuse = node.warn, node.drop
        self.publishers = {
            topic: node.create_publisher(_class_of(row.type), topic, qos.OFFERED[row.qos])
            for topic, row in part.publications.items()
        }
        self.wanted.update(self.publishers)
        self._arrays: dict[str, Any] = {}
        self._header: tuple[float, Any] = math.nan, None
        self._followed: dict[str, Topic] = {}
        self.add(part, node.now())

    def flush(self, now: float) -> None:
        """Publish, and then subscribe to any topic that the part has newly asked for."""
        super().flush(now)
        if (wanted := self._part.subscriptions) is not self._followed:
            for topic in [topic for topic in wanted if topic not in self._followed]:
                row, callback = wanted[topic], partial(self._on_message, topic, wanted[topic])
                self._node.listen(_class_of(row.type), topic, callback, qos.REQUESTED[row.qos])
            self._followed = wanted

    def transmit(self, topic: str, value: Any, now: float) -> None:
        """Publish a value, if the part is one of its topic's publishers."""
        row, publisher = self._part.publications.get(topic), self.publishers.get(topic)
        if row and publisher and not (row.on_demand and not publisher.get_subscription_count()):
            is_array = isinstance(value, Sample)
            publisher.publish(
                self._refill(row, value) if is_array else WRITER.write(row, value, now)
            )

    def _refill(self, row: Topic, sample: Sample) -> Any:
        """The message is made once, as rclpy would check every name again in each new one."""
        labels, values = ARRAY_FIELDS[row.type]
        if (message := self._arrays.get(row.name)) is None:
            message = self._arrays[row.name] = _class_of(row.type)(**{labels: sample.labels})
        if sample.time != self._header[0]:  # the three topics of a frame share one
            self._header = sample.time, to_header(sample.time)
        message.header = self._header[1]
        setattr(message, values, to_array(sample.values, "d" if row.type == JOINT_STATE else "f"))
        return message

    def _on_message(self, topic: str, row: Topic, message: Any) -> None:
        self.send(topic, read_message(row, message), self._node.now())
