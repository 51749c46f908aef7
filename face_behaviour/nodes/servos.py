"""The `servos` node: frames in, joint commands out."""

from __future__ import annotations

from typing import Any

from face_behaviour.graph.model import MotionGraph
from face_behaviour.nodes.hosting.host import RosHost
from face_behaviour.nodes.joints.node import JointsNode
from face_behaviour.runtime.parts.servos import ServosPart
from face_behaviour.servos.supervisor import Supervisor


class ServosNode(JointsNode):
    """Hosts a `ServosPart`, and lets the supervisor decide when its targets reach the motors."""

    def __init__(self, **options: Any) -> None:
        super().__init__("servos", **options)
        graph = self.parameters.declare("graph")  # landmarks count from its resting face
        uses_landmarks = self.head.drive.landmark_gains.size
        resting = MotionGraph.load(graph).space.rig.neutral if uses_landmarks else None
        self._part = ServosPart(self.head, resting)
        self._part.publications = {}  # `Actuators` publishes, as it has the drivers' topics too
        RosHost(self, self._part)
        self.announce()
        self.get_logger().info(f"{len(self.head.joints)} joints")

    def aim(self, supervisor: Supervisor, now: float) -> None:
        """Aim at the newest frame."""
        self._part.aim(supervisor.servos)
