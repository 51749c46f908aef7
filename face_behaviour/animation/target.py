"""Where the face is asked to look."""

from __future__ import annotations

import math
from collections.abc import Sequence

from face_behaviour.animation.moves import Angles
from face_behaviour.errors import InputError
from face_behaviour.tracking.aim import Camera

FACE_FRAME = "face"  # at the sellion of the head at rest
SELLION = Camera.position  # metres from the base of the neck

_LAPSE = 3.0  # seconds of silence that end a stream of targets
_STREAM = 3  # messages in a row, each within half of that, are a stream
_NEAREST = 0.05  # metres from the neck's axis; the direction of anything nearer means nothing


def from_neck(point: Sequence[float], frame: str) -> tuple[float, ...]:
    """A point in the face's frame, or else from the base of the neck, as from there."""
    offset = SELLION if frame == FACE_FRAME else (0.0, 0.0, 0.0)
    return tuple(own + more for own, more in zip(point, offset, strict=True))


class Target:
    """One that is sent once holds until the next. A stream of them lapses when it stops."""

    def __init__(self) -> None:
        self._angles: Angles | None = None
        self._heard, self._count = -math.inf, 0

    def set(self, point: Sequence[float] | None, time: float, lasting: bool = True) -> None:
        """Take a point in metres from the base of the neck. None, or the origin, lets go."""
        if point is not None and (len(point) != 3 or not all(map(math.isfinite, point))):
            raise InputError("a point to look at must be three finite numbers")
        self._count = self._count + 1 if time - self._heard < _LAPSE / 2 else 1
        self._count, self._heard = self._count if lasting else _STREAM, time
        x, y, z = (0.0, 0.0, 0.0) if point is None else point
        # The head turns about the neck, so once it faces the point, the eyes are on the way there.
        ahead = max(math.hypot(x, y) - SELLION[0], _NEAREST)
        self._angles = (
            (math.atan2(y, x), math.atan2(SELLION[2] - z, ahead)) if x or y or z else None
        )

    def at(self, time: float) -> Angles | None:
        """Its direction from the eyes, if it holds."""
        return None if self._count >= _STREAM and time - self._heard > _LAPSE else self._angles
