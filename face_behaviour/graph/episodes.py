"""Finding where a face leaves rest, where its expressions peak, and where it returns."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import ndimage

from face_behaviour.arrays import Floats
from face_behaviour.recordings.clip import NEUTRAL, Clip

# All are shares of a peak's distance from rest.
_AT_PEAK = 0.07  # this near to its peak, an expression has arrived
_LEAVING = 0.15  # this far from its peak again, the apex is over
_AT_REST = 0.3  # this near to rest, an expression is over
_FOOT = 0.1  # this far above the lowest point before it, an onset is under way
_REPEAT = 0.6  # a further rise to this height, after a rest, shows the expression again

_SMOOTHING = 0.04  # seconds; keeps tracker noise from ending a slope early
_RESTING_START = 0.1  # seconds at the start of a clip that give its resting face


@dataclass(frozen=True)
class Apex:
    """An expression in a clip: the frames at which it is reached and let go."""

    label: str
    arrival: int
    departure: int


@dataclass(frozen=True)
class Episode:
    """From rest through one or more apexes, and back to rest at `end` if that was recorded."""

    start: int
    apexes: tuple[Apex, ...]
    end: int | None


def find_episodes(clip: Clip, times: Floats, faces: Floats) -> list[Episode]:
    """Divide a clip's faces (frames, size). What the clip states is kept; the rest is found."""
    step = float(np.median(np.diff(times)))
    smooth = ndimage.gaussian_filter1d(faces, _SMOOTHING / step, axis=0, mode="nearest")
    poses = smooth - _resting_face(clip, times, faces)
    height = np.linalg.norm(poses, axis=1)
    peaks = _peaks(clip, poses, height)
    bounds = [0, *(frame for _, frame in peaks), len(poses) - 1]

    episodes: list[Episode] = []
    for (label, peak), before, after in zip(peaks, bounds, bounds[2:], strict=False):
        away = np.linalg.norm(poses[before : after + 1] - poses[peak], axis=1) / max(
            height[peak], 1e-12
        )
        top = peak - before
        arrival = peak if clip.peaks else peak - _run(away[top::-1] <= _AT_PEAK) + 1
        departure = peak + _run(away[top:] <= _LEAVING) - 1
        while departure > peak and height[departure - 1] > height[departure] + 0.005 * height[peak]:
            departure -= 1
        apex = Apex(label, max(arrival, before + 1), min(departure, max(peak, after - 1)))
        end = _offset_end(
            height,
            apex.departure,
            after,
            min(height[peak], height[after] if after < bounds[-1] else np.inf),
        )
        if episodes and episodes[-1].end is None:
            last = episodes.pop()
            held = last.apexes[-1]
            held = Apex(held.label, held.arrival, min(held.departure, apex.arrival - 1))
            episodes.append(Episode(last.start, (*last.apexes[:-1], held, apex), end))
        else:
            stated = not episodes and (clip.trimmed or bool(clip.peaks))
            start = 0 if stated else _onset_start(height, before, apex.arrival)
            episodes.append(Episode(start, (apex,), end))
    return episodes


def _resting_face(clip: Clip, times: Floats, faces: Floats) -> Floats:
    resting = np.ones(len(faces), dtype=bool)
    for label, (first, last) in zip(clip.labels, clip.spans, strict=False):
        resting[first : last + 1] &= label == NEUTRAL
    if not clip.spans or not resting.any():
        resting = times <= times[0] + (0.0 if clip.trimmed or clip.peaks else _RESTING_START)
    return np.asarray(np.median(faces[resting], axis=0))


def _peaks(clip: Clip, poses: Floats, height: Floats) -> list[tuple[str, int]]:
    """The label and frame of each peak, in order."""
    if clip.peaks:
        return list(zip(clip.labels, clip.peaks, strict=True))
    if clip.spans:
        return [
            (label, max(1, first + int(height[first : last + 1].argmax())))
            for label, (first, last) in zip(clip.labels, clip.spans, strict=True)
            if label != NEUTRAL
        ]
    if len(clip.labels) > 1:
        return list(zip(clip.labels, _corners(poses, height, len(clip.labels)), strict=False))
    runs, count = ndimage.label(height[1:] > _AT_REST * height[1:].max())
    tops = [1 + int(np.argmax(height[1:] * (runs == run))) for run in range(1, count + 1)]
    return [(clip.labels[0], top) for top in tops if height[top] >= _REPEAT * height[1:].max()]


def _corners(poses: Floats, height: Floats, count: int) -> list[int]:
    """The frames of the `count` sharpest corners of the face's course, rest aside.

    This is Douglas and Peucker's simplification of a line, on a course that ends at rest.
    """
    course = np.vstack([poses, np.zeros_like(poses[:1])])
    knots, corners = [0, len(poses)], list[int]()
    while len(corners) < count:
        off = np.zeros(len(course))
        for first, last in pairwise(knots):
            chord, part = course[last] - course[first], course[first:last] - course[first]
            along = np.clip(part @ chord / max(chord @ chord, 1e-24), 0, 1)
            off[first:last] = np.linalg.norm(part - np.outer(along, chord), axis=1)
        knot = int(off.argmax())
        if off[knot] <= _AT_PEAK * height.max():
            break
        knots = sorted([*knots, knot])
        if height[knot] > _FOOT * 2 * height.max():
            corners.append(knot)
    return sorted(corners)


def _run(flags: np.typing.NDArray[np.bool_]) -> int:
    """How many flags are set before the first that is not."""
    return len(flags) if flags.all() else int(flags.argmin())


def _descend(height: Floats, foot: float, top: float) -> int:
    """How far along `height` the slope ends that passes below `foot`."""
    frame = _run(height > foot)
    return frame + _run(np.diff(height[frame:]) < -0.003 * top)


def _onset_start(height: Floats, earliest: int, arrival: int) -> int:
    backwards = height[earliest:arrival][::-1]
    foot = backwards.min() + _FOOT * max(height[arrival] - backwards.min(), 0.0)
    return arrival - 1 - _descend(backwards, foot, height[arrival])


def _offset_end(height: Floats, departure: int, latest: int, top: float) -> int | None:
    onwards = height[departure + 1 : latest + 1]
    if not len(onwards) or onwards.min() > _AT_REST * top:
        return None
    return departure + 1 + _descend(onwards, onwards.min() + _FOOT * top, top)
