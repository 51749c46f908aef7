"""The blink layer."""

from __future__ import annotations

import numpy as np

from face_behaviour.arrays import Floats, smoothstep
from face_behaviour.face import arkit

RATE = 17 / 60  # blinks a second, of a person at rest
CLOSING, SHUT, OPENING = 0.066, 0.034, 0.2  # seconds; SHUT outlasts a frame at 30 fps
_LENGTH = CLOSING + SHUT + OPENING
_REGULARITY = 2.5  # shape of the gamma distribution of the pauses; 1 would be pure chance

_BLINK, _WIDE = arkit.starting("eyeBlink"), arkit.starting("eyeWide")


class Blinks:
    """Closes the lids from wherever they are, so narrowed eyes are never closed twice over."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.enabled = True  # a blink that has begun still ends
        self._rng = rng
        self._start = -_LENGTH
        self._next = self._pause()

    def apply(self, time: float, face: Floats) -> None:
        """Blink the channels, in place."""
        if time >= self._next:
            if self.enabled:
                self._start = self._next
            self._next = max(self._next + _LENGTH, time) + self._pause()
        elapsed = time - self._start
        if elapsed < _LENGTH:
            closure = smoothstep(min(elapsed / CLOSING, (_LENGTH - elapsed) / OPENING, 1.0))
            face[_BLINK] += (1 - face[_BLINK]) * closure
            face[_WIDE] *= 1 - closure

    def _pause(self) -> float:
        return self._rng.gamma(_REGULARITY, (1 / RATE - _LENGTH) / _REGULARITY)
