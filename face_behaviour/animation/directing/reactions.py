"""Decides when each reaction starts: at once, at the end of a flood, or when the face is free."""

from __future__ import annotations

import math
from bisect import insort
from collections.abc import Callable
from typing import NamedTuple

from face_behaviour.animation.acting import Acting
from face_behaviour.animation.directing.arbiter import Arbiter, Claim
from face_behaviour.animation.player import Phase, Playback, Player
from face_behaviour.mind.events import Reaction
from face_behaviour.mind.rate_limiter import RankedRateLimiter

_PAUSE = 0.3  # seconds of rest before an insight that had to wait, so that it reads as its own
_PATIENCE = 6.0  # seconds after which a waiting insight no longer speaks for the mood
_MOST_WAITING = 2


class _Insight(NamedTuple):
    claim: Claim
    expires: float


class Reactions:
    """Its events are the end of a flood, an insight's turn, and the end of a lone gesture."""

    def __init__(
        self, player: Player, arbiter: Arbiter, acting: Acting, report: Callable[[Playback], None]
    ) -> None:
        self.due = math.inf
        self.rate_limiter = RankedRateLimiter[Claim]()
        self._player, self._arbiter, self._acting, self._report = player, arbiter, acting, report
        self._gesture_ends: list[Playback] = []
        self._insights: list[_Insight] = []
        self._rested = -math.inf  # when the last reaction ended

    def play(self, claim: Claim, time: float) -> None:
        """Start a reaction, or keep it for later.

        In a flood, it takes the place of the one of its priority that was kept before. An insight
        waits for the face to come to rest, and is out of date once another expression has been
        asked for.
        """
        if not claim.steps:
            return
        if not claim.reaction.insight:
            if claim.facial:
                self.drop_insights(time)
            limiter = self.rate_limiter[claim.priority]
            if limiter.waiting:
                self.drop(limiter.waiting.reaction, time, by=claim.reaction)
            if limiter.admit(claim, time):
                self.start(claim, time)
        elif self._player.busy or self._insights:
            self.drop_insights(time, keep=_MOST_WAITING - 1)
            self._insights.append(_Insight(claim, time + _PATIENCE))
        else:
            self.start(claim, time)
        self._schedule()

    def start(self, claim: Claim, time: float) -> None:
        """Start a reaction at once, even in a flood, unless it is outranked."""
        reaction, steps = claim.reaction, claim.steps
        if higher := self._arbiter.outranking(claim):
            self.drop(reaction, time, by=higher)
        elif claim.facial:
            self._arbiter.grant(claim, time)
        else:
            first, last = steps[0][0].expression, steps[-1][0].expression
            self._report(Playback(time, reaction, first, Phase.ONSET))
            end = time
            for step, look in steps:
                end = self._acting.gesture(look, step.intensity, end)
            idle = Playback(end, reaction, last, Phase.IDLE)
            insort(self._gesture_ends, idle, key=lambda change: change.time)

    def withdraw(self, reaction: Reaction, time: float) -> None:
        """Have a reaction let go of the face, or never take it."""
        if self.rate_limiter.withdraw(lambda claim: claim.reaction is reaction):
            self.drop(reaction, time)
        self._arbiter.release(reaction, time)
        self._schedule()

    def drop(self, reaction: Reaction, time: float, by: Reaction | None = None) -> None:
        """Report that a reaction will not be shown."""
        self._report(Playback(time, reaction, reaction.steps[0].expression, Phase.DROPPED, by))

    def drop_insights(self, time: float, keep: int = 0) -> None:
        """Drop the insights that are waiting, except for so many of the newest."""
        while len(self._insights) > keep:
            self.drop(self._insights.pop(0).claim.reaction, time)
        self._schedule()

    def rest(self, time: float) -> None:
        """Learn that a reaction is over, so that an insight may have its turn."""
        self._rested = time
        if self._insights:
            self.due = min(self.due, time + _PAUSE)

    def plan(self, time: float) -> None:
        """Start whatever has waited long enough, and report the gestures that have ended."""
        while self._gesture_ends and self._gesture_ends[0].time <= time:
            self._report(self._gesture_ends.pop(0))
        for newest in self.rate_limiter.release(time):
            self.start(newest, time)
        while self._insights and self._insights[0].expires <= time:
            self.drop(self._insights.pop(0).claim.reaction, time)
        if self._insights and self._turn <= time:
            self.start(self._insights.pop(0).claim, time)
        self._schedule()

    @property
    def _turn(self) -> float:
        """When the next insight may start, as far as is known."""
        return math.inf if self._player.busy else self._rested + _PAUSE

    def _schedule(self) -> None:
        ending = self._gesture_ends[0].time if self._gesture_ends else math.inf
        insight = min(self._insights[0].expires, self._turn) if self._insights else math.inf
        self.due = min(ending, insight, self.rate_limiter.due)
