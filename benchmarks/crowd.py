"""Crowds: in Python, as a node, and as 20 namespaces. Each member reacts every 3 to 6 s."""

from __future__ import annotations

import argparse
import gc
import random
import time
from collections.abc import Iterator

import harness
import numpy as np
from probe import LABELS, Probe, command, probing

from face_behaviour import Crowd, msg
from face_behaviour.graph.model import MotionGraph

SIZE, RATE = 200, 30
LATEST = 50.0  # milliseconds by which a frame may be late


def prodded(names: list[str]) -> Iterator[list[str]]:
    """Those who get a stimulus, frame after frame."""
    waits = {name: random.uniform(0, 4.5) * RATE for name in names}
    while True:
        waits = {n: w - 1 if w > 0 else random.uniform(3, 6) * RATE for n, w in waits.items()}
        yield [name for name, wait in waits.items() if wait <= 0]


def frame_costs(size: int, graph: MotionGraph, seconds: int, bang: bool = False) -> np.ndarray:
    """The seconds that each frame takes, after ten seconds in which the crowd gets going."""
    crowd, costs = Crowd.load(size, graph=graph, seed=1), []
    gc.freeze()  # as the node does
    for number, names in zip(
        range((10 + seconds) * RATE), prodded(list(crowd.members)), strict=False
    ):
        start = time.perf_counter()
        for name in names:
            crowd.perceive(random.choice(LABELS), to=[name])
        if bang and number == 11 * RATE:
            crowd.perceive("bang")
        crowd.frames(number / RATE)
        costs.append(time.perf_counter() - start)
    return np.array(costs[10 * RATE :])


def in_python(graph: MotionGraph) -> None:
    """The baseline is a crowd of a tenth the size."""
    small, usual, large = (frame_costs(n, graph, 10).mean() * RATE for n in (20, SIZE, 10 * SIZE))
    harness.row("20 characters", f"{small:.2f} of a core")
    harness.row(f"{SIZE} characters", f"{usual:.2f} of a core", "1", usual <= 1)
    figure = f"{large:.2f}: {large / usual:.1f} times"
    harness.row(f"{10 * SIZE} characters", figure, "12 times", large <= 12 * usual)
    late = worst = 0.0
    for cost in frame_costs(SIZE, graph, 10, bang=True):  # a late frame delays the next
        late = max(late + cost - 1 / RATE, 0.0)
        worst = max(worst, 1000 * late)
    harness.row("a bang: the latest frame", f"{worst:.0f} ms late", "50", worst <= LATEST)


def as_a_node(probe: Probe) -> None:
    """With a subscriber that takes every frame."""
    stamps = probe.stamps("/crowd/frames", msg.CrowdFrame)
    schedule = prodded([f"member_{number}" for number in range(SIZE)])

    def run(seconds: int) -> None:
        start = time.monotonic()
        for number in range(seconds * RATE):
            if names := next(schedule):
                one = msg.Stimulus(label=random.choice(LABELS))
                probe.publish("/crowd/stimulus_to", msg.CrowdStimulus(members=names, stimulus=one))
            probe.spin(start + (number + 1) / RATE - time.monotonic())

    with harness.processes([command("crowd", "/crowd", size=SIZE)]) as (node,):
        probe.publish("/crowd/stimulus", msg.Stimulus(label="gift", intensity=0.0))
        run(15)
        stamps.clear()
        before = harness.cpu_seconds(node.pid)
        run(10)
        probe.publish("/crowd/stimulus", msg.Stimulus(label="bang"))
        run(10)
        used, late = (harness.cpu_seconds(node.pid) - before) / 20, np.diff(stamps).max() - 1 / RATE
        rate = (len(stamps) - 1) / (stamps[-1] - stamps[0])
        harness.row("the node", f"{rate:.1f} Hz, {used:.2f} of a core", "30 Hz", rate > 29.5)
        figure = f"{1000 * late:.0f} ms late"
        harness.row("  a bang: the latest frame", figure, "50", 1000 * late <= LATEST)


def as_namespaces(probe: Probe, rate: float) -> None:
    """Twenty `composed` processes."""
    spaces = [f"/character_{number}" for number in range(20)]
    shown = [
        probe.collect(msg.Playback, f"{space}/playback", lambda m: m.phase) for space in spaces
    ]
    with harness.processes(
        [command("composed", s, rate=rate, voice="false") for s in spaces]
    ) as all_:
        for _ in range(60):
            for space, phases in zip(spaces, shown, strict=True):
                if "apex" not in phases:
                    probe.publish(f"{space}/stimulus", msg.Stimulus(label="gift"))
            probe.spin(3, lambda: all("apex" in phases for phases in shown))
        stamps = [probe.stamps(f"{space}/head") for space in spaces]
        before = sum(harness.cpu_seconds(p.pid) for p in all_)
        probe.spin(15)
        used = (sum(harness.cpu_seconds(p.pid) for p in all_) - before) / 15
        slowest = min((len(s) - 1) / (s[-1] - s[0]) for s in stamps)
        answered = sum("apex" in phases for phases in shown)
        harness.row("namespaces that answered", str(answered), "20", answered == len(spaces))
        harness.row(f"  at {rate:g} Hz", f"the slowest {slowest:.1f} Hz; {used:.2f} cores in all")


def main() -> None:
    """Run it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["python", "node", "namespaces"])
    parser.add_argument("--rate", type=float, default=RATE, help="of the namespaces")
    given = parser.parse_args()
    harness.machine()
    random.seed(1)
    if given.part == "python":
        in_python(MotionGraph.load())
        return
    with probing() as probe:
        if given.part == "node":
            as_a_node(probe)
        else:
            as_namespaces(probe, given.rate)


if __name__ == "__main__":
    main()
