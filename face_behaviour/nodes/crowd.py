"""The `crowd` node: many characters, whose faces go out in one message."""

from __future__ import annotations

from typing import Any

import numpy as np

from face_behaviour import msg
from face_behaviour.face import arkit
from face_behaviour.mind.events import Reaction
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.hosting.frame_timer import FrameTimer
from face_behaviour.nodes.hosting.host import WRITER, to_array, to_header
from face_behaviour.runtime.crowd import Crowd
from face_behaviour.runtime.messages import read_message
from face_behaviour.runtime.topics import TOPICS


class CrowdNode(FaceNode):
    """Runs a `Crowd`. Topics for each member would cost more than the members do."""

    def __init__(self, **options: Any) -> None:
        super().__init__("crowd", **{"namespace": "/crowd", **options})
        declare = self.parameters.declare
        self._crowd = crowd = Crowd.load(
            declare("size"),
            [file.strip() or None for file in declare("characters").split(",")],
            graph=declare("graph"),
            seed=self.parameters.seed(),
            namespace=self.get_namespace(),
        )
        for member in crowd.members.values():
            member.mind.origin = member.namespace
            member.host.watch(["reaction"], self._publish_reaction)
        layout = member.animator.graph.space.rig.layout.name
        self._frame = msg.CrowdFrame(members=list(crowd.members), names=arkit.NAMES, layout=layout)
        self._frames = self.create_publisher(msg.CrowdFrame, "frames", qos.FRAMES)
        self._reactions = self.create_publisher(msg.Reaction, "reaction", qos.EVENTS)
        self.listen(msg.Stimulus, "stimulus", self._on_stimulus, qos.EVERY_EVENT)
        self.listen(
            msg.CrowdStimulus,
            "stimulus_to",
            lambda message: self._on_stimulus(message.stimulus, message.members or None),
            qos.EVERY_EVENT,
        )
        self.health.limits_touched = lambda: {"unheard": crowd.dropped}
        FrameTimer(self, self._tick)
        self.announce(seed=crowd.seed)
        self.get_logger().info(f"{len(crowd.members)} members; seed {crowd.seed}")

    def _on_stimulus(self, message: msg.Stimulus, to: list[str] | None = None) -> None:
        self._crowd.feel(read_message(TOPICS["stimulus"], message), to)

    def _publish_reaction(self, topic: str, reaction: Reaction, now: float) -> None:
        if self._reactions.get_subscription_count():
            self._reactions.publish(WRITER.write(TOPICS[topic], reaction, now))

    def _tick(self) -> None:
        now, message = self.now(), self._frame
        frames = self._crowd.frames(now).values()
        message.header = to_header(now)
        message.weights = to_array(np.concatenate([frame.weights for frame in frames]))
        message.angles = to_array(np.concatenate([frame.angles for frame in frames]))
        message.xyz = to_array(np.concatenate([frame.landmarks for frame in frames]))
        self._frames.publish(message)
