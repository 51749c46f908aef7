"""One person's face, however it is reported: as landmarks, action units or an expression's name."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cache

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.face import arkit
from face_behaviour.face.facs import ACTION_UNITS
from face_behaviour.face.rig import Rig
from face_behaviour.perception.recognition import FaceReader, Recogniser
from face_behaviour.perception.recognition.model import UNSURE
from face_behaviour.perception.steady import Steady
from face_behaviour.recordings.synthetic import PROTOTYPES

_LIVE = 2.5  # seconds for which a stream counts as running; the stock recogniser leaves gaps
_FACS_SCALE = 5.0  # the letters A to E, as OpenFace counts them
_BEYOND_ONE = 1.5  # an estimate on a scale of 1 may overshoot a little
_LEAST_INTENSITY = 0.6  # an expression that is seen at all is worth an answer
_ALIKE = 0.05  # Procrustes distance; two people's faces are nearly always further apart
_PIXELS_PER_METRE = 2000.0

Shown = dict[str, float]  # an expression that has just been established, and its intensity


class Countenance:
    """Gives each expression once.

    A recogniser that saw the image is believed before the landmarks, and they before action units.
    """

    def __init__(self, recogniser: Recogniser, lower_face: bool) -> None:
        self._readers = {
            way: FaceReader(recogniser, lower_face=lower_face) for way in ("landmarks", "units")
        }
        self._steady = {way: Steady() for way in ("name", "landmarks", "units")}
        self._heard = dict.fromkeys(self._steady, -math.inf)
        self._told: dict[str, str] = {}  # by the stream that it came from
        self._unit_scale = 1.0
        self._change: Floats | None = None
        self._changed = -math.inf
        self._last_seen = np.zeros(0, complex)  # the landmarks that were found, as x + iy

    def see(self, xy: Floats, confidence: Floats | None, now: float) -> Shown:
        """Take landmarks (68, 2) in pixels."""
        shown = self._read("landmarks", xy, confidence, now)
        found = xy if confidence is None else xy[confidence > 0]
        self._last_seen = found @ (1, 1j)
        return shown

    def measure(self, units: Mapping[int, float], now: float) -> Shown:
        """Take action units. They are from 0 to 1, until one is well above: then from 0 to 5."""
        if max(units.values(), default=0.0) > _BEYOND_ONE:
            self._unit_scale = _FACS_SCALE
        if self._live("landmarks", now):
            return {}
        face = _rig().landmarks(_weights(units, self._unit_scale))
        return self._read("units", face[:, 1:] * (_PIXELS_PER_METRE, -_PIXELS_PER_METRE), None, now)

    def name(self, expression: str, now: float) -> Shown:
        """Take the name of an expression."""
        return self._establish("name", expression, 1.0, now)

    def weights(self, now: float) -> Floats:
        """What it shows now, as blendshape weights (52,)."""
        if self._change is not None and now - self._changed < _LIVE:
            weights: Floats = _rig().solve(self._change.reshape(1, -1), flat=True)[0]
            return weights
        variants = PROTOTYPES.get(self._steady["name"].label, [{}])
        return _weights(variants[0], 1.0)

    def follows(self, other: Countenance) -> bool:
        """Whether it overlaps where another was last seen, and has the same shape."""
        one, two = self._last_seen, other._last_seen
        if not 2 < len(one) == len(two):
            return False
        apart, one, two = abs(one.mean() - two.mean()), one - one.mean(), two - two.mean()
        sizes = np.linalg.norm(one) * np.linalg.norm(two)
        alike = abs(np.vdot(one, two)) > sizes * math.sqrt(1 - _ALIKE**2)
        return bool(alike and apart < np.abs(two).max())

    def _read(self, way: str, xy: Floats, confidence: Floats | None, now: float) -> Shown:
        reading = self._readers[way].read(xy, now, confidence)
        if reading.change is None:
            return {}
        self._change, self._changed = reading.change, now
        intensity = _LEAST_INTENSITY + (1 - _LEAST_INTENSITY) * reading.intensity
        return self._establish(way, reading.label, intensity, now)

    def _establish(self, way: str, label: str, intensity: float, now: float) -> Shown:
        steady = self._steady[way]
        new = steady.feed(label, now)
        if label == UNSURE:
            return {}
        self._heard[way] = now
        # What was told outlasts a gap in its stream, and ends when the stream says otherwise.
        if self._told.get(way) not in (label, steady.label):
            self._told.pop(way, None)
        live = [other for other in self._steady if self._live(other, now)]
        if new is None or (way != "name" and "name" in live) or new in map(self._told.get, live):
            return {}
        self._told[way] = new
        return {new: intensity}

    def _live(self, way: str, now: float) -> bool:
        return now - self._heard[way] < _LIVE


def _weights(units: Mapping[int, float], scale: float) -> Floats:
    weights = np.zeros(arkit.COUNT)
    for unit, intensity in units.items():
        weights += ACTION_UNITS[unit] * (intensity / scale)
    return np.clip(weights, 0.0, 1.0)


@cache
def _rig() -> Rig:
    return Rig()
