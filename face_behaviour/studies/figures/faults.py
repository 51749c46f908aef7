"""Faults, each with its time in a run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from face_behaviour.core.arrays import Mask


@dataclass(frozen=True)
class Fault:
    """Something that was wrong from `time` until `end`, in seconds."""

    time: float
    end: float
    what: str

    def __str__(self) -> str:
        return f"at {self.time:.2f} s, {self.what}"


def merged(faults: Iterable[Fault], within: float = 0.0) -> list[Fault]:
    """Sort faults by time, and join those that overlap or are at most `within` seconds apart."""
    result: list[Fault] = []
    for fault in sorted(faults, key=lambda fault: fault.time):
        if result and fault.time <= result[-1].end + within:
            result[-1] = replace(result[-1], end=max(result[-1].end, fault.end))
        else:
            result.append(fault)
    return result


def stretches(mask: Mask) -> Iterator[tuple[int, int]]:
    """Yield (start, stop) for each stretch of true values, as the bounds of a slice."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return zip(edges[::2], edges[1::2], strict=True)
