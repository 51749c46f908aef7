"""What one stimulus costs the mind, with few people remembered and with many, and a memory file."""

from __future__ import annotations

import random
import tempfile
from contextlib import closing
from pathlib import Path

import harness
import numpy as np

from face_behaviour.mind.character_file import load_mind_map
from face_behaviour.mind.database import Database
from face_behaviour.mind.events import Stimulus
from face_behaviour.mind.mind import Mind
from face_behaviour.mind.mood import updated

STIMULI = 10_000
TARGET = 0.2  # milliseconds


def cost(character: str | None, people: int) -> list[float]:
    """The seconds that each stimulus takes, from people who are all known already."""
    mind_map, chance = load_mind_map(character), random.Random(1)
    labels = list(mind_map.stimuli)
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Database(Path(folder, "m.db"))) as database,
    ):
        mind = Mind(mind_map, 1, memory=database.memory)
        for person in range(people):
            mind.perceive(Stimulus(chance.choice(labels), f"person {person}"), 0.0)
        database.scrub().result()
        events = [
            (chance.choice(labels), f"person {chance.randrange(people)}") for _ in range(STIMULI)
        ]
        return [
            harness.timed(lambda e=event, now=now: mind.perceive(Stimulus(*e), now / 10))[0]
            for now, event in enumerate(events)
        ]


def main() -> None:
    """Run it."""
    harness.machine()
    mind_map = load_mind_map()
    arguments = (
        mind_map.personality,
        mind_map.stimuli["gift"],
        mind_map.personality,
        1.0,
        mind_map.update,
    )
    bare = [harness.timed(lambda: updated(*arguments))[0] for _ in range(STIMULI)]
    harness.row("Eq. 4.3 alone", f"median {1000 * np.median(bare):.3f} ms")
    for character in (None, "occ"):
        for people in (10, 10_000):
            costs = 1000 * np.array(cost(character, people))
            figure = f"median {np.median(costs):.3f} ms, mean {costs.mean():.3f} ms"
            harness.row(
                f"{character or 'built-in'}, {people} people",
                figure,
                f"{TARGET} ms",
                np.median(costs) <= TARGET,
            )


if __name__ == "__main__":
    main()
