"""Whether synthesis delays the animator's frames: python benchmarks/voice.py [VOICE]."""

from __future__ import annotations

import os
import sys
import time
from pathlib import Path

import harness
import numpy as np
import rclpy
from ament_index_python import get_package_prefix
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from face_behaviour import msg
from face_behaviour.messages import to_seconds
from face_behaviour.nodes import qos
from face_behaviour.nodes.loopback import LAST_DOMAIN, loopback

RATE, SECONDS = 60, 40
TEXT = "Maybe Bob bought my blue map, and put it by the lamp before he went to bed. " * 1300


def main() -> None:
    """All nodes in one process: at rest, which is the baseline, and then saying 100 kB."""
    voice = sys.argv[1] if len(sys.argv) > 1 else "en_US-ljspeech-medium"
    os.environ.update(loopback(1 + os.getpid() % LAST_DOMAIN))
    harness.machine()
    rclpy.init(args=[])
    node, stamps, said = rclpy.create_node("benchmark", namespace="/face"), [], []
    node.create_subscription(
        JointState, "head", lambda m: stamps.append(to_seconds(m.header.stamp)), qos.EVENTS
    )
    node.create_subscription(msg.Utterance, "utterance", said.append, qos.EVENTS)
    say = node.create_publisher(String, "say", qos.EVENTS)
    composed = Path(get_package_prefix("face_behaviour"), "lib", "face_behaviour", "composed")

    def spin(seconds: float) -> np.ndarray:
        stamps.clear()
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            rclpy.spin_once(node, timeout_sec=0.1)
        return 1000 * np.diff(stamps)

    with harness.processes(
        [[str(composed), "--ros-args", "-p", f"voice:={voice}", "-p", "sound_device:=none"]]
    ):
        spin(10)
        for name in ("at rest", f"saying 100 kB with {voice}"):
            intervals = spin(SECONDS)
            late = int((intervals > 2000 / RATE).sum())
            figure = f"p99 {np.percentile(intervals, 99):.1f}, longest {intervals.max():.1f} ms"
            harness.row(
                name, figure, f"{late} of {len(intervals)} frames late by a whole one", not late
            )
            say.publish(String(data=TEXT))
    print(f"{len(said)} sentences were said")


if __name__ == "__main__":
    main()
