"""The frames in which a tracker lost the face, or a part of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from face_behaviour.core.arrays import Floats, Mask
from face_behaviour.core.errors import FileError
from face_behaviour.face.frame import Frame
from face_behaviour.recordings.clip import Recording

LONGEST_GAP = 0.5  # seconds of lost tracking that a straight line may stand in for
_JUMP = 5  # usual steps; a shorter one is only a slow or uneven recording, or typed keyframes
_ROUNDING = 0.001  # seconds by which a written time may be off
_PARTS = ("landmarks", "weights", "angles")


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


def gap_lengths(times: Floats, lost: Mask) -> Floats:
    """The seconds (frames,) between the tracked frames around each frame."""
    tracked = times[~lost]
    apart = np.diff(np.concatenate([times[:1], tracked, times[-1:]]))
    return np.asarray(apart[np.searchsorted(tracked, times)])


def leading_gap(recording: Recording) -> int:
    """How many frames pass before the first with a face, or 0 if that gap is not a long one."""
    first = int(_faceless(recording).argmin())
    return first if recording.times[first] - recording.times[0] > LONGEST_GAP else 0


class Gaps:
    """Where a recording was not measured: short gaps are bridged, and long ones stay gaps.

    Attributes:
        seen: The frames that show anything, to be converted. A value that one of them lacks is
            bridged, or in a long gap held at the last that was measured.
        measured: (frames,) whether each frame of the whole recording has all its values.
    """

    def __init__(self, recording: Recording) -> None:
        self._times = times = recording.times
        parts = {name: part for name in _PARTS if (part := getattr(recording, name)) is not None}
        lost = {name: _lost(part) for name, part in parts.items()}
        faceless = _faceless(recording)
        if faceless.all():
            raise UnusableRecordingError(recording.source, "tracking failed in every frame")
        for mask in lost.values():
            mask[faceless] = True
            mask[:, mask.all(axis=0)] = False  # a value that this tracker never gives is no gap
        self.measured: Mask = ~np.any([mask.any(axis=1) for mask in lost.values()], axis=0)
        self._blank = _in_long_gap(times, faceless)
        self._held = {name: np.zeros_like(mask) for name, mask in lost.items()}
        for name, mask in lost.items():
            if mask.any():
                parts[name] = _filled(times, parts[name], mask, self._held[name])
            if name != "landmarks" and np.isnan(parts[name]).any():
                parts[name] = np.nan_to_num(parts[name])
        self.seen = replace(recording, **parts)
        if self._blank.any():
            self.seen = self.seen.cut(np.flatnonzero(~self._blank))

    @cached_property
    def spans(self) -> list[tuple[float, float]]:
        """The seconds at which each long gap starts and ends, those of missing rows included."""
        held = np.any([self._blank, *(mask.any(axis=1) for mask in self._held.values())], axis=0)
        within = held[:-1] | held[1:] | _jumps(self._times)
        edges = self._times[np.flatnonzero(np.diff(within, prepend=False, append=False))].tolist()
        return list(zip(edges[::2], edges[1::2], strict=True))

    def covers(self, time: float) -> bool:
        """Whether a time is in a long gap. The measured frames on either side of one are not."""
        is_measured = self.measured[self._times == time].any()
        return not is_measured and any(start <= time <= end for start, end in self.spans)

    def frames(
        self, landmarks: Floats, weights: Floats, angles: Floats, neutral: Floats, own: bool = True
    ) -> Iterator[Frame]:
        """The whole recording's frames, from what was made of those that were `seen`.

        The landmarks are the recording's `own`, or else another head's.
        """
        sizes = dict(zip(_PARTS, (landmarks[0].size, len(weights[0]), len(angles[0])), strict=True))
        places = np.maximum(np.cumsum(~self._blank) - 1, 0)
        masks = {name: mask for name, mask in self._held.items() if own or name != "landmarks"}
        partly = np.any(
            [np.zeros_like(self._blank), *(m.any(axis=1) for m in masks.values())], axis=0
        )
        everything, marked = np.ones(sum(sizes.values()), dtype=bool), not self.measured.all()
        for index, (time, at) in enumerate(zip(self._times.tolist(), places, strict=True)):
            frame = Frame(time, landmarks[at], weights[at], angles[at], neutral=neutral)
            if marked:
                frame.measured = bool(self.measured[index])
            if self._blank[index]:
                frame.held = everything
            elif partly[index]:
                held = [masks[n][index] if n in masks else [False] * sizes[n] for n in _PARTS]
                frame.held = np.concatenate(held)
            yield frame

    def without_glides(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        """Add a frame that holds the face until each jump in time ends.

        A player draws a straight line between two frames, however far apart they are.
        """
        step, jumps = _usual_step(self._times), _jumps(self._times)
        for index, frame in enumerate(frames):
            yield frame
            if index < len(jumps) and jumps[index]:
                yield replace(frame, time=float(self._times[index + 1] - step), measured=False)


def _faceless(recording: Recording) -> Mask:
    """The frames (frames,) that have neither a landmark nor a weight."""
    parts = (part for part in (recording.landmarks, recording.weights) if part is not None)
    return np.asarray(np.all([_lost(part).all(axis=1) for part in parts], axis=0))


def _lost(part: Floats) -> Mask:
    """The values (frames, size) that are missing. A landmark is lost whole."""
    lost = ~np.isfinite(part)
    return np.asarray(lost.any(axis=2).repeat(3, axis=1) if part.ndim == 3 else lost)


def _filled(times: Floats, part: Floats, lost: Mask, held: Mask) -> Floats:
    """Bridge the short gaps of each value. Hold it through the long ones, which `held` gets."""
    rows = bridge(times, part.reshape(len(times), -1), lost)
    for column in np.flatnonzero(lost.any(axis=0)):
        held[:, column] = gap = _in_long_gap(times, lost[:, column])
        last = np.maximum.accumulate(np.where(gap, 0, np.arange(len(times))))
        rows[:, column] = rows[last, column]
    return rows.reshape(part.shape)


def _in_long_gap(times: Floats, lost: Mask) -> Mask:
    """The `lost` frames (frames,) whose tracked neighbours are too far apart to be joined."""
    return np.asarray(lost & (gap_lengths(times, lost) > LONGEST_GAP + _ROUNDING))


def _jumps(times: Floats) -> Mask:
    """The steps (frames - 1,) in which rows are missing for long."""
    steps = np.diff(times)
    return np.asarray(steps > max(LONGEST_GAP + _ROUNDING, _JUMP * _usual_step(times)))


def _usual_step(times: Floats) -> float:
    steps = np.sort(np.diff(times))
    return float(steps[(len(steps) - 1) // 2]) if len(steps) else 0.0
