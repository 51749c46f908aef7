"""MPEG-4 FAP text. `recordings.fap` reads it again."""

from __future__ import annotations

from collections.abc import Iterable
from typing import BinaryIO

import numpy as np

from face_behaviour.avatars.take import gather
from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError
from face_behaviour.face import mpeg4
from face_behaviour.face.frame import Frame

MOST_FRAMES = 500_000  # about as many as the largest recording that can be read again
_USUAL_RATE = 25  # frames a second, for a file of one frame


def write_fap(frames: Iterable[Frame], stream: BinaryIO) -> int:
    """Write frames, resampled to the even, whole rate nearest their own. Returns how many."""
    take = gather(frames)
    rate = _rate(take.times)
    count = round(float(take.times[-1]) * rate) + 1
    if count > MOST_FRAMES:
        raise InputError(f"a FAP file can have {MOST_FRAMES:,} frames, not {count:,}; shorten it")
    faps = mpeg4.to_faps(take.weights, take.angles)[:, mpeg4.USED]
    times = np.arange(count) / rate
    even = np.column_stack([np.interp(times, take.times, column) for column in faps.T])
    mask = b" ".join(b"%d" % (index in mpeg4.USED) for index in range(mpeg4.COUNT))
    template = mask + b"\n%d" + b" %d" * len(mpeg4.USED) + b"\n"
    stream.write(b"2.1 face_behaviour %d %d\n" % (rate, count))
    for number, values in enumerate(np.rint(even)):
        stream.write(template % (number, *values.tolist()))
    return count


def _rate(times: Floats) -> int:
    steps = np.diff(times)
    if not (steps > 0).any():
        return _USUAL_RATE
    # Gaps are left out; the mean of the rest sees through times that were rounded.
    usual = steps[steps < 1.5 * np.median(steps[steps > 0])]
    rate = max(1, round(1 / float(usual.mean())))
    # Slow and uneven frames would fall between those of their usual rate.
    return rate if steps.min() > 0.75 * usual.mean() else max(rate, _USUAL_RATE)
