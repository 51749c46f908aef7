"""Points to look at, which wait for a bag's transforms as they do in the animator."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from face_behaviour.animation.target import TRANSFORM_TIMEOUT
from face_behaviour.studies.replay.transforms import Transforms


class Point(NamedTuple):
    """A point in metres in its frame, and the time since which its topic has been waiting."""

    topic: str
    position: Sequence[float]
    frame: str
    since: float


class PendingPoints:
    """The newest point of each topic, until its transform has come or its time is up.

    The animator subscribes to `/tf` at the first point that needs it, and `record` only then. So
    in a recorded bag that point comes before its transforms.
    """

    def __init__(self, transforms: Transforms) -> None:
        self._transforms = transforms
        self._points: dict[str, Point] = {}

    def add(self, topic: str, position: Sequence[float], frame: str, now: float) -> None:
        """Take a point, in place of any that waits on the same topic."""
        since = self._points[topic].since if topic in self._points else now
        self._points[topic] = Point(topic, position, frame, since)

    def pop_due(self, now: float) -> list[Point]:
        """Remove and return the points that can be transformed, or have waited too long."""
        return [
            self._points.pop(topic)
            for topic, point in list(self._points.items())
            if now - point.since >= TRANSFORM_TIMEOUT or self._transforms.can_transform(point.frame)
        ]
