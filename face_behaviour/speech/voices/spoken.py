"""What every voice does, and what it gives."""

from __future__ import annotations

import logging
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

from face_behaviour.core.errors import InputError, quote
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.text.scripts import KANJI, Piece
from face_behaviour.speech.text.sentence import FASTEST, SLOWEST, Sentence
from face_behaviour.speech.utterance import Utterance

log = logging.getLogger(__name__)


def check_speed(speed: float) -> None:
    """Refuse a speed that no voice has."""
    if not SLOWEST <= speed <= FASTEST:
        raise InputError(f"the speed must be from {SLOWEST:g} to {FASTEST:g}, not {speed:g}")


@dataclass(frozen=True)
class Spoken:
    """One sentence, ready to play. The utterance and the sound start together.

    Attributes:
        sound: None if the voice has none, or the sentence has no words.
        duration: Seconds until the next sentence may start, so with the pause after this one.
        unread: A message about any of its text that the voice could not read.
    """

    utterance: Utterance
    sound: Sound | None
    duration: float
    unread: str = ""


class Voice(ABC):
    """Turns sentences into timed phonemes, and perhaps sound. Any thread may use it."""

    def speak(self, sentence: Sentence, speed: float = 1.0) -> Spoken:
        """Say one sentence at `speed` times the normal rate, with a warning if some is unread."""
        check_speed(speed)
        pieces = self._read(sentence)
        spoken = self._speak(sentence, pieces, speed)
        if unread := [piece for piece in pieces if not piece.language]:
            script = unread[0].script
            text = " ".join(piece.text for piece in unread if piece.script == script)
            advice = "choose a voice for that language"
            if script == KANJI and not any(piece.script == "Japanese" for piece in unread):
                advice = "write them in kana"
            problem = f"the voice cannot read the {script} characters {quote(text)}; {advice}"
            log.warning("%s", problem)
            return replace(spoken, unread=problem)
        return spoken

    @abstractmethod
    def _read(self, sentence: Sentence) -> list[Piece]:
        """What is to be said. A piece that this voice cannot read has no language."""

    @abstractmethod
    def _speak(self, sentence: Sentence, pieces: list[Piece], speed: float) -> Spoken: ...
