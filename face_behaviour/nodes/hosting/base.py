"""What all the nodes share: parameters and conditions, the clock, and surviving bad messages."""

from __future__ import annotations

import re
import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, HistoryPolicy, QoSProfile, ReliabilityPolicy
from std_msgs.msg import String

from face_behaviour.core.errors import FaceBehaviourError, InputError
from face_behaviour.core.random_streams import DEFAULT_NAMESPACE
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.health import Health
from face_behaviour.nodes.hosting.inbox import Inbox
from face_behaviour.nodes.hosting.node_parameters import NodeParameters
from face_behaviour.runtime.conditions import TOPIC, Conditions

_QUIET_FOR = 5.0  # seconds between warnings of one kind
_PARTICULARS = re.compile(r"'[^']*'|\"[^\"]*\"|[-+]?\d[\d.e+-]*|\(did you.*|;.*")
_MOST_KINDS = 100
_MOST_WAITING = 2000  # events of one topic


class FaceNode(Node):
    """A node in the character's namespace.

    Attributes:
        dropped: How many messages were refused, by topic.
        health: What it reports on `/diagnostics`.
        inbox: Hands out the messages of `listen`, in the order in which they were sent.
        parameters: Declares those that the table in `nodes.parameters` gives it.
        topics_read: Those that `conditions` tells of, if they are remapped.
    """

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, **{"namespace": DEFAULT_NAMESPACE, **options})
        self.origin: str = self.get_fully_qualified_name()
        self.dropped: Counter[str] = Counter()
        self._warned: dict[tuple[str, str], float] = {}
        self.topics_read: list[str] = []
        self.conditions = Conditions(self.origin, name, run=secrets.token_hex(4))
        self._announced = ""
        self._conditions_out = self.create_publisher(String, TOPIC, qos.LATCHED)
        self.health, self.inbox = Health(self), Inbox(self)
        self._parameter_set = self.create_guard_condition(self.announce)
        self.parameters = NodeParameters(self, name, self._announce_soon)

    def announce(self, **changes: Any) -> None:
        """Publish `conditions` with those changes, if they differ from what was last published."""
        names = {
            self.resolve_topic_name(t, only_expand=True): self.resolve_topic_name(t)
            for t in self.topics_read
        }
        self.conditions = replace(
            self.conditions,
            parameters={name: p.value for name, p in self.get_parameters_by_prefix("").items()},
            remappings={usual: used for usual, used in names.items() if usual != used},
            **changes,
        )
        if (text := self.conditions.to_json()) != self._announced:
            self._announced = text
            self._conditions_out.publish(String(data=text))

    def wind_down(self) -> None:
        """Begin what must be done before the node ends. It is spun until `wound_down`."""

    @property
    def wound_down(self) -> bool:
        """Whether the node may be destroyed."""
        return True

    def now(self) -> float:
        """The node's clock, in seconds."""
        return float(self.get_clock().now().nanoseconds / 1e9)

    def create_publisher(self, msg_type: type, topic: str, *more: Any, **options: Any) -> Any:
        """Without events, each of which slows every turn of the executor. Subscribers do warn."""
        options = {"event_callbacks": qos.mute(), **options}
        with self._one_type(msg_type, topic):
            return super().create_publisher(msg_type, topic, *more, **options)

    def create_subscription(self, msg_type: type, topic: str, *more: Any, **options: Any) -> Any:
        """As rclpy's, but a topic that has another type is the user's mistake."""
        with self._one_type(msg_type, topic):
            return super().create_subscription(msg_type, topic, *more, **options)

    def listen(
        self, message_type: type, topic: str, callback: Callable[[Any], None], profile: QoSProfile
    ) -> Any:
        """Subscribe. A message that the callback refuses is dropped, and the node goes on."""

        def guarded(message: Any) -> None:
            with self.refusing(topic):
                callback(message)
            self.health.heard(message)

        def overflowed() -> None:
            self.drop(topic, InputError(f"{_MOST_WAITING} newer ones are waiting"))

        self.topics_read.append(topic)
        matches_any = profile.reliability == ReliabilityPolicy.BEST_EFFORT
        # Each event handler slows every turn of the executor, and only the package latches texts.
        is_own = message_type is String and profile.durability == DurabilityPolicy.TRANSIENT_LOCAL
        events = qos.quiet() if matches_any or is_own else None
        subscription = self.create_subscription(
            message_type,
            topic,
            guarded,
            profile,
            event_callbacks=events,
            callback_group=self.inbox.group,
        )
        if profile.history == HistoryPolicy.KEEP_ALL:
            self.inbox.add(subscription, _MOST_WAITING, overflowed)
        else:
            self.inbox.add(subscription, profile.depth)
        return subscription

    @contextmanager
    def refusing(self, topic: str) -> Iterator[None]:
        """Turn an error about a message into a count and a throttled warning."""
        try:
            yield
        except FaceBehaviourError as error:
            self.drop(topic, error)

    def drop(self, topic: str, error: Exception) -> None:
        """Count a message that was not used, and say why."""
        self.dropped[topic] += 1
        self.health.dropped += 1
        self.warn(topic, f"dropped a message on {topic} ({self.dropped[topic]} so far): {error}")

    def warn(self, topic: str, text: str) -> None:
        """Warn, unless the same kind of thing was said of that topic a moment ago."""
        kind, now = (topic, _PARTICULARS.sub("", text)), time.monotonic()
        self._warned = {old: when for old, when in self._warned.items() if now - when < _QUIET_FOR}
        if kind not in self._warned and len(self._warned) < _MOST_KINDS:
            self._warned[kind] = now
            self.get_logger().warning(text)

    @contextmanager
    def _one_type(self, kind: type, topic: str) -> Iterator[None]:
        try:
            yield
        except RuntimeError:  # how rclpy refuses a second type on a topic of one process
            raise InputError(
                f"{self.get_name()}: cannot use {topic} for {kind.__name__}: it has another type; "
                "name another topic"
            ) from None

    def _announce_soon(self) -> None:
        """A parameter's new value is in place only after its callbacks have returned."""
        if self._announced:
            self._parameter_set.trigger()
