"""The goals that are open at the mind: the states that they hold, and how each ends."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from face_behaviour.core.errors import InputError
from face_behaviour.core.names import require
from face_behaviour.core.timeline import RESOLUTION
from face_behaviour.mind.goals import HELD, WAITING, ExpressGoal, ExpressStatus, Outcome
from face_behaviour.runtime.watchdog import Watchdog

if TYPE_CHECKING:
    from face_behaviour.runtime.parts.mind import MindPart

_MOST_OPEN = 1000  # goals
_PATIENCE = 3.0  # seconds without a word from the animator, which repeats itself twice a second


@dataclass(eq=False)
class GoalHandle:
    """How a goal is getting on.

    Attributes:
        phase: `onset`, `apex` or `offset` for its expression; `held` or `waiting` for its state.
        outcome: None until it has ended.
        message: What cut it off, or why it was refused.
        listeners: Are called with the handle at each change.
    """

    goal: ExpressGoal
    phase: str = ""
    outcome: Outcome | None = None
    message: str = ""
    listeners: list[Callable[[GoalHandle], None]] = field(default_factory=list, repr=False)

    @property
    def success(self) -> bool:
        """Whether it has run its course."""
        return self.outcome is Outcome.ENDED

    def update(self, phase: str = "", outcome: Outcome | None = None, message: str = "") -> None:
        """Enter a phase, or end, and tell the listeners."""
        self.phase, self.outcome, self.message = phase or self.phase, outcome, message
        for listener in self.listeners:
            listener(self)


@dataclass
class _Open:
    """An open goal.

    Attributes:
        state: As the character spells it.
        ends: When its state is released. The animator times an expression.
        watchdog: Is fed by the animator, for as long as that has the goal's expression.
        shown: The last phase of its expression. Its state waits for the first, as the animator may
            refuse the goal.
        standing: The last phase of its state.
    """

    handle: GoalHandle
    state: str
    ends: float
    watchdog: Watchdog | None
    shown: str = ""
    standing: str = ""


class OpenGoals:
    """Takes `express_goal`, and passes on to the animator all that it does not refuse."""

    def __init__(self, part: MindPart) -> None:
        self._part = part
        self._open: dict[str, _Open] = {}  # by id, the oldest first
        self._submitted: dict[str, GoalHandle] = {}

    @property
    def due(self) -> float:
        """When the next state's time is up."""
        return min((one.ends for one in self._open.values()), default=math.inf)

    def submit(self, handle: GoalHandle) -> None:
        """Publish a handle's goal, and keep the handle up to date."""
        self._submitted[handle.goal.id] = handle
        self._part.host.publish("express_goal", handle.goal)

    def cancel(self, goal_id: str) -> None:
        """Publish a cancel, which a bag needs too."""
        self._part.host.publish("express_goal", ExpressGoal(goal_id, cancel=True))

    def receive(self, goal: ExpressGoal, now: float) -> None:
        """Open a goal, or cancel one."""
        if goal.cancel:
            self._end(goal.id, Outcome.CANCELLED)
            self._part.host.publish("accepted_goal", goal)
            return
        self._end(goal.id, Outcome.CUT_OFF, "cut off by a goal with the same id")
        handle = self._submitted.pop(goal.id, None) or GoalHandle(goal)
        ends = now + (goal.length or math.inf) if goal.state else math.inf
        watchdog = Watchdog(_PATIENCE) if goal.expression else None
        self._open[goal.id] = one = _Open(handle, "", ends, watchdog)
        try:
            if len(self._open) > _MOST_OPEN:
                raise InputError(f"{_MOST_OPEN} goals are open; cancel those that are done with")
            one.state = goal.state and require("state", goal.state, self._part.mind.map.states)
        except InputError as error:
            self._abort(goal.id, Outcome.REFUSED, str(error))
        else:
            self._part.host.publish("accepted_goal", goal)

    def follow(self, status: ExpressStatus, now: float) -> None:
        """Take the animator's word on a goal's expression."""
        if not (one := self._open.get(status.id)) or not one.watchdog:
            return
        one.watchdog.feed()
        if status.phase and status.phase != one.shown:
            if not one.shown:
                self._part.announce(one.handle.goal, now)
            one.shown = status.phase
            one.handle.update(status.phase)
        if status.outcome is Outcome.ENDED and one.state and one.ends > now + RESOLUTION:
            one.watchdog, one.standing = None, ""  # the state outlasts the expression
        elif status.outcome:
            self._end(status.id, status.outcome, status.message)

    def state(self, overruled: bool) -> str:
        """The state of the first in rank, which holds unless the `state` topic has `overruled` it.

        Each goal with a state is told where it stands.
        """
        holders = [
            one for one in self._open.values() if one.state and (one.shown or not one.watchdog)
        ]
        top = max(reversed(holders), key=lambda one: one.handle.goal.priority, default=None)
        for one in holders:
            if (standing := HELD if one is top and not overruled else WAITING) != one.standing:
                one.standing = standing
                one.handle.update(standing)
        return top.state if top else ""

    def expire(self, now: float) -> None:
        """End the goals whose time is up."""
        for goal_id in [key for key, one in self._open.items() if one.ends <= now + RESOLUTION]:
            self._end(goal_id, Outcome.ENDED)

    def give_up_on_silence(self, now: float) -> None:
        """End the goals of which the animator says nothing. Only a host on a network needs it."""
        for goal_id, one in list(self._open.items()):
            if one.watchdog and one.watchdog.expired(now):
                why = "has stopped or restarted" if one.shown else "does not answer"
                self._abort(goal_id, Outcome.LOST, f"the animator {why}")

    def end_all(self, outcome: Outcome, message: str) -> None:
        """End every goal."""
        for goal_id in list(self._open):
            self._abort(goal_id, outcome, message)

    def finish(self) -> None:
        """End a run: cancel the expressions that would be held for ever."""
        for goal_id, one in self._open.items():
            if one.watchdog and one.handle.goal.length == math.inf:
                self.cancel(goal_id)

    def rewind(self, seconds: float) -> None:
        """Move every deadline, as the clock has jumped back."""
        self._open = {key: replace(one, ends=one.ends - seconds) for key, one in self._open.items()}

    def _abort(self, goal_id: str, outcome: Outcome, message: str) -> None:
        self._end(goal_id, outcome, message)
        self.cancel(goal_id)

    def _end(self, goal_id: str, outcome: Outcome, message: str = "") -> None:
        if one := self._open.pop(goal_id, None):
            if outcome is Outcome.REFUSED:
                self._part.host.refuse("express_goal", InputError(message))
            one.handle.update(outcome=outcome, message=message)
