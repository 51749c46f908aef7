"""How much reactions of the same name differ on the face."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.studies.figures.faults import Fault
from face_behaviour.studies.figures.motion import SCALES, expressive
from face_behaviour.studies.runs.run import Run
from face_behaviour.studies.runs.series import Series, finite

_REPEATED = 0.03  # of the motion's size

_STEP, _LONGEST, _SHORTEST = 0.05, 2.0, 0.5  # seconds of a reaction that are compared
_REMEMBERED = 10  # earlier reactions of the name
_FAINTEST = 0.02  # in weights; a reaction that moves less has no motion to compare


@dataclass(frozen=True)
class Likeness:
    """A reaction, and the earlier one of its name that it is closest to.

    Attributes:
        difference: The distance between their motions, over the size of those motions.
    """

    name: str
    time: float
    earlier: float
    difference: float


def likenesses(run: Run, topic: str) -> Iterator[Likeness]:
    """One for each reaction that has an earlier one to be compared with."""
    shown = sorted((r.onset, r.name) for r in run.reactions if r.onset is not None)
    clips: dict[str, deque[tuple[float, Floats]]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
    ends = [*(onset for onset, _ in shown[1:]), run.end]
    for (onset, name), end in zip(shown, ends, strict=False):
        clip = _clip(run.series[topic], onset, min(end, onset + _LONGEST)) / SCALES[topic]
        if len(clip) * _STEP < _SHORTEST or not np.ptp(clip, axis=0).max(initial=0) > _FAINTEST:
            continue
        if clips[name]:
            difference, earlier = min((_difference(clip, old), time) for time, old in clips[name])
            yield Likeness(name, onset, earlier, difference)
        clips[name].append((onset, clip))


def repeats(run: Run, pairs: list[Likeness]) -> list[Fault]:
    """Reactions that look like an earlier one, or have its seed.

    A seed fixes the clip. The idle motion that is added to it can hide that from a distance.
    """
    earlier = {(p.time, p.name): p.earlier for p in pairs if p.difference < _REPEATED}
    firsts: dict[object, float] = {}
    for r in run.reactions:
        if r.seed and (onset := r.onset) is not None:
            first = firsts.setdefault((r.name, r.steps, r.seed), onset)
            if first != onset:
                earlier[onset, r.name] = first
    return [
        Fault(time, time, f"{name} repeats its motion of {first:.2f} s")
        for (time, name), first in sorted(earlier.items())
    ]


def _clip(series: Series, start: float, end: float) -> Floats:
    """The expression at even steps, (steps, channels); no steps unless the frames cover it."""
    times = np.arange(start, min(end, series.times[-1]) - 1e-6, _STEP)
    if not len(times) or start < series.times[0] - 1e-6:
        return np.zeros((0, 0))
    low, high = series.nearest(times[[0, -1]]).tolist()
    first, stop = max(low - 1, 0), high + 2
    rows = finite(series.rows(first, stop)[:, expressive(series)])
    columns = [np.interp(times, series.times[first:stop], column) for column in rows.T]
    return np.asarray(np.nan_to_num(np.array(columns).T))


def _difference(one: Floats, other: Floats) -> float:
    one, other = one[: len(other)], other[: len(one)]
    size = (np.linalg.norm(one - one[0]) + np.linalg.norm(other - other[0])) / 2
    return float(np.linalg.norm(one - other) / max(float(size), 1e-9))
