"""Rules that turn messages of any type into percepts. docs/perception.md describes the file."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from face_behaviour.errors import InputError
from face_behaviour.mind.events import Stimulus, check_name
from face_behaviour.perception.fields import FieldPath, Value
from face_behaviour.perception.percept import Output, Percept
from face_behaviour.perception.settling import Settling
from face_behaviour.perception.triggers import Beyond, Equals, Trigger, number, same
from face_behaviour.perception.words import Words

# REP 117: these say "nothing in range" with +inf, and "too close to measure" with -inf.
_RANGE_TYPES = ("sensor_msgs/msg/Range", "sensor_msgs/msg/LaserScan")


@dataclass(frozen=True)
class Scaled:
    """An intensity from a field: 0 at `low` and 1 at `high`, either of which may be the larger."""

    field: FieldPath
    low: float = 0.0
    high: float = 1.0


@dataclass(frozen=True)
class Taken:
    """A label or a source from a field, with other names for some of its values."""

    field: FieldPath
    renamed: Mapping[str, str]


@dataclass
class Rule:
    """One rule, and what it last saw. Its times must not go back.

    Attributes:
        message_type: Such as `std_msgs/msg/String`.
        field: What `trigger` is put to. Without a trigger, every message passes.
        label: With `Words`, they find the labels in `field`.
        ignored: A message with one of these as its value, label or source sends nothing.
        changes: If given, the rule fires only as this changes.
        cooldown: Seconds after firing in which it is silent; with `Words`, of that label alone.
    """

    topic: str
    message_type: str
    field: FieldPath | None
    trigger: Trigger | None
    label: str | Taken | Words
    source: str | Taken = ""
    intensity: float | Scaled = 1.0
    output: Output = "stimulus"
    ignored: Equals | None = None
    changes: Settling[Hashable] | None = None
    cooldown: float = 0.0

    def __post_init__(self) -> None:
        self._waiting: list[Percept] = []
        self._fired: dict[str, float] = {}

    @property
    def labels(self) -> list[str]:
        """Those of its labels that are known beforehand."""
        if isinstance(self.label, Taken):
            return list(filter(None, self.label.renamed.values()))
        return [self.label] if isinstance(self.label, str) else self.label.labels

    def feed(self, message: Any, now: float) -> list[Percept]:
        """What a message makes. One with a NaN is refused, and changes nothing."""
        seen, percepts = self._interpret(message)
        if self.changes is None:
            return self._fire(percepts, now)
        self.changes.offer(seen, now)
        self._waiting = percepts
        return self.tick(now)

    def tick(self, now: float) -> list[Percept]:
        """What a change makes that has now lasted long enough."""
        return self._fire(self._waiting, now) if self.changes and self.changes.changed(now) else []

    def _interpret(self, message: Any) -> tuple[Hashable, list[Percept]]:
        """What a change is a change of, and what would be sent."""
        value = self._read(self.field, message) if self.field else True
        taken = [part for part in (self.label, self.source) if isinstance(part, Taken)]
        values = [value if self.field else None, *(self._read(t.field, message) for t in taken)]
        intensity = self._intensity(message)
        if value is None or (
            self.ignored and any(self.ignored(v) for v in values if v is not None)
        ):
            return None, []
        passes = self.trigger(value) if self.trigger else True
        if self.output == "speaking":
            speaks = passes if self.trigger else bool(number(value))
            return speaks, [Percept("speaking", speaks)]
        if not passes:
            return None, []
        source = self._text(self.source, message) or ""
        if isinstance(self.label, Words):
            labels = self.label.read(str(value))
        else:
            label = self._text(self.label, message)
            labels = {label: 1.0} if label or (label == "" and self.output == "state") else {}
        percepts = [
            Percept("stimulus", Stimulus(label, source, share * intensity))
            if self.output == "stimulus"
            else Percept(self.output, label)
            for label, share in labels.items()
            if intensity
        ]
        if isinstance(self.trigger, Beyond):
            return True, percepts
        whole = isinstance(self.trigger, Equals | None) and not isinstance(self.label, Words)
        return (value if whole else None, source, *labels), percepts

    def _fire(self, percepts: list[Percept], now: float) -> list[Percept]:
        self._fired = {key: at for key, at in self._fired.items() if now - at < self.cooldown}
        fresh = [percept for percept in percepts if self._gist(percept) not in self._fired]
        self._fired.update((self._gist(percept), now) for percept in fresh)
        return fresh

    def _gist(self, percept: Percept) -> str:
        value = percept.value
        return value.label if isinstance(value, Stimulus) and isinstance(self.label, Words) else ""

    def _text(self, part: str | Taken, message: Any) -> str | None:
        if isinstance(part, str):
            return part
        if (value := self._read(part.field, message)) is None:
            return None
        names = (name for old, name in part.renamed.items() if same(value, old))
        text = next(names, str(value).strip())
        check_name(part.field.text, text, required=False)
        return text

    def _intensity(self, message: Any) -> float:
        if not isinstance(self.intensity, Scaled):
            return self.intensity
        scale, value = self.intensity, self._read(self.intensity.field, message)
        if value is None:
            return 0.0
        return min(max((number(value) - scale.low) / (scale.high - scale.low), 0.0), 1.0)

    def _read(self, path: FieldPath, message: Any) -> Value | None:
        value = path.read(message)
        if not isinstance(value, float) or math.isfinite(value):
            return value
        if math.isnan(value) or self.message_type not in _RANGE_TYPES:
            raise InputError(f"{path.text} is {value}")
        return value
