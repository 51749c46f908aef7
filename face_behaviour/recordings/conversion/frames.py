"""Converting a recording to frames, which have landmarks, weights and angles alike."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from functools import partial

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError
from face_behaviour.face import alignment, arkit
from face_behaviour.face.frame import Frame
from face_behaviour.face.gaze import gaze_angles, look_weights
from face_behaviour.face.layout import IBUG68, Layout
from face_behaviour.face.rig import Rig
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.conversion.fitting import fit_person, held_still, is_2d
from face_behaviour.recordings.conversion.gaps import bridge, warn_of_gaps

log = logging.getLogger(__name__)


def as_frames(recording: Recording, layout: Layout | None = None) -> Iterator[Frame]:
    """Bridge the gaps, turn head motion into angles, and derive whatever the recording lacks.

    Weights that are solved from landmarks are relative to the first frame. Landmarks that are
    neither the 68 of iBUG nor described by `layout` are kept in their order, and only scaled.
    """
    count = len(recording.times)
    warn_of_gaps(recording)
    weights, angles = bridged(recording, recording.weights), bridged(recording, recording.angles)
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
        weights[:, arkit.GAZE] = look_weights(angles[:, 3:])
    return map(
        partial(Frame, neutral=neutral), recording.times.tolist(), landmarks, weights, angles
    )


def bridged(recording: Recording, values: Floats | None) -> Floats | None:
    """Bridge a recording's weights or angles, if it has any. A channel that it lacks is 0."""
    if values is None:
        return None
    if np.isnan(values).all():
        raise FileError(recording.source, "tracking failed in every frame")
    return np.nan_to_num(bridge(recording.times, values, np.isnan(values)))


def _from_landmarks(recording: Recording, layout: Layout) -> tuple[Floats, Floats, Floats]:
    """Return landmarks (frames, n, 3) without head motion, the head's angles, and weights."""
    if layout == IBUG68 and is_2d(recording):
        return fit_person(recording)[:3]
    still, head = held_still(recording, layout)
    moved = (still - still[0]).reshape(len(still), -1)
    flat = alignment.is_flat(recording.select(layout.points))
    return still, head, Rig(still[0], layout).solve(moved, flat)
