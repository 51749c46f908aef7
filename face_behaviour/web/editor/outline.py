"""A character as the editor draws it. Unlike a `MindMap`, it may be unfinished or wrong."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from face_behaviour.core.errors import FileError
from face_behaviour.core.names import find, loose
from face_behaviour.files.document import schema
from face_behaviour.files.yaml_tree import YamlTree
from face_behaviour.mind import pad
from face_behaviour.mind.character_file import EMOTION_SETS, implied_reactions
from face_behaviour.mind.mind_map import EMOTIONS, Action, Decay

SOURCE = "the character"
SECTIONS = {"stimulus": "stimuli", "reaction": "reactions"}  # of the file, by the kind of node


class Outline:
    """A character's YAML, read leniently. Only a text that is no YAML mapping is refused."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.data: dict[str, Any] = YamlTree(text, SOURCE, schema("character")).data
        if not isinstance(self.data, dict):
            raise FileError(SOURCE, "must have the keys personality, stimuli and reactions")
        given = self.data.get("emotions")
        if not isinstance(given, list):
            given = EMOTION_SETS.get(loose(str(given)), EMOTIONS)
        self.emotions = list(dict.fromkeys(name for name in given if isinstance(name, str)))

    def section(self, *keys: str) -> dict[str, Any]:
        """The mapping under those keys; empty if something else is there."""
        value: Any = self.data
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, dict) else {}

    def names(self, kind: str) -> list[str]:
        """The nodes of one kind: emotion, stimulus or reaction."""
        return self.emotions if kind == "emotion" else list(self.section(SECTIONS[kind]))

    def reference(self, reaction: str, key: str) -> str | None:
        """The node that a reaction's `emotion` or `then` means, if there is one."""
        name = self.section("reactions", reaction).get(key)
        choices = self.names("emotion" if key == "emotion" else "reaction")
        return find(name, choices) if isinstance(name, str) else None

    @property
    def has_traits(self) -> bool:
        """Whether the personality is written as OCEAN traits."""
        return bool(set(self.section("personality")) & set(pad.TRAITS))

    @property
    def implied(self) -> list[str]:
        """The OCC emotions that show the expression of their name, for want of a reaction."""
        answered = {name: self.reference(name, "emotion") for name in self.names("reaction")}
        return implied_reactions(self.emotions, answered)

    def drawing(self) -> dict[str, Any]:
        """What the page needs. Names are in lists, as JavaScript reorders keys that are numbers."""
        traits, decay = self.section("personality"), asdict(Decay()) | self.section("decay")
        return {
            "name": str(self.data.get("name") or "character"),
            "emotions": self.emotions,
            "implied": self.implied,
            "personality": [] if self.has_traits else self._weights("personality"),
            "traits": {name: _number(traits.get(name), 0) for name in pad.TRAITS}
            if self.has_traits
            else None,
            "decay": {
                "duration": _number(decay["duration"], Decay.duration),
                "curve": str(decay["curve"]),
            },
            "hold": _seconds(self.data.get("hold")),
            "stimuli": [
                {"name": name, "weights": self._weights("stimuli", name)}
                for name in self.names("stimulus")
            ],
            "reactions": [self._reaction(name) for name in self.names("reaction")],
        }

    def _weights(self, *keys: str) -> list[tuple[str, float]]:
        return [
            (find(name, self.emotions) or name, _number(weight, 0))
            for name, weight in self.section(*keys).items()
        ]

    def _reaction(self, name: str) -> dict[str, Any]:
        row = self.section("reactions", name)
        return {
            "name": name,
            "emotion": self.reference(name, "emotion"),
            "next": self.reference(name, "then"),
            "weight": _number(row.get("weight"), Action.weight),
            "expression": str(row.get("expression") or ""),
            "intensity": _number(row.get("intensity"), Action.intensity),
            "hold": _seconds(row.get("hold")),
            "insight": row.get("insight") is True,
        }


def _number(value: Any, default: float) -> float:
    return value if isinstance(value, int | float) else default


def _seconds(hold: Any) -> list[float] | None:
    ends = hold if isinstance(hold, list) and len(hold) == 2 else [hold, hold]
    return ends if all(isinstance(end, int | float) for end in ends) else None
