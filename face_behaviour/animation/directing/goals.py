"""Showing the expressions of directors' goals, and telling how each gets on."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import cached_property

import numpy as np

from face_behaviour.animation.directing.arbiter import Claim
from face_behaviour.animation.directing.reactions import Reactions
from face_behaviour.animation.player import Phase, Playback
from face_behaviour.core.errors import quote
from face_behaviour.core.random_streams import draw
from face_behaviour.mind.events import EXPRESS, TAG, Reaction, Step
from face_behaviour.mind.goals import ExpressGoal, ExpressStatus, Outcome
from face_behaviour.mind.mind_map import Expression, Interval

_NEWS_KEPT = 1024  # for a caller that never asks for it


class Goals:
    """A goal's expression is a reaction with the goal's id, and is over once it lets go.

    Attributes:
        open: The latest status of each goal that is not over, by its id.
        news: Each change of a status, for the caller to take.
    """

    def __init__(self, stream: Callable[[], np.random.Generator], reactions: Reactions) -> None:
        self.open: dict[str, ExpressStatus] = {}
        self.news: deque[ExpressStatus] = deque(maxlen=_NEWS_KEPT)
        self._stream, self._reactions = stream, reactions
        self._playing: dict[str, Reaction] = {}

    @cached_property
    def _rng(self) -> np.random.Generator:
        """It is made when first needed, as most of a crowd is never directed."""
        return self._stream()

    def start(
        self, goal: ExpressGoal, look: Expression, hold: Interval | None, time: float
    ) -> None:
        """Show a goal's resolved expression. Its natural length comes from a character's `hold`."""
        step = Step(goal.expression, goal.intensity, hold and draw(self._rng, hold))
        seed = 1 + int(self._rng.random() * 2**32)
        reaction = Reaction(goal.expression, (step,), cause=EXPRESS, seed=seed, id=goal.id)
        self._playing[goal.id], self.open[goal.id] = reaction, ExpressStatus(goal.id)
        self._reactions.play(Claim(reaction, [(step, look)], goal.priority, goal.length), time)

    def cancel(self, goal_id: str, time: float) -> None:
        """Let go of a goal's expression, without a word. A gesture plays to its end."""
        if reaction := self._playing.pop(goal_id, None):
            del self.open[goal_id]
            self._reactions.withdraw(reaction, time)

    def end_all(self, outcome: Outcome, message: str, time: float) -> None:
        """Let go of every goal, and say why."""
        for goal_id in list(self.open):
            self.cancel(goal_id, time)
            self.news.append(ExpressStatus(goal_id, "", outcome, message))

    def follow(self, change: Playback) -> None:
        """Take a change of phase, which may be that of a goal."""
        goal_id, phase = change.reaction.id, change.phase
        if self._playing.get(goal_id) is not change.reaction:
            return
        if phase in (Phase.ONSET, Phase.APEX):
            self.open[goal_id] = status = ExpressStatus(goal_id, phase.value)
        else:
            began = self.open.pop(goal_id).phase
            del self._playing[goal_id]
            if phase is Phase.DROPPED:
                why = f"{'cut off' if began else 'outranked'} by {_described(change.by)}"
                status = ExpressStatus(goal_id, "", Outcome.CUT_OFF, why)
            else:
                status = ExpressStatus(goal_id, Phase.OFFSET.value, Outcome.ENDED)
        self.news.append(status)


def _described(reaction: Reaction | None) -> str:
    if reaction is None:
        return "another expression"
    kind = "command" if reaction.commanded else "tag" if reaction.cause == TAG else "reaction"
    return f"the {kind} {quote(reaction.name or reaction.steps[0].expression)}"
