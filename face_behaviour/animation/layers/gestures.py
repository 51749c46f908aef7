"""The head's own motion: nods, shakes and sway, and the brows that go with a stressed word."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from face_behaviour.animation.layers.inputs import LayerInputs
from face_behaviour.animation.scheduler import first_after
from face_behaviour.core.arrays import Floats, within
from face_behaviour.face import arkit

NOTICE = 0.15  # seconds by which a beat starts ahead of its syllable, so as to peak on it

# The size in radians, or as a weight, and the seconds that each takes.
_SHAPES = {"nod": (0.17, 0.95), "shake": (0.2, 1.15), "beat": (0.035, 0.4), "brows": (0.3, 0.6)}
_BEAT_CHANCE, _BROW_CHANCE = 0.6, 0.25  # on a fully stressed syllable
_SWAY = ((0.008, 0.11), (0.007, 0.17), (0.012, 0.07))  # radians and Hz of yaw, pitch and roll
_BEATING = (1 + math.sqrt(5)) / 2  # a second wave at this ratio keeps the sway from repeating
_WAKING = 1.0  # seconds in which the sway comes and goes
_REVIEW = 1.0  # seconds after which the sway takes its pace from the mood anew
_MOST = 8  # under way at once

_BROWS = arkit.starting("browInnerUp", "browOuterUp")


class Gesture(NamedTuple):
    """One of the `_SHAPES`, at its time and size."""

    kind: str
    start: float
    end: float
    size: float

    def progress(self, time: float) -> float:
        """How far it has got: 0 at its start, and 1 at its end."""
        return (time - self.start) / (self.end - self.start)


class Sway(NamedTuple):
    """The waves of `_SWAY` from a time on.

    Attributes:
        clock: What their own clock reads at `start`, in seconds.
        pace: How fast that clock runs.
        size: Their scale at `start`.
        goal: The scale that they grow or shrink to.
    """

    start: float
    clock: float
    pace: float
    size: float
    goal: float

    def at(self, time: float) -> tuple[float, float]:
        """The clock and the scale."""
        elapsed = time - self.start
        growth = within(self.goal - self.size, -elapsed / _WAKING, elapsed / _WAKING)
        return self.clock + self.pace * elapsed, self.size + growth


class Gestures:
    """Adds up the gestures that are under way, each of which ends where it began.

    Attributes:
        awake: Whether the head sways.
    """

    def __init__(self, rng: np.random.Generator, inputs: LayerInputs) -> None:
        self.awake, self.due = True, 0.0
        self._rng, self._inputs = rng, inputs
        self._under_way: list[Gesture] = []
        phases = rng.uniform(0, math.tau, len(_SWAY)).tolist()
        self._waves = [
            (size, math.tau * hz, phase) for (size, hz), phase in zip(_SWAY, phases, strict=True)
        ]
        self._sway = Sway(0.0, 0.0, 1.0, 0.0, 0.0)

    def make(self, kind: str, intensity: float, time: float, surely: bool = False) -> float:
        """Start a `nod` or a `shake`, unless one is under way, and say when it will be over."""
        for other in () if surely else self._under_way:
            if other.kind == kind and other.progress(time) < 0.7:
                return other.end
        size, seconds = _SHAPES[kind]
        vigour = self._rng.uniform(0.85, 1.15) * (1 - 0.4 * self._inputs.sadness)
        seconds *= self._rng.uniform(0.9, 1.1) * (1 + 0.5 * self._inputs.sadness)
        side = self._rng.choice((-1, 1)) if kind == "shake" else 1
        if len(self._under_way) < _MOST:
            size *= side * intensity * vigour
            self._under_way.append(Gesture(kind, time, time + seconds, size))
            self.due = min(self.due, time + seconds)
        return time + seconds

    def stress(self, strength: float, time: float, surely: bool = False) -> None:
        """Perhaps mark a syllable that comes in `NOTICE` seconds."""
        life, chances = self._inputs.life, self._rng.random(2)
        if life.nods and (surely or chances[0] < _BEAT_CHANCE * strength):
            self.make("beat", life.nods * strength * (1 + surely), time, surely)
        if life.brows and (surely or chances[1] < _BROW_CHANCE * strength):
            self.make("brows", life.brows * strength * (1 + surely / 2), time, surely)

    def plan(self, time: float) -> None:
        """Forget the gestures that are over, and let the sway follow the mood and the state."""
        self._under_way = [gesture for gesture in self._under_way if time < gesture.end]
        (clock, size), inputs = self._sway.at(time), self._inputs
        self._sway = Sway(
            time, clock, 1 - 0.5 * inputs.sadness, size, inputs.life.sway * self.awake
        )
        self.due = first_after(time, time + _REVIEW, *(gesture.end for gesture in self._under_way))

    def apply(self, time: float, face: Floats) -> None:
        """Raise the brows of the channels, in place."""
        for gesture in self._under_way:
            if gesture.kind == "brows" and time > gesture.start:
                swell = math.sin(math.pi * gesture.progress(time))
                face[_BROWS] += (1 - face[_BROWS]) * (min(gesture.size, 1.0) * swell**2)

    def head(self, time: float) -> list[float]:
        """The yaw, pitch and roll that the sway and the gestures add, in radians."""
        clock, scale = self._sway.at(time)
        angles = [
            scale * size * (math.sin(at := speed * clock + phase) + math.sin(_BEATING * at))
            for size, speed, phase in self._waves
        ]
        for gesture in self._under_way:
            done, size = max(gesture.progress(time), 0.0), gesture.size
            swell = math.sin(math.pi * done)
            if gesture.kind == "shake":
                angles[0] += size * swell * math.sin(2 * math.tau * done)
            elif gesture.kind == "nod":  # twice, the second time less
                angles[1] += size * math.sin(math.tau * done) ** 2 * (1.15 - 0.7 * done)
            elif gesture.kind == "beat":
                angles[1] += size * swell**2
        return angles
