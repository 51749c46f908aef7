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

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.exceptions import ParameterException
from rclpy.node import Node
from rclpy.qos import QoSProfile
from std_msgs.msg import String

from face_behaviour.chance import DEFAULT_NAMESPACE, settle_seed
from face_behaviour.conditions import TOPIC, Conditions
from face_behaviour.errors import FaceBehaviourError, InputError
from face_behaviour.nodes.qos import LATCHED

_QUIET_FOR = 5.0  # seconds between warnings of one kind
_PARTICULARS = re.compile(r"'[^']*'|\"[^\"]*\"|[-+]?\d[\d.e+-]*|\(did you.*|;.*")
_MOST_KINDS = 100
LARGEST_SEED = 2**63 - 1
RATES = (1.0, 500.0)


class FaceNode(Node):
    """A node in the character's namespace.

    Attributes:
        dropped: How many messages were refused, by topic.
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
        self._conditions_out = self.create_publisher(String, TOPIC, LATCHED)
        self._parameter_set = self.create_guard_condition(self.announce)

    def announce(self, **changes: Any) -> None:
        """Publish `conditions` with those changes, if they differ from what was last published."""
        if not self._announced:
            self.add_on_set_parameters_callback(self._on_set_parameters)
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

    def now(self) -> float:
        """The node's clock, in seconds."""
        return float(self.get_clock().now().nanoseconds / 1e9)

    def text_parameter(self, name: str, description: str) -> str | None:
        """Declare a text, such as a path. Empty, its default, is None here."""
        return str(self._declare(name, "", "text", description)) or None

    def seed_parameter(self) -> int:
        """Declare `seed`, and return the one to use."""
        limits = [IntegerRange(from_value=-1, to_value=LARGEST_SEED)]
        description = "Makes the behaviour repeatable; -1 draws a seed."
        given = self._declare(
            "seed", -1, "a whole number, or -1", description, integer_range=limits
        )
        return settle_seed(None if given < 0 else given)

    def rate_parameter(self) -> float:
        """Declare `rate`. It takes `30` as well as `30.0`."""
        low, high = RATES
        valid = f"a number from {low:g} to {high:g}"
        limits = [FloatingPointRange(from_value=low, to_value=high)]
        rate = self._declare(
            "rate",
            60.0,
            valid,
            "Frames a second.",
            floating_point_range=limits,
            dynamic_typing=True,
        )
        if type(rate) not in (int, float) or not low <= rate <= high:
            raise InputError(f"{self.get_name()}: the parameter rate must be {valid}")
        return float(rate)

    def listen(
        self, message_type: type, topic: str, callback: Callable[[Any], None], qos: QoSProfile
    ) -> Any:
        """Subscribe. A message that the callback refuses is dropped, and the node goes on."""

        def guarded(message: Any) -> None:
            with self.refusing(topic):
                callback(message)

        self.topics_read.append(topic)
        return self.create_subscription(message_type, topic, guarded, qos)

    @contextmanager
    def refusing(self, topic: str) -> Iterator[None]:
        """Turn an error about a message into a count and a throttled warning."""
        try:
            yield
        except FaceBehaviourError as error:
            self.dropped[topic] += 1
            self.warn(
                topic, f"dropped a message on {topic} ({self.dropped[topic]} so far): {error}"
            )

    def warn(self, topic: str, text: str) -> None:
        """Warn, unless the same kind of thing was said of that topic a moment ago."""
        kind, now = (topic, _PARTICULARS.sub("", text)), time.monotonic()
        self._warned = {old: when for old, when in self._warned.items() if now - when < _QUIET_FOR}
        if kind not in self._warned and len(self._warned) < _MOST_KINDS:
            self._warned[kind] = now
            self.get_logger().warning(text)

    def _on_set_parameters(self, _parameters: list[Any]) -> SetParametersResult:
        self._parameter_set.trigger()  # the new values are in place only after this returns
        return SetParametersResult(successful=True)

    def _declare(self, name: str, default: Any, valid: str, description: str, **more: Any) -> Any:
        descriptor = ParameterDescriptor(description=description, read_only=True, **more)
        try:
            return self.declare_parameter(name, default, descriptor).value
        except ParameterException:
            raise InputError(f"{self.get_name()}: the parameter {name} must be {valid}") from None
