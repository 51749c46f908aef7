"""What the network is to learn: the coarticulation solver's motion for a clip's phonemes."""

from __future__ import annotations

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.speech.lips import coarticulation, visemes
from face_behaviour.speech.lips.articulation import goals
from face_behaviour.speech.lips.passage import Passage, Segment
from face_behaviour.speech.utterance import Utterance

MARGIN = 0.5  # seconds before and after the sound, in which the mouth may move
HOP = 0.01  # seconds between two rows

_PARTING = 0.1  # seconds before a phrase in which the lips part; the network hears no further
_LINGERING = 0.2  # seconds after it for which speech keeps the mouth
_LONGEST_CLOSURE = 0.14  # seconds; an aligner may take the pause before a p for part of it


def teach(said: Utterance, duration: float) -> Floats:
    """A row for each `HOP` from `-MARGIN`: the articulators, `voiced`, and the viseme's index."""
    sounds = [
        Segment(max(start, end - _LONGEST_CLOSURE) if viseme == "p" else start, end, viseme)
        for start, end, viseme, _ in Passage(said, 0.0).segments(0.0, duration)
        if viseme != "pause"
    ]
    # A later segment overrides, so these show only where nothing sounds.
    segments = [Segment(s.end, s.end + _LINGERING, "pause") for s in sounds]
    segments += [Segment(s.start - _PARTING, s.start, "neutral") for s in sounds if s.viseme != "p"]
    knots = round((duration + 2 * MARGIN) / coarticulation.STEP)
    at_rest = np.zeros((len(visemes.ARTICULATORS), 2))
    paths = coarticulation.solve(goals(segments + sounds, -MARGIN, knots), at_rest)
    times = np.arange(0.0, duration + 2 * MARGIN, HOP) - MARGIN
    known = np.arange(knots) * coarticulation.STEP - MARGIN
    heard = np.full(len(times), visemes.INDEX["pause"])
    for sound in sounds:
        heard[(times >= sound.start) & (times < sound.end)] = visemes.INDEX[sound.viseme]
    moved = [np.interp(times, known, path) for path in paths]
    return np.column_stack([*moved, heard != visemes.INDEX["pause"], heard])
