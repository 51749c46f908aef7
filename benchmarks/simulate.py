"""How much faster than real time `simulate` runs, beside only writing the same CSV."""

from __future__ import annotations

import argparse
import json
import random
import tempfile
from pathlib import Path

import harness

from face_behaviour import Character
from face_behaviour.cli.writing import Destination
from face_behaviour.runtime.scenario import Scenario

DURATION = 600.0  # seconds, with a stimulus every 3 to 6
FPS = 30.0
TARGET = 100.0


def main() -> None:
    """Run it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graph", help="default: the built-in one")
    graph = parser.parse_args().graph
    character, chance, time, events = Character.load(graph=graph, seed=1), random.Random(1), 0.0, []
    while (time := time + chance.uniform(3, 6)) < DURATION:
        events.append({"time": time, "stimulus": chance.choice(list(character.mind.map.stimuli))})
    with tempfile.TemporaryDirectory() as folder:
        story, destination = Path(folder, "story.yaml"), Destination(Path(folder, "frames.csv"))
        story.write_text(json.dumps({"duration": DURATION, "events": events}))
        scenario = Scenario(story)
        runs = [scenario.characters(character.animator.graph, seed=1) for _ in range(2)]
        whole, _ = harness.timed(
            lambda: destination.write(frame for (frame,) in scenario.play(runs[0], FPS))
        )
        frames = [frame for (frame,) in scenario.play(runs[1], FPS)]
        writing, _ = harness.timed(lambda: destination.write(frames))
    harness.machine()
    harness.row("writing the CSV alone", f"{DURATION / writing:.0f} times real time")
    speed = DURATION / whole
    harness.row(
        "simulate, to a CSV", f"{speed:.0f} times real time", f"{TARGET:g}", speed >= TARGET
    )


if __name__ == "__main__":
    main()
