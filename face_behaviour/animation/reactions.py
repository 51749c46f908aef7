"""Starts each reaction on the player and the head, unless they come too fast to be shown."""

from __future__ import annotations

import math
from bisect import insort
from collections.abc import Callable

from face_behaviour.animation.layers.gestures import Gestures
from face_behaviour.animation.player import Phase, Playback, Player, StepAndLook
from face_behaviour.mind.events import Reaction
from face_behaviour.mind.rate_limiter import RateLimiter


class Reactions:
    """Its events are the end of a flood, and the end of a reaction that is only a gesture."""

    def __init__(
        self, player: Player, gestures: Gestures, report: Callable[[Playback], None]
    ) -> None:
        self.due = math.inf
        self.rate_limiter = RateLimiter[tuple[Reaction, list[StepAndLook]]]()
        self._player, self._gestures, self._report = player, gestures, report
        self._gesture_ends: list[Playback] = []

    def play(self, reaction: Reaction, steps: list[StepAndLook], time: float) -> None:
        """Start a reaction, or keep it for the end of the flood in place of the one kept before."""
        if steps and not reaction.insight:
            if self.rate_limiter.waiting:
                self.drop(self.rate_limiter.waiting[0], time)
            if not self.rate_limiter.admit((reaction, steps), time):
                steps = []
        self.start(reaction, steps, time)

    def start(self, reaction: Reaction, steps: list[StepAndLook], time: float) -> None:
        """Start a reaction at once, even in a flood."""
        end = time
        for step, look in steps:
            if look.gesture:
                end = self._gestures.make(look.gesture, step.intensity * step.share, end)
        if facial := [(step, look) for step, look in steps if look.facial]:
            self._player.play(reaction, facial, time)
        elif steps:
            first, last = steps[0][0].expression, steps[-1][0].expression
            self._report(Playback(time, reaction, first, Phase.ONSET))
            idle = Playback(end, reaction, last, Phase.IDLE)
            insort(self._gesture_ends, idle, key=lambda change: change.time)
        self._schedule()

    def drop(self, reaction: Reaction, time: float) -> None:
        """Report that a reaction will not be shown."""
        self._report(Playback(time, reaction, reaction.steps[0].expression, Phase.DROPPED))

    def plan(self, time: float) -> None:
        """Start the reaction that a flood has left waiting, and report the gestures that ended."""
        while self._gesture_ends and self._gesture_ends[0].time <= time:
            self._report(self._gesture_ends.pop(0))
        if newest := self.rate_limiter.release(time):
            self.start(*newest, time)
        self._schedule()

    def _schedule(self) -> None:
        ending = self._gesture_ends[0].time if self._gesture_ends else math.inf
        self.due = min(ending, self.rate_limiter.due)
