"""What a stimulus means to a character, given who it comes from and what has been learned."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError, UnknownNameError, quote
from face_behaviour.core.names import fold, loose
from face_behaviour.mind import pad
from face_behaviour.mind.events import Stimulus
from face_behaviour.mind.memory import BoundedMapping, Memory
from face_behaviour.mind.mind_map import MindMap
from face_behaviour.mind.mood import felt
from face_behaviour.mind.person import Person, Relationship, Relationships

ARRIVED, LEFT, RECOGNISED = "arrived", "left", "recognised"
_MEETINGS = {ARRIVED: ARRIVED, RECOGNISED: ARRIVED, LEFT: LEFT}
_LONGEST_SILENCE = 1800.0  # seconds after which a meeting is over, if no `left` came
_MOST_STRANGERS = 256


class Appraisal(NamedTuple):
    """A stimulus's own weights (emotions,), the same as felt from its source, and its intensity."""

    weights: Floats
    felt: Floats
    intensity: float


class Appraiser:
    """Looks stimuli up, and learns from them as far as the character's file asks.

    Attributes:
        strangers: The anonymous sources that have not left.
    """

    def __init__(self, mind_map: MindMap, memory: Memory) -> None:
        self._map, self._memory = mind_map, memory
        self._labels = {loose(label): label for label in mind_map.stimuli}
        self._present: set[str] = set()  # those with whom a meeting is open
        self.strangers = BoundedMapping[Person](_MOST_STRANGERS)
        self.strangers.watchers.append(lambda name, kept: None if kept else self.part(name))

    def known(self, label: str) -> str | None:
        """The label as the character spells it, if it knows it."""
        name = loose(label)
        # A label that another character learned may stir none of this one's emotions.
        taught = self._memory.labels.get(name) if self._map.learns_stimuli else None
        learned = taught is not None and self._map.vector(taught).any()
        meets = self._map.relationships is not None and name in (ARRIVED, LEFT)
        return self._labels.get(name, name if learned or meets else None)

    def label(self, stimulus: Stimulus) -> str:
        """The label as `known`. If the file lacks it, it is learned from the stimulus's weights."""
        name = loose(stimulus.label)
        if stimulus.weights and self._map.learns_stimuli and name not in self._labels:
            if not self._map.vector(stimulus.weights).any():
                raise InputError(
                    f"{quote(stimulus.label)} cannot be learned, as it stirs none of these "
                    f"emotions: {', '.join(self._map.emotions)}"
                )
            self._memory.labels.put(
                name, {emotion: float(w) for emotion, w in stimulus.weights.items()}
            )
        if (label := self.known(name)) is None:
            raise UnknownNameError("stimulus", stimulus.label, self._map.stimuli)
        return label

    def appraise(self, stimulus: Stimulus, now: float) -> Appraisal:
        """Appraise a stimulus with a known label, and remember it of its source."""
        mind_map, name = self._map, fold(stimulus.source)
        label, intensity = stimulus.label, float(stimulus.intensity)
        weights = mind_map.stimuli.get(label)
        if weights is None:
            weights = mind_map.vector(self._memory.labels.get(label, {}))
        if not name:
            return Appraisal(weights, weights, intensity)
        people = self.strangers if stimulus.anonymous else self._memory.people
        stored = person = self.person(stimulus)
        if stranger := self.strangers.get(fold(stimulus.formerly)):
            self.strangers.remove(fold(stimulus.formerly))
            person = person.after(stranger.affection, stranger.familiarity)
        regard = person if mind_map.affection_rate else mind_map.affection.get(name) or Person()
        meeting = _MEETINGS.get(loose(label))
        if mind_map.relationships:
            person = self._relate(
                name, person, meeting, weights, intensity, now, mind_map.relationships
            )
            if meeting:
                last = person.episodes[-1]
                weights, intensity = self._coloured(
                    weights, last.after if meeting == ARRIVED else last.change, intensity
                )
        if mind_map.affection_rate and not meeting:
            named = mind_map.named(weights)
            strength = intensity * min(sum(named.values()), 1.0)  # a nod does not undo five insults
            person = person.after(named, mind_map.affection_rate * strength)
        if stimulus.anonymous and meeting == LEFT:
            people.remove(name)
        elif person is not stored:
            people.put(name, person)
        affection = mind_map.update.affection * regard.familiarity
        return Appraisal(
            weights, felt(weights, mind_map.vector(regard.affection), affection), intensity
        )

    def person(self, stimulus: Stimulus) -> Person:
        """What is known of a stimulus's source."""
        people, name = (
            self.strangers if stimulus.anonymous else self._memory.people,
            fold(stimulus.source),
        )
        return people.get(name) or self._map.affection.get(name) or Person()

    def part(self, name: str) -> None:
        """Close a meeting without a trace, as when its person is forgotten."""
        self._present.discard(name)

    def _relate(
        self,
        name: str,
        person: Person,
        meeting: str | None,
        weights: Floats,
        intensity: float,
        now: float,
        settings: Relationships,
    ) -> Person:
        """The person with this stimulus in their latest meeting, which is opened if need be."""
        meets = name in self._present and person.episodes
        if not meets or not 0 <= now - person.episodes[-1].ended < _LONGEST_SILENCE:
            person = person.meeting(now, settings)
        (self._present.discard if meeting == LEFT else self._present.add)(name)
        pleasure, _, dominance = np.clip(weights @ self._map.points, -1, 1).tolist()
        return person.moved(
            Relationship(pleasure, dominance), 0.0 if meeting else settings.rate * intensity, now
        )

    def _coloured(
        self, weights: Floats, relationship: Relationship, intensity: float
    ) -> tuple[Floats, float]:
        """A coming or going, and its intensity, as the relationship makes it feel."""
        friendliness, dominance = relationship
        feeling = pad.towards(
            np.array([friendliness, abs(friendliness) / 2, dominance]), self._map.points
        )
        if not weights.any():
            return feeling, intensity * relationship.strength
        return weights + relationship.strength * (feeling - weights), intensity


def teaching(teacher: MindMap, label: str) -> Mapping[str, float]:
    """The weights that another character's mind map has for a label; empty if it has none."""
    found = (weights for name, weights in teacher.stimuli.items() if loose(name) == loose(label))
    return next(map(teacher.named, found), {})
