"""A recording as the recogniser sees it: frontal faces, where they rest and where they peak."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from face_behaviour.core.arrays import Floats, Indices, Mask
from face_behaviour.core.errors import FileError
from face_behaviour.face import ibug
from face_behaviour.face.layout import IBUG68
from face_behaviour.face.rig import Rig
from face_behaviour.perception.recognition import features, restlessness
from face_behaviour.perception.recognition.frontal import LOWER, WHOLE
from face_behaviour.perception.recognition.model import NEUTRAL, Face, Reading, Recogniser
from face_behaviour.recordings.clip import Recording

_Y_DOWN: Floats = np.array([1.0, -1.0])
_STAYS = 0.7  # share of the way to the peak at which a clip that only relaxes still is at its end
_HELD = 0.6  # share of its peak from which an expression counts as held
_BRIEFEST = 0.25  # seconds either side of a peak that it must stand out in
_MOMENT = 0.09  # seconds either side of a frame that are averaged with it


def pictures(recording: Recording) -> Floats:
    """Landmarks (frames, 68, 2) as a camera has them. Weights move the built-in face."""
    if recording.landmarks is None and recording.weights is not None:
        return Rig().landmarks(recording.weights)[..., 1:] * _Y_DOWN
    if len(recording.points) != ibug.COUNT and not set(IBUG68.points) <= set(recording.points):
        problem = f"has {len(recording.points)} landmarks, and recognition needs the 68 of iBUG"
        raise FileError(recording.source, problem)
    return recording.select(IBUG68.points)[..., 1:] * _Y_DOWN


@dataclass(frozen=True, eq=False)
class Footage:
    """The frames of a recording in which the face can be read.

    Attributes:
        frames: (n,) their numbers in the recording.
        times: (n,) seconds.
        faces: (n, 68, 2) frontal.
    """

    frames: Indices
    times: Floats
    faces: Floats
    lower_face: bool

    @classmethod
    def of(cls, times: Floats, seen: Floats, lower_face: bool = False) -> Footage:
        """Turn pictures (frames, 68, 2) to the front."""
        faces, frames = (LOWER if lower_face else WHOLE).frontals(seen)
        return cls(frames, times[frames], faces, lower_face)

    def around(self, place: int, reach: float = _MOMENT) -> Indices:
        """The places of the frames within `reach` seconds of the one at `place`."""
        return np.flatnonzero(np.abs(self.times - self.times[place]) <= reach)

    def start(self) -> Indices:
        """The places of the first moment, short of any peak in a clip of a few frames."""
        return self.around(0)[: max(1, len(self.times) // 4)]

    def face(self, places: Indices) -> Face:
        """The mean of some frames."""
        return Face.of(self.faces[places].mean(axis=0))

    def motion(self) -> Floats:
        """How far (n, features) each moment is from the first, beside what a calm face does."""
        moved = features.change(features.measure(self.faces), self.face(self.start()).features)
        sums = np.concatenate([0 * moved[:1], np.cumsum(moved, axis=0)])
        first = np.searchsorted(self.times, self.times - _MOMENT)
        end = np.searchsorted(self.times, self.times + _MOMENT, side="right")
        smooth = (sums[end] - sums[first]) / (end - first)[:, None]
        return restlessness.whitened(smooth, features.used(self.lower_face))


def holding(motion: Floats, peak: int) -> Mask:
    """The frames of a motion (n, features) that show most of what the frame `peak` does."""
    held: Mask = motion @ motion[peak] >= _HELD * (motion[peak] @ motion[peak])
    return held


@dataclass(frozen=True)
class Finding:
    """What a recording shows, at which frame, and how it was read."""

    reading: Reading
    frame: int | None
    static: bool
    lower_face: bool


def recognise(
    model: Recogniser, recording: Recording, static: bool | None = None, lower_face: bool = False
) -> Finding:
    """Name the strongest expression in a recording.

    Args:
        model: The recogniser.
        recording: Without a tracked upper face, the lower one is read.
        static: Read the peak by itself, or as a change from the first frames. By default it is
            the change, unless the face does not change.
        lower_face: Do not look at the eyes and brows.
    """
    seen = pictures(recording)
    upper = seen[:, ~LOWER.seen]
    # A tracker writes what it cannot see as nothing, or as zeros.
    lower_face = lower_face or not (np.ptp(upper, axis=1) > 0).any()
    footage = Footage.of(recording.times, seen, lower_face)
    if not len(footage.frames):
        return Finding(Reading(), None, bool(static), lower_face)
    motion = footage.motion()
    height = np.linalg.norm(motion, axis=1)
    top = len(height) - 1 - int(height[::-1].argmax())
    # The mean of all that is held, and of a whole moment at least: a twitch is no expression.
    held = np.union1d(footage.around(top, _BRIEFEST), np.flatnonzero(holding(motion, top)))
    rest, peak = footage.face(footage.start()), footage.face(held[held > 0] if top else held)
    if height[-1] > _STAYS * height[top] and model.relaxes(peak, rest, lower_face):
        rest, peak, top = peak, rest, 0
    frame = int(footage.frames[top])
    changed = Finding(model.read(peak, rest, lower_face), frame, False, lower_face)
    if static is False or (static is None and changed.reading.label != NEUTRAL):
        return changed
    alone = model.read(footage.face(np.array([top])) if static else peak, None, lower_face)
    if static or len(height) == 1 or alone.label in model.labels:
        return Finding(alone, frame, True, lower_face)
    return changed
