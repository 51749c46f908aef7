"""What the mouth aims at for each kind of sound (Maddock, Edge and Sanchez 2005, section 2).

A pose of the mouth is one value for each articulator:

    jaw     how far it is open, as the weight `jawOpen`
    seal    1 when the lips are shut
    round   1 when they are pushed forward as for "oo"; -1 when spread as for "ee"
    flare   1 when they are drawn off the teeth
    tuck    1 when the lower lip is on the upper teeth
    tongue  1 when its tip is between the teeth
    hold    1 while speech has the mouth, and 0 when the expression has it back
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from face_behaviour.core.arrays import read_only

ARTICULATORS = ("jaw", "seal", "round", "flare", "tuck", "tongue", "hold")
HOLD = ARTICULATORS.index("hold")

# fmt: off
#                                    jaw   seal  round  flare   tuck tongue   hold
ACCELERATION = read_only(np.array([  400,  2400,   300,   400,  1200,   600,   500.0]))  # a second²
SLUGGISHNESS = read_only(np.array([0.016, 0.010, 0.022, 0.018, 0.012, 0.014, 0.016]))  # seconds
# A hair beyond what is shown: a solver nears a target that lies on a bound only slowly.
LOWEST =       read_only(np.array([-0.01, -0.01, -1.01, -0.01, -0.01, -0.01, -0.01]))
HIGHEST =      read_only(np.array([ 1.01,  1.01,  1.01,  1.01,  1.01,  1.01,  1.01]))
# fmt: on

Aim = tuple[float, float]  # a target, and its dominance: 1 is a vowel's say over the jaw


@dataclass(frozen=True)
class Viseme:
    """An aim for each articulator, and the range that the middle of the sound must lie in.

    Ranges only ever bound the jaw from above and the lips from below, so that no two conflict,
    however close together they come.
    """

    jaw: Aim
    round: Aim
    flare: Aim
    seal: Aim = (0.0, 1.0)
    tuck: Aim = (0.0, 1.0)
    tongue: Aim = (0.0, 1.0)
    hold: Aim = (1.0, 1.0)
    at_least: dict[str, float] = field(default_factory=dict)
    at_most: dict[str, float] = field(default_factory=dict)


_FIRM = (0.0, 2.0)

# fmt: off
VISEMES = {
    #                 jaw           round           flare
    "rest":    Viseme(_FIRM,        _FIRM,          _FIRM, hold=_FIRM),  # outside an utterance
    "pause":   Viseme((0.02, 0.4),  (0.0, 0.2),     (0.0, 0.4)),
    "neutral": Viseme((0.14, 0.3),  (0.0, 0.2),     (0.1, 0.2)),  # an unknown sound
    # Consonants. Most leave the rounding to the vowels around them.
    "p":       Viseme((0.00, 1.0),  (0.0, 0.03),    (0.0, 0.3), seal=(1.0, 2.0),
                      at_least={"seal": 1.0}, at_most={"jaw": 0.03}),
    "f":       Viseme((0.03, 1.5),  (0.0, 0.1),     (0.0, 0.5), tuck=(1.0, 2.0),
                      at_least={"tuck": 0.95}, at_most={"jaw": 0.06}),
    "th":      Viseme((0.14, 1.0),  (0.0, 0.05),    (0.35, 0.5), tongue=(1.0, 2.0)),
    "t":       Viseme((0.08, 0.6),  (0.0, 0.02),    (0.3, 0.2)),
    "l":       Viseme((0.17, 0.4),  (0.0, 0.02),    (0.25, 0.2), tongue=(0.25, 1.0)),
    "k":       Viseme((0.15, 0.25), (0.0, 0.02),    (0.2, 0.1)),
    "h":       Viseme((0.20, 0.05), (0.0, 0.01),    (0.1, 0.03)),
    "s":       Viseme((0.03, 2.0),  (-0.35, 0.06),  (0.55, 1.0), at_most={"jaw": 0.12}),
    "sh":      Viseme((0.04, 2.0),  (0.5, 1.0),     (0.9, 1.5), at_most={"jaw": 0.14}),
    "r":       Viseme((0.09, 0.5),  (0.45, 0.6),    (0.4, 0.5)),
    "y":       Viseme((0.09, 0.5),  (-0.4, 0.1),    (0.3, 0.3)),
    "w":       Viseme((0.05, 1.0),  (1.0, 3.0),     (0.1, 1.0), at_least={"round": 0.6}),
    # Vowels
    "aa":      Viseme((0.48, 1.0),  (0.0, 0.6),     (0.15, 0.6)),  # father
    "ae":      Viseme((0.40, 1.0),  (-0.45, 0.8),   (0.35, 0.8)),  # cat
    "uh":      Viseme((0.30, 1.0),  (0.0, 0.5),     (0.15, 0.5)),  # cup
    "schwa":   Viseme((0.19, 0.6),  (0.0, 0.15),    (0.15, 0.3)),  # about
    "eh":      Viseme((0.27, 1.0),  (-0.5, 0.8),    (0.35, 0.8)),  # bed
    "ih":      Viseme((0.16, 1.0),  (-0.55, 0.7),   (0.4, 0.8)),  # sit
    "ee":      Viseme((0.10, 1.0),  (-0.95, 1.0),   (0.55, 1.0)),  # see
    "er":      Viseme((0.15, 1.0),  (0.4, 0.8),     (0.45, 0.8)),  # bird
    "aw":      Viseme((0.37, 1.0),  (0.55, 1.5),    (0.35, 0.8)),  # thought
    "oh":      Viseme((0.25, 1.0),  (0.8, 2.0),     (0.35, 0.8), at_least={"round": 0.4}),  # go
    "oo":      Viseme((0.09, 1.0),  (1.0, 3.0),     (0.2, 1.0), at_least={"round": 0.6}),  # blue
    "u":       Viseme((0.14, 1.0),  (0.7, 1.5),     (0.25, 0.8)),  # book
}
# fmt: on

VOWELS = frozenset(("aa", "ae", "uh", "schwa", "eh", "ih", "ee", "er", "aw", "oh", "oo", "u"))
LOUDEST = "aa"  # what loudness alone opens the mouth towards

INDEX = {name: index for index, name in enumerate(VISEMES)}
_AIMS = np.array([[getattr(v, name) for name in ARTICULATORS] for v in VISEMES.values()])

# (visemes, articulators)
TARGETS, DOMINANCES = read_only(_AIMS[..., 0].copy()), read_only(_AIMS[..., 1].copy())
# The lowest and the highest pose, of the visemes that have a range
RANGES = {
    index: (
        np.array([viseme.at_least.get(n, v) for n, v in zip(ARTICULATORS, LOWEST, strict=True)]),
        np.array([viseme.at_most.get(n, v) for n, v in zip(ARTICULATORS, HIGHEST, strict=True)]),
    )
    for index, viseme in enumerate(VISEMES.values())
    if viseme.at_least or viseme.at_most
}
