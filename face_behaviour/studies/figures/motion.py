"""Gaps, jumps, freezes and roughness in a run's frames."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from face_behaviour.core.arrays import Floats, Mask
from face_behaviour.face import ibug
from face_behaviour.mind.mind_map import Life
from face_behaviour.studies.figures.faults import Fault, merged, stretches
from face_behaviour.studies.runs.run import Run
from face_behaviour.studies.runs.series import Series, finite

# What counts as much as a blendshape weight of 1, in each topic's own unit: metres and radians.
SCALES = {"blendshapes": 1.0, "landmarks": 0.02, "head": 0.5}

_GAP_PERIODS, _SHORTEST_GAP = 2.5, 0.05  # two frames are missing, and for at least 0.05 s
_SHUTDOWN = 2.0  # seconds by which one node may outlive another

# Seconds that the quickest natural motion takes.
_QUICK = 0.066  # a blink's closing
_SPOKEN = 0.045  # the lips' on a p or a b in quick speech; the speech layer's own take over 0.05
_SLOW = 0.15  # the brows, cheeks and head; a quick surprise takes 0.16 from 20% to 90%
_SACCADE, _PER_RADIAN = 0.021, 0.0022 * 180 / math.pi  # the main sequence
_WIDEST = math.pi  # radians that a saccade may aim at, though the eyes stop at their limit
_SPEECH_PARTS = ("mouth", "jaw", "tongue", "cheekPuff", "noseSneer", "landmark")
_QUICK_PARTS = ("eye", *_SPEECH_PARTS)
_AROUND_SPEECH = 0.4  # seconds before and after its sounds, in which the mouth moves for them
_LEAST_JUMP, _MARGIN = 0.15, 0.05  # in weights
_ONE_JUMP = 0.1  # seconds; so a spike, out and back, counts once

_STILL, _SHORTEST_FREEZE = 1e-3, 0.5  # weights a second, and seconds
_EYES = tuple(f"landmark_{index}_" for index in range(36, 48))


def expressive(series: Series) -> Mask:
    """A mask of the columns that show the expression, which are all but the eyes'."""
    eyes = ("eye", "gaze", *(_EYES if len(series.names) == 3 * ibug.COUNT else ()))
    return np.array([not name.startswith(eyes) for name in series.names], bool)


def expression_topics(run: Run) -> list[str]:
    """The topics that carry the expression. Some graphs of landmarks leave all weights at 0."""
    topics = [topic for topic in run.frames if topic != "head"]
    if len(topics) == 2:
        series = run.series["blendshapes"]
        if not any(rows[:, expressive(series)].any() for _, rows, _ in series.blocks()):
            return ["landmarks"]
    return topics


def gaps(run: Run) -> list[Fault]:
    """Find where frames are missing, or stop while the other nodes go on."""
    found = []
    for topic, series in run.frames.items():
        times, longest = series.times, max(_GAP_PERIODS * series.period, _SHORTEST_GAP)
        for index in np.flatnonzero(np.diff(times) > longest):
            start, end = times[index : index + 2].tolist()
            found.append(Fault(start, end, f"no {topic} for {end - start:.2f} s"))
        if run.end - times[-1] > max(longest, _SHUTDOWN):
            found.append(Fault(float(times[-1]), run.end, f"no more {topic}"))
    return merged(found)


def invalid(run: Run) -> list[Fault]:
    """Find where frames hold a value that is not finite."""
    found = []
    for topic, series in run.frames.items():
        bad = np.concatenate([np.isinf(rows).any(axis=1) for _, rows, _ in series.blocks()])
        for first, stop in stretches(bad):
            start, end = series.times[[first, stop - 1]].tolist()
            found.append(Fault(start, end, f"a value of {topic} is not finite"))
    return merged(found)


def jumps(run: Run) -> list[Fault]:
    """Find steps between two frames that no natural motion makes.

    Speed alone cannot tell: at 30 fps a blink takes a larger step than most faults do. But even
    the quickest motion spends only a known share of its whole way between two frames, and a jump
    spends all of it.
    """
    return merged((jump for topic in run.frames for jump in _jumps(run, topic)), _ONE_JUMP)


def _jumps(run: Run, topic: str) -> Iterator[Fault]:
    series, life = run.series[topic], run.mind_map.life if run.mind_map else Life()
    names, scale = series.names, SCALES[topic]
    stops = dict(zip(("gaze_yaw", "gaze_pitch"), life.gaze_limits, strict=True))
    speaking = _speaking(run, series.times)
    spoken = np.array([name.startswith(_SPEECH_PARTS) for name in names])
    quick = np.array([name.startswith(_QUICK_PARTS) for name in names])
    gaze = np.array([name.startswith("gaze") for name in names])
    judged = np.array([not name.startswith("eyeLook") for name in names])  # they repeat the gaze
    reach = np.array([stops.get(name, np.inf) for name in names]) - 1e-4  # in single precision
    near, far = (max(math.ceil(time / series.period - 1.01), 1) for time in (_QUICK, _SLOW))
    for first, rows, own in series.blocks(overlap=far + 1):
        times, values = series.times[first : first + len(rows)], finite(rows)
        steps = np.abs(np.diff(values, axis=0))
        if not (large := judged & (steps > _LEAST_JUMP * scale)).any():
            continue
        way = np.where(quick, _way(values, near), _way(values, far))
        stopped = maximum_filter1d(np.abs(values) >= reach, 2 * far + 2, axis=0)[1:]
        way = np.where(stopped, _WIDEST, way)
        duration = np.where(gaze, _SACCADE + _PER_RADIAN * way, np.where(quick, _QUICK, _SLOW))
        duration[speaking[first + 1 : first + len(rows), None] & spoken] = _SPOKEN
        natural = way * _largest_share(np.diff(times)[:, None] / duration)
        jumped = np.where(large & (steps > natural + _MARGIN * scale), steps, 0.0)
        for row in own.start + np.flatnonzero(jumped[own].any(axis=1)):
            column, time = int(jumped[row].argmax()), float(times[row + 1])
            yield Fault(time, time, f"{names[column]} jumps by {jumped[row, column]:.2g}")


def _speaking(run: Run, times: Floats) -> Mask:
    speaking = np.zeros(len(times), bool)
    for start, end in run.speech:
        first, stop = np.searchsorted(times, (start - _AROUND_SPEECH, end + _AROUND_SPEECH))
        speaking[first:stop] = True
    return speaking


def _way(values: Floats, frames: int) -> Floats:
    """For each step, the range of the values from so many frames before it to as many after."""
    size, known = 2 * frames + 2, ~np.isnan(values)
    high = maximum_filter1d(np.where(known, values, -1e9), size, axis=0, mode="nearest")
    low = minimum_filter1d(np.where(known, values, 1e9), size, axis=0, mode="nearest")
    return np.asarray(np.maximum(high - low, 0.0)[1:])


def _largest_share(time: Floats) -> Floats:
    """The most of its way that a minimum-jerk motion covers in that share of its duration."""
    share = np.minimum(time, 1.0)
    return np.asarray((15 * share - 10 * share**3 + 3 * share**5) / 8)


def freezes(run: Run) -> list[Fault]:
    """Find where the expression stands still, even while the eyes or the head move."""
    found = []
    for topic in expression_topics(run):
        series, columns = run.series[topic], expressive(run.series[topic])
        largest = []
        for _, rows, own in series.blocks(overlap=1):
            steps = np.abs(np.diff(finite(rows[:, columns]), axis=0))[own]
            largest.append(np.fmax.reduce(steps, axis=1, initial=0.0))
        still = np.concatenate(largest) < _STILL * SCALES[topic] * np.diff(series.times)
        for first, stop in stretches(still):
            start, end = series.times[[first, stop]].tolist()
            if end - start >= _SHORTEST_FREEZE:
                found.append(Fault(start, end, f"the face stands still for {end - start:.2f} s"))
    return merged(found)


def roughness(topic: str, series: Series) -> float | None:
    """The RMS acceleration of the expression's most agitated channel, in weights/s²."""
    total, count, columns = 0.0, 0, expressive(series)
    for first, rows, own in series.blocks(overlap=2):
        seconds = np.diff(series.times[first : first + len(rows)])[:, None]
        speeds = np.diff(finite(rows[:, columns]), axis=0) / seconds / SCALES[topic]
        changes = (np.diff(speeds, axis=0) / ((seconds[1:] + seconds[:-1]) / 2))[own]
        largest = np.fmax.reduce(np.abs(changes), axis=1, initial=-1.0)
        total, count = total + (largest[largest >= 0] ** 2).sum(), count + (largest >= 0).sum()
    return math.sqrt(total / count) if count else None
