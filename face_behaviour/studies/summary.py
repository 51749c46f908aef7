"""What a graph holds, by label and by region."""

from __future__ import annotations

from typing import Any

import numpy as np

from face_behaviour.face import anatomy
from face_behaviour.graph.model import MotionGraph, Peak


def summary(graph: MotionGraph) -> dict[str, Any]:
    """Plain data, for JSON or a table."""
    labels = sorted({peak.label for peak in graph.peaks})
    return {
        "space": graph.space.kind,
        "clips": len({peak.clip for peak in graph.peaks}),
        "poses": graph.pose_count,
        "node_compression": graph.compression(),
        "shared_nodes": graph.shared_nodes(),
        "labels": {
            label: _label(graph, [p for p in graph.peaks if p.label == label]) for label in labels
        },
        "regions": {
            name: {
                "nodes": len(region.poses),
                "edges": len(region.edges),
                "compression": graph.compression(name),
                "shared_nodes": graph.shared_nodes(name),
            }
            for name, region in graph.regions.items()
        },
    }


def _label(graph: MotionGraph, peaks: list[Peak]) -> dict[str, float]:
    moved = graph.space.displacements(np.array([graph.pose(peak) for peak in peaks]))
    furthest = np.linalg.norm(moved.reshape(len(peaks), -1, 3), axis=2).max(axis=1)
    return {
        "peaks": len(peaks),
        "onset_seconds": float(np.median([peak.onset.duration for peak in peaks])),
        "largest_move_mm": float(np.median(furthest) / anatomy.MILLIMETRE),
        "offsets": sum(peak.offset is not None for peak in peaks),
        "transitions": sum(peak.after is not None for peak in peaks),
    }
