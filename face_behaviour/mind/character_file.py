"""Reading a character file into a mind map. docs/characters.md describes the file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np

from face_behaviour.arrays import Floats, read_only
from face_behaviour.face import arkit
from face_behaviour.face.frame import CHANNELS
from face_behaviour.files.document import Document
from face_behaviour.files.shipped import shipped
from face_behaviour.files.text import PathLike
from face_behaviour.files.yaml_tree import Keys
from face_behaviour.mind.decay import Decay
from face_behaviour.mind.events import MOST_STEPS
from face_behaviour.mind.mind_map import (
    EMOTIONS,
    Action,
    Expression,
    Insight,
    Interval,
    MindMap,
    State,
    Update,
)
from face_behaviour.names import find, fold


def load_mind_map(path: PathLike | None = None) -> MindMap:
    """Read a character file, or the built-in character."""
    return _mind_map(Document.load("character", path or shipped("character.yaml")))


def parse_mind_map(text: str, source: str) -> MindMap:
    """Read a character's YAML. `source` names it in errors."""
    return _mind_map(Document("character", text, source))


@cache
def common() -> tuple[dict[str, Expression], dict[str, State]]:
    """The expressions and the states that every character has, unless it has its own."""
    document = Document.load("character", shipped("expressions.yaml"), required=False)
    return _expressions(document), _states(document)


def _mind_map(document: Document) -> MindMap:
    data = document.data
    emotions = tuple(data.get("emotions", EMOTIONS))
    if len({fold(name) for name in emotions}) < len(emotions):
        raise document.error(("emotions",), "an emotion is listed twice")
    personality = _weights(document, ("personality",), emotions)
    update = data.get("update", {})
    states = _states(document)
    return MindMap(
        name=data.get("name", "character"),
        text=document.text,
        emotions=emotions,
        personality=read_only(personality / personality.sum()),
        stimuli={name: _weights(document, ("stimuli", name), emotions) for name in data["stimuli"]},
        actions=_actions(document, emotions),
        update=Update(**{key.replace("lambda", "affection"): update[key] for key in update}),
        decay=Decay(**data.get("decay", {})),
        insight=_insight(document),
        choice=data.get("choice", "stirred"),
        fuzziness=data.get("fuzziness", 0.05),
        hold=_interval(document, ("hold",)),
        blinks=data.get("life", {}).get("blinks", True),
        expressions=_expressions(document),
        states=states | {name: s for name, s in common()[1].items() if not find(name, states)},
    )


def _weights(document: Document, keys: Keys, emotions: tuple[str, ...]) -> Floats:
    weights = np.zeros(len(emotions))
    for name, weight in document.at(keys).items():
        weights[emotions.index(document.choose((*keys, name), "emotion", name, emotions))] = weight
    if not weights.any():
        raise document.error(keys, "needs an emotion with a weight above 0")
    return read_only(weights)


def _interval(document: Document, keys: Keys) -> Interval | None:
    value = document.at(keys)
    if value is None:
        return None
    low, high = value if isinstance(value, list) else (value, value)
    if low > high:
        raise document.error(keys, f"must be [shortest, longest], not [{low}, {high}]")
    return float(low), float(high)


def _insight(document: Document) -> Insight:
    given = document.data.get("insight", True)
    if isinstance(given, bool):
        return Insight() if given else Insight(share=0.0)
    if "every" in given and "at" in given:
        raise document.error(("insight",), "give either every or at, not both")
    every = _interval(document, ("insight", "every")) or Insight.every
    return Insight(every, tuple(sorted(given.get("at", ()))), given.get("share", Insight.share))


def _actions(document: Document, emotions: tuple[str, ...]) -> dict[str, Action]:
    rows = document.data["reactions"]
    actions: dict[str, Action] = {}
    for name, row in rows.items():
        keys, fields = ("reactions", name), dict(row or {})
        for key, kind, choices in (("emotion", "emotion", emotions), ("then", "reaction", rows)):
            if key in fields:
                fields[key] = document.choose((*keys, key), kind, fields[key], choices)
        fields["hold"] = _interval(document, (*keys, "hold"))
        action = Action(name, **fields)
        if action.emotion is None and (action.insight or "weight" in fields):
            raise document.error(keys, f"needs an emotion; valid choices: {', '.join(emotions)}")
        if action.insight and action.expression is None:
            raise document.error(keys, "an insight needs an expression")
        for other in actions.values():
            if action.insight and other.insight and other.emotion == action.emotion:
                problem = f"{other.name!r} is the insight of {action.emotion} already; keep one"
                raise document.error((*keys, "insight"), problem)
        actions[name] = action
    _refuse_loops(document, "reactions", lambda name: filter(None, [actions[name].then]))
    return actions


def _expressions(document: Document) -> dict[str, Expression]:
    rows = document.data.get("expressions", {})
    expressions = {name: _look(document, ("expressions", name)) for name in rows}

    def parts(name: str) -> Iterable[str]:  # its own name in a blend means the graph's label
        return filter(
            None, (find(part, rows) for part in expressions[name].blend if fold(part) != fold(name))
        )

    _refuse_loops(document, "expressions", parts)
    return expressions


def _look(document: Document, keys: Keys) -> Expression:
    row: Mapping[str, Any] | str = document.at(keys) or {}
    if isinstance(row, str):
        return Expression({row: 1.0})
    blend = dict(row.get("blend", {}))
    if "expression" in row:
        blend[row["expression"]] = row.get("intensity", 1.0)
    pose = {f"gaze_{axis}": angle for axis, angle in row.get("gaze", {}).items()}
    for name, value in row.get("pose", {}).items():
        channel = document.choose((*keys, "pose", name), "blendshape or angle", name, CHANNELS)
        if channel in arkit.INDEX and not 0 <= value <= 1:
            raise document.error((*keys, "pose", name), f"must be from 0 to 1, not {value}")
        pose[channel] = value
    return Expression(blend, pose)


def _states(document: Document) -> dict[str, State]:
    states = {}
    for name, row in document.data.get("states", {}).items():
        flags = {key: row[key] for key in ("blinks", "ignore_stimuli") if key in row}
        states[name] = State(_look(document, ("states", name)), **flags)
    return states


def _refuse_loops(
    document: Document, section: str, following: Callable[[str], Iterable[str]]
) -> None:
    depths: dict[str, int] = {}

    def depth(name: str, trail: tuple[str, ...]) -> int:
        if name in trail:
            loop = " -> ".join((*trail[trail.index(name) :], name))
            raise document.error((section, name), f"it loops: {loop}; remove one link")
        if name not in depths and len(trail) < MOST_STEPS:
            depths[name] = 1 + max((depth(n, (*trail, name)) for n in following(name)), default=0)
        if len(trail) + depths.get(name, 1) > MOST_STEPS:
            raise document.error(
                (section, (*trail, name)[0]), f"it has more than {MOST_STEPS} links"
            )
        return depths[name]

    for name in document.data.get(section, {}):
        depth(name, ())
