"""Finding a clip's resting face, and the frame at which each of its labels peaks."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.names import NEUTRAL
from face_behaviour.recordings.clip import Clip

AT_REST = 0.3  # this near to rest, as a share of its peak's distance, an expression is over

_RESTING_START = 0.1  # seconds at the start of a clip that give its resting face
_FAINTEST = 0.15  # share of the strongest expression's height below which a rise is nothing
_REPEAT = 0.6  # share of the highest rise that another needs, to show the expression again
_ALIKE = 0.7  # cosine above which it is the same expression
_UNLIKE = 0.9  # cosine below which two parts of one rise are different expressions


def resting_face(clip: Clip, faces: Floats, activation: Floats | None) -> Floats:
    """Return the face (size,) at rest: where the clip is labelled neutral, or else at its start.

    Args:
        clip: What is stated.
        faces: (frames, size).
        activation: The same frames as weights, if they were recorded so. Weights show a clip
            that starts on its expression: getting to its calmest frame only lowers them.
    """
    if clip.trimmed or clip.peaks:
        return np.asarray(faces[0])
    times, resting = clip.recording.times, np.zeros(len(faces), dtype=bool)
    for label, (first, last) in zip(clip.labels, clip.spans, strict=False):
        resting[first : last + 1] |= label == NEUTRAL
    if resting.any():
        return np.asarray(np.median(faces[resting], axis=0))
    if activation is not None:
        change = activation - activation[0]
        rise, fall = (np.linalg.norm(np.maximum(sign * change, 0), axis=1) for sign in (1, -1))
        calmest = int(activation.sum(axis=1).argmin())
        if fall[calmest] > max(3 * rise[calmest], 1.5 * rise.max()):
            return np.asarray(faces[calmest])
    return np.asarray(np.median(faces[times <= times[0] + _RESTING_START], axis=0))


def find_peaks(clip: Clip, poses: Floats, height: Floats) -> list[tuple[str, int]]:
    """Find the label and frame of each peak in poses (frames, size), at `height` from rest."""
    if clip.peaks:
        return list(zip(clip.labels, clip.peaks, strict=True))
    if clip.spans:
        return [
            (label, max(1, first + int(height[first : last + 1].argmax())))
            for label, (first, last) in zip(clip.labels, clip.spans, strict=True)
            if label != NEUTRAL
        ]
    tops = _rises(height)
    if not tops:
        return []
    if len(clip.labels) > 1:
        return list(zip(clip.labels, _in_turn(poses, height, tops, len(clip.labels)), strict=False))
    best = max(tops, key=height.__getitem__)
    again = [top for top in tops if height[top] >= _REPEAT * height[best]]
    return [(clip.labels[0], top) for top in again if _cosine(poses[top], poses[best]) > _ALIKE]


def _rises(height: Floats) -> list[int]:
    """Find the top of each rise that starts near rest, and that ends there or with the clip."""
    tops, top, low = [], None, height[0]
    for frame, level in enumerate(height.tolist()):
        if top is not None and level < AT_REST * height[top]:
            tops.append(top)
            top, low = None, level
        if top is None:
            low = min(low, level)
            top = frame if low < AT_REST * level else None
        elif level > height[top]:
            top = frame
    tops += [] if top is None else [top]
    return [top for top in tops if height[top] >= _FAINTEST * height.max()]


def _in_turn(poses: Floats, height: Floats, tops: list[int], count: int) -> list[int]:
    """Find the peaks of `count` expressions, or of fewer if the face does not show so many.

    Rests part them first. Where that gives too few, a rise is cut where its direction changes
    most, which a single expression's growing and fading never does.
    """
    if len(tops) >= count:
        return sorted(sorted(tops, key=height.__getitem__)[-count:])
    valleys = [one + int(height[one:other].argmin()) for one, other in pairwise(tops)]
    parts = []
    for top, (first, last) in zip(tops, pairwise([1, *valleys, len(height)]), strict=True):
        raised = first + np.flatnonzero(height[first:last] > AT_REST * height[top])
        parts.append((int(raised[0]), int(raised[-1]) + 1))
    while len(parts) < count:
        (gain, cut), (first, last) = max((_best_cut(poses[a:b]), (a, b)) for a, b in parts)
        if gain <= 0:
            break
        parts = sorted({*parts, (first, first + cut), (first + cut, last)} - {(first, last)})
    return [first + _most_typical(poses[first:last]) for first, last in parts]


def _best_cut(poses: Floats) -> tuple[float, int]:
    """Return how much better two directions fit the poses than one, and where they change."""
    if len(poses) < 2:
        return 0.0, 0
    before = np.cumsum(poses, axis=0)[:-1]
    after = poses.sum(axis=0) - before
    lengths = np.linalg.norm(before, axis=1), np.linalg.norm(after, axis=1)
    gains = lengths[0] + lengths[1] - np.linalg.norm(poses.sum(axis=0))
    cut = int(gains.argmax())
    return float(gains[cut]) * (_cosine(before[cut], after[cut]) < _UNLIKE), cut + 1


def _most_typical(poses: Floats) -> int:
    """Return the frame that is furthest along the poses' common direction, and least beside it."""
    direction = np.median(poses, axis=0)
    along = poses @ direction / max(float(direction @ direction), 1e-24)
    beside = np.linalg.norm(poses - np.outer(along, direction), axis=1)
    return int((along * np.linalg.norm(direction) - beside).argmax())


def _cosine(one: Floats, other: Floats) -> float:
    return float(one @ other) / max(float(np.linalg.norm(one) * np.linalg.norm(other)), 1e-24)
