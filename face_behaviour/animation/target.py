"""Where the face is asked to look."""

from __future__ import annotations

import math
from collections.abc import Sequence

from face_behaviour.animation.layers.inputs import LayerInputs
from face_behaviour.animation.moves import Angles
from face_behaviour.core.errors import InputError
from face_behaviour.mind.life import Life
from face_behaviour.tracking.aim import Camera

FACE_FRAME = "face"  # at the sellion of the head at rest
SELLION = Camera.position  # metres from the base of the neck
TRANSFORM_TIMEOUT = 3.0  # seconds that a point in another frame waits for its transform

_LAPSE = 3.0  # seconds of silence that end a stream of targets
_STREAM = 3  # messages in a row, each within half of that, are a stream
_NEAREST = 0.25  # metres from the neck's axis; the head could turn into anything nearer


def from_neck(point: Sequence[float], frame: str) -> tuple[float, ...]:
    """A point in the face's frame, or else from the base of the neck, as from there.

    The origin of either stays the origin, which lets go.
    """
    offset = SELLION if frame == FACE_FRAME and any(point) else (0.0, 0.0, 0.0)
    return tuple(own + more for own, more in zip(point, offset, strict=True))


class Target:
    """One that is sent once holds until the next. A stream of them lapses when it stops."""

    def __init__(self, inputs: LayerInputs) -> None:
        self._inputs = inputs
        self._angles: Angles | None = None
        self._heard, self._count = -math.inf, 0

    def set(self, point: Sequence[float] | None, time: float, lasting: bool = True) -> None:
        """Take a point in metres from the base of the neck. None, or the origin, lets go."""
        if point is not None and (len(point) != 3 or not all(map(math.isfinite, point))):
            raise InputError("a point to look at must be three finite numbers")
        self._count = self._count + 1 if time - self._heard < _LAPSE / 2 else 1
        self._count, self._heard = self._count if lasting else _STREAM, time
        self._angles = (
            _direction(point, self._inputs.life) if point is not None and any(point) else None
        )

    def prolong(self, time: float) -> None:
        """If it still holds, count the silence that ends a stream only from now."""
        if self.at(time):
            self._heard = max(self._heard, time)

    def at(self, time: float) -> Angles | None:
        """Its direction from the eyes, if it holds."""
        return None if self._count >= _STREAM and time - self._heard > _LAPSE else self._angles


def _direction(point: Sequence[float], life: Life) -> Angles:
    """From where the eyes will be once the head has turned about the neck as far as it will."""
    (x, y, z), (ahead, _, above) = point, SELLION
    around, out = math.atan2(y, x), max(math.hypot(x, y), _NEAREST)
    facing = around, math.asin(above / math.hypot(out, z)) - math.atan2(z, out)
    yaw, pitch = (
        min(max(min(life.head, 1.0) * angle, -limit), limit)
        for angle, limit in zip(facing, life.head_limits, strict=True)
    )
    forward = out * math.cos(around - yaw) - ahead * math.cos(pitch) - above * math.sin(pitch)
    left = out * math.sin(around - yaw)
    down = above * math.cos(pitch) - ahead * math.sin(pitch) - z
    return yaw + math.atan2(left, forward), math.atan2(down, math.hypot(forward, left))
