"""Bridging the frames in which a tracker lost the face, or a part of it."""

from __future__ import annotations

import logging
from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from face_behaviour.core.arrays import Floats, Mask
from face_behaviour.core.errors import FileError
from face_behaviour.recordings.clip import Recording

log = logging.getLogger(__name__)

LONGEST_GAP = 0.5  # seconds of lost tracking that a straight line may stand in for


class UnusableRecordingError(FileError):
    """A recording shows too little of a face. Training names it, and goes on with the others."""


def bridge(times: Floats, values: Floats, lost: Mask) -> Floats:
    """Return values (frames, size) with a straight line through each run of `lost` ones."""
    if not lost.any():
        return values
    bridged = values.copy()
    for column in np.flatnonzero(lost.any(axis=0) & ~lost.all(axis=0)):
        gap = lost[:, column]
        bridged[gap, column] = np.interp(times[gap], times[~gap], values[~gap, column])
    return bridged


def without_gaps(recording: Recording, values: Floats, points: Sequence[str] = ()) -> Floats:
    """Bridge a recording's weights (frames, k), or the landmarks (frames, n, 3) named `points`."""
    rows = values.reshape(len(values), -1)
    lost = ~np.isfinite(rows)
    if (never := lost.all(axis=0).reshape(len(points) or 1, -1).any(axis=1)).any():
        which = "" if never.all() else f" for the landmark {points[int(never.argmax())]}"
        raise UnusableRecordingError(recording.source, f"tracking failed in every frame{which}")
    return bridge(recording.times, rows, lost).reshape(values.shape)


def warn_of_gaps(recording: Recording) -> None:
    """Log a warning if tracking failed for longer than `LONGEST_GAP`."""
    values = recording.weights if recording.landmarks is None else recording.landmarks
    if values is not None:
        lost = np.isnan(values.reshape(len(values), -1)).all(axis=1)
        seconds = np.diff(recording.times, prepend=recording.times[0])
        runs, count = ndimage.label(lost)
        if count and (longest := np.bincount(runs, seconds)[1:].max()) > LONGEST_GAP:
            log.warning(
                "%s: tracking failed for %.1f s on end, which is bridged", recording.source, longest
            )
