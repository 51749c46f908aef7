"""Lips from sound alone, as the sound arrives."""

from __future__ import annotations

import copy
import math

import numpy as np
from numpy.typing import NDArray

from face_behaviour.core.arrays import Floats
from face_behaviour.speech.lips.network import DELAY, OUTPUTS, built_in_network
from face_behaviour.speech.lips.poses import LEAST, STEP, Poses
from face_behaviour.speech.lips.spectrum import BANDS, FRAMES, Adaptation, MelSpectrum
from face_behaviour.speech.lips.visemes import ARTICULATORS, HOLD
from face_behaviour.speech.sound import FULL_SCALE, Sound

__all__ = ["LOOK_AHEAD", "STEP", "LipTracker", "Poses"]

LOOK_AHEAD = round((DELAY + 1) * STEP, 6)  # seconds: the network's, and a step that is not whole

_FRAME_RATE = round(FRAMES / STEP)  # frames a second
_BLOCK = 100  # steps that are worked on at once, which bounds the memory
_SETTLING = 30  # steps of silence after which the mouth is at rest
_AUDIBLE = 0.25  # of the spectrum's depth, or about 50 dB below its peak; less is never voiced
_JAW, _SEAL, _ROUND = map(ARTICULATORS.index, ("jaw", "seal", "round"))
_PURSING = 0.7  # the share of the opening that rounding takes, as it does in filmed speakers
# The network's chances, between which the mouth goes from rest to speech, and the lips from apart
# to shut. A missed closure shows more than one too many, so the lips shut on less than even odds.
_SPEAKING, _SHUTTING = (0.6, 0.9), (0.05, 0.18)
# They open again as that chance falls to these shares of its highest in the recent steps.
_RELEASING, _RECENT = (0.3, 0.8), 3


class LipTracker:
    """Reads the poses of the mouth from one stream of sound, of `rate` samples a second.

    Raises:
        InputError: The rate is not one that a `Sound` may have.
        FileError: The network's file is missing or damaged.
    """

    def __init__(self, rate: int) -> None:
        self._rate = Sound(np.zeros(0, np.int16), rate).rate
        self._spectrum, self._network = MelSpectrum(rate), built_in_network()
        # The state. It is replaced and never changed in place, so a shallow copy is a whole one.
        self._steps = 0
        self._samples = np.zeros(self._spectrum.size, np.int16)  # from a frame before the next step
        self._adaptation, self._history = Adaptation(), self._network.start()
        self._audible = np.zeros(DELAY, bool)  # of the steps whose poses are still to come
        self._seals = np.zeros(_RECENT)  # the last chances that the lips are shut

    def feed(self, samples: NDArray[np.int16]) -> Poses:
        """Take the next piece of sound, of any length, and give the poses that are now final."""
        start = (self._steps - DELAY) * STEP
        blocks: list[Floats] = [np.zeros((0, OUTPUTS))]
        self._samples = np.concatenate([self._samples, Sound(samples, self._rate).samples])
        heard = self._steps * FRAMES * self._rate // _FRAME_RATE
        heard += len(self._samples) - self._spectrum.size
        whole = heard * _FRAME_RATE // (FRAMES * self._rate)
        while self._steps < whole:
            blocks.append(self._advance(min(whole - self._steps, _BLOCK)))
        return Poses(start, *self._decide(np.concatenate(blocks)))

    def preview(self) -> Poses:
        """The poses that would follow if silence came next, until the mouth is at rest."""
        poses = copy.copy(self).feed(np.zeros(math.ceil(_SETTLING * STEP * self._rate), np.int16))
        moving = np.flatnonzero(poses.values.any(axis=1))
        count = max(DELAY + 1, *(moving[-1:] + 2), 0)  # all that was heard, and one pose of rest
        return Poses(poses.start, poses.values[:count], poses.voiced[:count])

    def _advance(self, steps: int) -> Floats:
        """The network's outputs for some more steps."""
        edges = (self._steps * FRAMES + np.arange(steps * FRAMES + 1)) * self._rate // _FRAME_RATE
        ends = edges[1:] - edges[0]
        frames = self._samples[ends[:, None] + np.arange(self._spectrum.size)] / FULL_SCALE
        bands = self._spectrum.bands(frames).reshape(steps, FRAMES, BANDS)
        features, self._adaptation = self._adaptation.hear(bands)
        outputs, self._history = self._network.run(features, self._history)
        audible = np.append(self._audible, features[:, : FRAMES * BANDS].max(axis=1) > _AUDIBLE)
        outputs[~audible[:steps], -1], self._audible = -np.inf, audible[steps:]
        self._samples, self._steps = self._samples[ends[-1] :], self._steps + steps
        return outputs

    def _decide(self, outputs: Floats) -> tuple[Floats, Floats]:
        """The articulators and `voiced`. The network hedges, but lips must shut or rest outright.

        Its outputs for the seal, the hold and `voiced` are logits.
        """
        chances = 0.5 + 0.5 * np.tanh(outputs / 2)
        seals = np.append(self._seals, seal := chances[:, _SEAL])
        highest = np.max([seals[n : n + len(seal)] for n in range(_RECENT + 1)], axis=0)
        self._seals = seals[-_RECENT:]
        kept = np.interp(seal / np.maximum(highest, _SHUTTING[0]), _RELEASING, (0.0, 1.0))
        values = np.clip(outputs[:, :-1], LEAST, 1.0)
        values[:, _SEAL] = np.interp(seal, _SHUTTING, (0.0, 1.0)) * kept
        values[:, _JAW] *= (1 - values[:, _SEAL] ** 3) * (1 - _PURSING * values[:, _ROUND].clip(0))
        values[:, HOLD] = 1.0
        speaking = np.interp(chances[:, HOLD], _SPEAKING, (0.0, 1.0))
        # Rounding takes away the last digits, which depend on how the sound was cut.
        return (values * speaking[:, None]).round(3), (chances[:, -1] * speaking).round(3)
