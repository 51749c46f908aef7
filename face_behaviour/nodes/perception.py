"""The `perception` node: other nodes' topics in, stimuli out."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

from face_behaviour import msg
from face_behaviour.nodes import qos
from face_behaviour.nodes.base import FaceNode
from face_behaviour.nodes.conversions import to_stimulus
from face_behaviour.nodes.message_types import check_field, load_type
from face_behaviour.perception.rules import Rule
from face_behaviour.perception.rules_file import load_rules


class PerceptionNode(FaceNode):
    """Puts every message of a topic to each of that topic's rules."""

    def __init__(self, **options: Any) -> None:
        super().__init__("perception", **options)
        rules = load_rules(self.text_parameter("rules", "The perception rules."), check_field)
        self._numbers = count(1)
        self._stimuli = self.create_publisher(msg.Stimulus, "stimulus", qos.EVENTS)
        topics = {rule.topic: rule.message_type for rule in rules}
        for topic, type_name in topics.items():
            own = [rule for rule in rules if rule.topic == topic]
            self.listen(load_type(type_name), topic, partial(self._on_message, own), qos.SENSORS)
        self.get_logger().info(f"{len(rules)} rules on {', '.join(topics) or 'no topics'}")

    def _on_message(self, rules: list[Rule], message: Any) -> None:
        now = self.now()
        for rule in rules:
            with self.refusing(rule.topic):
                if stimulus := rule.feed(message, now):
                    named = replace(stimulus, id=f"perception-{next(self._numbers)}")
                    self._stimuli.publish(to_stimulus(named, now, self.origin))
