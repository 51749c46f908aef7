"""Rules that turn messages of any type into stimuli. docs/perception.md describes the file."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from face_behaviour.errors import InputError
from face_behaviour.mind.events import Stimulus
from face_behaviour.perception.fields import FieldPath, Value
from face_behaviour.perception.triggers import Trigger

# REP 117: these say "nothing in range" with +inf, and "too close to measure" with -inf.
_RANGE_TYPES = ("sensor_msgs/msg/Range", "sensor_msgs/msg/LaserScan")


@dataclass(frozen=True)
class Scaled:
    """An intensity from a field: 0 at `low` and 1 at `high`, either of which may be the larger."""

    field: FieldPath
    low: float = 0.0
    high: float = 1.0


@dataclass
class Rule:
    """One rule, and when it last fired.

    Attributes:
        message_type: Such as `std_msgs/msg/String`.
        field: What `trigger` is put to. Without a trigger, every message fires.
        cooldown: Seconds after firing in which it does not fire again.
    """

    topic: str
    message_type: str
    field: FieldPath | None
    trigger: Trigger | None
    label: str | FieldPath
    source: str | FieldPath = ""
    intensity: float | Scaled = 1.0
    cooldown: float = 0.0
    _fired: float = -math.inf

    def feed(self, message: Any, now: float) -> Stimulus | None:
        """The stimulus that a message makes, if any. A NaN is refused, and changes nothing."""
        value = self._read(self.field, message) if self.field else True
        label, source = (
            self._read(part, message) if isinstance(part, FieldPath) else part
            for part in (self.label, self.source)
        )
        intensity = self._intensity(message)
        if value is None or (self.trigger and not self.trigger(value)):
            return None
        # A clock that has jumped back ends the cooldown.
        if (
            0 <= now - self._fired < self.cooldown
            or label is None
            or not str(label).strip()
            or not intensity
        ):
            return None
        stimulus = Stimulus(str(label).strip(), "" if source is None else str(source), intensity)
        self._fired = now
        return stimulus

    def _intensity(self, message: Any) -> float | None:
        if not isinstance(self.intensity, Scaled):
            return self.intensity
        scale, value = self.intensity, self._read(self.intensity.field, message)
        if value is None:
            return None
        return min(max((float(value) - scale.low) / (scale.high - scale.low), 0.0), 1.0)

    def _read(self, field: FieldPath, message: Any) -> Value | None:
        value = field.read(message)
        if not isinstance(value, float) or math.isfinite(value):
            return value
        if math.isnan(value) or self.message_type not in _RANGE_TYPES:
            raise InputError(f"{field.text} is {value}")
        return value
