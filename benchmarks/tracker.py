"""The tracker node beside bare MediaPipe, on the same frames.

The cost is the CPU time of a whole process, all threads, for each frame that it looked at. The
node's includes DDS, rclpy, decoding and publishing. The two take turns, a second at a time.
Both get their frames at a camera's pace, and both have room for the same number of faces.
With --skin-points, the node also follows those, by optical flow.
"""

from __future__ import annotations

import io
import os
import sys
import time
from array import array
from pathlib import Path
from typing import Any

import harness
import numpy as np
from PIL import Image as Picture

from face_behaviour.nodes.hosting.loopback import LAST_DOMAIN, loopback

os.environ.update(loopback(1 + os.getpid() % LAST_DOMAIN))
sys.path.append(str(Path(__file__).resolve().parent.parent / "test"))

import rclpy
from ament_index_python import get_package_prefix
from kit import film
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import CompressedImage, Image

from face_behaviour import msg
from face_behaviour.nodes.hosting import qos
from face_behaviour.tracking.detector import MOST_FACES
from face_behaviour.tracking.libraries import hushed, mediapipe, opencv

WIDTH, HEIGHT, FPS, ROUNDS = 640, 480, 30, 6
TARGET = 1.25
SKIN_POINTS = "--skin-points" in sys.argv


def node_seconds(pid: int) -> float:
    """The CPU time of another process, from the clock that Linux keeps for it."""
    return time.clock_gettime(~pid << 3 | 2)


def as_message(frame: Any, jpeg: bool) -> Any:
    """A frame as a camera driver sends it."""
    if jpeg:
        Picture.fromarray(frame).save(stream := io.BytesIO(), "JPEG", quality=90)
        return CompressedImage(format="jpeg", data=array("B", stream.getvalue()))
    data, (height, width, _) = array("B", frame.tobytes()), frame.shape
    return Image(width=width, height=height, encoding="rgb8", step=3 * width, data=data)


def bare_round(mesh: Any, frames: list[Any], messages: list[Any]) -> float:
    """The CPU seconds of one frame. A JPEG has to be decoded for MediaPipe too."""
    cv2, start, began = opencv(), time.process_time(), time.monotonic()
    for number, (frame, message) in enumerate(zip(frames, messages, strict=True), 1):
        pixels = frame
        if isinstance(message, CompressedImage):
            decoded = cv2.imdecode(np.frombuffer(message.data, np.uint8), cv2.IMREAD_COLOR)
            pixels = cv2.cvtColor(decoded, cv2.COLOR_BGR2RGB)
        pixels.flags.writeable = False
        mesh.process(pixels)
        time.sleep(max(began + number / FPS - time.monotonic(), 0))
    return (time.process_time() - start) / len(frames)


def compare(name: str, frames: list[Any], jpeg: bool, most_faces: int = MOST_FACES) -> None:
    """Print the cost of each, as the median of the rounds."""
    messages = [as_message(frame, jpeg) for frame in frames]
    node = rclpy.create_node("camera", namespace="/face")
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    heard: list[msg.Faces] = []
    node.create_subscription(msg.Faces, "faces", heard.append, qos.EVENTS)
    camera = node.create_publisher(type(messages[0]), "camera", qos.SENSORS)
    executable = Path(get_package_prefix("face_behaviour"), "lib", "face_behaviour", "tracker")
    command = [str(executable), "--ros-args", "-p", f"most_faces:={most_faces}"]
    command += ["-p", f"skin_points:={str(SKIN_POINTS).lower()}"]

    def node_round(pid: int) -> float:
        heard.clear()
        start, began = node_seconds(pid), time.monotonic()
        for number, message in enumerate(messages, 1):
            camera.publish(message)
            time.sleep(max(began + number / FPS - time.monotonic(), 0))
        spent, end = node_seconds(pid) - start, time.monotonic() + 0.2
        while time.monotonic() < end:
            executor.spin_once(timeout_sec=0.05)
        return spent / max(len(heard), 1)

    with harness.processes([command]) as (tracker,):
        with hushed():
            mesh = mediapipe().solutions.face_mesh.FaceMesh(
                max_num_faces=most_faces, refine_landmarks=True
            )
            bare_round(mesh, frames, messages)
        while not heard and tracker.poll() is None:
            node_round(tracker.pid)
        rounds = [
            (bare_round(mesh, frames, messages), node_round(tracker.pid), len(heard))
            for _ in range(ROUNDS)
        ]
    bare, ours, looked_at = np.array(rounds).T
    ratio = float(np.median(ours / bare))
    harness.row(f"{name}: bare MediaPipe", f"{np.median(bare) * 1e3:.2f} ms a frame")
    figure = f"{np.median(ours) * 1e3:.2f} ms, {ratio:.2f} times"
    harness.row(f"{name}: the node", figure, f"at most {TARGET} times", ratio <= TARGET)
    faces = np.mean([len(message.faces) for message in heard])
    figure = f"{looked_at.mean() / len(frames):.0%}, with {faces:.1f} faces"
    harness.row(f"{name}: frames looked at", figure)
    node.destroy_node()


def filmed(company: bool) -> list[Any]:
    """A moving face, there and back so that the rounds join, with a sensor's noise."""
    rng, truth = np.random.default_rng(0), film.performance(FPS // 2, FPS)
    truth["left"] -= 150 * company
    frames = film.render(truth, 400, width=WIDTH, height=HEIGHT)
    if company:
        for frame in frames:
            frame[100:400, -240:] = film.portrait(size=300)[:, 30:-30]
    return [
        np.clip(frame + rng.normal(0, 3, frame.shape), 0, 255).astype(np.uint8)
        for frame in frames + frames[::-1]
    ]


def main() -> None:
    """With the default settings, and then where the node cannot save MediaPipe's search."""
    harness.machine()
    alone, pair = filmed(company=False), filmed(company=True)
    rclpy.init()
    compare("one face, rgb8", alone, jpeg=False)
    compare("one face, JPEG", alone, jpeg=True)
    compare("two faces, rgb8", pair, jpeg=False)
    compare("two faces, JPEG", pair, jpeg=True)
    compare("most_faces 1, rgb8", alone, jpeg=False, most_faces=1)
    compare("most_faces 1, JPEG", alone, jpeg=True, most_faces=1)
    rclpy.shutdown()


if __name__ == "__main__":
    main()
