"""Rules that turn messages of any type into percepts. docs/perception.md describes the file."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from face_behaviour.core.errors import InputError
from face_behaviour.files.field_path import FieldPath, Value
from face_behaviour.mind.events import Stimulus, check_name
from face_behaviour.perception.changes import Changes
from face_behaviour.perception.percept import Output, Percept
from face_behaviour.perception.triggers import Equals, Trigger, number, same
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
        cooldown: Seconds after firing in which it is silent of that source; with `Words`,
            only of that label.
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
    changes: Changes[list[Percept]] | None = None
    cooldown: float = 0.0

    def __post_init__(self) -> None:
        self._fired: dict[Hashable, float] = {}

    @property
    def labels(self) -> list[str]:
        """Those of its labels that are known beforehand."""
        if isinstance(self.label, Taken):
            return list(filter(None, self.label.renamed.values()))
        return [self.label] if isinstance(self.label, str) else self.label.labels

    def feed(self, message: Any, now: float) -> list[Percept]:
        """What a message makes. One with a NaN is refused, and changes nothing."""
        try:
            seen, percepts = self._interpret(message)
        except KeyError:  # JSON about something else
            return []
        if self.changes is None:
            return self._fire(percepts, now)
        self.changes.offer(seen if percepts else None, percepts, now)
        return self.tick(now)

    def tick(self, now: float) -> list[Percept]:
        """What a change makes that has now lasted long enough."""
        due = self.changes.due(now) if self.changes else []
        return self._fire([percept for percepts in due for percept in percepts], now) if due else []

    def _interpret(self, message: Any) -> tuple[Hashable, list[Percept]]:
        """What a change is a change of, and what would be sent."""
        value = self._read(self.field, message) if self.field else True
        who = self._take(self.source, message)
        named = self._take(self.label, message, needed=self.field is None)
        intensity = self._intensity(message)
        read = [(self.field, value), (self.label, named), (self.source, who)]
        taken = [
            "none" if v is None else v for part, v in read if isinstance(part, FieldPath | Taken)
        ]
        if value is None or named is None or (self.ignored and any(map(self.ignored, taken))):
            return None, []
        passes = self.trigger(value) if self.trigger else True
        if self.output == "speaking":
            speaks = passes if self.trigger else bool(number(value))
            return speaks, [Percept("speaking", speaks)]
        if not passes:
            return None, []
        source = "" if who is None else _text(self.source, who)
        if isinstance(self.label, Words):
            labels = self.label.read(str(value))
        else:
            label = _text(self.label, named)
            labels = {label: 1.0} if label or self.output == "state" else {}
        percepts = [
            Percept("stimulus", Stimulus(label, source, share * intensity))
            if self.output == "stimulus"
            else Percept(self.output, label)
            for label, share in labels.items()
            if intensity
        ]
        whole = isinstance(self.trigger, Equals | None) and not isinstance(self.label, Words)
        return (value if whole else None, source, *labels), percepts

    def _fire(self, percepts: list[Percept], now: float) -> list[Percept]:
        self._fired = {key: at for key, at in self._fired.items() if now - at < self.cooldown}
        fresh = [percept for percept in percepts if self._gist(percept) not in self._fired]
        self._fired.update((self._gist(percept), now) for percept in fresh)
        return fresh

    def _gist(self, percept: Percept) -> Hashable:
        if not isinstance(stimulus := percept.value, Stimulus):
            return None
        return stimulus.source, stimulus.label if isinstance(self.label, Words) else ""

    def _take(self, part: str | Taken | Words, message: Any, needed: bool = False) -> Value | None:
        try:
            return self._read(part.field, message) if isinstance(part, Taken) else True
        except KeyError:
            if needed:
                raise
            return None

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


def _text(part: str | Taken, value: Value) -> str:
    if isinstance(part, str):
        return part
    names = (name for old, name in part.renamed.items() if same(value, old))
    text = next(names, str(value).strip())
    check_name(part.field.text, text, required=False)
    return text
