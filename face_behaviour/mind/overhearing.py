"""Noticing other characters' reactions.

Each answer to an answer is weaker, and the last is not answered, so any exchange ends. One thing is
noticed at a time, so a crowd cannot multiply it.
"""

from __future__ import annotations

from collections.abc import Mapping
from math import inf

from face_behaviour.core.names import fold
from face_behaviour.core.timeline import RESOLUTION
from face_behaviour.mind.events import Reaction, Stimulus

NOTICING = 0.8  # seconds
MOST_HOPS = 4
_FADING = 0.7  # of the intensity, at each hop


def as_stimulus(reaction: Reaction, source: str, weights: Mapping[str, float]) -> Stimulus:
    """Another character's reaction, as a stimulus of its name."""
    hops = reaction.hops + 1
    return Stimulus(reaction.name, source, _FADING**hops, weights, reaction.id, hops)


class Overhearing:
    """Holds what a mind is about to notice.

    Attributes:
        due: When it will be noticed; infinite if there is nothing.
    """

    def __init__(self) -> None:
        self.due, self._noticed = inf, -inf
        self._waiting: Stimulus | None = None

    def heeds(self, reaction: Reaction, time: float) -> bool:
        """Whether a reaction is worth noticing, and more so than what waits."""
        if reaction.insight or not reaction.name.strip() or reaction.hops >= MOST_HOPS:
            return False
        if self._waiting and self._waiting.hops <= reaction.hops + 1:
            return False
        # Those who answer one thing together do not hear each other, whichever of them is first.
        return abs(time - self._noticed) >= RESOLUTION

    def hear(self, stimulus: Stimulus, time: float) -> None:
        """Keep a stimulus until it is noticed, in place of any other."""
        self._waiting, self.due = stimulus, time + NOTICING

    def notice(self, until: float) -> tuple[Stimulus, float] | None:
        """Hand over the stimulus and its time, if that has come."""
        if not self._waiting or self.due > until:
            return None
        stimulus, self._noticed = self._waiting, self.due
        self._waiting, self.due = None, inf
        return stimulus, self._noticed

    def forget(self, source: str) -> None:
        """Drop what waits, if it is from that source."""
        if self._waiting and fold(self._waiting.source) == fold(source):
            self._waiting, self.due = None, inf
