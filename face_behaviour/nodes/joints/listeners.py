"""Whether a motor's driver has subscribed to a topic, or only a tool that watches it."""

from __future__ import annotations

import re
import time
from typing import Any

from rclpy.node import Node

# The nodes of this package's own page and recorder, and of ROS's usual tools.
_WATCHER = re.compile(
    r"web|recorder_\d+|rosbag2_recorder|_ros2cli_.*|rqt_gui_.*|rviz2?|foxglove_bridge|plotjuggler"
)
_UNKNOWN = "_NODE_NAME_UNKNOWN_"  # how rmw names a node that has not yet introduced itself
_INTRODUCTION = 1.0  # seconds to wait for a name, after which a subscriber counts as a driver


class Listeners:
    """A publisher's subscribers.

    Attributes:
        driver: One of them may move a motor.
    """

    def __init__(self, node: Node, publisher: Any) -> None:
        self._node, self._publisher, self._topic = node, publisher, publisher.topic_name
        self._count, self._changed, self._undecided = 0, 0.0, False
        self.driver = False

    def update(self) -> None:
        """Take note of any that have come or gone. It is quick if none has."""
        if (count := self._publisher.get_subscription_count()) != self._count:
            self._count, self._changed = count, time.monotonic()
            self.identify()

    def identify(self) -> None:
        """Look up their names, which come later than the subscriptions."""
        found = self._node.get_subscriptions_info_by_topic(self._topic) if self._count else []
        names = [info.node_name for info in found if info.node_name != _UNKNOWN]
        unnamed = len(names) < max(self._count, len(found))
        patient = time.monotonic() - self._changed < _INTRODUCTION
        named_driver = not all(map(_WATCHER.fullmatch, names))
        self.driver = named_driver or (unnamed and (self.driver or not patient))
        self._undecided = unnamed and not self.driver

    def watched(self) -> bool:
        """Whether there are watchers, and no one else has come since the last `update`."""
        known = self._count > 0 and not (self.driver or self._undecided)
        return known and self._publisher.get_subscription_count() == self._count
