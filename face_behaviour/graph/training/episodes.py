"""Finding where a face leaves rest, reaches and leaves each peak, and returns to rest."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from face_behaviour.core.arrays import Floats, Mask
from face_behaviour.graph.training.aligned import AlignedClip
from face_behaviour.graph.training.peaks import AT_REST, find_peaks, resting_face

FURTHEST = 6.0  # seconds; as far as one slow onset or offset, or a held expression, is followed

# All are shares of a peak's distance from rest.
AT_PEAK = 0.07  # this near to its peak, an expression has arrived
_LEAVING = 0.15  # this far from its peak again, the apex is over
_FOOT = 0.1  # this far above the lowest point before it, an onset is under way


@dataclass(frozen=True)
class Apex:
    """An expression in a clip, with the frames at which it is reached and left."""

    label: str
    arrival: int
    departure: int


@dataclass(frozen=True)
class Episode:
    """The frames from rest through one or more apexes, and back to rest if `end` is not None."""

    start: int
    apexes: tuple[Apex, ...]
    end: int | None


def find_episodes(aligned: AlignedClip) -> list[Episode]:
    """Divide a clip that starts at rest into episodes, using any peaks that it states."""
    clip, times = aligned.clip, aligned.clip.recording.times
    poses = aligned.smooth - resting_face(clip, aligned.points)
    height = np.linalg.norm(poses, axis=1)
    if not clip.peaks and height[0] < AT_REST * height.max():
        height[0] = 0.0  # smoothing must not hide that a quick onset starts from rest
    peaks = find_peaks(clip, poses, height)
    bounds = [0, *(frame for _, frame in peaks), len(poses) - 1]

    episodes: list[Episode] = []
    for (label, peak), before, after in zip(peaks, bounds, bounds[2:], strict=False):
        top, size = peak - before, max(height[peak], 1e-12)
        away = np.linalg.norm(poses[before : after + 1] - poses[peak], axis=1) / size
        arrival = peak if clip.peaks else peak - run(away[top::-1] <= AT_PEAK) + 1
        departure = peak + run(away[top:] <= _LEAVING) - 1
        while departure > peak and height[departure - 1] > height[departure] + 0.005 * height[peak]:
            departure -= 1
        apex = Apex(label, max(arrival, before + 1), min(departure, max(peak, after - 1)))
        lower_peak = min(height[peak], height[after] if after < bounds[-1] else np.inf)
        end = _offset_end(height, apex.departure, after, lower_peak)
        if episodes and episodes[-1].end is None:
            last = episodes.pop()
            held = last.apexes[-1]
            held = Apex(held.label, held.arrival, min(held.departure, apex.arrival - 1))
            episodes.append(Episode(last.start, (*last.apexes[:-1], held, apex), end))
        else:
            stated = not episodes and (clip.trimmed or bool(clip.peaks))
            start = 0 if stated else onset_start(height, before, apex.arrival)
            if times[apex.arrival] - times[start] > FURTHEST:  # the resting face has drifted
                start = onset_start(height, before, apex.arrival, AT_REST)
            episodes.append(Episode(start, (apex,), end))
    return episodes


def run(flags: Mask) -> int:
    """Count the flags that are set before the first that is not."""
    return len(flags) if flags.all() else int(flags.argmin())


def _descend(height: Floats, foot: float, top: float) -> int:
    """Return the frame at which `height` stops falling, after it has passed below `foot`."""
    frame = run(height > foot)
    return frame + run(np.diff(height[frame:]) < -0.003 * top)


def onset_start(height: Floats, earliest: int, arrival: int, share: float = _FOOT) -> int:
    """Return the frame, from `earliest` on, at which `height` begins its last rise to `arrival`."""
    backwards = height[earliest:arrival][::-1]
    foot = backwards.min() + share * max(height[arrival] - backwards.min(), 0.0)
    return arrival - 1 - _descend(backwards, foot, height[arrival])


def _offset_end(height: Floats, departure: int, latest: int, top: float) -> int | None:
    onwards = height[departure + 1 : latest + 1]
    if not len(onwards) or onwards.min() > AT_REST * top:
        return None
    return departure + 1 + _descend(onwards, onwards.min() + _FOOT * top, top)
