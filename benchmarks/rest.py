"""How often training finds the resting face in real takes, played forwards and backwards.

The takes are those of DATA/pedfe, without their peak frames. The weights of the cues were chosen on
every second person, and the others are measured here. The baseline takes the first frame as rest.
"""

import argparse
import logging
from collections import Counter
from dataclasses import replace
from logging.handlers import BufferingHandler
from pathlib import Path

import harness
import numpy as np

from face_behaviour.graph.training.rest import starting_at_rest
from face_behaviour.recordings.collection import read_clips
from face_behaviour.recordings.read import read_recording

WARNINGS = BufferingHandler(capacity=10**6)


def whole(clip):
    """The take as it was filmed."""
    return replace(clip, peaks=())


def onset(clip):
    """The take from its start to its peak."""
    return replace(clip, recording=clip.recording.cut(slice(clip.peaks[0] + 1)), peaks=())


def backwards(clip):
    """The take from its peak back to its start."""
    frames = np.arange(clip.peaks[0], -1, -1)
    recording = clip.recording.cut(frames, clip.recording.times[: len(frames)])
    return replace(clip, recording=recording, peaks=())


def outcomes(takes, others, forwards):
    """Yield what becomes of each take when all are trained together with the others."""
    WARNINGS.flush()
    kept = {clip.name: clip for clip in starting_at_rest([*takes, *others])}
    warnings = "\n".join(record.getMessage() for record in WARNINGS.buffer)
    for take in takes:
        if take.name not in kept:
            yield "left out"
        elif (kept[take.name] is take) == forwards:
            yield "right"
        else:
            yield "wrong, named" if take.recording.source in warnings else "wrong, silently"


def runs(clips, rng):
    """Ways to divide clips into runs, each of those that are counted and of others beside them."""
    people = [[c for c in clips if c.subject == one] for one in sorted({c.subject for c in clips})]
    threes = []
    for label in sorted({clip.labels for clip in clips}):
        alike = rng.permutation([clip for clip in clips if clip.labels == label])
        threes += np.array_split(alike, len(alike) // 3)
    unknown = [replace(clip, labels=(clip.labels[0][::-1],)) for clip in clips]
    return {
        "all together": [(clips, [])],
        "all together, made-up labels": [(unknown, [])],
        "a person's, among others'": [(own, [c for c in clips if c not in own]) for own in people],
        "a person's": [(own, []) for own in people],
        "three of a label": [(three, []) for three in threes],
        "one": [([clip], []) for clip in clips],
        "one, made-up label": [([clip], []) for clip in unknown],
    }


def main():
    """Count for each kind of data, each way to play the takes, and each way to group them."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    logging.getLogger().addHandler(WARNINGS)
    folder = arguments.data / "pedfe"
    clips = read_clips(folder / "all.csv")
    people = sorted({clip.subject for clip in clips}, key=int)[1::2]
    landmarks = [clip for clip in clips if clip.subject in people]
    blendshapes = [
        replace(c, recording=read_recording(folder / "blendshapes" / c.labels[0] / f"{c.name}.csv"))
        for c in landmarks
    ]
    print(f"{len(landmarks)} takes of {len(people)} people.")
    print("The baseline is right in every take that runs forwards, and silently wrong in the rest.")
    for kind, takes in (("landmarks", landmarks), ("blendshapes", blendshapes)):
        for play in (whole, onset, backwards):
            print(f"\n{kind}, {play.__name__}")
            for name, groups in runs(takes, np.random.default_rng(arguments.seed)).items():
                counts = Counter()
                for counted, others in groups:
                    if not others or play is backwards:
                        played, beside = list(map(play, counted)), list(map(whole, others))
                        counts.update(outcomes(played, beside, play is not backwards))
                if counts:
                    harness.row(name, "; ".join(f"{n} {what}" for what, n in counts.most_common()))


if __name__ == "__main__":
    main()
