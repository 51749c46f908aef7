"""Poses of the mouth in a row, and the alphabet `pose`, in which an utterance carries them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError, quote
from face_behaviour.speech.lips.visemes import ARTICULATORS, LOWEST
from face_behaviour.speech.utterance import Utterance

STEP = 0.02  # seconds between two poses
LEAST = LOWEST.round()  # of each articulator; the most is 1


@dataclass(frozen=True, eq=False)
class Poses:
    """Poses that each last one `STEP`. There may be none.

    Attributes:
        start: When the first begins, in seconds from the sound's first sample.
        values: (poses, articulators), in the order of `visemes.ARTICULATORS`.
        voiced: (poses,), from 0 to 1: whether speech sounds in that step.
    """

    start: float
    values: Floats
    voiced: Floats

    @property
    def end(self) -> float:
        """When the last ends."""
        return self.start + len(self.values) * STEP

    def utterance(self) -> Utterance:
        """The poses as an utterance whose time 0 is `start`."""
        rows = (self.values.round(3) + 0.0).tolist()  # adding 0 makes -0 into 0
        symbols = tuple(" ".join([f"{value:g}" for value in row]) for row in rows)
        edges = (np.arange(len(rows) + 1) * STEP).round(6).tolist()
        return Utterance(symbols, tuple(edges[:-1]), tuple(edges[1:]), "pose")


def parse_pose(symbol: str) -> Sequence[float]:
    """The articulators in a symbol of the alphabet `pose`."""
    try:
        values = [float(word) for word in symbol.split(maxsplit=len(ARTICULATORS))]
        if all(least <= value <= 1 for least, value in zip(LEAST.tolist(), values, strict=True)):
            return values
    except ValueError:
        pass
    raise InputError(
        f"a symbol of the alphabet 'pose' is {len(ARTICULATORS)} numbers with spaces between"
        f" ({', '.join(ARTICULATORS)}), each from 0 to 1 but round from -1, not {quote(symbol)}"
    )
