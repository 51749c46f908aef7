"""Chooses a voice by name."""

from __future__ import annotations

from face_behaviour.speech.text.scripts import Piece
from face_behaviour.speech.text.sentence import Sentence
from face_behaviour.speech.timing.durations import time_by_rule
from face_behaviour.speech.timing.espeak import read_with_espeak
from face_behaviour.speech.timing.pronunciation import Pronouncer
from face_behaviour.speech.voices.espeak_voice import EspeakVoice
from face_behaviour.speech.voices.piper_voice import PiperVoice
from face_behaviour.speech.voices.spoken import Spoken, Voice

__all__ = ["Spoken", "Voice", "open_voice"]


class SilentVoice(Voice):
    """Times the text by rule, and makes no sound."""

    def __init__(self, language: str = "en") -> None:
        self._pronouncer = Pronouncer(language)

    def _read(self, sentence: Sentence) -> list[Piece]:
        return read_with_espeak(sentence.words, self._pronouncer.language)

    def _speak(self, sentence: Sentence, pieces: list[Piece], speed: float) -> Spoken:
        phonemes = self._pronouncer.pronounce(sentence.words, pieces)
        return time_by_rule(sentence, phonemes, self._pronouncer.alphabet, speed)


def open_voice(
    name: str | None = None, language: str = "en", speaker: str | int | None = None
) -> Voice:
    """Get a voice ready. A Piper voice may have to be downloaded first.

    Args:
        name: Nothing, for no sound; `espeak-ng`; or a Piper voice's name, file or folder.
        language: A code such as `de`. A Piper voice has its own.
        speaker: A name or number, for a Piper voice that has several.

    Raises:
        FaceBehaviourError: The voice cannot be had.
    """
    if not name:
        return SilentVoice(language)
    if name in ("espeak-ng", "espeak"):
        return EspeakVoice(language)
    return PiperVoice(name, speaker)
