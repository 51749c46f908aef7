"""What every voice does, and what it gives."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

from face_behaviour.core.errors import InputError
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.text.sentence import FASTEST, SLOWEST, Sentence
from face_behaviour.speech.utterance import Utterance


@dataclass(frozen=True)
class Spoken:
    """One sentence, ready to play. The utterance and the sound start together.

    Attributes:
        sound: None if the voice has none, or the sentence has no words.
        duration: Seconds until the next sentence may start, so with the pause after this one.
    """

    utterance: Utterance
    sound: Sound | None
    duration: float


class Voice(ABC):
    """Turns sentences into timed phonemes, and perhaps sound. Any thread may use it."""

    def speak(self, sentence: Sentence, speed: float = 1.0) -> Spoken:
        """Say one sentence at `speed` times the normal rate."""
        if not SLOWEST <= speed <= FASTEST:
            raise InputError(f"the speed must be from {SLOWEST:g} to {FASTEST:g}, not {speed:g}")
        return self._speak(sentence, speed)

    @abstractmethod
    def _speak(self, sentence: Sentence, speed: float) -> Spoken: ...
