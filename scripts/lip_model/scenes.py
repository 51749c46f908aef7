"""Training examples: a few sentences in a random room, through a random microphone.

All of it is done to power spectra, which is many times quicker than to the sound. Levels are in
decibels, and each range is meant to be wider than what real recordings show.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import lfilter

from face_behaviour.core.arrays import Floats
from face_behaviour.speech.lips import visemes
from face_behaviour.speech.lips.network import DELAY
from face_behaviour.speech.lips.spectrum import BANDS, FRAMES, Adaptation, MelSpectrum, mel_filters
from face_behaviour.speech.sound import FULL_SCALE
from face_behaviour.speech.utterance import Utterance
from lip_model.corpus import RATE
from lip_model.teacher import HOP, MARGIN, teach

STEPS = 250  # in a scene

_LENGTH = STEPS * FRAMES  # frames
_SPECTRUM = MelSpectrum(RATE)
_PAD = round(MARGIN / HOP)  # rows of the teacher's before a clip's first frame
_AT_REST = np.array([*np.zeros(len(visemes.ARTICULATORS)), 0, visemes.INDEX["pause"]], np.float32)
_ESPEAK_CLOSURE = 0.045  # seconds; espeak-ng starts p, t and k at the burst, after the closure
_NOISES = _TRACTS = 1000  # of each are made beforehand, as they are dear to make


class Clip(NamedTuple):
    """A sentence's power (frames, bins), and the teacher's rows for it."""

    power: Floats
    taught: Floats


def read_clip(path: Path) -> tuple[Floats, Utterance]:
    """The samples and the timed phonemes in a file of the corpus."""
    with np.load(path) as stored:
        symbols, starts, ends = (stored[key].tolist() for key in ("symbols", "starts", "ends"))
        samples, alphabet = stored["samples"] / FULL_SCALE, str(stored["alphabet"])
    if path.parent.name == "espeak":
        for n in range(1, len(symbols)):
            if symbols[n][0] in "ptk":
                starts[n] = max(starts[n] - _ESPEAK_CLOSURE, starts[n - 1])
                ends[n - 1] = min(ends[n - 1], starts[n])
    return samples, Utterance(tuple(symbols), tuple(starts), tuple(ends), alphabet)


def prepare(path: Path) -> Clip:
    """Analyse a file of the corpus."""
    samples, said = read_clip(path)
    power = _power(samples)
    loudest = power.sum(axis=1).max()
    return Clip(power / loudest, teach(said, len(samples) / RATE).astype(np.float32))


class Scenes:
    """Draws scenes from the clips of some voices, each voice with its own chance."""

    def __init__(
        self, voices: Sequence[Sequence[Clip]], chances: Floats, rng: np.random.Generator
    ) -> None:
        self._voices, self._chances, self._rng = voices, chances / chances.sum(), rng
        filters = mel_filters(_SPECTRUM.frequencies)
        self._noises = [_power(_noise(rng))[:_LENGTH] @ filters for _ in range(_NOISES)]
        self._tracts = [mel_filters(_warped(rng)).astype(np.float32) for _ in range(_TRACTS)]

    def draw(self) -> tuple[Floats, Floats]:
        """The features of each step, and what the network should make of them by then."""
        rng = self._rng
        power, taught = self._speech()
        power = power ** rng.uniform(0.85, 1.15) * self._wobble(rng.uniform(0, 3.5))
        power *= _gain(_curve(rng, 4, 6) + _curve(rng, 12, rng.uniform(0, 4)))
        power /= max(power.sum(axis=1).max(), 1e-9)
        if rng.random() < 0.4:  # some bands are lost, so that the network relies on none
            lowest = rng.integers(BANDS)
            power[:, lowest : lowest + rng.integers(1, 6)] *= _gain(rng.uniform(-25, -5))
        if rng.random() < 0.4:
            fading = _gain(-60 * HOP / rng.uniform(0.1, 0.7))  # by the reverberation time
            echo = lfilter([0, 0, 1 - fading], [1, -fading], power, axis=0)
            power += echo * _gain(rng.uniform(-25, -3)) * self._wobble(3, _LENGTH // 3)
        for _ in range(rng.choice([0, 1, 1, 1, 2])):
            power += self._background(_gain(rng.triangular(-70, -45, -12)))
        for _ in range(rng.choice([0, 0, 1, 3])):  # breaths and clicks
            span = slice(at := rng.integers(_LENGTH), at + rng.choice([2, 3, 15, 30]))
            power[span] += self._background(_gain(rng.uniform(-60, -30)), 0)[span]
        power *= self._band_limits() * _gain(rng.uniform(-50, -5))
        if rng.random() < 0.7:  # the rounding to 16 bits
            power += _gain(-125 + 10 * np.linspace(0, 1, BANDS)) * self._wobble(2, _LENGTH)
        features = Adaptation().hear(power.reshape(STEPS, FRAMES, BANDS))[0]
        return features, taught[FRAMES // 2 :: FRAMES]

    def _speech(self) -> tuple[Floats, Floats]:
        """One speaker's sentences with pauses between, and the teacher's rows, `DELAY` late."""
        rng, late = self._rng, DELAY * FRAMES
        power, taught = np.zeros((_LENGTH, BANDS)), np.tile(_AT_REST, (_LENGTH, 1))
        voice = self._voices[rng.choice(len(self._voices), p=self._chances)]
        tract = self._tracts[rng.integers(len(self._tracts))]
        at = rng.choice([0, rng.integers(-40, 0), rng.integers(100), rng.integers(600)])
        while at < _LENGTH:
            clip, pace = voice[rng.integers(len(voice))], np.exp(rng.normal(0.03, 0.15))
            frames = np.arange(_LENGTH)
            own = np.round((frames - at) * pace).astype(int)
            sounds = (own >= 0) & (own < len(clip.power))
            power[sounds] += clip.power[own[sounds]] @ tract * _gain(rng.normal(0, 4))
            own = np.round((frames - late - at) * pace).astype(int) + _PAD
            rows = clip.taught[own.clip(0, len(clip.taught) - 1)]
            firmer = (rows - taught)[:, visemes.HOLD : -1].sum(axis=1) > 0  # by hold and `voiced`
            taught[firmer] = rows[firmer]
            at += round(len(clip.power) / pace) + rng.choice([2, 10, 30, rng.integers(150)])
        return power, taught

    def _background(self, level: float, interrupted: float = 0.3) -> Floats:
        """A steady noise, which may start late and may stop early."""
        rng = self._rng
        noise = self._noises[rng.integers(_NOISES)]
        start = rng.integers(_LENGTH // 2) if rng.random() < interrupted else 0
        noise = np.roll(noise, start, axis=0) * _gain(_curve(rng, 5, 4))
        noise *= level / noise.sum(axis=1).mean()
        noise[:start] = 0
        if rng.random() < interrupted:
            stop = rng.integers(_LENGTH // 2, _LENGTH)
            noise[stop:] = 0
            noise[stop] = noise[start + 1] * rng.random()  # it clicks as it does at its start
        return noise

    def _wobble(self, decibels: float, knots: int = _LENGTH // 8) -> Floats:
        """Gains that vary smoothly over time and frequency, as no two real sounds are alike."""
        coarse = self._rng.normal(0, decibels, (knots, 14))
        return _gain(_stretch(_stretch(coarse.T, BANDS).T, _LENGTH))

    def _band_limits(self) -> Floats:
        rng, bands, decibels = self._rng, np.arange(BANDS), np.zeros(BANDS)
        if rng.random() < 0.25:  # from a telephone's 3.4 kHz up
            edge = rng.choice([30, rng.uniform(27, BANDS)])
            decibels -= np.maximum(bands - edge, 0) * rng.choice([6, 20, 100])
        if rng.random() < 0.3:
            decibels -= np.maximum(rng.uniform(0, 5) - bands, 0) * rng.uniform(2, 8)
        return _gain(decibels)


def _gain(decibels: Floats | float) -> Floats:
    return np.exp(np.log(10) / 10 * decibels)


def _stretch(rows: Floats, count: int) -> Floats:
    place = np.linspace(0, len(rows) - 1.001, count)
    below = place.astype(int)
    return rows[below] + (place - below)[:, None] * (rows[below + 1] - rows[below])


def _curve(rng: np.random.Generator, knots: int, decibels: float) -> Floats:
    return _stretch(rng.normal(0, decibels, (knots, 1)), BANDS)[:, 0]


def _power(samples: Floats) -> Floats:
    """A frame for each `HOP`, which ends where that does."""
    hop, size = round(HOP * RATE), _SPECTRUM.size
    frames = sliding_window_view(np.pad(samples, (size - hop, size)), size)[::hop]
    return _SPECTRUM.power(frames).astype(np.float32)


def _warped(rng: np.random.Generator) -> Floats:
    """Where another vocal tract would put each frequency."""
    scales = rng.uniform(-0.17, 0.2) + rng.normal(0, [0.12, 0.05, 0.035, 0.03, 0.05])
    frequencies = _SPECTRUM.frequencies
    return frequencies * np.exp(np.interp(frequencies, [100, 500, 1500, 3000, 8000], scales))


def _noise(rng: np.random.Generator) -> Floats:
    """Hiss of some colour, a hum, or both, and perhaps beating as a fan does."""
    count = round((_LENGTH + 20) * HOP * RATE)
    times, frequencies = np.arange(count) / RATE, np.fft.rfftfreq(count, 1 / RATE)
    colour = np.maximum(frequencies, 20) ** -rng.choice([0, 0.5, 1, rng.uniform(-0.3, 1.5)])
    hiss = np.fft.irfft(np.fft.rfft(rng.normal(size=count)) * colour, count)
    sound = hiss / hiss.std()
    if rng.random() < 0.55:
        pitch, fall = (
            rng.choice([50, 60, 100, 120, *np.exp(rng.uniform(3.5, 7.2, 5))]),
            rng.uniform(0, 2),
        )
        hum = sum(
            rng.lognormal(0, 0.7)
            * n**-fall
            * np.sin(2 * np.pi * (n * pitch * times + rng.random()))
            for n in range(1, 1 + min(rng.choice([1, 1, 3, 6, 12, 30]), int(RATE / 2 / pitch)))
        )
        sound = hum / hum.std() + sound * np.sqrt(_gain(rng.uniform(-90, 10)))
    if rng.random() < 0.3:
        sound *= 1 + rng.uniform(0, 0.4) * np.sin(2 * np.pi * np.exp(rng.uniform(0, 4)) * times)
    return sound
