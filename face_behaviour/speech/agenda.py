"""Choosing a voice, and joining the sound of its sentences."""

from __future__ import annotations

import shutil
from collections.abc import Sequence

import numpy as np

from face_behaviour.core.names import fold
from face_behaviour.speech.sound import FULL_SCALE, Sound

AHEAD = 1.0  # seconds before its start at which a sentence is handed to the animator
NO_VOICE, EXTERNAL = "none", "external"
NOTHING_TO_SAY = "the text has nothing that can be spoken"

_ESPEAK = "espeak-ng"


def choose_voice(name: str | None) -> tuple[str | None, str]:
    """What to give `open_voice`, and why that has no sound. By default it is espeak-ng."""
    if name and fold(name) == NO_VOICE:
        return None, "the voice is none"
    if name or shutil.which(_ESPEAK):
        return name or _ESPEAK, ""
    return None, f"{_ESPEAK} is not installed, and no Piper voice is named"


def soundtrack(sounds: Sequence[tuple[float, Sound]], seconds: float) -> Sound:
    """So many seconds, with each of some sounds of one rate at its start."""
    rate = sounds[0][1].rate
    mixed = np.zeros(round(seconds * rate), np.int32)
    for start, sound in sounds:
        room = mixed[round(start * rate) :][: len(sound.samples)]
        room += sound.samples[: len(room)]
    return Sound(mixed.clip(-FULL_SCALE, FULL_SCALE - 1).astype(np.int16), rate)
