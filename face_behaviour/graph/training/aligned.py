"""A clip's faces with the head held still, and without gaps or blinks (Serra 2017, 3.3.1)."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError
from face_behaviour.face import alignment, arkit
from face_behaviour.graph.space import Space
from face_behaviour.graph.training.blinks import without_blinks
from face_behaviour.recordings.clip import Clip
from face_behaviour.recordings.conversion.gaps import (
    UnusableRecordingError,
    gap_lengths,
    without_gaps,
)

FEWEST_FRAMES = 3
_LEAST_MOTION = 0.0005  # metres, of the landmark that moves most
_OVER_NOISE = 3.0  # times the tracker's jitter that a peak must be from rest
_SMOOTHING = 0.04  # seconds; keeps tracker noise from ending a slope early


@dataclass(frozen=True, eq=False)
class AlignedClip:
    """A clip, and its faces (frames, size) in a graph's units, not relative to rest.

    Attributes:
        steady: The same faces without blinks.
        gaps: (frames,) seconds between the tracked frames around each frame.
    """

    clip: Clip
    space: Space
    faces: Floats
    steady: Floats
    gaps: Floats

    @classmethod
    def of(cls, clip: Clip, space: Space) -> AlignedClip:
        """Bridge a clip's gaps and blinks, and take out its head's motion."""
        recording, times, layout = clip.recording, clip.recording.times, space.rig.layout
        if len(times) < FEWEST_FRAMES:
            problem = f"it has {len(times)} frame(s), and needs {FEWEST_FRAMES}"
            raise UnusableRecordingError(recording.source, problem)
        if space.kind == "blendshapes" and recording.weights is not None:
            values = recording.weights.copy()
            values[:, arkit.GAZE] = 0.0
            faces = without_gaps(recording, values)
        elif space.kind == "landmarks" and recording.landmarks is not None:
            values = recording.select(layout.points)
            faces = without_gaps(recording, values, layout.points)
            faces = faces if recording.aligned else alignment.stabilise(faces, layout)
        else:
            problem = f"has no {space.kind}; a graph is trained on one kind of data"
            raise FileError(recording.source, problem)
        faces = faces.reshape(len(times), -1)
        lost = np.asarray(~np.isfinite(values).reshape(len(times), -1).all(axis=1))
        steady = without_blinks(times, faces, space)
        return cls(clip, space, faces, steady, gap_lengths(times, lost))

    @cached_property
    def points(self) -> Floats:
        """The steady faces as landmarks (frames, landmarks * 3), in which distances are metres."""
        return self.space.displacements(self.steady)

    @cached_property
    def smooth(self) -> Floats:
        """`points`, with less of the tracker's jitter."""
        step = float(np.median(np.diff(self.clip.recording.times)))
        return np.asarray(
            ndimage.gaussian_filter1d(self.points, _SMOOTHING / step, axis=0, mode="nearest")
        )

    def is_faint(self, moves: Floats) -> bool:
        """Whether none of some changes (n, landmarks * 3) stands out from the tracker's jitter."""
        jitter = 0.0
        if len(self.points) >= 5 * FEWEST_FRAMES:  # in a shorter clip it is not told from motion
            jitter = np.median(np.linalg.norm(np.diff(self.points, 2, axis=0), axis=1)) / np.sqrt(6)
        return bool(
            np.abs(moves).max() < _LEAST_MOTION
            or np.linalg.norm(moves, axis=1).max() < _OVER_NOISE * jitter
        )
