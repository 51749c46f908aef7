"""The `state` topic, for a node that may be restarted while a state is held."""

from __future__ import annotations

from collections.abc import Callable

from std_msgs.msg import String

from face_behaviour.nodes import qos
from face_behaviour.nodes.base import FaceNode


class HeldState:
    """Passes each state to `hold`, and repeats it on the latched `held_state`.

    `state` itself is volatile, so that anyone can publish it. A node that starts late takes the
    state from the other node's `held_state`, until it hears one itself.
    """

    def __init__(self, node: FaceNode, hold: Callable[[str], None]) -> None:
        self._hold = hold
        self._known = False
        self._publisher = node.create_publisher(String, "held_state", qos.LATCHED)
        node.listen(String, "state", self._on_state, qos.EVENTS)
        node.listen(String, "held_state", self._on_held_state, qos.LATCHED)

    def _on_state(self, message: String) -> None:
        self._hold(message.data)
        self._known = True
        self._publisher.publish(message)

    def _on_held_state(self, message: String) -> None:
        if not self._known:
            self._on_state(message)
