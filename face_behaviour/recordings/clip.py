"""A recording, and a labelled piece of one."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from face_behaviour.core.arrays import Floats, Indices, Mask
from face_behaviour.core.errors import FileError, InputError, unknown
from face_behaviour.core.names import fold
from face_behaviour.face import arkit
from face_behaviour.face.frame import CHANNELS, Frame


@dataclass(frozen=True, eq=False)
class Recording:
    """A face over time, as a tracker saw it. A value that the tracker lost is NaN.

    It has landmarks, weights or both.

    Attributes:
        source: The file, for messages.
        times: (frames,) seconds, rising.
        landmarks: (frames, points, 3) along the face's axes, in any unit, head motion included.
            Without depth, x is 0.
        points: The name of each landmark.
        weights: (frames, 52) ARKit weights.
        angles: (frames, 5) head and gaze, in radians.
        aligned: The landmarks are already in metres, without head motion.
    """

    source: str
    times: Floats
    landmarks: Floats | None = None
    points: tuple[str, ...] = ()
    weights: Floats | None = None
    angles: Floats | None = None
    aligned: bool = False

    def select(self, points: Sequence[str]) -> Floats:
        """The landmarks (frames, points, 3) that have those names."""
        # This package's own frames have a layout's landmarks in its order, without their names.
        in_order = points == self.points or (self.aligned and len(points) == len(self.points))
        if self.landmarks is not None and in_order:
            return self.landmarks
        index = {fold(name): place for place, name in enumerate(self.points)}
        missing = [name for name in points if fold(name) not in index]
        if missing or self.landmarks is None:
            problem = unknown("landmark", missing[0], self.points)
            raise FileError(
                self.source, f"needs a region file that names its landmarks (--regions): {problem}"
            )
        return self.landmarks[:, [index[fold(name)] for name in points]]

    def cut(self, frames: slice | Indices, times: Floats | None = None) -> Recording:
        """Some of the frames, at their own times or at the given ones."""

        def kept(part: Floats | None) -> Floats | None:
            return None if part is None else part[frames]

        return replace(
            self,
            times=self.times[frames] if times is None else times,
            landmarks=kept(self.landmarks),
            weights=kept(self.weights),
            angles=kept(self.angles),
        )


@dataclass(frozen=True, eq=False)
class Clip:
    """A performance that starts at rest and shows one expression, or several in turn.

    Attributes:
        name: Names its peaks in the graph.
        labels: The expression of each peak.
        peaks: The frame of each peak; empty if they are to be found.
        spans: In a long take, the first and last frame of each label.
        trimmed: The first frame is known to be the neutral start.
    """

    name: str
    labels: tuple[str, ...]
    recording: Recording = field(repr=False)
    peaks: tuple[int, ...] = ()
    spans: tuple[tuple[int, int], ...] = ()
    subject: str = ""
    trimmed: bool = False


def stack_frames(frames: Iterable[Frame]) -> tuple[Floats, Floats, Floats]:
    """Seconds (frames,) from the first frame, weights (frames, 52) and angles (frames, 5)."""
    return stack_marked_frames(frames)[:3]


def stack_marked_frames(frames: Iterable[Frame]) -> tuple[Floats, Floats, Floats, Mask]:
    """What `stack_frames` gives, and the frames (frames,) in which tracking failed."""
    values = array("d")
    for frame in frames:
        start = [frame.time, frame.measured is False]
        values.frombytes(np.concatenate([start, frame.weights, frame.angles]).tobytes())
    if not values:
        raise InputError("there are no frames to write")
    rows = np.frombuffer(values).reshape(-1, 2 + len(CHANNELS))
    weights, angles = np.hsplit(rows[:, 2:], [arkit.COUNT])
    return rows[:, 0] - rows[0, 0], weights, angles, rows[:, 1] > 0
