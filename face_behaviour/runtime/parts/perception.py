"""Perception's part: other nodes' messages in, stimuli and commands out."""

from __future__ import annotations

from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from face_behaviour.face import arkit
from face_behaviour.mind.events import Reaction, Step, Stimulus
from face_behaviour.perception.perceiver import Perceiver
from face_behaviour.perception.percept import Percept
from face_behaviour.perception.recognition import Recogniser
from face_behaviour.perception.rules_file import RuleSet
from face_behaviour.perception.words import TextAppraiser
from face_behaviour.runtime.host import Part
from face_behaviour.runtime.messages import Sample
from face_behaviour.runtime.plugins import guarded_appraiser


class PerceptionPart(Part):
    """Runs a `Perceiver`, and is to be sampled every `perceiver.TICK`.

    Its inputs are not in the topic table, since the rules name them and people come and go. A host
    follows `perceiver.inputs()`, and gives each message to `feed` as it is.
    """

    role = "perception"

    def __init__(
        self,
        rule_set: RuleSet,
        recogniser: Recogniser,
        origin: str = "",
        appraiser: TextAppraiser | None = None,
    ) -> None:
        super().__init__()
        self.perceiver, self._origin = Perceiver(rule_set, recogniser, self._refuse), origin
        if appraiser is not None:
            rule_set.words.appraiser = guarded_appraiser(
                appraiser, lambda text: self.host.warn("appraiser", text)
            )
        for topic in {"reaction", "state", "speaking"} - {rule.output for rule in rule_set.rules}:
            del self.publications[topic]

    def feed(self, topic: str, message: Any, now: float) -> None:
        """Publish what a message of one of the inputs makes."""
        self._publish(self.perceiver.feed(topic, message, now), now)

    def hear(self, text: str, source: str, now: float) -> list[Stimulus]:
        """The stimuli of a text on `heard`, for a caller who wants the answer to each."""
        percepts = self.perceiver.feed("heard", SimpleNamespace(data=text), now, source)
        return [value for _, value in percepts if isinstance(value, Stimulus)]

    def sample(self, now: float) -> None:
        """Publish what has fallen due, such as the leaving of someone who is no longer seen."""
        self._publish(self.perceiver.tick(now), now)

    def _publish(self, percepts: list[Percept], now: float) -> None:
        for topic, value in percepts:
            if isinstance(value, Stimulus):
                self.host.publish(topic, replace(value, origin=self._origin))
            elif topic == "reaction" and isinstance(value, str):
                shown = Reaction(value, (Step(value),), time=now, origin=self._origin)
                self.host.publish(topic, shown)
            elif isinstance(value, np.ndarray):
                self.host.publish(topic, Sample(now, value, arkit.NAMES))
            else:
                self.host.publish(topic, value)

    def _refuse(self, topic: str, error: Exception) -> None:
        self.host.refuse(topic, error)
