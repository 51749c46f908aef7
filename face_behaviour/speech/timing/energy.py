"""How loud a sound is over time, for speech whose words are not known."""

from __future__ import annotations

import numpy as np

from face_behaviour.core.errors import InputError
from face_behaviour.speech.sound import FULL_SCALE, Sound
from face_behaviour.speech.utterance import MOST_SYMBOLS, Utterance

STEP = 0.02  # seconds
SILENCE = 0.001  # of full scale: -60 dB
GATE = 0.05  # of the loud level; below it is breath, or the room
NOISE_MARGIN = 2.0  # times the quietest stretches
MOST_NOISE = 0.3  # of the loud level, so that a sound with no pause is not taken for noise
QUIET, LOUD = 5, 95  # percentiles


def levels(sound: Sound) -> Utterance:
    """The RMS of each `STEP`: 1 where the sound is at its loudest, and 0 in its pauses."""
    size = round(STEP * sound.rate)
    count = -(-len(sound.samples) // size)
    if count > MOST_SYMBOLS:
        raise InputError(
            f"the sound lasts {sound.duration:.0f} s, and the limit is {MOST_SYMBOLS * STEP:g} s"
        )
    padded = np.pad(sound.samples, (0, count * size - len(sound.samples)), mode="edge")
    rms = padded.reshape(count, size).std(axis=1, dtype=np.float32) / FULL_SCALE
    level = np.zeros(count)
    if (rms > SILENCE).any():
        noise = float(np.percentile(rms, QUIET)) * NOISE_MARGIN
        loud = float(np.percentile(rms[rms > max(SILENCE, min(noise, rms.max() / 2))], LOUD))
        floor = max(SILENCE, GATE * loud, min(noise, MOST_NOISE * loud))
        level = np.where(rms > floor, np.minimum(rms / loud, 1.0), 0.0)
    edges = np.minimum(np.arange(count + 1) * size / sound.rate, sound.duration).tolist()
    symbols = tuple(f"{value:.3g}" for value in level.round(3))
    return Utterance(symbols, tuple(edges[:-1]), tuple(edges[1:]), "level")
