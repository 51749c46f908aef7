"""Computes all figures of a run, and collects the faults behind them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from face_behaviour.studies.figures import motion
from face_behaviour.studies.figures.definitions import FIGURES
from face_behaviour.studies.figures.faults import Fault
from face_behaviour.studies.figures.joint_limits import joint_use
from face_behaviour.studies.figures.outcomes import outcome
from face_behaviour.studies.figures.repetition import repetition
from face_behaviour.studies.runs.run import Run

_LATE = 0.2  # seconds; about the time in which a person's face answers
_MOOD_LASTS = 2.5  # seconds; the mind sends it at least once a second
_MOST_LISTED = 100  # faults of one figure in the JSON


@dataclass
class Group:
    """One group of figures, such as `latency`.

    Attributes:
        figures: The value of each that is known, by its key in `FIGURES`.
        faults: The faults, by the figure that counts them.
        reason: Why some or all of the figures are missing.
    """

    figures: dict[str, Any] = field(default_factory=dict)
    faults: dict[str, list[Fault]] = field(default_factory=dict)
    reason: str | None = None

    def count(self, figure: str, faults: list[Fault]) -> Group:
        """Add a figure that counts faults."""
        self.figures[figure], self.faults[figure] = len(faults), faults
        return self


class Evaluation:
    """The figures of a run. `groups` has the same keys as `FIGURES`."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.outcomes = [outcome(run, stimulus) for stimulus in run.stimuli]
        self._expression = next(iter(motion.expression_topics(run)), None)
        commands = run.series["joint_commands"]
        limited = [name for name in commands.names if name in run.limits]
        self.joints = {name: joint_use(commands, name, run.limits[name]) for name in limited}
        self.groups = {
            "stimuli": self._stimuli(),
            "latency": self._latency(),
            "frames": self._frames(),
            "smoothness": self._smoothness(),
            "repetition": self._repetition(),
            "frozen": self._frozen(),
            "mood": self._mood(),
            "limits": self._limits(),
        }

    @property
    def faults(self) -> list[Fault]:
        """All faults, in order of time."""
        lists = (faults for group in self.groups.values() for faults in group.faults.values())
        return sorted(chain.from_iterable(lists), key=lambda fault: fault.time)

    def as_dict(self) -> dict[str, Any]:
        """The result as JSON's types. An unknown figure is None, and its group has the `reason`."""
        run = self.run
        result = {
            "bag": str(run.path),
            "namespace": run.namespace,
            "duration": run.end,
            "unreadable": run.unreadable,
            "conditions": run.setup,
        }
        for name, group in self.groups.items():
            listed = [
                {"figure": figure, "time": f.time, "end": f.end, "what": f.what}
                for figure, found in group.faults.items()
                for f in found[:_MOST_LISTED]
            ]
            more = {"reason": group.reason, "findings": listed}
            result[name] = dict.fromkeys(FIGURES[name]) | group.figures | more
        return dict(_rounded(result))

    def _stimuli(self) -> Group:
        if "stimulus" not in self.run.topics:
            return _lacking("stimulus topic")
        group = Group({"total": len(self.outcomes)})
        if "reaction" not in self.run.topics and not (
            "playback" in self.run.topics and all(stimulus.id for stimulus in self.run.stimuli)
        ):
            return Group(group.figures, reason="the bag has no reaction topic")
        counts = Counter(outcome.verdict for outcome in self.outcomes)
        group.figures |= {key: counts[key] for key in ("answered", "ignored", "cut_off")}
        dropped = [
            Fault(o.stimulus.time, o.stimulus.time, f"{o.stimulus.label} was dropped: {o.why}")
            for o in self.outcomes
            if o.verdict == "dropped"
        ]
        return group.count("dropped", dropped)

    def _latency(self) -> Group:
        for topic in ("stimulus", "playback"):
            if topic not in self.run.topics:
                return _lacking(f"{topic} topic")
        timed = [(o.stimulus, o.latency) for o in self.outcomes if o.latency is not None]
        if not timed:
            return Group(reason="no stimulus is known to have been answered on the face")
        values = np.percentile([latency for _, latency in timed], [50, 95, 99, 100]).tolist()
        late = [
            Fault(p.time, p.time + latency, f"{p.label} was answered after {latency:.2f} s")
            for p, latency in timed
            if latency > _LATE
        ]
        figures = dict(zip(("median", "p95", "p99", "max"), values, strict=True))
        return Group(figures).count("late", late)

    def _frames(self) -> Group:
        if not self.run.frames:
            return _lacking("frames")
        times, gaps = next(iter(self.run.frames.values())).times, motion.gaps(self.run)
        figures = {
            "count": len(times),
            "rate": (len(times) - 1) / float(times[-1] - times[0]),
            "longest_interval": max([float(np.diff(times).max()), *(g.end - g.time for g in gaps)]),
        }
        return Group(figures).count("gaps", gaps).count("invalid", motion.invalid(self.run))

    def _smoothness(self) -> Group:
        if not self._expression:
            return _lacking("blendshapes or landmarks")
        roughness = motion.roughness(self._expression, self.run.series[self._expression])
        if roughness is None:
            return _lacking("three valid frames in a row")
        return Group({"roughness": roughness}).count("jumps", motion.jumps(self.run))

    def _repetition(self) -> Group:
        if not self._expression:
            return _lacking("blendshapes or landmarks")
        if "playback" not in self.run.topics:
            return _lacking("playback topic")
        differences, repeats = repetition(self.run, self._expression)
        group = Group({"compared": len(differences)}).count("repeated", repeats)
        if differences:
            group.figures["median_difference"] = float(np.median(differences))
            group.figures["least_difference"] = min(differences)
        else:
            group.reason = "no reaction was shown twice"
        return group

    def _frozen(self) -> Group:
        if not self._expression:
            return _lacking("blendshapes or landmarks")
        freezes = motion.freezes(self.run)
        seconds = math.fsum(freeze.end - freeze.time for freeze in freezes)
        span = max(float(np.ptp(series.times)) for series in self.run.frames.values())
        return Group({"seconds": seconds, "share": seconds / span}).count("count", freezes)

    def _mood(self) -> Group:
        seconds = dict.fromkeys(self.run.series["mood"].names, 0.0)
        for start, end, emotion in dominant_moods(self.run):
            seconds[emotion] += end - start
        if not (total := sum(seconds.values())):
            return _lacking("mood")
        return Group({"seconds": seconds, "share": {e: s / total for e, s in seconds.items()}})

    def _limits(self) -> Group:
        series = self.run.series["joint_commands"]
        if not len(series):
            return _lacking("joint commands")
        uses = self.joints
        breaches = sorted((b for use in uses.values() for b in use.breaches), key=lambda b: b.time)
        joints = {name: vars(use) | {"breaches": len(use.breaches)} for name, use in uses.items()}
        group = Group({"touched": sum(use.touched for use in uses.values()), "joints": joints})
        if unknown := [name for name in series.names if name not in uses]:
            which = ", ".join(unknown) if uses else "its joints"
            group.reason = f"no limits are known for {which}; name the head with --servos"
            if not breaches:  # the others may have been broken
                return Group({"joints": joints}, reason=group.reason)
        return group.count("broken", breaches)


def dominant_moods(run: Run) -> Iterator[tuple[float, float, str]]:
    """Yield (start, end, strongest emotion) for each mood message."""
    series = run.series["mood"]
    ends = np.minimum(np.append(series.times[1:], run.end), series.times + _MOOD_LASTS)
    for first, rows, _ in series.blocks():
        strongest = np.nan_to_num(rows, nan=-1.0).argmax(axis=1)
        for row in np.flatnonzero(~np.isinf(rows).any(axis=1)):
            start, end = series.times[first + row], ends[first + row]
            yield float(start), float(end), series.names[strongest[row]]


def _lacking(what: str) -> Group:
    return Group(reason=f"the bag has no {what}")


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    if isinstance(value, float):
        return round(value, 6) if math.isfinite(value) else None
    return value
