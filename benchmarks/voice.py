"""Whether synthesis delays the animator's frames: python benchmarks/voice.py [VOICE]."""

from __future__ import annotations

import sys

import harness
import numpy as np
from probe import SENTENCE, command, probing
from std_msgs.msg import String

from face_behaviour import msg

RATE, SECONDS = 60, 40


def main() -> None:
    """All nodes in one process: at rest, which is the baseline, and then saying 100 kB."""
    voice = sys.argv[1] if len(sys.argv) > 1 else "en_US-ljspeech-medium"
    harness.machine()
    composed = command("composed", voice=voice, sound_device="none")
    with probing() as probe, harness.processes([composed]):
        stamps, said = probe.stamps(), probe.collect(msg.Utterance, "utterance")
        probe.publish("say", String())  # so that the two have met by the time it counts
        probe.spin(10)
        for name, text in (("at rest", ""), (f"saying 100 kB with {voice}", SENTENCE * 1300)):
            stamps.clear()
            probe.publish("say", String(data=text))
            probe.spin(SECONDS)
            intervals = 1000 * np.diff(stamps)
            late = int((intervals > 2000 / RATE).sum())
            figure = f"p99 {np.percentile(intervals, 99):.1f}, longest {intervals.max():.1f} ms"
            verdict = f"{late} of {len(intervals)} frames late by a whole one"
            harness.row(name, figure, verdict, not late)
    print(f"{len(said)} sentences were said")


if __name__ == "__main__":
    main()
