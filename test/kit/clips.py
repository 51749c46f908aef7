"""Real clips as a live tracker would send them."""

import numpy as np

from face_behaviour.face.alignment import stabilise
from face_behaviour.face.layout import IBUG68
from face_behaviour.perception.steady import Steady

ONSET = 0.2  # share of the way to the peak at which an expression has begun


def pictures(clip):
    """A clip's times (frames,) and landmarks (frames, 68, 2) in pixels, x right and y down."""
    return clip.recording.times, clip.recording.landmarks[..., 1:] * [1, -1]


def resting_start(clip):
    """`pictures` of the frames before the onset, which is found without the recogniser.

    The onset is the first frame that has gone a fifth of the way from the first to the stated peak.
    """
    still = stabilise(clip.recording.landmarks, IBUG68)[..., 1:]
    moved = (still - still[0]).reshape(len(still), -1)
    peak = moved[clip.peaks[0]]
    onset = int(np.argmax(moved @ peak >= ONSET * (peak @ peak)))
    times, xy = pictures(clip)
    return times[:onset], xy[:onset]


def events(reader, times, xy):
    """The expressions that a reader and `Steady` make of some frames."""
    steady = Steady()
    found = (
        steady.feed(reader.read(face, now).label, now) for now, face in zip(times, xy, strict=True)
    )
    return [label for label in found if label]
