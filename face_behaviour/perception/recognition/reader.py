"""Reading one person's face frame by frame, while learning how it looks at rest."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError
from face_behaviour.core.names import NEUTRAL
from face_behaviour.face import ibug
from face_behaviour.perception.recognition.frontal import LOWER, WHOLE
from face_behaviour.perception.recognition.model import FrontalFace, Reading, Recogniser

_LEARNING = 5.0  # seconds in which the rest goes 1 - 1/e of the way to a neutral face
_SETTLING = 0.2  # seconds at first sight whose frames are averaged
_FADING = 3.0  # seconds that an expression may take to go, after it has stopped being plain
_PATIENCE = 20.0  # seconds without a neutral frame after which the face is taken to be at rest
_PLAIN_PATIENCE = 120.0  # the same, if it shows an emotion even without a rest to compare with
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
        self._rests: dict[bool, FrontalFace] = {}  # by whether only the lower face is in it
        self._last = math.inf
        self._held = 0.0  # seconds in view since the last neutral frame
        self._known = 0.0  # and since the first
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
            if not seen.all():
                if not seen[LOWER.seen].all():
                    return Reading()
                lower = True
        points = (LOWER if lower else WHOLE).frontal(picture)
        if points is None:
            return Reading()
        step, self._last = min(max(now - self._last, 0.0), _LONGEST_STEP), now
        face = FrontalFace.of(points)
        rest = self._rests.get(lower) or self._carried_over(lower)
        if rest is not None and self._fades(face, rest, lower):
            rest = face
        reading = self._model.read(face, rest, lower)
        if rest is None and reading.label in self._model.labels:
            self._arrived_with = self._model.labels.index(reading.label)
        self._held += step
        if reading.label == NEUTRAL:
            rest = self._learned(rest or face, face, step)
        elif self._outlasts(face, lower) or (rest and self._model.has_relaxed(face, rest, lower)):
            rest, reading = face, self._model.read(face, face, lower)
        if reading.label == NEUTRAL:
            self._held = 0.0
        if rest is not None:
            self._rests[lower] = rest
            self._known += step
        return reading

    def _learned(self, rest: FrontalFace, face: FrontalFace, step: float) -> FrontalFace:
        """Move the rest a little towards a neutral face."""
        settling = step > 0 and self._known < _SETTLING
        share = step / (self._known + 2 * step if settling else _LEARNING)
        return FrontalFace(
            rest.points + share * (face.points - rest.points),
            rest.features + share * (face.features - rest.features),
        )

    def _outlasts(self, face: FrontalFace, lower: bool) -> bool:
        """Whether an expression has gone on for so long that it must be how the person looks."""
        if self._held < _PATIENCE:
            return False
        return self._held > _PLAIN_PATIENCE or self._model.read(face, None, lower).label == NEUTRAL

    def _fades(self, face: FrontalFace, rest: FrontalFace, lower: bool) -> bool:
        """Whether the expression that the person arrived with is still on its way out."""
        if self._arrived_with is None or self._known > _FADING:
            return False
        now, before = (self._model.evidence(one, lower)[self._arrived_with] for one in (face, rest))
        return bool(now < before)

    def _carried_over(self, lower: bool) -> FrontalFace | None:
        """Derive the lower face's rest, for someone who was seen before they put a headset on."""
        if not lower or False not in self._rests:
            return None
        points = LOWER.frontal(self._rests[False].points)
        return None if points is None else FrontalFace.of(points)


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
