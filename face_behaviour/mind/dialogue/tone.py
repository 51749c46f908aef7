"""How the emotion of a character's own replies colours its mood."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from face_behaviour.core.arrays import Floats, within
from face_behaviour.core.names import NEUTRAL, find, loose
from face_behaviour.face.prototypes import emotion_of
from face_behaviour.mind import pad
from face_behaviour.mind.expression_file import common
from face_behaviour.mind.memory import BoundedMapping
from face_behaviour.mind.mind_map import MindMap

_MOST = 0.35  # the share of the mood that its own words can take, however long it talks
_STEP = 0.6  # of the way there for one reply, times β: for most characters, a sixth of the mood
_MOST_REPLIES = 256  # whose emotions are remembered as felt
# Of a bare pose, only the corners of the mouth tell an emotion; knit brows may be mere thought.
_MOUTH_CORNERS = {"mouthSmile": "happiness", "mouthFrown": "sadness"}
_PLAIN = 0.5  # the weight from which they do
_NEAR = 0.8  # cosine in PAD; an emotion that lies more than 37° off is no stand-in


class Tone:
    """A share of the mood, laid over what stimuli have made of it, with a decay of its own.

    So talking neither prolongs what a stimulus has stirred, nor brings on insights.
    """

    def __init__(self, mind_map: MindMap) -> None:
        self._map = mind_map
        self._shares: Floats | None = None
        self._since = 0.0
        self._felt = BoundedMapping[set[int]](_MOST_REPLIES)

    def at(self, time: float) -> Floats | None:
        """The share (emotions,) of the mood that it gives to each; None once it has faded."""
        if self._shares is None:
            return None
        left = 1 - self._map.decay.progress(time - self._since)
        return left * self._shares if left else None

    def colour(self, mood: Floats, time: float) -> Floats:
        """A mood's weights (emotions,), with the tone over them."""
        shares = self.at(time)
        return mood if shares is None else (1 - shares.sum()) * mood + shares

    def colour_numbers(self, numbers: list[float], time: float) -> list[float]:
        """The same for a list of the weights, and then pleasure, arousal and dominance."""
        if self._shares is None or self.at(time) is None:
            return numbers
        coloured = self.colour(weights := np.array(numbers[:-3]), time)
        point = np.clip(numbers[-3:] + (coloured - weights) @ self._map.points, -1.0, 1.0)
        return [*coloured.tolist(), *point.tolist()]

    def take(self, reply: str, cues: Iterable[tuple[str, float]], time: float) -> None:
        """Feel some of a reply's expressions, each with its intensity.

        Each emotion counts once in a reply, under whatever names it comes.
        """
        self._felt.put(reply, felt := self._felt.get(reply, set()))
        for name, intensity in cues:
            weights = emotions_in(name, self._map)
            if weights.any() and (emotion := int(weights.argmax())) not in felt:
                self._stir(weights, intensity, time)
                felt.add(emotion)

    def _stir(self, weights: Floats, intensity: float, time: float) -> None:
        shares, total = self.at(time), float(weights.sum())
        before = np.zeros(len(weights)) if shares is None else shares
        step = _STEP * self._map.update.beta * intensity * min(total, 1.0)
        self._shares, self._since = before + step * (_MOST * weights / total - before), time


def emotions_in(expression: str, mind_map: MindMap) -> Floats:
    """How much (emotions,) an expression shows of each of a character's emotions.

    It is all zeros for one that shows none, such as `nod`, `thinking` or `neutral`.
    """
    weights = np.zeros(len(mind_map.emotions))
    for name, share in _written(expression).items():
        weights += share * _emotions_in(name, mind_map, ())
    if neutral := find(NEUTRAL, mind_map.emotions):
        weights[mind_map.emotions.index(neutral)] = 0.0
    return weights


def _written(text: str) -> dict[str, float]:
    """The parts of a name such as `surprise:0.7+happiness:0.3`."""
    parts = {}
    for name, _, share in (part.partition(":") for part in text.split("+")):
        with suppress(ValueError):
            if (number := float(share or 1.0)) > 0:
                parts[loose(name)] = within(number, 0.0, 1.0)
    return parts


def _emotions_in(name: str, mind_map: MindMap, trail: tuple[str, ...]) -> Floats:
    """By its name, or by the reactions that show it, or by its blend or its pose."""
    basic = emotion_of(name)
    aliases = [
        alias
        for alias, look in common().expressions.items()
        if look.blend == {basic: 1.0} and not look.pose
    ]
    for word in filter(None, (name, basic, *aliases)):  # such as `sad`, `sadness` and `distress`
        if find(word, mind_map.emotions):
            return mind_map.vector({word: 1.0})
    actions = (a for a in mind_map.actions.values() if a.emotion and a.expression)
    shown = ((a.emotion or "", loose(a.expression or "")) for a in actions)
    users = Counter(e for e, look in shown if look == name or (basic and basic == emotion_of(look)))
    if users:
        return mind_map.vector({users.most_common(1)[0][0]: 1.0})
    own = find(name, mind_map.expressions)
    look = mind_map.expressions[own] if own else common().expressions.get(name)
    if look and look.blend and name not in trail:
        parts = (
            share * amount * _emotions_in(part, mind_map, (*trail, name))
            for written, share in look.blend.items()
            for part, amount in _written(written).items()
        )
        return sum(parts, np.zeros(len(mind_map.emotions)))
    if look and name not in (*pad.POINTS, *trail) and not basic:
        for shape, emotion in _MOUTH_CORNERS.items():
            if sum(look.pose.get(shape + side, 0.0) for side in ("Left", "Right")) / 2 >= _PLAIN:
                return _emotions_in(emotion, mind_map, (*trail, name))
    return _nearest(pad.POINTS.get(basic or name), mind_map.points)


def _nearest(point: tuple[float, float, float] | None, points: Floats) -> Floats:
    """Weights (emotions,) with a 1 for the one that lies that way in PAD, if one does."""
    weights, direction = np.zeros(len(points)), np.array(point or (0.0, 0.0, 0.0))
    lengths = np.linalg.norm(points, axis=1) * np.linalg.norm(direction)
    cosines = points @ direction / np.maximum(lengths, 1e-12)
    weights[cosines.argmax()] = cosines.max() > _NEAR
    return weights
