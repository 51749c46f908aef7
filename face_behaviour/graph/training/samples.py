"""Clips made ready for a graph: repaired, aligned, cut into moves and cleaned (Serra 2017, 3.3)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError, InputError
from face_behaviour.core.names import NEUTRAL
from face_behaviour.face import arkit
from face_behaviour.face.layout import Layout
from face_behaviour.graph.sigmoid import Motion, SigmoidFit
from face_behaviour.graph.space import Kind, Space
from face_behaviour.graph.timing import Timing
from face_behaviour.graph.training import align
from face_behaviour.graph.training.episodes import Episode, find_episodes
from face_behaviour.graph.training.repair import bridge, without_blinks
from face_behaviour.recordings.clip import Clip, Recording

LONGEST_GAP = 0.5  # seconds of lost tracking that a straight line may stand in for
_FEWEST_FRAMES = 3
_LEAST_MOTION = 0.0005  # metres, of the landmark that moves most
_OVER_NOISE = 3.0  # times the tracker's jitter that a peak must be from rest


class UnusableClipError(InputError):
    """A clip that cannot be learned from. Training names it and goes on with the others."""


@dataclass(frozen=True, eq=False)
class Move:
    """From rest, or from the peak before, to a peak.

    Attributes:
        times: (frames,) seconds from the start of the move.
        aligned: (frames, size) poses as recorded.
        cleaned: One sigmoid for each coordinate, without blinks.
        offset: The pace of the way back to rest, where that was recorded.
    """

    label: str
    times: Floats
    aligned: Floats
    cleaned: Motion
    offset: Timing | None


@dataclass(frozen=True, eq=False)
class Sample:
    """The moves of one episode, the first of them from rest."""

    name: str
    moves: tuple[Move, ...]


@dataclass(frozen=True, eq=False)
class Take:
    """A clip's faces (frames, size) in a graph's units, before they are related to rest."""

    clip: Clip
    faces: Floats
    steady: Floats  # the same without blinks
    episodes: list[Episode]
    left_out: list[str]  # why each other episode was

    @property
    def rests(self) -> Floats:
        """The resting face (episodes, size) from which each episode starts."""
        return self.steady[[episode.start for episode in self.episodes]]


def track(recording: Recording, kind: Kind, layout: Layout) -> tuple[Floats, Floats]:
    """A recording's faces (frames, size) with gaps bridged and the head held still.

    Also returns, for each frame, the seconds between the tracked frames that it was reached by.
    """
    times, values = recording.times, _values(recording, kind, layout)
    lost = ~np.isfinite(values)
    if (never := lost.all(axis=0)).any():
        some = kind == "landmarks" and not never.reshape(-1, 3).any(axis=1).all()
        which = f" for the landmark {layout.points[never.argmax() // 3]}" if some else ""
        raise UnusableClipError(f"tracking failed in every frame{which}")
    faces = bridge(times, values, lost)
    if kind == "landmarks" and not recording.aligned:
        faces = align.stabilise(faces.reshape(len(times), -1, 3), layout).reshape(faces.shape)
    tracked = times[~lost.any(axis=1)]
    gaps = np.diff(np.concatenate([times[:1], tracked, times[-1:]]))
    return faces, gaps[np.searchsorted(tracked, times)]


def take(clip: Clip, space: Space) -> Take:
    """Repair and divide a clip."""
    times = clip.recording.times
    if len(times) < _FEWEST_FRAMES:
        raise UnusableClipError(f"it has {len(times)} frame(s), and needs {_FEWEST_FRAMES}")
    faces, gaps = track(clip.recording, space.kind, space.rig.layout)
    steady = without_blinks(times, faces, space)
    found = find_episodes(
        clip, space.displacements(steady), steady if space.kind == "blendshapes" else None
    )
    if not clip.spans and sum(len(episode.apexes) for episode in found) < len(clip.labels):
        raise UnusableClipError(
            "the face does not rise from rest to a peak for each label; "
            "if it does, give peak_frame in a manifest"
        )
    kept, left_out, noise = [], [], _noise(space.displacements(steady))
    for episode in found:
        first, last = episode.start, episode.apexes[-1].arrival
        when = f"from {times[first] - times[0]:.1f} s to {times[last] - times[0]:.1f} s"
        peaks = steady[[apex.arrival for apex in episode.apexes]] - steady[first]
        moved = space.displacements(np.maximum(peaks, 0) if space.kind == "blendshapes" else peaks)
        faint = (
            np.abs(moved).max() < _LEAST_MOTION
            or np.linalg.norm(moved, axis=1).max() < _OVER_NOISE * noise
        )
        if (gap := gaps[first + 1 : last + 1].max()) > LONGEST_GAP:
            left_out.append(f"tracking failed for {gap:.1f} s, {when}")
        elif faint and episode.apexes[0].label != NEUTRAL:
            left_out.append(f"the face does not rise from rest {when}")
        else:
            kept.append(episode)
    return Take(clip, faces, steady, kept, left_out)


def samples(taken: Take, space: Space) -> Iterator[Sample]:
    """Each episode of a take, relative to its own resting face and cleaned."""
    times = taken.clip.recording.times
    for number, (episode, rest) in enumerate(zip(taken.episodes, taken.rests, strict=True), 1):
        start: Floats = np.zeros(space.size)
        span = slice(episode.start, (episode.end or episode.apexes[-1].arrival) + 1)
        seconds = times[span]
        steady, recorded = _poses(np.array([taken.steady[span], taken.faces[span]]), rest, space)
        moves, first = [], 0
        for apex in episode.apexes:
            frames, offset = slice(first, apex.arrival - span.start + 1), None
            cleaned = _clean(seconds[frames], steady[frames], start)
            first, start = apex.departure - span.start, cleaned.end
            if apex is episode.apexes[-1] and episode.end is not None:
                release = _clean(seconds[first:], steady[first:], steady[first])
                offset = Timing.of(release, space.regions.values())
            elapsed = seconds[frames] - seconds[frames.start]
            moves.append(Move(apex.label, elapsed, recorded[frames], cleaned, offset))
        suffix = f"_{number}" if len(taken.episodes) > 1 else ""
        yield Sample(taken.clip.name + suffix, tuple(moves))


def _values(recording: Recording, kind: Kind, layout: Layout) -> Floats:
    if kind == "blendshapes" and recording.weights is not None:
        weights = recording.weights.copy()
        weights[:, arkit.GAZE] = 0.0
        return weights
    if kind == "blendshapes" or recording.landmarks is None:
        raise FileError(recording.source, f"has no {kind}; a graph is trained on one kind of data")
    return recording.select(layout.points).reshape(len(recording.times), -1)


def _noise(displacements: Floats) -> float:
    """The length of a frame's jitter. In a short clip, motion cannot be told from it."""
    if len(displacements) < 5 * _FEWEST_FRAMES:
        return 0.0
    return float(np.median(np.linalg.norm(np.diff(displacements, 2, axis=0), axis=1)) / np.sqrt(6))


def _poses(faces: Floats, rest: Floats, space: Space) -> Floats:
    if space.kind == "blendshapes":
        return np.clip(faces - rest, 0.0, 1.0)
    moved = (faces - rest).reshape(-1, len(rest) // 3, 3)
    rig = space.rig
    return align.align_regions(moved, rest.reshape(-1, 3), rig.neutral, rig.layout).reshape(
        faces.shape
    )


def _clean(times: Floats, poses: Floats, start: Floats) -> Motion:
    duration = float(times[-1] - times[0])
    return SigmoidFit((times - times[0]) / duration)(poses, start, poses[-1], duration)
