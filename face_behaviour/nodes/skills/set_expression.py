"""The skill `set_expression`, as a client of the mind's action `express`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from std_msgs.msg import String

from face_behaviour.action import Express
from face_behaviour.core.errors import InputError
from face_behaviour.core.names import NEUTRAL
from face_behaviour.msg import Playback
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.skills.relay import Relay, RelayedGoal
from face_behaviour.perception import ros4hri

NORMAL_PRIORITY = 128  # of std_skills/Meta; it lies between a reaction's and an operator's

_RESTING_PRIORITY = 0  # beneath every reaction and tag
_COMMAND = 2.0  # seconds for which a new expression keeps its priority, so that it is surely seen
# Seconds. `neutral` is a goal and not a cancel, so that it also ends what this node held before it
# was killed and started again.
_RELAX = 0.1


class SetExpressionSkill:
    """Shows each expression as a command, and then rests on it until another takes its place.

    ROS4HRI's faces keep an expression, so many callers never send `neutral`. Reactions and tags
    therefore play over the resting one, and it is asked for again once the face is free. Above the
    normal priority it stays a command.

    The mind weighs the priorities, so a wrong or an outranked expression leaves the last one alone.

    Args:
        node: Has the subscription.
        message_type: `SetExpression`.
        name: Of the topic.
        wake: Is called at each goal. From then on, call `tick` while the skill is `busy`.
    """

    def __init__(
        self, node: FaceNode, message_type: type, name: str, wake: Callable[[], None]
    ) -> None:
        self._node, self._name, self._wake = node, name, wake
        self._mind = Relay(node, Express, "express", "mind")
        self._newest: Any = None  # the goal of the newest message
        self._resting: Any = None  # the last goal that was shown
        self._face_let_go = self._closed = False
        node.listen(message_type, name, self._on_message, qos.SENSORS)
        node.create_subscription(Playback, "playback", self._on_playback, qos.EVENTS)
        node.create_subscription(String, "character", self._on_character, qos.EVENTS)

    @property
    def busy(self) -> bool:
        """Whether an expression shows, or waits for the mind."""
        return bool(self._mind.goals)

    def release(self, meta: Any) -> None:
        """Let go, except of a command that outranks the caller whose `meta` is given."""
        self._release(up_to=_priority(meta))

    def tick(self) -> None:
        """Notice a mind that has come or gone."""
        if self.busy:
            self._mind.tick()

    def close(self) -> None:
        """Let go of all that is held, and hold nothing more."""
        self._closed, self._resting = True, None
        for held in list(self._mind.goals):
            self._mind.cancel(held)

    def destroy(self) -> None:
        """Destroy the client."""
        self._mind.destroy()

    def _on_message(self, message: Any) -> None:
        goal = _goal_of(message)
        in_force = self.busy or goal == self._resting or goal.expression == NEUTRAL
        if self._closed or (goal == self._newest and in_force):
            return  # a stream of one expression must not keep the reactions from showing
        self._newest = goal
        self._send(goal, partial(self._on_feedback, goal))

    def _on_feedback(self, goal: Any, feedback: Any) -> None:
        """A gesture has no apex, and so is not made again."""
        if feedback.phase == Express.Feedback.APEX:
            self._resting = goal

    def _on_result(self, goal: Any, result: Any) -> None:
        if result.outcome in (Express.Result.REFUSED, Express.Result.LOST):
            self._drop(result.message)
        if goal.expression == NEUTRAL:
            self._release(up_to=_RESTING_PRIORITY)
        self._come_back()

    def _on_playback(self, playback: Any) -> None:
        if playback.phase in (Playback.OFFSET, Playback.IDLE):
            self._face_let_go = True
            self._come_back()

    def _on_character(self, _: String) -> None:
        """The mind has been reset or restarted, or has become another character."""
        self._release(up_to=_RESTING_PRIORITY)

    def _come_back(self) -> None:
        """Ask once for each time that the face lets go, as a tag may have taken it meanwhile."""
        if self._resting and self._face_let_go and not self.busy:
            self._face_let_go = False
            self._send(
                Express.Goal(
                    expression=self._resting.expression,
                    intensity=self._resting.intensity,
                    duration=Express.Goal.UNTIL_CANCELLED,
                    priority=_RESTING_PRIORITY,
                )
            )

    def _send(self, goal: Any, on_feedback: Callable[[Any], None] | None = None) -> None:
        self._mind.send(RelayedGoal(goal, partial(self._on_result, goal), self._drop, on_feedback))
        self._wake()

    def _release(self, up_to: int) -> None:
        self._resting = None
        for held in list(self._mind.goals):
            if held.goal.priority <= up_to:
                self._mind.cancel(held)

    def _drop(self, why: str) -> None:
        self._node.drop(self._name, InputError(why))


def _goal_of(message: Any) -> Any:
    name, strength = ros4hri.expression(message.expression)
    priority = _priority(message.meta)
    duration = _COMMAND if priority <= NORMAL_PRIORITY else Express.Goal.UNTIL_CANCELLED
    return Express.Goal(
        expression=name,
        intensity=round(strength, 1),  # so that a stream of nearby values is one expression
        duration=_RELAX if name == NEUTRAL else duration,
        priority=priority,
    )


def _priority(meta: Any) -> int:
    """Most callers leave the field at 0, and would then be outranked by every tag and reaction."""
    return int(meta.priority) or NORMAL_PRIORITY
