"""The `tracker` node: a camera's images in, faces and the attended person's place out."""

from __future__ import annotations

from contextlib import closing
from functools import partial
from threading import Lock, Thread
from typing import Any
from uuid import uuid4

from geometry_msgs.msg import PointStamped
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from face_behaviour import msg
from face_behaviour.core.errors import InputError
from face_behaviour.core.ros_names import topic_name
from face_behaviour.face.frame import ANGLES
from face_behaviour.nodes.camera_feed import CameraFeed, RawImage
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.hosting.host import to_array, to_header
from face_behaviour.nodes.main import NotAskedForError
from face_behaviour.runtime.conditions import File
from face_behaviour.runtime.messages import read_message, to_seconds
from face_behaviour.runtime.topics import TOPICS
from face_behaviour.tracking.aim import Aim, Camera, parse_position
from face_behaviour.tracking.detector import open_detector
from face_behaviour.tracking.mesh import SKIN_POINTS
from face_behaviour.tracking.tracker import Face, Tracker

_TUNABLE = ("field_of_view", "camera_tilt", "servo_lag")
_OTHER_CLOCK = 2.0  # seconds; a stamp that is further from the node's clock is not on that clock


class TrackerNode(FaceNode):
    """The callbacks only store. A thread of its own tracks, and skips what it has no time for.

    Args:
        topic: The camera's, if the parameter names none. With neither, the node does not start.
    """

    def __init__(self, topic: str | None = "camera", **options: Any) -> None:
        super().__init__("tracker", **options)
        self._worker: Thread | None = None
        declare = self.parameters.declare
        topic = declare("camera") or topic
        if topic is None:
            self.destroy_node()
            raise NotAskedForError("tracker: has no camera")
        numbers = {name: declare(name, partial(self._set_camera, name)) for name in _TUNABLE}
        camera = Camera(declare("mount"), parse_position(declare("camera_position")), **numbers)
        model, most, skin = declare("model") or None, declare("most_faces"), declare("skin_points")
        topic = topic_name(topic)
        self._detector, self._skin_names = open_detector(model, most), SKIN_POINTS if skin else ()
        self._tracker = Tracker(self._detector, f"face_{uuid4().hex[:8]}_", skin)  # new ids
        self._aim, self._attended = Aim(camera), ""
        self._aiming, self._warning = Lock(), Lock()
        self._failure: Exception | None = None
        # Made once: rclpy checks every field of each new message.
        self._faces, self._attended_at = msg.Faces(), PointStamped()
        self._spare: list[msg.Face] = []
        self._faces_out = self.create_publisher(msg.Faces, "faces", qos.EVENTS)
        self._attended_at_out = self.create_publisher(PointStamped, "attended_at", qos.FRAMES)
        self.listen(String, "attention", self._on_attention, qos.LATCHED)
        if camera.mount != "fixed":
            self.listen(JointState, "head", self._on_head, qos.SENSORS)
        self._failed = self.create_guard_condition(self._on_failure)
        self._feed = CameraFeed(self, topic)
        self.health.makes_frames = True
        self.health.limits_touched = lambda: {"skipped": self._feed.skipped}
        self.health.trouble = lambda: self._feed.trouble
        self._worker = Thread(target=self._work, name="tracker", daemon=True)
        self._worker.start()
        self.announce(files={"model": File.hashed(model)} if model else {})
        self.get_logger().info(f"watching {self._feed.topic}; mount: {camera.mount}")

    def warn(self, topic: str, text: str) -> None:
        """Warn, from either thread."""
        with self._warning:
            super().warn(topic, text)

    def destroy_node(self) -> None:
        """Let the thread finish its image first."""
        if self._worker:
            self._feed.close()
            self._worker.join()
        super().destroy_node()

    def _set_camera(self, name: str, value: float) -> None:
        with self._aiming:
            self._aim.retune(name, value)

    def _on_attention(self, message: String) -> None:
        self._attended = message.data

    def _on_head(self, message: JointState) -> None:
        sample = read_message(TOPICS["head"], message)
        if set(message.name).isdisjoint(ANGLES):
            raise InputError(f"it has none of the joints {', '.join(ANGLES)}")
        time = _trusted_time(sample.time, self.now())
        with self._aiming:
            self._aim.turned(time, sample.values.tolist())

    def _on_failure(self) -> None:
        if self._failure:
            raise self._failure

    def _work(self) -> None:
        try:
            with closing(self._detector):
                while raw := self._feed.take():
                    with self.refusing(self._feed.topic):
                        self._look(raw)
        except Exception as error:  # a fault must end the process, not leave the node blind
            self._failure = error
            self._failed.trigger()

    def _look(self, raw: RawImage) -> None:
        header, image = raw.unpack()
        height, width, _ = image.shape
        faces = self._tracker.track(image, raw.arrival)
        self._faces.header, self._faces.width, self._faces.height = header, width, height
        self._faces.faces = self._to_faces(faces)
        self._faces_out.publish(self._faces)
        self.health.tick()
        self.health.heard(self._faces)
        stamp = to_seconds(header.stamp)
        time = _trusted_time(stamp, raw.arrival)
        with self._aiming:
            target = self._aim.look(faces, width, height, time, self._attended)
        if target is not None:
            point = self._attended_at.point
            point.x, point.y, point.z = target.tolist()
            self._attended_at.header.stamp = (header if time == stamp else to_header(time)).stamp
            self._attended_at_out.publish(self._attended_at)

    def _to_faces(self, faces: list[Face]) -> list[msg.Face]:
        while len(self._spare) < len(faces):
            self._spare.append(msg.Face(extra_names=self._skin_names))
        for face, message in zip(faces, self._spare, strict=False):
            message.id, message.bridged = face.id, face.bridged
            message.xyz, message.extra_xy = to_array(face.landmarks), to_array(face.skin)
        return self._spare[: len(faces)]


def _trusted_time(stamp: float, arrival: float) -> float:
    """Return a message's stamp, or its arrival if the stamp is unset or from another clock."""
    return stamp if stamp and abs(stamp - arrival) < _OTHER_CLOCK else arrival
