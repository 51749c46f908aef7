"""Random events for 24 simulated hours, or for 20 real minutes on the nodes, on Unix time.

The baseline of each part is the one before. The caches of paths take about half an hour to fill.
"""

from __future__ import annotations

import argparse
import os
import random
import time
from collections.abc import Iterator
from typing import Any

import harness
import numpy as np
from geometry_msgs.msg import Point, PointStamped
from probe import LABELS, SENTENCE, command, probing
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from face_behaviour import Character, msg
from face_behaviour.nodes.main import NODES
from face_behaviour.servos import Servos, load_head

PARTS = 4
_SETTLING = 90  # seconds without events at the end of a part, in which the mood comes to rest


def events() -> Iterator[tuple[float, str, Any]]:
    """The pause before each, its topic, and its value."""
    while True:
        topic, value = random.choices(
            [
                ("stimulus", random.choice(LABELS)),
                ("express", random.choice(["curious", "nod", "shake", "amazed"])),
                ("state", random.choice(["", "", "listening", "thinking", "asleep"])),
                ("look_at", (1.0, random.uniform(-1, 1), random.uniform(-0.5, 0.5))),
                ("say", SENTENCE[: random.randrange(5, len(SENTENCE))]),
            ],
            [10, 2, 2, 3, 1],
        )[0]
        yield random.expovariate(1 / 3), topic, value


def simulated(hours: float, fps: float) -> None:
    """After each part the face is left alone, and must come back to where it was."""
    milo, servos, story = Character.load(seed=1), Servos(load_head()), events()
    start, frames, length = time.time(), 0, round(hours * 3600 * fps / PARTS)
    acts = {
        "stimulus": lambda label, now: milo.perceive(label, now, f"guest {random.randrange(50)}"),
        "express": milo.express,
        "state": milo.hold_state,
        "look_at": milo.look_at,
        "say": milo.say,
    }
    for part in range(1, PARTS + 1):
        due, rest, sound = 0.0, [], True
        for left in range(length, 0, -1):
            now, frames = start + frames / fps, frames + 1
            if left == round(_SETTLING * fps):
                milo.hold_state("", now)
                milo.look_at(None, now)
            elif left > _SETTLING * fps and now >= due:
                pause, topic, value = next(story)
                acts[topic](value, now)
                due = now + pause
            frame = milo.frame(now)
            sums = frame.landmarks.sum() + frame.angles.sum() + servos.follow(frame).sum()
            sound &= bool(np.isfinite(sums))
            if left < _SETTLING * fps / 2:
                rest.append([frame.blendshapes["mouthSmileLeft"], *frame.head])
        smile, *head = np.mean(rest, axis=0)
        figure = f"{harness.heap_megabytes(os.getpid()):.1f} MB; at rest: smile {smile:.3f}, "
        figure += f"head {np.abs(head).max():.3f} rad"
        harness.row(f"after {hours * part / PARTS:g} h", figure, "all finite", sound)


def live(minutes: float) -> None:
    """Each node in its own process."""
    names, story = (*NODES, "voice"), events()
    makers = {
        "stimulus": lambda label: msg.Stimulus(label=label, source=f"guest {random.randrange(50)}"),
        "look_at": lambda p: PointStamped(point=Point(x=p[0], y=p[1], z=p[2])),
    }
    commands = [command(name, voice="none", sound_device="none") for name in names]
    with probing() as probe, harness.processes(commands) as processes:
        sound = probe.collect(JointState, "joint_commands", lambda m: np.isfinite(m.position).all())
        harness.row("MB of", ", ".join(names) + "; joint commands")
        for part in range(1, PARTS + 1):
            sound.clear()
            start = time.monotonic()
            end = start + 60 * minutes / PARTS
            while time.monotonic() < end:
                pause, topic, value = next(story)
                probe.publish(
                    topic, makers[topic](value) if topic in makers else String(data=value)
                )
                probe.spin(pause)
            figure = ", ".join(f"{harness.heap_megabytes(p.pid):.1f}" for p in processes)
            figure += f"; {len(sound) / (time.monotonic() - start):.1f} Hz"
            finite = bool(sound) and all(sound)
            harness.row(f"after {minutes * part / PARTS:g} min", figure, "all finite", finite)


def main() -> None:
    """Run it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["simulated", "live"])
    parser.add_argument("--hours", type=float, default=24)
    parser.add_argument("--fps", type=float, default=10, help="of the simulated hours")
    parser.add_argument("--minutes", type=float, default=20)
    given = parser.parse_args()
    harness.machine()
    random.seed(1)
    if given.part == "simulated":
        simulated(given.hours, given.fps)
    else:
        live(given.minutes)


if __name__ == "__main__":
    main()
