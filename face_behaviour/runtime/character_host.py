"""The host that runs all of one character in a loop, for `Character`, `simulate` and `replay`."""

from __future__ import annotations

import math

from face_behaviour.face.frame import Frame
from face_behaviour.runtime.host import Host
from face_behaviour.runtime.parts.animator import AnimatorPart
from face_behaviour.runtime.parts.mind import MOOD_PERIOD, MindPart
from face_behaviour.runtime.parts.voice import VoicePart

_MOOD_GAP = 0.9 * MOOD_PERIOD  # so that every third frame at 30 Hz has one, despite rounding


class CharacterHost(Host):
    """Has a mind, a voice and an animator. Perception, servos and viewers can be added."""

    def __init__(self, mind: MindPart, animator: AnimatorPart) -> None:
        super().__init__()
        self.mind, self.voice, self.animator = mind, VoicePart(), animator
        self._mood_sampled = -math.inf
        for part in (animator, self.voice, mind):
            self.add(part)

    @property
    def busy(self) -> bool:
        """Whether a reaction or speech is under way, or still to be handed to the animator."""
        return self.animator.busy or self.voice.due < math.inf

    def frame(self, now: float) -> Frame:
        """Do what has fallen due, sample the mood as often as its node does, and make a frame."""
        self.advance(now)
        if not 0 <= now - self._mood_sampled < _MOOD_GAP:
            self._mood_sampled = now
            self.mind.sample(now)
            self.flush(now)
        frame = self.animator.sample(now)
        if self._queue:
            self.flush(now)
        return frame

    def restart(self, part: MindPart | VoicePart, now: float = 0.0) -> None:
        """Put a new mind or voice in the old one's place, as when its node is started again."""
        self.parts.remove(getattr(self, part.role))
        setattr(self, part.role, part)
        self.add(part, now)
