"""The one vector that all layers work on: 52 weights, 5 angles, then what the rig cannot show.

A graph of landmarks holds more than 52 weights can say. That rest is kept as landmark offsets
on top of the rig's own, so a layer need only change a weight, and the landmarks follow.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.face import arkit
from face_behaviour.face.frame import CHANNELS
from face_behaviour.face.gaze import gaze_angles
from face_behaviour.graph.space import Space

WEIGHTS = slice(0, arkit.COUNT)
ANGLES = slice(arkit.COUNT, len(CHANNELS))
GAZE = slice(len(CHANNELS) - 2, len(CHANNELS))
DETAIL = slice(len(CHANNELS), None)


def size(space: Space) -> int:
    """How many channels a graph with this space needs."""
    return len(CHANNELS) + (space.size if space.kind == "landmarks" else 0)


def from_poses(poses: Floats, space: Space) -> Floats:
    """A graph's poses (frames, size) as channels (frames, channels)."""
    channels = np.zeros((len(poses), size(space)))
    channels[:, WEIGHTS] = space.weights(poses)
    if space.kind == "landmarks":
        channels[:, DETAIL] = poses - channels[:, WEIGHTS] @ space.rig.shapes
    return channels


def to_pose(channels: Floats, space: Space) -> Floats:
    """Channels as a pose of the graph."""
    if space.kind == "landmarks":
        return np.asarray(channels[DETAIL] + channels[WEIGHTS] @ space.rig.shapes, dtype=float)
    return channels[WEIGHTS].copy()


def from_names(values: Mapping[str, float], space: Space) -> Floats:
    """Named blendshapes and angles as channels. An `eyeLook` weight becomes gaze."""
    channels = np.zeros(size(space))
    for name, value in values.items():
        channels[CHANNELS.index(name)] = value
    channels[GAZE] += gaze_angles(channels[WEIGHTS])
    channels[arkit.GAZE] = 0.0
    return channels
