"""The node behind `face-behaviour sweep`."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from typing import Any

from rclpy.parameter import Parameter

from face_behaviour.core.errors import FaceBehaviourError
from face_behaviour.nodes.hosting.running import running, wind_down
from face_behaviour.nodes.hosting.stopping import stop_on_signal
from face_behaviour.nodes.joints.node import JointsNode
from face_behaviour.servos import Servos
from face_behaviour.servos.supervisor import Supervisor
from face_behaviour.servos.sweep import Sweep, slowed

_PATIENCE = 15.0  # seconds to wait for the joint's position, its driver, or the end of a hold


class SweepNode(JointsNode):
    """Takes the place of the `servos` node, with the same limits and outputs."""

    def __init__(
        self, joint: int, seconds: float, tell: Callable[[str], None], **options: Any
    ) -> None:
        super().__init__("sweep", **options)
        self._joint, self._seconds, self._tell = joint, seconds, tell
        self._last_free = time.monotonic()
        self._sweep: Sweep | None = None
        self._stage = self._stalled = ""

    @property
    def done(self) -> bool:
        """Whether the joint is back at rest."""
        return self._sweep is not None and not self._sweep.stage

    def check_progress(self) -> None:
        """Give up if another node has the joints, the joint does not follow, or nothing happens."""
        if self.ownership.obstacle:
            raise FaceBehaviourError(self.ownership.obstacle)
        if self._stalled:
            raise FaceBehaviourError(self._stalled)
        if time.monotonic() - self._last_free > _PATIENCE:
            raise FaceBehaviourError(f"gave up: {self.trouble()}")

    def make_servos(self, period: float) -> Servos:
        """Slower ones than the head's own."""
        return Servos(slowed(self.head, self._seconds), period=period)

    def aim(self, supervisor: Supervisor, now: float) -> None:
        """Aim at the sweep's next stop."""
        servos = supervisor.servos
        if supervisor.stalled[self._joint]:
            self._stalled = f"{self._stage}: {self.trouble()}"
        if not supervisor.advancing[self._joint]:
            self._sweep = None  # it begins anew, as a standstill would count as an arrival
            servos.aim(servos.position - self.head.rest)
            return
        self._sweep = self._sweep or Sweep(self.head, self._joint, servos.position)
        self._last_free = time.monotonic()
        servos.aim(self._sweep.offsets(servos.position, now))
        if self._sweep.stage not in ("", self._stage):
            self._stage = self._sweep.stage
            self._tell(self._stage)

    def wind_down(self, glide: bool = False) -> None:
        """Only brake: whoever stops a sweep has seen something go wrong."""
        super().wind_down(glide)


def run_sweep(
    joint: int,
    seconds: float,
    namespace: str,
    parameters: Mapping[str, str],
    tell: Callable[[str], None],
) -> None:
    """Sweep a joint. On Ctrl-C it brakes, and stays where it is."""
    stop = stop_on_signal()
    overrides = [Parameter(name, value=value) for name, value in parameters.items()]
    with running() as executor:
        node = SweepNode(joint, seconds, tell, namespace=namespace, parameter_overrides=overrides)
        executor.add_node(node)
        while not node.done:
            if stop.is_set():
                wind_down(executor)
                raise KeyboardInterrupt
            node.check_progress()
            executor.spin_once(timeout_sec=0.1)
