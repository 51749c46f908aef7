"""The face as markers for RViz."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np
from geometry_msgs.msg import Point, Pose, Quaternion, Vector3
from rclpy.node import Node
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from face_behaviour.animation.target import FACE_FRAME
from face_behaviour.core.arrays import Floats
from face_behaviour.face import ibug
from face_behaviour.face.frame import Frame, quaternion
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.host import to_header

_PERIOD = 1 / 31  # seconds; RViz draws 30 times a second
_EYEBALL = 0.012  # metres of radius

_OUTLINES = (
    *(ibug.JAW, ibug.RIGHT_BROW, ibug.LEFT_BROW, ibug.NOSE[:4], ibug.NOSE[4:]),
    *(ibug.RIGHT_UPPER_LID, ibug.RIGHT_LOWER_LID, ibug.LEFT_UPPER_LID, ibug.LEFT_LOWER_LID),
    *(ibug.UPPER_LIP_OUTER, ibug.UPPER_LIP_INNER, ibug.LOWER_LIP_OUTER, ibug.LOWER_LIP_INNER),
)
_SEGMENTS = [point for outline in _OUTLINES for pair in pairwise(outline) for point in pair]
_SKIN, _IRIS = (0.96, 0.79, 0.64), (0.24, 0.6, 0.7)


class FaceMarkers:
    """Publishes `markers`. They are made only while someone subscribes."""

    def __init__(self, node: Node) -> None:
        self._publisher = node.create_publisher(MarkerArray, "markers", qos.FRAMES)
        self._last = -np.inf

    def show(self, frame: Frame) -> None:
        """Publish a frame, unless nobody looks or the last is still fresh."""
        if 0 <= frame.time - self._last < _PERIOD or not self._publisher.get_subscription_count():
            return
        self._last = frame.time
        x, y, z, w = quaternion(frame.head)
        place = {
            "header": to_header(frame.time, FACE_FRAME),
            "pose": Pose(orientation=Quaternion(x=x, y=y, z=z, w=w)),
        }
        if len(frame.landmarks) == ibug.COUNT:
            markers = [
                _marker(
                    "outline", Marker.LINE_LIST, frame.landmarks[_SEGMENTS], 0.0015, _SKIN, place
                ),
                _marker("irises", Marker.SPHERE_LIST, _irises(frame), 0.007, _IRIS, place),
            ]
        else:
            markers = [
                _marker("landmarks", Marker.SPHERE_LIST, frame.landmarks, 0.004, _SKIN, place)
            ]
        self._publisher.publish(MarkerArray(markers=markers))


def _irises(frame: Frame) -> Floats:
    """The centres of the eyes that are open."""
    eyes = frame.landmarks[list(ibug.EYES)].reshape(2, 6, 3)
    look = np.array([0.0, np.sin(frame.gaze[0]), -np.sin(frame.gaze[1])]) * _EYEBALL
    shut = np.array([frame.blendshapes[f"eyeBlink{side}"] for side in ("Right", "Left")]) > 0.7
    return np.asarray(eyes[~shut][:, [0, 3]].mean(axis=1) + look)


def _marker(
    name: str,
    kind: int,
    points: Floats,
    size: float,
    colour: tuple[float, ...],
    place: dict[str, Any],
) -> Marker:
    red, green, blue = colour
    round_ = size if kind == Marker.SPHERE_LIST else 0.0  # RViz warns of a line's unused scales
    return Marker(
        ns=name,
        type=kind,
        action=Marker.ADD if len(points) else Marker.DELETE,
        points=[Point(x=x, y=y, z=z) for x, y, z in points.tolist()],
        scale=Vector3(x=size, y=round_, z=round_),
        color=ColorRGBA(r=red, g=green, b=blue, a=1.0),
        **place,
    )
