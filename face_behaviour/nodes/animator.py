"""The `animator` node: reactions in, frames out at a steady rate."""

from __future__ import annotations

from array import array
from itertools import count
from typing import Any

from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Float32, String

from face_behaviour import msg
from face_behaviour.animation.animator import Animator
from face_behaviour.core.errors import InputError
from face_behaviour.face import arkit
from face_behaviour.face.frame import ANGLES, MOOD_AXES
from face_behaviour.files.shipped import shipped
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.character_file import load_mind_map, parse_mind_map
from face_behaviour.nodes import qos
from face_behaviour.nodes.base import FaceNode
from face_behaviour.nodes.beat import Beat
from face_behaviour.nodes.conversions import MESSAGES, to_float32, to_header
from face_behaviour.nodes.held_state import HeldState
from face_behaviour.nodes.markers import FaceMarkers
from face_behaviour.nodes.points import Points
from face_behaviour.runtime.conditions import File
from face_behaviour.runtime.messages import from_reaction, from_utterance, ordered, paired


class AnimatorNode(FaceNode):
    """Runs an `Animator`. It starts with its `character` parameter, then follows the mind's."""

    def __init__(self, **options: Any) -> None:
        super().__init__("animator", **options)
        graph_file = self.parameters.text("graph", "The motion graph.")
        graph = MotionGraph.load(graph_file)
        mind_map = load_mind_map(self.parameters.text("character", "The character file."))
        seed = self.parameters.seed()
        self._animator = Animator(graph, mind_map, seed, self.get_namespace())
        self._numbers = count(1)
        # Made once: rclpy checks every name again in each new message.
        self._landmarks = msg.Landmarks(layout=graph.space.rig.layout.name)
        self._blendshapes = msg.Blendshapes(names=arkit.NAMES)
        self._head = JointState(name=ANGLES)
        self._outputs = [
            (message, self.create_publisher(type(message), topic, qos.FRAMES))
            for topic, message in (
                ("landmarks", self._landmarks),
                ("blendshapes", self._blendshapes),
                ("head", self._head),
            )
        ]
        self._playback = self.create_publisher(msg.Playback, "playback", qos.EVENTS)
        self._markers = FaceMarkers(self)
        self.listen(msg.Reaction, "reaction", self._on_reaction, qos.EVENTS)
        self.listen(String, "character", self._on_character, qos.LATCHED)
        self.listen(msg.Blendshapes, "mirror", self._on_mirror, qos.SENSORS)
        self.listen(msg.Mood, "mood", self._on_mood, qos.LATCHED)
        self.listen(msg.Utterance, "utterance", self._on_utterance, qos.EVENTS)
        self.listen(
            Bool, "speaking", lambda m: self._animator.set_speaking(m.data, self.now()), qos.SENSORS
        )
        self.listen(
            Float32,
            "speech_level",
            lambda m: self._animator.set_speech_level(m.data, self.now()),
            qos.SENSORS,
        )
        points = Points(self)
        points.listen("look_at", self._animator.look_at)
        points.listen("attended_at", self._animator.attend)
        HeldState(self, lambda name: self._animator.hold_state(name, self.now()))
        self.health.limits_touched = lambda: {"flood": self._animator.rate_limiter.held_back}
        self._beat = Beat(self, self._tick)
        self.announce(
            seed=seed, files={"graph": File.hashed(graph_file, shipped("synthetic_graph.npz"))}
        )
        self.get_logger().info(f"{', '.join(graph.labels)} at {self._beat.rate:g} Hz; seed {seed}")
        if self._animator.warning:
            self.get_logger().warning(self._animator.warning)

    def _on_reaction(self, message: msg.Reaction) -> None:
        self._animator.play(from_reaction(message, f"animator-{next(self._numbers)}"), self.now())

    def _on_mood(self, message: msg.Mood) -> None:
        axes = paired(MOOD_AXES, [getattr(message, axis) for axis in MOOD_AXES], "the mood's axes")
        self._animator.feel(ordered(axes, MOOD_AXES))

    def _on_utterance(self, message: msg.Utterance) -> None:
        now = self.now()
        utterance, delay = from_utterance(message, now)
        self._animator.say(utterance, now, delay)
        self._animator.prepare()
        try:
            self._animator.check(utterance)
        except InputError as error:
            self.warn("utterance", f"a cue of an utterance is passed over: {error}")

    def _on_mirror(self, message: msg.Blendshapes) -> None:
        weights = paired(message.names, message.weights, "names and weights")
        self._animator.mirror(ordered(weights, arkit.NAMES), self.now())

    def _on_character(self, message: String) -> None:
        if message.data != self._animator.map.text:
            warned = self._animator.warning
            self._animator.adopt(parse_mind_map(message.data, "the character topic"))
            if self._animator.warning not in ("", warned):
                self.get_logger().warning(self._animator.warning)

    def _tick(self) -> None:
        frame = self._animator.frame(moment := self._beat.moment())
        header = to_header(frame.time)
        self._landmarks.xyz = to_float32(frame.landmarks)
        self._blendshapes.weights = to_float32(frame.weights)
        self._head.position = array("d", frame.angles.tobytes())
        self._beat.wait_for(moment)
        for message, publisher in self._outputs:
            message.header = header
            publisher.publish(message)
        for change in self._animator.playback():
            self._playback.publish(MESSAGES.playback(change, frame.time))
        self._markers.show(frame, header.stamp)
        self._animator.prepare()
