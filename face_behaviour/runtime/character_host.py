"""The host that runs all of one character in a loop, for `Character`, `simulate` and `replay`."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from face_behaviour.core.timeline import RESOLUTION
from face_behaviour.face.frame import Frame
from face_behaviour.runtime.host import Host
from face_behaviour.runtime.parts.animator import AnimatorPart
from face_behaviour.runtime.parts.mind import MOOD_PERIOD, MindPart
from face_behaviour.runtime.parts.voice import VoicePart
from face_behaviour.runtime.topics import TO_THE_VOICE

_MOST_CAUGHT_UP = 50  # samples of the mood; after a longer gap, only its last part is sampled


class CharacterHost(Host):
    """Has a mind, a voice and an animator. Perception, servos and viewers can be added."""

    def __init__(self, mind: MindPart, animator: AnimatorPart) -> None:
        super().__init__()
        self.mind, self.animator = mind, animator
        self._voice: VoicePart | None = None
        self._mood_origin, self._mood_samples = 0.0, 0
        self._insights = animator.animator.insights
        self.add(animator)
        self.add(mind)
        self.watch(["reaction"], self._report_insights)

    @property
    def voice(self) -> VoicePart:
        """It is made when first needed, as most of a crowd never speaks."""
        if self._voice is None:
            self._voice = voice = VoicePart()
            voice.host, voice.repertoire = self, self._repertoire
            self.parts = [self.parts[0], voice, *self.parts[1:]]  # a loop may be in the old list
        return self._voice

    @property
    def busy(self) -> bool:
        """Whether a reaction or speech is under way, or still to be handed to the animator."""
        return self.animator.busy or bool(self._voice and self._voice.busy)

    def advance(self, now: float) -> None:
        """Run the ticks that are due, and sample the mood between them as often as its node does.

        The samples keep their own beat, so the mood shows alike whichever frames are asked for.
        """
        if now < self.time or self.time == -math.inf:
            super().advance(now)
            self._mood_origin, self._mood_samples = now, 0
        if self._mood_origin + self._mood_samples * MOOD_PERIOD <= now + RESOLUTION < math.inf:
            self._sample_mood(now)
            if self.time == now:
                return
        super().advance(now)

    def deliver(self, topic: str, value: Any, now: float) -> Any:
        """Give a value to the subscribers, of which the voice may be yet to come."""
        if self._voice is None and topic in TO_THE_VOICE:
            _ = self.voice
        return super().deliver(topic, value, now)

    def frame(self, now: float) -> Frame:
        """Do what has fallen due, and make a frame."""
        self.advance(now)
        frame = self.animator.sample(now)
        if self._queue:
            self.flush(now)
        if self._insights:
            self._report_insights()
        return frame

    def restart(self, part: MindPart | VoicePart, now: float = 0.0) -> None:
        """Put a new mind or voice in the old one's place, as when its node is started again."""
        self.parts = [other for other in self.parts if other.role != part.role]
        if isinstance(part, MindPart):
            self.mind = part
        else:
            self._voice = part
        self.add(part, now)
        if self._voice:
            self._voice.repertoire = self._repertoire
            self.wanted.discard("repertoire")

    def _repertoire(self) -> Mapping[str, list[str]]:
        """It is looked up when a text comes, so that a silent character never lists it."""
        return self.animator.animator.repertoire.by_kind

    def _sample_mood(self, now: float) -> None:
        last = int((now + RESOLUTION - self._mood_origin) / MOOD_PERIOD)
        numbers = range(max(self._mood_samples, last - _MOST_CAUGHT_UP), last + 1)
        self._mood_samples = last + 1
        for number in numbers:
            beat = self._mood_origin + number * MOOD_PERIOD
            time = now if beat > now - RESOLUTION else max(beat, self.time)
            super().advance(time)
            self.mind.sample(time)
            if self._queue:
                self.flush(time)
                self._report_insights()

    def _report_insights(self, *_: object) -> None:
        """The mind's listeners hear of its insights when they show, which may be late or never."""
        while self._insights:
            if (insight := self._insights.popleft()).origin == self.mind.mind.origin:
                self.mind.mind.report(insight)
