"""What the network hears: a mel spectrum that is the same at any sample rate and any gain."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.speech.lips.poses import STEP

BANDS = 40
FRAMES = 2  # in a step
FEATURES = (FRAMES + 1) * BANDS  # of a step: its frames, and the voice's mean spectrum

_WINDOW = 0.025  # seconds
_RANGE = (70.0, 7600.0)  # Hz
_DEPTH = 70.0  # decibels below the peak, beyond which all is silence
_LOWEST_PEAK = -75.0  # decibels of full scale: about what rounding to 16 bits leaves of a voice
_PEAK_FALL = 4.0 * STEP  # decibels a step
_MEMORY = 3.0 / STEP  # steps in which a sound's share in the mean spectrum falls to 1/e


class MelSpectrum:
    """Measures frames of sound at their own rate, so that nothing has to be resampled.

    Attributes:
        size: The samples in a frame.
        frequencies: Of the bins of `power`, in Hz.
    """

    def __init__(self, rate: int) -> None:
        self.size = round(_WINDOW * rate)
        self._length = 1 << self.size.bit_length()
        window = np.hanning(self.size)
        self._window = window / np.sqrt(self._length * window.dot(window))
        every = np.fft.rfftfreq(self._length, 1 / rate)
        self.frequencies: Floats = every[every <= 8000]
        self._filters = mel_filters(self.frequencies)

    def power(self, frames: Floats) -> Floats:
        """The power (frames, bins) of frames (frames, size) whose full scale is 1."""
        windowed = (frames - frames.mean(axis=1, keepdims=True)) * self._window
        power: Floats = np.abs(np.fft.rfft(windowed, self._length)[:, : len(self.frequencies)]) ** 2
        return power

    def bands(self, frames: Floats) -> Floats:
        """Their power (frames, `BANDS`). A band above half the sample rate has none."""
        return self.power(frames) @ self._filters


def mel_filters(frequencies: Floats) -> Floats:
    """Triangles (bins, `BANDS`) that are evenly spaced on the mel scale."""
    lowest, highest = np.log1p(np.array(_RANGE) / 700)
    place = (np.log1p(frequencies / 700) - lowest) / (highest - lowest) * (BANDS + 1)
    filters: Floats = np.maximum(1 - np.abs(place[:, None] - np.arange(1, BANDS + 1)), 0.0)
    return filters


class Adaptation(NamedTuple):
    """What has been learned of a voice and its microphone so far.

    Attributes:
        peak: The loudest band of late, in decibels of full scale.
        total: The sum of the spectra of late, each weighted by its loudness.
        weight: The sum of those weights.
    """

    peak: float = _LOWEST_PEAK
    total: Floats = np.zeros(BANDS)
    weight: float = 0.0

    def hear(self, bands: Floats) -> tuple[Floats, Adaptation]:
        """The features (steps, `FEATURES`) of at most some seconds, and what is known after them.

        Args:
            bands: The power (steps, `FRAMES`, `BANDS`).
        """
        decibels = 10 * np.log10(bands + 1e-30)
        loudest, ages = decibels.max(axis=(1, 2)), np.arange(1, len(bands) + 1)
        fall = _PEAK_FALL * ages
        peaks = np.maximum.accumulate(np.maximum(loudest + fall, self.peak)) - fall
        peaks = np.maximum(peaks, _LOWEST_PEAK)
        spectra = np.maximum(1 + (decibels - peaks[:, None, None]) / _DEPTH, 0.0)
        fading = np.exp(-ages / _MEMORY)
        shares = 10 ** ((loudest - peaks) / 20) / fading
        weights = fading * (self.weight + np.cumsum(shares))
        totals = self.total + np.cumsum(shares[:, None] * spectra.mean(axis=1), axis=0)
        totals *= fading[:, None]
        features = np.hstack([spectra.reshape(len(bands), -1), totals / (weights[:, None] + 0.1)])
        return features, Adaptation(peaks[-1], totals[-1], weights[-1])
