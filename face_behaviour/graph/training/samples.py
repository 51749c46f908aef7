"""Preparing clips for a graph: they are aligned, cut into moves and cleaned (Serra 2017, 3.3)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError
from face_behaviour.core.names import NEUTRAL
from face_behaviour.face import alignment, arkit
from face_behaviour.graph.sigmoid import Motion, SigmoidFit
from face_behaviour.graph.space import Space
from face_behaviour.graph.timing import Timing
from face_behaviour.graph.training.blinks import without_blinks
from face_behaviour.graph.training.episodes import Episode, find_episodes
from face_behaviour.recordings.clip import Clip, Recording
from face_behaviour.recordings.conversion.gaps import (
    LONGEST_GAP,
    UnusableRecordingError,
    without_gaps,
)

_FEWEST_FRAMES = 3
_LEAST_MOTION = 0.0005  # metres, of the landmark that moves most
_OVER_NOISE = 3.0  # times the tracker's jitter that a peak must be from rest


@dataclass(frozen=True, eq=False)
class Move:
    """A recorded move to a peak, from rest or from the peak before it.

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
class SegmentedClip:
    """A clip's episodes, and its faces (frames, size) in a graph's units, not relative to rest."""

    source: Clip
    faces: Floats
    steady: Floats  # the same, without blinks
    episodes: list[Episode]
    left_out: list[str]  # a line about each episode that cannot be used

    @property
    def rests(self) -> Floats:
        """The resting face (episodes, size) from which each episode starts."""
        return self.steady[[episode.start for episode in self.episodes]]


def segment(clip: Clip, space: Space) -> SegmentedClip:
    """Repair a clip, and divide it into episodes."""
    times, source = clip.recording.times, clip.recording.source
    if len(times) < _FEWEST_FRAMES:
        problem = f"it has {len(times)} frame(s), and needs {_FEWEST_FRAMES}"
        raise UnusableRecordingError(source, problem)
    faces, gaps = _faces(clip.recording, space)
    steady = without_blinks(times, faces, space)
    displacements = space.displacements(steady)
    found = find_episodes(clip, displacements, steady if space.kind == "blendshapes" else None)
    if not clip.spans and sum(len(episode.apexes) for episode in found) < len(clip.labels):
        raise UnusableRecordingError(
            source,
            "the face does not rise from rest to a peak for each label; "
            "if it does, give peak_frame in a manifest",
        )
    kept, left_out, noise = [], [], _noise(displacements)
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
            left_out.append(f"{source}: tracking failed for {gap:.1f} s, {when}")
        elif faint and episode.apexes[0].label != NEUTRAL:
            left_out.append(f"{source}: the face does not rise from rest {when}")
        else:
            kept.append(episode)
    return SegmentedClip(clip, faces, steady, kept, left_out)


def samples(clip: SegmentedClip, space: Space) -> Iterator[Sample]:
    """Yield each episode of a clip, cleaned and relative to its own resting face."""
    times = clip.source.recording.times
    for number, (episode, rest) in enumerate(zip(clip.episodes, clip.rests, strict=True), 1):
        start: Floats = np.zeros(space.size)
        span = slice(episode.start, (episode.end or episode.apexes[-1].arrival) + 1)
        seconds = times[span]
        steady, recorded = _poses(np.array([clip.steady[span], clip.faces[span]]), rest, space)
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
        suffix = f"_{number}" if len(clip.episodes) > 1 else ""
        yield Sample(clip.source.name + suffix, tuple(moves))


def _faces(recording: Recording, space: Space) -> tuple[Floats, Floats]:
    """Return a recording's faces (frames, size), with gaps bridged and the head held still.

    The second array (frames,) gives the seconds between the tracked frames around each frame.
    """
    times, layout = recording.times, space.rig.layout
    if space.kind == "blendshapes" and recording.weights is not None:
        values = recording.weights.copy()
        values[:, arkit.GAZE] = 0.0
        faces = without_gaps(recording, values)
    elif space.kind == "landmarks" and recording.landmarks is not None:
        values = recording.select(layout.points)
        faces = without_gaps(recording, values, layout.points)
        faces = faces if recording.aligned else alignment.stabilise(faces, layout)
    else:
        problem = f"has no {space.kind}; a graph is trained on one kind of data"
        raise FileError(recording.source, problem)
    tracked = times[np.isfinite(values).reshape(len(times), -1).all(axis=1)]
    gaps = np.diff(np.concatenate([times[:1], tracked, times[-1:]]))
    return faces.reshape(len(times), -1), gaps[np.searchsorted(tracked, times)]


def _noise(displacements: Floats) -> float:
    """Estimate the length of a frame's jitter. In a short clip, motion cannot be told from it."""
    if len(displacements) < 5 * _FEWEST_FRAMES:
        return 0.0
    return float(np.median(np.linalg.norm(np.diff(displacements, 2, axis=0), axis=1)) / np.sqrt(6))


def _poses(faces: Floats, rest: Floats, space: Space) -> Floats:
    if space.kind == "blendshapes":
        return np.clip(faces - rest, 0.0, 1.0)
    moved, rig = (faces - rest).reshape(-1, len(rest) // 3, 3), space.rig
    aligned = alignment.align_regions(moved, rest.reshape(-1, 3), rig.neutral, rig.layout)
    return aligned.reshape(faces.shape)


def _clean(times: Floats, poses: Floats, start: Floats) -> Motion:
    duration = float(times[-1] - times[0])
    return SigmoidFit((times - times[0]) / duration)(poses, start, poses[-1], duration)
