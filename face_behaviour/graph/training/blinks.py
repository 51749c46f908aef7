"""Removing blinks from a clip, as they are no part of its expression."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from face_behaviour.core.arrays import Floats, Mask
from face_behaviour.face import arkit, ibug
from face_behaviour.graph.space import Space
from face_behaviour.recordings.conversion.gaps import bridge

LONGEST_BLINK = 0.6  # seconds; lids that stay down for longer are part of the expression
_BLINK_DEPTH = 0.25  # share of the open eye that a dip must close to be a blink
_BLINK_EDGE = 0.04  # share of the open eye at which a blink is taken to begin and end


def without_blinks(times: Floats, faces: Floats, space: Space) -> Floats:
    """Bridge the eyes across each blink, in faces (frames, size) not yet relative to rest."""
    lids = _lids(faces, space)
    if lids is None:
        return faces
    openness, columns = lids
    lost = np.zeros(faces.shape, dtype=bool)
    lost[:, columns] = _blinking(times, openness)[:, None]
    return bridge(times, faces, lost)


def _lids(faces: Floats, space: Space) -> tuple[Floats, list[int]] | None:
    """Return how open the more open eye is, since a wink is no blink, and the eyes' columns."""
    if space.kind == "blendshapes":
        return 1.0 - faces[:, arkit.starting("eyeBlink")].min(axis=1), list(space.regions["eyes"])
    own = {match: point for point, match in space.rig.layout.matches.items()}
    heights, gaps = faces[:, 2::3], []
    for lids in (
        (ibug.RIGHT_UPPER_LID, ibug.RIGHT_LOWER_LID),
        (ibug.LEFT_UPPER_LID, ibug.LEFT_LOWER_LID),
    ):
        upper, lower = ([own[point] for point in lid[1:-1] if point in own] for lid in lids)
        if upper and lower:
            gaps.append(heights[:, upper].mean(axis=1) - heights[:, lower].mean(axis=1))
    columns = [3 * own[point] + axis for point in ibug.EYES if point in own for axis in range(3)]
    return (np.max(gaps, axis=0), columns) if gaps else None


def _blinking(times: Floats, openness: Floats) -> Mask:
    """Mark the frames of every short, deep dip in `openness` (frames,)."""
    window = 2 * round(LONGEST_BLINK / np.median(np.diff(times)) / 2) + 1
    # A morphological closing fills each dip that is narrower than the window, and nothing else.
    # Mirroring the ends lets it fill a blink that the start or the end of the clip cuts short.
    dip = ndimage.grey_closing(openness, size=window, mode="mirror") - openness
    wide_open = np.sort(openness)[int(0.9 * len(openness))]
    runs, _ = ndimage.label(dip > _BLINK_EDGE * wide_open)
    return np.isin(runs, runs[(dip > _BLINK_DEPTH * wide_open) & (runs > 0)])
