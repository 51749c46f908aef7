"""The node behind `face-behaviour sweep`."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from typing import Any

from rclpy.parameter import Parameter

from face_behaviour.errors import FaceBehaviourError
from face_behaviour.nodes.joints import JointsNode
from face_behaviour.nodes.main import stop_on_signal
from face_behaviour.nodes.running import running
from face_behaviour.outputs.servos import Servos
from face_behaviour.outputs.servos.sweep import Sweep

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
        self._start: float | None = None
        self._stage = ""
        self.done = False

    def check_progress(self) -> None:
        """Refuse to fight another node for the joints, or to wait for ever."""
        if self.count_publishers("joint_commands") > 1:
            raise FaceBehaviourError(
                "another node commands these joints; stop the servos node first"
            )
        if self._start is None and time.monotonic() - self._born > _PATIENCE:
            raise FaceBehaviourError(
                "the robot did not say where its joints are, or what its URDF is"
            )

    def aim(self, servos: Servos, now: float) -> bool:
        """Aim at the sweep's next point, once it is sure to be alone."""
        if time.monotonic() - self._born < _DISCOVERY:
            return False
        self._start = now if self._start is None else self._start
        sweep, elapsed = Sweep(self.head, self._joint, self._seconds), now - self._start
        servos.aim(sweep.offsets(elapsed))
        if (stage := sweep.stage(elapsed)) != self._stage:
            self._stage = stage
            self._tell(stage)
        self.done = elapsed > sweep.duration
        return True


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
                raise KeyboardInterrupt
            node.check_progress()
            executor.spin_once(timeout_sec=0.1)
