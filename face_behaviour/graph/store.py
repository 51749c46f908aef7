"""The graph file: a NumPy .npz archive of plain arrays and one JSON header. See docs/graphs.md."""

from __future__ import annotations

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from face_behaviour.errors import FileError
from face_behaviour.face.layout import Layout
from face_behaviour.face.rig import Rig
from face_behaviour.files.atomic import replacing
from face_behaviour.files.text import PathLike, read_bytes
from face_behaviour.graph.model import MotionGraph, Peak, RegionGraph
from face_behaviour.graph.space import Space
from face_behaviour.graph.timing import SHARES, Timing

FORMAT = "face_behaviour.graph"
VERSION = 1
LARGEST_GRAPH = 512 * 2**20  # bytes, packed or unpacked

Arrays = Mapping[str, NDArray[Any]]

# Half precision keeps a pose to 0.05% of its size, far inside any tracker's noise.
_STORED_AS = {
    "poses": np.float16,
    "velocities": np.float16,
    "dwells": np.float32,
    "edges": np.int32,
    "members": np.int32,
}
_DAMAGE = (
    *(KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError, MemoryError),
    *(EOFError, OSError, RuntimeError, zipfile.BadZipFile, zlib.error),
)


def save(graph: MotionGraph, path: PathLike) -> None:
    """Write a graph."""
    space, layout = graph.space, graph.space.rig.layout
    header = {
        "format": FORMAT,
        "version": VERSION,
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
        "header": np.frombuffer(json.dumps(header).encode(), dtype=np.uint8),
        "neutral": space.rig.neutral,
        "progress": np.array([timing.progress for timing in paces], dtype=np.float16),
    }
    for index, region in enumerate(graph.regions.values()):
        arrays |= {
            f"{name}_{index}": getattr(region, name).astype(kind)
            for name, kind in _STORED_AS.items()
        }
    with replacing(path) as stream:
        np.savez_compressed(stream, **arrays)


def load(path: PathLike) -> MotionGraph:
    """Read a graph, refusing by name a file that is foreign, damaged or newer."""
    content = read_bytes(path, LARGEST_GRAPH)
    foreign = FileError(path, "is not a motion graph; make one with `face-behaviour train`")
    if not content.startswith(b"PK"):
        raise foreign
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            if sum(entry.file_size for entry in archive.zip.infolist()) > LARGEST_GRAPH:
                raise FileError(path, f"unpacks to more than {LARGEST_GRAPH // 2**20} MiB")
            header = json.loads(archive["header"].tobytes()) if "header" in archive else {}
            if header.get("format") != FORMAT:
                raise foreign
            if header["version"] > VERSION:
                raise FileError(
                    path,
                    f"is a graph of format version {header['version']}, newer than this release "
                    f"reads ({VERSION}); upgrade face_behaviour",
                )
            return _graph(header, archive)
    except _DAMAGE as error:
        problem = f"is truncated or damaged ({error}); copy it again, or train it again"
        raise FileError(path, problem) from None


def _graph(header: Mapping[str, Any], arrays: Arrays) -> MotionGraph:
    described = header["layout"]
    layout = Layout(
        name=str(described["name"]),
        points=tuple(described["points"]),
        regions={name: tuple(points) for name, points in described["regions"].items()},
        anchors=tuple(described["anchors"]),
        matches=dict(described["matches"]),
    )
    _expect(header["kind"] in ("landmarks", "blendshapes"), "its kind")
    neutral = _floats(arrays, "neutral", (len(layout.points), 3))
    space = Space(header["kind"], Rig(neutral, layout), bool(header["flat"]))
    _expect(
        all(0 <= c.min() <= c.max() < space.size for c in space.regions.values()), "its regions"
    )
    rows = header["peaks"]
    regions = {
        name: _region(arrays, index, len(columns), len(rows))
        for index, (name, columns) in enumerate(space.regions.items())
    }
    count = sum(1 + (row["offset"] is not None) for row in rows)
    curves = iter(_floats(arrays, "progress", (count, len(regions) + 1, len(SHARES))))

    def timing(duration: float) -> Timing:
        _expect(0 < duration < np.inf, "a duration")
        return Timing(float(duration), next(curves))

    peaks: list[Peak] = []
    for row in rows:
        nodes = tuple(map(int, row["nodes"]))
        placed = zip(nodes, regions.values(), strict=True)
        _expect(all(0 <= node < len(region.poses) for node, region in placed), "a peak")
        _expect(row["after"] is None or row["after"] in range(len(peaks)), "a transition")
        onset = timing(row["onset"])
        offset = None if row["offset"] is None else timing(row["offset"])
        peaks.append(Peak(str(row["label"]), str(row["clip"]), nodes, row["after"], onset, offset))
    return MotionGraph(space, regions, tuple(peaks))


def _region(arrays: Arrays, index: int, size: int, peaks: int) -> RegionGraph:
    count = len(arrays[f"dwells_{index}"])
    edges, members = (arrays[f"{name}_{index}"].astype(np.intp) for name in ("edges", "members"))
    _expect(members.min() >= 0 and bool((members[:, :2] < [count, peaks]).all()), "its members")
    _expect(members.shape[1] == 3 and len(np.unique(members[:, 0])) == count, "its members")
    links = sparse.csr_matrix((np.ones(len(edges)), tuple(edges.T)), shape=(count, count))
    _expect(connected_components(links, directed=False)[0] == 1, "its edges")
    return RegionGraph(
        _floats(arrays, f"poses_{index}", (count, size)),
        _floats(arrays, f"velocities_{index}", (count, size)),
        _floats(arrays, f"dwells_{index}", (count,)),
        edges,
        members,
    )


def _floats(arrays: Arrays, name: str, shape: tuple[int, ...]) -> NDArray[np.float64]:
    values = arrays[name].astype(np.float64)
    _expect(values.shape == shape and bool(np.isfinite(values).all()), name)
    return values


def _expect(holds: bool, part: str) -> None:
    if not holds:
        raise ValueError(f"{part} cannot be right")
