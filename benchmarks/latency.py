"""From a stimulus to the first frame of its reaction, beside a bare relay of as many hops.

Both are three hops between three processes: stimulus, reaction and frame. The two take turns, at
random moments, with all four nodes running. A frame counts when its `playback` message, which is
published after it, has arrived.
"""

from __future__ import annotations

import argparse
import os
import random
import sys
import time
from pathlib import Path

import harness
import numpy as np
from ament_index_python import get_package_prefix
from rclpy.node import Node
from std_msgs.msg import String

from face_behaviour import msg
from face_behaviour.nodes import qos
from face_behaviour.nodes.loopback import LAST_DOMAIN, loopback
from face_behaviour.nodes.main import NODES
from face_behaviour.nodes.running import running

RATE = 60.0
ALLOWANCE = 8.0  # milliseconds, beyond the relay and one frame
LABELS = ("gift", "bang", "insult", "bad_news", "novelty", "bad_smell")


def measure(trials: int) -> tuple[list[float], list[float]]:
    """The milliseconds that the face and the relay took, each time."""
    arrived: dict[str, float] = {}
    with running() as executor:
        node = Node("benchmark", namespace="/face")
        executor.add_node(node)
        stimuli = node.create_publisher(msg.Stimulus, "stimulus", qos.EVENTS)
        strings = node.create_publisher(String, "/hop_1", qos.EVENTS)

        def note(name: str) -> None:
            arrived.setdefault(name, time.perf_counter())

        node.create_subscription(String, "/hop_3", lambda m: note(m.data), qos.EVENTS)
        node.create_subscription(
            msg.Playback,
            "playback",
            lambda m: m.phase == "onset" and note(m.stimulus_id),
            qos.EVENTS,
        )

        def trial(name: str, patience: float) -> float:
            time.sleep(random.uniform(0.03, 0.08))
            start = time.perf_counter()
            if name.startswith("face"):
                stimuli.publish(msg.Stimulus(id=name, label=random.choice(LABELS)))
            else:
                strings.publish(String(data=name))
            while name not in arrived and time.perf_counter() - start < patience:
                executor.spin_once(timeout_sec=0.1)
            return 1000 * (arrived.get(name, np.inf) - start)

        for attempt in range(60):
            if np.isfinite(
                [trial(f"{kind} warm-up {attempt}", 0.5) for kind in ("face", "relay")]
            ).all():
                break
        pairs = [(trial(f"face {n}", 1.0), trial(f"relay {n}", 1.0)) for n in range(trials)]
    return [face for face, _ in pairs], [relay for _, relay in pairs]


def main() -> None:
    """Run it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graph", help="default: the built-in one")
    parser.add_argument("--trials", type=int, default=300)
    given = parser.parse_args()
    os.environ.update(loopback(1 + os.getpid() % LAST_DOMAIN))
    folder = Path(get_package_prefix("face_behaviour"), "lib", "face_behaviour")
    options = [
        "--ros-args",
        "-p",
        f"rate:={RATE}",
        *(["-p", f"graph:={given.graph}"] if given.graph else []),
    ]
    relay = [sys.executable, str(Path(__file__).with_name("relay.py"))]
    commands = [[str(folder / name), *options] for name in NODES]
    with harness.processes([*commands, [*relay, "hop_1", "hop_2"], [*relay, "hop_2", "hop_3"]]):
        face, bare = measure(given.trials)
    harness.machine()
    for name, percentile in (("median", 50), ("p99", 99)):
        ours, floor = np.percentile(face, percentile), np.percentile(bare, percentile)
        limit = floor + 1000 / RATE + ALLOWANCE
        harness.row(f"bare relay, {name}", f"{floor:.1f} ms")
        harness.row(
            f"stimulus to first frame, {name}", f"{ours:.1f} ms", f"{limit:.1f} ms", ours <= limit
        )


if __name__ == "__main__":
    main()
