"""Building one region's graph: a small graph for each sample, then all of them merged."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from face_behaviour.arrays import Floats, Indices, Mask
from face_behaviour.graph import threshold
from face_behaviour.graph.model import REST, RegionGraph
from face_behaviour.graph.samples import Sample
from face_behaviour.graph.similarity import directions, similarity
from face_behaviour.graph.space import Space

_LOOK_BACK = 48  # poses before it in its sample that a pose is compared with
_NEIGHBOURS = 24  # candidates that the KD-tree finds for each node, at first
_MOST_NEIGHBOURS = 768
_TREE_DIMENSIONS = 8  # principal components that it searches; in more it is no faster than a scan
_PAIRS_AT_ONCE = 20_000

# A sample's own next node is nearly always nearer than any of another sample's, yet only merges
# across samples make new motion possible. So in the second stage it counts as this much further.
_OWN_SAMPLE_HANDICAP = 10.0


@dataclass(frozen=True, eq=False)
class Course:
    """A sample's cleaned poses, one after another.

    Attributes:
        poses: (frames, size).
        velocities: (frames, size) per second.
        steps: (frames,) seconds since the pose before.
        peaks: (frames,) index of the peak that each pose leads to.
        apexes: The frames that are those peaks.
    """

    poses: Floats
    velocities: Floats
    steps: Floats
    peaks: Indices
    apexes: Indices

    @classmethod
    def of(cls, sample: Sample, first_peak: int) -> Course:
        """Lay a sample's moves end to end, and number its peaks from `first_peak`."""
        moves = sample.moves
        poses = np.vstack([moves[0].cleaned.start, *(m.cleaned.at(m.times[1:]) for m in moves)])
        steps = np.concatenate([[0.0], *(np.diff(move.times) for move in moves)])
        velocities = np.zeros_like(poses)
        velocities[1:] = np.diff(poses, axis=0) / steps[1:, None]
        apexes = np.cumsum([len(move.times) - 1 for move in moves])
        peaks = first_peak + np.searchsorted(apexes, np.arange(len(poses)))
        return cls(poses, velocities, steps, peaks, apexes)


def sample_graph(
    course: Course, region: str, space: Space, compression: float, tolerance: float
) -> tuple[RegionGraph, Indices]:
    """One sample's graph in one region, at its own threshold, and the nodes of its peaks."""
    columns, count = space.regions[region], len(course.poses)
    frames = np.arange(count)
    chain = RegionGraph(
        poses=course.poses[:, columns],
        velocities=course.velocities[:, columns],
        dwells=course.steps,
        edges=np.column_stack([frames[:-1], frames[1:]]),
        members=np.column_stack([frames, course.peaks, np.ones_like(frames)]),
    )
    earlier = frames[:, None] - np.arange(1, min(count, _LOOK_BACK + 1))
    values = _compare(chain, earlier, np.isin(frames, course.apexes), space)
    choices = threshold.candidates(earlier, values)
    founders = threshold.merge_to(choices, (1 - compression) * count, max(tolerance * count, 0.5))
    graph, nodes = _contract(chain, founders, consecutive=True)
    return graph, nodes[course.apexes]


def merge_graphs(
    graphs: Sequence[tuple[RegionGraph, Indices]],
    space: Space,
    compression: float,
    tolerance: float,
    settled: int = 1,
) -> tuple[RegionGraph, Indices]:
    """Graphs and their peaks' nodes as one, with `1 - compression` nodes for each recorded pose.

    The first `settled` nodes of the first graph are kept apart from each other.
    """
    union, apexes = _union(graphs)
    count, poses = len(union.poses), int(union.members[:, 2].sum())
    is_peak = np.isin(np.arange(count), apexes)
    owner = np.repeat(np.arange(-1, len(graphs)), [1, *(len(g.poses) - 1 for g, _ in graphs)])
    kept = np.count_nonzero(is_peak[settled:]) + settled  # whatever the threshold
    centred = union.poses - union.poses.mean(axis=0)
    _, axes = np.linalg.eigh(centred.T @ centred)
    projected = centred @ axes[:, -_TREE_DIMENSIONS:]
    tree = KDTree(projected)
    wanted, slack = (1 - compression) * poses, max(tolerance * poses, 0.5)
    neighbours = _NEIGHBOURS
    while True:
        _, near = tree.query(projected, k=list(range(1, min(neighbours, count) + 1)))
        near[:settled] = -1
        handicap = np.where(owner[near] == owner[:, None], _OWN_SAMPLE_HANDICAP, 1.0)
        choices = threshold.candidates(near, handicap * _compare(union, near, is_peak, space))
        fewest = len(set(threshold.merge(choices, np.inf)))
        # With too few candidates the threshold stops mattering, and unlike poses are merged.
        if fewest - kept <= 0.7 * (wanted - kept) or neighbours >= min(count, _MOST_NEIGHBOURS):
            break
        neighbours *= 2
    graph, nodes = _contract(union, threshold.merge_to(choices, wanted, slack), consecutive=False)
    return graph, nodes[apexes]


def _union(graphs: Sequence[tuple[RegionGraph, Indices]]) -> tuple[RegionGraph, Indices]:
    """Graphs side by side, joined only at rest, and the nodes of all their peaks."""
    edges, members, apexes, offset = [], [], [], 0
    for graph, peaks in graphs:
        renamed = np.concatenate([[REST], offset + np.arange(1, len(graph.poses))])
        edges.append(renamed[graph.edges])
        members.append(np.column_stack([renamed[graph.members[:, 0]], graph.members[:, 1:]]))
        apexes.append(renamed[peaks])
        offset += len(graph.poses) - 1

    def stacked(field: str) -> Floats:
        parts = [getattr(graph, field) for graph, _ in graphs]
        return np.concatenate([parts[0][:1], *(part[1:] for part in parts)])

    union = RegionGraph(
        stacked("poses"),
        stacked("velocities"),
        stacked("dwells"),
        np.vstack(edges),
        np.vstack(members),
    )
    return union, np.concatenate(apexes)


def _compare(graph: RegionGraph, others: Indices, is_peak: Mask, space: Space) -> Floats:
    """Each node's similarity to `others` (nodes, k); infinite to a later node, and for a peak."""
    nodes = np.arange(len(others))[:, None]
    allowed = (others >= 0) & (others < nodes) & ~is_peak[:, None] & ~is_peak[others]
    points, headings = space.points(graph.poses), directions(space.points(graph.velocities))
    values = np.full(others.shape, np.inf)
    rows, columns = np.nonzero(allowed)
    for start in range(0, len(rows), _PAIRS_AT_ONCE):
        a, k = rows[start : start + _PAIRS_AT_ONCE], columns[start : start + _PAIRS_AT_ONCE]
        b = others[a, k]
        values[a, k] = similarity(points[a], headings[a], points[b], headings[b])
    return values


def _contract(
    graph: RegionGraph, founders: list[int], consecutive: bool
) -> tuple[RegionGraph, Indices]:
    """Make one node of each founder and its followers. Also returns each old node's new number.

    Dwells add up where the nodes are consecutive in one sample, and are averaged otherwise.
    """
    kept, nodes = np.unique(founders, return_inverse=True)
    held = np.bincount(graph.members[:, 0], graph.members[:, 2], len(nodes))
    share = held / np.bincount(nodes, held)[nodes]
    mean = sparse.csr_matrix((share, (nodes, np.arange(len(nodes)))))
    # An offset runs against an onset; unless it is turned round, their velocities cancel.
    against = (graph.velocities * graph.velocities[founders]).sum(axis=1) < 0
    poses = mean @ graph.poses
    velocities = mean @ np.where(against[:, None], -graph.velocities, graph.velocities)
    dwells = (mean.sign() if consecutive else mean) @ graph.dwells
    poses[REST] = velocities[REST] = dwells[REST] = 0.0

    links = np.unique(nodes[graph.edges] @ [len(kept), 1])
    edges = np.column_stack(np.divmod(links, len(kept)))
    peak_count = int(graph.members[:, 1].max()) + 1
    pairs, row = np.unique(
        nodes[graph.members[:, 0]] * peak_count + graph.members[:, 1], return_inverse=True
    )
    members = np.column_stack(
        [*np.divmod(pairs, peak_count), np.bincount(row, graph.members[:, 2])]
    )
    merged = RegionGraph(
        poses, velocities, dwells, edges[edges[:, 0] != edges[:, 1]], members.astype(np.intp)
    )
    return merged, nodes
