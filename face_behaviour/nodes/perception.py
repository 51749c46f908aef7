"""The `perception` node: other nodes' topics in, stimuli out."""

from __future__ import annotations

import importlib.util
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from geometry_msgs.msg import PointStamped
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from std_msgs.msg import Bool, String

from face_behaviour import msg
from face_behaviour.core.errors import InputError, MissingExtraError
from face_behaviour.face import arkit
from face_behaviour.files.shipped import shipped
from face_behaviour.mind.events import Stimulus
from face_behaviour.nodes import qos
from face_behaviour.nodes.base import FaceNode
from face_behaviour.nodes.conversions import MESSAGES, to_float32, to_header
from face_behaviour.nodes.message_types import check_field, load_type
from face_behaviour.perception.perceiver import TICK, Perceiver
from face_behaviour.perception.percept import Percept, Place
from face_behaviour.perception.recognition import Recogniser
from face_behaviour.perception.ros4hri import Input
from face_behaviour.perception.rules_file import load_rules
from face_behaviour.runtime.conditions import File


class PerceptionNode(FaceNode):
    """Runs a `Perceiver`, and keeps its subscriptions to what that asks for."""

    def __init__(self, **options: Any) -> None:
        super().__init__("perception", **options)
        rules = self.parameters.text("rules", "The perception rules.")
        model = self.parameters.text("recogniser", "The emotion recogniser.")
        rule_set, recogniser = load_rules(rules, check_field), Recogniser.load(model)
        log = self.get_logger()
        if rule_set.people.ros4hri and importlib.util.find_spec("hri_msgs") is None:
            log.info("hri_msgs is not installed, so ROS4HRI is not followed")
            rule_set = replace(rule_set, people=replace(rule_set.people, ros4hri=False))
        if rule_set.words.lacks_library:
            log.info(f"sentiment is off: {MissingExtraError('sentiment', 'vaderSentiment')}")
        self._perceiver = Perceiver(rule_set, recogniser, self.refusing)
        self._followed: dict[str, list[Any]] = {}
        self._mirrored = msg.Blendshapes(names=arkit.NAMES)
        kinds: dict[str, tuple[Any, Any]] = {
            "stimulus": (msg.Stimulus, qos.EVENTS),
            "attention": (String, qos.LATCHED),
            "mirror": (msg.Blendshapes, qos.FRAMES),
            "attended_at": (PointStamped, qos.FRAMES),
            "express": (String, qos.EVENTS),
            **{r.output: (String, qos.EVENTS) for r in rule_set.rules if r.output == "state"},
            **{r.output: (Bool, qos.EVENTS) for r in rule_set.rules if r.output == "speaking"},
        }
        self._outputs = {
            topic: self.create_publisher(kind, topic, profile)
            for topic, (kind, profile) in kinds.items()
        }
        self._follow()
        self.create_timer(TICK, self._tick)
        self.topics_read += self._followed
        files = {
            "rules": File.of(rule_set.text, rules or ""),
            "recogniser": File.hashed(model, shipped("synthetic_recogniser.npz")),
        }
        self.announce(files=files)
        topics = dict.fromkeys(rule.topic for rule in rule_set.rules)
        log.info(f"{len(rule_set.rules)} rules on {', '.join(topics) or 'no topics'}")

    def _on_message(self, topic: str, message: Any) -> None:
        now = self.now()
        self._publish(self._perceiver.feed(topic, message, now), now)
        self.health.heard(message)

    def _tick(self) -> None:
        now = self.now()
        self._publish(self._perceiver.tick(now), now)
        self._follow()

    def _follow(self) -> None:
        inputs = self._perceiver.inputs()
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

    def _publish(self, percepts: list[Percept], now: float) -> None:
        for topic, value in percepts:
            if isinstance(value, Stimulus):
                message = MESSAGES.stimulus(value, now, self.origin)
            elif isinstance(value, Place):
                message = MESSAGES.point(value.point, now, value.frame)
            elif isinstance(value, np.ndarray):
                message = self._mirrored
                message.header, message.weights = to_header(now), to_float32(value)
            else:
                message = self._outputs[topic].msg_type(data=value)
            self._outputs[topic].publish(message)
