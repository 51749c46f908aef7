"""The `perception` node: other nodes' topics in, stimuli out. It also serves ROS4HRI's skills."""

from __future__ import annotations

import importlib.util
from functools import partial
from typing import TYPE_CHECKING, Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup

from face_behaviour.core.errors import InputError, MissingExtraError
from face_behaviour.files.shipped import built_in
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.hosting.host import RosHost
from face_behaviour.nodes.hosting.message_types import check_field, load_type
from face_behaviour.nodes.hosting.speaker_watch import SpeakerWatch
from face_behaviour.nodes.parameters import skills_namespace
from face_behaviour.perception.perceiver import TICK
from face_behaviour.perception.recognition import Recogniser
from face_behaviour.perception.ros4hri import Input
from face_behaviour.perception.rules import Rule
from face_behaviour.perception.rules_file import load_rules
from face_behaviour.runtime.conditions import File
from face_behaviour.runtime.parts.perception import PerceptionPart
from face_behaviour.runtime.plugins import load_plugins

if TYPE_CHECKING:
    from face_behaviour.nodes.skills.bridge import Skills

_SKILL_PACKAGES = ("communication_skills", "interaction_skills")


class PerceptionNode(FaceNode):
    """Hosts a `PerceptionPart`, and keeps its subscriptions to what the perceiver asks for."""

    def __init__(self, **options: Any) -> None:
        super().__init__("perception", **options)
        declare, log = self.parameters.declare, self.get_logger()
        rules, model = declare("rules"), declare("recogniser") or None
        rule_set, recogniser = load_rules(rules, check_field), Recogniser.load(model)
        appraisers = load_plugins("appraiser", declare("appraiser"), log.warning)
        skills, frame = skills_namespace(declare("skills")), declare("frame")
        self._has_hri_msgs = _is_installed("hri_msgs")
        if rule_set.people.ros4hri and not self._has_hri_msgs:
            log.info("hri_msgs is not installed, so ROS4HRI's people are not followed")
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
        wanted = skills and rule_set.people.ros4hri and any(map(_is_installed, _SKILL_PACKAGES))
        self._skills = self._serve(skills, frame) if wanted else None
        files = {
            "rules": File.of(rule_set.text, rules),
            "recogniser": File.hashed(model, built_in("recogniser")),
        }
        self.announce(files=files)
        topics = dict.fromkeys(rule.topic for rule in rule_set.rules)
        log.info(f"{len(rule_set.rules)} rules on {', '.join(topics) or 'no topics'}")

    def wind_down(self) -> None:
        """End the skills' goals."""
        if self._skills:
            self._skills.wind_down()

    @property
    def wound_down(self) -> bool:
        """Whether their results have left."""
        return self._skills is None or self._skills.wound_down

    def destroy_node(self) -> None:
        """First destroy the skills' servers and clients."""
        if self._skills:
            self._skills.destroy()
        super().destroy_node()

    def _serve(self, namespace: str, frame: str) -> Skills:
        from face_behaviour.nodes.skills.bridge import Skills  # noqa: PLC0415 - most never need it

        skills = Skills(self, namespace, frame)
        self.get_logger().info(f"ROS4HRI's skills: {', '.join(skills.names) or 'none'}")
        return skills

    def _on_message(self, topic: str, message: Any) -> None:
        with self._host.at(now := self.now()):
            self._part.feed(topic, message, now)
        self.health.heard(message)

    def _tick(self) -> None:
        self._host.sample(self._part, self.now())
        self._follow()

    def _follow(self) -> None:
        inputs = self._part.perceiver.inputs()
        if not self._has_hri_msgs:
            inputs = {t: i for t, i in inputs.items() if not i.message_type.startswith("hri_msgs/")}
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


def _is_installed(package: str) -> bool:
    return importlib.util.find_spec(package) is not None


def _reset(rules: list[Rule]) -> None:
    """Let the first status of an agent that comes back count as a change."""
    for rule in rules:
        if rule.debouncer:
            rule.debouncer.reset()
