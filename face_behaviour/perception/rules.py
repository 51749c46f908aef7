"""Rules that turn messages of any type into percepts. docs/perception.md describes the file."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from face_behaviour.core.errors import InputError
from face_behaviour.files.field_path import FieldPath, Value
from face_behaviour.mind.events import Stimulus, check_name
from face_behaviour.perception.debouncer import Debouncer
from face_behaviour.perception.percept import Output, Percept
from face_behaviour.perception.triggers import Equals, Trigger, number, same
from face_behaviour.perception.words import Words

# REP 117: these say "nothing in range" with +inf, and "too close to measure" with -inf.
_RANGE_TYPES = ("sensor_msgs/msg/Range", "sensor_msgs/msg/LaserScan")


@dataclass(frozen=True)
class FieldIntensity:
    """An intensity from a field: 0 at `low` and 1 at `high`, either of which may be the larger."""

    field: FieldPath
    low: float = 0.0
    high: float = 1.0


@dataclass(frozen=True)
class FieldText:
    """A label or a source from a field, with other names for some of its values."""

    field: FieldPath
    renamed: Mapping[str, str]


@dataclass
class Rule:
    """One rule of a rules file, with its state. The times that it is given must not go back.

    Attributes:
        message_type: Such as `std_msgs/msg/String`.
        field: The value that `trigger` tests. Without a trigger, every message passes.
        label: A fixed text, a field, or `Words` that find the labels in the text of `field`.
        ignored: A message with one of these as its value, label or source sends nothing.
        debouncer: If given, the rule fires only when its result changes.
        cooldown: Seconds after firing in which the rule sends nothing more from that source.
            With `Words`, each label has its own cooldown.
    """

    topic: str
    message_type: str
    field: FieldPath | None
    trigger: Trigger | None
    label: str | FieldText | Words
    source: str | FieldText = ""
    intensity: float | FieldIntensity = 1.0
    output: Output = "stimulus"
    ignored: Equals | None = None
    debouncer: Debouncer[list[Percept]] | None = None
    cooldown: float = 0.0

    def __post_init__(self) -> None:
        self._fired: dict[Hashable, float] = {}

    @property
    def labels(self) -> list[str]:
        """The labels that are known before any message has come."""
        if isinstance(self.label, FieldText):
            return list(filter(None, self.label.renamed.values()))
        return [self.label] if isinstance(self.label, str) else self.label.labels

    def feed(self, message: Any, now: float, source: str = "") -> list[Percept]:
        """Return the percepts for a message. One with a NaN is refused, and changes nothing."""
        try:
            seen, percepts = self._interpret(message, source)
        except KeyError:  # JSON about something else
            return []
        if self.debouncer is None:
            return self._fire(percepts, now)
        self.debouncer.offer(seen if percepts else None, percepts, now)
        return self.tick(now)

    def tick(self, now: float) -> list[Percept]:
        """Return the percepts of a debounced change that has now lasted long enough."""
        due = self.debouncer.due(now) if self.debouncer else []
        return self._fire([percept for percepts in due for percept in percepts], now) if due else []

    def _interpret(self, message: Any, sender: str) -> tuple[Hashable, list[Percept]]:
        """Return the value that the debouncer compares, and the percepts that would be sent."""
        value = self._read(self.field, message) if self.field else True
        who = self._take(self.source, message)
        named = self._take(self.label, message, needed=self.field is None)
        intensity = self._intensity(message)
        read = [(self.field, value), (self.label, named), (self.source, who)]
        from_fields = [v for part, v in read if isinstance(part, FieldPath | FieldText)]
        taken = ["none" if v is None else v for v in from_fields]
        if value is None or named is None or (self.ignored and any(map(self.ignored, taken))):
            return None, []
        passes = self.trigger(value) if self.trigger else True
        if self.output == "speaking":
            speaks = passes if self.trigger else bool(number(value))
            return speaks, [Percept("speaking", speaks)]
        if not passes:
            return None, []
        source = ("" if who is None else _text(self.source, who)) or sender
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
        fresh = [percept for percept in percepts if self._cooldown_key(percept) not in self._fired]
        self._fired.update((self._cooldown_key(percept), now) for percept in fresh)
        return fresh

    def _cooldown_key(self, percept: Percept) -> Hashable:
        if not isinstance(stimulus := percept.value, Stimulus):
            return None
        return stimulus.source, stimulus.label if isinstance(self.label, Words) else ""

    def _take(
        self, part: str | FieldText | Words, message: Any, needed: bool = False
    ) -> Value | None:
        try:
            return self._read(part.field, message) if isinstance(part, FieldText) else True
        except KeyError:
            if needed:
                raise
            return None

    def _intensity(self, message: Any) -> float:
        if not isinstance(self.intensity, FieldIntensity):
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


def _text(part: str | FieldText, value: Value) -> str:
    if isinstance(part, str):
        return part
    names = (name for old, name in part.renamed.items() if same(value, old))
    text = next(names, str(value).strip())
    check_name(part.field.text, text, required=False)
    return text
