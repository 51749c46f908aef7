"""The expressions that a face can show, by name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from face_behaviour.core.errors import UnknownNameError
from face_behaviour.core.names import NEUTRAL, loose
from face_behaviour.face.prototypes import emotion_of
from face_behaviour.graph.borrowing import borrowed, stand_ins
from face_behaviour.mind.body_language import UPRIGHT, Posture, mixed
from face_behaviour.mind.expression_file import common
from face_behaviour.mind.mind_map import Expression, MindMap

_PART = r"[^+:]+(:_*(0?\.\d+|[01](\.0*)?)_*)?"
_WRITTEN_BLEND = re.compile(rf"{_PART}(\+{_PART})*")


class Repertoire:
    """Resolves a name into the graph's labels, a pose, gestures and a posture.

    The character's own expressions come first, then the graph's labels, then the common ones.
    So a user who records `curious` sees the recording, not the pose that ships under that name.
    A name may also spell out an intensity or a blend: `surprise:0.7+happiness:0.3`.
    The built-in emotions count as labels of every graph, since the performer stands in for them.
    """

    def __init__(
        self,
        labels: Collection[str],
        own: Mapping[str, Expression],
        postures: Mapping[str, Posture] | None = None,
    ) -> None:
        self._labels = {loose(label): label for label in (*labels, *stand_ins(labels))}
        self._borrowed = borrowed(labels)
        shared = {n: look for n, look in common().expressions.items() if n not in self._labels}
        # The common names are loose already, and so a crowd shares those strings.
        self._defined = shared | {loose(name): look for name, look in own.items()}
        self._postures = postures or {}
        self._resolved: dict[str, Expression] = {}

    @property
    def names(self) -> list[str]:
        """Every name that can be shown."""
        return [name for name in {**self._labels, **self._defined} if not self.lacks(name)]

    @cached_property
    def by_kind(self) -> dict[str, list[str]]:
        """Those names: `expressions`, which last, and `gestures`, which are made once."""
        kinds: dict[str, list[str]] = {"expressions": [], "gestures": []}
        for name in self.names:
            kinds["expressions" if self.resolve(name).facial else "gestures"].append(name)
        return kinds

    def resolve(self, name: str) -> Expression:
        """An expression whose blend names only labels of the graph."""
        look = self._flatten(loose(name), ())
        for label in look.blend:
            if label not in self._labels:
                raise UnknownNameError("expression", label, self.names)
        return look

    def combine(self, look: Expression) -> Expression:
        """`resolve` for an expression without a name. Parts that the graph lacks are left out."""
        whole = self._sum(look, ())
        blend = {name: weight for name, weight in whole.blend.items() if name in self._labels}
        return replace(whole, blend=blend, gestures={})

    def lacks(self, name: str) -> list[str]:
        """The labels that the name needs and the graph does not have."""
        return [
            label for label in self._flatten(loose(name), ()).blend if label not in self._labels
        ]

    def borrowing_warning(self, names: Iterable[str]) -> str:
        """One line about the labels that these names take from the built-in graph, if any."""
        needed = {label for name in names for label in self._flatten(loose(name), ()).blend}
        lent = ", ".join(label for label in self._borrowed if label in needed)
        return lent and f"the graph has no {lent}, so the built-in graph stands in"

    def _flatten(self, name: str, trail: tuple[str, ...]) -> Expression:
        plain = name in self._labels or not _WRITTEN_BLEND.fullmatch(name)
        if name in trail or (plain and name not in self._defined):
            return Expression({name: 1.0}, posture=self._posture_of_label(name))
        if name not in self._defined:
            return self._sum(self._written_blend(name), (*trail, name))
        if name not in self._resolved:
            look = self._sum(self._defined[name], (*trail, name))
            if name in self._postures and not (name in look.blend or look.turns):
                look = replace(look, posture=self._postures[name])
            self._resolved[name] = look
        return self._resolved[name]

    def _posture_of_label(self, label: str) -> Posture:
        """A label such as `happy` has the posture of `happiness`, which it is a name for."""
        return self._postures.get(label) or self._postures.get(emotion_of(label) or "", UPRIGHT)

    def _sum(self, look: Expression, trail: tuple[str, ...]) -> Expression:
        blend: Counter[str] = Counter()
        pose, gestures, postures = Counter(look.pose), dict(look.gestures), []
        for name, share in look.blend.items():
            part = self._flatten(loose(name), trail)
            blend.update({label: share * weight for label, weight in part.blend.items()})
            pose.update({channel: share * value for channel, value in part.pose.items()})
            gestures.update({gesture: share * size for gesture, size in part.gestures.items()})
            postures.append((part.posture, share))
        posture = UPRIGHT if look.turns else mixed(postures)
        return Expression(dict(blend), dict(pose), gestures, posture)

    def _written_blend(self, text: str) -> Expression:
        """Parts without an intensity share the whole equally, but a gesture is made in full."""
        split = (part.partition(":") for part in text.split("+"))
        parts = {name.strip("_"): share.strip("_") for name, _, share in split}
        facial = [name for name in parts if self._defined.get(name, Expression()).facial]
        usual = {name: 1 / len(facial) for name in facial}
        return Expression({name: float(s or usual.get(name, 1.0)) for name, s in parts.items()})


def mood_looks(mind_map: MindMap, repertoire: Repertoire) -> dict[str, Expression]:
    """The expression that stands for each emotion at rest.

    It is that of the emotion's insight, or else the one of its own name, or else that of its first
    reaction. An emotion that has none of these does not show.
    """
    looks = {}
    for emotion in mind_map.emotions:
        own = [a for a in mind_map.actions.values() if a.emotion == emotion and a.expression]
        names = [*(a.expression for a in own if a.insight), emotion, *(a.expression for a in own)]
        known = (repertoire.resolve(name) for name in names if name and not repertoire.lacks(name))
        if loose(emotion) != NEUTRAL and (look := next((k for k in known if k.facial), None)):
            looks[emotion] = look
    return looks


def unplayable(mind_map: MindMap, repertoire: Repertoire) -> dict[str, list[str]]:
    """The character's reactions that need a label the graph lacks, and those labels."""
    facial = [action for action in mind_map.actions.values() if action.expression]
    lacking = {action.name: repertoire.lacks(action.expression or "") for action in facial}
    return {name: labels for name, labels in lacking.items() if labels}


def unplayable_warning(mind_map: MindMap, repertoire: Repertoire) -> str:
    """One line that names those reactions, the file's own expressions and states too.

    It also names the labels that any of them borrows.
    """
    own = {
        name: state
        for name, state in mind_map.states.items()
        if state is not common().states.get(name)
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
    lacks = f"the graph has no {', '.join(sorted(labels))}, so {'; and '.join(findings)}"
    names = [action.expression for action in mind_map.actions.values() if action.expression]
    names += [part for look in looks.values() for part in look.blend]
    return "; ".join(filter(None, [lacks if findings else "", repertoire.borrowing_warning(names)]))
