"""Chapter 3 of Serra 2017 as it is printed, as a baseline.

It is plain, not slowed down: each pose is compared with all nodes in one NumPy call, the curve
fits have their Jacobian and a good first guess, and the threshold moves by Eq. 3.4. It gets clips
that are aligned already, and it leaves out the Procrustes step of merging; both are in its favour.
Coordinates are pixels on a face 270 wide, which its least step of 1 assumes.
"""

from __future__ import annotations

import copy
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from scipy.optimize import leastsq
from scipy.signal import savgol_filter
from scipy.sparse.csgraph import dijkstra
from scipy.special import expit

from face_behaviour.core.arrays import Floats
from face_behaviour.face.layout import IBUG68

FACE_WIDTH = 270.0
SAMPLE, MERGE = (0.7, 0.1), (0.7, 0.2)  # compression and tolerance: Table 3.4, row 14
FIRST_THRESHOLD, FIRST_STEP, LEAST_STEP = 1.0, 4.0, 1.0  # the first is for each landmark
warnings.filterwarnings("ignore", "Number of calls to function")  # a coordinate that is all noise

REGIONS = [list(points) for points in IBUG68.regions.values()]


def fit_sigmoids(poses: Floats) -> Floats:
    """Eq. 3.1 and 3.2, for each coordinate of displacements (frames, landmarks, 3)."""
    x, columns = np.arange(len(poses), dtype=float), poses.reshape(len(poses), -1).T
    if len(x) < 3:
        return poses

    def residuals(b: Floats, y: Floats) -> Floats:
        return b[0] * expit(b[1] * (x - b[2])) - y

    def jacobian(b: Floats, _y: Floats) -> Floats:
        s = expit(b[1] * (x - b[2]))
        slope = b[0] * s * (1 - s)
        return np.array([s, slope * (x - b[2]), -slope * b[1]])

    fitted = []
    for y in columns:
        guess = [y[-1], 8 / len(x), x[np.abs(y - y[-1] / 2).argmin()]]
        b, _ = leastsq(residuals, guess, (y,), jacobian, col_deriv=True)
        fitted.append(residuals(b, y) + y)
    return np.array(fitted).T.reshape(poses.shape)


def similarity(a: Floats, a_velocity: Floats, b: Floats, b_velocity: Floats) -> Floats:
    """Eq. 3.3, with λ = 1."""
    speeds = np.linalg.norm(a_velocity, axis=-1) * np.linalg.norm(b_velocity, axis=-1)
    influence = 1 - np.abs((a_velocity * b_velocity).sum(axis=-1)) / np.maximum(speeds, 1e-12)
    return (np.linalg.norm(a - b, axis=-1) * (1 + influence)).sum(axis=-1)


@dataclass
class Graph:
    """One region. `held` counts the poses in a node, and `visits` the runs of them."""

    poses: Floats
    velocities: Floats
    held: list[float] = field(default_factory=lambda: [1.0])
    visits: list[int] = field(default_factory=lambda: [1])
    edges: set[tuple[int, int]] = field(default_factory=set)
    course: list[int] = field(default_factory=list)  # of the last sequence that was added

    def absorb(
        self, poses: Floats, velocities: Floats, held: list[float], threshold: float
    ) -> Graph:
        """Algorithm 1: a copy, with a sequence of poses merged in."""
        graph = Graph(
            *map(copy.copy, (self.poses, self.velocities, self.held, self.visits, self.edges))
        )
        last = 0
        for pose, velocity, count in zip(poses, velocities, held, strict=True):
            values = similarity(graph.poses, graph.velocities, pose, velocity)
            node = int(values.argmin())
            if values[node] < threshold:
                share = count / (graph.held[node] + count) if node else 0.0
                graph.poses[node] += share * (pose - graph.poses[node])
                graph.velocities[node] += share * (velocity - graph.velocities[node])
                graph.held[node] += count
                graph.visits[node] += node != last
            else:
                node = len(graph.poses)
                graph.poses = np.concatenate([graph.poses, [pose]])
                graph.velocities = np.concatenate([graph.velocities, [velocity]])
                graph.held.append(count)
                graph.visits.append(1)
            if node != last:
                graph.edges.add((last, node))
            graph.course.append(last := node)
        return graph


def search(
    make: Callable[[float], Graph], before: Graph, items: int, goal: tuple[float, float]
) -> Graph:
    """Eq. 3.4: step the threshold until the compression is within its tolerance."""
    threshold, step, direction, turned = (
        FIRST_THRESHOLD * before.poses.shape[1],
        FIRST_STEP,
        0,
        False,
    )
    while True:
        graph = make(threshold)
        miss = goal[0] - (1 - (len(graph.poses) - len(before.poses)) / items)
        turned = turned or direction == -np.sign(miss)
        step, direction = step / 2 if turned else step, np.sign(miss)
        if abs(miss) <= goal[1] or step < LEAST_STEP or threshold <= 0:
            return graph
        threshold += direction * step


class Thesis:
    """The region graphs of clips, each displacements (frames, 68, 3) from neutral to a peak."""

    def __init__(self, clips: list[Floats]) -> None:
        self.cleaned = [fit_sigmoids(clip) for clip in clips]
        self.graphs, self._sinks, self._costs = [], [], []
        for points in REGIONS:
            graph, sinks = self._build([clip[:, points] for clip in self.cleaned])
            a, b = np.array(sorted(graph.edges)).T
            costs = similarity(
                graph.poses[a], graph.velocities[a], graph.poses[b], graph.velocities[b]
            )
            self._costs.append(
                sparse.csr_matrix((costs + 1e-9, (a, b)), shape=(len(graph.poses),) * 2)
            )
            self.graphs.append(graph)
            self._sinks.append(sinks)

    @staticmethod
    def _build(clips: list[Floats]) -> tuple[Graph, list[int]]:
        empty = final = Graph(np.zeros_like(clips[0][:1]), np.zeros_like(clips[0][:1]))
        sinks = []
        for clip in clips:
            parts = clip[1:], np.diff(clip, axis=0), [1.0] * (len(clip) - 1)
            own = search(lambda t, parts=parts: empty.absorb(*parts, t), empty, len(clip), SAMPLE)
            if len(own.poses) > 1:
                parts = own.poses[1:], own.velocities[1:], own.held[1:]
                final = search(
                    lambda t, f=final, p=parts: f.absorb(*p, t), final, len(own.poses), MERGE
                )
            sinks.append(final.course[own.course[-1] - 1] if own.course[-1] else 0)
        return final, sinks

    def synthesise(self, clip: int) -> Floats:
        """Section 3.5: from neutral to one clip's peak."""
        motion = np.zeros_like(self.cleaned[clip])
        for points, graph, sinks, costs in zip(
            REGIONS, self.graphs, self._sinks, self._costs, strict=True
        ):
            _, before = dijkstra(costs, indices=0, return_predecessors=True)
            path = [sinks[clip]]
            while path[0] > 0:
                path.insert(0, before[path[0]])
            poses = [graph.poses[0]]
            for previous, node, following in zip(
                path, path[1:], [*path[2:], path[-1]], strict=False
            ):
                around = graph.poses[[previous, node, following]]
                count = max(1, round(graph.held[node] / graph.visits[node]))
                for offset in np.arange(count) - (count - 1) / 2:
                    pose = graph.poses[node] + offset * graph.velocities[node]
                    poses.append(np.clip(pose, around.min(axis=0), around.max(axis=0)))
            place = np.linspace(0, len(poses) - 1, len(motion))
            below, part = place.astype(int), (place % 1)[:, None, None]
            padded = np.array([*poses, poses[-1]])
            motion[:, points] = padded[below] * (1 - part) + padded[below + 1] * part
        return fit_sigmoids(savgol_filter(motion, 5, 2, axis=0) if len(motion) >= 5 else motion)
