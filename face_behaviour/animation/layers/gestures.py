"""The head's own motion: nods, shakes and sway, and the brows that go with a stressed word."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from face_behaviour.animation.layers.inputs import LayerInputs
from face_behaviour.core.arrays import Floats, within
from face_behaviour.face import arkit

NOTICE = 0.15  # seconds by which a beat starts ahead of its syllable, so as to peak on it

# The size in radians, or as a weight, and the seconds that each takes.
_SHAPES = {"nod": (0.17, 0.95), "shake": (0.2, 1.15), "beat": (0.035, 0.4), "brows": (0.3, 0.6)}
_BEAT_CHANCE, _BROW_CHANCE = 0.6, 0.25  # on a fully stressed syllable
_SWAY = ((0.008, 0.11), (0.007, 0.17), (0.012, 0.07))  # radians and Hz of yaw, pitch and roll
_BEATING = (1 + math.sqrt(5)) / 2  # a second wave at this ratio keeps the sway from repeating
_WAKING = 1.0  # seconds in which the sway comes and goes
_MOST = 8  # under way at once

_BROWS = arkit.starting("browInnerUp", "browOuterUp")


class _Gesture(NamedTuple):
    kind: str
    start: float
    duration: float
    size: float


class Gestures:
    """Each ends where it began.

    Attributes:
        awake: The head sways only then.
    """

    def __init__(self, rng: np.random.Generator, inputs: LayerInputs) -> None:
        self.awake = True
        self._rng, self._inputs = rng, inputs
        self._under_way: deque[_Gesture] = deque()
        self._phases: list[float] = rng.uniform(0, math.tau, len(_SWAY)).tolist()
        self._time = self._pace = self._swaying = 0.0

    def make(self, kind: str, intensity: float, time: float, surely: bool = False) -> float:
        """Start a `nod` or a `shake`, unless one is under way, and say when it will be over."""
        for other in () if surely else self._under_way:
            if other.kind == kind and time < other.start + other.duration * 0.7:
                return other.start + other.duration
        size, seconds = _SHAPES[kind]
        vigour = self._rng.uniform(0.85, 1.15) * (1 - 0.4 * self._inputs.gloom)
        seconds *= self._rng.uniform(0.9, 1.1) * (1 + 0.5 * self._inputs.gloom)
        side = self._rng.choice((-1, 1)) if kind == "shake" else 1
        if len(self._under_way) < _MOST:
            self._under_way.append(_Gesture(kind, time, seconds, side * size * intensity * vigour))
        return time + seconds

    def stress(self, strength: float, time: float, surely: bool = False) -> None:
        """Perhaps mark a syllable that comes in `NOTICE` seconds."""
        life, chances = self._inputs.life, self._rng.random(2)
        if life.nods and (surely or chances[0] < _BEAT_CHANCE * strength):
            self.make("beat", life.nods * strength * (1 + surely), time, surely)
        if life.brows and (surely or chances[1] < _BROW_CHANCE * strength):
            self.make("brows", life.brows * strength * (1 + surely / 2), time, surely)

    def apply(self, time: float, face: Floats) -> None:
        """Raise the brows of the channels, in place."""
        while self._under_way and time > self._under_way[0].start + self._under_way[0].duration:
            self._under_way.popleft()
        for kind, done, size in self._progress(time):
            if kind == "brows":
                face[_BROWS] += (1 - face[_BROWS]) * min(size, 1.0) * math.sin(math.pi * done) ** 2

    def head(self, time: float) -> list[float]:
        """The yaw, pitch and roll that they add."""
        step, self._time = time - self._time, time
        wanted, most = self._inputs.life.sway * self.awake, step / _WAKING
        self._swaying += within(wanted - self._swaying, -most, most)
        self._pace += math.tau * step * (1 - 0.5 * self._inputs.gloom)
        angles = [
            self._swaying
            * size
            * (math.sin(at := hz * self._pace + phase) + math.sin(_BEATING * at))
            for (size, hz), phase in zip(_SWAY, self._phases, strict=True)
        ]
        for kind, done, size in self._progress(time):
            swell = math.sin(math.pi * done)
            if kind == "shake":
                angles[0] += size * swell * math.sin(2 * math.tau * done)
            elif kind == "nod":  # twice, the second time less
                angles[1] += size * math.sin(math.tau * done) ** 2 * (1.15 - 0.7 * done)
            elif kind == "beat":
                angles[1] += size * swell**2
        return angles

    def _progress(self, time: float) -> list[tuple[str, float, float]]:
        if not self._under_way:
            return []
        return [
            (gesture.kind, done, gesture.size)
            for gesture in self._under_way
            if 0 < (done := (time - gesture.start) / gesture.duration) < 1
        ]
