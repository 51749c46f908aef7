"""Idle motion: small hops towards the nodes around an expression (Serra 2017, 3.5.2.2)."""

from __future__ import annotations

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.graph.model import REST
from face_behaviour.graph.paths import Labels, PathFinder
from face_behaviour.graph.synthesise import Synthesiser

_FEWEST_CHOICES = 3


def hop(
    synthesiser: Synthesiser, pose: Floats, labels: Labels, reach: Floats, rng: np.random.Generator
) -> Floats:
    """Draw a small change (size,) to a pose, towards a neighbouring node in each region.

    Only the direction comes from the graph. How far apart neighbours are depends on the
    compression, so `reach` (regions,) gives the metres by which each region moves at most.
    """
    space = synthesiser.graph.space
    changes = np.zeros((len(synthesiser.finders), space.size))
    for change, finder, columns in zip(
        changes, synthesiser.finders, space.regions.values(), strict=True
    ):
        change[columns] = _direction(finder, finder.nearest(pose[columns], labels), labels, rng)
    sizes = np.abs(space.displacements(changes)).max(axis=1)
    # A region whose nodes differ by less than rounding has no direction worth following.
    total: Floats = np.where(sizes > 1e-6, reach / np.maximum(sizes, 1e-6), 0.0) @ changes
    return total


def _direction(finder: PathFinder, node: int, labels: Labels, rng: np.random.Generator) -> Floats:
    """Draw a step from a node to a neighbour of the same expression.

    A peak often has only the one that it was reached from. It then also borrows the small steps
    that lead away from rest, where every recording begins.
    """
    near = finder.neighbours(node, labels or None)
    choice = int(rng.random() * max(len(near), _FEWEST_CHOICES))  # `rng.integers` is far slower
    poses = finder.region.poses
    if choice >= len(near):
        node, near = REST, finder.neighbours(REST)
        choice = int(rng.random() * len(near))
    step: Floats = poses[near[choice]] - poses[node]
    return step
