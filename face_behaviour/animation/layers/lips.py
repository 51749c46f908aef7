"""Puts a pose of the mouth on a face that already has an expression."""

from __future__ import annotations

import numpy as np

from face_behaviour.animation import channels
from face_behaviour.core.arrays import Floats
from face_behaviour.face import arkit, ibug
from face_behaviour.face.rig import Rig

_PARTING = ("jaw", "mouthClose", "mouthFunnel", "mouthShrug", "mouthRoll", "mouthLowerDown")
_SNARL = ("mouthUpperUp", "noseSneer")
_WIDENING = ("mouthSmile", "mouthStretch", "mouthDimple")

# For each action: the weights that it adds, and the share of the expression's that it takes away.
# A name stands for every shape that begins with it. Rounding and spreading are sized so that the
# mouth's width ranges over about 11 mm, as a person's does. No action smiles: that is the mood's.
_ACTIONS: dict[str, tuple[dict[str, float], dict[str, float]]] = {
    "jaw": ({"jawOpen": 1.0}, {}),
    "seal": (
        {
            "mouthPress": 0.4,
            "mouthShrugLower": 0.28,
            "mouthRollLower": 0.237,
            "mouthRollUpper": 0.15,
        },
        dict.fromkeys((*_PARTING, *_SNARL, "tongueOut"), 1.0),
    ),
    "lips over an open jaw": ({"mouthClose": 1.0}, {}),
    # `jawOpen` draws the corners in, but a talker's mouth gets a little wider as it opens.
    "corners of an open jaw": ({"mouthStretch": 0.45, "mouthDimple": 0.35}, {}),
    "round": ({"mouthPucker": 0.36}, dict.fromkeys((*_WIDENING, "mouthUpperUp"), 0.4)),
    "funnel": ({"mouthFunnel": 0.35}, {}),
    "spread": ({"mouthStretch": 0.25}, {"mouthPucker": 1.0}),
    "bare": ({"mouthUpperUp": 0.35, "mouthLowerDown": 0.45}, {}),
    "tuck": (
        {"mouthRollLower": 0.7, "mouthUpperUp": 0.2, "mouthShrugLower": 0.2},
        dict.fromkeys(_PARTING, 1.0) | {"mouthUpperUp": 0.7},
    ),
    "tongue": ({"tongueOut": 0.35}, {}),
    "hold": (
        {},
        dict.fromkeys((*_PARTING, "mouthPress", "mouthPucker", "cheekPuff", "tongueOut"), 0.75)
        | dict.fromkeys(_SNARL, 0.4),
    ),
}
_DETAIL_YIELDED = 0.5  # of what a graph of landmarks adds to the lips and the jaw
_UPPER_SHARE = 0.3  # of a gap between the lips; the lower one closes the rest
# Across the mouth: the upper lip's inner and outer points, then the lower lip's.
_ACROSS = (((61, 49, 50), (67, 59, 58)), ((62, 51), (66, 57)), ((63, 52, 53), (65, 55, 56)))


def _weights(shapes: dict[str, float]) -> Floats:
    weights = np.zeros(arkit.COUNT)
    for prefix, weight in shapes.items():
        weights[arkit.starting(prefix)] = weight
    return weights


def _effects() -> Floats:
    """The matrix that takes the actions' amounts, and a last 1, to rows of weights end to end.

    The first row is what the actions add. Each other is the share of the expression that one of
    them leaves. So a frame needs only one product for it all.
    """
    takers = [(n, taken) for n, (_, taken) in enumerate(_ACTIONS.values()) if taken]
    effects = np.zeros((len(_ACTIONS) + 1, 1 + len(takers), arkit.COUNT))
    effects[:-1, 0] = [_weights(added) for added, _ in _ACTIONS.values()]
    for row, (action, taken) in enumerate(takers, 1):
        effects[action, row], effects[-1, row] = -_weights(taken), 1.0
    return effects.reshape(len(effects), -1)


_EFFECTS = _effects()


class Lips:
    """Takes from the expression only what stands in the way of a sound."""

    def __init__(self, rig: Rig) -> None:
        own = {standard: index for index, standard in rig.layout.matches.items()}
        moved = np.zeros(rig.neutral.shape)
        moved[[own[point] for point in (*ibug.MOUTH, *ibug.JAW) if point in own]] = 1.0
        self._yielded = _DETAIL_YIELDED * moved.ravel()
        across = [pair for pair in _ACROSS if pair[0][0] in own and pair[1][0] in own]
        self._gaps = np.zeros((len(across), len(rig.neutral)))  # measures each gap
        self._closing = np.zeros((len(rig.neutral), len(across)))  # and closes it
        for n, (upper, lower) in enumerate(across):
            self._gaps[n, [own[upper[0]], own[lower[0]]]] = 1.0, -1.0
            self._closing[[own[p] for p in upper if p in own], n] = -_UPPER_SHARE
            self._closing[[own[p] for p in lower if p in own], n] = 1 - _UPPER_SHARE
        self._rest_gaps = self._gaps @ rig.neutral
        shapes = rig.shapes.reshape(arkit.COUNT, -1, 3)
        self._shape_gaps = (self._gaps @ shapes).reshape(arkit.COUNT, -1)

    def shape(self, pose: Floats, face: Floats) -> None:
        """Lay the articulators of `speech.lips.visemes` over the channels, in place."""
        jaw, seal, rounding, flare, tuck, tongue, hold = pose.tolist()
        jaw, seal, flare, tuck, tongue, hold, spread, rounding = [
            0.0 if value < 0.0 else 1.0 if value > 1.0 else value
            for value in (jaw, seal, flare, tuck, tongue, hold, -rounding, rounding)
        ]
        apart, unrounded = 1.0 - seal, 1.0 - rounding
        amounts = np.array(  # in the order of the actions
            (
                jaw,
                seal,
                jaw * seal,
                jaw * unrounded,
                rounding,
                flare * rounding * apart,
                spread,
                flare * unrounded * apart,
                tuck * apart,
                tongue * apart,
                hold,
                1.0,
            )
        )
        effects = amounts.dot(_EFFECTS).reshape(-1, arkit.COUNT)
        weights = face[channels.WEIGHTS]
        weights *= np.multiply.reduce(effects[1:])
        weights += effects[0]
        if len(detail := face[channels.DETAIL]):
            detail *= 1 - hold * self._yielded
            if seal:
                gaps = self._rest_gaps + self._gaps @ detail.reshape(-1, 3)
                gaps += (np.clip(weights, 0.0, 1.0) @ self._shape_gaps).reshape(-1, 3)
                detail += seal * (self._closing @ gaps).ravel()
