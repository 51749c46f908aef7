"""Recognising the expression in a whole recording, by finding where it rests and where it peaks."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from face_behaviour.core.arrays import Floats, Indices, Mask
from face_behaviour.core.errors import FileError
from face_behaviour.core.names import NEUTRAL
from face_behaviour.face import ibug
from face_behaviour.face.layout import IBUG68
from face_behaviour.face.rig import Rig
from face_behaviour.perception.recognition import features, noise
from face_behaviour.perception.recognition.frontal import LOWER, WHOLE
from face_behaviour.perception.recognition.model import FrontalFace, Reading, Recogniser
from face_behaviour.recordings.clip import Recording

_Y_DOWN: Floats = np.array([1.0, -1.0])
_STAYS = 0.7  # share of the way to the peak at which a clip that only relaxes still is at its end
_HELD = 0.6  # share of its peak from which an expression counts as held
_BRIEFEST = 0.25  # seconds either side of a peak that it must stand out in
_MOMENT = 0.09  # seconds either side of a frame that are averaged with it


def image_points(recording: Recording) -> Floats:
    """Return landmarks (frames, 68, 2), x right and y down. Weights move the built-in face."""
    if recording.landmarks is None and recording.weights is not None:
        return Rig().landmarks(recording.weights)[..., 1:] * _Y_DOWN
    if len(recording.points) != ibug.COUNT and not set(IBUG68.points) <= set(recording.points):
        problem = f"has {len(recording.points)} landmarks, and recognition needs the 68 of iBUG"
        raise FileError(recording.source, problem)
    return recording.select(IBUG68.points)[..., 1:] * _Y_DOWN


@dataclass(frozen=True, eq=False)
class FrontalClip:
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
    def of(cls, times: Floats, seen: Floats, lower_face: bool = False) -> FrontalClip:
        """Turn image points (frames, 68, 2) to the front."""
        faces, frames = (LOWER if lower_face else WHOLE).frontals(seen)
        return cls(frames, times[frames], faces, lower_face)

    def around(self, place: int, reach: float = _MOMENT) -> Indices:
        """Return the indices of the frames within `reach` seconds of the one at `place`."""
        return np.flatnonzero(np.abs(self.times - self.times[place]) <= reach)

    def start(self) -> Indices:
        """Return the indices of the first moment, which in a short clip ends before any peak."""
        return self.around(0)[: max(1, len(self.times) // 4)]

    def face(self, places: Indices) -> FrontalFace:
        """Return the mean face of some frames."""
        return FrontalFace.of(self.faces[places].mean(axis=0))

    def motion(self, rest: FrontalFace | None = None) -> Floats:
        """Return each frame's smoothed change (n, features) in units of noise.

        It is the change from `rest`, or else from the start.
        """
        rest = rest or self.face(self.start())
        moved = features.change(features.measure(self.faces), rest.features)
        sums = np.concatenate([0 * moved[:1], np.cumsum(moved, axis=0)])
        first = np.searchsorted(self.times, self.times - _MOMENT)
        end = np.searchsorted(self.times, self.times + _MOMENT, side="right")
        smooth = (sums[end] - sums[first]) / (end - first)[:, None]
        return noise.whitened(smooth, features.used(self.lower_face))

    def peak(self, motion: Floats) -> tuple[int, Indices]:
        """Return the index of a motion's peak, and those of the frames to read it in."""
        top = len(motion) - 1 - int(np.linalg.norm(motion, axis=1)[::-1].argmax())
        # All that is held, and a whole moment at least: a twitch is no expression.
        return top, np.union1d(
            self.around(top, _BRIEFEST), np.flatnonzero(held_frames(motion, top))
        )


def held_frames(motion: Floats, peak: int) -> Mask:
    """Mark the frames of a motion (n, features) that show most of what the frame `peak` does."""
    held: Mask = motion @ motion[peak] >= _HELD * (motion[peak] @ motion[peak])
    return held


@dataclass(frozen=True)
class ClipReading:
    """The expression in a recording, the frame that shows it, and the mode that read it."""

    reading: Reading
    frame: int | None
    static: bool
    lower_face: bool


def recognise(
    model: Recogniser, recording: Recording, static: bool | None = None, lower_face: bool = False
) -> ClipReading:
    """Name the strongest expression in a recording.

    Args:
        model: The recogniser.
        recording: Without a tracked upper face, the lower one is read.
        static: Read the peak by itself, or as a change from the first frames. By default it is
            the change, unless the face does not change.
        lower_face: Do not look at the eyes and brows.
    """
    seen = image_points(recording)
    lower_face = lower_face or _lacks_upper_face(seen)
    frontal = FrontalClip.of(recording.times, seen, lower_face)
    if not len(frontal.frames):
        return ClipReading(Reading(), None, bool(static), lower_face)
    motion = frontal.motion()
    height = np.linalg.norm(motion, axis=1)
    top, held = frontal.peak(motion)
    rest, peak = frontal.face(frontal.start()), frontal.face(held[held > 0] if top else held)
    if height[-1] > _STAYS * height[top] and model.has_relaxed(peak, rest, lower_face):
        rest, peak, top = peak, rest, 0
    frame = int(frontal.frames[top])
    changed = ClipReading(model.read(peak, rest, lower_face), frame, False, lower_face)
    if static is False or (static is None and changed.reading.label != NEUTRAL):
        return changed
    alone = model.read(frontal.face(np.array([top])) if static else peak, None, lower_face)
    if static or len(height) == 1 or alone.label in model.labels:
        return ClipReading(alone, frame, True, lower_face)
    return changed


def recognise_against(
    model: Recogniser, recording: Recording, rest: Recording, lower_face: bool = False
) -> ClipReading:
    """Name the strongest expression in a recording, as a change from the start of another.

    A photo has no rest of its own, and a second one of the same person can give it.
    """
    seen, at_rest = image_points(recording), image_points(rest)
    lower_face = lower_face or _lacks_upper_face(seen) or _lacks_upper_face(at_rest)
    frontal = FrontalClip.of(recording.times, seen, lower_face)
    calm = FrontalClip.of(rest.times, at_rest, lower_face)
    if not len(calm.frames):
        raise FileError(rest.source, "has no face that is turned to the camera")
    if not len(frontal.frames):
        return ClipReading(Reading(), None, False, lower_face)
    resting = calm.face(calm.start())
    top, held = frontal.peak(frontal.motion(resting))
    reading = model.read(frontal.face(held), resting, lower_face)
    return ClipReading(reading, int(frontal.frames[top]), False, lower_face)


def _lacks_upper_face(seen: Floats) -> bool:
    """A tracker writes what it cannot see as nothing, or as zeros."""
    return not (np.ptp(seen[:, ~LOWER.seen], axis=1) > 0).any()
