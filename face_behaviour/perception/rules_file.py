"""Reading a rules file."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from face_behaviour.core.names import loose
from face_behaviour.core.ros_names import message_type, topic_name
from face_behaviour.files.document import Document
from face_behaviour.files.field_path import FieldPath
from face_behaviour.files.shipped import shipped
from face_behaviour.files.text import PathLike
from face_behaviour.files.yaml_tree import Keys
from face_behaviour.perception import ros4hri
from face_behaviour.perception.debouncer import Debouncer
from face_behaviour.perception.people import PeopleSettings
from face_behaviour.perception.phrases import Phrases
from face_behaviour.perception.rules import FieldIntensity, FieldText, Rule
from face_behaviour.perception.triggers import Contains, Equals, Threshold, Trigger
from face_behaviour.perception.words import Words

Wanted = Literal["number", "text", "any"]

# Raises `InputError` unless the message type exists, and has the field with a value as wanted.
Inspector = Callable[[str, FieldPath | None, Wanted], None]

_TESTS: dict[str, Wanted] = {
    "equals": "any",
    "above": "number",
    "below": "number",
    "contains": "text",
    "words": "text",
}
_UNUSED_BY = {
    "stimulus": (),
    "express": ("source", "intensity", "words"),
    "reaction": ("source", "intensity", "words"),
    "state": ("source", "intensity", "words", "cooldown"),
    "speaking": ("source", "intensity", "words", "cooldown", "label"),
}


@dataclass(frozen=True)
class RuleSet:
    """A checked rules file.

    Attributes:
        text: The YAML that it was read from.
        weights: By label, what a stimulus stirs in a character that does not know it.
    """

    text: str
    rules: list[Rule]
    words: Words
    people: PeopleSettings
    weights: Mapping[str, Mapping[str, float]]


def load_rules(path: PathLike | None = None, inspect: Inspector | None = None) -> RuleSet:
    """Read a rules file, or the shipped one. Message types are checked only given `inspect`."""
    return read_rules(Document.load("rules", path or shipped("rules.yaml")), inspect)


def read_rules(document: Document, inspect: Inspector | None = None) -> RuleSet:
    """The rules of a document. Its other sections add to the shipped ones, key by key."""
    defaults = Document.load("rules", shipped("social.yaml")).data

    def section(name: str) -> dict[str, Any]:
        rows = (*defaults[name].items(), *document.data.get(name, {}).items())
        return {loose(key): value for key, value in rows}

    sentiment = document.data.get("sentiment", True)
    words = Words(
        {label: Phrases(_listed(given)) for label, given in section("phrases").items() if given},
        defaults["sentiment"] if sentiment is True else None if sentiment is False else sentiment,
    )
    people, rules = PeopleSettings(**document.data.get("people", {})), list[Rule]()
    for index in range(len(document.data.get("rules", ()))):
        rule = _RuleReader(document, ("rules", index), inspect).rule(words)
        usual = ros4hri.input_of(rule.topic)
        if usual and people.ros4hri and usual.message_type != rule.message_type:
            problem = f"ROS4HRI has {usual.message_type} there; or set people: {{ros4hri: false}}"
            raise document.error(("rules", index, "type"), problem)
        for other in rules:
            if other.topic == rule.topic and other.message_type != rule.message_type:
                problem = f"an earlier rule reads {rule.topic} as {other.message_type}"
                raise document.error(("rules", index, "type"), f"{problem}; a topic has one type")
        rules.append(rule)
    return RuleSet(document.text, rules, words, people, section("weights"))


def _listed(given: str | list[str]) -> list[str]:
    return given if isinstance(given, list) else [given]


class _RuleReader:
    def __init__(self, document: Document, keys: Keys, inspect: Inspector | None) -> None:
        self._document, self._keys, self._inspect = document, keys, inspect
        self._row: dict[str, Any] = dict(document.at(keys))
        if self._row.get("words") is False:
            del self._row["words"]
        with document.blame((*keys, "type")):
            self._type = message_type(self._row["type"])
            if inspect:
                inspect(self._type, None, "any")

    def rule(self, words: Words) -> Rule:
        row, output = self._row, self._row.get("to", "stimulus")
        test = self._check(output)
        with self._document.blame((*self._keys, "topic")):
            topic = topic_name(row["topic"])
        label, source = words if test == "words" else self._text("label"), self._text("source")
        on_change = row.get("on_change", test in ("above", "below") or "settle" in row)
        taken = isinstance(label, FieldText) or isinstance(source, FieldText)
        watches = (on_change or "ignore" in row) and not taken
        field = None
        if test or "field" in row or output == "speaking" or watches:
            field = self._field(row.get("field", "data"), _TESTS.get(test, "any"), "field")
        return Rule(
            topic=topic,
            message_type=self._type,
            field=field,
            trigger=self._trigger(test),
            label=label,
            source=source,
            intensity=self._intensity(),
            output=output,
            ignored=Equals(_listed(row["ignore"])) if "ignore" in row else None,
            debouncer=Debouncer(row.get("settle", 0.0)) if on_change else None,
            cooldown=row.get("cooldown", 0.0),
        )

    def _check(self, output: str) -> str:
        """Refuse keys that do not go together, and return the one test, if any."""
        row, error = self._row, self._document.error
        test, *more = [name for name in _TESTS if name in row] or [""]
        if more:
            raise error(self._keys, f"may have only one of: {', '.join(_TESTS)}")
        if "hysteresis" in row and test not in ("above", "below"):
            raise error((*self._keys, "hysteresis"), "needs above or below")
        if "settle" in row and row.get("on_change") is False:
            raise error((*self._keys, "settle"), "needs on_change")
        for key in _UNUSED_BY[output]:
            if key in row:
                raise error((*self._keys, key), f"has no part in a rule that sends to {output}")
        if test == "words" and "label" in row:
            raise error((*self._keys, "label"), "is found by words; remove one or the other")
        if test != "words" and output != "speaking" and "label" not in row:
            raise error(self._keys, "the key 'label' is missing")
        if row.get("label") == "" and output != "state":
            raise error((*self._keys, "label"), "may be empty only to release a state")
        return test

    def _field(self, text: str, wanted: Wanted, *keys: str) -> FieldPath:
        with self._document.blame((*self._keys, *keys)):
            field = FieldPath.parse(text)
            if self._inspect:
                self._inspect(self._type, field, wanted)
        return field

    def _trigger(self, test: str) -> Trigger | None:
        if test in ("", "words"):
            return None
        given = self._row[test]
        if test in ("above", "below"):
            return Threshold(given, self._row.get("hysteresis", 0.0), upwards=test == "above")
        return Equals(_listed(given)) if test == "equals" else Contains(_listed(given))

    def _text(self, key: str) -> str | FieldText:
        given = self._row.get(key, "")
        if isinstance(given, str):
            return given
        return FieldText(self._field(given["field"], "any", key, "field"), given.get("rename", {}))

    def _intensity(self) -> float | FieldIntensity:
        given = self._row.get("intensity", 1.0)
        if not isinstance(given, dict):
            return float(given)
        low, high = given.get("from", 0.0), given.get("to", 1.0)
        if low == high:
            raise self._document.error((*self._keys, "intensity"), "from and to must differ")
        return FieldIntensity(
            self._field(given["field"], "number", "intensity", "field"), low, high
        )
