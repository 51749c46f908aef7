"""A small causal network from the spectrum to the articulators. scripts/lip_model trains it.

It is a stack of residual, dilated convolutions over time. So it remembers less than a second, and
nothing can build up in it however long a stream lasts.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError
from face_behaviour.files.archive import unpacking
from face_behaviour.files.shipped import built_in
from face_behaviour.files.text import read_bytes
from face_behaviour.speech.lips.spectrum import FEATURES
from face_behaviour.speech.lips.visemes import ARTICULATORS

DELAY = 6  # steps by which its outputs trail what it hears
DILATIONS = (1, 1, 2, 4, 1, 8, 2, 1)  # steps between the three taps of each layer
WIDTH = 128  # of each layer
OUTPUTS = len(ARTICULATORS) + 1  # and `voiced`

_SHAPES = ((FEATURES, WIDTH), *[(3 * WIDTH, WIDTH)] * len(DILATIONS), (WIDTH, OUTPUTS))
_LARGEST = 16 * 2**20  # bytes
_ADVICE = "lips cannot be read from sound without it, so install face_behaviour again"

History = tuple[Floats, ...]  # each layer's last inputs


class Network:
    """Has weights and no state, so that all streams share one.

    Raises:
        FileError: The file is missing or damaged.
    """

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise FileError(path, f"is missing; {_ADVICE}")
        with unpacking(path, read_bytes(path, _LARGEST), _LARGEST, _ADVICE) as stored:
            self._first, *self._layers, self._last = (
                (stored.floats(f"weights_{n}", shape), stored.floats(f"biases_{n}", shape[1:]))
                for n, shape in enumerate(_SHAPES)
            )

    def start(self) -> History:
        """The history before any sound."""
        return tuple(np.zeros((2 * gap, WIDTH)) for gap in DILATIONS)

    def run(self, features: Floats, history: History) -> tuple[Floats, History]:
        """A row for each step, of the articulators and `voiced`; and the history after them."""
        hidden, after = features @ self._first[0] + self._first[1], []
        for gap, past, (weights, biases) in zip(DILATIONS, history, self._layers, strict=True):
            inputs = np.concatenate([past, hidden])
            taps = np.concatenate([inputs[: -2 * gap], inputs[gap:-gap], hidden], axis=1)
            hidden = hidden + np.maximum(taps @ weights + biases, 0.0)
            after.append(inputs[-2 * gap :])
        return hidden @ self._last[0] + self._last[1], tuple(after)


@cache
def built_in_network() -> Network:
    """The network that was trained on synthetic voices."""
    return Network(built_in("lips"))
