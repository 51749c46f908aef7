"""The `life` section of a character: what its face does by itself."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

_LIMITS = ("head_limits", "gaze_limits")


@dataclass(frozen=True)
class Life:
    """Each amount is 1 for a usual person, and 0 switches that part off.

    Attributes:
        blinks: Scales their rate.
        gaze: Scales how far the eyes wander. They go to a target even at 0.
        glances: Scales how often they look away.
        head: The share of a turn to a target that the head makes, up to 1.
        sway: Scales the head's own small motion.
        nods: Scales those on stressed words.
        brows: Scales their raising on stressed words.
        mood: Scales how much the mood shows in all of these.
        idle: Whether the skin moves at rest.
        head_limits: Radians of yaw and of pitch, either way, beyond which life does not take it.
        gaze_limits: The same for the eyes in the head.
    """

    blinks: float = 1.0
    gaze: float = 1.0
    glances: float = 1.0
    head: float = 1.0
    sway: float = 1.0
    nods: float = 1.0
    brows: float = 1.0
    mood: float = 1.0
    idle: bool = True
    head_limits: tuple[float, ...] = (0.8, 0.4)
    gaze_limits: tuple[float, ...] = (0.6, 0.4)

    @classmethod
    def of(cls, given: bool | Mapping[str, Any]) -> Life:
        """The settings of a `life` section that has passed its schema. `false` turns all off."""
        if isinstance(given, bool):
            given = {field.name: given for field in fields(cls) if field.name not in _LIMITS}
        values: dict[str, Any] = {
            name: tuple(value) if name in _LIMITS else value for name, value in given.items()
        }
        return cls(**values)
