"""The host that runs all of one character in a loop, for `Character`, `simulate` and `replay`."""

from __future__ import annotations

import math

from face_behaviour.core.timeline import RESOLUTION
from face_behaviour.face.frame import Frame
from face_behaviour.runtime.host import Host
from face_behaviour.runtime.parts.animator import AnimatorPart
from face_behaviour.runtime.parts.mind import MOOD_PERIOD, MindPart
from face_behaviour.runtime.parts.voice import VoicePart

_MOST_CAUGHT_UP = 50  # samples of the mood; after a longer gap, only its last part is sampled


class CharacterHost(Host):
    """Has a mind, a voice and an animator. Perception, servos and viewers can be added."""

    def __init__(self, mind: MindPart, animator: AnimatorPart) -> None:
        super().__init__()
        self.mind, self.voice, self.animator = mind, VoicePart(), animator
        self._mood_origin, self._mood_samples = 0.0, 0
        self._insights = animator.animator.insights
        for part in (animator, self.voice, mind):
            self.add(part)
        self._lend_repertoire()
        self.watch(["reaction"], self._report_insights)

    @property
    def busy(self) -> bool:
        """Whether a reaction or speech is under way, or still to be handed to the animator."""
        return self.animator.busy or self.voice.busy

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
        self.parts.remove(getattr(self, part.role))
        setattr(self, part.role, part)
        self.add(part, now)
        self._lend_repertoire()

    def _lend_repertoire(self) -> None:
        """It is looked up when a text comes, and not sent, as most of a crowd never speaks."""
        self.voice.repertoire = lambda: self.animator.animator.repertoire.by_kind
        self.wanted.discard("repertoire")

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
