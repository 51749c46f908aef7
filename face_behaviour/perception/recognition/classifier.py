"""Naming an expression from features, and telling whether there is one at all."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from face_behaviour.core.arrays import Floats

_SHARPNESS = 7.0  # a lead of 0.3 in the votes, which lie about 0..1, gives odds of 8 to 1
_STEEPNESS = 3.0  # log odds of an expression for each standard deviation of evidence
_FLOOR = 1e-6  # keeps the shares defined on a face that shows nothing
_POSSIBLE = 0.15  # share below which a label fits too badly for its evidence to count in full
_FAINT = 0.1  # mean square, in typical changes, below which a change's direction means little


class Classification(NamedTuple):
    """A classifier's result for one face. For so few numbers, lists are quicker than arrays."""

    shares: list[float]  # of each label, given that there is an expression
    best: int
    shown: float  # the probability that there is one
    intensity: float

    @property
    def neutral(self) -> bool:
        """Whether no expression is likelier than the best one."""
        return 1.0 - self.shown >= self.shown * self.shares[self.best]


@dataclass(frozen=True, eq=False)
class Classifier:
    """Kernel ridge regression that votes for the labels, and a matched filter for each label.

    Attributes:
        average: (features,) the resting face of the people it learned from.
        scales: (3, features) the weight of each in the three parts of `describe`; 0 if unused.
        relevance: (3 * features,) how well each number of a description parts the labels.
        centres: (centres, 3 * features) descriptions of faces that it learned from.
        width: The squared distance from a centre at which its kernel is 1/e.
        votes: (centres, labels).
        filters: (labels, features) gives the evidence for each label in a change, in standard
            deviations of what a face without an expression would give.
        typical: (labels,) that evidence at the label's mean peak.
        thresholds: (labels,) that evidence at which the label is as likely as neutral.
    """

    average: Floats
    scales: Floats
    relevance: Floats
    centres: Floats
    width: float
    votes: Floats
    filters: Floats
    typical: Floats
    thresholds: Floats

    def shares(self, change: Floats, posture: Floats) -> list[float]:
        """Return each label's probability for a face (1, features), given that it shows one."""
        described = describe(change, posture, self.scales)[0] * self.relevance
        slopes, heights = self._kernel  # the terms of the kernel that no face changes
        alike = np.exp(slopes.dot(described) + (heights - described.dot(described) / self.width))
        votes = alike.dot(self.votes).tolist()
        most = max(votes)
        return _summing_to_1([math.exp(_SHARPNESS * (vote - most)) for vote in votes])

    def weigh(self, change: Floats, posture: Floats) -> Classification:
        """Classify a face as `shares` does, but a label must also stand out from the noise."""
        fits, evidence = self.shares(change, posture), self.filters.dot(change[0]).tolist()
        evident = [
            0.5 + 0.5 * math.tanh(_STEEPNESS / 2 * (found - needed))
            for found, needed in zip(evidence, self.thresholds.tolist(), strict=True)
        ]
        shares = [fit * (plain + _FLOOR) for fit, plain in zip(fits, evident, strict=True)]
        best = shares.index(max(shares))
        shown = evident[best] * min(fits[best] / _POSSIBLE, 1.0)
        strength = min(max(evidence[best] / float(self.typical[best]), 0.0), 1.0)
        return Classification(_summing_to_1(shares), best, shown, shown * strength)

    @cached_property
    def _kernel(self) -> tuple[Floats, Floats]:
        return 2.0 * self.centres / self.width, -squares(self.centres) / self.width


def _summing_to_1(odds: list[float]) -> list[float]:
    total = sum(odds)
    return [one / total for one in odds]


def describe(changes: Floats, postures: Floats, scales: Floats) -> Floats:
    """Make descriptors (n, 3 * features) of faces, for the kernel regression.

    A change is measured from the person's own rest, and a posture from the average face.

    The parts are the direction of the change, which is the same for a faint expression and a
    strong one; the change; and the posture. The last two are compressed, so that a wide-open jaw
    does not drown the brows.
    """
    scaled = changes * scales[0]
    size = np.sqrt(squares(scaled)[:, None] / max(int(np.count_nonzero(scales[0])), 1) + _FAINT)
    parts = scaled / size, np.arcsinh(changes * scales[1]), np.arcsinh(postures * scales[2])
    return np.concatenate(parts, axis=1)


def squares(rows: Floats) -> Floats:
    """The squared length of each row."""
    lengths: Floats = (rows * rows).sum(axis=1)
    return lengths


def gaussian_kernel(described: Floats, centres: Floats, width: float) -> Floats:
    """Return the Gaussian kernel (n, centres) between descriptors and centres."""
    apart = squares(described)[:, None] + squares(centres) - 2.0 * (described @ centres.T)
    kernel: Floats = np.exp(apart / -width)
    return kernel
