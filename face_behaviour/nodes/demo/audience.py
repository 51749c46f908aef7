"""Watches the face's topics: prints the events, and keeps the frames."""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np
from sensor_msgs.msg import JointState

from face_behaviour import msg
from face_behaviour.avatars.captions import Captions
from face_behaviour.face import arkit
from face_behaviour.face.frame import ANGLES, Frame
from face_behaviour.nodes import qos
from face_behaviour.nodes.base import FaceNode
from face_behaviour.runtime.messages import ordered, paired, to_seconds

_FRAME_TOPICS = {"landmarks": msg.Landmarks, "blendshapes": msg.Blendshapes, "head": JointState}
_MOOD_CHANGE = 0.15  # in any emotion, since the last line, that is worth another
_BAR = 10  # characters for a weight of 1


class Audience(FaceNode):
    """An ordinary subscriber: all that it knows, it has from the topics."""

    def __init__(self) -> None:
        super().__init__("audience")
        self.captions = Captions()
        self._parts: defaultdict[float, dict[str, Any]] = defaultdict(dict)
        self._mood: dict[str, float] = {}
        self.listen(msg.Stimulus, "stimulus", self._on_stimulus, qos.EVENTS)
        self.listen(msg.Reaction, "reaction", self._on_reaction, qos.EVENTS)
        self.listen(msg.Mood, "mood", self._on_mood, qos.LATCHED)
        for topic, message_type in _FRAME_TOPICS.items():
            self.listen(message_type, topic, partial(self._on_part, topic), qos.EVENTS)

    @property
    def ready(self) -> bool:
        """Whether every node is up, and listening to the one before it."""
        wanted = {"stimulus": 2, "reaction": 2, "blendshapes": 2}
        linked = all(self.count_subscribers(topic) >= least for topic, least in wanted.items())
        return linked and bool(self._mood and self._parts and self.count_publishers("stimulus"))

    def frames(self, since: float) -> list[Frame]:
        """The frames from a time on, put together from their three topics by stamp."""
        return [
            Frame(
                time,
                np.array(parts["landmarks"].xyz, dtype=float).reshape(-1, 3),
                ordered(
                    paired(parts["blendshapes"].names, parts["blendshapes"].weights, "shapes"),
                    arkit.NAMES,
                ),
                ordered(paired(parts["head"].name, parts["head"].position, "angles"), ANGLES),
            )
            for time, parts in sorted(self._parts.items())
            if time >= since and len(parts) == len(_FRAME_TOPICS)
        ]

    def _on_part(self, topic: str, message: Any) -> None:
        self._parts[to_seconds(message.header.stamp)][topic] = message

    def _on_stimulus(self, message: msg.Stimulus) -> None:
        self.captions.add(to_seconds(message.header.stamp), "stimulus", message.label)
        print(f"  stimulus  {message.label}, intensity {message.intensity:.2f}", flush=True)

    def _on_reaction(self, message: msg.Reaction) -> None:
        kind = "insight" if message.kind == msg.Reaction.INSIGHT else "reaction"
        self.captions.add(to_seconds(message.header.stamp), kind, message.name)
        steps = ", then ".join(step.expression for step in message.steps) or "not facial"
        print(f"  {kind:9} {message.name} ({steps})", flush=True)

    def _on_mood(self, message: msg.Mood) -> None:
        mood = paired(message.emotions, message.weights, "emotions and weights")
        if any(
            abs(weight - self._mood.get(name, -1.0)) > _MOOD_CHANGE for name, weight in mood.items()
        ):
            self._mood = mood
            strongest = sorted(mood.items(), key=lambda item: -item[1])[:3]
            bars = (f"{name} {'█' * round(w * _BAR)} {w:.2f}" for name, w in strongest if w >= 0.05)
            print(f"  mood      {'   '.join(bars)}", flush=True)
