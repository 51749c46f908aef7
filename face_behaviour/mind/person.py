"""What a character remembers of someone: a feeling, and their meetings.

The thesis asks for a weighted average of the history, and Magnenat-Thalmann's "Real-Time
Individualized Virtual Humans" names the parts of an episode. The formulas are the project's own.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

MOST_EPISODES = 20  # of one person; the one least likely to be recalled goes first
DAY = 86400.0


class Relationship(NamedTuple):
    """Two values from -1 to 1. Dominance is positive where the character has the upper hand."""

    friendliness: float = 0.0
    dominance: float = 0.0

    @property
    def strength(self) -> float:
        """The larger of the two, without its sign."""
        return min(max(abs(self.friendliness), abs(self.dominance)), 1.0)


@dataclass(frozen=True)
class Relationships:
    """How relationships change.

    Attributes:
        rate: The share of the way to a stimulus's pleasure and dominance that one moves.
        half_life: Days after which an uneventful meeting is recalled half of the time.
    """

    rate: float = 0.25
    half_life: float = 30.0


@dataclass(frozen=True)
class Episode:
    """One meeting, with the relationship at its start and at its end. Times are the caller's."""

    started: float
    ended: float
    before: Relationship
    after: Relationship

    @property
    def change(self) -> Relationship:
        """What the meeting did to the relationship."""
        return Relationship(self.after[0] - self.before[0], self.after[1] - self.before[1])

    def recall(self, now: float, settings: Relationships) -> float:
        """The probability of recalling it. One that changed much lasts up to twice as long."""
        age = max(now - self.ended, 0.0) / DAY
        return float(0.5 ** (age / (settings.half_life * (1 + self.change.strength))))


@dataclass(frozen=True)
class Person:
    """Someone whom a character knows. It is immutable, so that another thread can store it.

    Attributes:
        affection: The weighted average of their stimuli, by emotion.
        familiarity: From 0 to 1: how much history is behind that. It scales λ.
    """

    affection: Mapping[str, float] = field(default_factory=dict)
    familiarity: float = 0.0
    episodes: tuple[Episode, ...] = ()

    def after(self, stimulus: Mapping[str, float], rate: float) -> Person:
        """A copy with one more stimulus in its moving average, at a `rate` from 0 to 1."""
        familiarity = self.familiarity + rate * (1 - self.familiarity)
        if familiarity <= 0:
            return self
        share = rate / familiarity
        affection = {name: weight * (1 - share) for name, weight in self.affection.items()}
        for name, weight in stimulus.items():
            affection[name] = affection.get(name, 0.0) + share * weight
        return Person(affection, familiarity, self.episodes)

    def recalled(self, now: float, settings: Relationships) -> Relationship:
        """The ends of past meetings, weighted by recall. It fades to none as they are forgotten."""
        probabilities = [episode.recall(now, settings) for episode in self.episodes]
        total = max(sum(probabilities), 1.0)
        pairs = list(zip(probabilities, self.episodes, strict=True))
        return Relationship(*(sum(p * e.after[axis] for p, e in pairs) / total for axis in (0, 1)))

    def meeting(self, now: float, settings: Relationships) -> Person:
        """A copy with a new meeting, which starts from the recalled relationship."""
        kept = list(self.episodes)
        if len(kept) >= MOST_EPISODES:
            kept.remove(min(kept, key=lambda episode: episode.recall(now, settings)))
        start = self.recalled(now, settings)
        return replace(self, episodes=(*kept, Episode(now, now, start, start)))

    def moved(self, impulse: Relationship, rate: float, now: float) -> Person:
        """A copy with the latest meeting's relationship moved towards an impulse."""
        last = self.episodes[-1]
        after = Relationship(
            *(old + rate * (new - old) for old, new in zip(last.after, impulse, strict=True))
        )
        return Person(
            self.affection,
            self.familiarity,
            (*self.episodes[:-1], Episode(last.started, now, last.before, after)),
        )
