"""The skill `set_expression`, as a client of the mind's action `express`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from face_behaviour.action import Express
from face_behaviour.core.errors import InputError
from face_behaviour.core.names import NEUTRAL
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.skills.relay import Relay, RelayedGoal
from face_behaviour.perception import ros4hri

NORMAL_PRIORITY = 128  # of std_skills/Meta; it lies between a reaction's and an operator's

# Seconds. `neutral` is a goal and not a cancel, so that it also ends what this node held before it
# was killed and started again.
_RELAX = 0.1


class SetExpressionSkill:
    """Holds each expression until another takes its place. `neutral` lets go.

    The mind weighs the priorities, so a wrong or an outranked expression leaves the held one alone.

    Args:
        node: Has the subscription.
        message_type: `SetExpression`.
        name: Of the topic.
        wake: Is called at each message. From then on, call `tick` while the skill is `busy`.
    """

    def __init__(
        self, node: FaceNode, message_type: type, name: str, wake: Callable[[], None]
    ) -> None:
        self._node, self._name, self._wake = node, name, wake
        self._mind = Relay(node, Express, "express", "mind")
        self._last: tuple[str, Any] | None = None
        self._closed = False
        node.listen(message_type, name, self._on_message, qos.SENSORS)

    @property
    def busy(self) -> bool:
        """Whether an expression is held, or waits for the mind."""
        return bool(self._mind.goals)

    def release(self, meta: Any) -> None:
        """Let go of what is held, unless it outranks the caller whose `meta` is given."""
        for held in list(self._mind.goals):
            if held.goal.priority <= _priority(meta):
                self._mind.cancel(held)

    def tick(self) -> None:
        """Notice a mind that has come or gone."""
        if self.busy:
            self._mind.tick()

    def close(self) -> None:
        """Let go of all that is held, and hold nothing more."""
        self._closed = True
        for held in list(self._mind.goals):
            self._mind.cancel(held)

    def destroy(self) -> None:
        """Destroy the client."""
        self._mind.destroy()

    def _on_message(self, message: Any) -> None:
        name, strength = ros4hri.expression(message.expression)
        repeated, self._last = self._last == (name, message.meta), (name, message.meta)
        if name == NEUTRAL and repeated:  # a stream of it must not keep the reactions from showing
            return
        goal = Express.Goal(
            expression=name,
            intensity=round(strength, 1),  # so that a stream of nearby values is one expression
            duration=_RELAX if name == NEUTRAL else Express.Goal.UNTIL_CANCELLED,
            priority=_priority(message.meta),
        )
        if not (self._closed or (self.busy and self._mind.goals[-1].goal == goal)):
            self._mind.send(RelayedGoal(goal, self._on_result, self._drop))
            self._wake()

    def _on_result(self, result: Any) -> None:
        if result.outcome in (Express.Result.REFUSED, Express.Result.LOST):
            self._drop(result.message)

    def _drop(self, why: str) -> None:
        self._node.drop(self._name, InputError(why))


def _priority(meta: Any) -> int:
    """Most callers leave the field at 0, and would then be outranked by every tag and reaction."""
    return int(meta.priority) or NORMAL_PRIORITY
