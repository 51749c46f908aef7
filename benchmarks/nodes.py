"""The animator's CPU and jitter, and the memory of `composed`, beside a bare node's.

The two run at the same time, while the face reacts and speaks. Jitter is how far the time between
two frames is from 1/60 s, by when the last of their messages arrives. Stamps would say nothing,
as the animator stamps a frame with the moment at which it means to send it.
"""

from __future__ import annotations

import argparse
import random
import sys
import time
from pathlib import Path

import harness
import numpy as np
from probe import LABELS, SENTENCE, Probe, command, probing
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from face_behaviour import msg

BARE = [sys.executable, str(Path(__file__).with_name("bare.py"))]
SILENT = {"voice": "none", "sound_device": "none"}


def keep_busy(probe: Probe, seconds: float) -> None:
    """A stimulus every 3 to 6 s, and speech all the while."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        probe.publish("stimulus", msg.Stimulus(label=random.choice(LABELS)))
        probe.publish("say", String(data=SENTENCE))
        probe.spin(random.uniform(3, 6))


def ratio(name: str, ours: float, bare: float, unit: str, target: float) -> None:
    """Print a figure beside its baseline."""
    figure = f"{ours:.2f} {unit}, bare {bare:.2f}: {ours / bare:.2f} times"
    harness.row(name, figure, f"{target:g} times", ours <= target * bare)


def main() -> None:
    """Run it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    seconds = parser.parse_args().seconds
    harness.machine()
    with probing() as probe:
        topics = "head", "/bare/head"
        arrivals = [probe.collect(JointState, t, lambda _: time.perf_counter()) for t in topics]
        others = command("mind"), command("voice", **SILENT)
        with harness.processes([command("animator"), BARE, *others]) as (animator, bare, *_):
            keep_busy(probe, 12)
            for times in arrivals:
                times.clear()
            before = np.array([harness.cpu_seconds(p.pid) for p in (animator, bare)])
            took, _ = harness.timed(lambda: keep_busy(probe, seconds))
            used = [harness.cpu_seconds(p.pid) for p in (animator, bare)] - before
            ratio("the animator's CPU", *(100 * used / took), "% of a core", 2.5)
            jitter = (1000 * np.percentile(np.abs(np.diff(t) - 1 / 60), 99) for t in arrivals)
            ratio("jitter at p99", *jitter, "ms", 1.5)
        with harness.processes([command("composed", **SILENT), BARE]) as processes:
            keep_busy(probe, 15)
            ratio("composed's memory", *(harness.megabytes(p.pid) for p in processes), "MB", 2)


if __name__ == "__main__":
    main()
