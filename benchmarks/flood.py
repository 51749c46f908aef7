"""1,000 stimuli a second for a minute, beside one every second; and 500 Hz into a 50 Hz node."""

from __future__ import annotations

import random
import time
from collections.abc import Callable

import harness
import numpy as np
from geometry_msgs.msg import Point, PointStamped
from probe import LABELS, Probe, command, probing

from face_behaviour import msg
from face_behaviour.face import arkit
from face_behaviour.nodes.main import NODES

_EXPRESSIVE = np.setdiff1d(
    range(arkit.COUNT), [*arkit.GAZE, *arkit.starting("eyeBlink", "eyeWide")]
)


def pour(probe: Probe, send: Callable[[], None], rate: float, seconds: float) -> float:
    """Call `send` at a rate, and return the rate that was reached."""
    start, sent = time.monotonic(), 0
    while (elapsed := time.monotonic() - start) < seconds:
        while sent < elapsed * rate:
            send()
            sent += 1
        probe.spin(0.002)
    return sent / elapsed


def stimuli(probe: Probe) -> None:
    """The four nodes, each in its own process."""
    weights = probe.collect(msg.Blendshapes, "blendshapes", lambda m: np.array(m.weights))
    playback = probe.collect(msg.Playback, "playback", lambda m: (m.stimulus_id, m.phase))
    message = msg.Stimulus()

    def send() -> None:
        message.label = random.choice(LABELS)
        probe.publish("stimulus", message)

    with harness.processes([command(node) for node in NODES]) as processes:
        pour(probe, send, 1, 12)
        for rate, seconds in ((1, 20), (1000, 60)):
            weights.clear()
            before = sum(harness.heap_megabytes(p.pid) for p in processes)
            reached = pour(probe, send, rate, seconds)
            grown = sum(harness.heap_megabytes(p.pid) for p in processes) - before
            frames, bends = len(weights) / seconds, np.diff(weights, 2, axis=0)[:, _EXPRESSIVE]
            harness.row(f"{reached:.0f} stimuli a second", f"{frames:.1f} Hz", "59", frames > 59)
            harness.row("  the four nodes grew by", f"{grown:.1f} MB")
            harness.row("  RMS acceleration of the weights", f"{3600 * bends.std():.2f} /s²")
        message.id = "newest"
        send()
        took, _ = harness.timed(lambda: probe.spin(5, lambda: ("newest", "onset") in playback))
        harness.row("the newest is answered after", f"{1000 * took:.0f} ms", "it is", took < 5)


def points(probe: Probe) -> None:
    """The animator alone."""
    stamps, point = probe.stamps(), PointStamped(point=Point(x=1.0, y=0.2, z=0.1))
    with harness.processes([command("animator", rate=50)]):
        pour(probe, lambda: probe.publish("look_at", point), 10, 6)
        stamps.clear()
        reached = pour(probe, lambda: probe.publish("look_at", point), 500, 5)
        name = f"a 50 Hz node with {reached:.0f} Hz of input"
        harness.row(name, f"{len(stamps)} frames in 5 s", "225", len(stamps) >= 225)


if __name__ == "__main__":
    harness.machine()
    with probing() as own:
        stimuli(own)
        points(own)
