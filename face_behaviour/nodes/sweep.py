"""The node behind `face-behaviour sweep`."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from typing import Any

from rclpy.parameter import Parameter

from face_behaviour.arrays import Floats
from face_behaviour.errors import FaceBehaviourError
from face_behaviour.nodes.joints import JointsNode
from face_behaviour.nodes.running import running
from face_behaviour.nodes.stopping import stop_on_signal
from face_behaviour.outputs.servos import Servos
from face_behaviour.outputs.servos.sweep import Sweep, slowed

_DISCOVERY = 2.0  # seconds in which another commander of the joints would show itself
_PATIENCE = 15.0  # seconds to wait for the joints' positions


class SweepNode(JointsNode):
    """Takes the place of the `servos` node, with the same limits and outputs."""

    def __init__(
        self, joint: int, seconds: float, tell: Callable[[str], None], **options: Any
    ) -> None:
        super().__init__("sweep", **options)
        self._joint, self._seconds, self._tell = joint, seconds, tell
        self._born = time.monotonic()
        self._sweep: Sweep | None = None
        self._stage = ""

    @property
    def done(self) -> bool:
        """Whether the joint is back at rest."""
        return self._sweep is not None and not self._sweep.stage

    def check_progress(self) -> None:
        """Refuse to fight another node for the joints, or to wait for ever."""
        outputs = [output.topic for output in self.head.outputs]
        for topic in ("joint_commands", *outputs, *(c.topic for c in self.head.controllers)):
            if self.count_publishers(topic) > 1:
                raise FaceBehaviourError(
                    f"another node publishes on {topic}; stop the servos node first"
                )
        if self._sweep is None and time.monotonic() - self._born > _PATIENCE:
            raise FaceBehaviourError(
                f"gave up waiting for {self.missing() or 'the service enable'}"
            )

    def start(self, position: Floats, period: float) -> Servos | None:
        """Start slowly, once it is sure to be alone."""
        if time.monotonic() - self._born < _DISCOVERY:
            return None
        self._sweep = Sweep(self.head, self._joint, position)
        return Servos(slowed(self.head, self._seconds), position, period)

    def aim(self, servos: Servos, now: float) -> None:
        """Aim at the sweep's next stop."""
        if self._sweep and servos.enabled:
            servos.aim(self._sweep.offsets(servos.position, now))
            if self._sweep.stage not in ("", self._stage):
                self._stage = self._sweep.stage
                self._tell(self._stage)


def run_sweep(
    joint: int,
    seconds: float,
    namespace: str,
    parameters: Mapping[str, str],
    tell: Callable[[str], None],
) -> None:
    """Sweep a joint. On Ctrl-C, commands stop where it is."""
    stop = stop_on_signal()
    overrides = [Parameter(name, value=value) for name, value in parameters.items()]
    with running() as executor:
        node = SweepNode(joint, seconds, tell, namespace=namespace, parameter_overrides=overrides)
        executor.add_node(node)
        while not node.done:
            if stop.is_set():
                tell("Stopped, perhaps not at rest, where a head without feedback starts from.")
                raise KeyboardInterrupt
            node.check_progress()
            executor.spin_once(timeout_sec=0.1)
