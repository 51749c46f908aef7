"""A recording as frames, each with all that a frame has."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy.spatial.transform import Rotation

from face_behaviour.arrays import Floats
from face_behaviour.errors import FileError
from face_behaviour.face import arkit
from face_behaviour.face.frame import ANGLES, Frame
from face_behaviour.face.gaze import gaze_angles, look_weights
from face_behaviour.face.layout import IBUG68, Layout
from face_behaviour.face.rig import Rig
from face_behaviour.graph import align
from face_behaviour.graph.repair import bridge
from face_behaviour.graph.samples import UnusableClipError, track
from face_behaviour.recordings.clip import Recording


def as_frames(recording: Recording, layout: Layout | None = None) -> Iterator[Frame]:
    """Gaps are bridged, the head's motion becomes angles, and the rig derives what is missing.

    Weights that are solved from landmarks are relative to the first frame. Landmarks that are
    neither the 68 of iBUG nor described by `layout` are kept in their order, and only scaled.
    """
    count = len(recording.times)
    weights = _bridged(recording, recording.weights)
    angles = _bridged(recording, recording.angles)
    head: Floats = np.zeros((count, 3))
    if recording.landmarks is None:
        weights = np.zeros((count, arkit.COUNT)) if weights is None else weights
        landmarks = Rig().landmarks(weights)
    else:
        layout = layout or (
            IBUG68 if recording.points == IBUG68.points else _as_they_are(recording)
        )
        landmarks, head = _landmarks(recording, layout)
        if weights is None:
            moved = (landmarks - landmarks[0]).reshape(count, -1)
            weights = Rig(landmarks[0], layout).solve(moved, align.is_flat(recording.landmarks))
    if angles is None:
        angles = np.zeros((count, len(ANGLES)))
        angles[:, :3], angles[:, 3:] = head, gaze_angles(weights)
    elif not weights[:, arkit.GAZE].any():
        weights[:, arkit.GAZE] = look_weights(angles[:, 3:])
    return map(Frame, recording.times.tolist(), landmarks, weights, angles)


def _bridged(recording: Recording, values: Floats | None) -> Floats | None:
    if values is None:
        return None
    if np.isnan(values).all():
        raise FileError(recording.source, "tracking failed in every frame")
    return np.nan_to_num(bridge(recording.times, values, np.isnan(values)))


def _as_they_are(recording: Recording) -> Layout:
    everything = tuple(range(len(recording.points)))
    return Layout("markers", recording.points, {"face": everything}, (), {})


def _landmarks(recording: Recording, layout: Layout) -> tuple[Floats, Floats]:
    """Landmarks (frames, n, 3) with the head held still, and its angles (frames, 3)."""
    try:
        faces, _ = track(recording, "landmarks", layout)
    except UnusableClipError as error:
        raise FileError(recording.source, str(error)) from None
    still = faces.reshape(len(faces), -1, 3).copy()
    head = np.zeros((len(still), 3))
    if recording.aligned or not layout.anchors:
        return still, head
    seen = recording.select(layout.points).reshape(len(still), -1)
    seen = bridge(recording.times, seen, np.isnan(seen)).reshape(still.shape)
    anchors = list(layout.anchors)
    undo, _ = align.procrustes(seen[:, anchors], still[0, anchors])
    if align.is_flat(still):
        still[..., 0] = align.with_depth(still[0], layout)[:, 0]
    return still, Rotation.from_matrix(undo).as_euler("ZYX")
