"""Points to look at, brought into the face's own frame."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from face_behaviour.animation.target import FACE_FRAME, TRANSFORM_TIMEOUT, from_neck
from face_behaviour.perception.percept import Place


class Transforms(Protocol):
    """The transforms of tf2, or of a bag."""

    def can_transform(self, frame: str) -> bool:
        """Whether `transform` has its answer, so that a point need not wait."""

    def transform(self, point: Sequence[float], frame: str) -> Sequence[float]:
        """A point (3,) of a frame, in the face's frame. Raises `InputError` if it cannot tell."""


class PendingPoints:
    """The newest point of each topic, until its transform has come or its time is up.

    Args:
        frame: The name of the face's own frame.
        transforms: For a point in any other.

    Attributes:
        waiting: By topic, a point and the time since which that topic has been waiting.
    """

    def __init__(self, frame: str, transforms: Transforms) -> None:
        self._own, self._transforms = ("", frame), transforms
        self.waiting: dict[str, tuple[Place, float]] = {}

    def add(self, topic: str, place: Place, now: float) -> None:
        """Take a point, in place of any that waits on the same topic."""
        self.waiting[topic] = place, self.waiting.get(topic, (place, now))[1]

    def ready(self, now: float) -> list[str]:
        """The topics whose point can be transformed, or has waited too long."""
        return [
            topic
            for topic, (place, since) in self.waiting.items()
            if place.frame in self._own
            or now - since >= TRANSFORM_TIMEOUT
            or self._transforms.can_transform(place.frame)
        ]

    def pop(self, topic: str) -> tuple[float, ...]:
        """A topic's point, in metres from the base of the neck."""
        (point, frame), _ = self.waiting.pop(topic)
        moved = point if frame in self._own else self._transforms.transform(point, frame)
        return from_neck(moved, frame and FACE_FRAME)

    def rewind(self, seconds: float) -> None:
        """Let no jump of the clock shorten or lengthen a wait."""
        self.waiting = {t: (place, since - seconds) for t, (place, since) in self.waiting.items()}
