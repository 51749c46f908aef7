"""Pyramidal Lucas-Kanade optical flow on one face."""

from __future__ import annotations

import numpy as np

from face_behaviour.core.arrays import Floats, Mask
from face_behaviour.tracking.images import Pixels
from face_behaviour.tracking.libraries import opencv

# Lengths are in eye spans, the distance between the outer corners of the eyes.
_MARGIN = 0.18  # of the patch around the points, for each level of the pyramid
_ROUND_TRIP = 0.02  # by which a point, followed there and back, may miss its start
_OWN_MOTION = 0.08  # of a landmark in one step, beyond that of the whole face

_WIDEST_SPAN = 96  # pixels; a larger face is halved, so that the cost does not grow with it
_WINDOW = (11, 11)
_LEAST_FOLLOWED = 0.5  # the share of a face's points that must agree on its motion


def follow(
    before: Pixels, after: Pixels, points: Floats, guess: Floats, span: float, levels: int = 1
) -> tuple[Floats, Mask]:
    """Find points (n, 2) of one image in the next, and mark those that could be followed.

    The search starts at `guess`, on images that are halved `levels` times.
    """
    cv2, margin = opencv(), _MARGIN * span * levels
    xs, ys = np.concatenate([points, guess]).T.tolist()
    left, top, right, bottom = (
        max(int(edge), 0)
        for edge in (min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)
    )
    patches = [image[top:bottom, left:right] for image in (before, after)]
    if not patches[0].size:
        return guess, np.zeros(len(points), bool)
    patches, scale = [cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY) for patch in patches], 1
    while span > _WIDEST_SPAN * scale:
        patches, scale = [cv2.pyrDown(patch) for patch in patches], 2 * scale
    corner = np.array([left, top])
    start, end = ((np.array([points, guess]) - corner) / scale).astype(np.float32)
    end, status, _ = cv2.calcOpticalFlowPyrLK(
        *patches,
        start,
        end,
        winSize=_WINDOW,
        maxLevel=levels,
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.02),
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    return end * scale + corner, status[:, 0] > 0


def carry(before: Pixels, after: Pixels, points: Floats, span: float) -> Floats | None:
    """Move a face's points (n, 3) to the next image; None if the face is not there to follow.

    A point that is lost, or that strays from the others, moves with the face as a whole.
    """
    cv2, start = opencv(), np.ascontiguousarray(points[:, :2])
    end, there = follow(before, after, start, start, span, levels=3)
    again, back = follow(after, before, end, end, span, levels=3)
    good = there & back & (np.linalg.norm(again - start, axis=1) < max(_ROUND_TRIP * span, 1.0))
    least = _LEAST_FOLLOWED * len(points)
    if good.sum() < least:
        return None
    motion, _ = cv2.estimateAffinePartial2D(start[good], end[good], method=cv2.LMEDS)
    if motion is None:
        return None
    rigid = start @ motion[:, :2].T + motion[:, 2]
    good &= np.linalg.norm(end - rigid, axis=1) < _OWN_MOTION * span
    if good.sum() < least:
        return None
    depth = points[:, 2] * np.hypot(*motion[0, :2])
    return np.column_stack([np.where(good[:, None], end, rigid), depth])
