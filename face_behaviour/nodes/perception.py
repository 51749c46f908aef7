"""The `perception` node: other nodes' topics in, stimuli out."""

from __future__ import annotations

import importlib.util
from dataclasses import replace
from functools import partial
from typing import Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup

from face_behaviour.core.errors import InputError, MissingExtraError
from face_behaviour.files.shipped import built_in
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.hosting.host import RosHost
from face_behaviour.nodes.hosting.message_types import check_field, load_type
from face_behaviour.nodes.hosting.speaker_watch import SpeakerWatch
from face_behaviour.perception.perceiver import TICK
from face_behaviour.perception.recognition import Recogniser
from face_behaviour.perception.ros4hri import Input
from face_behaviour.perception.rules import Rule
from face_behaviour.perception.rules_file import load_rules
from face_behaviour.runtime.conditions import File
from face_behaviour.runtime.parts.perception import PerceptionPart
from face_behaviour.runtime.plugins import load_plugins


class PerceptionNode(FaceNode):
    """Hosts a `PerceptionPart`, and keeps its subscriptions to what the perceiver asks for."""

    def __init__(self, **options: Any) -> None:
        super().__init__("perception", **options)
        declare, log = self.parameters.declare, self.get_logger()
        rules, model = declare("rules"), declare("recogniser") or None
        rule_set, recogniser = load_rules(rules, check_field), Recogniser.load(model)
        appraisers = load_plugins("appraiser", declare("appraiser"), log.warning)
        if rule_set.people.ros4hri and importlib.util.find_spec("hri_msgs") is None:
            log.info("hri_msgs is not installed, so ROS4HRI is not followed")
            rule_set = replace(rule_set, people=replace(rule_set.people, ros4hri=False))
        if not appraisers and rule_set.words.lacks_library:
            log.info(f"sentiment is off: {MissingExtraError('sentiment', 'vaderSentiment')}")
        self._part = PerceptionPart(rule_set, recogniser, self.origin, *appraisers)
        self._host = RosHost(self, self._part)
        speaking = [rule for rule in rule_set.rules if rule.output == "speaking"]
        SpeakerWatch(self, self._host, [rule.topic for rule in speaking], partial(_reset, speaking))
        self._followed: dict[str, list[Any]] = {}
        self._follow()
        self.create_timer(TICK, self._tick)
        self.topics_read += self._followed
        files = {
            "rules": File.of(rule_set.text, rules),
            "recogniser": File.hashed(model, built_in("recogniser")),
        }
        self.announce(files=files)
        topics = dict.fromkeys(rule.topic for rule in rule_set.rules)
        log.info(f"{len(rule_set.rules)} rules on {', '.join(topics) or 'no topics'}")

    def _on_message(self, topic: str, message: Any) -> None:
        with self._host.at(now := self.now()):
            self._part.feed(topic, message, now)
        self.health.heard(message)

    def _tick(self) -> None:
        self._host.sample(self._part, self.now())
        self._follow()

    def _follow(self) -> None:
        inputs = self._part.perceiver.inputs()
        for topic in self._followed.keys() - inputs.keys():
            for subscription in self._followed.pop(topic):
                self.destroy_subscription(subscription)
            self.dropped.pop(topic, None)
        for topic in inputs.keys() - self._followed.keys():
            self._followed[topic] = self._subscribe(topic, inputs[topic])

    def _subscribe(self, topic: str, wanted: Input) -> list[Any]:
        """A latched subscriber misses a volatile publisher, and a volatile one misses the past."""
        kind, callback = load_type(wanted.message_type), partial(self._on_message, topic)
        profiles = (qos.SENSORS, qos.LATCHED) if wanted.latched else (qos.SENSORS,)
        group = MutuallyExclusiveCallbackGroup()  # the node's own keeps a trace of every member
        options = {"callback_group": group, "event_callbacks": qos.quiet()}
        try:
            return [self.create_subscription(kind, topic, callback, p, **options) for p in profiles]
        except InputError:
            raise InputError(
                f"a rule cannot read {topic} as {wanted.message_type}: it has another type"
            ) from None


def _reset(rules: list[Rule]) -> None:
    """Let the first status of an agent that comes back count as a change."""
    for rule in rules:
        if rule.debouncer:
            rule.debouncer.reset()
