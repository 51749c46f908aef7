"""Finding ways through one region's graph (Serra 2017, 3.5 and 3.5.2.1)."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from face_behaviour.arrays import Floats, Indices, Mask
from face_behaviour.graph.model import REST, RegionGraph
from face_behaviour.graph.similarity import directions, similarity
from face_behaviour.graph.space import Space
from face_behaviour.recordings.clip import NEUTRAL

Labels = frozenset[str]

_DETOUR = 100.0  # cost factor of a node that only other expressions pass: a last resort
_TREES_KEPT = 64


class PathFinder:
    """Shortest paths and neighbours in one region.

    An edge can be walked either way, since an offset retraces an onset. Its cost is the square
    of its nodes' similarity, so many small steps beat one leap.

    Args:
        region: The graph.
        peak_labels: The label of each of the whole graph's peaks.
        space: The graph's space.
    """

    def __init__(self, region: RegionGraph, peak_labels: Sequence[str], space: Space) -> None:
        self.region = region
        self.sizes = np.linalg.norm(region.poses, axis=1)  # each node's distance from rest
        count = len(region.poses)
        points, headings = space.points(region.poses), directions(space.points(region.velocities))
        a, b = np.unique(np.vstack([region.edges, region.edges[:, ::-1]]), axis=0).T
        # A cost of exactly 0 would read as no edge.
        costs = similarity(points[a], headings[a], points[b], headings[b]) ** 2 + 1e-18
        self._costs = sparse.csr_matrix((costs, (a, b)), shape=(count, count))
        self._labelled = {NEUTRAL: np.arange(count) == REST}
        of_member = np.array(peak_labels)[region.members[:, 1]]
        for label in set(peak_labels):
            nodes = np.append(region.members[of_member == label, 0], REST)
            self._labelled[label] = np.isin(np.arange(count), nodes)
        self._within = lru_cache(_TREES_KEPT)(self._restrict)
        self._tree = lru_cache(_TREES_KEPT)(self._grow)

    def nearest(self, pose: Floats, labels: Labels) -> int:
        """The node of those expressions that is nearest to a pose of this region."""
        if not pose.any():
            return REST
        distances = self.sizes**2 - 2 * (self.region.poses @ pose)
        return int(np.where(self._within(labels)[0], distances, np.inf).argmin())

    def path(self, source: int, sink: int, labels: Labels) -> list[int]:
        """Dijkstra's path, both ends included, keeping to the nodes of those expressions."""
        if sink == REST and source != REST:  # the tree from rest is the one most often at hand
            return self.path(sink, source, labels)[::-1]
        before = self._tree(source, labels)
        nodes = [sink]
        while nodes[-1] != source:
            nodes.append(int(before[nodes[-1]]))
        return nodes[::-1]

    def neighbours(self, node: int, labels: Labels | None = None) -> Indices:
        """The nodes one edge away, of those expressions if any are given."""
        near: Indices = self._costs.indices[self._costs.indptr[node] : self._costs.indptr[node + 1]]
        return near if labels is None else near[self._within(labels)[0][near]]

    def vary(
        self, path: list[int], labels: Labels, share: float, rng: np.random.Generator
    ) -> list[int]:
        """Coherent noise: swap a share of a path's inner nodes for neighbours of its labels."""
        varied = list(path)
        for place, (swap, pick) in enumerate(rng.random((max(len(path) - 2, 0), 2)).tolist(), 1):
            if swap < share and len(near := self.neighbours(path[place], labels)):
                varied[place] = int(near[int(pick * len(near))])
        return varied

    def _restrict(self, labels: Labels) -> tuple[Mask, sparse.csr_matrix]:
        inside = np.logical_or.reduce([self._labelled[label] for label in (NEUTRAL, *labels)])
        costs = self._costs.copy()
        costs.data *= np.where(inside[costs.indices], 1.0, _DETOUR)
        return inside, costs

    def _grow(self, source: int, labels: Labels) -> Indices:
        _, before = dijkstra(self._within(labels)[1], indices=source, return_predecessors=True)
        return np.asarray(before)
