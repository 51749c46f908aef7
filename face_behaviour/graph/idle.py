"""Idle motion: small hops towards the nodes around an expression (Serra 2017, 3.5.2.2)."""

from __future__ import annotations

import numpy as np

from face_behaviour.arrays import Floats
from face_behaviour.graph.paths import Labels, PathFinder
from face_behaviour.graph.synthesise import Synthesiser

_FEWEST_CHOICES = 3


def hop(
    synthesiser: Synthesiser, pose: Floats, labels: Labels, reach: Floats, rng: np.random.Generator
) -> Floats:
    """A small change (size,) to a pose, towards a neighbouring node in each region.

    Only the direction comes from the graph. How far apart neighbours are depends on the
    compression, so `reach` (regions,) gives the metres by which each region moves at most.
    """
    space = synthesiser.graph.space
    changes = np.zeros((len(synthesiser.finders), space.size))
    for change, finder, columns in zip(
        changes, synthesiser.finders, space.regions.values(), strict=True
    ):
        node = finder.nearest(pose[columns], labels)
        change[columns] = finder.region.poses[_neighbour(finder, node, labels, rng)]
        change[columns] -= finder.region.poses[node]
    sizes = np.abs(space.displacements(changes)).max(axis=1)
    # A region whose nodes differ by less than rounding has no direction worth following.
    total: Floats = np.where(sizes > 1e-6, reach / np.maximum(sizes, 1e-6), 0.0) @ changes
    return total


def _neighbour(finder: PathFinder, node: int, labels: Labels, rng: np.random.Generator) -> int:
    """A neighbour of the same expression. Where there are few, a second hop widens the choice."""
    near = finder.neighbours(node, labels or None)
    if 0 < len(near) < _FEWEST_CHOICES:
        near = np.concatenate([near, *(finder.neighbours(other, labels or None) for other in near)])
        near = near[near != node]
    return int(near[rng.integers(len(near))]) if len(near) else node
