"""The `servos` node: frames in, joint commands out."""

from __future__ import annotations

from typing import Any

import numpy as np
from sensor_msgs.msg import JointState

from face_behaviour import msg
from face_behaviour.core.errors import InputError
from face_behaviour.face import arkit
from face_behaviour.face.frame import ANGLES, CHANNELS, MOOD_AXES
from face_behaviour.graph.model import MotionGraph
from face_behaviour.nodes import qos
from face_behaviour.nodes.joints.node import JointsNode
from face_behaviour.runtime.messages import ordered, paired
from face_behaviour.servos.supervisor import Supervisor


class ServosNode(JointsNode):
    """The callbacks store the face's signals, and the tick aims by them."""

    def __init__(self, **options: Any) -> None:
        super().__init__("servos", **options)
        drive = self.head.drive
        graph = self.parameters.text(
            "graph", "The motion graph, whose resting face landmarks count from."
        )
        self._signals = np.zeros(len(CHANNELS) + len(MOOD_AXES))
        self._channels, self._mood = np.split(self._signals, [len(CHANNELS)])  # views
        self._fresh = False
        self._resting = np.zeros(0)
        self.listen(msg.Blendshapes, "blendshapes", self._on_blendshapes, qos.FRAMES)
        self.listen(JointState, "head", self._on_head, qos.FRAMES)
        if drive.uses(MOOD_AXES):
            self.listen(msg.Mood, "mood", self._on_mood, qos.LATCHED)
        if drive.landmark_gains.size:
            self._resting = np.ravel(MotionGraph.load(graph).space.rig.neutral)
            drive.check_landmarks(len(self._resting) // 3)
            self.listen(msg.Landmarks, "landmarks", self._on_landmarks, qos.FRAMES)
        self._displacements = np.zeros_like(self._resting)
        self.announce()
        self.get_logger().info(f"{len(self.head.joints)} joints")

    def aim(self, supervisor: Supervisor, now: float) -> None:
        """Aim at the newest frame."""
        if self._fresh:
            supervisor.servos.aim(self.head.drive.offsets(self._signals, self._displacements))
        self._fresh = False

    def _on_blendshapes(self, message: msg.Blendshapes) -> None:
        weights = paired(message.names, message.weights, "names and weights")
        self._channels[: arkit.COUNT], self._fresh = ordered(weights, arkit.NAMES), True

    def _on_head(self, message: JointState) -> None:
        angles = paired(message.name, message.position, "name and position")
        self._channels[arkit.COUNT :], self._fresh = ordered(angles, ANGLES), True

    def _on_mood(self, message: msg.Mood) -> None:
        axes = paired(MOOD_AXES, [getattr(message, axis) for axis in MOOD_AXES], "the mood's axes")
        self._mood[:] = ordered(axes, MOOD_AXES)

    def _on_landmarks(self, message: msg.Landmarks) -> None:
        if len(message.xyz) != len(self._resting) or not np.isfinite(message.xyz).all():
            raise InputError(f"xyz must be {len(self._resting)} finite numbers, as in the graph")
        self._displacements[:], self._fresh = np.asarray(message.xyz) - self._resting, True
