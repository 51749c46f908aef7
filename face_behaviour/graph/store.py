"""The graph file: a NumPy .npz archive of plain arrays and one JSON header. See docs/graphs.md."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from face_behaviour.face import ibug
from face_behaviour.face.layout import Layout
from face_behaviour.face.rig import Rig
from face_behaviour.files.archive import Archive, Format, expect
from face_behaviour.files.text import PathLike
from face_behaviour.graph.model import MotionGraph, Peak, RegionGraph
from face_behaviour.graph.space import Space
from face_behaviour.graph.timing import SHARES, Timing

FORMAT = Format("face_behaviour.graph", 1, 512 * 2**20, "motion graph", "train")

_DURATIONS = (1e-9, 1e9)  # seconds
# Half precision keeps a pose to 0.05% of its size, far inside any tracker's noise.
_STORED_AS = {
    "poses": np.float16,
    "velocities": np.float16,
    "dwells": np.float32,
    "edges": np.int32,
    "members": np.int32,
}


def save(graph: MotionGraph, path: PathLike) -> None:
    """Write a graph."""
    space, layout = graph.space, graph.space.rig.layout
    header = {
        "kind": space.kind,
        "flat": space.flat,
        "layout": {**vars(layout), "matches": list(layout.matches.items())},
        "peaks": [
            {
                "label": peak.label,
                "clip": peak.clip,
                "nodes": peak.nodes,
                "after": peak.after,
                "onset": peak.onset.duration,
                "offset": peak.offset.duration if peak.offset else None,
            }
            for peak in graph.peaks
        ],
    }
    paces = [timing for peak in graph.peaks for timing in (peak.onset, peak.offset) if timing]
    arrays: dict[str, Any] = {
        "neutral": space.rig.neutral,
        "progress": np.array([timing.progress for timing in paces], dtype=np.float16),
    }
    for index, region in enumerate(graph.regions.values()):
        arrays |= {
            f"{name}_{index}": getattr(region, name).astype(kind)
            for name, kind in _STORED_AS.items()
        }
    FORMAT.save(path, header, arrays)


def load(path: PathLike) -> MotionGraph:
    """Read a graph, refusing by name a file that is foreign, damaged or newer."""
    with FORMAT.open(path) as archive:
        return _graph(archive.header, archive)


def _graph(header: Mapping[str, Any], arrays: Archive) -> MotionGraph:
    described = header["layout"]
    layout = Layout(
        name=str(described["name"]),
        points=tuple(described["points"]),
        regions={name: tuple(points) for name, points in described["regions"].items()},
        anchors=tuple(described["anchors"]),
        matches=dict(described["matches"]),
    )
    members = [point for points in layout.regions.values() for point in points]
    expect(
        _are_indices([*members, *layout.anchors, *layout.matches], len(layout.points)), "its layout"
    )
    expect(_are_indices(layout.matches.values(), ibug.COUNT), "its matches")
    expect(header["kind"] in ("landmarks", "blendshapes"), "its kind")
    neutral = arrays.floats("neutral", (len(layout.points), 3))
    space = Space(header["kind"], Rig(neutral, layout), bool(header["flat"]))
    expect(all(0 <= c.min() <= c.max() < space.size for c in space.regions.values()), "its regions")
    rows = header["peaks"]
    regions = {
        name: _region(arrays, index, len(columns), len(rows))
        for index, (name, columns) in enumerate(space.regions.items())
    }
    count = sum(1 + (row["offset"] is not None) for row in rows)
    curves = iter(arrays.floats("progress", (count, len(regions) + 1, len(SHARES))))

    def timing(duration: float) -> Timing:
        expect(_DURATIONS[0] < duration < _DURATIONS[1], "a duration")
        return Timing(float(duration), next(curves))

    peaks: list[Peak] = []
    for row in rows:
        nodes = tuple(map(int, row["nodes"]))
        placed = zip(nodes, regions.values(), strict=True)
        expect(all(0 <= node < len(region.poses) for node, region in placed), "a peak")
        expect(row["after"] is None or _are_indices([row["after"]], len(peaks)), "a transition")
        onset = timing(row["onset"])
        offset = None if row["offset"] is None else timing(row["offset"])
        peaks.append(Peak(str(row["label"]), str(row["clip"]), nodes, row["after"], onset, offset))
    return MotionGraph(space, regions, tuple(peaks))


def _are_indices(values: Iterable[object], count: int) -> bool:
    return all(type(value) is int and 0 <= value < count for value in values)


def _region(arrays: Archive, index: int, size: int, peaks: int) -> RegionGraph:
    count = len(arrays.array(f"dwells_{index}"))
    edges, members = (
        arrays.array(f"{name}_{index}").astype(np.intp) for name in ("edges", "members")
    )
    expect(members.min() >= 0 and bool((members[:, :2] < [count, peaks]).all()), "its members")
    expect(members.shape[1] == 3 and len(np.unique(members[:, 0])) == count, "its members")
    links = sparse.csr_matrix((np.ones(len(edges)), tuple(edges.T)), shape=(count, count))
    expect(connected_components(links, directed=False)[0] == 1, "its edges")
    return RegionGraph(
        arrays.floats(f"poses_{index}", (count, size)),
        arrays.floats(f"velocities_{index}", (count, size)),
        arrays.floats(f"dwells_{index}", (count,)),
        edges,
        members,
    )
