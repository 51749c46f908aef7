"""A recording as frames, each with all that a frame has."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import ndimage

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError
from face_behaviour.face import arkit
from face_behaviour.face.frame import ANGLES, Frame
from face_behaviour.face.gaze import gaze_angles, look_weights
from face_behaviour.face.layout import IBUG68, Layout
from face_behaviour.face.rig import Rig
from face_behaviour.graph.training import align
from face_behaviour.graph.training.fitting import fit_person, held_still, is_pictured
from face_behaviour.graph.training.repair import bridge
from face_behaviour.graph.training.samples import LONGEST_GAP
from face_behaviour.recordings.clip import Recording

log = logging.getLogger(__name__)


def as_frames(recording: Recording, layout: Layout | None = None) -> Iterator[Frame]:
    """Gaps are bridged, the head's motion becomes angles, and the rig derives what is missing.

    Weights that are solved from landmarks are relative to the first frame. Landmarks that are
    neither the 68 of iBUG nor described by `layout` are kept in their order, and only scaled.
    """
    count = len(recording.times)
    warn_of_gaps(recording)
    weights = _bridged(recording, recording.weights)
    angles = recorded_angles(recording)
    head: Floats = np.zeros((count, 3))
    if recording.landmarks is None:
        weights = np.zeros((count, arkit.COUNT)) if weights is None else weights
        rig = Rig()
        landmarks, neutral = rig.landmarks(weights), rig.neutral
    else:
        layout = layout or (
            IBUG68 if recording.points == IBUG68.points else _as_they_are(recording)
        )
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
        angles = np.zeros((count, len(ANGLES)))
        angles[:, :3], angles[:, 3:] = head, gaze_angles(weights)
    elif not weights[:, arkit.GAZE].any():
        weights[:, arkit.GAZE] = look_weights(angles[:, 3:])
    return map(
        partial(Frame, neutral=neutral), recording.times.tolist(), landmarks, weights, angles
    )


def warn_of_gaps(recording: Recording) -> None:
    """Say so if tracking failed for longer than a straight line can stand in for."""
    values = recording.weights if recording.landmarks is None else recording.landmarks
    if values is not None:
        lost = np.isnan(values.reshape(len(values), -1)).all(axis=1)
        seconds = np.diff(recording.times, prepend=recording.times[0])
        runs, count = ndimage.label(lost)
        if count and (longest := np.bincount(runs, seconds)[1:].max()) > LONGEST_GAP:
            log.warning(
                "%s: tracking failed for %.1f s on end, which is bridged", recording.source, longest
            )


def recorded_angles(recording: Recording) -> Floats | None:
    """The tracker's own head and gaze (frames, 5) with gaps bridged, if it gave any."""
    return _bridged(recording, recording.angles)


def _bridged(recording: Recording, values: Floats | None) -> Floats | None:
    if values is None:
        return None
    if np.isnan(values).all():
        raise FileError(recording.source, "tracking failed in every frame")
    return np.nan_to_num(bridge(recording.times, values, np.isnan(values)))


def _as_they_are(recording: Recording) -> Layout:
    everything = tuple(range(len(recording.points)))
    return Layout("markers", recording.points, {"face": everything}, (), {})


def _from_landmarks(recording: Recording, layout: Layout) -> tuple[Floats, Floats, Floats]:
    """Landmarks (frames, n, 3) with the head held still, its angles (frames, 3), and weights."""
    if layout == IBUG68 and is_pictured(recording):
        fit = fit_person(recording)
        return fit.landmarks, fit.head, fit.weights
    still, head = held_still(recording, layout)
    moved = (still - still[0]).reshape(len(still), -1)
    flat = align.is_flat(recording.select(layout.points))
    return still, head, Rig(still[0], layout).solve(moved, flat)
