"""Timed phonemes, and a film of the speech layer."""

import numpy as np

from face_behaviour.animation import channels
from face_behaviour.animation.layers.constraints import Constraints
from face_behaviour.animation.scheduler import Scheduler
from face_behaviour.face.rig import Rig
from face_behaviour.speech.utterance import Utterance

MAYBE = "M EY1 B IY0 B AA1 B B AO1 T M AY1 B L UW1 M AE1 P"


def timed(text, speed=1.0, **more):
    """ARPAbet at a usual pace."""
    symbols = tuple(text.split())
    ends = np.cumsum([{"1": 0.14, "0": 0.08}.get(s[-1], 0.08) / speed for s in symbols]).tolist()
    return Utterance(symbols, (0.0, *ends[:-1]), tuple(ends), **more)


def film(layer, times, face=None, rig=None):
    """The frames of the layer over a face that holds still."""
    constraints, scheduler, frames = Constraints(rig or Rig()), Scheduler([layer]), []
    for time in times:
        shown = np.zeros(channels.DETAIL.start) if face is None else face.copy()
        layer.apply(scheduler.advance(time), shown)
        frames.append(constraints.frame(time, shown))
    return frames


def gaps(frames):
    """Millimetres between the inner edges of the lips."""
    return np.array([1000 * np.linalg.norm(f.landmarks[62] - f.landmarks[66]) for f in frames])
