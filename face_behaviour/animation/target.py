"""Where the face is asked to look."""

from __future__ import annotations

import math
from collections.abc import Sequence

from face_behaviour.animation.layers.inputs import LayerInputs
from face_behaviour.animation.moves import Angles
from face_behaviour.core.errors import InputError
from face_behaviour.mind.mind_map import Life
from face_behaviour.tracking.aim import Camera

FACE_FRAME = "face"  # at the sellion of the head at rest
SELLION = Camera.position  # metres from the base of the neck
TRANSFORM_TIMEOUT = 3.0  # seconds that a point in another frame waits for its transform

_LAPSE = 3.0  # seconds of silence that end a stream of targets
_STREAM = 3  # messages in a row, each within half of that, are a stream
_NEAREST = 0.25  # metres from the neck's axis; the head could turn into anything nearer


def from_neck(point: Sequence[float], frame: str) -> tuple[float, ...]:
    """Convert a point in `FACE_FRAME` to metres from the base of the neck. Any other is kept.

    The point (0, 0, 0) is left as it is, because it means "stop looking at a target".
    """
    offset = SELLION if frame == FACE_FRAME and any(point) else (0.0, 0.0, 0.0)
    return tuple(own + more for own, more in zip(point, offset, strict=True))


class Target:
    """A point to look at. One that is sent once holds; a stream lapses soon after it stops.

    Attributes:
        lapses: When it stops holding, in seconds; infinite if it holds until the next.
    """

    def __init__(self, inputs: LayerInputs) -> None:
        self._inputs = inputs
        self._angles: Angles | None = None
        self._heard, self._count, self.lapses = -math.inf, 0, math.inf

    def set(self, point: Sequence[float] | None, time: float, lasting: bool = True) -> None:
        """Take a point in metres from the base of the neck. None or (0, 0, 0) clears it."""
        if point is not None and (len(point) != 3 or not all(map(math.isfinite, point))):
            raise InputError("a point to look at must be three finite numbers")
        self._count = self._count + 1 if time - self._heard < _LAPSE / 2 else 1
        self._count, self._heard = self._count if lasting else _STREAM, time
        self.lapses = time + _LAPSE if self._count >= _STREAM else math.inf
        self._angles = (
            _direction(point, self._inputs.life) if point is not None and any(point) else None
        )

    def prolong(self, since: float, until: float) -> None:
        """If it held at `since`, count the silence that ends a stream only from `until`."""
        if self.at(since):
            self.lapses = max(self.lapses, until + _LAPSE)

    def at(self, time: float) -> Angles | None:
        """Its yaw and pitch from the eyes, or None if it does not hold at that time."""
        return None if self._count >= _STREAM and time >= self.lapses else self._angles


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
