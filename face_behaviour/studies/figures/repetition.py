"""How much reactions of the same name differ on the face."""

from __future__ import annotations

from collections import defaultdict, deque
from operator import itemgetter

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


def repetition(run: Run, topic: str) -> tuple[list[float], list[Fault]]:
    """Compare each reaction's motion on a topic with that of earlier reactions of its name.

    Returns:
        How much each differs from the closest earlier one, as a share of the motion's size; and
        a fault for each that looks like an earlier one, or has its seed.
    """
    shown = sorted(((r.onset, r) for r in run.reactions if r.onset is not None), key=itemgetter(0))
    ends = [*(onset for onset, _ in shown[1:]), run.end]
    clips: dict[str, deque[tuple[float, Floats]]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
    first_with_seed: dict[object, float] = {}
    differences, repeats = [], []
    for (onset, reaction), end in zip(shown, ends, strict=False):
        name, original = reaction.name, onset
        clip = _clip(run.series[topic], onset, min(end, onset + _LONGEST)) / SCALES[topic]
        if len(clip) * _STEP >= _SHORTEST and np.ptp(clip, axis=0).max(initial=0) > _FAINTEST:
            if clips[name]:
                least, closest = min((_difference(clip, old), time) for time, old in clips[name])
                differences.append(least)
                original = closest if least < _REPEATED else onset
            clips[name].append((onset, clip))
        if reaction.seed:  # it fixes the clip, though the idle motion that is added may hide that
            first = first_with_seed.setdefault((name, reaction.steps, reaction.seed), onset)
            original = first if first != onset else original
        if original != onset:
            repeats.append(Fault(onset, onset, f"{name} repeats its motion of {original:.2f} s"))
    return differences, repeats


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
