"""A trained graph: one directed graph of poses for each region, and the peaks that tie them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from face_behaviour.core.arrays import Floats, Indices
from face_behaviour.core.names import NEUTRAL
from face_behaviour.files.shipped import shipped
from face_behaviour.files.text import PathLike
from face_behaviour.graph.space import Space
from face_behaviour.graph.timing import Timing

REST = 0  # the node, in every region, of the face at rest


@dataclass(frozen=True, eq=False)
class RegionGraph:
    """The poses of one region, and which may follow which (Serra 2017, 3.4).

    Attributes:
        poses: (nodes, size): the mean of the poses merged into each node.
        velocities: (nodes, size) per second: their mean velocity.
        dwells: (nodes,) seconds that a recording spent in the node, on average.
        edges: (edges, 2): a node, and one that followed it in a recording.
        members: (rows, 3): a node, a peak, and how many poses on the way to it the node holds.
    """

    poses: Floats
    velocities: Floats
    dwells: Floats
    edges: Indices
    members: Indices


@dataclass(frozen=True, eq=False)
class Peak:
    """The apex of one recorded expression. It is never merged with another.

    Attributes:
        clip: The name of the clip that showed it.
        nodes: Its node in each region.
        after: The index of the peak that it followed directly, or None if it rose from rest.
        onset: The pace at which it was reached.
        offset: The pace at which it returned to rest, if that was recorded.
    """

    label: str
    clip: str
    nodes: tuple[int, ...]
    after: int | None
    onset: Timing
    offset: Timing | None


@dataclass(frozen=True, eq=False)
class MotionGraph:
    """All that synthesis needs. It never changes, so any number of characters can share one."""

    space: Space
    regions: dict[str, RegionGraph]
    peaks: tuple[Peak, ...]

    @staticmethod
    def load(path: PathLike | None = None) -> MotionGraph:
        """Read a graph file, or the built-in synthetic graph."""
        from face_behaviour.graph import store  # noqa: PLC0415 - it imports this module

        return store.load(path or shipped("synthetic_graph.npz"))

    def save(self, path: PathLike) -> None:
        """Write the graph. If that fails, a file already at `path` is left as it was."""
        from face_behaviour.graph import store  # noqa: PLC0415 - it imports this module

        store.save(self, path)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The expressions that it can show. Neutral is always one."""
        return (NEUTRAL, *sorted({peak.label for peak in self.peaks} - {NEUTRAL}))

    @property
    def pose_count(self) -> int:
        """How many recorded poses went into each region."""
        return int(next(iter(self.regions.values())).members[:, 2].sum())

    def pose(self, peak: Peak) -> Floats:
        """The whole face (size,) at a peak."""
        pose = np.zeros(self.space.size)
        for (name, region), node in zip(self.regions.items(), peak.nodes, strict=True):
            pose[self.space.regions[name]] = region.poses[node]
        return pose

    def compression(self, region: str | None = None) -> float:
        """1 - nodes / poses, of one region or as the mean of all."""
        counts = [len(self.regions[name].poses) for name in ([region] if region else self.regions)]
        return 1.0 - float(np.mean(counts)) / self.pose_count

    def shared_nodes(self, region: str | None = None) -> float:
        """The share of nodes that hold poses of several clips, in one region or on average."""
        _, clips = np.unique([peak.clip for peak in self.peaks], return_inverse=True)
        shares = []
        for name in [region] if region else self.regions:
            nodes, peaks, _ = self.regions[name].members.T
            pairs = np.unique(np.column_stack([nodes, clips[peaks]]), axis=0)
            shares.append((np.bincount(pairs[:, 0]) > 1).mean())
        return float(np.mean(shares))
