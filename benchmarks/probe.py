"""The benchmarks' own node, which prods the others and notes what they publish."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ament_index_python import get_package_prefix
from rclpy.executors import Executor
from rclpy.node import Node
from sensor_msgs.msg import JointState

from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.loopback import LAST_DOMAIN, loopback
from face_behaviour.nodes.hosting.running import running
from face_behaviour.runtime.messages import to_seconds

LABELS = ("gift", "bang", "insult", "bad_news", "novelty", "bad_smell")
SENTENCE = "Maybe Bob bought my blue map, and put it by the lamp before he went to bed. "


def command(executable: str, namespace: str = "/face", **parameters: object) -> list[str]:
    """The words that start one of the package's nodes."""
    path = Path(get_package_prefix("face_behaviour"), "lib", "face_behaviour", executable)
    given = [word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")]
    return [str(path), "--ros-args", "-r", f"__ns:={namespace}", *given]


class Probe:
    """A node in `/face`."""

    def __init__(self, executor: Executor) -> None:
        self.node, self._executor = Node("benchmark", namespace="/face"), executor
        self._publishers: dict[str, Any] = {}
        executor.add_node(self.node)

    def collect(
        self, kind: type, topic: str, keep: Callable[[Any], Any] = lambda m: m
    ) -> list[Any]:
        """A list that grows by something of each message."""
        kept: list[Any] = []
        self.node.create_subscription(kind, topic, lambda m: kept.append(keep(m)), qos.EVENTS)
        return kept

    def stamps(self, topic: str = "head", kind: type = JointState) -> list[float]:
        """A list that grows by the stamp of each message."""
        return self.collect(kind, topic, lambda message: to_seconds(message.header.stamp))

    def publish(self, topic: str, message: Any) -> None:
        """Publish. A topic's first message may come before anyone listens."""
        if topic not in self._publishers:
            self._publishers[topic] = self.node.create_publisher(type(message), topic, qos.EVENTS)
        self._publishers[topic].publish(message)

    def spin(self, seconds: float, until: Callable[[], object] = bool) -> None:
        """Listen for a while, or until something is so."""
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0 and not until():
            self._executor.spin_once(timeout_sec=min(left, 0.1))


@contextmanager
def probing(**variables: str) -> Iterator[Probe]:
    """A probe, on loopback and in a domain of its own, as are the nodes started within."""
    os.environ.update(loopback(1 + os.getpid() % LAST_DOMAIN), **variables)
    with running([]) as executor:
        yield Probe(executor)
