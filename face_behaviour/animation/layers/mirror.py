"""The mirroring layer: the face follows someone else's."""

from __future__ import annotations

import math
from collections import deque

import numpy as np

from face_behaviour.animation import channels
from face_behaviour.animation.player import Player
from face_behaviour.core.arrays import Floats
from face_behaviour.face import arkit
from face_behaviour.mind.mind_map import Mirroring

_LAG = 0.06  # seconds, of each of two filters; they hide a tracker's noise and a slow stream
_STALE = 1.2  # seconds without news, after which the face lets go
_MOST_WAITING = 1024

_SIDES = {"Left": "Right", "Right": "Left"}
_OPPOSITE = [
    next(
        (arkit.INDEX[name.replace(side, other)] for side, other in _SIDES.items() if side in name),
        index,
    )
    for index, name in enumerate(arkit.NAMES)
]
_OWN = np.concatenate([arkit.GAZE, arkit.starting("eyeBlink")])


class Mirror:
    """Shows the other's left on its right, as a mirror does, and yields to any real reaction.

    Attributes:
        settings: None lets go.
    """

    def __init__(self, player: Player) -> None:
        self.settings: Mirroring | None = None
        self._player = player
        self._waiting: deque[tuple[float, Floats]] = deque(maxlen=_MOST_WAITING)
        self._seen: tuple[float, Floats] = -math.inf, np.zeros(arkit.COUNT)
        self._filtered = np.zeros((2, arkit.COUNT))
        self._time = 0.0

    def see(self, weights: Floats, time: float) -> None:
        """Take the other's weights (52,)."""
        if self.settings:
            reflected = np.clip(weights[_OPPOSITE], 0.0, 1.0)
            reflected[_OWN] = 0.0
            self._waiting.append((time + self.settings.delay, reflected))

    def apply(self, time: float, face: Floats) -> None:
        """Add the reflection to the channels, in place."""
        last, self._time = self._time, time
        while self._waiting and self._waiting[0][0] <= time:
            if time - self._seen[0] > 2 * _STALE:
                self._filtered[:] = 0.0
            self._seen = self._waiting.popleft()
        since, weights = self._seen
        if time - since > 2 * _STALE:
            return
        step = 1 - math.exp((last - time) / _LAG)
        follows = time - since < _STALE and not self._player.reacting
        strength = self.settings.strength if self.settings and follows else 0.0
        first, second = self._filtered[0], self._filtered[1]
        first += step * (weights * strength - first)
        second += step * (first - second)
        face[channels.WEIGHTS] += second * (1 - face[channels.WEIGHTS])
