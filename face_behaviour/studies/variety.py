"""Whether synthesised expressions vary as the recorded ones do, and still read as their label."""

from __future__ import annotations

import numpy as np
from scipy.spatial.distance import cdist, pdist

from face_behaviour.core.arrays import Floats, Indices
from face_behaviour.graph.model import MotionGraph
from face_behaviour.graph.synthesise import AT_REST, Synthesiser

SYNTHESES = 200  # of each label
_SHRINKAGE = (
    0.1  # of the classifier's covariance towards a sphere; there are few peaks to learn from
)


def variety(graph: MotionGraph, rng: np.random.Generator) -> dict[str, dict[str, float]]:
    """Three figures for each label that has at least two different peaks.

    - spread: the mean distance between synthesised peaks, over that between recorded ones.
    - novelty: their median distance to the nearest recorded peak, over their own mean distance.
    - recognised: the share that a linear classifier of the recorded peaks gives the right label.
    """
    synthesiser, space = Synthesiser(graph), graph.space
    labels, classes = np.unique([peak.label for peak in graph.peaks], return_inverse=True)
    recorded = space.displacements(np.array([graph.pose(peak) for peak in graph.peaks]))
    weights, offsets = _discriminant(recorded, classes)
    figures = {}
    for number, label in enumerate(labels.tolist()):
        own = recorded[classes == number]
        if label not in graph.labels[1:] or not pdist(own).any():
            continue
        goals = [synthesiser.choose({label: 1.0}, rng) for _ in range(SYNTHESES)]
        ends = [synthesiser.move(np.zeros(space.size), AT_REST, goal, rng).end for goal in goals]
        made = space.displacements(np.array(ends))
        figures[label] = {
            "spread": float(pdist(made).mean() / pdist(own).mean()),
            "novelty": float(np.median(cdist(made, own).min(axis=1)) / pdist(made).mean()),
            "recognised": float(((made @ weights + offsets).argmax(axis=1) == number).mean()),
        }
    return figures


def _discriminant(samples: Floats, classes: Indices) -> tuple[Floats, Floats]:
    """Linear discriminant analysis: weights (size, classes) and offsets (classes,)."""
    means = np.array([samples[classes == number].mean(axis=0) for number in np.unique(classes)])
    covariance = np.cov((samples - means[classes]).T, bias=True)
    sphere = np.eye(len(covariance)) * max(np.trace(covariance) / len(covariance), 1e-12)
    weights = np.linalg.solve((1 - _SHRINKAGE) * covariance + _SHRINKAGE * sphere, means.T)
    return weights, -(means.T * weights).sum(axis=0) / 2
