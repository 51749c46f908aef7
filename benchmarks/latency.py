"""From a stimulus to the first frame of its reaction, beside a bare relay of as many hops.

Both are three hops between three processes: stimulus, reaction and frame. The two take turns, at
random moments, with all four nodes running. A frame counts when its `playback` message, which is
published after it, has arrived.
"""

from __future__ import annotations

import argparse
import random
import sys
import time
from pathlib import Path

import harness
import numpy as np
from probe import LABELS, Probe, command, probing
from std_msgs.msg import String

from face_behaviour import msg
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.main import NODES

RATE = 60.0
ALLOWANCE = 8.0  # milliseconds, beyond the relay and one frame


def measure(probe: Probe, trials: int) -> tuple[list[float], list[float]]:
    """The milliseconds that the face and the relay took, each time."""
    arrived: dict[str, float] = {}

    def note(name: str) -> None:
        arrived.setdefault(name, time.perf_counter())

    listen = probe.node.create_subscription
    listen(String, "/hop_3", lambda m: note(m.data), qos.EVENTS)
    listen(
        msg.Playback, "playback", lambda m: m.phase == "onset" and note(m.stimulus_id), qos.EVENTS
    )

    def trial(name: str) -> float:
        probe.spin(random.uniform(0.05, 0.1))  # any closer would be a flood
        start = time.perf_counter()
        if name.startswith("face"):
            probe.publish("stimulus", msg.Stimulus(id=name, label=random.choice(LABELS)))
        else:
            probe.publish("/hop_1", String(data=name))
        probe.spin(1.0, lambda: name in arrived)
        return 1000 * (arrived.get(name, np.inf) - start)

    for attempt in range(60):
        if np.isfinite([trial(f"{kind} warm-up {attempt}") for kind in ("face", "relay")]).all():
            break
    pairs = [(trial(f"face {n}"), trial(f"relay {n}")) for n in range(trials)]
    return [face for face, _ in pairs], [relay for _, relay in pairs]


def main() -> None:
    """Run it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graph", help="default: the built-in one")
    parser.add_argument("--trials", type=int, default=300)
    given = parser.parse_args()
    graph = {"graph": given.graph} if given.graph else {}
    relay = [sys.executable, str(Path(__file__).with_name("relay.py"))]
    commands = [command(name, rate=RATE, **graph) for name in NODES]
    commands += [[*relay, "hop_1", "hop_2"], [*relay, "hop_2", "hop_3"]]
    with probing() as probe, harness.processes(commands):
        face, bare = measure(probe, given.trials)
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
