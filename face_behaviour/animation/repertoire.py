"""The expressions that a face can show, by name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping

from face_behaviour.core.errors import UnknownNameError
from face_behaviour.core.names import loose
from face_behaviour.mind.expression_file import common
from face_behaviour.mind.mind_map import Expression, MindMap

GESTURES = ("nod", "shake")

_PART = r"[^+:]+(:_*(0?\.\d+|[01](\.0*)?)_*)?"
_WRITTEN_BLEND = re.compile(rf"{_PART}(\+{_PART})*")


class Repertoire:
    """Resolves a name into the graph's labels and a pose.

    The character's own expressions come first, then the graph's labels, then the common ones.
    So a user who records `curious` sees the recording, not the pose that ships under that name.
    A name may also spell out an intensity or a blend: `surprise:0.7+happiness:0.3`.
    """

    def __init__(self, labels: Collection[str], own: Mapping[str, Expression]) -> None:
        self._labels = {loose(label): label for label in labels}
        shared = {
            name: look for name, look in common()[0].items() if loose(name) not in self._labels
        }
        self._gestures = [name for name in GESTURES if name not in self._labels]
        self._defined = {loose(name): look for name, look in (*shared.items(), *own.items())}
        self._resolved: dict[str, Expression] = {}

    @property
    def names(self) -> list[str]:
        """Every name that can be shown."""
        return [
            name for name in {**self._labels, **self._defined} if not self.lacks(name)
        ] + self._gestures

    def resolve(self, name: str) -> Expression:
        """An expression whose blend names only labels of the graph."""
        if lacking := self.lacks(name):
            raise UnknownNameError("expression", lacking[0], self.names)
        return self._flatten(loose(name), ())

    def combine(self, look: Expression) -> Expression:
        """`resolve` for an expression without a name. Parts that the graph lacks are left out."""
        whole = self._sum(look, ())
        return Expression(
            {name: w for name, w in whole.blend.items() if name in self._labels}, whole.pose
        )

    def lacks(self, name: str) -> list[str]:
        """The labels that the name needs and the graph does not have."""
        return [
            label for label in self._flatten(loose(name), ()).blend if label not in self._labels
        ]

    def _flatten(self, name: str, trail: tuple[str, ...]) -> Expression:
        plain = name in self._labels or not _WRITTEN_BLEND.fullmatch(name)
        if name in trail or (plain and name not in self._defined):
            return Expression(gesture=name) if name in self._gestures else Expression({name: 1.0})
        if name not in self._defined:
            return self._sum(_written_blend(name), (*trail, name))
        if name not in self._resolved:
            self._resolved[name] = self._sum(self._defined[name], (*trail, name))
        return self._resolved[name]

    def _sum(self, look: Expression, trail: tuple[str, ...]) -> Expression:
        blend: Counter[str] = Counter()
        pose, gesture = Counter(look.pose), ""
        for name, share in look.blend.items():
            part = self._flatten(loose(name), trail)
            blend.update({label: share * weight for label, weight in part.blend.items()})
            pose.update({channel: share * value for channel, value in part.pose.items()})
            gesture = part.gesture or gesture
        return Expression(dict(blend), dict(pose), gesture)


def _written_blend(text: str) -> Expression:
    """Parts without an intensity share the whole equally."""
    parts = [part.partition(":") for part in text.split("+")]
    return Expression(
        {name.strip("_"): float(share.strip("_") or 1 / len(parts)) for name, _, share in parts}
    )


def unplayable(mind_map: MindMap, repertoire: Repertoire) -> dict[str, list[str]]:
    """The character's reactions that need a label the graph lacks, and those labels."""
    facial = [action for action in mind_map.actions.values() if action.expression]
    lacking = {action.name: repertoire.lacks(action.expression or "") for action in facial}
    return {name: labels for name, labels in lacking.items() if labels}


def unplayable_warning(mind_map: MindMap, repertoire: Repertoire) -> str:
    """One sentence that names those reactions, and the file's own expressions and states too."""
    own = {
        name: state for name, state in mind_map.states.items() if state is not common()[1].get(name)
    }
    looks = {name: state.look for name, state in own.items()} | dict(mind_map.expressions)
    partial = {
        name: [label for part in look.blend for label in repertoire.lacks(part)]
        for name, look in looks.items()
    }
    findings, labels = [], set[str]()
    for what, lacking in (
        ("these reactions are skipped", unplayable(mind_map, repertoire)),
        (
            "these expressions and states cannot be shown in full",
            {name: found for name, found in partial.items() if found},
        ),
    ):
        labels.update(*lacking.values())
        findings += [f"{what}: {', '.join(lacking)}"] if lacking else []
    return (
        f"the graph has no {', '.join(sorted(labels))}, so {'; and '.join(findings)}"
        if findings
        else ""
    )
