"""Stands in for tf2_ros where that is not installed. It answers only for the latest time.

It behaves as Humble's tf2 does (geometry2 0.25.8), which is the harder case: the buffer never
clears itself. Where tf2 is missing so is tf2_msgs, so each transform is a message of its own.
"""

import numpy as np
from geometry_msgs.msg import Quaternion, Transform, TransformStamped, Vector3
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.time import Time
from scipy.spatial.transform import Rotation

_MOVING = QoSProfile(depth=100)
_STATIC = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class TransformException(Exception):  # noqa: N818 - tf2's name
    pass


class Buffer:
    def __init__(self):
        self._moving, self._static = {}, {}  # by the child's name

    def set_transform(self, link, _authority):
        both = link, self._moving.get(link.child_frame_id, link)
        self._moving[link.child_frame_id] = max(both, key=lambda t: Time.from_msg(t.header.stamp))

    def set_transform_static(self, link, _authority):
        self._static[link.child_frame_id] = link

    def clear(self):
        self._moving.clear()

    def can_transform(self, target, source, _time):
        return self._pose(target)[0] == self._pose(source)[0]

    def lookup_transform(self, target, source, time):
        if not self.can_transform(target, source, time):
            raise TransformException(f"{target} and {source} are not connected")
        pose = np.linalg.solve(self._pose(target)[1], self._pose(source)[1])
        shift = dict(zip("xyz", pose[:3, 3].tolist(), strict=True))
        turn = dict(zip("xyzw", Rotation.from_matrix(pose[:3, :3]).as_quat().tolist(), strict=True))
        return TransformStamped(
            transform=Transform(translation=Vector3(**shift), rotation=Quaternion(**turn))
        )

    def _pose(self, frame):
        """The root of a frame's tree, and the matrix that takes points there."""
        pose = np.eye(4)
        while link := self._moving.get(frame) or self._static.get(frame):
            shift, turn, step = link.transform.translation, link.transform.rotation, np.eye(4)
            step[:3, :3] = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).as_matrix()
            step[:3, 3] = shift.x, shift.y, shift.z
            pose, frame = step @ pose, link.header.frame_id
        return frame, pose


class TransformListener:
    def __init__(self, buffer, node):
        node.create_subscription(
            TransformStamped, "/tf", lambda link: buffer.set_transform(link, ""), _MOVING
        )
        node.create_subscription(
            TransformStamped, "/tf_static", lambda t: buffer.set_transform_static(t, ""), _STATIC
        )


class TransformBroadcaster:
    def __init__(self, node):
        self.sendTransform = node.create_publisher(TransformStamped, "/tf", _MOVING).publish


class StaticTransformBroadcaster:
    def __init__(self, node):
        self.sendTransform = node.create_publisher(TransformStamped, "/tf_static", _STATIC).publish
