"""The expressions that are tied to an utterance's words, at the lowest priority."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

from face_behaviour.animation.directing.arbiter import Arbiter, Claim
from face_behaviour.animation.directing.reactions import Reactions
from face_behaviour.animation.layers.gestures import Gestures
from face_behaviour.mind.events import LONGEST_HOLD, TAG, Reaction, Step
from face_behaviour.mind.goals import Priority
from face_behaviour.mind.mind_map import Expression
from face_behaviour.speech.utterance import Cue


class Tags:
    """Holds a cue's expression until it is told otherwise. One that is outranked may come back.

    Attributes:
        resolve: Says what an expression's name means.
    """

    def __init__(
        self,
        arbiter: Arbiter,
        reactions: Reactions,
        gestures: Gestures,
        resolve: Callable[[str], Expression],
    ) -> None:
        self._arbiter, self._reactions, self._gestures = arbiter, reactions, gestures
        self.resolve = resolve
        self._claim: Claim | None = None

    @property
    def wanted(self) -> tuple[str, float] | None:
        """The name and the intensity of the expression that is on display, or waits to be."""
        step = self._claim.steps[0][0] if self._claim else None
        return (step.expression, step.intensity) if step else None

    def gesture(self, cue: Cue, time: float) -> None:
        """Make the gestures in a cue's expression. They belong to their word, and never wait."""
        for name, size in self.resolve(cue.value).gestures.items():
            if self._arbiter.allows(name, Priority.TAG):
                self._gestures.make(name, cue.intensity * size, time)

    def show(self, cue: Cue, time: float) -> None:
        """Put on a cue's expression, less its gestures."""
        step, look = Step(cue.value, cue.intensity, LONGEST_HOLD), self.resolve(cue.value)
        steps = [(step, replace(look, gestures={}))]
        self._claim = Claim(Reaction(cue.value, (step,), cause=TAG), steps, Priority.TAG, math.inf)
        self._reactions.start(self._claim, time)

    def resume(self, time: float) -> None:
        """Put the expression on again, if whatever had the face has let go."""
        if self._claim and not self._arbiter.holder:
            self._arbiter.grant(self._claim, time, follows=True)

    def release(self, time: float) -> None:
        """Take the expression off."""
        claim, self._claim = self._claim, None
        if claim:
            self._arbiter.release(claim.reaction, time)
