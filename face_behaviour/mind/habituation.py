"""Getting used to a stimulus, and recovering from that."""

from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Habituation:
    """A character's settings for habituation, whose formula is the project's own.

    Attributes:
        rate: The share of its remaining effect that a label loses each time, at full intensity.
        recovery: Seconds in which the loss shrinks to 1/e of itself.
    """

    rate: float = 0.3
    recovery: float = 60.0


class Habits:
    """Tracks how much of its effect each stimulus label has lost by repetition."""

    def __init__(self, habituation: Habituation | None) -> None:
        self._settings = habituation
        self._dulled: dict[str, tuple[float, float]] = {}

    def expose(self, label: str, intensity: float, time: float) -> float:
        """Count one more stimulus, and return the share of its effect that is left, 0 to 1."""
        if self._settings is None:
            return 1.0
        loss, since = self._dulled.get(label, (0.0, time))
        loss *= math.exp((since - time) / self._settings.recovery)
        self._dulled[label] = (loss + self._settings.rate * intensity * (1 - loss), time)
        return 1 - loss

    def drop(self, label: str) -> None:
        """Forget a label that the character no longer knows."""
        self._dulled.pop(label, None)
