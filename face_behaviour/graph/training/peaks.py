"""Finding a clip's resting face, and the frame at which each of its labels peaks."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.recordings.clip import Clip

AT_REST = 0.3  # this near to rest, as a share of its peak's distance, an expression is over

_RESTING_START = 0.1  # seconds at the start of a clip that give its resting face
_FAINTEST = 0.15  # share of the strongest expression's height below which a rise is nothing
_REPEAT = 0.6  # share of the highest rise that another needs, to show the expression again
_ALIKE = 0.7  # cosine above which it is the same expression
_DETOUR = 1.25  # times the straight way; a face that goes further has changed course
_UNLIKE = 0.9  # cosine below which two parts of one rise are different expressions


def resting_face(clip: Clip, faces: Floats) -> Floats:
    """Return the face (size,) at the start of a clip's faces (frames, size)."""
    if clip.trimmed or clip.peaks:
        return np.asarray(faces[0])
    times = clip.recording.times
    return np.asarray(np.median(faces[times <= times[0] + _RESTING_START], axis=0))


def find_peaks(clip: Clip, poses: Floats, height: Floats) -> list[tuple[str, int]]:
    """Find the label and frame of each peak in poses (frames, size), at `height` from rest."""
    if clip.peaks:
        return list(zip(clip.labels, clip.peaks, strict=True))
    tops = rises(height)
    if not tops:
        return []
    if len(clip.labels) > 1:
        return list(zip(clip.labels, _in_turn(poses, height, tops, len(clip.labels)), strict=False))
    best = max(tops, key=height.__getitem__)
    again = [top for top in tops if height[top] >= _REPEAT * height[best]]
    return [(clip.labels[0], top) for top in again if _cosine(poses[top], poses[best]) > _ALIKE]


def rises(height: Floats) -> list[int]:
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


def first_turn(faces: Floats) -> int:
    """Return the frame at which faces (frames, size) first change course, or else the last."""
    away, turn = np.linalg.norm(faces - faces[0], axis=1), len(faces) - 1
    while turn:
        way = away[:turn] + np.linalg.norm(faces[:turn] - faces[turn], axis=1)
        way[away[:turn] < AT_REST * away[-1]] = 0.0
        if way.max() <= _DETOUR * away[turn]:
            break
        turn = int(way.argmax())
    return turn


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
