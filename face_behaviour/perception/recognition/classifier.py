"""Naming an expression from features, and telling whether there is one at all."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from face_behaviour.arrays import Floats

_SHARPNESS = 7.0  # a lead of 0.3 in the votes, which lie about 0..1, gives odds of 8 to 1
_FAINT = 0.1  # mean square, in typical changes, below which a change's direction means little


@dataclass(frozen=True, eq=False)
class Classifier:
    """Kernel ridge regression that votes for the labels, and a matched filter for each label.

    Attributes:
        average: (features,) the resting face of the people it learned from.
        scales: (3, features) the weight of each in the three parts of `describe`; 0 if unused.
        centres: (centres, 3 * features) descriptions of faces that it learned from.
        width: () the squared distance from a centre at which its likeness is 1/e.
        votes: (centres, labels).
        filters: (labels, features) gives the evidence for each label in a change, in standard
            deviations of what a face without an expression would give.
        typical: (labels,) that evidence at the label's mean peak.
        thresholds: (labels,) that evidence at which the label is as likely as neutral.
    """

    average: Floats
    scales: Floats
    centres: Floats
    width: Floats
    votes: Floats
    filters: Floats
    typical: Floats
    thresholds: Floats

    def shares(self, changes: Floats, postures: Floats) -> Floats:
        """The probability (n, labels) of each label, given that the face shows one of them."""
        described = describe(changes, postures, self.scales)
        alike = likeness(described, self.centres, self._lengths, float(self.width))
        votes = _SHARPNESS * (alike @ self.votes)
        odds = np.exp(votes - votes.max(axis=1, keepdims=True))
        shares: Floats = odds / odds.sum(axis=1, keepdims=True)
        return shares

    @cached_property
    def _lengths(self) -> Floats:
        return squares(self.centres)


def describe(changes: Floats, postures: Floats, scales: Floats) -> Floats:
    """Faces (n, 3 * features), by changes from their own rest and postures beside the average one.

    The parts are the direction of the change, which is the same for a faint expression and a
    strong one; the change; and the posture. The last two are compressed, so that a wide-open jaw
    does not drown the brows.
    """
    scaled = changes * scales[0]
    size = np.sqrt(squares(scaled)[:, None] / max(np.count_nonzero(scales[0]), 1) + _FAINT)
    parts = scaled / size, np.arcsinh(changes * scales[1]), np.arcsinh(postures * scales[2])
    return np.concatenate(parts, axis=1)


def squares(rows: Floats) -> Floats:
    """The squared length of each row."""
    lengths: Floats = (rows * rows).sum(axis=1)
    return lengths


def likeness(described: Floats, centres: Floats, lengths: Floats, width: float) -> Floats:
    """The Gaussian kernel (n, centres). `lengths` are the centres' `squares`."""
    apart = squares(described)[:, None] + lengths - 2.0 * (described @ centres.T)
    kernel: Floats = np.exp(apart / -width)
    return kernel
