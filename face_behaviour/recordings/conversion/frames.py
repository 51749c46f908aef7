"""Converting a recording to frames, which have landmarks, weights and angles alike."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.face import alignment, arkit
from face_behaviour.face.frame import Frame
from face_behaviour.face.gaze import gaze_angles, look_weights
from face_behaviour.face.layout import IBUG68, Layout
from face_behaviour.face.rig import Rig
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.conversion.fitting import fit_person, held_still, is_2d
from face_behaviour.recordings.conversion.gaps import Gaps

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Conversion(Iterator[Frame]):
    """A frame for each of a recording's, and where they were not measured."""

    frames: Iterator[Frame]
    gaps: Gaps

    def __next__(self) -> Frame:
        return next(self.frames)


def as_frames(recording: Recording, layout: Layout | None = None) -> Conversion:
    """Mark the gaps, turn head motion into angles, and derive whatever the recording lacks.

    Weights that are solved from landmarks are relative to the first tracked frame. Landmarks that
    are neither the 68 of iBUG nor described by `layout` are kept in their order, and only scaled.
    """
    if layout and recording.landmarks is not None:
        chosen = recording.select(layout.points)
        recording = replace(recording, landmarks=chosen, points=layout.points)
    gaps = Gaps(recording)
    recording = gaps.seen
    count, weights, angles = len(recording.times), recording.weights, recording.angles
    head: Floats = np.zeros((count, 3))
    if recording.landmarks is None:
        weights = np.zeros((count, arkit.COUNT)) if weights is None else weights
        rig = Rig()
        landmarks, neutral = rig.landmarks(weights), rig.neutral
    else:
        points = recording.points
        markers = Layout("markers", points, {"face": tuple(range(len(points)))}, (), {})
        layout = layout or (IBUG68 if points == IBUG68.points else markers)
        landmarks, head, solved = _from_landmarks(recording, layout)
        neutral = landmarks[0]
        if weights is None and not layout.matches:
            log.warning(
                "%s: its blendshapes stay at 0, as nothing says where its markers are; "
                "give --regions with matches",
                recording.source,
            )
        weights = solved if weights is None else weights
    if angles is None:
        angles = np.hstack([head, gaze_angles(weights)])
    elif not weights[:, arkit.GAZE].any():
        weights = weights.copy()
        weights[:, arkit.GAZE] = look_weights(angles[:, 3:])
    return Conversion(gaps.frames(landmarks, weights, angles, neutral), gaps)


def _from_landmarks(recording: Recording, layout: Layout) -> tuple[Floats, Floats, Floats]:
    """Return landmarks (frames, n, 3) without head motion, the head's angles, and weights."""
    if layout == IBUG68 and is_2d(recording):
        return fit_person(recording)[:3]
    still, head = held_still(recording, layout)
    if recording.weights is not None:
        return still, head, recording.weights
    moved = (still - still[0]).reshape(len(still), -1)
    flat = alignment.is_flat(recording.select(layout.points))
    return still, head, Rig(still[0], layout).solve(moved, flat)
