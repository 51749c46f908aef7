"""The mirroring layer: the face follows someone else's."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from face_behaviour.animation import channels
from face_behaviour.animation.player import Player
from face_behaviour.animation.scheduler import first_after
from face_behaviour.core.arrays import Floats, clip
from face_behaviour.face import arkit
from face_behaviour.mind.mind_map import Mirroring

_LAG = 0.06  # seconds, of each of two filters; they hide a tracker's noise and a slow stream
_STALE = 1.2  # seconds without news, after which the face lets go
_MOST_WAITING = 1024

_MIRRORED = [
    name.replace("Left", "Right") if "Left" in name else name.replace("Right", "Left")
    for name in arkit.NAMES
]
_OPPOSITE = np.array([arkit.INDEX[name] for name in _MIRRORED])
_OWN = np.concatenate([arkit.GAZE, arkit.starting("eyeBlink")])


class Approach(NamedTuple):
    """Two low-pass filters in a row, on their way to a goal. The second is what is shown.

    Attributes:
        rows: Weights (3, 52): the goal, and the output of each filter at `start`.
    """

    start: float
    rows: Floats

    def at(self, time: float | Floats) -> Floats:
        """The weights (52,) at a time, or (times, 52) at an array of times."""
        lags = (time - self.start) / _LAG
        left = math.e**-lags
        weights: Floats = np.array((1 - left - lags * left, lags * left, left)).T.dot(self.rows)
        return weights

    def towards(self, goal: Floats, time: float) -> Approach:
        """The curve that takes over at a time, without a jump."""
        left = math.exp((self.start - time) / _LAG)
        first = np.array((1 - left, left, 0.0)).dot(self.rows)
        return Approach(time, np.array((goal, first, self.at(time))))


_AT_REST = Approach(0.0, np.zeros((3, arkit.COUNT)))


class Mirror:
    """Shows the other's left on its right, as a mirror does, and yields to any real reaction.

    Attributes:
        settings: None switches mirroring off.
    """

    def __init__(self, player: Player) -> None:
        self.settings: Mirroring | None = None
        self.due = math.inf
        self._player = player
        self._waiting: deque[tuple[float, Floats]] = deque(maxlen=_MOST_WAITING)
        self._seen: tuple[float, Floats] = -math.inf, _AT_REST.rows[0]
        self._curve = _AT_REST

    def see(self, weights: Floats, time: float) -> None:
        """Take the other's weights (52,), to be shown after the delay."""
        if self.settings:
            reflected = clip(weights[_OPPOSITE], 0.0, 1.0)
            reflected[_OWN] = 0.0
            self._waiting.append((time + self.settings.delay, reflected))
            self.due = min(self.due, self._waiting[0][0])

    def plan(self, time: float) -> None:
        """Head for the newest weights that are due, or for none if it is not to follow now."""
        while self._waiting and self._waiting[0][0] <= time:
            self._seen = self._waiting.popleft()
        since, weights = self._seen
        stale, faded = since + _STALE, since + 2 * _STALE
        follows = time < stale and not self._player.reacting
        strength = self.settings.strength if self.settings and follows else 0.0
        self._curve = self._curve.towards(weights * strength, time) if time < faded else _AT_REST
        self.due = first_after(time, stale, faded, self._waiting[0][0] if self._waiting else time)

    def apply(self, time: float, face: Floats) -> None:
        """Add the reflection to the channels, in place."""
        if self._curve is not _AT_REST:
            weights = face[channels.WEIGHTS]
            weights += self._curve.at(time) * (1 - weights)
