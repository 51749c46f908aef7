"""Building one region's graph (Serra 2017, 3.4).

Each sample starts as a chain of poses. Similar poses are merged, first within each sample and then
across samples, at the thresholds that give the wanted compression.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from face_behaviour.core.arrays import Floats, Indices
from face_behaviour.graph.model import REST, RegionGraph
from face_behaviour.graph.similarity import directions, similarity
from face_behaviour.graph.space import Space
from face_behaviour.graph.training.samples import Sample

_LOOK_BACK = 4  # mean nodes' worth of poses before it in its sample that a pose is compared with
_MOST_LOOK_BACK = 64
_NEIGHBOURS = 16  # candidates that the KD-tree finds for each node, at first
_MOST_NEIGHBOURS = 512
_TREE_DIMENSIONS = 8  # principal components that it searches; in more it is no faster than a scan
_PAIRS_AT_ONCE = 500  # few enough to stay in the processor's cache
_TIE_BREAK = 1e-14

# A sample's own next node is nearly always nearer than any of another sample's, yet only merges
# across samples make new motion possible. So in the second stage it counts as this much further.
_OWN_SAMPLE_HANDICAP = 10.0

SETTLED = -1  # the owner of the nodes that stay as they are: rest, and a graph being extended


@dataclass(frozen=True, eq=False)
class Draft:
    """A graph that is still being merged.

    Attributes:
        apexes: (peaks,) the node of each peak.
        owners: (nodes,) the sample that founded each node, in rising order, or `SETTLED`.
    """

    graph: RegionGraph
    apexes: Indices
    owners: Indices

    def part(self, columns: Indices) -> Draft:
        """Cut one region out of a draft of the whole face."""
        poses, velocities = self.graph.poses[:, columns], self.graph.velocities[:, columns]
        return replace(self, graph=replace(self.graph, poses=poses, velocities=velocities))


class MergeCandidates:
    """For each item, the earlier items that it may merge into (Serra 2017, 3.4.1 and 3.4.3).

    Args:
        others: (items, k) of those items.
        similarities: (items, k). An infinite one rules a pair out.
    """

    def __init__(self, others: Indices, similarities: Floats) -> None:
        # Equal poses would all merge at one threshold, and the search could not stop between them.
        values = similarities + _TIE_BREAK * np.arange(len(others))[:, None]
        rows, order = np.arange(len(others))[:, None], np.argsort(values, axis=1, kind="stable")
        self._values = values[rows, order]
        self._others: list[list[int]] = others[rows, order].tolist()

    def merge(self, threshold: float) -> list[int]:
        """Algorithm 1: each item joins the most similar node under the threshold, or founds one.

        Returns the founder of each item's node. A node is compared by its founder, so
        similarities are computed once however many thresholds are tried.
        """
        founders = list(range(len(self._others)))
        for item, count in enumerate((self._values < threshold).sum(axis=1).tolist()):
            for other in self._others[item][:count]:
                if founders[other] == other:
                    founders[item] = other
                    break
        return founders

    def merge_to(self, nodes: float, tolerance: float) -> list[int]:
        """Merge at the threshold that leaves `nodes` nodes, within a tolerance if any does.

        The result changes only as the threshold passes a similarity, so it bisects among those.
        """
        thresholds = np.unique(np.append(self._values, np.inf))
        low, high = 0, len(thresholds) - 1
        best, least = list[int](), float("inf")
        while low <= high and least > tolerance:
            middle = (low + high) // 2
            founders = self.merge(thresholds[middle])
            excess = len(set(founders)) - nodes
            if abs(excess) < least:
                best, least = founders, abs(excess)
            low, high = (middle + 1, high) if excess > 0 else (low, middle - 1)
        return best


def chains(samples: Sequence[Sample]) -> Draft:
    """Make a draft of the whole face: a node for each pose, with the samples joined at rest."""
    moves = [move for sample in samples for move in sample.moves]
    courses = [move.cleaned.at(move.times) for move in moves]
    rest = np.zeros_like(courses[0][:1])
    steps = np.concatenate([[0.0], *(np.diff(move.times) for move in moves)])
    velocities = np.vstack([rest, *(np.diff(course, axis=0) for course in courses)])
    velocities[1:] /= steps[1:, None]

    lengths = [len(move.times) - 1 for move in moves]
    peaks = np.repeat(np.arange(len(moves)), lengths)
    owners = np.repeat(np.arange(len(samples)), [len(sample.moves) for sample in samples])[peaks]
    nodes, first = np.arange(1, len(steps)), np.diff(owners, prepend=SETTLED) > 0
    held = np.column_stack([nodes, peaks, np.ones_like(nodes)])
    graph = RegionGraph(
        poses=np.vstack([rest, *(course[1:] for course in courses)]),
        velocities=velocities,
        dwells=steps,
        edges=np.column_stack([np.where(first, REST, nodes - 1), nodes]),
        members=np.vstack([held[first] * [REST, 1, 1], held]),
    )
    return Draft(graph, np.cumsum(lengths), np.concatenate([[SETTLED], owners]))


def merge_within(draft: Draft, space: Space, compression: float, tolerance: float) -> Draft:
    """Make each chain a sample graph, at the threshold that gives that sample the compression."""
    nodes = np.arange(len(draft.owners))
    starts = np.searchsorted(draft.owners, draft.owners)
    lags = np.arange(1, min(math.ceil(_LOOK_BACK / (1 - compression)), _MOST_LOOK_BACK) + 1)
    places = (nodes - starts + 1)[:, None] - lags  # in the node's own sample, where rest is 0
    others = np.where(places > 0, nodes[:, None] - lags, places)
    values = _compare(draft, others, space)
    founders = [REST]
    for start, length in zip(*np.unique(starts[1:], return_counts=True), strict=True):
        own, poses = [REST, *range(start, start + length)], length + 1
        merged = MergeCandidates(places[own], values[own]).merge_to(
            (1 - compression) * poses, max(tolerance * poses, 0.5)
        )
        founders += [own[place] for place in merged[1:]]
    return _contract(draft, founders, consecutive=True)


def attach_to_base(base: RegionGraph, apexes: Indices, draft: Draft) -> Draft:
    """Join a draft, at rest, to a finished graph whose peaks are at the nodes `apexes`."""
    new = draft.graph
    nodes = np.concatenate([[REST], len(base.poses) + np.arange(len(new.poses) - 1)])
    members = np.column_stack([nodes[new.members[:, 0]], new.members[:, 1:] + [len(apexes), 0]])
    graph = RegionGraph(
        poses=np.vstack([base.poses, new.poses[1:]]),
        velocities=np.vstack([base.velocities, new.velocities[1:]]),
        dwells=np.concatenate([base.dwells, new.dwells[1:]]),
        edges=np.vstack([base.edges, nodes[new.edges]]),
        members=np.vstack([base.members, members]),
    )
    owners = np.concatenate([np.full(len(base.poses), SETTLED), draft.owners[1:]])
    return Draft(graph, np.concatenate([apexes, nodes[draft.apexes]]), owners)


def merge_across(draft: Draft, space: Space, compression: float, tolerance: float) -> Draft:
    """Merge the sample graphs, at the one threshold that gives the whole the compression."""
    owners, poses = draft.owners, int(draft.graph.members[:, 2].sum())
    wanted, slack = (1 - compression) * poses, max(tolerance * poses, 0.5)
    kept = np.count_nonzero(owners == SETTLED) + np.count_nonzero(owners[draft.apexes] != SETTLED)
    centred = draft.graph.poses - draft.graph.poses.mean(axis=0)
    projected = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -_TREE_DIMENSIONS:]
    tree, neighbours = KDTree(projected), _NEIGHBOURS
    while True:
        _, near = tree.query(projected, k=list(range(1, min(neighbours, len(owners)) + 1)))
        handicap = np.where(owners[near] == owners[:, None], _OWN_SAMPLE_HANDICAP, 1.0)
        choices = MergeCandidates(near, handicap * _compare(draft, near, space))
        # With too few candidates the threshold stops mattering, and unlike poses are merged.
        enough = len(set(choices.merge(np.inf))) - kept <= 0.7 * (wanted - kept)
        if enough or neighbours >= min(len(owners), _MOST_NEIGHBOURS):
            return _contract(draft, choices.merge_to(wanted, slack), consecutive=False)
        neighbours *= 2


def _compare(draft: Draft, others: Indices, space: Space) -> Floats:
    """Return each node's similarity to `others` (nodes, k); infinite for a later node or a peak."""
    nodes = np.arange(len(others))
    free = ~np.isin(nodes, draft.apexes)
    allowed = (others >= 0) & (others < nodes[:, None]) & free[np.maximum(others, 0)]
    rows, columns = np.nonzero(allowed & (free & (draft.owners != SETTLED))[:, None])
    # Single precision is plenty to rank by, and twice as fast.
    points = space.points(draft.graph.poses).astype(np.float32)
    headings = directions(space.points(draft.graph.velocities)).astype(np.float32)
    values = np.full(others.shape, np.inf)
    for start in range(0, len(rows), _PAIRS_AT_ONCE):
        a, k = rows[start : start + _PAIRS_AT_ONCE], columns[start : start + _PAIRS_AT_ONCE]
        b = others[a, k]
        values[a, k] = similarity(points[a], headings[a], points[b], headings[b])
    return values


def _contract(draft: Draft, founders: list[int], consecutive: bool) -> Draft:
    """Make one node of each founder and its followers.

    Dwells add up where the nodes are consecutive in one sample, and are averaged otherwise.
    """
    graph = draft.graph
    kept, nodes = np.unique(founders, return_inverse=True)
    old, peaks, counts = graph.members.T
    held = np.bincount(old, counts, len(nodes))
    mean = sparse.csr_matrix(
        (held / np.bincount(nodes, held)[nodes], (nodes, np.arange(len(nodes))))
    )
    # An offset runs against an onset; unless it is turned round, their velocities cancel.
    against = (graph.velocities * graph.velocities[founders]).sum(axis=1) < 0
    poses = mean @ graph.poses
    velocities = mean @ np.where(against[:, None], -graph.velocities, graph.velocities)
    dwells = (mean.sign() if consecutive else mean) @ graph.dwells
    poses[REST] = velocities[REST] = dwells[REST] = 0.0

    sources, sinks = nodes[graph.edges].T
    edges = _tally(sources, sinks, np.ones_like(sources))[:, :2]
    edges = edges[edges[:, 0] != edges[:, 1]]
    merged = RegionGraph(poses, velocities, dwells, edges, _tally(nodes[old], peaks, counts))
    return Draft(merged, nodes[draft.apexes], draft.owners[kept])


def _tally(firsts: Indices, seconds: Indices, counts: Indices) -> Indices:
    """Sum the counts of each distinct pair, as rows (pairs, 3) of first, second and sum."""
    summed = sparse.csr_matrix((counts, (firsts, seconds))).tocoo()
    return np.column_stack([summed.row, summed.col, summed.data]).astype(np.intp)
