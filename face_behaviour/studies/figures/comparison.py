"""Finds the first differences between two runs."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError
from face_behaviour.studies.figures.faults import Fault, stretches
from face_behaviour.studies.figures.motion import SCALES, expressive
from face_behaviour.studies.runs.run import FRAME_TOPICS, Run
from face_behaviour.studies.runs.series import Series

_ASPECTS = {"mood": ("mood",), "frames": FRAME_TOPICS, "joints": ("joint_commands",)}
_INSTANT = 1e-4  # seconds
_EXACT = 1e-4  # in weights, or radians

# For runs whose frames do not fall on the same instants. Their idle motion, blinks and glances
# are timed from the start of the nodes and not from the stimuli, so those differ whatever the seed.
_JITTER = 0.25  # seconds
_TOLERANCES = {"mood": 0.03, "frames": 0.3, "joints": 0.18}
_HEAD_TOLERANCE = 0.4  # radians; two glances apart take 0.27, and sway and nods add to that
_LASTING = {"mood": 0.0, "frames": 0.2, "joints": 0.7}  # seconds; a lid's servo blinks for less

_Event = tuple[float, str, int]  # when, what, and the seed of its motion
_NONE = (np.inf, "", 0)


@dataclass(frozen=True)
class Comparison:
    """How two runs differ in each aspect: stimuli, reactions, mood, frames and joints.

    Attributes:
        origin: What times count from, in words: each run's first stimulus, or its start.
        exact: Whether the frames fall on the same instants, so that no jitter was allowed for.
        differences: For each aspect that was compared, its first difference, or None.
        skipped: The aspects that one of the bags lacks.
    """

    origin: str
    exact: bool
    differences: dict[str, Fault | None]
    skipped: tuple[str, ...]

    @property
    def first(self) -> tuple[str, Fault] | None:
        """The earliest difference, and its aspect."""
        found = [(aspect, fault) for aspect, fault in self.differences.items() if fault]
        return min(found, key=lambda pair: round(pair[1].time, 4), default=None)

    @property
    def summary(self) -> str:
        """The verdict in one sentence."""
        if not self.first:
            return f"The runs agree{'' if self.exact else ', allowing for jitter'}."
        aspect, difference = self.first
        return f"The runs part in their {aspect}, at {difference.time:.2f} s from {self.origin}."

    def lines(self) -> dict[str, str]:
        """What was found for each aspect."""
        lines = {aspect: str(fault or "the same") for aspect, fault in self.differences.items()}
        return lines | dict.fromkeys(self.skipped, "not compared: a bag lacks them")

    def as_dict(self) -> dict[str, object]:
        """The result as JSON's types."""
        differences = {
            aspect: difference and {"time": round(difference.time, 6), "what": difference.what}
            for aspect, difference in self.differences.items()
        }
        return {
            "same": not self.first,
            "first": self.first[0] if self.first else None,
            "origin": self.origin,
            "exact": self.exact,
            "partings": differences,
            "skipped": list(self.skipped),
        }


def compare(one: Run, other: Run) -> Comparison:
    """Compare stimuli and reactions throughout, and the rest for as long as both runs last."""
    stimulated = bool(one.stimuli and other.stimuli)
    zero, other_zero = (run.stimuli[0].time if stimulated else 0.0 for run in (one, other))
    exact = _in_step(one, other, other_zero - zero)
    slack = _INSTANT if exact else _JITTER
    until = min(one.end - zero, other.end - other_zero) - slack
    free = None if exact else one.gaze_joints | other.gaze_joints
    differences: dict[str, Fault | None] = {}
    for aspect, topic in (("stimuli", "stimulus"), ("reactions", "reaction")):
        if topic in one.topics & other.topics:
            ours = _events(one, topic, zero, until)
            theirs = _events(other, topic, other_zero, until)
            differences[aspect] = _first_event(ours, theirs, slack)
    for aspect, topics in _ASPECTS.items():
        if shared := [t for t in topics if len(one.series[t]) and len(other.series[t])]:
            sides = [((one.series[t], zero), (other.series[t], other_zero), t) for t in shared]
            found = [_first_value(a, b, t, aspect, free, False) for a, b, t in sides]
            found += [_first_value(b, a, t, aspect, free, True) for a, b, t in sides]
            differences[aspect] = min(filter(None, found), key=lambda f: f.time, default=None)
    if not set(differences) - {"stimuli"}:
        raise InputError(f"{one.path} and {other.path} share no reactions, mood, frames or joints")
    skipped = tuple(a for a in ("stimuli", "reactions", *_ASPECTS) if a not in differences)
    origin = "the first stimulus" if stimulated else "the start"
    return Comparison(origin, exact, differences, skipped)


def _in_step(one: Run, other: Run, shift: float) -> bool:
    for topic in (*FRAME_TOPICS, "joint_commands"):
        ours, theirs = (run.series[topic].times[:10] for run in (one, other))
        if len(ours) == len(theirs) > 1:
            return bool(np.abs(theirs - shift - ours).max() < 1e-6)
    return False


def _events(run: Run, topic: str, zero: float, until: float) -> list[_Event]:
    if topic == "stimulus":
        return [(stimulus.time - zero, stimulus.label, 0) for stimulus in run.stimuli]
    events = []
    for reaction in run.reactions:
        # A longer recording catches more of the insights that follow the last stimulus.
        if reaction.steps is not None and not (reaction.insight and reaction.time - zero > until):
            steps = ", ".join(expression for expression, _ in reaction.steps) or "not facial"
            kind = "the insight " if reaction.insight else ""
            events.append((reaction.time - zero, f"{kind}{reaction.name} ({steps})", reaction.seed))
    return events


def _first_event(ours: list[_Event], theirs: list[_Event], slack: float) -> Fault | None:
    for one, other in zip_longest(ours, theirs, fillvalue=_NONE):
        (time, name, seed), (other_time, other_name, other_seed) = one, other
        if abs(time - other_time) <= slack:
            if (name, seed) == (other_name, other_seed):
                continue
            what = f"{name} against {other_name if other_name != name else 'one of another seed'}"
        elif name == other_name:
            what = f"{name} comes at {time:.2f} s against {other_time:.2f} s"
        elif time < other_time:
            what = f"{name} against nothing"
        else:
            what = f"nothing against {other_name}"
        return Fault(min(time, other_time), min(time, other_time), what)
    return None


def _first_value(
    ours: tuple[Series, float],
    theirs: tuple[Series, float],
    topic: str,
    aspect: str,
    free: frozenset[str] | None,
    swapped: bool,
) -> Fault | None:
    """Find the first of our values that lies outside the range of theirs at about that time.

    Each side is a series and its run's time zero. The joints in `free` are not compared. If `free`
    is None, the runs are in step, and no jitter is allowed for.
    """
    exact = free is None
    (series, zero), (other, other_zero) = ours, theirs
    if lone := [name for name in series.names if name not in other.names]:
        start = float(series.times[0]) - zero
        return Fault(start, start, f"only the {'second' if swapped else 'first'} has {lone[0]}")
    columns = [other.names.index(name) for name in series.names]
    judged = expressive(series) | exact | (aspect != "frames")
    if free and aspect == "joints":
        judged = np.array([name not in free for name in series.names], bool)
    tolerance = (_EXACT if exact else _TOLERANCES[aspect]) * SCALES.get(topic, 1.0)
    tolerance = _HEAD_TOLERANCE if topic == "head" and not exact else tolerance
    reach = 0 if exact else int(np.ceil(_JITTER / other.period))
    lasting = 0.0 if exact else _LASTING[aspect]
    for first, rows, _ in series.blocks(overlap=int(lasting / series.period) + 2):
        times = series.times[first : first + len(rows)] - zero
        near = other.nearest(times + other_zero)
        low = max(int(near[0]) - reach, 0)
        values, rows = _bounded(other.rows(low, int(near[-1]) + reach + 1)), _bounded(rows)  # noqa: PLW2901
        least, most = (
            extreme(values[:, columns], 2 * reach + 1, axis=0, mode="nearest")[near - low]
            for extreme in (minimum_filter1d, maximum_filter1d)
        )
        excess = np.maximum(least - rows, rows - most) * judged
        inside = np.abs(times + other_zero - np.clip(times + other_zero, *other.times[[0, -1]]))
        absent = np.abs(other.times[near] - other_zero - times) > _INSTANT
        absent &= exact and aspect != "mood"
        differs = ((excess > tolerance) | absent[:, None]) & (inside < _INSTANT)[:, None]
        starts = [
            (start, -excess[start, column], column)
            for column in np.flatnonzero(differs.any(axis=0))
            for start, stop in stretches(differs[:, column])
            if times[stop - 1] - times[start] >= lasting
        ]
        if starts:
            row, _, column = min(starts)
            pair = [rows[row, column], values[near[row] - low, columns[column]]]
            shown = [f"{v:.4g}" if abs(v) < 1e9 else "not a number" for v in pair]
            what = f"{series.names[column]} is " + " against ".join(shown[:: -1 if swapped else 1])
            if absent[row]:
                what = f"only the {'second' if swapped else 'first'} has {topic}"
            return Fault(float(times[row]), float(times[row]), what)
    return None


def _bounded(rows: Floats) -> Floats:
    """A value that is not a number then equals only another such."""
    return np.where(np.isfinite(rows), rows, 1e9)
