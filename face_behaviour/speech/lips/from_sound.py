"""Lips from sound alone, as the sound arrives."""

from __future__ import annotations

import copy

import numpy as np
from numpy.typing import NDArray

from face_behaviour.speech.lips import visemes
from face_behaviour.speech.lips.poses import STEP, Poses
from face_behaviour.speech.sound import FULL_SCALE, Sound

__all__ = ["LOOK_AHEAD", "STEP", "LipTracker", "Poses"]

DELAY = 6  # steps of sound that are heard after a pose, before it is final
LOOK_AHEAD = 0.14  # seconds: the delay, and a step that is not yet whole

_SETTLING = 20  # steps of silence after which the mouth is at rest
_SILENCE, _FADING = 0.003, 0.995


class LipTracker:
    """Reads the poses of the mouth from one stream of sound, of `rate` samples a second."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._waiting = Sound(np.zeros(0, np.int16), rate).samples
        self._steps = 0
        self._peak = 0.0
        self._levels = (0.0,) * (DELAY + 10)

    def feed(self, samples: NDArray[np.int16]) -> Poses:
        """Take the next piece of sound, of any length, and give the poses that are now final."""
        start, rows = (self._steps - DELAY) * STEP, []
        waiting = np.concatenate([self._waiting, Sound(samples, self._rate).samples])
        while len(waiting) >= (size := self._edge(self._steps + 1) - self._edge(self._steps)):
            level, waiting = float(waiting[:size].std()) / FULL_SCALE, waiting[size:]
            self._peak, self._steps = max(self._peak * _FADING, level), self._steps + 1
            self._levels = (*self._levels[1:], level / self._peak if level > _SILENCE else 0.0)
            own = self._levels[-1 - DELAY]
            row = visemes.TARGETS[visemes.INDEX[visemes.LOUDEST]] * np.mean(self._levels[-8:-3])
            row[visemes.HOLD] = any(self._levels)
            rows.append((*row, own > 0))
        self._waiting = waiting
        table = np.array(rows, float).reshape(-1, len(visemes.ARTICULATORS) + 1)
        return Poses(start, table[:, :-1], table[:, -1])

    def preview(self) -> Poses:
        """The poses that would follow if silence came next, until the mouth is at rest."""
        return copy.copy(self).feed(np.zeros(self._edge(_SETTLING), np.int16))

    def _edge(self, step: int) -> int:
        return round(step * STEP * self._rate)
