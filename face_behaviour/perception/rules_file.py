"""Reading a rules file."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal

from face_behaviour.files.document import Document
from face_behaviour.files.shipped import shipped
from face_behaviour.files.text import PathLike
from face_behaviour.files.yaml_tree import Keys
from face_behaviour.perception.fields import FieldPath
from face_behaviour.perception.rules import Rule, Scaled
from face_behaviour.perception.triggers import Beyond, Contains, Equals, Trigger
from face_behaviour.ros_names import message_type, topic_name

Wanted = Literal["number", "text", "any"]

# Raises `InputError` unless the message type exists, and has the field with a value as wanted.
Inspector = Callable[[str, FieldPath | None, Wanted], None]

_TESTS: dict[str, Wanted] = {
    "equals": "any",
    "above": "number",
    "below": "number",
    "contains": "text",
}


def load_rules(path: PathLike | None = None, inspect: Inspector | None = None) -> list[Rule]:
    """Read a rules file, or the shipped one. Message types are checked only given `inspect`."""
    document = Document.load("rules", path or shipped("rules.yaml"))
    rules: list[Rule] = []
    for index in range(len(document.data["rules"])):
        rule = _RuleReader(document, ("rules", index), inspect).rule()
        for other in rules:
            if other.topic == rule.topic and other.message_type != rule.message_type:
                problem = f"an earlier rule reads {rule.topic} as {other.message_type}"
                raise document.error(("rules", index, "type"), f"{problem}; a topic has one type")
        rules.append(rule)
    return rules


class _RuleReader:
    def __init__(self, document: Document, keys: Keys, inspect: Inspector | None) -> None:
        self._document, self._keys, self._inspect = document, keys, inspect
        self._row: dict[str, Any] = document.at(keys)
        with document.blame((*keys, "type")):
            self._type = message_type(self._row["type"])
            if inspect:
                inspect(self._type, None, "any")

    def rule(self) -> Rule:
        row = self._row
        tests = [name for name in _TESTS if name in row]
        if len(tests) > 1:
            raise self._document.error(self._keys, f"may have only one of: {', '.join(_TESTS)}")
        if "hysteresis" in row and not {"above", "below"} & set(tests):
            raise self._document.error((*self._keys, "hysteresis"), "needs above or below")
        with self._document.blame((*self._keys, "topic")):
            topic = topic_name(row["topic"])
        field = None
        if tests or "field" in row:
            field = self._field(
                row.get("field", "data"), _TESTS[tests[0]] if tests else "any", "field"
            )
        return Rule(
            topic=topic,
            message_type=self._type,
            field=field,
            trigger=self._trigger(tests[0]) if tests else None,
            label=self._text("label"),
            source=self._text("source"),
            intensity=self._intensity(),
            cooldown=row.get("cooldown", 0.0),
        )

    def _field(self, text: str, wanted: Wanted, *keys: str) -> FieldPath:
        with self._document.blame((*self._keys, *keys)):
            field = FieldPath.parse(text)
            if self._inspect:
                self._inspect(self._type, field, wanted)
        return field

    def _trigger(self, test: str) -> Trigger:
        given = self._row[test]
        if test in ("above", "below"):
            return Beyond(given, self._row.get("hysteresis", 0.0), upwards=test == "above")
        options = given if isinstance(given, list) else [given]
        return Equals(options) if test == "equals" else Contains(options)

    def _text(self, key: str) -> str | FieldPath:
        given = self._row.get(key, "")
        return (
            self._field(given["field"], "any", key, "field") if isinstance(given, dict) else given
        )

    def _intensity(self) -> float | Scaled:
        given = self._row.get("intensity", 1.0)
        if not isinstance(given, dict):
            return float(given)
        low, high = given.get("from", 0.0), given.get("to", 1.0)
        if low == high:
            raise self._document.error((*self._keys, "intensity"), "from and to must differ")
        return Scaled(self._field(given["field"], "number", "intensity", "field"), low, high)
