"""Reading one person's face frame by frame, while learning how it looks at rest."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from face_behaviour.arrays import Floats
from face_behaviour.errors import InputError
from face_behaviour.face import ibug
from face_behaviour.perception.recognition.frontal import LOWER, WHOLE
from face_behaviour.perception.recognition.model import NEUTRAL, Face, Reading, Recogniser

# Seconds in which the resting face goes most of the way (1 - 1/e) to the face that is seen:
_CALM = 5.0  # while it is neutral; longer than the slowest onset
_EXPRESSIVE = 120.0  # while it is not, so that a wrong rest does not last for ever
_SETTLING = 0.2  # seconds at first sight whose frames are averaged
_FADING = 3.0  # seconds that an expression may take to go, after it has stopped being plain
_PATIENCE = 20.0  # seconds after which a face that has never looked calm is taken to be so
_LONGEST_STEP = 0.5  # seconds that one frame counts for, however long the person was away


class FaceReader:
    """Reads one face. Keep it for as long as the person is known.

    Args:
        model: Any number of readers can share one.
        lower_face: Never look at the eyes and brows. Without this, they are looked at whenever
            they have a confidence above 0.
    """

    def __init__(self, model: Recogniser, lower_face: bool = False) -> None:
        self._model, self._lower_face = model, lower_face
        self._rests: dict[bool, Face] = {}  # by whether only the lower face is in it
        self._last = math.inf
        self._waited = 0.0  # seconds in view before the first resting face
        self._known = 0.0  # and since
        self._arrived_with: int | None = None  # among the model's labels

    def read(self, xy: ArrayLike, now: float, confidence: ArrayLike | None = None) -> Reading:
        """Read landmarks (68, 2), x right and y down in one unit, seen at `now` seconds.

        A landmark with a `confidence` (68,) of 0 is one that the tracker does not see.
        """
        picture = _checked("landmarks", xy, (ibug.COUNT, 2))
        if not math.isfinite(now):
            raise InputError(f"the time must be a finite number, not {now}")
        lower = self._lower_face
        if confidence is not None:
            seen = _checked("confidences", confidence, (ibug.COUNT,)) > 0
            if not seen[LOWER.seen].all():
                return Reading()
            lower = lower or not seen.all()
        points, readable = (LOWER if lower else WHOLE).frontal(picture[None])
        if not readable[0]:
            return Reading()
        step, self._last = min(max(now - self._last, 0.0), _LONGEST_STEP), now
        face = Face.of(points[0])
        rest = self._rests.get(lower) or self._carried_over(lower)
        if rest is None:
            self._waited += step
            reading = self._model.read(face, None, lower)
            if reading.label in self._model.labels:
                self._arrived_with = self._model.labels.index(reading.label)
            if reading.label != NEUTRAL and self._waited < _PATIENCE:
                return reading
            rest = face
        self._known += step
        if self._fades(face, rest, lower):
            rest = face
        reading = self._model.read(face, rest, lower)
        if reading.label != NEUTRAL and self._model.relaxes(face, rest, lower):
            rest, reading = face, self._model.read(face, face, lower)
        memory = _CALM if reading.label == NEUTRAL else _EXPRESSIVE
        if 0 < self._known < _SETTLING:
            memory = self._known + step
        self._rests[lower] = _towards(rest, face, step / memory)
        return reading

    def _fades(self, face: Face, rest: Face, lower: bool) -> bool:
        """Whether the expression that the person arrived with is still on its way out."""
        if self._arrived_with is None or self._known > _FADING:
            return False
        now, before = (self._model.looks(one, lower)[self._arrived_with] for one in (face, rest))
        return bool(now < before)

    def _carried_over(self, lower: bool) -> Face | None:
        """The lower face at rest, for someone who was seen before they put a headset on."""
        if not lower or False not in self._rests:
            return None
        points, readable = LOWER.frontal(self._rests[False].points[None])
        return Face.of(points[0]) if readable[0] else None


def _towards(rest: Face, face: Face, rate: float) -> Face:
    share = -math.expm1(-rate)
    return Face(
        rest.points + share * (face.points - rest.points),
        rest.features + share * (face.features - rest.features),
    )


def _checked(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"the {name} must be numbers, in the shape {shape}") from None
    if array.shape != shape:
        raise InputError(f"the {name} must have the shape {shape}, not {array.shape}")
    if not np.isfinite(array).all():
        raise InputError(f"the {name} must be finite numbers")
    return array
